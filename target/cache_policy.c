/* The names of scopes and temporal hints. */
#include "target/cache_policy.h"

const char cache_scope_names[CACHE_SCOPE_COUNT][12] = {"SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"};

/* RT is regular, NT non-temporal and HT high-priority. Of two, the first is for the near caches and the
 * second for the last level. LU marks the last use, and WB keeps a store in the cache until it is evicted. */
const char *cache_hint_name(const InstructionInfo *info, unsigned hint, CacheScope scope)
{
    enum { BYPASS = 3 };
    /* clang-format off */
    static const struct {
        char load[16];
        char store[16];
        char atomic[24];
    } names[CACHE_HINT_COUNT] = {
        {"TH_LOAD_RT",    "TH_STORE_RT",    "TH_ATOMIC_RT"},
        {"TH_LOAD_NT",    "TH_STORE_NT",    "TH_ATOMIC_RETURN"},
        {"TH_LOAD_HT",    "TH_STORE_HT",    "TH_ATOMIC_NT"},
        {"TH_LOAD_LU",    "TH_STORE_WB",    "TH_ATOMIC_NT_RETURN"},
        {"TH_LOAD_NT_RT", "TH_STORE_NT_RT", "TH_ATOMIC_CASCADE_RT"},
        {"TH_LOAD_RT_NT", "TH_STORE_RT_NT", ""},
        {"TH_LOAD_NT_HT", "TH_STORE_NT_HT", "TH_ATOMIC_CASCADE_NT"},
        {"",              "TH_STORE_NT_WB", ""},
    };
    /* clang-format on */
    bool stores = info->effects & STORES;
    if (stores && info->effects & LOADS)
        return names[hint].atomic;
    if (hint == BYPASS && scope == CACHE_SCOPE_SYSTEM)
        return stores ? "TH_STORE_BYPASS" : "TH_LOAD_BYPASS";
    return stores ? names[hint].store : names[hint].load;
}

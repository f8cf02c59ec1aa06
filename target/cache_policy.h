/* The cache policy of an access on a processor with FEATURE_TEMPORAL_HINTS. It has two parts:
 *
 * - The *scope* says which other waves must see the access, and so which caches it may not stop at.
 * - The *temporal hint* says whether the data will be used again. Its three bits take the place of glc, slc
 *   and dlc. In an atomic the first asks for the old value, as glc does. */
#pragma once

#include "target/instruction.h"

typedef enum { CACHE_SCOPE_CU, CACHE_SCOPE_SE, CACHE_SCOPE_DEVICE, CACHE_SCOPE_SYSTEM } CacheScope;

enum {
    HINT_MODIFIERS = MODIFIER_GLC | MODIFIER_SLC | MODIFIER_DLC,
    SCOPE_MODIFIERS = MODIFIER_SCOPE_SE | MODIFIER_SCOPE_DEVICE,
    HINT_BITS = 3,
};

static inline unsigned cache_hint(uint32_t modifiers)
{
    return (modifiers & HINT_MODIFIERS) / MODIFIER_GLC;
}

static inline CacheScope cache_scope(uint32_t modifiers)
{
    return (modifiers & SCOPE_MODIFIERS) / MODIFIER_SCOPE_SE;
}

/* LLVM writes a policy as one number, with the scope above the hint. These two convert it. */
static inline unsigned cache_policy_number(uint32_t modifiers)
{
    return cache_hint(modifiers) | cache_scope(modifiers) << HINT_BITS;
}

static inline uint32_t cache_policy_modifiers(unsigned number)
{
    return (number * MODIFIER_GLC & HINT_MODIFIERS) |
           ((number >> HINT_BITS) * MODIFIER_SCOPE_SE & SCOPE_MODIFIERS);
}

enum { CACHE_HINT_COUNT = 1 << HINT_BITS, CACHE_SCOPE_COUNT = CACHE_SCOPE_SYSTEM + 1 };

extern const char cache_scope_names[CACHE_SCOPE_COUNT][12];
/* What assembly calls a hint in that row and scope, as in TH_LOAD_NT. Empty if there is no such hint. */
const char *cache_hint_name(const InstructionInfo *info, unsigned hint, CacheScope scope);

/* Says why an intrinsic is refused, if it belongs to a feature that is known to be left out. */
#include "frontend/text/unsupported.h"

#define GLOBAL_DATA_SHARE "the global data share (GDS) is not supported"
#define RAY_TRACING "ray tracing is not supported"
#define ONLY_EARLIER "only the first GCN processors have its instruction"
#define ONLY_LATER "it is for later processors than those supported"

/* clang-format off */
static const struct {
    const char *prefix, *reason;
} features[] = {
    {"amdgcn.ds.gws.",                   "global wave sync (GWS) is not supported; wait on an atomic counter instead"},
    {"amdgcn.ds.ordered.",               GLOBAL_DATA_SHARE},
    {"amdgcn.ds.add.gs.reg.",            GLOBAL_DATA_SHARE},
    {"amdgcn.ds.sub.gs.reg.",            GLOBAL_DATA_SHARE},
    {"amdgcn.image.bvh",                 RAY_TRACING},
    {"amdgcn.ds.bvh.",                   RAY_TRACING},
    {"amdgcn.cs.chain",                  "chain calls are not supported"},
    {"amdgcn.set.inactive.chain.arg",    "chain calls are not supported"},
    {"amdgcn.rcp.legacy",                ONLY_EARLIER},
    {"amdgcn.rsq.legacy",                ONLY_EARLIER},
    {"amdgcn.log.clamp",                 ONLY_EARLIER},
    {"amdgcn.buffer.wbinvl1.sc",         ONLY_EARLIER},
    {"amdgcn.s.barrier.",                ONLY_LATER},
    {"amdgcn.s.wait.",                   ONLY_LATER},
    {"amdgcn.swmmac.",                   ONLY_LATER},
    {"amdgcn.wmma.",                     ONLY_LATER},
    {"amdgcn.permlane",                  ONLY_LATER},
    {"amdgcn.cvt.scale",                 ONLY_LATER},
    {"amdgcn.cluster.",                  ONLY_LATER},
};
/* clang-format on */

void parser_refuse_intrinsic(Parser *p, const Symbol *symbol, String name, Location location)
{
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (string_starts_with(name, string_from(features[i].prefix)))
            diag_fail(p->c, DIAG_UNSUPPORTED, location, "the intrinsic '%.*s': %s",
                      STRING_ARGUMENTS(symbol->name), features[i].reason);
    diag_fail(p->c, DIAG_UNSUPPORTED, location, "the intrinsic '%.*s'", STRING_ARGUMENTS(symbol->name));
}

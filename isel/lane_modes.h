/* What lane routing does beyond following branches: it starts and stops a pixel shader's helper lanes, takes
 * killed lanes out, and switches inactive lanes on for whole-wave mode. Few functions need any of it. */
#pragma once

#include "isel/build/builder.h"
#include "isel/routing.h"
#include "lower/lanes.h"

struct LaneModes {
    Builder *builder;
    LanePlan plan;
    uint32_t whole_quad_end; /* the IR block before which helper lanes stop, or 0 if there are none */
    /* Lane masks. Each is OPERAND_NONE if nothing needs it. */
    Operand live;       /* neither helpers nor killed */
    Operand running;    /* those, and the helpers that still have one of them in their quad */
    Operand saved_exec; /* in a block that runs in more lanes, the active ones */
    Operand live_here;  /* `live`, as the current block may keep it */
};

/* The pass. It gives the builder its `modes` if the function needs them. */
void modes_plan(Builder *b);

/* The lanes that may still come to the block, or OPERAND_NONE if all that have waited for it may. */
Operand modes_survivors(const Router *router, uint32_t block);
/* Whether a block may find that all the lanes which were bound for it have been killed. */
static inline bool modes_lose_lanes(const LaneModes *modes)
{
    return modes && (modes->plan.kills || modes->plan.demotes);
}

/* Routing calls these around each body, and once at the end, if the function has LaneModes. */
void modes_before_body(Router *router, const IrBlock *block);
void modes_start_body(Router *router, const IrBlock *block);
void modes_after_body(Router *router, const IrBlock *block);
void modes_finish(Router *router);

/* Intrinsics that change which lanes run: those that kill lanes, and those that switch inactive ones on. */
#pragma once

#include "ir/uniformity.h"

/* Which lanes run an instruction. Each mode includes the one before. */
typedef enum {
    LANES_EXACT, /* the active ones */
    LANES_QUAD,  /* every quad that has an active one */
    LANES_WAVE,  /* all */
} LaneMode;

/* What lane routing must do beyond the branches. */
typedef struct {
    bool kills;   /* some block ends in llvm.amdgcn.kill */
    bool demotes; /* or in llvm.amdgcn.wqm.demote */
    bool sends_messages;
    const IrValue *initial_exec; /* the call that sets exec at the start, or NULL */
    uint8_t *modes;              /* a LaneMode for each block; NULL if all are exact */
} LanePlan;

static inline bool lower_is_intrinsic(const IrValue *value, IrIntrinsic intrinsic)
{
    return value && value->op == IR_INTRINSIC && value->intrinsic == intrinsic;
}

/* The kill or demote that ends the block, or NULL. */
static inline const IrValue *lower_kill_at_end(const IrBlock *block)
{
    const IrValue *value = block->last->previous;
    bool kills = lower_is_intrinsic(value, IR_amdgcn_kill) || lower_is_intrinsic(value, IR_amdgcn_wqm_demote);
    return kills ? value : NULL;
}

static inline bool lower_loads_whole_quads(IrIntrinsic intrinsic)
{
    return intrinsic == IR_amdgcn_lds_param_load || intrinsic == IR_amdgcn_lds_direct_load;
}

/* A bit for each operand that an interpolation reads in other lanes of its quad, whether or not they are
 * active. */
static inline unsigned lower_operands_from_quad(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IR_amdgcn_interp_inreg_p10:
    case IR_amdgcn_interp_inreg_p10_f16:
    case IR_amdgcn_interp_p10_rtz_f16: return 1 << 0 | 1 << 2;
    case IR_amdgcn_interp_inreg_p2:
    case IR_amdgcn_interp_inreg_p2_f16:
    case IR_amdgcn_interp_p2_rtz_f16: return 1 << 0;
    default: return 0;
    }
}

/* Whether a function that calls it needs the two steps below. */
bool lower_switches_lanes(IrIntrinsic intrinsic);

/* Makes each kill and demote the last instruction before a jump, and refuses what no wave could do. Returns
 * whether the function must be laid out again. */
bool lower_plan_kills(Context *c, IrFunction *function, LanePlan *plan);

/* Gives the instructions that need inactive lanes blocks of their own, and fills in `plan->modes`. It keeps
 * the layout and the uniformity up to date. */
void lower_plan_whole_wave(Context *c, IrFunction *function, IrLayout *layout, IrUniformity *uniformity,
                           LanePlan *plan);

/* For the `detail` of a llvm.amdgcn.strict.wwm or strict.wqm, which is a copy. */
enum { LOWER_COPY_TO_VGPR = 1 /* even a scalar gets a VGPR, because other lanes will read it there */ };

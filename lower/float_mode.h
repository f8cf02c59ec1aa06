/* Functions whose float mode can change while they run. */
#pragma once

#include "ir/assembly.h"
#include "lower/module/plan.h"

/* Whether the instruction may change the mode, or says that another function may have. */
static inline bool lower_concerns_mode(const IrValue *value)
{
    if (value->flags & IR_OBEYS_ROUNDING)
        return true;
    if (value->op != IR_INTRINSIC)
        return false;
    if (ir_is_assembly(value))
        return value->assembly->may_change_mode;
    return value->intrinsic == IR_amdgcn_s_setreg || value->intrinsic == IR_set_rounding ||
           value->intrinsic == IR_set_fpenv || value->intrinsic == IR_set_fpmode;
}

void lower_mode_changes(Context *c, ModulePlan *plan, IrFunction *function);

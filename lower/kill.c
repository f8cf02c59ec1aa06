/* Intrinsics that take lanes out of a shader, or choose the lanes that it starts with.
 *
 * Only lane routing changes exec, and only between blocks. So a kill ends its block, and isel/lane_modes.c
 * does the rest:
 *
 *     kill(%c)                    kill(%c)
 *     store %v, %p         =>     br %rest
 *                               rest:
 *                                 store %v, %p */
#include "ir/edit.h"
#include "lower/lanes.h"

bool lower_switches_lanes(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IR_amdgcn_kill:
    case IR_amdgcn_wqm_demote:
    case IR_amdgcn_init_exec:
    case IR_amdgcn_init_exec_from_input:
    case IR_amdgcn_wqm:
    case IR_amdgcn_strict_wqm:
    case IR_amdgcn_strict_wwm:
    case IR_amdgcn_wwm: return true;
    default: return lower_loads_whole_quads(intrinsic) || lower_operands_from_quad(intrinsic);
    }
}

static _Noreturn void refuse(Context *c, const IrValue *call, const char *why)
{
    diag_fail(c, DIAG_UNSUPPORTED, call->location, "llvm.%s %s", ir_intrinsic_name(call->intrinsic), why);
}

static void check_entry_point(Context *c, const IrFunction *function, const IrValue *call)
{
    if (!convention_is_entry(function->convention))
        refuse(c, call,
               "works only in a shader or a kernel, as a function must return with its caller's lanes; "
               "inline the function");
}

/* Returns whether it split the block. */
static bool end_block_at(IrFunction *function, IrValue *kill, LanePlan *plan)
{
    const IrValue *survives = kill->operands[0];
    if (survives->op == IR_CONSTANT && survives->bits) {
        ir_remove(kill);
        return false;
    }
    if (kill->intrinsic == IR_amdgcn_kill)
        plan->kills = true;
    else
        plan->demotes = true;
    ir_append_branch(function, kill->block, NULL, ir_split_before(function, kill->next), NULL,
                     kill->location);
    return true;
}

static void check_initial_exec(Context *c, const IrFunction *function, const IrValue *call,
                               const LanePlan *plan)
{
    enum { HIGHEST_BIT = 31 };
    const IrValue *source = call->operands[0];
    if (call->block != function->blocks.items[0] || plan->initial_exec)
        refuse(c, call, "sets the lanes that a shader starts with, so there can be one, in the entry block");
    if (call->intrinsic == IR_amdgcn_init_exec) {
        if (source->op != IR_CONSTANT)
            diag_fail(c, DIAG_INVALID, call->location,
                      "the mask of llvm.amdgcn.init.exec must be a constant");
        return;
    }
    if (!convention_is_shader(function->convention) || source->op != IR_ARGUMENT ||
        !(function->parameters.items[source->id].attributes & IR_INREG))
        refuse(c, call, "must read an inreg argument of a shader");
    if (call->operands[1]->bits > HIGHEST_BIT)
        refuse(c, call, "reads an i32, so its bit offset must be below 32");
}

/* Goes backwards, so that each cut moves only what lies between it and the one before. */
bool lower_plan_kills(Context *c, IrFunction *function, LanePlan *plan)
{
    bool has_split = false;
    for (uint32_t b = function->blocks.count; b--;) {
        for (IrValue *value = function->blocks.items[b]->last, *previous; value; value = previous) {
            previous = value->previous;
            if (value->op != IR_INTRINSIC)
                continue;
            switch (value->intrinsic) {
            case IR_amdgcn_kill:
            case IR_amdgcn_wqm_demote:
                check_entry_point(c, function, value);
                has_split |= end_block_at(function, value, plan);
                break;
            case IR_amdgcn_init_exec:
            case IR_amdgcn_init_exec_from_input:
                check_entry_point(c, function, value);
                check_initial_exec(c, function, value, plan);
                plan->initial_exec = value;
                break;
            case IR_amdgcn_s_sendmsg:
            case IR_amdgcn_s_sendmsghalt: plan->sends_messages = true; break;
            default: break;
            }
        }
    }
    if (has_split)
        ir_link_blocks(function);
    return has_split;
}

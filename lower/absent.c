/* A library for all processors, such as ROCm's, keeps an instruction that only some have in a function that
 * asks for the feature, and calls that function only where it is there. Such a function names no processor.
 * Where the instruction is absent it becomes a trap, with a warning, so that the rest of the library
 * compiles. LLVM deletes the function, and leaves its callers a null pointer. */
#include "lower/library.h"

#include "ir/edit.h"
#include "target/instruction.h"

typedef struct {
    const char *feature;
    IrIntrinsic intrinsic;
    Opcode opcode; /* that a processor with the feature has */
} Optional;

static const Optional optionals[] = {
    {"+s-memrealtime", IR_amdgcn_s_memrealtime, M_s_memrealtime},
    {"+s-memtime-inst", IR_amdgcn_s_memtime, M_s_memtime},
    {"+gfx11-insts", IR_amdgcn_s_sendmsg_rtn, M_s_sendmsg_rtn_b64},
    {"+gfx10-insts", IR_amdgcn_permlanex16, M_v_permlanex16_b32},
    {"+dot1-insts", IR_amdgcn_sdot4, M_v_dot4_u32_u8},
    {"+dot1-insts", IR_amdgcn_sdot8, M_v_dot8_u32_u4},
    {"+dot2-insts", IR_amdgcn_sdot2, M_v_dot2_i32_i16},
    {"+dot2-insts", IR_amdgcn_udot2, M_v_dot2_u32_u16},
    {"+dot7-insts", IR_amdgcn_udot4, M_v_dot4_u32_u8},
    {"+dot7-insts", IR_amdgcn_udot8, M_v_dot8_u32_u4},
    {"+dot8-insts", IR_amdgcn_sudot4, M_v_dot4_i32_iu8},
    {"+dot8-insts", IR_amdgcn_sudot8, M_v_dot8_i32_iu4},
    {"+dot10-insts", IR_amdgcn_fdot2, M_v_dot2_f32_f16},
};

static bool asks_for(const IrFunction *function, const char *feature)
{
    for (String list = function->target_features; list.length;)
        if (string_equal(string_take_field(&list, ','), string_from(feature)))
            return true;
    return false;
}

static void replace_with_trap(Context *c, IrFunction *function, IrValue *call, const Optional *optional)
{
    diag_warn(c, call->location, "this processor lacks the feature '%s', so llvm.%s becomes a trap",
              optional->feature, ir_intrinsic_name(optional->intrinsic));
    IrValue *trap = ir_build(function, call, IR_INTRINSIC, function->module->void_type, 0, NULL);
    trap->intrinsic = IR_trap;
    ir_replace(call, ir_poison(function->arena, call->type));
}

void lower_absent_features(Context *c, ModulePlan *plan, IrFunction *function)
{
    const Target *target = &plan->machine->target;
    if (function->target_cpu.length || !function->target_features.length ||
        convention_is_entry(function->convention))
        return;
    for (const Optional *optional = optionals; optional < optionals + COUNT_OF(optionals); optional++) {
        if (target_has_opcode(target, optional->opcode) || !asks_for(function, optional->feature))
            continue;
        ARRAY_EACH (i, function->blocks)
            IR_EACH_VALUE (value, function->blocks.items[i])
                if (value->op == IR_INTRINSIC && value->intrinsic == optional->intrinsic)
                    replace_with_trap(c, function, value, optional);
        ir_resolve_function(function);
    }
}

/* What the hardware, the calling conventions and particular instructions ask of the allocator. */
#include "regalloc/constraints.h"

#include "regalloc/agprs.h"

static const char out_of_lanes[] =
    "more scalar values and lane masks are live at once than the VGPRs' lanes can hold";

static _Noreturn void refuse(const Allocator *a, const char *why)
{
    diag_fail(a->context, DIAG_UNSUPPORTED, mir_first_location(a->function), "in '%.*s', %s",
              STRING_ARGUMENTS(mir_symbol(a->function)->name), why);
}

/* ---- Reserved registers, and limits ---- */

void regalloc_reserve_registers(Allocator *a)
{
    /* mir_spare_pair needs one that nothing names. No convention passes or preserves this one. */
    enum { SPARE_PAIR = 62 };
    bitset_add(a->reserved, SPARE_PAIR);
    bitset_add(a->reserved, SPARE_PAIR + 1);
    bool is_callable = mir_is_callable(a->function);
    if (is_callable || a->function->has_calls) {
        bitset_add(a->reserved, REG_STACK_POINTER);
        bitset_add(a->reserved, REG_FRAME_POINTER);
    }
    if (is_callable) {
        bitset_add(a->reserved, REG_RETURN_ADDRESS);
        bitset_add(a->reserved, REG_RETURN_ADDRESS + 1);
    }
}

static bool survives_calls(const Allocator *a, Register reg)
{
    ARRAY_EACH (i, a->calls)
        if (!convention_preserves(a->calls.items[i].convention, reg))
            return false;
    return true;
}

bool regalloc_can_reserve(const Allocator *a, Register vgpr)
{
    return regalloc_is_allocatable(a, vgpr) && !bitset_has(a->named_set, vgpr) && survives_calls(a, vgpr);
}

void regalloc_reserve(Allocator *a, Register vgpr)
{
    bitset_add(a->reserved, vgpr);
    bitset_add(a->function->whole_wave_vgprs, vgpr - REG_VGPR0);
}

Register regalloc_reserve_vgpr(Allocator *a)
{
    Register end = REG_VGPR0 + a->target->processor->vgpr_count;
    for (Register reg = REG_VGPR0; reg < end; reg++) {
        if (regalloc_can_reserve(a, reg)) {
            regalloc_reserve(a, reg);
            return reg;
        }
    }
    refuse(a, out_of_lanes);
}

void regalloc_raise_budget_or_fail(const Allocator *a, Bank bank)
{
    enum { STEP = 4 };
    MirFunction *function = a->function;
    uint32_t old_goal = mir_register_goal(function, bank);
    if (bank == BANK_AGPR) {
        if (!regalloc_set_agpr_limit(a, old_goal + STEP))
            refuse(a, "an instruction needs more AGPRs than the function may use");
        return;
    }
    if (bank == BANK_VGPR)
        function->vgpr_budget = old_goal + STEP;
    else
        function->sgpr_budget = old_goal + STEP;
    if (mir_register_goal(function, bank) > old_goal)
        return;

    if (bank == BANK_SGPR)
        refuse(a, "an instruction needs more SGPRs than the function may use");
    if (2 * a->lane_vgprs.count > function->vgpr_limit)
        refuse(a, out_of_lanes);
    refuse(a, "an instruction needs more VGPRs than the function may use");
}

/* ---- v_writelane ---- */

static MirInstruction *new_isolating_copy(MirFunction *function, Operand to, Operand from, Location origin)
{
    MirInstruction *copy = MIR_NEW(function, M_COPY, to, from);
    copy->origin = origin;
    copy->reason = "v_writelane ignores exec, so it works in a VGPR whose inactive lanes hold nothing.";
    return copy;
}

static void isolate_lane_write(MirFunction *function, MirBlock *block, MirInstruction *write,
                               Operand isolated)
{
    Operand *result = &write->machine.operands[0];
    mir_insert(block, write->next, new_isolating_copy(function, *result, isolated, write->origin));
    MIR_EACH_OPERAND (operand, write) {
        if (operand->flags & OPERAND_TIED) {
            mir_insert(block, write, new_isolating_copy(function, isolated, *result, write->origin));
            *operand = operand_with(isolated, OPERAND_TIED);
        }
    }
    *result = operand_with(isolated, OPERAND_DEF);
}

bool regalloc_isolate_lane_writes(Allocator *a)
{
    MirFunction *function = a->function;
    if (!a->writes_lanes)
        return false;
    /* Without a branch or a caller, an inactive lane holds nothing of value. */
    if (function->blocks.count == 1 && !mir_is_callable(function))
        return false;
    Operand isolated = operand_physical(regalloc_reserve_vgpr(a), 1);
    ARRAY_EACH (b, function->blocks) {
        MirBlock *block = &function->blocks.items[b];
        MIR_EACH_INSTRUCTION (instruction, block) {
            const Instruction *machine = &instruction->machine;
            if (machine->opcode == M_v_writelane_b32 && machine->operands[0].kind == OPERAND_VIRTUAL)
                isolate_lane_write(function, block, instruction, isolated);
        }
    }
    return true;
}

/* ---- Early clobbers ---- */

bool regalloc_is_read_late(const Allocator *a, const Instruction *instruction, const Operand *source)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (info->effects & EARLY_CLOBBER)
        return true;
    /* A scalar load across two pages may write some words, fault, and start again from its address. */
    if (info->format == FORMAT_SMEM)
        return target_has(a->target, FEATURE_REPLAYS) && instruction->operands[0].width > 1;

    /* A wave64 instruction runs in two halves. The first writes its half of a mask before the second has read
     * the scalar sources. */
    bool writes_mask = info->result_count && info->operands[info->result_count - 1].data == DATA_MASK;
    if (!writes_mask || a->target->wave_size != 64 || !format_is_valu(info->format))
        return false;
    size_t index = (size_t)(source - instruction->operands);
    bool is_data = index < info->operand_count && info->operands[index].data != DATA_MASK;
    return is_data && mir_bank(a->function, source) == BANK_SGPR;
}

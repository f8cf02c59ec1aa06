/* Shrinking: gives each instruction its shortest encoding, which is also the only one that can dual-issue.
 * Needs:  physical registers, because the short forms name vcc or write over a source. */
#include "optimize/shrink.h"

#include "mir/registers.h"
#include "optimize/passes.h"
#include "target/legality.h"

static void exchange(Operand *a, Operand *b)
{
    Operand first = *a;
    *a = *b;
    *b = first;
}

bool emit_swap_sources(Instruction *machine)
{
    Opcode reversed = opcode_with_sources_swapped(machine->opcode);
    Operand *sources = machine->operands + instruction_info(machine)->result_count;
    if (reversed == M_none)
        return false;
    machine->opcode = (uint16_t)reversed;
    exchange(&sources[0], &sources[1]);
    return true;
}

/* ---- Vector instructions ---- */

/* All that a short encoding asks, except that the second source be a VGPR. */
static bool has_short_operands(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    for (unsigned i = 0; i < info->operand_count; i++) {
        const Operand *operand = &machine->operands[i];
        if (operand->flags & (OPERAND_NEG | OPERAND_ABS))
            return false;
        if (info->operands[i].data == DATA_MASK &&
            (operand->kind != OPERAND_PHYSICAL || operand->index != REG_VCC_LO))
            return false;
        /* The top bit of a VGPR's number chooses the half, and nothing else has such a bit. */
        if (data_is_16_bits(info->operands[i].data) &&
            (emit_is_vgpr(operand) ? operand->index >= REG_VGPR0 + 128 : operand->flags & OPERAND_HIGH))
            return false;
    }
    return !machine->modifiers;
}

static void shrink_vector(Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    const Operand *sources = machine->operands + info->result_count;
    if (has_short_operands(machine) && (info->format == FORMAT_VOP1 || emit_is_vgpr(&sources[1]) ||
                                        (emit_is_vgpr(&sources[0]) && emit_swap_sources(machine))))
        machine->encoding = ENCODING_NATIVE;
}

/* The short forms of a fused multiply-add, a * b + c. */
typedef struct {
    Opcode accumulating;    /* c is the result's own register */
    Opcode constant_factor; /* b is a literal */
    Opcode constant_addend; /* c is a literal */
} FmaForms;

static const FmaForms float_forms = {M_v_fmac_f32, M_v_fmamk_f32, M_v_fmaak_f32};
static const FmaForms half_forms = {M_v_fmac_f16, M_v_fmamk_f16, M_v_fmaak_f16};

static void shrink_fma(const Target *target, Instruction *machine, const FmaForms *forms)
{
    Operand *result = machine->operands, *a = result + 1, *b = result + 2, *addend = result + 3;
    if (!has_short_operands(machine) || !target_has_opcode(target, forms->accumulating))
        return;
    if (!emit_is_vgpr(b))
        exchange(a, b);
    bool in_place = emit_is_vgpr(addend) && addend->index == result->index &&
                    !((addend->flags ^ result->flags) & OPERAND_HIGH);
    Instruction shorter = *machine;
    if (in_place && emit_is_vgpr(b)) {
        shorter.opcode = (uint16_t)forms->accumulating;
        shorter.operand_count = 3;
    } else if (addend->kind == OPERAND_IMMEDIATE && emit_is_vgpr(b)) {
        shorter.opcode = (uint16_t)forms->constant_addend;
    } else if (emit_is_vgpr(addend) && (a->kind == OPERAND_IMMEDIATE || b->kind == OPERAND_IMMEDIATE)) {
        if (a->kind == OPERAND_IMMEDIATE)
            exchange(a, b);
        shorter.opcode = (uint16_t)forms->constant_factor;
    } else {
        return;
    }
    bool is_plain = forms == &float_forms && target_bus_limit(target, shorter.opcode) > 1 &&
                    target_has_opcode(target, shorter.opcode) &&
                    (shorter.opcode == forms->accumulating || a->kind == OPERAND_PHYSICAL);
    if (is_plain || !target_why_illegal(target, &shorter))
        *machine = shorter;
}

/* ---- Scalar instructions ---- */

/* Whether it is a literal that SOPK's 16 bits can hold. */
static bool is_short_literal(const Operand *operand, bool is_signed)
{
    int32_t value = (int32_t)operand->immediate;
    return operand->kind == OPERAND_IMMEDIATE && !target_is_inline(value, DATA_B32) &&
           (is_signed ? value == (int16_t)value : value == (uint16_t)value);
}

static bool is_writable_scalar(const Operand *operand)
{
    return operand->kind == OPERAND_PHYSICAL && operand->index <= REG_VCC_HI;
}

static void make_sopk(Instruction *machine, unsigned opcode, Operand constant)
{
    machine->opcode = (uint16_t)opcode;
    machine->operands[1] = operand_immediate((int32_t)constant.immediate);
    machine->operand_count = 2;
}

static void shrink_scalar_compare(Instruction *machine)
{
    Operand *operands = machine->operands;
    if (operands[0].kind == OPERAND_IMMEDIATE)
        emit_swap_sources(machine);
    const InstructionInfo *info = instruction_info(machine);
    if (!is_writable_scalar(&operands[0]))
        return;
    if (info->sopk_unsigned && is_short_literal(&operands[1], false))
        make_sopk(machine, info->sopk_unsigned, operands[1]);
    else if (info->sopk_signed && is_short_literal(&operands[1], true))
        make_sopk(machine, info->sopk_signed, operands[1]);
}

static void shrink_scalar_update(Instruction *machine, Opcode short_opcode)
{
    Operand *operands = machine->operands;
    unsigned constant = operands[1].kind == OPERAND_IMMEDIATE ? 1 : 2;
    const Operand *other = &operands[3 - constant];
    if (is_writable_scalar(other) && other->index == operands[0].index &&
        is_short_literal(&operands[constant], true))
        make_sopk(machine, short_opcode, operands[constant]);
}

static void shrink(const Target *target, Instruction *machine)
{
    Opcode opcode = machine->opcode;
    if (machine->encoding == ENCODING_E64 && target_has_short_form(target, opcode))
        shrink_vector(machine);
    else if (machine->encoding != ENCODING_NATIVE ||
             machine->operand_count != instruction_info(machine)->operand_count)
        return;
    else if (opcode == M_v_fma_f32 || opcode == M_v_fma_f16)
        shrink_fma(target, machine, opcode == M_v_fma_f32 ? &float_forms : &half_forms);
    else if (opcode == M_s_add_i32 || opcode == M_s_mul_i32)
        shrink_scalar_update(machine, opcode == M_s_add_i32 ? M_s_addk_i32 : M_s_mulk_i32);
    else if (instruction_format(machine) == FORMAT_SOPC &&
             (instruction_info(machine)->sopk_signed || instruction_info(machine)->sopk_unsigned))
        shrink_scalar_compare(machine);
    else if (opcode == M_s_mov_b32 && is_short_literal(&machine->operands[1], true))
        make_sopk(machine, M_s_movk_i32, machine->operands[1]);
}

void emit_shrink(Context *c, MirFunction *function)
{
    (void)c;
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            shrink(function->target, &instruction->machine);
}

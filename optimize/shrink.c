/* Shrinking: gives each instruction its shortest encoding, which is also the only one that can dual-issue.
 * Needs:  physical registers, because the short forms name vcc or write over a source.
 *
 *     v_add_f32_e64 v0, v1, s2      =>  v_add_f32_e32 v0, s2, v1
 *     v_fma_f32 v0, v1, v2, v0      =>  v_fmac_f32_e32 v0, v1, v2
 *     s_mov_b32 s0, 0x1234          =>  s_movk_i32 s0, 0x1234 */
#include "optimize/shrink.h"

#include "mir/registers.h"
#include "optimize/passes.h"
#include "target/layout.h"
#include "target/legality.h"

static void exchange(Operand *a, Operand *b)
{
    Operand first = *a;
    *a = *b;
    *b = first;
}

bool optimize_swap_sources(Instruction *machine)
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

/* In a short encoding the top bit of a VGPR's number chooses the half, and nothing else has such a bit. */
static bool is_short_half(const Operand *operand)
{
    if (operand_is_physical_vgpr(operand))
        return operand->index < REG_VGPR0 + HIGH_HALF_OF_SHORT_VGPR;
    return !(operand->flags & OPERAND_HIGH);
}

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
        if (data_is_16_bits(info->operands[i].data) && !is_short_half(operand))
            return false;
    }
    return !machine->modifiers && !machine->control;
}

static void shrink_vector(const Target *target, Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    const Operand *sources = machine->operands + info->result_count;
    if (!has_short_operands(machine))
        return;
    /* The short form could say that only as v0.h. */
    if (sources[0].flags & OPERAND_HIGH && target_family(target)->avoids_true16)
        return;
    bool fits = info->format == FORMAT_VOP1 || operand_is_physical_vgpr(&sources[1]);
    if (!fits && operand_is_physical_vgpr(&sources[0]))
        fits = optimize_swap_sources(machine);
    if (fits)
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
    const Operand *result = &machine->operands[0];
    Operand *a = &machine->operands[1];
    Operand *b = &machine->operands[2];
    const Operand *addend = &machine->operands[3];
    if (!has_short_operands(machine) || !target_has_opcode(target, forms->accumulating))
        return;
    if (!operand_is_physical_vgpr(b))
        exchange(a, b);
    bool in_place = operand_is_physical_vgpr(addend) && addend->index == result->index &&
                    !((addend->flags ^ result->flags) & OPERAND_HIGH);
    Instruction shorter = *machine;
    if (in_place && operand_is_physical_vgpr(b)) {
        shorter.opcode = (uint16_t)forms->accumulating;
        shorter.operand_count = 3;
    } else if (addend->kind == OPERAND_IMMEDIATE && operand_is_physical_vgpr(b)) {
        shorter.opcode = (uint16_t)forms->constant_addend;
    } else if (operand_is_physical_vgpr(addend) &&
               (a->kind == OPERAND_IMMEDIATE || b->kind == OPERAND_IMMEDIATE)) {
        if (a->kind == OPERAND_IMMEDIATE)
            exchange(a, b);
        shorter.opcode = (uint16_t)forms->constant_factor;
    } else {
        return;
    }
    if (!target_has_opcode(target, shorter.opcode))
        return;
    /* The full check is slow. With two slots on the constant bus, the common cases cannot fail it. */
    bool is_common =
        forms == &float_forms && (shorter.opcode == forms->accumulating || a->kind == OPERAND_PHYSICAL);
    if ((is_common && target_bus_limit(target, shorter.opcode) > 1) || !target_why_illegal(target, &shorter))
        *machine = shorter;
}

/* ---- Scalar instructions ---- */

/* The SOPK form that has room for a constant which would otherwise be a literal; M_none if there is none. */
static Opcode sopk_form(const Target *target, const Instruction *machine, const Operand *constant)
{
    const InstructionInfo *info = instruction_info(machine);
    int32_t value = (int32_t)constant->immediate;
    if (constant->kind != OPERAND_IMMEDIATE || target_is_inline(value, DATA_B32))
        return M_none;
    if (value == (uint16_t)value && target_has_opcode(target, info->sopk_unsigned))
        return info->sopk_unsigned;
    if (value == (int16_t)value && target_has_opcode(target, info->sopk_signed))
        return info->sopk_signed;
    return M_none;
}

/* Keeps operand 0, and puts the constant after it. */
static void try_sopk(const Target *target, Instruction *machine, Operand constant)
{
    Opcode opcode = sopk_form(target, machine, &constant);
    if (opcode == M_none)
        return;
    machine->opcode = (uint16_t)opcode;
    machine->operands[1] = operand_immediate((int32_t)constant.immediate);
    machine->operand_count = 2;
}

/* SOPK's one register lies in the field of a result, even where it is only read. */
static bool is_writable_scalar(const Operand *operand)
{
    return operand->kind == OPERAND_PHYSICAL && operand->index <= REG_VCC_HI;
}

static void shrink_scalar_compare(const Target *target, Instruction *machine)
{
    if (machine->operands[0].kind == OPERAND_IMMEDIATE)
        optimize_swap_sources(machine);
    if (is_writable_scalar(&machine->operands[0]))
        try_sopk(target, machine, machine->operands[1]);
}

/* Such as s0 = s0 + 1000, in either order. */
static void shrink_scalar_update(const Target *target, Instruction *machine)
{
    Operand other = machine->operands[1];
    Operand constant = machine->operands[2];
    if (other.kind == OPERAND_IMMEDIATE)
        exchange(&other, &constant);
    if (is_writable_scalar(&other) && other.index == machine->operands[0].index)
        try_sopk(target, machine, constant);
}

static void shrink_scalar(const Target *target, Instruction *machine)
{
    Format format = instruction_format(machine);
    if (format == FORMAT_SOPC)
        shrink_scalar_compare(target, machine);
    else if (format == FORMAT_SOP2)
        shrink_scalar_update(target, machine);
    else if (format == FORMAT_SOP1)
        try_sopk(target, machine, machine->operands[1]);
}

static void shrink(const Target *target, Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    if (machine->encoding == ENCODING_E64 && target_has_short_form(target, machine->opcode)) {
        shrink_vector(target, machine);
        return;
    }
    /* The other changes drop operands, which would take the implicit ones with them. */
    if (machine->encoding != ENCODING_NATIVE || machine->operand_count != info->operand_count)
        return;
    if (machine->opcode == M_v_fma_f32)
        shrink_fma(target, machine, &float_forms);
    else if (machine->opcode == M_v_fma_f16)
        shrink_fma(target, machine, &half_forms);
    else if (info->sopk_signed != M_none || info->sopk_unsigned != M_none)
        shrink_scalar(target, machine);
}

void optimize_shrink(Context *c, MirFunction *function)
{
    (void)c;
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            shrink(function->target, &instruction->machine);
}

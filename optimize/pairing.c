/* The rules of dual issue, as bit masks that are quick to compare. target_why_illegal_pair states the same
 * rules for the verifier. */
#include "optimize/pairing.h"

#include "mir/registers.h"
#include "optimize/shrink.h"
#include "target/constant.h"

/* The first bit of each port. The first two sources have up to four banks; the third and the result two. */
enum { FIRST_SOURCE = 0, SECOND_SOURCE = 4, THIRD_SOURCE = 8, RESULT = 10, IMPOSSIBLE = 0xffff };

/* `banks` is a power of two. */
static unsigned bank_bit(const Operand *operand, unsigned port, unsigned banks)
{
    if (!operand_is_physical_vgpr(operand))
        return 0;
    unsigned bank = operand->index & (banks - 1);
    return 1U << (port + bank);
}

static inline unsigned source_bits(const Operand *first, const Operand *second, unsigned banks)
{
    return bank_bit(first, FIRST_SOURCE, banks) | bank_bit(second, SECOND_SOURCE, banks);
}

/* Symbols, apertures and the like are rare, so no pair is made of them. */
static bool is_ordinary_source(const Operand *source)
{
    if (source->kind == OPERAND_PHYSICAL)
        return source->index <= REG_EXEC_HI || source->index >= REG_VGPR0;
    return source->kind == OPERAND_IMMEDIATE;
}

bool pairing_describe(const Target *target, const Instruction *machine, unsigned source_banks, Half *half)
{
    static const Operand none = {.kind = OPERAND_NONE};
    const InstructionInfo *info = instruction_info(machine);
    const Operand *operands = machine->operands;
    const Operand *first = &operands[1];
    if (machine->encoding != ENCODING_NATIVE || !is_ordinary_source(first))
        return false;
    const Operand *second = info->operand_count > 2 ? &operands[2] : &none;
    const Operand *third = info->operand_count > 3 ? &operands[3] : &none;
    if (info->effects & READS_RESULT)
        third = &operands[0];

    unsigned fixed = bank_bit(&operands[0], RESULT, 2) | bank_bit(third, THIRD_SOURCE, 2);
    *half = (Half){.ports = (uint16_t)(fixed | source_bits(first, second, source_banks)),
                   .swapped_ports = IMPOSSIBLE,
                   .reads_vcc = machine->opcode == M_v_cndmask_b32,
                   .can_lead = target_can_dual(target, machine->opcode, ENCODING_DUAL_X)};
    if (operand_is_physical_vgpr(first) && operand_is_physical_vgpr(second) &&
        opcode_with_sources_swapped(machine->opcode) != M_none)
        half->swapped_ports = (uint16_t)(fixed | source_bits(second, first, source_banks));
    if (first->kind == OPERAND_PHYSICAL && first->index < REG_VGPR0)
        half->sgpr = (uint8_t)(first->index + 1);
    for (unsigned i = 1; i < info->operand_count; i++) {
        if (operands[i].kind == OPERAND_IMMEDIATE && operand_is_literal(machine, i)) {
            half->has_literal = true;
            half->literal = operand_literal(machine, i);
        }
    }
    return true;
}

/* How many SGPRs and literals the two read over the constant bus. What both read counts once. */
static unsigned bus_slots(const Half *a, const Half *b)
{
    unsigned slots = 0;
    if (a->sgpr)
        slots++;
    if (b->sgpr && b->sgpr != a->sgpr)
        slots++;
    if (a->reads_vcc || b->reads_vcc)
        slots++;
    if (a->has_literal || b->has_literal)
        slots++;
    return slots;
}

bool pairing_fits(const Half *a, const Half *b)
{
    enum { BUS_LIMIT = 2 };
    if (a->ports & b->ports && a->ports & b->swapped_ports && a->swapped_ports & b->ports)
        return false;
    if (a->has_literal && b->has_literal && a->literal != b->literal)
        return false;
    return (a->can_lead || b->can_lead) && bus_slots(a, b) <= BUS_LIMIT;
}

void pairing_join(Instruction *x, const Half *x_half, Instruction *y, const Half *y_half)
{
    if (x_half->ports & y_half->ports) {
        if (x_half->swapped_ports & y_half->ports)
            optimize_swap_sources(y);
        else
            optimize_swap_sources(x);
    }
    x->encoding = ENCODING_DUAL_X;
    y->encoding = ENCODING_DUAL_Y;
}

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
    return emit_is_vgpr(operand) ? 1U << (port + (operand->index & (banks - 1))) : 0;
}

static unsigned source_bits(const Operand *first, const Operand *second, unsigned banks)
{
    return bank_bit(first, FIRST_SOURCE, banks) | bank_bit(second, SECOND_SOURCE, banks);
}

bool pairing_describe(const Target *target, const Instruction *machine, unsigned source_banks, Half *half)
{
    const InstructionInfo *info = instruction_info(machine);
    const Operand *operands = machine->operands, none = {.kind = OPERAND_NONE};
    if (machine->encoding != ENCODING_NATIVE || operands[1].kind > OPERAND_IMMEDIATE ||
        (operands[1].kind == OPERAND_PHYSICAL && operands[1].index > REG_EXEC_HI &&
         operands[1].index < REG_VGPR0))
        return false;
    const Operand *first = &operands[1], *second = info->operand_count > 2 ? &operands[2] : &none;
    const Operand *third = info->effects & READS_RESULT ? operands
                           : info->operand_count > 3    ? &operands[3]
                                                        : &none;
    unsigned fixed = bank_bit(operands, RESULT, 2) | bank_bit(third, THIRD_SOURCE, 2);
    *half = (Half){{(uint16_t)(fixed | source_bits(first, second, source_banks)), IMPOSSIBLE},
                   .reads_vcc = machine->opcode == M_v_cndmask_b32,
                   .can_lead = target_can_dual(target, machine->opcode, ENCODING_DUAL_X)};
    if (emit_is_vgpr(first) && emit_is_vgpr(second) && opcode_with_sources_swapped(machine->opcode))
        half->ports[1] = (uint16_t)(fixed | source_bits(second, first, source_banks));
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

bool pairing_fits(const Half *a, const Half *b)
{
    if (a->ports[0] & b->ports[0] && a->ports[0] & b->ports[1] && a->ports[1] & b->ports[0])
        return false;
    if (a->has_literal && b->has_literal && a->literal != b->literal)
        return false;
    unsigned bus_slots = (a->sgpr != 0) + (b->sgpr != 0 && b->sgpr != a->sgpr) +
                         (a->reads_vcc || b->reads_vcc) + (a->has_literal || b->has_literal);
    return bus_slots <= 2 && (a->can_lead || b->can_lead);
}

void pairing_join(Instruction *x, const Half *x_half, Instruction *y, const Half *y_half)
{
    if (x_half->ports[0] & y_half->ports[0])
        emit_swap_sources(x_half->ports[1] & y_half->ports[0] ? y : x);
    x->encoding = ENCODING_DUAL_X;
    y->encoding = ENCODING_DUAL_Y;
}

/* Appending instructions whose operands the hardware accepts.
 * A VALU instruction reads SGPRs and literals over the constant bus, which has one or two slots. */
#include "isel/select/selector.h"

void select_begin_block(Selector *s, uint32_t block)
{
    s->block = block;
    s->scc = NULL;
    s->cache_generation++;
}

static MirInstruction *append(Selector *s, MirInstruction *instruction)
{
    instruction->origin = s->origin;
    instruction->reason = s->reason;
    if ((instruction_info(&instruction->machine)->effects & (READS_SCC | WRITES_SCC)) != READS_SCC)
        s->scc = NULL;
    return mir_insert(&s->function->blocks.items[s->block], NULL, instruction);
}

static bool is_scalar_register(const Selector *s, const Operand *operand)
{
    return operand_is_register(operand) && mir_bank(s->function, operand) == BANK_SGPR;
}

static bool same_value(const Operand *a, const Operand *b)
{
    return a->kind == b->kind && (a->kind == OPERAND_IMMEDIATE
                                      ? a->immediate == b->immediate
                                      : a->index == b->index && a->part == b->part && a->width == b->width);
}

/* ---- Moves ---- */

MirInstruction *select_new_move(MirFunction *function, Operand to, Operand from)
{
    from.flags = 0;
    if (from.kind == OPERAND_NONE)
        return MIR_NEW(function, M_IMPLICIT_DEF, to);
    Opcode constant = mir_bank(function, &to) == BANK_VGPR ? M_v_mov_b32
                      : to.width == 2                      ? M_s_mov_b64
                                                           : M_s_mov_b32;
    return MIR_NEW(function, from.kind == OPERAND_IMMEDIATE ? constant : M_COPY, to, from);
}

void select_move(Selector *s, Operand to, Operand from)
{
    append(s, select_new_move(s->function, to, from));
}

Operand select_copy(Selector *s, Operand from, Bank bank, unsigned width)
{
    bool one_move = from.kind != OPERAND_IMMEDIATE || width == 1 ||
                    (bank == BANK_SGPR &&
                     (target_is_inline(from.immediate, DATA_B64) || (uint64_t)from.immediate <= INT32_MAX));
    if (!one_move)
        return select_sequence(
            s, bank,
            OPERANDS(operand_immediate((int32_t)from.immediate), operand_immediate(from.immediate >> 32)));
    Operand to = mir_new_register(s->function, bank, width);
    select_move(s, to, from);
    return to;
}

Operand select_sequence(Selector *s, Bank bank, Operand *words, unsigned count)
{
    bool in_place = words[0].kind == OPERAND_VIRTUAL && mir_bank(s->function, &words[0]) == bank &&
                    words[0].part % register_alignment(s->target, bank, count) == 0;
    for (unsigned i = 1; i < count; i++)
        in_place &= words[i].kind == OPERAND_VIRTUAL && words[i].index == words[0].index &&
                    words[i].part == words[0].part + i;
    if (in_place)
        return operand_part(words[0], 0, count);
    Operand operands[1 + DAG_MAX_ACCESS / 4];
    for (unsigned i = 0; i < count; i++)
        operands[1 + i] = words[i].kind == OPERAND_VIRTUAL ? words[i] : select_copy(s, words[i], bank, 1);
    operands[0] = mir_new_register(s->function, bank, count);
    append(s, mir_new_instruction(s->function, M_REG_SEQUENCE, operands, 1 + count));
    return operands[0];
}

/* The same, but a second request for the same value gets the same register. */
static Operand shared_copy(Selector *s, Operand from, Bank bank, unsigned width)
{
    uint64_t key = from.kind == OPERAND_IMMEDIATE ? (uint64_t)from.immediate : from.index * 33U + from.part;
    Moved *moved = &s->moved[((key + bank) * UINT64_C(0x9e3779b97f4a7c15) >> 32) % MOVED_COUNT];
    if (moved->cache_generation != s->cache_generation || !same_value(&moved->from, &from) ||
        moved->to.width != width || mir_bank(s->function, &moved->to) != bank) {
        const char *reason = s->reason;
        s->reason = bank == BANK_VGPR ? "The instruction that uses this value needs it in a VGPR."
                                      : "This constant does not fit in the instruction that uses it.";
        *moved = (Moved){from, select_copy(s, from, bank, width), s->cache_generation};
        s->reason = reason;
    }
    return operand_with(moved->to, from.flags);
}

Operand select_in_vgprs(Selector *s, Operand from, unsigned width)
{
    return operand_is_register(&from) && !is_scalar_register(s, &from)
               ? from
               : shared_copy(s, from, BANK_VGPR, width);
}

/* ---- The constant bus ---- */

typedef struct {
    Operand readers[MAX_ROW_OPERANDS];
    unsigned count, limit;
    bool has_literal, takes_literal;
} Bus;

static inline void start_bus(const Selector *s, Opcode opcode, Bus *bus)
{
    const InstructionInfo *info = &instruction_table[opcode];
    bool is_valu = format_is_valu(info->format);
    bus->count = 0;
    bus->limit =
        is_valu ? target_bus_limit(s->target, opcode) - !!(info->effects & READS_VCC) : MAX_ROW_OPERANDS;
    bus->has_literal = false;
    bus->takes_literal = !is_valu || target_has_long_literals(s->target);
}

/* `width` tells a literal that is read as 64 bits from the same one read as 32. */
static inline bool take_slot(Bus *bus, Operand operand, unsigned width)
{
    operand.width = (uint8_t)width;
    for (unsigned i = 0; i < bus->count; i++)
        if (same_value(&bus->readers[i], &operand) && bus->readers[i].width == width)
            return true;
    bool is_literal = operand.kind == OPERAND_IMMEDIATE;
    if (bus->count == bus->limit || (is_literal && (bus->has_literal || !bus->takes_literal)))
        return false;
    bus->has_literal |= is_literal;
    bus->readers[bus->count++] = operand;
    return true;
}

bool select_fits_bus(const Selector *s, Opcode opcode, const Operand *sources, unsigned count)
{
    Bus bus;
    start_bus(s, opcode, &bus);
    for (unsigned i = 0; i < count; i++) {
        bool needs_slot = select_needs_literal(sources[i]) || is_scalar_register(s, &sources[i]);
        if (needs_slot && !take_slot(&bus, sources[i], 1))
            return false;
    }
    return true;
}

/* Whether the source can stay as it is, whatever the others are. */
static bool is_free(const Selector *s, const Instruction *instruction, unsigned index)
{
    const Operand *operand = &instruction->operands[index];
    unsigned accepts = instruction_info(instruction)->operands[index].accepts;
    if (operand_is_register(operand))
        return mir_bank(s->function, operand) != BANK_SGPR || accepts & ACCEPTS_FIELD;
    if (operand->kind == OPERAND_NONE)
        return (accepts & (ACCEPTS_NONE | ACCEPTS_INLINE)) == ACCEPTS_NONE;
    return operand->kind != OPERAND_IMMEDIATE || accepts & ACCEPTS_FIELD ||
           (accepts & ACCEPTS_INLINE &&
            target_is_inline(operand->immediate, instruction_operand_data(instruction, index)));
}

/* Of a source that is not free, so not in VGPRs. */
static Operand place_source(Selector *s, Bus *bus, const Instruction *instruction, unsigned index)
{
    const OperandInfo *info = &instruction_info(instruction)->operands[index];
    Operand operand = instruction->operands[index];
    unsigned width = operand.width;
    if (!operand_is_register(&operand)) {
        if (operand.kind == OPERAND_NONE && info->accepts & ACCEPTS_INLINE)
            return operand_with(operand_immediate(0), operand.flags);
        width = instruction_operand_width(s->target, instruction, index);
        if (operand.kind == OPERAND_IMMEDIATE && info->accepts & ACCEPTS_LITERAL &&
            target_is_literal(operand.immediate, instruction_operand_data(instruction, index)) &&
            take_slot(bus, operand, width))
            return operand;
        if (info->accepts & ACCEPTS_SGPR && (bus->count < bus->limit || !(info->accepts & ACCEPTS_VGPR)))
            operand = shared_copy(s, operand, BANK_SGPR, width);
    }
    if (operand_is_register(&operand) && info->accepts & ACCEPTS_SGPR &&
        (take_slot(bus, operand, width) || !(info->accepts & ACCEPTS_VGPR)))
        return operand;
    return shared_copy(s, operand, BANK_VGPR, width);
}

MirInstruction *select_emit(Selector *s, Opcode opcode, Operand *operands, unsigned count)
{
    const InstructionInfo *info = &instruction_table[opcode];
    Instruction instruction = {.opcode = (uint16_t)opcode, .operand_count = count, .operands = operands};
    unsigned first = info->result_count, end = info->format == FORMAT_PSEUDO ? 0 : info->operand_count;
    Bus bus;
    start_bus(s, opcode, &bus);
    /* Backwards, because a lane mask comes last and cannot give up its slot. */
    for (unsigned i = end; i-- > first;)
        if (!is_free(s, &instruction, i))
            operands[i] = place_source(s, &bus, &instruction, i);
    return append(s, mir_new_instruction(s->function, opcode, operands, count));
}

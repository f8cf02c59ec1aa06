/* Appending instructions whose operands the hardware accepts. LLVM calls this operand legalization.
 *
 * A small constant, such as 1 or 0.5, is inline: it fits the operand's own bits. Any other is a literal, a
 * word after the instruction, and there is room for only one. A vector instruction reads VGPRs and inline
 * constants freely, but SGPRs and literals come over the constant bus, which has one or two slots. What does
 * not fit is copied to a register first. With one slot:
 *
 *   v_fma_f32 %3, sgpr %0, sgpr %1, vgpr %2   =>   vgpr %4 = COPY %0
 *                                                  v_fma_f32 %3, %4, %1, %2
 */
#include "isel/select/selector.h"
#include "target/constant.h"

void select_begin_block(Selector *s, uint32_t block)
{
    s->block = block;
    s->scc = NULL;
    s->cache_generation++; /* a copy in an earlier block may not have run on the way here */
}

static MirInstruction *append(Selector *s, MirInstruction *instruction)
{
    instruction->origin = s->origin;
    instruction->reason = s->reason;
    /* Machine IR keeps SCC alive only across the instructions that read it. */
    uint32_t scc_effects = instruction_info(&instruction->machine)->effects & (READS_SCC | WRITES_SCC);
    if (scc_effects != READS_SCC)
        s->scc = NULL;
    return mir_insert(&s->function->blocks.items[s->block], NULL, instruction);
}

static bool is_scalar_register(const Selector *s, const Operand *operand)
{
    return operand_is_register(operand) && mir_bank(s->function, operand) == BANK_SGPR;
}

static bool same_value(const Operand *a, const Operand *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == OPERAND_IMMEDIATE)
        return a->immediate == b->immediate;
    return a->index == b->index && a->part == b->part && a->width == b->width;
}

/* ---- Moves ---- */

MirInstruction *select_new_move(MirFunction *function, Operand to, Operand from)
{
    from.flags = 0; /* its modifiers belong to the instruction that uses the copy */
    if (from.kind == OPERAND_NONE)
        return MIR_NEW(function, M_IMPLICIT_DEF, to);
    if (from.kind != OPERAND_IMMEDIATE)
        return MIR_NEW(function, M_COPY, to, from);
    if (mir_bank(function, &to) == BANK_VGPR)
        return MIR_NEW(function, M_v_mov_b32, to, from);
    return MIR_NEW(function, to.width == 2 ? M_s_mov_b64 : M_s_mov_b32, to, from);
}

void select_move(Selector *s, Operand to, Operand from)
{
    append(s, select_new_move(s->function, to, from));
}

/* Only the scalar unit moves 64 bits at once, and its literal still has only 32. */
static bool fits_one_long_move(int64_t constant, Bank bank)
{
    return bank == BANK_SGPR && (target_is_inline(constant, DATA_B64) || (uint64_t)constant <= INT32_MAX);
}

Operand select_copy(Selector *s, Operand from, Bank bank, unsigned width)
{
    if (from.kind == OPERAND_IMMEDIATE && width > 1 && !fits_one_long_move(from.immediate, bank)) {
        Operand low = operand_immediate((int32_t)from.immediate);
        Operand high = operand_immediate(from.immediate >> 32);
        return select_sequence(s, bank, OPERANDS(low, high));
    }
    Operand to = mir_new_register(s->function, bank, width);
    select_move(s, to, from);
    return to;
}

/* Whether the words lie side by side in one register already, where a tuple of that size may start. */
static bool are_in_place(const Selector *s, Bank bank, const Operand *words, unsigned count)
{
    const Operand *first = &words[0];
    for (unsigned i = 0; i < count; i++)
        if (words[i].kind != OPERAND_VIRTUAL || words[i].index != first->index ||
            words[i].part != first->part + i)
            return false;
    return mir_bank(s->function, first) == bank &&
           first->part % register_alignment(s->target, bank, count) == 0;
}

Operand select_sequence(Selector *s, Bank bank, Operand *words, unsigned count)
{
    if (are_in_place(s, bank, words, count))
        return operand_part(words[0], 0, count);
    Operand operands[1 + DAG_MAX_WORDS];
    for (unsigned i = 0; i < count; i++) {
        Operand word = words[i];
        if (word.kind != OPERAND_VIRTUAL) /* a REG_SEQUENCE joins only virtual registers */
            word = select_copy(s, word, bank, 1);
        operands[1 + i] = word;
    }
    operands[0] = mir_new_register(s->function, bank, count);
    append(s, mir_new_instruction(s->function, M_REG_SEQUENCE, operands, 1 + count));
    return operands[0];
}

/* The cache is direct-mapped: a value has one place in it, and pushes out whatever was there. */
static CachedCopy *cache_entry(Selector *s, const Operand *from, Bank bank)
{
    const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t key =
        from->kind == OPERAND_IMMEDIATE ? (uint64_t)from->immediate : from->index * 33U + from->part;
    uint64_t hash = (key + bank) * mixer >> 32;
    return &s->copies[hash % COPY_CACHE_SIZE];
}

/* The same as select_copy, but a second request for the same value gets the same register. */
static Operand shared_copy(Selector *s, Operand from, Bank bank, unsigned width)
{
    CachedCopy *entry = cache_entry(s, &from, bank);
    bool is_cached = entry->cache_generation == s->cache_generation && same_value(&entry->from, &from) &&
                     entry->to.width == width && mir_bank(s->function, &entry->to) == bank;
    if (!is_cached) {
        const char *users_reason = s->reason;
        if (bank == BANK_VGPR)
            s->reason = "The instruction that uses this value needs it in a VGPR.";
        else
            s->reason = "This constant does not fit in the instruction that uses it.";
        Operand to = select_copy(s, from, bank, width);
        *entry = (CachedCopy){from, to, s->cache_generation};
        s->reason = users_reason;
    }
    return operand_with(entry->to, from.flags);
}

Operand select_in_vgprs(Selector *s, Operand from, unsigned width)
{
    if (operand_is_register(&from) && !is_scalar_register(s, &from))
        return from;
    return shared_copy(s, from, BANK_VGPR, width);
}

/* ---- The constant bus ---- */

/* The SGPRs and the literal that one instruction has been given so far. */
typedef struct {
    Operand slots[MAX_ROW_OPERANDS];
    unsigned count;
    unsigned limit;
    bool has_room_for_literal;
    uint32_t literal; /* its bits, once it has one */
} Bus;

static inline void start_bus(const Selector *s, Opcode opcode, Bus *bus)
{
    const InstructionInfo *info = &instruction_table[opcode];
    bus->count = 0;
    bus->literal = 0;
    if (!format_is_valu(info->format)) { /* only vector arithmetic has the limit */
        bus->limit = MAX_ROW_OPERANDS;
        bus->has_room_for_literal = true;
        return;
    }
    bus->limit = target_bus_limit(s->target, opcode);
    if (info->effects & READS_VCC) /* that is an SGPR too */
        bus->limit--;
    bus->has_room_for_literal = target_has_long_literals(s->target);
}

/* Returns false if there is no room. Two sources with one value share a slot. `width` tells a literal that is
 * read as 64 bits from the same one read as 32. */
static inline bool take_slot(Bus *bus, Operand operand, unsigned width)
{
    operand.width = (uint8_t)width;
    for (unsigned i = 0; i < bus->count; i++)
        if (same_value(&bus->slots[i], &operand) && bus->slots[i].width == width)
            return true;
    if (bus->count == bus->limit)
        return false;
    if (operand.kind == OPERAND_IMMEDIATE) {
        if (!bus->has_room_for_literal)
            return false;
        bus->has_room_for_literal = false;
    }
    bus->slots[bus->count++] = operand;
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

/* ---- Placing the sources ---- */

/* Whether the source can stay as it is, whatever the others are. */
static bool is_free(const Selector *s, const Instruction *instruction, unsigned index)
{
    const Operand *operand = &instruction->operands[index];
    unsigned accepts = instruction_info(instruction)->operands[index].accepts;
    if (operand_is_register(operand))
        return mir_bank(s->function, operand) != BANK_SGPR || accepts & ACCEPTS_FIELD;
    if (operand->kind == OPERAND_NONE) /* it may be left out, like an address of "off" */
        return accepts & ACCEPTS_NONE && !(accepts & ACCEPTS_INLINE);
    if (operand->kind != OPERAND_IMMEDIATE || accepts & ACCEPTS_FIELD)
        return true;
    return accepts & ACCEPTS_INLINE &&
           target_is_inline(operand->immediate, instruction_operand_data(instruction, index));
}

/* An SGPR stays if it can get a slot, and otherwise it is copied to a VGPR. */
static Operand place_sgpr(Selector *s, Bus *bus, Operand sgpr, unsigned accepts, unsigned width)
{
    if (accepts & ACCEPTS_SGPR) {
        bool has_slot = take_slot(bus, sgpr, width);
        if (has_slot || !(accepts & ACCEPTS_VGPR))
            return sgpr;
    }
    return shared_copy(s, sgpr, BANK_VGPR, width);
}

/* Returns false if there is no room. What a constant puts in the literal word depends on how its source is
 * read: one of 16 bits drops the high half. So two sources share the word only if they would put the same
 * there. */
static bool take_literal(Bus *bus, const Instruction *instruction, unsigned index, unsigned width)
{
    uint32_t word = operand_literal(instruction, index);
    if (!bus->has_room_for_literal && bus->literal != word)
        return false;
    if (!take_slot(bus, instruction->operands[index], width))
        return false;
    bus->literal = word;
    return true;
}

/* For a constant that is not inline, or an undefined value. The best place is a literal, and the next best an
 * SGPR, which costs one register for the wave and not one for each lane. */
static Operand place_constant(Selector *s, Bus *bus, const Instruction *instruction, unsigned index)
{
    Operand constant = instruction->operands[index];
    unsigned accepts = instruction_info(instruction)->operands[index].accepts;
    if (constant.kind == OPERAND_NONE && accepts & ACCEPTS_INLINE) /* any value will do */
        return operand_with(operand_immediate(0), constant.flags);

    unsigned width = instruction_operand_width(s->target, instruction, index);
    bool can_be_literal = constant.kind == OPERAND_IMMEDIATE && accepts & ACCEPTS_LITERAL &&
                          target_is_literal(constant.immediate, instruction_operand_data(instruction, index));
    if (can_be_literal && take_literal(bus, instruction, index, width))
        return constant;
    bool has_free_slot = bus->count < bus->limit;
    if (accepts & ACCEPTS_SGPR && (has_free_slot || !(accepts & ACCEPTS_VGPR)))
        return place_sgpr(s, bus, shared_copy(s, constant, BANK_SGPR, width), accepts, width);
    return shared_copy(s, constant, BANK_VGPR, width);
}

static void place_sources(Selector *s, Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    Bus bus;
    start_bus(s, instruction->opcode, &bus);
    /* Backwards, because a lane mask comes last and cannot give up its slot. */
    for (unsigned i = info->operand_count; i-- > info->result_count;) {
        Operand *source = &instruction->operands[i];
        if (is_free(s, instruction, i))
            continue;
        if (operand_is_register(source))
            *source = place_sgpr(s, &bus, *source, info->operands[i].accepts, source->width);
        else
            *source = place_constant(s, &bus, instruction, i);
    }
}

static _Noreturn void fail_without_opcode(const Selector *s)
{
    if (s->node)
        dag_cannot_select(s->context, s->origin, s->node);
    diag_fail(s->context, DIAG_INTERNAL, s->origin, "cannot select an instruction for lane routing");
}

MirInstruction *select_emit(Selector *s, Opcode opcode, Operand *operands, unsigned count)
{
    if (opcode == M_none)
        fail_without_opcode(s);
    if (instruction_table[opcode].format != FORMAT_PSEUDO) {
        Instruction instruction = {.opcode = (uint16_t)opcode, .operand_count = count, .operands = operands};
        place_sources(s, &instruction);
    }
    return append(s, mir_new_instruction(s->function, opcode, operands, count));
}

/* Liveness analysis: finds the live range of each register unit.
 * Needs:  FORM_VIRTUAL.
 * Leaves: the live ranges, the affinities, the calls, and a bundle for each virtual register.
 *
 * The method is path exploration, as in Appel's textbook: a register is live on every path that leads back
 * from a read to a write. Unlike iterative dataflow analysis, it needs no set of registers for each block.
 *
 * 1. This file sweeps the code once, and finds the *pieces* of each range that a block can see by itself.
 * 2. live_across.c then walks back from each piece that is *live in*, which is to say read before the block
 *    has written it, until it meets the writes.
 *
 *                              after the sweep        after the walk
 *     bb.0:  %1 = v_mov 5      a piece of one write   |
 *            ...                                      |
 *     bb.1:  ...                                      |  bb.1 is only passed through
 *     bb.2:  ...               | a live-in piece      |
 *            store %1          |                      |
 *
 * Each unit of a tuple has its own range, so a half that is no longer needed is free for other values. */
#include "regalloc/liveness.h"

#include "regalloc/accumulators.h"
#include "regalloc/constraints.h"

/* ---- Units ---- */

static uint32_t count_units(const MirFunction *function)
{
    uint32_t count = REG_COUNT;
    ARRAY_EACH (number, function->registers)
        count += mir_class(function, number)->width;
    return count;
}

/* Numbers the units, and makes each virtual register a bundle of its own. */
static void describe_registers(Allocator *a)
{
    uint32_t count = a->function->registers.count;
    a->registers = ARENA_UNCLEARED(a->arena, VirtualRegister, count);
    a->bundles = ARENA_UNCLEARED(a->arena, Bundle, count);
    uint32_t unit = REG_COUNT;
    for (uint32_t number = 0; number < count; number++) {
        const RegisterClassInfo *class = mir_class(a->function, number);
        StartSet starts = regalloc_aligned_starts(a->target, class->bank, class->width);
        a->registers[number] = (VirtualRegister){.leader = number, .first_unit = unit};
        a->bundles[number] = (Bundle){
            .ranges = &a->ranges[unit], .bank = class->exact_bank, .width = class->width, .starts = starts};
        unit += class->width;
    }
}

/* A function names few physical registers, so each one's unit is set up only when it is first met. */
static void meet_physical(const Liveness *l, const Operand *operand)
{
    Allocator *a = l->a;
    for (uint32_t reg = operand->index; reg < operand->index + operand->width; reg++) {
        if (!bitset_has(a->named_set, reg)) {
            bitset_add(a->named_set, reg);
            ARRAY_PUSH(a->arena, a->named, reg);
            l->units[reg].last_piece = NO_PIECE;
        }
    }
}

static inline uint32_t first_unit(const Liveness *l, const Operand *operand)
{
    if (operand->kind == OPERAND_VIRTUAL)
        return l->a->registers[operand->index].first_unit + operand->part;
    meet_physical(l, operand);
    return operand->index;
}

/* ---- Pieces ---- */

/* Starts a piece of one of the operand's units, in the current block. */
static inline void add_piece(Liveness *l, const Operand *operand, uint32_t unit, Segment segment,
                             uint32_t source)
{
    Unit *state = &l->units[unit];
    uint32_t piece = l->pieces.count;
    ARRAY_PUSH(l->a->arena, l->pieces, (Piece){segment, unit, l->block, source, state->last_piece});
    if (state->last_piece == NO_PIECE)
        *state = (Unit){.last_write = piece, .owner = operand->index};
    state->last_piece = piece;
}

static void add_live_in_piece(Liveness *l, const Operand *operand, uint32_t unit, uint32_t end)
{
    add_piece(l, operand, unit, (Segment){l->spans[l->block].start, end}, LIVE_IN);
}

/* Keeps the operand live up to `end`. */
static inline void note_read(Liveness *l, const Operand *operand, uint32_t end)
{
    uint32_t first = first_unit(l, operand);
    for (uint32_t unit = first; unit < first + operand->width; unit++) {
        uint32_t piece = l->units[unit].last_piece;
        if (piece >= l->first_piece_of_block) {
            Segment *segment = &l->pieces.items[piece].segment;
            segment->end = MAX(segment->end, end);
        } else {
            add_live_in_piece(l, operand, unit, end);
        }
    }
}

/* Starts a new piece at `position`. `source` is the first of the units copied, or COMPUTED. */
static inline void note_write(Liveness *l, const Operand *operand, uint32_t position, uint32_t source)
{
    uint32_t first = first_unit(l, operand);
    for (uint32_t unit = first; unit < first + operand->width; unit++) {
        Unit *state = &l->units[unit];
        if (state->last_piece != NO_PIECE) { /* even a late read of the old value ends here */
            Segment *old = &l->pieces.items[state->last_piece].segment;
            old->end = MIN(old->end, position);
        }
        /* A result that nothing reads is still written, so it is live for one position. */
        add_piece(l, operand, unit, (Segment){position, position + 1}, source);
        state->last_write = state->last_piece;
        state->write_count++;
        if (source != COMPUTED)
            source++;
    }
}

/* ---- Instructions ---- */

/* The instruction reads at `position`. Returns all the flags of the operands that follow its results. */
static inline unsigned note_sources(Liveness *l, const Instruction *machine, uint32_t position)
{
    const Allocator *a = l->a;
    bool may_read_late = regalloc_may_read_late(a, machine);
    const Operand *first = machine->operands + instruction_info(machine)->result_count;
    const Operand *end = machine->operands + machine->operand_count;
    unsigned flags = 0;
    for (const Operand *source = first; source < end; source++) {
        flags |= source->flags;
        if (!regalloc_is_tracked(a, source) || source->flags & OPERAND_DEF)
            continue;
        /* A source that is read late is still live at the writes, and so interferes with the results. */
        bool is_late = may_read_late && regalloc_is_read_late(a, machine, source);
        note_read(l, source, is_late ? position + 2 : position + 1);
    }
    if (instruction_has(machine, READS_VCC)) {
        Operand vcc = operand_physical(REG_VCC_LO, a->target->mask_width);
        note_read(l, &vcc, position + 1);
    }
    return flags;
}

/* For a copy within one bank, lists its affinity and returns its source's first unit. Otherwise COMPUTED. */
static inline uint32_t note_copy(Liveness *l, const Instruction *machine)
{
    Allocator *a = l->a;
    const Operand *operands = machine->operands;
    if (machine->opcode != M_COPY || !regalloc_may_share(a, &operands[0], &operands[1]))
        return COMPUTED;
    unsigned priority = MIN(1 + a->loop_depths[l->block], PRIORITY_COUNT - 1);
    ARRAY_PUSH(a->arena, a->affinities[priority], (Affinity){&operands[0], &operands[1]});
    return first_unit(l, &operands[1]);
}

/* Notes the writes among the first `count` operands. */
static inline void note_results(Liveness *l, const Instruction *machine, uint32_t count, uint32_t position)
{
    uint32_t source = note_copy(l, machine);
    for (const Operand *operand = machine->operands; operand < machine->operands + count; operand++)
        if (operand->flags & OPERAND_DEF && regalloc_is_tracked(l->a, operand))
            note_write(l, operand, position, source);
}

/* A tied input was copied into the result just before. Nothing else sees that write, so it does not count. */
static void discount_tied_copy(const Liveness *l, const Operand *result)
{
    if (!regalloc_is_tracked(l->a, result))
        return;
    uint32_t first = first_unit(l, result);
    for (uint32_t unit = first; unit < first + result->width; unit++)
        l->units[unit].write_count--;
}

/* Returns the position of the next instruction. */
static inline uint32_t sweep_instruction(Liveness *l, const Instruction *machine, uint32_t position)
{
    Allocator *a = l->a;
    unsigned flags = note_sources(l, machine, position);
    if (instruction_has(machine, CALLS)) { /* the callee runs between the reads and the writes */
        ARRAY_PUSH(a->arena, a->calls, (CallSite){position + 1, (CallingConvention)machine->control});
        position += 2;
    }
    /* The results come first among the operands, except for implicit ones, such as those of a call. */
    bool has_implicit_defs = flags & OPERAND_DEF;
    uint32_t count = has_implicit_defs ? machine->operand_count : instruction_info(machine)->result_count;
    note_results(l, machine, count, position + 1);
    if ((flags & OPERAND_TIED && !has_implicit_defs) || accumulator_is_tied(machine))
        discount_tied_copy(l, &machine->operands[0]);
    regalloc_note_special_results(a, machine);
    return position + 2;
}

static void sweep(Liveness *l)
{
    const MirFunction *function = l->a->function;
    uint32_t position = 0;
    ARRAY_EACH (b, function->blocks) {
        l->block = b;
        l->first_piece_of_block = l->pieces.count;
        l->spans[b].start = position;
        position += 2; /* so that even an empty block has room for what passes through it */
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            position = sweep_instruction(l, &instruction->machine, position);
        l->spans[b].end[BANK_SGPR] = position;
    }
    l->a->position_count = position;
    regalloc_complete_spans(l->a, l->spans);
}

/* ---- The whole function ---- */

static void forget_last_round(Allocator *a)
{
    a->named = (IndexArray){0};
    memset(a->named_set, 0, sizeof a->named_set);
    memset(a->affinities, 0, sizeof a->affinities);
    memset(&a->calls, 0, sizeof a->calls);
    memset(a->pressure, 0, sizeof a->pressure);
    a->writes_lanes = false;
}

void regalloc_find_liveness(Allocator *a)
{
    forget_last_round(a);
    regalloc_find_loop_depths(a);
    uint32_t unit_count = count_units(a->function);
    a->ranges = ARENA_UNCLEARED(a->arena, LiveRange, unit_count);
    describe_registers(a);

    Liveness l = {.a = a};
    l.spans = ARENA_UNCLEARED(a->arena, BlockSpan, a->function->blocks.count);
    l.units = ARENA_UNCLEARED(a->arena, Unit, unit_count);
    for (uint32_t unit = REG_COUNT; unit < unit_count; unit++) {
        l.units[unit].last_piece = NO_PIECE;
        a->ranges[unit] = (LiveRange){0};
    }
    l.pieces.capacity = unit_count; /* most units have one piece */
    l.pieces.items = ARENA_UNCLEARED(a->arena, Piece, l.pieces.capacity);
    ARRAY_PUSH(a->arena, l.pieces, (Piece){0}); /* so that no real piece is number NO_PIECE */

    sweep(&l);
    regalloc_build_ranges(&l);
}

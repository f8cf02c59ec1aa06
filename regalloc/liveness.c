/* Liveness: the range of each 32-bit part of each register, and which ranges hold the same value.
 *
 * One sweep finds the pieces that lie within a block. For a part that a block reads before writing, a walk
 * then goes back through the predecessors to the writes: along linear edges for an SGPR and logical ones for
 * a VGPR. The sweep also lists the calls and the affinities. */
#include "regalloc/allocator.h"

/* Walks share an allowance of steps, which keeps the time linear when thousands of values cross thousands of
 * blocks. A part whose walk runs out is taken to be live from its first mention to its last. */
enum { STEPS_FOR_A_POSITION = 8, STEPS_FOR_A_WALK = 16 };

enum { NO_PIECE = 0, NO_SOURCE = REG_NULL, FROM_PREDECESSORS = REG_SCC, NO_OWNER = -1 };

/* A part's life within one block, from a write or the block's start to the last read. */
typedef struct {
    Segment life; /* until ranges are built, its `value` is the part copied, NO_SOURCE or FROM_PREDECESSORS */
    uint32_t block, part;
    int32_t owner;     /* the virtual register, or NO_OWNER */
    uint32_t previous; /* the same part's piece before it */
} Piece;

typedef struct {
    uint32_t last_piece, write_count;
    uint32_t last_write; /* a piece; its first if it is never written */
    /* Not 0 if one write reaches every read. Only then is a copy of the part sure to equal it wherever both
     * are live. */
    uint32_t value;
} Part;

typedef struct {
    uint32_t start, end[2];         /* by bank: to a VGPR, the routing blocks after a block are part of it */
    uint32_t nest_start, nest_end;  /* the positions of the outermost loop around it, or its own */
    uint32_t mentioned, last_piece; /* if `mentioned` is the part being walked, its last piece here */
    IndexArray predecessors[2];     /* by bank */
} BlockFacts;

typedef struct {
    Allocator *a;
    BlockFacts *blocks;
    Part *parts;
    Piece *pieces;
    uint32_t piece_count;
    /* Of the walk: */
    IndexArray own_pieces;
    uint32_t *pending; /* blocks that it enters live, whose predecessors are still to be seen */
    uint32_t pending_count;
    uint64_t *crossed; /* a bit set of the blocks that the part only passes through */
    uint32_t first_crossed, end_crossed;
    int64_t steps_left;
} Liveness;

static void find_loop_depths(Allocator *a)
{
    const MirFunction *function = a->function;
    uint32_t *depths = a->loop_depths = ARENA_ARRAY(a->arena, uint32_t, function->blocks.count + 1);
    ARRAY_EACH (b, function->blocks) {
        const IndexArray *successors = &function->blocks.items[b].successors;
        ARRAY_EACH (i, *successors) {
            if (successors->items[i] <= b) {
                depths[successors->items[i]]++;
                depths[b + 1]--;
            }
        }
    }
    ARRAY_EACH (b, function->blocks)
        depths[b + 1] += depths[b];
}

/* Returns how many parts there are. */
static uint32_t describe_variables(Allocator *a)
{
    /* The bases that an alignment of 1, 2 or 4 allows. */
    static const uint8_t bases[] = {[1] = 0xf, [2] = 0x5, [4] = 0x1};
    uint32_t part_count = REG_COUNT, count = a->function->registers.count;
    const RegisterClass *classes = a->function->registers.items;
    Variable *variables = a->variables = ARENA_UNCLEARED(a->arena, Variable, count);
    for (uint32_t v = 0; v < count; v++) {
        const RegisterClassInfo *class = &register_classes[classes[v]];
        variables[v] = (Variable){.first_part = part_count,
                                  .leader = v,
                                  .bank = class->bank,
                                  .width = class->width,
                                  .bases = bases[1]};
        if (class->width > 1)
            variables[v].bases = bases[register_alignment(a->target, class->bank, class->width)];
        part_count += class->width;
    }
    return part_count;
}

/* ---- The sweep ---- */

/* Apart from Liveness, so that it can live in the host's registers. */
typedef struct {
    Allocator *a;
    Variable *variables;
    Part *parts;
    Piece *pieces;
    uint32_t count, capacity; /* of the pieces */
    uint32_t block, block_start, position;
} Sweep;

static inline bool is_managed(const Allocator *a, const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL ||
           (operand->kind == OPERAND_PHYSICAL && regalloc_manages(a, operand->index));
}

/* A function names few physical registers, so their parts are cleared only when met. */
static void meet_physical(Allocator *a, Part *parts, const Operand *operand)
{
    for (uint32_t reg = operand->index; reg < operand->index + operand->width; reg++) {
        if (!bitset_has(a->named, reg)) {
            bitset_add(a->named, reg);
            ARRAY_PUSH(a->arena, a->physicals, reg);
            parts[reg] = (Part){0};
        }
    }
}

/* 0 if the operand is not managed, or else one more than its first part. */
static inline uint32_t find_part(const Sweep *s, const Operand *operand)
{
    if (operand->kind == OPERAND_VIRTUAL)
        return s->variables[operand->index].first_part + operand->part + 1;
    if (!is_managed(s->a, operand))
        return 0;
    meet_physical(s->a, s->parts, operand);
    return operand->index + 1;
}

static inline void add_piece(Sweep *s, const Operand *operand, uint32_t part, Segment life)
{
    s->pieces[s->count] = (Piece){life, s->block, part, part < REG_COUNT ? NO_OWNER : (int32_t)operand->index,
                                  s->parts[part].last_piece};
    if (life.value != FROM_PREDECESSORS || !s->parts[part].last_piece)
        s->parts[part].last_write = s->count;
    s->parts[part].last_piece = s->count++;
}

static inline void note_read(Sweep *s, const Operand *operand, uint32_t end)
{
    uint32_t part = find_part(s, operand);
    for (unsigned n = part-- ? operand->width : 0; n--; part++) {
        Segment *last = &s->pieces[s->parts[part].last_piece].life;
        if (last->end > s->block_start)
            last->end = MAX(last->end, end);
        else
            add_piece(s, operand, part, (Segment){s->block_start, end, FROM_PREDECESSORS});
    }
}

/* `source` is as find_part gives it. */
static inline void note_write(Sweep *s, const Operand *operand, uint32_t source, bool counts)
{
    uint32_t part = find_part(s, operand);
    for (unsigned n = part-- ? operand->width : 0; n--; part++) {
        Part *facts = &s->parts[part];
        if (facts->last_piece)
            s->pieces[facts->last_piece].life.end =
                MIN(s->pieces[facts->last_piece].life.end, s->position + 1);
        facts->write_count += counts;
        add_piece(s, operand, part,
                  (Segment){s->position + 1, s->position + 2, source ? source++ - 1 : NO_SOURCE});
    }
}

/* Whether the operand must outlive the writing of the results. */
static bool is_read_late(const Allocator *a, const Instruction *instruction, const Operand *operand)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (info->effects & EARLY_CLOBBER)
        return true;
    /* A scalar load that straddles two pages may write some words, fault, and start again from its address.
     */
    if (info->format == FORMAT_SMEM)
        return target_has(a->target, FEATURE_REPLAYS) && instruction->operands[0].width > 1;
    /* A wave64 instruction runs in two halves, and writes half of its mask before the second reads. */
    if (a->target->wave_size == 32 || !format_is_valu(info->format) ||
        mir_bank(a->function, operand) != BANK_SGPR)
        return false;
    size_t index = (size_t)(operand - instruction->operands);
    return info->result_count && info->operands[info->result_count - 1].data == DATA_MASK &&
           index < info->operand_count && info->operands[index].data != DATA_MASK;
}

/* Notes it if the two are in one bank. */
static bool add_affinity(Allocator *a, const Operand *to, const Operand *from, unsigned rank)
{
    if (!is_managed(a, to) || !is_managed(a, from) ||
        mir_bank(a->function, to) != mir_bank(a->function, from))
        return false;
    ARRAY_PUSH(a->arena, a->affinities[MIN(rank, RANK_COUNT - 1)], (Affinity){to, from});
    return true;
}

/* Returns the source, as find_part gives it, if the instruction is a copy within one bank. */
static inline uint32_t note_opcode(Sweep *s, const Instruction *machine)
{
    Allocator *a = s->a;
    const Operand *result = machine->operands;
    switch (machine->opcode) {
    case M_COPY:
        return add_affinity(a, result, result + 1, 1 + a->loop_depths[s->block]) ? find_part(s, result + 1)
                                                                                 : 0;
    case M_v_fma_f32: /* one that overwrites its addend has a short form, v_fmac */
    case M_v_fma_f16: add_affinity(a, result, result + 3, 0); break;
    case M_v_writelane_b32: a->writes_lanes |= result->kind == OPERAND_VIRTUAL; break;
    case M_v_mov_b32:
    case M_s_mov_b32:
        if (result->kind == OPERAND_VIRTUAL && result[1].kind == OPERAND_IMMEDIATE &&
            machine->operand_count == 2)
            s->variables[result->index].constant = &result[1];
        break;
    default: break;
    }
    return 0;
}

static inline void sweep_instruction(Sweep *s, const Instruction *machine)
{
    Allocator *a = s->a;
    const InstructionInfo *info = instruction_info(machine);
    const Operand *result = machine->operands, *sources = result + info->result_count;
    const Operand *end = result + machine->operand_count;
    uint32_t effects = info->effects, flags = 0;
    bool may_read_late = effects & EARLY_CLOBBER || a->target->wave_size == 64; /* as gfx9 always is */
    for (const Operand *operand = sources; operand < end; operand++) {
        flags |= operand->flags;
        if (!(operand->flags & OPERAND_DEF))
            note_read(s, operand, s->position + 1 + (may_read_late && is_read_late(a, machine, operand)));
    }
    if (effects & (READS_VCC | CALLS | MATRIX)) {
        Operand vcc = operand_physical(REG_VCC_LO, a->target->mask_width);
        if (effects & READS_VCC)
            note_read(s, &vcc, s->position + 1);
        if (effects & MATRIX && result[3].kind == OPERAND_VIRTUAL && result[3].index == result->index)
            flags |= OPERAND_TIED;
        if (effects & CALLS) { /* the callee runs between the reads and the writes */
            ARRAY_PUSH(a->arena, a->calls, (CallSite){s->position + 1, (CallingConvention)machine->control});
            s->position += 2;
        }
    }
    uint32_t source = note_opcode(s, machine);
    /* A tied input was copied into the result just before. Nothing else sees that write, so the two count as
     * one. */
    for (const Operand *operand = result; operand < (flags & OPERAND_DEF ? end : sources); operand++)
        if (operand->flags & OPERAND_DEF)
            note_write(s, operand, source, operand != result || !(flags & OPERAND_TIED));
    if (sources != result && info->operands[info->result_count - 1].data == DATA_MASK &&
        sources[-1].kind == OPERAND_VIRTUAL)
        s->variables[sources[-1].index].is_lane_mask = true;
    s->position += 2;
}

static void sweep(Liveness *l, uint32_t part_count)
{
    Allocator *a = l->a;
    uint32_t last_logical = 0, capacity = 2 * (part_count - REG_COUNT) + 256;
    Sweep s = {a, a->variables, l->parts, ARENA_UNCLEARED(a->arena, Piece, capacity), 1, capacity};
    s.pieces[NO_PIECE] = (Piece){0};
    for (; s.block < a->function->blocks.count; s.block++) {
        const MirBlock *block = &a->function->blocks.items[s.block];
        s.block_start = s.position;
        s.position += 2; /* so that even an empty block has room for what passes through it */
        MIR_EACH_INSTRUCTION (instruction, block) {
            while (s.count + MAX_TUPLE_WIDTH * (instruction->machine.operand_count + 1) > s.capacity) {
                s.pieces = arena_grow(a->arena, s.pieces, s.capacity * sizeof(Piece),
                                      2 * sizeof(Piece) * s.capacity);
                s.capacity *= 2;
            }
            sweep_instruction(&s, &instruction->machine);
        }
        l->blocks[s.block] = (BlockFacts){s.block_start,
                                          {s.position, s.position},
                                          .predecessors = {block->predecessors, block->logical_predecessors}};
        last_logical = block->is_routing ? last_logical : s.block;
        l->blocks[last_logical].end[BANK_VGPR] = s.position;
    }
    l->pieces = s.pieces;
    l->piece_count = s.count;
    a->position_count = s.position;
}

static void find_nests(Liveness *l)
{
    const uint32_t *depths = l->a->loop_depths;
    BlockFacts *blocks = l->blocks;
    uint32_t count = l->a->function->blocks.count;
    for (uint32_t b = 0; b < count; b++)
        blocks[b].nest_start = b && depths[b] && depths[b - 1] ? blocks[b - 1].nest_start : blocks[b].start;
    for (uint32_t b = count; b--;)
        blocks[b].nest_end = depths[b] && depths[b + 1] ? blocks[b + 1].nest_end : blocks[b].end[BANK_SGPR];
}

/* ---- The walk ---- */

typedef enum { WALK_FOUND_WRITES, WALK_REACHED_ENTRY, WALK_TOO_LONG } WalkOutcome;

/* Stretches the part's pieces to the ends of their blocks, and finds the blocks that it only passes through.
 */
static WalkOutcome walk_back(Liveness *l, uint32_t part, Bank bank)
{
    WalkOutcome outcome = WALK_FOUND_WRITES;
    bool forgets_loops = l->parts[part].write_count == 1 && planted(l->a->context, PLANT_EARLY_REUSE);
    uint32_t *pending = l->pending, count = l->pending_count, first = UINT32_MAX, last = 0;
    int64_t steps_left = l->steps_left + STEPS_FOR_A_WALK;
    while (count && steps_left > 0) {
        uint32_t b = pending[--count];
        IndexArray edges = l->blocks[b].predecessors[bank];
        if (b == 0 || edges.count == 0)
            outcome = WALK_REACHED_ENTRY;
        ARRAY_EACH (i, edges) {
            uint32_t from = edges.items[i];
            if (forgets_loops && from >= b)
                continue;
            if (l->blocks[from].mentioned == part + 1) {
                l->pieces[l->blocks[from].last_piece].life.end = l->blocks[from].end[bank];
            } else if (steps_left--, !bitset_has(l->crossed, from)) {
                bitset_add(l->crossed, from);
                first = MIN(first, from);
                last = MAX(last, from);
                pending[count++] = from;
            }
        }
    }
    l->steps_left = MAX(steps_left, 0);
    l->first_crossed = first;
    l->end_crossed = last + 1;
    return count ? WALK_TOO_LONG : outcome;
}

/* Lists the part's pieces, last first, and the blocks that it enters live. */
static void gather_pieces(Liveness *l, uint32_t part)
{
    l->own_pieces.count = l->pending_count = 0;
    for (uint32_t p = l->parts[part].last_piece; p != NO_PIECE; p = l->pieces[p].previous) {
        const Piece *piece = &l->pieces[p];
        BlockFacts *block = &l->blocks[piece->block];
        ARRAY_PUSH(l->a->arena, l->own_pieces, p);
        if (block->mentioned != part + 1) {
            block->mentioned = part + 1;
            block->last_piece = p;
        }
        if (piece->life.value == FROM_PREDECESSORS)
            l->pending[l->pending_count++] = piece->block;
    }
}

static uint32_t value_of_piece(const Liveness *l, const Piece *piece)
{
    uint32_t value = l->parts[piece->life.value == FROM_PREDECESSORS ? piece->part : piece->life.value].value;
    return value ? value : piece->part;
}

static inline void extend_range(Allocator *a, Range *range, Segment segment)
{
    Segment *last = range->count ? &ARRAY_LAST(*range) : NULL;
    if (last && last->end >= segment.start && last->value == segment.value)
        last->end = segment.end;
    else
        ARRAY_PUSH(a->arena, *range, segment);
}

/* Takes the lowest block out of the set; UINT32_MAX if none is left. */
static inline uint32_t take_crossed(Liveness *l)
{
    for (; l->first_crossed < l->end_crossed; l->first_crossed = (l->first_crossed | 63) + 1) {
        uint64_t *word = &l->crossed[l->first_crossed / 64];
        if (*word) {
            uint32_t block = l->first_crossed / 64 * 64 + bits_trailing_zeros(*word);
            *word &= *word - 1;
            return block;
        }
    }
    return UINT32_MAX;
}

/* For a part that has several pieces, or is never written. */
static void build_long_range(Liveness *l, const Piece *last_write)
{
    Allocator *a = l->a;
    uint32_t part = last_write->part;
    Part *facts = &l->parts[part];
    Variable *owner = last_write->owner == NO_OWNER ? NULL : &a->variables[last_write->owner];
    Bank bank = owner ? owner->bank : register_bank((Register)part);
    gather_pieces(l, part);
    WalkOutcome outcome = walk_back(l, part, bank);
    if (owner && outcome == WALK_FOUND_WRITES && facts->write_count == 1)
        facts->value = value_of_piece(l, last_write);
    else if (owner)
        owner->constant = NULL;

    Range *range = &a->ranges[part];
    *range = (Range){ARENA_UNCLEARED(a->arena, Segment, 4), 0, 4};
    if (outcome == WALK_TOO_LONG) {
        while (take_crossed(l) != UINT32_MAX)
            continue;
        const Piece *first = &l->pieces[ARRAY_LAST(l->own_pieces)], *last = &l->pieces[facts->last_piece];
        extend_range(
            a, range,
            (Segment){a->loop_depths[first->block] ? l->blocks[first->block].nest_start : first->life.start,
                      a->loop_depths[last->block] ? l->blocks[last->block].nest_end : last->life.end, part});
        return;
    }
    uint32_t crossed = take_crossed(l), value = facts->value ? facts->value : part;
    for (uint32_t i = l->own_pieces.count;; i--) {
        const Piece *piece = i ? &l->pieces[l->own_pieces.items[i - 1]] : NULL;
        for (; crossed < (piece ? piece->block : UINT32_MAX); crossed = take_crossed(l))
            extend_range(a, range, (Segment){l->blocks[crossed].start, l->blocks[crossed].end[bank], value});
        if (!piece)
            return;
        extend_range(a, range, (Segment){piece->life.start, piece->life.end, value_of_piece(l, piece)});
    }
}

/* Each part is done when its last write is met, by which time the values that it copies are known. */
static void build_ranges(Liveness *l)
{
    Allocator *a = l->a;
    uint32_t *group = a->groups.items;
    for (uint32_t p = 1; p < l->piece_count; p++) {
        Piece *piece = &l->pieces[p];
        Part *facts = &l->parts[piece->part];
        bool is_first = piece->previous == NO_PIECE, is_write = piece->life.value != FROM_PREDECESSORS;
        if (is_first && piece->owner != NO_OWNER)
            *group++ = (uint32_t)piece->owner;
        if (is_first && is_write && facts->last_piece == p) { /* by far the commonest case */
            piece->life.value = value_of_piece(l, piece);
            facts->value = piece->owner == NO_OWNER ? 0 : piece->life.value;
            a->ranges[piece->part] = (Range){&piece->life, 1, 1};
        } else if (facts->last_write == p) {
            build_long_range(l, piece);
        }
    }
    a->groups.count = (uint32_t)(group - a->groups.items);
}

void regalloc_find_liveness(Allocator *a)
{
    a->physicals = (IndexArray){0};
    memset(a->named, 0, sizeof a->named);
    memset(a->affinities, 0, sizeof a->affinities);
    memset(&a->calls, 0, sizeof a->calls);
    a->writes_lanes = false;
    find_loop_depths(a);
    uint32_t part_count = describe_variables(a), block_count = a->function->blocks.count;
    a->groups.items = ARENA_UNCLEARED(a->arena, uint32_t, part_count - REG_COUNT);
    a->ranges = ARENA_UNCLEARED(a->arena, Range, part_count);
    Liveness l = {a, ARENA_UNCLEARED(a->arena, BlockFacts, block_count),
                  ARENA_UNCLEARED(a->arena, Part, part_count),
                  .pending = ARENA_UNCLEARED(a->arena, uint32_t, block_count),
                  .crossed = bitset_new(a->arena, block_count)};
    l.parts[NO_SOURCE] = (Part){0};
    for (uint32_t part = REG_COUNT; part < part_count; part++) {
        l.parts[part] = (Part){0};
        a->ranges[part] = (Range){0};
    }
    sweep(&l, part_count);
    l.steps_left = (int64_t)STEPS_FOR_A_POSITION * a->position_count + 4096;
    find_nests(&l);
    build_ranges(&l);
}

/* Liveness: the range of each 32-bit part of each register, and which ranges hold the same value.
 *
 * One sweep finds the pieces that lie within a block. For a part that a block reads before writing, a walk
 * then goes back through the predecessors to the writes: along linear edges for an SGPR and logical ones for
 * a VGPR. The sweep also lists the calls and the affinities. */
#include "regalloc/allocator.h"

/* Walks share an allowance of steps, which keeps the time linear when thousands of values cross thousands of
 * blocks. A part whose walk runs out is taken to be live from its first mention to its last. */
enum { STEPS_FOR_A_POSITION = 8, STEPS_FOR_A_WALK = 16 };

/* For functions that, if inlined, would leave the hot loops short of host registers. */
#define APART __attribute__((noinline)) static

enum { NO_PIECE = 0, NO_SOURCE = REG_NULL, FROM_PREDECESSORS = REG_SCC };

/* A part's life within one block, from a write or the block's start to the last read. */
typedef struct {
    Segment life; /* until ranges are built, its `value` is the part copied, NO_SOURCE or FROM_PREDECESSORS */
    uint32_t block;
    uint32_t previous; /* the same part's piece before it, among the older ones */
} Piece;

/* Most parts have only one piece. Until they have that, `last.life.end` is 0 and the rest is not set. */
typedef struct {
    Piece last;
    uint32_t owner; /* the virtual register, unless the part is a physical one */
    uint32_t write_count;
    uint32_t turn; /* its last place in the queue */
    /* Not 0 if one write reaches every read. Only then is a copy of the part sure to equal it wherever both
     * are live. */
    uint32_t value;
} Part;

typedef struct {
    uint32_t start, end[2];        /* by bank: to a VGPR, the routing blocks after a block are part of it */
    uint32_t nest_start, nest_end; /* the positions of the outermost loop around it, or its own */
    /* If `met` is the part being walked: its last piece here, or NULL if it only passes through. */
    uint32_t met;
    Piece *last_piece;
    IndexArray predecessors[2]; /* by bank */
} BlockFacts;

typedef struct {
    Allocator *a;
    Variable *variables;
    BlockFacts *blocks;
    Part *parts;
    ARRAY(Piece) older;
    IndexArray queue;            /* of parts, at their first mention and at each write */
    uint32_t block, block_start; /* where the sweep has got to */
    /* Of the walk: */
    const Piece **own_pieces, **own_end; /* in order, and followed by one that lies past every block */
    uint32_t *pending; /* blocks that it enters live, whose predecessors are still to be seen */
    uint32_t pending_count;
    uint64_t *crossed; /* a bit set of the blocks that the part only passes through */
    uint32_t first_crossed, last_crossed;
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

static inline bool is_managed(const Allocator *a, const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL ||
           (operand->kind == OPERAND_PHYSICAL && regalloc_manages(a, operand->index));
}

/* A function names few physical registers, so their parts are cleared only when met. */
static void meet_physical(const Liveness *l, const Operand *operand)
{
    Allocator *a = l->a;
    for (uint32_t reg = operand->index; reg < operand->index + operand->width; reg++) {
        if (!bitset_has(a->named, reg)) {
            bitset_add(a->named, reg);
            ARRAY_PUSH(a->arena, a->physicals, reg);
            l->parts[reg].last.life.end = 0;
        }
    }
}

/* Of a managed operand. */
static inline uint32_t first_part(const Liveness *l, const Operand *operand)
{
    if (operand->kind == OPERAND_VIRTUAL)
        return l->variables[operand->index].first_part + operand->part;
    meet_physical(l, operand);
    return operand->index;
}

static inline void add_first_piece(Liveness *l, const Operand *operand, uint32_t part, Segment life)
{
    l->parts[part] =
        (Part){{life, l->block, NO_PIECE}, operand->index, life.value != FROM_PREDECESSORS, l->queue.count};
    ARRAY_PUSH(l->a->arena, l->queue, part);
}

static inline void add_piece(Liveness *l, const Operand *operand, uint32_t part, Segment life)
{
    Part *facts = &l->parts[part];
    if (!facts->last.life.end) {
        add_first_piece(l, operand, part, life);
        return;
    }
    if (life.value != FROM_PREDECESSORS) {
        facts->last.life.end = MIN(facts->last.life.end, life.start);
        facts->write_count++;
        facts->turn = l->queue.count;
        ARRAY_PUSH(l->a->arena, l->queue, part);
    }
    ARRAY_PUSH(l->a->arena, l->older, facts->last);
    facts->last = (Piece){life, l->block, l->older.count - 1};
}

APART void note_read(Liveness *l, const Operand *operand, uint32_t end)
{
    for (uint32_t part = first_part(l, operand), left = operand->width; left; left--, part++) {
        Segment *last = &l->parts[part].last.life;
        if (last->end > l->block_start)
            last->end = MAX(last->end, end);
        else
            add_piece(l, operand, part, (Segment){l->block_start, end, FROM_PREDECESSORS});
    }
}

APART void note_write(Liveness *l, const Operand *operand, uint32_t start, uint32_t source)
{
    for (uint32_t part = first_part(l, operand), i = 0; i < operand->width; i++)
        add_piece(l, operand, part + i,
                  (Segment){start, start + 1, source == NO_SOURCE ? source : source + i});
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

static inline bool may_share(const Allocator *a, const Operand *to, const Operand *from)
{
    return is_managed(a, to) && is_managed(a, from) &&
           mir_bank(a->function, to) == mir_bank(a->function, from);
}

/* Returns the first part of the source if the instruction is a copy within one bank, or else NO_SOURCE. */
static inline uint32_t note_opcode(Liveness *l, const Instruction *machine)
{
    Allocator *a = l->a;
    const Operand *result = machine->operands;
    switch (machine->opcode) {
    case M_COPY:
        if (!may_share(a, result, result + 1))
            break;
        AffinityArray *affinities = &a->affinities[MIN(1 + a->loop_depths[l->block], RANK_COUNT - 1)];
        ARRAY_PUSH(a->arena, *affinities, (Affinity){result, result + 1});
        return first_part(l, result + 1);
    case M_v_fma_f32: /* one that overwrites its addend has a short form, v_fmac */
    case M_v_fma_f16:
        if (may_share(a, result, result + 3))
            ARRAY_PUSH(a->arena, a->affinities[0], (Affinity){result, result + 3});
        break;
    case M_v_writelane_b32: a->writes_lanes |= result->kind == OPERAND_VIRTUAL; break;
    case M_v_mov_b32:
    case M_s_mov_b32:
        if (result->kind == OPERAND_VIRTUAL && result[1].kind == OPERAND_IMMEDIATE &&
            machine->operand_count == 2)
            l->variables[result->index].constant = &result[1];
        break;
    default: break;
    }
    return NO_SOURCE;
}

static inline bool is_single(const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL && operand->width == 1;
}

/* Returns the position of the next instruction. */
static inline uint32_t sweep_instruction(Liveness *l, const Instruction *machine, uint32_t position)
{
    Allocator *a = l->a;
    const InstructionInfo *info = instruction_info(machine);
    const Operand *result = machine->operands, *sources = result + info->result_count;
    const Operand *end = result + machine->operand_count;
    uint32_t flags = 0, now = position + 1;
    bool may_read_late = info->effects & EARLY_CLOBBER || a->target->wave_size == 64; /* as gfx9 always is */
    for (const Operand *operand = sources; operand < end; operand++) {
        flags |= operand->flags;
        Segment *last = is_single(operand) ? &l->parts[first_part(l, operand)].last.life : NULL;
        if (last && last->end > l->block_start && !may_read_late && !(operand->flags & OPERAND_DEF))
            last->end = now;
        else if (is_managed(a, operand) && !(operand->flags & OPERAND_DEF))
            note_read(l, operand, now + (may_read_late && is_read_late(a, machine, operand)));
    }
    if (info->effects & (READS_VCC | CALLS | MATRIX)) {
        Operand vcc = operand_physical(REG_VCC_LO, a->target->mask_width);
        if (info->effects & READS_VCC)
            note_read(l, &vcc, now);
        if (info->effects & MATRIX && result[3].kind == OPERAND_VIRTUAL && result[3].index == result->index)
            flags |= OPERAND_TIED;
        if (info->effects & CALLS) { /* the callee runs between the reads and the writes */
            ARRAY_PUSH(a->arena, a->calls, (CallSite){now, (CallingConvention)machine->control});
            now += 2;
        }
    }
    uint32_t source = note_opcode(l, machine);
    for (const Operand *operand = result; operand < sources; operand++) {
        if (is_single(operand) && !l->parts[first_part(l, operand)].last.life.end)
            add_first_piece(l, operand, first_part(l, operand), (Segment){now, now + 1, source});
        else if (is_managed(a, operand))
            note_write(l, operand, now, source);
    }
    if (flags & (OPERAND_DEF | OPERAND_TIED)) {
        for (const Operand *operand = sources; operand < end; operand++)
            if (operand->flags & OPERAND_DEF && is_managed(a, operand))
                note_write(l, operand, now, source);
        /* A tied input was copied into the result just before. Nothing else sees that write, so the two count
         * as one. */
        for (unsigned i = 0; flags & OPERAND_TIED && is_managed(a, result) && i < result->width; i++)
            l->parts[first_part(l, result) + i].write_count--;
    }
    if (sources != result && info->operands[info->result_count - 1].data == DATA_MASK &&
        sources[-1].kind == OPERAND_VIRTUAL)
        l->variables[sources[-1].index].is_lane_mask = true;
    return now + 1;
}

APART void sweep(Liveness *l)
{
    const MirFunction *function = l->a->function;
    uint32_t last_logical = 0, position = 0;
    for (; l->block < function->blocks.count; l->block++) {
        const MirBlock *block = &function->blocks.items[l->block];
        l->block_start = position;
        position += 2; /* so that even an empty block has room for what passes through it */
        MIR_EACH_INSTRUCTION (instruction, block)
            position = sweep_instruction(l, &instruction->machine, position);
        l->blocks[l->block] =
            (BlockFacts){l->block_start,
                         {position, position},
                         .met = NO_SOURCE,
                         .predecessors = {block->predecessors, block->logical_predecessors}};
        last_logical = block->is_routing ? last_logical : l->block;
        l->blocks[last_logical].end[BANK_VGPR] = position;
    }
    l->a->position_count = position;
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
APART WalkOutcome walk_back(Liveness *l, uint32_t part, Bank bank)
{
    WalkOutcome outcome = WALK_FOUND_WRITES;
    bool forgets_loops = l->parts[part].write_count == 1 && planted(l->a->context, PLANT_EARLY_REUSE);
    uint32_t *top = l->pending + l->pending_count, first = UINT32_MAX, last = 0;
    int64_t steps_left = l->steps_left + STEPS_FOR_A_WALK;
    BlockFacts *blocks = l->blocks;
    while (top != l->pending && steps_left > 0) {
        uint32_t b = *--top;
        IndexArray edges = blocks[b].predecessors[bank];
        if (b == 0 || edges.count == 0)
            outcome = WALK_REACHED_ENTRY;
        for (; edges.count; edges.count--) {
            uint32_t from = *edges.items++;
            if (forgets_loops && from >= b)
                continue;
            if (blocks[from].met != part) {
                blocks[from].met = part;
                blocks[from].last_piece = NULL;
                bitset_add(l->crossed, from);
                first = MIN(first, from);
                last = MAX(last, from);
                *top++ = from;
            }
            if (blocks[from].last_piece)
                blocks[from].last_piece->life.end = blocks[from].end[bank];
            else
                steps_left--;
        }
    }
    l->steps_left = MAX(steps_left, 0);
    l->first_crossed = first;
    l->last_crossed = last;
    return top != l->pending ? WALK_TOO_LONG : outcome;
}

/* Lists the part's pieces, and the blocks that it enters live. Returns its last write, if it has one. */
static const Piece *gather_pieces(Liveness *l, uint32_t part)
{
    const Piece *last_write = NULL;
    l->own_pieces = l->own_end;
    l->pending_count = 0;
    for (Piece *piece = &l->parts[part].last; piece != &l->older.items[NO_PIECE];
         piece = &l->older.items[piece->previous]) {
        BlockFacts *block = &l->blocks[piece->block];
        *--l->own_pieces = piece;
        if (block->met != part) {
            block->met = part;
            block->last_piece = piece;
        }
        if (piece->life.value == FROM_PREDECESSORS)
            l->pending[l->pending_count++] = piece->block;
        else if (!last_write)
            last_write = piece;
    }
    return last_write;
}

static inline Segment segment_of(const Liveness *l, uint32_t part, const Piece *piece)
{
    uint32_t value = l->parts[piece->life.value == FROM_PREDECESSORS ? part : piece->life.value].value;
    return (Segment){piece->life.start, piece->life.end, value ? value : part};
}

/* `open` is the range's last segment, not yet stored. */
static inline void extend_range(Arena *arena, Range *range, Segment *open, Segment segment)
{
    if (open->end >= segment.start && open->value == segment.value) {
        open->end = segment.end;
        return;
    }
    if (open->end)
        ARRAY_PUSH(arena, *range, *open);
    *open = segment;
}

/* Merges the pieces with the blocks crossed, and empties that set. */
static Range merge_pieces(Liveness *l, uint32_t part, Bank bank)
{
    uint32_t value = l->parts[part].value ? l->parts[part].value : part;
    Arena *arena = l->a->arena;
    Range range = {ARENA_UNCLEARED(arena, Segment, 4), 0, 4};
    Segment open = {0, 0, NO_SOURCE};
    const Piece *const *own = l->own_pieces;
    for (uint32_t word = l->first_crossed / 64; word <= l->last_crossed / 64; l->crossed[word++] = 0) {
        for (uint64_t left = l->crossed[word]; left; left &= left - 1) {
            uint32_t b = 64 * word + bits_trailing_zeros(left);
            for (; (*own)->block < b; own++)
                extend_range(arena, &range, &open, segment_of(l, part, *own));
            extend_range(arena, &range, &open, (Segment){l->blocks[b].start, l->blocks[b].end[bank], value});
        }
    }
    for (; own != l->own_end; own++)
        extend_range(arena, &range, &open, segment_of(l, part, *own));
    ARRAY_PUSH(arena, range, open);
    return range;
}

/* For a part that has several pieces, or is never written. */
APART void build_long_range(Liveness *l, uint32_t part)
{
    Allocator *a = l->a;
    Part *facts = &l->parts[part];
    Variable *owner = part < REG_COUNT ? NULL : &a->variables[facts->owner];
    Bank bank = owner ? owner->bank : register_bank((Register)part);
    const Piece *last_write = gather_pieces(l, part);
    WalkOutcome outcome = walk_back(l, part, bank);
    if (owner && outcome == WALK_FOUND_WRITES && facts->write_count == 1)
        facts->value = segment_of(l, part, last_write).value;
    else if (owner)
        owner->constant = NULL;

    Range *range = &a->ranges[part];
    *range = merge_pieces(l, part, bank);
    if (outcome == WALK_TOO_LONG) {
        const Piece *first = l->own_pieces[0], *last = l->own_end[-1];
        range->count = 1;
        range->items[0] =
            (Segment){a->loop_depths[first->block] ? l->blocks[first->block].nest_start : first->life.start,
                      a->loop_depths[last->block] ? l->blocks[last->block].nest_end : last->life.end, part};
    }
}

/* Each part is done when its last write is met, by which time the values that it copies are known. */
static void build_ranges(Liveness *l)
{
    Allocator *a = l->a;
    uint32_t *group = a->groups.items = ARENA_UNCLEARED(a->arena, uint32_t, l->queue.count);
    l->own_end = ARENA_UNCLEARED(a->arena, const Piece *, l->older.count + 1) + l->older.count;
    *l->own_end = &l->older.items[NO_PIECE];
    for (uint32_t turn = 0, count = l->queue.count; turn < count; turn++) {
        uint32_t part = l->queue.items[turn];
        Part *facts = &l->parts[part];
        Segment *life = &facts->last.life;
        if (part >= REG_COUNT)
            *group++ = facts->owner;
        if (facts->last.previous == NO_PIECE && life->value != FROM_PREDECESSORS) { /* the common case */
            life->value = l->parts[life->value].value ? l->parts[life->value].value : part;
            facts->value = part < REG_COUNT ? 0 : life->value;
            a->ranges[part] = (Range){life, 1, 1};
        } else if (facts->turn == turn) {
            build_long_range(l, part);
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
    a->ranges = ARENA_UNCLEARED(a->arena, Range, part_count);
    Liveness l = {a,
                  a->variables,
                  ARENA_UNCLEARED(a->arena, BlockFacts, block_count),
                  ARENA_UNCLEARED(a->arena, Part, part_count),
                  .pending = ARENA_UNCLEARED(a->arena, uint32_t, block_count),
                  .crossed = bitset_new(a->arena, block_count)};
    l.parts[NO_SOURCE] = (Part){0};
    for (uint32_t part = REG_COUNT; part < part_count; part++) {
        l.parts[part].last.life.end = 0;
        a->ranges[part] = (Range){0};
    }
    l.queue = (IndexArray){ARENA_UNCLEARED(a->arena, uint32_t, part_count), 0, part_count};
    ARRAY_PUSH(a->arena, l.older, (Piece){.block = UINT32_MAX});
    sweep(&l);
    l.steps_left = (int64_t)STEPS_FOR_A_POSITION * a->position_count + 4096;
    find_nests(&l);
    build_ranges(&l);
}

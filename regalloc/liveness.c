/* Liveness: the range of each 32-bit part of each register, and which ranges hold the same value.
 *
 * One sweep finds the pieces that lie within a block. For a part that a block reads before writing, a walk
 * then goes back through the predecessors to the writes: along linear edges for an SGPR and logical ones for
 * a VGPR. The sweep also lists the calls and the affinities. */
#include "regalloc/allocator.h"

/* Walks share an allowance of steps, which keeps the time linear when thousands of values cross thousands of
 * blocks. A part whose walk runs out is taken to be live from its first mention to its last. */
enum { STEPS_FOR_A_POSITION = 8, STEPS_FOR_A_WALK = 16 };

enum { NO_PIECE = 0, NO_SOURCE = REG_NULL, FROM_PREDECESSORS = REG_SCC };

/* A part's life within one block, from a write or the block's start to the last read. */
typedef struct {
    uint32_t start, end, block, part;
    uint32_t source;   /* the part that it was copied from, NO_SOURCE or FROM_PREDECESSORS */
    uint32_t previous; /* the same part's piece before it */
} Piece;

typedef struct {
    uint32_t last_piece, last_write;
    uint32_t write_count;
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
    ARRAY(Piece) pieces;
    uint32_t block, block_start, position; /* of the sweep */
    /* Of the walk: */
    IndexArray own_pieces;
    uint32_t *pending,
        pending_count; /* blocks that it enters live, whose predecessors are still to be seen */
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
    uint32_t part_count = REG_COUNT;
    a->variables = ARENA_UNCLEARED(a->arena, Variable, a->function->registers.count);
    ARRAY_EACH (v, a->function->registers) {
        const RegisterClassInfo *class = mir_class(a->function, v);
        unsigned alignment = class->width == 1 ? 1 : register_alignment(a->target, class->bank, class->width);
        a->variables[v] = (Variable){.first_part = part_count,
                                     .leader = v,
                                     .bank = class->bank,
                                     .width = class->width,
                                     .bases = bases[alignment]};
        part_count += class->width;
    }
    return part_count;
}

/* ---- The sweep ---- */

static uint32_t first_part(const Allocator *a, const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL ? a->variables[operand->index].first_part + operand->part
                                            : operand->index;
}

static bool is_managed(const Allocator *a, const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL ||
           (operand->kind == OPERAND_PHYSICAL && regalloc_manages(a, operand->index));
}

static inline void add_piece(Liveness *l, uint32_t part, uint32_t start, uint32_t end, uint32_t source)
{
    Part *facts = &l->parts[part];
    if (l->pieces.count == l->pieces.capacity)
        l->pieces.items = array_enlarge(l->a->arena, l->pieces.items, &l->pieces.capacity, sizeof(Piece));
    uint32_t own = l->pieces.count++;
    l->pieces.items[own] = (Piece){start, end, l->block, part, source, facts->last_piece};
    if (source != FROM_PREDECESSORS || facts->last_piece == NO_PIECE)
        facts->last_write = own;
    facts->last_piece = own;
}

static inline void note_read(Liveness *l, const Operand *operand, uint32_t end)
{
    for (uint32_t part = first_part(l->a, operand), n = operand->width; n--; part++) {
        Piece *last = &l->pieces.items[l->parts[part].last_piece];
        if (last->end > l->block_start)
            last->end = MAX(last->end, end);
        else
            add_piece(l, part, l->block_start, end, FROM_PREDECESSORS);
    }
}

static void note_write(Liveness *l, const Operand *operand, const Operand *source, bool completes_copy)
{
    uint32_t part = first_part(l->a, operand), from = source ? first_part(l->a, source) : 0;
    for (unsigned i = 0; i < operand->width; i++) {
        Piece *last = &l->pieces.items[l->parts[part + i].last_piece];
        last->end = MIN(last->end, l->position + 1);
        add_piece(l, part + i, l->position + 1, l->position + 2, source ? from + i : NO_SOURCE);
        l->parts[part + i].write_count += !completes_copy;
    }
}

/* Whether the operand must outlive the writing of the results. */
static bool is_read_late(const Allocator *a, const Instruction *instruction, const Operand *operand)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (info->effects & EARLY_CLOBBER)
        return true;
    /* A wave64 instruction runs in two halves, and writes half of its mask before the second reads. */
    if (a->target->wave_size == 32 || !format_is_valu(info->format) ||
        mir_bank(a->function, operand) != BANK_SGPR)
        return false;
    size_t index = (size_t)(operand - instruction->operands);
    return info->result_count && info->operands[info->result_count - 1].data == DATA_MASK &&
           index < info->operand_count && info->operands[index].data != DATA_MASK;
}

static bool share_bank(const Allocator *a, const Operand *x, const Operand *y)
{
    return is_managed(a, x) && is_managed(a, y) && mir_bank(a->function, x) == mir_bank(a->function, y);
}

/* Returns the source if the instruction is a copy within one bank. */
static const Operand *note_affinity(Liveness *l, const Instruction *instruction)
{
    Allocator *a = l->a;
    const Operand *operands = instruction->operands;
    if (instruction->opcode == M_COPY && share_bank(a, &operands[0], &operands[1])) {
        uint8_t rank = (uint8_t)MIN(1 + a->loop_depths[l->block], RANK_COUNT - 1);
        ARRAY_PUSH(a->arena, a->affinities, (Affinity){&operands[0], &operands[1], rank});
        return &operands[1];
    }
    /* An fma that overwrites its addend has a short form, v_fmac. */
    if ((instruction->opcode == M_v_fma_f32 || instruction->opcode == M_v_fma_f16) &&
        share_bank(a, &operands[0], &operands[3]))
        ARRAY_PUSH(a->arena, a->affinities, (Affinity){&operands[0], &operands[3], 0});
    return NULL;
}

static void sweep_instruction(Liveness *l, const MirInstruction *instruction)
{
    Allocator *a = l->a;
    const Instruction *machine = &instruction->machine;
    const InstructionInfo *info = instruction_info(machine);
    const Operand *result = machine->operands;
    /* A tied input was copied into the result just before. Nothing else sees that write, so it does not
     * count. */
    bool is_tied =
        info->effects & MATRIX && result[3].kind == OPERAND_VIRTUAL && result[3].index == result->index;
    bool may_read_late = info->effects & EARLY_CLOBBER || a->target->wave_size == 64;
    const Operand *end = result + machine->operand_count;
    for (const Operand *operand = result + info->result_count; operand < end; operand++) {
        if (operand->flags & OPERAND_DEF || !is_managed(a, operand))
            continue;
        note_read(l, operand, l->position + 1 + (may_read_late && is_read_late(a, machine, operand)));
        is_tied |= operand->flags & OPERAND_TIED;
    }
    if (info->effects & READS_VCC) {
        Operand vcc = operand_physical(REG_VCC_LO, a->target->mask_width);
        note_read(l, &vcc, l->position + 1);
    }
    if (info->effects & CALLS) { /* the callee runs between the reads and the writes */
        ARRAY_PUSH(a->arena, a->calls, (CallSite){l->position + 1, (CallingConvention)machine->control});
        l->position += 2;
    }
    a->writes_lanes |= machine->opcode == M_v_writelane_b32 && result->kind == OPERAND_VIRTUAL;
    const Operand *source = note_affinity(l, machine);
    if (machine->operand_count == info->operand_count)
        end = result + info->result_count;
    for (const Operand *operand = result; operand < end; operand++) {
        if (!(operand->flags & OPERAND_DEF) || !is_managed(a, operand))
            continue;
        note_write(l, operand, source, is_tied && operand == result);
        if (operand->kind == OPERAND_VIRTUAL && operand - result < info->result_count)
            a->variables[operand->index].is_lane_mask = info->operands[operand - result].data == DATA_MASK;
    }
    if ((machine->opcode == M_v_mov_b32 || machine->opcode == M_s_mov_b32) &&
        result[1].kind == OPERAND_IMMEDIATE && machine->operand_count == 2)
        a->constants[first_part(a, result)] = &result[1];
    l->position += 2;
}

static void sweep(Liveness *l)
{
    const MirFunction *function = l->a->function;
    uint32_t last_logical = 0;
    ARRAY_EACH (b, function->blocks) {
        l->blocks[b].predecessors[BANK_SGPR] = function->blocks.items[b].predecessors;
        l->blocks[b].predecessors[BANK_VGPR] = function->blocks.items[b].logical_predecessors;
        l->block = b;
        l->block_start = l->blocks[b].start = l->position;
        l->position += 2; /* so that even an empty block has room for what passes through it */
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            sweep_instruction(l, instruction);
        if (!function->blocks.items[b].is_routing)
            last_logical = b;
        l->blocks[b].end[BANK_SGPR] = l->blocks[b].end[BANK_VGPR] = l->position;
        l->blocks[last_logical].end[BANK_VGPR] = l->position;
    }
    l->a->position_count = l->position;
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
                l->pieces.items[l->blocks[from].last_piece].end = l->blocks[from].end[bank];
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
    for (uint32_t p = l->parts[part].last_piece; p != NO_PIECE; p = l->pieces.items[p].previous) {
        const Piece *piece = &l->pieces.items[p];
        BlockFacts *block = &l->blocks[piece->block];
        ARRAY_PUSH(l->a->arena, l->own_pieces, p);
        if (block->mentioned != part + 1) {
            block->mentioned = part + 1;
            block->last_piece = p;
        }
        if (piece->source == FROM_PREDECESSORS)
            l->pending[l->pending_count++] = piece->block;
    }
}

static uint32_t value_of_piece(const Liveness *l, const Piece *piece)
{
    uint32_t value = l->parts[piece->source == FROM_PREDECESSORS ? piece->part : piece->source].value;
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

static void build_range(Liveness *l, uint32_t part, Bank bank)
{
    Allocator *a = l->a;
    Part *facts = &l->parts[part];
    Range *range = &a->ranges[part];
    *range = (Range){ARENA_UNCLEARED(a->arena, Segment, 1), 0, 1};
    const Piece *last = &l->pieces.items[facts->last_piece];
    bool is_virtual = part >= REG_COUNT;
    if (last->previous == NO_PIECE && last->source != FROM_PREDECESSORS) { /* by far the commonest case */
        range->items[range->count++] = (Segment){last->start, last->end, value_of_piece(l, last)};
        facts->value = is_virtual ? range->items[0].value : 0;
        return;
    }

    gather_pieces(l, part);
    WalkOutcome outcome = walk_back(l, part, bank);
    if (outcome == WALK_TOO_LONG) {
        while (take_crossed(l) != UINT32_MAX)
            continue;
        const Piece *first = &l->pieces.items[ARRAY_LAST(l->own_pieces)];
        extend_range(
            a, range,
            (Segment){a->loop_depths[first->block] ? l->blocks[first->block].nest_start : first->start,
                      a->loop_depths[last->block] ? l->blocks[last->block].nest_end : last->end, part});
        return;
    }
    if (outcome == WALK_FOUND_WRITES && facts->write_count == 1 && is_virtual)
        facts->value = value_of_piece(l, &l->pieces.items[facts->last_write]);
    uint32_t crossed = take_crossed(l), value = facts->value ? facts->value : part;
    for (uint32_t i = l->own_pieces.count;; i--) {
        const Piece *piece = i ? &l->pieces.items[l->own_pieces.items[i - 1]] : NULL;
        for (; crossed < (piece ? piece->block : UINT32_MAX); crossed = take_crossed(l))
            extend_range(a, range, (Segment){l->blocks[crossed].start, l->blocks[crossed].end[bank], value});
        if (!piece)
            return;
        extend_range(a, range, (Segment){piece->start, piece->end, value_of_piece(l, piece)});
    }
}

/* Each part is done when its last write is met, by which time the values that it copies are known. */
static void build_ranges(Liveness *l, uint32_t part_count)
{
    Allocator *a = l->a;
    uint32_t *owners = a->owners = ARENA_UNCLEARED(a->arena, uint32_t, part_count);
    ARRAY_EACH (v, a->function->registers)
        for (unsigned i = 0; i < a->variables[v].width; i++)
            owners[a->variables[v].first_part + i] = v;
    a->groups.items = ARENA_UNCLEARED(a->arena, uint32_t, part_count - REG_COUNT);
    for (uint32_t p = 1; p < l->pieces.count; p++) {
        uint32_t part = l->pieces.items[p].part;
        bool is_virtual = part >= REG_COUNT;
        if (l->pieces.items[p].previous == NO_PIECE) {
            if (is_virtual)
                a->groups.items[a->groups.count++] = owners[part];
            else
                ARRAY_PUSH(a->arena, a->physicals, part);
        }
        if (l->parts[part].last_write != p)
            continue;
        build_range(l, part, is_virtual ? a->variables[owners[part]].bank : register_bank((Register)part));
        a->constants[part] = l->parts[part].value ? a->constants[l->parts[part].value] : NULL;
    }
}

void regalloc_find_liveness(Allocator *a)
{
    a->physicals = a->groups = (IndexArray){0};
    memset(&a->affinities, 0, sizeof a->affinities);
    memset(&a->calls, 0, sizeof a->calls);
    a->writes_lanes = false;
    find_loop_depths(a);
    uint32_t part_count = describe_variables(a);
    a->ranges = ARENA_ARRAY(a->arena, Range, part_count);
    a->constants = ARENA_ARRAY(a->arena, const Operand *, part_count);

    Liveness l = {.a = a,
                  .blocks = ARENA_ARRAY(a->arena, BlockFacts, a->function->blocks.count),
                  .parts = ARENA_ARRAY(a->arena, Part, part_count)};
    l.pieces.capacity = 2 * (part_count - REG_COUNT) + 16;
    l.pieces.items = ARENA_UNCLEARED(a->arena, Piece, l.pieces.capacity);
    l.pieces.items[l.pieces.count++] = (Piece){0}; /* NO_PIECE */
    sweep(&l);
    l.pending = ARENA_UNCLEARED(a->arena, uint32_t, a->function->blocks.count);
    l.crossed = bitset_new(a->arena, a->function->blocks.count);
    l.steps_left = (int64_t)STEPS_FOR_A_POSITION * a->position_count + 4096;
    find_nests(&l);
    build_ranges(&l, part_count);
}

/* Liveness across blocks: joins each unit's pieces into its live range. See liveness.c for the whole method.
 *
 * If a unit is live into a block, it is live out of each predecessor. A predecessor that has a piece of the
 * unit extends its last one to its end. One that has none is *crossed*: the unit is live all through it, and
 * so live into it too. An SGPR belongs to the wave, so its walk follows linear edges. A VGPR's follows
 * logical ones, which lets the two arms of a divergent `if` use the same VGPRs.
 *
 * Segments also get their *value numbers* here. A value is named after the unit that first held it, and a
 * copy passes the name on. That is sound only if the source never changes, so it must have just one write:
 *
 *     %1 = v_add ...       value 1
 *     %2 = COPY %1         value 1 too, so %1 and %2 do not interfere
 *     %3 = COPY %9         value 3 if %9 has several writes, as a PHI's carrier does */
#include "regalloc/live_range.h"
#include "regalloc/liveness.h"

/* All walks share an allowance of steps, which keeps the time linear when thousands of values cross thousands
 * of blocks. A unit whose walk runs out gets a range that is too long, which is safe. */
enum { STEPS_FOR_A_FUNCTION = 4096, STEPS_FOR_A_POSITION = 8, STEPS_FOR_A_WALK = 16 };

typedef enum { WALK_FOUND_WRITES, WALK_REACHED_ENTRY, WALK_TOO_LONG } WalkOutcome;

typedef struct {
    uint32_t unit;     /* the last unit whose walk knew of this block; the other field is for that one */
    Piece *last_piece; /* NULL if the block is only crossed */
} Visit;

typedef struct {
    Allocator *a;
    Liveness *l;
    Visit *visits; /* by block */
    int64_t steps_left;
    /* The unit whose range is being built. */
    uint32_t unit;
    Bank bank;
    ARRAY(const Piece *) pieces; /* its own, the earliest last */
    uint32_t *live_in;           /* a stack of the blocks whose predecessors are still to be seen */
    uint32_t live_in_count;
    BlockSet crossed;
} Walker;

/* ---- Value numbers ---- */

/* The value that `unit` gets from `source`. Unless the source always has the same one, it is a new value. */
static inline uint32_t value_from(const Liveness *l, uint32_t source, uint32_t unit)
{
    if (source == COMPUTED || l->units[source].value == NO_VALUE)
        return unit;
    return l->units[source].value;
}

static inline uint32_t value_of_piece(const Liveness *l, const Piece *piece)
{
    uint32_t source = piece->source == LIVE_IN ? piece->unit : piece->source;
    return value_from(l, source, piece->unit);
}

/* ---- The walk ---- */

static void collect_pieces(Walker *w)
{
    w->pieces.count = 0;
    w->live_in_count = 0;
    uint32_t number = w->l->units[w->unit].last_piece;
    while (number != NO_PIECE) {
        Piece *piece = &w->l->pieces.items[number];
        ARRAY_PUSH(w->a->arena, w->pieces, piece);
        if (w->visits[piece->block].unit != w->unit)
            w->visits[piece->block] = (Visit){w->unit, piece};
        if (piece->source == LIVE_IN)
            w->live_in[w->live_in_count++] = piece->block;
        number = piece->previous;
    }
}

static inline void mark_live_out(Walker *w, uint32_t block)
{
    Visit *visit = &w->visits[block];
    if (visit->unit != w->unit) {
        *visit = (Visit){w->unit, NULL};
        block_set_add(&w->crossed, block);
        w->live_in[w->live_in_count++] = block;
    }
    if (visit->last_piece)
        visit->last_piece->segment.end = w->l->spans[block].end[w->bank];
    else
        w->steps_left--;
}

static WalkOutcome walk_back(Walker *w)
{
    /* This is the bug that --plant=early-register-reuse asks for. */
    bool forgets_loops = w->l->units[w->unit].write_count == 1 && planted(w->a->context, PLANT_EARLY_REUSE);
    const MirBlock *blocks = w->a->function->blocks.items;
    WalkOutcome outcome = WALK_FOUND_WRITES;
    w->steps_left = MAX(w->steps_left, 0) + STEPS_FOR_A_WALK;
    while (w->live_in_count) {
        if (w->steps_left <= 0)
            return WALK_TOO_LONG;
        uint32_t block = w->live_in[--w->live_in_count];
        IndexArray predecessors = mir_predecessors(&blocks[block], w->bank);
        if (block == 0 || predecessors.count == 0)
            outcome = WALK_REACHED_ENTRY;
        ARRAY_EACH (i, predecessors)
            if (!forgets_loops || predecessors.items[i] < block)
                mark_live_out(w, predecessors.items[i]);
    }
    return outcome;
}

/* ---- Ranges ---- */

static inline void append_pieces_before(Walker *w, LiveRange *range, uint32_t block)
{
    while (w->pieces.count && ARRAY_LAST(w->pieces)->block < block) {
        const Piece *piece = ARRAY_POP(w->pieces);
        Segment segment = {piece->segment.start, piece->segment.end, value_of_piece(w->l, piece)};
        live_range_append(w->a->arena, range, segment);
    }
}

/* Puts the unit's pieces and the blocks that it crosses in order, and uses both up. */
static LiveRange join_pieces(Walker *w)
{
    enum { USUAL_SEGMENTS = 4 };
    LiveRange range = {ARENA_UNCLEARED(w->a->arena, Segment, USUAL_SEGMENTS), .capacity = USUAL_SEGMENTS};
    uint32_t value = value_from(w->l, w->unit, w->unit);
    uint32_t block;
    while (block_set_take_first(&w->crossed, &block)) {
        const BlockSpan *span = &w->l->spans[block];
        append_pieces_before(w, &range, block);
        live_range_append(w->a->arena, &range, (Segment){span->start, span->end[w->bank], value});
    }
    append_pieces_before(w, &range, w->a->function->blocks.count);
    return range;
}

static void build_range_by_walking(Walker *w, uint32_t unit)
{
    Allocator *a = w->a;
    Unit *state = &w->l->units[unit];
    bool is_virtual = unit >= REG_COUNT;
    w->unit = unit;
    w->bank = is_virtual ? mir_class(a->function, state->owner)->bank : register_bank((Register)unit);
    collect_pieces(w);
    const Piece *first = ARRAY_LAST(w->pieces);
    const Piece *last = w->pieces.items[0];
    WalkOutcome outcome = walk_back(w);

    if (is_virtual) {
        if (outcome == WALK_FOUND_WRITES && state->write_count == 1)
            state->value = value_of_piece(w->l, &w->l->pieces.items[state->last_write]);
        else
            a->registers[state->owner].constant = NULL;
    }
    LiveRange *range = &a->ranges[unit];
    *range = join_pieces(w);
    if (outcome == WALK_TOO_LONG) {
        Segment whole = {first->segment.start, last->segment.end, unit};
        range->items[0] = regalloc_widen_to_loops(a, w->l->spans, whole, first->block, last->block);
        range->count = 1;
    }
}

/* Most units are written once and read only in that block. Their one piece is their range. */
static inline void build_local_range(const Liveness *l, Piece *piece)
{
    piece->segment.value = value_from(l, piece->source, piece->unit);
    if (piece->unit >= REG_COUNT)
        l->units[piece->unit].value = piece->segment.value;
    l->a->ranges[piece->unit] = (LiveRange){&piece->segment, .count = 1, .capacity = 1};
}

static Walker new_walker(Liveness *l)
{
    Allocator *a = l->a;
    uint32_t block_count = a->function->blocks.count;
    Walker w = {.a = a, .l = l};
    w.steps_left = STEPS_FOR_A_FUNCTION + (int64_t)STEPS_FOR_A_POSITION * a->position_count;
    w.live_in = ARENA_UNCLEARED(a->arena, uint32_t, block_count);
    w.crossed = block_set_new(a->arena, block_count);
    w.visits = ARENA_UNCLEARED(a->arena, Visit, block_count);
    for (uint32_t b = 0; b < block_count; b++)
        w.visits[b].unit = UINT32_MAX;
    return w;
}

/* Each unit has its turn at its last write. By then the values that it copies have their numbers. */
void regalloc_build_ranges(Liveness *l)
{
    Allocator *a = l->a;
    Walker w = new_walker(l);
    IndexArray mentioned = {ARENA_UNCLEARED(a->arena, uint32_t, l->pieces.count),
                            .capacity = l->pieces.count};
    for (uint32_t number = NO_PIECE + 1; number < l->pieces.count; number++) {
        Piece *piece = &l->pieces.items[number];
        const Unit *state = &l->units[piece->unit];
        bool is_first = piece->previous == NO_PIECE;
        if (is_first && piece->unit >= REG_COUNT)
            mentioned.items[mentioned.count++] = state->owner;
        if (is_first && number == state->last_piece && piece->source != LIVE_IN)
            build_local_range(l, piece);
        else if (number == state->last_write)
            build_range_by_walking(&w, piece->unit);
    }
    a->leaders = mentioned;
}

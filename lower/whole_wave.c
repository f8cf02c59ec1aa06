/* Whole-wave mode: running some instructions in inactive lanes too.
 *
 * A sum over a wave passes partial sums from lane to lane, so it needs every lane, active or not. The IR says
 * so with two intrinsics. strict.wwm(x) asks that x, and all that x is computed from, be computed in all
 * lanes. That is a *backward slice*. set.inactive(a, b) ends it: it is `a` in the active lanes and `b` in the
 * rest. strict.wqm(x) asks the same for the quads that have an active lane.
 *
 * This pass finds the slices, and gives each run of their instructions a block of its own:
 *
 *     %x = set.inactive(%a, 0)            exact:   %a2 = copy %a
 *     %y = update.dpp(0, %x)       =>     wave:    %x = set.inactive(%a2, 0)
 *     %z = add %x, %y                              %y = update.dpp(0, %x)
 *     %r = strict.wwm(%z)                          %z = add %x, %y
 *                                         exact:   %r = strict.wwm(%z)           which is a copy too
 *
 * No DAG then holds two modes, and exec still changes only between blocks (isel/lane_modes.c). An inactive
 * lane of an ordinary VGPR may hold anything that its lane will need later. So the VGPRs that such a block
 * names come from a pool of their own (regalloc/whole_wave.c), and the copies keep their lives short.
 *
 * A slice stops at a *leaf*, which has its value only in the lanes that were active when it was computed: an
 * argument, a call, an effect, or a value that lanes bring together from different paths or trips. */
#include "ir/assembly.h"
#include "ir/edit.h"
#include "lower/lanes.h"
#include "lower/lower.h"

typedef struct {
    uint8_t mode;      /* LaneMode */
    bool is_searched;  /* for a set.inactive */
    IrValue *stand_in; /* made when it is first wanted */
} ValueState;

typedef struct {
    IrBlock *block;
    LaneMode mode;
} Run;

typedef struct {
    Context *context;
    IrFunction *function;
    const IrUniformity *uniformity;
    uint32_t whole_quads_end; /* before this block, helper lanes fill up every quad */
    uint32_t old_value_count; /* later values are this pass's own, and exact */
    ValueState *values;
    uint8_t *phi_modes; /* by block */
    IrValueArray pending;
    IrValueArray cuts; /* leaves, and their operands, that must not depend on a set.inactive */
    bool has_slice;
    bool reads_arguments; /* a slice reads a shader's VGPR argument, which the hardware sets in helpers too */
    ARRAY(Run) runs;
} Slicer;

static LaneMode mode_of(const Slicer *s, const IrValue *value)
{
    if (ir_is_constant(value) || value->id >= s->old_value_count)
        return LANES_EXACT;
    return s->values[value->id].mode;
}

/* ---- What each intrinsic asks for ---- */

/* The mode in which it wants its operand. Only a pixel shader has helper lanes for a plain wqm. */
static LaneMode mode_asked(const Slicer *s, const IrValue *value)
{
    if (value->op != IR_INTRINSIC)
        return LANES_EXACT;
    switch (value->intrinsic) {
    case IR_amdgcn_wwm:
    case IR_amdgcn_strict_wwm: return LANES_WAVE;
    case IR_amdgcn_strict_wqm: return LANES_QUAD;
    case IR_amdgcn_wqm: return s->function->convention == CONVENTION_PIXEL_SHADER ? LANES_EXACT : LANES_QUAD;
    default: return LANES_EXACT;
    }
}

static bool loads_whole_quads(const IrValue *value)
{
    return value->op == IR_INTRINSIC && lower_loads_whole_quads(value->intrinsic);
}

/* Whether the instruction reads that operand in every lane that runs it. */
static bool is_read_in_all_lanes(const IrValue *user, uint32_t index)
{
    return !loads_whole_quads(user) && (!lower_is_intrinsic(user, IR_amdgcn_set_inactive) || index == 1);
}

/* An instruction that is in no block yet. */
static IrValue *new_call(IrFunction *function, IrIntrinsic intrinsic, IrValue *operand, Location location)
{
    IrValue *call = ir_new_instruction(function, IR_INTRINSIC, operand->type, location, 1, &operand);
    call->intrinsic = (uint16_t)intrinsic;
    return call;
}

/* ---- Parameters, which the hardware itself writes and reads in whole quads ---- */

/* The load's operand for m0 must come from an active lane. `last` is the block's last such read, or NULL. */
static IrValue *make_place_scalar(IrFunction *function, IrValue *load, IrValue *last)
{
    IrValue **place = &load->operands[load->operand_count - 1];
    bool is_in_sgpr = (*place)->op == IR_ARGUMENT && convention_is_shader(function->convention) &&
                      function->parameters.items[(*place)->id].attributes & IR_INREG;
    if (is_in_sgpr || ir_is_constant(*place))
        return last;
    if (!last || last->operands[0] != *place)
        last =
            ir_insert(load->block, load, new_call(function, IR_amdgcn_readfirstlane, *place, load->location));
    *place = last;
    return last;
}

/* The interpolation itself is exact. Unless it follows the load, it reads a copy that is made in whole quads.
 */
static void copy_parameters(IrFunction *function, IrValue *step)
{
    IrValue *copy = NULL;
    for (unsigned left = lower_operands_from_quad(step->intrinsic); left; left &= left - 1) {
        IrValue **operand = &step->operands[bits_trailing_zeros(left)];
        if (loads_whole_quads(*operand) && (*operand)->block == step->block)
            continue;
        if (!copy || copy->operands[0] != *operand)
            copy = ir_insert(step->block, step,
                             new_call(function, IR_amdgcn_strict_wqm, *operand, step->location));
        copy->detail = LOWER_COPY_TO_VGPR;
        *operand = copy;
    }
}

static void prepare_parameters(IrFunction *function)
{
    ARRAY_EACH (b, function->blocks) {
        IrValue *last_place = NULL;
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            if (loads_whole_quads(value))
                last_place = make_place_scalar(function, value, last_place);
            else if (value->op == IR_INTRINSIC)
                copy_parameters(function, value);
        }
    }
}

static bool holds_parameters(const IrValue *value)
{
    return loads_whole_quads(value) ||
           (lower_is_intrinsic(value, IR_amdgcn_strict_wqm) && value->detail == LOWER_COPY_TO_VGPR);
}

/* ---- Finding the slices ---- */

/* A phi reads each operand at the end of the block that it comes from. */
static const IrBlock *reading_block(const IrValue *user, uint32_t index)
{
    return user->op == IR_PHI ? user->blocks[index] : user->block;
}

static bool gathers_lanes(const Slicer *s, const IrValue *value)
{
    return value->op == IR_PHI && s->uniformity->routes[value->block->id].waited_for;
}

static bool can_run_in_inactive_lanes(const IrValue *value)
{
    if (value->op == IR_INTRINSIC)
        return !ir_has_effects(value) || ir_assembly_only_computes(value);
    return ir_is_computation(value->op) || value->op == IR_LOAD || value->op == IR_PHI;
}

static bool has_whole_quads(const Slicer *s, const IrBlock *block)
{
    return block->id < s->whole_quads_end && s->uniformity->routes[block->id].next_waited == IR_NO_BLOCK;
}

static void raise_mode(Slicer *s, IrValue *value, LaneMode mode)
{
    if (lower_is_intrinsic(value, IR_amdgcn_set_inactive))
        mode = LANES_WAVE;
    if (mode <= mode_of(s, value) || (mode == LANES_QUAD && has_whole_quads(s, value->block)))
        return;
    s->values[value->id].mode = mode;
    s->has_slice = true;
    if (value->op == IR_PHI)
        s->phi_modes[value->block->id] = MAX(s->phi_modes[value->block->id], mode);
    ARRAY_PUSH(&s->context->scratch, s->pending, value);
}

static void require_operand(Slicer *s, const IrValue *user, uint32_t index, LaneMode mode)
{
    IrValue *operand = user->operands[index];
    if (ir_is_constant(operand))
        return;
    if (operand->op == IR_ARGUMENT) {
        s->reads_arguments |= convention_is_shader(s->function->convention) &&
                              s->uniformity->divergent[operand->id] && mode_of(s, user) != LANES_EXACT;
    } else if (!can_run_in_inactive_lanes(operand) || gathers_lanes(s, operand) ||
               ir_outlives_loop(s->uniformity, operand, reading_block(user, index))) {
        ARRAY_PUSH(&s->context->scratch, s->cuts, operand);
    } else {
        raise_mode(s, operand, mode);
    }
}

static void find_slices(Slicer *s)
{
    ARRAY_EACH (b, s->function->blocks) {
        IR_EACH_VALUE (value, s->function->blocks.items[b]) {
            if (mode_asked(s, value) != LANES_EXACT)
                require_operand(s, value, 0, mode_asked(s, value));
            if (holds_parameters(value))
                raise_mode(s, value, LANES_QUAD);
        }
    }
    while (s->pending.count) {
        const IrValue *user = ARRAY_POP(s->pending);
        for (uint32_t i = 0; i < user->operand_count; i++)
            if (is_read_in_all_lanes(user, i))
                require_operand(s, user, i, mode_of(s, user));
    }
}

/* What a set.inactive has put in the inactive lanes is lost at a leaf, and the result would be wrong. */
static void check_cuts(Slicer *s)
{
    while (s->cuts.count) {
        IrValue *value = ARRAY_POP(s->cuts);
        if (ir_is_constant(value) || s->values[value->id].is_searched || mode_asked(s, value) != LANES_EXACT)
            continue;
        s->values[value->id].is_searched = true;
        if (lower_is_intrinsic(value, IR_amdgcn_set_inactive))
            diag_fail(s->context, DIAG_UNSUPPORTED, value->location,
                      "the inactive lanes of this value cannot reach its llvm.amdgcn.strict.wwm, because a "
                      "call, an atomic, a clobber of memory or a divergent branch lies between");
        for (uint32_t i = 0; i < value->operand_count; i++)
            ARRAY_PUSH(&s->context->scratch, s->cuts, value->operands[i]);
    }
}

/* A block's phis are one parallel copy, so they share a mode. Those that no slice needs take junk along in
 * their inactive lanes. */
static void join_phis(Slicer *s)
{
    ARRAY_EACH (b, s->function->blocks) {
        IrValue *phi = s->function->blocks.items[b]->first;
        for (; s->phi_modes[b] != LANES_EXACT && phi->op == IR_PHI; phi = phi->next)
            s->values[phi->id].mode = s->phi_modes[b];
    }
}

/* ---- Values that pass from one mode to another ---- */

/* What other modes read in the value's place: a scalar if it is uniform, and otherwise a copy of its active
 * lanes. It goes into its block later, in place_stand_ins. */
static IrValue *stand_in_for(Slicer *s, IrValue *value)
{
    ValueState *state = &s->values[value->id];
    if (!state->stand_in) {
        IrIntrinsic copy =
            s->uniformity->divergent[value->id] ? IR_amdgcn_strict_wwm : IR_amdgcn_readfirstlane;
        state->stand_in = new_call(s->function, copy, value, value->location);
        state->stand_in->block = value->block ? value->block : s->function->blocks.items[0];
    }
    return state->stand_in;
}

/* A shader's inreg arguments are in SGPRs. Any other uniform value may be in a VGPR, in the active lanes. */
static bool must_be_made_scalar(const Slicer *s, const IrValue *value, const IrBlock *reader)
{
    if (value->op == IR_ARGUMENT && convention_is_shader(s->function->convention))
        return false;
    return !ir_is_divergent_in(s->uniformity, value, reader);
}

static void connect_operand(Slicer *s, IrValue *user, uint32_t index)
{
    IrValue *operand = user->operands[index];
    if (ir_is_constant(operand))
        return;
    const IrBlock *reader = reading_block(user, index);
    bool is_read_widely = mode_of(s, user) != LANES_EXACT && is_read_in_all_lanes(user, index);
    bool lacks_lanes = is_read_widely && mode_of(s, operand) < mode_of(s, user);
    if (lacks_lanes && must_be_made_scalar(s, operand, reader)) {
        user->operands[index] = stand_in_for(s, operand);
    } else if (mode_of(s, operand) != LANES_EXACT) {
        /* The next trip overwrites the value in the lanes that have left the loop. A copy keeps theirs. */
        bool is_overwritten = ir_outlives_loop(s->uniformity, operand, reader);
        bool leaves_slice = !is_read_widely && mode_asked(s, user) == LANES_EXACT;
        if (is_overwritten || (leaves_slice && user->block != operand->block))
            user->operands[index] = stand_in_for(s, operand);
    }
}

/* Puts each stand-in at the first exact place after its value. */
static void place_stand_ins(Slicer *s, IrBlock *block)
{
    IrValueArray *waiting = &s->pending;
    for (uint32_t i = 0; block->id == 0 && i < s->function->parameters.count; i++)
        if (s->values[i].stand_in)
            ARRAY_PUSH(&s->context->scratch, *waiting, s->values[i].stand_in);
    IR_EACH_VALUE (value, block) {
        bool is_exact_place = value->op != IR_PHI && mode_of(s, value) == LANES_EXACT;
        /* A scalar copy of an exact value is due at once, because the next instruction may read it. */
        bool is_due = waiting->count && mode_of(s, ARRAY_LAST(*waiting)->operands[0]) == LANES_EXACT;
        if (is_exact_place || (is_due && value->op != IR_PHI)) {
            ARRAY_EACH (i, *waiting)
                ir_insert(block, value, waiting->items[i]);
            waiting->count = 0;
        }
        if (value->id < s->old_value_count && s->values[value->id].stand_in)
            ARRAY_PUSH(&s->context->scratch, *waiting, s->values[value->id].stand_in);
    }
}

/* The active operand of a set.inactive may live long, so a copy of it goes into the pool in its place. */
static void copy_active_operands(const Slicer *s, IrBlock *block)
{
    IrValue *run_start = NULL;
    IR_EACH_VALUE (value, block) {
        if (mode_of(s, value) == LANES_EXACT || value->op == IR_PHI) {
            run_start = NULL;
            continue;
        }
        if (!run_start)
            run_start = value;
        if (!lower_is_intrinsic(value, IR_amdgcn_set_inactive))
            continue;
        IrValue *active = value->operands[0];
        if (!ir_is_constant(active) && mode_of(s, active) == LANES_EXACT)
            value->operands[0] = ir_insert(
                block, run_start, new_call(s->function, IR_amdgcn_strict_wwm, active, value->location));
    }
}

static void connect_modes(Slicer *s)
{
    ARRAY_EACH (b, s->function->blocks)
        IR_EACH_VALUE (value, s->function->blocks.items[b])
            for (uint32_t i = 0; i < value->operand_count; i++)
                connect_operand(s, value, i);
    ARRAY_EACH (b, s->function->blocks) {
        place_stand_ins(s, s->function->blocks.items[b]);
        copy_active_operands(s, s->function->blocks.items[b]);
    }
}

/* ---- A block for each run ---- */

static void add_run(Slicer *s, IrBlock *block, LaneMode mode)
{
    if (mode != LANES_EXACT)
        ARRAY_PUSH(&s->context->scratch, s->runs, (Run){block, mode});
}

/* A phi's operands are copied at the end of each block that leads to it. Those copies need the phi's mode,
 * and the copies for other successors must not have it. So each edge gets a block. */
static void split_edges_into(Slicer *s, IrBlock *block, LaneMode mode)
{
    Location location = block->first->location;
    for (uint32_t i = 0; i < block->first->operand_count; i++) {
        IrBlock *from = block->first->blocks[i];
        IrBlock *edge = ir_new_block(s->function, STRING("wave.edge"), location);
        ir_append_branch(s->function, edge, NULL, block, NULL, location);
        for (uint32_t k = 0; k < ir_successor_count(from); k++)
            if (from->last->blocks[k] == block)
                from->last->blocks[k] = edge;
        for (IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next)
            phi->blocks[i] = edge;
        add_run(s, edge, mode);
    }
}

static void split_before(Slicer *s, IrValue *value)
{
    IrBlock *block = value->block;
    IrBlock *rest = ir_split_before(s->function, value);
    ir_append_branch(s->function, block, NULL, rest, NULL, value->location);
    add_run(s, rest, mode_of(s, value));
}

/* Goes backwards, so that each cut moves only one run. The entry block receives the arguments, so it is left
 * with nothing else if their mode is another than its first instruction's. */
static void split_block(Slicer *s, IrBlock *block)
{
    IrValue *first = block->first;
    for (IrValue *value = block->last, *previous; value != first; value = previous) {
        previous = value->previous;
        if (mode_of(s, previous) != mode_of(s, value))
            split_before(s, value);
    }
    if (block != s->function->blocks.items[0]) {
        add_run(s, block, mode_of(s, first));
    } else if (s->reads_arguments || mode_of(s, first) != LANES_EXACT) {
        split_before(s, first);
        add_run(s, block, s->reads_arguments ? LANES_WAVE : LANES_EXACT);
    }
}

static void split_runs(Slicer *s)
{
    uint32_t count = s->function->blocks.count;
    for (uint32_t b = 0; b < count; b++)
        if (s->phi_modes[b] != LANES_EXACT)
            split_edges_into(s, s->function->blocks.items[b], s->phi_modes[b]);
    for (uint32_t b = 0; b < count; b++)
        split_block(s, s->function->blocks.items[b]);
    ir_link_blocks(s->function);
}

static uint8_t *list_modes(const Slicer *s)
{
    uint8_t *modes = ARENA_ARRAY(s->function->arena, uint8_t, s->function->blocks.count);
    ARRAY_EACH (i, s->runs) {
        const IrBlock *block = s->runs.items[i].block;
        modes[block->id] = s->runs.items[i].mode;
        if (gathers_lanes(s, block->first))
            diag_fail(s->context, DIAG_UNSUPPORTED, block->first->location,
                      "this phi is computed in the whole wave, but lanes may come to it at different times");
    }
    return modes;
}

void lower_plan_whole_wave(Context *c, IrFunction *function, IrLayout *layout, IrUniformity *uniformity,
                           LanePlan *plan)
{
    uint32_t value_count = function->value_count;
    prepare_parameters(function);
    if (function->value_count > value_count)
        *uniformity = ir_analyze_uniformity(c, function, layout);
    Slicer s = {
        .context = c,
        .function = function,
        .uniformity = uniformity,
        .whole_quads_end = plan->kills ? 0 : lower_whole_quad_end(function, layout),
        .old_value_count = function->value_count,
        .values = ARENA_ARRAY(&c->scratch, ValueState, function->value_count),
        .phi_modes = ARENA_ARRAY(&c->scratch, uint8_t, function->blocks.count),
    };
    find_slices(&s);
    check_cuts(&s);
    if (!s.has_slice)
        return;
    join_phis(&s);
    connect_modes(&s);
    split_runs(&s);
    *layout = ir_lay_out(c, function);
    *uniformity = ir_analyze_uniformity(c, function, layout);
    plan->modes = list_modes(&s);
}

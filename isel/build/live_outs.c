/* Values that cross blocks: exports, imports and phis.
 * Each register part gets a LiveOut. Selection fills it in before a later block is built, so banks and known
 * bits flow forward. */
#include "isel/build/builder.h"

/* Rematerialization: a node that each block computes again from its operands, in place of reading its value
 * from a register, because it folds into its users there. */
struct Remat {
    DagOp op; /* DAG_COPY_FROM_LIVE_OUT for a value that is simply in `live_outs` */
    DagType type, source;
    uint8_t detail;
    uint32_t flags;
    const Remat *operands[2];
    LiveOut *live_outs[4];
};

enum { REMAT_DEPTH = 3, COUNTER_DEPTH = 64 };

LiveOut *build_new_live_out(const Builder *b, Operand operand, DagType type, bool divergent)
{
    LiveOut *live_out = ARENA_NEW(b->machine->arena, LiveOut);
    bool in_vgpr = operand_is_register(&operand) && mir_bank(b->machine, &operand) == BANK_VGPR;
    *live_out = (LiveOut){.operand = operand,
                          .type = type,
                          .known = dag_unknown_bits(type),
                          .divergent = divergent,
                          .in_vector_bank = in_vgpr};
    return live_out;
}

/* Until the first sweep, a node's `replacement` is its COPY_TO_LIVE_OUT. */
static LiveOut *live_out_of(Builder *b, DagNode *node, DagType type)
{
    if (node->op == DAG_COPY_FROM_LIVE_OUT)
        return node->live_out;
    if (node->replacement)
        return node->replacement->live_out;
    LiveOut *live_out = build_new_live_out(
        b, dag_is_constant(node) ? operand_immediate((int64_t)node->immediate) : (Operand){0}, type, false);
    if (dag_is_constant(node))
        live_out->known = node->known;
    else if (node->op != DAG_UNDEF) {
        DagNode shape;
        dag_shape(&shape, DAG_COPY_TO_LIVE_OUT, TYPE_NONE, &node, 1)->live_out = live_out;
        node->replacement = dag_add(b->dag, &shape);
    }
    return live_out;
}

static bool is_flag(const IrType *member)
{
    return ir_type_scalar(member)->bits == 1;
}

static LiveOut *flag_live_out(Builder *b, DagNode *part)
{
    return live_out_of(b, dag_resize(b->dag, DAG_TRUNC, TYPE_I1, TYPE_I32, part), TYPE_I1);
}

static DagNode **read_live_outs(Builder *b, const IrType *type, LiveOut *const *live_outs, bool divergent)
{
    uint32_t count = build_part_types(b, type).count;
    DagNode **parts = build_nodes(b, count);
    for (uint32_t i = 0; i < count; i++) {
        live_outs[i]->divergent |= divergent && live_outs[i]->in_vector_bank;
        parts[i] = dag_resize(b->dag, DAG_ANYEXT, TYPE_I32, live_outs[i]->type,
                              dag_from_live_out(b->dag, live_outs[i]));
    }
    return build_from_parts(b, type, parts);
}

/* ---- Rematerialization ---- */

static bool is_extended_word(const DagNode *node)
{
    return (node->op == DAG_ZEXT || node->op == DAG_SEXT) && node->type == TYPE_I64 &&
           node->source == TYPE_I32;
}

static bool folds_into_address(const DagNode *node)
{
    if (node->op != DAG_ADD || dag_is_packed(node->type))
        return is_extended_word(node);
    return dag_is_constant(node->operands[1]) ||
           (!node->operands[0]->in_vector_bank && node->operands[1]->op == DAG_ZEXT);
}

static const Remat *record_remat(Builder *b, DagNode *node, DagType type, unsigned depth)
{
    Remat *remat = ARENA_NEW(b->machine->arena, Remat);
    if (depth == REMAT_DEPTH || (depth && folds_into_address(node))) {
        *remat = (Remat){node->op, type, node->source, node->detail, node->flags};
        for (unsigned i = 0; i < node->count; i++)
            remat->operands[i] = record_remat(b, node->operands[i], node->source ? node->source : type,
                                              node->op == DAG_ADD && type == TYPE_I64 ? depth - 1 : 0);
    } else {
        *remat = (Remat){DAG_COPY_FROM_LIVE_OUT, type};
        for (unsigned i = 0; i < dag_word_count(type); i++)
            remat->live_outs[i] = live_out_of(b, dag_word(b->dag, type, node, i), TYPE_I32);
    }
    return remat;
}

static DagNode *rematerialize(Dag *dag, const Remat *remat)
{
    DagNode *operands[4];
    uint16_t count = 0;
    if (remat->op == DAG_COPY_FROM_LIVE_OUT) {
        for (; count < dag_word_count(remat->type); count++)
            operands[count] = dag_from_live_out(dag, remat->live_outs[count]);
        return dag_from_words(dag, remat->type, operands);
    }
    for (; count < 2 && remat->operands[count]; count++)
        operands[count] = rematerialize(dag, remat->operands[count]);
    return dag_add(dag, &(DagNode){.op = remat->op,
                                   .type = remat->type,
                                   .source = remat->source,
                                   .detail = remat->detail,
                                   .flags = remat->flags,
                                   .operands = operands,
                                   .count = count});
}

/* Whether the value's only use is, through a few more steps with one use each, to index memory. */
static bool only_indexes(const Builder *b, const ValueState *state)
{
    for (unsigned depth = 0; depth < REMAT_DEPTH && state->uses == 1; depth++) {
        IrOpcode op = state->user->op;
        if (op != IR_ADD && op != IR_SEXT && op != IR_ZEXT)
            return op == IR_GETELEMENTPTR;
        state = &b->values[state->user->id];
    }
    return false;
}

static bool should_rematerialize(const Builder *b, const IrType *type, const ValueState *state)
{
    if (type->kind != IR_TYPE_POINTER && type->kind != IR_TYPE_INTEGER)
        return false;
    const DagNode *node = state->elements[0];
    if (node->op == DAG_ICMP) /* SCC does not last, and keeping a boolean costs more than comparing again */
        return !node->in_vector_bank && state->uses == 1;
    if (type->bits == 32 && (dag_is_by_constant(node, DAG_ADD) || dag_is_by_constant(node, DAG_OR)) &&
        node->flags & (IR_NSW | IR_NUW | IR_DISJOINT) && only_indexes(b, state))
        return true;
    return type->kind == IR_TYPE_POINTER ? folds_into_address(node) : is_extended_word(node);
}

/* ---- Exports and imports ---- */

void build_export(Builder *b, const IrValue *value)
{
    Dag *dag = b->dag;
    ValueState *state = &b->values[value->id];
    bool wants_live_outs = state->used_elsewhere;
    if (wants_live_outs && should_rematerialize(b, value->type, state)) {
        state->remat = record_remat(b, state->elements[0], build_type(value->type), REMAT_DEPTH);
        wants_live_outs = false;
    }
    if (!wants_live_outs && !state->outlives_loop)
        return;
    PartTypes types = build_part_types(b, value->type);
    DagNode **parts = build_to_parts(b, value->type, state->elements);
    state->live_outs = ARENA_UNCLEARED(b->machine->arena, LiveOut *, 2 * types.count);
    state->lane_live_outs = state->live_outs + types.count;
    ARRAY_EACH (i, types) {
        if (wants_live_outs)
            state->live_outs[i] =
                is_flag(types.items[i]) ? flag_live_out(b, parts[i]) : live_out_of(b, parts[i], TYPE_I32);
        /* A lane that has left the loop is inactive, so a VGPR keeps the value of its last trip. */
        if (state->outlives_loop)
            state->lane_live_outs[i] = live_out_of(
                b, planted(b->context, PLANT_TEMPORAL) ? parts[i] : OP32(TO_VGPR, parts[i]), TYPE_I32);
    }
}

DagNode **build_import(Builder *b, const IrValue *value)
{
    const ValueState *state = &b->values[value->id];
    if (ir_outlives_loop(&b->uniformity, value, b->block))
        return read_live_outs(b, value->type, state->lane_live_outs, true);
    return state->remat ? build_single(b, rematerialize(b->dag, state->remat))
                        : read_live_outs(b, value->type, state->live_outs, false);
}

/* ---- Phis ---- */

/* Lanes come to such a block at different times, so only a VGPR can gather their values. */
static bool gathers_lanes(const Builder *b, const IrValue *phi)
{
    return b->uniformity.routes[phi->block->id].waited_for;
}

static void join_known_bits(KnownBits *known, const LiveOut *input)
{
    known->max = MAX(known->max, input->known.max);
    known->may_be_one |= input->known.may_be_one;
    known->sign_bits = MIN(known->sign_bits, input->known.sign_bits);
}

/* Whether the value is the phi plus constants, which are added to `distance`. */
static bool is_ahead_of(const IrValue *value, const IrValue *phi, Uint128 *distance)
{
    for (unsigned steps = 0; value != phi; value = value->operands[0]) {
        if (++steps > COUNTER_DEPTH ||
            !(value->op == IR_ADD || (value->op == IR_OR && value->flags & IR_DISJOINT)) ||
            value->operands[1]->op != IR_CONSTANT)
            return false;
        *distance += value->operands[1]->bits;
    }
    return true;
}

/* One word of a counter that starts at a constant and goes up by a constant, while it is below a constant. */
static void bound_counter(const IrValue *phi, KnownBits *known, unsigned part)
{
    unsigned back = phi->blocks[1]->id >= phi->block->id;
    const IrValue *start = phi->operands[!back], *branch = phi->blocks[back]->last;
    Uint128 step = 0;
    if (start->op != IR_CONSTANT || !is_ahead_of(phi->operands[back], phi, &step))
        return;
    Uint128 first = start->bits, first_tested = first;
    const IrValue *test = branch->operand_count ? branch->operands[0] : branch;
    if (part == 0)
        known->may_be_one &= ~bits_low_mask(bits_trailing_zeros((uint64_t)(first | step)));
    if (test->op != IR_ICMP || test->operands[1]->op != IR_CONSTANT ||
        !is_ahead_of(test->operands[0], phi, &first_tested))
        return;
    Uint128 limit = test->operands[1]->bits;
    if (!step || (first_tested | step | limit) >> 30)
        return;
    bool stays_if_true = branch->blocks[0] == phi->block;
    bool meets_limit = first_tested <= limit && (limit - first_tested) % step == 0;
    bool stays_below = stays_if_true ? test->detail == IR_ULT || test->detail == IR_SLT ||
                                           (test->detail == IR_NE && meets_limit)
                                     : test->detail == IR_EQ && meets_limit;
    if (!stays_below)
        return;
    Uint128 trips = first_tested < limit ? (limit - first_tested + step - 1) / step : 0;
    known->max = part ? 0 : (uint64_t)(first + trips * step);
    known->may_be_one &= bits_low_mask(bits_length(known->max));
    known->sign_bits = (uint8_t)(32 - bits_length(known->max));
}

static LiveOut *phi_live_out(Builder *b, const IrValue *phi, const IrType *member, uint32_t part)
{
    const IrLoop *loop = b->layout.loop[phi->block->id];
    bool is_header = loop && loop->header == phi->block->id, divergent = b->uniformity.divergent[phi->id];
    DagType type = is_flag(member) && !gathers_lanes(b, phi) ? TYPE_I1 : TYPE_I32;
    KnownBits known = {.sign_bits = type};
    /* Float arithmetic ends in VGPRs, so that is where a loop's float will come from. */
    bool in_vector_bank =
        gathers_lanes(b, phi) || (is_header && (divergent || ir_type_is_float(ir_type_scalar(member))));
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (phi->blocks[i]->id < phi->block->id) {
            const LiveOut *input = b->values[phi->id].inputs[i][part];
            join_known_bits(&known, input);
            in_vector_bank |= input->in_vector_bank;
        }
    }
    if (is_header) {
        known = dag_unknown_bits(type);
        if (phi->type == b->plan->module->i32 || phi->type == b->plan->module->i64)
            bound_counter(phi, &known, part);
    }
    if (is_header && known.max == 0)
        return live_out_of(b, dag_constant(b->dag, type, 0), type);
    Operand reg = type == TYPE_I1 ? mir_new_register(b->machine, BANK_SGPR, b->machine->target->mask_width)
                                  : mir_new_register(b->machine, in_vector_bank ? BANK_VGPR : BANK_SGPR, 1);
    LiveOut *live_out = build_new_live_out(b, reg, type, divergent);
    live_out->known = known;
    live_out->in_vector_bank = in_vector_bank;
    return live_out;
}

DagNode **build_phi(Builder *b, const IrValue *phi)
{
    PartTypes types = build_part_types(b, phi->type);
    LiveOut **live_outs = ARENA_UNCLEARED(b->machine->arena, LiveOut *, types.count);
    ARRAY_EACH (i, types)
        live_outs[i] = phi_live_out(b, phi, types.items[i], i);
    b->values[phi->id].inputs[phi->operand_count] = live_outs;
    return read_live_outs(b, phi->type, live_outs, false);
}

void build_phi_input(Builder *b, PhiUse use)
{
    Dag *dag = b->dag;
    const IrValue *phi = use.phi;
    LiveOut ***inputs = b->values[phi->id].inputs;
    PartTypes types = build_part_types(b, phi->type);
    DagNode **parts = build_to_parts(b, phi->type, build_elements(b, phi->operands[use.operand]));
    inputs[use.operand] = ARENA_UNCLEARED(b->machine->arena, LiveOut *, types.count);
    ARRAY_EACH (i, types) {
        DagType type = is_flag(types.items[i]) && !gathers_lanes(b, phi) ? TYPE_I1 : TYPE_I32;
        DagNode *node = dag_resize(dag, DAG_TRUNC, type, TYPE_I32, parts[i]);
        /* Junk is neither a scalar boolean nor the same in all lanes. */
        if (node->op == DAG_UNDEF && (type == TYPE_I1 || !b->uniformity.divergent[phi->id]))
            node = INT(type, 0);
        bool goes_back = phi->block->id <= b->block->id;
        if (goes_back && !inputs[phi->operand_count][i]->in_vector_bank && !dag_is_constant(node))
            node = dag_read_first_lane(
                dag, type, node,
                "The loop keeps this uniform value in an SGPR, but it was computed in a VGPR.");
        inputs[use.operand][i] = live_out_of(b, node, type);
    }
}

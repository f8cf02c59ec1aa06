/* Values that cross blocks: exports, imports and phis.
 * Each word gets a Home. Selection fills it in before a later block is built, so banks and known bits flow
 * forward. */
#include "isel/build/builder.h"

/* A node that each block builds again from its operands, because it folds into its users there. */
struct Recipe {
    DagOp op; /* DAG_COPY_FROM_HOME for a value that is simply in `homes` */
    DagType type, source;
    uint8_t detail;
    uint32_t flags;
    const Recipe *operands[2];
    Home *homes[4];
};

enum { RECIPE_DEPTH = 3, COUNTER_DEPTH = 64 };

Home *build_new_home(const Builder *b, Operand operand, DagType type, bool divergent)
{
    Home *home = ARENA_NEW(b->machine->arena, Home);
    bool in_vgpr = operand_is_register(&operand) && mir_bank(b->machine, &operand) == BANK_VGPR;
    *home = (Home){operand, dag_unknown_facts(type, divergent, in_vgpr), type};
    return home;
}

/* Until the first sweep, a node's `replacement` is its COPY_TO_HOME. */
static Home *home_of(Builder *b, DagNode *node, DagType type)
{
    if (node->op == DAG_COPY_FROM_HOME)
        return node->home;
    if (node->replacement)
        return node->replacement->home;
    Home *home = build_new_home(
        b, dag_is_constant(node) ? operand_immediate((int64_t)node->immediate) : (Operand){0}, type, false);
    if (dag_is_constant(node))
        home->facts = node->facts;
    else if (node->op != DAG_UNDEF) {
        DagNode shape;
        dag_shape(&shape, DAG_COPY_TO_HOME, TYPE_NONE, &node, 1)->home = home;
        node->replacement = dag_add(b->dag, &shape);
    }
    return home;
}

static bool is_flag(const IrType *part)
{
    return ir_type_scalar(part)->bits == 1;
}

static Home *flag_home(Builder *b, DagNode *word)
{
    return home_of(b, dag_resize(b->dag, DAG_TRUNC, TYPE_I1, TYPE_I32, word), TYPE_I1);
}

static DagNode **read_homes(Builder *b, const IrType *type, Home *const *homes, bool divergent)
{
    uint32_t count = build_word_types(b, type).count;
    DagNode **words = build_nodes(b, count);
    for (uint32_t i = 0; i < count; i++) {
        homes[i]->facts.divergent |= divergent && homes[i]->facts.per_lane;
        words[i] = dag_resize(b->dag, DAG_ANYEXT, TYPE_I32, homes[i]->type, dag_from_home(b->dag, homes[i]));
    }
    return build_from_words(b, type, words);
}

/* ---- Recipes ---- */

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
           (!node->operands[0]->facts.per_lane && node->operands[1]->op == DAG_ZEXT);
}

static const Recipe *write_recipe(Builder *b, DagNode *node, DagType type, unsigned depth)
{
    Recipe *recipe = ARENA_NEW(b->machine->arena, Recipe);
    if (depth == RECIPE_DEPTH || (depth && folds_into_address(node))) {
        *recipe = (Recipe){node->op, type, node->source, node->detail, node->flags};
        for (unsigned i = 0; i < node->count; i++)
            recipe->operands[i] = write_recipe(b, node->operands[i], node->source ? node->source : type,
                                               node->op == DAG_ADD && type == TYPE_I64 ? depth - 1 : 0);
    } else {
        *recipe = (Recipe){DAG_COPY_FROM_HOME, type};
        for (unsigned i = 0; i < dag_word_count(type); i++)
            recipe->homes[i] = home_of(b, dag_word(b->dag, type, node, i), TYPE_I32);
    }
    return recipe;
}

static DagNode *follow_recipe(Dag *dag, const Recipe *recipe)
{
    DagNode *operands[4];
    uint16_t count = 0;
    if (recipe->op == DAG_COPY_FROM_HOME) {
        for (; count < dag_word_count(recipe->type); count++)
            operands[count] = dag_from_home(dag, recipe->homes[count]);
        return dag_from_words(dag, recipe->type, operands);
    }
    for (; count < 2 && recipe->operands[count]; count++)
        operands[count] = follow_recipe(dag, recipe->operands[count]);
    return dag_add(dag, &(DagNode){.op = recipe->op,
                                   .type = recipe->type,
                                   .source = recipe->source,
                                   .detail = recipe->detail,
                                   .flags = recipe->flags,
                                   .operands = operands,
                                   .count = count});
}

/* Whether the value's only use is, through a few more steps with one use each, to index memory. */
static bool only_indexes(const Builder *b, const ValueState *state)
{
    for (unsigned depth = 0; depth < RECIPE_DEPTH && state->uses == 1; depth++) {
        IrOpcode op = state->user->op;
        if (op != IR_ADD && op != IR_SEXT && op != IR_ZEXT)
            return op == IR_GETELEMENTPTR;
        state = &b->values[state->user->id];
    }
    return false;
}

static bool deserves_recipe(const Builder *b, const IrType *type, const ValueState *state)
{
    if (type->kind != IR_TYPE_POINTER && type->kind != IR_TYPE_INTEGER)
        return false;
    const DagNode *node = state->leaves[0];
    if (node->op == DAG_ICMP) /* SCC does not last, and keeping a boolean costs more than comparing again */
        return !node->facts.per_lane && state->uses == 1;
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
    bool wants_homes = state->used_elsewhere;
    if (wants_homes && deserves_recipe(b, value->type, state)) {
        state->recipe = write_recipe(b, state->leaves[0], build_type(value->type), RECIPE_DEPTH);
        wants_homes = false;
    }
    if (!wants_homes && !state->outlives_loop)
        return;
    WordTypes types = build_word_types(b, value->type);
    DagNode **words = build_to_words(b, value->type, state->leaves);
    state->homes = ARENA_UNCLEARED(b->machine->arena, Home *, 2 * types.count);
    state->lane_homes = state->homes + types.count;
    ARRAY_EACH (i, types) {
        if (wants_homes)
            state->homes[i] =
                is_flag(types.items[i]) ? flag_home(b, words[i]) : home_of(b, words[i], TYPE_I32);
        /* A lane that has left the loop is inactive, so a VGPR keeps the value of its last trip. */
        if (state->outlives_loop)
            state->lane_homes[i] = home_of(
                b, planted(b->context, PLANT_TEMPORAL) ? words[i] : OP32(TO_VGPR, words[i]), TYPE_I32);
    }
}

DagNode **build_import(Builder *b, const IrValue *value)
{
    const ValueState *state = &b->values[value->id];
    if (ir_outlives_loop(&b->uniformity, value, b->block))
        return read_homes(b, value->type, state->lane_homes, true);
    return state->recipe ? build_single(b, follow_recipe(b->dag, state->recipe))
                         : read_homes(b, value->type, state->homes, false);
}

/* ---- Phis ---- */

/* Lanes come to such a block at different times, so only a VGPR can gather their values. */
static bool gathers_lanes(const Builder *b, const IrValue *phi)
{
    return b->uniformity.routes[phi->block->id].waited_for;
}

static void join_facts(DagFacts *facts, const Home *input)
{
    facts->max = MAX(facts->max, input->facts.max);
    facts->possible |= input->facts.possible;
    facts->sign_bits = MIN(facts->sign_bits, input->facts.sign_bits);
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
static void bound_counter(const IrValue *phi, DagFacts *facts, unsigned word)
{
    unsigned back = phi->blocks[1]->id >= phi->block->id;
    const IrValue *start = phi->operands[!back], *branch = phi->blocks[back]->last;
    Uint128 step = 0;
    if (start->op != IR_CONSTANT || !is_ahead_of(phi->operands[back], phi, &step))
        return;
    Uint128 first = start->bits, first_tested = first;
    const IrValue *test = branch->operand_count ? branch->operands[0] : branch;
    if (word == 0)
        facts->possible &= ~bits_low_mask(bits_trailing_zeros((uint64_t)(first | step)));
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
    facts->max = word ? 0 : (uint64_t)(first + trips * step);
    facts->possible &= bits_low_mask(bits_length(facts->max));
    facts->sign_bits = (uint8_t)(32 - bits_length(facts->max));
}

static Home *phi_home(Builder *b, const IrValue *phi, const IrType *part, uint32_t word)
{
    const IrLoop *loop = b->layout.loop[phi->block->id];
    bool is_header = loop && loop->header == phi->block->id, divergent = b->uniformity.divergent[phi->id];
    DagType type = is_flag(part) && !gathers_lanes(b, phi) ? TYPE_I1 : TYPE_I32;
    DagFacts facts = {.sign_bits = type, .divergent = divergent};
    /* Float arithmetic ends in VGPRs, so that is where a loop's float will come from. */
    facts.per_lane =
        gathers_lanes(b, phi) || (is_header && (divergent || ir_type_is_float(ir_type_scalar(part))));
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (phi->blocks[i]->id < phi->block->id) {
            const Home *input = b->values[phi->id].inputs[i][word];
            join_facts(&facts, input);
            facts.per_lane |= input->facts.per_lane;
        }
    }
    if (is_header) {
        facts = dag_unknown_facts(type, divergent, facts.per_lane);
        if (phi->type == b->plan->module->i32 || phi->type == b->plan->module->i64)
            bound_counter(phi, &facts, word);
    }
    if (is_header && facts.max == 0)
        return home_of(b, dag_constant(b->dag, type, 0), type);
    Operand reg = type == TYPE_I1 ? mir_new_register(b->machine, BANK_SGPR, b->machine->target->mask_width)
                                  : mir_new_register(b->machine, facts.per_lane ? BANK_VGPR : BANK_SGPR, 1);
    Home *home = build_new_home(b, reg, type, divergent);
    home->facts = facts;
    return home;
}

DagNode **build_phi(Builder *b, const IrValue *phi)
{
    WordTypes types = build_word_types(b, phi->type);
    Home **homes = ARENA_UNCLEARED(b->machine->arena, Home *, types.count);
    ARRAY_EACH (i, types)
        homes[i] = phi_home(b, phi, types.items[i], i);
    b->values[phi->id].inputs[phi->operand_count] = homes;
    return read_homes(b, phi->type, homes, false);
}

void build_phi_input(Builder *b, PhiUse use)
{
    Dag *dag = b->dag;
    const IrValue *phi = use.phi;
    Home ***inputs = b->values[phi->id].inputs;
    WordTypes types = build_word_types(b, phi->type);
    DagNode **words = build_to_words(b, phi->type, build_leaves(b, phi->operands[use.operand]));
    inputs[use.operand] = ARENA_UNCLEARED(b->machine->arena, Home *, types.count);
    ARRAY_EACH (i, types) {
        DagType type = is_flag(types.items[i]) && !gathers_lanes(b, phi) ? TYPE_I1 : TYPE_I32;
        DagNode *node = dag_resize(dag, DAG_TRUNC, type, TYPE_I32, words[i]);
        /* Junk is neither a scalar boolean nor the same in all lanes. */
        if (node->op == DAG_UNDEF && (type == TYPE_I1 || !b->uniformity.divergent[phi->id]))
            node = INT(type, 0);
        bool goes_back = phi->block->id <= b->block->id;
        if (goes_back && !inputs[phi->operand_count][i]->facts.per_lane && !dag_is_constant(node))
            node = dag_read_first_lane(
                dag, type, node,
                "The loop keeps this uniform value in an SGPR, but it was computed in a VGPR.");
        inputs[use.operand][i] = home_of(b, node, type);
    }
}

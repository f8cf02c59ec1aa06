/* Fills the planned blocks: phis, statements, and branches. Every loop counts its trips, so all end. */
#include "fuzz/generator/assembly.h"
#include "fuzz/generator/callees.h"
#include "fuzz/generator/cdna.h"
#include "fuzz/generator/generic.h"
#include "fuzz/generator/lane_modes.h"
#include "fuzz/generator/rare_pointers.h"
#include "fuzz/generator/wave.h"

typedef struct {
    IrValue *counters[MAX_BLOCKS]; /* by loop: its trips so far, at the end of this block */
    IrValue *phis[MAX_BLOCKS];     /* by loop: the phi that gives the counter here, if any */
    bool has_phis;
} BlockState;

/* ---- Statements ---- */

/* A chain of values, each of which lives until the function's end. */
static void add_pressure(Generator *g)
{
    bool is_scalar = chance(g, 45);
    g->forbidden = is_scalar ? LOOSE | DIVERGENT | JOINED : LOOSE;
    for (int left = (int)(is_scalar ? 40 + below(g, 100) : 40 + below(g, 260)); left > 0;) {
        uint32_t length =
            is_scalar ? ONE_OF(g, uint32_t, 0, 0, 0, 2, 4) : ONE_OF(g, uint32_t, 0, 3, 4, 8, 16);
        const IrType *type = shaped(g, chance(g, 25) ? g->module->i64 : g->module->i32, length);
        IrValue *value = pick_variable(g, type), *other = pick_variable(g, type);
        for (unsigned i = 0; i < 8 && left > 0; i++, left -= (int)type->bits / 32) {
            value = BUILD(g, "(either (add|sub x y) (add|xor x #))", value, other);
            facts_of(g, value)->lives_long = true;
            offer(g, value);
        }
    }
}

enum { ALWAYS = INGREDIENT_COUNT };

/* clang-format off */
static const struct {
    Statement *add;
    uint8_t weight, needs;
} statements[] = {
    {add_recipe,           50, ALWAYS},
    {add_denormal,         12, WITH_FLUSH},
    {add_mode_change,      14, WITH_MODE_CHANGES},
    {add_segment_use,       5, WITH_CROSS_LANE},
    {add_reinterpretation,  3, ALWAYS},
    {add_aggregate_step,    3, ALWAYS},
    {add_aggregate_step,    8, WITH_AGGREGATES},
    {add_vector_step,      12, WITH_VECTORS},
    {add_vector_step,      12, WITH_ANY_VECTORS},
    {add_load,             10, ALWAYS},
    {add_store,             7, ALWAYS},
    {add_pointer,           2, ALWAYS},
    {add_run,               3, ALWAYS},
    {add_address,          12, WITH_ADDRESSES},
    {add_variable_access,  25, WITH_LOCALS},
    {add_lds_columns,       3, WITH_LDS},
    {add_round_trip,        3, WITH_GLOBAL},
    {add_round_trip,        3, WITH_PRIVATE},
    {add_atomic,           14, WITH_ATOMICS},
    {add_copy,              6, WITH_COPIES},
    {add_masked_access,    16, WITH_EXPANDED},
    {add_permutation,       6, WITH_EXPANDED},
    {add_fixed_point,       8, WITH_EXPANDED},
    {add_directed_truncation, 3, WITH_EXPANDED},
    {add_exchange,          3, WITH_LDS},
    {add_transposing_load,  6, WITH_MATRIX},
    {add_buffer_access,    12, WITH_BUFFERS},
    {add_fat_pointer_step,  3, WITH_FAT_POINTERS},
    {add_image_access,      8, WITH_IMAGES},
    {add_sample_and_store, 14, WITH_DERIVATIVES},
    {add_kill,              5, WITH_SHADERS},
    {add_quad_difference,   4, WITH_DERIVATIVES},
    {add_interpolation,     6, WITH_SHADERS},
    {add_whole_wave,        8, WITH_CROSS_LANE},
    {add_assembly,         14, WITH_ASSEMBLY},
    {add_export,            3, WITH_EXPORTS},
    {add_call,              8, WITH_CALLS},
    {add_call,             16, WITH_SEVERAL_KERNELS},
    {add_call,             12, WITH_WEAK},
    {add_call,             12, WITH_EXTERNAL},
    {add_call,              16, WITH_RECURSION},
    {add_call,             12, WITH_INDIRECT},
    {add_call,             10, WITH_ALIASES},
    {add_call,             12, WITH_VARIADIC},
    {add_printf,           12, WITH_PRINTF},
    {add_dynamic_alloca,   20, WITH_DYNAMIC_STACK},
    {add_constructed_value, 8, WITH_CONSTRUCTORS},
    {add_recursive_call,   30, WITH_RECURSION},
};
/* clang-format on */

static unsigned weight_of(const Generator *g, size_t row)
{
    return statements[row].needs == ALWAYS || has(g, statements[row].needs) ? statements[row].weight : 0;
}

static void choose_operands(Generator *g, unsigned loose_percent)
{
    g->forbidden = chance(g, loose_percent) ? 0 : LOOSE;
    g->forbidden |= chance(g, g->uniform_percent) ? DIVERGENT : 0;
}

static void add_statement(Generator *g)
{
    unsigned total = 0;
    for (size_t row = 0; row < COUNT_OF(statements); row++)
        total += weight_of(g, row);
    size_t row = 0;
    for (unsigned place = below(g, total); place >= weight_of(g, row); row++)
        place -= weight_of(g, row);
    choose_operands(g, 15);
    statements[row].add(g);
}

/* ---- Phis ---- */

static IrValue *add_phi(Generator *g, unsigned id, const IrType *type, unsigned traits)
{
    IrFunction *function = g->body->function;
    uint64_t predecessors = g->body->graph.nodes[id].predecessors;
    IrValue *phi = ir_new_instruction(function, IR_PHI, type, NO_LOCATION, bits_count(predecessors), NULL);
    for (uint32_t i = 0; predecessors; predecessors &= predecessors - 1)
        phi->blocks[i++] = function->blocks.items[bits_trailing_zeros(predecessors)];
    return with_traits(g, ir_insert(function->blocks.items[id], NULL, phi), traits | JOINED);
}

static bool holds(const Loop *loop, unsigned id)
{
    return id >= loop->header && id <= loop->last;
}

/* The first predecessor to end chooses a block's phis, to suit the values that it has left over. */
static void add_phis(Generator *g, unsigned id, BlockState *state)
{
    const Graph *graph = &g->body->graph;
    state->has_phis = true;
    if (bits_count(graph->nodes[id].predecessors) < 2 && chance(g, 95))
        return;
    unsigned most = has(g, WITH_PRESSURE) && chance(g, 20) ? 40 : 5;
    for (unsigned count = below(g, most); count > 0; count--) {
        choose_operands(g, has(g, WITH_UNDEFINED) ? 25 : 0);
        unsigned traits = (OPEN_NAN | DIVERGENT | LOOSE) & ~g->forbidden;
        /* A window that was opened in the entry block will do on every other edge. */
        IrValue *window = chance(g, 10) ? find_window(g, NULL, READ_ONLY) : NULL;
        if (window && (!window->block || window->block->id == 0))
            offer(g, add_phi(g, id, window->type, DIVERGENT));
        else
            offer(g, add_phi(g, id, chance(g, 12) ? g->module->i1 : promising_type(g), traits));
    }
    for (unsigned count = is_in_lockstep(g) ? below(g, 4) : 0; count > 0; count--)
        offer(g, add_phi(g, id, any_accumulator_type(g), DIVERGENT));
    for (unsigned i = 0; i < graph->loop_count; i++)
        if (holds(&graph->loops[i], id) && (graph->loops[i].header == id || graph->is_irreducible))
            state->phis[i] = add_phi(g, id, graph->loops[i].counter_type, 0);
}

static IrValue *incoming_value(Generator *g, IrValue *phi, bool goes_back)
{
    g->forbidden = (OPEN_NAN | DIVERGENT | LOOSE) & ~traits_of(g, phi);
    uint64_t dominators = g->body->graph.nodes[g->body->block->id].dominators;
    bool may_step = goes_back && dominators >> phi->block->id & 1;
    if (phi->type->kind == IR_TYPE_POINTER)
        return may_step && chance(g, 40) ? BUILD(g, "(offset (offset x i32#16) i32#-16)", phi)
                                         : find_window(g, phi->type, READ_ONLY);
    IrValue *sum = may_step && traits_of(g, phi) & DIVERGENT ? next_accumulator(g, phi) : NULL;
    if (sum)
        return sum;
    if (may_step && ir_type_scalar(phi->type)->kind == IR_TYPE_INTEGER && chance(g, 35))
        return BUILD(g, "(add|add|sub|xor|mul x _)", phi);
    IrValue *value = pick(g, phi->type);
    if (!goes_back && !ir_is_constant(value))
        facts_of(g, value)->is_used = true;
    return value;
}

static void feed_phis(Generator *g, BlockState *states, unsigned from, unsigned to)
{
    const Graph *graph = &g->body->graph;
    if (!states[to].has_phis)
        add_phis(g, to, &states[to]);
    uint32_t entry = bits_count(graph->nodes[to].predecessors & bits_low_mask(from));
    for (unsigned i = 0; i < graph->loop_count; i++) {
        const Loop *loop = &graph->loops[i];
        IrValue *counter =
            states[from].counters[i] ? states[from].counters[i] : splat(g, loop->counter_type, loop->start);
        if (states[to].phis[i])
            states[to].phis[i]->operands[entry] = counter;
        else if (to > from && holds(loop, to))
            states[to].counters[i] = counter;
    }
    for (IrValue *phi = g->body->function->blocks.items[to]->first; phi && phi->op == IR_PHI; phi = phi->next)
        if (!phi->operands[entry])
            phi->operands[entry] = incoming_value(g, phi, to <= from);
}

static void count_trips(Generator *g, unsigned id, BlockState *state)
{
    const Graph *graph = &g->body->graph;
    for (unsigned i = 0; i < graph->loop_count; i++) {
        if (state->phis[i])
            state->counters[i] = state->phis[i];
        if (graph->loops[i].header != id)
            continue;
        state->counters[i] =
            BUILD(g, "(add x y)", state->phis[i], splat(g, state->phis[i]->type, graph->loops[i].step));
        offer(g, chance(g, 50) ? state->phis[i] : state->counters[i]);
    }
}

/* ---- Branches ---- */

static IrValue *any_condition(Generator *g)
{
    if (has(g, WITH_DERIVATIVES) && g->body->item && chance(g, 60))
        return quad_condition(g);
    IrValue *tested = pick_variable(g, g->module->i32);
    return BUILD(g,
                 "(either i1 i1 (icmp x _) (icmp/eq (and x (either #1 #2 #3)) #0) (icmp/ne (and x #4) #0))",
                 tested);
}

static IrValue *has_counted_trips_left(Generator *g, const Loop *loop, IrValue *counter)
{
    uint64_t limit = loop->start + loop->step * (1 + below(g, 4));
    IrValue *tested = chance(g, 30) ? counter->operands[0] : counter;
    if (chance(g, 40))
        return BUILD(g, "(icmp/ne x y)", tested, splat(g, tested->type, limit));
    return BUILD(g, "(either (icmp/ult x y) (icmp/slt x y) (icmp/ule x y))", tested,
                 splat(g, tested->type, limit - below(g, (uint32_t)loop->step)));
}

static IrValue *has_trips_left(Generator *g, const Loop *loop, IrValue *counter)
{
    if (loop->is_counted)
        return has_counted_trips_left(g, loop, counter);
    IrValue *left = BUILD(g, "(icmp/ult x (either #2 #3 #4 (and _ #3) (and _ #3) (and _ #5)))", counter);
    return chance(g, 25) ? BUILD(g, "(and x y)", left, any_condition(g)) : left;
}

static void end_in_switch(Generator *g, const Node *node, IrBlock **blocks)
{
    bool is_covered = g->body->graph.nodes[node->successors[0]].ending == ENDS_UNREACHABLE;
    const IrType *type = any_scalar_type(g);
    if (ir_type_is_float(type) || type->bits < 8)
        type = g->module->i32;
    uint32_t range = node->successor_count > 4 || chance(g, 40) ? 8 : 4, targets = node->successor_count - 1;
    uint32_t count = is_covered ? range : targets ? targets + below(g, range - targets) : 0;
    Uint128 first = chance(g, 70) || type->is_wide ? 0 : constant_of_kind(g, type, STRING(""))->bits;
    IrValue *tested = BUILD(g, "(and x y)", pick_variable(g, type), splat(g, type, range - 1));
    tested = in_lockstep(g, tested);
    if (first)
        tested = BUILD(g, "(add x y)", tested, splat(g, type, first));
    IrValue *branch = emit(g, IR_SWITCH, g->module->void_type, count + 1, NULL);
    uint32_t step = ONE_OF(g, uint32_t, 1, 1, 3, 5);
    branch->operands[0] = tested;
    branch->blocks[0] = blocks[node->successors[0]];
    for (uint32_t i = 0; i < count; i++) {
        branch->operands[i + 1] = splat(g, type, first + i * step % range);
        branch->blocks[i + 1] = blocks[node->successors[1 + (i < targets ? i : below(g, targets))]];
    }
}

static void end_function(Generator *g, const Node *node)
{
    const IrType *result = g->body->function->result.type, *none = g->module->void_type;
    if (node->ending == ENDS_IN_TRAP)
        emit_intrinsic(g, IR_trap, none, 0, NULL);
    if (node->ending != ENDS_PLAINLY)
        emit(g, IR_UNREACHABLE, none, 0, NULL);
    else if (result == none)
        emit(g, IR_RET, none, 0, NULL);
    else
        emit(g, IR_RET, none, OPERANDS(pick_variable(g, result)));
}

static void end_block(Generator *g, BlockState *states, unsigned id)
{
    Body *body = g->body;
    const Node *node = &body->graph.nodes[id];
    IrBlock **blocks = body->function->blocks.items;
    for (unsigned i = 0; i < node->successor_count; i++)
        feed_phis(g, states, id, node->successors[i]);
    choose_operands(g, 0);
    if (node->successor_count == 0) {
        end_function(g, node);
    } else if (node->ending == ENDS_IN_SWITCH) {
        end_in_switch(g, node, blocks);
    } else if (node->successor_count == 1) {
        ir_append_branch(body->function, body->block, NULL, blocks[node->successors[0]], NULL, NO_LOCATION);
    } else {
        bool traps = body->graph.nodes[node->successors[1]].ending == ENDS_IN_TRAP,
             is_swapped = chance(g, 30);
        IrValue *condition =
            node->guard ? has_trips_left(g, node->guard, states[id].counters[node->guard - body->graph.loops])
            : traps     ? build_with(g, "(icmp/ne i32 #0x12345)", 0, NULL)
                        : any_condition(g);
        if (is_swapped && (node->guard || traps) && condition->detail == IR_NE)
            condition->detail = IR_EQ;
        else if (is_swapped && (node->guard || traps))
            condition = BUILD(g, "(xor x #1)", condition);
        condition = in_lockstep(g, condition);
        ir_append_branch(body->function, body->block, condition, blocks[node->successors[is_swapped]],
                         blocks[node->successors[!is_swapped]], NO_LOCATION);
    }
}

bool is_on_every_path(const Generator *g)
{
    const Body *body = g->body;
    return body->block->id == 0 || (body->block->id == body->graph.exit && !has(g, WITH_JUMPS));
}

void fill_blocks(Generator *g, unsigned statement_count)
{
    Body *body = g->body;
    unsigned count = body->graph.node_count,
             crowded = has(g, WITH_PRESSURE) ? below(g, (count + 1) / 2) : count;
    BlockState *states = ARENA_ARRAY(g->arena, BlockState, count);
    for (unsigned id = 0; id < count; id++) {
        const Node *node = &body->graph.nodes[id];
        body->block = body->function->blocks.items[id];
        count_trips(g, id, &states[id]);
        if (id == crowded)
            add_pressure(g);
        unsigned share = statement_count / count + 1;
        share = count == 1      ? statement_count
                : id == 0       ? share + 2
                : chance(g, 20) ? 0
                                : below(g, 2 * share + 1);
        for (unsigned i = 0; node->ending != ENDS_UNREACHABLE && i < share; i++)
            add_statement(g);
        end_block(g, states, id);
    }
}

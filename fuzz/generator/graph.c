/* Plans a function's control flow: nested ifs, switches and loops, and then jumps across them. */
#include "fuzz/generator/generator.h"

typedef struct {
    Generator *g;
    Graph *graph;
    int budget; /* of blocks */
} Planner;

enum { MAX_LOOP_DEPTH = 3, MAX_JUMPS = 4 };

static void connect(Graph *graph, unsigned from, unsigned to)
{
    Node *node = &graph->nodes[from];
    node->successors[node->successor_count++] = (uint8_t)to;
    graph->nodes[to].predecessors |= UINT64_C(1) << from;
}

static unsigned add_after(Graph *graph, unsigned from)
{
    connect(graph, from, graph->node_count);
    return graph->node_count++;
}

/* Each of these goes on from a block that has no successors yet, and gives another such block. */
static unsigned plan_region(Planner *p, unsigned from, unsigned loop_depth, unsigned percent);

static unsigned plan_arms(Planner *p, unsigned from, unsigned loop_depth, unsigned count, bool may_skip)
{
    Graph *graph = p->graph;
    unsigned ends[MAX_SUCCESSORS];
    p->budget -= (int)count + 1;
    for (unsigned i = 0; i < count; i++)
        ends[i] = plan_region(p, add_after(graph, from), loop_depth, 35);
    unsigned join = graph->node_count++;
    for (unsigned i = 0; i < count; i++)
        connect(graph, ends[i], join);
    if (may_skip)
        connect(graph, from, join);
    return join;
}

static unsigned plan_switch(Planner *p, unsigned from, unsigned loop_depth)
{
    p->graph->nodes[from].ending = ENDS_IN_SWITCH;
    if (chance(p->g, 20)) {
        p->budget--;
        p->graph->nodes[add_after(p->graph, from)].ending = ENDS_UNREACHABLE;
    }
    unsigned count = 1 + below(p->g, 4);
    return plan_arms(p, from, loop_depth, count, chance(p->g, 50));
}

static unsigned plan_loop(Planner *p, unsigned from, unsigned loop_depth)
{
    Graph *graph = p->graph;
    Loop *loop = &graph->loops[graph->loop_count++];
    bool tests_first = chance(p->g, 35);
    *loop = (Loop){.is_counted = !has(p->g, WITH_JUMPS) && chance(p->g, 50),
                   .counter_type = p->g->module->i32,
                   .step = 1};
    if (loop->is_counted) {
        loop->counter_type = has(p->g, WITH_LONG) && chance(p->g, 50) ? p->g->module->i64 : p->g->module->i32;
        loop->start = ONE_OF(p->g, uint64_t, 0, 0, 0, 1, 4, 60, 254, 0xfffffe);
        loop->step = ONE_OF(p->g, uint64_t, 1, 1, 2, 3, 4, 64, 0x8000);
    }
    p->budget -= 2 + tests_first;
    loop->header = (uint8_t)add_after(graph, from);
    unsigned start = tests_first ? add_after(graph, loop->header) : loop->header;
    loop->last = (uint8_t)plan_region(p, start, loop_depth + 1, 60);
    connect(graph, loop->last, loop->header);
    unsigned exiting = tests_first ? loop->header : loop->last;
    graph->nodes[exiting].guard = loop;
    return add_after(graph, exiting);
}

static unsigned plan_region(Planner *p, unsigned from, unsigned loop_depth, unsigned percent)
{
    Generator *g = p->g;
    while (p->budget > 0 && chance(g, percent)) {
        Ingredient kind =
            ONE_OF(g, Ingredient, WITH_BRANCHES, WITH_BRANCHES, WITH_LOOPS, WITH_LOOPS, WITH_SWITCHES);
        if (!has(g, kind) || (kind == WITH_LOOPS && loop_depth == MAX_LOOP_DEPTH))
            continue;
        unsigned arms = 1 + below(g, 2);
        from = kind == WITH_LOOPS      ? plan_loop(p, from, loop_depth)
               : kind == WITH_SWITCHES ? plan_switch(p, from, loop_depth)
                                       : plan_arms(p, from, loop_depth, arms, arms == 1);
    }
    return from;
}

static bool holds(const Loop *loop, unsigned node)
{
    return node >= loop->header && node <= loop->last;
}

static bool enters_midway(const Graph *graph, unsigned from, unsigned to)
{
    for (const Loop *loop = graph->loops; loop < graph->loops + graph->loop_count; loop++)
        if (holds(loop, to) && to != loop->header && !holds(loop, from))
            return true;
    return false;
}

/* Gives a block that ended in a plain jump a second successor. */
static bool try_jump(Generator *g, Graph *graph)
{
    unsigned from = below(g, graph->exit), to = from + 1 + below(g, graph->exit - from);
    Node *node = &graph->nodes[from];
    if (node->successor_count != 1 || node->ending != ENDS_PLAINLY)
        return false;
    const Loop *loop = graph->loop_count ? &graph->loops[below(g, graph->loop_count)] : NULL;
    unsigned kind = below(g, 8);
    if (kind < 2 && loop && holds(loop, from) && node->successors[0] > from) {
        connect(graph, from, loop->header);
        node->successors[1] = node->successors[0];
        node->successors[0] = loop->header;
        node->guard = loop;
    } else if (kind == 2) {
        graph->nodes[add_after(graph, from)].ending = has(g, WITH_TRAPS) ? ENDS_IN_TRAP : ENDS_PLAINLY;
    } else {
        bool is_midway = enters_midway(graph, from, to);
        if (graph->nodes[to].ending == ENDS_UNREACHABLE || (is_midway && !has(g, WITH_IRREDUCIBLE)) ||
            (to == node->successors[0] && chance(g, 90)))
            return false;
        graph->is_irreducible |= is_midway;
        connect(graph, from, to);
    }
    return true;
}

static void find_dominators(Graph *graph)
{
    for (unsigned i = 0; i < graph->node_count; i++)
        graph->nodes[i].dominators = i ? UINT64_MAX : 1;
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = 1; i < graph->node_count; i++) {
            Node *node = &graph->nodes[i];
            uint64_t common = UINT64_MAX;
            for (uint64_t left = node->predecessors; left; left &= left - 1)
                common &= graph->nodes[bits_trailing_zeros(left)].dominators;
            common |= UINT64_C(1) << i;
            changed |= common != node->dominators;
            node->dominators = common;
        }
    }
}

void plan_graph(Generator *g, Graph *graph, unsigned block_budget)
{
    /* The last construct may overdraw the budget by a switch's blocks. */
    Planner p = {g, graph, (int)MIN(block_budget, MAX_BLOCKS - MAX_JUMPS - MAX_SUCCESSORS - 2)};
    graph->node_count = 1;
    graph->exit = plan_region(&p, 0, 0, 93);
    unsigned jumps = has(g, WITH_JUMPS) && graph->exit ? 1 + below(g, MAX_JUMPS) : 0;
    for (unsigned tries = 0; jumps && tries < 4 * MAX_JUMPS; tries++)
        jumps -= try_jump(g, graph);
    find_dominators(graph);
}

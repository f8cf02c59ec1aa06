/* Lane routing. Until routing_finish, a branch names an IR block. */
#include "isel/routing.h"

#include "mir/edges.h"

#define EMIT_MASK(opcode, ...) EMIT(select_mask_opcode(s->target, opcode), __VA_ARGS__)

Router routing_start(Selector *s, const IrFunction *function, const IrUniformity *uniformity,
                     uint32_t whole_quad_end)
{
    Router router = {s, function, uniformity->routes,
                     ARENA_ARRAY(s->function->arena, RoutedBlock, function->blocks.count), whole_quad_end};
    if (whole_quad_end)
        router.live_lanes = select_new_mask(s);
    ARRAY_EACH (id, function->blocks) {
        if (router.routes[id].waited_for) {
            RoutedBlock *start = &router.blocks[router.routes[id].region_start];
            router.blocks[id].next_opened = start->first_opened;
            start->first_opened = id;
        }
    }
    return router;
}

static uint32_t open_block(Selector *s, const IrBlock *block, bool is_routing)
{
    select_begin_block(s, mir_new_block(s->function));
    s->function->blocks.items[s->block].is_routing = is_routing;
    s->function->blocks.items[s->block].name = is_routing ? (String){0} : block->name;
    return s->block;
}

/* This comes before even the copies of the arguments, which the helpers need too. */
static void start_helpers(const Router *router, const IrBlock *entry)
{
    Selector *s = router->selector;
    s->origin = entry->first->location;
    s->reason =
        "A sample takes derivatives across each quad of lanes, so the rest of each quad runs as helpers.";
    EMIT_MASK(M_s_mov_b32, router->live_lanes, select_exec(s));
    EMIT_MASK(M_s_wqm_b32, select_exec(s), select_exec(s));
    s->reason = NULL;
}

static void stop_helpers(const Router *router, const IrBlock *block)
{
    Selector *s = router->selector;
    open_block(s, block, true);
    s->origin = block->first->location;
    s->reason = "No later sample takes derivatives, so the helper lanes are switched off.";
    EMIT_MASK(M_s_mov_b32, select_exec(s), router->live_lanes);
    s->reason = NULL;
}

void routing_enter(Router *router, const IrBlock *block)
{
    Selector *s = router->selector;
    const IrRoute *route = &router->routes[block->id];
    RoutedBlock *routed = &router->blocks[block->id];
    routed->entry = s->function->blocks.count;
    if (route->waited_for) {
        open_block(s, block, true);
        s->origin = block->first->location;
        s->reason = "The lanes that have been waiting for this block become active.";
        bool may_hold_helpers =
            route->region_start < router->whole_quad_end && router->whole_quad_end < block->id;
        if (may_hold_helpers) /* the mask was saved before they left */
            EMIT_MASK(M_s_and_b32, select_exec(s), routed->waiting, router->live_lanes);
        else
            EMIT_MASK(M_s_mov_b32, select_exec(s), routed->waiting);
        s->reason =
            "If no lane wants this block, the wave goes on to the next that lanes may be waiting for.";
        if (!route->reconverges && route->next_waited != IR_NO_BLOCK)
            EMIT(M_s_cbranch_execz, mir_block_operand(route->next_waited));
        s->reason = NULL;
    }
    if (router->whole_quad_end && block->id == router->whole_quad_end)
        stop_helpers(router, block);
    routed->body = open_block(s, block, false);
    if (router->whole_quad_end && block->id == 0)
        start_helpers(router, block);
}

/* One way out of a block. */
typedef struct {
    uint32_t target;
    uint32_t destination; /* where the wave goes: no further than lanes may be waiting */
    bool if_true;
} Edge;

typedef struct {
    Router *router;
    const IrBlock *block;
    DagNode *condition;
    Edge edges[2]; /* the earlier target first */
    unsigned count;
} Exit;

/* The mask of a block where all lanes meet again is known from the start; any other grows edge by edge. */
static bool gathers(const Router *router, uint32_t target)
{
    return router->routes[target].waited_for && !router->routes[target].reconverges;
}

static void park(const Exit *exit, const Edge *edge)
{
    Selector *s = exit->router->selector;
    Operand *waiting = &exit->router->blocks[edge->target].waiting, lanes = select_exec(s);
    bool is_first = waiting->kind == OPERAND_NONE;
    s->reason = "The lanes that take this edge wait until the wave comes to their target.";
    if (exit->condition || is_first)
        lanes = select_new_mask(s);
    if (exit->condition)
        EMIT_MASK(edge->if_true ? M_s_and_b32 : M_s_and_not1_b32, lanes, select_exec(s),
                  select_value(s, exit->condition));
    else if (is_first)
        EMIT_MASK(M_s_mov_b32, lanes, select_exec(s));
    if (is_first)
        *waiting = lanes;
    else if (planted(s->context, PLANT_UNMERGED_MASK))
        EMIT_MASK(M_s_mov_b32, *waiting, lanes);
    else
        EMIT_MASK(M_s_or_b32, *waiting, *waiting, lanes);
}

/* Starts the masks of the regions that begin here. One that must hold exec as it is now may be left to the
 * caller, whose saveexec does that for nothing; it is returned. */
static Operand open_regions(const Exit *exit, bool caller_saves)
{
    Router *router = exit->router;
    Selector *s = router->selector;
    Operand saved = {0};
    for (uint32_t id = router->blocks[exit->block->id].first_opened; id;
         id = router->blocks[id].next_opened) {
        Operand *waiting = &router->blocks[id].waiting;
        if (!router->routes[id].reconverges) {
            if (id == exit->edges[0].target || id == exit->edges[exit->count - 1].target)
                continue; /* park starts it */
            s->reason = "No lane is waiting for that block yet.";
            EMIT_MASK(M_s_mov_b32, *waiting = select_new_mask(s), operand_immediate(0));
            continue;
        }
        if (saved.kind == OPERAND_NONE) {
            saved = select_new_mask(s);
            s->reason = "All lanes that are active here meet again later, so exec is kept for then.";
            if (!caller_saves)
                EMIT_MASK(M_s_mov_b32, saved, select_exec(s));
        }
        *waiting = saved;
    }
    return saved;
}

static void jump(const Exit *exit, uint32_t destination)
{
    Selector *s = exit->router->selector;
    s->reason = NULL;
    if (destination != exit->block->id + 1)
        EMIT(M_s_branch, mir_block_operand(destination));
}

/* The wave goes on with the lanes that are bound for the earlier target. */
static void split_lanes(const Exit *exit, Operand saved)
{
    Selector *s = exit->router->selector;
    const Edge *early = &exit->edges[0], *late = &exit->edges[1];
    Operand mask = select_value(s, exit->condition);
    s->reason = "Lanes disagree at this branch, so only those that go to the earlier target stay active.";
    if (saved.kind != OPERAND_NONE)
        EMIT_MASK(early->if_true ? M_s_and_saveexec_b32 : M_s_and_not0_saveexec_b32, saved, mask);
    else
        EMIT_MASK(early->if_true ? M_s_and_b32 : M_s_and_not1_b32, select_exec(s), select_exec(s), mask);
    bool goes_back = early->target <= exit->block->id;
    s->reason = goes_back
                    ? "The loop goes on while any lane is left in it."
                    : "If no lane is left, the wave skips to the next block that lanes may be waiting for.";
    EMIT(goes_back ? M_s_cbranch_execnz : M_s_cbranch_execz,
         mir_block_operand(goes_back ? early->target : late->destination));
    jump(exit, goes_back ? late->destination : early->target);
}

static void branch_as_one(const Exit *exit)
{
    Selector *s = exit->router->selector;
    bool falls_early = exit->edges[0].destination == exit->block->id + 1;
    const Edge *taken = &exit->edges[falls_early];
    s->reason = NULL;
    select_scc(s, exit->condition);
    EMIT(taken->if_true ? M_s_cbranch_scc1 : M_s_cbranch_scc0, mir_block_operand(taken->destination));
    jump(exit, exit->edges[!falls_early].destination);
}

void routing_leave(Router *router, const IrBlock *block, DagNode *condition, bool is_divergent)
{
    Selector *s = router->selector;
    router->blocks[block->id].last_selected = s->function->blocks.items[s->block].last;
    s->scc = NULL; /* the inputs of PHIs will go in between */
    s->origin = block->last->location;
    Exit exit = {router, block, condition, .count = ir_successor_count(block)};
    if (!exit.count)
        return;
    bool negated = condition && dag_is_not(condition);
    bool routes = router->blocks[block->id].first_opened;
    if (negated)
        exit.condition = condition->operands[0];
    bool swapped = exit.count == 2 && block->last->blocks[1]->id < block->last->blocks[0]->id;
    for (unsigned i = 0; i < exit.count; i++) {
        uint32_t target = block->last->blocks[i]->id;
        exit.edges[i ^ swapped] =
            (Edge){target, MIN(target, router->routes[block->id].next_waited), (i == 0) != negated};
        routes |= gathers(router, target);
    }
    /* If the earlier target has a guard, its lanes wait too and come in through that. */
    bool splits = is_divergent && !router->routes[exit.edges[0].target].waited_for;
    if (routes || splits)
        open_block(s, block, true);
    Operand saved = open_regions(&exit, splits);
    for (unsigned i = 0; i < exit.count; i++)
        if (gathers(router, exit.edges[i].target))
            park(&exit, &exit.edges[i]);
    if (splits)
        split_lanes(&exit, saved);
    else if (condition && !is_divergent && exit.edges[0].destination != exit.edges[1].destination)
        branch_as_one(&exit);
    else
        jump(&exit, exit.edges[0].destination);
    s->reason = NULL;
}

void routing_finish(Router *router)
{
    MirFunction *function = router->selector->function;
    ARRAY_EACH (b, function->blocks)
        for (MirInstruction *branch = mir_first_terminator(&function->blocks.items[b]); branch;
             branch = branch->next)
            if (instruction_has(&branch->machine, BRANCHES))
                branch->machine.operands[0].index = router->blocks[branch->machine.operands[0].index].entry;
    mir_relink(function);
    ARRAY_EACH (id, router->function->blocks) {
        const IrBlock *block = router->function->blocks.items[id];
        for (uint32_t i = 0; i < ir_successor_count(block); i++)
            mir_add_logical_edge(function, router->blocks[id].body,
                                 router->blocks[block->last->blocks[i]->id].body);
    }
}

/* Lane routing: lets the lanes of a wave take different paths, although the wave has one program counter.
 *
 * The method is predication by an execution mask. The register exec has a bit for each lane, and a vector
 * instruction changes only the active lanes, whose bits are set. The wave runs the blocks in layout order.
 * When lanes disagree at a branch, those bound for the later target are switched off and wait for it, as bits
 * in that block's mask. When the wave comes to the block, the mask becomes exec. For `if (c) then; join`:
 *
 *   entry, body:   %c = v_cmp ...
 *   entry, tail:   %mask = s_and_saveexec %c     keeps exec in %mask, and leaves the lanes where c holds
 *                  s_cbranch_execz join          skips `then` if there are none
 *   then, body:    ...
 *   join, guard:   exec = s_mov %mask            all lanes are back
 *   join, body:    ...
 *
 * With an `else`, the lanes that fail the test have a mask of their own:
 *
 *   entry, tail:   %others = exec & ~%c          these lanes wait for `else`
 *                  %mask = s_and_saveexec %c
 *                  s_cbranch_execz else
 *   then, body:    ...                           falls through, because lanes may be waiting for `else`
 *   else, guard:   exec = s_mov %others
 *                  s_cbranch_execz join
 *   else, body:    ...
 *   join, guard:   exec = s_mov %mask
 *
 * Nothing at run time says where to go next. The order is fixed, and an empty exec only skips ahead to the
 * next block that lanes may be waiting for, which ir/uniformity.c has found (`next_waited`).
 *
 * A block's region is the run of blocks before it in which lanes may be waiting for it, and its mask is set
 * up where the region starts. If all lanes that enter the region come to the block, as to `join` here, the
 * block reconverges, and its mask is just exec as it was. The mask of any other block, such as `else`,
 * accumulates: each branch to the block adds its lanes.
 *
 * A uniform branch needs none of this, and is an ordinary scalar branch. But the wave must not jump past a
 * block that lanes may be waiting for, so then it goes only that far, and its own lanes wait.
 *
 * Until routing_finish, a branch names an IR block, since the later machine blocks do not exist yet. */
#include "isel/routing.h"

#include "isel/lane_modes.h"
#include "mir/edges.h"

/* Emits the 32-bit instruction, or its 64-bit twin if a wave has 64 lanes. */
#define EMIT_MASK(opcode, ...) EMIT(target_mask_opcode(s->target, opcode), __VA_ARGS__)

Router routing_start(Selector *s, const IrFunction *function, const IrUniformity *uniformity,
                     LaneModes *modes)
{
    Router router = {
        .selector = s,
        .function = function,
        .routes = uniformity->routes,
        .blocks =
            ARENA_ARRAY(s->function->arena, RoutedBlock, function->blocks.count + 1), /* and an early end */
        .modes = modes,
    };
    ARRAY_EACH (id, function->blocks) {
        if (router.routes[id].waited_for) {
            RoutedBlock *start = &router.blocks[router.routes[id].region_start];
            router.blocks[id].next_opened = start->first_opened;
            start->first_opened = id;
        }
    }
    return router;
}

static uint32_t open_body(Selector *s, const IrBlock *block)
{
    select_begin_block(s, mir_new_block(s->function));
    s->function->blocks.items[s->block].name = block->name;
    return s->block;
}

void routing_open_block(Selector *s)
{
    select_begin_block(s, mir_new_block(s->function));
    s->function->blocks.items[s->block].is_routing = true;
}

/* ---- Entering a block ---- */

static void add_guard(const Router *router, const IrBlock *block)
{
    Selector *s = router->selector;
    const IrRoute *route = &router->routes[block->id];
    Operand waiting = router->blocks[block->id].waiting;
    routing_open_block(s);
    s->origin = block->first->location;
    s->reason = "The lanes that have been waiting for this block become active.";
    Operand survivors = modes_survivors(router, block->id);
    if (survivors.kind != OPERAND_NONE)
        EMIT_MASK(M_s_and_b32, select_exec(s), waiting, survivors);
    else
        EMIT_MASK(M_s_mov_b32, select_exec(s), waiting);

    bool mask_may_be_empty = !route->reconverges || modes_lose_lanes(router->modes);
    if (mask_may_be_empty && route->next_waited != IR_NO_BLOCK) {
        s->reason =
            "If no lane wants this block, the wave goes on to the next that lanes may be waiting for.";
        EMIT(M_s_cbranch_execz, mir_block_operand(route->next_waited));
    }
}

void routing_enter(Router *router, const IrBlock *block)
{
    Selector *s = router->selector;
    RoutedBlock *routed = &router->blocks[block->id];
    routed->entry = s->function->blocks.count;
    if (router->routes[block->id].waited_for)
        add_guard(router, block);
    if (router->modes)
        modes_before_body(router, block);
    routed->body = open_body(s, block);
    if (router->modes)
        modes_start_body(router, block);
    s->reason = NULL;
}

/* ---- Leaving a block ---- */

/* One way out of a block. Both numbers are those of IR blocks. */
typedef struct {
    uint32_t target;      /* where the lanes that take it are bound */
    uint32_t destination; /* where the wave goes: the target, or an earlier block that lanes may wait for */
    bool if_true;         /* it is taken if the condition holds */
} Edge;

typedef struct {
    Router *router;
    uint32_t block;
    DagNode *condition; /* NULL for a jump */
    Edge early;         /* to the target that comes first in the layout */
    Edge late;          /* to the other one; for a jump, the same as `early` */
} Exit;

static Edge edge_to(const Router *router, const IrBlock *block, const IrBlock *target, bool if_true)
{
    uint32_t next_waited = router->routes[block->id].next_waited;
    return (Edge){.target = target->id, .destination = MIN(target->id, next_waited), .if_true = if_true};
}

static Exit describe_exit(Router *router, const IrBlock *block, DagNode *condition)
{
    IrBlock *const *targets = block->last->blocks;
    if (!condition) {
        Edge only = edge_to(router, block, targets[0], true);
        return (Exit){router, block->id, NULL, only, only};
    }
    /* A branch on `not c` is a branch on c with its targets exchanged. */
    bool is_negated = dag_is_not(condition);
    if (is_negated)
        condition = condition->operands[0];
    Edge first = edge_to(router, block, targets[0], !is_negated);
    Edge second = edge_to(router, block, targets[1], is_negated);
    if (second.target < first.target)
        return (Exit){router, block->id, condition, second, first};
    return (Exit){router, block->id, condition, first, second};
}

/* Whether the mask of the edge's target grows edge by edge. */
static bool mask_accumulates(const Exit *exit, const Edge *edge)
{
    const IrRoute *route = &exit->router->routes[edge->target];
    return route->waited_for && !route->reconverges;
}

/* Emits result = the active lanes that take the edge. */
static void emit_lanes_taking(Selector *s, Operand result, const Edge *edge, Operand condition)
{
    EMIT_MASK(edge->if_true ? M_s_and_b32 : M_s_and_not1_b32, result, select_exec(s), condition);
}

/* Sets up the masks of the regions that start at this block. Those that reconverge share one, which must hold
 * exec as it is now, and which is returned; it is OPERAND_NONE if there are none. If the lanes will be split,
 * it needs no move here, because the s_and_saveexec of split_lanes writes it. */
static Operand open_regions(const Exit *exit, bool will_split)
{
    Router *router = exit->router;
    Selector *s = router->selector;
    Operand saved_exec = {.kind = OPERAND_NONE};
    for (uint32_t id = router->blocks[exit->block].first_opened; id; id = router->blocks[id].next_opened) {
        Operand *waiting = &router->blocks[id].waiting;
        if (router->routes[id].reconverges) {
            if (saved_exec.kind == OPERAND_NONE) {
                saved_exec = select_new_mask(s);
                s->reason = "All lanes that are active here meet again later, so exec is kept for then.";
                if (!will_split)
                    EMIT_MASK(M_s_mov_b32, saved_exec, select_exec(s));
            }
            *waiting = saved_exec;
        } else if (id != exit->early.target && id != exit->late.target) { /* make_lanes_wait sets those up */
            *waiting = select_new_mask(s);
            s->reason = "No lane is waiting for that block yet.";
            EMIT_MASK(M_s_mov_b32, *waiting, operand_immediate(0));
        }
    }
    return saved_exec;
}

/* Adds the lanes that take the edge to its target's mask. */
static void make_lanes_wait(const Exit *exit, const Edge *edge)
{
    Selector *s = exit->router->selector;
    Operand *waiting = &exit->router->blocks[edge->target].waiting;
    bool starts_mask = waiting->kind == OPERAND_NONE;
    s->reason = "The lanes that take this edge wait until the wave comes to their target.";

    Operand lanes = select_exec(s);
    if (exit->condition) {
        lanes = select_new_mask(s);
        emit_lanes_taking(s, lanes, edge, select_value(s, exit->condition));
    } else if (starts_mask) {
        lanes = select_new_mask(s);
        EMIT_MASK(M_s_mov_b32, lanes, select_exec(s));
    }

    if (starts_mask)
        *waiting = lanes;
    else if (planted(s->context, PLANT_UNMERGED_MASK))
        EMIT_MASK(M_s_mov_b32, *waiting, lanes);
    else
        EMIT_MASK(M_s_or_b32, *waiting, *waiting, lanes);
}

static bool is_next_block(const Exit *exit, uint32_t id)
{
    return id == exit->block + 1;
}

static void jump(const Exit *exit, uint32_t destination)
{
    Selector *s = exit->router->selector;
    s->reason = NULL;
    if (!is_next_block(exit, destination))
        EMIT(M_s_branch, mir_block_operand(destination));
}

/* A divergent branch. The wave goes on with the lanes that are bound for the earlier target. The others are
 * in the later target's mask by now, or in `saved_exec`. */
static void split_lanes(const Exit *exit, Operand saved_exec)
{
    Selector *s = exit->router->selector;
    const Edge *early = &exit->early;
    Operand condition = select_value(s, exit->condition);
    s->reason = "Lanes disagree at this branch, so only those that go to the earlier target stay active.";
    if (saved_exec.kind == OPERAND_NONE)
        emit_lanes_taking(s, select_exec(s), early, condition);
    else
        EMIT_MASK(early->if_true ? M_s_and_saveexec_b32 : M_s_and_not0_saveexec_b32, saved_exec, condition);

    bool is_back_edge = early->target <= exit->block;
    if (is_back_edge) {
        s->reason = "The loop goes on while any lane is left in it.";
        EMIT(M_s_cbranch_execnz, mir_block_operand(early->target));
        jump(exit, exit->late.destination);
    } else {
        s->reason = "If no lane is left, the wave skips to the next block that lanes may be waiting for.";
        EMIT(M_s_cbranch_execz, mir_block_operand(exit->late.destination));
        jump(exit, early->target);
    }
}

/* A uniform branch. If one edge leads to the next block, the wave falls through along it. */
static void branch_as_one(const Exit *exit)
{
    Selector *s = exit->router->selector;
    const Edge *taken = &exit->early;
    const Edge *not_taken = &exit->late;
    if (is_next_block(exit, exit->early.destination)) {
        taken = &exit->late;
        not_taken = &exit->early;
    }
    s->reason = NULL;
    select_scc(s, exit->condition);
    EMIT(taken->if_true ? M_s_cbranch_scc1 : M_s_cbranch_scc0, mir_block_operand(taken->destination));
    jump(exit, not_taken->destination);
}

void routing_leave(Router *router, const IrBlock *block, DagNode *condition, bool is_divergent)
{
    Selector *s = router->selector;
    RoutedBlock *routed = &router->blocks[block->id];
    routed->last_selected = s->function->blocks.items[s->block].last;
    s->scc = NULL; /* moves for the inputs of PHIs will go in here, so SCC must be set again */
    s->origin = block->last->location;
    if (ir_successor_count(block) == 0)
        return;
    if (router->modes)
        modes_after_body(router, block);

    Exit exit = describe_exit(router, block, condition);
    /* If the earlier target has a guard, its lanes wait too and come in through that. */
    bool splits = is_divergent && !router->routes[exit.early.target].waited_for;
    bool early_waits = mask_accumulates(&exit, &exit.early);
    bool late_waits = condition && mask_accumulates(&exit, &exit.late);
    bool needs_tail = splits || early_waits || late_waits || routed->first_opened;
    if (needs_tail)
        routing_open_block(s);

    Operand saved_exec = open_regions(&exit, splits);
    if (early_waits)
        make_lanes_wait(&exit, &exit.early);
    if (late_waits)
        make_lanes_wait(&exit, &exit.late);

    if (splits)
        split_lanes(&exit, saved_exec);
    else if (!is_divergent && exit.early.destination != exit.late.destination)
        branch_as_one(&exit);
    else
        jump(&exit, exit.early.destination);
    s->reason = NULL;
}

/* ---- Finishing ---- */

static void resolve_branches(const Router *router, const MirBlock *block)
{
    for (MirInstruction *branch = mir_first_terminator(block); branch; branch = branch->next) {
        if (instruction_has(&branch->machine, BRANCHES)) {
            Operand *target = &branch->machine.operands[0];
            target->index = router->blocks[target->index].entry;
        }
    }
}

void routing_finish(Router *router)
{
    if (router->modes)
        modes_finish(router);

    /* The linear edges are those that the wave follows. */
    MirFunction *function = router->selector->function;
    ARRAY_EACH (b, function->blocks)
        resolve_branches(router, &function->blocks.items[b]);
    mir_relink(function);

    /* The logical edges are those that one lane follows. They are the IR's, from body to body. */
    ARRAY_EACH (id, router->function->blocks) {
        const IrBlock *block = router->function->blocks.items[id];
        for (uint32_t i = 0; i < ir_successor_count(block); i++) {
            uint32_t target = block->last->blocks[i]->id;
            mir_add_logical_edge(function, router->blocks[id].body, router->blocks[target].body);
        }
    }
}

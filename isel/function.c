/* Selecting one function: each block's DAG through its four stages, then the PHIs that join them. */
#include "isel/build/builder.h"
#include "isel/combine/combine.h"
#include "isel/hoist.h"
#include "isel/isel.h"
#include "isel/legalize/legalize.h"
#include "isel/routing.h"
#include "lower/expand.h"

static void show(const DagObserver *observer, DagStage stage, const Dag *dag, const IrBlock *block)
{
    if (observer)
        observer->show(observer->state, stage, block, dag);
}

static void select_block(Builder *b, Router *router, const IrBlock *block, const DagObserver *observer)
{
    Context *c = b->context;
    uint32_t size = 0;
    IR_EACH_VALUE (value, block)
        size++;
    Dag dag;
    dag_start(&dag, c, b->machine, block->id, 3 * size + 16);
    b->dag = &dag;
    routing_enter(router, block);

    build_block(b, block);
    dag_prune(&dag);
    show(observer, DAG_STAGE_BUILD, &dag, block);
    if (c->optimize)
        combine_dag(&dag);
    show(observer, DAG_STAGE_COMBINE, &dag, block);
    legalize_dag(&dag);
    show(observer, DAG_STAGE_LEGALIZE, &dag, block);
    select_dag(router->selector, &dag);

    bool forks = ir_successor_count(block) == 2;
    routing_leave(router, block, forks ? ARRAY_LAST(dag.nodes)->operands[0] : NULL,
                  forks && ir_is_divergent_in(&b->uniformity, block->last->operands[0], block));
    if (observer)
        select_forget_folded(b->machine, router->blocks[block->id].body, &dag);
    show(observer, DAG_STAGE_SELECT, &dag, block);
    b->dag = NULL;
    arena_reset(&c->scratch);
}

/* A PHI reads virtual registers, so anything else is put in one where it comes from, ahead of the branch. */
static Operand phi_input(MirFunction *function, RoutedBlock *from, const LiveOut *input, Operand result,
                         Location origin)
{
    Operand value = input->operand;
    if (value.kind == OPERAND_VIRTUAL)
        return value;
    if (value.kind == OPERAND_IMMEDIATE)
        value.immediate = bits_sign_extend((uint64_t)value.immediate, input->type);
    Operand copy = mir_new_register(function, mir_bank(function, &result), result.width);
    MirInstruction *move = select_new_move(function, copy, value);
    MirBlock *block = &function->blocks.items[from->body];
    MirInstruction *before = from->last_selected ? from->last_selected->next : block->first;
    while (before && before->machine.opcode == M_PHI)
        before = before->next;
    mir_insert(block, before, move)->origin = origin;
    if (!from->last_selected) /* so that the PHIs are walked over only once */
        from->last_selected = move;
    return copy;
}

static void add_phis(const Builder *b, const Router *router, const IrValue *phi)
{
    MirFunction *function = b->machine;
    LiveOut ***live_outs = b->values[phi->id].inputs;
    uint32_t count = phi->operand_count;
    Operand *operands = ARENA_UNCLEARED(&b->context->scratch, Operand, 1 + 2 * count);
    for (uint32_t part = build_part_types(b, phi->type).count; part--;) {
        operands[0] = live_outs[count][part]->operand;
        if (operands[0].kind != OPERAND_VIRTUAL)
            continue;
        for (uint32_t i = 0; i < count; i++) {
            RoutedBlock *from = &router->blocks[phi->blocks[i]->id];
            operands[1 + 2 * i] = phi_input(function, from, live_outs[i][part], operands[0], phi->location);
            operands[2 + 2 * i] = mir_block_operand(from->body);
        }
        MirBlock *block = &function->blocks.items[router->blocks[phi->block->id].body];
        mir_insert(block, block->first, mir_new_instruction(function, M_PHI, operands, 1 + 2 * count))
            ->origin = phi->location;
    }
}

/* A DAG of this many instructions still fits the processor's cache. */
enum { LONGEST_BLOCK = 2048 };

/* A copy or a fill is as much work as an instruction for each word that it moves. */
static uint32_t weight_of(const IrValue *value)
{
    return ir_is_memory_intrinsic(value) ? 1 + (uint32_t)value->operands[2]->bits / 4 : 1;
}

static void cut_long_blocks(IrFunction *function)
{
    uint32_t count = function->blocks.count;
    for (uint32_t id = 0; id < count; id++) {
        IrBlock *block = function->blocks.items[id];
        uint32_t length = 0;
        for (IrValue *value = block->last; value && value->op != IR_PHI; value = value->previous) {
            length += weight_of(value);
            if (length >= LONGEST_BLOCK) {
                ir_append_branch(function, block, NULL, ir_split_before(function, value), NULL,
                                 value->location);
                value = block->last;
                length = 0;
            }
        }
    }
    if (function->blocks.count > count)
        ir_link_blocks(function);
}

/* Of two wishes for a number of registers, each 0 if there is none. */
static uint32_t stricter(uint32_t a, uint32_t b)
{
    return a && b ? MIN(a, b) : MAX(a, b);
}

static void set_budgets(MirFunction *machine, const IrFunction *function)
{
    const Target *target = machine->target;
    if (function->sgpr_limit > target_extra_sgprs(target))
        machine->sgpr_budget = function->sgpr_limit - target_extra_sgprs(target);
    machine->vgpr_budget = function->vgpr_limit;
    if (function->min_waves > 1 && function->min_waves <= target->processor->max_waves) {
        machine->vgpr_budget =
            stricter(machine->vgpr_budget, target_vgprs_for_occupancy(target, function->min_waves));
        machine->sgpr_budget =
            stricter(machine->sgpr_budget, target_sgprs_for_occupancy(target, function->min_waves));
    }
    if (convention_is_shader(function->convention) && target_has(target, FEATURE_SCRATCH_SET_UP))
        machine->vgpr_budget = 0; /* it has no stack to spill to */
}

static MirFunction *new_machine_function(Context *c, const ModulePlan *plan, const IrFunction *function)
{
    MirFunction *machine = mir_new_function(&c->function, plan->machine, function->symbol.index);
    machine->has_calls = mir_symbol(machine)->callees.count;
    if (!convention_is_shader(function->convention) || function->convention == CONVENTION_COMPUTE_SHADER)
        machine->vgpr_limit = target_vgprs_for_group(machine->target, function->max_group_size);
    set_budgets(machine, function);
    return machine;
}

MirFunction *isel_select_function(Context *c, const ModulePlan *plan, IrFunction *function,
                                  const DagObserver *observer)
{
    function->arena = &c->function;
    Builder b = {
        .context = c, .plan = plan, .function = function, .machine = new_machine_function(c, plan, function)};
    cut_long_blocks(function);
    do {
        b.layout = ir_lay_out(c, function);
        b.uniformity = ir_analyze_uniformity(c, function, &b.layout);
    } while (expand_waterfalls(c, function, &b.uniformity));
    build_start(&b);

    Selector selector = {
        .context = c, .function = b.machine, .target = b.machine->target, .fuses = c->optimize};
    Router router =
        routing_start(&selector, function, &b.uniformity, expand_whole_quad_end(function, &b.layout));
    if (router.whole_quad_end)
        b.live_lanes = build_live_lanes(&b, router.live_lanes);
    ARRAY_EACH (id, function->blocks)
        select_block(&b, &router, function->blocks.items[id], observer);
    routing_finish(&router);
    ARRAY_EACH (id, function->blocks)
        for (const IrValue *phi = function->blocks.items[id]->first; phi->op == IR_PHI; phi = phi->next)
            add_phis(&b, &router, phi);
    select_remove_dead_code(c, b.machine);
    if (c->optimize)
        hoist_invariants(c, b.machine);
    return b.machine;
}

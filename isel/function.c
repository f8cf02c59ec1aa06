/* Selecting one function, in the manner of LLVM's SelectionDAG.
 * Needs:  prepared and lowered IR, and the module's plan.
 * Leaves: machine IR in SSA form. It still holds dead instructions, which the next pass drops.
 *
 * To *select* is to choose the machine instructions that do what the IR says. That happens one block at a
 * time, on a *DAG*: a graph whose nodes are operations and whose edges lead to their operands. So this file
 * has three parts:
 *
 *   1. Before the blocks: put them in order, and learn what one block cannot see by itself, such as which
 *      values are the same in all lanes and which are used in other blocks.
 *   2. For each block: build its DAG, improve it, make it legal, and select it. The folders beside this file
 *      do that work.
 *   3. After the blocks: join them with edges and PHIs. */
#include "isel/isel.h"

#include "isel/build/builder.h"
#include "isel/combine/combine.h"
#include "isel/lane_modes.h"
#include "isel/legalize/legalize.h"
#include "isel/limits.h"
#include "isel/routing.h"
#include "lower/lower.h"

struct Selection {
    Context *context;
    IrFunction *function;
    MirFunction *machine;
    Builder builder;   /* makes DAGs; it also holds the layout and the uniformity */
    Selector selector; /* makes instructions */
    Router router;     /* makes the branches and exec masks between blocks */
    const IrBlock *block;
    Dag dag; /* of `block` */
    bool is_watched;
    bool is_complete;
};

/* ---- The machine function ---- */

static MirFunction *new_machine_function(Context *c, const ModulePlan *plan, const IrFunction *function)
{
    MirFunction *machine = mir_new_function(&c->function, plan->machine, function->symbol.index);
    machine->has_calls =
        mir_symbol(machine)->callees.count > 0 || function->has_dynamic_stack; /* so s32 moves */
    isel_set_register_limits(machine, function);
    return machine;
}

Selection *isel_start(Context *c, const ModulePlan *plan, IrFunction *function, bool is_watched)
{
    function->arena = &c->function; /* what the passes add to the IR is not needed afterwards */
    MirFunction *machine = new_machine_function(c, plan, function);
    Selection *s = ARENA_UNCLEARED(&c->function, Selection, 1);
    *s = (Selection){
        .context = c,
        .function = function,
        .machine = machine,
        .builder = {.context = c, .plan = plan, .function = function, .machine = machine},
        .selector = {.context = c, .function = machine, .target = machine->target},
        .is_watched = is_watched,
    };
    return s;
}

MirFunction *isel_result(const Selection *s)
{
    return s->is_complete ? s->machine : NULL;
}

/* ---- 1. Before the blocks ---- */

/* A DAG of this many instructions still fits the cache of the computer that compiles it. */
enum { LONGEST_BLOCK = 2048 };

/* A copy or a fill is as much work as an instruction for each word that it moves. */
static uint32_t weight_of(const IrValue *value)
{
    if (!ir_is_memory_intrinsic(value))
        return 1;
    uint32_t bytes = (uint32_t)value->operands[2]->bits;
    return 1 + bytes / 4;
}

/* Works from the end, so that each cut moves only the instructions of one piece. */
static void cut_block(IrFunction *function, IrBlock *block)
{
    uint32_t length = 0;
    for (IrValue *value = block->last; value && value->op != IR_PHI; value = value->previous) {
        length += weight_of(value);
        if (length < LONGEST_BLOCK)
            continue;
        IrBlock *rest = ir_split_before(function, value);
        ir_append_branch(function, block, NULL, rest, NULL, value->location);
        value = block->last;
        length = 0;
    }
}

void isel_cut_long_blocks(Selection *s)
{
    IrFunction *function = s->function;
    uint32_t original_count = function->blocks.count;
    for (uint32_t id = 0; id < original_count; id++)
        cut_block(function, function->blocks.items[id]);
    if (function->blocks.count > original_count)
        ir_link_blocks(function);
}

void isel_lay_out(Selection *s)
{
    s->builder.layout = ir_lay_out(s->context, s->function);
}

void isel_analyze_uniformity(Selection *s)
{
    s->builder.uniformity = ir_analyze_uniformity(s->context, s->function, &s->builder.layout);
}

/* A new loop changes the layout and can make more values divergent, so both are worked out again. */
void isel_add_waterfalls(Selection *s)
{
    while (lower_waterfalls(s->context, s->function, &s->builder.uniformity)) {
        isel_lay_out(s);
        isel_analyze_uniformity(s);
    }
}

void isel_plan_lane_modes(Selection *s)
{
    modes_plan(&s->builder);
}

void isel_start_blocks(Selection *s)
{
    Builder *b = &s->builder;
    build_start(b);
    s->router = routing_start(&s->selector, s->function, &b->uniformity, b->modes);
}

void isel_allow_fusion(Selection *s)
{
    s->selector.fuses = true;
}

/* ---- 2. Each block ---- */

const Dag *isel_go_to_block(Selection *s, const IrBlock *block)
{
    s->block = block;
    return &s->dag;
}

/* Only a guess, which saves the DAG from growing its tables. */
static uint32_t expected_nodes(const IrBlock *block)
{
    enum { LEAST_NODES = 16, NODES_AN_INSTRUCTION = 3 };
    uint32_t nodes = LEAST_NODES;
    IR_EACH_VALUE (value, block)
        nodes += NODES_AN_INSTRUCTION;
    return nodes;
}

void isel_build_dag(Selection *s)
{
    dag_start(&s->dag, s->context, s->machine, s->block->id, expected_nodes(s->block));
    s->builder.dag = &s->dag;
    routing_enter(&s->router, s->block);
    build_block(&s->builder, s->block);
    dag_prune(&s->dag);
}

void isel_combine_dag(Selection *s)
{
    combine_dag(&s->dag);
}

void isel_legalize_dag(Selection *s)
{
    legalize_dag(&s->dag);
}

static void select_branch(Selection *s)
{
    const IrBlock *block = s->block;
    DagNode *condition = NULL;
    bool is_divergent = false;
    if (ir_successor_count(block) == 2) {
        condition = ARRAY_LAST(s->dag.nodes)->operands[0];
        is_divergent = ir_is_divergent_in(&s->builder.uniformity, block->last->operands[0], block);
    }
    routing_leave(&s->router, block, condition, is_divergent);
}

void isel_select_dag(Selection *s)
{
    select_dag(&s->selector, &s->dag);
    select_branch(s);
    if (s->is_watched)
        select_forget_folded(s->machine, s->router.blocks[s->block->id].body, &s->dag);
    s->builder.dag = NULL;
}

/* ---- 3. After the blocks ---- */

/* What to insert before, so as to come after a block's selected instructions and ahead of its branch. */
static MirInstruction *end_of_body(const MirBlock *body, const RoutedBlock *routed)
{
    MirInstruction *before = routed->last_selected ? routed->last_selected->next : body->first;
    while (before && before->machine.opcode == M_PHI)
        before = before->next;
    return before;
}

/* A PHI reads only virtual registers. Any other input, such as a constant, is moved into one at the end of
 * the block that it comes from. */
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
    MirBlock *body = &function->blocks.items[from->body];
    mir_insert(body, end_of_body(body, from), move);
    move->origin = origin;
    if (!from->last_selected) /* so that the block's own PHIs are walked over only once */
        from->last_selected = move;
    return copy;
}

/* A value crosses blocks in register parts, and each part of a phi gets a PHI of its own. Its operands are
 * the result, and then a value and a block for each way in. */
static void add_phi_of_part(Selection *s, const IrValue *phi, uint32_t part)
{
    MirFunction *function = s->machine;
    uint32_t input_count = phi->operand_count;
    LiveOut ***live_outs = s->builder.values[phi->id].inputs; /* each input's parts, and then the result's */
    Operand result = live_outs[input_count][part]->operand;
    if (result.kind != OPERAND_VIRTUAL) /* this part needs no register */
        return;

    uint32_t operand_count = 1 + 2 * input_count;
    Operand *operands = ARENA_UNCLEARED(&s->context->scratch, Operand, operand_count);
    operands[0] = result;
    for (uint32_t i = 0; i < input_count; i++) {
        RoutedBlock *from = &s->router.blocks[phi->blocks[i]->id];
        operands[1 + 2 * i] = phi_input(function, from, live_outs[i][part], result, phi->location);
        operands[2 + 2 * i] = mir_block_operand(from->body);
    }
    MirInstruction *instruction = mir_new_instruction(function, M_PHI, operands, operand_count);
    MirBlock *body = &function->blocks.items[s->router.blocks[phi->block->id].body];
    mir_insert(body, body->first, instruction);
    instruction->origin = phi->location;
}

static void add_phis(Selection *s, const IrBlock *block)
{
    for (const IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
        /* Each PHI goes in at the top of the block, so the last part comes first. */
        for (uint32_t part = build_part_types(&s->builder, phi->type).count; part-- > 0;)
            add_phi_of_part(s, phi, part);
    }
}

void isel_connect_blocks(Selection *s)
{
    routing_finish(&s->router);
    ARRAY_EACH (id, s->function->blocks)
        add_phis(s, s->function->blocks.items[id]);
    s->is_complete = true;
}

/* The parts of the scheduler's graph that look beyond one block: the values that go round a loop, and a rough
 * liveness that is good enough to estimate register pressure. */
#include "optimize/schedule_graph.h"

Nesting *schedule_find_nesting(Arena *arena, const MirFunction *function)
{
    Nesting *nesting = ARENA_UNCLEARED(arena, Nesting, function->blocks.count);
    uint32_t innermost = NO_LOOP;
    ARRAY_EACH (block, function->blocks) {
        while (innermost != NO_LOOP && nesting[innermost].last < block)
            innermost = nesting[innermost].outer;
        nesting[block] = (Nesting){.last = block, .outer = innermost};
        const IndexArray *predecessors = &function->blocks.items[block].predecessors;
        ARRAY_EACH (i, *predecessors) {
            if (predecessors->items[i] >= block) {
                innermost = block;
                nesting[block].last = MAX(nesting[block].last, predecessors->items[i]);
            }
        }
        nesting[block].header = innermost;
    }
    return nesting;
}

/* ---- Liveness: a value is taken to be live in every block from its def to its last use ---- */

void schedule_keep_live(const Graph *graph, const Operand *operand, uint32_t block, uint32_t end)
{
    Value *value = &graph->values[operand->index];
    value->live_out |= schedule_subregisters(operand);
    if (block < value->end_block)
        return;
    /* A value that a loop reads but does not define is live all through it. */
    uint32_t loop = graph->nesting[block].header;
    while (loop != NO_LOOP && loop > value->first_block) {
        end = graph->nesting[loop].last + 1;
        loop = graph->nesting[loop].outer;
    }
    value->end_block = end;
}

static void keep_phi_inputs_live(const Graph *graph, const MirBlock *block)
{
    MIR_EACH_INSTRUCTION (phi, block) {
        if (phi->machine.opcode != M_PHI)
            return;
        MIR_EACH_PHI_INPUT (input, &phi->machine)
            schedule_keep_live(graph, input, mir_phi_predecessor(input), mir_phi_predecessor(input) + 1);
    }
}

void schedule_count_live_outs(const Graph *graph, const MirFunction *function)
{
    ARRAY_EACH (block, function->blocks)
        keep_phi_inputs_live(graph, &function->blocks.items[block]);

    /* First each block gets the difference from the block before it, and then those are summed. */
    BlockOrder *blocks = graph->blocks;
    ARRAY_EACH (number, function->registers) {
        const Value *value = &graph->values[number];
        if (value->end_block > value->first_block) {
            int32_t width = (int32_t)bits_count(value->live_out);
            blocks[value->first_block].live_out.registers[value->bank] += width;
            blocks[value->end_block].live_out.registers[value->bank] -= width;
        }
    }
    ARRAY_EACH (block, function->blocks)
        for (unsigned bank = 0; bank < BANK_COUNT; bank++)
            blocks[block + 1].live_out.registers[bank] += blocks[block].live_out.registers[bank];
}

/* ---- Recurrences: a PHI, and the value that replaces it on the next trip ---- */

/* Whether the node only steps a loop's counter, from values that are live anyway. */
static bool is_step(const Graph *graph, const Node *node)
{
    if (node->is_fixed || node->is_load || node->user_count || node->depth)
        return false;
    if (node->end_access == node->first_access)
        return false;
    const Access *last = node->end_access - 1;
    return last->writes && graph->values[last->value].replaced_phi;
}

/* Moves such steps down to the next fixed node, below the old value's readers. */
static void sink_steps(const Graph *graph, const BlockOrder *order)
{
    enum { MOST_STEPS = 8 };
    Node *steps[MOST_STEPS];
    unsigned step_count = 0;
    Node **out = order->nodes;
    for (uint32_t i = 0; i < order->count; i++) {
        Node *node = order->nodes[i];
        if (node->is_fixed) {
            for (unsigned step = 0; step < step_count; step++)
                *out++ = steps[step];
            step_count = 0;
        }
        if (step_count < MOST_STEPS && is_step(graph, node))
            steps[step_count++] = node;
        else
            *out++ = node;
    }
    for (unsigned step = 0; step < step_count; step++)
        *out++ = steps[step];
}

/* Nodes come here from the bottom up, and each one's results come before its sources. */
static void order_before_replacers(Graph *graph, Node *node, uint32_t first_node)
{
    uint32_t number = node->leader;
    bool is_free_copy = node->cycles == 0;
    uint32_t replaced_phi = 0; /* of the node's result */
    for (const Access *access = node->end_access; access != node->first_access;) {
        access--;
        Value *value = &graph->values[access->value];
        if (access->writes) {
            replaced_phi = value->replaced_phi;
            if (replaced_phi && !is_free_copy)
                graph->values[replaced_phi - 1].replacer = number;
        } else if (replaced_phi && is_free_copy && access->value != replaced_phi - 1) {
            value->replaced_phi = replaced_phi; /* the copy will vanish, so its source is the next value */
        } else if (value->replacer >= first_node && value->replacer != number) {
            Node *replacer = &graph->nodes[value->replacer];
            replacer->earlier = schedule_prepend(graph, number, replacer->earlier);
            node->user_count++;
        }
    }
}

void schedule_order_recurrences(Graph *graph, const BlockOrder *order, uint32_t first_node)
{
    sink_steps(graph, order);
    for (uint32_t i = order->count; i--;)
        order_before_replacers(graph, order->nodes[i], first_node);
}

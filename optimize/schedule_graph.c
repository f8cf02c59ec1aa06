/* The scheduler's graph: data dependences, the order of memory accesses, the runs that must stay whole, and a
 * rough liveness between blocks that is good enough to estimate register pressure. */
#include "optimize/schedule.h"

#include "target/timing.h"

/* Memory is split into domains that never overlap: some for each of global memory, LDS and scratch. */
enum { GLOBAL_DOMAINS = 0, LDS_DOMAINS = 1, SCRATCH_DOMAINS = 2, SPACE_COUNT = 3, OBJECT_COUNT = 16 };

typedef struct {
    uint32_t last_store, loads; /* a node, and the list of loads since */
} Domain;

/* A domain starts as a copy of number 0, which only accesses to unknown objects touch. */
typedef struct {
    uint32_t in_use;
    Domain domains[OBJECT_COUNT];
} Space;

typedef struct {
    uint32_t header, last, outer; /* blocks; `outer` is the header of the loop around this one */
} Nesting;

enum { NO_LOOP = UINT32_MAX };

typedef struct {
    Arena *arena;
    const MirFunction *function;
    Graph graph;
    ARRAY(Link) links;
    Nesting *nesting; /* of each block's innermost loop */
    uint32_t block, first_node, node;
    uint32_t leader; /* the node that this one must be merged into, or itself */
    Access *next_access;
    Space spaces[SPACE_COUNT];
    uint32_t writers[REG_COUNT]; /* the last node to write each physical register */
} Builder;

static uint32_t prepend(Builder *b, uint32_t node, uint32_t list)
{
    ARRAY_PUSH(b->arena, b->links, (Link){node, list});
    return b->links.count - 1;
}

static inline void add_order(Builder *b, uint32_t earlier)
{
    Node *node = &b->graph.nodes[b->node], *leader = &b->graph.nodes[b->graph.nodes[earlier].leader];
    if (earlier == NO_NODE || b->links.items[node->earlier].node == leader->leader)
        return;
    node->earlier = prepend(b, leader->leader, node->earlier);
    node->depth = MAX(node->depth, leader->depth);
    leader->user_count++;
}

/* ---- Memory ---- */

static void touch_space(Builder *b, Space *space, unsigned object, bool stores)
{
    unsigned own = object ? 1 + object % (OBJECT_COUNT - 1) : 0;
    if (!(space->in_use >> own & 1))
        space->domains[own] = space->domains[0];
    space->in_use |= 1U << own;
    for (uint32_t left = own ? 1U << own : space->in_use; left; left &= left - 1) {
        Domain *domain = &space->domains[bits_trailing_zeros(left)];
        add_order(b, domain->last_store);
        for (uint32_t load = domain->loads; stores && load; load = b->links.items[load].next)
            add_order(b, b->links.items[load].node);
        *domain =
            stores ? (Domain){b->node, 0} : (Domain){domain->last_store, prepend(b, b->node, domain->loads)};
    }
}

static void order_memory(Builder *b, const MirInstruction *instruction, const InstructionInfo *info)
{
    MirMemory memory = instruction->memory;
    bool orders_all = info->effects & SIDE_EFFECTS || memory.flags & MIR_VOLATILE || memory.ordering;
    if (memory.flags & MIR_INVARIANT && !orders_all)
        return;
    unsigned own = info->format == FORMAT_DS        ? LDS_DOMAINS
                   : info->format == FORMAT_SCRATCH ? SCRATCH_DOMAINS
                                                    : GLOBAL_DOMAINS;
    for (unsigned space = 0; space < SPACE_COUNT; space++)
        if (space == own || orders_all || info->format == FORMAT_FLAT)
            touch_space(b, &b->spaces[space], orders_all ? 0 : memory.object,
                        orders_all || info->effects & STORES);
}

/* Other side effects may change exec or the float mode, and so any instruction's meaning. */
static bool affects_only_memory(const Instruction *machine)
{
    return machine->opcode == M_ATOMIC_FENCE || machine->opcode == M_WAVE_BARRIER ||
           machine->opcode == M_s_barrier || instruction_info(machine)->format >= FORMAT_DS;
}

/* ---- Physical registers ---- */

/* Everything from the register's writer on must be one node. With no writer, the block's start stays. */
static void read_physical(Builder *b, unsigned reg)
{
    bool is_live_in = b->writers[reg] < b->first_node;
    uint32_t leader = is_live_in ? b->first_node : b->graph.nodes[b->writers[reg]].leader;
    b->leader = MIN(b->leader, leader);
    b->graph.nodes[leader].is_fixed |= is_live_in;
}

/* The leader takes over the node's edges, except for those that now lie inside it. */
static void merge_into_leader(Builder *b, const Node *node)
{
    Node *nodes = b->graph.nodes, *leader = &nodes[b->leader];
    leader->latency = MAX(leader->latency, node->latency);
    leader->cycles = (uint8_t)MIN(leader->cycles + node->cycles, UINT8_MAX);
    leader->is_fixed |= node->is_fixed;
    for (Access *access = node->first_access; access < node->end_access; access++) {
        if (access->producer >= b->leader)
            access->producer = NO_NODE;
        else
            leader->depth = MAX(leader->depth, nodes[access->producer].depth + access->latency);
    }
    for (uint32_t link = node->earlier; link; link = b->links.items[link].next) {
        uint32_t earlier = b->links.items[link].node;
        if (earlier < b->leader) {
            leader->earlier = prepend(b, earlier, leader->earlier);
            leader->depth = MAX(leader->depth, nodes[earlier].depth);
        }
    }
}

static void merge_run(Builder *b)
{
    Node *nodes = b->graph.nodes, *leader = &nodes[b->leader];
    for (uint32_t n = b->node; nodes[n].leader != b->leader; nodes[n--].leader = b->leader)
        if (nodes[n].leader == n)
            merge_into_leader(b, &nodes[n]);
    leader->last = nodes[b->node].last;
    leader->end_access = b->next_access;
    leader->user_count = 0;
}

/* Whether it keeps its value over long stretches. Then a read may move freely, and a write may not. */
static bool is_steady(const Builder *b, unsigned reg)
{
    if (reg == REG_STACK_POINTER || reg == REG_FRAME_POINTER)
        return b->function->has_calls || !convention_is_entry(mir_symbol(b->function)->convention);
    return reg >= REG_EXEC_LO && reg < REG_SCC;
}

static void access_physical(Builder *b, unsigned first, unsigned width, bool writes)
{
    for (unsigned reg = first; reg < first + width && first != REG_NULL; reg++) {
        if (is_steady(b, reg))
            b->graph.nodes[b->node].is_fixed |= writes;
        else if (writes)
            b->writers[reg] = b->node;
        else
            read_physical(b, reg);
    }
}

/* ---- Values ---- */

static uint32_t parts_of(const Operand *operand)
{
    return (uint32_t)((UINT64_C(1) << operand->width) - 1) << operand->part;
}

/* A value that a loop reads but does not define is live all through it. */
static void export_value(const Builder *b, const Operand *operand, uint32_t block, uint32_t end)
{
    Value *value = &b->graph.values[operand->index];
    value->exported |= parts_of(operand);
    if (block < value->end_block)
        return;
    for (uint32_t loop = b->nesting[block].header; loop != NO_LOOP && loop > value->first_block;
         loop = b->nesting[loop].outer)
        end = b->nesting[loop].last + 1;
    value->end_block = end;
}

static inline Access read_virtual(const Builder *b, Node *node, const Operand *operand)
{
    uint32_t writer = b->graph.values[operand->index].node;
    if (writer < b->first_node) {
        export_value(b, operand, b->block, b->block);
        return (Access){operand->index, parts_of(operand)};
    }
    Node *nodes = b->graph.nodes, *producer = &nodes[nodes[writer].leader];
    /* A load of one half need not wait for the load of the other. */
    uint16_t latency =
        operand->flags & OPERAND_TIED && node->is_load && nodes[writer].is_load ? 0 : producer->latency;
    producer->user_count++;
    node->depth = MAX(node->depth, producer->depth + latency);
    return (Access){operand->index, parts_of(operand), producer->leader, latency};
}

static inline Access write_virtual(const Builder *b, Node *node, const Operand *operand)
{
    Value *value = &b->graph.values[operand->index];
    if (value->node || value->exported) { /* a lane mask with several defs */
        node->is_fixed = true;
    } else {
        value->node = b->node;
        value->first_block = b->block;
        value->bank = mir_class(b->function, operand->index)->bank;
    }
    return (Access){operand->index, parts_of(operand), .writes = true};
}

static void note_recurrence(const Builder *b, const Instruction *phi)
{
    for (const Operand *input = phi->operands + 1; input < phi->operands + phi->operand_count; input += 2)
        if (input[1].index >= b->block && input->kind == OPERAND_VIRTUAL)
            b->graph.values[input->index].phi = phi->operands[0].index + 1;
}

/* Reads go first, in case a register is both read and written. */
static void add_accesses(Builder *b, Node *node, const Operand *operands, unsigned count)
{
    Access *access = node->first_access;
    bool writes_physical = false;
    for (const Operand *operand = operands + count; operand != operands;) {
        if ((--operand)->kind == OPERAND_VIRTUAL && operand->flags & OPERAND_DEF)
            *access++ = write_virtual(b, node, operand);
        else if (operand->kind == OPERAND_VIRTUAL)
            *access++ = read_virtual(b, node, operand);
        else if (operand->kind == OPERAND_PHYSICAL && operand->flags & OPERAND_DEF)
            writes_physical = true;
        else if (operand->kind == OPERAND_PHYSICAL)
            access_physical(b, operand->index, operand->width, false);
    }
    node->end_access = b->next_access = access;
    for (unsigned i = 0; writes_physical && i < count; i++)
        if (operands[i].kind == OPERAND_PHYSICAL && operands[i].flags & OPERAND_DEF)
            access_physical(b, operands[i].index, operands[i].width, true);
}

static void add_instruction(Builder *b, MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    const InstructionInfo *info = instruction_info(machine);
    uint32_t effects = info->effects, operand_count = machine->operand_count;
    Node *node = &b->graph.nodes[b->leader = ++b->node];
    *node = (Node){instruction, instruction, b->next_access, .leader = b->node};
    if (info->format != FORMAT_PSEUDO ||
        (machine->opcode == M_COPY &&
         mir_bank(b->function, machine->operands) != mir_bank(b->function, machine->operands + 1))) {
        node->cycles = 1;
        node->latency =
            info->result_count ? (uint16_t)target_result_latency(b->function->target, machine) : 0;
        node->is_load = effects & LOADS && info->result_count;
    } else if (machine->opcode == M_PHI) {
        node->is_fixed = true;
        operand_count = 1;
        note_recurrence(b, machine);
    }
    if (effects & (EARLY_CLOBBER | MATRIX | WRITES_EXEC | BRANCHES | ENDS_FLOW | SIDE_EFFECTS)) {
        node->overlap = effects & EARLY_CLOBBER ? machine->operands->width : 0;
        node->accumulates = effects & MATRIX && machine->operands[3].kind == OPERAND_VIRTUAL;
        node->is_fixed = effects & (WRITES_EXEC | BRANCHES | ENDS_FLOW) ||
                         (effects & SIDE_EFFECTS && !affects_only_memory(machine));
    }
    if (effects & READS_SCC)
        read_physical(b, REG_SCC);
    if (effects & READS_VCC)
        read_physical(b, REG_VCC_LO);
    if (effects & READS_M0)
        read_physical(b, REG_M0);
    add_accesses(b, node, machine->operands, operand_count);
    if (effects & WRITES_SCC)
        b->writers[REG_SCC] = b->node;
    if (effects & (LOADS | STORES | SIDE_EFFECTS))
        order_memory(b, instruction, info);
    if (b->leader != b->node)
        merge_run(b);
}

/* ---- Finishing a block ---- */

/* Whether it only steps a loop's counter, from values that are live anyway. */
static bool is_step(const Builder *b, const Node *node)
{
    if (node->is_fixed || node->is_load || node->user_count || node->depth ||
        node->end_access == node->first_access)
        return false;
    const Access *last = node->end_access - 1;
    return last->writes && b->graph.values[last->value].phi;
}

/* Moves such steps down to the next fixed node, below the old value's readers. */
static void sink_steps(const Builder *b, const BlockOrder *order)
{
    enum { MOST_STEPS = 8 };
    Node *steps[MOST_STEPS], **out = order->nodes;
    unsigned step_count = 0;
    for (uint32_t i = 0; i <= order->count; i++) {
        Node *node = i < order->count ? order->nodes[i] : NULL;
        if (!node || node->is_fixed) {
            for (unsigned step = 0; step < step_count; step++)
                *out++ = steps[step];
            step_count = 0;
        }
        if (node)
            *(step_count < MOST_STEPS && is_step(b, node) ? &steps[step_count++] : out++) = node;
    }
}

/* Keeps the readers of a PHI's result ahead of what makes its next value, so the two can share a register. */
static void order_recurrences(Builder *b, const BlockOrder *order)
{
    sink_steps(b, order);
    for (uint32_t i = order->count; i--;) {
        Node *node = order->nodes[i];
        uint32_t n = node->leader, phi = 0;
        for (const Access *access = node->end_access; access != node->first_access;) {
            Value *value = &b->graph.values[(--access)->value];
            if (access->writes) {
                phi = value->phi;
                if (phi && node->cycles)
                    b->graph.values[phi - 1].replacer = n;
            } else if (phi && !node->cycles && access->value != phi - 1) {
                value->phi = phi;
            } else if (value->replacer >= b->first_node && value->replacer != n) {
                node->user_count++;
                b->graph.nodes[value->replacer].earlier =
                    prepend(b, n, b->graph.nodes[value->replacer].earlier);
            }
        }
    }
}

static void add_block(Builder *b, Node **orders)
{
    BlockOrder *order = &b->graph.blocks[b->block];
    b->first_node = b->node + 1;
    *order = (BlockOrder){orders + b->first_node, .first_access = b->next_access};
    for (unsigned space = 0; space < SPACE_COUNT; space++) {
        b->spaces[space].in_use = 1;
        b->spaces[space].domains[0] = (Domain){NO_NODE, 0};
    }
    MIR_EACH_INSTRUCTION (instruction, &b->function->blocks.items[b->block])
        add_instruction(b, instruction);
    order->end_access = b->next_access;

    for (uint32_t n = b->first_node, last = b->node; n <= last; n++)
        if (b->graph.nodes[n].leader == n)
            order->nodes[order->count++] = &b->graph.nodes[n];
    if (b->nesting[b->block].header != NO_LOOP)
        order_recurrences(b, order);
    b->graph.longest_block = MAX(b->graph.longest_block, order->count);
}

/* ---- Between blocks ---- */

static Nesting *find_nesting(Arena *arena, const MirFunction *function)
{
    Nesting *nesting = ARENA_UNCLEARED(arena, Nesting, function->blocks.count);
    uint32_t open = NO_LOOP;
    ARRAY_EACH (block, function->blocks) {
        while (open != NO_LOOP && nesting[open].last < block)
            open = nesting[open].outer;
        nesting[block] = (Nesting){open, block, open};
        const IndexArray *predecessors = &function->blocks.items[block].predecessors;
        ARRAY_EACH (i, *predecessors) {
            if (predecessors->items[i] >= block) {
                open = nesting[block].header = block;
                nesting[block].last = MAX(nesting[block].last, predecessors->items[i]);
            }
        }
    }
    return nesting;
}

static void count_live_outs(const Builder *b)
{
    const MirFunction *function = b->function;
    BlockOrder *blocks = b->graph.blocks;
    ARRAY_EACH (block, function->blocks)
        for (const MirInstruction *phi = function->blocks.items[block].first;
             phi && phi->machine.opcode == M_PHI; phi = phi->next)
            for (const Operand *input = phi->machine.operands + 1;
                 input < phi->machine.operands + phi->machine.operand_count; input += 2)
                export_value(b, input, input[1].index, input[1].index + 1);
    ARRAY_EACH (v, function->registers) {
        const Value *value = &b->graph.values[v];
        if (value->end_block > value->first_block) {
            blocks[value->first_block].live_out.registers[value->bank] +=
                (int32_t)bits_count(value->exported);
            blocks[value->end_block].live_out.registers[value->bank] -= (int32_t)bits_count(value->exported);
        }
    }
    ARRAY_EACH (block, function->blocks)
        for (unsigned bank = 0; bank < BANK_COUNT; bank++)
            blocks[block + 1].live_out.registers[bank] += blocks[block].live_out.registers[bank];
}

Graph schedule_build_graph(Arena *arena, const MirFunction *function)
{
    size_t node_count = 1, operand_count = 0;
    ARRAY_EACH (block, function->blocks) {
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[block]) {
            node_count++;
            operand_count += instruction->machine.operand_count;
        }
    }
    Builder b = {arena,
                 function,
                 {ARENA_UNCLEARED(arena, Node, node_count),
                  .values = ARENA_ARRAY(arena, Value, function->registers.count),
                  .blocks = ARENA_ARRAY(arena, BlockOrder, function->blocks.count + 1)},
                 .nesting = find_nesting(arena, function),
                 .next_access = ARENA_UNCLEARED(arena, Access, operand_count)};
    b.graph.nodes[NO_NODE] = (Node){0};
    prepend(&b, NO_NODE, 0);
    Node **orders = ARENA_UNCLEARED(arena, Node *, node_count);
    for (; b.block < function->blocks.count; b.block++)
        add_block(&b, orders);
    count_live_outs(&b);
    b.graph.links = b.links.items;
    return b.graph;
}

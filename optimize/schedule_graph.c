/* Builds the scheduler's dependence graph in one sweep: data dependences, the order of memory accesses, and
 * the runs that must stay whole. */
#include "optimize/schedule_graph.h"

#include "mir/matrix.h"
#include "target/opcodes.h"
#include "target/timing.h"

/* Memory is divided into spaces, and each of those into *domains*. Two domains never overlap. */
typedef enum { GLOBAL_MEMORY, LDS_MEMORY, SCRATCH_MEMORY, MEMORY_SPACE_COUNT } MemorySpace;

/* The accesses to known objects are spread over the other domains. One to an unknown object touches all. */
enum { UNKNOWN_DOMAIN = 0, DOMAIN_COUNT = 16 };

typedef struct {
    uint32_t last_store; /* a node */
    uint32_t loads;      /* a list of those since */
} Domain;

typedef struct {
    uint32_t in_use; /* a bit for each domain. One starts as a copy of UNKNOWN_DOMAIN. */
    Domain domains[DOMAIN_COUNT];
} Space;

typedef struct {
    const MirFunction *function;
    Graph graph;
    uint32_t block;
    uint32_t first_node; /* of that block */
    uint32_t node;       /* the one being added */
    uint32_t leader;     /* the node that it must be merged into, or itself */
    Access *next_access;
    Space spaces[MEMORY_SPACE_COUNT];
    uint32_t writers[REG_COUNT]; /* the last node to write each physical register */
} Builder;

/* ---- Memory ---- */

/* Makes the node that is being added follow an earlier one. */
static inline void add_order(Builder *b, uint32_t earlier)
{
    if (earlier == NO_NODE)
        return;
    Node *node = &b->graph.nodes[b->node];
    Node *leader = &b->graph.nodes[b->graph.nodes[earlier].leader];
    bool was_just_added = b->graph.links.items[node->earlier].node == leader->leader;
    if (was_just_added)
        return;
    node->earlier = schedule_prepend(&b->graph, leader->leader, node->earlier);
    node->depth = MAX(node->depth, leader->depth);
    leader->user_count++;
}

/* Any access follows the last store, and a store follows the loads too. */
static void touch_domain(Builder *b, Domain *domain, bool stores)
{
    add_order(b, domain->last_store);
    if (!stores) {
        domain->loads = schedule_prepend(&b->graph, b->node, domain->loads);
        return;
    }
    for (uint32_t link = domain->loads; link != END_OF_LIST; link = b->graph.links.items[link].next)
        add_order(b, b->graph.links.items[link].node);
    *domain = (Domain){.last_store = b->node, .loads = END_OF_LIST};
}

/* `object` is 0 if it is unknown. */
static void touch_space(Builder *b, Space *space, unsigned object, bool stores)
{
    uint32_t touched = space->in_use;
    if (object) {
        unsigned domain = 1 + object % (DOMAIN_COUNT - 1);
        touched = 1U << domain;
        if (!(space->in_use & touched))
            space->domains[domain] = space->domains[UNKNOWN_DOMAIN];
        space->in_use |= touched;
    }
    for (; touched; touched &= touched - 1)
        touch_domain(b, &space->domains[bits_trailing_zeros(touched)], stores);
}

static MemorySpace space_of(Format format)
{
    if (format == FORMAT_DS)
        return LDS_MEMORY;
    if (format == FORMAT_SCRATCH)
        return SCRATCH_MEMORY;
    return GLOBAL_MEMORY;
}

static void order_memory(Builder *b, const MirInstruction *instruction, const InstructionInfo *info)
{
    MirMemory memory = instruction->memory;
    bool orders_all = info->effects & SIDE_EFFECTS || memory.flags & MIR_VOLATILE || memory.ordering;
    if (orders_all) /* it counts as a store to anything */
        memory.object = 0;
    else if (memory.flags & MIR_INVARIANT)
        return;
    bool stores = orders_all || info->effects & STORES;
    bool is_in_any_space = orders_all || info->format == FORMAT_FLAT;
    for (MemorySpace space = 0; space < MEMORY_SPACE_COUNT; space++)
        if (is_in_any_space || space == space_of(info->format))
            touch_space(b, &b->spaces[space], memory.object, stores);
}

/* ---- Physical registers ---- */

/* Everything from the register's writer on must be one node. With no writer, the block's start stays. */
static void read_physical(Builder *b, unsigned reg)
{
    uint32_t leader = b->first_node;
    if (b->writers[reg] >= b->first_node)
        leader = b->graph.nodes[b->writers[reg]].leader;
    else
        b->graph.nodes[leader].is_fixed = true;
    b->leader = MIN(b->leader, leader);
}

/* The leader takes over the node's edges, except for those that now lie inside it. */
static void merge_into_leader(Builder *b, const Node *node)
{
    const Node *nodes = b->graph.nodes;
    Node *leader = &b->graph.nodes[b->leader];
    leader->latency = MAX(leader->latency, node->latency);
    leader->cycles = (uint8_t)MIN(leader->cycles + node->cycles, UINT8_MAX);
    if (node->is_fixed)
        leader->is_fixed = true;
    for (Access *access = node->first_access; access < node->end_access; access++) {
        if (access->producer >= b->leader)
            access->producer = NO_NODE;
        else
            leader->depth = MAX(leader->depth, nodes[access->producer].depth + access->latency);
    }
    for (uint32_t link = node->earlier; link != END_OF_LIST; link = b->graph.links.items[link].next) {
        uint32_t earlier = b->graph.links.items[link].node;
        if (earlier < b->leader) {
            leader->earlier = schedule_prepend(&b->graph, earlier, leader->earlier);
            leader->depth = MAX(leader->depth, nodes[earlier].depth);
        }
    }
}

/* Makes one node of all those from the leader to the one being added. */
static void merge_run(Builder *b)
{
    Node *nodes = b->graph.nodes;
    for (uint32_t n = b->node; nodes[n].leader != b->leader; n--) {
        if (nodes[n].leader == n)
            merge_into_leader(b, &nodes[n]);
        nodes[n].leader = b->leader;
    }
    Node *leader = &nodes[b->leader];
    leader->last = nodes[b->node].last;
    leader->end_access = b->next_access;
    leader->user_count = 0;
}

/* Whether the register seldom changes, as exec does. Then a read may move freely, and a write may not. */
static bool is_steady(const Builder *b, unsigned reg)
{
    if (reg == REG_STACK_POINTER || reg == REG_FRAME_POINTER)
        return b->function->has_calls || mir_is_callable(b->function);
    return reg >= REG_EXEC_LO && reg < REG_SCC;
}

static void access_physical(Builder *b, const Operand *operand)
{
    if (operand->index == REG_NULL)
        return;
    bool writes = operand->flags & OPERAND_DEF;
    for (unsigned reg = operand->index; reg < operand->index + operand->width; reg++) {
        if (is_steady(b, reg)) {
            if (writes)
                b->graph.nodes[b->node].is_fixed = true;
        } else if (writes) {
            b->writers[reg] = b->node;
        } else {
            read_physical(b, reg);
        }
    }
}

/* ---- Virtual registers ---- */

static inline Access read_virtual(const Builder *b, Node *node, const Operand *operand)
{
    uint32_t writer = b->graph.values[operand->index].node;
    if (writer < b->first_node) {
        schedule_keep_live(&b->graph, operand, b->block, b->block);
        return (Access){operand->index, schedule_subregisters(operand), NO_NODE};
    }
    Node *nodes = b->graph.nodes;
    Node *producer = &nodes[nodes[writer].leader];
    uint16_t latency = producer->latency;
    /* A load of one half of a register need not wait for the load of the other. */
    if (operand->flags & OPERAND_TIED && node->is_load && nodes[writer].is_load)
        latency = 0;
    producer->user_count++;
    node->depth = MAX(node->depth, producer->depth + latency);
    return (Access){operand->index, schedule_subregisters(operand), producer->leader, latency};
}

static inline Access write_virtual(const Builder *b, Node *node, const Operand *operand)
{
    Value *value = &b->graph.values[operand->index];
    if (value->node || value->live_out) { /* a lane mask with several defs */
        node->is_fixed = true;
    } else {
        value->node = b->node;
        value->first_block = b->block;
        value->bank = mir_class(b->function, operand->index)->bank;
    }
    return (Access){operand->index, schedule_subregisters(operand), .writes = true};
}

/* Adds the first `count` operands. Reads go first, in case a register is both read and written. */
static void add_accesses(Builder *b, Node *node, const Operand *operands, unsigned count)
{
    Access *access = node->first_access;
    bool writes_physical = false;
    for (const Operand *operand = operands + count; operand != operands;) {
        operand--;
        if (operand->kind == OPERAND_VIRTUAL && operand->flags & OPERAND_DEF)
            *access++ = write_virtual(b, node, operand);
        else if (operand->kind == OPERAND_VIRTUAL)
            *access++ = read_virtual(b, node, operand);
        else if (operand->kind == OPERAND_PHYSICAL && operand->flags & OPERAND_DEF)
            writes_physical = true;
        else if (operand->kind == OPERAND_PHYSICAL)
            access_physical(b, operand);
    }
    node->end_access = access;
    b->next_access = access;
    if (!writes_physical)
        return;
    for (unsigned i = 0; i < count; i++)
        if (operands[i].kind == OPERAND_PHYSICAL && operands[i].flags & OPERAND_DEF)
            access_physical(b, &operands[i]);
}

/* ---- Instructions ---- */

static void note_recurrence(const Builder *b, const Instruction *phi)
{
    MIR_EACH_PHI_INPUT (input, phi)
        if (mir_phi_predecessor(input) >= b->block && input->kind == OPERAND_VIRTUAL)
            b->graph.values[input->index].replaced_phi = phi->operands[0].index + 1;
}

/* A copy within one bank is likely to vanish, and other pseudo-instructions cost next to nothing. */
static bool takes_time(const MirFunction *function, const Instruction *machine)
{
    if (instruction_info(machine)->format != FORMAT_PSEUDO)
        return true;
    return machine->opcode == M_COPY &&
           mir_bank(function, &machine->operands[0]) != mir_bank(function, &machine->operands[1]);
}

/* Other side effects may change exec or the float mode, and so any instruction's meaning. */
static bool affects_only_memory(const Instruction *machine)
{
    return machine->opcode == M_ATOMIC_FENCE || machine->opcode == M_WAVE_BARRIER ||
           opcode_is_barrier(machine->opcode) || format_is_vector_io(instruction_info(machine)->format);
}

/* Few instructions have any of these. */
enum {
    BARRIER_EFFECTS = WRITES_EXEC | BRANCHES | ENDS_FLOW,
    RARE_EFFECTS = BARRIER_EFFECTS | SIDE_EFFECTS | EARLY_CLOBBER | MATRIX | READS_SCC | READS_VCC | READS_M0,
};

static void note_rare_effects(Builder *b, Node *node, const Instruction *machine)
{
    uint32_t effects = instruction_info(machine)->effects;
    if (effects & EARLY_CLOBBER && instruction_has_result(machine))
        node->early_clobber = machine->operands[0].width;
    node->accumulates = mir_virtual_accumulator(machine) != NULL;
    if (effects & BARRIER_EFFECTS || (effects & SIDE_EFFECTS && !affects_only_memory(machine)))
        node->is_fixed = true;
    if (effects & READS_SCC)
        read_physical(b, REG_SCC);
    if (effects & READS_VCC)
        read_physical(b, REG_VCC_LO);
    if (effects & READS_M0)
        read_physical(b, REG_M0);
}

static void add_instruction(Builder *b, MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    const InstructionInfo *info = instruction_info(machine);
    uint32_t effects = info->effects;
    uint32_t operand_count = machine->operand_count;
    b->node++;
    b->leader = b->node;
    Node *node = &b->graph.nodes[b->node];
    *node =
        (Node){.first = instruction, .last = instruction, .first_access = b->next_access, .leader = b->node};

    if (takes_time(b->function, machine)) {
        node->cycles = 1;
        if (info->result_count) {
            node->latency = (uint16_t)target_result_latency(b->function->target, machine);
            node->is_load = effects & LOADS;
        }
    } else if (machine->opcode == M_PHI) {
        node->is_fixed = true;
        operand_count = 1; /* its inputs are read in the predecessors */
        note_recurrence(b, machine);
    }
    if (effects & RARE_EFFECTS)
        note_rare_effects(b, node, machine);
    add_accesses(b, node, machine->operands, operand_count);
    if (effects & WRITES_SCC)
        b->writers[REG_SCC] = b->node;
    if (effects & (LOADS | STORES | SIDE_EFFECTS))
        order_memory(b, instruction, info);
    if (b->leader != b->node)
        merge_run(b);
}

/* `orders` has room for every node of the function. */
static void add_block(Builder *b, Node **orders)
{
    BlockOrder *order = &b->graph.blocks[b->block];
    b->first_node = b->node + 1;
    *order = (BlockOrder){.nodes = orders + b->first_node, .first_access = b->next_access};
    for (MemorySpace space = 0; space < MEMORY_SPACE_COUNT; space++) {
        b->spaces[space].in_use = 1U << UNKNOWN_DOMAIN;
        b->spaces[space].domains[UNKNOWN_DOMAIN] = (Domain){NO_NODE, END_OF_LIST};
    }
    MIR_EACH_INSTRUCTION (instruction, &b->function->blocks.items[b->block])
        add_instruction(b, instruction);
    order->end_access = b->next_access;

    for (uint32_t n = b->first_node; n <= b->node; n++)
        if (b->graph.nodes[n].leader == n)
            order->nodes[order->count++] = &b->graph.nodes[n];
    if (b->graph.nesting[b->block].header != NO_LOOP)
        schedule_order_recurrences(&b->graph, order, b->first_node);
    b->graph.longest_block = MAX(b->graph.longest_block, order->count);
}

Graph schedule_build_graph(Arena *arena, const MirFunction *function)
{
    size_t node_count = 1; /* for NO_NODE */
    size_t operand_count = 0;
    ARRAY_EACH (block, function->blocks) {
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[block]) {
            node_count++;
            operand_count += instruction->machine.operand_count;
        }
    }
    Builder b = {.function = function, .graph = {.arena = arena}};
    b.next_access = ARENA_UNCLEARED(arena, Access, operand_count);
    b.graph.nodes = ARENA_UNCLEARED(arena, Node, node_count);
    b.graph.values = ARENA_ARRAY(arena, Value, function->registers.count);
    b.graph.blocks = ARENA_ARRAY(arena, BlockOrder, function->blocks.count + 1);
    b.graph.nesting = schedule_find_nesting(arena, function);
    b.graph.nodes[NO_NODE] = (Node){0};
    schedule_prepend(&b.graph, NO_NODE, END_OF_LIST); /* so that no real link is number END_OF_LIST */

    Node **orders = ARENA_UNCLEARED(arena, Node *, node_count);
    for (b.block = 0; b.block < function->blocks.count; b.block++)
        add_block(&b, orders);
    schedule_count_live_outs(&b.graph, function);
    return b.graph;
}

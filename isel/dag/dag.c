/* The DAG's constructor, which shares nodes, and the sweeps that make up its stages. */
#include "isel/dag/algebra.h"

enum {
    EFFECTS = DAG_IS_EFFECTS,
    ORDERED = DAG_IS_ORDERED,
    VECTOR = DAG_IS_VECTOR,
    CANONICAL = DAG_IS_CANONICAL
};

const uint8_t dag_properties[DAG_OP_COUNT] = {
#define COMMUTES DAG_IS_COMMUTES
#define NODE(name, text, properties) [DAG_##name] = (properties),
#include "isel/dag/nodes.def"
#undef NODE
#undef COMMUTES
};

static bool has_effects(const DagNode *node)
{
    if (node->op == DAG_MACHINE)
        return instruction_table[node->opcode].effects & (STORES | SIDE_EFFECTS) || node->flags & IR_VOLATILE;
    if (node->op == DAG_LOAD)
        return node->memory.machine.ordering != ORDER_NOT_ATOMIC || node->memory.machine.flags & MIR_VOLATILE;
    return dag_properties[node->op] & EFFECTS;
}

static bool is_on_chain(const DagNode *node)
{
    if (node->op == DAG_MACHINE)
        return instruction_table[node->opcode].effects & (LOADS | STORES | SIDE_EFFECTS);
    return dag_properties[node->op] & (EFFECTS | ORDERED);
}

void dag_start(Dag *dag, Context *c, const MirFunction *function, uint32_t block, uint32_t expected)
{
    *dag = (Dag){.context = c,
                 .arena = &c->scratch,
                 .target = function->target,
                 .function = mir_symbol(function),
                 .block = block,
                 .sweep = 1};
    dag->table_size = 1U << bits_length(2 * expected + 8);
    dag->table = ARENA_ARRAY(dag->arena, DagNode *, dag->table_size);
    dag->nodes.capacity = expected + 8;
    dag->nodes.items = ARENA_UNCLEARED(dag->arena, DagNode *, dag->nodes.capacity);
}

/* ---- Sharing ---- */

static bool same_shape(const DagNode *a, const DagNode *b)
{
    if (a->op != b->op || a->immediate != b->immediate || a->type != b->type || a->source != b->source ||
        a->detail != b->detail || a->opcode != b->opcode || a->count != b->count || a->flags != b->flags ||
        a->extra != b->extra)
        return false;
    for (unsigned i = 0; i < a->count; i++)
        if (a->operands[i] != b->operands[i])
            return false;
    return true;
}

static DagNode **find_slot(const Dag *dag, const DagNode *node)
{
    const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = (node->op | node->type << 8 | node->detail << 16) * mixer + node->immediate + node->extra;
    for (unsigned i = 0; i < node->count; i++)
        hash = hash * mixer + node->operands[i]->id;
    hash = (hash ^ hash >> 32) * mixer;
    for (uint32_t slot = (uint32_t)(hash >> 32);; slot++) {
        DagNode **entry = &dag->table[slot & (dag->table_size - 1)];
        if (!*entry || same_shape(*entry, node))
            return entry;
    }
}

static void grow_table(Dag *dag)
{
    DagNode **old = dag->table;
    uint32_t old_size = dag->table_size;
    dag->table_size *= 4;
    dag->table = ARENA_ARRAY(dag->arena, DagNode *, dag->table_size);
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i])
            *find_slot(dag, old[i]) = old[i];
}

/* Puts a node, new or from an earlier sweep, in the current list. */
static DagNode *take(Dag *dag, DagNode *node)
{
    if (node->sweep != dag->sweep) {
        node->sweep = dag->sweep;
        ARRAY_PUSH(dag->arena, dag->nodes, node);
    }
    return node;
}

/* Its facts are left for the caller. */
static DagNode *create(Dag *dag, const DagNode *shape)
{
    DagNode *node = arena_allocate_uncleared(dag->arena, sizeof *node + shape->count * sizeof(DagNode *));
    memcpy(node, shape, offsetof(DagNode, facts));
    node->operands = (DagNode **)(node + 1);
    for (unsigned i = 0; i < shape->count; i++)
        node->operands[i] = shape->operands[i];
    node->reason = shape->reason;
    node->origin = dag->origin;
    node->id = dag->node_count++;
    node->uses = node->sweep = 0;
    node->chain = node->replacement = NULL;
    node->held = (Operand){.kind = OPERAND_NONE};
    node->selected = NULL;
    node->facts_changed = false;
    return node;
}

/* `own` is the shape itself if that is a node already, with its facts up to date. */
static DagNode *fold_or_share(Dag *dag, const DagNode *shape, DagNode *own)
{
    DagNode **slot = NULL;
    if (!is_on_chain(shape)) {
        DagNode *folded = shape->count ? dag_fold(dag, shape) : NULL;
        if (folded)
            return folded;
        if (2 * dag->table_count >= dag->table_size)
            grow_table(dag);
        slot = find_slot(dag, shape);
        if (*slot && (*slot)->sweep != dag->sweep)
            dag_update_facts(*slot); /* this sweep may have changed its operands' */
        if (*slot)
            return take(dag, *slot);
    }
    DagNode *node = own ? own : create(dag, shape);
    if (!own)
        dag_facts(node, &node->facts);
    if (slot && node->facts.max == 0 && node->count)
        return INT(node->type, 0);
    if (slot) {
        *slot = node;
        dag->table_count++;
    }
    return take(dag, node);
}

DagNode *dag_add(Dag *dag, const DagNode *shape)
{
    DagNode *legal = dag->legalize ? dag->legalize(dag, shape) : NULL;
    return legal ? legal : fold_or_share(dag, shape, NULL);
}

/* Half of all requests are for a constant that was asked for a moment ago. */
DagNode *dag_small_constant(Dag *dag, DagType type, uint64_t value)
{
    DagNode **recent =
        &dag->recent_constants[(value * 0x9e3779b1U + type) >> 5 & (COUNT_OF(dag->recent_constants) - 1)];
    bool is_legal = !dag->legalize || type == TYPE_I32 || type == TYPE_I64;
    if (*recent && (*recent)->immediate == value && (*recent)->type == type && is_legal)
        return take(dag, *recent);
    return *recent = dag_add(dag, &(DagNode){.op = DAG_CONSTANT, .type = type, .immediate = value});
}

DagNode *dag_from_home(Dag *dag, Home *home)
{
    if (home->operand.kind == OPERAND_IMMEDIATE)
        return INT(home->type, home->operand.immediate);
    if (home->operand.kind == OPERAND_NONE)
        return dag_undef(dag, home->type);
    if (home->read_in != dag->block + 1) {
        home->read_in = dag->block + 1;
        home->reader =
            take(dag, create(dag, &(DagNode){.op = DAG_COPY_FROM_HOME, .type = home->type, .home = home}));
        home->reader->facts = home->facts;
    }
    return home->reader;
}

/* ---- Sweeps ---- */

void dag_prune(Dag *dag)
{
    DagNode **nodes = dag->nodes.items;
    ARRAY_EACH (i, dag->nodes) {
        nodes[i]->uses = 0;
        nodes[i]->facts_changed = false;
    }
    uint32_t first = dag->nodes.count;
    DagNode *later = NULL;
    for (uint32_t i = dag->nodes.count; i--;) {
        DagNode *node = nodes[i];
        if (!node->uses && !has_effects(node))
            continue;
        for (unsigned k = 0; k < node->count; k++)
            node->operands[k]->uses++;
        if (is_on_chain(node)) {
            if (later)
                later->chain = node;
            node->chain = NULL;
            later = node;
        }
        nodes[--first] = node;
    }
    dag->nodes.items += first;
    dag->nodes.count -= first;
    dag->nodes.capacity -= first;
}

/* The node is changed in place, so its users need another look only if its facts change. */
static DagNode *rewrite(Dag *dag, DagNode *node, DagRule *rule)
{
    bool changed = false;
    for (unsigned i = 0; i < node->count; i++) {
        DagNode *operand = node->operands[i];
        changed |= operand->replacement != operand || operand->facts_changed;
        node->operands[i] = operand->replacement;
    }
    if (changed)
        dag_update_facts(node);
    DagNode *rewritten = rule(dag, node);
    return rewritten ? rewritten : changed ? fold_or_share(dag, node, node) : take(dag, node);
}

void dag_sweep(Dag *dag, DagRule *rule)
{
    DagNode **old = dag->nodes.items;
    uint32_t count = dag->nodes.count;
    dag->sweep++;
    dag->nodes.count = 0;
    dag->nodes.capacity = count + count / 2 + 8;
    dag->nodes.items = ARENA_UNCLEARED(dag->arena, DagNode *, dag->nodes.capacity);
    for (uint32_t i = 0; i < count; i++) {
        DagNode *node = old[i];
        dag->origin = node->origin;
        DagNode *replacement = rewrite(dag, node, rule);
        if (replacement != node)
            replacement->uses += node->uses; /* an estimate, for the rules of later nodes */
        node->replacement = replacement;
    }
    dag_prune(dag);
}

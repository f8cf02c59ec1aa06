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

static inline uint8_t ordering_of(const DagNode *node)
{
    if (node->op == DAG_MACHINE) {
        uint32_t effects = instruction_table[node->opcode].effects;
        return (effects & (LOADS | STORES | SIDE_EFFECTS) ? ORDERED : 0) |
               (effects & (STORES | SIDE_EFFECTS) || node->flags & IR_VOLATILE ? EFFECTS : 0);
    }
    if (!(dag_properties[node->op] & (EFFECTS | ORDERED)))
        return 0;
    bool is_plain_load = node->op == DAG_LOAD && node->memory.machine.ordering == ORDER_NOT_ATOMIC &&
                         !(node->memory.machine.flags & MIR_VOLATILE);
    return is_plain_load ? ORDERED : EFFECTS | ORDERED;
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

static inline bool same_shape(const DagNode *a, const DagNode *b)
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

static inline DagNode **find_slot(const Dag *dag, const DagNode *node)
{
    const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = (node->op | node->type << 8 | node->detail << 16) * mixer + node->immediate + node->extra;
    for (size_t i = 0; i < node->count; i++)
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

/* The slot that has a node of this shape, or else the empty one for it. */
static inline DagNode **look_up(Dag *dag, const DagNode *shape)
{
    if (2 * dag->table_count >= dag->table_size)
        grow_table(dag);
    return find_slot(dag, shape);
}

/* Puts a node, new or from an earlier sweep, in the current list. */
static inline DagNode *take(Dag *dag, DagNode *node)
{
    if (node->sweep != dag->sweep) {
        node->sweep = dag->sweep;
        ARRAY_PUSH(dag->arena, dag->nodes, node);
    }
    return node;
}

/* Its facts are left for the caller. */
static inline DagNode *create(Dag *dag, const DagNode *shape, uint8_t ordering)
{
    size_t count = shape->count;
    DagNode *node = arena_allocate_uncleared(dag->arena, sizeof *node + count * sizeof(DagNode *));
    DagNode **operands = (DagNode **)(node + 1);
    memcpy(node, shape, offsetof(DagNode, facts));
    memset(&node->uses, 0, sizeof *node - offsetof(DagNode, uses));
    node->operands = operands;
    node->reason = shape->reason;
    node->origin = dag->origin;
    node->id = dag->node_count++;
    node->ordering = ordering;
    for (size_t i = 0; i < count; i++)
        operands[i] = shape->operands[i];
    return node;
}

/* `own` is the shape itself if that is a node already, legal and with its facts up to date. */
static DagNode *construct(Dag *dag, const DagNode *shape, DagNode *own)
{
    DagNode *legal = dag->legalize && !own ? dag->legalize(dag, shape) : NULL;
    if (legal)
        return legal;
    DagNode **slot = NULL;
    uint8_t ordering = ordering_of(shape);
    if (!(ordering & ORDERED)) {
        DagNode *folded = shape->count ? dag_fold(dag, shape) : NULL;
        if (folded)
            return folded;
        slot = look_up(dag, shape);
        if (*slot && (*slot)->sweep != dag->sweep)
            dag_update_facts(*slot); /* this sweep may have changed its operands' */
        if (*slot)
            return take(dag, *slot);
    }
    DagNode *node = own ? own : create(dag, shape, ordering);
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
    return construct(dag, shape, NULL);
}

/* dag_add, less what a constant does not need. */
DagNode *dag_add_constant(Dag *dag, DagType type, uint64_t value)
{
    DagNode shape;
    dag_shape(&shape, DAG_CONSTANT, type, NULL, 0)->immediate = value;
    if (dag->legalize && type != TYPE_I32 && type != TYPE_I64)
        return dag_add(dag, &shape);
    DagNode **slot = look_up(dag, &shape);
    if (!*slot) {
        *slot = create(dag, &shape, 0);
        (*slot)->facts = dag_constant_facts(type, value);
        dag->table_count++;
    }
    return take(dag, *slot);
}

DagNode *dag_from_home(Dag *dag, Home *home)
{
    if (home->operand.kind == OPERAND_IMMEDIATE)
        return INT(home->type, home->operand.immediate);
    if (home->operand.kind == OPERAND_NONE)
        return dag_undef(dag, home->type);
    if (home->read_in != dag->block + 1) {
        home->read_in = dag->block + 1;
        DagNode shape;
        dag_shape(&shape, DAG_COPY_FROM_HOME, home->type, NULL, 0)->home = home;
        home->reader = take(dag, create(dag, &shape, 0));
        home->reader->facts = home->facts;
    }
    return home->reader;
}

/* ---- Sweeps ---- */

void dag_prune(Dag *dag)
{
    DagNode **nodes = dag->nodes.items;
    uint32_t first = dag->nodes.count;
    DagNode *later = NULL;
    for (uint32_t i = dag->nodes.count; i--;) {
        DagNode *node = nodes[i];
        node->uses = node->new_uses; /* its users come after it, so all have been seen */
        node->new_uses = 0;
        node->facts_changed = false;
        if (!node->uses && !(node->ordering & EFFECTS))
            continue;
        for (size_t k = node->count; k--;)
            node->operands[k]->new_uses++;
        if (node->ordering & ORDERED) {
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
    for (size_t i = node->count; i--;) {
        const DagNode *operand = node->operands[i];
        if (operand->replacement != operand || operand->facts_changed) {
            node->operands[i] = operand->replacement;
            changed = true;
        }
    }
    if (changed)
        dag_update_facts(node);
    DagNode *rewritten = rule(dag, node);
    return rewritten ? rewritten : changed ? construct(dag, node, node) : take(dag, node);
}

void dag_sweep(Dag *dag, DagRule *rule)
{
    DagNode **old = dag->nodes.items;
    uint32_t count = dag->nodes.count;
    bool has_replaced = false;
    dag->sweep++;
    dag->nodes.count = 0;
    dag->nodes.capacity = count + count / 2 + 8;
    dag->nodes.items = ARENA_UNCLEARED(dag->arena, DagNode *, dag->nodes.capacity);
    for (uint32_t i = 0; i < count; i++) {
        DagNode *node = old[i];
        dag->origin = node->origin;
        DagNode *replacement = rewrite(dag, node, rule);
        if (replacement != node) {
            replacement->uses += node->uses; /* an estimate, for the rules of later nodes */
            has_replaced = true;
        }
        node->replacement = replacement;
    }
    if (has_replaced || dag->nodes.count != count)
        dag_prune(dag);
}

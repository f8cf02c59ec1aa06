/* Making nodes, and sweeping over them.
 *
 * Every node comes from one constructor, which first tries to avoid making it. It folds what it can (x + 0 is
 * x), and then looks the shape up in a hash table of the nodes so far. That is hash consing, also known as
 * local value numbering: equal computations share one node, so they are done once, and two values are
 * compared by comparing two pointers.
 *
 * A sweep rewrites the DAG. Nodes do not know their users, so none is ever replaced in all its users at once.
 * The sweep notes the replacement in the old node, and each user picks it up when its own turn comes. */
#include "isel/dag/algebra.h"

enum { SPARE_NODES = 8 };

/* Starts a new list, and leaves the old one as it is. */
static void start_list(Dag *dag, uint32_t expected)
{
    dag->sweep++;
    dag->nodes.count = 0;
    dag->nodes.capacity = expected + SPARE_NODES;
    dag->nodes.items = ARENA_UNCLEARED(dag->arena, DagNode *, dag->nodes.capacity);
}

void dag_start(Dag *dag, Context *c, const MirFunction *function, uint32_t block, uint32_t expected)
{
    *dag = (Dag){
        .context = c,
        .arena = &c->scratch,
        .target = function->target,
        .function = mir_symbol(function),
        .block = block,
    };
    dag->table_size = 1U << bits_length(2 * expected + SPARE_NODES);
    dag->table = ARENA_ARRAY(dag->arena, DagNode *, dag->table_size);
    start_list(dag, expected);
}

/* ---- The hash table: open addressing with linear probing, and a size that is a power of two ---- */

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

static inline uint32_t hash_shape(const DagNode *shape)
{
    const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15); /* 2^64 over the golden ratio */
    unsigned row = shape->op - 1U;                       /* in nodes.def */
    uint64_t hash = row | shape->type << 8 | shape->detail << 16;
    hash = hash * mixer + shape->immediate + shape->extra;
    for (size_t i = 0; i < shape->count; i++)
        hash = hash * mixer + shape->operands[i]->id;
    hash = (hash ^ hash >> 32) * mixer;
    return (uint32_t)(hash >> 32);
}

/* The slot that holds the node of this shape, or else the empty slot where it belongs. */
static inline DagNode **find_slot(const Dag *dag, const DagNode *shape)
{
    for (uint32_t index = hash_shape(shape);; index++) {
        DagNode **slot = &dag->table[index & (dag->table_size - 1)];
        if (!*slot || same_shape(*slot, shape))
            return slot;
    }
}

static void grow_table(Dag *dag)
{
    DagNode **old_table = dag->table;
    uint32_t old_size = dag->table_size;
    dag->table_size *= 4;
    dag->table = ARENA_ARRAY(dag->arena, DagNode *, dag->table_size);
    for (uint32_t i = 0; i < old_size; i++)
        if (old_table[i])
            *find_slot(dag, old_table[i]) = old_table[i];
}

/* The same as find_slot, but first makes sure that the table is less than half full. */
static inline DagNode **look_up(Dag *dag, const DagNode *shape)
{
    if (2 * dag->table_count >= dag->table_size)
        grow_table(dag);
    return find_slot(dag, shape);
}

static inline void fill_slot(Dag *dag, DagNode **slot, DagNode *node)
{
    *slot = node;
    dag->table_count++;
}

/* ---- The constructor ---- */

/* Whether the node is on the chain, and whether it must stay even if nothing uses it. */
static inline uint8_t ordering_of(const DagNode *node)
{
    if (node->op == DAG_MACHINE) {
        uint32_t effects = instruction_table[node->opcode].effects;
        uint8_t ordering = 0;
        if (effects & (LOADS | STORES | SIDE_EFFECTS))
            ordering |= DAG_IS_ORDERED;
        if (effects & (STORES | SIDE_EFFECTS) || node->flags & (IR_VOLATILE | DAG_MUST_RUN))
            ordering |= DAG_IS_EFFECT;
        return ordering;
    }
    if (!dag_op_is(node->op, DAG_IS_EFFECT | DAG_IS_ORDERED))
        return 0;
    if (node->op == DAG_LOAD && dag_is_plain_access(node))
        return DAG_IS_ORDERED;
    return DAG_IS_ORDERED | DAG_IS_EFFECT;
}

/* A new node of that shape, which is not analyzed yet and in no list. Its operands lie just behind it. */
static inline DagNode *allocate(Dag *dag, const DagNode *shape, uint8_t ordering)
{
    size_t count = shape->count;
    DagNode *node = arena_allocate_uncleared(dag->arena, sizeof *node + count * sizeof(DagNode *));
    DagNode **operands = (DagNode **)(node + 1);
    memcpy(node, shape, offsetof(DagNode, known));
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

static inline void analyze(const Dag *dag, DagNode *node)
{
    dag_find_known_bits(node, &node->known);
    dag_choose_bank(dag->target, node);
}

/* For a node whose operands have changed. If it changes in turn, its users will need another look. */
static void reanalyze(const Dag *dag, DagNode *node)
{
    KnownBits old = node->known;
    bool was_divergent = node->divergent;
    bool was_in_vector_bank = node->in_vector_bank;
    analyze(dag, node);
    if (node->known.max != old.max || node->known.may_be_one != old.may_be_one ||
        node->known.sign_bits != old.sign_bits || node->divergent != was_divergent ||
        node->in_vector_bank != was_in_vector_bank)
        node->reanalyzed = true;
}

/* Puts a node, new or from an earlier sweep, at the end of the current list, unless it is in it already. */
static inline DagNode *append(Dag *dag, DagNode *node)
{
    if (node->sweep != dag->sweep) {
        node->sweep = dag->sweep;
        ARRAY_PUSH(dag->arena, dag->nodes, node);
    }
    return node;
}

/* Gives the node for a shape. `own` is NULL for a new shape. In a sweep it is the shape itself: an old node
 * whose operands have changed, which is legal and analyzed already, and is kept if nothing simpler or equal
 * turns up. */
static DagNode *construct(Dag *dag, const DagNode *shape, DagNode *own)
{
    if (dag->legalize && !own) {
        DagNode *legal = dag->legalize(dag, shape);
        if (legal)
            return legal;
    }

    /* A node on the chain is never shared: two loads of one address may give different values. */
    uint8_t ordering = ordering_of(shape);
    DagNode **slot = NULL;
    if (!(ordering & DAG_IS_ORDERED)) {
        DagNode *folded = shape->count > 0 ? dag_fold(dag, shape) : NULL;
        if (folded)
            return folded;
        slot = look_up(dag, shape);
        DagNode *equal = *slot;
        if (equal) {
            /* If it is from an earlier sweep, this one may have changed its operands. */
            if (equal->sweep != dag->sweep)
                reanalyze(dag, equal);
            return append(dag, equal);
        }
    }

    DagNode *node = own;
    if (!node) {
        node = allocate(dag, shape, ordering);
        analyze(dag, node);
    }
    if (slot) {
        bool is_always_zero = node->known.max == 0 && node->count > 0;
        if (is_always_zero)
            return INT(node->type, 0);
        fill_slot(dag, slot, node);
    }
    return append(dag, node);
}

DagNode *dag_add(Dag *dag, const DagNode *shape)
{
    if (shape->op == DAG_INVALID)
        dag_cannot_select(dag->context, dag->origin, shape);
    return construct(dag, shape, NULL);
}

/* Constants are the commonest nodes, so they skip the steps of dag_add that they do not need. */
DagNode *dag_add_constant(Dag *dag, DagType type, uint64_t value)
{
    DagNode shape;
    dag_shape(&shape, DAG_CONSTANT, type, NULL, 0);
    shape.immediate = value;
    bool may_be_illegal = type != TYPE_I32 && type != TYPE_I64;
    if (dag->legalize && may_be_illegal)
        return dag_add(dag, &shape);
    DagNode **slot = look_up(dag, &shape);
    if (!*slot) {
        DagNode *node = allocate(dag, &shape, 0);
        node->known = dag_constant_bits(type, value);
        fill_slot(dag, slot, node);
    }
    return append(dag, *slot);
}

/* The live-out value itself remembers the node that reads it, so the hash table is not needed. */
DagNode *dag_from_live_out(Dag *dag, LiveOut *live_out)
{
    if (live_out->operand.kind == OPERAND_IMMEDIATE)
        return INT(live_out->type, live_out->operand.immediate);
    if (live_out->operand.kind == OPERAND_NONE)
        return dag_undef(dag, live_out->type);
    if (live_out->read_in == dag->block + 1)
        return live_out->reader;

    DagNode shape;
    dag_shape(&shape, DAG_COPY_FROM_LIVE_OUT, live_out->type, NULL, 0);
    shape.live_out = live_out;
    DagNode *reader = allocate(dag, &shape, 0);
    reader->known = live_out->known;
    reader->divergent = live_out->divergent;
    reader->in_vector_bank = live_out->in_vector_bank;
    live_out->read_in = dag->block + 1;
    live_out->reader = reader;
    return append(dag, reader);
}

/* ---- Sweeps ---- */

/* The walk goes backwards, so it meets each node after all of its users, and knows by then if it has any.
 * The nodes that stay are packed against the end of the list, and the chain is linked through them. */
void dag_prune(Dag *dag)
{
    DagNode **nodes = dag->nodes.items;
    uint32_t first_kept = dag->nodes.count;
    DagNode *next_on_chain = NULL;
    for (uint32_t i = dag->nodes.count; i--;) {
        DagNode *node = nodes[i];
        node->uses = node->new_uses;
        node->new_uses = 0;
        node->reanalyzed = false;
        bool is_dead = node->uses == 0 && !(node->ordering & DAG_IS_EFFECT);
        if (is_dead)
            continue;
        for (size_t k = node->count; k--;)
            node->operands[k]->new_uses++;
        if (node->ordering & DAG_IS_ORDERED) {
            if (next_on_chain)
                next_on_chain->chain = node;
            node->chain = NULL;
            next_on_chain = node;
        }
        first_kept--;
        nodes[first_kept] = node;
    }
    dag->nodes.items += first_kept;
    dag->nodes.count -= first_kept;
    dag->nodes.capacity -= first_kept;
}

/* Points the node at the replacements of its operands. Returns whether any is new, or better known.
 * Its slot in the hash table stays where its old shape put it. That may cost a chance to share, but no more,
 * since a lookup compares whole shapes. */
static inline bool update_operands(DagNode *node)
{
    bool changed = false;
    for (size_t i = node->count; i--;) {
        const DagNode *operand = node->operands[i];
        if (operand->replacement != operand || operand->reanalyzed) {
            node->operands[i] = operand->replacement;
            changed = true;
        }
    }
    return changed;
}

/* Gives what stands for the node in the new list. */
static DagNode *rewrite(Dag *dag, DagNode *node, DagRule *rule)
{
    bool changed = update_operands(node);
    if (changed)
        reanalyze(dag, node);
    DagNode *rewritten = rule(dag, node);
    if (rewritten)
        return rewritten;
    if (changed) /* with its new operands it may fold, or equal another node */
        return construct(dag, node, node);
    return append(dag, node);
}

void dag_sweep(Dag *dag, DagRule *rule)
{
    DagNode **old_nodes = dag->nodes.items;
    uint32_t old_count = dag->nodes.count;
    bool has_replaced = false;
    start_list(dag, old_count + old_count / 2);
    for (uint32_t i = 0; i < old_count; i++) {
        DagNode *node = old_nodes[i];
        dag->origin = node->origin;
        DagNode *replacement = rewrite(dag, node, rule);
        if (replacement != node) {
            replacement->uses += node->uses; /* an estimate for later rules, until the DAG is pruned */
            has_replaced = true;
        }
        node->replacement = replacement;
    }
    if (has_replaced || dag->nodes.count != old_count)
        dag_prune(dag);
}

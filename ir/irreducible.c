/* Cycles with several entries become loops. Every edge to one of the entries goes to a new header instead,
 * and brings a number that says which entry it meant.
 *
 *     start -> A, B                 start -> H(0), H(1)
 *     A -> B                  =>    H(n): switch n to A, B
 *     B -> A                        A -> H(1);  B -> H(0)
 *
 * The entries of such a cycle are siblings in the dominator tree. So the cycles are the strongly connected
 * components of the graph that has an edge from A to its sibling B when a block under A branches to B. */
#include "ir/edit.h"

/* By block: the siblings that have an edge to it. */
static IndexArray *find_sibling_edges(Arena *arena, const IrFunction *function, const IrDominators *tree)
{
    IndexArray *sources = ARENA_ARRAY(arena, IndexArray, tree->count);
    uint32_t *depth = ARENA_ARRAY(arena, uint32_t, tree->count);
    uint32_t *path = ARENA_ARRAY(arena, uint32_t, tree->count); /* by depth, down to the current block */
    for (uint32_t i = 1; i < tree->count; i++)
        depth[tree->order[i]] = depth[tree->parent[tree->order[i]]] + 1;
    for (uint32_t i = 0; i < tree->count; i++) {
        const IrBlock *block = function->blocks.items[tree->preorder[i]];
        path[depth[block->id]] = block->id;
        for (uint32_t j = 0; j < ir_successor_count(block); j++) {
            uint32_t target = block->last->blocks[j]->id;
            if (tree->parent[target] != block->id)
                ARRAY_PUSH(arena, sources[target], path[depth[target]]);
        }
    }
    return sources;
}

/* A phi of the header for the edge from predecessor `index`. The entries share them, as only one is meant. */
static IrValue *find_free_phi(IrFunction *function, IrBlock *header, uint32_t index, const IrType *type)
{
    for (IrValue *phi = header->first; phi->op == IR_PHI; phi = phi->next)
        if (phi->type == type && !phi->operands[index])
            return phi;
    return ir_add_phi(function, header, type);
}

/* Gives each edge into the entry a block of its own, which jumps to the header instead. Such a block is laid
 * out next to the edge's source, so its lanes need no mask to wait in for long. */
static void redirect_edges(IrFunction *function, IrBlock *entry, IrBlock *header)
{
    ARRAY_EACH (i, entry->predecessors) {
        IrBlock *edge = ir_new_block(function, (String){0}, entry->location);
        ir_append_branch(function, edge, NULL, header, NULL, entry->location);
        ARRAY_PUSH(function->arena, header->predecessors, edge);
        const IrBlock *from = entry->predecessors.items[i];
        for (uint32_t j = 0; j < ir_successor_count(from); j++)
            if (from->last->blocks[j] == entry)
                from->last->blocks[j] = edge;
    }
}

/* The entry's phis get their values by way of the header, whose edges from `first_edge` on are meant for it.
 */
static void carry_phis(IrFunction *function, IrBlock *header, IrBlock *entry, uint32_t first_edge)
{
    for (IrValue *phi = entry->first; phi->op == IR_PHI; phi = phi->next) {
        IrValue *carrier = find_free_phi(function, header, first_edge, phi->type);
        memcpy(carrier->operands + first_edge, phi->operands, phi->operand_count * sizeof(IrValue *));
        phi->operands[0] = carrier;
        phi->blocks[0] = header;
        phi->operand_count = 1;
    }
}

static void add_header(IrFunction *function, IndexArray entries)
{
    const IrModule *module = function->module;
    Location location = function->blocks.items[entries.items[0]]->location;
    IrBlock *header = ir_new_block(function, (String){0}, location);
    IrValue *dispatch =
        ir_new_instruction(function, IR_SWITCH, module->void_type, location, entries.count + 1, NULL);
    ir_insert(header, NULL, dispatch);
    ARRAY_EACH (i, entries) {
        IrBlock *entry = function->blocks.items[entries.items[i]];
        dispatch->blocks[i + 1] = entry;
        redirect_edges(function, entry, header);
    }
    IrValue *choice = ir_add_phi(function, header, module->i32);
    dispatch->operands[0] = choice;
    dispatch->blocks[0] = dispatch->blocks[entries.count]; /* the last entry is the default */

    uint32_t edge = 0;
    ARRAY_EACH (i, entries) {
        IrBlock *entry = dispatch->blocks[i + 1]; /* it still lists its old predecessors */
        IrValue *number = ir_constant(function->arena, module->i32, i);
        dispatch->operands[i + 1] = number;
        ARRAY_EACH (j, entry->predecessors)
            choice->operands[edge + j] = number;
        carry_phis(function, header, entry, edge);
        edge += entry->predecessors.count;
    }
    for (IrValue *phi = header->first; phi->op == IR_PHI; phi = phi->next)
        ARRAY_EACH (i, header->predecessors)
            if (!phi->operands[i])
                phi->operands[i] = ir_poison(function->arena, phi->type);
}

/* Kosaraju's algorithm: in reverse postorder, what a backward search newly finds is one component. */
void ir_make_reducible(Context *c, IrFunction *function, const IrDominators *tree)
{
    const IndexArray *sources = find_sibling_edges(&c->scratch, function, tree);
    bool *found = ARENA_ARRAY(&c->scratch, bool, tree->count);
    IndexArray component = {0};
    for (uint32_t i = 0; i < tree->count; i++) {
        if (found[tree->order[i]])
            continue;
        found[tree->order[i]] = true;
        component.count = 0;
        ARRAY_PUSH(&c->scratch, component, tree->order[i]);
        ARRAY_EACH (j, component) {
            IndexArray siblings = sources[component.items[j]];
            ARRAY_EACH (k, siblings) {
                if (!found[siblings.items[k]])
                    ARRAY_PUSH(&c->scratch, component, siblings.items[k]);
                found[siblings.items[k]] = true;
            }
        }
        if (component.count > 1)
            add_header(function, component);
    }
    ir_prune_blocks(c, function);
    ir_lower_switches(c, function);
}

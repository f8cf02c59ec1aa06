/* From variables in memory to SSA values, by the method of Cytron and others: a phi goes wherever the reach
 * of a store ends, and a walk down the dominator tree then knows what each load reads.
 * Leaves: the new phis' entries in any order. Some phis may be dead. */
#include "ir/prepare/prepare.h"

/* Phis can grow as variables times blocks. Past this many entries, variables stay in memory. */
enum { MOST_ENTRIES = 1 << 20 };

typedef struct {
    const IrValue *alloca;
    IndexArray stores; /* the blocks that have one */
    IndexArray loads;  /* the blocks that read it before they write it */
    IrValue *current;
} Variable;

typedef struct {
    Variable *variable;
    IrValue *value;
    uint32_t block;
} Binding;

typedef ARRAY(Binding) BindingArray;

typedef struct {
    Arena *arena;
    IrFunction *function;
    const IrDominators *tree;
    Variable **variables; /* by alloca */
    BindingArray *phis;   /* by block */
    BindingArray hidden;  /* a stack of the values that stores have hidden */
} Builder;

static Variable *accessed_by(const Builder *b, const IrValue *value)
{
    if (value->op != IR_LOAD && value->op != IR_STORE)
        return NULL;
    const IrValue *pointer = ir_address_of(value);
    return pointer->op == IR_ALLOCA ? b->variables[pointer->id] : NULL;
}

static void find_accesses(const Builder *b)
{
    ARRAY_EACH (id, b->function->blocks) {
        IR_EACH_VALUE (value, b->function->blocks.items[id]) {
            Variable *variable = accessed_by(b, value);
            if (!variable || (variable->stores.count && ARRAY_LAST(variable->stores) == id))
                continue;
            if (value->op == IR_STORE)
                ARRAY_PUSH(b->arena, variable->stores, id);
            else
                ARRAY_PUSH(b->arena, variable->loads, id);
        }
    }
}

/* By block, its *dominance frontier*: the first blocks after it that it does not strictly dominate. A join is
 * in the frontier of each block on the way up the tree from a predecessor to the join's own parent. */
static IndexArray *find_frontiers(const Builder *b)
{
    const uint32_t *parent = b->tree->parent;
    IndexArray *frontiers = ARENA_ARRAY(b->arena, IndexArray, b->tree->count);
    ARRAY_EACH (join, b->function->blocks) {
        const IrBlockArray *predecessors = &b->function->blocks.items[join]->predecessors;
        ARRAY_EACH (i, *predecessors) {
            for (uint32_t id = predecessors->items[i]->id; id != parent[join]; id = parent[id]) {
                if (frontiers[id].count && ARRAY_LAST(frontiers[id]) == join)
                    break; /* another predecessor has been the rest of the way */
                ARRAY_PUSH(b->arena, frontiers[id], join);
            }
        }
    }
    return frontiers;
}

/* Most variables are read only where they are written, or are written in one block that comes before all
 * reads. */
static bool needs_phis(const Builder *b, const Variable *variable)
{
    ARRAY_EACH (i, variable->loads) {
        uint32_t load = variable->loads.items[i];
        if (variable->stores.count != 1 || variable->stores.items[0] == load ||
            !ir_dominates(b->tree, variable->stores.items[0], load))
            return true;
    }
    return false;
}

/* Gives how many entries they have. */
static uint64_t place_phis(const Builder *b, const IndexArray *frontiers, Variable *variable)
{
    uint64_t entries = 0;
    while (variable->stores.count) {
        IndexArray frontier = frontiers[ARRAY_POP(variable->stores)];
        ARRAY_EACH (i, frontier) {
            uint32_t join = frontier.items[i];
            if (b->phis[join].count && ARRAY_LAST(b->phis[join]).variable == variable)
                continue;
            IrValue *phi =
                ir_add_phi(b->function, b->function->blocks.items[join], variable->alloca->memory.type);
            phi->name = variable->alloca->name;
            entries += phi->operand_count;
            phi->operand_count = 0;
            ARRAY_PUSH(b->arena, b->phis[join], (Binding){variable, phi});
            ARRAY_PUSH(b->arena, variable->stores, join);
        }
    }
    return entries;
}

static void assign(Builder *b, Variable *variable, IrValue *value, const IrBlock *block)
{
    ARRAY_PUSH(b->arena, b->hidden, (Binding){variable, variable->current, block->id});
    variable->current = value;
}

static void rename_block(Builder *b, IrBlock *block)
{
    while (b->hidden.count && !ir_dominates(b->tree, ARRAY_LAST(b->hidden).block, block->id)) {
        Binding old = ARRAY_POP(b->hidden);
        old.variable->current = old.value;
    }
    ARRAY_EACH (i, b->phis[block->id])
        assign(b, b->phis[block->id].items[i].variable, b->phis[block->id].items[i].value, block);
    IR_EACH_VALUE (value, block) {
        Variable *variable = accessed_by(b, value);
        if (variable && value->op == IR_STORE)
            assign(b, variable, value->operands[0], block);
        if (variable)
            ir_replace(value, variable->current);
    }
    for (uint32_t i = 0; i < ir_successor_count(block); i++) {
        BindingArray phis = b->phis[block->last->blocks[i]->id];
        ARRAY_EACH (j, phis) {
            IrValue *phi = phis.items[j].value;
            if (phi->operand_count && phi->blocks[phi->operand_count - 1] == block)
                break;
            phi->blocks[phi->operand_count] = block;
            phi->operands[phi->operand_count++] = phis.items[j].variable->current;
        }
    }
}

void ir_build_ssa(Context *c, IrFunction *function, const IrDominators *tree, IrValueArray variables)
{
    Builder b = {&c->scratch, function, tree, ARENA_ARRAY(&c->scratch, Variable *, function->value_count)};
    b.phis = ARENA_ARRAY(b.arena, BindingArray, tree->count);
    ARRAY_EACH (i, variables) {
        const IrValue *alloca = variables.items[i];
        Variable *variable = ARENA_NEW(b.arena, Variable);
        b.variables[alloca->id] = variable;
        variable->alloca = alloca;
        variable->current = ir_new_value(function->arena, IR_UNDEF, alloca->memory.type, 0);
    }
    find_accesses(&b);
    const IndexArray *frontiers = find_frontiers(&b);
    uint64_t entries = 0;
    ARRAY_EACH (i, variables) {
        uint32_t id = variables.items[i]->id;
        if (!needs_phis(&b, b.variables[id]))
            continue;
        if (entries < MOST_ENTRIES)
            entries += place_phis(&b, frontiers, b.variables[id]);
        else
            b.variables[id] = NULL;
    }
    for (uint32_t i = 0; i < tree->count; i++)
        rename_block(&b, function->blocks.items[tree->preorder[i]]);
    ir_resolve_function(function);
}

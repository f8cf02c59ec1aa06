/* Switches become compares and branches: a binary search that ends in short chains.
 * There are no jump tables, because the lanes of a wave may each want another case. */
#include "ir/edit.h"

#include <stdlib.h>

enum { LONGEST_CHAIN = 4 };

typedef struct {
    IrValue *key;
    IrBlock *target;
} Case;

typedef struct {
    IrFunction *function;
    IrValue *original;
    IrBlock *otherwise; /* NULL if the default cannot happen */
} Lowering;

static int compare_cases(const void *left, const void *right)
{
    Uint128 a = ((const Case *)left)->key->bits;
    Uint128 b = ((const Case *)right)->key->bits;
    if (a == b)
        return 0;
    return a < b ? -1 : 1;
}

static IrBlock *new_step(const Lowering *l)
{
    IrBlock *step = ir_new_block(l->function, (String){0}, l->original->location);
    step->stands_for = l->original->block;
    return step;
}

static void branch_on(const Lowering *l, IrBlock *block, IrIntegerPredicate predicate, IrValue *key,
                      IrBlock *if_true, IrBlock *if_false)
{
    Location location = l->original->location;
    IrValue *test = ir_new_instruction(l->function, IR_ICMP, l->function->module->i1, location, 2,
                                       (IrValue *[]){l->original->operands[0], key});
    test->detail = predicate;
    ir_append_branch(l->function, block, ir_insert(block, NULL, test), if_true, if_false, location);
}

/* The recursion halves the cases, so it is shallow. */
static void search_cases(const Lowering *l, IrBlock *block, const Case *cases, uint32_t count)
{
    if (count > LONGEST_CHAIN) {
        uint32_t half = count / 2;
        IrBlock *below = new_step(l);
        IrBlock *above = new_step(l);
        branch_on(l, block, IR_ULT, cases[half].key, below, above);
        search_cases(l, below, cases, half);
        search_cases(l, above, cases + half, count - half);
        return;
    }
    IrBlock *last = l->otherwise;
    if (!last) { /* the last case needs no test */
        count--;
        last = cases[count].target;
    }
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *next = i + 1 < count ? new_step(l) : last;
        branch_on(l, block, IR_EQ, cases[i].key, cases[i].target, next);
        block = next;
    }
}

static void lower_switch(Context *c, IrFunction *function, IrValue *original)
{
    IrBlock *otherwise = original->blocks[0];
    Case *cases = ARENA_UNCLEARED(&c->scratch, Case, original->operand_count);
    uint32_t count = 0;
    for (uint32_t i = 1; i < original->operand_count; i++)
        if (original->blocks[i] != otherwise)
            cases[count++] = (Case){original->operands[i], original->blocks[i]};
    qsort(cases, count, sizeof *cases, compare_cases);
    Lowering l = {function, original, otherwise};
    if (count > 1 && otherwise->first->op == IR_UNREACHABLE)
        l.otherwise = NULL;
    ir_remove(original);
    search_cases(&l, original->block, cases, count);
}

void ir_lower_switches(Context *c, IrFunction *function)
{
    bool changed = false;
    ARRAY_EACH (i, function->blocks) {
        IrValue *last = function->blocks.items[i]->last;
        if (last->op == IR_SWITCH) {
            lower_switch(c, function, last);
            changed = true;
        }
    }
    if (changed)
        ir_prune_blocks(c, function);
}

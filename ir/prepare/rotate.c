/* Loop rotation. Front ends test a loop at its top, which costs each trip a second branch and a second block.
 * Where the first test is known to pass, the latch gets a copy of the test and the header loses it:
 *
 *     header: phis; test; br body, exit            header: phis; br body
 *     latch:  br header                      =>    latch:  test; br header, exit
 */
#include "ir/prepare/prepare.h"

enum { LONGEST_TEST = 8 };

typedef struct {
    IrBlock *body;
    IrBlock *exit;      /* NULL unless the loop is to be rotated */
    uint32_t back_edge; /* which of the header's two predecessors is the latch */
} Loop;

typedef struct {
    IrFunction *function;
    IrDominators tree;
    Loop *loops;     /* by header */
    IrValue **twins; /* by value of a header: what it is on one edge into the header */
    IrValue **lasts; /* likewise: the phi in the exit that has its last value */
} Rotator;

static IrValue *twin_of(const Rotator *r, IrValue *value, const IrBlock *header)
{
    return value->block == header ? r->twins[value->id] : value;
}

/* Copies the header's instructions as they run after one edge, and gives the condition. The copies go before
 * `place`; without one they are only folded. */
static IrValue *copy_test(const Rotator *r, const IrBlock *header, uint32_t edge, IrValue *place)
{
    for (const IrValue *value = header->first; value != header->last; value = value->next) {
        if (value->op == IR_PHI) {
            r->twins[value->id] = value->operands[edge];
            continue;
        }
        IrValue *copy = ir_copy_instruction(r->function, value);
        for (uint32_t i = 0; i < copy->operand_count; i++)
            copy->operands[i] = twin_of(r, copy->operands[i], header);
        IrValue *folded = NULL;
        if (place)
            ir_insert(place->block, place, copy);
        else
            folded = ir_fold(r->function, copy);
        r->twins[value->id] = folded ? folded : copy;
    }
    return twin_of(r, header->last->operands[0], header);
}

static bool is_short_test(const IrBlock *block)
{
    if (block->first->op != IR_PHI || block->predecessors.count != 2 || block->last->op != IR_BR ||
        !block->last->operand_count)
        return false;
    uint32_t length = 0;
    for (const IrValue *value = block->last->previous; value->op != IR_PHI; value = value->previous) {
        length++;
        if (length > LONGEST_TEST || !ir_is_computation(value->op))
            return false;
    }
    return block->last->blocks[0]->predecessors.count == 1 && block->last->blocks[1]->predecessors.count == 1;
}

static Loop find_loop(const Rotator *r, const IrBlock *header)
{
    uint32_t back_edge = ir_dominates(&r->tree, header->id, header->predecessors.items[1]->id) ? 1 : 0;
    uint32_t entry_edge = 1 - back_edge;
    const IrBlock *latch = header->predecessors.items[back_edge];

    IrBlock *if_true = header->last->blocks[0];
    IrBlock *if_false = header->last->blocks[1];
    bool leaves_if_true = ir_dominates(&r->tree, if_false->id, latch->id);
    Loop loop = {.body = if_true, .exit = if_false, .back_edge = back_edge};
    if (leaves_if_true)
        loop = (Loop){.body = if_false, .exit = if_true, .back_edge = back_edge};
    if (ir_successor_count(latch) != 1 || !ir_dominates(&r->tree, loop.body->id, latch->id))
        return (Loop){0};

    const IrValue *first_test = copy_test(r, header, entry_edge, NULL);
    if (first_test->op != IR_CONSTANT)
        return (Loop){0};
    bool is_true = first_test->bits != 0;
    if (is_true == leaves_if_true)
        return (Loop){0};
    return loop;
}

/* After the exit, a value of the header is read through a phi. A use that both the exit and a break lead to
 * would need more phis, so its loop stays as it is. */
static void route_use(const Rotator *r, IrValue **operand, const IrBlock *place)
{
    IrValue *value = *operand;
    if (!value->block || value->block == place)
        return;
    Loop *loop = &r->loops[value->block->id];
    if (!loop->exit || ir_dominates(&r->tree, loop->body->id, place->id))
        return;
    if (!ir_dominates(&r->tree, loop->exit->id, place->id)) {
        loop->exit = NULL;
        return;
    }
    if (!r->lasts[value->id]) {
        r->lasts[value->id] = ir_add_phi(r->function, loop->exit, value->type);
        r->lasts[value->id]->operands[0] = value;
    }
    *operand = r->lasts[value->id];
}

static void rotate(const Rotator *r, IrBlock *header, const Loop *loop)
{
    IrBlock *latch = header->predecessors.items[loop->back_edge];
    IrValue *jump = latch->last;
    IrValue *condition = copy_test(r, header, loop->back_edge, jump);
    bool leaves_if_true = header->last->blocks[0] == loop->exit;
    ir_remove(jump);
    if (leaves_if_true)
        ir_append_branch(r->function, latch, condition, loop->exit, header, header->last->location);
    else
        ir_append_branch(r->function, latch, condition, header, loop->exit, header->last->location);
    ir_make_jump(header, loop->body);
    for (IrValue *phi = loop->exit->first; phi->op == IR_PHI; phi = phi->next) {
        phi->operands[0] = twin_of(r, phi->operands[0], header);
        phi->blocks[0] = latch;
    }
}

void ir_rotate_loops(Preparation *p)
{
    Context *c = p->context;
    IrFunction *function = p->function;
    Rotator r = {function};
    bool found = false;
    ARRAY_EACH (i, function->blocks) {
        if (!is_short_test(function->blocks.items[i]))
            continue;
        if (!r.loops) {
            r.tree = ir_find_dominators(&c->scratch, function);
            r.loops = ARENA_ARRAY(&c->scratch, Loop, function->blocks.count);
            r.twins = ARENA_UNCLEARED(&c->scratch, IrValue *, function->value_count);
            r.lasts = ARENA_ARRAY(&c->scratch, IrValue *, function->value_count);
        }
        r.loops[i] = find_loop(&r, function->blocks.items[i]);
        found |= r.loops[i].exit != NULL;
    }
    if (!found)
        return;
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (user, function->blocks.items[i])
            for (uint32_t j = 0; j < user->operand_count; j++)
                route_use(&r, &user->operands[j], user->op == IR_PHI ? user->blocks[j] : user->block);
    ARRAY_EACH (i, function->blocks)
        if (r.loops[i].exit)
            rotate(&r, function->blocks.items[i], &r.loops[i]);
    ir_prune_blocks(c, function);
    ir_merge_blocks(p);
}

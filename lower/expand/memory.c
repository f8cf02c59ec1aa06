/* Masked accesses, and the other expanded intrinsics that use memory.
 *
 * An element that is masked off must not be touched, since its address may be bad. So each element gets a
 * branch of its own, which switches off the lanes that do not want it:
 *
 *       br i1 %mask.0, label %masked, label %masked.after
 *     masked:
 *       %loaded = load i32, ptr %p
 *       br label %masked.after
 *     masked.after:
 *       %element.0 = phi i32 [ %loaded, %masked ], [ %default.0, %before ] */
#include "lower/expand/expand.h"

/* ---- Plain accesses ---- */

static IrValue *advance(Editor *e, const IrType *unit, IrValue *pointer, IrValue *count)
{
    IrValue *address = EDIT(GETELEMENTPTR, pointer->type, pointer, count);
    address->memory.type = unit;
    return address;
}

static IrValue *describe(Editor *e, IrValue *access, const IrType *type, uint32_t align)
{
    access->flags = e->original->flags & IR_NONTEMPORAL;
    access->memory.type = type;
    access->memory.align = align;
    access->memory.scope = SCOPE_SYSTEM;
    return access;
}

static IrValue *load(Editor *e, const IrType *type, IrValue *pointer, uint32_t align)
{
    return describe(e, EDIT(LOAD, type, pointer), type, align);
}

static IrValue *store(Editor *e, IrValue *value, IrValue *pointer, uint32_t align)
{
    return describe(e, EDIT(STORE, e->module->void_type, value, pointer), value->type, align);
}

/* The alignment that is left after a step of that many bytes. */
static uint32_t alignment_after(const Editor *e, uint64_t bytes)
{
    return 1U << bits_trailing_zeros(e->original->memory.align | bytes);
}

/* ---- Masked accesses ---- */

typedef enum {
    IN_PLACE,  /* each element lies where a plain access of the vector has it */
    SCATTERED, /* each has a pointer of its own */
    DENSE,     /* those that are enabled lie side by side */
} Placement;

typedef struct {
    Placement placement;
    const IrType *element;
    IrValue *address; /* if DENSE, of the next element */
    IrValue *mask;
} Walk;

/* One element's turn. */
typedef struct {
    IrValue *is_enabled;
    IrValue *pointer;
    uint32_t align;
    IrBlock *before; /* these two are NULL if it needs no branch */
    IrBlock *after;
} Turn;

static Placement placement_of(IrIntrinsic intrinsic)
{
    if (intrinsic == IR_masked_gather || intrinsic == IR_masked_scatter)
        return SCATTERED;
    return intrinsic == IR_masked_expandload || intrinsic == IR_masked_compressstore ? DENSE : IN_PLACE;
}

static bool is_known(const IrValue *bit, bool truth)
{
    return bit->op == IR_CONSTANT && bit->bits == truth;
}

static bool is_whole_vector(const Walk *walk)
{
    if (walk->placement != IN_PLACE || walk->mask->op != IR_AGGREGATE)
        return false;
    for (uint32_t i = 0; i < walk->mask->operand_count; i++)
        if (!is_known(walk->mask->operands[i], true))
            return false;
    return true;
}

/* A vector that crossed the blocks would be taken apart again in each, so that is done once, beforehand. */
static IrValue **take_apart(Editor *e, IrValue *vector)
{
    IrValue **elements = ARENA_UNCLEARED(e->function->arena, IrValue *, vector->type->count);
    for (uint32_t i = 0; i < vector->type->count; i++)
        elements[i] = vector->op == IR_AGGREGATE ? vector->operands[i] : formula_extract(e, vector, i);
    return elements;
}

static void branch_round(Editor *e, Turn *turn)
{
    if (is_known(turn->is_enabled, true))
        return;
    edit_cut(e);
    turn->before = e->block;
    IrBlock *access = edit_new_block(e, "masked");
    turn->after = edit_new_block(e, "masked.after");
    edit_branch(e, turn->is_enabled, access, turn->after);
}

/* Opens the block that only the lanes enter which want this element. */
static Turn begin_turn(Editor *e, Walk *walk, uint32_t index, IrValue *is_enabled, IrValue *own_pointer)
{
    Turn turn = {is_enabled, own_pointer, e->original->memory.align};
    if (walk->placement == DENSE) {
        turn.pointer = walk->address;
        turn.align = alignment_after(e, walk->element->size);
        walk->address = advance(e, walk->element, walk->address, formula_resize(e, is_enabled, 32, false));
    }
    branch_round(e, &turn);
    if (walk->placement == IN_PLACE) {
        uint64_t offset = index * walk->element->store_size;
        turn.pointer = advance(e, e->module->i8, walk->address, NUMBER(e->module->i32, offset));
        turn.align = alignment_after(e, offset);
    }
    return turn;
}

/* Loads into `elements`, or stores from them. */
static void access_each(Editor *e, Walk walk, IrValue **elements, bool loads)
{
    IrValue **enables = take_apart(e, walk.mask);
    IrValue **pointers = walk.placement == SCATTERED ? take_apart(e, walk.address) : NULL;
    for (uint32_t i = 0; i < walk.mask->type->count; i++) {
        if (is_known(enables[i], false))
            continue;
        Turn turn = begin_turn(e, &walk, i, enables[i], pointers ? pointers[i] : NULL);
        IrValue *access = loads ? load(e, walk.element, turn.pointer, turn.align)
                                : store(e, elements[i], turn.pointer, turn.align);
        if (turn.after)
            edit_branch(e, NULL, turn.after, NULL);
        if (loads)
            elements[i] = turn.after ? edit_phi(e, access, access->block, elements[i], turn.before) : access;
    }
}

IrValue *expand_masked_load(Editor *e)
{
    const IrType *type = e->original->type;
    Walk walk = {placement_of(e->original->intrinsic), type->element, ARGUMENT(0), ARGUMENT(1)};
    if (is_whole_vector(&walk))
        return load(e, type, walk.address, e->original->memory.align);
    IrValue **elements = take_apart(e, ARGUMENT(2));
    access_each(e, walk, elements, true);
    IrValue *result = ir_poison(e->function->arena, type);
    for (uint32_t i = 0; i < type->count; i++)
        result = formula_insert(e, result, i, elements[i]);
    return result;
}

IrValue *expand_masked_store(Editor *e)
{
    IrValue *data = ARGUMENT(0);
    Walk walk = {placement_of(e->original->intrinsic), data->type->element, ARGUMENT(1), ARGUMENT(2)};
    if (is_whole_vector(&walk))
        store(e, data, walk.address, e->original->memory.align);
    else
        access_each(e, walk, take_apart(e, data), false);
    return NULL;
}

/* ---- Others ---- */

IrValue *expand_pattern_fill(Editor *e)
{
    enum { POINTER, PATTERN, COUNT, IS_VOLATILE };
    const IrType *unit = ARGUMENT(PATTERN)->type;
    edit_cut(e);
    IrValue *count = formula_resize(e, ARGUMENT(COUNT), 64, false);
    IrBlock *after = edit_new_block(e, "fill.after");
    edit_branch(e, HOLDS(NE, count, LIKE(count, 0)), edit_new_block(e, "fill.start"), after);
    IrValue *done = edit_open_loop(e, "fill", LIKE(count, 0));
    IrValue *pointer = advance(e, unit, ARGUMENT(POINTER), done);
    IrValue *access = store(e, ARGUMENT(PATTERN), pointer, alignment_after(e, unit->size));
    if (ARGUMENT(IS_VOLATILE)->bits)
        access->flags |= IR_VOLATILE;
    IrValue *next = BY_NUMBER(ADD, done, 1);
    edit_close_loop(e, done, next, HOLDS(EQ, next, count));
    edit_branch(e, NULL, after, NULL);
    return NULL;
}

/* A table holds the distance from its own start to each thing. */
IrValue *expand_relative_load(Editor *e)
{
    IrValue *entry = advance(e, e->module->i8, ARGUMENT(0), ARGUMENT(1));
    return advance(e, e->module->i8, ARGUMENT(0), load(e, e->module->i32, entry, 4));
}

/* The editor that the lowerings write with, and the walk that finds their instructions. */
#include "lower/editor.h"

Editor edit_begin(IrFunction *function, IrValue *original)
{
    IrBlock *block = original->block;
    return (Editor){function, function->module, original, block, ir_split_before(function, original)};
}

Editor edit_begin_in_place(IrFunction *function, IrValue *original)
{
    return (Editor){function, function->module, original, original->block};
}

void edit_cut(Editor *e)
{
    if (!e->rest)
        e->rest = ir_split_before(e->function, e->original);
}

void edit_finish(Editor *e, IrValue *result)
{
    edit_branch(e, NULL, e->rest, NULL);
    if (!result) {
        ir_remove(e->original);
        return;
    }
    e->original->op = IR_FREEZE;
    e->original->flags = 0;
    e->original->operand_count = 1;
    e->original->operands[0] = result;
}

IrValue *edit_add(Editor *e, IrOpcode op, const IrType *type, unsigned detail, IrValue *const *operands,
                  unsigned count)
{
    IrValue *value = ir_new_instruction(e->function, op, type, e->original->location, count, operands);
    value->detail = (uint8_t)detail;
    return ir_insert(e->block, e->rest ? NULL : e->original, value);
}

IrValue *edit_intrinsic(Editor *e, IrIntrinsic intrinsic, const IrType *type, IrValue *const *operands,
                        unsigned count)
{
    IrValue *value = edit_add(e, IR_INTRINSIC, type, 0, operands, count);
    value->intrinsic = (uint16_t)intrinsic;
    return value;
}

IrValue *edit_repeat_original(Editor *e)
{
    return ir_insert(e->block, NULL, ir_copy_instruction(e->function, e->original));
}

IrValue *edit_convert(Editor *e, IrValue *value, const IrType *type)
{
    uint32_t from = value->type->bits;
    if (value->type == type)
        return value;
    if (from == type->bits)
        return EDIT(BITCAST, type, value);
    if (from < type->bits)
        return EDIT(ZEXT, type, value);
    return EDIT(TRUNC, type, value);
}

IrValue *edit_is_private(Editor *e, IrValue *flat)
{
    IrValue *offset = EDIT(ADDRSPACECAST, ir_type_pointer(e->module, SPACE_PRIVATE), flat);
    return EDIT_COMPARE(IR_EQ, EDIT(ADDRSPACECAST, flat->type, offset), flat);
}

IrValue *edit_phi(Editor *e, IrValue *first, IrBlock *first_from, IrValue *second, IrBlock *second_from)
{
    IrValue *phi = EDIT(PHI, first->type, first, second);
    phi->blocks[0] = first_from;
    phi->blocks[1] = second_from;
    return phi;
}

IrBlock *edit_new_block(Editor *e, const char *name)
{
    return ir_new_block(e->function, string_from(name), e->original->location);
}

void edit_branch(Editor *e, IrValue *condition, IrBlock *if_true, IrBlock *if_false)
{
    ir_append_branch(e->function, e->block, condition, if_true, if_false, e->original->location);
    e->block = if_true;
}

IrValue *edit_open_loop(Editor *e, const char *name, IrValue *initial)
{
    IrBlock *before = e->block;
    edit_branch(e, NULL, edit_new_block(e, name), NULL);
    return edit_phi(e, initial, before, initial, e->block);
}

void edit_close_loop(Editor *e, IrValue *phi, IrValue *next, IrValue *done)
{
    phi->operands[1] = next;
    phi->blocks[1] = e->block;
    edit_branch(e, done, edit_new_block(e, "done"), phi->block);
}

/* ---- The passes ---- */

typedef enum { ATOMICS, TRANSFERS, REMAINDERS } Operations;

/* Goes backwards, so that each cut moves only what lies between it and the one before. */
static void lower_all(Context *c, const Target *target, IrFunction *function, Operations which)
{
    uint32_t original_count = function->blocks.count;
    for (uint32_t b = original_count; b-- > 0;) {
        IrValue *value = function->blocks.items[b]->last;
        while (value) {
            IrValue *previous = value->previous;
            if (which == ATOMICS && (value->op == IR_ATOMICRMW || value->op == IR_CMPXCHG))
                lower_atomic(c, target, function, value);
            else if (which == TRANSFERS && ir_is_memory_intrinsic(value))
                lower_transfer(function, value);
            else if (which == REMAINDERS && value->op == IR_FREM)
                lower_remainder(function, value);
            value = previous;
        }
    }
    if (function->blocks.count > original_count)
        ir_link_blocks(function);
}

void lower_atomics(Context *c, const Target *target, IrFunction *function)
{
    lower_all(c, target, function, ATOMICS);
}

void lower_transfers(Context *c, const Target *target, IrFunction *function)
{
    lower_all(c, target, function, TRANSFERS);
}

void lower_remainders(Context *c, const Target *target, IrFunction *function)
{
    lower_all(c, target, function, REMAINDERS);
}

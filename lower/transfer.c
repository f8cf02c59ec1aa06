/* memcpy, memmove and memset of great or unknown length, as loops of short ones. */
#include "lower/editor.h"

enum { CHUNK = 16 };

static IrValue *advance(Editor *e, IrValue *pointer, IrValue *offset)
{
    IrValue *address = EDIT(GETELEMENTPTR, pointer->type, pointer, offset);
    address->memory.type = e->module->i8;
    return address;
}

/* Moves the bytes from `begin` to `end`, counted from the far end in lanes where `backwards` holds. */
static void add_loop(Editor *e, IrValue *begin, IrValue *end, unsigned step, IrValue *length,
                     IrValue *backwards)
{
    const IrType *type = length->type;
    IrBlock *after = edit_new_block(e, "transfer.after");
    edit_branch(e, EDIT_COMPARE(IR_NE, begin, end), edit_new_block(e, "transfer.start"), after);
    IrValue *done = edit_open_loop(e, "transfer", begin), *next = EDIT(ADD, type, done, NUMBER(type, step));
    IrValue *offset = done;
    if (backwards)
        offset = EDIT(SELECT, type, backwards, EDIT(SUB, type, length, next), done);
    IrValue *to = advance(e, e->original->operands[0], offset);
    IrValue *from = e->original->operands[1];
    if (e->original->intrinsic != IR_memset)
        from = advance(e, from, offset);
    IrValue *piece = edit_repeat_original(e);
    piece->operands[0] = to;
    piece->operands[1] = from;
    piece->operands[2] = NUMBER(type, step);
    piece->memory.align = backwards ? 1 : MIN(piece->memory.align, step);
    edit_close_loop(e, done, next, EDIT_COMPARE(IR_EQ, next, end));
    edit_branch(e, NULL, after, NULL);
}

static IrValue *as_flat(Editor *e, IrValue *pointer)
{
    return EDIT(ADDRSPACECAST, ir_type_pointer(e->module, SPACE_FLAT), pointer);
}

void lower_transfer(IrFunction *function, IrValue *transfer)
{
    IrValue *length = transfer->operands[2];
    if (length->op == IR_CONSTANT && length->bits <= LOWER_INLINE_BYTES)
        return;
    Editor editor = edit_begin(function, transfer);
    Editor *e = &editor;
    IrValue *backwards = NULL;
    if (transfer->intrinsic == IR_memmove) {
        IrValue *to = as_flat(e, transfer->operands[0]);
        backwards = EDIT_COMPARE(IR_UGT, to, as_flat(e, transfer->operands[1]));
    }
    const IrType *type = e->module->i64;
    bool is_known = length->op == IR_CONSTANT;
    IrValue *bulk; /* the bytes in whole chunks */
    if (is_known) {
        length = NUMBER(type, length->bits);
        bulk = NUMBER(type, length->bits - length->bits % CHUNK);
    } else {
        length = edit_convert(e, length, type);
        bulk = EDIT(AND, type, length, NUMBER(type, -CHUNK));
    }
    add_loop(e, NUMBER(type, 0), bulk, CHUNK, length, backwards);
    if (!is_known || length->bits % CHUNK)
        add_loop(e, bulk, length, 1, length, backwards);
    edit_finish(e, NULL);
}

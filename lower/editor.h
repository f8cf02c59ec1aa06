/* Writing IR in place of one instruction. The macros use an Editor `e` in scope. */
#pragma once

#include "ir/edit.h"
#include "lower/lower.h"

typedef struct {
    IrFunction *function;
    IrModule *module;
    IrValue *original;
    IrBlock *block; /* where new instructions are appended */
    IrBlock *rest;  /* starts with the original; NULL if the block has not been cut */
} Editor;

/* Cuts the block in front of the instruction. */
Editor edit_begin(IrFunction *function, IrValue *original);
/* The same in two steps. Until the cut, which a branch needs, new instructions go in front of the original.
 */
Editor edit_begin_in_place(IrFunction *function, IrValue *original);
void edit_cut(Editor *e);
/* Goes on to the rest of the block. The original turns into a copy of `result`, so that its users need not
 * change; with no result it is removed. */
void edit_finish(Editor *e, IrValue *result);

IrValue *edit_add(Editor *e, IrOpcode op, const IrType *type, unsigned detail, IrValue *const *operands,
                  unsigned count);
IrValue *edit_intrinsic(Editor *e, IrIntrinsic intrinsic, const IrType *type, IrValue *const *operands,
                        unsigned count);
/* Appends the original as it stands, with operands of its own. */
IrValue *edit_repeat_original(Editor *e);
/* To an integer or from one, or between integers with zeros. */
IrValue *edit_convert(Editor *e, IrValue *value, const IrType *type);
/* Whether a flat pointer points into the stack. */
IrValue *edit_is_private(Editor *e, IrValue *flat);
IrValue *edit_phi(Editor *e, IrValue *first, IrBlock *first_from, IrValue *second, IrBlock *second_from);
IrBlock *edit_new_block(Editor *e, const char *name);
/* Ends the current block. `if_true` becomes the current one. */
void edit_branch(Editor *e, IrValue *condition, IrBlock *if_true, IrBlock *if_false);

/* Starts a loop, and gives the phi that is `initial` on its first trip. */
IrValue *edit_open_loop(Editor *e, const char *name, IrValue *initial);
/* Ends it; a lane leaves when `done` holds. */
void edit_close_loop(Editor *e, IrValue *phi, IrValue *next, IrValue *done);

#define VALUES(...) (IrValue *[]){__VA_ARGS__}, sizeof((IrValue *[]){__VA_ARGS__}) / sizeof(IrValue *)
#define EDIT(op, type, ...) edit_add(e, IR_##op, type, 0, VALUES(__VA_ARGS__))
#define EDIT_COMPARE(predicate, a, b) edit_add(e, IR_ICMP, e->module->i1, predicate, VALUES(a, b))
#define EDIT_INTRINSIC(name, type, ...) edit_intrinsic(e, IR_##name, type, VALUES(__VA_ARGS__))
#define NUMBER(type, value) ir_constant(e->function->arena, type, (Uint128)(value))

/* Whether it reads the operands of the other lanes of its quad. */
bool lower_takes_derivatives(const IrValue *value);
void lower_atomic(Context *c, const Target *target, IrFunction *function, IrValue *atomic);
void lower_transfer(IrFunction *function, IrValue *transfer);
void lower_remainder(IrFunction *function, IrValue *remainder);

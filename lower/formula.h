/* Writing formulas with the editor. Each works alike on a scalar and on a vector, and at any integer width.
 * The result of an operation has the type of its first operand unless one is given. */
#pragma once

#include "lower/editor.h"

/* ---- Rewriting a function ---- */

/* Writes what stands for `e->original`, and gives its result: NULL if that is void. To keep the instruction,
 * it gives that back. */
typedef IrValue *Rewrite(Editor *e);

/* Offers the rewrite each instruction that `wants` picks. It starts with the editor in front of that
 * instruction, and cuts the block only if it needs a branch. Gives whether there was any. */
bool formula_rewrite_all(IrFunction *function, bool (*wants)(const IrValue *value), Rewrite *rewrite);

#define ARGUMENT(index) (e->original->operands[index])
/* Reports a fault in the input, at the instruction that is being rewritten. */
#define EDIT_REFUSE(...) diag_fail(e->module->context, DIAG_UNSUPPORTED, e->original->location, __VA_ARGS__)

/* ---- Types and constants ---- */

static inline uint32_t formula_width(const IrValue *value)
{
    return ir_type_scalar(value->type)->bits;
}

/* `element`, or as many of it as `shape` has. */
const IrType *formula_shaped(Editor *e, const IrType *shape, const IrType *element);
const IrType *formula_integers(Editor *e, const IrType *shape, uint32_t bits);

IrValue *formula_number(Editor *e, const IrType *type, uint64_t number);
/* The bits from `first` up to but without `end` are set. */
IrValue *formula_mask(Editor *e, const IrType *type, uint32_t first, uint32_t end);
IrValue *formula_lowest(Editor *e, const IrType *type, bool is_signed);
IrValue *formula_highest(Editor *e, const IrType *type, bool is_signed);

/* ---- Operations ---- */

IrValue *formula_binary(Editor *e, IrOpcode op, IrValue *a, IrValue *b);
IrValue *formula_compare(Editor *e, IrIntegerPredicate predicate, IrValue *a, IrValue *b);
IrValue *formula_select(Editor *e, IrValue *condition, IrValue *a, IrValue *b);
/* Truncates, or extends as `is_signed` says. */
IrValue *formula_resize(Editor *e, IrValue *value, uint32_t bits, bool is_signed);
IrValue *formula_is_negative(Editor *e, IrValue *value);
IrValue *formula_negate_if(Editor *e, IrValue *condition, IrValue *value);
/* The nearest number that has only `bits` bits. */
IrValue *formula_saturate(Editor *e, IrValue *value, uint32_t bits, bool is_signed);
IrValue *formula_extract(Editor *e, IrValue *vector, uint32_t index);
IrValue *formula_insert(Editor *e, IrValue *vector, uint32_t index, IrValue *element);
/* The struct that the original returns, from its members. */
IrValue *formula_struct(Editor *e, IrValue *const *members);

/* C leaves the order of a call's arguments open, so two operands that both add instructions are made in
 * separate statements. */
#define BINARY(op, a, b) formula_binary(e, IR_##op, a, b)
#define BY_NUMBER(op, a, number) formula_by_number(e, IR_##op, a, number)
#define HOLDS(predicate, a, b) formula_compare(e, IR_##predicate, a, b)
#define LIKE(value, number) formula_number(e, (value)->type, number)

static inline IrValue *formula_by_number(Editor *e, IrOpcode op, IrValue *a, uint64_t number)
{
    return formula_binary(e, op, a, LIKE(a, number));
}

/* ---- A loop of one block, with a fixed number of trips ---- */

typedef struct {
    IrValue *trip; /* an i32, from 0 */
    IrBlock *before;
} FormulaLoop;

FormulaLoop formula_open_loop(Editor *e, const char *name);
/* A phi for a value that the loop changes. Its second operand is to be set to that of the next trip. */
IrValue *formula_carry(Editor *e, FormulaLoop loop, IrValue *initial);
void formula_close_loop(Editor *e, FormulaLoop loop, uint32_t trips);

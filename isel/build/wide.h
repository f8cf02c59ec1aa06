/* Wide integers in the DAG builder, which holds one as a node for each of its words (ir/wide.h). As with a
 * promoted integer, the bits of the last word that lie past the width are junk. */
#pragma once

#include "ir/wide.h"
#include "isel/build/builder.h"

/* An integer of any width, from its lowest word. */
typedef struct {
    DagNode **at;
    unsigned count;
    unsigned bits;
} Words;

/* ---- wide.c ---- */

/* An operation for which ir_involves_wide holds. lower/wide.c has left only those that need no loop. */
DagNode **build_wide_operation(Builder *b, const IrValue *instruction);
DagNode **build_wide_literal(Builder *b, const IrValue *literal);
/* build_to_bits and build_from_bits, for a wide integer or a vector of them. */
DagNode **build_wide_to_bits(Builder *b, const IrType *type, DagNode *const *elements);
DagNode **build_wide_from_bits(Builder *b, const IrType *type, DagNode *const *words);

/* ---- wide_arithmetic.c. Two operands have the same width. ---- */

/* To any width. `extension` is DAG_ZEXT or DAG_SEXT. */
Words words_resize(Dag *dag, DagOp extension, Words value, unsigned bits);
/* The same up to the end of the last word, so that there is no junk. */
Words words_fill(Dag *dag, DagOp extension, Words value);
Words words_bitwise(Dag *dag, DagOp op, Words a, Words b);
Words words_select(Dag *dag, DagNode *condition, Words a, Words b);
/* `op` is DAG_ADD or DAG_SUB. */
Words words_sum(Dag *dag, DagOp op, Words a, Words b);
Words words_multiply(Dag *dag, Words a, Words b);
/* `count` is an i32. */
Words words_shift_left(Dag *dag, Words value, DagNode *count);
Words words_shift_right(Dag *dag, DagOp extension, Words value, DagNode *count);
/* `op` is DAG_BITREVERSE or DAG_BSWAP. */
Words words_reverse(Dag *dag, DagOp op, Words value);
/* These give an i1, and then each an i32. */
DagNode *words_compare(Dag *dag, IrIntegerPredicate predicate, Words a, Words b);
DagNode *words_leading_zeros(Dag *dag, Words value);
DagNode *words_trailing_zeros(Dag *dag, Words value);
DagNode *words_population(Dag *dag, Words value);

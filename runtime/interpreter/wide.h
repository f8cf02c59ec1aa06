/* Wide integers in the interpreter. One has a leaf for each of its words (ir/wide.h), each with a doubt of
 * its own. If one word is poison, all are. */
#pragma once

#include "ir/wide.h"
#include "runtime/interpreter/bignum.h"

static inline uint32_t element_count(const IrType *type)
{
    return type->kind == IR_TYPE_VECTOR ? type->count : 1;
}

/* ---- wide.c ---- */

/* For a step that has its usual rule: changes that if the instruction computes with wide integers. */
void wide_choose_rule(Step *step);
/* Of a switch on a wide integer, for the current lane. */
uint32_t wide_choose_successor(Machine *m, const Step *step);

/* ---- wide_integer.c ---- */

Rule rule_wide_integer, rule_wide_compare, rule_wide_with_overflow, rule_wide_reduce;
/* Stops the run if the divisor may be zero. */
void wide_check_divisor(Calculator *c, BigScalar divisor);
/* One that has room for any operand of the step, and for its result. */
Calculator wide_calculator(Machine *m, const Step *step);

/* ---- vector.c ---- */

/* The operation that a reduction repeats. */
unsigned reduction_code(IrIntrinsic reduction);

/* ---- wide_float.c ---- */

Rule rule_wide_to_float, rule_wide_from_float;

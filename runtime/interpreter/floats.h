/* Float arithmetic with error bounds. Each operand stands for a range of values that a correct compiler's
 * code might hold, and the result's range covers whatever the operation may make of any of them. */
#pragma once

#include "runtime/interpreter/machine.h"
#include "runtime/model/float_bits.h"

typedef struct {
    double value, low, high;
    bool known;      /* else it may be anything */
    bool loose;      /* `low` and `high` differ, if only as zeros' signs */
    bool signalling; /* it may be a signalling NaN */
} Range;

/* How far an operation may stray from its exact result. */
typedef struct {
    double error;   /* INFINITY if nothing can be said */
    bool flushes;   /* denormal results may become zero, whatever the mode */
    bool any_zero;  /* a zero result may have either sign */
    bool unrounded; /* the next operation may see the result before it is rounded */
} Allowance;

/* Beside the IrFlags: how an operation reads a denormal operand, whatever the mode says. */
enum {
    FLAG_FLUSHES = 1 << 30,    /* it may read a zero */
    FLAG_PASSES_ON = 1 << 29,  /* it may read the denormal */
    FLAG_READS_BITS = 1 << 28, /* it does read the denormal */
};

/* float.c */
Range float_range(const Machine *m, const Scalar *scalar, IrTypeKind format, uint32_t flags);
/* DOUBT_NONE if the range says all that there is to say. */
Doubt float_operand_doubt(const Scalar *scalar, const Range *range, uint32_t flags);
Scalar float_compute(const Machine *m, const Operation *operation, const Scalar *const *in);
/* Rounds a range of real results to a format. */
Scalar float_settle(const Machine *m, IrTypeKind format, Range result, Allowance allowance);
/* What nnan, ninf and nsz make of a float that is only passed on. */
Scalar float_apply_flags(const Scalar *scalar, const IrType *type, uint32_t flags);
Rule rule_float, rule_multiply_add, rule_float_sign;

/* float_functions.c: exact results, and what is allowed beside them */
double float_evaluate(const Operation *operation, const double *x);
Allowance float_allowance(const Operation *operation, const Range *x, const Range *result);
bool float_ignores_denormals(const Operation *operation);

/* float_convert.c */
Rule rule_float_compare, rule_float_class, rule_float_to_integer, rule_integer_to_float, rule_exponent,
    rule_pack_halves, rule_divide_scale, rule_divide_fused;

/* mode.c, for a wave that has used its MODE register */
void mode_leave_block(Machine *m);
/* What an operation gives if mode_rounds_unusually, from what it would give otherwise. */
Scalar mode_round_result(const Machine *m, const Operation *operation, const Range *operands,
                         const Scalar *nearest);
/* Converts `size` shifted left by `shift`. */
Scalar mode_round_integer(const Machine *m, IrTypeKind format, Uint128 size, unsigned shift,
                          bool is_negative);

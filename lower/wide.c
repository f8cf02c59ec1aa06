/* Rewrites the compound operations on wide integers in terms of the basic ones, which the DAG builder does
 * word by word: sums, short products, logic, shifts, compares, selects, counts and changes of width.
 *
 *     %r = call i256 @llvm.umax(%a, %b)     =>     %c = icmp ugt i256 %a, %b
 *                                                  %r = select i1 %c, i256 %a, i256 %b
 *
 * Division and long products become loops (wide_loops.c). An operand that need not be wide, such as an index,
 * is narrowed. */
#include "lower/wide.h"

#include "ir/assembly.h"
#include "ir/fat_pointer.h"
#include "ir/wide.h"

/* ---- Arithmetic that reports overflow, or saturates ---- */

typedef struct {
    IrValue *result;
    IrValue *overflows;
} Checked;

/* The operation is done exactly, in a wider type. It has overflowed if the result does not extend to that. */
static Checked checked(Editor *e, IrOpcode op, bool is_signed)
{
    uint32_t bits = formula_width(ARGUMENT(0));
    uint32_t exact_bits = op == IR_MUL ? 2 * bits : bits + 1;
    IrValue *a = formula_resize(e, ARGUMENT(0), exact_bits, is_signed);
    IrValue *b = formula_resize(e, ARGUMENT(1), exact_bits, is_signed);
    IrValue *exact = op == IR_MUL ? wide_multiply(e, a, b) : formula_binary(e, op, a, b);
    IrValue *result = formula_resize(e, exact, bits, is_signed);
    return (Checked){result, HOLDS(NE, exact, formula_resize(e, result, exact_bits, is_signed))};
}

static IrValue *with_overflow(Editor *e, IrOpcode op, bool is_signed)
{
    Checked outcome = checked(e, op, is_signed);
    return formula_struct(e, (IrValue *[]){outcome.result, outcome.overflows});
}

/* A signed sum, difference or shift overflows on the side of its first operand. */
static IrValue *limit_of(Editor *e, IrOpcode op, bool is_signed)
{
    const IrType *type = e->original->type;
    IrValue *lowest = formula_lowest(e, type, is_signed);
    IrValue *highest = formula_highest(e, type, is_signed);
    if (is_signed)
        return formula_select(e, formula_is_negative(e, ARGUMENT(0)), lowest, highest);
    return op == IR_SUB ? lowest : highest;
}

static IrValue *saturating_sum(Editor *e, IrOpcode op, bool is_signed)
{
    Checked outcome = checked(e, op, is_signed);
    return formula_select(e, outcome.overflows, limit_of(e, op, is_signed), outcome.result);
}

static IrValue *saturating_shift(Editor *e, bool is_signed)
{
    IrValue *shifted = BINARY(SHL, ARGUMENT(0), ARGUMENT(1));
    IrValue *restored = formula_binary(e, is_signed ? IR_ASHR : IR_LSHR, shifted, ARGUMENT(1));
    IrValue *overflows = HOLDS(NE, restored, ARGUMENT(0));
    return formula_select(e, overflows, limit_of(e, IR_SHL, is_signed), shifted);
}

/* ---- Other intrinsics ---- */

static IrValue *choose(Editor *e, IrIntegerPredicate first_wins, IrValue *a, IrValue *b)
{
    return formula_select(e, formula_compare(e, first_wins, a, b), a, b);
}

static IrValue *three_way_compare(Editor *e, IrIntegerPredicate less)
{
    uint32_t bits = formula_width(e->original);
    IrValue *one = formula_resize(e, formula_compare(e, less, ARGUMENT(1), ARGUMENT(0)), bits, false);
    IrValue *minus_one = formula_resize(e, formula_compare(e, less, ARGUMENT(0), ARGUMENT(1)), bits, true);
    return BINARY(OR, one, minus_one);
}

static IrValue *modulo_width(Editor *e, IrValue *count)
{
    uint32_t bits = formula_width(count);
    if (count->op == IR_CONSTANT)
        return LIKE(count, (uint64_t)(count->bits % bits));
    if (bits_is_power_of_two(bits))
        return BY_NUMBER(AND, count, bits - 1);
    return wide_divide(e, IR_UREM, count, LIKE(count, bits));
}

static IrValue *funnel_shift(Editor *e, bool goes_left)
{
    uint32_t bits = formula_width(e->original);
    IrValue *count = formula_resize(e, modulo_width(e, ARGUMENT(2)), 2 * bits, false);
    IrValue *high = BY_NUMBER(SHL, formula_resize(e, ARGUMENT(0), 2 * bits, false), bits);
    IrValue *both = BINARY(OR, high, formula_resize(e, ARGUMENT(1), 2 * bits, false));
    if (goes_left)
        count = BINARY(SUB, LIKE(count, bits), count);
    return formula_resize(e, BINARY(LSHR, both, count), bits, false);
}

static IrValue *reduce_pair(Editor *e, IrValue *a, IrValue *b)
{
    switch (e->original->intrinsic) {
    case IR_vector_reduce_add: return BINARY(ADD, a, b);
    case IR_vector_reduce_mul: return wide_multiply(e, a, b);
    case IR_vector_reduce_and: return BINARY(AND, a, b);
    case IR_vector_reduce_or: return BINARY(OR, a, b);
    case IR_vector_reduce_xor: return BINARY(XOR, a, b);
    case IR_vector_reduce_smin: return choose(e, IR_SLT, a, b);
    case IR_vector_reduce_smax: return choose(e, IR_SGT, a, b);
    case IR_vector_reduce_umin: return choose(e, IR_ULT, a, b);
    case IR_vector_reduce_umax: return choose(e, IR_UGT, a, b);
    default: diag_fail(e->module->context, DIAG_INTERNAL, e->original->location, "this is no reduction");
    }
}

static IrValue *reduce(Editor *e)
{
    IrValue *result = formula_extract(e, ARGUMENT(0), 0);
    for (uint32_t i = 1; i < ARGUMENT(0)->type->count; i++)
        result = reduce_pair(e, result, formula_extract(e, ARGUMENT(0), i));
    return result;
}

static IrValue *round_to_integer(Editor *e, IrIntrinsic rounding)
{
    IrValue *whole = edit_intrinsic(e, rounding, ARGUMENT(0)->type, VALUES(ARGUMENT(0)));
    return wide_from_float(e, whole, e->original->type, true);
}

/* No index or length needs more than an address's 64 bits. */
static IrValue *narrow_operands(Editor *e)
{
    for (uint32_t i = 0; i < e->original->operand_count; i++) {
        IrValue *operand = ARGUMENT(i);
        if (ir_type_is_fat(operand->type))
            continue;
        if (operand->type->is_wide && ir_is_literal(operand))
            ARGUMENT(i) = NUMBER(e->module->i64,
                                 ir_literal_word(operand, 0) | (uint64_t)ir_literal_word(operand, 1) << 32);
        else if (operand->type->is_wide)
            ARGUMENT(i) = formula_resize(e, operand, 64, false);
    }
    return e->original;
}

static IrValue *rewrite_call(Editor *e)
{
    IrValue *call = e->original;
    if (ir_only_moves_words(call->intrinsic) || ir_is_assembly(call))
        return call;
    switch (call->intrinsic) {
    case IR_ctlz:
    case IR_cttz:
    case IR_ctpop:
    case IR_bitreverse:
    case IR_bswap:
    case IR_ptrmask: /* these three take or make fat pointers */
    case IR_amdgcn_load_to_lds:
    case IR_amdgcn_make_buffer_rsrc: return call;
    case IR_expect: return ARGUMENT(0);
    case IR_abs: return formula_negate_if(e, formula_is_negative(e, ARGUMENT(0)), ARGUMENT(0));
    case IR_smin: return choose(e, IR_SLT, ARGUMENT(0), ARGUMENT(1));
    case IR_smax: return choose(e, IR_SGT, ARGUMENT(0), ARGUMENT(1));
    case IR_umin: return choose(e, IR_ULT, ARGUMENT(0), ARGUMENT(1));
    case IR_umax: return choose(e, IR_UGT, ARGUMENT(0), ARGUMENT(1));
    case IR_scmp: return three_way_compare(e, IR_SLT);
    case IR_ucmp: return three_way_compare(e, IR_ULT);
    case IR_fshl: return funnel_shift(e, true);
    case IR_fshr: return funnel_shift(e, false);
    case IR_sadd_with_overflow: return with_overflow(e, IR_ADD, true);
    case IR_uadd_with_overflow: return with_overflow(e, IR_ADD, false);
    case IR_ssub_with_overflow: return with_overflow(e, IR_SUB, true);
    case IR_usub_with_overflow: return with_overflow(e, IR_SUB, false);
    case IR_smul_with_overflow: return with_overflow(e, IR_MUL, true);
    case IR_umul_with_overflow: return with_overflow(e, IR_MUL, false);
    case IR_sadd_sat: return saturating_sum(e, IR_ADD, true);
    case IR_uadd_sat: return saturating_sum(e, IR_ADD, false);
    case IR_ssub_sat: return saturating_sum(e, IR_SUB, true);
    case IR_usub_sat: return saturating_sum(e, IR_SUB, false);
    case IR_sshl_sat: return saturating_shift(e, true);
    case IR_ushl_sat: return saturating_shift(e, false);
    case IR_fptosi_sat: return wide_from_float_saturating(e, ARGUMENT(0), call->type, true);
    case IR_fptoui_sat: return wide_from_float_saturating(e, ARGUMENT(0), call->type, false);
    case IR_lrint:
    case IR_llrint: return round_to_integer(e, IR_rint);
    case IR_lround:
    case IR_llround: return round_to_integer(e, IR_round);
    case IR_vector_reduce_add:
    case IR_vector_reduce_mul:
    case IR_vector_reduce_and:
    case IR_vector_reduce_or:
    case IR_vector_reduce_xor:
    case IR_vector_reduce_smin:
    case IR_vector_reduce_smax:
    case IR_vector_reduce_umin:
    case IR_vector_reduce_umax: return reduce(e);
    case IR_memcpy:
    case IR_memmove:
    case IR_memset: return narrow_operands(e);
    default: EDIT_REFUSE("llvm.%s on an integer of more than 128 bits", ir_intrinsic_name(call->intrinsic));
    }
}

/* ---- Instructions ---- */

/* The switch is left to choose by the number of the case that matches. */
static IrValue *number_cases(Editor *e)
{
    IrValue *matching = NUMBER(e->module->i32, 0);
    for (uint32_t i = 1; i < e->original->operand_count; i++) {
        IrValue *matches = HOLDS(EQ, ARGUMENT(0), ARGUMENT(i));
        ARGUMENT(i) = NUMBER(e->module->i32, i);
        matching = formula_select(e, matches, ARGUMENT(i), matching);
    }
    ARGUMENT(0) = matching;
    return e->original;
}

static IrValue *rewrite(Editor *e)
{
    IrValue *value = e->original;
    if (ir_is_access(value->op) && value->memory.type->is_wide && value->memory.ordering != ORDER_NOT_ATOMIC)
        EDIT_REFUSE("an atomic access of more than 128 bits");
    switch (value->op) {
    case IR_MUL: return wide_multiply(e, ARGUMENT(0), ARGUMENT(1));
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM: return wide_divide(e, value->op, ARGUMENT(0), ARGUMENT(1));
    case IR_UITOFP: return wide_to_float(e, ARGUMENT(0), value->type, false);
    case IR_SITOFP: return wide_to_float(e, ARGUMENT(0), value->type, true);
    case IR_FPTOUI: return wide_from_float(e, ARGUMENT(0), value->type, false);
    case IR_FPTOSI: return wide_from_float(e, ARGUMENT(0), value->type, true);
    case IR_GETELEMENTPTR: return narrow_operands(e);
    case IR_SWITCH: return number_cases(e);
    case IR_INTRINSIC: return rewrite_call(e);
    default: return value;
    }
}

void lower_wide_integers(Context *c, ModulePlan *plan, IrFunction *function)
{
    (void)c;
    if (plan->module->has_wide_integers)
        formula_rewrite_all(function, ir_computes_wide, rewrite);
}

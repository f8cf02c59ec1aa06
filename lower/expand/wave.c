/* Reductions over the active lanes of a wave.
 *
 * If every lane is active, four DPP steps give each row of 16 its own result, and the rows are read one by
 * one. An inactive lane would break that chain, so otherwise a loop takes the values in turn:
 *
 *     remaining = ballot(true)
 *     do
 *         value = readlane(x, cttz(remaining))
 *         same = ballot(x == value)
 *         result = result op (value, as often as `same` has bits)
 *         remaining &= ~same
 *     while remaining
 *
 * Masks have 64 bits here, since the wave size is known only to selection, which drops the high half. */
#include "lower/expand/expand.h"

typedef enum { ONCE, BY_PARITY, BY_COUNT } Repeats; /* what becomes of a value that many lanes have */

typedef struct {
    IrOpcode op;
    IrIntrinsic intrinsic; /* if `op` is IR_INTRINSIC */
    Repeats repeats;
    bool negates; /* a difference starts from 0, and so is the negated sum */
} Reduction;

/* clang-format off */
static const Reduction reductions[IR_INTRINSIC_COUNT] = {
    [IR_amdgcn_wave_reduce_umin] = {IR_INTRINSIC, IR_umin},
    [IR_amdgcn_wave_reduce_umax] = {IR_INTRINSIC, IR_umax},
    [IR_amdgcn_wave_reduce_min]  = {IR_INTRINSIC, IR_smin},
    [IR_amdgcn_wave_reduce_max]  = {IR_INTRINSIC, IR_smax},
    [IR_amdgcn_wave_reduce_fmin] = {IR_INTRINSIC, IR_minnum},
    [IR_amdgcn_wave_reduce_fmax] = {IR_INTRINSIC, IR_maxnum},
    [IR_amdgcn_wave_reduce_and]  = {IR_AND},
    [IR_amdgcn_wave_reduce_or]   = {IR_OR},
    [IR_amdgcn_wave_reduce_xor]  = {IR_XOR,  .repeats = BY_PARITY},
    [IR_amdgcn_wave_reduce_add]  = {IR_ADD,  .repeats = BY_COUNT},
    [IR_amdgcn_wave_reduce_sub]  = {IR_ADD,  .repeats = BY_COUNT, .negates = true},
    [IR_amdgcn_wave_reduce_fadd] = {IR_FADD, .repeats = BY_COUNT},
    [IR_amdgcn_wave_reduce_fsub] = {IR_FADD, .repeats = BY_COUNT, .negates = true},
};
/* clang-format on */

static IrValue *combine(Editor *e, const Reduction *r, IrValue *a, IrValue *b)
{
    if (r->op == IR_INTRINSIC)
        return edit_intrinsic(e, r->intrinsic, a->type, VALUES(a, b));
    return formula_binary(e, r->op, a, b);
}

static IrValue *ballot(Editor *e, IrValue *vote)
{
    return EDIT_INTRINSIC(amdgcn_ballot, e->module->i64, vote);
}

/* The reduction over those lanes, which all have that value. */
static IrValue *repeated(Editor *e, const Reduction *r, IrValue *value, IrValue *lanes)
{
    if (r->repeats == ONCE)
        return value;
    IrValue *count = edit_convert(e, EDIT_INTRINSIC(ctpop, lanes->type, lanes), e->module->i32);
    if (r->repeats == BY_PARITY)
        count = BY_NUMBER(AND, count, 1);
    if (r->op == IR_FADD)
        return BINARY(FMUL, value, EDIT(UITOFP, value->type, count));
    return BINARY(MUL, value, edit_convert(e, count, value->type));
}

static IrValue *reduce_whole_wave(Editor *e, const Reduction *r, IrValue *x, IrValue *is_wave64)
{
    /* The neighbour; the other pair; the mirror image in 8 lanes; and that in 16. */
    static const unsigned patterns[] = {0xb1, 0x4e, 0x141, 0x140};
    enum { ROW = 16 };
    const IrType *i32 = e->module->i32;
    const IrType *bits = ir_type_integer(e->module, x->type->bits); /* LLVM's mov.dpp takes no floats */
    IrValue *all = NUMBER(i32, 15);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        IrValue *other = EDIT_INTRINSIC(amdgcn_mov_dpp, bits, edit_convert(e, x, bits),
                                        NUMBER(i32, patterns[i]), all, all, NUMBER(e->module->i1, 1));
        x = combine(e, r, x, edit_convert(e, other, x->type));
    }
    IrValue *halves[2];
    for (unsigned half = 0; half < 2; half++) {
        IrValue *first = EDIT_INTRINSIC(amdgcn_readlane, x->type, x, NUMBER(i32, 2 * ROW * half));
        IrValue *second = EDIT_INTRINSIC(amdgcn_readlane, x->type, x, NUMBER(i32, 2 * ROW * half + ROW));
        halves[half] = combine(e, r, first, second);
    }
    return formula_select(e, is_wave64, combine(e, r, halves[0], halves[1]), halves[0]);
}

/* What the loop starts with. If a value may be taken twice, the first lane's will do. */
static IrValue *starting_value(Editor *e, const Reduction *r, IrValue *x)
{
    if (r->repeats == ONCE)
        return EDIT_INTRINSIC(amdgcn_readfirstlane, x->type, x);
    Uint128 minus_zero = (Uint128)1 << (x->type->bits - 1);
    return NUMBER(x->type, r->op == IR_FADD ? minus_zero : 0);
}

static IrValue *reduce_in_turn(Editor *e, const Reduction *r, IrValue *x, IrValue *active)
{
    const IrType *bits_type = x->type->bits == 32 ? e->module->i32 : e->module->i64;
    IrValue *start = starting_value(e, r, x);
    IrBlock *before = e->block;
    IrValue *remaining = edit_open_loop(e, "reduce", active);
    IrValue *so_far = edit_phi(e, start, before, start, e->block);

    IrValue *lane = EDIT_INTRINSIC(cttz, remaining->type, remaining, NUMBER(e->module->i1, 1));
    IrValue *value = EDIT_INTRINSIC(amdgcn_readlane, x->type, x, edit_convert(e, lane, e->module->i32));
    IrValue *own_bits = edit_convert(e, x, bits_type);
    IrValue *same = ballot(e, HOLDS(EQ, own_bits, edit_convert(e, value, bits_type)));
    IrValue *result = combine(e, r, so_far, repeated(e, r, value, same));
    IrValue *rest = BINARY(AND, remaining, BY_NUMBER(XOR, same, UINT64_MAX));
    so_far->operands[1] = result;
    edit_close_loop(e, remaining, rest, HOLDS(EQ, rest, LIKE(rest, 0)));
    return result;
}

static IrValue *reduce(Editor *e, const Reduction *r, IrValue *x, IrValue *active)
{
    x = EDIT(FREEZE, x->type, x); /* the loop ends only if a lane equals itself */
    IrValue *size = edit_intrinsic(e, IR_amdgcn_wavefrontsize, e->module->i32, NULL, 0);
    IrValue *is_wave64 = HOLDS(EQ, size, LIKE(size, 64));
    IrValue *all_lanes = formula_select(e, is_wave64, LIKE(active, UINT64_MAX), LIKE(active, UINT32_MAX));
    IrValue *is_whole = HOLDS(EQ, active, all_lanes);

    edit_cut(e);
    IrBlock *whole = edit_new_block(e, "whole");
    IrBlock *partial = edit_new_block(e, "partial");
    IrBlock *join = edit_new_block(e, "reduced");
    edit_branch(e, is_whole, whole, partial);
    IrValue *of_whole = reduce_whole_wave(e, r, x, is_wave64);
    edit_branch(e, NULL, join, NULL);
    e->block = partial;
    IrValue *of_part = reduce_in_turn(e, r, x, active);
    partial = e->block;
    edit_branch(e, NULL, join, NULL);
    return edit_phi(e, of_whole, whole, of_part, partial);
}

static bool is_plainly_uniform(const IrFunction *function, const IrValue *value)
{
    if (value->op == IR_ARGUMENT)
        return function->convention == CONVENTION_KERNEL ||
               function->parameters.items[value->id].attributes & IR_INREG;
    return ir_is_constant(value);
}

/* The second argument only suggests a method: the default, a loop, or DPP. */
IrValue *expand_wave_reduction(Editor *e)
{
    if (ARGUMENT(1)->bits > 2)
        EDIT_REFUSE("the strategy of a wave reduction must be 0, 1 or 2");
    const Reduction *r = &reductions[e->original->intrinsic];
    IrValue *x = ARGUMENT(0);
    IrValue *active = ballot(e, NUMBER(e->module->i1, 1));
    IrValue *result =
        is_plainly_uniform(e->function, x) ? repeated(e, r, x, active) : reduce(e, r, x, active);
    if (!r->negates)
        return result;
    return r->op == IR_FADD ? EDIT(FNEG, x->type, result) : BINARY(SUB, LIKE(x, 0), result);
}

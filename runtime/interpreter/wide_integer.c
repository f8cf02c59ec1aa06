/* Arithmetic on wide integers. Each result is worked out exactly, and then cut to its type. */
#include "runtime/interpreter/wide.h"

#include <stdlib.h>

enum { MAX_OPERANDS = 3, POISON_FLAGS = IR_NUW | IR_NSW | IR_EXACT | IR_DISJOINT | IR_NNEG };

/* One element of an operation. */
typedef struct {
    unsigned code;
    uint32_t flags;
    unsigned result_width;
    BigScalar in[MAX_OPERANDS];
} Problem;

typedef struct {
    Big bits;
    bool poison;
} Exact;

Calculator wide_calculator(Machine *m, const Step *step)
{
    enum { WORK_A_WORD_PAIR = 8 }; /* the code for a product or a quotient grows with the square */
    const IrValue *value = step->value;
    unsigned width = ir_type_scalar(value->type)->bits;
    for (uint32_t i = 0; i < value->operand_count; i++)
        width = MAX(width, ir_type_scalar(value->operands[i]->type)->bits);
    Calculator c = calculator_new(m, width);
    if (m->lane == bits_trailing_zeros(m->frame->exec))
        m->outcome->work += (uint64_t)step->operands[0].leaves * c.size * WORK_A_WORD_PAIR;
    return c;
}

/* ---- Operations that may overflow ---- */

/* A shift's count, or the width if it is no less. */
static int shift_count(Calculator *c, BigScalar count)
{
    return (int)(big_length(c, count.bits) < 32 ? MIN(count.bits[0], count.width) : count.width);
}

/* `op` is add, sub, mul or shl. */
static Big unbounded(Calculator *c, IrOpcode op, const BigScalar *in, bool is_signed)
{
    Big a = big_value(c, in[0], is_signed);
    Big b = big_value(c, in[1], is_signed);
    switch (op) {
    case IR_ADD: return big_add(c, a, b);
    case IR_SUB: return big_subtract(c, a, b);
    case IR_MUL: return big_multiply(c, a, b);
    case IR_SHL: return big_shift(c, a, shift_count(c, in[1]));
    default: abort();
    }
}

static bool overflows(Calculator *c, IrOpcode op, const BigScalar *in, bool is_signed)
{
    return !big_fits(c, unbounded(c, op, in, is_signed), in[0].width, is_signed);
}

static bool shifts_too_far(Calculator *c, IrOpcode op, const BigScalar *in)
{
    return op == IR_SHL && shift_count(c, in[1]) == (int)in[0].width;
}

static Exact wrapping(Calculator *c, const Problem *p)
{
    bool poison = shifts_too_far(c, p->code, p->in) ||
                  (p->flags & IR_NUW && overflows(c, p->code, p->in, false)) ||
                  (p->flags & IR_NSW && overflows(c, p->code, p->in, true));
    return (Exact){unbounded(c, p->code, p->in, false), poison};
}

static Exact saturating(Calculator *c, IrOpcode op, const BigScalar *in, bool is_signed)
{
    return (Exact){big_clamp(c, unbounded(c, op, in, is_signed), in[0].width, is_signed),
                   shifts_too_far(c, op, in)};
}

/* ---- Other operations ---- */

static Exact shift_right(Calculator *c, const Problem *p)
{
    int count = shift_count(c, p->in[1]);
    Big value = big_value(c, p->in[0], p->code == IR_ASHR);
    bool loses_bits = big_sign(c, value) && (int)big_trailing_zeros(value) < count;
    return (Exact){big_shift(c, value, -count),
                   count == (int)p->in[0].width || (p->flags & IR_EXACT && loses_bits)};
}

void wide_check_divisor(Calculator *c, BigScalar divisor)
{
    bool may_be_zero = !big_sign(c, big_logic(c, IR_AND, divisor.bits, big_not(c, divisor.unknown)));
    if (may_be_zero)
        machine_decide(c->machine, &(Scalar){.doubt = (uint8_t)divisor.doubt}, "a divisor");
    if (!big_sign(c, divisor.bits))
        machine_stop(c->machine, ENDING_UNDEFINED, "a division by zero");
}

static Exact divide(Calculator *c, const Problem *p)
{
    bool is_signed = p->code == IR_SDIV || p->code == IR_SREM;
    wide_check_divisor(c, p->in[1]);
    Big divisor = big_value(c, p->in[1], is_signed);
    Big remainder;
    Big quotient = big_divide(c, big_value(c, p->in[0], is_signed), divisor, &remainder);
    bool may_overflow = p->in[0].doubt >= DOUBT_UNDEF && big_compare(c, divisor, big_from(c, -1)) == 0;
    if (may_overflow || !big_fits(c, quotient, p->result_width, is_signed))
        machine_stop(c->machine, ENDING_UNDEFINED, "a signed division overflows");
    bool wants_quotient = p->code == IR_UDIV || p->code == IR_SDIV;
    return (Exact){wants_quotient ? quotient : remainder, p->flags & IR_EXACT && big_sign(c, remainder)};
}

static Exact truncate_bits(Calculator *c, const Problem *p)
{
    bool poison = (p->flags & IR_NUW && !big_fits(c, p->in[0].bits, p->result_width, false)) ||
                  (p->flags & IR_NSW && !big_fits(c, big_value(c, p->in[0], true), p->result_width, true));
    return (Exact){p->in[0].bits, poison};
}

static int order(Calculator *c, const BigScalar *in, bool is_signed)
{
    return big_compare(c, big_value(c, in[0], is_signed), big_value(c, in[1], is_signed));
}

static Big funnel_shift(Calculator *c, const Problem *p)
{
    int width = (int)p->result_width;
    Big count;
    big_divide(c, p->in[2].bits, big_from(c, width), &count);
    Big both = big_add(c, big_shift(c, p->in[0].bits, width), p->in[1].bits);
    return big_shift(c, both, p->code == CALL(fshl) ? (int)count[0] - width : -(int)count[0]);
}

static Exact evaluate_intrinsic(Calculator *c, const Problem *p)
{
    const BigScalar *in = p->in;
    Big a = in[0].bits;
    unsigned width = in[0].width;
    bool is_zero = !big_sign(c, a);
    switch (p->code) {
    case CALL(abs): {
        Big size = big_abs(c, big_value(c, in[0], true));
        return (Exact){size, in[1].bits[0] && !big_fits(c, size, width, true)};
    }
    case CALL(smin): return (Exact){in[order(c, in, true) > 0].bits};
    case CALL(smax): return (Exact){in[order(c, in, true) < 0].bits};
    case CALL(umin): return (Exact){in[order(c, in, false) > 0].bits};
    case CALL(umax): return (Exact){in[order(c, in, false) < 0].bits};
    case CALL(scmp): return (Exact){big_from(c, order(c, in, true))};
    case CALL(ucmp): return (Exact){big_from(c, order(c, in, false))};
    case CALL(ctlz): return (Exact){big_from(c, width - big_length(c, a)), in[1].bits[0] && is_zero};
    case CALL(cttz):
        return (Exact){big_from(c, is_zero ? width : big_trailing_zeros(a)), in[1].bits[0] && is_zero};
    case CALL(ctpop): return (Exact){big_from(c, big_population(c, a))};
    case CALL(bswap): return (Exact){big_reverse(c, a, width, 8)};
    case CALL(bitreverse): return (Exact){big_reverse(c, a, width, 1)};
    case CALL(fshl):
    case CALL(fshr): return (Exact){funnel_shift(c, p)};
    case CALL(sadd_sat): return saturating(c, IR_ADD, in, true);
    case CALL(uadd_sat): return saturating(c, IR_ADD, in, false);
    case CALL(ssub_sat): return saturating(c, IR_SUB, in, true);
    case CALL(usub_sat): return saturating(c, IR_SUB, in, false);
    case CALL(sshl_sat): return saturating(c, IR_SHL, in, true);
    case CALL(ushl_sat): return saturating(c, IR_SHL, in, false);
    default:
        machine_stop(c->machine, ENDING_UNSUPPORTED, "the interpreter lacks llvm.%s for wide integers",
                     ir_intrinsic_name(p->code - IR_OPCODE_COUNT));
    }
}

static Exact evaluate(Calculator *c, const Problem *p)
{
    const BigScalar *in = p->in;
    switch (p->code) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL: return wrapping(c, p);
    case IR_LSHR:
    case IR_ASHR: return shift_right(c, p);
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM: return divide(c, p);
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return (Exact){big_logic(c, p->code, in[0].bits, in[1].bits),
                       p->flags & IR_DISJOINT && big_sign(c, big_logic(c, IR_AND, in[0].bits, in[1].bits))};
    case IR_TRUNC: return truncate_bits(c, p);
    case IR_ZEXT: return (Exact){in[0].bits, p->flags & IR_NNEG && big_length(c, in[0].bits) == in[0].width};
    case IR_SEXT: return (Exact){big_value(c, in[0], true)};
    case IR_PTRTOINT:
    case IR_INTTOPTR: return (Exact){in[0].bits};
    default: return evaluate_intrinsic(c, p);
    }
}

/* ---- Doubt ---- */

static Big either_unknown(Calculator *c, const Problem *p)
{
    return big_logic(c, IR_OR, p->in[0].unknown, p->in[1].unknown);
}

/* A bit of an and is known if either operand's is known to be 0, and a bit of an or if it is known to be 1.
 */
static Big unknown_of_logic(Calculator *c, const Problem *p)
{
    Big unknown = either_unknown(c, p);
    for (unsigned i = 0; i < 2; i++) {
        Big undeciding = p->code == IR_AND ? p->in[i].bits : big_not(c, p->in[i].bits);
        unknown = big_logic(c, IR_AND, unknown, big_logic(c, IR_OR, undeciding, p->in[i].unknown));
    }
    return unknown;
}

/* An operation that only moves bits about can move the unknown ones too. */
static Big moved_unknown(Calculator *c, Problem p)
{
    p.flags = 0;
    p.in[0].bits = p.in[0].unknown;
    return evaluate(c, &p).bits;
}

/* The bits of the result that may differ, or NULL for all. */
static Big spread_unknown(Calculator *c, const Problem *p)
{
    switch (p->code) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL: { /* all from the lowest unknown one up */
        Big either = either_unknown(c, p);
        return big_logic(c, IR_OR, either, big_negate(c, either));
    }
    case IR_AND:
    case IR_OR: return unknown_of_logic(c, p);
    case IR_XOR: return either_unknown(c, p);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return p->in[1].doubt ? NULL : moved_unknown(c, *p);
    case IR_TRUNC:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_PTRTOINT:
    case IR_INTTOPTR:
    case CALL(bswap):
    case CALL(bitreverse): return moved_unknown(c, *p);
    default: return NULL;
    }
}

static BigScalar solve(Calculator *c, const Problem *p)
{
    Exact exact = evaluate(c, p);
    BigScalar result = {exact.bits};
    for (unsigned i = 0; i < MAX_OPERANDS; i++)
        result.doubt = MAX(result.doubt, p->in[i].doubt);
    bool may_be_poison = p->flags & POISON_FLAGS && result.doubt >= DOUBT_UNDEF;
    if (exact.poison)
        result.doubt = DOUBT_POISON;
    else if (result.doubt && !may_be_poison)
        result.unknown = spread_unknown(c, p);
    return result;
}

/* ---- Rules ---- */

static Problem pose(Calculator *c, const Step *step, const Scalar *const *in, uint32_t element)
{
    const IrValue *value = step->value;
    Problem p = {step->operation.code, value->flags, ir_type_scalar(value->type)->bits};
    calculator_clear(c);
    for (uint32_t i = 0; i < MIN(value->operand_count, MAX_OPERANDS); i++)
        p.in[i] = big_read(c, value->operands[i]->type, in[i], element);
    return p;
}

void rule_wide_integer(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *type = step->value->type;
    Calculator c = wide_calculator(m, step);
    for (uint32_t i = 0; i < element_count(type); i++) {
        Problem p = pose(&c, step, in, i);
        big_write(type, out, i, solve(&c, &p));
    }
}

static bool holds(IrIntegerPredicate predicate, int order)
{
    switch (predicate) {
    case IR_EQ: return order == 0;
    case IR_NE: return order != 0;
    case IR_UGT:
    case IR_SGT: return order > 0;
    case IR_UGE:
    case IR_SGE: return order >= 0;
    case IR_ULT:
    case IR_SLT: return order < 0;
    case IR_ULE:
    case IR_SLE: return order <= 0;
    }
    abort();
}

void rule_wide_compare(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    IrIntegerPredicate predicate = step->value->detail;
    Calculator c = wide_calculator(m, step);
    for (uint32_t i = 0; i < step->result.leaves; i++) {
        Problem p = pose(&c, step, in, i);
        Doubt doubt = MAX(p.in[0].doubt, p.in[1].doubt);
        unsigned differing = big_length(&c, big_logic(&c, IR_XOR, p.in[0].bits, p.in[1].bits));
        if (doubt != DOUBT_POISON && differing > big_length(&c, either_unknown(&c, &p)))
            doubt = DOUBT_NONE; /* they differ above every unknown bit */
        if (p.flags & IR_SAMESIGN && differing == p.in[0].width)
            doubt = DOUBT_POISON;
        out[i] = scalar_derived(holds(predicate, order(&c, p.in, predicate >= IR_SGT)), doubt);
    }
}

void rule_wide_with_overflow(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    static const struct {
        uint8_t op;
        bool is_signed;
    } rows[IR_INTRINSIC_COUNT] = {
        [IR_sadd_with_overflow] = {IR_ADD, true}, [IR_uadd_with_overflow] = {IR_ADD, false},
        [IR_ssub_with_overflow] = {IR_SUB, true}, [IR_usub_with_overflow] = {IR_SUB, false},
        [IR_smul_with_overflow] = {IR_MUL, true}, [IR_umul_with_overflow] = {IR_MUL, false},
    };
    IrIntrinsic intrinsic = step->value->intrinsic;
    const IrType *type = step->value->type->fields[0];
    Calculator c = wide_calculator(m, step);
    for (uint32_t i = 0; i < element_count(type); i++) {
        Problem p = pose(&c, step, in, i);
        p.code = rows[intrinsic].op;
        BigScalar result = solve(&c, &p);
        big_write(type, out, i, result);
        out[type->scalar_count + i] =
            scalar_derived(overflows(&c, p.code, p.in, rows[intrinsic].is_signed), result.doubt);
    }
}

void rule_wide_reduce(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *vector = step->value->operands[0]->type;
    Calculator c = wide_calculator(m, step);
    copy_leaves(out, in[0], step->result.leaves);
    for (uint32_t i = 1; i < vector->count; i++) {
        calculator_clear(&c);
        Problem p = {reduction_code(step->value->intrinsic), 0, vector->element->bits};
        p.in[0] = big_read(&c, vector->element, out, 0);
        p.in[1] = big_read(&c, vector, in[0], i);
        big_write(vector->element, out, 0, solve(&c, &p));
    }
}

/* Integer arithmetic of any width: first on exact bits, then on operands that are in doubt. */
#include "runtime/interpreter/machine.h"

#include <stdlib.h>

enum { POISON_FLAGS = IR_NUW | IR_NSW | IR_EXACT | IR_DISJOINT | IR_NNEG };

typedef struct {
    Uint128 bits; /* not yet cut to the result's width */
    bool poison;
} Exact;

/* ---- Overflow ---- */

static bool fits_signed(Int128 value, unsigned width)
{
    return wide_signed((Uint128)value, width) == value;
}

static bool overflows_signed(IrOpcode op, Int128 a, Int128 b, unsigned width)
{
    Int128 result;
    bool wide = op == IR_ADD   ? __builtin_add_overflow(a, b, &result)
                : op == IR_SUB ? __builtin_sub_overflow(a, b, &result)
                : op == IR_MUL ? __builtin_mul_overflow(a, b, &result)
                               : (result = (Int128)((Uint128)a << b)) >> b != a;
    return wide || !fits_signed(result, width);
}

static bool overflows_unsigned(IrOpcode op, Uint128 a, Uint128 b, unsigned width)
{
    Uint128 result;
    bool wide = op == IR_ADD   ? __builtin_add_overflow(a, b, &result)
                : op == IR_SUB ? __builtin_sub_overflow(a, b, &result)
                : op == IR_MUL ? __builtin_mul_overflow(a, b, &result)
                               : (result = a << b) >> b != a;
    return wide || result > wide_mask(width);
}

/* `op` is add, sub, mul, or shl by less than the width; `flags` say which overflows count. */
static bool overflows(IrOpcode op, uint32_t flags, Uint128 a, Uint128 b, unsigned width)
{
    return (flags & IR_NUW && overflows_unsigned(op, a, b, width)) ||
           (flags & IR_NSW && overflows_signed(op, wide_signed(a, width),
                                               op == IR_SHL ? (Int128)b : wide_signed(b, width), width));
}

static Uint128 wrapped(IrOpcode op, Uint128 a, Uint128 b)
{
    return op == IR_ADD ? a + b : op == IR_SUB ? a - b : op == IR_MUL ? a * b : a << b;
}

static Exact saturate(IrOpcode op, IrFlag kind, Uint128 a, Uint128 b, unsigned width)
{
    if (op == IR_SHL && b >= width)
        return (Exact){0, true};
    if (!overflows(op, kind, a, b, width))
        return (Exact){wrapped(op, a, b)};
    if (kind == IR_NUW)
        return (Exact){op == IR_SUB ? 0 : wide_mask(width)};
    return (Exact){wide_mask(width - 1) + (a >> (width - 1))}; /* it overflows on the side of `a` */
}

/* ---- Exact results ---- */

static unsigned wide_length(Uint128 bits)
{
    return bits >> 64 ? 64 + bits_length((uint64_t)(bits >> 64)) : bits_length((uint64_t)bits);
}

static Uint128 reverse(Uint128 bits, unsigned width, unsigned unit)
{
    Uint128 reversed = 0;
    for (unsigned at = 0; at < width; at += unit)
        reversed = reversed << unit | (bits >> at & wide_mask(unit));
    return reversed;
}

static Uint128 funnel_left(Uint128 high, Uint128 low, unsigned amount, unsigned width)
{
    return amount == 0 ? high : amount == width ? low : high << amount | low >> (width - amount);
}

static Uint128 bit_field(Uint128 bits, unsigned offset, unsigned length, unsigned width, bool is_signed)
{
    offset %= width;
    length = MIN(length % width, width - offset);
    bits = bits >> offset & wide_mask(length);
    return is_signed && length ? (Uint128)wide_signed(bits, length) : bits;
}

static uint32_t permute_bytes(uint64_t bytes, uint32_t selectors)
{
    uint32_t result = 0;
    for (unsigned i = 0; i < 32; i += 8) {
        unsigned selector = selectors >> i & 0xff;
        uint64_t byte = selector < 8    ? bytes >> 8 * selector
                        : selector < 12 ? -(bytes >> (16 * (selector - 8) + 15) & 1)
                                        : -(uint64_t)(selector > 12);
        result |= (uint32_t)(byte & 0xff) << i;
    }
    return result;
}

static Exact evaluate_intrinsic(const Operation *operation, Uint128 a, Uint128 b, Uint128 c)
{
    unsigned width = operation->source->bits;
    Int128 signed_a = wide_signed(a, width), signed_b = wide_signed(b, width);
    Uint128 signed24 = (Uint128)(wide_signed(a, 24) * wide_signed(b, 24));
    Uint128 unsigned24 = (a & 0xffffff) * (b & 0xffffff);
    switch (operation->code) {
    case CALL(abs): return (Exact){signed_a < 0 ? -a : a, b && a == (Uint128)1 << (width - 1)};
    case CALL(smin): return (Exact){signed_a < signed_b ? a : b};
    case CALL(smax): return (Exact){signed_a > signed_b ? a : b};
    case CALL(umin): return (Exact){MIN(a, b)};
    case CALL(umax): return (Exact){MAX(a, b)};
    case CALL(ctlz): return (Exact){width - wide_length(a), b && !a};
    case CALL(cttz): return (Exact){a ? wide_length(a & -a) - 1 : width, b && !a};
    case CALL(ctpop): return (Exact){bits_count((uint64_t)a) + bits_count((uint64_t)(a >> 64))};
    case CALL(bswap): return (Exact){reverse(a, width, 8)};
    case CALL(bitreverse): return (Exact){reverse(a, width, 1)};
    case CALL(fshl): return (Exact){funnel_left(a, b, (unsigned)(c % width), width)};
    case CALL(fshr): return (Exact){funnel_left(a, b, width - (unsigned)(c % width), width)};
    case CALL(scmp): return (Exact){(Uint128)(signed_a > signed_b) - (signed_a < signed_b)};
    case CALL(ucmp): return (Exact){(Uint128)(a > b) - (a < b)};
    case CALL(sadd_sat): return saturate(IR_ADD, IR_NSW, a, b, width);
    case CALL(uadd_sat): return saturate(IR_ADD, IR_NUW, a, b, width);
    case CALL(ssub_sat): return saturate(IR_SUB, IR_NSW, a, b, width);
    case CALL(usub_sat): return saturate(IR_SUB, IR_NUW, a, b, width);
    case CALL(sshl_sat): return saturate(IR_SHL, IR_NSW, a, b, width);
    case CALL(ushl_sat): return saturate(IR_SHL, IR_NUW, a, b, width);
    case CALL(amdgcn_ubfe): return (Exact){bit_field(a, (unsigned)b, (unsigned)c, width, false)};
    case CALL(amdgcn_sbfe): return (Exact){bit_field(a, (unsigned)b, (unsigned)c, width, true)};
    case CALL(amdgcn_perm): return (Exact){permute_bytes((uint64_t)(a << 32 | b), (uint32_t)c)};
    case CALL(amdgcn_alignbyte): return (Exact){(a << 32 | b) >> 8 * (c % 4)};
    case CALL(amdgcn_mul_i24): return (Exact){signed24};
    case CALL(amdgcn_mul_u24): return (Exact){unsigned24};
    case CALL(amdgcn_mulhi_i24): return (Exact){signed24 >> 32};
    case CALL(amdgcn_mulhi_u24): return (Exact){unsigned24 >> 32};
    default: abort(); /* rules.c has sent an intrinsic here that has no case */
    }
}

static inline Exact evaluate(const Operation *operation, Uint128 a, Uint128 b, Uint128 c)
{
    unsigned width = operation->source->bits, code = operation->code;
    uint32_t flags = operation->flags;
    if (code >= IR_SHL && code <= IR_ASHR && b >= width)
        return (Exact){0, true};
    switch (code) {
    case IR_ADD: return (Exact){a + b, flags && overflows(IR_ADD, flags, a, b, width)};
    case IR_SUB: return (Exact){a - b, flags && overflows(IR_SUB, flags, a, b, width)};
    case IR_MUL: return (Exact){a * b, flags && overflows(IR_MUL, flags, a, b, width)};
    case IR_SHL: return (Exact){a << b, flags && overflows(IR_SHL, flags, a, b, width)};
    case IR_LSHR: return (Exact){a >> b, flags & IR_EXACT && a >> b << b != a};
    case IR_ASHR: return (Exact){(Uint128)(wide_signed(a, width) >> b), flags & IR_EXACT && a >> b << b != a};
    case CALL(ptrmask):
    case IR_AND: return (Exact){a & b};
    case IR_OR: return (Exact){a | b, flags & IR_DISJOINT && a & b};
    case IR_XOR: return (Exact){a ^ b};
    case IR_TRUNC:
        return (Exact){a, (flags & IR_NUW && a >> operation->type->bits) ||
                              (flags & IR_NSW && !fits_signed(wide_signed(a, width), operation->type->bits))};
    case IR_ZEXT: return (Exact){a, flags & IR_NNEG && a >> (width - 1)};
    case IR_SEXT: return (Exact){(Uint128)wide_signed(a, width)};
    case IR_PTRTOINT:
    case IR_INTTOPTR: return (Exact){a};
    default: return evaluate_intrinsic(operation, a, b, c);
    }
}

/* ---- Doubt ---- */

/* The bits of the result that may differ, given each operand's. */
static Uint128 spread_unknown(const Operation *operation, const Uint128 *bits, const Uint128 *unknown)
{
    Uint128 a = bits[0], b = bits[1], either = unknown[0] | unknown[1], all = ~(Uint128)0;
    Uint128 least_a = a & ~unknown[0], least_b = b & ~unknown[1], most_a = a | unknown[0],
            most_b = b | unknown[1];
    Operation plain = *operation;
    plain.flags = 0;
    switch (operation->code) {
    case IR_ADD: return ((least_a + least_b) ^ (most_a + most_b)) | either;
    case IR_SUB: return ((least_a - most_b) ^ (most_a - least_b)) | either;
    case IR_MUL: return most_a && most_b ? -(either & -either) : 0;
    case CALL(ptrmask):
    case IR_AND: return either & most_a & most_b;
    case IR_OR: return either & ~least_a & ~least_b;
    case IR_XOR: return either;
    /* These only move bits about, so they can move the unknown ones too. */
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_TRUNC:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_PTRTOINT:
    case IR_INTTOPTR:
    case CALL(bswap):
    case CALL(bitreverse): return unknown[1] ? all : evaluate(&plain, unknown[0], b, 0).bits;
    case CALL(fshl):
    case CALL(fshr): return unknown[2] ? all : evaluate(&plain, unknown[0], unknown[1], bits[2]).bits;
    default: return either | unknown[2] ? all : 0;
    }
}

static Scalar compute_in_doubt(const Operation *operation, const Scalar *const *in)
{
    Uint128 bits[3] = {0}, unknown[3] = {0};
    Doubt doubt = DOUBT_NONE;
    for (unsigned i = 0; i < operation->operand_count; i++) {
        bits[i] = in[i]->bits;
        unknown[i] = scalar_unknown_bits(in[i], operation->source->bits);
        doubt = MAX(doubt, in[i]->doubt);
    }
    Scalar result;
    if (doubt == DOUBT_ADDRESS && address_compute(operation, in, &result))
        return result;
    Exact exact = evaluate(operation, bits[0], bits[1], bits[2]);
    exact.bits &= wide_mask(operation->type->bits);
    if (exact.poison || doubt == DOUBT_POISON)
        return scalar_unknown(exact.bits, DOUBT_POISON);
    if (operation->flags & POISON_FLAGS && doubt >= DOUBT_UNDEF) /* some choice of bits may give poison */
        return scalar_unknown(exact.bits, doubt);
    return scalar_partly_known(exact.bits, spread_unknown(operation, bits, unknown), doubt,
                               operation->type->bits);
}

void integer_compute(const Operation *operation, const Scalar *const *in, Scalar *out)
{
    unsigned count = operation->operand_count;
    const Scalar *a = in[0], *b = in[count > 1], *c = in[count - 1];
    if (a->doubt | b->doubt | c->doubt) {
        *out = compute_in_doubt(operation, in);
        return;
    }
    Exact exact = evaluate(operation, a->bits, b->bits, c->bits);
    exact.bits &= wide_mask(operation->type->bits);
    *out = scalar_exact(exact.bits);
    if (exact.poison)
        *out = scalar_unknown(exact.bits, DOUBT_POISON);
}

/* ---- Rules ---- */

void rule_integer(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    integer_compute(&step->operation, in, out);
}

void rule_divide(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    unsigned code = step->operation.code, width = step->operation.type->bits;
    bool is_signed = code == IR_SDIV || code == IR_SREM;
    Uint128 a = in[0]->bits, b = in[1]->bits;
    if (in[1]->doubt == DOUBT_POISON || !(b & ~scalar_unknown_bits(in[1], width)))
        machine_decide(m, in[1], "a divisor");
    if (b == 0)
        machine_stop(m, ENDING_UNDEFINED, "a division by zero");
    if (is_signed && b == wide_mask(width) && (a == (Uint128)1 << (width - 1) || in[0]->doubt >= DOUBT_UNDEF))
        machine_stop(m, ENDING_UNDEFINED, "a signed division overflows");

    Uint128 quotient = is_signed ? (Uint128)(wide_signed(a, width) / wide_signed(b, width)) : a / b;
    Uint128 remainder = (a - quotient * b) & wide_mask(width);
    Uint128 bits = code == IR_UDIV || code == IR_SDIV ? quotient & wide_mask(width) : remainder;
    *out = step->operation.flags & IR_EXACT && remainder
               ? scalar_unknown(bits, DOUBT_POISON)
               : scalar_derived(bits, MAX(in[0]->doubt, in[1]->doubt));
}

void rule_with_overflow(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    static const struct {
        uint8_t op;
        uint32_t broken_promise;
    } rows[IR_INTRINSIC_COUNT] = {
        [IR_sadd_with_overflow] = {IR_ADD, IR_NSW}, [IR_uadd_with_overflow] = {IR_ADD, IR_NUW},
        [IR_ssub_with_overflow] = {IR_SUB, IR_NSW}, [IR_usub_with_overflow] = {IR_SUB, IR_NUW},
        [IR_smul_with_overflow] = {IR_MUL, IR_NSW}, [IR_umul_with_overflow] = {IR_MUL, IR_NUW},
    };
    IrIntrinsic intrinsic = step->value->intrinsic;
    Operation plain = step->operation;
    plain.code = rows[intrinsic].op;
    integer_compute(&plain, in, out);
    bool flag =
        overflows(plain.code, rows[intrinsic].broken_promise, in[0]->bits, in[1]->bits, plain.type->bits);
    out[step->elements] = scalar_derived(flag, MAX(in[0]->doubt, in[1]->doubt));
}

static bool holds(IrIntegerPredicate predicate, Uint128 a, Uint128 b)
{
    switch (predicate) {
    case IR_EQ: return a == b;
    case IR_NE: return a != b;
    case IR_UGT:
    case IR_SGT: return a > b;
    case IR_UGE:
    case IR_SGE: return a >= b;
    case IR_ULT:
    case IR_SLT: return a < b;
    default: return a <= b;
    }
}

static bool is_decided(IrIntegerPredicate predicate, Uint128 a, Uint128 b, Uint128 unknown_a,
                       Uint128 unknown_b)
{
    if (predicate <= IR_NE)
        return !(unknown_a | unknown_b) || (a ^ b) & ~unknown_a & ~unknown_b;
    return holds(predicate, a & ~unknown_a, b | unknown_b) == holds(predicate, a | unknown_a, b & ~unknown_b);
}

void rule_integer_compare(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    IrIntegerPredicate predicate = step->value->detail;
    unsigned width = step->operation.source->bits;
    /* Flipping the sign bits turns signed order into unsigned order. */
    Uint128 flip = (Uint128)(predicate >= IR_SGT) << (width - 1), a = in[0]->bits ^ flip,
            b = in[1]->bits ^ flip;
    Doubt doubt = MAX(in[0]->doubt, in[1]->doubt);
    if (doubt == DOUBT_ADDRESS && address_compare(m, step, in))
        doubt = DOUBT_NONE;
    else if (step->operation.flags & IR_SAMESIGN && (a ^ b) >> (width - 1))
        doubt = DOUBT_POISON;
    if (doubt && doubt != DOUBT_POISON &&
        is_decided(predicate, a, b, scalar_unknown_bits(in[0], width), scalar_unknown_bits(in[1], width)))
        doubt = DOUBT_NONE;
    *out = scalar_derived(holds(predicate, a, b), doubt);
}

void rule_count_lanes(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    m->helpers_differ = true;
    uint64_t below = bits_low_mask(m->lane) >> (step->operation.code == CALL(amdgcn_mbcnt_hi) ? 32 : 0);
    *out = scalar_derived((uint32_t)(bits_count(below & (uint64_t)in[0]->bits) + in[1]->bits),
                          MAX(in[0]->doubt, in[1]->doubt));
}

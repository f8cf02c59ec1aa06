/* Intrinsics that rearrange vectors, or number or search their elements. */
#include "runtime/interpreter/expanded_rules.h"
#include "runtime/interpreter/wide.h"

/* How many leaves each element of the first operand has. */
static size_t stride_of(const Step *step)
{
    return step->value->operands[0]->type->element->scalar_count;
}

static void move(const Step *step, Scalar *to, size_t to_index, const Scalar *from, size_t from_index,
                 size_t count)
{
    size_t stride = stride_of(step);
    copy_leaves(to + to_index * stride, from + from_index * stride, (uint32_t)(count * stride));
}

/* The last `kept` elements of the first vector, and then the first ones of the second. */
static void splice(const Step *step, const Scalar *const *in, Scalar *out, size_t kept)
{
    size_t length = step->value->type->count;
    move(step, out, 0, in[0], length - kept, kept);
    move(step, out, kept, in[1], 0, length - kept);
}

void rule_permute(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    size_t length = step->value->type->count;
    unsigned count = step->operation.operand_count;
    int32_t offset = (int32_t)in[count - 1]->bits;
    switch (step->value->intrinsic) {
    case IR_vector_reverse:
        for (size_t i = 0; i < length; i++)
            move(step, out, length - 1 - i, in[0], i, 1);
        break;
    case IR_vector_extract: move(step, out, 0, in[0], (size_t)offset, length); break;
    case IR_vector_insert:
        move(step, out, 0, in[0], 0, length);
        move(step, out, (size_t)offset, in[1], 0, step->value->operands[1]->type->count);
        break;
    case IR_vector_splice:
        splice(step, in, out, offset < 0 ? (size_t)-offset : length - (size_t)offset);
        break;
    case IR_vector_splice_left: splice(step, in, out, length - (size_t)offset); break;
    case IR_vector_splice_right: splice(step, in, out, (size_t)offset); break;
    default: /* an interleaving */
        for (unsigned k = 0; k < count; k++)
            for (size_t i = 0; i < length / count; i++)
                move(step, out, i * count + k, in[k], i, 1);
    }
}

void rule_deinterleave(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    size_t parts = step->value->type->count;
    size_t length = step->value->operands[0]->type->count;
    for (size_t i = 0; i < length; i++)
        move(step, out, i % parts * (length / parts) + i / parts, in[0], i, 1);
}

void rule_steps(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)in;
    const IrType *type = step->value->type;
    Calculator c = calculator_new(m, type->element->bits);
    for (uint32_t i = 0; i < type->count; i++) {
        calculator_clear(&c);
        big_write(type, out, i, (BigScalar){big_from(&c, i)});
    }
}

void rule_lane_mask(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *type = step->value->operands[0]->type;
    Calculator c = calculator_new(m, type->bits);
    for (uint32_t i = 0; i < step->result.leaves; i++) {
        calculator_clear(&c);
        BigScalar base = big_read(&c, type, in[0], 0);
        BigScalar end = big_read(&c, type, in[1], 0);
        bool is_active = big_compare(&c, big_add(&c, base.bits, big_from(&c, i)), end.bits) < 0;
        out[i] = scalar_derived(is_active, MAX(base.doubt, end.doubt));
    }
}

void rule_first_set(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    Doubt doubt = DOUBT_NONE;
    uint32_t first = step->operands[0].leaves;
    for (uint32_t i = step->operands[0].leaves; i-- > 0;) {
        doubt = MAX(doubt, in[0][i].doubt);
        first = in[0][i].bits ? i : first;
    }
    bool zero_is_poison = in[1]->bits;
    if (zero_is_poison && first == step->operands[0].leaves)
        doubt = DOUBT_POISON;
    *out = scalar_derived(first / stride_of(step), doubt);
}

/* Which elements were picked is open if any bit of the mask is. */
static void spread_doubt_of_mask(const Step *step, const Scalar *mask, Scalar *out)
{
    Doubt doubt = DOUBT_NONE;
    for (uint32_t i = 0; i < step->operands[1].leaves; i++)
        doubt = MAX(doubt, mask[i].doubt);
    for (uint32_t i = 0; doubt && i < step->result.leaves; i++)
        out[i] = scalar_unknown(out[i].bits, MAX(doubt, DOUBT_UNDEF));
}

void rule_compress(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    copy_leaves(out, in[2], step->result.leaves);
    size_t taken = 0;
    for (uint32_t i = 0; i < step->operands[1].leaves; i++)
        if (in[1][i].bits)
            move(step, out, taken++, in[0], i, 1);
    spread_doubt_of_mask(step, in[1], out);
}

void rule_last_active(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    copy_leaves(out, in[2], step->result.leaves);
    for (uint32_t i = 0; i < step->operands[1].leaves; i++)
        if (in[1][i].bits)
            move(step, out, 0, in[0], i, 1);
    spread_doubt_of_mask(step, in[1], out);
}

/* Instructions that move scalars about: selects, casts of bits, vectors, aggregates and reductions. */
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/shadow.h"
#include "runtime/interpreter/wide.h"

/* The type of the leaf that an element-by-element rule is making. */
static const IrType *type_at(const Machine *m, const Step *step, const Scalar *out)
{
    return leaf_type(step->value->type, (uint64_t)(out - machine_place(m, &step->result, m->lane)));
}

void rule_copy(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m, (void)step;
    *out = *in[0];
}

void rule_select(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const Scalar *chosen = in[in[0]->bits ? 1 : 2], *other = in[in[0]->bits ? 2 : 1];
    if (in[0]->doubt == DOUBT_NONE)
        *out = *chosen;
    else if (in[0]->doubt == DOUBT_CHOICE)
        *out = scalar_merge(chosen, other, type_at(m, step, out));
    else
        *out = scalar_unknown(chosen->bits, in[0]->doubt);
    if (step->operation.flags)
        *out = float_apply_flags(out, step->operation.type, step->operation.flags);
}

void rule_freeze(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m, (void)step;
    *out = in[0]->doubt == DOUBT_POISON ? scalar_unknown(in[0]->bits, DOUBT_CHOICE) : *in[0];
    out->doubt = MIN(out->doubt, DOUBT_CHOICE);
}

void rule_bitcast(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *from = step->value->operands[0]->type;
    if (step->operands[0].leaves == step->result.leaves) {
        copy_leaves(out, in[0], step->result.leaves);
        return;
    }
    Byte *bytes = machine_scratch(m, from->store_size * sizeof *bytes);
    bytes_from_value(from, in[0], bytes);
    bytes_to_value(step->value->type, bytes, out);
    for (uint32_t i = 0; step->result.leaves == 1 && i < step->operands[0].leaves; i++)
        if (in[0][i].doubt == DOUBT_POISON)
            *out = scalar_unknown(out->bits, DOUBT_POISON);
}

static Doubt index_doubt(const Scalar *index, uint32_t count)
{
    return index->bits >= count || index->doubt >= DOUBT_UNDEF ? DOUBT_POISON : index->doubt;
}

void rule_extract_element(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    Doubt doubt = index_doubt(in[1], step->operands[0].leaves);
    *out = in[0][doubt == DOUBT_POISON ? 0 : in[1]->bits];
    if (doubt)
        *out = scalar_unknown(out->bits, doubt);
}

void rule_insert_element(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    Doubt doubt = index_doubt(in[2], step->result.leaves);
    copy_leaves(out, in[0], step->result.leaves);
    if (doubt != DOUBT_POISON)
        out[in[2]->bits] = *in[1];
    for (uint32_t i = 0; doubt && i < step->result.leaves; i++)
        out[i] = scalar_unknown(out[i].bits, doubt);
}

void rule_shuffle(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    uint32_t length = step->operands[0].leaves;
    for (uint32_t i = 0; i < step->result.leaves; i++) {
        uint32_t index = step->value->indices.items[i];
        out[i] = index == IR_POISON_INDEX ? scalar_unknown(0, DOUBT_POISON)
                 : index < length         ? in[0][index]
                                          : in[1][index - length];
    }
}

static uint64_t first_leaf_of_member(const IrValue *value)
{
    const IrType *type = value->operands[0]->type;
    uint64_t leaf = 0;
    for (uint32_t i = 0; i < value->indices.count; i++) {
        leaf += leaves_before(type, value->indices.items[i]);
        type = ir_type_member(type, value->indices.items[i]);
    }
    return leaf;
}

void rule_extract_value(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    copy_leaves(out, in[0] + first_leaf_of_member(step->value), step->result.leaves);
}

void rule_insert_value(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    copy_leaves(out, in[0], step->result.leaves);
    copy_leaves(out + first_leaf_of_member(step->value), in[1], step->operands[1].leaves);
}

unsigned reduction_code(IrIntrinsic reduction)
{
    static const uint16_t codes[IR_INTRINSIC_COUNT] = {
        [IR_vector_reduce_add] = IR_ADD,
        [IR_vector_reduce_mul] = IR_MUL,
        [IR_vector_reduce_and] = IR_AND,
        [IR_vector_reduce_or] = IR_OR,
        [IR_vector_reduce_xor] = IR_XOR,
        [IR_vector_reduce_smin] = CALL(smin),
        [IR_vector_reduce_smax] = CALL(smax),
        [IR_vector_reduce_umin] = CALL(umin),
        [IR_vector_reduce_umax] = CALL(umax),
        [IR_vector_reduce_fadd] = IR_FADD,
        [IR_vector_reduce_fmul] = IR_FMUL,
        [IR_vector_reduce_fmin] = CALL(minnum),
        [IR_vector_reduce_fmax] = CALL(maxnum),
        [IR_vector_reduce_fminimum] = CALL(minimum),
        [IR_vector_reduce_fmaximum] = CALL(maximum),
    };
    return codes[reduction];
}

void rule_reduce(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *type = step->operation.type;
    Operation operation = {reduction_code(step->value->intrinsic), step->operation.flags, type, type, 2};
    unsigned vector = step->operation.operand_count - 1; /* fadd and fmul take a first value before it */
    *out = *in[0];
    for (uint32_t i = !vector; i < step->operands[vector].leaves; i++) {
        Scalar so_far = *out;
        const Scalar *pair[] = {&so_far, &in[vector][i]};
        if (ir_type_is_float(type))
            *out = float_compute(m, &operation, pair);
        else
            integer_compute(&operation, pair, out);
    }
    if (step->operation.flags)
        *out = float_apply_flags(out, type, step->operation.flags);
}

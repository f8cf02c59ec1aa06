/* Which rule serves an instruction on wide integers, and the rules that only move them about. */
#include "runtime/interpreter/wide.h"

#include "ir/assembly.h"
#include "ir/expanded.h"
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/shadow.h"

/* How many leaves each element has. */
static uint32_t stride_of(const IrType *type)
{
    return (uint32_t)ir_type_scalar(type)->scalar_count;
}

static void copy_in_doubt(Scalar *to, const Scalar *from, uint32_t count, Doubt doubt)
{
    for (uint32_t i = 0; i < count; i++)
        to[i] = doubt ? scalar_unknown(from[i].bits, MAX(doubt, from[i].doubt)) : from[i];
}

/* ---- Indices and lengths ---- */

/* The low 64 bits, which are all that an address has. */
static Scalar narrow(const Scalar *words)
{
    return scalar_derived(words[0].bits | words[1].bits << 32, MAX(words[0].doubt, words[1].doubt));
}

/* Runs the usual rule, on a copy of the instruction whose wide operands are i64s. */
static void rule_narrowed(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { MAX_OPERANDS = 16 };
    IrValue an_i64 = {.op = IR_UNDEF, .type = m->interpreter->module->i64};
    IrValue *operands[MAX_OPERANDS];
    Scalar narrowed[MAX_OPERANDS];
    const Scalar *plain_in[MAX_OPERANDS];
    IrValue value = *step->value;
    if (value.operand_count > MAX_OPERANDS || (value.op == IR_GETELEMENTPTR && step->result.leaves > 1))
        machine_stop(m, ENDING_UNSUPPORTED, "a vector of addresses, or a very deep one, with a wide index");
    for (uint32_t i = 0; i < value.operand_count; i++) {
        bool is_wide = value.operands[i]->type->is_wide;
        operands[i] = is_wide ? &an_i64 : value.operands[i];
        plain_in[i] = is_wide ? &narrowed[i] : in[i];
        if (is_wide)
            narrowed[i] = narrow(in[i]);
    }
    value.operands = operands;
    Step plain = *step;
    plain.value = &value;
    choose_rule(&plain);
    plain.rule(m, &plain, plain_in, out);
}

/* The place that the last operand of an extractelement or an insertelement names. */
static Scalar place_in_vector(const Step *step, const Scalar *const *in)
{
    uint32_t last = step->operation.operand_count - 1;
    Scalar index = step->value->operands[last]->type->is_wide ? narrow(in[last]) : *in[last];
    if (index.bits >= step->value->operands[0]->type->count || index.doubt >= DOUBT_UNDEF)
        return scalar_unknown(0, DOUBT_POISON);
    return index;
}

/* ---- Moves ---- */

static void rule_wide_extract(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    Scalar place = place_in_vector(step, in);
    copy_in_doubt(out, in[0] + place.bits * step->result.leaves, step->result.leaves, place.doubt);
}

static void rule_wide_insert(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    Scalar place = place_in_vector(step, in);
    uint32_t stride = step->operands[1].leaves;
    copy_in_doubt(out, in[0], step->result.leaves, place.doubt);
    copy_in_doubt(out + place.bits * stride, in[1], stride, place.doubt);
}

static void rule_wide_shuffle(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    uint32_t length = step->value->operands[0]->type->count;
    size_t stride = stride_of(step->value->type);
    ARRAY_EACH (i, step->value->indices) {
        uint32_t index = step->value->indices.items[i];
        if (index == IR_POISON_INDEX)
            copy_in_doubt(out + i * stride, in[0], stride, DOUBT_POISON);
        else
            copy_leaves(out + i * stride, in[index / length] + index % length * stride, stride);
    }
}

static void rule_wide_select(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    uint32_t leaves_a_condition = step->result.leaves / step->operands[0].leaves;
    for (uint32_t i = 0; i < step->result.leaves; i++)
        rule_select(m, step, (const Scalar *[]){in[0] + i / leaves_a_condition, in[1] + i, in[2] + i},
                    out + i);
}

static void rule_wide_bitcast(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *from = step->value->operands[0]->type;
    if (from == step->value->type) {
        copy_leaves(out, in[0], step->result.leaves);
        return;
    }
    Byte *bytes = machine_scratch(m, from->store_size * sizeof *bytes);
    bytes_from_value(from, in[0], bytes);
    bytes_to_value(step->value->type, bytes, out);
    for (uint32_t i = 0; step->value->type->kind != IR_TYPE_VECTOR && i < step->operands[0].leaves; i++)
        if (in[0][i].doubt == DOUBT_POISON && out->doubt != DOUBT_POISON)
            copy_in_doubt(out, out, step->result.leaves, DOUBT_POISON);
}

uint32_t wide_choose_successor(Machine *m, const Step *step)
{
    const Scalar *tested = machine_operand(m, &step->operands[0], m->lane);
    uint32_t words = step->operands[0].leaves;
    for (uint32_t k = 0; k < words; k++)
        machine_decide(m, &tested[k], "a branch");
    for (uint32_t i = 1; i < step->operation.operand_count; i++) {
        uint32_t same = 0;
        while (same < words && step->operands[i].constant[same].bits == tested[same].bits)
            same++;
        if (same == words)
            return i;
    }
    return 0;
}

/* ---- The choice ---- */

/* What takes the place of each usual rule. One that only copies leaves serves as it is. */
static const struct {
    Rule *usual;
    Rule *wide;
} replacements[] = {
    {rule_integer, rule_wide_integer},
    {rule_divide, rule_wide_integer},
    {rule_integer_compare, rule_wide_compare},
    {rule_with_overflow, rule_wide_with_overflow},
    {rule_reduce, rule_wide_reduce},
    {rule_integer_to_float, rule_wide_to_float},
    {rule_float_to_integer, rule_wide_from_float},
    {rule_select, rule_wide_select},
    {rule_bitcast, rule_wide_bitcast},
    {rule_extract_element, rule_wide_extract},
    {rule_insert_element, rule_wide_insert},
    {rule_shuffle, rule_wide_shuffle},
    {rule_element_pointer, rule_narrowed},
    {rule_copy_memory, rule_narrowed},
    {rule_set_memory, rule_narrowed},
};

static void run_unsupported(Machine *m, const Step *step)
{
    (void)step;
    machine_stop(m, ENDING_UNSUPPORTED, "the interpreter lacks this operation for wide integers");
}

/* Whether its usual rule takes integers of any width. */
static bool takes_any_width(const Step *step)
{
    const IrValue *value = step->value;
    if (value->op != IR_INTRINSIC)
        return value->op != IR_ATOMICRMW && value->op != IR_CMPXCHG;
    return ir_is_expanded(value->intrinsic) || ir_is_assembly(value) || step->rule == rule_copy ||
           ir_only_moves_words(value->intrinsic);
}

void wide_choose_rule(Step *step)
{
    for (size_t i = 0; i < COUNT_OF(replacements); i++) {
        if (step->rule == replacements[i].usual) {
            step->rule = replacements[i].wide;
            step->elements = 1;
            return;
        }
    }
    if (!takes_any_width(step)) {
        step->rule = NULL;
        step->wave_rule = run_unsupported;
    }
}

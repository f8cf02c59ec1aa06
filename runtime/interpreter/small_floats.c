/* The intrinsics that convert to and from floats of 8, 6 and 4 bits, and those that round stochastically.
 *
 * A name such as amdgcn.cvt.scalef32.sr.pk.fp4.f16 says what is done: with a scale, stochastically, for a
 * pair of elements, to fp4, from f16. The operands that are present come in this order:
 *
 *     the old result   if only a part of it is written
 *     the sources      two if each holds half of the elements
 *     the old result   here instead if it is a word and there is no scale, after the random bits
 *     the random bits
 *     the scale        of which only the exponent counts
 *     the part of the source that is read, and the part of the result that is written */
#include "runtime/interpreter/cdna_rules.h"

#include "runtime/interpreter/terms.h"
#include "runtime/model/small_float.h"

enum { ABSENT = -1 };

/* One side of a conversion. */
typedef struct {
    SmallFloat small; /* SMALL_NONE for a float */
    IrTypeKind kind;  /* IR_TYPE_INTEGER if IR lacks the type */
    unsigned width;
    unsigned first; /* the number of the first element that takes part */
} Side;

typedef struct {
    Side from, to;
    unsigned count, source_count;
    int old, source, random, scale; /* operands */
} Conversion;

static Side side_named(const Machine *m, const char *name)
{
    SmallFloat small = small_float_named(name, target_has(m->interpreter->target, FEATURE_FNUZ_FLOAT8));
    switch (small) {
    case SMALL_NONE: return (Side){small, IR_TYPE_FLOAT, 32};
    case SMALL_HALF: return (Side){small, IR_TYPE_HALF, 16};
    case SMALL_BFLOAT: return (Side){small, IR_TYPE_BFLOAT, 16};
    default: return (Side){small, IR_TYPE_INTEGER, small_float_width(small)};
    }
}

/* Takes the next operand as the number of the part, if the elements do not fill a register. */
static void choose_part(const Step *step, Side *side, unsigned count, int *next)
{
    unsigned parts = 32 / (side->width * count);
    if (parts > 1 && *next < (int)step->operation.operand_count)
        side->first = (unsigned)step->operands[(*next)++].constant->bits % parts * count;
}

static Conversion conversion_of(const Machine *m, const Step *step)
{
    const char *name = ir_intrinsic_name(step->value->intrinsic);
    const char *from = strrchr(name, '.'), *to = from - 1;
    while (*to != '.')
        to--;
    Conversion c = {side_named(m, from + 1), side_named(m, to + 1), 1, 1, ABSENT, 0, ABSENT, ABSENT};
    if (strstr(name, "pk"))
        c.count = strstr(name, ".pk.") ? 2 : 32;

    bool is_scaled = strstr(name, ".scalef32."), keeps_rest = c.to.width * c.count < 32;
    bool old_comes_first = is_scaled || c.to.width == 16;
    int next = 0;
    if (keeps_rest && old_comes_first)
        c.old = next++;
    c.source = next;
    if (c.from.kind == IR_TYPE_FLOAT)
        c.source_count = c.count / step->operands[c.source].leaves;
    next += (int)c.source_count;
    if (strstr(name, ".sr."))
        c.random = next++;
    if (keeps_rest && !old_comes_first)
        c.old = next++;
    if (is_scaled)
        c.scale = next++;
    if (c.from.kind == IR_TYPE_INTEGER)
        choose_part(step, &c.from, c.count, &next);
    choose_part(step, &c.to, c.count, &next);
    return c;
}

static Scalar widen(const Machine *m, const Conversion *c, Scalar element, double scale)
{
    double value = small_float_value(c->from.small, (uint32_t)element.bits) * scale;
    const FloatFormat *format = &float_formats[c->to.kind];
    bool may_saturate = m->wave->mode.bits & CLAMPS_HALVES_BIT && fabs(value) > format->largest;
    if (element.doubt || may_saturate)
        return scalar_unknown(float_round(c->to.kind, value), element.doubt);
    return float_settle(m, c->to.kind, (Range){value, value, value, .known = true}, (Allowance){0});
}

static uint32_t round_value(const Machine *m, const Conversion *c, double value, uint32_t random)
{
    bool saturates = m->wave->mode.bits & CLAMPS_HALVES_BIT;
    if (c->random == ABSENT)
        return small_float_round(c->to.small, value, saturates);
    return small_float_round_stochastically(c->to.small, value, random, saturates);
}

/* The result is known if the whole of the source's range gives it. Which NaN a NaN becomes is left open. */
static Scalar narrow(const Machine *m, const Conversion *c, Scalar element, double scale, uint32_t random)
{
    Range range = float_range(m, &element, c->from.kind, FLAG_PASSES_ON);
    uint32_t bits = round_value(m, c, range.value / scale, random);
    Doubt doubt = float_operand_doubt(&element, &range, 0);
    if (isnan(range.value / scale) || round_value(m, c, range.low / scale, random) != bits ||
        round_value(m, c, range.high / scale, random) != bits || m->wave->mode.unknown & CLAMPS_HALVES_BIT)
        doubt = MAX(doubt, DOUBT_CHOICE);
    return scalar_derived(bits, doubt);
}

static unsigned leaf_width(const IrValue *value)
{
    return ir_type_scalar(value->type)->bits;
}

static void convert_lane(const Machine *m, const Step *step, const Conversion *c, unsigned lane)
{
    const Operand *operands = step->operands;
    Scalar *out = machine_place(m, &step->result, lane);
    for (uint32_t i = 0; i < step->result.leaves; i++)
        out[i] = c->old == ABSENT ? scalar_exact(0) : machine_operand(m, &operands[c->old], lane)[i];
    Scalar exponent = scalar_exact(127), random = scalar_exact(0);
    if (c->scale != ABSENT)
        exponent = leaves_field(machine_operand(m, &operands[c->scale], lane), 32, 23, 8);
    if (c->random != ABSENT)
        random = *machine_operand(m, &operands[c->random], lane);
    double scale = small_float_scale((uint8_t)exponent.bits);
    Doubt doubt = MAX(exponent.doubt, random.doubt);

    for (unsigned i = 0; i < c->count; i++) {
        unsigned source = (unsigned)c->source + i % c->source_count; /* two sources take turns */
        Scalar element = leaves_field(machine_operand(m, &operands[source], lane),
                                      leaf_width(step->value->operands[source]),
                                      (c->from.first + i / c->source_count) * c->from.width, c->from.width);
        Scalar result = c->to.width > c->from.width ? widen(m, c, element, scale)
                                                    : narrow(m, c, element, scale, (uint32_t)random.bits);
        if (doubt)
            result = scalar_unknown(result.bits, MAX(doubt, result.doubt));
        leaves_set_field(out, leaf_width(step->value), (c->to.first + i) * c->to.width, c->to.width, result);
        random.bits = small_float_next_random((uint32_t)random.bits);
    }
}

void run_small_conversion(Machine *m, const Step *step)
{
    Conversion conversion = conversion_of(m, step);
    EACH_BIT (lane, m->frame->exec)
        convert_lane(m, step, &conversion, lane);
}

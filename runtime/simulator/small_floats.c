/* Conversions to and from floats of 8, 6 and 4 bits, and those that round stochastically.
 *
 * A mnemonic such as v_cvt_scalef32_sr_pk_fp4_f16 says what is done: with a scale, stochastically, for a pair
 * of elements, to fp4, from f16. The sources come first, then any random bits, then any scale. Narrowing
 * divides by the scale and widening multiplies, by its exponent alone. */
#include "runtime/model/small_float.h"
#include "runtime/simulator/lanes.h"

enum { MOST_ELEMENTS = 32 };

typedef struct {
    SmallFloat format; /* SMALL_NONE for f32 */
    unsigned width;
    unsigned first_bit; /* of the elements that take part */
} Side;

typedef struct ConversionPlan {
    Side from, to;
    unsigned count;
    unsigned source_count; /* two take turns to give an element */
    Operand result, sources[2], random, scale;
} ConversionPlan;

/* ---- Running ---- */

static f64 apply_modifiers(const Operand *operand, f64 value)
{
    if (operand->flags & OPERAND_ABS)
        value = fabs(value);
    return operand->flags & OPERAND_NEG ? -value : value;
}

static f64 read_element(const Wave *wave, const ConversionPlan *plan, unsigned lane, unsigned index)
{
    const Operand *source = &plan->sources[index % plan->source_count];
    unsigned first = plan->from.first_bit + index / plan->source_count * plan->from.width;
    u32 bits = lane == NO_LANE ? 0 : (u32)wave_read_field(wave, source, lane, first, plan->from.width);
    return apply_modifiers(source, plan->from.format ? small_float_value(plan->from.format, bits)
                                                     : float_from_bits(bits));
}

static u32 round_element(const Wave *wave, const ConversionPlan *plan, f64 value, u32 random)
{
    bool saturates = wave->mode & MODE_CLAMPS_HALVES;
    if (!plan->to.format)
        return float_to_bits((f32)value);
    if (plan->random.kind == OPERAND_NONE)
        return small_float_round(plan->to.format, value, saturates);
    return small_float_round_stochastically(plan->to.format, value, random, saturates);
}

/* `from` is the lane that gives the first source. */
static void convert_lane(const Wave *wave, const ConversionPlan *plan, unsigned lane, unsigned from,
                         u32 *elements)
{
    f64 scale = 1;
    if (plan->scale.kind != OPERAND_NONE)
        scale = small_float_scale((uint8_t)(wave_read_lane(wave, &plan->scale, lane) >> 23));
    if (plan->to.width < plan->from.width)
        scale = 1 / scale;
    u32 random = (u32)wave_read_lane(wave, &plan->random, lane);
    for (unsigned i = 0; i < plan->count; i++) {
        f64 value = read_element(wave, plan, i % plan->source_count ? lane : from, i);
        elements[i] = round_element(wave, plan, value * scale, random);
        random = small_float_next_random(random);
    }
}

static void convert(Wave *wave, const Step *step)
{
    const ConversionPlan *plan = step->conversion;
    Encoding encoding = step->instruction->encoding;
    bool routes = encoding >= ENCODING_DPP16 && encoding <= ENCODING_E64_DPP8;
    uint8_t route[MAX_WAVE_SIZE];
    uint64_t exec = routes ? crosslane_route(wave, step->instruction, route) : wave_exec(wave);
    u32 elements[MAX_WAVE_SIZE][MOST_ELEMENTS];
    EACH_BIT (lane, exec)
        convert_lane(wave, plan, lane, routes ? route[lane] : lane, elements[lane]);
    EACH_BIT (lane, exec)
        for (unsigned i = 0; i < plan->count; i++)
            wave_write_field(wave, &plan->result, lane, plan->to.first_bit + i * plan->to.width,
                             plan->to.width, elements[lane][i]);
}

/* ---- Planning ---- */

static Side side_named(const Wave *wave, const char *name)
{
    SmallFloat format = small_float_named(name, wave->hardware->has_fnuz_floats);
    return (Side){format, format ? small_float_width(format) : 32};
}

/* Where the elements fill a byte or a half, op_sel says which: its low two bits for the source and its high
 * two for the result. SDWA can say it for the source instead. */
static void plan_parts(const Instruction *instruction, ConversionPlan *plan)
{
    unsigned source_bits = plan->from.width * plan->count, result_bits = plan->to.width * plan->count;
    unsigned op_sel = instruction->encoding <= ENCODING_E64 ? instruction->control : 0;
    unsigned source_part = op_sel & 3;
    if (instruction->encoding == ENCODING_SDWA) {
        enum { WORD_1 = 5 };
        unsigned select = bit_field(instruction->control, 8, 3);
        source_part = source_bits == 8 ? (select < 4 ? select : 0) : select == WORD_1;
    }
    if (mnemonic_has(instruction, "gfx12")) /* a byte's two bits have changed places */
        source_part = source_bits == 8 ? (unsigned)reverse_bits(op_sel, 2)
                                       : !!(instruction->operands[1].flags & OPERAND_HIGH);
    if (plan->from.width <= 8 && source_bits < 32)
        plan->from.first_bit = source_part * source_bits % 32;
    if (result_bits < 32)
        plan->to.first_bit = result_bits == 8 ? 8 * bit_field(op_sel, 2, 2) : 16 * bit_field(op_sel, 3, 1);
}

static void plan_operands(Wave *wave, Step *step, ConversionPlan *plan)
{
    const Instruction *instruction = step->instruction;
    const Operand *next = instruction->operands, *end = next + instruction->operand_count;
    plan->result = *next++;
    if (mnemonic_has(instruction, "scalef32"))
        plan->scale = *--end;
    if (mnemonic_has(instruction, "sr"))
        plan->random = *--end;
    while (next < end)
        plan->sources[plan->source_count++] = *next++;

    for (unsigned i = 1; i < instruction->operand_count; i++)
        step_add_use(wave, step, &instruction->operands[i], (Use){0});
    Use result = operand_use(&plan->result);
    /* llc 22 does not know this of those with two sources (LLVM pull request 188809). */
    bool is_checked = plan->source_count == 1 || wave->group->simulation->is_pedantic;
    if (plan->count == MOST_ELEMENTS && is_checked && step_touches(step, &result, false))
        wave_hazard(wave, "hazard: it takes several passes, and its result overlaps a source");
    if (plan->to.width * plan->count < 32)
        step_add_use(wave, step, &plan->result, (Use){0});
    step_add_use(wave, step, &plan->result, (Use){.writes = true});
}

static bool has_output_modifiers(const Instruction *instruction)
{
    enum { WHOLE_REGISTER = 6 };
    return instruction->modifiers & (MODIFIER_CLAMP | MODIFIER_MUL2 | MODIFIER_MUL4) ||
           (instruction->encoding == ENCODING_SDWA &&
            bit_field(instruction->control, 0, 3) != WHOLE_REGISTER);
}

/* Gives the underscore that starts it. */
static const char *word_before(const char *end)
{
    do
        end--;
    while (*end != '_');
    return end;
}

void small_floats_prepare(Wave *wave, Step *step)
{
    const Instruction *instruction = step->instruction;
    if (!mnemonic_has(instruction, "cvt") || has_output_modifiers(instruction))
        return;
    const char *mnemonic = instruction_info(instruction)->mnemonic;
    const char *from = word_before(mnemonic + strlen(mnemonic));
    if (mnemonic_has(instruction, "gfx12"))
        from = word_before(from);
    const char *to = word_before(from);
    ConversionPlan plan = {side_named(wave, from + 1), side_named(wave, to + 1), .count = 1};
    if (MIN(plan.from.width, plan.to.width) > 8 && !mnemonic_has(instruction, "sr"))
        return;
    if (strstr(mnemonic, "pk"))
        plan.count = mnemonic_has(instruction, "pk") ? 2 : MOST_ELEMENTS;
    plan_parts(instruction, &plan);
    plan_operands(wave, step, &plan);

    ConversionPlan *kept = ARENA_NEW(wave->group->simulation->program->arena, ConversionPlan);
    *kept = plan;
    step->writes_part =
        plan.to.first_bit || (plan.to.format == SMALL_FP4 && plan.random.kind != OPERAND_NONE);
    step->conversion = kept;
    step->execute = convert;
}

/* Reading and writing the MODE register, and what becomes of float results when it asks for another rounding
 * than to nearest. */
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/wave_rules.h"

#include <fenv.h>

/* ---- The register ---- */

static uint32_t denormal_field(DenormalMode mode)
{
    return (mode.operands == DENORMALS_KEPT ? 1 : 0) | (mode.results == DENORMALS_KEPT ? 2 : 0);
}

static DenormalMode denormal_mode(uint32_t field)
{
    return (DenormalMode){.operands = field & 1 ? DENORMALS_KEPT : DENORMALS_FLUSHED,
                          .results = field & 2 ? DENORMALS_KEPT : DENORMALS_FLUSHED};
}

/* A wave starts with rounding to nearest, and with no exception trapped. */
static WaveMode *current_mode(Machine *m)
{
    WaveMode *mode = &m->wave->mode;
    if (!mode->is_in_use) {
        FloatMode start = trial_float_mode(m->trial);
        uint32_t bits = denormal_field(start.f32) << 4 | denormal_field(start.other) << 6;
        *mode = (WaveMode){
            .is_in_use = true, .bits = bits, .unknown = NAN_BITS, .at_start = bits, .settled = bits};
    }
    return mode;
}

static Scalar read_mode(Machine *m, uint32_t mask, unsigned shift)
{
    const WaveMode *mode = current_mode(m);
    return scalar_partly_known((mode->bits & mask) >> shift, (mode->unknown & mask) >> shift, DOUBT_CHOICE,
                               32);
}

static uint8_t either_if_changed(uint8_t assumed, uint8_t set)
{
    return assumed == set ? assumed : DENORMALS_DYNAMIC;
}

/* A caller was compiled for the mode that it states, so it may go on in that or in the new one. */
static void change_denormals(Machine *m, uint32_t bits)
{
    FloatMode set = {denormal_mode(bits >> 4), denormal_mode(bits >> 6)};
    m->frame->float_mode = set;
    for (Frame *caller = m->frame->caller; caller; caller = caller->caller) {
        FloatMode *own = &caller->float_mode;
        own->f32.operands = either_if_changed(own->f32.operands, set.f32.operands);
        own->f32.results = either_if_changed(own->f32.results, set.f32.results);
        own->other.operands = either_if_changed(own->other.operands, set.other.operands);
        own->other.results = either_if_changed(own->other.results, set.other.results);
    }
}

static void write_mode(Machine *m, uint32_t mask, unsigned shift, const Scalar *value)
{
    enum { MODELLED = ROUNDING_BITS | DENORMAL_BITS | NAN_BITS | CLAMPS_HALVES_BIT };
    uint32_t bits = (uint32_t)value->bits << shift & mask;
    uint32_t unknown = value->doubt ? (uint32_t)scalar_unknown_bits(value, 32) << shift & mask : 0;
    if (unknown & ~NAN_BITS)
        machine_decide(m, value, "the float mode");
    if (bits & ~MODELLED)
        machine_stop(m, ENDING_UNSUPPORTED, "the interpreter lacks bit %u of MODE",
                     bits_trailing_zeros(bits & ~MODELLED));

    WaveMode *mode = current_mode(m);
    mode->bits = (mode->bits & ~mask) | bits;
    mode->unknown = (mode->unknown & ~mask) | (unknown & NAN_BITS);
    if (m->frame->exec == m->wave->lanes)
        mode->settled = mode->bits;
    m->outcome->mode_changes = scalar_partly_known(mode->bits ^ mode->at_start, NAN_BITS, DOUBT_CHOICE, 32);
    if (mask & DENORMAL_BITS)
        change_denormals(m, mode->bits);
}

void mode_leave_block(Machine *m)
{
    if (m->wave->mode.bits != m->wave->mode.settled)
        machine_guess(m, "some lanes change the float mode, which the others may or may not run in");
}

/* ---- The intrinsics. An operand is read from the first active lane. ---- */

static const Scalar *uniform_operand(Machine *m, const Step *step, unsigned index)
{
    meetings_add(m);
    m->lane = bits_trailing_zeros(m->frame->exec);
    return machine_operand(m, &step->operands[index], m->lane);
}

/* The immediate has the register's number in its low 6 bits, then 5 for the first bit, then the count less 1.
 */
typedef struct {
    unsigned number, shift;
    uint32_t mask;
} Field;

enum { REGISTER_MODE = 1 };

static Field named_field(const Step *step)
{
    unsigned immediate = (unsigned)step->operands[0].constant->bits;
    unsigned shift = immediate >> 6 & 31;
    return (Field){immediate & 63, shift, (uint32_t)(bits_low_mask((immediate >> 11 & 31) + 1) << shift)};
}

/* Any other register may be a clock. */
void run_get_register(Machine *m, const Step *step)
{
    Field field = named_field(step);
    uint32_t mask = field.mask >> field.shift;
    if (field.number == REGISTER_MODE)
        wave_give_result(m, step, read_mode(m, field.mask, field.shift));
    else
        wave_give_result(m, step, scalar_partly_known(wave_time(m) & mask, mask, DOUBT_CHOICE, 32));
}

void run_set_register(Machine *m, const Step *step)
{
    Field field = named_field(step);
    if (field.number != REGISTER_MODE)
        machine_stop(m, ENDING_UNSUPPORTED, "the interpreter cannot write hardware register %u",
                     field.number);
    write_mode(m, field.mask, field.shift, uniform_operand(m, step, 1));
}

/* The number by which the IR knows each value of the rounding field; AMDGPUUsage lists those from 8 on. */
static const uint8_t rounding_numbers[4][4] = {
    /* By the direction of half and double, and then that of float. */
    [TO_NEAREST] = {1, 11, 14, 17},
    [UPWARD] = {8, 2, 15, 18},
    [DOWNWARD] = {9, 12, 3, 19},
    [TOWARD_ZERO] = {10, 13, 16, 0},
};

void run_get_rounding(Machine *m, const Step *step)
{
    uint32_t field = current_mode(m)->bits & ROUNDING_BITS;
    wave_give_result(m, step, scalar_exact(rounding_numbers[field / 4][field % 4]));
}

void run_set_rounding(Machine *m, const Step *step)
{
    Uint128 number = machine_decide(m, uniform_operand(m, step, 0), "the rounding mode");
    for (unsigned field = 0; field <= ROUNDING_BITS; field++) {
        if (rounding_numbers[field / 4][field % 4] == number) {
            write_mode(m, ROUNDING_BITS, 0, &(Scalar){.bits = field});
            return;
        }
    }
    machine_stop(m, ENDING_UNDEFINED, "llvm.set.rounding is given no rounding mode of this hardware");
}

/* The mode is the bits that concern floats. The environment is the low 23, and in its high word five flags
 * for the exceptions that have been raised, which the interpreter does not follow. */
enum { FLOAT_BITS = 0x87f3ff, ENVIRONMENT_BITS = CLAMPS_HALVES_BIT - 1, RAISED_EXCEPTIONS = 0x1f };

void run_get_mode(Machine *m, const Step *step)
{
    wave_give_result(m, step, read_mode(m, FLOAT_BITS, 0));
}

void run_set_mode(Machine *m, const Step *step)
{
    write_mode(m, FLOAT_BITS, 0, uniform_operand(m, step, 0));
}

void run_get_environment(Machine *m, const Step *step)
{
    const WaveMode *mode = current_mode(m);
    uint64_t unknown = mode->unknown | (uint64_t)RAISED_EXCEPTIONS << 32;
    wave_give_result(m, step, scalar_partly_known(mode->bits & ENVIRONMENT_BITS, unknown, DOUBT_CHOICE, 64));
}

void run_set_environment(Machine *m, const Step *step)
{
    write_mode(m, ENVIRONMENT_BITS, 0, uniform_operand(m, step, 0));
}

/* ---- Results ---- */

static Direction direction_for(const Machine *m, IrTypeKind format)
{
    return (Direction)(m->wave->mode.bits >> (format == IR_TYPE_FLOAT ? 0 : 2) & 3);
}

/* The neighbour of the nearest value, if that lies on the wrong side of the true one. */
static uint64_t round_in_direction(IrTypeKind format, double value, Direction direction)
{
    uint64_t bits = float_round(format, value);
    double nearest = float_value(format, bits);
    if (direction == TO_NEAREST || nearest == value || isnan(value))
        return bits;
    bool goes_outward = direction == (value > 0 ? UPWARD : DOWNWARD);
    bool went_outward = fabs(nearest) > fabs(value);
    if (goes_outward == went_outward)
        return bits;
    return goes_outward ? bits + 1 : bits - 1;
}

/* The result as a double, by the host's own arithmetic. Rounding it again in that direction loses nothing. */
static double evaluate_in_direction(Operation operation, const double *operands, Direction direction)
{
    static const int host_modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    static const IrType double_type = {.kind = IR_TYPE_DOUBLE};
    if (direction == TO_NEAREST)
        return float_evaluate(&operation, operands);
    operation.type = &double_type;
    fesetround(host_modes[direction]);
    const double *volatile inputs = operands; /* these two keep the arithmetic between the two switches */
    volatile double result = float_evaluate(&operation, inputs);
    fesetround(FE_TONEAREST);
    return result;
}

static Scalar settle_in_mode(const Machine *m, IrTypeKind format, double value, Direction direction)
{
    const FloatFormat *limits = &float_formats[format];
    double rounded = float_value(format, round_in_direction(format, value, direction));
    if (format == IR_TYPE_HALF && m->wave->mode.bits & CLAMPS_HALVES_BIT && isinf(rounded) && isfinite(value))
        rounded = copysign(limits->largest, value);
    Scalar result =
        float_settle(m, format, (Range){rounded, rounded, rounded, .known = true}, (Allowance){0});

    /* A result that is rounded up to the least normal number may have been flushed before that. */
    DenormalMode mode = format == IR_TYPE_FLOAT ? m->frame->float_mode.f32 : m->frame->float_mode.other;
    if (mode.results != DENORMALS_KEPT && fabs(rounded) == limits->smallest_normal)
        return scalar_unknown(result.bits, DOUBT_CHOICE);
    return result;
}

static bool never_rounds(unsigned code)
{
    static const uint16_t codes[] = {IR_FPEXT,          IR_FREM,
                                     CALL(minnum),      CALL(maxnum),
                                     CALL(minimum),     CALL(maximum),
                                     CALL(minimumnum),  CALL(maximumnum),
                                     CALL(floor),       CALL(ceil),
                                     CALL(trunc),       CALL(round),
                                     CALL(roundeven),   CALL(canonicalize),
                                     CALL(frexp),       CALL(amdgcn_frexp_mant),
                                     CALL(amdgcn_fmed3)};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (code == codes[i])
            return true;
    return false;
}

/* Whether it is an instruction of its own, which rounds once in the direction of its result's type. Which
 * type's direction counts when a double is narrowed, the manual does not say. */
static bool obeys_direction(const Machine *m, const Operation *operation)
{
    unsigned code = operation->code;
    unsigned asked = m->step->operation.code;
    bool rounds_once = code == IR_FADD || code == IR_FSUB || code == IR_FMUL || code == CALL(fma) ||
                       code == CALL(ldexp) || code == IR_FPTRUNC;
    if (!rounds_once || (asked != code && asked != CALL(fmuladd)) || operation->flags & IR_FAST_MATH)
        return false;
    if (code == IR_FPTRUNC && operation->type->kind == IR_TYPE_FLOAT)
        return direction_for(m, IR_TYPE_FLOAT) == direction_for(m, IR_TYPE_DOUBLE);
    if (code == CALL(ldexp) && operation->type->kind == IR_TYPE_HALF) /* it may be done in a float */
        return m->wave->mode.bits == (m->wave->mode.bits & ~CLAMPS_HALVES_BIT) &&
               direction_for(m, IR_TYPE_FLOAT) == direction_for(m, IR_TYPE_HALF);
    return operation->type->kind != IR_TYPE_BFLOAT;
}

/* What else rounds may do so in any direction at each of its steps. */
static Scalar with_any_rounding(const Scalar *nearest, IrTypeKind format)
{
    double value = float_value(format, nearest->bits);
    if (isnan(value) || nearest->doubt > DOUBT_NEAR)
        return *nearest;
    double error = (nearest->doubt ? 2 * nearest->error : 0) + 2 * float_ulp(format, value);
    if (!(fabs(value) + error < float_formats[format].largest))
        return scalar_unknown(nearest->bits, DOUBT_CHOICE);
    return (Scalar){.bits = nearest->bits, .error = error, .doubt = DOUBT_NEAR, .format = (uint8_t)format};
}

Scalar mode_round_result(const Machine *m, const Operation *operation, const Range *operands,
                         const Scalar *nearest)
{
    IrTypeKind format = operation->type->kind;
    bool is_affected = m->wave->mode.bits & ROUNDING_BITS || format == IR_TYPE_HALF;
    if (!is_affected || never_rounds(operation->code) || isnan(float_value(format, nearest->bits)))
        return *nearest;
    if (operation->code == CALL(rint) ||
        operation->code == CALL(nearbyint)) /* the hardware's ignores the mode */
        return m->wave->mode.bits & ROUNDING_BITS ? scalar_unknown(nearest->bits, nearest->doubt) : *nearest;

    double values[3] = {0};
    bool is_exact = obeys_direction(m, operation);
    for (unsigned i = 0; i < operation->operand_count; i++) {
        values[i] = operands[i].value;
        is_exact &= !operands[i].loose;
    }
    if (!is_exact)
        return with_any_rounding(nearest, format);
    Direction direction = direction_for(m, format);
    return settle_in_mode(m, format, evaluate_in_direction(*operation, values, direction), direction);
}

Scalar mode_round_integer(const Machine *m, IrTypeKind format, Uint128 size, unsigned shift, bool is_negative)
{
    const FloatFormat *limits = &float_formats[format];
    Direction direction = direction_for(m, format);
    unsigned lost = 0;
    while (size >> lost >> (limits->fraction_bits + 1))
        lost++;
    Uint128 kept = size >> lost;
    Uint128 rest = size & wide_mask(lost);
    Uint128 half = ((Uint128)1 << lost) / 2;
    bool is_nearer_above = rest > half || (rest == half && kept % 2);
    if (rest && (direction == TO_NEAREST ? is_nearer_above : direction == (is_negative ? DOWNWARD : UPWARD)))
        kept++;
    double value = ldexp((double)(uint64_t)kept, (int)(lost + shift));
    Scalar result = settle_in_mode(m, format, is_negative ? -value : value, direction);
    return format == IR_TYPE_BFLOAT && direction != TO_NEAREST ? with_any_rounding(&result, format) : result;
}

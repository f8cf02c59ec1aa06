/* Runs a vector ALU instruction: fetches its sources with their selects and modifiers, calls its lane
 * function, and writes the result under exec. Every part reads before any writes. */
#include "runtime/simulator/vector.h"

#define FOUR_BITS(n) 1u << (n), 2u << (n), 4u << (n), 8u << (n)
static const u32 lane_bits[PASS_LANES] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                          FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};
static const Lanes zeros;

/* ---- Denormals ---- */

typedef enum { ON_INPUT, ON_OUTPUT } Side;

static bool flushes(const Wave *wave, LaneType type, Side side)
{
    uint32_t keeps = type == AS_FLOAT ? MODE_FLOAT_DENORMALS_IN : MODE_OTHER_DENORMALS_IN;
    return is_float(type) && !(wave->mode & keeps << side);
}

/* Halves are still bits here. */
static void flush(Lanes *lanes, LaneType type)
{
    u32 exponent = type == AS_HALF ? 0x7c00 : 0x7f800000, sign = type == AS_HALF ? 0x8000 : 0x80000000;
    if (type == AS_DOUBLE)
        EACH_OF_PASS (lane)
            lanes->u64[lane] &= lanes->u64[lane] >> 52 & 0x7ff ? UINT64_MAX : UINT64_C(1) << 63;
    else
        EACH_OF_PASS (lane)
            lanes->u32[lane] &= lanes->u32[lane] & exponent ? UINT32_MAX : sign;
}

/* ---- Sources ---- */

static void modify_quads(Lanes *lanes, unsigned flags)
{
    u64 sign = UINT64_C(1) << 63, kept = flags & OPERAND_ABS ? ~sign : UINT64_MAX;
    u64 flipped = flags & OPERAND_NEG ? sign : 0;
    EACH_OF_PASS (lane)
        lanes->u64[lane] = (lanes->u64[lane] & kept) ^ flipped;
}

static void modify_words(Lanes *lanes, unsigned flags, unsigned bits)
{
    u32 sign = 1u << (bits - 1), kept = sign - 1 + (flags & OPERAND_ABS ? 0 : sign);
    u32 flipped = flags & OPERAND_NEG ? sign : 0, shift = bits == 16 && flags & OPERAND_HIGH ? 16 : 0;
    EACH_OF_PASS (lane)
        lanes->u32[lane] = (lanes->u32[lane] >> shift & kept) ^ flipped;
}

static void modify_pairs(Lanes *lanes, unsigned flags)
{
    unsigned low = flags & OPERAND_HIGH ? 16 : 0, high = flags & OPERAND_HIGH_FROM_LOW ? 0 : 16;
    u32 flipped = (flags & OPERAND_NEG ? 0x8000 : 0) | (flags & OPERAND_ABS ? 0x80000000 : 0);
    EACH_OF_PASS (lane)
        lanes->u32[lane] = ((lanes->u32[lane] >> low & 0xffff) | lanes->u32[lane] >> high << 16) ^ flipped;
}

/* Moves a field of each word down, and then up to `shift`. */
static void place_field(Lanes *lanes, const Port *port, unsigned from, unsigned shift)
{
    u32 mask = (u32)bits_low_mask(port->bits), sign = port->fill == FILL_SIGN ? 1u << (port->bits - 1) : 0;
    EACH_OF_PASS (lane)
        lanes->u32[lane] = (((lanes->u32[lane] >> from & mask) ^ sign) - sign) << shift;
}

static void join_halves(u64 *restrict quads, const u32 *restrict low, const u32 *restrict high)
{
    EACH_OF_PASS (lane)
        quads[lane] = low[lane] | (u64)high[lane] << 32;
}

static void read_operand(const Wave *wave, const Port *port, unsigned first, const uint8_t *route,
                         Lanes *restrict lanes)
{
    const Operand *operand = &port->operand;
    bool is_wide = type_bits(port->type) == 64;
    if (operand_is_vgpr(operand)) {
        const u32 *low = wave_lanes(wave, operand->index), *words = low + first;
        if (route && is_wide)
            EACH_OF_PASS (lane)
                lanes->u64[lane] =
                    route[first + lane] == NO_LANE ? 0 : wave_read_lane(wave, operand, route[first + lane]);
        else if (route)
            EACH_OF_PASS (lane)
                lanes->u32[lane] = route[first + lane] == NO_LANE ? 0 : low[route[first + lane]];
        else if (is_wide)
            join_halves(lanes->u64, words, words + wave->size);
        else
            memcpy(lanes->u32, words, sizeof lanes->u32);
        return;
    }
    u64 value = wave_read(wave, operand);
    u32 word = (u32)(port->type == AS_MASK ? value >> first : value);
    if (port->type == AS_MASK)
        EACH_OF_PASS (lane)
            lanes->u32[lane] = (word & lane_bits[lane]) != 0;
    else if (is_wide)
        EACH_OF_PASS (lane)
            lanes->u64[lane] = value;
    else
        EACH_OF_PASS (lane)
            lanes->u32[lane] = word;
}

/* Gives the register itself where nothing is to be done, and otherwise fills `lanes`. */
static const Lanes *fetch(const Wave *wave, const Port *port, unsigned first, const uint8_t *route,
                          Lanes *lanes)
{
    LaneType type = port->type;
    unsigned flags = port->operand.flags;
    bool flushing = flushes(wave, type, ON_INPUT);
    if ((type == AS_WORD || type == AS_FLOAT) && !flags && !port->bits && !route && !flushing &&
        operand_is_vgpr(&port->operand))
        return (const Lanes *)(wave_lanes(wave, port->operand.index) + first);

    read_operand(wave, port, first, route, lanes);
    if (port->bits)
        place_field(lanes, port, port->shift, 0);
    unsigned bits = type_bits(type);
    if (type == AS_PAIR)
        modify_pairs(lanes, flags);
    else if (bits == 64 && flags)
        modify_quads(lanes, flags);
    else if (bits == 16 || flags)
        modify_words(lanes, flags, bits);
    if (flushing)
        flush(lanes, type);
    if (type == AS_HALF)
        EACH_OF_PASS (lane)
            lanes->f32[lane] = half_from_bits(lanes->u32[lane]);
    else if (type == AS_SIGNED16)
        EACH_OF_PASS (lane)
            lanes->i32[lane] = (int16_t)lanes->u32[lane];
    return lanes;
}

/* ---- Results ---- */

static uint32_t mode_in_effect(const Wave *wave)
{
    if (wave->hardware->has_fixed_nan_mode)
        return (wave->mode & ~(uint32_t)MODE_IEEE) | MODE_DX10_CLAMP;
    return wave->mode;
}

static NanRule nan_rule(const Wave *wave)
{
    if (wave->hardware->has_fixed_nan_mode)
        return NANS_LOSE_QUIETLY;
    return wave->mode & MODE_IEEE ? SIGNALLING_NANS_WIN : NANS_LOSE;
}

static f64 modify_float(f64 value, uint32_t modifiers, uint32_t mode)
{
    static const f64 factors[] = {1, 2, 4, 0.5};
    unsigned factor = !!(modifiers & MODIFIER_MUL2) + 2 * !!(modifiers & MODIFIER_MUL4);
    value *= factors[factor];
    if (!(modifiers & MODIFIER_CLAMP) || (isnan(value) && !(mode & MODE_DX10_CLAMP)))
        return value;
    return value > 1 ? 1 : value > 0 ? value : 0;
}

static void modify_result(Wave *wave, const Part *part, Lanes *lanes)
{
    LaneType type = part->result.type;
    uint32_t mode = mode_in_effect(wave);
    if (part->modifiers & (MODIFIER_MUL2 | MODIFIER_MUL4) &&
        (mode & MODE_IEEE || !flushes(wave, type, ON_OUTPUT)))
        wave_fault(wave, "hardware ignores an output modifier in IEEE mode or where denormals are kept");
    EACH_OF_PASS (lane) {
        if (type == AS_DOUBLE)
            lanes->f64[lane] = modify_float(lanes->f64[lane], part->modifiers, mode);
        else if (is_float(type))
            lanes->f32[lane] = (f32)modify_float(lanes->f32[lane], part->modifiers, mode);
        else if (type == AS_UNSIGNED16 && part->operation.clamped)
            lanes->u32[lane] = MIN(lanes->u32[lane], UINT16_MAX);
        else if (type == AS_SIGNED16 && part->operation.clamped)
            lanes->i32[lane] = MIN(MAX(lanes->i32[lane], INT16_MIN), INT16_MAX);
    }
}

/* Computes 32 lanes of one part, and gives their flags. */
static u32 compute(Wave *wave, const Part *part, unsigned first, const uint8_t *const routes[MAX_SOURCES],
                   Lanes *result)
{
    const LaneOperation *operation = &part->operation;
    LaneType type = part->result.type;
    Lanes fetched[MAX_SOURCES];
    Sources sources = {.first_lane = first,
                       .parameter = operation->parameter,
                       .is_half = type == AS_HALF,
                       .nan_rule = nan_rule(wave),
                       .seed = wave->group->simulation->seed};
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        const Port *port = &part->sources[i];
        sources.values[i] = port->type ? fetch(wave, port, first, routes[i], &fetched[i]) : &zeros;
    }
    u32 flags = 0;
    if (operation->flag) {
        operation->flag(result, &sources);
        EACH_OF_PASS (lane)
            flags |= lane_bits[lane] & (0 - result->u32[lane]);
    }
    if (!operation->value)
        return flags;

    if (wave->mode & UNUSUAL_ROUNDING)
        rounding_compute(wave, part, result, &sources);
    else
        operation->value(result, &sources);
    if (part->modifiers)
        modify_result(wave, part, result);
    if (type == AS_HALF && wave->mode & UNUSUAL_ROUNDING)
        rounding_to_halves(wave, part, result);
    else if (type == AS_HALF)
        EACH_OF_PASS (lane)
            result->u32[lane] = half_from_float(result->f32[lane]);
    if (flushes(wave, type, ON_OUTPUT))
        flush(result, type);
    return flags;
}

u32 vector_compute_uniform(Wave *wave, const Part *part, Lanes *result)
{
    static const uint8_t *const routes[MAX_SOURCES] = {0};
    return compute(wave, part, 0, routes, result);
}

static void blend(u32 *restrict lanes, const u32 *restrict values, u32 exec, u32 bits, unsigned shift)
{
    if ((exec & bits) == UINT32_MAX) {
        memcpy(lanes, values, PASS_LANES * sizeof *lanes);
        return;
    }
    EACH_OF_PASS (lane) {
        u32 changed = exec & lane_bits[lane] ? bits << shift : 0;
        lanes[lane] ^= (lanes[lane] ^ values[lane] << shift) & changed;
    }
}

static void write_result(Wave *wave, const Port *port, unsigned first, Lanes *result, u32 exec)
{
    u32 *lanes = wave_lanes(wave, port->operand.index) + first;
    if (port->bits && port->fill == FILL_NOTHING) {
        blend(lanes, result->u32, exec, (u32)bits_low_mask(port->bits), port->shift);
    } else if (type_bits(port->type) < 64) {
        if (port->bits)
            place_field(result, port, 0, port->shift);
        blend(lanes, result->u32, exec, UINT32_MAX, 0);
    } else {
        u32 low[PASS_LANES], high[PASS_LANES];
        EACH_OF_PASS (lane) {
            low[lane] = (u32)result->u64[lane];
            high[lane] = (u32)(result->u64[lane] >> 32);
        }
        blend(lanes, low, exec, UINT32_MAX, 0);
        blend(lanes + wave->size, high, exec, UINT32_MAX, 0);
    }
}

WITH("avx2") void vector_execute(Wave *wave, const Step *step)
{
    const VectorPlan *plan = step->vector;
    if (wave->mode & MODE_INDEXING) {
        crosslane_move_indexed(wave, step);
        return;
    }
    uint8_t route[MAX_WAVE_SIZE];
    uint64_t exec = plan->routes ? crosslane_route(wave, step->instruction, route) : wave_exec(wave);
    const uint8_t *routes[MAX_SOURCES] = {0};
    if (plan->routes)
        routes[plan->routed_source] = route;
    Lanes results[2][MAX_WAVE_SIZE / PASS_LANES];
    uint64_t flags = 0;
    for (unsigned i = 0; i < plan->part_count; i++)
        for (unsigned first = 0; first < wave->size; first += PASS_LANES)
            flags |= (uint64_t)compute(wave, &plan->parts[i], first, routes, &results[i][first / PASS_LANES])
                     << first;
    for (unsigned i = 0; i < plan->part_count && plan->parts[i].operation.value; i++)
        for (unsigned first = 0; first < wave->size; first += PASS_LANES)
            write_result(wave, &plan->parts[i].result, first, &results[i][first / PASS_LANES],
                         (u32)(exec >> first));
    wave_write(wave, &plan->parts[0].flag_result, flags & exec);
}

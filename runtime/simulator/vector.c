/* Runs a vector ALU instruction: fetches its sources with their selects and modifiers, calls its lane
 * function, and writes the result under exec. A dual issue is two parts, and so is a packed instruction, one
 * for each half. Every part reads before any writes. */
#include "runtime/simulator/lanes.h"

typedef struct {
    Operand operand;
    uint8_t type; /* LaneType; 0 if there is no such operand */
} Port;

typedef struct {
    LaneOperation operation;
    Port sources[MAX_SOURCES], result;
    Operand flag_result;
    uint32_t modifiers;
} Part;

typedef struct VectorPlan {
    bool routes; /* DPP */
    unsigned part_count;
    Part parts[];
} VectorPlan;

#define FOUR_BITS(n) 1u << (n), 2u << (n), 4u << (n), 8u << (n)
static const u32 lane_bits[PASS_LANES] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                          FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};
static const Lanes zeros;

static unsigned type_bits(LaneType type)
{
    if (type == AS_HALF || type == AS_UNSIGNED16 || type == AS_SIGNED16)
        return 16;
    return type == AS_QUAD || type == AS_DOUBLE ? 64 : 32;
}

static bool is_float(LaneType type)
{
    return type == AS_HALF || type == AS_FLOAT || type == AS_DOUBLE;
}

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
        if (route)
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
    if ((type == AS_WORD || type == AS_FLOAT) && !flags && !route && !flushing &&
        operand_is_vgpr(&port->operand))
        return (const Lanes *)(wave_lanes(wave, port->operand.index) + first);

    read_operand(wave, port, first, route, lanes);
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
    if (part->modifiers & (MODIFIER_MUL2 | MODIFIER_MUL4) &&
        (wave->mode & MODE_IEEE || !flushes(wave, type, ON_OUTPUT)))
        wave_fault(wave, "hardware ignores an output modifier in IEEE mode or where denormals are kept");
    EACH_OF_PASS (lane) {
        if (type == AS_DOUBLE)
            lanes->f64[lane] = modify_float(lanes->f64[lane], part->modifiers, wave->mode);
        else if (is_float(type))
            lanes->f32[lane] = (f32)modify_float(lanes->f32[lane], part->modifiers, wave->mode);
        else if (type == AS_UNSIGNED16 && part->operation.clamped)
            lanes->u32[lane] = MIN(lanes->u32[lane], UINT16_MAX);
        else if (type == AS_SIGNED16 && part->operation.clamped)
            lanes->i32[lane] = MIN(MAX(lanes->i32[lane], INT16_MIN), INT16_MAX);
    }
}

/* Computes 32 lanes of one part, and gives their flags. */
static u32 compute(Wave *wave, const Part *part, unsigned first, const uint8_t *route, Lanes *result)
{
    const LaneOperation *operation = &part->operation;
    LaneType type = part->result.type;
    Lanes fetched[MAX_SOURCES];
    Sources sources = {.first_lane = first,
                       .parameter = operation->parameter,
                       .is_half = type == AS_HALF,
                       .is_ieee = wave->mode & MODE_IEEE,
                       .seed = wave->group->simulation->seed};
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        const Port *port = &part->sources[i];
        sources.values[i] = port->type ? fetch(wave, port, first, i ? NULL : route, &fetched[i]) : &zeros;
    }
    u32 flags = 0;
    if (operation->flag) {
        operation->flag(result, &sources);
        EACH_OF_PASS (lane)
            flags |= lane_bits[lane] & (0 - result->u32[lane]);
    }
    if (!operation->value)
        return flags;

    operation->value(result, &sources);
    if (part->modifiers)
        modify_result(wave, part, result);
    if (type == AS_HALF)
        EACH_OF_PASS (lane)
            result->u32[lane] = half_from_float(result->f32[lane]);
    if (flushes(wave, type, ON_OUTPUT))
        flush(result, type);
    return flags;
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

static void write_result(Wave *wave, const Port *port, unsigned first, const Lanes *result, u32 exec)
{
    u32 *lanes = wave_lanes(wave, port->operand.index) + first;
    unsigned bits = type_bits(port->type);
    if (bits == 16) {
        blend(lanes, result->u32, exec, UINT16_MAX, port->operand.flags & OPERAND_HIGH ? 16 : 0);
    } else if (bits == 32) {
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

static void execute(Wave *wave, const Step *step)
{
    const VectorPlan *plan = step->vector;
    uint8_t route[MAX_WAVE_SIZE];
    uint64_t exec = plan->routes ? crosslane_route(wave, step->instruction, route) : wave_exec(wave);
    Lanes results[2][MAX_WAVE_SIZE / PASS_LANES];
    uint64_t flags = 0;
    for (unsigned i = 0; i < plan->part_count; i++)
        for (unsigned first = 0; first < wave->size; first += PASS_LANES)
            flags |= (uint64_t)compute(wave, &plan->parts[i], first, plan->routes ? route : NULL,
                                       &results[i][first / PASS_LANES])
                     << first;
    for (unsigned i = 0; i < plan->part_count && plan->parts[i].operation.value; i++)
        for (unsigned first = 0; first < wave->size; first += PASS_LANES)
            write_result(wave, &plan->parts[i].result, first, &results[i][first / PASS_LANES],
                         (u32)(exec >> first));
    wave_write(wave, &plan->parts[0].flag_result, flags & exec);
}

/* ---- Planning ---- */

static LaneOperation find_operation(const Instruction *instruction)
{
    LaneOperation operation = lanes_find_integer(instruction);
    if (!operation.types)
        operation = lanes_find_float(instruction);
    if (!operation.types)
        operation = lanes_find_approximate(instruction);
    return operation.types ? operation : lanes_find_compare(instruction);
}

static Port plan_source(Operand operand, LaneType type)
{
    if (type == AS_MIXED)
        type = operand.flags & OPERAND_HIGH_FROM_LOW ? AS_FLOAT : AS_HALF;
    operand.flags &= type == AS_BITS ? 0 : OPERAND_NEG | OPERAND_ABS | OPERAND_HIGH | OPERAND_HIGH_FROM_LOW;
    return (Port){operand, (uint8_t)type};
}

/* False if the simulator lacks it. */
static bool plan_part(const Wave *wave, const Instruction *instruction, Part *part)
{
    LaneOperation operation = find_operation(instruction);
    if (!operation.types)
        return false;
    *part = (Part){operation,
                   .modifiers = instruction->modifiers & (MODIFIER_CLAMP | MODIFIER_MUL2 | MODIFIER_MUL4)};
    const Operand *next = instruction->operands, *end = next + instruction->operand_count;
    if (operation.value)
        part->result = (Port){*next++, (uint8_t)operation.types[0]};
    if (operation.flag)
        part->flag_result =
            mnemonic_has(instruction, "cmpx") ? wave_mask_operand(wave, REG_EXEC_LO) : *next++;
    for (unsigned i = 0; operation.types[2 + i]; i++) {
        LaneType type = (LaneType)operation.types[2 + i];
        Operand implied = type == AS_MASK ? wave_mask_operand(wave, REG_VCC_LO) : part->result.operand;
        part->sources[type == AS_MASK ? MASK_SOURCE : i] = plan_source(next < end ? *next++ : implied, type);
    }
    if (instruction->opcode == M_v_fma_mixhi_f16)
        part->result.operand.flags |= OPERAND_HIGH;
    if (!(part->modifiers & MODIFIER_CLAMP) || !operation.value || is_float(part->result.type))
        return true;
    if (operation.clamped)
        part->operation.value = operation.clamped;
    return operation.clamped || is_float(part->sources[0].type); /* conversions saturate anyway */
}

static void split_packed(Part *low, Part *high)
{
    *high = *low;
    high->result.operand.flags |= OPERAND_HIGH;
    for (unsigned i = 0; i < MASK_SOURCE; i++) {
        unsigned flags = low->sources[i].operand.flags;
        low->sources[i].operand.flags &= OPERAND_HIGH | OPERAND_NEG;
        high->sources[i].operand.flags =
            (flags & OPERAND_HIGH_FROM_LOW ? 0 : OPERAND_HIGH) | (flags & OPERAND_ABS ? OPERAND_NEG : 0);
    }
}

/* v_mqsad_u32_u8 has four registers of sums. */
static void split_sums(Part *low, Part *high)
{
    *high = *low;
    high->operation.parameter = 16;
    for (unsigned i = 0; i < 2; i++) {
        Part *part = i ? high : low;
        part->result.operand = operand_part(part->result.operand, 2 * i, 2);
        part->sources[2].operand = operand_part(part->sources[2].operand, 2 * i, 2);
    }
}

static void add_port_use(Wave *wave, Step *step, const Port *port, bool writes)
{
    uint8_t half = port->operand.flags & OPERAND_HIGH ? HIGH_HALF : LOW_HALF;
    if (port->type)
        step_add_use(wave, step, &port->operand,
                     (Use){.halves = type_bits(port->type) == 16 ? half : BOTH_HALVES,
                           .writes = writes,
                           .is_mask = port->type == AS_MASK});
}

void vector_prepare(Wave *wave, Step *step)
{
    const Instruction *instruction = step->instruction;
    bool is_packed =
        string_starts_with(string_from(instruction_info(instruction)->mnemonic), STRING("v_pk_"));
    bool has_four_sums = instruction->opcode == M_v_mqsad_u32_u8;
    unsigned part_count = step->partner || is_packed || has_four_sums ? 2 : 1;
    VectorPlan *plan = arena_allocate_uncleared(wave->group->simulation->program->arena,
                                                sizeof *plan + part_count * sizeof(Part));
    plan->part_count = part_count;
    plan->routes = instruction->encoding >= ENCODING_DPP16 && instruction->encoding <= ENCODING_E64_DPP8;
    if (!plan_part(wave, instruction, &plan->parts[0]) ||
        (step->partner && !plan_part(wave, step->partner, &plan->parts[1])))
        return;
    if (plan->routes && type_bits(plan->parts[0].sources[0].type) == 64)
        return;
    if (step->partner && wave->size != 32)
        wave_fault(wave, "dual issue exists only in wave32");
    if (is_packed)
        split_packed(&plan->parts[0], &plan->parts[1]);
    if (has_four_sums)
        split_sums(&plan->parts[0], &plan->parts[1]);

    for (const Part *part = plan->parts; part < plan->parts + part_count; part++) {
        for (unsigned i = 0; i < MAX_SOURCES; i++)
            add_port_use(wave, step, &part->sources[i], false);
        step_add_use(wave, step, &part->flag_result, (Use){.writes = true});
        add_port_use(wave, step, &part->result, true); /* last, where the hazard check looks for it */
    }
    step->is_transcendental = plan->parts[0].operation.is_transcendental;
    step->vector = plan;
    step->execute = execute;
}

/* Instructions that move values between lanes, or between registers that m0 picks. */
#include "runtime/simulator/lanes.h"

static uint32_t *operand_lanes(const Wave *wave, const Step *step, unsigned index)
{
    return wave_lanes(wave, step->instruction->operands[index].index);
}

static uint32_t scalar_operand(const Wave *wave, const Step *step, unsigned index)
{
    return (uint32_t)wave_read(wave, &step->instruction->operands[index]);
}

/* ---- One lane ---- */

static void read_lane(Wave *wave, const Step *step)
{
    /* With no active lane, v_readfirstlane finds bit 64, which wraps to lane 0. */
    unsigned lane = step->instruction->opcode == M_v_readlane_b32 ? scalar_operand(wave, step, 2)
                                                                  : bits_trailing_zeros(wave_exec(wave));
    wave_write(wave, &step->instruction->operands[0], operand_lanes(wave, step, 1)[lane % wave->size]);
}

static void write_lane(Wave *wave, const Step *step)
{
    operand_lanes(wave, step, 0)[scalar_operand(wave, step, 2) % wave->size] = scalar_operand(wave, step, 1);
}

/* ---- Shuffles ---- */

/* Applies the rule that DPP and permlane share: a source that is missing, or inactive and not to be fetched,
 * gives zero under bound_ctrl, and otherwise stops the lane from writing. */
static uint64_t bound_route(const Wave *wave, uint32_t modifiers, uint8_t *from)
{
    uint64_t exec = wave_exec(wave), writing = exec;
    for (unsigned lane = 0; lane < wave->size; lane++) {
        if (from[lane] != NO_LANE && (exec >> from[lane] & 1 || modifiers & MODIFIER_FETCH_INACTIVE))
            continue;
        from[lane] = NO_LANE;
        if (!(modifiers & MODIFIER_BOUND_CTRL))
            writing &= ~(UINT64_C(1) << lane);
    }
    return writing;
}

/* The place in a row of 16 from which `place` reads; any other number if there is none. */
static unsigned dpp_place(unsigned control, unsigned place)
{
    enum { SHIFT_LEFT = 0x10, SHIFT_RIGHT, ROTATE_RIGHT, MIRROR = 0x14, SHARE };
    unsigned amount = control & 15;
    if (control < 0x100)
        return (place & 12) | (control >> place % 4 * 2 & 3);
    switch (control >> 4) {
    case SHIFT_LEFT: return place + amount;
    case SHIFT_RIGHT: return place - amount;
    case ROTATE_RIGHT: return (place - amount) % 16;
    case MIRROR: return place ^ (amount ? 7 : 15);
    case SHARE: return amount;
    default: return place ^ amount;
    }
}

/* gfx9 also has controls that cross rows. */
static unsigned dpp_source(unsigned control, unsigned lane)
{
    enum { SHIFT_LEFT = 0x130, ROTATE_LEFT = 0x134, SHIFT_RIGHT = 0x138, ROTATE_RIGHT = 0x13c };
    enum { BROADCAST_15 = 0x142, BROADCAST_31 };
    unsigned row = lane & ~15u, place = dpp_place(control, lane % 16);
    switch (control) {
    case SHIFT_LEFT: return lane < 63 ? lane + 1 : NO_LANE;
    case ROTATE_LEFT: return (lane + 1) % 64;
    case SHIFT_RIGHT: return lane ? lane - 1 : NO_LANE;
    case ROTATE_RIGHT: return (lane - 1) % 64;
    case BROADCAST_15: return row ? row - 1 : NO_LANE;
    case BROADCAST_31: return lane >= 32 ? 31 : NO_LANE;
    default: return place < 16 ? row | place : NO_LANE;
    }
}

uint64_t crosslane_route(Wave *wave, const Instruction *instruction, uint8_t from[MAX_WAVE_SIZE])
{
    uint32_t control = instruction->control;
    if (instruction->encoding == ENCODING_DPP8 || instruction->encoding == ENCODING_E64_DPP8) {
        for (unsigned lane = 0; lane < wave->size; lane++)
            from[lane] = (uint8_t)((lane & ~7u) | (control >> lane % 8 * 3 & 7));
        return bound_route(wave, instruction->modifiers | MODIFIER_BOUND_CTRL, from);
    }
    uint64_t enabled = 0;
    for (unsigned lane = 0; lane < wave->size; lane++) {
        from[lane] = (uint8_t)dpp_source(control & 0x1ff, lane);
        enabled |= (uint64_t)(control >> (16 + lane / 4 % 4) & control >> (20 + lane / 16) & 1) << lane;
    }
    return enabled & bound_route(wave, instruction->modifiers, from);
}

static void shuffle(Wave *wave, const Step *step, unsigned source, uint32_t modifiers, uint8_t *from)
{
    uint32_t values[MAX_WAVE_SIZE + 1] = {0}, *result = operand_lanes(wave, step, 0);
    memcpy(values, operand_lanes(wave, step, source), wave->size * sizeof *values);
    EACH_BIT (lane, bound_route(wave, modifiers, from))
        result[lane] = values[from[lane]];
}

static void permute_rows(Wave *wave, const Step *step)
{
    uint64_t selects = scalar_operand(wave, step, 2) | (uint64_t)scalar_operand(wave, step, 3) << 32;
    unsigned other_row = step->instruction->opcode == M_v_permlanex16_b32 ? 16 : 0;
    uint8_t from[MAX_WAVE_SIZE];
    for (unsigned lane = 0; lane < wave->size; lane++)
        from[lane] = (uint8_t)(((lane & ~15u) ^ other_row) | (selects >> lane % 16 * 4 & 15));
    shuffle(wave, step, 1, step->instruction->modifiers, from);
}

/* Each lane has a select of its own. */
static void permute_rows_by_lane(Wave *wave, const Step *step)
{
    unsigned other_row = step->instruction->opcode == M_v_permlanex16_var_b32 ? 16 : 0;
    uint8_t from[MAX_WAVE_SIZE];
    for (unsigned lane = 0; lane < wave->size; lane++)
        from[lane] = (uint8_t)(((lane & ~15u) ^ other_row) | (operand_lanes(wave, step, 2)[lane] & 15));
    shuffle(wave, step, 1, step->instruction->modifiers, from);
}

static void exchange_halves(Wave *wave, const Step *step)
{
    uint8_t from[MAX_WAVE_SIZE];
    for (unsigned lane = 0; lane < wave->size; lane++)
        from[lane] = (uint8_t)(lane ^ 32);
    if (wave->size == 64)
        shuffle(wave, step, 1, MODIFIER_FETCH_INACTIVE, from);
}

/* It stays within 32 lanes, even in wave64. */
static unsigned swizzle_place(unsigned pattern, unsigned place)
{
    enum { QUADS = 0x8000, ROTATE = 0xc000, FFT = 0xe000 };
    unsigned mask = pattern & 31, amount = pattern >> 5 & 31;
    if (pattern >= FFT)
        return (unsigned)reverse_bits(place, 5) >> bits_count(mask) | (place & mask);
    if (pattern >= ROTATE)
        return (place & mask) | ((pattern >> 10 & 1 ? place - amount : place + amount) & ~mask & 31);
    if (pattern >= QUADS)
        return (place & ~3u) | (pattern >> place % 4 * 2 & 3);
    return ((place & mask) | amount) ^ (pattern >> 10 & 31);
}

static void swizzle(Wave *wave, const Step *step)
{
    uint8_t from[MAX_WAVE_SIZE];
    for (unsigned lane = 0; lane < wave->size; lane++)
        from[lane] = (uint8_t)((lane & 32) | swizzle_place(step->instruction->offset & 0xffff, lane % 32));
    shuffle(wave, step, 1, MODIFIER_BOUND_CTRL, from);
}

/* The two permutes stay within 32 lanes too, except on gfx9 and gfx12. */
static uint8_t addressed_lane(const Wave *wave, const Step *step, unsigned lane)
{
    unsigned reach = wave->hardware->permutes_whole_wave ? 64 : 32;
    uint32_t address = operand_lanes(wave, step, 1)[lane] + (uint32_t)step->instruction->offset;
    return (uint8_t)((lane & reach) | address / 4 % reach);
}

static void gather(Wave *wave, const Step *step)
{
    uint8_t from[MAX_WAVE_SIZE];
    for (unsigned lane = 0; lane < wave->size; lane++)
        from[lane] = addressed_lane(wave, step, lane);
    bool fetches_inactive = step->instruction->opcode == M_ds_bpermute_fi_b32;
    shuffle(wave, step, 2, fetches_inactive ? MODIFIER_FETCH_INACTIVE : MODIFIER_BOUND_CTRL, from);
}

static void scatter(Wave *wave, const Step *step)
{
    uint8_t from[MAX_WAVE_SIZE];
    memset(from, NO_LANE, sizeof from);
    EACH_BIT (lane, wave_exec(wave))
        from[addressed_lane(wave, step, lane)] = (uint8_t)lane;
    shuffle(wave, step, 2, MODIFIER_BOUND_CTRL, from);
}

/* ---- Between registers ---- */

static void swap(Wave *wave, const Step *step)
{
    const Operand *operands = step->instruction->operands;
    uint32_t *first = operand_lanes(wave, step, 0), *second = operand_lanes(wave, step, 1);
    uint32_t bits = step->instruction->opcode == M_v_swap_b16 ? UINT16_MAX : UINT32_MAX;
    unsigned first_shift = operands[0].flags & OPERAND_HIGH ? 16 : 0;
    unsigned second_shift = operands[1].flags & OPERAND_HIGH ? 16 : 0;
    EACH_BIT (lane, wave_exec(wave)) {
        uint32_t difference = (first[lane] >> first_shift ^ second[lane] >> second_shift) & bits;
        first[lane] ^= difference << first_shift;
        second[lane] ^= difference << second_shift;
    }
}

/* The odd rows of the first register change places with the even rows of the second. */
static void swap_rows(Wave *wave, const Step *step)
{
    unsigned row = step->instruction->opcode == M_v_permlane16_swap_b32 ? 16 : 32;
    uint32_t *first = operand_lanes(wave, step, 0), *second = operand_lanes(wave, step, 1);
    uint32_t given[MAX_WAVE_SIZE + 1] = {0};
    uint8_t from[MAX_WAVE_SIZE];
    for (unsigned lane = 0; lane < wave->size; lane++) {
        given[lane] = (lane & row ? first : second)[lane];
        from[lane] = (uint8_t)(lane ^ row);
    }
    EACH_BIT (lane, bound_route(wave, step->instruction->modifiers, from))
        (lane & row ? first : second)[lane] = given[from[lane]];
}

/* False if the register is beyond the wave's. */
static bool add_index(Wave *wave, Operand *operand, uint32_t index)
{
    uint64_t number = (uint64_t)operand->index - REG_VGPR0 + index;
    operand->index = REG_VGPR0 + (number < wave->vgpr_limit ? (uint32_t)number : 0);
    wave_reach_vgprs(wave, operand->index - REG_VGPR0 + 1);
    return number < wave->vgpr_limit;
}

/* An index out of range is only poison in IR, so it is no fault: as in hardware, such a source means v0 and
 * such a result is dropped. For the same reason a source in flight gives junk. */
static void move_between(Wave *wave, const Step *step, uint32_t result_index, uint32_t source_index)
{
    Operand result = step->instruction->operands[0], source = step->instruction->operands[1];
    if (operand_is_vgpr(&source))
        add_index(wave, &source, source_index);
    if (!add_index(wave, &result, result_index))
        return;
    uint32_t junk = operand_is_vgpr(&source) && wave->in_flight[source.index] ? (uint32_t)wave->junk_seed : 0;
    EACH_BIT (lane, wave_exec(wave))
        wave_lanes(wave, result.index)[lane] = (uint32_t)wave_read_lane(wave, &source, lane) ^ junk;
}

static void move_relative(Wave *wave, const Step *step)
{
    Opcode opcode = step->instruction->opcode;
    uint32_t index = wave->sgprs[REG_M0];
    move_between(wave, step, opcode == M_v_movrels_b32 ? 0 : index, opcode == M_v_movreld_b32 ? 0 : index);
}

void crosslane_move_indexed(Wave *wave, const Step *step)
{
    enum { INDEXES_SOURCE = 1 << 12, INDEXES_RESULT = 1 << 15 };
    if (step->instruction->opcode != M_v_mov_b32 || step->instruction->encoding > ENCODING_E64)
        wave_stop(wave, SIMULATION_UNSUPPORTED,
                  "the simulator indexes only the registers of a plain v_mov_b32");
    uint32_t m0 = wave->sgprs[REG_M0];
    move_between(wave, step, m0 & INDEXES_RESULT ? m0 & 255 : 0, m0 & INDEXES_SOURCE ? m0 & 255 : 0);
}

/* To, from or between AGPRs. */
static void move_accumulator(Wave *wave, const Step *step)
{
    EACH_BIT (lane, wave_exec(wave))
        operand_lanes(wave, step, 0)[lane] =
            (uint32_t)wave_read_lane(wave, &step->instruction->operands[1], lane);
}

void crosslane_prepare(Step *step)
{
    if (step->instruction->encoding > ENCODING_E64)
        return;
    switch (step->instruction->opcode) {
    case M_v_nop:
    case M_v_pipeflush: step->execute = step_do_nothing; break;
    case M_v_readfirstlane_b32:
    case M_v_readlane_b32: step->execute = read_lane; break;
    case M_v_writelane_b32: step->execute = write_lane; break;
    case M_v_permlane16_b32:
    case M_v_permlanex16_b32: step->execute = permute_rows; break;
    case M_v_permlane16_var_b32:
    case M_v_permlanex16_var_b32: step->execute = permute_rows_by_lane; break;
    case M_v_permlane64_b32: step->execute = exchange_halves; break;
    case M_v_permlane16_swap_b32:
    case M_v_permlane32_swap_b32: step->execute = swap_rows; break;
    case M_v_swap_b32:
    case M_v_swap_b16: step->execute = swap; break;
    case M_v_movreld_b32:
    case M_v_movrels_b32:
    case M_v_movrelsd_b32: step->execute = move_relative; break;
    case M_v_accvgpr_read_b32:
    case M_v_accvgpr_write_b32:
    case M_v_accvgpr_mov_b32: step->execute = move_accumulator; break;
    case M_ds_swizzle_b32: step->execute = swizzle; break;
    case M_ds_bpermute_fi_b32:
    case M_ds_bpermute_b32: step->execute = gather; break;
    case M_ds_permute_b32: step->execute = scatter; break;
    default: return;
    }
    if (step->format == FORMAT_DS)
        step->counters = 1 << COUNTER_LGKM;
}

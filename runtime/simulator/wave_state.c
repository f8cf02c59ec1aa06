/* Instructions that read or change a wave's state beside its registers: the mode, the other hardware
 * registers, and the clocks. */
#include "runtime/simulator/wave.h"

enum {
    REGISTER_MODE = 1,
    REGISTER_TRAP_STATUS = 3,
    REGISTER_EXCEPTION_FLAGS = 18, /* gfx12 has it in place of TRAPSTS */
    REGISTER_FLAT_SCRATCH_LO = 20,
    REGISTER_FLAT_SCRATCH_HI = 21,
    REGISTER_SHADER_CYCLES = 29,
    REGISTER_SHADER_CYCLES_HIGH = 30,
};

static uint64_t operand_value(const Wave *wave, const Step *step, unsigned index)
{
    return wave_read(wave, &step->instruction->operands[index]);
}

static void write_result(Wave *wave, const Step *step, uint64_t value)
{
    wave_write(wave, &step->instruction->operands[0], value);
}

/* ---- Clocks ---- */

/* Every clock counts the instructions of all waves, so that a run can be repeated. */
static uint64_t time_now(Wave *wave)
{
    enum { TICKS_AN_INSTRUCTION = 64 };
    wave->group->changes++;
    return (UINT64_C(1) << 32) + TICKS_AN_INSTRUCTION * wave->group->simulation->statistics.instructions;
}

static void read_clock(Wave *wave, const Step *step)
{
    write_result(wave, step, time_now(wave));
}

/* Messages 128 to 133 are questions, except for the one that saves the wave. */
static void ask_by_message(Wave *wave, const Step *step)
{
    enum { FIRST = 128, GET_REALTIME = 131, SAVE_WAVE = 132, LAST = 133 };
    uint64_t message = operand_value(wave, step, 1);
    if (message < FIRST || message > LAST || message == SAVE_WAVE)
        wave_stop(wave, SIMULATION_UNSUPPORTED, "the simulator has no reply to this message");
    write_result(wave, step,
                 message == GET_REALTIME ? time_now(wave) : memory_hash(wave->junk_seed, message));
}

/* ---- Hardware registers ---- */

static void set_mode(Wave *wave, unsigned offset, unsigned width, uint64_t value)
{
    enum { MODELLED = (2 * MODE_IEEE - 1) | MODE_CLAMPS_HALVES | MODE_INDEXING };
    uint64_t mask = (uint32_t)(bits_low_mask(width) << offset);
    uint64_t bits = value << offset & mask;
    if (bits & ~(uint64_t)MODELLED)
        wave_stop(wave, SIMULATION_UNSUPPORTED, "the simulator lacks bit %u of MODE",
                  bits_trailing_zeros(bits & ~(uint64_t)MODELLED));
    wave->mode = (uint32_t)((wave->mode & ~mask) | bits);
}

static void set_float_mode(Wave *wave, const Step *step)
{
    set_mode(wave, step->instruction->opcode == M_s_denorm_mode ? 4 : 0, 4, operand_value(wave, step, 0));
}

/* NULL unless that hardware register is a half of flat_scratch. */
static uint32_t *flat_scratch_half(Wave *wave, unsigned number)
{
    if (!wave->hardware->hides_flat_scratch)
        return NULL;
    if (number == REGISTER_FLAT_SCRATCH_LO)
        return &wave->sgprs[REG_FLAT_SCRATCH_LO];
    return number == REGISTER_FLAT_SCRATCH_HI ? &wave->sgprs[REG_FLAT_SCRATCH_HI] : NULL;
}

/* The others say where the wave runs and what it was given, which no program can rely on. */
static uint32_t hardware_register(Wave *wave, unsigned number)
{
    if (number == REGISTER_MODE)
        return wave->mode;
    const uint32_t *half = flat_scratch_half(wave, number);
    if (half)
        return *half;
    if (number == REGISTER_SHADER_CYCLES && wave->hardware->has_long_shader_cycles)
        return (uint32_t)time_now(wave);
    if (number == REGISTER_SHADER_CYCLES_HIGH && wave->hardware->has_long_shader_cycles)
        return (uint32_t)(time_now(wave) >> 32);
    if (number == REGISTER_SHADER_CYCLES && wave->hardware->has_shader_cycles)
        return (uint32_t)(time_now(wave) & bits_low_mask(20));
    return (uint32_t)memory_hash(wave->junk_seed, number);
}

static void get_register(Wave *wave, const Step *step)
{
    uint32_t field = (uint32_t)operand_value(wave, step, 1);
    uint32_t value = hardware_register(wave, bit_field(field, 0, 6));
    write_result(wave, step, bit_field(value, bit_field(field, 6, 5), bit_field(field, 11, 5) + 1));
}

static void set_register(Wave *wave, const Step *step)
{
    uint32_t field = (uint32_t)operand_value(wave, step, 0);
    enum { EXCEPTION_FLAGS = 9 }; /* their register starts with them, and nothing here sets or heeds them */
    bool holds_flags = bit_field(field, 0, 6) == REGISTER_TRAP_STATUS ||
                       (bit_field(field, 0, 6) == REGISTER_EXCEPTION_FLAGS &&
                        wave->group->target.generation == GENERATION_GFX12);
    if (holds_flags && bit_field(field, 6, 5) + bit_field(field, 11, 5) < EXCEPTION_FLAGS)
        return;
    unsigned offset = bit_field(field, 6, 5), width = bit_field(field, 11, 5) + 1;
    uint64_t value = operand_value(wave, step, 1);
    uint32_t *half = flat_scratch_half(wave, bit_field(field, 0, 6));
    if (half) {
        uint32_t mask = (uint32_t)(bits_low_mask(width) << offset);
        *half = (*half & ~mask) | ((uint32_t)(value << offset) & mask);
        return;
    }
    if (bit_field(field, 0, 6) != REGISTER_MODE)
        wave_stop(wave, SIMULATION_UNSUPPORTED,
                  "the simulator writes no hardware register but MODE and flat_scratch");
    set_mode(wave, offset, width, value);
}

void wave_state_prepare(Step *step)
{
    switch (step->instruction->opcode) {
    case M_s_round_mode:
    case M_s_denorm_mode: step->execute = set_float_mode; break;
    case M_s_getreg_b32: step->execute = get_register; break;
    case M_s_setreg_b32:
    case M_s_setreg_imm32_b32: step->execute = set_register; break;
    case M_s_memtime:
    case M_s_memrealtime:
        step->execute = read_clock;
        step->counters = 1 << COUNTER_SCALAR;
        break;
    case M_s_sendmsg_rtn_b32:
    case M_s_sendmsg_rtn_b64:
        step->execute = ask_by_message;
        step->counters = 1 << COUNTER_SCALAR;
        break;
    default: break;
    }
}

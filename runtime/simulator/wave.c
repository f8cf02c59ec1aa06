/* A wave's registers, the loop that runs its instructions, and the way out of that loop on a fault. */
#include "runtime/simulator/wave.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* ---- Junk ---- */

void fill_with_junk(void *bytes, size_t size, uint64_t seed)
{
    uint32_t state = (uint32_t)memory_hash(seed, 0);
    for (uint8_t *block = bytes; size; block += JUNK_BLOCK, size -= JUNK_BLOCK) {
        uint32_t words[JUNK_BLOCK / 4];
        for (unsigned i = 0; i < COUNT_OF(words); i++) {
            state += 0x9e3779b9;
            words[i] = state ^ state >> 15;
        }
        memcpy(block, words, sizeof words);
    }
}

void wave_register_junk(const Wave *wave, unsigned reg, uint32_t *lanes)
{
    fill_with_junk(lanes, wave->size * sizeof *lanes, wave->junk_seed + 1 + (reg - REG_VGPR0));
}

void wave_reach_vgprs(Wave *wave, unsigned end)
{
    if (wave->has_freed_vgprs && wave->state == WAVE_RUNNING)
        wave_fault(wave, "uses a VGPR after MSG_DEALLOC_VGPRS");
    if (end > wave->vgpr_limit)
        wave_fault(wave, "uses v%u, but the object asks for only %u VGPRs", end - 1, wave->vgpr_limit);
    for (; wave->vgpr_ready < end; wave->vgpr_ready++)
        wave_register_junk(wave, REG_VGPR0 + wave->vgpr_ready,
                           wave_lanes(wave, REG_VGPR0 + wave->vgpr_ready));
}

void wave_reach_agprs(Wave *wave, unsigned end)
{
    if (end > wave->agpr_limit)
        wave_fault(wave, "uses a%u, but the object asks for only %u AGPRs", end - 1, wave->agpr_limit);
    if (!wave->agprs)
        wave->agprs = ARENA_UNCLEARED(wave->group->arena, uint32_t, (size_t)wave->agpr_limit * wave->size);
    for (; wave->agpr_ready < end; wave->agpr_ready++)
        wave_register_junk(wave, REG_AGPR0 + wave->agpr_ready,
                           wave_lanes(wave, REG_AGPR0 + wave->agpr_ready));
}

/* ---- Fields ---- */

uint64_t wave_read_field(const Wave *wave, const Operand *operand, unsigned lane, unsigned first,
                         unsigned width)
{
    if (!operand_is_vgpr(operand))
        return wave_read(wave, operand) >> first & bits_low_mask(width);
    Operand words = operand_part(*operand, first / 32, first % 32 + width > 32 ? 2 : 1);
    return wave_read_lane(wave, &words, lane) >> first % 32 & bits_low_mask(width);
}

void wave_write_field(Wave *wave, const Operand *operand, unsigned lane, unsigned first, unsigned width,
                      uint32_t bits)
{
    uint64_t changed = bits_low_mask(width) << first % 32, placed = (uint64_t)bits << first % 32;
    for (unsigned reg = operand->index + first / 32; changed; reg++, changed >>= 32, placed >>= 32) {
        uint32_t *word = &wave_lanes(wave, reg)[lane];
        *word = (uint32_t)((*word & ~changed) | (placed & changed));
    }
}

/* ---- Starting ---- */

Group *group_new(Simulation *simulation, unsigned wave_size)
{
    Group *group = ARENA_NEW(simulation->memory->arena, Group);
    group->simulation = simulation;
    group->arena = simulation->memory->arena;
    group->target = simulation->program->target;
    group->target.wave_size = (uint8_t)wave_size;
    group->target.mask_width = (uint8_t)(wave_size / 32);
    group->is_watched = simulation->observe != NULL;
    simulation->message = NULL;
    simulation->host = NULL;
    return group;
}

Wave *wave_new(Group *group, unsigned number, unsigned vgpr_limit)
{
    Wave *wave = ARENA_NEW(group->arena, Wave);
    wave->group = group;
    wave->hardware = group->simulation->program->hardware;
    wave->sgpr_limit = SCALAR_COUNT;
    wave->agpr_limit = VGPR_COUNT;
    wave->size = group->target.wave_size;
    wave->number = number;
    wave->vgpr_limit = vgpr_limit;
    wave->vgprs = ARENA_UNCLEARED(group->arena, uint32_t, (size_t)vgpr_limit * wave->size);
    wave->stores = ARENA_UNCLEARED(group->arena, Store, REMEMBERED_STORES);
    for (unsigned i = 0; i < COUNTER_COUNT; i++)
        wave->queues[i].steps = ARENA_UNCLEARED(group->arena, const Step *, QUEUE_LENGTH);
    return wave;
}

void wave_reset(Wave *wave, uint64_t junk_seed)
{
    wave->group->simulation->statistics.waves++;
    wave->state = WAVE_RUNNING;
    wave->has_signalled = wave->awaits_scc = false;
    wave->priority = 0;
    wave->turn = (Turn){0};
    wave->step = wave->previous = wave->last_get_pc = NULL;
    wave->junk_seed = junk_seed;
    fill_with_junk(wave->sgprs, sizeof wave->sgprs, junk_seed);
    wave->scc = wave->sgprs[REG_NULL] & 1;
    wave->sgprs[REG_NULL] = wave->sgprs[REG_EXEC_HI] = 0;
    if (junk_seed % 4 == 0) /* or a branch on a vcc that nothing wrote would always go the same way */
        wave_set_pair(wave, REG_VCC_LO, 0);
    wave->vgpr_ready = wave->agpr_ready = 0;
    wave->has_freed_vgprs = false;
    fill_with_junk(wave->scratch, (size_t)wave->scratch_ready * wave->size, ~junk_seed);
    for (unsigned i = 0; i < COUNTER_COUNT; i++)
        waits_wait(wave, i, 0);
    wave->store_count = 0;
    wave->frames.count = 0;
    wave->hazards = (Hazards){0};
}

void wave_set_ttmp_ids(Wave *wave, unsigned axes)
{
    enum { NUMBER_SHIFT = 25, NUMBER_BITS = 31 << NUMBER_SHIFT };
    const uint32_t *id = wave->group->id;
    wave->sgprs[TTMP_WAVE] = (wave->sgprs[TTMP_WAVE] & ~(uint32_t)NUMBER_BITS) | wave->number << NUMBER_SHIFT;
    if (axes >= 1)
        wave->sgprs[TTMP_GROUP_X] = id[0];
    if (axes >= 2)
        wave->sgprs[TTMP_GROUP_YZ] = (id[1] & UINT16_MAX) | (axes == 3 ? id[2] << 16 : 0);
}

void wave_set_scratch_descriptor(Wave *wave, unsigned first, uint64_t address)
{
    const uint32_t swizzled = UINT32_C(1) << 31, by_lane = wave->size == 64 ? 0x00e00000 : 0x00c00000;
    const uint32_t words[] = {(uint32_t)address, (uint32_t)(address >> 32) | swizzled, UINT32_MAX, by_lane};
    memcpy(&wave->sgprs[first], words, sizeof words);
}

bool wave_is_scratch_descriptor(const Wave *wave, const uint32_t *words)
{
    uint64_t base = words[0] | (uint64_t)(words[1] & UINT16_MAX) << 32;
    return wave->hardware->needs_scratch_set_up && base - SCRATCH_ADDRESS <= UINT32_MAX;
}

unsigned wave_number(const Wave *wave)
{
    return wave->number;
}

const uint32_t *wave_group_id(const Wave *wave)
{
    return wave->group->id;
}

/* ---- Stopping ---- */

const char *wave_name_step(Wave *wave, const Step *step)
{
    Text text = {.arena = wave->group->arena};
    step_describe(&text, &wave->group->target, step);
    return text_terminated(&text);
}

const char *wave_name_register(Wave *wave, Register reg)
{
    Text text = {.arena = wave->group->arena};
    register_print(&text, reg, 1);
    return text_terminated(&text);
}

void wave_stop(Wave *wave, SimulationStatus status, const char *format, ...)
{
    Group *group = wave->group;
    va_list arguments;
    va_start(arguments, format);
    char reason[1024];
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);

    Text text = {.arena = group->arena};
    if (wave->step)
        text_format(&text, "%s: ", wave_name_step(wave, wave->step));
    text_put(&text, reason);
    group->simulation->message = text_terminated(&text);
    group->status = status;
    longjmp(group->stop, 1);
}

/* ---- Running ---- */

/* NULL if the wave has fallen off the end of its shader. */
static Step *fetch(Wave *wave)
{
    Region *function = wave->function;
    uint64_t offset = wave->pc - function->address;
    if (offset / 4 >= function->size / 4) {
        if (function != wave->shader || offset != function->size)
            wave_fault(wave, "control runs out of %.*s", STRING_ARGUMENTS(function->name));
        wave->state = WAVE_RETURNED;
        return NULL;
    }
    Step ***steps = &function->steps[wave->size > 32];
    if (!*steps)
        *steps = ARENA_ARRAY(wave->group->simulation->program->arena, Step *, function->size / 4);
    Step **step = &(*steps)[offset / 4];
    if (!*step) {
        *step = step_decode(wave);
        bool passes_cache = (*step)->instruction->modifiers & (MODIFIER_GLC | MODIFIER_DLC) ||
                            step_scope(*step) != SEEN_BY_UNIT;
        (*step)->polls = (*step)->counters && passes_cache;
    }
    return *step;
}

static void count(Wave *wave, Step *step)
{
    Simulation *simulation = wave->group->simulation;
    SimulationStatistics *statistics = &simulation->statistics;
    uint64_t limit = simulation->step_limit ? simulation->step_limit : DEFAULT_STEP_LIMIT;
    if (statistics->instructions >= limit)
        wave_stop(wave, SIMULATION_STEP_LIMIT, "still running after %" PRIu64 " instructions", limit);
    statistics->instructions++;
    uint64_t exec = wave_exec(wave);
    statistics->active_lanes += bits_count(exec);
    step->had_lanes |= exec != 0;
    if (statistics->by_opcode) {
        statistics->by_opcode[step->instruction->opcode]++;
        if (step->partner)
            statistics->by_opcode[step->partner->opcode]++;
    }
}

bool wave_run(Wave *wave)
{
    bool traces = wave->group->simulation->trace != NULL;
    for (uint64_t steps = 0; wave->state == WAVE_RUNNING; steps++) {
        wave->previous = wave->step;
        Step *step = fetch(wave);
        if (!step)
            break;
        wave->step = step;
        wave->pc = step->end;
        count(wave, step);
        if (step->vgpr_end > wave->vgpr_ready)
            wave_reach_vgprs(wave, step->vgpr_end);
        if (step->agpr_end > wave->agpr_ready)
            wave_reach_agprs(wave, step->agpr_end);
        if (step->sgpr_end > wave->sgpr_limit)
            wave_fault(wave, "uses s%u, but the object leaves room for only %u SGPRs", step->sgpr_end - 1,
                       wave->sgpr_limit);
        if (step->waits_for_exports)
            waits_wait(wave, COUNTER_EXP, step->instruction->control);
        if (wave->in_flight_total)
            waits_check(wave, step);
        wave->hardware->check_hazards(wave, step);
        if (step->counters)
            waits_issue(wave, step);
        (traces ? trace_execute : step->execute)(wave, step);
        wave->turn.has_polled |= step->polls;
        if (wave->pc > step->address || wave->state != WAVE_RUNNING)
            continue;
        if (turn_is_idle(&wave->turn, wave->group->changes))
            return true;
        if (steps >= STEPS_A_WAVE_TURN)
            break;
    }
    return false;
}

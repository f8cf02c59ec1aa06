/* Calls and returns. Holds a function to its calling convention, and plays the worst callee that the
 * convention allows in place of an outside one. The registers are spelled out here rather than taken from
 * target/convention.c, so that a mistake there shows. */
#include "runtime/simulator/wave.h"

#include "runtime/model/host/host.h"

#include <inttypes.h>

enum {
    S_RETURN_ADDRESS = 30,
    S_STACK_POINTER = 32,
    S_LDS_KERNEL_ID = 15,
    V_ITEM_IDS = 31,
    STACK_POINTER_ALIGNMENT = 16,
    CALLER_FRAME_SIZE = 16 * 17, /* as aligned as the convention promises, and no more */
    FIRST_SAVED_AGPR = 32,
    CHECKED_DEPTH = 64,                 /* deeper calls are not checked, to bound the snapshots' memory */
    DEEPEST_CALL = LARGEST_SCRATCH / 4, /* each frame keeps at least a word on the stack */
};

static bool is_saved_sgpr(CallingConvention convention, unsigned number)
{
    if (number >= REG_VCC_LO)
        return number >= REG_EXEC_LO || (number >= REG_TTMP0 && number < REG_M0);
    if (convention == CONVENTION_GFX)
        return (number >= 4 && number <= 33) || number >= 64; /* with the stack and frame pointers */
    return number >= 30 && (number < 32 || number % 16 < 8 || number >= 96);
}

/* A VGPR or an AGPR. */
static bool is_saved_vector(unsigned reg)
{
    if (reg >= REG_AGPR0)
        return reg >= REG_AGPR0 + FIRST_SAVED_AGPR;
    unsigned number = reg - REG_VGPR0;
    return number >= 40 && number % 16 >= 8;
}

/* ---- What a function must restore ---- */

/* A copy of the first VGPRs, or AGPRs. Those beyond the count still hold their first junk. */
typedef struct {
    uint32_t *lanes;
    unsigned count, room;
} VectorCopy;

typedef struct Snapshot {
    Callee callee;
    uint32_t sgprs[SCALAR_COUNT];
    uint32_t mode;
    uint64_t exec;
    VectorCopy vgprs, agprs;
} Snapshot;

static void copy_vectors(const Wave *wave, VectorCopy *copy, const uint32_t *lanes, unsigned count)
{
    size_t words = (size_t)count * wave->size;
    if (copy->room < count) {
        copy->lanes = ARENA_UNCLEARED(wave->group->arena, uint32_t, words);
        copy->room = count;
    }
    copy->count = count;
    if (count)
        memcpy(copy->lanes, lanes, words * sizeof *lanes);
}

/* Every call at one depth uses the same snapshot. */
static const Snapshot *take_snapshot(Wave *wave, unsigned depth, const Callee *callee)
{
    Arena *arena = wave->group->arena;
    if (!wave->snapshots)
        wave->snapshots = ARENA_ARRAY(arena, Snapshot *, CHECKED_DEPTH);
    if (!wave->snapshots[depth])
        wave->snapshots[depth] = ARENA_NEW(arena, Snapshot);
    Snapshot *snapshot = wave->snapshots[depth];
    snapshot->callee = *callee;
    snapshot->mode = wave->mode;
    snapshot->exec = wave_exec(wave);
    memcpy(snapshot->sgprs, wave->sgprs, sizeof wave->sgprs);
    copy_vectors(wave, &snapshot->vgprs, wave->vgprs, wave->vgpr_ready);
    copy_vectors(wave, &snapshot->agprs, wave->agprs, wave->agpr_ready);
    return snapshot;
}

static void check_vector_restored(Wave *wave, const Snapshot *before, unsigned reg)
{
    bool is_saved = is_saved_vector(reg) && reg - REG_VGPR0 >= before->callee.result_vgprs;
    uint64_t inactive = before->callee.writes_other_lanes ? 0 : bits_low_mask(wave->size) & ~before->exec;
    uint64_t kept = inactive | (is_saved ? before->exec : 0);
    if (!kept)
        return;
    uint32_t junk[MAX_WAVE_SIZE];
    const uint32_t *old = junk, *lanes = wave_lanes(wave, reg);
    const VectorCopy *copy = reg >= REG_AGPR0 ? &before->agprs : &before->vgprs;
    unsigned number = reg - (reg >= REG_AGPR0 ? REG_AGPR0 : REG_VGPR0);
    if (number < copy->count)
        old = copy->lanes + (size_t)number * wave->size;
    else
        wave_register_junk(wave, reg, junk);
    EACH_BIT (lane, kept)
        if (lanes[lane] != old[lane])
            wave_fault(wave, "returns without restoring %slane %u of %s%s",
                       inactive >> lane & 1 ? "the inactive " : "", lane, is_saved ? "the callee-saved " : "",
                       wave_name_register(wave, (Register)reg));
}

static void check_restored(Wave *wave, const Snapshot *before)
{
    waits_check_settled(wave);
    for (unsigned number = 0; number < SCALAR_COUNT; number++)
        if (wave->sgprs[number] != before->sgprs[number] && is_saved_sgpr(before->callee.convention, number))
            wave_fault(wave, "returns with 0x%" PRIx32 " in the callee-saved %s, which held 0x%" PRIx32,
                       wave->sgprs[number], wave_name_register(wave, (Register)number),
                       before->sgprs[number]);
    if (wave->mode != before->mode && !wave->group->simulation->allows_mode_changes)
        wave_fault(wave, "returns with a changed MODE register");
    for (unsigned number = 0; number < wave->vgpr_ready; number++)
        check_vector_restored(wave, before, REG_VGPR0 + number);
    for (unsigned number = 0; number < wave->agpr_ready; number++)
        check_vector_restored(wave, before, REG_AGPR0 + number);
}

void calls_push_frame(Wave *wave, uint64_t return_address, const Callee *callee)
{
    unsigned depth = wave->frames.count;
    if (depth == DEEPEST_CALL)
        wave_fault(wave, "calls nest deeper than any stack allows");
    Frame frame = {return_address};
    if (callee && depth < CHECKED_DEPTH)
        frame.before = take_snapshot(wave, depth, callee);
    ARRAY_PUSH(wave->group->arena, wave->frames, frame);
}

/* ---- Jumps ---- */

/* Compilers follow no hazard across a call or a return, even within one function. */
static void forget_hazards(Wave *wave)
{
    if (wave->hardware->check_call)
        wave->hardware->check_call(wave);
    else
        wave->hazards = (Hazards){0};
}

static Region *find_target(Wave *wave, uint64_t address)
{
    Region *function = program_find_code(wave->group->simulation->program, address);
    if (!function || address % 4)
        wave_fault(wave, "jumps to 0x%" PRIx64 ", where there is no instruction", address);
    return function;
}

static bool is_outside_code(const Wave *wave, uint64_t address)
{
    return wave->group->simulation->calls_outside_addresses && memory_may_hold_outside_code(address);
}

static Region *name_outside_code(Wave *wave, uint64_t address)
{
    Text name = {.arena = wave->group->arena};
    text_format(&name, "%#" PRIx64, address);
    Region *region = ARENA_NEW(wave->group->arena, Region);
    *region = (Region){text_view(&name), address};
    return region;
}

static bool is_return_address(const Wave *wave, uint64_t address)
{
    return wave->frames.count && ARRAY_LAST(wave->frames).return_address == address;
}

static void return_to(Wave *wave, uint64_t address)
{
    if (is_return_address(wave, address)) {
        const Snapshot *before = ARRAY_POP(wave->frames).before;
        if (before)
            check_restored(wave, before);
        forget_hazards(wave);
    }
    Region *shader = wave->shader;
    wave->pc = address;
    if (address == CALLER_ADDRESS) {
        if (wave->frames.count)
            wave_fault(wave, "returns past its caller");
        wave->state = WAVE_RETURNED;
    } else if (shader && address == shader->address + shader->size &&
               (wave->function == shader || wave->shader_ends_in_call)) {
        wave->function = shader; /* and not the function that may start there */
    } else {
        wave->function = find_target(wave, address);
        if (!wave->function->bytes)
            wave_fault(wave, "would return to 0x%" PRIx64 ", where there is no instruction", address);
    }
}

/* Like any callee it first waits for every load, and it returns to s[30:31]. */
static void play_outside_function(Wave *wave, String name)
{
    const Simulation *simulation = wave->group->simulation;
    bool is_hosts = string_equal(name, STRING(PRINTF_ALLOCATOR));
    if (!simulation->call_external && !is_hosts)
        wave_stop(wave, SIMULATION_EXTERNAL, "calls %.*s, which the object does not define",
                  STRING_ARGUMENTS(name));
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        waits_wait(wave, counter, 0);
    const char *refusal = NULL;
    wave->group->changes++; /* it may give something else each time */
    if (is_hosts)
        wave_allocate_records(wave);
    else
        refusal = simulation->call_external(simulation->external_state, wave, name, wave_exec(wave));
    if (refusal)
        wave_stop(wave, SIMULATION_REFUSED, "%s", refusal);
    Operand return_address = operand_physical(S_RETURN_ADDRESS, 2);
    return_to(wave, wave_read(wave, &return_address));
}

/* `return_address` is 0 in a tail call, whose callee takes over the caller's frame. */
static void enter_function(Wave *wave, uint64_t address, uint64_t return_address)
{
    const Simulation *simulation = wave->group->simulation;
    Region *function =
        is_outside_code(wave, address) ? name_outside_code(wave, address) : find_target(wave, address);
    Callee callee = {0};
    bool is_described = function->bytes && simulation->describe_callee &&
                        simulation->describe_callee(simulation->external_state, function->name, &callee);
    bool is_outside = !function->bytes || (is_described && callee.is_replaced);
    if (return_address)
        calls_push_frame(wave, return_address, is_described && !is_outside ? &callee : NULL);
    forget_hazards(wave);
    if (is_outside) {
        play_outside_function(wave, function->name);
        return;
    }
    wave->function = function;
    wave->pc = address;
}

/* Code may lie in either half of the address space, so a program counter of 48 bits must be sign-extended
 * before it serves as a pointer. Ours lies in the lower half, where the hardware's zeros would be right by
 * luck. So s_getpc_b64 gives ones, and a jump ignores them as hardware ignores all 16 bits. */
#define WRONG_EXTENSION UINT64_C(0xffff000000000000)

static uint64_t read_target(const Wave *wave, const Operand *operand)
{
    uint64_t address = wave_read(wave, operand);
    return wave->hardware->has_short_pc && address >= WRONG_EXTENSION ? address - WRONG_EXTENSION : address;
}

void calls_call(Wave *wave, const Step *step)
{
    const Operand *operands = step->instruction->operands;
    uint64_t address = read_target(wave, &operands[1]);
    wave_write(wave, &operands[0], step->end);
    if (wave->function == wave->shader)
        wave->shader_ends_in_call = step->end == wave->shader->address + wave->shader->size;
    enter_function(wave, address, step->end);
}

void calls_get_pc(Wave *wave, const Step *step)
{
    uint64_t extension = wave->hardware->has_short_pc ? WRONG_EXTENSION : 0;
    wave_write(wave, &step->instruction->operands[0], step->end | extension);
    wave->last_get_pc = step;
}

/* Whether its target was made from the program counter just before. In a recursive function only that tells
 * a return from a long branch to the instruction after the call. */
static bool is_relative_jump(const Wave *wave, const Step *jump)
{
    enum { LONGEST_SEQUENCE = 40 }; /* in bytes: s_getpc, its extension, two additions and their waits */
    const Step *get_pc = wave->last_get_pc;
    return get_pc && jump->address - get_pc->address <= LONGEST_SEQUENCE &&
           get_pc->instruction->operands[0].index == jump->instruction->operands[0].index;
}

/* A long branch, a tail call or a return. */
void calls_jump(Wave *wave, const Step *step)
{
    uint64_t address = read_target(wave, &step->instruction->operands[0]);
    const Region *target = program_find_code(wave->group->simulation->program, address);
    bool is_start = (target && target->address == address) || is_outside_code(wave, address);
    if (target == wave->function && !is_start && address % 4 == 0 && is_relative_jump(wave, step))
        wave->pc = address;
    else if (is_start && !is_return_address(wave, address) && wave->function != wave->shader)
        enter_function(wave, address, 0);
    else
        return_to(wave, address);
}

/* ---- Implicit inputs ---- */

typedef struct {
    const char *name;
    Operand registers;
    uint64_t value;
} ScalarInput;

enum { POINTER_INPUT_COUNT = 4, SCALAR_INPUT_COUNT = 7 };

/* Of those that are passed in SGPRs. */
static unsigned scalar_input_count(const Wave *wave)
{
    return wave->hardware->has_ids_in_ttmp ? POINTER_INPUT_COUNT : SCALAR_INPUT_COUNT;
}

/* In the order of PassedInput's bits. */
static ScalarInput scalar_input(const Group *group, unsigned index)
{
    const ScalarInput inputs[SCALAR_INPUT_COUNT] = {
        {"the dispatch packet's address", operand_physical(4, 2), DISPATCH_ADDRESS},
        {"the queue's address", operand_physical(6, 2), QUEUE_ADDRESS},
        {"the hidden arguments' address", operand_physical(8, 2),
         launch_hidden_arguments_address(group->launch)},
        {"the dispatch id", operand_physical(10, 2), DISPATCH_ID},
        {"the group's x id", operand_physical(12, 1), group->id[0]},
        {"the group's y id", operand_physical(13, 1), group->id[1]},
        {"the group's z id", operand_physical(14, 1), group->id[2]},
    };
    return inputs[index];
}

static void give_inputs(Wave *wave, const Launch *launch)
{
    Group *group = wave->group;
    group->launch = launch;
    for (unsigned axis = 0; axis < 3; axis++) {
        group->id[axis] = launch->first_group[axis];
        group->size[axis] = launch_group_size(launch, axis, group->id[axis]);
    }
    for (unsigned i = 0; i < scalar_input_count(wave); i++) {
        ScalarInput input = scalar_input(group, i);
        wave_write(wave, &input.registers, input.value);
    }
    wave->sgprs[S_LDS_KERNEL_ID] = 0;
    for (unsigned lane = 0; lane < wave->size; lane++)
        wave_set_vgpr(wave, V_ITEM_IDS, lane, pack_item_ids(group->size, lane));
}

static void check_item_id(Wave *wave, unsigned axis)
{
    EACH_BIT (lane, wave_exec(wave)) {
        uint32_t expected = pack_item_ids(wave->group->size, wave->number * wave->size + lane);
        if ((wave_vgpr(wave, V_ITEM_IDS, lane) ^ expected) >> 10 * axis & 1023)
            wave_fault(wave, "does not pass the work-item's %c id in lane %u of v31", "xyz"[axis], lane);
    }
}

/* Nothing passes these, but the kernel's descriptor must have asked for them. */
static void check_ttmp_id(Wave *wave, unsigned axis)
{
    uint32_t id =
        axis ? bit_field(wave->sgprs[TTMP_GROUP_YZ], 16 * (axis - 1), 16) : wave->sgprs[TTMP_GROUP_X];
    if (id != wave->group->id[axis])
        wave_fault(wave, "does not pass the group's %c id in ttmp%d", "xyz"[axis], axis ? 7 : 9);
}

static void check_inputs(Wave *wave, unsigned inputs)
{
    EACH_BIT (index, inputs & PASSES_EVERY_INPUT) {
        if (index >= SCALAR_INPUT_COUNT) {
            check_item_id(wave, index - SCALAR_INPUT_COUNT);
            continue;
        }
        if (index >= scalar_input_count(wave)) {
            check_ttmp_id(wave, index - POINTER_INPUT_COUNT);
            continue;
        }
        ScalarInput input = scalar_input(wave->group, index);
        if (wave_read(wave, &input.registers) != input.value)
            wave_fault(wave, "does not pass %s in s%u", input.name, input.registers.index);
    }
}

/* ---- The stack ---- */

void calls_act_as_caller(Wave *wave)
{
    const WaveEntry *entry = wave->entry;
    /* gfx900's functions keep their stack with scratch instructions and count s32 in bytes of a lane, or with
     * buffer instructions and count bytes of the wave. A stack pointer of 0 suits both. */
    wave->scratch_start = wave->hardware->needs_scratch_set_up ? 0 : CALLER_FRAME_SIZE;
    wave->sgprs[S_STACK_POINTER] = wave->scratch_start;
    if (wave->hardware->needs_scratch_set_up) {
        wave->scratch_address = SCRATCH_ADDRESS + SCRATCH_WAVE_OFFSET;
        wave_set_scratch_descriptor(wave, 0, wave->scratch_address);
        wave_set_pair(wave, REG_FLAT_SCRATCH_LO, wave->scratch_address);
    }
    wave_set_pair(wave, S_RETURN_ADDRESS, CALLER_ADDRESS);
    waits_enter_function(wave);
    forget_hazards(wave);
    if (entry->convention == CONVENTION_GFX) /* the shader that calls it has raised this */
        wave->priority = EXPORT_PRIORITY;
    if (entry->launch && entry->convention != CONVENTION_GFX)
        give_inputs(wave, entry->launch);
}

/* Whether the code keeps its stack through a descriptor in s[0:3], as llc's does on gfx900. A shader that
 * does so leaves flat_scratch alone. */
static bool has_buffer_stack(const Wave *wave)
{
    if (wave->shader && wave_flat_scratch(wave) == wave->scratch_address)
        return false;
    return !wave->has_run_scratch_instruction && wave_is_scratch_descriptor(wave, wave->sgprs);
}

uint32_t wave_stack_pointer(const Wave *wave)
{
    return wave->sgprs[S_STACK_POINTER] / (has_buffer_stack(wave) ? wave->size : 1);
}

/* On gfx900 a callee finds its stack through a register that the kernel must have set. */
static bool passes_scratch_address(const Wave *wave)
{
    if (!wave->scratch_address)
        return true;
    if (has_buffer_stack(wave))
        return wave->sgprs[0] == (uint32_t)wave->scratch_address;
    return wave_flat_scratch(wave) == wave->scratch_address;
}

/* ---- Outside functions ---- */

void wave_check_call(Wave *wave, unsigned inputs)
{
    uint32_t pointer = wave_stack_pointer(wave);
    if (pointer < wave->scratch_start || pointer > wave->scratch_limit)
        wave_fault(wave, "calls with a stack pointer of 0x%" PRIx32 ", outside its scratch", pointer);
    if (pointer % STACK_POINTER_ALIGNMENT)
        wave_fault(wave, "calls with a stack pointer of 0x%" PRIx32 ", which is not aligned to %d", pointer,
                   STACK_POINTER_ALIGNMENT);
    /* llc sizes a kernel's stack by the body of a weak callee, which another may replace. */
    if (!wave->entry && pointer == wave->scratch_limit && wave->group->simulation->is_pedantic)
        wave_fault(wave, "calls an outside function, but the descriptor leaves it no stack");
    if (!passes_scratch_address(wave))
        wave_fault(wave, "calls with neither s[0:3] nor flat_scratch holding the wave's scratch address");
    if (wave->group->launch)
        check_inputs(wave, inputs);
}

static void clobber_lanes(const Wave *wave, uint32_t *lanes, uint64_t seed)
{
    uint32_t junk[MAX_WAVE_SIZE];
    fill_with_junk(junk, wave->size * sizeof *junk, seed);
    EACH_BIT (lane, wave_exec(wave))
        lanes[lane] = junk[lane];
}

static void clobber_stack(Wave *wave, uint64_t seed)
{
    EACH_BIT (lane, wave_exec(wave)) {
        uint8_t *bytes = wave->scratch + (size_t)lane * wave->scratch_ready;
        for (uint32_t offset = wave_stack_pointer(wave); offset < wave->scratch_ready; offset++)
            bytes[offset] = (uint8_t)((seed >> offset % 8 * 8) + lane);
    }
}

void wave_clobber(Wave *wave, CallingConvention convention)
{
    uint64_t seed = memory_hash(wave->junk_seed, wave->group->simulation->statistics.instructions);
    if (wave->scratch)
        clobber_stack(wave, seed);
    for (unsigned number = has_buffer_stack(wave) ? 4 : 0; number <= REG_M0; number++)
        if (!is_saved_sgpr(convention, number))
            wave->sgprs[number] = (uint32_t)memory_hash(seed, number);
    wave->scc = seed & 1;
    for (unsigned number = 0; number < wave->vgpr_ready; number++)
        if (!is_saved_vector(REG_VGPR0 + number))
            clobber_lanes(wave, wave_lanes(wave, REG_VGPR0 + number), seed + number);
    for (unsigned number = 0; number < MIN(wave->agpr_ready, FIRST_SAVED_AGPR); number++)
        clobber_lanes(wave, wave_lanes(wave, REG_AGPR0 + number), ~seed + number);
}

/* Work-groups as the scheduler sees them. In its turn a group runs its waves one after another, from barrier
 * to barrier, until all have finished or one seems to wait. */
#include "runtime/interpreter/shadow.h"

enum { FIRST_STACK_ADDRESS = 16 };

struct IrGroup {
    uint32_t id[3], size[3];
    uint32_t wave_count;
    uint32_t started_at, barrier_at;
    IndexArray pauses; /* by the clock: when it lost its turn, when it got it back, and so on */
    IrWave waves[];
};

/* ---- Switching ---- */

static void enter_group(Machine *m, uint32_t slot)
{
    const IrGroup *group = m->groups.items[slot];
    m->group_slot = slot;
    memcpy(m->group_id, group->id, sizeof m->group_id);
    memcpy(m->group_size, group->size, sizeof m->group_size);
    m->group_started_at = group->started_at;
    m->barrier_at = group->barrier_at;
}

bool turns_was_paused(const Machine *m, uint32_t time)
{
    const IndexArray *pauses = &m->groups.items[m->group_slot]->pauses;
    uint32_t low = 0, high = pauses->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (pauses->items[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low % 2;
}

static unsigned count_waves(const Machine *m, const uint32_t size[3])
{
    if (m->trial->function->convention != CONVENTION_KERNEL)
        return 1;
    return (size[0] * size[1] * size[2] - 1) / m->wave_size + 1;
}

static void start_group(void *state, uint32_t slot, const uint32_t id[3])
{
    Machine *m = state;
    const Trial *trial = m->trial;
    if (slot == m->groups.count)
        ARRAY_PUSH(
            m->arena, m->groups,
            arena_allocate(m->arena, sizeof(IrGroup) + count_waves(m, trial->launch.group) * sizeof(IrWave)));
    IrGroup *group = m->groups.items[slot];
    for (unsigned axis = 0; axis < 3; axis++) {
        group->id[axis] = id[axis];
        group->size[axis] = launch_group_size(&trial->launch, axis, id[axis]);
    }
    group->wave_count = count_waves(m, group->size);
    group->started_at = group->barrier_at = m->turn_started_at = ++m->clock;
    group->pauses.count = 0;
    enter_group(m, slot);

    uint32_t items = group->size[0] * group->size[1] * group->size[2];
    for (uint32_t i = 0; i < group->wave_count; i++) {
        uint64_t lanes = trial->exec;
        if (trial->function->convention == CONVENTION_KERNEL)
            lanes = bits_low_mask(MIN(m->wave_size, items - i * m->wave_size));
        group->waves[i] = (IrWave){
            .lanes = lanes, .index = i, .id = slot * MAX_GROUP_WAVES + i, .stack_top = FIRST_STACK_ADDRESS};
        if (trial->runs_helpers) {
            group->waves[i].helpers = trial_helpers(trial);
            group->waves[i].lanes |= group->waves[i].helpers;
        }
        wave_begin(m, &group->waves[i], m->arguments);
    }
}

/* ---- Turns ---- */

void turns_pass_barrier(Machine *m)
{
    m->barrier_at = m->wave->barrier_at = m->groups.items[m->group_slot]->barrier_at;
}

/* Gives whether the group has finished. */
static bool run_waves(Machine *m, IrGroup *group)
{
    for (uint64_t start = m->outcome->steps; m->outcome->steps - start < STEPS_A_GROUP_TURN;) {
        bool is_running = false, is_at_barrier = false, is_idle = false;
        for (IrWave *wave = group->waves; wave < group->waves + group->wave_count; wave++) {
            if (!wave->has_signalled)
                wave->barrier_at = group->barrier_at;
            m->barrier_at = wave->barrier_at;
            is_idle |= wave_continue(m, wave);
            is_running |= wave->frame && !wave->at_barrier;
            is_at_barrier |= wave->at_barrier;
        }
        m->synchronizes |= is_idle;
        if (is_idle)
            return false;
        if (is_running)
            continue;
        group->barrier_at = m->barrier_at = ++m->clock;
        if (!is_at_barrier)
            return true;
        for (uint32_t i = 0; i < group->wave_count; i++)
            group->waves[i].at_barrier = false;
    }
    return false;
}

static bool run_group(void *state, uint32_t slot)
{
    Machine *m = state;
    IrGroup *group = m->groups.items[slot];
    enter_group(m, slot);
    if (group->pauses.count) {
        m->turn_started_at = ++m->clock;
        ARRAY_PUSH(m->arena, group->pauses, m->clock);
    }
    if (run_waves(m, group))
        return true;
    ARRAY_PUSH(m->arena, group->pauses, ++m->clock);
    return false;
}

/* ---- Deadlocks ---- */

static uint64_t hash_allocas(Machine *m, const Frame *frame, uint64_t hash)
{
    for (uint32_t index = frame->objects; index; index = machine_object(m, index)->next) {
        const Object *object = machine_object(m, index);
        EACH_BIT (lane, frame->live) {
            m->lane = lane;
            Place place = {object->address, ZONE_PRIVATE + machine_item(m), object->serial};
            for (uint64_t i = 0; i < object->size; i++)
                hash = memory_hash(hash, shadow_peek(m, place_after(place, i)));
        }
    }
    return hash;
}

static uint64_t hash_frame(Machine *m, const Frame *frame, uint64_t hash)
{
    hash = memory_hash(hash, frame->next ? frame->next->id : 0);
    hash = memory_hash(memory_hash(hash, frame->exec), frame->live);
    EACH_BIT (lane, frame->live)
        hash = memory_hash(hash, (uint64_t)frame->waiting[lane].from << 32 | frame->waiting[lane].to);
    for (size_t i = 0; i < (size_t)frame->routine->slot_count * m->lane_count; i++) {
        Uint128 bits = frame->values[i].bits;
        hash = memory_hash(memory_hash(hash, (uint64_t)bits), (uint64_t)(bits >> 64));
    }
    return hash_allocas(m, frame, hash);
}

static uint64_t fingerprint_group(void *state, uint32_t slot)
{
    Machine *m = state;
    IrGroup *group = m->groups.items[slot];
    uint64_t hash = 0;
    enter_group(m, slot);
    for (m->wave = group->waves; m->wave < group->waves + group->wave_count; m->wave++) {
        hash = memory_hash(hash, m->wave->at_barrier);
        for (const Frame *frame = m->wave->frame; frame; frame = frame->caller)
            hash = hash_frame(m, frame, hash);
    }
    m->wave = group->waves;
    return hash;
}

void turns_run_launch(Machine *m)
{
    /* A function is called by one wave of the first group. */
    Launch launch = m->trial->launch;
    for (unsigned axis = 0; axis < 3 && m->trial->function->convention != CONVENTION_KERNEL; axis++)
        launch.grid[axis] = launch.first_group[axis] * launch.group[axis] + 1;
    GroupRunner runner = {m, start_group, run_group, fingerprint_group, &m->changes};
    const char *deadlock = schedule_groups(m->arena, &launch, m->wave_size, &runner);
    if (!deadlock)
        return;
    m->outcome->is_deadlock = true;
    m->step = m->last_loop;
    machine_stop(m, ENDING_STEP_LIMIT, "%s", deadlock);
}

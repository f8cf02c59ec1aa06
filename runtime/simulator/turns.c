/* Work-groups as the scheduler sees them. In its turn a group runs its waves one after another, from barrier
 * to barrier, until all have ended or one seems to wait. */
#include "runtime/simulator/kernel.h"

/* A group that has started. All waves share one Group, which holds this of the group whose turn it is. */
typedef struct {
    uint32_t id[3], size[3];
    uint8_t *lds;
    StoreArray unreleased, arriving;
    unsigned signals;
    struct GroupRaces *races;
    Wave *waves[MAX_GROUP_WAVES];
    unsigned wave_count;
} Resident;

typedef struct {
    Group *group;
    const Dispatch *dispatch;
    Wave *first;
    ARRAY(Resident) residents;
    Wave *looping; /* the last wave that was still running after its turn */
} Grid;

static void enter_group(Group *group, const Resident *resident)
{
    memcpy(group->id, resident->id, sizeof group->id);
    memcpy(group->size, resident->size, sizeof group->size);
    group->lds = resident->lds;
    group->unreleased = resident->unreleased;
    group->arriving = resident->arriving;
    group->signals = resident->signals;
    if (resident->races)
        races_resume_group(group, resident->races);
}

static bool looks_for_races(const Group *group)
{
    const Launch *launch = group->launch;
    bool has_one_wave = launch->group[0] * launch->group[1] * launch->group[2] <= group->target.wave_size &&
                        launch_group_count(launch, 0) == 1 && launch_group_count(launch, 1) == 1 &&
                        launch_group_count(launch, 2) == 1;
    return group->simulation->may_race && !has_one_wave;
}

static void start_group(void *state, uint32_t slot, const uint32_t id[3])
{
    Grid *grid = state;
    Group *group = grid->group;
    size_t lds_size = bits_align(group->lds_size, JUNK_BLOCK);
    if (slot == grid->residents.count)
        ARRAY_PUSH(group->arena, grid->residents,
                   (Resident){.lds = arena_allocate_uncleared(group->arena, lds_size),
                              .waves = {slot ? NULL : grid->first}});
    Resident *resident = &grid->residents.items[slot];
    for (unsigned axis = 0; axis < 3; axis++) {
        resident->id[axis] = id[axis];
        resident->size[axis] = launch_group_size(group->launch, axis, id[axis]);
    }
    enter_group(group, resident);

    unsigned item_count = group->size[0] * group->size[1] * group->size[2];
    resident->wave_count = (item_count - 1) / group->target.wave_size + 1;
    for (unsigned i = 0; i < resident->wave_count; i++) {
        if (!resident->waves[i])
            resident->waves[i] = wave_new(group, i, grid->first->vgpr_limit);
        kernel_start_wave(resident->waves[i], grid->dispatch, item_count);
    }
    fill_with_junk(group->lds, lds_size, resident->waves[0]->junk_seed - 1);
    if (looks_for_races(group)) {
        resident->races = races_start_group(group, resident->races, resident->waves, resident->wave_count);
        group->is_watched = true;
    }
}

/* Gives whether the group has finished. A wave that has ended no longer takes part in barriers. */
static bool run_waves(Grid *grid, Wave *const *waves, unsigned count)
{
    Group *group = grid->group;
    const uint64_t *instructions = &group->simulation->statistics.instructions;
    for (uint64_t start = *instructions; *instructions - start < STEPS_A_GROUP_TURN;) {
        bool is_running = false, is_at_barrier = false, is_idle = false;
        for (unsigned i = 0; i < count; i++) {
            is_idle |= wave_run(waves[i]);
            is_at_barrier |= waves[i]->state == WAVE_AT_BARRIER;
            is_running |= waves[i]->state == WAVE_RUNNING;
            if (waves[i]->state == WAVE_RUNNING)
                grid->looping = waves[i];
        }
        if (is_idle)
            return false;
        if (is_running)
            continue;
        waits_release_barrier(group);
        group->signals = 0;
        if (group->races)
            races_meet(group);
        if (!is_at_barrier)
            return true;
        for (unsigned i = 0; i < count; i++) {
            if (waves[i]->state == WAVE_AT_BARRIER) {
                waves[i]->state = WAVE_RUNNING;
                grid->looping = waves[i];
            }
        }
    }
    return false;
}

static bool run_group(void *state, uint32_t slot)
{
    Grid *grid = state;
    Resident *resident = &grid->residents.items[slot];
    enter_group(grid->group, resident);
    bool has_finished = run_waves(grid, resident->waves, resident->wave_count);
    resident->unreleased = grid->group->unreleased;
    resident->arriving = grid->group->arriving;
    resident->signals = grid->group->signals;
    return has_finished;
}

/* ---- Deadlocks ---- */

/* `size` is a multiple of 4. */
static uint64_t hash_words(uint64_t hash, const void *words, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = memory_hash(hash, word);
    }
    return hash;
}

static uint64_t hash_wave(uint64_t hash, const Wave *wave)
{
    size_t register_size = wave->size * sizeof(uint32_t);
    uint32_t flags[] = {wave->state, wave->scc, wave->mode};
    hash = hash_words(memory_hash(hash, wave->pc), flags, sizeof flags);
    hash = hash_words(hash, wave->sgprs, sizeof wave->sgprs);
    hash = hash_words(hash, wave->vgprs, wave->vgpr_ready * register_size);
    hash = hash_words(hash, wave->agprs, wave->agpr_ready * register_size);
    return hash_words(hash, wave->scratch, (size_t)wave->scratch_ready * wave->size);
}

static uint64_t fingerprint_group(void *state, uint32_t slot)
{
    const Grid *grid = state;
    const Resident *resident = &grid->residents.items[slot];
    uint64_t hash = hash_words(0, resident->lds, bits_align(grid->group->lds_size, sizeof(uint32_t)));
    for (unsigned i = 0; i < resident->wave_count; i++)
        hash = hash_wave(hash, resident->waves[i]);
    return hash;
}

void turns_run_grid(Wave *first, const Dispatch *dispatch)
{
    Group *group = first->group;
    Grid grid = {group, dispatch, first};
    GroupRunner runner = {&grid, start_group, run_group, fingerprint_group, &group->changes};
    const char *deadlock = schedule_groups(group->arena, group->launch, group->target.wave_size, &runner);
    if (deadlock)
        wave_fault(grid.looping, "%s", deadlock);
    wave_finish_host(first);
}

/* Register pressure, and the choice of what to spill.
 *
 * A sweep counts the live registers at each position. Wherever there are too many it evicts, for the whole of
 * its life, the live group that frees the most room for the fewest loads and stores. */
#include "regalloc/allocator.h"

#include "support/heap.h"

static unsigned capacity(const Allocator *a, Bank bank)
{
    Register first = regalloc_first_register(bank), end = regalloc_end_register(a, bank);
    unsigned count = end - first;
    for (unsigned word = first / 64; word * 64 < end; word++)
        count -= bits_count(a->reserved[word] & bits_low_mask(end - word * 64));
    return count;
}

static void add_range(int32_t *changes, const Range *range)
{
    ARRAY_EACH (i, *range) {
        changes[range->items[i].start]++;
        changes[range->items[i].end]--;
    }
}

/* By how much the number of live registers changes at each position. */
static int32_t *find_changes(const Allocator *a, Bank bank)
{
    int32_t *changes = ARENA_ARRAY(a->arena, int32_t, a->position_count + 1);
    ARRAY_EACH (i, a->physicals) {
        Register reg = (Register)a->physicals.items[i];
        if (register_bank(reg) == bank && reg < regalloc_end_register(a, bank))
            add_range(changes, &a->ranges[reg]);
    }
    ARRAY_EACH (i, a->groups) {
        const Variable *group = &a->variables[a->groups.items[i]];
        for (unsigned column = 0; column < group->width && group->bank == bank; column++)
            add_range(changes, &regalloc_ranges(a, group)[column]);
    }
    return changes;
}

/* While a callee runs, the registers that it may change count as live. */
static void add_calls(const Allocator *a, Bank bank, int32_t *changes)
{
    int32_t clobbered[CONVENTION_COUNT] = {0};
    ARRAY_EACH (i, a->calls) {
        CallSite call = a->calls.items[i];
        if (!clobbered[call.convention])
            for (Register reg = regalloc_first_register(bank); reg < regalloc_end_register(a, bank); reg++)
                clobbered[call.convention] +=
                    regalloc_manages(a, reg) && !convention_preserves(call.convention, reg);
        changes[call.clobber_position] += clobbered[call.convention];
        changes[call.clobber_position + 1] -= clobbered[call.convention];
    }
}

static unsigned find_peak(const Allocator *a, const int32_t *changes)
{
    int32_t live = 0, peak = 0;
    for (uint32_t position = 0; position < a->position_count; position++) {
        live += changes[position];
        peak = MAX(peak, live);
    }
    return (unsigned)peak;
}

Pressure regalloc_measure_pressure(const Allocator *a, Bank bank)
{
    int32_t *changes = find_changes(a, bank);
    unsigned peak = find_peak(a, changes);
    add_calls(a, bank, changes);
    return (Pressure){peak, (a->calls.count ? find_peak(a, changes) : peak) <= capacity(a, bank)};
}

/* ---- Choosing ---- */

typedef struct {
    uint32_t group, end;
    uint32_t next; /* another that starts at the same position, or 0 */
} Candidate;

typedef struct {
    Allocator *a;
    Bank bank;
    Eviction *evictions;
    float *weights;
    ARRAY(Candidate) candidates;
    uint32_t *starting; /* the first candidate at each position */
} Chooser;

static bool is_constant_move(const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    return (opcode == M_s_mov_b32 || opcode == M_s_mov_b64 || opcode == M_v_mov_b32) &&
           instruction->operand_count == 2 && instruction->operands[1].kind == OPERAND_IMMEDIATE;
}

/* Sums the loads and stores that spilling each group would cost, and finds the groups that are constants. */
static void count_costs(Chooser *ch)
{
    const Allocator *a = ch->a;
    bool *is_written = ARENA_ARRAY(a->arena, bool, a->function->registers.count);
    ARRAY_EACH (b, a->function->blocks) {
        float frequency = (float)(1U << 3 * MIN(a->loop_depths[b], 8));
        MIR_EACH_INSTRUCTION (instruction, &a->function->blocks.items[b]) {
            if (regalloc_is_inner_copy(a, &instruction->machine))
                continue;
            MIR_EACH_OPERAND (operand, instruction) {
                if (operand->kind != OPERAND_VIRTUAL)
                    continue;
                uint32_t group = a->variables[operand->index].leader;
                ch->weights[group] += frequency * (float)operand->width;
                if (!(operand->flags & OPERAND_DEF))
                    continue;
                bool is_constant = !is_written[group] && is_constant_move(&instruction->machine) &&
                                   operand->width == a->variables[group].width;
                ch->evictions[group].constant = is_constant ? instruction : NULL;
                is_written[group] = true;
            }
        }
    }
}

/* Makes a candidate of each segment, and turns each group's cost into a cost for the room that it frees. */
static void list_candidates(Chooser *ch)
{
    const Allocator *a = ch->a;
    ARRAY_PUSH(a->arena, ch->candidates, (Candidate){0});
    ARRAY_EACH (g, a->groups) {
        uint32_t group = a->groups.items[g];
        if (a->variables[group].bank != ch->bank || group >= a->first_temporary)
            continue;
        float room = 0;
        for (unsigned column = 0; column < a->variables[group].width; column++) {
            const Range *range = &regalloc_ranges(a, &a->variables[group])[column];
            ARRAY_EACH (i, *range) {
                Segment segment = range->items[i];
                ARRAY_PUSH(a->arena, ch->candidates,
                           (Candidate){group, segment.end, ch->starting[segment.start]});
                ch->starting[segment.start] = ch->candidates.count - 1;
                room += (float)(segment.end - segment.start);
            }
        }
        ch->weights[group] /= ch->evictions[group].constant ? 8 * room : room;
    }
}

/* Takes the group out of the changes after `position`. Returns how many registers that frees there. */
static int32_t evict(const Chooser *ch, uint32_t group, uint32_t position, int32_t *changes)
{
    const Variable *variable = &ch->a->variables[group];
    int32_t freed = 0;
    ch->evictions[group].is_spilled = true;
    for (unsigned column = 0; column < variable->width; column++) {
        const Range *range = &regalloc_ranges(ch->a, variable)[column];
        ARRAY_EACH (i, *range) {
            changes[range->items[i].start]--;
            changes[range->items[i].end]++;
            freed += range->items[i].start <= position && position < range->items[i].end;
        }
    }
    return freed;
}

static bool choose(const Chooser *ch, int32_t allowed)
{
    const Allocator *a = ch->a;
    int32_t *changes = find_changes(a, ch->bank), live = 0;
    add_calls(a, ch->bank, changes);
    Heap cheapest = {0};
    bool any = false;
    for (uint32_t position = 0; position < a->position_count; position++) {
        live += changes[position];
        for (uint32_t i = ch->starting[position]; i; i = ch->candidates.items[i].next) {
            uint32_t weight; /* positive floats are in the order of their bits */
            memcpy(&weight, &ch->weights[ch->candidates.items[i].group], sizeof weight);
            heap_push(a->arena, &cheapest, weight, i);
        }
        while (live > allowed && cheapest.count) {
            Candidate candidate = ch->candidates.items[heap_pop(&cheapest)];
            if (candidate.end > position && !ch->evictions[candidate.group].is_spilled) {
                live -= evict(ch, candidate.group, position, changes);
                any = true;
            }
        }
    }
    return any;
}

/* Groups of one width share a slot if one dies before the other starts. Returns the total size. */
static uint32_t share_slots(const Chooser *ch)
{
    const Allocator *a = ch->a;
    Heap slots[MAX_TUPLE_WIDTH + 1] = {0}; /* by when they fall free */
    uint32_t size = 0;
    ARRAY_EACH (g, a->groups) {
        const Variable *group = &a->variables[a->groups.items[g]];
        Eviction *eviction = &ch->evictions[a->groups.items[g]];
        if (!eviction->is_spilled || eviction->constant)
            continue;
        Segment life = regalloc_life(a, group);
        Heap *fitting = &slots[group->width];
        if (fitting->count && heap_least_key(fitting) <= life.start) {
            eviction->slot = heap_pop(fitting);
        } else {
            eviction->slot = size;
            size += group->width;
        }
        heap_push(a->arena, fitting, life.end, eviction->slot);
    }
    return size;
}

bool regalloc_spill(Allocator *a, Bank bank, unsigned slack)
{
    Chooser ch = {.a = a,
                  .bank = bank,
                  .evictions = ARENA_ARRAY(a->arena, Eviction, a->function->registers.count),
                  .weights = ARENA_ARRAY(a->arena, float, a->function->registers.count),
                  .starting = ARENA_ARRAY(a->arena, uint32_t, a->position_count)};
    count_costs(&ch);
    list_candidates(&ch);
    if (!choose(&ch, (int32_t)capacity(a, bank) - (int32_t)(slack + regalloc_stretch_room(a, bank))))
        return false;
    regalloc_insert_spill_code(a, bank, ch.evictions, share_slots(&ch));
    return true;
}

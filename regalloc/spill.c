/* Spilling: chooses the bundles that must leave their registers. spill_code.c then rewrites the code.
 * Needs:  the bundles, with their live ranges.
 * Leaves: changed code, which must be analyzed again, if it returns true.
 *
 * A spilled bundle waits in a *slot* for its whole life, which is known as spilling everywhere. Each write
 * goes to a short-lived temporary and is stored at once, and each read is reloaded:
 *
 *     %1 = v_add ...                  %8 = v_add ...;  store %8 to slot 0
 *     ...                      =>     ...                                      no register is held here
 *     %2 = v_mul %1, ...              %9 = load slot 0;  %2 = v_mul %9, ...
 *
 * The slot of a VGPR is in scratch memory. That of an SGPR is one lane of a VGPR, which is much quicker.
 * A constant needs no slot, because its move can be repeated. That is called *rematerialization*. Some
 * processors have spare registers for VGPRs to be spilled to, which agprs.c explains.
 *
 * Each bundle gets a *spill weight*, after Chaitin: what its loads and stores would cost, divided by the room
 * that spilling it would free. A sweep then follows the pressure through the function. Wherever that is too
 * high, it spills the live bundle of the least weight. */
#include "regalloc/agprs.h"
#include "regalloc/pressure.h"
#include "regalloc/spill_code.h"
#include "support/heap.h"

enum {
    TRIPS_OF_A_LOOP = 8, /* a guess */
    DEEPEST_LOOP = 8,    /* loops inside this many others count no more */
    REMATERIALIZE_DISCOUNT = 8,
    AGPR_DISCOUNT = 64, /* for an operand that can name its AGPR, and so needs no copy */
    NO_CANDIDATE = 0,
};

/* One segment of a bundle that could be spilled. */
typedef struct {
    uint32_t leader;
    uint32_t end;
    uint32_t next; /* another candidate that starts at the same position */
} Candidate;

typedef struct {
    Allocator *a;
    Bank bank;
    InterferenceTable *agprs; /* NULL unless that is where the bundles go */
    Spill *spills;            /* by leader */
    float *weights;           /* by leader */
    ARRAY(Candidate) candidates;
    uint32_t *starting; /* by position: the first of the candidates that start there */
    int32_t *changes;   /* by position: how the pressure changes there, without the bundles spilled so far */
} Chooser;

/* ---- Spill weights ---- */

/* How many times a block runs, by a guess from its loop depth. */
static float block_frequency(const Allocator *a, uint32_t block)
{
    float frequency = 1;
    for (uint32_t depth = MIN(a->loop_depths[block], DEEPEST_LOOP); depth > 0; depth--)
        frequency *= TRIPS_OF_A_LOOP;
    return frequency;
}

static bool is_constant_move(const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    bool is_move = opcode == M_s_mov_b32 || opcode == M_s_mov_b64 || opcode == M_v_mov_b32;
    return is_move && instruction->operand_count == 2 && instruction->operands[1].kind == OPERAND_IMMEDIATE;
}

/* A bundle can be rematerialized if its only write is a move of a constant into the whole of it. */
static void note_write(const Chooser *ch, uint32_t leader, const MirInstruction *writer, const Operand *def)
{
    Spill *spill = &ch->spills[leader];
    bool is_constant = !spill->is_written && is_constant_move(&writer->machine) &&
                       def->width == ch->a->bundles[leader].width;
    spill->constant_move = is_constant ? writer : NULL;
    spill->is_written = true;
}

/* Starts each weight as the number of registers that one run of the function would load and store. */
static void sum_use_costs(const Chooser *ch)
{
    const Allocator *a = ch->a;
    ARRAY_EACH (b, a->function->blocks) {
        float frequency = block_frequency(a, b);
        MIR_EACH_INSTRUCTION (instruction, &a->function->blocks.items[b]) {
            if (regalloc_is_coalesced_copy(a, &instruction->machine))
                continue;
            MIR_EACH_OPERAND (operand, instruction) {
                if (operand->kind != OPERAND_VIRTUAL)
                    continue;
                uint32_t leader = a->registers[operand->index].leader;
                float cost = frequency * (float)operand->width;
                if (ch->agprs && regalloc_accepts_agpr(&instruction->machine, operand))
                    cost /= AGPR_DISCOUNT;
                ch->weights[leader] += cost;
                if (operand->flags & OPERAND_DEF)
                    note_write(ch, leader, instruction, operand);
            }
        }
    }
}

/* Makes a candidate of each segment, and finishes the weight: a long range with few uses is the cheapest. */
static void add_candidates(Chooser *ch, uint32_t leader)
{
    const Bundle *bundle = &ch->a->bundles[leader];
    float live_length = 0;
    for (unsigned sub = 0; sub < bundle->width; sub++) {
        ARRAY_EACH (i, bundle->ranges[sub]) {
            Segment segment = bundle->ranges[sub].items[i];
            Candidate candidate = {leader, segment.end, .next = ch->starting[segment.start]};
            ch->starting[segment.start] = ch->candidates.count;
            ARRAY_PUSH(ch->a->arena, ch->candidates, candidate);
            live_length += (float)(segment.end - segment.start);
        }
    }
    ch->weights[leader] /= live_length;
    if (ch->spills[leader].constant_move)
        ch->weights[leader] /= REMATERIALIZE_DISCOUNT;
}

static void list_candidates(Chooser *ch)
{
    const Allocator *a = ch->a;
    ARRAY_PUSH(a->arena, ch->candidates, (Candidate){0}); /* so that no real one is number NO_CANDIDATE */
    ARRAY_EACH (i, a->leaders) {
        uint32_t leader = a->leaders.items[i];
        if (a->bundles[leader].bank == ch->bank && leader < a->first_temporary)
            add_candidates(ch, leader);
    }
}

/* ---- The sweep ---- */

/* A heap's keys are integers. Positive floats are in the same order as their bits. */
static uint32_t weight_as_key(float weight)
{
    uint32_t bits;
    memcpy(&bits, &weight, sizeof bits);
    return bits;
}

/* Spills the bundle and takes it out of the pressure. Returns how many registers that frees at `position`. */
static int32_t spill_bundle(const Chooser *ch, uint32_t leader, uint32_t position)
{
    const Bundle *bundle = &ch->a->bundles[leader];
    ch->spills[leader].is_spilled = true;
    int32_t freed = 0;
    for (unsigned sub = 0; sub < bundle->width; sub++) {
        ARRAY_EACH (i, bundle->ranges[sub]) {
            Segment segment = bundle->ranges[sub].items[i];
            ch->changes[segment.start]--;
            ch->changes[segment.end]++;
            if (segment.start <= position && position < segment.end)
                freed++;
        }
    }
    return freed;
}

/* Spills until at most `allowed` registers are live anywhere. Returns whether it spilled anything. */
static bool choose_spills(const Chooser *ch, int32_t allowed)
{
    const Candidate *candidates = ch->candidates.items;
    Heap started = {0}; /* the candidates so far, the lightest first. Those that have ended stay until met. */
    int32_t live = 0;
    bool has_spilled = false;
    for (uint32_t position = 0; position < ch->a->position_count; position++) {
        live += ch->changes[position];
        for (uint32_t i = ch->starting[position]; i != NO_CANDIDATE; i = candidates[i].next)
            heap_push(ch->a->arena, &started, weight_as_key(ch->weights[candidates[i].leader]), i);
        while (live > allowed && started.count) {
            Candidate lightest = candidates[heap_pop(&started)];
            if (lightest.end <= position || ch->spills[lightest.leader].is_spilled)
                continue;
            if (ch->agprs && !regalloc_take_agprs(ch->agprs, &ch->a->bundles[lightest.leader]))
                continue;
            live -= spill_bundle(ch, lightest.leader, position);
            has_spilled = true;
        }
    }
    return has_spilled;
}

Spill *regalloc_choose_spills(Allocator *a, Bank bank, unsigned kept_free, InterferenceTable *agprs)
{
    const Pressure *pressure = regalloc_pressure(a, bank);
    Chooser ch = {.a = a, .bank = bank, .agprs = agprs, .changes = pressure->changes};
    ch.spills = ARENA_ARRAY(a->arena, Spill, a->function->registers.count);
    ch.weights = ARENA_ARRAY(a->arena, float, a->function->registers.count);
    ch.starting = ARENA_ARRAY(a->arena, uint32_t, a->position_count);
    sum_use_costs(&ch);
    list_candidates(&ch);
    return choose_spills(&ch, (int32_t)pressure->capacity - (int32_t)kept_free) ? ch.spills : NULL;
}

bool regalloc_spill(Allocator *a, Bank bank, unsigned slack)
{
    Spill *spills = regalloc_choose_spills(a, bank, slack + regalloc_reload_room(a, bank), NULL);
    if (spills)
        regalloc_insert_spill_code(a, bank, spills);
    return spills != NULL;
}

/* Reordering: moves instructions a short way, to issue two at once and to fill the time that results take.
 * Needs:  hardware instructions in their short encodings, and the memory model's sequences; no waits yet.
 * Leaves: every register dependence, and the order of all memory accesses, as they were.
 *
 * This is list scheduling over a sliding window. Instructions enter it in their old order and are numbered as
 * they come. The oldest whose sources are ready leaves first, and takes a partner with it if one fits. Sets
 * of instructions are bit masks. */
#include "mir/registers.h"
#include "optimize/pairing.h"
#include "optimize/passes.h"
#include "target/counters.h"
#include "target/legality.h"
#include "target/opcodes.h"
#include "target/timing.h"

enum {
    WINDOW = 32,
    HISTORY = 128,       /* a result is taken to be ready once so many more instructions have entered */
    PAIR_DELAY = 4,      /* cycles that an instruction may wait for a partner */
    MEMORY = REG_UNUSED, /* stands for a register that every access writes */
    ANY_OF_EXEC,
};

typedef struct {
    MirInstruction *instruction;
    uint32_t followers; /* bit n: the nth after this must follow it */
    uint32_t consumers; /* and must also wait for its result */
    uint32_t time;      /* when its sources are ready; after it has left, when its results are */
    uint16_t blockers;  /* how many in the window must leave before it */
    uint16_t latency;
    Half half;
} Node;

typedef struct {
    uint32_t writer;
    uint32_t last_reader;
    uint32_t readers; /* bit n: the nth before `last_reader` has read it since it was written */
} RegisterState;

typedef struct {
    const Target *target;
    MirBlock *block;
    bool pairs; /* the target has dual issue */
    unsigned source_banks;
    uint32_t newest; /* the number of the last to enter */
    uint32_t clock;  /* the cycle in which the next can issue */
    /* In these sets, bit n is the nth before `newest`. That n is its *age*. */
    uint32_t inside;
    uint32_t unblocked;
    uint32_t halves;  /* those that can be half of a dual issue */
    uint32_t vectors; /* those that read exec */
    Node nodes[HISTORY];
    RegisterState registers[REG_COUNT];
} Window;

static Node *node_at(Window *w, unsigned age)
{
    return &w->nodes[(w->newest - age) % HISTORY];
}

static uint32_t aged(uint32_t set, uint32_t by)
{
    return by < WINDOW ? set << by : 0;
}

/* The set after one more instruction has entered. */
static uint32_t with_newest(uint32_t set, bool is_member)
{
    return set << 1 | (is_member ? 1U : 0U);
}

static unsigned oldest_of(uint32_t set)
{
    return 31 - (unsigned)__builtin_clz(set);
}

/* ---- Entering ---- */

typedef struct {
    uint32_t before;    /* what must leave first */
    uint32_t producers; /* and what must finish too */
    uint32_t time;
} Needs;

static inline void need_writer(Window *w, Needs *needs, const RegisterState *state)
{
    uint32_t age = w->newest - state->writer;
    if (aged(1, age) & w->inside)
        needs->producers |= 1U << age;
    else if (age < HISTORY)
        needs->time = MAX(needs->time, node_at(w, age)->time);
}

static inline void read_register(Window *w, Needs *needs, unsigned reg)
{
    RegisterState *state = &w->registers[reg];
    need_writer(w, needs, state);
    state->readers = aged(state->readers, w->newest - state->last_reader) | 1;
    state->last_reader = w->newest;
}

static inline void write_register(Window *w, Needs *needs, unsigned reg)
{
    RegisterState *state = &w->registers[reg];
    needs->before |=
        aged(state->readers, w->newest - state->last_reader) | aged(1, w->newest - state->writer);
    state->writer = w->newest;
    state->readers = 0;
    if (register_is_exec(reg)) {
        needs->before |= w->vectors | aged(1, w->newest - w->registers[ANY_OF_EXEC].writer);
        w->registers[ANY_OF_EXEC].writer = w->newest;
    }
}

static void access_unnamed(Window *w, Needs *needs, uint32_t effects)
{
    for (unsigned part = 0; part < w->target->mask_width; part++) {
        if (effects & READS_VCC)
            read_register(w, needs, REG_VCC_LO + part);
        if (effects & WRITES_EXEC)
            write_register(w, needs, REG_EXEC_LO + part);
    }
    if (effects & READS_M0)
        read_register(w, needs, REG_M0);
    if (effects & READS_SCC)
        read_register(w, needs, REG_SCC);
    if (effects & WRITES_SCC)
        write_register(w, needs, REG_SCC);
}

static Needs find_needs(Window *w, const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    const Operand *operands = machine->operands;
    const Operand *end = operands + machine->operand_count;
    Needs needs = {0};
    bool needs_old_result = (info->effects & (READS_RESULT | LOADS)) == READS_RESULT;
    const Operand *first_read = needs_old_result ? operands : operands + info->result_count;
    for (const Operand *operand = first_read; operand < end; operand++)
        if (operand->kind == OPERAND_PHYSICAL && !(operand->flags & OPERAND_TIED))
            for (unsigned part = 0; part < operand->width; part++)
                read_register(w, &needs, operand->index + part);
    /* Nearly everything reads exec, so its readers are kept in `vectors`. */
    if (info->effects & READS_EXEC)
        need_writer(w, &needs, &w->registers[ANY_OF_EXEC]);
    if (info->effects & (READS_VCC | READS_M0 | READS_SCC | WRITES_EXEC | WRITES_SCC))
        access_unnamed(w, &needs, info->effects);
    if (machine->operand_count == info->operand_count) /* an implicit operand could be a result */
        end = operands + info->result_count;
    for (const Operand *operand = operands; operand < end; operand++)
        if (operand->flags & OPERAND_DEF && operand->kind == OPERAND_PHYSICAL && operand->index != REG_NULL)
            for (unsigned part = 0; part < operand->width; part++)
                write_register(w, &needs, operand->index + part);
    /* A permute touches no memory, but must stay ahead of a wait that is meant to drain its counter. */
    if (info->effects & (LOADS | STORES | SIDE_EFFECTS) || counters_raised(w->target, machine))
        write_register(w, &needs, MEMORY);
    return needs;
}

static void enter(Window *w, MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    w->newest++;
    w->inside <<= 1;
    w->vectors = with_newest(w->vectors, instruction_has(machine, READS_EXEC));
    Node *node = node_at(w, 0);
    *node = (Node){instruction, .latency = (uint16_t)target_result_latency(w->target, machine)};
    Needs needs = find_needs(w, machine);
    node->time = needs.time;
    for (uint32_t left = (needs.before | needs.producers) & w->inside; left; left &= left - 1) {
        uint32_t bit = left & -left;
        Node *earlier = node_at(w, bits_trailing_zeros(left));
        earlier->followers |= bit;
        earlier->consumers |= bit & needs.producers;
        node->blockers++;
    }
    w->inside |= 1;
    w->unblocked = with_newest(w->unblocked, node->blockers == 0);
    bool is_half = w->pairs && target_can_dual(w->target, machine->opcode, ENCODING_DUAL_Y) &&
                   pairing_describe(w->target, machine, w->source_banks, &node->half);
    w->halves = with_newest(w->halves, is_half);
}

/* ---- Leaving ---- */

static inline void leave(Window *w, unsigned age)
{
    Node *node = node_at(w, age);
    uint32_t start = MAX(w->clock, node->time);
    uint32_t done = start + node->latency;
    uint32_t freed = 0;
    for (uint32_t left = node->followers; left; left &= left - 1) {
        uint32_t bit = left & -left;
        uint32_t later_age = age - bits_trailing_zeros(left);
        Node *later = node_at(w, later_age);
        if (node->consumers & bit)
            later->time = MAX(later->time, done);
        later->blockers--;
        if (later->blockers == 0)
            freed |= 1U << later_age;
    }
    node->time = done;
    w->clock = start + 1;
    w->inside &= ~(1U << age);
    w->unblocked = (w->unblocked & ~(1U << age)) | freed;
}

/* The oldest instruction that is ready, or else the one that will be first. */
static unsigned soonest(Window *w)
{
    uint32_t candidates = w->unblocked;
    unsigned best = oldest_of(candidates);
    uint32_t best_time = node_at(w, best)->time;
    candidates ^= 1U << best;
    while (candidates && best_time > w->clock) {
        unsigned age = oldest_of(candidates);
        candidates ^= 1U << age;
        if (node_at(w, age)->time < best_time) {
            best = age;
            best_time = node_at(w, age)->time;
        }
    }
    return best;
}

/* For one that has just left. A follower may only overwrite its sources, and must be the second half. */
static Node *take_partner(Window *w, unsigned first_age)
{
    const Node *first = node_at(w, first_age);
    uint32_t candidates = w->unblocked & w->halves;
    while (candidates) {
        unsigned age = oldest_of(candidates);
        candidates ^= 1U << age;
        Node *node = node_at(w, age);
        uint32_t bit = age < first_age ? 1U << (first_age - age) : 0;
        if (node->time < w->clock + PAIR_DELAY && pairing_fits(&first->half, &node->half) &&
            !(first->consumers & bit) && (first->half.can_lead || !(first->followers & bit))) {
            leave(w, age);
            return node;
        }
    }
    return NULL;
}

static void issue(Window *w)
{
    unsigned age = soonest(w);
    leave(w, age);
    Node *first = node_at(w, age);
    Node *second = NULL;
    if (w->halves >> age & 1)
        second = take_partner(w, age);
    if (!second) {
        mir_insert(w->block, NULL, first->instruction);
        return;
    }
    Node *x = first->half.can_lead ? first : second;
    Node *y = first->half.can_lead ? second : first;
    pairing_join(&x->instruction->machine, &x->half, &y->instruction->machine, &y->half);
    mir_insert(w->block, NULL, x->instruction);
    mir_insert(w->block, NULL, y->instruction);
}

/* Nothing moves across these. Barriers, waits and cache operations order only memory. */
static bool is_fixed(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    if (info->effects & (SIDE_EFFECTS | BRANCHES | ENDS_FLOW))
        return !format_is_vector_io(info->format) && !opcode_is_barrier(machine->opcode) &&
               machine->opcode != M_SOFT_WAITCNT;
    return machine->opcode == M_s_getpc_b64 || mir_sets_flat_scratch(machine) || mir_names_symbol(machine) ||
           encoding_is_dual(machine->encoding);
}

static void drain(Window *w)
{
    while (w->inside)
        issue(w);
}

/* Takes every instruction out of the block, and puts each back as it leaves the window. */
static void reorder_block(Window *w, MirBlock *block)
{
    MirInstruction *instruction = block->first;
    w->block = block;
    block->first = NULL;
    block->last = NULL;
    while (instruction) {
        MirInstruction *next = instruction->next;
        if (is_fixed(&instruction->machine)) {
            drain(w);
            mir_insert(block, NULL, instruction);
        } else {
            /* The oldest place must be free before all move up by one. */
            while (w->inside >> (WINDOW - 1))
                issue(w);
            enter(w, instruction);
        }
        instruction = next;
    }
    drain(w);
}

void optimize_reorder(Context *c, MirFunction *function)
{
    Window *w = ARENA_NEW(&c->scratch, Window);
    w->target = function->target;
    w->pairs = target_has(w->target, FEATURE_DUAL_ISSUE) && w->target->wave_size == 32;
    w->source_banks = planted(c, PLANT_DUAL_PARITY) ? 4 : target_dual_source_banks(w->target);
    w->newest = HISTORY;
    ARRAY_EACH (b, function->blocks)
        reorder_block(w, &function->blocks.items[b]);
}

/* The memory model: turns orderings, scopes and volatility into cache bits, waits and invalidations.
 * Leaves: no ATOMIC_FENCE or WAVE_BARRIER. Its waits are SOFT_WAITCNTs, which the wait pass drops where it
 *         proves that nothing is outstanding. */
#include "emit/counters.h"
#include "emit/cursor.h"
#include "emit/passes.h"

/* gfx942 calls these three bits sc0, nt and sc1. */
enum { GLC = MODIFIER_GLC, SLC = MODIFIER_SLC, DLC = MODIFIER_DLC, SC0 = GLC, NT = SLC, SC1 = DLC };
enum { ALL = WAIT_VM | WAIT_LGKM | WAIT_VS };

/* What it takes to be coherent within one scope. */
typedef struct {
    uint8_t load_bits, store_bits, update_bits; /* of an atomic access; also of the cache operations */
    uint8_t counters; /* whose accesses others in the scope might not see in order */
    Opcode write_back, invalidations[2];
} Coherence;

typedef struct {
    Coherence scopes[3];                           /* work-group, agent, system */
    uint8_t volatile_bits[2], nontemporal_bits[2]; /* load, store */
} Model;

/* clang-format off */
/* A work-group may span two compute units, each with a first-level cache of its own, unless in CU mode. */
static const Coherence rdna_compute_unit = {0, 0, 0, ALL};
static const Model rdna = {
    /* load       store      update wait       before a release  after an acquire */
    {{GLC,        0,         0,     ALL,       M_none,           {M_buffer_gl0_inv}},
     {GLC,        0,         0,     ALL,       M_none,           {M_buffer_gl1_inv, M_buffer_gl0_inv}},
     {GLC,        0,         0,     ALL,       M_none,           {M_buffer_gl1_inv, M_buffer_gl0_inv}}},
    {GLC | DLC, DLC}, {SLC | DLC, GLC | SLC | DLC}};
static const Model gcn = {
    {{0,          0,         0,     WAIT_LGKM, M_none,           {M_none}},
     {GLC,        0,         0,     ALL,       M_none,           {M_buffer_wbinvl1_vol}},
     {GLC,        0,         0,     ALL,       M_none,           {M_buffer_wbinvl1_vol}}},
    {GLC, 0}, {GLC | SLC, GLC | SLC}};
static const Model cdna = {
    {{SC0,        SC0,       0,     WAIT_LGKM, M_none,           {M_none}},
     {SC1,        SC1,       0,     ALL,       M_buffer_wbl2,    {M_buffer_inv}},
     {SC0 | SC1,  SC0 | SC1, SC1,   ALL,       M_buffer_wbl2,    {M_buffer_inv}}},
    {SC0 | SC1, SC0 | SC1}, {NT, NT}};
/* clang-format on */

static const Model *model_of(const Target *target)
{
    return target->generation == GENERATION_GFX11     ? &rdna
           : target_has(target, FEATURE_CACHE_SCOPES) ? &cdna
                                                      : &gcn;
}

static const Coherence *coherence_of(const Target *target, Scope scope)
{
    if (model_of(target) == &rdna && scope == SCOPE_WORKGROUP && target_has(target, FEATURE_CU_MODE))
        return &rdna_compute_unit;
    return &model_of(target)->scopes[scope - SCOPE_WORKGROUP];
}

static bool acquires(Ordering ordering)
{
    return ordering == ORDER_ACQUIRE || ordering >= ORDER_ACQUIRE_RELEASE;
}

static bool releases(Ordering ordering)
{
    return ordering >= ORDER_RELEASE;
}

static void wait_for(Cursor *at, unsigned counters, const char *reason)
{
    at->reason = reason;
    CURSOR_ADD(at, M_SOFT_WAITCNT, operand_immediate(counters));
}

static void add_cache_operation(const Cursor *at, Opcode opcode, const Coherence *scope)
{
    /* Only a compute driver marks as volatile the lines that others may write. */
    OperatingSystem system = at->function->target->system;
    if (opcode == M_buffer_wbinvl1_vol && (system == SYSTEM_PAL || system == SYSTEM_MESA))
        opcode = M_buffer_wbinvl1;
    if (opcode != M_none)
        cursor_add_bare(at, opcode)->machine.modifiers = scope->store_bits;
}

static void finish_earlier(Cursor *at, const Coherence *scope, bool publishes)
{
    at->reason = "Stores before a release must leave this chip's cache.";
    if (publishes)
        add_cache_operation(at, scope->write_back, scope);
    wait_for(at, scope->counters, "Every earlier access must finish before this ordering point.");
}

static void invalidate(Cursor *at, const Coherence *scope)
{
    at->reason = "Loads after an acquire must not find stale data in a cache.";
    for (size_t i = 0; i < COUNT_OF(scope->invalidations); i++)
        add_cache_operation(at, scope->invalidations[i], scope);
}

static void order_fence(Cursor *at, MirMemory memory)
{
    if (memory.scope < SCOPE_WORKGROUP)
        return;
    const Coherence *scope = coherence_of(at->function->target, memory.scope);
    /* An acquire waits too, for the atomic that it pairs with. */
    finish_earlier(at, scope, releases(memory.ordering));
    if (acquires(memory.ordering))
        invalidate(at, scope);
}

static void order_atomic(Cursor *before, Cursor *after, MirInstruction *access)
{
    const Target *target = before->function->target;
    Instruction *machine = &access->machine;
    Format format = instruction_info(machine)->format;
    Ordering ordering = access->memory.ordering;
    /* Only the work-group can see LDS, and only the lane can see scratch. */
    if (access->memory.scope < SCOPE_WORKGROUP || format == FORMAT_SCRATCH || ordering == ORDER_UNORDERED)
        return;
    const Coherence *scope =
        coherence_of(target, format == FORMAT_DS ? SCOPE_WORKGROUP : access->memory.scope);
    bool loads = instruction_has(machine, LOADS), stores = instruction_has(machine, STORES);
    if (format != FORMAT_DS)
        machine->modifiers |= !stores ? scope->load_bits : !loads ? scope->store_bits : scope->update_bits;
    if (releases(ordering))
        finish_earlier(before, scope, stores);
    if (acquires(ordering) && loads) {
        wait_for(after, counters_raised(target, machine) & scope->counters,
                 "An acquire must finish before later accesses start.");
        invalidate(after, scope);
    }
}

static void mark_plain_access(Cursor *after, MirInstruction *access)
{
    const Target *target = after->function->target;
    Instruction *machine = &access->machine;
    Format format = instruction_info(machine)->format;
    bool stores = instruction_has(machine, STORES);
    if (format <= FORMAT_DS || (stores && instruction_has(machine, LOADS)))
        return;
    if (access->memory.flags & MIR_VOLATILE) {
        machine->modifiers |= model_of(target)->volatile_bits[stores];
        wait_for(after, counters_raised(target, machine) & ~(unsigned)WAIT_LGKM,
                 "Volatile accesses reach memory one at a time, in order.");
    } else if (access->memory.flags & MIR_NONTEMPORAL) {
        machine->modifiers |= model_of(target)->nontemporal_bits[stores];
    }
}

void emit_memory_model(Context *c, MirFunction *function)
{
    (void)c;
    ARRAY_EACH (b, function->blocks) {
        MirBlock *block = &function->blocks.items[b];
        MIR_EACH_INSTRUCTION (instruction, block) {
            Opcode opcode = instruction->machine.opcode;
            MirMemory memory = instruction->memory;
            if (opcode == M_s_barrier && target_has(function->target, FEATURE_BARRIER_DRAINS))
                wait_for(&(Cursor){function, block, instruction}, ALL,
                         "This chip cannot replay an access while the wave is at a barrier.");
            if (!memory.ordering && !(memory.flags & ~MIR_INVARIANT) && opcode != M_WAVE_BARRIER &&
                opcode != M_ATOMIC_FENCE)
                continue;
            Cursor before = {function, block, instruction}, after = {function, block, instruction->next};
            if (opcode == M_ATOMIC_FENCE)
                order_fence(&before, memory);
            if (opcode == M_ATOMIC_FENCE || opcode == M_WAVE_BARRIER)
                mir_remove(block, instruction);
            else if (memory.ordering != ORDER_NOT_ATOMIC)
                order_atomic(&before, &after, instruction);
            else
                mark_plain_access(&after, instruction);
        }
    }
}

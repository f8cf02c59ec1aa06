/* The memory model: turns orderings, scopes and volatility into cache bits, waits and invalidations.
 * Leaves: no ATOMIC_FENCE or WAVE_BARRIER. Its waits are SOFT_WAITCNTs, which the wait pass drops where it
 *         proves that nothing is outstanding. */
#include "emit/counters.h"
#include "emit/cursor.h"
#include "emit/passes.h"

static bool acquires(Ordering ordering)
{
    return ordering == ORDER_ACQUIRE || ordering >= ORDER_ACQUIRE_RELEASE;
}

static bool releases(Ordering ordering)
{
    return ordering >= ORDER_RELEASE;
}

/* A work-group may span two compute units, each with a first-level cache of its own. */
static bool spans_first_level(const Target *target, Scope scope)
{
    return scope > SCOPE_WORKGROUP || (scope == SCOPE_WORKGROUP && !target_has(target, FEATURE_CU_MODE));
}

static void wait_for(Cursor *at, unsigned counters, const char *reason)
{
    at->reason = reason;
    CURSOR_ADD(at, M_SOFT_WAITCNT, operand_immediate(counters));
}

static void release(Cursor *at)
{
    wait_for(at, WAIT_VM | WAIT_LGKM | WAIT_VS,
             "Every earlier access must finish before this ordering point.");
}

static void invalidate(Cursor *at, Scope scope)
{
    at->reason = "Loads after an acquire must not find stale data in a cache.";
    if (scope > SCOPE_WORKGROUP)
        cursor_add_bare(at, M_buffer_gl1_inv);
    if (spans_first_level(at->function->target, scope))
        cursor_add_bare(at, M_buffer_gl0_inv);
}

static void order_fence(Cursor *at, MirMemory memory)
{
    if (memory.scope < SCOPE_WORKGROUP)
        return;
    release(at); /* an acquire waits too, for the atomic that it pairs with */
    if (acquires(memory.ordering))
        invalidate(at, memory.scope);
}

static void order_atomic(Cursor *before, Cursor *after, MirInstruction *access)
{
    Instruction *machine = &access->machine;
    Format format = instruction_info(machine)->format;
    Ordering ordering = access->memory.ordering;
    /* Only the work-group can see LDS, and only the lane can see scratch. */
    Scope scope = format == FORMAT_DS ? MIN(access->memory.scope, SCOPE_WORKGROUP) : access->memory.scope;
    if (scope < SCOPE_WORKGROUP || format == FORMAT_SCRATCH || ordering == ORDER_UNORDERED)
        return;
    bool only_loads = !instruction_has(machine, STORES);
    if (only_loads && format != FORMAT_DS && spans_first_level(before->function->target, scope))
        machine->modifiers |= MODIFIER_GLC;
    if (releases(ordering))
        release(before);
    if (acquires(ordering) && instruction_has(machine, LOADS)) {
        wait_for(after, counters_raised(after->function->target, machine),
                 "An acquire must finish before later accesses start.");
        invalidate(after, scope);
    }
}

static void mark_plain_access(Cursor *after, MirInstruction *access)
{
    Instruction *machine = &access->machine;
    Format format = instruction_info(machine)->format;
    bool stores = instruction_has(machine, STORES);
    if (format == FORMAT_DS || format == FORMAT_SMEM || (stores && instruction_has(machine, LOADS)))
        return;
    if (access->memory.flags & MIR_VOLATILE) {
        machine->modifiers |= MODIFIER_DLC | (stores ? 0 : MODIFIER_GLC);
        wait_for(after, counters_raised(after->function->target, machine) & ~(unsigned)WAIT_LGKM,
                 "Volatile accesses reach memory one at a time, in order.");
    } else if (access->memory.flags & MIR_NONTEMPORAL) {
        machine->modifiers |= MODIFIER_SLC | MODIFIER_DLC | (stores ? MODIFIER_GLC : 0);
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

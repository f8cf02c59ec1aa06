/* The memory model: turns orderings, scopes and volatility into cache bits, waits and invalidations.
 * Leaves: no ATOMIC_FENCE or WAVE_BARRIER. Its waits are SOFT_WAITCNTs, which the wait pass drops where it
 *         proves that nothing is outstanding.
 *
 * A *release* makes this wave's earlier stores visible to the others in its scope, so it writes caches back
 * and waits. An *acquire* lets this wave see theirs, so it waits and invalidates caches. Which caches and
 * counters that takes is the family's data (target/memory_model.h). On gfx11, an acquiring load at agent
 * scope becomes
 *
 *     global_load_b32 v0, v[0:1], off glc
 *     s_waitcnt vmcnt(0)
 *     buffer_gl1_inv
 *     buffer_gl0_inv */
#include "target/memory_model.h"

#include "emit/passes.h"
#include "mir/cursor.h"
#include "target/cache_policy.h"
#include "target/families/names.h"

static bool acquires(Ordering ordering)
{
    return ordering == ORDER_ACQUIRE || ordering == ORDER_ACQUIRE_RELEASE || ordering == ORDER_SEQUENTIAL;
}

static bool releases(Ordering ordering)
{
    return ordering == ORDER_RELEASE || ordering == ORDER_ACQUIRE_RELEASE || ordering == ORDER_SEQUENTIAL;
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
    const Coherence *scope = target_coherence(at->function->target, memory.scope);
    if (!scope)
        return;
    /* An acquire waits too, for the atomic that it pairs with. */
    finish_earlier(at, scope, releases(memory.ordering));
    if (acquires(memory.ordering))
        invalidate(at, scope);
}

static unsigned atomic_bits(const Instruction *machine, const Coherence *scope)
{
    if (!instruction_has(machine, STORES))
        return scope->load_bits;
    if (!instruction_has(machine, LOADS))
        return scope->store_bits;
    return scope->update_bits;
}

static void order_atomic(Cursor *before, Cursor *after, MirInstruction *access)
{
    const Target *target = before->function->target;
    Instruction *machine = &access->machine;
    Format format = instruction_format(machine);
    Ordering ordering = access->memory.ordering;
    const Coherence *scope = target_coherence(target, access->memory.scope);
    /* Only the lane itself can see scratch. */
    if (!scope || format == FORMAT_SCRATCH || ordering == ORDER_UNORDERED)
        return;
    /* Only the work-group can see LDS, and it has no cache. */
    if (format == FORMAT_DS)
        scope = target_coherence(target, SCOPE_WORKGROUP);
    else
        machine->modifiers |= atomic_bits(machine, scope);

    if (releases(ordering))
        finish_earlier(before, scope, instruction_has(machine, STORES));
    if (acquires(ordering) && instruction_has(machine, LOADS)) {
        wait_for(after, counters_raised(target, machine) & scope->counters,
                 "An acquire must finish before later accesses start.");
        invalidate(after, scope);
    }
}

static void mark_plain_access(Cursor *after, MirInstruction *access)
{
    const Target *target = after->function->target;
    const MemoryModel *model = target_family(target)->memory_model;
    Instruction *machine = &access->machine;
    bool stores = instruction_has(machine, STORES);
    if (!format_is_vmem(instruction_format(machine)) || (stores && instruction_has(machine, LOADS)))
        return;
    if (access->memory.flags & MIR_VOLATILE) {
        machine->modifiers |= stores ? model->volatile_bits.store : model->volatile_bits.load;
        /* A flat access that turns out to reach LDS is in order anyway. */
        unsigned lds_counters = target_counting(target, OPERATION_LDS).counters;
        wait_for(after, counters_raised(target, machine) & ~lds_counters,
                 "Volatile accesses reach memory one at a time, in order.");
    } else if (access->memory.flags & MIR_NONTEMPORAL) {
        machine->modifiers |= stores ? model->nontemporal_bits.store : model->nontemporal_bits.load;
    }
}

static void guard_system_store(Cursor *before, const Instruction *machine)
{
    if (instruction_has(machine, STORES) && !instruction_has(machine, LOADS))
        wait_for(before, target_family(before->function->target)->memory_model->before_system_store,
                 "A store of system scope could overtake earlier accesses.");
}

/* Whether it is MSG_GS_DONE. Later families give that number to another message. */
static bool ends_geometry_shader(const Target *target, const Instruction *machine)
{
    enum { MESSAGE_ID_MASK = 15 };
    if (machine->opcode != M_s_sendmsg && machine->opcode != M_s_sendmsghalt)
        return false;
    for (const NamedRange *message = target_family(target)->names->messages; message->name[0]; message++)
        if (message->first == (machine->operands[0].immediate & MESSAGE_ID_MASK))
            return strcmp(message->name, "MSG_GS_DONE") == 0;
    return false;
}

static void apply_model(MirFunction *function, MirBlock *block, MirInstruction *instruction)
{
    Opcode opcode = instruction->machine.opcode;
    Cursor before = {function, block, instruction};
    Cursor after = {function, block, instruction->next};
    if (opcode == M_s_barrier && target_has(function->target, FEATURE_BARRIER_DRAINS))
        wait_for(&before, WAIT_FOR_MEMORY,
                 "This chip cannot replay an access while the wave is at a barrier.");
    if (ends_geometry_shader(function->target, &instruction->machine))
        wait_for(&before, WAIT_VM,
                 "A geometry shader's accesses must finish before it says that it is done.");

    if (opcode == M_ATOMIC_FENCE) {
        order_fence(&before, instruction->memory);
        mir_remove(block, instruction);
    } else if (opcode == M_WAVE_BARRIER) {
        mir_remove(block, instruction); /* It only kept earlier passes from moving code across it. */
    } else if (instruction->memory.ordering != ORDER_NOT_ATOMIC) {
        order_atomic(&before, &after, instruction);
    } else if (instruction->memory.flags & (MIR_VOLATILE | MIR_NONTEMPORAL)) {
        mark_plain_access(&after, instruction);
    }
    if (cache_scope(instruction->machine.modifiers) == CACHE_SCOPE_SYSTEM &&
        instruction->memory.ordering <= ORDER_UNORDERED)
        guard_system_store(&before, &instruction->machine);
}

void emit_memory_model(Context *c, MirFunction *function)
{
    (void)c;
    ARRAY_EACH (b, function->blocks) {
        MirBlock *block = &function->blocks.items[b];
        MIR_EACH_INSTRUCTION (instruction, block)
            apply_model(function, block, instruction);
    }
}

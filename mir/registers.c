/* Register use and scalar liveness, for the passes that run after allocation. */
#include "mir/registers.h"

void mir_add_unnamed_scalars(const Target *target, uint32_t effects, ScalarAccess *access)
{
    if (effects & READS_SCC)
        access->reads |= scalar_set(REG_SCC, 1);
    if (effects & READS_VCC)
        access->reads |= scalar_set(REG_VCC_LO, target->mask_width);
    if (effects & READS_M0)
        access->reads |= scalar_set(REG_M0, 1);
    if (effects & CALLS)
        access->reads |= scalar_set(REG_EXEC_LO, target->mask_width) | scalar_set(REG_STACK_POINTER, 2);
    if (effects & WRITES_SCC)
        access->writes |= scalar_set(REG_SCC, 1);
    if (effects & WRITES_EXEC)
        access->writes |= scalar_set(REG_EXEC_LO, target->mask_width);
}

static ScalarSet preserved_scalars(CallingConvention convention)
{
    const uint64_t *saved = conventions[convention].saved_sgprs;
    return (ScalarSet)saved[1] << 64 | saved[0] | scalar_set(REG_EXEC_LO, 2);
}

ScalarSet mir_live_out(const MirFunction *function, const ScalarSet *live_in, uint32_t block)
{
    const MirBlock *from = &function->blocks.items[block];
    if (mir_is_return(from))
        return preserved_scalars(mir_symbol(function)->convention);
    /* Code that we cannot see follows a shader's return, or the end of a fragment of MIR. */
    if (from->successors.count == 0 && !(from->last && from->last->machine.opcode == M_s_endpgm))
        return ~(ScalarSet)0;
    ScalarSet live = 0;
    ARRAY_EACH (i, from->successors)
        live |= live_in[from->successors.items[i]];
    return live;
}

/* The earliest block that `last` can lead back to; `last` + 1 if it ends no loop. */
static uint32_t find_loop_start(const MirFunction *function, uint32_t last)
{
    uint32_t first = last + 1;
    for (uint32_t b = last + 1; b-- > MIN(first, last);)
        ARRAY_EACH (i, function->blocks.items[b].successors)
            first = MIN(first, function->blocks.items[b].successors.items[i]);
    return first;
}

static ScalarSet find_live_in(const MirFunction *function, const ScalarSet *live_in, uint32_t block)
{
    ScalarSet live = mir_live_out(function, live_in, block);
    for (const MirInstruction *at = function->blocks.items[block].last; at; at = at->previous) {
        ScalarAccess access = mir_scalar_access(function->target, &at->machine);
        if (!mir_is_dead_scalar(&at->machine, access, live))
            live = (live & ~access.writes) | access.reads;
    }
    return live;
}

/* A backward dataflow analysis, repeated until nothing changes. */
uint32_t mir_loop_liveness(const MirFunction *function, ScalarSet *live_in, bool *settled, uint32_t last)
{
    uint32_t first = find_loop_start(function, last);
    bool again = true;
    while (again) {
        again = false;
        for (uint32_t b = last + 1; b-- > first;) {
            if (settled[b])
                continue;
            settled[b] = true;
            ScalarSet live = find_live_in(function, live_in, b);
            if (live == live_in[b])
                continue;
            live_in[b] = live;
            const MirBlock *block = &function->blocks.items[b];
            ARRAY_EACH (i, block->predecessors) {
                settled[block->predecessors.items[i]] = false;
                again |= block->predecessors.items[i] >= b;
            }
        }
    }
    return first;
}

static inline void add_registers(uint64_t *set, const Operand *operand)
{
    if (operand->index > REG_EXEC_HI && operand->index < REG_VGPR0)
        return;
    uint64_t bits = bits_low_mask(operand->width);
    unsigned word = operand->index / 64;
    unsigned shift = operand->index % 64;
    set[word] |= bits << shift;
    if (shift + operand->width > 64)
        set[word + 1] |= bits >> (64 - shift);
}

RegisterUse mir_register_use(const MirFunction *function)
{
    RegisterUse use = {0};
    uint32_t called = 0;
    ARRAY_EACH (i, function->live_ins)
        add_registers(use.named, &function->live_ins.items[i]);
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
            if (instruction_has(&instruction->machine, CALLS))
                called |= 1U << instruction->machine.control;
            MIR_EACH_OPERAND (operand, instruction)
                if (operand->kind == OPERAND_PHYSICAL)
                    add_registers(operand->flags & OPERAND_DEF ? use.written : use.named, operand);
        }
    for (size_t i = 0; i < COUNT_OF(use.named); i++)
        use.named[i] |= use.written[i];
    /* Every convention preserves the same VGPRs. */
    for (; called; called &= called - 1) {
        ScalarSet changed = ~preserved_scalars((CallingConvention)bits_trailing_zeros(called));
        use.written[0] |= (uint64_t)changed;
        use.written[1] |= (uint64_t)(changed >> 64);
    }
    return use;
}

Operand mir_spare_pair(Context *c, const MirFunction *function, Location location, const char *purpose)
{
    RegisterUse use = mir_register_use(function);
    ScalarSet taken = (ScalarSet)use.named[1] << 64 | use.named[0] | scalar_set(REG_STACK_POINTER, 2) |
                      preserved_scalars(mir_symbol(function)->convention);
    for (unsigned reg = 0; reg < function->target->processor->sgpr_count; reg += 2)
        if (!(taken & scalar_set(reg, 2)))
            return operand_with(operand_physical(reg, 2), OPERAND_BORROWED);
    diag_fail(c, DIAG_UNSUPPORTED, location, "%s needs a spare pair of SGPRs, and the function uses them all",
              purpose);
}

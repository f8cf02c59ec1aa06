/* Counts the registers and stack that each function needs, and sums them up the call graph. */
#include "emit/passes.h"
#include "object/descriptor.h"

static inline void count_operand(Resources *used, const Operand *operand)
{
    if (operand->kind != OPERAND_PHYSICAL)
        return;
    if (register_is_agpr(operand->index))
        used->accumulator_count = MAX(used->accumulator_count, operand->index + operand->width - REG_AGPR0);
    else if (operand->index >= REG_VGPR0)
        used->vgpr_count = MAX(used->vgpr_count, operand->index + operand->width - REG_VGPR0);
    else if (operand->index < REG_VCC_LO)
        used->sgpr_count = MAX(used->sgpr_count, operand->index + operand->width);
    else
        used->uses_vcc |= operand->index <= REG_VCC_HI;
}

void emit_count_resources(MirFunction *function)
{
    Resources used = {.stack_size = function->frame_size + function->outgoing_size,
                      .unbounded_stack = mir_symbol(function)->has_dynamic_stack};
    ARRAY_EACH (i, function->live_ins)
        count_operand(&used, &function->live_ins.items[i]);
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
            used.uses_vcc |= instruction_has(&instruction->machine, READS_VCC);
            MIR_EACH_OPERAND (operand, instruction)
                count_operand(&used, operand);
        }
    mir_symbol(function)->resources = used;
}

/* Code that we cannot see may use as many registers as still let the largest work-group fit. */
static Resources unknown_code(const Target *target)
{
    return (Resources){.sgpr_count = target->processor->sgpr_count,
                       .vgpr_count = target_vgprs_for_group(target, 1024),
                       .uses_vcc = true,
                       .unbounded_stack = true,
                       .calls_unknown_code = true};
}

/* An alias that is not replaced leads to its function, whose stack may be more than is assumed. */
static void follow_aliases(Context *c, MirModule *module)
{
    ARRAY_EACH (s, module->symbols) {
        Symbol *alias = &module->symbols.items[s];
        if (alias->is_alias && alias->kind == SYMBOL_FUNCTION && !alias->callees.count &&
            !convention_is_entry(module->symbols.items[alias->aliasee].convention))
            ARRAY_PUSH(&c->module, alias->callees, alias->aliasee);
    }
}

/* Gives the worst case to each callee that is only declared or may be replaced. Returns what covers every
 * function that is called at all, which stands in for a callee that closes a cycle. */
static Resources bound_callees(MirModule *module)
{
    Resources any = {.unbounded_stack = true};
    Resources unknown = unknown_code(&module->target);
    ARRAY_EACH (s, module->symbols) {
        const IndexArray *callees = &module->symbols.items[s].callees;
        ARRAY_EACH (i, *callees) {
            Symbol *callee = &module->symbols.items[callees->items[i]];
            if (!callee->defined || callee->is_replaceable)
                resources_cover_registers(&callee->resources, &unknown);
            resources_cover_registers(&any, &callee->resources);
        }
    }
    return any;
}

/* The sums leave out each call that closes a cycle. This is enough stack for every such callee to run once.
 * The symbol that stands for a call through a pointer can come again, with another callee each time. */
static uint64_t stack_for_cycles(const MirModule *module, const bool *closes_cycle)
{
    uint64_t total = 0;
    ARRAY_EACH (s, module->symbols) {
        const Symbol *symbol = &module->symbols.items[s];
        if (!closes_cycle[s])
            continue;
        if (symbol->defined)
            total += symbol->resources.stack_size;
        else
            ARRAY_EACH (i, symbol->callees)
                total += module->symbols.items[symbol->callees.items[i]].resources.stack_size;
    }
    return total;
}

static void provide_for_unknown_needs(const Target *target, Symbol *entry, uint64_t cycle_stack)
{
    /* Only HSA, from code object version 5 on, can be asked for a stack of unknown size. Elsewhere this much
     * is assumed, as llc assumes it for version 4. */
    enum { ASSUMED_STACK_SIZE = 16384 };
    Resources *resources = &entry->resources;
    bool can_ask = target->system == SYSTEM_HSA && target->code_object_version >= 5 && entry->kernel;
    if (resources->unbounded_stack && !can_ask)
        resources->stack_size = (uint32_t)MIN(resources->stack_size + cycle_stack + ASSUMED_STACK_SIZE,
                                              target_stack_limit(target));
    /* Such code may have been compiled for work-groups as small as this kernel's. */
    if (!resources->calls_unknown_code || !entry->kernel)
        return;
    unsigned group_size = MAX(entry->kernel->max_group_size, 1);
    unsigned vgprs = target_vgprs_for_group(target, group_size);
    resources->vgpr_count = MAX(resources->vgpr_count, vgprs);
    if (target->system == SYSTEM_HSA)
        resources->accumulator_count =
            MAX(resources->accumulator_count, target_vector_registers_for_group(target, group_size) - vgprs);
}

/* The allocator keeps to each function's own limit. Inline assembly need not, nor a callee that was compiled
 * for smaller work-groups. */
static void check_room_for_vgprs(Context *c, const Target *target, const Symbol *entry)
{
    if (!entry->kernel)
        return;
    unsigned room = target_vgprs_for_group(target, MAX(entry->kernel->max_group_size, 1));
    if (entry->resources.vgpr_count > room)
        diag_fail(c, DIAG_UNSUPPORTED, entry->location,
                  "'%.*s' and its callees take %u VGPRs; its largest work-group has room for %u",
                  STRING_ARGUMENTS(entry->name), entry->resources.vgpr_count, room);
}

/* A function with few VGPRs and many AGPRs may call one with many VGPRs. */
static void check_room_for_accumulators(Context *c, const Target *target, const Symbol *entry)
{
    if (!entry->resources.accumulator_count)
        return;
    if (target->system != SYSTEM_HSA || !entry->kernel)
        diag_fail(c, DIAG_UNSUPPORTED, entry->location, "accumulators anywhere but under a kernel for HSA");
    unsigned needed = descriptor_vgprs_used(&entry->resources);
    if (needed > descriptor_most_vgprs(target, entry))
        diag_fail(c, DIAG_UNSUPPORTED, entry->location,
                  "'%.*s' takes %u VGPRs and accumulators; its largest work-group has room for %u",
                  STRING_ARGUMENTS(entry->name), needed, descriptor_most_vgprs(target, entry));
}

typedef struct {
    uint32_t symbol;
    uint32_t next_callee;
    uint32_t deepest; /* the largest stack of a callee so far */
} Visit;

enum { UNSEEN, ON_PATH, SUMMED };

/* A depth-first search, so that each function is summed after its callees. */
void emit_sum_resources(Context *c, MirModule *module)
{
    Symbol *symbols = module->symbols.items;
    follow_aliases(c, module);
    Resources any_callee = bound_callees(module);
    uint8_t *state = ARENA_ARRAY(&c->scratch, uint8_t, module->symbols.count);
    bool *closes_cycle = ARENA_ARRAY(&c->scratch, bool, module->symbols.count);
    ARRAY(Visit) path = {0};
    ARRAY_EACH (root, module->symbols) {
        if (state[root] == UNSEEN)
            ARRAY_PUSH(&c->scratch, path, (Visit){root});
        while (path.count) {
            Visit *visit = &ARRAY_LAST(path);
            Symbol *caller = &symbols[visit->symbol];
            state[visit->symbol] = ON_PATH;
            if (visit->next_callee == caller->callees.count) {
                uint64_t total = (uint64_t)caller->resources.stack_size + visit->deepest;
                if (total > target_stack_limit(&module->target))
                    diag_fail(c, DIAG_UNSUPPORTED, caller->location,
                              "'%.*s' and its callees take %llu bytes of stack a lane; the limit is %u",
                              STRING_ARGUMENTS(caller->name), (unsigned long long)total,
                              target_stack_limit(&module->target));
                caller->resources.stack_size = (uint32_t)total;
                state[ARRAY_POP(path).symbol] = SUMMED;
                continue;
            }
            uint32_t callee = caller->callees.items[visit->next_callee];
            if (state[callee] == UNSEEN) {
                ARRAY_PUSH(&c->scratch, path, (Visit){callee});
                continue;
            }
            closes_cycle[callee] |= state[callee] == ON_PATH && callee != visit->symbol;
            const Resources *needs = state[callee] == ON_PATH ? &any_callee : &symbols[callee].resources;
            resources_cover_registers(&caller->resources, needs);
            visit->deepest = MAX(visit->deepest, needs->stack_size);
            visit->next_callee++;
        }
    }
    uint64_t cycle_stack = stack_for_cycles(module, closes_cycle);
    ARRAY_EACH (i, module->symbols)
        if (convention_is_entry(symbols[i].convention) &&
            !(symbols[i].kernel && kernel_is_lifted(symbols[i].kernel))) {
            provide_for_unknown_needs(&module->target, &symbols[i], cycle_stack);
            check_room_for_accumulators(c, &module->target, &symbols[i]);
            check_room_for_vgprs(c, &module->target, &symbols[i]);
        }
}

/* LDS addresses. Each variable gets one address for the whole module, so a function that names it needs no
 * table. Variables that no one function can reach together may overlap. */
#include "isel/module/plan.h"

#include <stdlib.h>

typedef struct {
    const IrGlobal *variable;
    IndexArray users; /* the functions that can reach a use of it */
    uint32_t entry_count;
} Usage;

typedef struct {
    Context *context;
    ModulePlan *plan;
    Usage *usages;  /* by variable */
    uint64_t *tops; /* by function: the end of what has been placed for it */
} Placement;

/* The front end limits how deep constants nest. */
static void note_uses(Placement *p, uint32_t function, const IrValue *user)
{
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrValue *operand = user->operands[i];
        if (operand->op == IR_GLOBAL && operand->global->space == SPACE_LDS) {
            IndexArray *users = &p->usages[operand->global->symbol.index].users;
            if (!users->count || ARRAY_LAST(*users) != function)
                ARRAY_PUSH(&p->context->scratch, *users, function);
        } else if (!operand->block && operand->operand_count) {
            note_uses(p, function, operand);
        }
    }
}

static void add_callers(Placement *p, Usage *usage, const IndexArray *callers, const Usage **seen_by)
{
    ARRAY_EACH (i, usage->users)
        seen_by[usage->users.items[i]] = usage;
    ARRAY_EACH (i, usage->users) {
        uint32_t user = usage->users.items[i];
        usage->entry_count += convention_is_entry(p->plan->module->functions.items[user]->convention);
        ARRAY_EACH (k, callers[user]) {
            uint32_t caller = callers[user].items[k];
            if (seen_by[caller] != usage)
                ARRAY_PUSH(&p->context->scratch, usage->users, caller);
            seen_by[caller] = usage;
        }
    }
}

/* A variable of no size stands for the memory that the launch adds. */
static bool is_dynamic(const Usage *usage)
{
    return usage->variable->type->size == 0;
}

/* Wide accesses need alignment, so large variables get more than they ask for. */
static uint32_t alignment(const Usage *usage)
{
    uint64_t size = usage->variable->type->size;
    return MAX(usage->variable->align, size % 16 == 0 && size ? 16 : 1);
}

/* What many kernels share goes first, where it leaves the fewest holes. */
static int compare_usages(const void *left, const void *right)
{
    const Usage *a = left, *b = right;
    if (is_dynamic(a) != is_dynamic(b))
        return is_dynamic(a) ? 1 : -1;
    if (a->entry_count != b->entry_count)
        return a->entry_count < b->entry_count ? 1 : -1;
    if (alignment(a) != alignment(b))
        return alignment(a) < alignment(b) ? 1 : -1;
    return a->variable->symbol.index < b->variable->symbol.index ? -1 : 1;
}

/* Returns whether the variable has moved. */
static bool place(Placement *p, const Usage *usage)
{
    const IrGlobal *variable = usage->variable;
    uint64_t address = 0;
    ARRAY_EACH (i, usage->users)
        address = MAX(address, bits_align(p->tops[usage->users.items[i]], alignment(usage)));
    uint64_t end = address + variable->type->size;
    if (end > MAX_LDS_SIZE)
        diag_fail(p->context, DIAG_UNSUPPORTED, variable->symbol.location,
                  "with this variable a kernel needs %llu bytes of LDS; the hardware has %u",
                  (unsigned long long)end, MAX_LDS_SIZE);
    if (variable->initializer && variable->initializer->op != IR_UNDEF &&
        variable->initializer->op != IR_POISON && variable->type->size)
        diag_fail(p->context, DIAG_UNSUPPORTED, variable->symbol.location,
                  "LDS cannot be initialised; use poison and store the value in the kernel");
    ARRAY_EACH (i, usage->users) {
        Symbol *symbol = &p->plan->machine->symbols.items[usage->users.items[i]];
        p->tops[usage->users.items[i]] = end;
        if (convention_is_entry(symbol->convention))
            symbol->lds_size = (uint32_t)end;
        if (symbol->kernel && is_dynamic(usage))
            symbol->kernel->has_dynamic_lds = true;
    }
    bool moved = p->plan->lds_addresses[variable->symbol.index] != address;
    p->plan->lds_addresses[variable->symbol.index] = (uint32_t)address;
    return moved;
}

void plan_lds(Context *c, ModulePlan *plan, const IndexArray *callers)
{
    const IrModule *module = plan->module;
    plan->lds_addresses = ARENA_ARRAY(&c->module, uint32_t, module->globals.count);
    bool has_lds = false;
    ARRAY_EACH (i, module->globals)
        has_lds |= module->globals.items[i]->space == SPACE_LDS;
    if (!has_lds)
        return;

    Placement p = {c, plan, ARENA_ARRAY(&c->scratch, Usage, module->globals.count),
                   ARENA_ARRAY(&c->scratch, uint64_t, module->functions.count)};
    ARRAY_EACH (f, module->functions)
        ARRAY_EACH (b, module->functions.items[f]->blocks)
            IR_EACH_VALUE (value, module->functions.items[f]->blocks.items[b])
                note_uses(&p, f, value);
    const Usage **seen_by = ARENA_ARRAY(&c->scratch, const Usage *, module->functions.count);
    uint32_t count = 0;
    ARRAY_EACH (i, module->globals) {
        p.usages[i].variable = module->globals.items[i];
        add_callers(&p, &p.usages[i], callers, seen_by);
        if (p.usages[i].users.count)
            p.usages[count++] = p.usages[i];
    }
    qsort(p.usages, count, sizeof *p.usages, compare_usages);

    uint32_t first_dynamic = 0;
    while (first_dynamic < count && !is_dynamic(&p.usages[first_dynamic]))
        place(&p, &p.usages[first_dynamic++]);
    /* All of a kernel's dynamic variables share the address at which its fixed ones end. */
    for (bool moved = true; moved;) {
        moved = false;
        for (uint32_t i = first_dynamic; i < count; i++)
            moved |= place(&p, &p.usages[i]);
    }
}

/* Lays out each owner's LDS, from low addresses to high:
 *   what the IR has laid out already, with "amdgpu-lds-size" and !absolute_symbol;
 *   pinned variables, which need one address for all their owners because no kernel id reaches their users;
 *   the other variables of fixed size;
 *   the dynamic ones, which have no size and all stand for the memory that the launch adds.
 * A callable function uses a constant where its variable's owners happen to agree, and otherwise a table. */
#include "lower/module/lds_reach.h"

#include <stdlib.h>

typedef struct {
    Context *context;
    ModulePlan *plan;
    LdsReach reach;
} Layout;

typedef ARRAY(const LdsUsage *) UsageArray;

static uint32_t index_of(const LdsUsage *usage)
{
    return usage->variable->symbol.index;
}

static bool is_dynamic(const LdsUsage *usage)
{
    return usage->variable->type->size == 0;
}

static bool is_pinned(const Layout *l, const LdsUsage *usage)
{
    return usage->is_in_callable && !l->reach.can_pass_id;
}

/* Wide accesses need alignment, so large variables get more than they ask for. */
static uint32_t alignment(const LdsUsage *usage)
{
    uint64_t size = usage->variable->type->size;
    return MAX(usage->variable->align, size % 16 == 0 && size ? 16 : 1);
}

/* The end of what has been placed for an owner. */
static uint32_t *top_of(const Layout *l, uint32_t owner)
{
    return &l->plan->machine->symbols.items[owner].lds_size;
}

static _Noreturn void refuse(const Layout *l, const LdsUsage *usage, const char *message)
{
    diag_fail(l->context, DIAG_UNSUPPORTED, usage->variable->symbol.location, "%s", message);
}

static void place(const Layout *l, uint32_t owner, const LdsUsage *usage, uint64_t address)
{
    const IrFunction *function = l->plan->module->functions.items[owner];
    uint64_t end = address + usage->variable->type->size;
    uint32_t size = target_lds_limit(&l->plan->machine->target);
    bool is_limited = function->max_lds.is_given && function->max_lds.value < size;
    uint32_t limit = is_limited ? function->max_lds.value : size;
    if (end > limit)
        diag_fail(l->context, DIAG_UNSUPPORTED, usage->variable->symbol.location,
                  "with this variable '%.*s' needs %llu bytes of LDS; %s %u",
                  STRING_ARGUMENTS(function->symbol.name), (unsigned long long)end,
                  is_limited ? "its \"amdgpu-lds-size\" allows" : "the hardware has", limit);
    LdsFunction *planned = &l->plan->lds.functions[owner];
    ARRAY_PUSH(&l->context->module, planned->places, (LdsPlace){index_of(usage), (uint32_t)address});
    planned->has_dynamic_lds |= is_dynamic(usage);
    *top_of(l, owner) = MAX(*top_of(l, owner), (uint32_t)end);
}

/* ---- Orders ---- */

static int compare_alignments(const void *left, const void *right)
{
    const LdsUsage *a = *(const LdsUsage *const *)left;
    const LdsUsage *b = *(const LdsUsage *const *)right;
    if (alignment(a) != alignment(b))
        return alignment(a) < alignment(b) ? 1 : -1;
    return index_of(a) < index_of(b) ? -1 : 1;
}

/* What the callees of many owners share goes first, where the owners are likeliest to agree. */
static int compare_sharing(const void *left, const void *right)
{
    const LdsUsage *a = *(const LdsUsage *const *)left;
    const LdsUsage *b = *(const LdsUsage *const *)right;
    uint32_t a_sharers = a->is_in_callable ? a->owners.count : 1;
    uint32_t b_sharers = b->is_in_callable ? b->owners.count : 1;
    if (a_sharers != b_sharers)
        return a_sharers < b_sharers ? 1 : -1;
    return compare_alignments(left, right);
}

static void sort_usages(UsageArray usages, int (*compare)(const void *, const void *))
{
    if (usages.count > 1)
        qsort(usages.items, usages.count, sizeof *usages.items, compare);
}

static int compare_places(const void *left, const void *right)
{
    const LdsPlace *a = left;
    const LdsPlace *b = right;
    return (a->variable > b->variable) - (a->variable < b->variable);
}

uint32_t lds_address_in(const LdsFunction *owner, uint32_t variable)
{
    const LdsPlace *found = bsearch(&(LdsPlace){variable}, owner->places.items, owner->places.count,
                                    sizeof *found, compare_places);
    return found->address;
}

/* ---- Variables with one address for all their owners ---- */

/* Outside HSA and PAL, the parts of a shader are linked by the driver, and share their exported variables. */
static void find_variables_for_loader(const ModulePlan *plan)
{
    OperatingSystem system = plan->machine->target.system;
    bool has_shaders = false;
    ARRAY_EACH (i, plan->module->functions)
        has_shaders |= !plan_has_inputs(plan->module->functions.items[i]);
    if (system == SYSTEM_HSA || system == SYSTEM_PAL || !has_shaders)
        return;
    ARRAY_EACH (i, plan->module->globals) {
        const IrGlobal *variable = plan->module->globals.items[i];
        if (variable->space == SPACE_LDS && variable->symbol.linkage == LINKAGE_EXTERNAL &&
            !variable->absolute_address.is_given)
            plan->lds.variables[i].method = LDS_BY_LOADER;
    }
}

static bool is_for_loader(const Layout *l, const LdsUsage *usage)
{
    return l->plan->lds.variables[index_of(usage)].method == LDS_BY_LOADER;
}

/* A kernel states its own LDS, so no loader places any for it. */
static void take_back_from_loader(const Layout *l, const LdsUsage *usage)
{
    uint32_t kernels = 0;
    ARRAY_EACH (i, usage->owners)
        if (l->plan->module->functions.items[usage->owners.items[i]]->convention == CONVENTION_KERNEL)
            kernels++;
    if (kernels && kernels < usage->owners.count)
        refuse(
            l, usage,
            "the driver places this variable for a shader, so a kernel cannot use it too; make it internal");
    if (kernels || !usage->users.count)
        l->plan->lds.variables[index_of(usage)].method = LDS_UNREACHED;
}

static void check_initializer(const Layout *l, const LdsUsage *usage)
{
    const IrValue *initializer = usage->variable->initializer;
    if (initializer && initializer->op != IR_UNDEF && initializer->op != IR_POISON && !is_dynamic(usage))
        refuse(l, usage, "LDS cannot be initialised; use poison and store the value in the kernel");
}

static void place_for_all(const Layout *l, const LdsUsage *usage, uint64_t address)
{
    ARRAY_EACH (i, usage->owners)
        place(l, usage->owners.items[i], usage, address);
}

static uint32_t highest_top(const Layout *l, const LdsUsage *usage)
{
    uint32_t top = 0;
    ARRAY_EACH (i, usage->owners)
        top = MAX(top, *top_of(l, usage->owners.items[i]));
    return top;
}

static void place_absolute_and_pinned(const Layout *l)
{
    UsageArray pinned = {0};
    ARRAY_EACH (i, l->plan->module->globals) {
        const LdsUsage *usage = &l->reach.usages[i];
        if (is_for_loader(l, usage))
            take_back_from_loader(l, usage);
        if (usage->users.count)
            check_initializer(l, usage);
        if (is_for_loader(l, usage) || !usage->owners.count)
            continue;
        if (usage->variable->absolute_address.is_given)
            place_for_all(l, usage, usage->variable->absolute_address.value);
        else if (is_pinned(l, usage) && !is_dynamic(usage))
            ARRAY_PUSH(&l->context->scratch, pinned, usage);
    }
    sort_usages(pinned, compare_sharing);
    ARRAY_EACH (i, pinned)
        place_for_all(l, pinned.items[i],
                      bits_align(highest_top(l, pinned.items[i]), alignment(pinned.items[i])));
}

/* ---- One owner's variables ---- */

static bool needs_place(const Layout *l, const LdsUsage *usage)
{
    return !is_for_loader(l, usage) && !usage->variable->absolute_address.is_given;
}

static uint64_t end_of(UsageArray usages, uint64_t start)
{
    ARRAY_EACH (i, usages)
        start = bits_align(start, alignment(usages.items[i])) + usages.items[i]->variable->type->size;
    return start;
}

static void place_static(const Layout *l, uint32_t owner)
{
    UsageArray usages = {0};
    ARRAY_EACH (i, l->reach.reachable[owner]) {
        const LdsUsage *usage = &l->reach.usages[l->reach.reachable[owner].items[i]];
        if (needs_place(l, usage) && !is_pinned(l, usage) && !is_dynamic(usage))
            ARRAY_PUSH(&l->context->scratch, usages, usage);
    }
    sort_usages(usages, compare_sharing);
    if (end_of(usages, *top_of(l, owner)) > target_lds_limit(&l->plan->machine->target))
        sort_usages(usages, compare_alignments); /* this order leaves less padding */
    ARRAY_EACH (i, usages)
        place(l, owner, usages.items[i], bits_align(*top_of(l, owner), alignment(usages.items[i])));
}

/* Where an owner's dynamic LDS can start. */
typedef struct {
    uint32_t least, align;
    bool is_pinned;
} DynamicStart;

static DynamicStart dynamic_start(const Layout *l, uint32_t owner)
{
    DynamicStart start = {*top_of(l, owner), 1};
    ARRAY_EACH (i, l->reach.reachable[owner]) {
        const LdsUsage *usage = &l->reach.usages[l->reach.reachable[owner].items[i]];
        if (needs_place(l, usage) && is_dynamic(usage)) {
            start.align = MAX(start.align, alignment(usage));
            start.is_pinned |= is_pinned(l, usage);
        }
    }
    return start;
}

static void place_dynamic_in(const Layout *l, uint32_t owner, uint64_t address)
{
    ARRAY_EACH (i, l->reach.reachable[owner]) {
        const LdsUsage *usage = &l->reach.usages[l->reach.reachable[owner].items[i]];
        if (is_for_loader(l, usage) || !is_dynamic(usage))
            continue;
        if (needs_place(l, usage))
            place(l, owner, usage, address);
        else if (usage->variable->absolute_address.value < address)
            refuse(
                l, usage,
                "this dynamic LDS variable has an !absolute_symbol below the end of its kernel's other LDS");
    }
}

static void place_dynamic(const Layout *l)
{
    DynamicStart common = {0, 1};
    ARRAY_EACH (owner, l->plan->module->functions) {
        DynamicStart start = dynamic_start(l, owner);
        if (start.is_pinned)
            common = (DynamicStart){MAX(common.least, start.least), MAX(common.align, start.align)};
    }
    ARRAY_EACH (owner, l->plan->module->functions) {
        DynamicStart start = dynamic_start(l, owner);
        if (start.is_pinned)
            start = common;
        place_dynamic_in(l, owner, bits_align(start.least, start.align));
    }
}

/* ---- How callable functions find them ---- */

static uint32_t address_in(const Layout *l, uint32_t owner, const LdsUsage *usage)
{
    return lds_address_in(&l->plan->lds.functions[owner], index_of(usage));
}

static LdsVariable choose_method(const Layout *l, const LdsUsage *usage)
{
    if (usage->variable->absolute_address.is_given)
        return (LdsVariable){LDS_FIXED, usage->variable->absolute_address.value};
    if (!usage->is_in_callable || !usage->owners.count)
        return (LdsVariable){LDS_UNREACHED};
    uint32_t address = address_in(l, usage->owners.items[0], usage);
    ARRAY_EACH (i, usage->owners)
        if (address_in(l, usage->owners.items[i], usage) != address)
            return (LdsVariable){LDS_BY_TABLE};
    return (LdsVariable){LDS_FIXED, address};
}

/* The table has a run of words for each variable, from its first owner's id to its last's. */
static void add_to_table(const Layout *l, const LdsUsage *usage, IndexArray *table)
{
    const LdsFunction *functions = l->plan->lds.functions;
    int32_t start = (int32_t)table->count - (int32_t)functions[usage->owners.items[0]].kernel_id;
    l->plan->lds.variables[index_of(usage)].table_index = start;
    ARRAY_EACH (i, usage->owners) {
        uint32_t owner = usage->owners.items[i];
        uint32_t address = address_in(l, owner, usage);
        while (table->count <= (uint32_t)start + functions[owner].kernel_id)
            ARRAY_PUSH(&l->context->module, *table, address);
    }
    ARRAY_EACH (i, usage->users) {
        uint32_t user = usage->users.items[i];
        if (functions[user].is_reached &&
            !convention_is_entry(l->plan->module->functions.items[user]->convention))
            l->plan->needs[user].inputs |= 1U << INPUT_LDS_KERNEL_ID;
    }
}

static size_t length_beyond(size_t length, String stem, String name)
{
    return string_starts_with(name, stem) ? MAX(length, name.length + 1) : length;
}

/* A name that is longer than every other with its stem. */
static String table_name(Context *c, const IrModule *module)
{
    const String stem = STRING("lds.offset.table");
    size_t length = stem.length;
    ARRAY_EACH (i, module->functions)
        length = length_beyond(length, stem, module->functions.items[i]->symbol.name);
    ARRAY_EACH (i, module->globals)
        length = length_beyond(length, stem, module->globals.items[i]->symbol.name);
    Text name = {.arena = &c->module};
    text_string(&name, stem);
    while (name.length < length)
        text_char(&name, '_');
    return text_view(&name);
}

static void number_kernels(const Layout *l)
{
    uint32_t count = 0;
    ARRAY_EACH (owner, l->plan->module->functions) {
        bool needs_id = false;
        ARRAY_EACH (i, l->reach.reachable[owner])
            needs_id |= l->plan->lds.variables[l->reach.reachable[owner].items[i]].method == LDS_BY_TABLE;
        if (needs_id)
            l->plan->lds.functions[owner].kernel_id = count++;
    }
}

static void build_table(const Layout *l)
{
    ModulePlan *plan = l->plan;
    IndexArray table = {0};
    number_kernels(l);
    ARRAY_EACH (i, plan->module->globals)
        if (plan->lds.variables[i].method == LDS_BY_TABLE)
            add_to_table(l, &l->reach.usages[i], &table);
    if (!table.count)
        return;
    Symbol symbol = {table_name(l->context, plan->module),
                     SYMBOL_CONSTANT,
                     LINKAGE_INTERNAL,
                     .defined = true,
                     .size = table.count * sizeof *table.items,
                     .align = sizeof *table.items,
                     .bytes = (const uint8_t *)table.items};
    plan->lds.table_symbol = plan->machine->symbols.count;
    ARRAY_PUSH(&l->context->module, plan->machine->symbols, symbol);
}

void plan_lds(Context *c, ModulePlan *plan, const IndexArray *callers)
{
    const IrModule *module = plan->module;
    plan->lds.variables = ARENA_ARRAY(&c->module, LdsVariable, module->globals.count);
    plan->lds.functions =
        ARENA_ARRAY(&c->module, LdsFunction, module->functions.count + 1); /* and unknown code */
    bool has_lds = false;
    ARRAY_EACH (i, module->globals)
        has_lds |= module->globals.items[i]->space == SPACE_LDS;
    if (!has_lds)
        return;

    find_variables_for_loader(plan);
    Layout l = {c, plan, lds_find_reach(c, plan, callers)};
    place_absolute_and_pinned(&l);
    ARRAY_EACH (owner, module->functions)
        place_static(&l, owner);
    place_dynamic(&l);
    ARRAY_EACH (owner, module->functions) {
        LdsFunction *function = &plan->lds.functions[owner];
        if (function->places.count > 1)
            qsort(function->places.items, function->places.count, sizeof(LdsPlace), compare_places);
    }
    ARRAY_EACH (i, module->globals)
        if (!is_for_loader(&l, &l.reach.usages[i]))
            plan->lds.variables[i] = choose_method(&l, &l.reach.usages[i]);
    build_table(&l);
}

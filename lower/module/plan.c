/* The module's *plan*: what must be settled for all its functions together before any is selected. That is
 * their symbols, who calls whom, where LDS variables lie, and which inputs each function needs.
 *
 * An *input* is a value that the hardware gives a kernel, such as a work-item's id. A kernel gets only those
 * that it asks for, and hands them down to its callees. So needs flow up the call graph, by a worklist, until
 * nothing changes. They are found from the code and never from attributes, which optimised IR gets wrong. */
#include "lower/module/plan.h"

#include "lower/calls.h"
#include "lower/float_mode.h"
#include "lower/lanes.h"
#include "lower/lower.h"
#include "object/document.h"
#include "object/metadata.h"
#include "object/stages.h"

enum { HARDWARE_INPUTS = (1 << INPUT_COUNT) - 1, ALL_INPUTS = HARDWARE_INPUTS | 1 << INPUT_LDS_KERNEL_ID };

/* As in llc, where a callee and the declarations of it must therefore decline the same. */
unsigned plan_freed_inputs(const ModulePlan *plan, const IrFunction *function)
{
    static const struct {
        Input input;
        uint32_t attributes;
    } rows[] = {
        {INPUT_DISPATCH_POINTER, IR_NO_DISPATCH_PTR},
        {INPUT_QUEUE_POINTER, IR_NO_QUEUE_PTR},
        {INPUT_ARGUMENT_POINTER, IR_NO_IMPLICITARG_PTR},
        {INPUT_DISPATCH_ID, IR_NO_DISPATCH_ID},
        {INPUT_GROUP_X, IR_NO_WORKGROUP_ID_X | IR_NO_CLUSTER_ID_X},
        {INPUT_GROUP_Y, IR_NO_WORKGROUP_ID_Y | IR_NO_CLUSTER_ID_Y},
        {INPUT_GROUP_Z, IR_NO_WORKGROUP_ID_Z | IR_NO_CLUSTER_ID_Z},
        {INPUT_LDS_KERNEL_ID, IR_NO_LDS_KERNEL_ID},
    };
    if (!function->declined_inputs || !conventions[function->convention].passes_inputs)
        return 0;
    bool has_inreg = false;
    ARRAY_EACH (i, function->parameters)
        has_inreg |= (function->parameters.items[i].attributes & IR_INREG) != 0;
    unsigned freed = 0;
    for (size_t i = 0; has_inreg && i < COUNT_OF(rows); i++)
        if ((function->declined_inputs & rows[i].attributes) == rows[i].attributes)
            freed |= 1U << rows[i].input;
    return freed & ~(unsigned)plan->needs[function->symbol.index].inputs;
}

unsigned plan_inputs(const ModulePlan *plan, const IrFunction *function)
{
    const Needs *needs = &plan->needs[function->symbol.index];
    if (!needs->reaches_unknown_code || !plan_has_inputs(function))
        return needs->inputs;
    return ALL_INPUTS & ~plan_freed_inputs(plan, function);
}

/* ---- What each function needs ---- */

/* False unless the indices are constants. */
static bool add_constant_offset(const IrValue *address, uint64_t *offset)
{
    const IrType *type = address->memory.type;
    for (uint32_t i = 1; i < address->operand_count; i++) {
        if (address->operands[i]->op != IR_CONSTANT)
            return false;
        uint64_t index = (uint64_t)address->operands[i]->bits;
        if (i == 1) { /* the first index steps over whole objects, and the others go into one */
            *offset += index * type->size;
        } else {
            *offset += ir_type_member_offset(type, index);
            type = ir_type_member(type, index);
        }
    }
    return true;
}

/* The RuntimeServices of the hidden arguments that a load plainly reads. */
static unsigned services_loaded(const Target *target, const IrValue *load)
{
    enum { MOST_STEPS = 4 };
    const IrValue *pointer = load->operands[0];
    uint64_t offset = 0;
    for (unsigned step = 0; step < MOST_STEPS && pointer->op == IR_GETELEMENTPTR; step++) {
        if (!add_constant_offset(pointer, &offset))
            return 0;
        pointer = pointer->operands[0];
    }
    if (pointer->op != IR_INTRINSIC || pointer->intrinsic != IR_amdgcn_implicitarg_ptr)
        return 0;
    return metadata_services_at(target, offset, load->type->store_size);
}

/* A caller's calls are all added together, so a repeat is at the end of the list. */
static void add_call(Context *c, ModulePlan *plan, uint32_t caller, uint32_t callee)
{
    IndexArray *callers = &plan->callers[callee];
    if (callers->count && ARRAY_LAST(*callers) == caller)
        return;
    ARRAY_PUSH(&c->module, *callers, caller);
    ARRAY_PUSH(&c->module, plan->machine->symbols.items[caller].callees, callee);
}

void plan_find_needs(Context *c, ModulePlan *plan, IrFunction *function)
{
    uint32_t index = function->symbol.index;
    Needs *needs = &plan->needs[index];
    plan->machine->symbols.items[index].has_dynamic_stack = function->has_dynamic_stack;
    ARRAY_EACH (b, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            if (value->op == IR_CALL)
                add_call(c, plan, index, value->callee->symbol.index);
            else if (value->op == IR_INTRINSIC)
                needs->inputs |= lower_intrinsic_inputs(value->intrinsic);
            else if (value->op == IR_LOAD && value->operands[0]->type->space == SPACE_CONSTANT)
                needs->services |= (uint8_t)services_loaded(&plan->machine->target, value);
            if (value->op == IR_INTRINSIC && lower_switches_lanes(value->intrinsic))
                function->switches_lanes = true;
            if (lower_may_apply(value))
                plan->may_need_lowering[index] = true;
            if (lower_concerns_mode(value))
                plan->machine->symbols.items[index].changes_mode = true;
        }
    }
}

/* Returns whether the caller needs more than it did. */
static bool add_needs(Needs *caller, const Needs *callee)
{
    Needs before = *caller;
    caller->inputs |= callee->inputs;
    caller->services |= callee->services;
    caller->reaches_unknown_code |= callee->reaches_unknown_code;
    return caller->inputs != before.inputs || caller->services != before.services ||
           caller->reaches_unknown_code != before.reaches_unknown_code;
}

void plan_pass_needs_to_callers(Context *c, ModulePlan *plan)
{
    const IndexArray *callers = plan->callers;
    IndexArray work = {0};
    ARRAY_EACH (i, plan->module->functions) {
        const IrFunction *function = plan->module->functions.items[i];
        plan->needs[i].reaches_unknown_code = callers[i].count && plan_is_unknown(function);
        if (!plan_has_inputs(function))
            plan->needs[i] = (Needs){0};
        ARRAY_PUSH(&c->scratch, work, i);
    }
    while (work.count) {
        uint32_t callee = ARRAY_POP(work);
        ARRAY_EACH (i, callers[callee]) {
            uint32_t caller = callers[callee].items[i];
            if (plan_has_inputs(plan->module->functions.items[caller]) &&
                add_needs(&plan->needs[caller], &plan->needs[callee]))
                ARRAY_PUSH(&c->scratch, work, caller);
        }
    }
}

void plan_entry_point(Context *c, ModulePlan *plan, IrFunction *function)
{
    uint32_t index = function->symbol.index;
    if (!plan_has_inputs(function))
        plan->needs[index] = (Needs){0};
    if (function->convention == CONVENTION_KERNEL)
        plan->machine->symbols.items[index].kernel = plan_kernel(c, plan, function);
}

/* ---- Lowering, which most functions have no need of ---- */

/* This comes first, so that helper lanes stay out of the loops that the next passes add. */
void plan_guard_helper_lanes(Context *c, ModulePlan *plan, IrFunction *function)
{
    if (plan->may_need_lowering[function->symbol.index] || function->switches_lanes)
        lower_whole_quad(c, function);
}

void plan_expand_atomics(Context *c, ModulePlan *plan, IrFunction *function)
{
    if (plan->may_need_lowering[function->symbol.index])
        lower_atomics(c, &plan->machine->target, function);
}

void plan_expand_transfers(Context *c, ModulePlan *plan, IrFunction *function)
{
    if (plan->may_need_lowering[function->symbol.index])
        lower_transfers(c, &plan->machine->target, function);
}

void plan_expand_remainders(Context *c, ModulePlan *plan, IrFunction *function)
{
    if (plan->may_need_lowering[function->symbol.index])
        lower_remainders(c, &plan->machine->target, function);
}

/* ---- The module ---- */

/* Every definition of an _odr function does the same, but another module's may need other registers, stack
 * and inputs, and has that module's LDS addresses. So calls from this module stay with the one that it has.
 */
static bool binds_locally(const IrFunction *function)
{
    return function->symbol.is_odr && ir_is_defined(function) && !convention_is_entry(function->convention);
}

static Symbol function_symbol(Context *c, const Target *target, const IrFunction *function)
{
    static const ModeBit mode_bits[] = {
        [IR_UNSTATED] = MODE_BIT_USUAL, [IR_OFF] = MODE_BIT_OFF, [IR_ON] = MODE_BIT_ON};
    if (function->reserved_lds > target_lds_limit(target))
        diag_fail(c, DIAG_UNSUPPORTED, function->symbol.location,
                  "\"amdgpu-lds-size\" asks for %u bytes of LDS; the hardware has %u", function->reserved_lds,
                  target_lds_limit(target));
    return (Symbol){.name = function->symbol.name,
                    .kind = SYMBOL_FUNCTION,
                    .linkage = function->symbol.linkage,
                    .visibility = function->symbol.visibility,
                    .defined = ir_is_defined(function),
                    .section = function->symbol.section,
                    .location = function->symbol.location,
                    .align = function->align,
                    .convention = function->convention,
                    .is_replaceable = ir_is_replaceable(&function->symbol),
                    .is_bound_locally = binds_locally(function),
                    .has_git_address_high =
                        function->git_address_high.is_given && function->git_address_high.value != UINT32_MAX,
                    .git_address_high = function->git_address_high.value,
                    .max_waves = function->max_waves,
                    .lds_size = function->reserved_lds,
                    .float_mode = function->float_mode,
                    .ieee_mode = mode_bits[function->ieee_mode],
                    .dx10_clamp = mode_bits[function->dx10_clamp]};
}

static void keep_front_end_notes(Context *c, const IrModule *module, MirModule *machine)
{
    ARRAY_EACH (i, module->printf_formats)
        ARRAY_PUSH(&c->module, machine->front_end.printf_formats, module->printf_formats.items[i]);
    if (machine->target.system != SYSTEM_PAL)
        return;
    const IrPalMetadata *pal = &module->pal;
    if (pal->registers.count && !pal->message_pack.length)
        diag_fail(c, DIAG_UNSUPPORTED, pal->location,
                  "PAL's old list of registers is not written; give !amdgpu.pal.metadata.msgpack");
    if (!document_read(&c->scratch, pal->message_pack))
        diag_fail(
            c, DIAG_UNSUPPORTED, pal->location,
            "PAL's metadata must be one MessagePack map of maps, arrays, strings, integers and booleans");
    machine->front_end.pal_metadata = pal->message_pack;
}

void plan_symbols(Context *c, ModulePlan *plan)
{
    const IrModule *module = plan->module;
    plan->needs = ARENA_ARRAY(&c->module, Needs, module->functions.count);
    plan->callers = ARENA_ARRAY(&c->module, IndexArray, module->functions.count);
    plan->may_need_lowering = ARENA_ARRAY(&c->module, bool, module->functions.count);
    uint32_t count = module->functions.count + module->globals.count;
    SymbolArray *symbols = &plan->machine->symbols;
    symbols->items = ARENA_ARRAY(&c->module, Symbol, count);
    symbols->count = count;
    symbols->capacity = count;
    ARRAY_EACH (i, module->functions)
        symbols->items[i] = function_symbol(c, &plan->machine->target, module->functions.items[i]);
}

void plan_place_lds(Context *c, ModulePlan *plan)
{
    plan_calls_through_pointers(c, plan);
    plan_lds(c, plan, plan->callers);
}

/* Any shader may turn out to spill, and so to need them. An object lists only the symbols that it uses. */
static void declare_scratch_symbols(Context *c, ModulePlan *plan)
{
    const Target *target = &plan->machine->target;
    if (target->system != SYSTEM_NONE || !target_has(target, FEATURE_SCRATCH_SET_UP))
        return;
    bool has_shader = false;
    ARRAY_EACH (i, plan->module->functions)
        has_shader |= convention_is_shader(plan->module->functions.items[i]->convention);
    const char *names[] = {SCRATCH_BASE_LOW_SYMBOL, SCRATCH_BASE_HIGH_SYMBOL};
    for (size_t i = 0; has_shader && i < COUNT_OF(names); i++) {
        bool is_declared = false;
        ARRAY_EACH (k, plan->machine->symbols)
            is_declared |= string_equal(plan->machine->symbols.items[k].name, string_from(names[i]));
        Symbol symbol = {.name = string_from(names[i]), .kind = SYMBOL_CONSTANT, .location = NO_LOCATION};
        if (!is_declared)
            ARRAY_PUSH(&c->module, plan->machine->symbols, symbol);
    }
}

void plan_data(Context *c, ModulePlan *plan)
{
    plan_variables(c, plan);
    declare_scratch_symbols(c, plan);
    plan_aliases(plan);
    keep_front_end_notes(c, plan->module, plan->machine);
}

ModulePlan *plan_new(Context *c, IrModule *module, MirModule *machine)
{
    ModulePlan *plan = ARENA_NEW(&c->module, ModulePlan);
    plan->module = module;
    plan->machine = machine;
    return plan;
}

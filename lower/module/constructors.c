/* Constructors and destructors, as llc lowers them. Their addresses go into the sections .init_array and
 * .fini_array, which a linker joins in order of priority and brackets with two symbols. A kernel that the
 * runtime launches once, with one work-item, calls all that lies between those:
 *
 *     amdgcn.device.init:   for (p = __init_array_start; p != __init_array_end; p++) (*p)();
 *     amdgcn.device.fini:   for (p = __fini_array_end; p != __fini_array_start;) (*--p)();
 *
 * Every object has the same kernel, and the linker keeps one. */
#include "ir/calls.h"
#include "lower/calls.h"
#include "lower/editor.h"

typedef struct {
    const char *word; /* in the names of its sections, symbols and kernel */
    IrKernelKind kind;
    bool runs_backwards;
} Phase;

static const Phase initialization = {"init", IR_KERNEL_INIT, false};
static const Phase finalization = {"fini", IR_KERNEL_FINI, true};

static String name_of(Context *c, const char *before, const Phase *phase, const char *after)
{
    Text name = {.arena = &c->module};
    text_format(&name, "%s%s%s", before, phase->word, after);
    return text_view(&name);
}

/* ---- Variables ---- */

static IrGlobal *find_variable(const IrModule *module, String name)
{
    ARRAY_EACH (i, module->globals)
        if (string_equal(module->globals.items[i]->symbol.name, name))
            return module->globals.items[i];
    return NULL;
}

static IrGlobal *add_array(Context *c, IrModule *module, String name, uint32_t length, Location location)
{
    IrGlobal *array = ARENA_NEW(&c->module, IrGlobal);
    array->symbol = (IrSymbol){.name = name, .location = location, .index = module->globals.count};
    array->type = ir_type_array(module, ir_type_pointer(module, SPACE_FLAT), length);
    array->space = SPACE_GLOBAL;
    array->align = array->type->align;
    array->is_constant = true;
    array->address = ir_new_value(&c->module, IR_GLOBAL, ir_type_pointer(module, SPACE_GLOBAL), 0);
    array->address->global = array;
    ARRAY_PUSH(&c->module, module->globals, array);
    return array;
}

/* For `count` constructors of one priority. */
static void add_section(Context *c, IrModule *module, const Phase *phase, const IrConstructor *first,
                        uint32_t count)
{
    Text suffix = {.arena = &c->module};
    text_put(&suffix, "_array");
    if (first->priority != IR_USUAL_PRIORITY)
        text_format(&suffix, ".%u", first->priority);
    const char *ending = text_terminated(&suffix);
    /* The module cannot have a symbol of this name, because LLVM reserves its start. */
    IrGlobal *array =
        add_array(c, module, name_of(c, "llvm.", phase, ending), count, first->function->location);
    array->symbol.linkage = LINKAGE_INTERNAL;
    array->symbol.dso_local = true;
    array->symbol.section = name_of(c, ".", phase, ending);
    array->initializer = ir_new_value(&c->module, IR_AGGREGATE, array->type, count);
    for (uint32_t i = 0; i < count; i++)
        array->initializer->operands[i] = first[i].function;
}

static void add_sections(Context *c, IrModule *module, const Phase *phase, IrConstructorArray list)
{
    uint32_t first = 0;
    for (uint32_t end = 1; end <= list.count; end++) {
        if (end < list.count && list.items[end].priority == list.items[first].priority)
            continue;
        add_section(c, module, phase, &list.items[first], end - first);
        first = end;
    }
}

/* The address of a symbol that the linker defines. */
static IrValue *bound(Context *c, IrModule *module, String name, Location location)
{
    IrGlobal *array = find_variable(module, name);
    if (!array)
        array = add_array(c, module, name, 0, location);
    if (array->space != SPACE_GLOBAL)
        diag_fail(c, DIAG_UNSUPPORTED, array->symbol.location,
                  "'@%.*s' bounds the list of constructors, so it must be in address space 1",
                  STRING_ARGUMENTS(name));
    return array->address;
}

/* ---- The kernel ---- */

static bool has_function(const IrModule *module, String name)
{
    ARRAY_EACH (i, module->functions)
        if (string_equal(module->functions.items[i]->symbol.name, name))
            return true;
    return false;
}

static IrFunction *add_kernel(Context *c, IrModule *module, const Phase *phase, String name,
                              Location location)
{
    IrFunction *kernel = ARENA_NEW(&c->module, IrFunction);
    kernel->symbol = (IrSymbol){
        .name = name, .location = location, .index = module->functions.count, LINKAGE_WEAK, .is_odr = true};
    kernel->module = module;
    kernel->arena = &c->module;
    kernel->convention = CONVENTION_KERNEL;
    kernel->result.type = module->void_type;
    kernel->min_group_size = 1;
    kernel->max_group_size = 1;
    kernel->kernel_kind = phase->kind;
    ARRAY_PUSH(&c->module, module->functions, kernel);
    return kernel;
}

static IrValue *step(Editor *e, IrValue *entry, int64_t count)
{
    IrValue *moved = EDIT(GETELEMENTPTR, entry->type, entry, NUMBER(e->module->i64, count));
    moved->memory.type = ir_type_pointer(e->module, SPACE_FLAT);
    return moved;
}

static void call_entry(Editor *e, IrValue *entry)
{
    IrValue *pointer = EDIT(LOAD, ir_type_pointer(e->module, SPACE_FLAT), entry);
    pointer->memory.type = pointer->type;
    pointer->memory.align = pointer->type->align;
    pointer->memory.scope = SCOPE_SYSTEM;
    EDIT(CALL, e->module->void_type, pointer)->callee = ir_any_callee(e->module);
}

/* The list holds at least this module's own, so the loop needs no test before its first trip. */
static void write_loop(IrFunction *kernel, const Phase *phase, IrValue *start, IrValue *end)
{
    Location location = kernel->symbol.location;
    IrValue *ret = ir_new_instruction(kernel, IR_RET, kernel->module->void_type, location, 0, NULL);
    Editor editor = edit_begin(kernel, ir_insert(ir_new_block(kernel, STRING("entry"), location), NULL, ret));
    Editor *e = &editor;
    bool backwards = phase->runs_backwards;
    IrValue *position = edit_open_loop(e, "call", backwards ? end : start);
    IrValue *next = step(e, position, backwards ? -1 : 1);
    call_entry(e, backwards ? next : position);
    edit_close_loop(e, position, next, EDIT_COMPARE(IR_EQ, next, backwards ? start : end));
    edit_branch(e, NULL, e->rest, NULL);
    ir_link_blocks(kernel);
}

/* HIP lists a kernel, which cannot be called. An internal one becomes a function. Any other is left to the
 * runtime, which launches every kernel of the phase's kind. */
static void settle_kernels(Context *c, const Phase *phase, IrConstructorArray *list)
{
    uint32_t kept = 0;
    ARRAY_EACH (i, *list) {
        const IrValue *entry = list->items[i].function;
        IrFunction *function = entry->op == IR_FUNCTION ? entry->callee : NULL;
        if (function && convention_is_entry(function->convention)) {
            if (function->convention != CONVENTION_KERNEL || function->kernel_kind != phase->kind ||
                function->parameters.count)
                diag_fail(c, DIAG_UNSUPPORTED, entry->location,
                          "'@%.*s' cannot be called, so it must be a kernel with no parameters and the "
                          "attribute \"device-%s\"",
                          STRING_ARGUMENTS(function->symbol.name), phase->word);
            if (function->symbol.linkage != LINKAGE_INTERNAL)
                continue;
            function->convention = CONVENTION_C;
            function->kernel_kind = IR_KERNEL_NORMAL;
        }
        list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

static void lower_phase(Context *c, IrModule *module, const Phase *phase, IrConstructorArray *list)
{
    settle_kernels(c, phase, list);
    if (!list->count)
        return;
    const IrValue *first = list->items[0].function;
    Location location = first->location;
    add_sections(c, module, phase, *list);
    list->count = 0;
    String name = name_of(c, "amdgcn.device.", phase, "");
    if (has_function(module, name)) /* LLVM has written it already */
        return;
    if (find_variable(module, name))
        diag_fail(c, DIAG_UNSUPPORTED, find_variable(module, name)->symbol.location,
                  "'@%.*s' is the name of the kernel that runs constructors", STRING_ARGUMENTS(name));
    IrValue *start = bound(c, module, name_of(c, "__", phase, "_array_start"), location);
    IrValue *end = bound(c, module, name_of(c, "__", phase, "_array_end"), location);
    IrFunction *kernel = add_kernel(c, module, phase, name, location);
    if (first->op == IR_FUNCTION) /* a call does not set the mode */
        kernel->float_mode = first->callee->float_mode;
    write_loop(kernel, phase, start, end);
}

void lower_constructors(Context *c, ModulePlan *plan)
{
    lower_phase(c, plan->module, &initialization, &plan->module->constructors);
    lower_phase(c, plan->module, &finalization, &plan->module->destructors);
}

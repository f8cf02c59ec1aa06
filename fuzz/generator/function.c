/* Functions: their signatures, and how they find their work-item's memory. */
#include "fuzz/generator/callees.h"
#include "fuzz/generator/lane_modes.h"

/* ---- Signatures ---- */

IrFunction *add_function(Generator *g, String name, CallingConvention convention)
{
    IrFunction *function = ARENA_NEW(g->arena, IrFunction);
    *function = (IrFunction){{name, .index = g->module->functions.count}, g->module, g->arena, convention};
    function->result.type = g->module->void_type;
    function->max_group_size = 1024;
    choose_attributes(g, function);
    ARRAY_PUSH(g->arena, g->module->functions, function);
    return function;
}

static void begin_function(Generator *g, String name, CallingConvention convention, unsigned size)
{
    IrFunction *function = add_function(g, name, convention);
    Body *body = g->body = ARENA_NEW(g->arena, Body);
    body->function = function;
    plan_graph(g, &body->graph, 1 + below(g, size / 2 + 2));
    for (unsigned i = 0; i < body->graph.node_count; i++)
        ir_new_block(function, (String){0}, NO_LOCATION);
    body->block = function->blocks.items[0];
    body->may_converge = !body->graph.is_irreducible;
    g->forbidden = LOOSE;
}

static IrValue *add_parameter(Generator *g, const IrType *type, uint32_t attributes)
{
    IrFunction *function = g->body->function;
    IrValue *value = ir_new_value(g->arena, IR_ARGUMENT, type, 0);
    value->id = function->value_count++;
    ARRAY_PUSH(g->arena, function->parameters, (IrParameter){type, .attributes = attributes, .value = value});
    bool is_uniform = function->convention == CONVENTION_KERNEL || attributes & IR_INREG;
    return with_traits(g, value, is_uniform ? 0 : DIVERGENT);
}

static IrValue *add_pointer_parameter(Generator *g, AddressSpace space, uint32_t attributes,
                                      const IrType *pointee)
{
    IrValue *value = add_parameter(g, ir_type_pointer(g->module, space), attributes);
    ARRAY_LAST(g->body->function->parameters).pointee = pointee;
    ARRAY_LAST(g->body->function->parameters).align = pointee ? WINDOW_ALIGNMENT : 0;
    return value;
}

static uint32_t any_extension(Generator *g, const IrType *type)
{
    bool is_narrow = type->kind == IR_TYPE_INTEGER && type->bits < 32;
    return is_narrow && !convention_is_shader(g->body->function->convention)
               ? ONE_OF(g, uint32_t, 0, IR_ZEROEXT, IR_SIGNEXT)
               : 0;
}

/* Shaders exchange whole registers with the hardware and the driver. */
static const IrType *register_type(Generator *g)
{
    const IrType *type = any_scalar_type(g);
    if (type->bits < 16 || type->bits > 64 || !bits_is_power_of_two(type->bits))
        type = g->module->i32;
    uint32_t length = ANY_ITEM(g, g->lengths);
    return shaped(g, type, length <= 4 ? length : 0);
}

static const IrType *any_result_type(Generator *g, bool is_shader)
{
    const IrType *fields[40];
    if (chance(g, is_shader ? 15 : 40))
        return chance(g, 35) || is_shader ? g->module->void_type : g->module->i32;
    if (!has(g, WITH_SIGNATURES) && (!is_shader || chance(g, 60)))
        return is_shader ? register_type(g) : any_type(g);
    uint32_t count = 1 + below(g, has(g, WITH_SIGNATURES) && !is_shader ? COUNT_OF(fields) : 5);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = is_shader ? register_type(g) : any_scalar_type(g);
    return ir_type_struct(g->module, fields, count, false);
}

static void add_values_and_result(Generator *g, unsigned inreg_percent)
{
    IrFunction *function = g->body->function;
    bool is_shader = convention_is_shader(function->convention),
         is_kernel = function->convention == CONVENTION_KERNEL;
    bool is_long = has(g, WITH_SIGNATURES) && chance(g, 70);
    unsigned count = is_long ? 8 + below(g, is_shader ? 8 : 36) : 2 + below(g, 4), sgprs = 0;
    for (unsigned i = 0; i < count; i++) {
        const IrType *type = chance(g, 25) ? g->module->i32 : is_shader ? register_type(g) : any_type(g);
        uint32_t attributes = any_extension(g, type);
        if (!is_kernel && chance(g, inreg_percent) && (!is_shader || (sgprs += 1 + type->size / 4) < 32))
            attributes |= IR_INREG;
        offer(g, add_parameter(g, type, attributes));
    }
    if (!is_kernel && !(function->parameters.items[0].attributes & IR_SRET)) {
        function->result.type = any_result_type(g, is_shader);
        function->result.attributes = any_extension(g, function->result.type);
    }
}

static CallingConvention any_callable_convention(Generator *g)
{
    if (is_graphics(g))
        return CONVENTION_GFX;
    return chance(g, 75) ? CONVENTION_C : CONVENTION_FAST;
}

/* ---- Work-items ---- */

/* The interpreter follows a helper lane only while it mirrors a live one, which mbcnt would end. So the
 * number comes from an invented pointer, which lies 4 KiB further on in each lane. */
static IrValue *lane_number_among_helpers(Generator *g)
{
    IrValue *pointer = add_pointer_parameter(g, SPACE_GLOBAL, 0, NULL);
    return BUILD(g, "(and (lshr (add (ptrtoint:i32 x) #2048) #12) #63)", pointer);
}

static IrValue *lane_number(Generator *g)
{
    if (has(g, WITH_DERIVATIVES))
        return lane_number_among_helpers(g);
    IrValue *low = build_with(g, "(amdgcn.mbcnt.lo i32#-1 #0)", 0, NULL);
    return g->target->wave_size == 64 ? BUILD(g, "(amdgcn.mbcnt.hi i32#-1 x)", low) : low;
}

/* A work-item that is alone owns memory at uniform addresses, where scalar loads tempt the compiler. */
static IrValue *item_number(Generator *g)
{
    if (g->group_size[0] * g->group_size[1] * g->group_size[2] == 1)
        return int32(g, 0);
    static const IrIntrinsic ids[] = {IR_amdgcn_workitem_id_x, IR_amdgcn_workitem_id_y,
                                      IR_amdgcn_workitem_id_z};
    IrValue *item = emit_intrinsic(g, ids[0], g->module->i32, 0, NULL);
    for (uint32_t axis = 1, scale = g->group_size[0]; axis < 3; scale *= g->group_size[axis++])
        if (g->group_size[axis] > 1)
            item = BUILD(g, "(add (mul y z) x)", item, emit_intrinsic(g, ids[axis], g->module->i32, 0, NULL),
                         int32(g, scale));
    return item;
}

/* A launch has one group along an axis whose id the kernel does not read, and otherwise at most two. */
static IrValue *global_item_number(Generator *g, IrValue *item)
{
    if (!has(g, WITH_LAUNCH))
        return item;
    return BUILD(g,
                 "(add x (mul (or (or (amdgcn.workgroup.id.x:i32) (shl (amdgcn.workgroup.id.y:i32) #1)) "
                 "(shl (amdgcn.workgroup.id.z:i32) #2)) y))",
                 item, int32(g, MAX_ITEMS));
}

/* ---- Callees ---- */

static void add_callees_pointers(Generator *g, bool has_output)
{
    if (has(g, WITH_BY_ADDRESS) && chance(g, 40))
        offer(g, add_pointer_parameter(g, SPACE_PRIVATE, IR_SRET, window_type(g)));
    if (has_output)
        g->body->output = add_pointer_parameter(g, SPACE_GLOBAL, 0, NULL);
    if (chance(g, 40)) {
        AddressSpace space =
            has(g, WITH_FLAT) ? SPACE_FLAT : ONE_OF(g, AddressSpace, SPACE_GLOBAL, SPACE_PRIVATE);
        offer(g, add_pointer_parameter(g, space, 0, NULL));
    }
    if (has(g, WITH_BY_ADDRESS) && chance(g, 60))
        offer(g, add_pointer_parameter(g, SPACE_PRIVATE, IR_BYVAL, window_type(g)));
}

/* The runtime invents its results, and checks its arguments. */
void declare_callee(Generator *g)
{
    g->body = ARENA_NEW(g->arena, Body);
    IrFunction *function = g->body->function =
        add_function(g, STRING("external"), any_callable_convention(g));
    add_callees_pointers(g, false);
    add_values_and_result(g, 20);
    TypeArray variable_arguments = choose_variable_arguments(g);
    ARRAY_PUSH(g->arena, g->callees, (Callee){function, .variable_arguments = variable_arguments});
}

void add_callee(Generator *g, unsigned size)
{
    Text name = {.arena = g->arena};
    text_format(&name, "callee%u", g->callees.count);
    begin_function(g, text_view(&name), any_callable_convention(g), size);
    Body *body = g->body;
    IrFunction *function = body->function;
    choose_callee_linkage(g, &function->symbol);
    function->always_inline = chance(g, 15);
    function->no_inline = !function->always_inline;
    /* Among helper lanes, a shader's callees can compute results or write memory, but not both. */
    bool is_pure = has(g, WITH_DERIVATIVES) && chance(g, 60);
    if (has(g, WITH_DERIVATIVES) && g->callees.count)
        is_pure = !ARRAY_LAST(g->callees).output;
    if (!has(g, WITH_DERIVATIVES))
        add_callees_pointers(g, true);
    else if (!is_pure)
        body->output = add_pointer_parameter(g, SPACE_GLOBAL, 0, NULL);
    if (has(g, WITH_RECURSION) && chance(g, 75))
        begin_recursion(g, add_parameter(g, g->module->i32, 0));
    /* A waterfall calls it with some of the lanes at a time. */
    body->may_converge &= chance(g, 50);
    add_values_and_result(g, body->may_converge ? 0 : 35);
    TypeArray variable_arguments = choose_variable_arguments(g);
    read_variable_arguments(g, variable_arguments);
    if (has(g, WITH_DERIVATIVES))
        function->result = (IrParameter){is_pure ? g->module->i32 : g->module->void_type};
    if (has(g, WITH_LDS) && chance(g, has(g, WITH_SEVERAL_KERNELS) ? 85 : 50))
        body->item = item_number(g);
    open_windows(g);
    fill_blocks(g, size);
    observe_values(g);
    finish_recursion(g);
    ARRAY_PUSH(g->arena, g->callees,
               (Callee){function, body->output, body->recursion.depth, body->output_size, body->shared_lds,
                        body->is_convergent, variable_arguments});
}

/* ---- The function under test ---- */

static void add_memory_parameters(Generator *g)
{
    Body *body = g->body;
    bool is_kernel = g->convention == CONVENTION_KERNEL, has_buffers = has(g, WITH_BUFFERS);
    uint32_t uniform = is_kernel ? 0 : IR_INREG, apart = is_kernel && chance(g, 50) ? IR_NOALIAS : 0;
    bool may_diverge = !convention_is_entry(g->convention) && chance(g, 40);
    body->shared = add_pointer_parameter(g, SPACE_GLOBAL, (may_diverge ? 0 : uniform) | apart, NULL);
    if (has(g, WITH_GLOBAL) || has_buffers)
        body->data = add_pointer_parameter(g, SPACE_GLOBAL, uniform | apart, NULL);
    if (has(g, WITH_CONSTANT) || has(g, WITH_ADDRESSES) || has_buffers)
        body->table = with_traits(g,
                                  add_pointer_parameter(g, chance(g, 60) ? SPACE_CONSTANT : SPACE_GLOBAL,
                                                        uniform | (apart ? apart | IR_READONLY : 0), NULL),
                                  READ_ONLY);
    if (has(g, WITH_BY_ADDRESS) && is_kernel)
        offer(g,
              with_traits(g, add_pointer_parameter(g, SPACE_CONSTANT, IR_BYREF, window_type(g)), READ_ONLY));
}

/* The hardware can load only a run of arguments from the first on. */
static void preload_arguments(Generator *g, IrFunction *kernel)
{
    uint32_t count = 1 + below(g, kernel->parameters.count);
    for (uint32_t i = 0; i < count && !kernel->parameters.items[i].pointee; i++)
        kernel->parameters.items[i].attributes |= IR_INREG;
}

void add_function_under_test(Generator *g, String name, unsigned size)
{
    begin_function(g, name, g->convention, size);
    Body *body = g->body;
    IrFunction *function = body->function;
    bool is_kernel = g->convention == CONVENTION_KERNEL;
    if (is_kernel) {
        function->max_group_size = g->group_size[0] * g->group_size[1] * g->group_size[2];
        if (has(g, WITH_LAUNCH) || has(g, WITH_MATRIX) || chance(g, 50))
            memcpy(function->required_group_size, g->group_size, sizeof g->group_size);
    }
    add_memory_parameters(g);
    add_values_and_result(g, 40);
    if (is_kernel && has(g, WITH_PRELOAD))
        preload_arguments(g, function);
    add_initial_exec(g);
    body->item = is_kernel ? item_number(g) : lane_number(g);
    body->global_item = is_kernel ? global_item_number(g, body->item) : body->item;
    offer(g, is_kernel ? BUILD(g, "(xor (mul x #0x9e3779b1) _)", body->item) : body->item);

    /* The results of each work-item follow the bytes that all share. Their size is known only at the end. */
    IrValue *stride = int32(g, 0);
    body->output = BUILD(g, "(offset x (mul y z))", body->shared, body->global_item, stride);
    body->output_size = has(g, WITH_ATOMICS) ? SHARED_BYTES : 0;
    if (has(g, WITH_FAR_DATA)) /* just short of where an offset no longer fits its field */
        body->output_size +=
            ONE_OF(g, uint32_t, 1 << 11, 1 << 12, 1 << 13, 1 << 16, 1 << 20) - SHARED_BYTES - 16;
    open_windows(g);
    fill_blocks(g, size);
    observe_values(g);
    stride->bits = bits_align(body->output_size, WINDOW_ALIGNMENT);
}

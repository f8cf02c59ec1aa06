/* What a runtime must know to launch a kernel: its arguments, its inputs and its bounds. */
#include "lower/module/plan.h"

#include "object/metadata.h"

enum { MAX_KERNEL_ARGUMENTS_SIZE = 1 << 19 };

/* With no system in the triple, the driver puts the grid's sizes before the arguments. */
enum { LEGACY_ARGUMENTS_OFFSET = 36 };

/* ---- Arguments ---- */

/* Whether it is one of the words, which have spaces between them. */
static bool has_word(String words, String word)
{
    for (size_t start = 0, end = 0; start < words.length; start = ++end) {
        while (end < words.length && words.bytes[end] != ' ')
            end++;
        if (string_equal((String){words.bytes + start, end - start}, word))
            return true;
    }
    return false;
}

/* The runtime binds OpenCL's opaque types by their kind. */
static void describe_source(KernelArgument *argument, const IrSourceArgument *source)
{
    const String images = STRING("image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t "
                                 "image2d_array_depth_t image2d_array_msaa_t image2d_array_msaa_depth_t "
                                 "image2d_depth_t image2d_msaa_t image2d_msaa_depth_t image3d_t");
    if (source->name.length)
        argument->name = source->name;
    argument->type_name = source->type;
    for (uint8_t access = 0; metadata_accesses[access]; access++)
        if (string_equal(source->access, string_from(metadata_accesses[access])))
            argument->access = access;
    argument->is_const = has_word(source->qualifiers, STRING("const"));
    argument->is_restrict = has_word(source->qualifiers, STRING("restrict"));
    argument->is_volatile = has_word(source->qualifiers, STRING("volatile"));
    argument->is_pipe = has_word(source->qualifiers, STRING("pipe"));
    if (argument->is_pipe)
        argument->kind = ARGUMENT_PIPE;
    else if (has_word(images, source->base_type))
        argument->kind = ARGUMENT_IMAGE;
    else if (string_equal(source->base_type, STRING("sampler_t")))
        argument->kind = ARGUMENT_SAMPLER;
    else if (string_equal(source->base_type, STRING("queue_t")))
        argument->kind = ARGUMENT_QUEUE;
}

/* %0 and its like only number the values that have no name. */
static String source_name(const IrValue *value)
{
    for (size_t i = 0; i < value->name.length; i++)
        if (value->name.bytes[i] < '0' || value->name.bytes[i] > '9')
            return value->name;
    return (String){0};
}

/* `type` is what lies among the arguments. */
static KernelArgument describe_argument(const IrParameter *parameter, const IrType *type)
{
    KernelArgument argument = {.name = source_name(parameter->value), .size = (uint32_t)type->size};
    if (type->kind == IR_TYPE_POINTER && !type->is_wide) { /* a runtime cannot make a fat pointer */
        argument.kind = type->space == SPACE_LDS ? ARGUMENT_DYNAMIC_SHARED_POINTER : ARGUMENT_GLOBAL_BUFFER;
        argument.space = (uint8_t)type->space;
        argument.pointee_align = MAX(parameter->align, 1);
    }
    /* Without noalias, another argument may reach the same memory in another way. */
    if (parameter->attributes & IR_NOALIAS && parameter->attributes & (IR_READONLY | IR_WRITEONLY))
        argument.actual_access =
            parameter->attributes & IR_READONLY ? ARGUMENT_READ_ONLY : ARGUMENT_WRITE_ONLY;
    if (parameter->source)
        describe_source(&argument, parameter->source);
    return argument;
}

static void lay_out_arguments(Context *c, const Target *target, const IrFunction *function, Kernel *kernel)
{
    uint64_t start = target->system == SYSTEM_NONE ? LEGACY_ARGUMENTS_OFFSET : 0;
    uint64_t size = 0;
    kernel->arguments_align = 4;
    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        bool is_inline = parameter->attributes & IR_BYREF;
        const IrType *type = is_inline ? parameter->pointee : parameter->type;
        uint32_t align = is_inline && parameter->align ? parameter->align : type->align;
        size = bits_align(size, align);
        if (size + type->size > MAX_KERNEL_ARGUMENTS_SIZE)
            diag_fail(c, DIAG_UNSUPPORTED, function->symbol.location,
                      "a kernel's arguments may take at most %u bytes", MAX_KERNEL_ARGUMENTS_SIZE);
        KernelArgument argument = describe_argument(parameter, type);
        argument.offset = (uint32_t)(start + size);
        ARRAY_PUSH(&c->module, kernel->arguments, argument);
        kernel->arguments_align = MAX(kernel->arguments_align, align);
        size += type->size;
    }
    kernel->arguments_size = (uint32_t)(start + size);
    if (size)
        kernel->inputs |= 1U << INPUT_ARGUMENT_POINTER;
}

/* The inreg scalars and vectors at the front, as far as the user SGPRs go. */
static uint32_t count_preloaded_words(const IrFunction *function, const Kernel *kernel)
{
    uint32_t room = MAX_USER_SGPRS - kernel_first_preloaded_register(kernel_inputs(kernel));
    uint32_t words = 0;
    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        uint64_t end = bits_align(kernel->arguments.items[i].offset + parameter->type->size, 4) / 4;
        if (!(parameter->attributes & IR_INREG) || parameter->attributes & IR_BYREF ||
            ir_type_is_aggregate(parameter->type) || end > room)
            break;
        words = (uint32_t)end;
    }
    return words;
}

/* The address of the stack's memory would come before the arguments. Nobody knows yet whether the kernel will
 * have a stack, and finding out must not move them, so it is asked for now. */
static void plan_preloading(const Target *target, const IrFunction *function, Kernel *kernel)
{
    if (target_has(target, FEATURE_SCRATCH_SET_UP) && count_preloaded_words(function, kernel))
        kernel->inputs |= 1U << INPUT_SCRATCH_BASE;
    kernel->preloaded_words = count_preloaded_words(function, kernel);
}

/* ---- Inputs ---- */

static uint8_t declined_services(const IrFunction *function)
{
    static const struct {
        IrDeclinedInput attribute;
        RuntimeService service;
    } rows[] = {
        {IR_NO_HOSTCALL_PTR, SERVICE_HOST_CALLS},
        {IR_NO_MULTIGRID_SYNC_ARG, SERVICE_MULTI_GRID},
        {IR_NO_HEAP_PTR, SERVICE_HEAP},
        {IR_NO_DEFAULT_QUEUE, SERVICE_DEFAULT_QUEUE},
        {IR_NO_COMPLETION_ACTION, SERVICE_COMPLETION_ACTION},
        {IR_NO_QUEUE_PTR, SERVICE_QUEUE_POINTER},
    };
    uint8_t services = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (function->declined_inputs & rows[i].attribute)
            services |= rows[i].service;
    return services;
}

static void choose_inputs(const ModulePlan *plan, const IrFunction *function, Kernel *kernel)
{
    uint32_t index = function->symbol.index;
    unsigned inputs = plan_inputs(plan, function) & ~(1U << INPUT_LDS_KERNEL_ID);
    kernel->inputs |= inputs | 1U << INPUT_GROUP_X | 1U << INPUT_ITEM_X;
    /* Where the group's ids are not passed on, even a callee whose convention has no inputs can read them. */
    if (input_is_in_ttmp(&plan->machine->target, INPUT_GROUP_Y) &&
        plan->machine->symbols.items[index].callees.count)
        kernel->inputs |= 1U << INPUT_GROUP_Y | 1U << INPUT_GROUP_Z;
    if (inputs >> INPUT_ITEM_Z & 1) /* the descriptor has a count of them, not a bit each */
        kernel->inputs |= 1U << INPUT_ITEM_Y;

    kernel->has_hidden_arguments = inputs >> INPUT_ARGUMENT_POINTER & 1;
    kernel->hidden_size = MIN(function->implicit_argument_bytes.value, MAX_KERNEL_ARGUMENTS_SIZE);
    kernel->declined_services = declined_services(function) & (uint8_t)~plan->needs[index].services;
    kernel->has_printf_buffer = plan->module->has_printf_formats;
    kernel->has_dynamic_lds = plan->lds.functions[index].has_dynamic_lds;
    ARRAY_EACH (i, function->parameters) {
        const IrType *type = function->parameters.items[i].type;
        kernel->has_dynamic_lds |= type->kind == IR_TYPE_POINTER && type->space == SPACE_LDS;
    }
}

/* ---- Hints ---- */

static void print_opencl_integer(Text *out, uint32_t bits)
{
    switch (bits) {
    case 8: text_put(out, "char"); break;
    case 16: text_put(out, "short"); break;
    case 32: text_put(out, "int"); break;
    case 64: text_put(out, "long"); break;
    default: text_format(out, "i%u", bits); break;
    }
}

/* As in uchar4. */
static String opencl_type_name(Arena *arena, const IrType *type, bool is_signed)
{
    Text name = {.arena = arena};
    const IrType *scalar = ir_type_scalar(type);
    if (scalar->kind == IR_TYPE_INTEGER) {
        text_put(&name, is_signed ? "" : "u");
        print_opencl_integer(&name, scalar->bits);
    } else if (ir_type_is_float(scalar) && scalar->kind != IR_TYPE_BFLOAT) {
        ir_print_type(&name, scalar);
    } else {
        text_put(&name, "unknown");
    }
    if (type->kind == IR_TYPE_VECTOR)
        text_unsigned(&name, type->count);
    return text_view(&name);
}

Kernel *plan_kernel(Context *c, const ModulePlan *plan, const IrFunction *function)
{
    static const KernelKind kinds[] = {
        [IR_KERNEL_NORMAL] = KERNEL_NORMAL, [IR_KERNEL_INIT] = KERNEL_INIT, [IR_KERNEL_FINI] = KERNEL_FINI};
    const Target *target = &plan->machine->target;
    Kernel *kernel = ARENA_NEW(&c->module, Kernel);
    lay_out_arguments(c, target, function, kernel);
    choose_inputs(plan, function, kernel);
    if (kernel_can_preload(target))
        plan_preloading(target, function, kernel);

    kernel->kind = kinds[function->kernel_kind];
    kernel->uniform_group_size = function->uniform_group_size;
    kernel->max_group_size = function->max_group_size;
    memcpy(kernel->required_group_size, function->required_group_size, sizeof kernel->required_group_size);
    memcpy(kernel->group_size_hint, function->group_size_hint, sizeof kernel->group_size_hint);
    memcpy(kernel->max_group_count, function->max_group_count, sizeof kernel->max_group_count);
    memcpy(kernel->opencl_version, plan->module->opencl_version, sizeof kernel->opencl_version);
    if (function->vector_type_hint)
        kernel->vector_type_hint =
            opencl_type_name(&c->module, function->vector_type_hint, function->vector_type_hint_is_signed);
    return kernel;
}

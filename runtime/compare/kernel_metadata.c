/* The fields that only the IR can confirm: the kinds of the arguments, and the launches that are allowed. */
#include "runtime/compare/kernel_metadata.h"

/* OpenCL's images, samplers, pipes and queues have kinds of their own. NULL for any other argument. */
static const char *opaque_kind(const IrSourceArgument *source)
{
    String type = source->base_type;
    if (subject_mentions(source->qualifiers, "pipe"))
        return "pipe";
    if (string_equal(type, STRING("sampler_t")))
        return "sampler";
    if (string_equal(type, STRING("queue_t")))
        return "queue";
    bool is_image = string_starts_with(type, STRING("image1d")) ||
                    string_starts_with(type, STRING("image2d")) ||
                    string_starts_with(type, STRING("image3d"));
    return is_image && type.bytes[type.length - 2] == '_' && type.bytes[type.length - 1] == 't' ? "image"
                                                                                                : NULL;
}

static const char *kind_of(const IrParameter *parameter)
{
    const IrType *type = parameter->attributes & IR_BYREF ? parameter->pointee : parameter->type;
    if (parameter->source && opaque_kind(parameter->source))
        return opaque_kind(parameter->source);
    if (type->kind != IR_TYPE_POINTER || type->is_wide)
        return "by_value";
    return type->space == SPACE_LDS ? "dynamic_shared_pointer" : "global_buffer";
}

static void check_argument(Text *out, const IrParameter *parameter, const ListedArgument *listed,
                           uint32_t index)
{
    const char *kind = kind_of(parameter);
    if (!string_equal(listed->kind, string_from(kind)))
        text_format(out, "argument %u is listed as %.*s, not %s", index + 1, STRING_ARGUMENTS(listed->kind),
                    kind);
    else if (strcmp(kind, "dynamic_shared_pointer") == 0 && MAX(listed->pointee_align, 1) < parameter->align)
        text_format(out, "argument %u has a .pointee_align below %u", index + 1, parameter->align);
}

static void check_launches(Text *out, const Target *target, const IrFunction *kernel,
                           const KernelMetadata *metadata)
{
    const uint32_t *required = kernel->required_group_size;
    uint32_t required_items = required[0] * required[1] * required[2];
    uint32_t least = required_items ? required_items : kernel->max_group_size;
    if (memcmp(metadata->required_group_size, required, sizeof kernel->required_group_size) != 0)
        text_put(out, ".reqd_workgroup_size is not what the IR requires");
    else if (metadata->has_uniform_groups != kernel->uniform_group_size && target->code_object_version != 4)
        text_put(out, ".uniform_work_group_size is not as in the IR");
    else if (metadata->max_group_size < MIN(least, kernel->max_group_size) ||
             metadata->max_group_size > MAX(least, kernel->max_group_size))
        text_format(out, ".max_flat_workgroup_size is %u, but the IR allows %u", metadata->max_group_size,
                    least);
}

const char *kernel_metadata_difference(const Subject *subject, Arena *arena, const IrFunction *kernel)
{
    if (kernel->convention != CONVENTION_KERNEL)
        return NULL;
    /* The simulator reports a kernel that is not listed, and a list of the wrong length. */
    const KernelMetadata *metadata = program_kernel_metadata(subject->program, kernel->symbol.name);
    if (!metadata || subject->target.system != SYSTEM_HSA)
        return NULL;
    Text problem = {.arena = arena}, message = problem;
    check_launches(&problem, &subject->target, kernel, metadata);
    bool is_whole = metadata->arguments.count == kernel->parameters.count;
    for (uint32_t i = 0; is_whole && !problem.length && i < kernel->parameters.count; i++)
        check_argument(&problem, &kernel->parameters.items[i], &metadata->arguments.items[i], i);
    if (!problem.length)
        return NULL;
    text_format(&message, "in the kernel's metadata, %s", text_terminated(&problem));
    return text_terminated(&message);
}

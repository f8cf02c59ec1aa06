/* byval arguments. In the IR such an argument is a pointer, but the callee gets a copy of what it points to.
 * Most conventions put the copy among the arguments on the stack. amdgpu_gfx passes a pointer. */
#include "isel/build/convention.h"

static uint32_t copy_alignment(const IrParameter *parameter)
{
    return parameter->align ? parameter->align : parameter->pointee->align;
}

bool build_is_copy_on_stack(Builder *b, CallingConvention convention, const IrParameter *parameter)
{
    if (!(parameter->attributes & IR_BYVAL))
        return false;
    if (parameter->type->space != SPACE_PRIVATE && parameter->type->space != SPACE_FLAT)
        BUILD_REFUSE(b, "a byval argument lies on the stack, so its pointer must be private or flat");
    return convention != CONVENTION_GFX;
}

Place build_next_copy_place(Builder *b, Places *places, const IrParameter *parameter)
{
    return build_next_stack_place(b, places, parameter->pointee->size, copy_alignment(parameter));
}

static void copy_bytes(Builder *b, Access to, Access from, uint64_t size)
{
    for (uint64_t done = 0; done < size; done += DAG_MAX_ACCESS) {
        uint64_t piece = MIN(size - done, DAG_MAX_ACCESS);
        DagNode **words = build_load_words(b, from, done, piece);
        build_store_words(b, to, done, piece, words);
    }
}

/* Copies the argument into the frame, and gives a pointer of the type that the parameter declares. */
static DagNode *copy_to_frame(Builder *b, const IrParameter *parameter, Access from)
{
    uint32_t align = copy_alignment(parameter);
    DagNode *slot = build_frame_slot(b, parameter->pointee->size, align);
    Access to = build_plain_access(slot, SPACE_PRIVATE, MIN(MAX(align, 4), STACK_ALIGNMENT));
    copy_bytes(b, to, from, parameter->pointee->size);
    return build_address_cast(b, parameter->type->space, SPACE_PRIVATE, slot);
}

/* ---- The caller ---- */

void build_pass_copy(Builder *b, Places *places, const IrParameter *parameter, const IrValue *pointer)
{
    Place place = build_next_copy_place(b, places, parameter);
    Access from = build_pointer_access(b, pointer, copy_alignment(parameter));
    Access to = build_stack_access(b->dag, b->stack_pointer, place);
    copy_bytes(b, to, from, parameter->pointee->size);
}

DagNode *build_copy_argument(Builder *b, const IrParameter *parameter, const IrValue *pointer)
{
    return copy_to_frame(b, parameter, build_pointer_access(b, pointer, copy_alignment(parameter)));
}

/* ---- The callee ---- */

/* From the address that the caller gave to the pointer that the function declares. */
static DagNode *point_at_copy(Builder *b, const IrParameter *parameter, DagNode *given)
{
    AddressSpace space = parameter->type->space;
    /* Under amdgpu_gfx llc's callers make no copy and its callees make none either, so both of ours do. */
    if (!build_is_copy_on_stack(b, b->function->convention, parameter))
        return copy_to_frame(b, parameter, build_plain_access(given, space, copy_alignment(parameter)));
    /* A copy among the stack arguments is private, and aligned only as the stack is. */
    if (copy_alignment(parameter) > STACK_ALIGNMENT)
        return copy_to_frame(b, parameter, build_plain_access(given, SPACE_PRIVATE, STACK_ALIGNMENT));
    return build_address_cast(b, space, SPACE_PRIVATE, given);
}

void build_finish_byval_arguments(Builder *b)
{
    ARRAY_EACH (i, b->function->parameters) {
        const IrParameter *parameter = &b->function->parameters.items[i];
        if (!(parameter->attributes & IR_BYVAL))
            continue;
        DagNode **elements = b->values[parameter->value->id].elements;
        elements[0] = point_at_copy(b, parameter, elements[0]);
        build_export(b, parameter->value);
    }
}

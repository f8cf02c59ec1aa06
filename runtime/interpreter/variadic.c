/* Variable arguments. A front end steps through them with pointer arithmetic of its own, so their layout is
 * part of what the IR means: a va_list is a flat pointer into a buffer that has each argument, or the bytes
 * of a byval one, at the next multiple of 4. */
#include "runtime/interpreter/calls.h"
#include "runtime/interpreter/shadow.h"

enum { SLOT_ALIGNMENT = 4, LIST_BYTES = 8 };

static const IrType list_type = {IR_TYPE_POINTER, .bits = 64, .size = LIST_BYTES, .store_size = LIST_BYTES,
                                 .scalar_count = 1};

static const IrType *type_in_buffer(const IrParameter *parameter)
{
    return parameter->attributes & IR_BYVAL ? parameter->pointee : parameter->type;
}

static void write_value(Machine *m, const Scalar *pointer, AddressSpace space, const IrType *type,
                        const Scalar *leaves)
{
    if (!type->store_size)
        return;
    Place place = place_of(m, pointer, space, type->store_size, SLOT_ALIGNMENT);
    Byte *bytes = machine_scratch(m, type->store_size * sizeof *bytes);
    bytes_from_value(type, leaves, bytes);
    shadow_write(m, place, type->store_size, bytes, WRITE_PLAIN);
}

static void read_value(Machine *m, const Scalar *pointer, AddressSpace space, const IrType *type,
                       Scalar *leaves)
{
    if (!type->store_size)
        return;
    Place place = place_of(m, pointer, space, type->store_size, SLOT_ALIGNMENT);
    shadow_invent(m, place, type);
    Byte *bytes = machine_scratch(m, type->store_size * sizeof *bytes);
    shadow_load(m, place, type->store_size, bytes);
    bytes_to_value(type, bytes, leaves);
}

Scalar pack_variable_arguments(Machine *m, const Step *step, Frame *frame, uint64_t lanes)
{
    const IrFunction *called = step->value->callee;
    IrType buffer = {0};
    for (uint32_t i = called->fixed_count; i < called->parameters.count; i++)
        buffer.size += bits_align(type_in_buffer(&called->parameters.items[i])->size, SLOT_ALIGNMENT);
    Scalar start = frame_allocate(m, frame, &buffer, SLOT_ALIGNMENT, SPACE_FLAT), slot = start;
    for (uint32_t i = called->fixed_count; i < called->parameters.count; i++) {
        const IrParameter *parameter = &called->parameters.items[i];
        EACH_BIT (lane, lanes) {
            m->lane = lane;
            const Scalar *argument = machine_operand(m, &step->operands[i], lane);
            if (parameter->attributes & IR_BYVAL)
                copy_memory(m, &slot, SPACE_FLAT, argument, parameter->type->space, parameter->pointee->size);
            else
                write_value(m, &slot, SPACE_FLAT, parameter->type, argument);
        }
        slot.bits += bits_align(type_in_buffer(parameter)->size, SLOT_ALIGNMENT);
    }
    return start;
}

static AddressSpace list_space(const Step *step)
{
    return step->value->operands[0]->type->space;
}

void rule_start_arguments(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)out;
    if (!m->frame->caller)
        machine_stop(m, ENDING_UNSUPPORTED,
                     "a function with variable arguments runs only through its callers");
    write_value(m, in[0], list_space(step), &list_type, &m->frame->variable_arguments);
}

void rule_copy_arguments(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)out;
    Scalar position;
    read_value(m, in[1], list_space(step), &list_type, &position);
    write_value(m, in[0], list_space(step), &list_type, &position);
}

/* The list may not be used again until it is started anew. */
void rule_end_arguments(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)out;
    Scalar spent = scalar_unknown(0, DOUBT_UNDEF);
    write_value(m, in[0], list_space(step), &list_type, &spent);
}

void rule_next_argument(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *type = step->value->type;
    Scalar position;
    read_value(m, in[0], list_space(step), &list_type, &position);
    read_value(m, &position, SPACE_FLAT, type, out);
    position.bits += bits_align(type->size, SLOT_ALIGNMENT);
    write_value(m, in[0], list_space(step), &list_type, &position);
}

/* Masked accesses, and the other intrinsics that are a row of plain loads or stores. */
#include "runtime/interpreter/expanded_rules.h"
#include "runtime/interpreter/shadow.h"

/* An address, and how it is said to be aligned. */
typedef struct {
    Scalar pointer;
    AddressSpace space;
    uint32_t align;
} Address;

/* `base` is the value of the operand `pointer`, or of one of its elements. */
static Address address_at(const Step *step, const IrValue *pointer, const Scalar *base, uint64_t offset)
{
    const IrType *type = ir_type_scalar(pointer->type);
    Address address = {*base, type->space, 1U << bits_trailing_zeros(step->value->memory.align | offset)};
    address.pointer.bits = (base->bits + offset) & wide_mask(type->bits);
    return address;
}

static void load(Machine *m, Address from, const IrType *type, Scalar *out)
{
    Place place = place_of(m, &from.pointer, from.space, type->store_size, from.align);
    if (from.space == SPACE_CONSTANT && place.zone == ZONE_GLOBAL && shadow_was_written(m, place))
        machine_stop(m, ENDING_UNDEFINED, "a load from memory that is said to be constant but was written");
    shadow_invent(m, place, type);
    Byte *bytes = machine_scratch(m, type->store_size * sizeof *bytes);
    shadow_load(m, place, type->store_size, bytes);
    hidden_arguments_doubt(m, place, type->store_size, bytes);
    bytes_to_value(type, bytes, out);
}

static void store(Machine *m, Address to, const IrType *type, const Scalar *value)
{
    if (to.space == SPACE_CONSTANT)
        machine_stop(m, ENDING_UNDEFINED, "a store to the constant address space");
    Place place = place_of(m, &to.pointer, to.space, type->store_size, to.align);
    Byte *bytes = machine_scratch(m, type->store_size * sizeof *bytes);
    bytes_from_value(type, value, bytes);
    shadow_write(m, place, type->store_size, bytes, WRITE_PLAIN);
}

/* ---- Masked accesses ---- */

/* Of element `index`, before which `taken` have been enabled. Operand `address` holds the pointers. */
static Address address_of_element(const Step *step, const Scalar *const *in, unsigned address,
                                  const IrType *element, uint32_t index, uint32_t taken)
{
    const IrValue *pointer = step->value->operands[address];
    unsigned code = step->operation.code;
    if (pointer->type->kind == IR_TYPE_VECTOR)
        return address_at(step, pointer, &in[address][index], 0);
    if (code == CALL(masked_expandload) || code == CALL(masked_compressstore))
        return address_at(step, pointer, in[address], taken * element->size);
    return address_at(step, pointer, in[address], index * element->store_size);
}

void rule_masked_load(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { ADDRESS, MASK, DEFAULT };
    const IrType *element = step->value->type->element;
    copy_leaves(out, in[DEFAULT], step->result.leaves);
    uint32_t taken = 0;
    for (uint32_t i = 0; i < step->operands[MASK].leaves; i++)
        if (machine_decide(m, &in[MASK][i], "a masked load"))
            load(m, address_of_element(step, in, ADDRESS, element, i, taken++), element,
                 out + i * element->scalar_count);
}

void rule_masked_store(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { DATA, ADDRESS, MASK };
    (void)out;
    const IrType *element = step->value->operands[DATA]->type->element;
    uint32_t taken = 0;
    for (uint32_t i = 0; i < step->operands[MASK].leaves; i++)
        if (machine_decide(m, &in[MASK][i], "a masked store"))
            store(m, address_of_element(step, in, ADDRESS, element, i, taken++), element,
                  in[DATA] + i * element->scalar_count);
}

/* ---- Others ---- */

void rule_fill_with_pattern(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { ADDRESS, PATTERN, COUNT };
    (void)out;
    const IrType *type = step->value->operands[PATTERN]->type;
    uint64_t count = (uint64_t)machine_decide(m, in[COUNT], "a length");
    for (uint64_t i = 0; i < count; i++) {
        machine_count_steps(m, step->operands[PATTERN].leaves);
        store(m, address_at(step, step->value->operands[ADDRESS], in[ADDRESS], i * type->size), type,
              in[PATTERN]);
    }
}

void rule_load_relative(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Int128 offset = wide_signed(machine_decide(m, in[1], "an address"), step->value->operands[1]->type->bits);
    Address entry = {*in[0], SPACE_FLAT, 4};
    entry.pointer.bits = (uint64_t)(in[0]->bits + (Uint128)offset);
    Scalar distance;
    load(m, entry, m->interpreter->module->i32, &distance);
    /* It may lead into another object. */
    *out = scalar_derived((uint64_t)(in[0]->bits + (Uint128)wide_signed(distance.bits, 32)),
                          MAX(in[0]->doubt, distance.doubt));
}

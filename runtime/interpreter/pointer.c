/* Pointer arithmetic. The address of an alloca or a variable is the compiler's choice, so a pointer to one
 * stays an offset from its object for as long as the arithmetic on it allows. */
#include "runtime/interpreter/machine.h"

#define SEGMENT_NULL UINT32_MAX

static uint64_t aperture_of(AddressSpace space)
{
    return space == SPACE_LDS ? SHARED_APERTURE : space == SPACE_PRIVATE ? PRIVATE_APERTURE : 0;
}

Scalar object_pointer(const Object *object, uint32_t index, AddressSpace space)
{
    return (Scalar){
        .bits = object->address + (space == SPACE_FLAT ? aperture_of(object->space) : 0),
        .object = index,
        .serial = object->global ? index : object->serial,
        .doubt = DOUBT_ADDRESS,
        .alignment = object->alignment,
    };
}

static bool share_object(const Scalar *a, const Scalar *b)
{
    return a->doubt == DOUBT_ADDRESS && b->doubt == DOUBT_ADDRESS && a->detail == b->detail;
}

bool address_compute(const Operation *operation, const Scalar *const *in, Scalar *out)
{
    Uint128 mask = wide_mask(operation->type->bits);
    if (operation->operand_count == 1) {
        *out = *in[0];
        out->bits &= mask;
        return operation->code < IR_OPCODE_COUNT && operation->code != IR_SEXT && out->bits == in[0]->bits &&
               operation->type->bits >= 32;
    }
    if (operation->code == IR_SUB && share_object(in[0], in[1])) {
        *out = scalar_exact((in[0]->bits - in[1]->bits) & mask);
        return true;
    }
    bool first = in[0]->doubt == DOUBT_ADDRESS;
    const Scalar *other = in[first];
    *out = *in[!first];
    Uint128 placed = mask & ~wide_mask(out->alignment); /* the bits that depend on where the object is */
    if (other->doubt)
        return false;
    switch (operation->code) {
    case IR_ADD: out->bits = (out->bits + other->bits) & mask; return true;
    case IR_SUB: out->bits = (out->bits - other->bits) & mask; return first;
    case CALL(ptrmask):
    case IR_AND: out->bits &= other->bits; return !(~other->bits & placed);
    case IR_OR: out->bits |= other->bits; return !(other->bits & placed);
    case IR_XOR: out->bits ^= other->bits; return !(other->bits & placed);
    default: return false;
    }
}

static uint64_t offset_in_object(const Object *object, const Scalar *pointer)
{
    uint64_t offset = (uint64_t)pointer->bits - object->address;
    if (pointer->bits >> 32 == aperture_of(object->space) >> 32)
        offset -= aperture_of(object->space);
    return offset;
}

/* `slack` is 1 to count the place just past the end. */
static bool is_inside(const Machine *m, const Scalar *pointer, uint64_t slack)
{
    if (pointer->doubt != DOUBT_ADDRESS)
        return false;
    const Object *object = machine_object(m, pointer->object);
    return object->serial == pointer->serial &&
           offset_in_object(object, pointer) < object_size(m, object) + slack;
}

uint64_t object_bytes_after(const Machine *m, const Scalar *pointer, AddressSpace space)
{
    if (!is_inside(m, pointer, 0))
        return 0;
    const Object *object = machine_object(m, pointer->object);
    bool is_external = object->global && !object->global->initializer;
    if (is_external || (space != SPACE_FLAT && aperture_of(space) != aperture_of(object->space)))
        return 0;
    return object_size(m, object) - offset_in_object(object, pointer);
}

/* Zero is a real address in LDS and scratch. */
static bool is_nowhere(const Scalar *pointer, unsigned width)
{
    return !pointer->doubt && pointer->bits == (width == 32 ? SEGMENT_NULL : 0);
}

bool address_compare(const Machine *m, const Step *step, const Scalar *const *in)
{
    bool is_equality = step->value->detail <= IR_NE;
    if (share_object(in[0], in[1]))
        return is_equality || (is_inside(m, in[0], 1) && is_inside(m, in[1], 1));
    unsigned width = step->operation.source->bits;
    return is_equality && (is_inside(m, in[0], 0) || is_nowhere(in[0], width)) &&
           (is_inside(m, in[1], 0) || is_nowhere(in[1], width));
}

/* ---- getelementptr ---- */

typedef struct {
    Int128 signed_sum;
    Uint128 unsigned_sum;
    bool wraps; /* in a way that the flags forbid */
    Doubt doubt;
} Offset;

static void add_to_offset(Offset *offset, const Operation *operation, Int128 index, uint64_t scale)
{
    unsigned width = operation->type->bits;
    Int128 cut = wide_signed((Uint128)index, MIN(width, 64)), term = cut * scale;
    offset->signed_sum += term;
    offset->unsigned_sum += ((Uint128)cut & wide_mask(MIN(width, 64))) * scale;
    if (operation->flags & IR_NSW)
        offset->wraps |= cut != index || wide_signed((Uint128)term, width) != term ||
                         wide_signed((Uint128)offset->signed_sum, width) != offset->signed_sum;
    if (operation->flags & IR_NUW)
        offset->wraps |= offset->unsigned_sum > wide_mask(width);
}

static Offset sum_indices(const Step *step, const Scalar *const *in)
{
    const IrValue *value = step->value;
    const IrType *type = value->memory.type;
    Offset offset = {0};
    for (uint32_t i = 1; i < value->operand_count; i++) {
        Int128 index = wide_signed(in[i]->bits, ir_type_scalar(value->operands[i]->type)->bits);
        offset.doubt = MAX(offset.doubt, in[i]->doubt);
        if (i > 1 && type->kind == IR_TYPE_STRUCT) {
            add_to_offset(&offset, &step->operation, 1, type->offsets[index]);
            type = type->fields[index];
        } else {
            type = i > 1 ? type->element : type;
            add_to_offset(&offset, &step->operation, index, type->size);
        }
    }
    return offset;
}

/* A plain number belongs to no known object; but no object holds null, or spans half its space. */
static bool leaves_bounds(const Machine *m, const Operation *operation, const Scalar *from, const Scalar *to,
                          const Offset *offset)
{
    bool in_bounds = operation->flags & IR_INBOUNDS;
    if (from->doubt == DOUBT_ADDRESS)
        return in_bounds && !(is_inside(m, from, 1) && is_inside(m, to, 1));
    Uint128 end = wide_mask(operation->type->bits);
    return (operation->flags & IR_NSW && from->bits + (Uint128)offset->signed_sum > end) ||
           (operation->flags & IR_NUW && from->bits + offset->unsigned_sum > end) ||
           (in_bounds &&
            ((from->bits | to->bits) > end / 2 || (!from->bits && operation->type->space == SPACE_FLAT)));
}

void rule_element_pointer(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Offset offset = sum_indices(step, in);
    *out = *in[0];
    out->bits = (in[0]->bits + (Uint128)offset.signed_sum) & wide_mask(step->operation.type->bits);
    if (offset.doubt || (in[0]->doubt && in[0]->doubt != DOUBT_ADDRESS))
        *out = scalar_unknown(out->bits, MAX(offset.doubt, in[0]->doubt));
    else if (offset.wraps || (offset.signed_sum && leaves_bounds(m, &step->operation, in[0], out, &offset)))
        *out = scalar_unknown(out->bits, DOUBT_POISON);
}

/* Null gets no special treatment. A constant expression is in no function that could give the upper half. */
static Scalar cast_constant_32(const Machine *m, const Scalar *pointer, AddressSpace to)
{
    const Routine *routine = m->frame->routine;
    if (to == SPACE_CONSTANT_32)
        return scalar_derived((uint32_t)pointer->bits, pointer->doubt);
    if (!routine)
        return scalar_unknown(pointer->bits, pointer->doubt);
    return scalar_derived(pointer->bits | (Uint128)routine->function->address_high_bits << 32,
                          pointer->doubt);
}

void rule_space_cast(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    AddressSpace from = step->operation.source->space, to = step->operation.type->space;
    uint64_t bits = (uint64_t)in[0]->bits;
    *out = *in[0];
    if (from == SPACE_FLAT && aperture_of(to))
        out->bits = bits ? (uint32_t)bits : SEGMENT_NULL;
    else if (to == SPACE_FLAT && aperture_of(from))
        out->bits = bits == SEGMENT_NULL ? 0 : aperture_of(from) + bits;
    else if ((from == SPACE_CONSTANT_32 || to == SPACE_CONSTANT_32) && !aperture_of(from) && !aperture_of(to))
        *out = cast_constant_32(m, in[0], to);
    else if (step->operation.source->bits != 64 || step->operation.type->bits != 64)
        *out = scalar_unknown(0, DOUBT_POISON);
    if (out->doubt && out->doubt != DOUBT_ADDRESS)
        *out = scalar_unknown(out->bits, out->doubt);
}

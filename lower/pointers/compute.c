/* The operations that make a fat pointer, done on its parts. */
#include "lower/pointers/splitter.h"

/* A scalar stands for each element. */
static IrValue *element_of(Splitter *s, IrValue *vector, uint32_t element)
{
    if (vector->type->kind != IR_TYPE_VECTOR)
        return vector;
    if (vector->op == IR_AGGREGATE)
        return vector->operands[element];
    return ADD(EXTRACTELEMENT, vector->type->element, vector, WORD(element));
}

static Parts operand_parts(Splitter *s, const IrValue *value, uint32_t operand, uint32_t element)
{
    return split_parts(s, element_of(s, value->operands[operand], element));
}

/* ---- Choices ---- */

static IrValue *choose_part(Splitter *s, IrValue *condition, IrValue *a, IrValue *b)
{
    return a == b ? a : ADD(SELECT, a->type, condition, a, b);
}

static Parts choose(Splitter *s, const IrValue *select)
{
    IrValue *condition = select->operands[0];
    Parts a = split_parts(s, select->operands[1]);
    Parts b = split_parts(s, select->operands[2]);
    Parts chosen;
    chosen.descriptor = choose_part(s, condition, a.descriptor, b.descriptor);
    chosen.index = choose_part(s, condition, a.index, b.index);
    chosen.offset = choose_part(s, condition, a.offset, b.offset);
    return chosen;
}

static Parts freeze(Splitter *s, Parts parts)
{
    parts.descriptor = ADD(FREEZE, s->descriptor_type, parts.descriptor);
    if (parts.index)
        parts.index = ADD(FREEZE, s->module->i32, parts.index);
    parts.offset = ADD(FREEZE, s->module->i32, parts.offset);
    return parts;
}

/* ---- Offsets ---- */

/* The constant is added last, so that an access can take it into the instruction. That needs a sum that does
 * not wrap, which nuw promises, and nusw too if the constant is all that is added and is not negative. */
static Parts advance(Splitter *s, const IrValue *step, Parts pointer, uint32_t element)
{
    const IrType *i32 = s->module->i32;
    const IrType *within = step->memory.type;
    uint32_t constant = 0;
    bool is_constant = true;
    for (uint32_t i = 1; i < step->operand_count; i++) {
        IrValue *index = element_of(s, step->operands[i], element);
        if (i > 1 && within->kind == IR_TYPE_STRUCT) {
            constant += (uint32_t)within->offsets[index->bits];
            within = within->fields[index->bits];
            continue;
        }
        if (i > 1) /* the first index counts whole objects */
            within = within->element;
        if (index->op == IR_CONSTANT) {
            int64_t count = bits_sign_extend((uint64_t)index->bits, MIN(index->type->bits, 64));
            constant += (uint32_t)((uint64_t)count * within->size);
            continue;
        }
        IrValue *count = split_resize(s, index, i32, IR_SEXT);
        pointer.offset = ADD(ADD, i32, pointer.offset, ADD(MUL, i32, count, WORD(within->size)));
        is_constant = false;
    }
    if (!constant)
        return pointer;
    pointer.offset = ADD(ADD, i32, pointer.offset, WORD(constant));
    if (step->flags & IR_NUW || (step->flags & IR_NSW && is_constant && constant <= INT32_MAX))
        pointer.offset->flags = IR_NUW;
    return pointer;
}

static Parts mask(Splitter *s, const IrValue *call, uint32_t element)
{
    Parts pointer = operand_parts(s, call, 0, element);
    pointer.offset = ADD(AND, s->module->i32, pointer.offset, element_of(s, call->operands[1], element));
    return pointer;
}

/* ---- Casts ---- */

static Parts start_of(Splitter *s, const IrType *type, IrValue *descriptor)
{
    bool is_strided = ir_type_scalar(type)->space == SPACE_BUFFER_STRIDED;
    return (Parts){descriptor, is_strided ? WORD(0) : NULL, WORD(0)};
}

/* The verifier lets only descriptors and null be cast to a fat pointer. */
static Parts from_other_space(Splitter *s, const IrValue *cast, uint32_t element)
{
    if (ir_type_scalar(cast->operands[0]->type) != s->descriptor_type)
        return start_of(s, cast->type, LITERAL(s->descriptor_type, 0));
    return start_of(s, cast->type, element_of(s, cast->operands[0], element));
}

static Parts make_descriptor(Splitter *s, const IrValue *call)
{
    IrValue *descriptor = ir_copy_instruction(s->function, call);
    descriptor->type = s->descriptor_type;
    descriptor->promise = 0;
    return start_of(s, call->type, ir_insert(s->before->block, s->before, descriptor));
}

/* The address that it leads to if it is in range. Only the loop of a memmove asks, for its direction. */
IrValue *split_flat_address(Splitter *s, const IrValue *cast)
{
    enum { BASE_BITS = 48, STRIDE_BITS = 14 };
    const IrType *i64 = s->module->i64;
    Parts pointer = split_parts(s, cast->operands[0]);
    IrValue *low = ADD(PTRTOINT, i64, pointer.descriptor);
    IrValue *address = ADD(AND, i64, low, LITERAL(i64, bits_low_mask(BASE_BITS)));
    if (pointer.index) {
        IrValue *high = ADD(LSHR, i64, low, LITERAL(i64, BASE_BITS));
        IrValue *stride = ADD(AND, i64, high, LITERAL(i64, bits_low_mask(STRIDE_BITS)));
        address = ADD(ADD, i64, address, ADD(MUL, i64, stride, ADD(ZEXT, i64, pointer.index)));
    }
    return ADD(INTTOPTR, cast->type, ADD(ADD, i64, address, ADD(ZEXT, i64, pointer.offset)));
}

/* ---- Whole operations ---- */

bool split_can_compute(const IrValue *value)
{
    if (!ir_type_is_fat(value->type))
        return false;
    switch (value->op) {
    case IR_GETELEMENTPTR:
    case IR_ADDRSPACECAST: return true;
    case IR_INTRINSIC:
        return value->intrinsic == IR_ptrmask || value->intrinsic == IR_amdgcn_make_buffer_rsrc;
    case IR_SELECT: /* These two would work as they are, but would hide that a descriptor is uniform. */
    case IR_FREEZE: return value->type->kind == IR_TYPE_POINTER;
    default: return false;
    }
}

Parts split_compute(Splitter *s, const IrValue *value, uint32_t element)
{
    switch (value->op) {
    case IR_GETELEMENTPTR: return advance(s, value, operand_parts(s, value, 0, element), element);
    case IR_ADDRSPACECAST: return from_other_space(s, value, element);
    case IR_INTRINSIC:
        return value->intrinsic == IR_ptrmask ? mask(s, value, element) : make_descriptor(s, value);
    case IR_SELECT: return choose(s, value);
    case IR_FREEZE: return freeze(s, split_parts(s, value->operands[0]));
    default:
        diag_fail(s->c, DIAG_INTERNAL, value->location, "opcode %u cannot give a fat pointer", value->op);
    }
}

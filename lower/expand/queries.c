/* Intrinsics that only speak to an optimiser, or ask the compiler what it knows. */
#include "lower/expand/expand.h"

IrValue *expand_copy(Editor *e)
{
    return ARGUMENT(0);
}

/* A check that may be left out is kept. */
IrValue *expand_true(Editor *e)
{
    return NUMBER(e->module->i1, true);
}

IrValue *expand_null(Editor *e)
{
    return NUMBER(e->original->type, 0);
}

/* No combine looks through a freeze, so nothing is fused or regrouped across it. */
IrValue *expand_fence(Editor *e)
{
    return EDIT(FREEZE, e->original->type, ARGUMENT(0));
}

IrValue *expand_trap(Editor *e)
{
    edit_intrinsic(e, IR_trap, e->module->void_type, NULL, 0);
    return NULL;
}

/* ---- llvm.is.constant ---- */

/* An address is not, since only the linker knows it. The front end limits how deep this recurses. */
static bool is_manifest_constant(const IrValue *value)
{
    if (!ir_is_constant(value))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!is_manifest_constant(value->operands[i]))
            return false;
    return value->operand_count || value->type->kind != IR_TYPE_POINTER || value->op == IR_CONSTANT;
}

IrValue *expand_is_constant(Editor *e)
{
    return NUMBER(e->module->i1, is_manifest_constant(ARGUMENT(0)));
}

/* ---- llvm.objectsize ---- */

/* False unless the indices are small constants. */
static bool add_offset(const IrValue *address, Int128 *offset)
{
    const IrType *type = address->memory.type;
    for (uint32_t i = 1; i < address->operand_count; i++) {
        const IrValue *index = address->operands[i];
        if (index->op != IR_CONSTANT || index->type->bits > 64)
            return false;
        int64_t number = bits_sign_extend((uint64_t)index->bits, index->type->bits);
        if (i > 1 && type->kind == IR_TYPE_STRUCT) {
            *offset += type->offsets[number];
            type = type->fields[number];
            continue;
        }
        if (i > 1) /* the first index steps over whole objects */
            type = type->element;
        *offset += (Int128)number * type->size;
    }
    return *offset == (int32_t)*offset; /* a private address wraps at 32 bits */
}

/* NULL unless the pointer is the start of an object whose size is fixed. */
static const IrType *object_type(const IrFunction *function, const IrValue *pointer)
{
    if (pointer->op == IR_ALLOCA && !pointer->operand_count)
        return pointer->memory.type;
    if (pointer->op == IR_ARGUMENT && function->parameters.items[pointer->id].attributes & IR_BYVAL)
        return function->parameters.items[pointer->id].pointee;
    if (pointer->op == IR_GLOBAL && pointer->global->initializer &&
        !ir_is_replaceable(&pointer->global->symbol))
        return pointer->global->type;
    return NULL;
}

static bool find_bytes_after(const IrFunction *function, const IrValue *pointer, uint64_t *bytes)
{
    enum { MOST_STEPS = 16 };
    Int128 offset = 0;
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        const IrType *type = object_type(function, pointer);
        if (type) {
            *bytes = offset >= 0 && offset <= type->size ? type->size - (uint64_t)offset : 0;
            return true;
        }
        bool is_cast = pointer->op == IR_ADDRSPACECAST || pointer->op == IR_BITCAST;
        if (!is_cast && !(pointer->op == IR_GETELEMENTPTR && add_offset(pointer, &offset)))
            return false;
        pointer = pointer->operands[0];
    }
    return false;
}

IrValue *expand_object_size(Editor *e)
{
    enum { POINTER, WANTS_LEAST, NULL_IS_UNKNOWN };
    const IrType *type = e->original->type;
    const IrValue *pointer = ARGUMENT(POINTER);
    if (pointer->op == IR_CONSTANT && pointer->type->space == SPACE_FLAT && !ARGUMENT(NULL_IS_UNKNOWN)->bits)
        return NUMBER(type, 0);
    uint64_t bytes;
    if (find_bytes_after(e->function, pointer, &bytes) && bytes <= bits_low_mask(type->bits))
        return NUMBER(type, bytes);
    return NUMBER(type, ARGUMENT(WANTS_LEAST)->bits ? 0 : -1);
}

/* Taking a fat pointer apart and putting one together. The DAG builder does these shifts word by word, so
 * they cost no instructions. */
#include "lower/pointers/splitter.h"

IrValue *split_resize(Splitter *s, IrValue *integer, const IrType *type, IrOpcode extension)
{
    if (integer->type == type)
        return integer;
    IrOpcode op = integer->type->bits > type->bits ? IR_TRUNC : extension;
    return ir_build(s->function, s->before, op, type, 1, &integer);
}

static IrValue *field_of(Splitter *s, IrValue *bits, uint32_t position, uint32_t width)
{
    IrValue *shifted = ADD(LSHR, bits->type, bits, LITERAL(bits->type, position));
    return ADD(TRUNC, ir_type_integer(s->module, width), shifted);
}

static Parts take_apart(Splitter *s, IrValue *pointer)
{
    uint32_t width = pointer->type->bits;
    IrValue *bits = ADD(PTRTOINT, ir_type_integer(s->module, width), pointer);
    Parts parts = {.offset = ADD(TRUNC, s->module->i32, bits)};
    if (pointer->type->space == SPACE_BUFFER_STRIDED)
        parts.index = field_of(s, bits, FAT_OFFSET_BITS, 32);
    IrValue *descriptor = field_of(s, bits, width - FAT_DESCRIPTOR_BITS, FAT_DESCRIPTOR_BITS);
    parts.descriptor = ADD(INTTOPTR, s->descriptor_type, descriptor);
    return parts;
}

/* What the pass has not made itself, such as a loaded pointer, is taken apart once, where it is defined. */
Parts split_parts(Splitter *s, IrValue *pointer)
{
    if (ir_is_constant(pointer) || pointer->id >= s->value_count)
        return take_apart(s, ir_resolve(pointer));
    Parts *parts = &s->parts[pointer->id];
    if (!parts->offset) {
        IrValue *before = s->before;
        IrValue *whole = ir_resolve(pointer);
        s->before = whole->block ? whole->next : s->function->blocks.items[0]->first;
        *parts = take_apart(s, whole);
        s->before = before;
    }
    return *parts;
}

static IrValue *with_field(Splitter *s, IrValue *bits, uint32_t position, IrValue *field)
{
    const IrType *type = bits->type;
    return ADD(OR, type, bits, ADD(SHL, type, ADD(ZEXT, type, field), LITERAL(type, position)));
}

IrValue *split_join(Splitter *s, const IrType *type, Parts parts)
{
    IrValue *bits = ADD(ZEXT, ir_type_integer(s->module, type->bits), parts.offset);
    if (parts.index)
        bits = with_field(s, bits, FAT_OFFSET_BITS, parts.index);
    IrValue *descriptor = ADD(PTRTOINT, ir_type_integer(s->module, FAT_DESCRIPTOR_BITS), parts.descriptor);
    return ADD(INTTOPTR, type, with_field(s, bits, type->bits - FAT_DESCRIPTOR_BITS, descriptor));
}

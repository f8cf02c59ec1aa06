/* Between a value's scalar elements and the 32-bit register parts that hold it.
 * In registers each scalar element starts a word, except that the elements of a 16-bit vector go in pairs;
 * this is the calling conventions' layout too. In memory a vector's elements are packed bit to bit. */
#include "isel/build/wide.h"

#include "isel/build/rare_pointers.h"

/* The front end limits how deep types nest. */
static void add_members(Arena *arena, MemberArray *members, const IrType *type, uint64_t offset)
{
    if (!ir_type_is_aggregate(type)) {
        if (type->kind != IR_TYPE_VOID)
            ARRAY_PUSH(arena, *members, (Member){type, offset});
        return;
    }
    for (uint32_t i = 0; i < type->count; i++)
        add_members(arena, members, ir_type_member(type, i), offset + ir_type_member_offset(type, i));
}

MemberArray build_members(const Builder *b, const IrType *type)
{
    MemberArray members = {0};
    add_members(&b->context->scratch, &members, type, 0);
    return members;
}

/* The distance in bits from one element to the next, in registers. */
static unsigned register_stride(const IrType *member)
{
    unsigned bits = dag_bits(build_type(member));
    return bits == 16 ? 16 : (unsigned)bits_align(bits, 32);
}

static size_t part_count(const IrType *member, unsigned stride)
{
    return (member->scalar_count * stride + 31) / 32;
}

PartTypes build_part_types(const Builder *b, const IrType *type)
{
    PartTypes types = {0};
    if (type->bits && type->bits <= 32 && !ir_type_has_members(type)) { /* the usual case, done quickly */
        types = (PartTypes){ARENA_UNCLEARED(&b->context->scratch, const IrType *, 1), 1, 1};
        types.items[0] = type;
        return types;
    }
    MemberArray members = build_members(b, type);
    ARRAY_EACH (i, members)
        for (size_t k = part_count(members.items[i].type, register_stride(members.items[i].type)); k; k--)
            ARRAY_PUSH(&b->context->scratch, types, members.items[i].type);
    return types;
}

/* Lays the elements out `stride` bits apart, and then `zeros` more bits, all clear. Any other
 * bit of the words that it gives is junk. */
static DagNode **pack(Builder *b, const IrType *member, DagNode *const *elements, unsigned stride,
                      unsigned zeros)
{
    Dag *dag = b->dag;
    DagType type = build_type(member);
    size_t count = member->scalar_count;
    if (dag_bits(type) == 32 && count == 1)
        return build_single(b, elements[0]);
    if (dag_bits(type) == 32)
        return memcpy(build_nodes(b, count), elements, count * sizeof(DagNode *));
    if (count == 1 && !zeros) {
        DagNode **parts = build_nodes(b, dag_word_count(type));
        for (unsigned i = 0; i < dag_word_count(type); i++)
            parts[i] = dag_word(dag, type, elements[0], i);
        return parts;
    }
    DagField *fields = ARENA_UNCLEARED(dag->arena, DagField, count + 1);
    for (size_t i = 0; i < count; i++)
        fields[i] = (DagField){elements[i], type, i * stride};
    if (zeros) {
        fields[count] = (DagField){INT((DagType)zeros, 0), (DagType)zeros, count * stride};
        count++;
    }
    return dag_pack_fields(dag, fields, count, part_count(member, stride));
}

static void unpack(Builder *b, const IrType *member, DagNode *const *parts, unsigned stride,
                   DagNode **elements)
{
    for (size_t i = 0; i < member->scalar_count; i++)
        elements[i] = dag_extract_field(b->dag, parts, i * stride, build_type(member));
}

static DagNode **member_to_parts(Builder *b, const IrType *member, DagNode *const *elements)
{
    if (member->is_wide && ir_type_scalar(member)->space == SPACE_BUFFER_FAT)
        return build_fat_to_registers(b, member, elements);
    return pack(b, member, elements, register_stride(member), 0);
}

DagNode **build_to_parts(Builder *b, const IrType *type, DagNode *const *elements)
{
    if (!ir_type_is_aggregate(type))
        return member_to_parts(b, type, elements);
    DagNode **parts = build_nodes(b, build_part_types(b, type).count);
    DagNode **next = parts;
    MemberArray members = build_members(b, type);
    ARRAY_EACH (i, members) {
        const IrType *member = members.items[i].type;
        size_t count = part_count(member, register_stride(member));
        memcpy(next, member_to_parts(b, member, elements), count * sizeof(DagNode *));
        next += count;
        elements += member->scalar_count;
    }
    return parts;
}

DagNode **build_from_parts(Builder *b, const IrType *type, DagNode *const *parts)
{
    if (type->scalar_count == 1 && !ir_type_has_members(type))
        return build_single(b, dag_from_words(b->dag, build_type(type), parts));
    DagNode **elements = build_nodes(b, type->scalar_count);
    DagNode **next = elements;
    MemberArray members = build_members(b, type);
    ARRAY_EACH (i, members) {
        const IrType *member = members.items[i].type;
        if (member->is_wide && ir_type_scalar(member)->space == SPACE_BUFFER_FAT)
            build_fat_from_registers(member, parts, next);
        else
            unpack(b, member, parts, register_stride(member), next);
        parts += part_count(member, register_stride(member));
        next += member->scalar_count;
    }
    return elements;
}

/* The last byte is filled with zeros. */
DagNode **build_to_bits(Builder *b, const IrType *type, DagNode *const *elements)
{
    if (type->is_wide)
        return build_wide_to_bits(b, type, elements);
    unsigned spare_bits = (unsigned)bits_align(type->bits, 8) - type->bits;
    return pack(b, type, elements, ir_type_scalar(type)->bits, spare_bits);
}

DagNode **build_from_bits(Builder *b, const IrType *type, DagNode *const *parts)
{
    if (type->is_wide)
        return build_wide_from_bits(b, type, parts);
    DagNode **elements = build_nodes(b, type->scalar_count);
    unpack(b, type, parts, ir_type_scalar(type)->bits, elements);
    return elements;
}

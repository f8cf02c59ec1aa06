/* Between a value's leaves and the 32-bit words that hold it.
 * In registers each leaf starts a word, except that the elements of a 16-bit vector go in pairs; this is the
 * calling conventions' layout too. In memory a vector's elements are packed bit to bit. */
#include "isel/build/builder.h"

/* The front end limits how deep types nest. */
static void add_parts(Arena *arena, PartArray *parts, const IrType *type, uint64_t offset)
{
    if (!ir_type_is_aggregate(type)) {
        if (type->kind != IR_TYPE_VOID)
            ARRAY_PUSH(arena, *parts, (Part){type, offset});
        return;
    }
    for (uint32_t i = 0; i < type->count; i++)
        add_parts(arena, parts, ir_type_member(type, i), offset + ir_type_member_offset(type, i));
}

PartArray build_parts(const Builder *b, const IrType *type)
{
    PartArray parts = {0};
    add_parts(&b->context->scratch, &parts, type, 0);
    return parts;
}

static unsigned register_stride(const IrType *part)
{
    unsigned bits = ir_type_scalar(part)->bits;
    return bits == 16 ? 16 : (unsigned)bits_align(bits, 32);
}

static size_t word_count(const IrType *part, unsigned stride)
{
    return (part->leaf_count * stride + 31) / 32;
}

WordTypes build_word_types(const Builder *b, const IrType *type)
{
    WordTypes types = {0};
    if (type->bits && type->bits <= 32 && type->kind < IR_TYPE_VECTOR) {
        types = (WordTypes){ARENA_UNCLEARED(&b->context->scratch, const IrType *, 1), 1, 1};
        types.items[0] = type;
        return types;
    }
    PartArray parts = build_parts(b, type);
    ARRAY_EACH (i, parts)
        for (size_t k = word_count(parts.items[i].type, register_stride(parts.items[i].type)); k; k--)
            ARRAY_PUSH(&b->context->scratch, types, parts.items[i].type);
    return types;
}

static DagNode **pack(Builder *b, const IrType *part, DagNode *const *leaves, unsigned stride, unsigned zeros)
{
    Dag *dag = b->dag;
    DagType type = build_type(part);
    size_t count = part->leaf_count;
    if (dag_bits(type) == 32)
        return count == 1 ? build_single(b, leaves[0])
                          : memcpy(build_nodes(b, count), leaves, count * sizeof(DagNode *));
    if (count == 1 && !zeros) {
        DagNode **words = build_nodes(b, dag_word_count(type));
        for (unsigned i = 0; i < dag_word_count(type); i++)
            words[i] = dag_word(dag, type, leaves[0], i);
        return words;
    }
    DagField *fields = ARENA_UNCLEARED(dag->arena, DagField, count + 1);
    for (size_t i = 0; i < count; i++)
        fields[i] = (DagField){leaves[i], type, i * stride};
    if (zeros)
        fields[count] = (DagField){INT((DagType)zeros, 0), (DagType)zeros, count * stride};
    return dag_pack_fields(dag, fields, count + (zeros > 0), word_count(part, stride));
}

static void unpack(Builder *b, const IrType *part, DagNode *const *words, unsigned stride, DagNode **leaves)
{
    for (size_t i = 0; i < part->leaf_count; i++)
        leaves[i] = dag_extract_field(b->dag, words, i * stride, build_type(part));
}

DagNode **build_to_words(Builder *b, const IrType *type, DagNode *const *leaves)
{
    if (!ir_type_is_aggregate(type))
        return pack(b, type, leaves, register_stride(type), 0);
    DagNode **words = build_nodes(b, build_word_types(b, type).count), **next = words;
    PartArray parts = build_parts(b, type);
    ARRAY_EACH (i, parts) {
        const IrType *part = parts.items[i].type;
        size_t count = word_count(part, register_stride(part));
        memcpy(next, pack(b, part, leaves, register_stride(part), 0), count * sizeof(DagNode *));
        next += count;
        leaves += part->leaf_count;
    }
    return words;
}

DagNode **build_from_words(Builder *b, const IrType *type, DagNode *const *words)
{
    if (type->kind != IR_TYPE_VOID && type->kind < IR_TYPE_VECTOR)
        return build_single(b, dag_from_words(b->dag, build_type(type), words));
    DagNode **leaves = build_nodes(b, type->leaf_count), **next = leaves;
    PartArray parts = build_parts(b, type);
    ARRAY_EACH (i, parts) {
        const IrType *part = parts.items[i].type;
        unpack(b, part, words, register_stride(part), next);
        words += word_count(part, register_stride(part));
        next += part->leaf_count;
    }
    return leaves;
}

/* The last byte is filled with zeros. */
DagNode **build_to_bits(Builder *b, const IrType *type, DagNode *const *leaves)
{
    return pack(b, type, leaves, ir_type_scalar(type)->bits, -type->bits % 8);
}

DagNode **build_from_bits(Builder *b, const IrType *type, DagNode *const *words)
{
    DagNode **leaves = build_nodes(b, type->leaf_count);
    unpack(b, type, words, ir_type_scalar(type)->bits, leaves);
    return leaves;
}

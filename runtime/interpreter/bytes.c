/* Values to and from the bytes that memory holds, doubts included. Recursion follows the nesting of types,
 * which the front end limits. */
#include "runtime/interpreter/shadow.h"

void bytes_from_scalar(const Scalar *scalar, const IrType *type, Byte *bytes)
{
    Uint128 bits = scalar->bits, unknown = scalar->doubt ? scalar_unknown_bits(scalar, type->bits) : 0;
    if (scalar->doubt >= DOUBT_UNDEF)
        unknown |= ~wide_mask(type->bits); /* the store may be left out, and its padding with it */
    Byte byte = {.doubt = scalar->doubt, .alignment = scalar->alignment, .size = (uint8_t)type->store_size};
    if (scalar->doubt == DOUBT_NEAR || scalar->doubt == DOUBT_ADDRESS)
        byte.detail = scalar->detail;
    byte.format = scalar->doubt == DOUBT_NEAR ? scalar->format : ir_type_is_float(type) ? type->kind : 0;
    for (uint8_t part = 0; part < byte.size; part++, bits >>= 8, unknown >>= 8) {
        bytes[part] = byte;
        bytes[part].part = part;
        bytes[part].bits = (uint8_t)bits;
        bytes[part].unknown = (uint8_t)unknown;
    }
}

bool bytes_are_whole(const Byte *bytes, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        if (bytes[i].part != i || bytes[i].size != size || bytes[i].doubt != bytes[0].doubt ||
            bytes[i].format != bytes[0].format || bytes[i].detail != bytes[0].detail)
            return false;
    return true;
}

Scalar bytes_to_scalar(const Byte *bytes, unsigned size)
{
    Uint128 bits = 0, unknown = 0;
    uint8_t doubt = DOUBT_NONE;
    for (unsigned i = size; i--;) {
        bits = bits << 8 | bytes[i].bits;
        doubt = MAX(doubt, bytes[i].doubt);
    }
    if (doubt == DOUBT_NONE)
        return scalar_exact(bits);
    if (doubt == DOUBT_POISON)
        return scalar_unknown(bits, DOUBT_POISON);
    if (doubt <= DOUBT_ADDRESS && bytes_are_whole(bytes, size))
        return (Scalar){bits, {.detail = bytes->detail}, doubt, bytes->format, bytes->alignment};
    for (unsigned i = size; i--;)
        unknown = unknown << 8 | bytes[i].unknown;
    return scalar_partly_known(bits, unknown, doubt, 8 * size);
}

/* The elements of such a vector share bytes. */
static bool is_bit_packed(const IrType *type)
{
    return type->kind == IR_TYPE_VECTOR && type->element->bits % 8;
}

static uint64_t member_offset(const IrType *type, uint32_t index)
{
    return type->kind == IR_TYPE_VECTOR ? index * type->element->store_size
                                        : ir_type_member_offset(type, index);
}

static void pack_bits(const IrType *type, const Scalar *leaves, Byte *bytes)
{
    unsigned width = type->element->bits;
    unsigned leaf_width = leaf_type(type, 0)->bits;
    for (uint64_t i = 0; i < type->store_size; i++)
        bytes[i] = byte_exact(0);
    for (uint32_t at = 0; at < 8 * type->store_size; at++) {
        unsigned shift = at % width % leaf_width;
        Scalar leaf = scalar_unknown(0, DOUBT_CHOICE);
        if (at < type->bits)
            leaf = leaves[at / width * type->element->scalar_count + at % width / leaf_width];
        Byte *byte = &bytes[at / 8];
        byte->bits |= (uint8_t)((leaf.bits >> shift & 1) << at % 8);
        byte->unknown |= (uint8_t)((scalar_unknown_bits(&leaf, leaf_width) >> shift & 1) << at % 8);
        if (leaf.doubt) /* a poison element must not spoil its neighbours */
            byte->doubt = MAX(byte->doubt, leaf.doubt >= DOUBT_UNDEF ? DOUBT_UNDEF : DOUBT_CHOICE);
    }
}

static Scalar unpack_bits(const Byte *bytes, uint32_t first, unsigned width)
{
    Uint128 bits = 0, unknown = 0;
    uint8_t doubt = DOUBT_NONE;
    for (uint32_t at = first + width; at-- > first;) {
        bits = bits << 1 | (bytes[at / 8].bits >> at % 8 & 1);
        unknown = unknown << 1 | (bytes[at / 8].unknown >> at % 8 & 1);
        doubt = MAX(doubt, bytes[at / 8].doubt);
    }
    return scalar_partly_known(bits, unknown, doubt, width);
}

void bytes_from_value(const IrType *type, const Scalar *leaves, Byte *bytes)
{
    if (type->kind != IR_TYPE_VECTOR && type->is_wide) {
        for (uint64_t i = 0; i < type->scalar_count; i++)
            bytes_from_scalar(&leaves[i], leaf_type(type, i), bytes + 4 * i);
    } else if (type->kind < IR_TYPE_VECTOR) {
        bytes_from_scalar(leaves, type, bytes);
    } else if (is_bit_packed(type)) {
        pack_bits(type, leaves, bytes);
    } else {
        for (uint64_t i = 0; ir_type_is_aggregate(type) && i < type->store_size; i++)
            bytes[i] = byte_unknown(0, DOUBT_UNDEF);
        for (uint32_t i = 0; i < type->count && type->scalar_count; i++) {
            bytes_from_value(ir_type_member(type, i), leaves, bytes + member_offset(type, i));
            leaves += ir_type_member(type, i)->scalar_count;
        }
    }
}

static void bytes_to_words(const IrType *type, const Byte *bytes, Scalar *words)
{
    bool is_poison = false;
    for (uint64_t i = 0; i < type->scalar_count; i++) {
        bytes_to_value(leaf_type(type, i), bytes + 4 * i, &words[i]);
        is_poison |= words[i].doubt == DOUBT_POISON;
    }
    for (uint64_t i = 0; is_poison && i < type->scalar_count; i++)
        words[i] = scalar_unknown(words[i].bits, DOUBT_POISON);
}

void bytes_to_value(const IrType *type, const Byte *bytes, Scalar *leaves)
{
    if (type->kind != IR_TYPE_VECTOR && type->is_wide) {
        bytes_to_words(type, bytes, leaves);
    } else if (type->kind < IR_TYPE_VECTOR && type->bits % 8) {
        /* Only a store of this same type may be read back, and that leaves zeros above the value. */
        *leaves = unpack_bits(bytes, 0, type->bits);
        if (bytes[type->bits / 8].bits >> type->bits % 8)
            *leaves = scalar_unknown(leaves->bits, DOUBT_UNDEF);
    } else if (type->kind < IR_TYPE_VECTOR) {
        *leaves = bytes_to_scalar(bytes, type->bits / 8);
    } else if (is_bit_packed(type)) {
        for (uint32_t i = 0, at = 0; i < type->scalar_count; at += leaf_type(type, i++)->bits)
            leaves[i] = unpack_bits(bytes, at, leaf_type(type, i)->bits);
    } else {
        for (uint32_t i = 0; i < type->count && type->scalar_count; i++) {
            bytes_to_value(ir_type_member(type, i), bytes + member_offset(type, i), leaves);
            leaves += ir_type_member(type, i)->scalar_count;
        }
    }
}

void interpreter_pack(Arena *arena, const IrType *type, const Scalar *leaves, uint8_t *bytes)
{
    Byte *packed = ARENA_UNCLEARED(arena, Byte, type->store_size);
    bytes_from_value(type, leaves, packed);
    for (uint64_t i = 0; i < type->store_size; i++)
        if (packed[i].doubt != DOUBT_UNDEF)
            bytes[i] = packed[i].bits;
}

void interpreter_unpack(Arena *arena, const IrType *type, const uint8_t *bytes, Scalar *leaves)
{
    Byte *packed = ARENA_UNCLEARED(arena, Byte, type->store_size);
    for (uint64_t i = 0; i < type->store_size; i++)
        packed[i] = byte_exact(bytes[i]);
    bytes_to_value(type, packed, leaves);
    for (uint64_t i = 0; i < type->scalar_count; i++)
        leaves[i] = scalar_exact(leaves[i].bits); /* whatever lies above an odd width */
}

/* The types of DAG nodes. A word is 32 bits, which is what one register holds for a lane.
 *
 * The IR's vectors and aggregates are gone by now. What is left are integers, floats, two packed types that
 * fit a word, and tuples: runs of three words or more, such as the result of a wide load. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An integer type is its width in bits, from 1 to 128. So 24 means i24, and half of TYPE_I64 is TYPE_I32. */
typedef uint8_t DagType;
enum {
    TYPE_NONE = 0, /* of a node that has no value, such as a store */
    TYPE_I1 = 1,
    TYPE_I8 = 8,
    TYPE_I16 = 16,
    TYPE_I32 = 32,
    TYPE_I64 = 64,
    TYPE_I128 = 128,
    TYPE_F16,
    TYPE_BF16,
    TYPE_F32,
    TYPE_F64,
    TYPE_V2I16, /* two i16s in one word */
    TYPE_V2F16,
    TYPE_TUPLE, /* the type of a tuple is this plus its number of words */
};

static inline bool dag_is_integer(DagType type)
{
    return type != TYPE_NONE && type <= TYPE_I128;
}

static inline bool dag_is_packed(DagType type)
{
    return type == TYPE_V2I16 || type == TYPE_V2F16;
}

static inline bool dag_is_tuple(DagType type)
{
    return type > TYPE_TUPLE;
}

static inline unsigned dag_bits(DagType type)
{
    if (type <= TYPE_I128)
        return type;
    switch (type) {
    case TYPE_F16:
    case TYPE_BF16: return 16;
    case TYPE_F32:
    case TYPE_V2I16:
    case TYPE_V2F16: return 32;
    case TYPE_F64: return 64;
    default: return 32U * (type - TYPE_TUPLE);
    }
}

static inline unsigned dag_word_count(DagType type)
{
    return (dag_bits(type) + 31) / 32;
}

/* The type that holds that many words: i32, i64 or a tuple. */
static inline DagType dag_words_type(unsigned count)
{
    if (count <= 2)
        return (DagType)(32 * count);
    return (DagType)(TYPE_TUPLE + count);
}

/* The type that holds that many bytes: an integer below a word, and from there on whole words. */
static inline DagType dag_bytes_type(unsigned size)
{
    if (size < 4)
        return (DagType)(8 * size);
    return dag_words_type(size / 4);
}

/* The sign bit of a float, or both of a packed pair's. */
static inline uint64_t dag_sign_mask(DagType type)
{
    if (dag_is_packed(type))
        return 0x80008000;
    return UINT64_C(1) << (dag_bits(type) - 1);
}

/* IR types, with their layout under the amdgcn data layout.
 * Types are interned, so equal types are one pointer. A named struct is its body, and every pointer is
 * opaque. */
#pragma once

#include "support/context.h"
#include "support/memory_model.h"

typedef enum {
    IR_TYPE_VOID,
    IR_TYPE_INTEGER,
    IR_TYPE_HALF,
    IR_TYPE_BFLOAT,
    IR_TYPE_FLOAT,
    IR_TYPE_DOUBLE,
    IR_TYPE_POINTER,
    IR_TYPE_VECTOR,
    IR_TYPE_ARRAY,
    IR_TYPE_STRUCT,
} IrTypeKind;

typedef struct IrType IrType;
struct IrType {
    IrTypeKind kind;
    AddressSpace space;          /* pointers */
    bool packed;                 /* structs */
    bool is_wide;                /* of more than 128 bits, or a vector of such; see ir/wide.h */
    uint32_t bits;               /* scalars and whole vectors */
    uint32_t count;              /* elements or fields */
    uint32_t align;              /* in bytes */
    uint64_t size;               /* the distance between array elements, in bytes */
    uint64_t store_size;         /* the bytes that a store writes */
    uint64_t scalar_count;       /* the scalars in it when vectors and aggregates are flattened */
    uint64_t member_count;       /* the same, with the vectors and aggregates counted too */
    uint32_t depth;              /* how deep its spelling nests */
    uint32_t part_count;         /* how many types its spelling holds */
    const IrType *element;       /* vectors and arrays */
    const IrType *const *fields; /* structs */
    const uint64_t *offsets;     /* of the fields */
    const IrType *word;          /* of a wide integer: i32 */
    const IrType *last_word;     /* the same, or narrower if the width is no multiple of 32 */
};

static inline bool ir_type_is_float(const IrType *type)
{
    return type->kind >= IR_TYPE_HALF && type->kind <= IR_TYPE_DOUBLE;
}

static inline bool ir_type_is_aggregate(const IrType *type)
{
    return type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_STRUCT;
}

static inline bool ir_type_has_members(const IrType *type)
{
    return type->kind == IR_TYPE_VECTOR || ir_type_is_aggregate(type);
}

/* A vector's element type, or the type itself. */
static inline const IrType *ir_type_scalar(const IrType *type)
{
    return type->kind == IR_TYPE_VECTOR ? type->element : type;
}

static inline const IrType *ir_type_member(const IrType *type, uint64_t index)
{
    return type->kind == IR_TYPE_STRUCT ? type->fields[index] : type->element;
}

static inline uint64_t ir_type_member_offset(const IrType *type, uint64_t index)
{
    return type->kind == IR_TYPE_STRUCT ? type->offsets[index] : index * type->element->size;
}

typedef struct IrModule IrModule;

/* Making a type changes the module, so per-function passes use only those that exist. */
const IrType *ir_type_integer(IrModule *module, uint32_t bits);
const IrType *ir_type_float(IrModule *module, IrTypeKind kind);
const IrType *ir_type_pointer(IrModule *module, AddressSpace space);
const IrType *ir_type_vector(IrModule *module, const IrType *element, uint32_t count);
const IrType *ir_type_array(IrModule *module, const IrType *element, uint32_t count);
const IrType *ir_type_struct(IrModule *module, const IrType *const *fields, uint32_t count, bool packed);

/* What LLVM gives a variable or an alloca that states no alignment. A struct prefers at least 8 bytes. */
uint32_t ir_type_preferred_align(const IrType *type);

void ir_print_type(Text *out, const IrType *type);
/* For messages. It lives in the scratch arena. */
const char *ir_type_text(Context *c, const IrType *type);

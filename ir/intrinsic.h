/* Intrinsics by name, and the check of their types. */
#pragma once

#include "ir/ir.h"

typedef struct {
    IrIntrinsic intrinsic;
    uint8_t dimension, variant; /* of an image intrinsic */
} IrIntrinsicName;

/* `name` is without "llvm."; its type suffixes may be missing or loosely spelled. */
bool ir_find_intrinsic(String name, IrIntrinsicName *found);
/* With "llvm." and without type suffixes, which LLVM's parser supplies. */
void ir_print_intrinsic_name(Text *out, const IrValue *call);
/* Fails unless the call has the types and immediate arguments of its row in intrinsics.def. */
void ir_verify_intrinsic(Context *c, const IrValue *call);
/* A bit for each argument that the row marks as SCALAR. */
uint32_t ir_scalar_arguments(const IrValue *call);
bool ir_intrinsic_accesses_buffer(IrIntrinsic intrinsic);
bool ir_intrinsic_accesses_image(IrIntrinsic intrinsic);

/* Whether it is an image intrinsic that goes through a sampler. */
static inline bool ir_image_has_sampler(const IrValue *value)
{
    return value->op == IR_INTRINSIC &&
           (value->intrinsic == IR_amdgcn_image_sample || value->intrinsic == IR_amdgcn_image_sample_nortn ||
            value->intrinsic == IR_amdgcn_image_gather4 || value->intrinsic == IR_amdgcn_image_getlod);
}

static inline bool ir_is_memory_intrinsic(const IrValue *value)
{
    return value->op == IR_INTRINSIC &&
           (value->intrinsic == IR_memcpy || value->intrinsic == IR_memmove || value->intrinsic == IR_memset);
}

/* The pointer that an instruction writes through, or NULL. */
static inline IrValue *ir_written_pointer(const IrValue *value)
{
    if (value->op == IR_STORE)
        return value->operands[1];
    if (value->op == IR_ATOMICRMW || value->op == IR_CMPXCHG || ir_is_memory_intrinsic(value))
        return value->operands[0];
    return NULL;
}

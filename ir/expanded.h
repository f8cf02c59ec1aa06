/* What is particular to the intrinsics of ir/intrinsics/expanded.def. */
#pragma once

#include "ir/ir.h"

/* The `detail` of llvm.fptrunc.round. */
typedef enum {
    IR_TO_NEAREST_EVEN,
    IR_TO_NEAREST_AWAY,
    IR_TOWARD_ZERO,
    IR_UPWARD,
    IR_DOWNWARD,
    IR_ROUNDING_COUNT
} IrRounding;

/* As LLVM's metadata spells them. */
extern const char *const ir_rounding_names[IR_ROUNDING_COUNT];

bool ir_is_expanded(IrIntrinsic intrinsic);
/* Whether a call keeps the alignment of its pointers in `memory.align`, as llvm.memcpy does. */
bool ir_keeps_alignment(const IrValue *call);
/* Fails unless the call has the types and the immediates that its intrinsic wants. */
void ir_verify_irregular(Context *c, const IrValue *call);
/* The rules that the signature of a regular row leaves out. */
void ir_verify_scale(Context *c, const IrValue *call);

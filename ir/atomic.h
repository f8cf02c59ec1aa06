/* What an atomicrmw instruction does to the value in memory. The names are LLVM's. */
#pragma once

#include <stdbool.h>

typedef enum {
    IR_ATOMIC_XCHG,
    IR_ATOMIC_ADD,
    IR_ATOMIC_SUB,
    IR_ATOMIC_AND,
    IR_ATOMIC_NAND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_MAX,
    IR_ATOMIC_MIN,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_FADD,
    IR_ATOMIC_FSUB,
    IR_ATOMIC_FMAX,
    IR_ATOMIC_FMIN,
    IR_ATOMIC_FMAXIMUM,
    IR_ATOMIC_FMINIMUM,
    IR_ATOMIC_UINC_WRAP,
    IR_ATOMIC_UDEC_WRAP,
    IR_ATOMIC_USUB_COND,
    IR_ATOMIC_USUB_SAT,
    IR_ATOMIC_COUNT,
} IrAtomicOperation;

static inline bool ir_atomic_is_float(IrAtomicOperation operation)
{
    return operation >= IR_ATOMIC_FADD && operation <= IR_ATOMIC_FMINIMUM;
}

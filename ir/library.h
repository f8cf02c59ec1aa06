/* The few names to which ROCm's device libraries give a meaning. */
#pragma once

#include "ir/ir.h"

/* Makes room for a record in the printf buffer: ptr addrspace(1) (i32 bytes). It gives null if that is full.
 */
#define IR_PRINTF_ALLOCATOR "__printf_alloc"

/* See ir/prepare/controls.c. */
static inline bool ir_is_library_control(const IrGlobal *global)
{
    return string_starts_with(global->symbol.name, STRING("__oclc_"));
}

/* Whether the instruction calls OpenCL's printf, which no library defines. The conditions are LLVM's. */
static inline bool ir_is_opencl_printf(const IrValue *call)
{
    if (call->op != IR_CALL || !call->callee->is_variadic || call->callee->is_no_builtin ||
        !string_equal(call->callee->symbol.name, STRING("printf")))
        return false;
    const IrModule *module = call->callee->module;
    const IrFunction *declared = module->functions.items[call->callee->symbol.index];
    if (ir_is_defined(declared) || declared->is_no_builtin || module->is_openmp)
        return false;
    return call->callee->fixed_count == 1 && call->type == module->i32 &&
           call->operands[0]->type->kind == IR_TYPE_POINTER && call->operands[0]->type->bits == 64;
}

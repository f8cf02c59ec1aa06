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

/* Whether it is OpenCL's printf, which no library defines. The conditions are LLVM's. */
static inline bool ir_declares_opencl_printf(const IrFunction *function)
{
    if (!function->is_variadic || !string_equal(function->symbol.name, STRING("printf")) ||
        ir_is_defined(function) || function->is_no_builtin || function->module->is_openmp)
        return false;
    return function->parameters.count == 1 && function->result.type == function->module->i32;
}

/* The call need not state the function's type. */
static inline bool ir_is_opencl_printf(const IrValue *call)
{
    if (call->op != IR_CALL || call->callee->is_no_builtin)
        return false;
    const IrModule *module = call->callee->module;
    if (!ir_declares_opencl_printf(module->functions.items[call->callee->symbol.index]))
        return false;
    return call->type == module->i32 && call->operand_count &&
           call->operands[0]->type->kind == IR_TYPE_POINTER && call->operands[0]->type->bits == 64;
}

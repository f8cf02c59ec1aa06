/* Calls that are not plain: those through a pointer, and those with variable arguments.
 *
 * Every call has a `callee` with the call's own types. For these calls it is a declaration that the call has
 * to itself, and that the module does not list:
 *
 *   - An *indirect* call has the pointer as one more operand, after the arguments. Its callee has the symbol
 *     of the module's `any_callee`, a declaration that stands for whatever a pointer may lead to. So to the
 *     passes it is a call of unknown code.
 *   - A *variadic* call's callee has a parameter for each argument, of which the first `fixed_count` are the
 *     function's own. */
#pragma once

#include "ir/ir.h"

/* Adds it to the module if it is not there yet. */
IrFunction *ir_any_callee(IrModule *module);

/* A declaration with the symbol and convention of the call's callee, and the types of its arguments. */
IrFunction *ir_declare_as_called(Arena *arena, const IrValue *call);

/* Gives the call room for one more operand, and puts that last. */
void ir_append_operand(Arena *arena, IrValue *call, IrValue *operand);

/* The function's IR_FUNCTION value. From now on it counts as reachable through pointers. */
IrValue *ir_take_address(IrFunction *function);

static inline IrValue *ir_called_pointer(const IrValue *call)
{
    return call->operands[call->operand_count - 1];
}

static inline uint32_t ir_argument_count(const IrValue *call)
{
    bool has_pointer = call->op == IR_CALL && call->callee->is_indirect;
    return call->operand_count - has_pointer;
}

/* The parts of an alias's `aliasee`, which the front end leaves as a symbol's address, perhaps moved by some
 * bytes and then perhaps cast. */
typedef struct {
    const IrValue *base; /* an IR_GLOBAL or an IR_FUNCTION */
    uint64_t offset;
} IrAliasee;

IrAliasee ir_aliasee(const IrSymbol *alias);

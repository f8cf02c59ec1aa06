/* Callees that are reached by other means than their name, variable arguments, and the dynamic stack. */
#pragma once

#include "fuzz/generator/generator.h"

/* pointers.c. It may make the call go through a pointer or an alias. The call must be the last that was
 * emitted. */
void vary_callee(Generator *g, const Callee *callee, IrValue *call);
void add_constructors(Generator *g);
Statement add_constructed_value;
/* An alias for the address, or the address itself. */
IrValue *maybe_alias(Generator *g, IrValue *address);

/* call.c: a function that only calls `target`, with its own arguments. */
IrFunction *add_forwarder(Generator *g, IrFunction *target, const char *suffix);

/* variadic.c. The first may make the function at hand variadic, and gives the types that it then expects. */
TypeArray choose_variable_arguments(Generator *g);
void read_variable_arguments(Generator *g, TypeArray types);
/* For a call with those after the function's own. */
IrFunction *declare_variadic_call(Generator *g, const IrFunction *function, TypeArray types);

/* stack.c */
Statement add_dynamic_alloca;

/* printf.c */
Statement add_printf;

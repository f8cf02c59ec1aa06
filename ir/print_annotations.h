/* What the files of the IR printer offer each other. */
#pragma once

#include "ir/ir.h"

/* print.c */
void ir_print_quoted(Text *out, String text);

/* print_scalar.c */
void ir_print_scalar(Text *out, const IrType *type, Uint128 bits);

/* print_annotations.c. Each starts with its own space or comma, and prints nothing for a default. */
void ir_print_linkage(Text *out, const IrSymbol *symbol, bool is_defined);
void ir_print_parameter_attributes(Text *out, const IrParameter *parameter);
void ir_print_declined_inputs(Text *out, const IrFunction *function);
/* All that stands between a function's parameters and its body. */
void ir_print_function_annotations(Text *out, const IrFunction *function);
void ir_print_variable_suffixes(Text *out, const IrGlobal *global);
void ir_print_instruction_attachments(Text *out, const IrModule *module, const IrValue *value);
void ir_print_named_metadata(Text *out, const IrModule *module);

/* What can be done to a whole module: check it and print it. prepare/prepare.h has the passes that change it.
 */
#pragma once

#include "ir/ir.h"

/* Fails at the first instruction that breaks a rule. Blocks must be linked. Resets the scratch arena. */
void ir_verify(Context *c, const IrModule *module);
/* For a body that was still unread then. */
void ir_verify_body(Context *c, const IrFunction *function);

/* LLVM's text, which the front end and LLVM both read back. */
void ir_print_module(Text *out, const IrModule *module);
void ir_print_function(Text *out, const IrFunction *function);

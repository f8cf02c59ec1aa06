/* What can be done to a whole module: check it, print it, and prepare it for selection. */
#pragma once

#include "ir/ir.h"

/* Fails at the first instruction that breaks a rule. Blocks must be linked. Resets the scratch arena. */
void ir_verify(Context *c, const IrModule *module);
/* For a body that was still unread then. */
void ir_verify_body(Context *c, const IrFunction *function);

/* LLVM's text, which the front end and LLVM both read back. */
void ir_print_module(Text *out, const IrModule *module);
void ir_print_function(Text *out, const IrFunction *function);

/* Inlines and drops dead code. When optimising, also promotes allocas, merges blocks, rotates loops and
 * infers address spaces. Resets the scratch arena.
 *
 * Needs:  a verified module.
 * Leaves: every alloca in the private space and in the entry block; no unreachable blocks; no blocks in an
 *         internal function that nothing reaches. Blocks are linked. */
void ir_prepare_module(Context *c, IrModule *module);
/* The same for one function that makes no calls. */
void ir_prepare_function(Context *c, IrFunction *function);

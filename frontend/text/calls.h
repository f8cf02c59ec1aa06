/* What the files that parse callees, aliases and constructors offer the rest of the parser. */
#pragma once

#include "frontend/text/parser.h"
#include "ir/calls.h"

/* alias.c */
/* After the word "alias". */
void parse_alias(Parser *p, const Token *name, SymbolPrefix prefix);
/* When all symbols are known, and before the calls are finished. */
void parser_resolve_aliases(Parser *p);

/* callee.c. The call is the one being parsed. */
AddressSpace parse_callee_space(Parser *p);
/* Reads a callee that is no symbol. */
IrValue *parse_called_pointer(Parser *p, AddressSpace space);
void parser_note_variadic_call(Parser *p, uint32_t fixed_count, Location location);
/* When all symbols are known: gives each call a callee that has its types. */
void parser_settle_callees(Parser *p);
IrValue *parse_next_argument(Parser *p, Location location);
/* Tells the function's passes of a call of this intrinsic. */
void parser_note_intrinsic(Parser *p, IrIntrinsic intrinsic, Location location);

/* constructor.c. At the value of llvm.global_ctors or llvm.global_dtors. */
void parse_constructors(Parser *p, const IrType *type, IrConstructorArray *list);

/* declaration.c */
/* Calls `parse`. If that is refused, gives the refusal in place of failing, with the lexer where it was. */
const Refusal *parser_try(Parser *p, void (*parse)(Parser *p));
_Noreturn void parser_refuse(Parser *p, const Refusal *refusal);
/* Passes the rest of a declaration or of a type's definition. */
void parser_skip_to_top_level(Parser *p);
/* Whether anything calls the function or takes its address. */
bool parser_is_used(const Parser *p, const IrFunction *function);
/* Calls `parse`, which reads one declaration. If that is beyond the subset, the refusal waits for a use. */
void parse_declaration(Parser *p, void (*parse)(Parser *p));
void parser_refuse_if_used(Parser *p, const Symbol *symbol);

/* token.c */
/* These two give false, with nothing read, unless the call makes a convergence token or has one. */
bool parser_accept_token_call(Parser *p, Location location, IrValue **token);
bool parser_accept_token_bundle(Parser *p);
/* At the end of a body that has such bundles. */
void parser_check_tokens(Parser *p);

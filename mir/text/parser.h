/* What the readers of a body's operands, instructions and blocks share. They go a line at a time.
 * Leaves: operands of the number that their rows ask for, which name blocks, registers and symbols that
 * exist. All other rules are the verifier's. */
#pragma once

#include "mir/text/body.h"

enum { NO_CLASS = UINT8_MAX, NAMED = 1 << 30, SPARE_REGISTER_NUMBERS = 1 << 16 };

/* An operand as it stands in the text. */
typedef struct {
    Operand operand;
    const char *at;
    bool is_implicit, is_subregister;
} Written;

typedef struct {
    MirReader *reader;
    MirFunction *function;
    Arena *arena;
    const char *at, *end; /* what is left of the line */
    size_t register_limit;
    NameTable *labels, *register_names;
    ARRAY(RegisterClass) numbered, named; /* the named registers will be numbered after the others */
    ARRAY(Written) written;
    uint32_t block;
    uint64_t *has_successors, *has_logical_successors;
    int64_t addend;
    CallingConvention callee;
} Parser;

static inline Location parser_locate(const Parser *p, const char *at)
{
    return (Location)(at - p->reader->source.bytes + 1);
}

#define FAIL(p, at, ...) diag_fail((p)->reader->context, DIAG_INVALID, parser_locate(p, at), __VA_ARGS__)
#define REFUSE(p, at, ...)                                                                                   \
    diag_fail((p)->reader->context, DIAG_UNSUPPORTED, parser_locate(p, at), __VA_ARGS__)

/* Skips space and comments; gives 0 at the end of the line. */
char parser_peek(Parser *p);
bool parser_accept(Parser *p, const char *text);
void parser_expect(Parser *p, const char *text);
String parser_word(Parser *p);
/* Up to the parenthesis that closes one just read. */
void parser_skip_parentheses(Parser *p);
/* After "bb.": a number, and perhaps a name. */
String parser_label(Parser *p, String *name);
uint32_t parser_block(Parser *p);
RegisterClass *parser_class_of(Parser *p, uint32_t index);
void parser_physical(Parser *p, Operand *operand);
void parser_operand(Parser *p);
/* LLVM says more about an access than any pass here asks; the rest is skipped. */
MirMemory parser_memory(Parser *p);
void parser_instruction(Parser *p);

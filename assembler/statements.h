/* Splits assembly into statements, and obeys the directives that only shape the text: .set, .if, .rept, .irp
 * and .macro. Whole files and inline assembly are both read through this. */
#pragma once

#include "target/parse/parse.h"

typedef enum { STATEMENT_END, STATEMENT_LABEL, STATEMENT_DIRECTIVE, STATEMENT_INSTRUCTION } StatementKind;

/* After a directive's name, or before an instruction, the caller reads the rest of the line. */
typedef struct {
    StatementKind kind;
    String directive;
    AsmSymbol *label; /* defined at the scanner's `here` */
} Statement;

/* A text whose reading has been interrupted, to read an expansion. */
typedef struct {
    LocatedText text;
    const char *at;
    uint32_t condition_count; /* of the .ifs that were open */
} Suspended;

typedef struct {
    Location location;
    bool is_taken; /* one of its parts has been read */
    bool has_else;
} Condition;

typedef struct {
    AsmScanner scanner;
    ARRAY(Suspended) suspended;
    ARRAY(Condition) conditions;
    NameTable *macros;
    uint32_t call_count;  /* of macros, for \@ */
    size_t expanded_size; /* of all expansions so far */
    size_t most_expanded_size;
} Statements;

/* statements.c */
Statements statements_start(Context *c, Arena *arena, const Target *target, LocatedText text);
Statement statements_next(Statements *reader);
/* Gives the lines up to one that starts with `closer`, and goes past that word. `opener` has just been read.
 */
LocatedText statements_take_lines(Statements *reader, String opener, const char *closer);

/* macros.c. Obeys the statement, if that word starts a macro's definition or call, or a repetition. */
bool statements_expand(Statements *reader, String word);

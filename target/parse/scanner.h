/* Reading assembly: its tokens, symbols and expressions, in the syntax of llvm-mc.
 * There is no separate lexer, because what a word means depends on where it stands. */
#pragma once

#include "support/located_text.h"
#include "support/names.h"
#include "target/instruction.h"

typedef struct AsmExpression AsmExpression;

/* A place in the output: so many bytes into a section. */
typedef struct {
    uint32_t section;
    uint64_t offset;
} AsmPosition;

typedef enum { ASM_UNDEFINED, ASM_LABEL, ASM_VARIABLE } AsmSymbolKind;

typedef struct AsmSymbol AsmSymbol;

/* `number` plus the address of `plus` minus that of `minus`. Either symbol may be NULL. */
typedef struct {
    int64_t number;
    AsmSymbol *plus;
    AsmSymbol *minus;
    bool has_relocation; /* `plus` was written with a suffix such as @rel32@lo */
    uint8_t relocation;  /* RelocationKind */
} AsmValue;

struct AsmSymbol {
    String name;
    uint32_t index;    /* among the scanner's symbols */
    Location location; /* of its first mention */
    AsmSymbolKind kind;
    AsmPosition position;                  /* of a label */
    const AsmExpression *expression;       /* of a variable */
    const AsmExpression *first_expression; /* what it was first set to */
    bool is_evaluating;
};

typedef struct {
    Context *context;
    Arena *arena;
    const Target *target;
    LocatedText text;
    const char *at;
    const char *end;

    NameTable *mnemonics; /* made when the first instruction is read */
    NameTable *symbol_names;
    NameTable *numeric_labels;
    ARRAY(AsmSymbol *) symbols;
    AsmPosition here; /* what "." means; the caller keeps it up to date */
    unsigned depth;   /* of the expression being read or evaluated */
    bool is_inline;
} AsmScanner;

/* ---- Tokens: scanner.c ---- */

void asm_start_text(AsmScanner *s, LocatedText text);

static inline Location asm_place(const AsmScanner *s, const char *at)
{
    return located_place(&s->text, at);
}

/* IR is valid whatever its inline assembly says, and another processor might take the text. */
static inline DiagnosticKind asm_fault_kind(const AsmScanner *s)
{
    return s->is_inline ? DIAG_UNSUPPORTED : DIAG_INVALID;
}

#define ASM_FAIL(s, at, ...) diag_fail((s)->context, asm_fault_kind(s), asm_place(s, at), __VA_ARGS__)
#define ASM_REFUSE(s, at, ...) diag_fail((s)->context, DIAG_UNSUPPORTED, asm_place(s, at), __VA_ARGS__)

static inline bool asm_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool asm_is_word_byte(char byte)
{
    char lower = (char)(byte | ' ');
    return (lower >= 'a' && lower <= 'z') || asm_is_digit(byte) || byte == '_' || byte == '.' || byte == '$';
}

static inline bool asm_word_is(String word, const char *terminated)
{
    return string_equal(word, string_from(terminated));
}

/* Skips spaces and comments, and gives the next byte. That is a line feed at the end of the text too. */
char asm_peek(AsmScanner *s);
/* The same, but gives the place. */
const char *asm_next(AsmScanner *s);
bool asm_accept(AsmScanner *s, char byte);
void asm_expect(AsmScanner *s, char byte);
void asm_expect_end(AsmScanner *s);
/* Goes to the start of the next line. */
void asm_skip_line(AsmScanner *s);
/* A run of letters, digits, '_', '.' and '$', which may be empty. */
String asm_peek_word(AsmScanner *s);
String asm_word(AsmScanner *s);
bool asm_accept_word(AsmScanner *s, const char *word);
/* Takes the word and the byte after it, if both are there: abs( or offset: */
bool asm_accept_opening(AsmScanner *s, const char *word, char byte);
/* In double quotes, with C's escapes. */
String asm_string(AsmScanner *s);
/* A word, or any text in double quotes. */
String asm_name(AsmScanner *s);
/* Takes a number with a point or an exponent, and a sign if it has one. */
bool asm_accept_float(AsmScanner *s, double *value);
uint64_t asm_unsigned(AsmScanner *s);

/* ---- Symbols: symbols.c ---- */

/* Makes it if it is new. `at` is where it is mentioned. */
AsmSymbol *asm_symbol(AsmScanner *s, String name, const char *at);
/* A label without a name, for the present position. */
AsmSymbol *asm_symbol_here(AsmScanner *s, const char *at);
/* A label such as 1: may be defined many times. 1b means the last definition, and 1f the next. */
AsmSymbol *asm_numeric_label(AsmScanner *s, String digits, bool is_next);
/* Puts the label, which may be numeric, at the present position. */
AsmSymbol *asm_define_label(AsmScanner *s, String name, const char *at);
void asm_define_variable(AsmScanner *s, String name, const char *at, const AsmExpression *value);

/* ---- Expressions: expression.c, evaluate.c ---- */

const AsmExpression *asm_expression(AsmScanner *s);
/* One that ends before any binary operator, as between the bars of |x|. */
const AsmExpression *asm_primary_expression(AsmScanner *s);
/* These two make one of what was not written. `at` is the place to blame for it. */
const AsmExpression *asm_number(AsmScanner *s, int64_t number, const char *at);
const AsmExpression *asm_relocated(AsmScanner *s, AsmValue value, const char *at);
/* Whether it is a number that was worked out from the distance between labels. */
bool asm_is_distance(const AsmExpression *expression);
/* False if it depends on an address, or on a symbol that has no value yet. */
bool asm_is_number(const AsmExpression *expression, int64_t *number);
Location asm_expression_location(const AsmExpression *expression);
/* Reads an expression whose value must be known here, and lie in that range. */
int64_t asm_integer(AsmScanner *s, int64_t least, int64_t most);
/* For the end of the text, when every symbol that will be defined is. */
AsmValue asm_evaluate(AsmScanner *s, const AsmExpression *expression);
/* The same, for one that must be a number in that range. */
int64_t asm_evaluate_integer(AsmScanner *s, const AsmExpression *expression, int64_t least, int64_t most);
AsmValue asm_evaluate_symbol(AsmScanner *s, AsmSymbol *symbol);

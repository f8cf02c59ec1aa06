/* How values are spelled in CASE lines, in minigcn-run's arguments and in what it prints. What is written
 * here reads back as the same bits. docs/cases.md has the grammar. */
#pragma once

#include "runtime/compare/subject.h"

/* ---- Writing ---- */

void notation_write_scalar(Text *out, const Scalar *scalar, ScalarKind kind);
/* The same for a message, which does not read back: with its bits, and with its doubt in words. */
void notation_explain_scalar(Text *out, const Scalar *scalar, ScalarKind kind);
/* One value if the active lanes agree, and otherwise a list. */
void notation_write_lanes(Text *out, const IrType *type, const Scalar *leaves, uint64_t exec);
void notation_write_name(Text *out, char sigil, String name);
/* Quoted if a shell would otherwise read something into it. */
void notation_write_shell_word(Text *out, const char *word);
void notation_write_parameter(Text *out, const IrFunction *function, uint32_t index);
/* From the pointer argument or the variable that it is near, if there is one. */
void notation_write_place(Text *out, const Trial *trial, uint64_t address);
/* `size` bytes afterwards, as a list of that kind. */
void notation_write_memory(Text *out, const Outcome *outcome, uint64_t address, uint64_t size,
                           ScalarKind kind);

/* ---- Reading. A mistake fails with DIAG_INVALID, located from `origin`. ---- */

typedef struct {
    Context *context;
    Arena *arena;
    const char *origin, *at, *end;
    bool allows_doubt;   /* it is reading what is expected */
    bool decimal_floats; /* 2 for a float is 2.0, not its bits */
    Memory *memory;      /* if set, takes the buffers that are given for pointers inside aggregates */
    uint64_t seed;       /* for random(), which advances it */
} Reader;

__attribute__((format(printf, 2, 3))) _Noreturn void reader_fail(const Reader *r, const char *format, ...);
/* These skip blanks first. A token that ends in a letter is taken only as a whole word. */
bool reader_at_end(Reader *r);
bool reader_take(Reader *r, const char *token);
void reader_expect(Reader *r, const char *token);
/* A number in decimal, or in hex after 0x. */
Uint128 reader_digits(Reader *r, const char *what);
/* The value of the digit that many bytes ahead, or -1. It takes nothing. */
int reader_digit(const Reader *r, ptrdiff_t ahead, int base);

uint64_t notation_read_number(Reader *r, uint64_t least, uint64_t most, const char *what);
/* X, XxY or XxYxZ; commas do as well. Gives how many numbers there were. */
unsigned notation_read_size(Reader *r, uint32_t size[3], uint32_t most, const char *what);
/* After its sigil. */
String notation_read_name(Reader *r);
uint32_t notation_read_parameter(Reader *r, const IrFunction *function);
uint64_t notation_read_place(Reader *r, const Trial *trial);
/* An optional kind such as f32; without one, 32-bit words. */
ScalarKind notation_read_kind(Reader *r);
Scalar notation_read_scalar(Reader *r, ScalarKind kind);
/* One value, or a list with one a lane. Gives room for `wave_size` values if it was a list, and sets `*lanes`
 * to those that it gave a value, or to 0. */
Scalar *notation_read_lanes(Reader *r, const IrType *type, unsigned wave_size, uint64_t *lanes);
/* A bracketed list of scalars: `take` gets each in turn. */
void notation_read_list(Reader *r, ScalarKind kind,
                        void (*take)(void *state, const Scalar *item, unsigned size), void *state);
Text notation_read_bytes(Reader *r, ScalarKind kind);
/* Sets one argument. `*lanes` is 0 until a list has said which lanes are active; later lists must agree. */
void notation_read_argument(Reader *r, Trial *trial, uint32_t index, uint64_t *lanes);

/* The most that one buffer may hold. */
enum { MAX_BUFFER_SIZE = 1 << 28 };

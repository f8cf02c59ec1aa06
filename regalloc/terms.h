/* The terms that the allocator's checker computes with, and a hash table of them. */
#pragma once

#include "mir/mir.h"

typedef enum {
    TERM_UNKNOWN,
    TERM_CONSTANT,
    TERM_ADDRESS, /* the frame's base plus a constant */
    TERM_RESULT,  /* of a real instruction in this block */
    /* The rest are *places*. As a term, a place stands for what it held when the block began. */
    TERM_PHYSICAL,
    TERM_VIRTUAL,
    TERM_PHI_INPUT, /* written at the end of each predecessor */
    TERM_LANE,
    TERM_SLOT,
} TermKind;

/* 32 bits of a value. It packs a kind, the bank whose edges a place follows, and a number. */
typedef uint64_t Term;

enum { UNKNOWN = 0, TERM_KIND_SHIFT = 56, TERM_BANK_SHIFT = 48 };

static inline Term term(TermKind kind, Bank bank, uint64_t number)
{
    return (uint64_t)kind << TERM_KIND_SHIFT | (uint64_t)bank << TERM_BANK_SHIFT | number;
}

static inline TermKind term_kind(Term t)
{
    return (TermKind)(t >> TERM_KIND_SHIFT);
}

static inline Bank term_bank(Term t)
{
    return (Bank)(uint8_t)(t >> TERM_BANK_SHIFT);
}

static inline uint64_t term_number(Term t)
{
    return t & bits_low_mask(TERM_BANK_SHIFT);
}

static inline bool term_is_place(Term t)
{
    switch (term_kind(t)) {
    case TERM_PHYSICAL:
    case TERM_VIRTUAL:
    case TERM_PHI_INPUT:
    case TERM_LANE:
    case TERM_SLOT: return true;
    default: return false;
    }
}

/* An entry of the table. Its key is a scope and two terms. */
typedef struct {
    Term first;
    Term second;
    uint32_t scope; /* 0 in an empty cell */
    uint32_t time;
    Term value;
} TermCell;

typedef struct {
    Arena *arena;
    TermCell *cells;
    size_t count;
    size_t capacity; /* a power of two */
} TermTable;

TermTable term_table_new(Arena *arena);
/* The cell with that key, or else an empty one. */
TermCell *term_table_find(const TermTable *table, uint32_t scope, Term first, Term second);
/* The cell with that key, which is added if need be. A new cell's time is 0. */
TermCell *term_table_enter(TermTable *table, uint32_t scope, Term first, Term second);

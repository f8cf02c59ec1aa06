/* The interference table: at which positions each physical register of a bank is taken. */
#pragma once

#include "regalloc/allocator.h"

enum { VECTOR_BANK_SIZE = REG_AGPR0 - REG_VGPR0 };

/* A bit for each register, counted from the first of the bank. */
typedef uint64_t RegisterSet[VECTOR_BANK_SIZE / 64];

typedef struct {
    const Allocator *a;
    Bank bank;
    Register first;
    Register goal;           /* searches stay below this register */
    uint32_t register_count; /* those below the goal, and any beyond it that the code names */
    /* The rest is private. */
    uint32_t word_count; /* in a bit set of positions */
    uint64_t *taken;     /* such a set for each register */
    RegisterSet *full;   /* by word: the registers that are known to be taken at all 64 of its positions */
    RegisterSet saved;   /* the registers that the function would have to save for its caller */
} InterferenceTable;

InterferenceTable interference_new(const Allocator *a, Bank bank);
/* The table must be reset after this. */
void interference_set_goal(InterferenceTable *table, Register goal);
/* Frees everything except what is reserved, what the code names itself, and what calls change. */
void interference_reset(InterferenceTable *table);

/* Whether the bundle may start at `reg`: it would be aligned, and nothing there is live together with it. */
bool interference_fits(const InterferenceTable *table, const Bundle *bundle, Register reg);
/* Marks the bundle's assigned registers as taken wherever it is live. */
void interference_add(InterferenceTable *table, const Bundle *bundle);

typedef enum { ANY_REGISTER, NOT_CALLEE_SAVED } RegisterChoice;

/* The lowest register among `starts` at which the bundle fits below the goal, or UNASSIGNED. */
Register interference_first_fit(const InterferenceTable *table, const Bundle *bundle, StartSet starts,
                                RegisterChoice choice);

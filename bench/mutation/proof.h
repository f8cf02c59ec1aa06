/* What the two halves of the equivalence proof share: proof.c follows control flow, and effects.c handles the
 * instructions that others can observe. */
#pragma once

#include "bench/mutation/symbolic.h"
#include "support/array.h"

/* A forward branch whose target has yet to come. */
typedef struct {
    uint32_t target;
    State *state;
    Term whole, rest; /* `is_reached` before the branch, and on the path that does not take it */
} Edge;

/* The original code or the mutant, in the course of a walk. */
typedef struct {
    State state;
    ARRAY(Edge) edges;
    const Decoded *decoded; /* its instruction at the current place */
} Version;

typedef struct {
    uint32_t header, end;       /* the places of its first instruction and of its last branch back */
    bool writes[REG_COUNT];     /* in either version */
    bool may_differ[REG_COUNT]; /* between the versions, at the header */
} Loop;

typedef struct {
    Terms terms;
    Arena *arena;
    const Code *code;
    const Mutant *mutant;
    ARRAY(Loop) loops;
    uint32_t place;
    Version original, faulty;
    unsigned reserve;  /* the questions that are kept for what must be proved */
    bool has_lanes;    /* the only way here is past an s_cbranch_execz */
    bool must_restart; /* a loop's invariant was too strong */
} Proof;

/* Whether the register is the same in both versions. The premise must be the same in all lanes. */
bool proof_register_agrees(Proof *p, Term premise, unsigned reg);
/* Marks what the instruction may write. */
void effects_mark_written(const Decoded *decoded, bool writes[REG_COUNT]);
/* Runs both versions of an instruction that is no branch. False unless their effects are proved the same. */
bool effects_step(Proof *p);

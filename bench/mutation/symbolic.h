/* Symbolic execution of gfx11's arithmetic in wave32. A register holds a term, as one lane sees it. */
#pragma once

#include "bench/mutation/mutation.h"
#include "bench/mutation/terms.h"

typedef struct {
    Term word;
    Term bit; /* of a scalar register: the lane's bit of the word, for when it is a lane mask */
} Value;

/* State that is no register has one of the numbers that registers leave unused. */
enum {
    STATE_MODE = 200,
    STATE_GL0, /* the place of that cache's last invalidation */
    STATE_GL1,
    STATE_COUNTERS, /* for each WaitCounter, a bound on its count */
};

typedef struct {
    Term is_reached; /* whether the wave comes here; the values mean nothing otherwise */
    Value values[REG_COUNT];
} State;

Value symbolic_scalar(const Terms *t, Term word);
/* A value of which nothing is known. The same name and place give the same value. */
Value symbolic_unknown(const Terms *t, const char *name, uint32_t place, unsigned reg);
/* Whether any lane's bit of a mask is set. */
Term symbolic_any_lane(const Terms *t, Term bit);

static inline Term symbolic_exec(const State *state)
{
    return state->values[REG_EXEC_LO].bit;
}

/* One word of an operand of the instruction at `place`, without its modifiers. */
Term symbolic_read(const Terms *t, const State *state, const Operand *operand, unsigned part, uint32_t place);
/* A VGPR changes only if the lane is active. */
void symbolic_write(const Terms *t, State *state, unsigned reg, Term word);

/* Whether it computes each lane's results from that lane's registers, and does nothing else. */
bool symbolic_is_arithmetic(const Instruction *instruction);
void symbolic_execute(const Terms *t, State *state, const Decoded *decoded, uint32_t place);

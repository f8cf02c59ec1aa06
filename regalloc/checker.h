/* What the two halves of the allocator's checker share. check.c explains the method. */
#pragma once

#include "regalloc/check.h"
#include "regalloc/shortcuts.h"
#include "regalloc/terms.h"

/* The code is run once before allocation and once after. */
typedef enum { BEFORE, AFTER, RUN_COUNT } Run;

/* That when the block begins, `have` after allocation equals `want` before it. */
typedef struct {
    uint32_t block;
    Term want;
    Term have;
} Claim;

/* An instruction that does more than move terms about. */
typedef struct {
    const MirInstruction *instruction;
    uint32_t block;
    uint32_t first_read; /* an index into `reads` */
} Real;

struct Checker {
    Context *context;
    const MirFunction *function;
    uint32_t old_frame_size;
    ARRAY(Real) reals;
    ARRAY(Term) reads[RUN_COUNT];                        /* all that the real instructions read, in order */
    TermTable contents;                                  /* what each place holds in each block of each run */
    uint32_t (*call_times[RUN_COUNT])[CONVENTION_COUNT]; /* of each block's last call, by its convention */
    bool has_calls;
    Shortcuts *shortcuts;
    TermTable claimed;     /* the claims made so far */
    ARRAY(Claim) unproved; /* and those of them still to be followed */
    /* Where the run has got to. */
    Run run;
    uint32_t block;
    uint32_t time; /* counts writes and calls */
    uint32_t result_count;
    uint64_t written[REG_COUNT / 64];      /* the physical registers that have been written whole */
    uint64_t lane_holders[REG_COUNT / 64]; /* the VGPRs in whose lanes SGPRs have been spilled */
};

/* Each of these three runs one instruction in the current block. The first two return false if it is not of
 * their kind. */
bool checker_run_move(Checker *k, const Instruction *machine);
bool checker_run_spill_code(Checker *k, const Instruction *machine);
void checker_run_real(Checker *k, const MirInstruction *instruction);
/* Writes a PHI's inputs at the ends of its predecessors, once all blocks have been run. */
void checker_feed_phi(Checker *k, const Instruction *phi);

/* What the place holds so far in the block, or at its end once it has been run. */
Term checker_contents(const Checker *k, Run run, uint32_t block, Term place);
/* Shrinks `quiet`, a range around the start of `block`, until nothing in it can change the place. */
void checker_avoid_writes(const Checker *k, Run run, Term place, uint32_t block, BlockRange *quiet);

/* Registers such as exec and SCC change and are read without being named, so they are not followed. */
static inline bool checker_follows_register(unsigned reg)
{
    return reg <= REG_VCC_HI || reg >= REG_VGPR0;
}

static inline bool checker_follows(const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL ||
           (operand->kind == OPERAND_PHYSICAL && checker_follows_register(operand->index));
}

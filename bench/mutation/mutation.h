/* What the parts of the mutation benchmark share. */
#pragma once

#include "target/coding.h"

typedef enum { FAULT_DROPPED, FAULT_OPERAND, FAULT_OPCODE, FAULT_KIND_COUNT } FaultKind;

/* One function's machine code. */
typedef struct {
    const Target *target;
    const Decoder *decoder;
    uint32_t *words;
    uint32_t word_count;
    bool has_c_convention, returns_value;
    /* How a kernel starts. All are 0 in any other function. */
    uint32_t max_group_size;
    unsigned id_count; /* of the work-item's ids in v0 */
    uint32_t mode;
} Code;

/* A fault in the instruction at word `place`. What is put there takes as many words, with s_nop to fill. */
typedef struct {
    FaultKind kind;
    uint32_t place;
    Decoded before, after;
    uint32_t words[MAX_INSTRUCTION_WORDS];
} Mutant;

static inline bool code_decode(const Code *code, uint32_t place, Decoded *decoded)
{
    return place < code->word_count &&
           target_decode(code->decoder, code->words + place, code->word_count - place, decoded);
}

enum { FIRST_SAVED_SGPR = 30, RESULT_VGPRS = 32, FIRST_SAVED_VGPR = 40 };

/* Whether the C convention lets a function leave anything in the register's active lanes. */
static inline bool code_may_clobber(const Code *code, unsigned reg)
{
    unsigned first_free_vgpr = REG_VGPR0 + (code->returns_value ? RESULT_VGPRS : 0);
    return code->has_c_convention && (reg < FIRST_SAVED_SGPR || reg == REG_VCC_LO || reg == REG_SCC ||
                                      (reg >= first_free_vgpr && reg < REG_VGPR0 + FIRST_SAVED_VGPR));
}

static inline unsigned decoded_half_count(const Decoded *decoded)
{
    return decoded->halves[1].opcode == M_none ? 1 : 2;
}

static inline bool operand_covers(const Operand *operand, unsigned reg)
{
    return operand->kind == OPERAND_PHYSICAL && reg - operand->index < operand->width;
}

static inline bool instruction_writes(const Instruction *instruction, unsigned reg)
{
    for (unsigned i = 0; i < instruction_info(instruction)->result_count; i++)
        if (operand_covers(&instruction->operands[i], reg))
            return true;
    return (reg == REG_SCC && instruction_has(instruction, WRITES_SCC)) ||
           (reg == REG_EXEC_LO && instruction_has(instruction, WRITES_EXEC));
}

static inline bool instruction_is_relative_branch(const Instruction *instruction)
{
    return instruction_has(instruction, BRANCHES) && instruction_format(instruction) == FORMAT_SOPP;
}

static inline uint32_t branch_target(const Instruction *branch, uint32_t place)
{
    return place + 1 + (uint32_t)(int16_t)branch->operands->immediate;
}

/* faults.c: fills in the rest of a mutant from its kind and place. False if there is no such fault. */
bool mutant_make(const Code *code, uint64_t seed, Mutant *mutant);

/* harmless.c: NULL, or the name of an argument from the code alone that the fault changes nothing. */
const char *mutant_why_harmless(const Code *code, Arena *arena, const Mutant *mutant);
/* Whether it is a wait or a hint. */
bool instruction_only_takes_time(const Instruction *instruction);

/* proof.c: whether a solver proves that the mutant does what the original does. */
bool mutant_is_equivalent(const Code *code, Arena *arena, const Mutant *mutant);

/* ---- timing.c ---- */

typedef enum { WAIT_VM, WAIT_LGKM, WAIT_EXP, WAIT_VS, WAIT_COUNTER_COUNT } WaitCounter;
enum { NO_WAIT = 63 };

/* The instruction waits until the counter is at most this. */
unsigned timing_wait_limit(const Instruction *instruction, WaitCounter counter);
bool timing_may_count(const Instruction *instruction, WaitCounter counter);
/* Whether the mutant uses no result too early, given that its waits are as good as the original's. */
bool timing_is_kept(const Code *code, Arena *arena, const Mutant *mutant);

/* The arguments know only these processors. */
static inline bool code_is_gfx11_wave32(const Code *code)
{
    return code->target->generation != GENERATION_GFX9 && code->target->wave_size == 32;
}

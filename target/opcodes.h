/* Finding an opcode by what it must do: a compare by its type and outcomes, a load by its size, and so on.
 * Each lookup returns M_none if the table has no such instruction. Only those that take a Target know whether
 * the processor has it. Relations between two opcodes are columns of the table (instruction_table.h). */
#pragma once

#include "target/instruction.h"

/* A lane mask has 32 or 64 bits. Given the 32-bit scalar instruction, this is the one for the wave size. */
static inline Opcode target_mask_opcode(const Target *target, Opcode narrow)
{
    if (target->wave_size == 64)
        return instruction_table[narrow].wide;
    return narrow;
}

/* ---- Compares ---- */

/* Comparing two numbers has one of four outcomes. A predicate is the set of those for which it is true, so
 * "not equal" is OUTCOME_LESS | OUTCOME_GREATER. Two floats are unordered if either is a NaN. */
enum { OUTCOME_LESS = 1, OUTCOME_EQUAL = 2, OUTCOME_GREATER = 4, OUTCOME_UNORDERED = 8 };

typedef enum {
    COMPARE_I32 = 1,
    COMPARE_U32,
    COMPARE_I64,
    COMPARE_U64,
    COMPARE_F16,
    COMPARE_F32,
    COMPARE_F64,
    COMPARE_TYPE_COUNT,
} CompareType;

Opcode opcode_vector_compare(CompareType type, unsigned outcomes);
/* The scalar unit compares no doubles, and tests 64 bits only for equality, as COMPARE_U64. */
Opcode opcode_scalar_compare(CompareType type, unsigned outcomes);
Opcode opcode_class_test(CompareType type);

/* ---- Memory ---- */

/* The format says which memory is meant: FORMAT_FLAT, FORMAT_GLOBAL, FORMAT_SCRATCH, FORMAT_DS for LDS,
 * FORMAT_MUBUF for a buffer, or FORMAT_SMEM for a scalar load. A narrow load extends with zeros. */
Opcode opcode_load(Format format, unsigned bytes);
Opcode opcode_store(Format format, unsigned bytes);
Opcode opcode_scalar_buffer_load(unsigned bytes);
/* These load one or two bytes into the high half of a VGPR, or store them from there. */
Opcode opcode_load_high_half(Format format, unsigned bytes);
Opcode opcode_store_high_half(Format format, unsigned bytes);
/* An LDS access to two elements, of 4 or 8 bytes each, at two offsets. */
Opcode opcode_load_two(unsigned element_bytes);
Opcode opcode_store_two(unsigned element_bytes);
/* A buffer access that converts 1 to 4 components by the descriptor's format, to 16 or 32 bits each. */
Opcode opcode_format_load(unsigned components, unsigned component_bits);
Opcode opcode_format_store(unsigned components, unsigned component_bits);
/* The same two with the format in the instruction. */
Opcode opcode_typed_load(unsigned components, unsigned component_bits);
Opcode opcode_typed_store(unsigned components, unsigned component_bits);
/* A load of 1, 2, 4, 12 or 16 bytes into LDS, in FORMAT_MUBUF or FORMAT_GLOBAL. */
Opcode target_load_to_lds(const Target *target, Format format, unsigned bytes);

typedef enum {
    ATOMIC_NONE, /* no instruction does it */
    ATOMIC_SWAP,
    ATOMIC_COMPARE_AND_SWAP,
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_SMAX,
    ATOMIC_SMIN,
    ATOMIC_UMAX,
    ATOMIC_UMIN,
    ATOMIC_INC,
    ATOMIC_DEC,
    ATOMIC_USUB_SAT,
    ATOMIC_USUB_COND, /* subtracts unless the result would be negative */
    ATOMIC_FADD,
    ATOMIC_FADD_HALVES, /* two in a word */
    ATOMIC_FADD_BFLOATS,
    ATOMIC_FMAX,
    ATOMIC_FMIN,
    ATOMIC_OPERATION_COUNT,
} AtomicOperation;

/* An atomic on one or two 32-bit words in FORMAT_FLAT, FORMAT_GLOBAL, FORMAT_DS or FORMAT_MUBUF. Only in LDS
 * is it another opcode that `returns` the old value. */
Opcode target_atomic_opcode(const Target *target, Format format, AtomicOperation operation, unsigned words,
                            bool returns);
/* Whether the atomic has no form that leaves out the old value. */
bool target_always_returns(const Target *target, Opcode atomic);
/* Whether a compare-and-swap in LDS takes the value to compare with before the new one. */
bool target_lds_swap_compares_first(const Target *target);

/* ---- Others ---- */

/* Whether it makes a work-group's waves meet, alone or as one of two steps, and does nothing else. */
static inline bool opcode_is_barrier(Opcode opcode)
{
    return opcode == M_s_barrier || opcode == M_s_barrier_signal || opcode == M_s_barrier_wait;
}

/* Converts byte 0, 1, 2 or 3 of a word, as an unsigned number, to a float. */
Opcode opcode_byte_to_float(unsigned byte);
/* By its mnemonic in the table. This searches every row. */
Opcode opcode_named(String mnemonic);

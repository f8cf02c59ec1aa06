/* CDNA's matrix instructions: MFMA (matrix fused multiply-add) and its sparse form, SMFMAC.
 *
 * The whole wave computes D = A * B + C, where A is m by k and B is k by n, for one or more independent
 * *blocks*. Each matrix is spread evenly over the 64 lanes of a tuple.
 *
 *     v_mfma_*         D, A, B, C           C may be an inline constant
 *     v_mfma_scale_*   D, A, B, C, A's scale, B's scale
 *     v_smfmac_*       D, A, B, indices     D is C too; A holds two of every four elements, and the indices
 *                                           say which
 *
 * A and B may each be in VGPRs or in AGPRs. So may D and C, but both in the same. */
#pragma once

#include "target/coding.h"

typedef enum {
    MATRIX_F32 = 1,
    MATRIX_XF32, /* a float of which only ten bits of fraction count */
    MATRIX_F64,
    MATRIX_F16,
    MATRIX_BF16,
    MATRIX_I8,
    MATRIX_I32,
    MATRIX_FP8,
    MATRIX_BF8,
    MATRIX_F8F6F4, /* the instruction's cbsz gives A's MfmaFormat, and its blgp B's */
} MatrixElement;

typedef enum { MFMA_FP8, MFMA_BF8, MFMA_FP6, MFMA_BF6, MFMA_FP4, MFMA_FORMAT_COUNT } MfmaFormat;

enum { MFMA_D, MFMA_A, MFMA_B, MFMA_C, MFMA_SCALE_A, MFMA_SCALE_B };

typedef struct {
    uint8_t m, n, k, blocks;
    uint8_t a, b, result; /* MatrixElement */
    bool is_sparse;
    bool is_scaled;
} MfmaShape;

static inline bool opcode_is_mfma(Opcode opcode)
{
    const InstructionInfo *info = &instruction_table[opcode];
    return info->effects & MATRIX && info->operands[MFMA_A].accepts & ACCEPTS_AGPR;
}

/* All zero for any other opcode. */
const MfmaShape *mfma_shape(Opcode opcode);

static inline bool instruction_is_scaled_mfma(const Instruction *instruction)
{
    return instruction->opcode == M_v_mfma_scale_f32_16x16x128_f8f6f4 ||
           instruction->opcode == M_v_mfma_scale_f32_32x32x64_f8f6f4;
}

/* An MFMA's `control`, by the names in the ISA manual. */
typedef struct {
    unsigned cbsz; /* blocks form groups of 1 << cbsz, and all of a group use one block's A */
    unsigned abid; /* which block's; in an SMFMAC, which part of the indices' register is meant */
    unsigned blgp; /* how B's lanes are rearranged; with FEATURE_MFMA_NEGATES, a sign for each f64 source */
    unsigned scale_bytes[2]; /* the byte of each scale that is meant */
} MfmaControl;

static inline MfmaControl mfma_control(uint32_t control)
{
    return (MfmaControl){
        control & 7, control >> 3 & 15, control >> 7 & 7, {control >> 10 & 3, control >> 12 & 3}};
}

static inline uint32_t mfma_pack_control(MfmaControl c)
{
    return c.cbsz | c.abid << 3 | c.blgp << 7 | c.scale_bytes[0] << 10 | c.scale_bytes[1] << 12;
}

/* Whether its blgp holds signs. */
static inline bool mfma_negates(const Target *target, Opcode opcode)
{
    return mfma_shape(opcode)->result == MATRIX_F64 && target_has(target, FEATURE_MFMA_NEGATES);
}

/* For how many passes, of four cycles each, it occupies the matrix core. */
unsigned mfma_passes(const Target *target, const Instruction *instruction);

/* ---- For the rest of target/ ---- */

unsigned mfma_operand_width(const Instruction *instruction, unsigned index);
/* The rules that its operands and its control must keep together. */
const char *mfma_why_illegal(const Instruction *instruction);
void mfma_print_modifiers(Text *out, const Target *target, const Instruction *instruction);

/* Between `control` and its place in the instruction's bits. */
uint64_t mfma_encode_control(uint32_t control);
uint32_t mfma_decode_control(uint64_t bits);

/* A scaled MFMA is two instructions long: a prefix that holds the scales, and then the unscaled MFMA. */
enum { SCALED_MFMA_WORDS = 4 };
void mfma_encode_scaled(const Target *target, const Instruction *instruction, uint32_t *words);
/* Whether the result is legal, and has these very bits, is for the caller to check. */
bool mfma_decode_scaled(const Decoder *decoder, const Target *target, const uint32_t *words,
                        Decoded *decoded);

/* The instruction table has a row for each opcode, which says what is true of it on every processor: its
 * operands, its effects, and which other opcodes it is related to. The rows are in instructions.def. */
#pragma once

#include "target/format.h"

#include <stdint.h>

/* An opcode is M_ and the gfx11 mnemonic, on every processor: M_v_add_f32. A pseudo-instruction has LLVM's
 * name: M_COPY. The numbers follow the order of the rows, so they mean nothing. */
typedef enum {
    M_none, /* no instruction; the verifier rejects it */
#define INST(mnemonic, ...) M_##mnemonic,
#include "target/instructions.def"
#undef INST
    M_COUNT
} Opcode;

/* What an instruction does beyond reading its sources and writing its results. */
typedef enum {
    /* Registers that it uses without naming them. */
    READS_SCC = 1 << 0,
    WRITES_SCC = 1 << 1,
    READS_EXEC = 1 << 2,
    WRITES_EXEC = 1 << 3,
    READS_VCC = 1 << 4,
    READS_M0 = 1 << 5,

    READS_RESULT = 1 << 6,  /* operand 0 is an input too; so is operand 1 of v_swap */
    EARLY_CLOBBER = 1 << 7, /* no result may overlap a source, but for a WMMA's whole accumulator */
    COMMUTES = 1 << 8,      /* the first two sources may be exchanged */
    CONVERGENT = 1 << 9,    /* it reads or writes other lanes */
    TRANSCENDENTAL = 1 << 10,
    MATRIX = 1 << 11,
    LOADS = 1 << 12,
    STORES = 1 << 13, /* an atomic does both */
    SIDE_EFFECTS = 1 << 14,
    BRANCHES = 1 << 15,
    ENDS_FLOW = 1 << 16, /* the next instruction is not reached from it */
    CALLS = 1 << 17,

    NO_E64 = 1 << 18,         /* a VOP1, VOP2 or VOPC row without a VOP3 form */
    ONE_BUS_SLOT = 1 << 19,   /* it can read only one SGPR or literal */
    IGNORES_EXEC = 1 << 20,   /* a vector instruction that reaches inactive lanes too */
    CLAMPS = 1 << 21,         /* an integer row that can saturate */
    TWO_OFFSETS = 1 << 22,    /* a two-address DS form */
    MIXED = 1 << 23,          /* v_fma_mix*: each source is a half or a float */
    WHOLE_SOURCES = 1 << 24,  /* a row of 16-bit or packed operands that has no op_sel */
    NO_DPP = 1 << 25,         /* although its operands would allow it */
    SCOPED = 1 << 26,         /* a cache operation, whose sc0 and sc1 say how far it reaches */
    NEEDS_GDS = 1 << 27,      /* it works only on the global data share */
    LISTED_ONLY = 1 << 28,    /* it is never selected, and the simulator does not know it */
    SCC_IF_NONZERO = 1 << 29, /* it WRITES_SCC, with whether its result is not zero */
} Effect;

/* Instructions of one class take about equally long. Each family says how long. */
typedef enum {
    TIMING_SALU = 1,
    TIMING_SMEM,
    TIMING_VALU,
    TIMING_MUL32,  /* a full 32-bit integer multiply */
    TIMING_TRANS,  /* a transcendental function of 16 or 32 bits */
    TIMING_DOUBLE, /* 64-bit floats */
    TIMING_DOT,
    TIMING_MATRIX,
    TIMING_LDS,
    TIMING_VMEM,
    TIMING_EXP,
    TIMING_CLASS_COUNT,
} TimingClass;

/* ---- Operands ---- */

/* What may stand as an operand. An *inline* constant, such as 1 or 0.5, has a number of its own as a register
 * does. Any other is a *literal*, and takes a word after the instruction. */
typedef enum {
    ACCEPTS_SGPR = 1 << 0,
    ACCEPTS_VGPR = 1 << 1,
    ACCEPTS_INLINE = 1 << 2,
    ACCEPTS_LITERAL = 1 << 3,
    ACCEPTS_NONE = 1 << 4,
    ACCEPTS_NULL = 1 << 5,      /* the register that reads as zero and ignores writes */
    ACCEPTS_MODIFIERS = 1 << 6, /* neg and abs */
    ACCEPTS_FIELD = 1 << 7,     /* a number or block held in the instruction's own bits */
    ACCEPTS_SIGNED = 1 << 8,    /* the hardware extends that number's sign */
    ACCEPTS_AGPR = 1 << 9,      /* where the processor has them */
    ACCEPTS_M0_ONLY = 1 << 10,  /* of the SGPRs */
} Accepts;

/* How the instruction reads an operand's bits: B for plain bits, I for a signed integer, F for a float. */
typedef enum {
    DATA_B16,
    DATA_F16,
    DATA_PACKED_B16,
    DATA_PACKED_F16,
    DATA_B32,
    DATA_F32,
    DATA_B64,
    DATA_I64,
    DATA_F64,
    DATA_MASK, /* one bit a lane */
    DATA_TUPLE,
    DATA_BF16,
    DATA_PACKED_BF16,
} DataKind;

static inline bool data_is_16_bits(DataKind data)
{
    return data == DATA_B16 || data == DATA_F16 || data == DATA_BF16;
}

static inline bool data_is_64_bits(DataKind data)
{
    return data == DATA_B64 || data == DATA_I64 || data == DATA_F64;
}

/* What lowering does when an operand that must be scalar differs between lanes. */
typedef enum { DIVERGENT_NEVER, DIVERGENT_FIRST_LANE, DIVERGENT_WATERFALL } DivergentPolicy;

/* Which field of the encoding holds an operand. */
typedef enum {
    SLOT_RESULT,
    SLOT_CARRY,
    SLOT_ADDRESS,
    SLOT_BASE,  /* a scalar address or a descriptor */
    SLOT_EXTRA, /* soffset or a sampler */
    SLOT_IMMEDIATE,
    SLOT_LITERAL,
    SLOT_ECHO,   /* none: a result that replaces the data */
    SLOT_SOURCE, /* the next of the format's sources */
} Slot;

/* Describes an operand in the roomiest encoding; _e32 and dual issue accept less. */
typedef struct {
    uint16_t accepts; /* Accepts */
    uint8_t data;     /* DataKind */
    uint8_t width;    /* in registers; 0 if the wave size or the rest of the instruction decides */
    uint8_t policy;   /* DivergentPolicy */
    uint8_t slot;     /* Slot */
} OperandInfo;

/* What an image instruction's address holds beside the coordinates, in order. */
typedef enum {
    IMAGE_OFFSET = 1 << 0,
    IMAGE_BIAS = 1 << 1,
    IMAGE_COMPARE = 1 << 2,
    IMAGE_GRADIENTS = 1 << 3,
    IMAGE_HALF_GRADIENTS = 1 << 4,
    IMAGE_LEVEL = 1 << 5,      /* a level of detail, its clamp or a mip level; after the coordinates */
    IMAGE_LEVEL_ONLY = 1 << 6, /* and no coordinates */
    IMAGE_GATHER = 1 << 7,     /* the result has four components whatever dmask says */
} ImagePart;

/* A conversion of small floats uses the four bits of op_sel to choose parts of registers. They are its
 * `control`. */
typedef enum {
    OP_SEL_SOURCE_HALF = 1,
    OP_SEL_SOURCE_BYTE = 3,
    OP_SEL_RESULT_HALF = 8,
    OP_SEL_RESULT_BYTE = 12,
} PartSelector;

/* ---- Rows ---- */

enum { MAX_ROW_OPERANDS = 6 };

typedef struct {
    char mnemonic[34];
    uint8_t mnemonic_length;
    uint8_t format; /* Format */
    uint8_t result_count;
    uint8_t operand_count;                      /* the results, and then the sources */
    uint32_t effects;                           /* Effect */
    OperandInfo operands[MAX_ROW_OPERANDS + 1]; /* an empty one ends them */
    uint8_t timing;                             /* TimingClass */
    uint8_t image;                              /* ImagePart */
    uint8_t layout; /* for the few rows whose bits do not lie as their format's do; see layout.h */
    uint8_t op_sel; /* the PartSelectors that it has */

    /* Related opcodes. Each is M_none where there is no such instruction. */
    uint16_t wide;           /* the same on 64-bit lane masks: s_and_b32 -> s_and_b64 */
    uint16_t negated;        /* the compare or branch with the opposite condition: lt -> ge */
    uint16_t swapped;        /* the same with the first two sources exchanged: lt -> gt, sub -> subrev */
    uint16_t cmpx;           /* the compare that writes exec in place of a result */
    uint16_t sopk_signed;    /* the one-word form for a signed 16-bit constant: s_mov_b32 -> s_movk_i32 */
    uint16_t sopk_unsigned;  /* and for an unsigned one */
    uint16_t sign_extending; /* ds_load_u8 -> ds_load_i8 */
    uint16_t stride64;       /* the two-address DS form whose offsets count 64 elements each */

    char mir_name[32]; /* LLVM's, without suffixes such as _e32; empty for the mnemonic in capitals */
} InstructionInfo;

extern const InstructionInfo instruction_table[M_COUNT];

/* The opcode that gives the same result with its first two sources exchanged, or M_none. */
static inline Opcode opcode_with_sources_swapped(Opcode opcode)
{
    if (instruction_table[opcode].effects & COMMUTES)
        return opcode;
    return instruction_table[opcode].swapped;
}

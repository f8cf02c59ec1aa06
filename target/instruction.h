/* One machine instruction, and what the instruction table says about its opcode.
 * The compiler, the encoder, the disassembler and the simulator all use this form. */
#pragma once

#include "target/register.h"

/* M_ and the gfx11 mnemonic, without _e32 or _e64. Pseudo-instructions have LLVM's names: M_COPY. */
typedef enum {
    M_none,
#define INST(mnemonic, ...) M_##mnemonic,
#include "target/instructions.def"
#undef INST
    M_COUNT
} Opcode;

typedef enum {
    OPERAND_NONE, /* "off", or a result that is not wanted */
    OPERAND_PHYSICAL,
    OPERAND_VIRTUAL,
    OPERAND_IMMEDIATE,
    OPERAND_BLOCK,  /* a branch target before encoding; afterwards it is an immediate */
    OPERAND_SYMBOL, /* a literal that a relocation fills in; the addend is the instruction's `offset` */
} OperandKind;

typedef enum {
    OPERAND_DEF = 1 << 0,
    OPERAND_TIED = 1 << 1, /* an implicit use that must get the register of operand 0 */
    OPERAND_NEG = 1 << 2,  /* neg_lo in a packed instruction */
    OPERAND_ABS = 1 << 3,  /* neg_hi in a packed instruction, except in v_fma_mix* */
    OPERAND_HIGH = 1 << 4, /* op_sel: the high half is read or written (for a packed result's low half) */
    /* The op_sel_hi bit is clear. So a packed result's high half reads this source's low half,
     * and a source of v_fma_mix* is a float rather than a half. */
    OPERAND_HIGH_FROM_LOW = 1 << 5,
    OPERAND_KILLED = 1 << 6, /* these three are kept for MIR text; no pass relies on them */
    OPERAND_DEAD = 1 << 7,
    OPERAND_UNDEF = 1 << 8,
    OPERAND_LITERAL = 1 << 9,   /* a decoded literal that encoding the plain value would not give back */
    OPERAND_SEXT = 1 << 10,     /* SDWA: the chosen byte or half is extended by its sign */
    OPERAND_BORROWED = 1 << 11, /* a late pass's temporary, which the verifier proves to have been free */
    OPERAND_MODIFIERS = OPERAND_NEG | OPERAND_ABS | OPERAND_HIGH | OPERAND_HIGH_FROM_LOW | OPERAND_SEXT,
} OperandFlag;

typedef enum {
    RELOCATION_REL32_LO,
    RELOCATION_REL32_HI,
    RELOCATION_GOTPCREL32_LO,
    RELOCATION_GOTPCREL32_HI,
    RELOCATION_ABS64,      /* only in data */
    RELOCATION_REL64,      /* only in kernel descriptors */
    RELOCATION_RELATIVE64, /* only in linked objects: the image's address plus the addend */
    RELOCATION_ABS32_LO,   /* of a variable in LDS; the rest only in other compilers' objects */
    RELOCATION_ABS32_HI,
    RELOCATION_ABS32,
    RELOCATION_REL32,
} RelocationKind;

typedef struct {
    uint8_t kind;  /* OperandKind */
    uint8_t width; /* registers: how many */
    uint8_t part;  /* virtual registers: the first 32-bit part meant. Symbols: a RelocationKind */
    uint16_t flags;
    union {
        uint32_t index; /* a Register, or the number of a virtual register, block or symbol */
        /* The bits that the instruction sees: an f64 operand's are all 64, an f16 operand's 16. Bits above
         * the operand's size do not matter. */
        int64_t immediate;
    };
} Operand;

typedef enum {
    ENCODING_NATIVE, /* the row's format; _e32 for VOP1, VOP2 and VOPC */
    ENCODING_E64,    /* a VOP1, VOP2 or VOPC row in VOP3's format */
    ENCODING_DPP16,
    ENCODING_DPP8,
    ENCODING_E64_DPP16,
    ENCODING_E64_DPP8,
    ENCODING_DUAL_X, /* issued together with the next instruction, which is ENCODING_DUAL_Y */
    ENCODING_DUAL_Y,
    ENCODING_NSA,  /* an image instruction whose addresses are not in one tuple */
    ENCODING_SDWA, /* gfx9: each operand may be one byte or half of its register */
} Encoding;

typedef enum {
    MODIFIER_CLAMP = 1 << 0,
    MODIFIER_MUL2 = 1 << 1, /* both together are div:2 */
    MODIFIER_MUL4 = 1 << 2,
    MODIFIER_GLC = 1 << 3, /* with FEATURE_CACHE_SCOPES these three are sc0, nt and sc1 */
    MODIFIER_SLC = 1 << 4,
    MODIFIER_DLC = 1 << 5,
    MODIFIER_OFFEN = 1 << 6,
    MODIFIER_IDXEN = 1 << 7,
    MODIFIER_BOUND_CTRL = 1 << 8,
    MODIFIER_FETCH_INACTIVE = 1 << 9,
    MODIFIER_UNORM = 1 << 10,
    MODIFIER_D16 = 1 << 11,
    MODIFIER_A16 = 1 << 12,
    MODIFIER_TFE = 1 << 13,
    MODIFIER_LWE = 1 << 14,
    MODIFIER_DONE = 1 << 15,
    MODIFIER_VALID_MASK = 1 << 16, /* gfx9's exp: exec says which pixels live */
    MODIFIER_GDS = 1 << 17,
} Modifier;

/* Operands come in the order of the assembly text, and each of the row's is present in every encoding: an
 * _e32 compare names vcc, an absent address is OPERAND_NONE, and so is operand 0 of an atomic that returns
 * nothing. v_cmpx has no result operand. Any operands after the row's are implicit: a call's arguments, a
 * tied input. */
typedef struct {
    uint16_t opcode;
    uint8_t encoding;
    uint32_t operand_count;
    uint32_t modifiers;
    int32_t offset; /* memory instructions; two-address DS forms hold offset0 | offset1 << 8 */
    /* DPP16      dpp_ctrl | bank_mask << 16 | row_mask << 20
     * DPP8       the lane selects
     * SDWA       dst_sel | dst_unused << 3 | src0_sel << 8 | src1_sel << 16
     * an image   dmask | dim << 4
     * exp        the target
     * a call     the callee's CallingConvention
     * tbuffer    the format
     * v_interp   wait_exp
     * lds_*_load channel | attribute << 2 | wait_vdst << 8 */
    uint32_t control;
    Operand *operands;
} Instruction;

/* ---- The table ---- */

typedef enum {
    FORMAT_PSEUDO,
    FORMAT_SOP1,
    FORMAT_SOP2,
    FORMAT_SOPC,
    FORMAT_SOPK,
    FORMAT_SOPP,
    FORMAT_SMEM,
    FORMAT_VOP1,
    FORMAT_VOP2,
    FORMAT_VOPC,
    FORMAT_VOP3,
    FORMAT_VOP3P,
    FORMAT_DS,
    FORMAT_FLAT,
    FORMAT_GLOBAL,
    FORMAT_SCRATCH,
    FORMAT_MUBUF,
    FORMAT_MIMG,
    FORMAT_EXP,
} Format;

typedef enum {
    READS_SCC = 1 << 0,
    WRITES_SCC = 1 << 1,
    READS_EXEC = 1 << 2,
    WRITES_EXEC = 1 << 3, /* without naming it */
    READS_VCC = 1 << 4,   /* without naming it */
    READS_M0 = 1 << 5,
    READS_RESULT = 1 << 6,  /* operand 0 is an input too; so is operand 1 of v_swap */
    EARLY_CLOBBER = 1 << 7, /* no result may overlap a source, but for a WMMA's whole accumulator */
    COMMUTES = 1 << 8,      /* the first two sources */
    CONVERGENT = 1 << 9,    /* reads or writes other lanes */
    TRANSCENDENTAL = 1 << 10,
    MATRIX = 1 << 11,
    LOADS = 1 << 12,
    STORES = 1 << 13, /* an atomic does both */
    SIDE_EFFECTS = 1 << 14,
    BRANCHES = 1 << 15,
    ENDS_FLOW = 1 << 16, /* the next instruction is not reached from it */
    CALLS = 1 << 17,
    NO_E64 = 1 << 18,       /* a VOP1, VOP2 or VOPC row without a VOP3 form */
    ONE_BUS_SLOT = 1 << 19, /* 64-bit shifts */
    IGNORES_EXEC = 1 << 20,
    CLAMPS = 1 << 21,        /* an integer row that can saturate */
    TWO_OFFSETS = 1 << 22,   /* a two-address DS form */
    MIXED = 1 << 23,         /* v_fma_mix*: each source is a half or a float */
    WHOLE_SOURCES = 1 << 24, /* a row of 16-bit or packed operands that has no op_sel */
    NO_DPP = 1 << 25,        /* although its operands would allow it */
    SCOPED = 1 << 26,        /* a cache operation, whose sc0 and sc1 say how far it reaches */
    NEEDS_GDS = 1 << 27,
    LISTED_ONLY = 1 << 28, /* the simulator does not know it */
} Effect;

typedef enum {
    ACCEPTS_SGPR = 1 << 0,
    ACCEPTS_VGPR = 1 << 1,
    ACCEPTS_INLINE = 1 << 2,
    ACCEPTS_LITERAL = 1 << 3,
    ACCEPTS_NONE = 1 << 4,
    ACCEPTS_NULL = 1 << 5,
    ACCEPTS_MODIFIERS = 1 << 6, /* neg and abs */
    ACCEPTS_FIELD = 1 << 7,     /* a number or block held in the instruction's own bits */
    ACCEPTS_SIGNED = 1 << 8,    /* the hardware extends that number's sign */
    ACCEPTS_AGPR = 1 << 9,      /* that number names one of gfx942's a0 to a255, which are no Registers */
} Accepts;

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

/* Describes the roomiest encoding; _e32 and dual issue accept less. */
typedef struct {
    uint16_t accepts;
    uint8_t data;   /* DataKind */
    uint8_t width;  /* in registers; 0 if the wave size or the rest of the instruction decides */
    uint8_t policy; /* DivergentPolicy */
    uint8_t slot;   /* Slot */
} OperandInfo;

enum { MAX_ROW_OPERANDS = 6 };

typedef struct {
    char mnemonic[32];
    uint8_t format;
    uint8_t result_count, operand_count; /* results come first and are counted in both */
    uint8_t mnemonic_length;
    uint32_t effects;
    OperandInfo operands[MAX_ROW_OPERANDS];
    uint16_t codes[GENERATION_COUNT];
    uint8_t dual;      /* one more than the dual-issue opcode, or 0 */
    uint8_t image;     /* ImagePart */
    uint8_t layout;    /* 0 for the format's own */
    char mir_name[32]; /* LLVM's, without suffixes such as _e32; empty for the mnemonic in capitals */
} InstructionInfo;

extern const InstructionInfo instruction_table[M_COUNT];

static inline const InstructionInfo *instruction_info(const Instruction *instruction)
{
    return &instruction_table[instruction->opcode];
}

static inline bool instruction_has(const Instruction *instruction, uint32_t effects)
{
    return instruction_info(instruction)->effects & effects;
}

static inline bool target_has_opcode(const Target *target, Opcode opcode)
{
    return !(instruction_table[opcode].codes[target->generation] & target->processor->lacks);
}

/* Whether a VOP1, VOP2 or VOPC row has ENCODING_NATIVE, and not just ENCODING_E64. */
static inline bool target_has_short_form(const Target *target, Opcode opcode)
{
    return (instruction_table[opcode].codes[target->generation] & CODE_NUMBER) < 256;
}

static inline bool format_is_valu(Format format)
{
    return format >= FORMAT_VOP1 && format <= FORMAT_VOP3P;
}

/* Whether the row can be that half of a dual issue. The first half's opcode has only four bits. */
static inline bool instruction_can_dual(const InstructionInfo *info, Encoding half)
{
    return info->dual && (half == ENCODING_DUAL_Y || info->dual <= 16);
}

static inline DataKind instruction_operand_data(const Instruction *instruction, unsigned index)
{
    bool is_float =
        instruction_has(instruction, MIXED) && instruction->operands[index].flags & OPERAND_HIGH_FROM_LOW;
    return is_float ? DATA_F32 : (DataKind)instruction_info(instruction)->operands[index].data;
}

/* Whether a VALU operand is half of a register, which OPERAND_HIGH then chooses. */
static inline bool instruction_operand_is_half(const InstructionInfo *info, unsigned index)
{
    return data_is_16_bits(info->operands[index].data) && format_is_valu(info->format) &&
           info->format != FORMAT_VOP3P;
}

/* Whether OPERAND_HIGH can choose a half. On gfx9 only VOP3's own rows have op_sel. */
static inline bool target_selects_halves(const Target *target, const InstructionInfo *info)
{
    return target->generation != GENERATION_GFX9 ||
           (info->format == FORMAT_VOP3 && !(info->effects & WHOLE_SOURCES));
}

/* Whether it is an image load that writes a status word because of lwe alone. */
static inline bool instruction_has_lwe_status(const Instruction *instruction)
{
    return (instruction->modifiers & (MODIFIER_LWE | MODIFIER_TFE)) == MODIFIER_LWE &&
           !instruction_has(instruction, STORES);
}

/* Whether there are _g16 samples. If not, a16 gives the gradients 16 bits along with the coordinates. */
static inline bool target_has_half_gradients(const Target *target)
{
    return target_has_opcode(target, M_image_sample_d_g16);
}

/* How many registers one of the row's operands must have in this instruction; 0 if any number will do. */
unsigned instruction_operand_width(const Target *target, const Instruction *instruction, unsigned index);
/* How many VGPRs an image instruction's addresses take in all. */
unsigned instruction_image_address_count(const Target *target, const Instruction *instruction);

/* ---- Operands ---- */

static inline Operand operand_physical(unsigned reg, unsigned width)
{
    return (Operand){.kind = OPERAND_PHYSICAL, .width = (uint8_t)width, .index = reg};
}

static inline Operand operand_immediate(int64_t bits)
{
    return (Operand){.kind = OPERAND_IMMEDIATE, .immediate = bits};
}

static inline Operand operand_with(Operand operand, unsigned flags)
{
    operand.flags |= (uint16_t)flags;
    return operand;
}

static inline bool operand_is_register(const Operand *operand)
{
    return operand->kind == OPERAND_PHYSICAL || operand->kind == OPERAND_VIRTUAL;
}

/* `width` registers of a tuple, from its `first`. */
static inline Operand operand_part(Operand tuple, unsigned first, unsigned width)
{
    if (tuple.kind == OPERAND_VIRTUAL)
        tuple.part += (uint8_t)first;
    else
        tuple.index += first;
    tuple.width = (uint8_t)width;
    return tuple;
}

/* A *layout* says where the parts of an instruction lie in its bits. Each family has one for each
 * format. The encoder and the decoder both work from them. */
#pragma once

#include "target/instruction.h"

typedef struct {
    uint8_t position;
    uint8_t width; /* 0 if there is no such field */
    uint8_t shift; /* low bits of the value that are left out */
} Field;

typedef struct {
    uint32_t flag;
    uint8_t position;
} FlagBit;

enum { MAX_SOURCES = 4, MAX_MODIFIER_BITS = 10 };

/* Only an address and an offset can lie at this position or beyond. */
enum { THIRD_WORD = 64 };

typedef struct Layout {
    uint32_t pattern;   /* what marks the format in the first word */
    uint32_t mask;      /* and which bits that takes */
    uint8_t word_count; /* without a literal, DPP or NSA word */
    Field code;
    Field slots[SLOT_SOURCE + MAX_SOURCES];
    Field offset;
    bool signed_offset;
    Field control[2]; /* its low bits, and the rest */
    FlagBit modifiers[MAX_MODIFIER_BITS];
    uint32_t not_for_atomics; /* those of them that an atomic lacks */
    uint8_t absent;           /* the number that stands for no base or no soffset */
    uint8_t address_bit;      /* set when a scratch access has a VGPR */
    uint8_t agpr_bit;         /* set when the data and the result are AGPRs */
    Field has_offset;         /* SMEM: set if the offset counts */
    Field has_soffset;        /* SMEM: set if soffset counts; needed where there is no null */
    Field is_array;      /* MIMG: all that is said of the dimension, where `control` has no room for it */
    Field nsa_words;     /* MIMG: how many words of further addresses follow */
    Field code_high;     /* MIMG and typed buffers: the rest of an opcode whose bits do not lie together */
    uint8_t offset_only; /* SCRATCH without an address_bit: the base's number if there is no VGPR either */
    Field fifth_address; /* MIMG of three words, whose third holds the first four */
    Field unused_format; /* MUBUF: where a typed buffer has its format; llvm-mc puts 1 there */
} Layout;

/* A few rows, and the halves of a dual issue, have layouts of their own after those of the formats. */
enum {
    LAYOUT_TYPED_BUFFER = FORMAT_COUNT,
    LAYOUT_BUFFER_TO_LDS, /* these two are their formats with one more bit set, which assembly calls lds */
    LAYOUT_GLOBAL_TO_LDS,
    LAYOUT_LDS_DIRECT,
    LAYOUT_INTERPOLATION,
    LAYOUT_ATTRIBUTE, /* an interpolation that reads LDS itself */
    LAYOUT_HALF_ATTRIBUTE,
    LAYOUT_SAMPLE, /* what the rows of MIMG that sample have instead, in a family that gives it */
    LAYOUT_DUAL_X,
    LAYOUT_DUAL_Y,
    LAYOUT_COUNT
};

static inline const Layout *layout_get(const Target *target, unsigned layout)
{
    return &target_family(target)->layouts[layout];
}

/* Bits and numbers that no table holds. */
enum {
    NUMBER_DPP8 = 233, /* as the first source, these say that a word follows with the real one */
    NUMBER_DPP8_FETCH_INACTIVE = 234,
    NUMBER_SDWA = 249,
    NUMBER_DPP16 = 250,
    DPP16_PATTERN_MASK = 0x1ff, /* of the instruction's `control` */
    DPP16_FETCH_INACTIVE_BIT = 18,
    DPP16_BOUND_CTRL_BIT = 19,
    SECOND_WORD = 32,        /* the DPP or SDWA word of a one-word instruction counts as its upper half */
    SDWA_CONTROLS = 0x7071f, /* the bits of `control` that mean something */
    SDWA_WHOLE_REGISTER = 6,
    SDWA_MODIFIERS = MODIFIER_CLAMP | MODIFIER_MUL2 | MODIFIER_MUL4,
    SDWA_CLAMP_BIT = 13,      /* the two bits of the result's scale follow */
    SDWA_HAS_RESULT_BIT = 15, /* a compare's result is not vcc, and takes the place of the controls */
    SDWA_SCALAR_BIT = 23,     /* of the first source; the second's bits are a byte higher */
    OP_SEL_BITS = 11,         /* of the three sources, and of the result */
    PACKED_HIGH_BITS = 59,    /* op_sel_hi of the first two sources, and of the third */
    PACKED_THIRD_HIGH_BIT = 14,
    NSA_ADDRESSES_IN_WORD = 4,
    PERMLANE_FETCH_INACTIVE_BIT = 11,
    PERMLANE_BOUND_CTRL_BIT = 12,
    HIGH_HALF_OF_SHORT_VGPR = 128, /* in _e32 forms, bit 7 of a 16-bit VGPR's number picks the half */
};

/* These two give an index into a family's `layouts`. */
static inline unsigned layout_native(const InstructionInfo *info)
{
    return info->layout ? info->layout : info->format;
}

static inline unsigned layout_of(const Instruction *instruction)
{
    Format format = instruction_info(instruction)->format;
    switch (instruction->encoding) {
    case ENCODING_DUAL_X: return LAYOUT_DUAL_X;
    case ENCODING_DUAL_Y: return LAYOUT_DUAL_Y;
    case ENCODING_E64:
    case ENCODING_E64_DPP16:
    case ENCODING_E64_DPP8: return format == FORMAT_VOP3P ? FORMAT_VOP3P : FORMAT_VOP3;
    default: return layout_native(instruction_info(instruction));
    }
}

/* Whether it is a WMMA whose first factor is sparse. Its `control` says which part of the index counts. */
static inline bool instruction_is_swmmac(const Instruction *instruction)
{
    return instruction_has(instruction, MATRIX) && instruction_info(instruction)->op_sel;
}

/* Whether it is an image instruction that goes through the sampler, as image_msaa_load does too. */
static inline bool instruction_samples(const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (info->format != FORMAT_MIMG)
        return false;
    return info->operands[info->operand_count - 1].slot == SLOT_EXTRA ||
           instruction->opcode == M_image_msaa_load;
}

/* Whether the compiler may choose halves in that row, as target_selects_halves says that the hardware can. */
static inline bool target_prefers_halves(const Target *target, const InstructionInfo *info)
{
    return target_selects_halves(target, info) && !target_family(target)->avoids_true16;
}

/* The layout that an instruction's bits really have. */
static inline const Layout *layout_in_family(const Target *target, const Instruction *instruction)
{
    unsigned layout = layout_of(instruction);
    if (layout == FORMAT_MIMG && layout_get(target, LAYOUT_SAMPLE)->word_count &&
        instruction_samples(instruction))
        layout = LAYOUT_SAMPLE;
    return layout_get(target, layout);
}

static inline bool layout_interpolates_from_lds(unsigned layout)
{
    return layout == LAYOUT_ATTRIBUTE || layout == LAYOUT_HALF_ATTRIBUTE;
}

/* The names of v_interp_mov_f32's operand, by its value. */
#define LAYOUT_PARAMETER_NAMES                                                                               \
    {                                                                                                        \
        "p10", "p20", "p0"                                                                                   \
    }

static inline bool layout_has_lds_bit(unsigned layout)
{
    return layout == LAYOUT_BUFFER_TO_LDS || layout == LAYOUT_GLOBAL_TO_LDS;
}

/* Whether it loads from memory straight into LDS, at the address in m0. It has no result. */
static inline bool instruction_loads_to_lds(const Instruction *instruction)
{
    return instruction_has(instruction, READS_M0) && format_is_vmem(instruction_format(instruction));
}

static inline bool layout_is_dual(unsigned layout)
{
    return layout == LAYOUT_DUAL_X || layout == LAYOUT_DUAL_Y;
}

/* A VALU form in which only the first source may be other than a VGPR, and a lane mask is vcc. */
static inline bool layout_is_short(unsigned layout)
{
    return format_has_short_form(layout) || layout_is_dual(layout);
}

/* The field of each of the row's operands, in turn. `sources` starts at 0 and counts them. */
static inline Field layout_next_field(const Layout *layout, const OperandInfo *operand, unsigned *sources)
{
    unsigned slot = operand->slot;
    if (slot == SLOT_SOURCE) {
        slot += *sources;
        *sources += 1;
    }
    return layout->slots[slot];
}

/* These two work on the 64 bits that the field lies in. */
static inline uint64_t field_put(Field field, uint64_t value)
{
    return (value >> field.shift & ((UINT64_C(1) << field.width) - 1)) << field.position % THIRD_WORD;
}

static inline uint32_t field_get(Field field, uint64_t bits)
{
    return (uint32_t)(bits >> field.position % THIRD_WORD & ((UINT64_C(1) << field.width) - 1))
           << field.shift;
}

/* In a row with OP_SEL, how many places assembly's op_sel has before the result's. */
static inline unsigned instruction_selector_places(const InstructionInfo *info)
{
    bool chooses_byte = (info->op_sel & OP_SEL_RESULT_BYTE) == OP_SEL_RESULT_BYTE;
    return chooses_byte ? 3 : (unsigned)(info->operand_count - info->result_count);
}

static inline bool instruction_is_bitop3(const Instruction *instruction)
{
    return instruction->opcode == M_v_bitop3_b32 || instruction->opcode == M_v_bitop3_b16;
}

/* Whether it exchanges rows of lanes between its two results. */
static inline bool instruction_is_permlane_swap(const Instruction *instruction)
{
    return instruction->opcode == M_v_permlane16_swap_b32 || instruction->opcode == M_v_permlane32_swap_b32;
}

/* Whether it widens one or two 8-bit floats. SDWA can choose its source's part, but not its result's. */
static inline bool instruction_unpacks_float8(const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    return opcode == M_v_cvt_f32_fp8 || opcode == M_v_cvt_f32_bf8 || opcode == M_v_cvt_pk_f32_fp8 ||
           opcode == M_v_cvt_pk_f32_bf8;
}

/* The width of a tuple of so many image addresses. Where tuples are even, even a lone one must be. */
static inline unsigned target_image_address_width(const Target *target, unsigned count)
{
    return count == 1 && target_has(target, FEATURE_EVEN_VGPR_TUPLES) ? 2 : count;
}

static inline bool instruction_is_permlane16(const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    return opcode == M_v_permlane16_b32 || opcode == M_v_permlanex16_b32 ||
           opcode == M_v_permlane16_var_b32 || opcode == M_v_permlanex16_var_b32;
}

/* Whether its VOP3 form has bound_ctrl and fi in the place of op_sel. */
static inline bool instruction_has_permlane_bits(const Instruction *instruction)
{
    return instruction_is_permlane16(instruction) || instruction_is_permlane_swap(instruction);
}

/* The modifiers as encoded: an atomic returns the old value when its glc bit is set. */
static inline uint32_t instruction_modifiers(const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (format_is_vmem(info->format) && info->effects & STORES && instruction_has_result(instruction))
        return instruction->modifiers | MODIFIER_GLC;
    return instruction->modifiers;
}

/* The `control` of an instruction in ENCODING_SDWA. A part is a byte, a half or the whole register. */
typedef struct {
    unsigned result_part;
    unsigned unused_bits; /* what becomes of the rest of the result's register */
    unsigned source_parts[2];
} SdwaControl;

static inline SdwaControl sdwa_control(uint32_t control)
{
    return (SdwaControl){control & 7, control >> 3 & 3, {control >> 8 & 7, control >> 16 & 7}};
}

/* What an image's dimension means for its addresses. */
typedef struct {
    char name[16];
    uint8_t coordinates;
    uint8_t slopes; /* in one set of gradients */
    bool is_array;  /* cubes count as arrays */
    bool is_multisampled;
} ImageShape;

enum { IMAGE_SHAPE_SHIFT = 4, IMAGE_SHAPE_2D = 1, IMAGE_SHAPE_2D_ARRAY = 5, IMAGE_SHAPE_COUNT = 8 };

const ImageShape *image_shape(const Instruction *instruction);

/* A bit for each component that an image instruction loads or stores. */
static inline unsigned image_dmask(const Instruction *instruction)
{
    return instruction->control & 15;
}

/* Whether an image instruction has a field for each address in every encoding. The tuple of one in
 * ENCODING_NATIVE is then just a list of registers that follow each other. */
static inline bool target_always_lists_addresses(const Target *target)
{
    return layout_get(target, FORMAT_MIMG)->fifth_address.width;
}

static inline unsigned layout_nsa_limit(const Target *target, const Instruction *instruction)
{
    const Layout *layout = layout_in_family(target, instruction);
    if (target_always_lists_addresses(target))
        return NSA_ADDRESSES_IN_WORD + (layout->fifth_address.width ? 1 : 0);
    unsigned most_words = (1U << layout->nsa_words.width) - 1;
    return 1 + NSA_ADDRESSES_IN_WORD * most_words;
}

/* How many address operands an instruction in ENCODING_NSA has, and the width of the one at that place.
 * The last holds all the addresses that the others have no room for. */
static inline unsigned layout_nsa_count(const Target *target, const Instruction *instruction)
{
    unsigned count = instruction_image_address_count(target, instruction);
    unsigned limit = layout_nsa_limit(target, instruction);
    return count < limit ? count : limit;
}

static inline unsigned layout_nsa_width(const Target *target, const Instruction *instruction, unsigned place)
{
    if (place + 1 < layout_nsa_limit(target, instruction))
        return 1;
    return instruction_image_address_count(target, instruction) - place;
}

/* The address at a place in that list, in either encoding; and its field, if it is always listed. */
Operand layout_listed_address(const Target *target, const Instruction *instruction, unsigned place);
Field layout_address_field(const Layout *layout, unsigned place);

/* Whether a scratch access must have a VGPR or an SGPR beside its offset. */
static inline bool target_scratch_needs_register(const Target *target)
{
    return target_has(target, FEATURE_SCRATCH_SET_UP) && !layout_get(target, FORMAT_SCRATCH)->offset_only;
}

/* The opcode's number in that layout. */
unsigned layout_code(const Target *target, Opcode opcode, unsigned layout);

enum { MAX_OPERAND_BITS = 4 };

/* Lists the bits that hold an operand's flags, and returns how many there are. The bit of
 * OPERAND_HIGH_FROM_LOW is set when the flag is not. */
unsigned layout_operand_bits(const Target *target, const Instruction *instruction, unsigned index,
                             FlagBit bits[MAX_OPERAND_BITS]);

/* The bit that makes an AGPR of an operand which accepts both kinds of vector register. */
unsigned layout_agpr_bit(const Target *target, const Instruction *instruction, unsigned index);

/* Whether assembly writes a row's op_sel as byte_sel:N. */
static inline bool layout_has_byte_sel(const Target *target, const InstructionInfo *info)
{
    return target_family(target)->has_byte_sel && info->format != FORMAT_VOP3P &&
           (info->op_sel == OP_SEL_SOURCE_BYTE || info->op_sel == OP_SEL_RESULT_BYTE);
}

/* The `control` that chooses that byte. */
uint32_t layout_control_for_byte(const InstructionInfo *info, unsigned byte);

/* Between the `control` of a VOP3 instruction without DPP and its place in the bits. */
uint64_t layout_put_vop3_control(const Instruction *instruction);
uint32_t layout_get_vop3_control(const Instruction *instruction, uint64_t bits);

/* Why the processor does not have the instruction in its encoding; NULL if it does. */
const char *layout_why_no_encoding(const Target *target, const Instruction *instruction);

/* The range of a family's list that holds the number; NULL if it means nothing. */
const NamedRange *layout_find_range(const NamedRange *ranges, unsigned number);

static inline const NamedRange *layout_dpp_pattern(const Target *target, const Instruction *instruction)
{
    return layout_find_range(target_family(target)->dpp_patterns, instruction->control & DPP16_PATTERN_MASK);
}

static inline const NamedRange *layout_export_target(const Target *target, const Instruction *instruction)
{
    return layout_find_range(target_family(target)->export_targets, instruction->control);
}

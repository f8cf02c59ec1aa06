/* One machine instruction. The compiler, the encoder, the disassembler and the simulator all use this form.
 *
 * An instruction is an opcode and a list of operands, with the results first:
 *
 *     v_add_f32_e64 v0, -v1, s2 clamp
 *
 *     opcode     M_v_add_f32
 *     encoding   ENCODING_E64
 *     operands   v0 (OPERAND_DEF), v1 (OPERAND_NEG), s2
 *     modifiers  MODIFIER_CLAMP
 *
 * What all instructions of one opcode have in common is a row of the instruction table (instruction_table.h).
 * Whether a processor has the opcode, and by which number, is known to its family (family.h). */
#pragma once

#include "target/family.h"
#include "target/instruction_table.h"
#include "target/operand.h"

/* The words that follow the operands in assembly. */
typedef enum {
    /* Applied to a VALU result. Both multipliers together mean div:2. */
    MODIFIER_CLAMP = 1 << 0,
    MODIFIER_MUL2 = 1 << 1,
    MODIFIER_MUL4 = 1 << 2,

    /* How an access treats the caches. With FEATURE_CACHE_SCOPES these are called sc0, nt and sc1. */
    MODIFIER_GLC = 1 << 3,
    MODIFIER_SLC = 1 << 4,
    MODIFIER_DLC = 1 << 5,

    /* Whether a buffer access has an offset, and an index, in VGPRs. */
    MODIFIER_OFFEN = 1 << 6,
    MODIFIER_IDXEN = 1 << 7,

    /* What an instruction that reads another lane gets if that lane is missing or inactive. */
    MODIFIER_BOUND_CTRL = 1 << 8,
    MODIFIER_FETCH_INACTIVE = 1 << 9,

    /* Images. */
    MODIFIER_UNORM = 1 << 10, /* coordinates count texels */
    MODIFIER_D16 = 1 << 11,   /* 16-bit data */
    MODIFIER_A16 = 1 << 12,   /* 16-bit addresses */
    MODIFIER_TFE = 1 << 13,   /* each of these two asks for a status word after the data */
    MODIFIER_LWE = 1 << 14,

    /* Exports. */
    MODIFIER_DONE = 1 << 15,       /* this is the last */
    MODIFIER_VALID_MASK = 1 << 16, /* exec says which pixels live */
    MODIFIER_COMPRESSED = 1 << 18, /* two registers hold the four values; each is named twice */
    MODIFIER_ROW = 1 << 19,        /* m0 says which row of a mesh shader's output it is */

    MODIFIER_HIGH_ATTRIBUTE = 1 << 20, /* an interpolation reads the high halves of its parameters */

    MODIFIER_GDS = 1 << 17, /* a DS instruction reaches the global data share, not the local one */

    /* With FEATURE_TEMPORAL_HINTS, how far an access must be seen. Both mean the whole system. */
    MODIFIER_SCOPE_SE = 1 << 28,
    MODIFIER_SCOPE_DEVICE = 1 << 29,
} Modifier;

/* The operands come in the order of the assembly text, and all those of the opcode's row are present in every
 * encoding. So an _e32 compare names vcc although its bits do not, and a missing address is OPERAND_NONE, as
 * is operand 0 of an atomic that returns nothing.
 *
 * Any operands after the row's are *implicit*. They are not encoded, but tell the compiler of other registers
 * that the instruction depends on, such as a call's arguments. */
typedef struct {
    uint16_t opcode;  /* Opcode */
    uint8_t encoding; /* Encoding */
    uint32_t operand_count;
    uint32_t modifiers; /* Modifier */
    /* The bytes that a memory instruction adds to its address. With TWO_OFFSETS: offset0 | offset1 << 8. */
    int32_t offset;
    /* The remaining fields of a few kinds of instruction, by their names in the ISA manual:
     *   DPP16      dpp_ctrl | bank_mask << 16 | row_mask << 20
     *   DPP8       the lane selects
     *   SDWA       dst_sel | dst_unused << 3 | src0_sel << 8 | src1_sel << 16
     *   an MFMA    see mfma.h
     *   v_bitop3   the truth table
     *   a row with OP_SEL   those bits
     *   an image   dmask | dim << 4
     *   exp        the target
     *   a call     the callee's CallingConvention
     *   tbuffer    the format
     *   v_interp   wait_exp; where it reads LDS, channel | attribute << 2
     *   lds_*_load channel | attribute << 2 | wait_vdst << 8 | wait_vm_vsrc << 12 */
    uint32_t control;
    Operand *operands;
} Instruction;

/* ---- What the table says ---- */

static inline const InstructionInfo *instruction_info(const Instruction *instruction)
{
    return &instruction_table[instruction->opcode];
}

static inline Format instruction_format(const Instruction *instruction)
{
    return instruction_info(instruction)->format;
}

/* Whether it has any of those Effects. */
static inline bool instruction_has(const Instruction *instruction, uint32_t effects)
{
    return instruction_info(instruction)->effects & effects;
}

/* Whether it writes a result. The same atomic may or may not. */
static inline bool instruction_has_result(const Instruction *instruction)
{
    return instruction_info(instruction)->result_count > 0 && instruction->operands[0].kind != OPERAND_NONE;
}

static inline DataKind instruction_operand_data(const Instruction *instruction, unsigned index)
{
    if (instruction_has(instruction, MIXED) && instruction->operands[index].flags & OPERAND_HIGH_FROM_LOW)
        return DATA_F32;
    return instruction_info(instruction)->operands[index].data;
}

/* Whether a VALU operand is half of a register, which OPERAND_HIGH then chooses. */
static inline bool instruction_operand_is_half(const InstructionInfo *info, unsigned index)
{
    return data_is_16_bits(info->operands[index].data) && format_is_valu(info->format) &&
           info->format != FORMAT_VOP3P;
}

/* Whether it is an image load that writes a status word because of lwe alone. */
static inline bool instruction_has_lwe_status(const Instruction *instruction)
{
    return (instruction->modifiers & (MODIFIER_LWE | MODIFIER_TFE)) == MODIFIER_LWE &&
           !instruction_has(instruction, STORES);
}

/* How many registers one of the row's operands must have in this instruction; 0 if any number will do. */
unsigned instruction_operand_width(const Target *target, const Instruction *instruction, unsigned index);
/* How many VGPRs an image instruction's addresses take in all. */
unsigned instruction_image_address_count(const Target *target, const Instruction *instruction);

/* ---- What the processor's family says ---- */

static inline const OpcodeEncoding *target_opcode_encoding(const Target *target, Opcode opcode)
{
    return &target_family(target)->opcodes[opcode];
}

/* Every processor has the pseudo-instructions, and none has M_none. */
static inline bool target_has_opcode(const Target *target, Opcode opcode)
{
    return target_opcode_encoding(target, opcode)->layout != FORMAT_NONE ||
           instruction_table[opcode].format == FORMAT_PSEUDO;
}

/* Whether a VOP1, VOP2 or VOPC row has ENCODING_NATIVE here. Some families have only its ENCODING_E64. */
static inline bool target_has_short_form(const Target *target, Opcode opcode)
{
    return format_has_short_form(target_opcode_encoding(target, opcode)->layout);
}

/* Whether the opcode can be that half of a dual issue: ENCODING_DUAL_X or ENCODING_DUAL_Y. */
static inline bool target_can_dual(const Target *target, Opcode opcode, Encoding half)
{
    const OpcodeEncoding *encoding = target_opcode_encoding(target, opcode);
    if (half == ENCODING_DUAL_X && encoding->dual_number > MAX_DUAL_X_NUMBER)
        return false;
    return encoding->can_dual;
}

/* Whether OPERAND_HIGH can choose a half in that row. */
static inline bool target_selects_halves(const Target *target, const InstructionInfo *info)
{
    if (target_family(target)->has_true16)
        return true;
    unsigned layout = target_opcode_encoding(target, (Opcode)(info - instruction_table))->layout;
    return layout == FORMAT_VOP3 && !(info->effects & WHOLE_SOURCES);
}

/* Whether there are _g16 samples. If not, a16 gives the gradients 16 bits along with the coordinates. */
static inline bool target_has_half_gradients(const Target *target)
{
    return target_has_opcode(target, M_image_sample_d_g16);
}

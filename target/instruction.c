/* Expands the rows of instructions.def, and defines the kinds of operand that they name. */
#include "target/instruction.h"

#include "support/bits.h"
#include "target/layout.h"

enum {
    SGPR = ACCEPTS_SGPR,
    VGPR = ACCEPTS_VGPR,
    OFF = ACCEPTS_NONE,
    SCALAR_REGISTER = ACCEPTS_SGPR | ACCEPTS_NULL,
    SCALAR_VALUE = SCALAR_REGISTER | ACCEPTS_INLINE | ACCEPTS_LITERAL,
    VALUE = SCALAR_VALUE | ACCEPTS_VGPR,
    FLOAT = VALUE | ACCEPTS_MODIFIERS,

    ATOMIC = LOADS | STORES,
    SETS_EXEC = READS_EXEC | WRITES_EXEC | WRITES_SCC,
    SHARES_GLOBALLY = NEEDS_GDS | READS_M0 | SIDE_EFFECTS | LISTED_ONLY,
    WMMA = MATRIX | WHOLE_SOURCES | CONVERGENT | EARLY_CLOBBER,
};

/* clang-format off */
#define KIND(accepts, data, width, slot, policy) {accepts, DATA_##data, width, DIVERGENT_##policy, SLOT_##slot},
#define AS_ /* an empty place in a list */

/*                            accepts                            data         width slot       if divergent */
#define AS_ANY           KIND(VALUE,                             TUPLE,       0,    SOURCE,    NEVER)
#define AS_SDST          KIND(SCALAR_REGISTER,                   B32,         1,    RESULT,    NEVER)
#define AS_SDST64        KIND(SCALAR_REGISTER,                   B64,         2,    RESULT,    NEVER)
#define AS_NOWHERE       KIND(ACCEPTS_NULL,                      B32,         1,    RESULT,    NEVER)
#define AS_SSRC          KIND(SCALAR_VALUE,                      B32,         1,    SOURCE,    NEVER)
#define AS_SSRC64        KIND(SCALAR_VALUE,                      B64,         2,    SOURCE,    NEVER)
#define AS_SSRC_I64      KIND(SCALAR_VALUE,                      I64,         2,    SOURCE,    NEVER)
#define AS_SREG          KIND(SGPR,                              B32,         1,    SOURCE,    NEVER)
#define AS_SREG64        KIND(SGPR,                              B64,         2,    SOURCE,    NEVER)
#define AS_IMM16         KIND(ACCEPTS_FIELD,                     B16,         0,    IMMEDIATE, NEVER)
#define AS_SIMM16        KIND(ACCEPTS_FIELD | ACCEPTS_SIGNED,    B16,         0,    IMMEDIATE, NEVER)
#define AS_LABEL         AS_SIMM16 /* a block, or a count of words from the next instruction */
#define AS_MESSAGE       KIND(ACCEPTS_FIELD,                     B16,         0,    SOURCE,    NEVER)
#define AS_K32           KIND(ACCEPTS_LITERAL,                   B32,         1,    LITERAL,   NEVER)
#define AS_KF32          KIND(ACCEPTS_LITERAL,                   F32,         1,    LITERAL,   NEVER)
#define AS_KF16          KIND(ACCEPTS_LITERAL,                   F16,         1,    LITERAL,   NEVER)

#define AS_V16           KIND(VGPR,                              B16,         1,    RESULT,    NEVER)
#define AS_VF16          KIND(VGPR,                              F16,         1,    RESULT,    NEVER)
#define AS_VPB16         KIND(VGPR,                              PACKED_B16,  1,    RESULT,    NEVER)
#define AS_VPF16         KIND(VGPR,                              PACKED_F16,  1,    RESULT,    NEVER)
#define AS_V32           KIND(VGPR,                              B32,         1,    RESULT,    NEVER)
#define AS_VF32          KIND(VGPR,                              F32,         1,    RESULT,    NEVER)
#define AS_V64           KIND(VGPR,                              B64,         2,    RESULT,    NEVER)
#define AS_VF64          KIND(VGPR,                              F64,         2,    RESULT,    NEVER)
#define AS_VPF32         KIND(VGPR,                              F32,         2,    RESULT,    NEVER)
#define AS_FLAGS         KIND(SCALAR_REGISTER,                   MASK,        0,    RESULT,    NEVER)
#define AS_CARRY         KIND(SCALAR_REGISTER,                   MASK,        0,    CARRY,     NEVER)
#define AS_MASK          KIND(SCALAR_REGISTER,                   MASK,        0,    SOURCE,    NEVER)
#define AS_B16           KIND(VALUE,                             B16,         1,    SOURCE,    NEVER)
#define AS_F16           KIND(FLOAT,                             F16,         1,    SOURCE,    NEVER)
#define AS_BF16          KIND(FLOAT,                             BF16,        1,    SOURCE,    NEVER)
#define AS_PB16          KIND(VALUE,                             PACKED_B16,  1,    SOURCE,    NEVER)
#define AS_PF16          KIND(FLOAT,                             PACKED_F16,  1,    SOURCE,    NEVER)
#define AS_PBF16         KIND(FLOAT,                             PACKED_BF16, 1,    SOURCE,    NEVER)
#define AS_B32           KIND(VALUE,                             B32,         1,    SOURCE,    NEVER)
#define AS_F32           KIND(FLOAT,                             F32,         1,    SOURCE,    NEVER)
#define AS_B64           KIND(VALUE,                             B64,         2,    SOURCE,    NEVER)
#define AS_I64           KIND(VALUE,                             I64,         2,    SOURCE,    NEVER)
#define AS_F64           KIND(FLOAT,                             F64,         2,    SOURCE,    NEVER)
#define AS_PB32          KIND(VALUE,                             B32,         2,    SOURCE,    NEVER)
#define AS_PF32          KIND(FLOAT,                             F32,         2,    SOURCE,    NEVER)
#define AS_AGPR          KIND(ACCEPTS_FIELD | ACCEPTS_AGPR,      B32,         0,    SOURCE,    NEVER)
#define AS_AGPR_RESULT   KIND(ACCEPTS_FIELD | ACCEPTS_AGPR,      B32,         0,    RESULT,    NEVER)
#define AS_SIGNED16      KIND(FLOAT,                             B16,         1,    SOURCE,    NEVER)
#define AS_SIGNED32      KIND(FLOAT,                             B32,         1,    SOURCE,    NEVER)
#define AS_BYTES         AS_SIGNED32 /* neg says that the elements are signed */
#define AS_MIX           KIND(FLOAT & ~ACCEPTS_LITERAL,          F16,         1,    SOURCE,    NEVER)
#define AS_VREG          KIND(VGPR,                              B32,         1,    SOURCE,    NEVER)
#define AS_VREG16        KIND(VGPR,                              B16,         1,    SOURCE,    NEVER)
#define AS_PLANE(data)   KIND(VGPR | ACCEPTS_MODIFIERS,          data,        1,    SOURCE,    NEVER)
#define AS_SCALAR        KIND(SCALAR_VALUE,                      B32,         1,    SOURCE,    FIRST_LANE)
#define AS_SELECTS       AS_SCALAR
#define AS_LANE          KIND(SCALAR_REGISTER | ACCEPTS_INLINE,  B32,         1,    SOURCE,    FIRST_LANE)
#define AS_TILE          KIND(VGPR,                              TUPLE,       8,    RESULT,    NEVER)
#define AS_FACTOR(width) KIND(VGPR | ACCEPTS_MODIFIERS,          TUPLE,       width, SOURCE,   NEVER)
#define AS_ADDEND(data)  KIND(VGPR | ACCEPTS_INLINE,             data,        8,    SOURCE,    NEVER)

#define AS_SLOAD(width)  KIND(SCALAR_REGISTER,                   TUPLE,       width, RESULT,   NEVER)
#define AS_SBASE         KIND(SGPR,                              B64,         2,    BASE,      NEVER)
#define AS_SBUFFER       KIND(SGPR,                              TUPLE,       4,    BASE,      WATERFALL)
#define AS_SOFFSET       KIND(SCALAR_REGISTER,                   B32,         1,    EXTRA,     WATERFALL)
#define AS_VTUPLE(width) KIND(VGPR,                              TUPLE,       width, RESULT,   NEVER)
#define AS_OLD(width)    KIND(VGPR | OFF,                        TUPLE,       width, RESULT,   NEVER)
#define AS_ECHO(width)   KIND(VGPR | OFF,                        TUPLE,       width, ECHO,     NEVER)
#define AS_DATA(width)   KIND(VGPR,                              TUPLE,       width, SOURCE,   NEVER)
#define AS_VADDR         KIND(VGPR,                              B32,         1,    ADDRESS,   NEVER)
#define AS_VADDR64       KIND(VGPR,                              B64,         2,    ADDRESS,   NEVER)
#define AS_VADDR_ANY     KIND(VGPR,                              TUPLE,       0,    ADDRESS,   NEVER)
#define AS_VADDR_OFF     KIND(VGPR | OFF,                        B32,         1,    ADDRESS,   NEVER)
#define AS_VINDEX        KIND(VGPR | OFF,                        TUPLE,       0,    ADDRESS,   NEVER)
#define AS_SADDR         KIND(SGPR | OFF,                        B32,         1,    BASE,      NEVER)
#define AS_SADDR64       KIND(SGPR | OFF,                        B64,         2,    BASE,      NEVER)
#define AS_BUFFER        AS_SBUFFER
#define AS_BOFFSET       KIND(SCALAR_REGISTER | ACCEPTS_INLINE,  B32,         1,    EXTRA,     WATERFALL)
#define AS_TEXEL         AS_VTUPLE(0)
#define AS_PICTURE       KIND(SGPR,                              TUPLE,       8,    BASE,      WATERFALL)
#define AS_SAMPLER       KIND(SGPR,                              TUPLE,       4,    EXTRA,     WATERFALL)
#define AS_EXPORT        KIND(VGPR | OFF,                        B32,         1,    SOURCE,    NEVER)
/* clang-format on */

#define KINDS(...) FOUR_KINDS(__VA_ARGS__, , , , )
#define FOUR_KINDS(a, b, c, d, ...) AS_##a AS_##b AS_##c AS_##d
#define COUNT(list) (sizeof((OperandInfo[]){KINDS list{0}}) / sizeof(OperandInfo) - 1)

#define MIR(name) .mir_name = name
#define DUAL(code) .dual = (code) + 1
#define LAYOUT(name) .layout = LAYOUT_##name
#define IMAGE(parts) .image = (parts)

#define NO (CODE_NOT_RDNA | CODE_NOT_VEGA | CODE_NOT_CDNA)
#define VEGA(code) ((code) | CODE_NOT_CDNA)
#define CDNA(code) ((code) | CODE_NOT_VEGA)

#define INST(...) ROW(__VA_ARGS__, )
#define ROW(name, form, gfx11, gfx9, results, sources, flags, ...)                                           \
    [M_##name] = {.mnemonic = #name,                                                                         \
                  .mnemonic_length = sizeof #name - 1,                                                       \
                  .format = FORMAT_##form,                                                                   \
                  .codes = {[GENERATION_GFX9] = (gfx9), [GENERATION_GFX11] = (gfx11)},                       \
                  .result_count = COUNT(results),                                                            \
                  .operand_count = COUNT(results) + COUNT(sources),                                          \
                  .effects =                                                                                 \
                      (flags) | (FORMAT_##form >= FORMAT_VOP1 && !((flags)&IGNORES_EXEC) ? READS_EXEC : 0),  \
                  .operands = {KINDS results KINDS sources{0}},                                              \
                  __VA_ARGS__},

const InstructionInfo instruction_table[M_COUNT] = {
#include "target/instructions.def"
};

/* ---- Operands whose shape depends on the rest of the instruction ---- */

static unsigned image_data_width(const Instruction *instruction)
{
    unsigned components = bits_count(instruction->control & 15);
    if (instruction_info(instruction)->image & IMAGE_GATHER)
        components = 4;
    components = MAX(components, 1);
    if (instruction->modifiers & MODIFIER_D16)
        components = (components + 1) / 2;
    return components + (instruction->modifiers & MODIFIER_TFE || instruction_has_lwe_status(instruction));
}

unsigned instruction_image_address_count(const Target *target, const Instruction *instruction)
{
    /* 1D, 2D, 3D, cube, 1D array, 2D array, 2D multisample, 2D multisample array */
    static const uint8_t coordinates[8] = {1, 2, 3, 3, 2, 3, 3, 4}, slopes[8] = {1, 2, 3, 2, 1, 2, 2, 2};
    unsigned parts = instruction_info(instruction)->image, dimension = instruction->control >> 4 & 7;
    unsigned count = bits_count(parts & (IMAGE_OFFSET | IMAGE_BIAS | IMAGE_COMPARE));
    bool half_gradients = parts & IMAGE_HALF_GRADIENTS ||
                          (instruction->modifiers & MODIFIER_A16 && !target_has_half_gradients(target));
    if (parts & IMAGE_GRADIENTS)
        count += 2 * (half_gradients ? (slopes[dimension] + 1U) / 2 : slopes[dimension]);
    unsigned body = parts & IMAGE_LEVEL_ONLY ? 1 : coordinates[dimension] + !!(parts & IMAGE_LEVEL);
    return count + (instruction->modifiers & MODIFIER_A16 ? (body + 1) / 2 : body);
}

unsigned instruction_operand_width(const Target *target, const Instruction *instruction, unsigned index)
{
    const InstructionInfo *info = instruction_info(instruction);
    const OperandInfo *operand = &info->operands[index];
    if (operand->data == DATA_MASK)
        return target->mask_width;
    if (info->effects & MATRIX && (index == 0 || index == 3))
        return operand->width / target->mask_width;
    if (info->format == FORMAT_MUBUF && operand->slot == SLOT_RESULT)
        return operand->width + !!(instruction->modifiers & MODIFIER_TFE);
    if (operand->width)
        return operand->width;
    switch (info->format) {
    case FORMAT_GLOBAL: return instruction->operands[info->operand_count - 1].kind == OPERAND_NONE ? 2 : 1;
    case FORMAT_MUBUF: return bits_count(instruction->modifiers & (MODIFIER_OFFEN | MODIFIER_IDXEN));
    case FORMAT_MIMG:
        if (operand->slot != SLOT_ADDRESS)
            return image_data_width(instruction);
        return instruction->encoding == ENCODING_NSA ? 1
                                                     : instruction_image_address_count(target, instruction);
    default: return 0;
    }
}

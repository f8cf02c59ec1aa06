/* Expands the rows of instructions.def, and defines the kinds of operand that they name. */
#include "target/instruction_table.h"

#include "target/layout.h"

enum {
    SGPR = ACCEPTS_SGPR,
    VGPR = ACCEPTS_VGPR,
    VECTOR = ACCEPTS_VGPR | ACCEPTS_AGPR,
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
#define AS_SF16          KIND(SCALAR_VALUE,                      F16,         1,    SOURCE,    NEVER)
#define AS_SF32          KIND(SCALAR_VALUE,                      F32,         1,    SOURCE,    NEVER)
#define AS_BARRIER       KIND(SGPR | ACCEPTS_M0_ONLY | ACCEPTS_INLINE, B32,   1,    SOURCE,    NEVER)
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
#define AS_SDST_F32      KIND(SCALAR_REGISTER,                   F32,         1,    RESULT,    NEVER)
#define AS_UNIFORM(data) KIND(SCALAR_VALUE | ACCEPTS_MODIFIERS,  data,        1,    SOURCE,    NEVER)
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
#define AS_VPBF16        KIND(VGPR,                              PACKED_BF16, 1,    RESULT,    NEVER)
#define AS_VRESULT(width) KIND(VGPR,                             TUPLE,       width, RESULT,   NEVER)
#define AS_VGPRS(width)  KIND(VGPR,                              TUPLE,       width, SOURCE,   NEVER)
#define AS_AGPR          KIND(ACCEPTS_AGPR,                      B32,         1,    SOURCE,    NEVER)
#define AS_AGPR_RESULT   KIND(ACCEPTS_AGPR,                      B32,         1,    RESULT,    NEVER)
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
#define AS_PLAIN_FACTOR(width) KIND(VGPR,                        TUPLE,       width, SOURCE,   NEVER)
#define AS_SUMS(data, width) KIND(VGPR | ACCEPTS_INLINE | ACCEPTS_MODIFIERS, data, width, SOURCE, NEVER)
#define AS_ADDEND(data)  KIND(VGPR | ACCEPTS_INLINE,             data,        8,    SOURCE,    NEVER)

#define AS_SLOAD(width)  KIND(SCALAR_REGISTER,                   TUPLE,       width, RESULT,   NEVER)
#define AS_SBASE         KIND(SGPR,                              B64,         2,    BASE,      NEVER)
#define AS_SBUFFER       KIND(SGPR,                              TUPLE,       4,    BASE,      WATERFALL)
#define AS_SOFFSET       KIND(SCALAR_REGISTER,                   B32,         1,    EXTRA,     WATERFALL)
#define AS_VTUPLE(width) KIND(VECTOR,                            TUPLE,       width, RESULT,   NEVER)
#define AS_OLD(width)    KIND(VECTOR | OFF,                      TUPLE,       width, RESULT,   NEVER)
#define AS_ECHO(width)   KIND(VECTOR | OFF,                      TUPLE,       width, ECHO,     NEVER)
#define AS_DATA(width)   KIND(VECTOR,                            TUPLE,       width, SOURCE,   NEVER)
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

/* An MFMA's matrix has `count` elements, in 64 lanes. The instruction decides the size of an F8F6F4. */
enum { BITS_F8F6F4 = 0, BITS_I8 = 8, BITS_FP8 = 8, BITS_BF8 = 8, BITS_F16 = 16, BITS_BF16 = 16 };
enum { BITS_I32 = 32, BITS_F32 = 32, BITS_XF32 = 32, BITS_F64 = 64 };
#define DATA_I32 DATA_B32
#define MFMA_WIDTH(count, element)     ((count) * BITS_##element / (64 * 32))
#define AS_MFMA_RESULT(count, element) KIND(VECTOR,                  TUPLE,   MFMA_WIDTH(count, element), RESULT, NEVER)
#define AS_MFMA_FACTOR(count, element) KIND(VECTOR,                  TUPLE,   MFMA_WIDTH(count, element), SOURCE, NEVER)
#define AS_MFMA_ADDEND(count, element) KIND(VECTOR | ACCEPTS_INLINE, element, MFMA_WIDTH(count, element), SOURCE, NEVER)
/* clang-format on */

#define KINDS(...) FIVE_KINDS(__VA_ARGS__, , , , , )
#define FIVE_KINDS(a, b, c, d, e, ...) AS_##a AS_##b AS_##c AS_##d AS_##e
#define COUNT(list) (sizeof((OperandInfo[]){KINDS list{0}}) / sizeof(OperandInfo) - 1)

#define MIR(name) .mir_name = name
#define LAYOUT(name) .layout = LAYOUT_##name
#define OP_SEL(parts) .op_sel = (parts)
#define IMAGE(parts) .image = (parts)

#define OPCODE(mnemonic) M_##mnemonic
#define WIDE(mnemonic) .wide = OPCODE(mnemonic)
#define NEGATED(mnemonic) .negated = OPCODE(mnemonic)
#define SWAPPED(mnemonic) .swapped = OPCODE(mnemonic)
#define CMPX(mnemonic) .cmpx = OPCODE(mnemonic)
#define SOPK_SIGNED(mnemonic) .sopk_signed = OPCODE(mnemonic)
#define SOPK_UNSIGNED(mnemonic) .sopk_unsigned = OPCODE(mnemonic)
#define SIGN_EXTENDING(mnemonic) .sign_extending = OPCODE(mnemonic)
#define STRIDE64(mnemonic) .stride64 = OPCODE(mnemonic)

/* Effects that a row need not state. */
#define RUNS_PER_LANE(class) ((class) != TIMING_SALU && (class) != TIMING_SMEM)
#define IMPLIED_EXEC(class, stated) (RUNS_PER_LANE(class) && !((stated)&IGNORES_EXEC) ? READS_EXEC : 0)
#define IMPLIED_SCC(stated) ((stated)&SCC_IF_NONZERO ? WRITES_SCC : 0)

#define INST(...) ROW(__VA_ARGS__, )
#define ROW(name, form, class, results, sources, stated, ...)                                                \
    [M_##name] = {.mnemonic = #name,                                                                         \
                  .mnemonic_length = sizeof #name - 1,                                                       \
                  .format = FORMAT_##form,                                                                   \
                  .timing = TIMING_##class,                                                                  \
                  .result_count = COUNT(results),                                                            \
                  .operand_count = COUNT(results) + COUNT(sources),                                          \
                  .effects = (stated) | IMPLIED_EXEC(TIMING_##class, stated) | IMPLIED_SCC(stated),          \
                  .operands = {KINDS results KINDS sources{0}},                                              \
                  __VA_ARGS__},

const InstructionInfo instruction_table[M_COUNT] = {
#include "target/instructions.def"
};

/* The layouts of each generation's instruction formats. */
#include "target/layout.h"

#include "support/array.h"

/* clang-format off */
#define RESULT     [SLOT_RESULT]
#define CARRY      [SLOT_CARRY]
#define ADDRESS    [SLOT_ADDRESS]
#define BASE       [SLOT_BASE]
#define EXTRA      [SLOT_EXTRA]
#define IMMEDIATE  [SLOT_IMMEDIATE]
#define SOURCE(n)  [SLOT_SOURCE + (n)]

/*                     pattern     mask     words opcode   operands as {position, width, shift} */
#define SHARED_LAYOUTS \
    [FORMAT_SOP1]    = {0xbe800000, 0xff800000, 1, {8, 8},  {RESULT = {16, 7}, SOURCE(0) = {0, 8}}},               \
    [FORMAT_SOP2]    = {0x80000000, 0xc0000000, 1, {23, 7}, {RESULT = {16, 7}, SOURCE(0) = {0, 8}, {8, 8}}},       \
    [FORMAT_SOPC]    = {0xbf000000, 0xff800000, 1, {16, 7}, {SOURCE(0) = {0, 8}, {8, 8}}},                         \
    [FORMAT_SOPK]    = {0xb0000000, 0xf0000000, 1, {23, 5}, {RESULT = {16, 7}, IMMEDIATE = {0, 16}}},              \
    [FORMAT_SOPP]    = {0xbf800000, 0xff800000, 1, {16, 7}, {IMMEDIATE = {0, 16}}},                                \
    [FORMAT_VOP1]    = {0x7e000000, 0xfe000000, 1, {9, 8},  {RESULT = {17, 8}, SOURCE(0) = {0, 9}}},               \
    [FORMAT_VOP2]    = {0x00000000, 0x80000000, 1, {25, 6}, {RESULT = {17, 8}, SOURCE(0) = {0, 9}, {9, 8}}},       \
    [FORMAT_VOPC]    = {0x7c000000, 0xfe000000, 1, {17, 8}, {SOURCE(0) = {0, 9}, {9, 8}}}

#define BUFFER_OPERANDS {ADDRESS = {32, 8}, RESULT = {40, 8}, SOURCE(0) = {40, 8}, BASE = {48, 5, 2}, EXTRA = {56, 8}}
#define FLAT_OPERANDS {ADDRESS = {32, 8}, SOURCE(0) = {40, 8}, BASE = {48, 7}, RESULT = {56, 8}}
#define GFX9_FLAT(segment, is_signed)                                                    \
    {0xdc000000 | (segment) << 14, 0xfc00c000, 2, {18, 7}, FLAT_OPERANDS,                \
     .offset = {0, 12 + (is_signed)}, .signed_offset = (is_signed),                      \
     .modifiers = {{MODIFIER_GLC, 16}, {MODIFIER_SLC, 17}, {MODIFIER_DLC, 25}},          \
     .absent = (segment) ? 127 : 0, .address_bit = 13}
#define GFX11_FLAT(segment, is_signed)                                                   \
    {0xdc000000 | (segment) << 16, 0xfc030000, 2, {18, 7}, FLAT_OPERANDS,                \
     .offset = {0, 12 + (is_signed)}, .signed_offset = (is_signed),                      \
     .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 15}, {MODIFIER_DLC, 13}},          \
     .absent = 124, .address_bit = 55}

const Layout layouts[GENERATION_COUNT][LAYOUT_COUNT] = {
[GENERATION_GFX9] = {
    SHARED_LAYOUTS,
    [FORMAT_SMEM]    = {0xc0000000, 0xfc000000, 2, {18, 8}, {RESULT = {6, 7}, BASE = {0, 6, 1}, EXTRA = {57, 7}},
                        .offset = {32, 21}, .signed_offset = true, .modifiers = {{MODIFIER_GLC, 16}}},
    [FORMAT_VOP3]    = {0xd0000000, 0xfc000000, 2, {16, 10},
                        {RESULT = {0, 8}, CARRY = {8, 7}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}, {MODIFIER_MUL2, 59}, {MODIFIER_MUL4, 60}}},
    [FORMAT_VOP3P]   = {0xd3800000, 0xff800000, 2, {16, 7},
                        {RESULT = {0, 8}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}}},
    [FORMAT_DS]      = {0xd8000000, 0xfc000000, 2, {17, 8},
                        {ADDRESS = {32, 8}, RESULT = {56, 8}, SOURCE(0) = {40, 8}, {48, 8}}, .offset = {0, 16}},
    [FORMAT_FLAT]    = GFX9_FLAT(0, false),
    [FORMAT_SCRATCH] = GFX9_FLAT(1, true),
    [FORMAT_GLOBAL]  = GFX9_FLAT(2, true),
    [FORMAT_MUBUF]   = {0xe0000000, 0xfc000000, 2, {18, 7}, BUFFER_OPERANDS, .offset = {0, 12},
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 17}, {MODIFIER_DLC, 15}, {MODIFIER_TFE, 55},
                                      {MODIFIER_OFFEN, 12}, {MODIFIER_IDXEN, 13}}},
    [FORMAT_MIMG]    = {0xf0000000, 0xfc000000, 2, {18, 7},
                        {ADDRESS = {32, 8}, RESULT = {40, 8}, SOURCE(0) = {40, 8}, BASE = {48, 5, 2},
                         EXTRA = {53, 5, 2}},
                        .control = {{8, 4}},
                        .modifiers = {{MODIFIER_GLC, 13}, {MODIFIER_SLC, 25}, {MODIFIER_TFE, 16}, {MODIFIER_LWE, 17},
                                      {MODIFIER_UNORM, 12}, {MODIFIER_A16, 15}, {MODIFIER_D16, 63}}},
    [FORMAT_EXP]     = {0xc4000000, 0xfc000000, 2, {0, 0},  {SOURCE(0) = {32, 8}, {40, 8}, {48, 8}, {56, 8}},
                        .control = {{4, 6}}, .modifiers = {{MODIFIER_DONE, 11}, {MODIFIER_VALID_MASK, 12}}},
    [LAYOUT_TYPED_BUFFER] = {0xe8000000, 0xfc000000, 2, {15, 4}, BUFFER_OPERANDS, .offset = {0, 12}, .control = {{19, 7}},
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 54}, {MODIFIER_DLC, 53},
                                      {MODIFIER_OFFEN, 12}, {MODIFIER_IDXEN, 13}}},
},
[GENERATION_GFX11] = {
    SHARED_LAYOUTS,
    [FORMAT_SMEM]    = {0xf4000000, 0xfc000000, 2, {18, 8}, {RESULT = {6, 7}, BASE = {0, 6, 1}, EXTRA = {57, 7}},
                        .offset = {32, 21}, .signed_offset = true,
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_DLC, 13}}, .absent = 124},
    [FORMAT_VOP3]    = {0xd4000000, 0xfc000000, 2, {16, 10},
                        {RESULT = {0, 8}, CARRY = {8, 7}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}, {MODIFIER_MUL2, 59}, {MODIFIER_MUL4, 60}}},
    [FORMAT_VOP3P]   = {0xcc000000, 0xff000000, 2, {16, 7},
                        {RESULT = {0, 8}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .modifiers = {{MODIFIER_CLAMP, 15}}},
    [FORMAT_DS]      = {0xd8000000, 0xfc000000, 2, {18, 8},
                        {ADDRESS = {32, 8}, RESULT = {56, 8}, SOURCE(0) = {40, 8}, {48, 8}}, .offset = {0, 16},
                        .modifiers = {{MODIFIER_GDS, 17}}},
    [FORMAT_FLAT]    = GFX11_FLAT(0, false),
    [FORMAT_SCRATCH] = GFX11_FLAT(1, true),
    [FORMAT_GLOBAL]  = GFX11_FLAT(2, true),
    [FORMAT_MUBUF]   = {0xe0000000, 0xfc000000, 2, {18, 8}, BUFFER_OPERANDS, .offset = {0, 12},
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 12}, {MODIFIER_DLC, 13}, {MODIFIER_TFE, 53},
                                      {MODIFIER_OFFEN, 54}, {MODIFIER_IDXEN, 55}}},
    [FORMAT_MIMG]    = {0xf0000000, 0xfc000000, 2, {18, 8},
                        {ADDRESS = {32, 8}, RESULT = {40, 8}, SOURCE(0) = {40, 8}, BASE = {48, 5, 2},
                         EXTRA = {58, 5, 2}},
                        .control = {{8, 4}, {2, 3, 4}},
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 12}, {MODIFIER_DLC, 13}, {MODIFIER_TFE, 53},
                                      {MODIFIER_LWE, 54}, {MODIFIER_UNORM, 7}, {MODIFIER_A16, 16}, {MODIFIER_D16, 17}}},
    [FORMAT_EXP]     = {0xf8000000, 0xfc000000, 2, {0, 0},  {SOURCE(0) = {32, 8}, {40, 8}, {48, 8}, {56, 8}},
                        .control = {{4, 6}}, .modifiers = {{MODIFIER_DONE, 11}}},
    [LAYOUT_TYPED_BUFFER] = {0xe8000000, 0xfc000000, 2, {15, 4}, BUFFER_OPERANDS, .offset = {0, 12}, .control = {{19, 7}},
                        .modifiers = {{MODIFIER_GLC, 14}, {MODIFIER_SLC, 12}, {MODIFIER_DLC, 13},
                                      {MODIFIER_OFFEN, 54}, {MODIFIER_IDXEN, 55}}},
    [LAYOUT_LDS_DIRECT] = {0xce000000, 0xff000000, 1, {20, 2}, {RESULT = {0, 8}}, .control = {{8, 12}}},
    [LAYOUT_INTERPOLATION] = {0xcd000000, 0xff000000, 2, {16, 7}, {RESULT = {0, 8}, SOURCE(0) = {32, 9}, {41, 9}, {50, 9}},
                        .control = {{8, 3}}, .modifiers = {{MODIFIER_CLAMP, 15}}},
    [LAYOUT_DUAL_X]  = {0xc8000000, 0xfc000000, 2, {22, 4}, {RESULT = {56, 8}, SOURCE(0) = {0, 9}, {9, 8}}},
    /* The second result's lowest bit is the opposite of the first's. */
    [LAYOUT_DUAL_Y]  = {0xc8000000, 0xfc000000, 2, {17, 5}, {RESULT = {49, 7, 1}, SOURCE(0) = {32, 9}, {41, 8}}},
}};
/* clang-format on */

unsigned layout_code(const Target *target, const InstructionInfo *info, unsigned layout)
{
    if (layout >= LAYOUT_DUAL_X)
        return info->dual - 1U;
    unsigned code = info->codes[target->generation] & CODE_NUMBER;
    if (layout != FORMAT_VOP3 || code >= 256 || info->format == FORMAT_VOPC)
        return code;
    return code + (info->format == FORMAT_VOP2 ? 256 : target->generation == GENERATION_GFX9 ? 320 : 384);
}

enum {
    ABS_BITS = 8,
    OP_SEL_BITS = 11,
    RESULT_OP_SEL_BIT = 14,
    NEG_BITS = 61,
    DPP16_NEG_BIT = 20,
    SDWA_SEXT_BIT = 19
};

unsigned layout_operand_bits(const Target *target, const Instruction *instruction, unsigned index,
                             FlagBit bits[MAX_OPERAND_BITS])
{
    static const uint8_t op_sel_hi_bits[] = {PACKED_HIGH_BITS, PACKED_HIGH_BITS + 1, PACKED_THIRD_HIGH_BIT};
    const InstructionInfo *info = instruction_info(instruction);
    unsigned layout = layout_of(instruction), source = index - info->result_count, count = 0;
    bool is_half = instruction_operand_is_half(info, index) && target_selects_halves(target, info);
    bool takes_modifiers = info->operands[index].accepts & ACCEPTS_MODIFIERS;
    bool is_long = layout == FORMAT_VOP3 || layout == LAYOUT_INTERPOLATION;
    if (index < info->result_count) {
        if (is_long && is_half)
            bits[count++] = (FlagBit){OPERAND_HIGH, RESULT_OP_SEL_BIT};
        /* The result of v_fmac_f16 is its third source too. */
        if (count && info->effects & READS_RESULT)
            bits[count++] = (FlagBit){OPERAND_HIGH, OP_SEL_BITS + 2};
    } else if (is_long || layout == FORMAT_VOP3P) {
        if (takes_modifiers)
            bits[count++] = (FlagBit){OPERAND_NEG, (uint8_t)(NEG_BITS + source)};
        if (takes_modifiers && info->result_count < 2 &&
            !info->layout) /* else other fields have these bits */
            bits[count++] = (FlagBit){OPERAND_ABS, (uint8_t)(ABS_BITS + source)};
        if (is_half || layout == FORMAT_VOP3P)
            bits[count++] = (FlagBit){OPERAND_HIGH, (uint8_t)(OP_SEL_BITS + source)};
        if (layout == FORMAT_VOP3P)
            bits[count++] = (FlagBit){OPERAND_HIGH_FROM_LOW, op_sel_hi_bits[source]};
    } else if (instruction->encoding == ENCODING_DPP16 && takes_modifiers) {
        unsigned position = SECOND_WORD + DPP16_NEG_BIT + 2 * source;
        bits[count++] = (FlagBit){OPERAND_NEG, (uint8_t)position};
        bits[count++] = (FlagBit){OPERAND_ABS, (uint8_t)(position + 1)};
    } else if (instruction->encoding == ENCODING_SDWA && source < 2) {
        unsigned position = SECOND_WORD + SDWA_SEXT_BIT + 8 * source;
        bits[count++] = takes_modifiers ? (FlagBit){OPERAND_NEG, (uint8_t)(position + 1)}
                                        : (FlagBit){OPERAND_SEXT, (uint8_t)position};
        if (takes_modifiers)
            bits[count++] = (FlagBit){OPERAND_ABS, (uint8_t)(position + 2)};
    }
    return count;
}

const char *layout_why_no_encoding(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (!target_has_opcode(target, instruction->opcode))
        return "this processor does not have the instruction";
    if (instruction->encoding == ENCODING_NATIVE && !layout_is_short(info->format))
        return NULL;
    bool has_short = layout_is_short(info->format) && target_has_short_form(target, instruction->opcode);
    bool has_long = layout_is_short(info->format) && !(info->effects & NO_E64), exists = false;
    bool has_dpp = info->operand_count && !(info->effects & NO_DPP),
         is_gfx9 = target->generation == GENERATION_GFX9;
    switch (instruction->encoding) {
    case ENCODING_NATIVE: exists = has_short; break;
    case ENCODING_E64: exists = has_long; break;
    case ENCODING_DPP16: exists = has_dpp && has_short && !(is_gfx9 && info->format == FORMAT_VOPC); break;
    case ENCODING_DPP8: exists = has_dpp && has_short && !is_gfx9; break;
    case ENCODING_E64_DPP16:
    case ENCODING_E64_DPP8:
        exists = has_dpp && !is_gfx9 &&
                 (has_long || info->format == FORMAT_VOP3 || info->effects & MIXED ||
                  instruction->opcode == M_v_dot2_f32_f16);
        break;
    case ENCODING_DUAL_X:
    case ENCODING_DUAL_Y:
        exists = target->wave_size == 32 && instruction_can_dual(info, instruction->encoding);
        break;
    case ENCODING_NSA: exists = !is_gfx9 && info->format == FORMAT_MIMG; break;
    case ENCODING_SDWA: exists = is_gfx9 && has_short && has_long && !(info->effects & READS_RESULT); break;
    default: break;
    }
    return exists ? NULL : "the instruction does not have this encoding";
}

enum { GFX9 = CODE_NOT_RDNA, GFX11 = CODE_NOT_VEGA | CODE_NOT_CDNA, CDNA = CODE_NOT_RDNA | CODE_NOT_VEGA };

static const NamedRange *find_range(const NamedRange *ranges, size_t count, unsigned number, unsigned family)
{
    for (size_t i = 0; i < count; i++)
        if (number >= ranges[i].first && number <= ranges[i].last && !(ranges[i].lacking & family))
            return &ranges[i];
    return NULL;
}

const NamedRange *layout_dpp_pattern(const Target *target, unsigned control)
{

    /* clang-format off */
    static const NamedRange patterns[] = {
        {"quad_perm",    0,     0xff},         {"row_shl",         0x101, 0x10f},
        {"row_shr",      0x111, 0x11f},        {"row_ror",         0x121, 0x12f},
        {"wave_shl:1",   0x130, 0x130, GFX9},  {"wave_rol:1",      0x134, 0x134, GFX9},
        {"wave_shr:1",   0x138, 0x138, GFX9},  {"wave_ror:1",      0x13c, 0x13c, GFX9},
        {"row_mirror",   0x140, 0x140},        {"row_half_mirror", 0x141, 0x141},
        {"row_bcast:15", 0x142, 0x142, GFX9},  {"row_bcast:31",    0x143, 0x143, GFX9},
        {"row_share",    0x150, 0x15f, GFX11}, {"row_newbcast",    0x150, 0x15f, CDNA},
        {"row_xmask",    0x160, 0x16f, GFX11},
    };
    /* clang-format on */
    return find_range(patterns, COUNT_OF(patterns), control, target->processor->lacks);
}

const NamedRange *layout_export_target(const Target *target, unsigned control)
{
    static const NamedRange targets[] = {
        {"mrt", 0, 7},
        {"mrtz", 8, 8},
        {"null", 9, 9, GFX9},
        {"pos", 12, 15, GFX9},
        {"pos", 12, 16, GFX11},
        {"prim", 20, 20, GFX11},
        {"dual_src_blend", 21, 22, GFX11},
        {"param", 32, 63, GFX9},
    };
    return find_range(targets, COUNT_OF(targets), control, target->processor->lacks);
}

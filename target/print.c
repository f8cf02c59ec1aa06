/* One instruction to text, spelled as llvm-objdump spells it wherever llvm-mc reads that back to the same
 * bits. The instruction must be legal. */
#include "support/array.h"
#include "target/coding.h"
#include "target/constant.h"
#include "target/immediate.h"
#include "target/layout.h"

typedef struct {
    Text *out;
    const Target *target;
    const Instruction *instruction;
    const InstructionInfo *info;
    const NamePrinter *names;
} Printer;

static bool is_gfx9(const Printer *p)
{
    return p->target->generation == GENERATION_GFX9;
}

/* LLVM named its opcodes after gfx9's mnemonics, but for the three that take a carry. */
static void print_gfx9_name(const Printer *p)
{
    char *start = text_reserve(p->out, sizeof p->info->mir_name), *at = start;
    for (const char *letter = p->info->mir_name; *letter; letter++)
        *at++ = (char)(*letter >= 'A' && *letter <= 'Z' ? *letter | 0x20 : *letter);
    p->out->length += (size_t)(at - start);
    if (p->info->result_count == 2 && p->info->operand_count == 5) {
        p->out->length -= strlen("_u32");
        text_put(p->out, "_co_u32");
    }
}

static void print_mnemonic(const Printer *p)
{
    const InstructionInfo *info = p->info;
    Encoding encoding = p->instruction->encoding;
    if (encoding_is_dual(encoding)) {
        text_put(p->out, "v_dual");
        text_bytes(p->out, info->mnemonic + 1, info->mnemonic_length - 1U);
        return;
    }
    if (is_gfx9(p) && info->mir_name[0]) {
        print_gfx9_name(p);
    } else {
        memcpy(text_reserve(p->out, sizeof info->mnemonic), info->mnemonic, sizeof info->mnemonic);
        p->out->length += info->mnemonic_length;
    }
    if (encoding == ENCODING_E64 ? target_has_short_form(p->target, p->instruction->opcode)
                                 : encoding == ENCODING_E64_DPP16 || encoding == ENCODING_E64_DPP8)
        text_put(p->out, "_e64");
    if (encoding == ENCODING_SDWA)
        text_put(p->out, "_sdwa");
    if (encoding_is_dpp(encoding))
        text_put(p->out, "_dpp");
    else if (encoding == ENCODING_NATIVE && layout_is_short(info->format) && !(info->effects & NO_E64))
        text_put(p->out, "_e32");
}

/* ---- Operands ---- */

static void print_constant(const Printer *p, unsigned index)
{
    int64_t bits = p->instruction->operands[index].immediate;
    if (p->info->operands[index].accepts & ACCEPTS_AGPR) {
        text_char(p->out, 'a');
        text_signed(p->out, bits);
        return;
    }
    if (p->info->operands[index].accepts & ACCEPTS_FIELD) {
        immediate_print(p->out, p->target, p->instruction->opcode, (uint16_t)bits);
        return;
    }
    DataKind data = instruction_operand_data(p->instruction, index);
    unsigned number = operand_constant_number(p->instruction, index);
    if (number != NUMBER_LITERAL) {
        constant_print_inline(p->out, number, data);
        return;
    }
    /* Without lit(), the assembler would turn this word into an inline constant. */
    uint32_t word = operand_literal(p->instruction, index);
    bool forced = p->info->operands[index].slot != SLOT_LITERAL &&
                  ((data_is_64_bits(data) && constant_number(word, data) != NUMBER_LITERAL) ||
                   (p->instruction->operands[index].flags & OPERAND_LITERAL &&
                    constant_number(bits, data) != NUMBER_LITERAL) ||
                   (data == DATA_B16 && p->info->operands[p->info->result_count].data == DATA_F16 &&
                    constant_number(word, DATA_F16) != NUMBER_LITERAL));
    if (forced)
        text_put(p->out, "lit(");
    text_hex(p->out, word);
    if (forced)
        text_char(p->out, ')');
}

static void print_value(const Printer *p, unsigned index)
{
    const Operand *operand = &p->instruction->operands[index];
    switch (operand->kind) {
    case OPERAND_PHYSICAL:
        register_print(p->out, (Register)operand->index, operand->width);
        if (operand->index >= REG_VGPR0 && instruction_operand_is_half(p->info, index) && !is_gfx9(p))
            text_bytes(p->out, operand->flags & OPERAND_HIGH ? ".h" : ".l", 2);
        break;
    case OPERAND_IMMEDIATE: print_constant(p, index); break;
    case OPERAND_NONE: text_put(p->out, "off"); break;
    default: p->names->print(p->out, p->instruction, operand, p->names->state);
    }
}

static void print_operand(const Printer *p, unsigned index)
{
    const Operand *operand = &p->instruction->operands[index];
    bool negated = operand->flags & OPERAND_NEG, absolute = operand->flags & OPERAND_ABS;
    if (operand->flags & OPERAND_SEXT) {
        text_put(p->out, "sext(");
        print_value(p, index);
        text_char(p->out, ')');
        return;
    }
    if (!(negated || absolute) || (p->info->format == FORMAT_VOP3P && !(p->info->effects & MIXED))) {
        print_value(p, index);
        return;
    }
    /* A minus sign would become part of a constant. */
    bool spelled = negated && !absolute && operand->kind != OPERAND_PHYSICAL;
    text_put(p->out, spelled ? "neg(" : !absolute ? "-" : negated ? "-|" : "|");
    print_value(p, index);
    text_put(p->out, spelled ? ")" : absolute ? "|" : "");
}

static void print_scattered_addresses(const Printer *p, unsigned index)
{
    text_char(p->out, '[');
    print_value(p, index);
    for (unsigned i = 0; i + 1 < layout_nsa_count(p->instruction); i++) {
        const Operand *address = &p->instruction->operands[p->info->operand_count + i];
        text_put(p->out, ", ");
        register_print(p->out, (Register)address->index, address->width);
    }
    text_char(p->out, ']');
}

static bool is_unwritten(const Printer *p, unsigned index)
{
    const Operand *operand = &p->instruction->operands[index];
    const OperandInfo *info = &p->info->operands[index];
    if (index < p->info->result_count)
        return operand->kind == OPERAND_NONE || info->slot == SLOT_ECHO;
    if (p->info->format == FORMAT_SMEM) /* the offset is written in place of a null soffset */
        return info->slot == SLOT_EXTRA && operand->index == REG_NULL;
    return info->data == DATA_MASK && encoding_is_dual(p->instruction->encoding);
}

/* Most operands are plain registers, so those that come first are written without a check for room each. */
static unsigned print_plain_operands(const Printer *p)
{
    enum { LONGEST = sizeof " v[100:101]," };
    const Operand *operand = p->instruction->operands;
    const OperandInfo *info = p->info->operands;
    char *start = text_reserve(p->out, (size_t)MAX_ROW_OPERANDS * LONGEST), *at = start;
    unsigned count = p->info->format == FORMAT_MIMG || info->slot == SLOT_ECHO ? 0 : p->info->operand_count,
             done = 0;
    for (; done < count; done++, operand++, info++) {
        unsigned reg = operand->index, width = operand->width;
        if (operand->kind != OPERAND_PHYSICAL || operand->flags & OPERAND_MODIFIERS ||
            !register_is_plain(reg) || data_is_16_bits(info->data))
            break;
        at[0] = ' ';
        at[1] = reg >= REG_VGPR0 ? 'v' : 's';
        at = register_write_range(at + 2, reg % REG_VGPR0, width);
        *at++ = ',';
    }
    p->out->length += (size_t)(at - start) - (done > 0);
    return done;
}

static void print_operands(const Printer *p)
{
    for (unsigned i = print_plain_operands(p), printed = i; i < p->info->operand_count; i++) {
        if (is_unwritten(p, i))
            continue;
        if (printed++)
            text_put(p->out, ", ");
        else
            text_char(p->out, ' ');
        if (p->instruction->encoding == ENCODING_NSA && p->info->operands[i].slot == SLOT_ADDRESS)
            print_scattered_addresses(p, i);
        else
            print_operand(p, i);
    }
}

/* ---- What follows the operands ---- */

/* As " name:[1,0,1]", from `count` fields of `width` bits. */
static void print_list(Text *out, const char *name, uint32_t fields, unsigned count, unsigned width)
{
    text_put(out, name);
    for (unsigned i = 0; i < count; i++) {
        text_put(out, i ? "," : ":[");
        text_char(out, (char)('0' + (fields >> i * width & ((1U << width) - 1))));
    }
    text_char(out, ']');
}

/* A bit for each source that has the flag. */
static unsigned sources_with(const Printer *p, OperandFlag flag)
{
    unsigned set = 0;
    for (unsigned i = p->info->result_count; i < p->info->operand_count; i++)
        set |= (unsigned)!!(p->instruction->operands[i].flags & flag) << (i - p->info->result_count);
    return set;
}

static void print_packed_selectors(const Printer *p)
{
    unsigned count = p->info->operand_count - 1U, all = (1U << count) - 1;
    unsigned high = sources_with(p, OPERAND_HIGH),
             high_of_high = all & ~sources_with(p, OPERAND_HIGH_FROM_LOW);
    bool mixed = p->info->effects & MIXED;
    if (high)
        print_list(p->out, " op_sel", high, count, 1);
    if (high_of_high != (mixed ? 0 : all))
        print_list(p->out, " op_sel_hi", high_of_high, count, 1);
    if (!mixed && sources_with(p, OPERAND_NEG))
        print_list(p->out, " neg_lo", sources_with(p, OPERAND_NEG), count, 1);
    if (!mixed && sources_with(p, OPERAND_ABS))
        print_list(p->out, " neg_hi", sources_with(p, OPERAND_ABS), count, 1);
}

static void print_selectors(const Printer *p)
{
    unsigned count = p->info->operand_count - p->info->result_count, high = sources_with(p, OPERAND_HIGH);
    uint32_t modifiers = p->instruction->modifiers;
    if (instruction_is_permlane16(p->instruction)) {
        high = (modifiers & MODIFIER_FETCH_INACTIVE ? 1U : 0) | (modifiers & MODIFIER_BOUND_CTRL ? 2 : 0);
        count = 2;
    } else if (p->info->format != FORMAT_VOPC) {
        unsigned result = !!(p->instruction->operands[0].flags & OPERAND_HIGH);
        if (p->info->effects & READS_RESULT)
            high |= result << count++;
        high |= result << count++;
    }
    if (high && p->instruction->opcode != M_v_cndmask_b16) /* the assembler takes only its .l and .h */
        print_list(p->out, " op_sel", high, count, 1);
}

static void print_sdwa(const Printer *p)
{
    static const char parts[][8] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"};
    static const char rests[][12] = {"PAD", "SEXT", "PRESERVE"};
    uint32_t control = p->instruction->control;
    if (p->info->format != FORMAT_VOPC)
        text_format(p->out, " dst_sel:%s dst_unused:UNUSED_%s", parts[control & 7], rests[control >> 3 & 3]);
    text_format(p->out, " src0_sel:%s", parts[control >> 8 & 7]);
    if (p->info->format != FORMAT_VOP1)
        text_format(p->out, " src1_sel:%s", parts[control >> 16 & 7]);
}

static void print_dpp(Text *out, const Target *target, const Instruction *instruction)
{
    uint32_t control = instruction->control;
    if (encoding_is_dpp16(instruction->encoding)) {
        const NamedRange *pattern = layout_dpp_pattern(target, control & 0x1ff);
        text_char(out, ' ');
        if (pattern->first == 0)
            print_list(out, pattern->name, control, 4, 2);
        else
            text_format(out, pattern->first == pattern->last ? "%s" : "%s:%u", pattern->name, control & 15);
        text_format(out, " row_mask:0x%x bank_mask:0x%x", control >> 20, control >> 16 & 15);
    } else {
        print_list(out, " dpp8", control, 8, 3);
    }
    text_put(out, instruction->modifiers & MODIFIER_BOUND_CTRL ? " bound_ctrl:1" : "");
    text_put(out, instruction->modifiers & MODIFIER_FETCH_INACTIVE ? " fi:1" : "");
}

static void print_valu_modifiers(const Printer *p)
{
    static const char scales[][8] = {"", " mul:2", " mul:4", " div:2"};
    unsigned layout = layout_of(p->instruction), modifiers = p->instruction->modifiers;
    if (layout == FORMAT_VOP3P && p->info->operand_count > 2)
        print_packed_selectors(p);
    else if (layout == FORMAT_VOP3)
        print_selectors(p);
    if (modifiers & MODIFIER_CLAMP)
        text_put(p->out, " clamp");
    if (modifiers)
        text_put(p->out, scales[modifiers / MODIFIER_MUL2 & 3]);
    if (layout == LAYOUT_INTERPOLATION)
        text_format(p->out, " wait_exp:%u", p->instruction->control);
    else if (encoding_is_dpp(p->instruction->encoding))
        print_dpp(p->out, p->target, p->instruction);
    else if (p->instruction->encoding == ENCODING_SDWA)
        print_sdwa(p);
}

static void print_offset(Text *out, const char *name, int32_t offset)
{
    if (offset) {
        text_put(out, name);
        text_signed(out, offset);
    }
}

static void print_scalar_offset(const Printer *p)
{
    int64_t offset = p->instruction->offset;
    bool alone = p->instruction->operands[2].index == REG_NULL;
    if (alone || offset || is_gfx9(p)) {
        text_put(p->out, alone ? ", " : " offset:");
        text_put(p->out, offset < 0 ? "-" : "");
        text_hex(p->out, (uint64_t)(offset < 0 ? -offset : offset));
    }
}

static void print_memory_modifiers(const Printer *p)
{
    static const char dimensions[][16] = {"1D",       "2D",       "3D",      "CUBE",
                                          "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
    enum { ARRAY = 1 << 30 };
    static const struct {
        uint32_t modifier;
        char name[8], scoped_name[8];
    } words[] = {{MODIFIER_UNORM, " unorm"},    {MODIFIER_GLC, " glc", " sc0"},
                 {MODIFIER_SLC, " slc", " nt"}, {MODIFIER_DLC, " dlc", " sc1"},
                 {MODIFIER_A16, " a16"},        {MODIFIER_TFE, " tfe"},
                 {MODIFIER_LWE, " lwe"},        {ARRAY, " da"},
                 {MODIFIER_D16, " d16"},        {MODIFIER_DONE, " done"},
                 {MODIFIER_VALID_MASK, " vm"},  {MODIFIER_GDS, " gds"}};
    const Instruction *instruction = p->instruction;
    uint32_t modifiers = instruction_modifiers(instruction);
    if (instruction->opcode == M_lds_param_load)
        text_format(p->out, ", attr%u.%c", instruction->control >> 2 & 63, "xyzw"[instruction->control & 3]);
    if (p->info->layout == LAYOUT_LDS_DIRECT)
        text_format(p->out, " wait_vdst:%u", instruction->control >> 8);
    if (p->info->layout == LAYOUT_TYPED_BUFFER)
        text_format(p->out, " format:%u", instruction->control);
    if (modifiers & MODIFIER_IDXEN)
        text_put(p->out, " idxen");
    if (modifiers & MODIFIER_OFFEN)
        text_put(p->out, " offen");
    if (p->info->format == FORMAT_SMEM) {
        print_scalar_offset(p);
    } else if (p->info->format == FORMAT_MIMG) {
        text_put(p->out, " dmask:");
        text_hex(p->out, instruction->control & 15);
        if (!is_gfx9(p))
            text_format(p->out, " dim:SQ_RSRC_IMG_%s", dimensions[instruction->control >> 4 & 7]);
        else if (image_is_array(instruction))
            modifiers |= ARRAY;
    } else if (p->info->effects & TWO_OFFSETS) {
        print_offset(p->out, " offset0:", instruction->offset & 0xff);
        print_offset(p->out, " offset1:", instruction->offset >> 8);
    } else {
        print_offset(p->out, " offset:", instruction->offset);
    }
    bool scoped = target_has(p->target, FEATURE_CACHE_SCOPES) && p->info->format != FORMAT_SMEM;
    for (size_t i = 0; modifiers && i < COUNT_OF(words); i++)
        if (modifiers & words[i].modifier)
            text_put(p->out, scoped ? words[i].scoped_name : words[i].name);
}

static void print_export_target(Text *out, const NamedRange *target, unsigned control)
{
    text_char(out, ' ');
    text_put(out, target->name);
    if (target->first != target->last)
        text_unsigned(out, control - target->first);
}

static void print_half(Text *out, const Target *target, const Instruction *instruction,
                       const NamePrinter *names)
{
    Printer p = {out, target, instruction, instruction_info(instruction), names};
    print_mnemonic(&p);
    if (!p.info->operand_count && !instruction->modifiers)
        return;
    if (p.info->format == FORMAT_EXP)
        print_export_target(out, layout_export_target(target, instruction->control), instruction->control);
    print_operands(&p);
    if (instruction->encoding == ENCODING_NATIVE && p.info->format < FORMAT_VOP3 &&
        p.info->format != FORMAT_SMEM)
        return;
    if (format_is_valu(p.info->format))
        print_valu_modifiers(&p);
    else if (p.info->format >= FORMAT_SMEM)
        print_memory_modifiers(&p);
}

void target_print(Text *out, const Target *target, const Instruction *instruction, const Instruction *second,
                  const NamePrinter *names)
{
    print_half(out, target, instruction, names);
    if (second) {
        text_put(out, " :: ");
        print_half(out, target, second, names);
    }
}

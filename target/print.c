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

/* The write_ functions take a place that has ROOM, check for none, and return the end of what they wrote.
 * It holds a mnemonic with its suffix, an export's target, and six operands as long as " v[100:101],". */
enum { ROOM = 160 };

static char *write_mnemonic(char *at, const Printer *p)
{
    const InstructionInfo *info = p->info;
    Encoding encoding = p->instruction->encoding;
    if (encoding_is_dual(encoding)) {
        at = stpcpy(at, "v_dual");
        memcpy(at, info->mnemonic + 1, sizeof info->mnemonic - 1);
        return at + info->mnemonic_length - 1;
    }
    const char *spelling = target_opcode_encoding(p->target, p->instruction->opcode)->mnemonic;
    if (spelling[0]) {
        at = stpcpy(at, spelling);
    } else {
        memcpy(at, info->mnemonic, sizeof info->mnemonic);
        at += info->mnemonic_length;
    }
    switch (encoding) {
    case ENCODING_NATIVE:
        return layout_is_short(info->format) && !(info->effects & NO_E64) ? stpcpy(at, "_e32") : at;
    case ENCODING_E64:
        return target_has_short_form(p->target, p->instruction->opcode) ? stpcpy(at, "_e64") : at;
    case ENCODING_SDWA: return stpcpy(at, "_sdwa");
    case ENCODING_NSA: return at;
    default: return stpcpy(at, encoding >= ENCODING_E64_DPP16 ? "_e64_dpp" : "_dpp");
    }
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
        if (operand->index >= REG_VGPR0 && instruction_operand_is_half(p->info, index) &&
            target_family(p->target)->has_true16)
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
    for (unsigned i = 0; i + 1 < layout_nsa_count(p->target, p->instruction); i++) {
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

static bool is_plain_register(const Operand *operand, const OperandInfo *info)
{
    return operand->kind == OPERAND_PHYSICAL && !(operand->flags & OPERAND_MODIFIERS) &&
           register_is_plain(operand->index) && !data_is_16_bits(info->data);
}

static bool is_small_integer(const Operand *operand, const OperandInfo *info)
{
    return operand->kind == OPERAND_IMMEDIATE && (uint64_t)operand->immediate <= MAX_INLINE &&
           !operand->flags && !(info->accepts & (ACCEPTS_FIELD | ACCEPTS_AGPR)) && info->slot != SLOT_LITERAL;
}

static char *write_other_operand(const Printer *p, unsigned index, char *at)
{
    if (is_unwritten(p, index))
        return at;
    *at = ' ';
    text_commit(p->out, at + 1);
    if (p->instruction->encoding == ENCODING_NSA && p->info->operands[index].slot == SLOT_ADDRESS)
        print_scattered_addresses(p, index);
    else if (index == 0 && instruction_has_lwe_status(p->instruction)) /* llvm-mc counts only tfe's word */
        register_print(p->out, (Register)p->instruction->operands[0].index,
                       p->instruction->operands[0].width - 1U);
    else
        print_operand(p, index);
    return stpcpy(text_reserve(p->out, ROOM), ",");
}

/* Continues at `at`, which has ROOM. Each operand gets a comma, and the last is taken back.
 * Returns whether any is a high half. */
static bool print_operands(const Printer *p, char *at)
{
    const Operand *operand = p->instruction->operands, *end = operand + p->info->operand_count;
    const OperandInfo *info = p->info->operands;
    bool is_regular = p->instruction->encoding != ENCODING_NSA && info->slot != SLOT_ECHO &&
                      !(p->instruction->modifiers & MODIFIER_LWE);
    bool has_high = false;
    for (; operand != end; operand++, info++) {
        if (is_regular && is_plain_register(operand, info)) {
            unsigned reg = operand->index, width = operand->width;
            at[0] = ' ';
            at[1] = reg >= REG_VGPR0 ? 'v' : 's';
            at = register_write_range(at + 2, reg % REG_VGPR0, width);
            *at++ = ',';
        } else if (is_small_integer(operand, info)) {
            *at++ = ' ';
            at = text_write_small(at, (size_t)operand->immediate);
            *at++ = ',';
        } else {
            has_high |= (operand->flags & OPERAND_HIGH) != 0;
            at = write_other_operand(p, (unsigned)(operand - p->instruction->operands), at);
        }
    }
    text_commit(p->out, at - (at[-1] == ','));
    return has_high;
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
        const NamedRange *pattern = layout_dpp_pattern(target, instruction);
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

static void print_valu_modifiers(const Printer *p, bool has_high)
{
    static const char scales[][8] = {"", " mul:2", " mul:4", " div:2"};
    unsigned layout = layout_of(p->instruction), modifiers = p->instruction->modifiers;
    if (layout == FORMAT_VOP3P && p->info->operand_count > 2)
        print_packed_selectors(p);
    else if (layout == FORMAT_VOP3 && (has_high || modifiers))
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
    if (alone || offset || layout_get(p->target, FORMAT_SMEM)->has_offset.width) {
        text_put(p->out, alone ? ", " : " offset:");
        text_put(p->out, offset < 0 ? "-" : "");
        text_hex(p->out, (uint64_t)(offset < 0 ? -offset : offset));
    }
}

static void print_memory_modifiers(const Printer *p)
{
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
        if (!layout_get(p->target, FORMAT_MIMG)->is_array.width)
            text_format(p->out, " dim:SQ_RSRC_IMG_%s", image_shape(instruction)->name);
        else if (image_shape(instruction)->is_array)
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

static char *write_export_target(char *at, const Printer *p)
{
    unsigned control = p->instruction->control;
    const NamedRange *target = layout_export_target(p->target, p->instruction);
    at = stpcpy(stpcpy(at, " "), target->name);
    return target->first != target->last ? text_write_small(at, control - target->first) : at;
}

void target_print(Text *out, const Target *target, const Instruction *instruction, const Instruction *second,
                  const NamePrinter *names)
{
    const Printer p = {out, target, instruction, instruction_info(instruction), names};
    Format format = p.info->format;
    char *at = write_mnemonic(text_reserve(out, ROOM), &p);
    bool has_high = print_operands(&p, format == FORMAT_EXP ? write_export_target(at, &p) : at);
    if (!format_is_salu(format) && (p.info->operand_count || instruction->modifiers)) {
        if (!format_is_valu(format))
            print_memory_modifiers(&p);
        else if (instruction->encoding != ENCODING_NATIVE || !format_has_short_form(format))
            print_valu_modifiers(&p, has_high);
    }
    if (second) {
        text_put(out, " :: ");
        target_print(out, target, second, NULL, names);
    }
}

/* One instruction to text, spelled as llvm-objdump spells it wherever llvm-mc reads that back to the same
 * bits. The instruction must be legal. */
#include "target/constant.h"
#include "target/immediate.h"
#include "target/layout.h"
#include "target/legality.h"
#include "target/printer.h"

/* The write_ functions take a place that has ROOM, check for none, and return the end of what they wrote.
 * It holds a mnemonic with its suffix, an export's target, and six operands as long as " v[100:101],". */
enum { ROOM = 160 };

/* The suffix is left out where the instruction has no other form to tell it from. */
static char *write_suffix(char *at, const Printer *p)
{
    switch (p->instruction->encoding) {
    case ENCODING_NATIVE:
        if (format_has_short_form(p->info->format) && !(p->info->effects & NO_E64))
            return stpcpy(at, "_e32");
        return at;
    case ENCODING_E64:
        if (target_has_short_form(p->target, p->instruction->opcode))
            return stpcpy(at, "_e64");
        return at;
    case ENCODING_DPP16:
    case ENCODING_DPP8: return stpcpy(at, "_dpp");
    case ENCODING_E64_DPP16:
    case ENCODING_E64_DPP8: return stpcpy(at, "_e64_dpp");
    case ENCODING_SDWA: return stpcpy(at, "_sdwa");
    default: return at;
    }
}

static char *write_mnemonic(char *at, const Printer *p)
{
    const InstructionInfo *info = p->info;
    Encoding encoding = p->instruction->encoding;
    const char *spelling = target_opcode_encoding(p->target, p->instruction->opcode)->mnemonic;
    if (encoding_is_dual(encoding)) {
        at = stpcpy(at, "v_dual");
        if (spelling[0])
            return stpcpy(at, spelling + 1);
        memcpy(at, info->mnemonic + 1, sizeof info->mnemonic - 1);
        return at + info->mnemonic_length - 1;
    }
    if (spelling[0]) {
        at = stpcpy(at, spelling);
    } else {
        memcpy(at, info->mnemonic, sizeof info->mnemonic);
        at += info->mnemonic_length;
    }
    return write_suffix(at, p);
}

/* ---- Operands ---- */

/* Whether the assembler would turn a literal's word into an inline constant, unless told otherwise. */
static bool could_pass_for_inline(const Printer *p, unsigned index, uint32_t word)
{
    const Operand *operand = &p->instruction->operands[index];
    DataKind data = instruction_operand_data(p->instruction, index);
    if (p->info->operands[index].slot == SLOT_LITERAL)
        return false;
    if (data_is_64_bits(data) && target_is_inline(word, data))
        return true;
    if (operand->flags & OPERAND_LITERAL && target_is_inline(operand->immediate, data))
        return true;
    /* It reads the integer operand of v_ldexp_f16, and the like, as a half too. */
    bool follows_half = data == DATA_B16 && p->info->operands[p->info->result_count].data == DATA_F16;
    Opcode opcode = p->instruction->opcode;
    bool is_float8_pair = opcode == M_v_cvt_pk_f32_fp8_gfx12 || opcode == M_v_cvt_pk_f32_bf8_gfx12;
    return (follows_half || is_float8_pair) && target_is_inline(word, DATA_F16);
}

static void print_constant(const Printer *p, unsigned index)
{
    int64_t bits = p->instruction->operands[index].immediate;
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
    uint32_t word = operand_literal(p->instruction, index);
    if (could_pass_for_inline(p, index, word)) {
        text_put(p->out, "lit(");
        text_hex(p->out, word);
        text_char(p->out, ')');
    } else {
        text_hex(p->out, word);
    }
}

static bool has_op_sel_without_true16(const Instruction *instruction)
{
    switch (instruction->opcode) {
    case M_v_add_nc_u16:
    case M_v_sub_nc_u16: return true;
    case M_v_cvt_pk_f32_fp8_gfx12:
    case M_v_cvt_pk_f32_bf8_gfx12: return instruction->encoding == ENCODING_E64;
    case M_v_and_b16:
    case M_v_or_b16:
    case M_v_xor_b16:
    case M_v_cndmask_b16: return false;
    default: return instruction_format(instruction) == FORMAT_VOP3;
    }
}

/* Where a family avoids v0.l and v0.h, they are written only if op_sel cannot say the same. */
static bool names_halves(const Printer *p)
{
    const struct Family *family = target_family(p->target);
    Opcode opcode = p->instruction->opcode;
    if (!family->avoids_true16 || opcode == M_v_mov_b16 || opcode == M_v_swap_b16)
        return family->has_true16;
    if (has_op_sel_without_true16(p->instruction))
        return false;
    for (unsigned i = 0; i < p->info->operand_count; i++)
        if (p->instruction->operands[i].flags & OPERAND_HIGH)
            return true;
    return false;
}

static void print_value(const Printer *p, unsigned index)
{
    const Operand *operand = &p->instruction->operands[index];
    switch (operand->kind) {
    case OPERAND_PHYSICAL:
        register_print(p->out, (Register)operand->index, operand->width);
        if (operand->index >= REG_VGPR0 && instruction_operand_is_half(p->info, index) && names_halves(p))
            text_bytes(p->out, operand->flags & OPERAND_HIGH ? ".h" : ".l", 2);
        break;
    case OPERAND_IMMEDIATE: print_constant(p, index); break;
    case OPERAND_NONE: text_put(p->out, "off"); break;
    default: p->names->print(p->out, p->instruction, operand, p->names->state);
    }
}

static void print_between(const Printer *p, const char *before, unsigned index, const char *after)
{
    text_put(p->out, before);
    print_value(p, index);
    text_put(p->out, after);
}

static void print_operand(const Printer *p, unsigned index)
{
    const Operand *operand = &p->instruction->operands[index];
    /* A packed instruction lists these two after its operands. */
    bool shows_signs = p->info->format != FORMAT_VOP3P || p->info->effects & MIXED;
    bool negated = shows_signs && operand->flags & OPERAND_NEG;
    bool absolute = shows_signs && operand->flags & OPERAND_ABS;
    if (operand->flags & OPERAND_SEXT)
        print_between(p, "sext(", index, ")");
    else if (absolute)
        print_between(p, negated ? "-|" : "|", index, "|");
    else if (negated && operand->kind == OPERAND_PHYSICAL)
        print_between(p, "-", index, "");
    else if (negated) /* A minus sign would become part of the constant. */
        print_between(p, "neg(", index, ")");
    else
        print_value(p, index);
}

static bool lists_addresses(const Printer *p)
{
    if (p->instruction->encoding == ENCODING_NSA)
        return true;
    return target_always_lists_addresses(p->target) && layout_nsa_count(p->target, p->instruction) > 1;
}

static void print_address_list(const Printer *p)
{
    for (unsigned place = 0; place < layout_nsa_count(p->target, p->instruction); place++) {
        Operand address = layout_listed_address(p->target, p->instruction, place);
        text_put(p->out, place ? ", " : "[");
        register_print(p->out, (Register)address.index, address.width);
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
           !operand->flags && !(info->accepts & ACCEPTS_FIELD) && info->slot != SLOT_LITERAL;
}

static char *write_other_operand(const Printer *p, unsigned index, char *at)
{
    if (is_unwritten(p, index))
        return at;
    *at = ' ';
    text_commit(p->out, at + 1);
    if (p->info->format == FORMAT_MIMG && p->info->operands[index].slot == SLOT_ADDRESS && lists_addresses(p))
        print_address_list(p);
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
    const Operand *operand = p->instruction->operands;
    const Operand *end = operand + p->info->operand_count;
    const OperandInfo *info = p->info->operands;
    bool is_regular = p->info->format != FORMAT_MIMG && info->slot != SLOT_ECHO;
    bool has_high = false;
    for (; operand != end; operand++, info++) {
        if (is_regular && is_plain_register(operand, info)) {
            unsigned reg = operand->index;
            unsigned width = operand->width;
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
    if (at[-1] == ',')
        at--;
    text_commit(p->out, at);
    return has_high;
}

/* ---- The whole instruction ---- */

static char *write_export_target(char *at, const Printer *p)
{
    unsigned control = p->instruction->control;
    const NamedRange *target = layout_export_target(p->target, p->instruction);
    at = stpcpy(stpcpy(at, " "), target->name);
    return target->first != target->last ? text_write_small(at, control - target->first) : at;
}

/* The attribute stands between the first source and any second one. */
static void print_interpolation(const Printer *p, char *at)
{
    static const char parameters[][4] = LAYOUT_PARAMETER_NAMES;
    const Instruction *instruction = p->instruction;
    text_commit(p->out, at);
    print_between(p, " ", 0, ", ");
    if (instruction->opcode == M_v_interp_mov_f32)
        text_put(p->out, parameters[instruction->operands[1].immediate]);
    else
        print_value(p, 1);
    text_format(p->out, ", attr%u.%c", instruction->control >> 2, "xyzw"[instruction->control & 3]);
    if (p->info->operand_count > 2)
        print_between(p, ", ", 2, "");
    if (instruction->modifiers & MODIFIER_HIGH_ATTRIBUTE)
        text_put(p->out, " high");
}

/* Most VALU instructions have nothing after their operands. */
static bool may_have_valu_modifiers(const Printer *p, bool has_high)
{
    Encoding encoding = p->instruction->encoding;
    return has_high || p->instruction->modifiers || p->info->format == FORMAT_VOP3P || p->info->layout ||
           p->instruction->control || encoding_is_dpp(encoding) || encoding == ENCODING_SDWA;
}

/* A cache operation has no address, and nor has s_memtime. */
static bool may_have_memory_modifiers(const Printer *p)
{
    if (p->info->format == FORMAT_SMEM)
        return p->info->operand_count > p->info->result_count;
    return !format_is_salu(p->info->format) && (p->info->operand_count || p->instruction->modifiers);
}

void target_print(Text *out, const Target *target, const Instruction *instruction, const Instruction *second,
                  const NamePrinter *names)
{
    const Printer p = {out, target, instruction, instruction_info(instruction), names};
    Format format = p.info->format;
    char *at = write_mnemonic(text_reserve(out, ROOM), &p);
    if (format == FORMAT_EXP)
        at = write_export_target(at, &p);
    if (layout_interpolates_from_lds(p.info->layout)) {
        print_interpolation(&p, at);
        return;
    }
    bool has_high = print_operands(&p, at);
    if (format_is_valu(format)) {
        if (may_have_valu_modifiers(&p, has_high))
            print_valu_modifiers(&p, has_high);
    } else if (may_have_memory_modifiers(&p)) {
        print_memory_modifiers(&p);
    }
    if (second) {
        text_put(out, " :: ");
        target_print(out, target, second, NULL, names);
    }
}

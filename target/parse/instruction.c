/* Reads one instruction: finds its row, fits what was written to the row's operands, and takes the shortest
 * encoding that is legal and agrees with the suffix.
 *
 *     v_cmp_lt_f32 v0, v1       =>   v_cmp_lt_f32_e32 vcc_lo, v0, v1
 *     v_add_f32 v0, v1, s2      =>   v_add_f32_e64 v0, v1, s2 */
#include "support/bits.h"
#include "target/legality.h"
#include "target/legality_operand.h"
#include "target/mfma.h"
#include "target/parse/line.h"

/* ---- Reading the line ---- */

static bool is_at_end(AsmScanner *s)
{
    return asm_peek(s) == '\n' || asm_peek(s) == ':';
}

/* mrt0, pos3, mrtz */
static void read_export_target(Line *line)
{
    AsmScanner *s = line->s;
    String word = asm_word(s);
    for (const NamedRange *range = target_family(s->target)->export_targets; range->name[0]; range++) {
        for (unsigned target = range->first; target <= range->last; target++) {
            char name[sizeof range->name + 4];
            char *end = stpcpy(name, range->name);
            if (range->first != range->last)
                end = text_write_small(end, target - range->first);
            if (string_equal(word, (String){name, (size_t)(end - name)})) {
                line->instruction->control = target;
                return;
            }
        }
    }
    ASM_FAIL(s, word.bytes, "expected the target of an export that %s has, such as mrt0 or pos0",
             s->target->processor->name);
}

/* attr3.y */
static bool accept_attribute(Line *line)
{
    static const char channels[] = "xyzw";
    String word = asm_peek_word(line->s);
    bool has_attribute =
        line->instruction->opcode == M_lds_param_load || layout_interpolates_from_lds(line->info->layout);
    if (!has_attribute || !string_starts_with(word, STRING("attr")))
        return false;
    unsigned attribute = 0;
    size_t at = strlen("attr");
    for (; at < word.length && asm_is_digit(word.bytes[at]) && attribute < 64; at++)
        attribute = attribute * 10 + digit_value(word.bytes[at]);
    const char *channel = strchr(channels, word.bytes[word.length - 1]);
    if (at == strlen("attr") || attribute >= 64 || at + 2 != word.length || word.bytes[at] != '.' || !channel)
        ASM_FAIL(line->s, word.bytes, "expected an attribute, such as attr0.x");
    line->instruction->control |= attribute << 2 | (unsigned)(channel - channels);
    asm_word(line->s);
    return true;
}

/* p10 */
static bool accept_parameter(Line *line)
{
    static const char names[][4] = LAYOUT_PARAMETER_NAMES;
    if (line->instruction->opcode != M_v_interp_mov_f32 || line->operand_count != 1)
        return false;
    const char *at = asm_next(line->s);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (asm_accept_word(line->s, names[i])) {
            line->operands[line->operand_count++] =
                (WrittenOperand){WRITTEN_INTEGER, .at = at, .integer = (int64_t)i};
            return true;
        }
    }
    ASM_FAIL(line->s, at, "expected p10, p20 or p0");
}

/* Commas may be left out, or put between modifiers too. */
static void read_rest(Line *line)
{
    AsmScanner *s = line->s;
    if (line->info->format == FORMAT_EXP) {
        read_export_target(line);
        asm_accept(s, ',');
    }
    for (; !is_at_end(s); asm_accept(s, ',')) {
        if (accept_attribute(line) || accept_parameter(line) || asm_accept_modifier(line))
            continue;
        String word = asm_peek_word(s);
        const char *after = word.bytes + word.length;
        if (word.length && after < s->end && *after == ':' && (after + 1 == s->end || after[1] != ':'))
            ASM_FAIL(s, word.bytes, "%.*s has no modifier '%.*s' on %s", STRING_ARGUMENTS(line->mnemonic),
                     STRING_ARGUMENTS(word), s->target->processor->name);
        if (line->operand_count == MAX_ROW_OPERANDS)
            ASM_FAIL(s, s->at, "too many operands");
        asm_read_operand(line, &line->operands[line->operand_count]);
        line->operand_count++;
    }
}

/* ---- Operands that are not written ---- */

static void insert_operand(Line *line, unsigned index, WrittenOperand operand)
{
    if (index > line->operand_count || line->operand_count == MAX_ROW_OPERANDS)
        return; /* the count will be found wrong */
    WrittenOperand *place = &line->operands[index];
    memmove(place + 1, place, (line->operand_count - index) * sizeof *place);
    *place = operand;
    place->at = line->mnemonic.bytes;
    line->operand_count++;
}

static WrittenOperand written_register(Register reg, unsigned width)
{
    return (WrittenOperand){WRITTEN_REGISTER, .reg.operand = operand_physical(reg, width)};
}

/* A scalar load's third operand is an SGPR or an offset, or is left out. */
static void supply_scalar_offset(Line *line)
{
    if (line->operand_count == 3 && line->operands[2].kind == WRITTEN_INTEGER) {
        const WrittenOperand *offset = &line->operands[2];
        if (offset->flags || offset->integer != (int32_t)offset->integer || line->instruction->offset)
            ASM_FAIL(line->s, offset->at, "expected one offset that fits its field");
        line->instruction->offset = (int32_t)offset->integer;
        line->operand_count--;
    }
    if (line->operand_count == 2)
        insert_operand(line, 2, written_register(REG_NULL, 1));
}

static const char *word_for_returning(const Target *target)
{
    if (target_has(target, FEATURE_TEMPORAL_HINTS))
        return "th:TH_ATOMIC_RETURN";
    return target_has(target, FEATURE_CACHE_SCOPES) ? "sc0" : "glc";
}

/* An atomic returns the old value if it has glc. That of a buffer or an image puts it over its data. */
static void supply_atomic_result(Line *line)
{
    Instruction *instruction = line->instruction;
    bool returns = instruction->modifiers & MODIFIER_GLC;
    if (returns && line->info->operands[0].slot == SLOT_ECHO)
        insert_operand(line, 0, line->operands[0]);
    else if (line->operand_count < line->info->operand_count)
        insert_operand(line, 0, (WrittenOperand){WRITTEN_OFF});
    else if (!returns)
        ASM_FAIL(line->s, line->operands[0].at, "an atomic has a result only if it has %s",
                 word_for_returning(line->s->target));
    if (line->operands[0].kind != WRITTEN_OFF)
        instruction->modifiers &= ~(uint32_t)MODIFIER_GLC;
}

/* In a short encoding every lane mask is vcc, so all may be left out. */
static void supply_masks(Line *line)
{
    const InstructionInfo *info = line->info;
    unsigned mask_count = 0;
    for (unsigned i = 0; i < info->operand_count; i++)
        mask_count += info->operands[i].data == DATA_MASK;
    if (line->forms & FORM_LONG || line->operand_count + mask_count != info->operand_count)
        return;
    for (unsigned i = 0; i < info->operand_count; i++)
        if (info->operands[i].data == DATA_MASK)
            insert_operand(line, i, written_register(REG_VCC_LO, line->s->target->mask_width));
}

static void supply_unwritten_operands(Line *line)
{
    const InstructionInfo *info = line->info;
    const WrittenOperand *first = &line->operands[0];
    if (info->format == FORMAT_SMEM)
        supply_scalar_offset(line);
    else if (info->result_count && info->operands[0].accepts & ACCEPTS_NONE)
        supply_atomic_result(line);
    else if (format_has_short_form(info->format))
        supply_masks(line);
    else if (line->instruction->opcode == M_s_endpgm && line->operand_count == 1 &&
             first->kind == WRITTEN_INTEGER && first->integer == 0)
        line->operand_count = 0;

    if (line->operand_count < info->operand_count)
        ASM_FAIL(line->s, line->s->at, "too few operands for %.*s", STRING_ARGUMENTS(line->mnemonic));
    if (line->operand_count > info->operand_count)
        ASM_FAIL(line->s, line->operands[info->operand_count].at,
                 "this is an operand too many, or a modifier that %.*s does not have",
                 STRING_ARGUMENTS(line->mnemonic));
}

/* ---- The lists that say something of each source ---- */

static void flag_sources(Line *line, unsigned set, OperandFlag flag)
{
    for (unsigned i = line->info->result_count; i < line->info->operand_count; i++, set >>= 1)
        if (set & 1)
            line->operands[i].flags |= flag;
}

static void apply_packed_lists(Line *line)
{
    bool is_mixed = line->info->effects & MIXED;
    for (unsigned i = 0; i < line->operand_count && !is_mixed; i++)
        if (line->operands[i].flags & (OPERAND_NEG | OPERAND_ABS))
            ASM_FAIL(line->s, line->operands[i].at, "a packed instruction takes neg_lo and neg_hi instead");
    flag_sources(line, line->op_sel.bits, OPERAND_HIGH);
    flag_sources(line, line->neg_lo.bits, OPERAND_NEG);
    flag_sources(line, line->neg_hi.bits, OPERAND_ABS);
    if (line->op_sel_hi.at || is_mixed)
        flag_sources(line, ~line->op_sel_hi.bits, OPERAND_HIGH_FROM_LOW);
}

/* Together these two give the byte of each scale. */
static void apply_mfma_lists(const Line *line)
{
    const char *sign = line->neg_lo.at ? line->neg_lo.at : line->neg_hi.at;
    if (sign)
        ASM_FAIL(line->s, sign, "only a packed instruction has this modifier");
    MfmaControl control = mfma_control(line->instruction->control);
    for (unsigned i = 0; i < 2; i++)
        control.scale_bytes[i] = (line->op_sel.bits >> i & 1) | (line->op_sel_hi.bits >> i & 1) << 1;
    line->instruction->control = mfma_pack_control(control);
}

static void apply_part_selectors(const Line *line)
{
    unsigned places = instruction_selector_places(line->info);
    uint32_t of_sources = line->op_sel.bits & (uint32_t)bits_low_mask(places);
    line->instruction->control = of_sources | (line->op_sel.bits >> places) * OP_SEL_RESULT_HALF;
}

/* op_sel has the sources, then the result as a source if it is one, and then the result. */
static void apply_selectors(Line *line)
{
    unsigned bits = line->op_sel.bits;
    unsigned source_count = line->info->operand_count - line->info->result_count;
    if (instruction_is_permlane16(line->instruction)) {
        if (bits & 1)
            line->instruction->modifiers |= MODIFIER_FETCH_INACTIVE;
        if (bits & 2)
            line->instruction->modifiers |= MODIFIER_BOUND_CTRL;
        return;
    }
    unsigned high_result = line->info->effects & READS_RESULT ? 3 : 1;
    flag_sources(line, bits, OPERAND_HIGH);
    if (line->info->result_count && bits >> source_count == high_result)
        line->operands[0].flags |= OPERAND_HIGH;
    else if (bits >> source_count)
        ASM_FAIL(line->s, line->op_sel.at, "this op_sel does not fit the instruction's operands");
    line->forms |= FORM_LONG;
}

static void apply_lists(Line *line)
{
    if (opcode_is_mfma(line->instruction->opcode)) {
        apply_mfma_lists(line);
        return;
    }
    if (line->info->format == FORMAT_VOP3P) {
        apply_packed_lists(line);
        return;
    }
    const WrittenList *packed[] = {&line->op_sel_hi, &line->neg_lo, &line->neg_hi};
    for (size_t i = 0; i < COUNT_OF(packed); i++)
        if (packed[i]->at)
            ASM_FAIL(line->s, packed[i]->at, "only a packed instruction has this modifier");
    if (line->info->op_sel && line->op_sel.at)
        apply_part_selectors(line);
    else if (line->op_sel.at)
        apply_selectors(line);
}

/* ---- Placing the operands ---- */

static void place_register(const Line *line, const WrittenOperand *written, unsigned index)
{
    const Target *target = line->s->target;
    Operand *operand = &line->instruction->operands[index];
    Operand reg = written->reg.operand;
    if (written->reg.names_half) {
        if (!target_family(target)->has_true16 || !instruction_operand_is_half(line->info, index) ||
            reg.index < REG_VGPR0)
            ASM_FAIL(line->s, written->at, "this operand cannot be half of a register");
        if (operand->flags & ~reg.flags & OPERAND_HIGH)
            ASM_FAIL(line->s, written->at, "op_sel chooses the other half");
    }
    *operand = operand_with(reg, operand->flags);
    /* These have one name at every width. */
    if (register_info((Register)reg.index)->special & (SPECIAL_NULL | SPECIAL_APERTURE))
        operand->width = (uint8_t)MAX(instruction_operand_width(target, line->instruction, index), 1);
}

static void place_late(const Line *line, const WrittenOperand *written, unsigned index,
                       AsmInstruction *parsed)
{
    const OperandInfo *info = &line->info->operands[index];
    bool is_target = info->accepts & ACCEPTS_FIELD && line->info->effects & BRANCHES;
    if (!is_target && !(info->accepts & ACCEPTS_LITERAL && info->data == DATA_B32))
        ASM_FAIL(line->s, written->at,
                 "this is no register, and no number that is known here; an address or a symbol that is set "
                 "later can stand only as a 32-bit integer literal");
    line->instruction->operands[index].kind = is_target ? OPERAND_BLOCK : OPERAND_SYMBOL;
    parsed->late = written->late;
}

static void place_operands(const Line *line, AsmInstruction *parsed)
{
    for (unsigned i = 0; i < line->operand_count; i++) {
        const WrittenOperand *written = &line->operands[i];
        line->instruction->operands[i] = (Operand){.flags = written->flags};
        switch (written->kind) {
        case WRITTEN_OFF: break;
        case WRITTEN_REGISTER: place_register(line, written, i); break;
        case WRITTEN_INTEGER:
        case WRITTEN_FLOAT: asm_place_constant(line, written, i); break;
        case WRITTEN_LATE: place_late(line, written, i, parsed); break;
        }
        if (i < line->info->result_count)
            line->instruction->operands[i].flags |= OPERAND_DEF;
    }
    /* The result of a compare-and-swap is the first half of its data. */
    Operand *result = &line->instruction->operands[0];
    if (line->info->operands[0].slot == SLOT_ECHO && line->info->operands[0].width &&
        operand_is_register(result))
        result->width = line->info->operands[0].width;
}

/* ---- Choosing the encoding ---- */

static _Noreturn void fail_as_illegal(const Line *line, const char *why)
{
    const char *at = line->mnemonic.bytes;
    for (unsigned i = line->operand_count; i--;)
        if (legality_check_operand(line->s->target, line->instruction, i) == why)
            at = line->operands[i].at;
    ASM_FAIL(line->s, at, "in %.*s, %s", STRING_ARGUMENTS(line->mnemonic), why);
}

static void check(const Line *line)
{
    const char *why = target_why_illegal(line->s->target, line->instruction);
    if (why)
        fail_as_illegal(line, why);
}

/* Takes the first if that is legal, and otherwise the second. */
static void choose_between(const Line *line, Encoding shorter, Encoding longer)
{
    const Target *target = line->s->target;
    Instruction *instruction = line->instruction;
    instruction->encoding = longer;
    bool has_longer = !layout_why_no_encoding(target, instruction);
    /* Without DPP, a row that has one form takes either suffix, as in llvm-mc. */
    if ((has_longer || encoding_is_dpp(longer)) && line->forms & FORM_LONG) {
        check(line);
        return;
    }
    instruction->encoding = shorter;
    if (has_longer && !(line->forms & FORM_SHORT) && target_why_illegal(target, instruction))
        instruction->encoding = longer;
    check(line);
}

enum { SDWA_DEFAULTS = 0x60616 }; /* whole registers, and UNUSED_PRESERVE */

static void choose_sdwa(const Line *line)
{
    uint32_t unused = 0;
    if (line->info->format == FORMAT_VOPC)
        unused = 0xff;
    else if (line->info->format == FORMAT_VOP1)
        unused = instruction_unpacks_float8(line->instruction) ? 0xff0018 : 0xff0000;
    line->instruction->encoding = ENCODING_SDWA;
    line->instruction->control = line->sdwa_control ^ (SDWA_DEFAULTS & unused);
    check(line);
}

static void choose_valu_encoding(const Line *line)
{
    enum { ALL_ROWS_AND_BANKS = 0xff0000 };
    unsigned special = line->forms & (FORM_DPP16 | FORM_DPP8 | FORM_SDWA);
    bool is_dpp = special == FORM_DPP16 || (special == FORM_DPP8 && !line->dpp_masks_off);
    if (!is_dpp && line->forms & (FORM_DPP | FORM_DPP16))
        ASM_FAIL(line->s, line->mnemonic.bytes,
                 "DPP needs one pattern, such as row_shl:1, and excludes SDWA");
    if (special == FORM_DPP16) {
        line->instruction->control |= ALL_ROWS_AND_BANKS & ~line->dpp_masks_off;
        choose_between(line, ENCODING_DPP16, ENCODING_E64_DPP16);
    } else if (special == FORM_DPP8) {
        choose_between(line, ENCODING_DPP8, ENCODING_E64_DPP8);
    } else if (special == FORM_SDWA) {
        choose_sdwa(line);
    } else {
        choose_between(line, ENCODING_NATIVE, ENCODING_E64);
    }
}

/* Where the bits hold no dimension, any will do that has as many coordinates as were written. */
static void guess_image_shape(const Line *line)
{
    Instruction *instruction = line->instruction;
    for (unsigned i = 0; i < line->info->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        if (line->info->operands[i].slot == SLOT_ADDRESS)
            operand->width = (uint8_t)target_image_address_width(line->s->target, operand->width);
    }
    for (unsigned shape = IMAGE_SHAPE_COUNT; shape--;) {
        Instruction guess = *instruction;
        guess.control = image_dmask(instruction) | shape << IMAGE_SHAPE_SHIFT;
        if (image_shape(&guess)->is_array != line->is_array)
            continue;
        *instruction = guess;
        if (!target_why_illegal(line->s->target, instruction))
            return;
    }
}

static void choose_image_encoding(const Line *line)
{
    Instruction *instruction = line->instruction;
    if (instruction_has_lwe_status(instruction)) /* llvm-mc counts only tfe's word */
        instruction->operands[0].width++;
    if (line->address_count > 1) {
        instruction->encoding = ENCODING_NSA;
        if (line->address_count != layout_nsa_count(line->s->target, instruction))
            fail_as_illegal(line, "it has the wrong number of addresses");
        for (unsigned i = 1; i < line->address_count; i++)
            instruction->operands[instruction->operand_count++] = line->addresses[i];
    }
    if (layout_get(line->s->target, FORMAT_MIMG)->is_array.width)
        guess_image_shape(line);
    else if (!line->has_dimension)
        fail_as_illegal(line, "the dimension is missing, as in dim:SQ_RSRC_IMG_2D");
    check(line);
}

static void choose_encoding(const Line *line)
{
    Format format = line->info->format;
    bool is_dual = encoding_is_dual(line->instruction->encoding);
    if (format_is_valu(format) && !is_dual)
        choose_valu_encoding(line);
    else if (line->forms & ~(unsigned)FORM_SHORT)
        fail_as_illegal(line, "the instruction does not have this encoding");
    else if (format == FORMAT_MIMG)
        choose_image_encoding(line);
    else
        check(line);
}

/* ---- The whole instruction ---- */

/* v_dual_mul_f32 is the row v_mul_f32. */
static Opcode find_row(Line *line, bool *is_dual)
{
    const String prefix = STRING("v_dual");
    String name = line->mnemonic;
    *is_dual = string_starts_with(name, prefix);
    if (*is_dual) {
        Text plain = {.arena = line->s->arena};
        text_char(&plain, 'v');
        text_bytes(&plain, name.bytes + prefix.length, name.length - prefix.length);
        name = text_view(&plain);
    }
    Opcode opcode = asm_find_mnemonic(line->s, name, &line->forms);
    if (!name.length)
        ASM_FAIL(line->s, line->mnemonic.bytes, "expected an instruction");
    if (opcode == M_none)
        ASM_REFUSE(line->s, line->mnemonic.bytes, "'%.*s' is not an instruction that minigcn has for %s",
                   STRING_ARGUMENTS(line->mnemonic), line->s->target->processor->name);
    return opcode;
}

static void parse_half(AsmScanner *s, AsmInstruction *parsed, unsigned half)
{
    enum { DEFAULT_BUFFER_FORMAT = 1 };
    Instruction *instruction = &parsed->decoded.halves[half];
    Line line = {s, .instruction = instruction, .mnemonic = asm_word(s), .sdwa_control = SDWA_DEFAULTS};
    bool is_dual = false;
    Opcode opcode = find_row(&line, &is_dual);
    line.info = &instruction_table[opcode];
    *instruction = (Instruction){.opcode = (uint16_t)opcode,
                                 .operand_count = line.info->operand_count,
                                 .operands = parsed->decoded.operands + half * MAX_ROW_OPERANDS};
    if (is_dual)
        instruction->encoding = half ? ENCODING_DUAL_Y : ENCODING_DUAL_X;
    if (line.info->layout == LAYOUT_TYPED_BUFFER)
        instruction->control = DEFAULT_BUFFER_FORMAT;
    read_rest(&line);
    supply_unwritten_operands(&line);
    apply_lists(&line);
    place_operands(&line, parsed);
    choose_encoding(&line);
}

void asm_parse_instruction(AsmScanner *s, AsmInstruction *parsed)
{
    const char *start = asm_next(s);
    *parsed = (AsmInstruction){.location = asm_place(s, start)};
    Instruction *halves = parsed->decoded.halves;
    parse_half(s, parsed, 0);
    if (halves[0].encoding == ENCODING_DUAL_X) {
        for (unsigned colon = 0; colon < 2; colon++)
            if (!asm_accept(s, ':'))
                ASM_FAIL(s, s->at, "expected '::' and the second half of the dual issue");
        parse_half(s, parsed, 1);
        const char *why = target_why_illegal_pair(s->target, &halves[0], &halves[1]);
        if (why)
            ASM_FAIL(s, start, "%s", why);
    }
    asm_expect_end(s);
    parsed->decoded.word_count = target_word_count(s->target, &halves[0], asm_second_half(parsed));
}

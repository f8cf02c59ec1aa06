/* Reads the words that follow an instruction's operands: the inverse of print_modifiers.c. They may come in
 * any order. Whether the instruction can have one is for target/legality.c to say. */
#include "target/cache_policy.h"
#include "target/families/names.h"
#include "target/mfma.h"
#include "target/opcodes.h"
#include "target/parse/line.h"

/* ---- Single words ---- */

typedef enum { ANY_NAMING, PLAIN_NAMING, SCOPED_NAMING } Naming;

static bool accept_flag(Line *line, String word)
{
    /* clang-format off */
    static const struct {
        char name[8];
        Modifier modifier;
        Naming naming;
    } flags[] = {
        {"glc", MODIFIER_GLC, PLAIN_NAMING},  {"slc", MODIFIER_SLC, PLAIN_NAMING}, {"dlc", MODIFIER_DLC, PLAIN_NAMING},
        {"sc0", MODIFIER_GLC, SCOPED_NAMING}, {"nt", MODIFIER_SLC, SCOPED_NAMING}, {"sc1", MODIFIER_DLC, SCOPED_NAMING},
        {"clamp", MODIFIER_CLAMP}, {"offen", MODIFIER_OFFEN}, {"idxen", MODIFIER_IDXEN},   {"unorm", MODIFIER_UNORM},
        {"d16", MODIFIER_D16},     {"a16", MODIFIER_A16},     {"tfe", MODIFIER_TFE},       {"lwe", MODIFIER_LWE},
        {"done", MODIFIER_DONE},   {"gds", MODIFIER_GDS},     {"vm", MODIFIER_VALID_MASK},
        {"compr", MODIFIER_COMPRESSED}, {"row_en", MODIFIER_ROW}, {"high", MODIFIER_HIGH_ATTRIBUTE},
    };
    /* clang-format on */
    bool is_scoped = target_has(line->s->target, FEATURE_CACHE_SCOPES) && line->info->format != FORMAT_SMEM;
    bool is_negated = string_starts_with(word, STRING("no"));
    String name = is_negated ? (String){word.bytes + 2, word.length - 2} : word;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (!asm_word_is(name, flags[i].name))
            continue;
        if (flags[i].naming != ANY_NAMING && target_has(line->s->target, FEATURE_TEMPORAL_HINTS))
            ASM_FAIL(line->s, word.bytes,
                     "%s has no '%s'; its accesses take th: and scope:", line->s->target->processor->name,
                     flags[i].name);
        if (flags[i].naming == (is_scoped ? PLAIN_NAMING : SCOPED_NAMING))
            ASM_FAIL(line->s, word.bytes, "%s has no '%s' here; its cache bits are %s",
                     line->s->target->processor->name, flags[i].name,
                     is_scoped ? "sc0, sc1 and nt" : "glc and slc");
        if (!is_negated)
            line->instruction->modifiers |= flags[i].modifier;
        return true;
    }
    return false;
}

/* name:N, for a field of `bits`. */
static bool accept_field(AsmScanner *s, const char *name, Field field, uint32_t *bits)
{
    if (!asm_accept_opening(s, name, ':'))
        return false;
    *bits &= (uint32_t)~field_put(field, UINT32_MAX);
    *bits |= (uint32_t)field_put(field, (uint64_t)asm_integer(s, 0, (1 << field.width) - 1));
    return true;
}

/* ---- The VALU ---- */

/* [1,0,1], as fields of `width` bits. */
static uint32_t read_list(AsmScanner *s, unsigned least, unsigned most, unsigned width)
{
    uint32_t fields = 0;
    unsigned count = 0;
    asm_expect(s, '[');
    do {
        fields |= (uint32_t)asm_integer(s, 0, (1 << width) - 1) << count * width;
        count++;
    } while (count < most && asm_accept(s, ','));
    if (count < least)
        asm_expect(s, ',');
    asm_expect(s, ']');
    return fields;
}

static bool accept_selector(Line *line, const char *name, WrittenList *list)
{
    const char *at = asm_next(line->s);
    if (!asm_accept_opening(line->s, name, ':'))
        return false;
    *list = (WrittenList){at, read_list(line->s, 1, 4, 1)};
    return true;
}

static bool accept_scale(Line *line)
{
    AsmScanner *s = line->s;
    const char *at = s->at;
    if (asm_accept_opening(s, "div", ':')) {
        if (asm_integer(s, 1, 2) == 2)
            line->instruction->modifiers |= MODIFIER_MUL2 | MODIFIER_MUL4;
        return true;
    }
    if (!asm_accept_opening(s, "mul", ':'))
        return false;
    int64_t factor = asm_integer(s, 1, 4);
    if (factor == 3 || line->instruction->modifiers & (MODIFIER_MUL2 | MODIFIER_MUL4))
        ASM_FAIL(s, at, "a result can be multiplied once, by 2 or 4");
    if (factor > 1)
        line->instruction->modifiers |= factor == 2 ? MODIFIER_MUL2 : MODIFIER_MUL4;
    return true;
}

/* Some patterns have their only argument in their name, as row_bcast:15 has. */
static const NamedRange *find_fixed_pattern(AsmScanner *s, String word)
{
    Text name = {.arena = s->arena};
    text_format(&name, "%.*s:", STRING_ARGUMENTS(word));
    const NamedRange *patterns = target_family(s->target)->dpp_patterns;
    for (const NamedRange *pattern = patterns; pattern->name[0]; pattern++) {
        if (!string_starts_with(string_from(pattern->name), text_view(&name)))
            continue;
        asm_word(s);
        asm_expect(s, ':');
        text_signed(&name, asm_integer(s, 0, UINT8_MAX));
        pattern = asm_find_range(patterns, text_view(&name));
        if (!pattern)
            ASM_FAIL(s, word.bytes, "there is no DPP pattern %s", text_terminated(&name));
        return pattern;
    }
    return NULL;
}

static bool accept_dpp_pattern(Line *line, String word)
{
    AsmScanner *s = line->s;
    const NamedRange *pattern = asm_find_range(target_family(s->target)->dpp_patterns, word);
    if (pattern)
        asm_word(s);
    else
        pattern = find_fixed_pattern(s, word);
    if (!pattern)
        return false;
    if (line->forms & FORM_DPP16)
        ASM_FAIL(s, word.bytes, "an instruction can have one DPP pattern");
    line->forms |= FORM_DPP16;
    uint32_t control = pattern->first;
    if (pattern->first != pattern->last)
        asm_expect(s, ':');
    if (pattern->first == 0)
        control = read_list(s, 4, 4, 2);
    else if (pattern->first != pattern->last)
        control = (control & ~15U) | (uint32_t)asm_integer(s, pattern->first & 15, pattern->last & 15);
    line->instruction->control = control;
    return true;
}

static bool accept_lane_modifier(const Line *line)
{
    AsmScanner *s = line->s;
    if (asm_accept_opening(s, "bound_ctrl", ':')) {
        if (asm_integer(s, 0, 1) || target_family(s->target)->names->any_bound_ctrl_sets_it)
            line->instruction->modifiers |= MODIFIER_BOUND_CTRL;
        return true;
    }
    if (!asm_accept_opening(s, "fi", ':'))
        return false;
    if (asm_integer(s, 0, 1))
        line->instruction->modifiers |= MODIFIER_FETCH_INACTIVE;
    return true;
}

static bool accept_dpp(Line *line, String word)
{
    AsmScanner *s = line->s;
    if (asm_accept_opening(s, "dpp8", ':')) {
        line->forms |= FORM_DPP8;
        line->instruction->control = read_list(s, 8, 8, 3);
    } else if (asm_accept_opening(s, "row_mask", ':')) {
        line->dpp_masks_off |= (uint32_t)(15 - asm_integer(s, 0, 15)) << 20;
    } else if (asm_accept_opening(s, "bank_mask", ':')) {
        line->dpp_masks_off |= (uint32_t)(15 - asm_integer(s, 0, 15)) << 16;
    } else if (!accept_lane_modifier(line)) {
        return accept_dpp_pattern(line, word);
    }
    line->forms |= FORM_DPP;
    return true;
}

static bool accept_sdwa(Line *line)
{
    static const NamedRange parts[] = {{"BYTE_0", 0}, {"BYTE_1", 1}, {"BYTE_2", 2}, {"BYTE_3", 3},
                                       {"WORD_0", 4}, {"WORD_1", 5}, {"DWORD", 6},  {""}};
    static const NamedRange rests[] = {{"UNUSED_PAD", 0}, {"UNUSED_SEXT", 1}, {"UNUSED_PRESERVE", 2}, {""}};
    static const struct {
        char name[12];
        Field field;
        const NamedRange *values;
    } controls[] = {{"dst_sel", {0, 3}, parts},
                    {"dst_unused", {3, 2}, rests},
                    {"src0_sel", {8, 3}, parts},
                    {"src1_sel", {16, 3}, parts}};
    AsmScanner *s = line->s;
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
        if (!asm_accept_opening(s, controls[i].name, ':'))
            continue;
        String word = asm_word(s);
        const NamedRange *value = asm_find_range(controls[i].values, word);
        if (!value)
            ASM_FAIL(s, word.bytes, "expected a word such as %s", controls[i].values->name);
        line->sdwa_control &= (uint32_t)~field_put(controls[i].field, UINT8_MAX);
        line->sdwa_control |= (uint32_t)field_put(controls[i].field, value->first);
        line->forms |= FORM_SDWA;
        return true;
    }
    return false;
}

static bool accept_mfma_modifier(const Line *line)
{
    AsmScanner *s = line->s;
    MfmaControl control = mfma_control(line->instruction->control);
    bool negates = mfma_negates(s->target, line->instruction->opcode);
    if (asm_accept_opening(s, "cbsz", ':'))
        control.cbsz = (unsigned)asm_integer(s, 0, 7);
    else if (asm_accept_opening(s, "abid", ':'))
        control.abid = (unsigned)asm_integer(s, 0, 15);
    else if (negates && asm_accept_opening(s, "neg", ':'))
        control.blgp = read_list(s, 3, 3, 1);
    else if (!negates && asm_accept_opening(s, "blgp", ':'))
        control.blgp = (unsigned)asm_integer(s, 0, 7);
    else
        return false;
    line->instruction->control = mfma_pack_control(control);
    return true;
}

static bool accept_valu_modifier(Line *line, String word)
{
    if (accept_selector(line, "op_sel", &line->op_sel) ||
        accept_selector(line, "op_sel_hi", &line->op_sel_hi) ||
        accept_selector(line, "neg_lo", &line->neg_lo) || accept_selector(line, "neg_hi", &line->neg_hi))
        return true;
    if (opcode_is_mfma(line->instruction->opcode))
        return accept_mfma_modifier(line);
    if (instruction_is_bitop3(line->instruction))
        return accept_field(line->s, "bitop3", (Field){0, 8}, &line->instruction->control);
    if (instruction_is_swmmac(line->instruction))
        return accept_field(line->s, "index_key", (Field){0, 2}, &line->instruction->control);
    if (layout_has_byte_sel(line->s->target, line->info) && asm_accept_opening(line->s, "byte_sel", ':')) {
        line->instruction->control =
            layout_control_for_byte(line->info, (unsigned)asm_integer(line->s, 0, 3));
        return true;
    }
    if (instruction_is_permlane_swap(line->instruction))
        return accept_lane_modifier(line);
    if (line->info->layout == LAYOUT_INTERPOLATION) {
        if (!asm_accept_opening(line->s, "wait_exp", ':'))
            return false;
        line->instruction->control = (uint32_t)asm_integer(line->s, 0, 7);
        return true;
    }
    return accept_scale(line) || accept_sdwa(line) || accept_dpp(line, word);
}

/* ---- Memory ---- */

static bool accept_offset(Line *line)
{
    AsmScanner *s = line->s;
    Instruction *instruction = line->instruction;
    if (line->info->effects & TWO_OFFSETS) {
        uint32_t both = (uint32_t)instruction->offset;
        bool found = accept_field(s, "offset0", (Field){0, 8}, &both) ||
                     accept_field(s, "offset1", (Field){8, 8}, &both);
        instruction->offset = (int32_t)both;
        return found;
    }
    if (!asm_accept_opening(s, "offset", ':'))
        return false;
    if (instruction->opcode == M_ds_swizzle_b32 && asm_accept_opening(s, "swizzle", '('))
        instruction->offset = (int32_t)asm_read_swizzle(s);
    else
        instruction->offset = (int32_t)asm_integer(s, INT32_MIN, INT32_MAX);
    return true;
}

static void read_dimension(Line *line)
{
    const String prefix = STRING("SQ_RSRC_IMG_");
    String word = asm_word(line->s);
    String name = word;
    if (string_starts_with(name, prefix))
        name = (String){name.bytes + prefix.length, name.length - prefix.length};
    for (unsigned shape = 0; shape < IMAGE_SHAPE_COUNT; shape++) {
        line->instruction->control = image_dmask(line->instruction) | shape << IMAGE_SHAPE_SHIFT;
        if (asm_word_is(name, image_shape(line->instruction)->name))
            return;
    }
    ASM_FAIL(line->s, word.bytes, "expected a dimension, such as SQ_RSRC_IMG_2D");
}

static bool accept_image_modifier(Line *line)
{
    AsmScanner *s = line->s;
    if (accept_field(s, "dmask", (Field){0, 4}, &line->instruction->control))
        return true;
    if (layout_get(s->target, FORMAT_MIMG)->is_array.width) {
        if (!asm_accept_word(s, "da"))
            return false;
        line->is_array = true;
        return true;
    }
    if (!asm_accept_opening(s, "dim", ':'))
        return false;
    read_dimension(line);
    line->has_dimension = true;
    return true;
}

static bool accept_buffer_format(Line *line)
{
    AsmScanner *s = line->s;
    uint32_t *control = &line->instruction->control;
    if (target_has(s->target, FEATURE_GCN_DESCRIPTORS) &&
        (accept_field(s, "dfmt", (Field){0, 4}, control) || accept_field(s, "nfmt", (Field){4, 3}, control)))
        return true;
    if (!asm_accept_opening(s, "format", ':'))
        return false;
    *control = asm_accept(s, '[') ? asm_read_buffer_format(s) : (uint32_t)asm_integer(s, 0, 127);
    return true;
}

/* This word makes a plain load another row, which has no result. */
static bool accept_lds(Line *line)
{
    if (!asm_word_is(asm_peek_word(line->s), "lds"))
        return false;
    for (unsigned bytes = 1; bytes <= 16; bytes++) {
        Opcode opcode = target_load_to_lds(line->s->target, line->info->format, bytes);
        if (opcode_load(line->info->format, bytes) == line->instruction->opcode &&
            layout_has_lds_bit(instruction_table[opcode].layout)) {
            asm_word(line->s);
            line->info = &instruction_table[opcode];
            line->instruction->opcode = (uint16_t)opcode;
            line->instruction->operand_count = line->info->operand_count;
            return true;
        }
    }
    return false;
}

static unsigned read_hint(const Line *line)
{
    String word = asm_word(line->s);
    for (unsigned hint = 0; hint < CACHE_HINT_COUNT && word.length; hint++)
        if (asm_word_is(word, cache_hint_name(line->info, hint, CACHE_SCOPE_CU)) ||
            asm_word_is(word, cache_hint_name(line->info, hint, CACHE_SCOPE_SYSTEM)))
            return hint;
    /* llvm-mc prints this one otherwise, but reads both. */
    if (asm_word_is(word, "TH_ATOMIC_RT_RETURN") && line->info->effects & STORES &&
        line->info->effects & LOADS)
        return 1;
    ASM_FAIL(line->s, word.bytes, "expected a hint for this kind of access, such as %s",
             cache_hint_name(line->info, 2, CACHE_SCOPE_CU));
}

static CacheScope read_scope(AsmScanner *s)
{
    String word = asm_word(s);
    for (unsigned scope = 0; scope < CACHE_SCOPE_COUNT; scope++)
        if (asm_word_is(word, cache_scope_names[scope]))
            return scope;
    ASM_FAIL(s, word.bytes, "expected SCOPE_CU, SCOPE_SE, SCOPE_DEV or SCOPE_SYS");
}

static bool accept_cache_policy(const Line *line)
{
    uint32_t *modifiers = &line->instruction->modifiers;
    if (!(*modifiers & HINT_MODIFIERS) && asm_accept_opening(line->s, "th", ':'))
        *modifiers |= cache_policy_modifiers(read_hint(line));
    else if (!(*modifiers & SCOPE_MODIFIERS) && asm_accept_opening(line->s, "scope", ':'))
        *modifiers |= cache_policy_modifiers(read_scope(line->s) << HINT_BITS);
    else
        return false;
    return true;
}

static bool accept_direct_load_wait(const Line *line)
{
    uint32_t *control = &line->instruction->control;
    if (!layout_get(line->s->target, LAYOUT_LDS_DIRECT)->control[1].width)
        return accept_field(line->s, "wait_vdst", (Field){8, 4}, control);
    return accept_field(line->s, "wait_va_vdst", (Field){8, 4}, control) ||
           accept_field(line->s, "wait_vm_vsrc", (Field){12, 1}, control);
}

static bool accept_memory_modifier(Line *line)
{
    if (accept_lds(line) ||
        (target_has(line->s->target, FEATURE_TEMPORAL_HINTS) && accept_cache_policy(line)))
        return true;
    if (line->info->format == FORMAT_MIMG)
        return accept_image_modifier(line);
    if (line->info->layout == LAYOUT_LDS_DIRECT)
        return accept_direct_load_wait(line);
    if (line->info->layout == LAYOUT_TYPED_BUFFER && accept_buffer_format(line))
        return true;
    return line->info->format != FORMAT_EXP && accept_offset(line);
}

bool asm_accept_modifier(Line *line)
{
    AsmScanner *s = line->s;
    Format format = line->info->format;
    String word = asm_peek_word(s);
    bool is_plainly_operand = word.length < 2 || asm_is_digit(word.bytes[0]) ||
                              (asm_is_digit(word.bytes[1]) && (word.bytes[0] == 'v' || word.bytes[0] == 's'));
    bool is_accumulator = (format != FORMAT_MIMG || !line->operand_count) && asm_word_is(word, "a16");
    if (is_plainly_operand || is_accumulator || format_is_salu(format))
        return false;
    if (accept_flag(line, word)) {
        asm_word(s);
        return true;
    }
    return format_is_valu(format) ? accept_valu_modifier(line, word) : accept_memory_modifier(line);
}

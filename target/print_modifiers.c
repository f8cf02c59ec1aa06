/* The words that follow an instruction's operands in assembly: op_sel:[1,0], clamp, offset:16, glc ... */
#include "support/array.h"
#include "target/cache_policy.h"
#include "target/layout.h"
#include "target/mfma.h"
#include "target/printer.h"

/* ---- The VALU ---- */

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
        if (p->instruction->operands[i].flags & flag)
            set |= 1U << (i - p->info->result_count);
    return set;
}

static void print_packed_selectors(const Printer *p)
{
    unsigned count = p->info->operand_count - 1U;
    unsigned all = (1U << count) - 1;
    unsigned high = sources_with(p, OPERAND_HIGH);
    unsigned high_of_high = all & ~sources_with(p, OPERAND_HIGH_FROM_LOW);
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

/* v_permlane16 keeps two modifiers in the bits of op_sel. */
static void print_permlane_selectors(const Printer *p)
{
    unsigned bits = 0;
    if (p->instruction->modifiers & MODIFIER_FETCH_INACTIVE)
        bits |= 1;
    if (p->instruction->modifiers & MODIFIER_BOUND_CTRL)
        bits |= 2;
    if (bits)
        print_list(p->out, " op_sel", bits, 2, 1);
}

/* The list has the sources, then the result as a source if it is one, and then the result. */
static void print_selectors(const Printer *p)
{
    if (p->instruction->opcode == M_v_cndmask_b16) /* the assembler takes only its .l and .h */
        return;
    unsigned count = p->info->operand_count - p->info->result_count;
    unsigned high = sources_with(p, OPERAND_HIGH);
    if (p->info->format != FORMAT_VOPC) {
        unsigned places = p->info->effects & READS_RESULT ? 2 : 1;
        if (p->instruction->operands[0].flags & OPERAND_HIGH)
            high |= ((1U << places) - 1) << count;
        count += places;
    }
    if (high)
        print_list(p->out, " op_sel", high, count, 1);
}

/* The list has the sources, and then the result. Choosing a byte of the result takes a third source's place.
 */
static void print_part_selectors(const Printer *p)
{
    uint32_t bits = p->instruction->control;
    unsigned places = instruction_selector_places(p->info);
    if (bits & OP_SEL_RESULT_HALF)
        bits = (bits & ~(uint32_t)OP_SEL_RESULT_HALF) | 1U << places;
    if (bits)
        print_list(p->out, " op_sel", bits, places + 1, 1);
}

static void print_byte_selector(const Printer *p)
{
    for (unsigned byte = 1; byte < 4; byte++)
        if (layout_control_for_byte(p->info, byte) == p->instruction->control)
            text_format(p->out, " byte_sel:%u", byte);
}

static void print_truth_table(const Printer *p)
{
    uint32_t table = p->instruction->control;
    if (table)
        text_format(p->out, table > 10 ? " bitop3:0x%x" : " bitop3:%u", table);
}

static void print_lane_modifiers(Text *out, const Instruction *instruction)
{
    if (instruction->modifiers & MODIFIER_BOUND_CTRL)
        text_put(out, " bound_ctrl:1");
    if (instruction->modifiers & MODIFIER_FETCH_INACTIVE)
        text_put(out, " fi:1");
}

static void print_sdwa(const Printer *p)
{
    static const char parts[][8] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"};
    static const char rests[][12] = {"PAD", "SEXT", "PRESERVE"};
    SdwaControl sdwa = sdwa_control(p->instruction->control);
    if (p->info->format != FORMAT_VOPC && !instruction_unpacks_float8(p->instruction))
        text_format(p->out, " dst_sel:%s dst_unused:UNUSED_%s", parts[sdwa.result_part],
                    rests[sdwa.unused_bits]);
    text_format(p->out, " src0_sel:%s", parts[sdwa.source_parts[0]]);
    if (p->info->format != FORMAT_VOP1)
        text_format(p->out, " src1_sel:%s", parts[sdwa.source_parts[1]]);
}

static void print_dpp(Text *out, const Target *target, const Instruction *instruction)
{
    uint32_t control = instruction->control;
    if (encoding_is_dpp16(instruction->encoding)) {
        const NamedRange *pattern = layout_dpp_pattern(target, instruction);
        text_char(out, ' ');
        if (pattern->first == 0)
            print_list(out, pattern->name, control, 4, 2);
        else if (pattern->first == pattern->last)
            text_put(out, pattern->name);
        else
            text_format(out, "%s:%u", pattern->name, control & 15);
        text_format(out, " row_mask:0x%x bank_mask:0x%x", control >> 20, control >> 16 & 15);
    } else {
        print_list(out, " dpp8", control, 8, 3);
    }
    print_lane_modifiers(out, instruction);
}

void print_valu_modifiers(const Printer *p, bool has_high)
{
    unsigned layout = layout_of(p->instruction);
    uint32_t modifiers = p->instruction->modifiers;
    if (instruction_is_bitop3(p->instruction))
        print_truth_table(p);
    if (instruction_is_swmmac(p->instruction) && p->instruction->control)
        text_format(p->out, " index_key:%u", p->instruction->control);
    if (opcode_is_mfma(p->instruction->opcode))
        mfma_print_modifiers(p->out, p->target, p->instruction);
    else if (layout_has_byte_sel(p->target, p->info))
        print_byte_selector(p);
    else if (p->info->op_sel && layout != FORMAT_VOP3P)
        print_part_selectors(p);
    else if (instruction_is_permlane_swap(p->instruction))
        print_lane_modifiers(p->out, p->instruction);
    else if (layout == FORMAT_VOP3P && p->info->operand_count > 2)
        print_packed_selectors(p);
    else if (instruction_is_permlane16(p->instruction))
        print_permlane_selectors(p);
    else if (layout == FORMAT_VOP3 && has_high)
        print_selectors(p);
    if (modifiers & MODIFIER_CLAMP)
        text_put(p->out, " clamp");
    if (modifiers & MODIFIER_MUL2 && modifiers & MODIFIER_MUL4)
        text_put(p->out, " div:2");
    else if (modifiers & MODIFIER_MUL2)
        text_put(p->out, " mul:2");
    else if (modifiers & MODIFIER_MUL4)
        text_put(p->out, " mul:4");
    if (layout == LAYOUT_INTERPOLATION && has_high && target_family(p->target)->avoids_true16)
        print_selectors(p);
    if (layout == LAYOUT_INTERPOLATION)
        text_format(p->out, " wait_exp:%u", p->instruction->control);
    else if (encoding_is_dpp(p->instruction->encoding))
        print_dpp(p->out, p->target, p->instruction);
    else if (p->instruction->encoding == ENCODING_SDWA)
        print_sdwa(p);
}

/* ---- Memory ---- */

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

static void print_cache_policy(const Printer *p, uint32_t modifiers)
{
    if (cache_hint(modifiers))
        text_format(p->out, " th:%s",
                    cache_hint_name(p->info, cache_hint(modifiers), cache_scope(modifiers)));
    if (cache_scope(modifiers) != CACHE_SCOPE_CU)
        text_format(p->out, " scope:%s", cache_scope_names[cache_scope(modifiers)]);
}

static void print_direct_load_waits(const Printer *p)
{
    uint32_t control = p->instruction->control;
    if (layout_get(p->target, LAYOUT_LDS_DIRECT)->control[1].width)
        text_format(p->out, " wait_va_vdst:%u wait_vm_vsrc:%u", control >> 8 & 15, control >> 12);
    else
        text_format(p->out, " wait_vdst:%u", control >> 8);
}

void print_memory_modifiers(const Printer *p)
{
    enum { ARRAY = 1 << 30 };
    static const struct {
        uint32_t modifier;
        char name[8];
        char scoped_name[8];
    } words[] = {{MODIFIER_UNORM, " unorm"},      {MODIFIER_GLC, " glc", " sc0"},
                 {MODIFIER_SLC, " slc", " nt"},   {MODIFIER_DLC, " dlc", " sc1"},
                 {MODIFIER_A16, " a16"},          {MODIFIER_TFE, " tfe"},
                 {MODIFIER_LWE, " lwe"},          {ARRAY, " da"},
                 {MODIFIER_D16, " d16"},          {MODIFIER_DONE, " done"},
                 {MODIFIER_COMPRESSED, " compr"}, {MODIFIER_VALID_MASK, " vm"},
                 {MODIFIER_ROW, " row_en"},       {MODIFIER_GDS, " gds"}};
    const Instruction *instruction = p->instruction;
    uint32_t modifiers = instruction_modifiers(instruction);
    if (instruction->opcode == M_lds_param_load)
        text_format(p->out, ", attr%u.%c", instruction->control >> 2 & 63, "xyzw"[instruction->control & 3]);
    if (p->info->layout == LAYOUT_LDS_DIRECT)
        print_direct_load_waits(p);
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
        text_hex(p->out, image_dmask(instruction));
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
    if (target_has(p->target, FEATURE_TEMPORAL_HINTS)) {
        text_put(p->out, modifiers & MODIFIER_UNORM ? " unorm" : "");
        print_cache_policy(p, modifiers);
        modifiers &= ~(uint32_t)(MODIFIER_UNORM | HINT_MODIFIERS);
    }
    bool scoped = target_has(p->target, FEATURE_CACHE_SCOPES) && p->info->format != FORMAT_SMEM;
    for (size_t i = 0; modifiers && i < COUNT_OF(words); i++)
        if (modifiers & words[i].modifier)
            text_put(p->out, scoped ? words[i].scoped_name : words[i].name);
    if (layout_has_lds_bit(p->info->layout))
        text_put(p->out, " lds");
}

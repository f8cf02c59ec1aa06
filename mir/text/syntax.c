/* LLVM's opcode suffixes, operand orders and keywords. Stored files depend on all of them. */
#include "mir/text/syntax.h"

#include "target/layout.h"

const char *const syntax_operand_flags[] = {"def",    "tied", "neg",   "abs",     "high", "high-from-low",
                                            "killed", "dead", "undef", "literal", "sext", NULL};
const char *const syntax_memory_flags[] = {"volatile", "non-temporal", "invariant", NULL};
const char *const syntax_orderings[] = {"not_atomic", "unordered", "monotonic", "acquire",
                                        "release",    "acq_rel",   "seq_cst",   NULL};
const char *const syntax_scopes[] = {"singlethread", "wavefront", "workgroup", "agent", "system", NULL};
const char *const syntax_relocations[] = {"amdgpu-rel32-lo",     "amdgpu-rel32-hi", "amdgpu-gotprel32-lo",
                                          "amdgpu-gotprel32-hi", "amdgpu-abs64",    "amdgpu-rel64",
                                          "amdgpu-relative64",   "amdgpu-abs32-lo", "amdgpu-abs32-hi",
                                          "amdgpu-abs32",        "amdgpu-rel32",    NULL};

/* ---- Words ---- */

int syntax_find(const char *const *words, String word)
{
    for (int i = 0; words[i]; i++)
        if (string_equal(word, string_from(words[i])))
            return i;
    return -1;
}

int syntax_hex_digit(char byte)
{
    return syntax_is_digit(byte)                      ? byte - '0'
           : (byte | 32) >= 'a' && (byte | 32) <= 'f' ? (byte | 32) - 87
                                                      : -1;
}

bool syntax_read_number(String word, int64_t *number)
{
    size_t at = string_starts_with(word, STRING("-"));
    bool negative = at,
         hexadecimal = string_starts_with((String){word.bytes + at, word.length - at}, STRING("0x"));
    unsigned base = hexadecimal ? 16 : 10;
    uint64_t value = 0;
    at += hexadecimal ? 2 : 0;
    if (at == word.length)
        return false;
    for (; at < word.length; at++) {
        unsigned digit = (unsigned)syntax_hex_digit(word.bytes[at]);
        if (digit >= base || value > (UINT64_MAX - digit) / base)
            return false;
        value = value * base + digit;
    }
    *number = (int64_t)(negative ? 0 - value : value);
    return !negative || value <= UINT64_C(1) << 63;
}

void syntax_print_name(Text *out, String name, const char *escape)
{
    bool bare = name.length && name.bytes[0] != '-';
    for (size_t i = 0; i < name.length; i++)
        bare &= syntax_is_word_byte(name.bytes[i]) || name.bytes[i] == '.';
    text_put(out, bare ? "" : "\"");
    for (size_t i = 0; i < name.length; i++) {
        unsigned char byte = (unsigned char)name.bytes[i];
        if (byte < ' ' || byte == 0x7f || byte == '"' || byte == '\\')
            text_format(out, "%s%02X", escape, byte);
        else
            text_char(out, (char)byte);
    }
    text_put(out, bare ? "" : "\"");
}

/* ---- Opcodes ---- */

static const char *const suffix_names[] = {"e32",    "e64",   "dpp",   "dpp8",   "dual_x", "dual_y", "nsa",
                                           "sdwa",   "SGPR",  "IMM",   "SADDR",  "SVS",    "ST",     "TFE",
                                           "OFFSET", "OFFEN", "IDXEN", "BOTHEN", "RTN",    "DONE",   NULL};
static const uint8_t encoding_suffixes[] = {
    [ENCODING_E64] = SUFFIX_E64,
    [ENCODING_DPP16] = SUFFIX_DPP,
    [ENCODING_DPP8] = SUFFIX_DPP8,
    [ENCODING_E64_DPP16] = SUFFIX_E64 | SUFFIX_DPP,
    [ENCODING_E64_DPP8] = SUFFIX_E64 | SUFFIX_DPP8,
    [ENCODING_DUAL_X] = SUFFIX_DUAL_X,
    [ENCODING_DUAL_Y] = SUFFIX_DUAL_Y,
    [ENCODING_NSA] = SUFFIX_NSA,
    [ENCODING_SDWA] = SUFFIX_SDWA,
};
/* By MODIFIER_OFFEN and MODIFIER_IDXEN. */
static const unsigned buffer_suffixes[] = {SUFFIX_OFFSET, SUFFIX_OFFEN, SUFFIX_IDXEN, SUFFIX_BOTHEN};

static bool has_operand_in(const Instruction *instruction, Slot slot)
{
    const InstructionInfo *info = instruction_info(instruction);
    for (unsigned i = 0; i < info->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (info->operands[i].slot == slot)
            return operand->kind != OPERAND_NONE &&
                   !(slot == SLOT_EXTRA && operand->kind == OPERAND_PHYSICAL && operand->index == REG_NULL);
    }
    return false;
}

static unsigned format_suffixes(const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    bool native = instruction->encoding == ENCODING_NATIVE, base = has_operand_in(instruction, SLOT_BASE);
    switch (info->format) {
    case FORMAT_VOP1:
    case FORMAT_VOP2:
    case FORMAT_VOPC: return native && !(info->effects & NO_E64) ? SUFFIX_E32 : 0;
    case FORMAT_VOP3: return native && !(info->effects & IGNORES_EXEC) ? SUFFIX_E64 : 0;
    case FORMAT_SMEM:
        return !base ? 0 : SUFFIX_IMM | (has_operand_in(instruction, SLOT_EXTRA) ? SUFFIX_SGPR : 0);
    case FORMAT_GLOBAL: return base ? SUFFIX_SADDR : 0;
    case FORMAT_SCRATCH:
        return has_operand_in(instruction, SLOT_ADDRESS) ? (base ? SUFFIX_SVS : 0)
                                                         : (base ? SUFFIX_SADDR : SUFFIX_ST);
    case FORMAT_MUBUF:
        return !base ? 0
                     : buffer_suffixes[instruction->modifiers / MODIFIER_OFFEN & 3] |
                           (instruction->modifiers & MODIFIER_TFE ? SUFFIX_TFE : 0);
    case FORMAT_EXP: return instruction->modifiers & MODIFIER_DONE ? SUFFIX_DONE : 0;
    default: return 0;
    }
}

static bool result_is_optional(const InstructionInfo *info)
{
    return info->result_count && info->operands[0].accepts & ACCEPTS_NONE;
}

unsigned syntax_suffixes(const Instruction *instruction)
{
    bool returns =
        result_is_optional(instruction_info(instruction)) && instruction->operands[0].kind != OPERAND_NONE;
    return encoding_suffixes[instruction->encoding] | format_suffixes(instruction) |
           (returns ? SUFFIX_RTN : 0);
}

void syntax_print_opcode(Text *out, Opcode opcode, unsigned suffixes)
{
    const InstructionInfo *info = &instruction_table[opcode];
    for (const char *letter = info->mir_name[0] ? info->mir_name : info->mnemonic; *letter; letter++)
        text_char(out, (char)(*letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter));
    for (; suffixes; suffixes &= suffixes - 1) {
        text_char(out, '_');
        text_put(out, suffix_names[bits_trailing_zeros(suffixes)]);
    }
}

NameTable *syntax_opcode_names(Arena *arena)
{
    NameTable *table = NULL;
    for (Opcode opcode = M_none + 1; opcode < M_COUNT; opcode++) {
        Text name = {.arena = arena};
        syntax_print_opcode(&name, opcode, 0);
        names_add(arena, &table, text_view(&name), (void *)&instruction_table[opcode]);
    }
    return table;
}

/* Suffixes by which LLVM tells apart what is one instruction here: generations, and an image's widths. */
static bool suffix_is_idle(String suffix)
{
    static const char *const idle[] = {"gfx9", "gfx11", "fake16", "nosdst", "term", "pseudo", "return", NULL};
    return syntax_find(idle, suffix) >= 0 ||
           (suffix.length > 1 && suffix.bytes[0] == 'V' && syntax_is_digit(suffix.bytes[1]));
}

bool syntax_read_opcode(const NameTable *opcodes, String name, Instruction *instruction, unsigned *suffixes)
{
    const InstructionInfo *info = NULL;
    *suffixes = 0;
    while (name.length < 64 && !(info = names_find(opcodes, name))) {
        size_t cut = name.length;
        int found = -1;
        String suffix = {0};
        while (found < 0 && !suffix_is_idle(suffix)) {
            if (cut-- == 0)
                return false;
            if (name.bytes[cut] == '_')
                found =
                    syntax_find(suffix_names, suffix = (String){name.bytes + cut + 1, name.length - cut - 1});
        }
        *suffixes |= found < 0 ? 0 : 1U << found;
        name.length = cut;
    }
    if (!info)
        return false;
    instruction->opcode = (uint16_t)(info - instruction_table);
    unsigned encoded = *suffixes & (2 * SUFFIX_SDWA - 1) & ~(unsigned)SUFFIX_E32;
    for (unsigned i = 0; i < COUNT_OF(encoding_suffixes); i++)
        if (encoding_suffixes[i] == encoded && !(info->format == FORMAT_VOP3 && i == ENCODING_E64))
            instruction->encoding = (uint8_t)i;
    for (unsigned i = 0; i < COUNT_OF(buffer_suffixes); i++)
        instruction->modifiers |= *suffixes & buffer_suffixes[i] ? i * MODIFIER_OFFEN : 0;
    instruction->modifiers |=
        (*suffixes & SUFFIX_TFE ? MODIFIER_TFE : 0) | (*suffixes & SUFFIX_DONE ? MODIFIER_DONE : 0);
    return true;
}

/* ---- Operands ---- */

static void add(Shape *shape, ItemKind kind, unsigned index, unsigned bits)
{
    shape->items[shape->count++] = (Item){(uint8_t)kind, (uint8_t)index, (uint8_t)bits};
}

static void add_modifier(Shape *shape, unsigned mask)
{
    add(shape, ITEM_MODIFIERS, bits_trailing_zeros(mask), bits_count(mask));
}

static void add_slot(Shape *shape, const InstructionInfo *info, Slot slot)
{
    for (unsigned i = info->result_count; i < info->operand_count; i++)
        if (info->operands[i].slot == slot)
            add(shape, ITEM_OPERAND, i, 0);
}

static bool implies_vcc(const Instruction *instruction)
{
    return layout_is_short(layout_of(instruction)) && instruction->encoding != ENCODING_SDWA;
}

static void add_dpp(Shape *shape, const Instruction *instruction)
{
    if (encoding_is_dpp16(instruction->encoding)) {
        add(shape, ITEM_CONTROL, 0, 16);
        add(shape, ITEM_CONTROL, 20, 4);
        add(shape, ITEM_CONTROL, 16, 4);
    } else if (encoding_is_dpp(instruction->encoding)) {
        add(shape, ITEM_CONTROL, 0, 24);
    } else if (!instruction_is_permlane16(instruction)) {
        if (instruction->encoding == ENCODING_SDWA) {
            add_modifier(shape, MODIFIER_CLAMP | MODIFIER_MUL2 | MODIFIER_MUL4);
            add(shape, ITEM_CONTROL, 0, 19);
        }
        return;
    }
    add_modifier(shape, MODIFIER_BOUND_CTRL);
    add_modifier(shape, MODIFIER_FETCH_INACTIVE);
}

static void add_valu(Shape *shape, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    bool is_short = layout_is_short(layout_of(instruction)), is_dpp = encoding_is_dpp(instruction->encoding);
    bool has_flags = info->format == FORMAT_VOP3P;
    for (unsigned i = info->result_count; i < info->operand_count; i++)
        has_flags |= (!is_short || is_dpp) && info->operands[i].accepts & ACCEPTS_MODIFIERS;
    if (is_dpp && info->result_count && info->format != FORMAT_VOPC)
        add(shape, ITEM_TIED, 0, 0);
    for (unsigned i = info->result_count; i < info->operand_count; i++) {
        bool is_mask = info->operands[i].data == DATA_MASK;
        if (has_flags && !is_mask && !(info->format == FORMAT_VOPC && info->operands[i].data == DATA_B32))
            add(shape, ITEM_FLAGS, i, 0);
        add(shape, is_mask && implies_vcc(instruction) ? ITEM_VCC : ITEM_OPERAND, i, 0);
    }
    if (info->effects & READS_RESULT && !is_dpp && info->result_count == 1) {
        if (has_flags)
            add(shape, ITEM_ZERO, 0, 0);
        add(shape, ITEM_TIED, 0, 0);
    }
    DataKind result = info->result_count ? info->operands[0].data : DATA_MASK;
    bool scales = result == DATA_F16 || result == DATA_F32 || result == DATA_F64 || result == DATA_PACKED_F16;
    bool chooses = info->operand_count && info->operands[info->operand_count - 1].data == DATA_MASK;
    bool classifies = info->format == FORMAT_VOPC && info->operands[info->operand_count - 1].data == DATA_B32;
    if (!is_short && (scales || info->effects & CLAMPS || (has_flags && !chooses && !classifies)))
        add_modifier(shape, MODIFIER_CLAMP);
    if (!is_short && info->format != FORMAT_VOP3P && (scales || (has_flags && info->format == FORMAT_VOP1)))
        add_modifier(shape, MODIFIER_MUL2 | MODIFIER_MUL4);
    if (info->layout == LAYOUT_INTERPOLATION)
        add(shape, ITEM_CONTROL, 0, 3);
    add_dpp(shape, instruction);
}

static void add_addressing(Shape *shape, const InstructionInfo *info, unsigned suffixes)
{
    bool is_flat = info->format >= FORMAT_FLAT && info->format <= FORMAT_SCRATCH;
    bool base = !is_flat || suffixes & (SUFFIX_SADDR | SUFFIX_SVS);
    bool address = !(suffixes & (SUFFIX_OFFSET | SUFFIX_ST)) &&
                   !(info->format == FORMAT_SCRATCH && suffixes & SUFFIX_SADDR);
    bool data_first = info->format >= FORMAT_SCRATCH;
    bool base_first = info->format == FORMAT_GLOBAL && !(info->effects & STORES);
    add_slot(shape, info, SLOT_RESULT); /* a buffer's or image's data is in the result's field */
    if (data_first)
        add_slot(shape, info, SLOT_SOURCE);
    if (base && base_first)
        add_slot(shape, info, SLOT_BASE);
    if (address)
        add_slot(shape, info, SLOT_ADDRESS);
    if (!data_first)
        add_slot(shape, info, SLOT_SOURCE);
    if (base && !base_first)
        add_slot(shape, info, SLOT_BASE);
    if (info->format != FORMAT_SMEM || suffixes & SUFFIX_SGPR)
        add_slot(shape, info, SLOT_EXTRA);
}

static void add_memory(Shape *shape, const InstructionInfo *info, unsigned suffixes)
{
    static const uint16_t image_modifiers[] = {MODIFIER_UNORM,
                                               MODIFIER_GLC | MODIFIER_SLC | MODIFIER_DLC,
                                               0,
                                               MODIFIER_A16,
                                               MODIFIER_TFE,
                                               MODIFIER_LWE,
                                               MODIFIER_D16};
    add_addressing(shape, info, suffixes);
    if (info->format == FORMAT_MIMG) {
        add(shape, ITEM_CONTROL, 0, 4);
        add(shape, ITEM_CONTROL, 4, 3);
        for (unsigned i = 0; i < COUNT_OF(image_modifiers); i++)
            image_modifiers[i] ? add_modifier(shape, image_modifiers[i]) : add(shape, ITEM_ZERO, 0, 0);
        return;
    }
    add(shape, ITEM_OFFSET, 0, info->effects & TWO_OFFSETS ? 8 : 32);
    if (info->effects & TWO_OFFSETS)
        add(shape, ITEM_OFFSET, 8, 8);
    if (info->layout)
        add(shape, ITEM_CONTROL, 0, info->layout == LAYOUT_TYPED_BUFFER ? 7 : 12);
    add_modifier(shape,
                 info->format == FORMAT_DS ? MODIFIER_GDS : MODIFIER_GLC | MODIFIER_SLC | MODIFIER_DLC);
    if (info->format == FORMAT_MUBUF)
        add(shape, ITEM_ZERO, 0, 0); /* swz */
    if (info->effects & READS_RESULT)
        add(shape, ITEM_TIED, 0, 0);
}

Shape syntax_shape(const Instruction *instruction, unsigned suffixes)
{
    const InstructionInfo *info = instruction_info(instruction);
    Shape shape = {0};
    unsigned written = result_is_optional(info) && !(suffixes & SUFFIX_RTN) ? 0 : info->result_count;
    for (unsigned i = 0; i < written; i++) {
        bool is_vcc = info->operands[i].data == DATA_MASK && implies_vcc(instruction);
        add(&shape, is_vcc ? ITEM_VCC : ITEM_OPERAND, i, 0);
        shape.result_count += !is_vcc;
    }
    if (format_is_valu(info->format)) {
        add_valu(&shape, instruction);
    } else if (info->format >= FORMAT_SMEM && info->format != FORMAT_EXP &&
               (info->operand_count || info->format == FORMAT_DS)) {
        add_memory(&shape, info, suffixes);
    } else {
        if (info->format == FORMAT_EXP)
            add(&shape, ITEM_CONTROL, 0, 6);
        if (info->effects & READS_RESULT)
            add(&shape, ITEM_TIED, 0, 0);
        for (unsigned i = info->result_count; i < info->operand_count; i++)
            add(&shape, ITEM_OPERAND, i, 0);
        if (info->format == FORMAT_EXP)
            add_modifier(&shape, MODIFIER_VALID_MASK);
        if (info->effects & SCOPED)
            add_modifier(&shape, MODIFIER_GLC | MODIFIER_SLC | MODIFIER_DLC);
        if (instruction->opcode == M_s_endpgm)
            add(&shape, ITEM_ZERO, 0, 0);
    }
    return shape;
}

/* LLVM's source modifiers are neg, abs and op_sel in the order of our flags, and then one more bit: op_sel_hi
 * in a packed instruction, and elsewhere, on the first source, the result's op_sel. */
enum { PLAIN_FLAGS = OPERAND_NEG | OPERAND_ABS | OPERAND_HIGH, LAST_BIT = 8 };

unsigned syntax_flags_in_numbers(const Instruction *instruction, const Shape *shape, unsigned index)
{
    bool is_packed = instruction_info(instruction)->format == FORMAT_VOP3P;
    for (unsigned i = 0; i < shape->count; i++) {
        if (shape->items[i].kind == ITEM_FLAGS && shape->items[i].index == index)
            return PLAIN_FLAGS | (is_packed ? OPERAND_HIGH_FROM_LOW : 0);
        if (shape->items[i].kind == ITEM_FLAGS && shape->items[i].index == 1 && index == 0 && !is_packed)
            return OPERAND_HIGH;
    }
    return 0;
}

int64_t syntax_get_number(const Instruction *instruction, Item item)
{
    const Operand *operands = instruction->operands;
    uint32_t mask = (uint32_t)bits_low_mask(item.bits);
    switch (item.kind) {
    case ITEM_MODIFIERS: return instruction->modifiers >> item.index & mask;
    case ITEM_OFFSET: return (int32_t)((uint32_t)instruction->offset >> item.index & mask);
    case ITEM_CONTROL: return instruction->control >> item.index & mask;
    case ITEM_FLAGS: {
        bool last = instruction_info(instruction)->format == FORMAT_VOP3P
                        ? !(operands[item.index].flags & OPERAND_HIGH_FROM_LOW)
                        : item.index == 1 && operands[0].flags & OPERAND_HIGH;
        return (operands[item.index].flags & PLAIN_FLAGS) / OPERAND_NEG | (last ? LAST_BIT : 0);
    }
    default: return 0;
    }
}

bool syntax_set_number(Instruction *instruction, Item item, int64_t number)
{
    Operand *operands = instruction->operands;
    uint32_t bits = (uint32_t)number << item.index;
    if (item.kind == ITEM_MODIFIERS) {
        instruction->modifiers |= bits;
    } else if (item.kind == ITEM_OFFSET) {
        instruction->offset |= (int32_t)bits;
    } else if (item.kind == ITEM_CONTROL) {
        instruction->control |= bits;
    } else if (item.kind == ITEM_FLAGS) {
        operands[item.index].flags |= (uint16_t)((number & (LAST_BIT - 1)) * OPERAND_NEG);
        if (instruction_info(instruction)->format == FORMAT_VOP3P)
            operands[item.index].flags |= number & LAST_BIT ? 0 : OPERAND_HIGH_FROM_LOW;
        else if (item.index == 1 && number & LAST_BIT)
            operands[0].flags |= OPERAND_HIGH;
    }
    return syntax_get_number(instruction, item) == number;
}

unsigned syntax_implied_operands(const Target *target, const Instruction *instruction,
                                 Operand implied[MAX_IMPLIED_OPERANDS])
{
    static const struct {
        uint32_t effect;
        uint16_t reg, flags;
    } rows[MAX_IMPLIED_OPERANDS] = {{WRITES_EXEC, REG_EXEC_LO, OPERAND_DEF},
                                    {WRITES_SCC, REG_SCC, OPERAND_DEF},
                                    {READS_SCC, REG_SCC},
                                    {READS_VCC, REG_VCC_LO},
                                    {READS_M0, REG_M0},
                                    {READS_EXEC, REG_EXEC_LO}};
    unsigned count = 0;
    for (unsigned i = 0; i < MAX_IMPLIED_OPERANDS; i++) {
        unsigned width = rows[i].reg == REG_EXEC_LO ? 2 : rows[i].reg == REG_VCC_LO ? target->mask_width : 1;
        if (instruction_has(instruction, rows[i].effect))
            implied[count++] = operand_with(operand_physical(rows[i].reg, width), rows[i].flags);
    }
    return count;
}

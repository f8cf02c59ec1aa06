/* LLVM's opcode suffixes and keywords. Stored files depend on all of them. */
#include "mir/text/syntax.h"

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
    if (syntax_is_digit(byte))
        return byte - '0';
    if (byte >= 'a' && byte <= 'f')
        return byte - 'a' + 10;
    if (byte >= 'A' && byte <= 'F')
        return byte - 'A' + 10;
    return -1;
}

bool syntax_read_number(String word, int64_t *number)
{
    bool negative = string_starts_with(word, STRING("-"));
    size_t at = negative ? 1 : 0;
    unsigned base = 10;
    if (string_starts_with((String){word.bytes + at, word.length - at}, STRING("0x"))) {
        base = 16;
        at += 2;
    }
    uint64_t value = 0;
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

static const char *const suffix_names[] = {
    "e32", "e64", "dpp",    "dpp8",  "dual_x", "dual_y", "nsa", "sdwa", "SGPR",  "IMM",  "SADDR", "SVS",
    "ST",  "TFE", "OFFSET", "OFFEN", "IDXEN",  "BOTHEN", "RTN", "ROW",  "COMPR", "DONE", NULL};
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
enum {
    ENCODING_SUFFIXES =
        SUFFIX_E64 | SUFFIX_DPP | SUFFIX_DPP8 | SUFFIX_DUAL_X | SUFFIX_DUAL_Y | SUFFIX_NSA | SUFFIX_SDWA,
};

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

static unsigned scalar_memory_suffixes(const Instruction *instruction)
{
    if (!has_operand_in(instruction, SLOT_BASE))
        return 0;
    return has_operand_in(instruction, SLOT_EXTRA) ? SUFFIX_SGPR | SUFFIX_IMM : SUFFIX_IMM;
}

static unsigned scratch_suffixes(const Instruction *instruction)
{
    bool has_base = has_operand_in(instruction, SLOT_BASE);
    if (has_operand_in(instruction, SLOT_ADDRESS))
        return has_base ? SUFFIX_SVS : 0;
    return has_base ? SUFFIX_SADDR : SUFFIX_ST;
}

static unsigned buffer_suffixes(const Instruction *instruction)
{
    if (!has_operand_in(instruction, SLOT_BASE))
        return 0;
    unsigned status = instruction->modifiers & MODIFIER_TFE ? SUFFIX_TFE : 0;
    switch (instruction->modifiers & (MODIFIER_OFFEN | MODIFIER_IDXEN)) {
    case MODIFIER_OFFEN: return status | SUFFIX_OFFEN;
    case MODIFIER_IDXEN: return status | SUFFIX_IDXEN;
    case MODIFIER_OFFEN | MODIFIER_IDXEN: return status | SUFFIX_BOTHEN;
    default: return status | SUFFIX_OFFSET;
    }
}

static unsigned export_suffixes(const Instruction *instruction)
{
    uint32_t modifiers = instruction->modifiers;
    return (modifiers & MODIFIER_ROW ? SUFFIX_ROW : 0) |
           (modifiers & MODIFIER_COMPRESSED ? SUFFIX_COMPR : 0) |
           (modifiers & MODIFIER_DONE ? SUFFIX_DONE : 0);
}

static unsigned format_suffixes(const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    bool is_native = instruction->encoding == ENCODING_NATIVE;
    switch (info->format) {
    case FORMAT_VOP1:
    case FORMAT_VOP2:
    case FORMAT_VOPC: return is_native && !(info->effects & NO_E64) ? SUFFIX_E32 : 0;
    case FORMAT_VOP3: return is_native && !(info->effects & IGNORES_EXEC) ? SUFFIX_E64 : 0;
    case FORMAT_SMEM: return scalar_memory_suffixes(instruction);
    case FORMAT_GLOBAL: return has_operand_in(instruction, SLOT_BASE) ? SUFFIX_SADDR : 0;
    case FORMAT_SCRATCH: return scratch_suffixes(instruction);
    case FORMAT_MUBUF: return buffer_suffixes(instruction);
    case FORMAT_EXP: return export_suffixes(instruction);
    default: return 0;
    }
}

unsigned syntax_suffixes(const Instruction *instruction)
{
    unsigned suffixes = encoding_suffixes[instruction->encoding] | format_suffixes(instruction);
    if (syntax_result_is_optional(instruction_info(instruction)) &&
        instruction->operands[0].kind != OPERAND_NONE)
        suffixes |= SUFFIX_RTN;
    return suffixes;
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

/* Takes the shortest known suffix off the name, and adds it to the set. Returns false if it ends in none. */
static bool take_suffix(String *name, unsigned *suffixes)
{
    for (size_t cut = name->length; cut--;) {
        if (name->bytes[cut] != '_')
            continue;
        String suffix = {name->bytes + cut + 1, name->length - cut - 1};
        int found = syntax_find(suffix_names, suffix);
        if (found < 0 && !suffix_is_idle(suffix))
            continue;
        if (found >= 0)
            *suffixes |= 1U << found;
        name->length = cut;
        return true;
    }
    return false;
}

static void apply_suffixes(Instruction *instruction, unsigned suffixes)
{
    /* LLVM writes _e64 on VOP3's own instructions too, where it is the native encoding. */
    bool is_vop3 = instruction_info(instruction)->format == FORMAT_VOP3;
    for (unsigned encoding = 0; encoding < COUNT_OF(encoding_suffixes); encoding++)
        if (encoding_suffixes[encoding] == (suffixes & ENCODING_SUFFIXES) &&
            !(is_vop3 && encoding == ENCODING_E64))
            instruction->encoding = (uint8_t)encoding;
    if (suffixes & (SUFFIX_OFFEN | SUFFIX_BOTHEN))
        instruction->modifiers |= MODIFIER_OFFEN;
    if (suffixes & (SUFFIX_IDXEN | SUFFIX_BOTHEN))
        instruction->modifiers |= MODIFIER_IDXEN;
    if (suffixes & SUFFIX_TFE)
        instruction->modifiers |= MODIFIER_TFE;
    if (suffixes & SUFFIX_ROW)
        instruction->modifiers |= MODIFIER_ROW;
    if (suffixes & SUFFIX_COMPR)
        instruction->modifiers |= MODIFIER_COMPRESSED;
    if (suffixes & SUFFIX_DONE)
        instruction->modifiers |= MODIFIER_DONE;
}

bool syntax_read_opcode(const NameTable *opcodes, String name, Instruction *instruction, unsigned *suffixes)
{
    enum { TOO_LONG = 64 };
    *suffixes = 0;
    if (name.length >= TOO_LONG)
        return false;
    const InstructionInfo *info = names_find(opcodes, name);
    while (!info) {
        if (!take_suffix(&name, suffixes))
            return false;
        info = names_find(opcodes, name);
    }
    instruction->opcode = (uint16_t)(info - instruction_table);
    apply_suffixes(instruction, *suffixes);
    return true;
}

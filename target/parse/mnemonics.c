/* From a mnemonic to its row. A family accepts its own spellings, and those that it inherited. */
#include "target/families/names.h"
#include "target/parse/line.h"

static void add_mnemonic(AsmScanner *s, const char *mnemonic, Opcode opcode)
{
    String name = string_from(mnemonic);
    bool needs_modifier = layout_has_lds_bit(instruction_table[opcode].layout);
    if (name.length && !needs_modifier && target_has_opcode(s->target, opcode) &&
        !names_find(s->mnemonics, name))
        names_add(s->arena, &s->mnemonics, name, (void *)&instruction_table[opcode]);
}

static void list_mnemonics(AsmScanner *s)
{
    const struct Family *family = target_family(s->target);
    for (Opcode opcode = M_none + 1; opcode < M_COUNT; opcode++) {
        const char *own = family->opcodes[opcode].mnemonic;
        if (instruction_table[opcode].format != FORMAT_PSEUDO)
            add_mnemonic(s, own[0] ? own : instruction_table[opcode].mnemonic, opcode);
    }
    for (const MnemonicAlias *alias = family->names->aliases; alias->opcode != M_none; alias++)
        add_mnemonic(s, alias->mnemonic, alias->opcode);
    for (Opcode opcode = M_none + 1; family->names->takes_row_names && opcode < M_COUNT; opcode++)
        if (family->opcodes[opcode].mnemonic[0])
            add_mnemonic(s, instruction_table[opcode].mnemonic, opcode);
    const struct Family *older = family->names->inherits_mnemonics;
    for (Opcode opcode = M_none + 1; older && opcode < M_COUNT; opcode++)
        add_mnemonic(s, older->opcodes[opcode].mnemonic, opcode);
}

static bool take_suffix(String *word, String suffix)
{
    if (word->length < suffix.length)
        return false;
    size_t stem = word->length - suffix.length;
    if (!string_equal((String){word->bytes + stem, suffix.length}, suffix))
        return false;
    word->length = stem;
    return true;
}

Opcode asm_find_mnemonic(AsmScanner *s, String word, unsigned *forms)
{
    char lower[2 * sizeof instruction_table->mnemonic];
    if (word.length > sizeof lower)
        return M_none;
    for (size_t i = 0; i < word.length; i++) {
        char byte = word.bytes[i];
        lower[i] = (char)(byte >= 'A' && byte <= 'Z' ? byte | ' ' : byte);
    }
    word.bytes = lower;

    if (take_suffix(&word, STRING("_sdwa")))
        *forms |= FORM_SDWA;
    else if (take_suffix(&word, STRING("_dpp")))
        *forms |= FORM_DPP;
    if (take_suffix(&word, STRING("_e32")))
        *forms |= FORM_SHORT;
    else if (take_suffix(&word, STRING("_e64")))
        *forms |= FORM_LONG;

    if (!s->mnemonics)
        list_mnemonics(s);
    const InstructionInfo *row = names_find(s->mnemonics, word);
    return row ? (Opcode)(row - instruction_table) : M_none;
}

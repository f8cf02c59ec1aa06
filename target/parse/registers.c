/* Reads the name of a register or a tuple: v4, v4.h, s[2:3], v[base + 1], [s4, s5], vcc_lo. */
#include "target/parse/parse.h"

static bool find_special(String word, Operand *found)
{
    static const Register specials[] = {REG_VCC_LO,          REG_VCC_HI,       REG_EXEC_LO,
                                        REG_EXEC_HI,         REG_M0,           REG_NULL,
                                        REG_FLAT_SCRATCH_LO, REG_SCC,          REG_SHARED_BASE,
                                        REG_SHARED_LIMIT,    REG_PRIVATE_BASE, REG_PRIVATE_LIMIT,
                                        REG_FLAT_SCRATCH_HI};
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        const RegisterInfo *info = register_info(specials[i]);
        /* The read-only ones start with src_, which may be left out. */
        if (asm_word_is(word, info->name) ||
            (!info->writable && asm_word_is(word, info->name + strlen("src_")))) {
            *found = operand_physical(specials[i], 1);
            return true;
        }
        if (asm_word_is(word, info->pair_name)) {
            *found = operand_physical(specials[i], 2);
            return true;
        }
    }
    return false;
}

typedef struct {
    char prefix[5];
    Register first;
} Run;

/* What follows the prefix within the word: a number, and perhaps .l or .h. */
static bool read_number(String rest, int64_t *number, AsmRegister *found)
{
    size_t at = 0;
    for (; at < rest.length && asm_is_digit(rest.bytes[at]) && *number < REG_COUNT; at++)
        *number = *number * 10 + digit_value(rest.bytes[at]);
    String half = {rest.bytes + at, rest.length - at};
    found->names_half = asm_word_is(half, ".l") || asm_word_is(half, ".h");
    if (asm_word_is(half, ".h"))
        found->operand.flags = OPERAND_HIGH;
    return at > 0 && (!half.length || found->names_half);
}

static bool accept_in_run(AsmScanner *s, const Run *run, String word, AsmRegister *found)
{
    String prefix = string_from(run->prefix);
    if (!string_starts_with(word, prefix))
        return false;
    *found = (AsmRegister){0};
    int64_t first = 0;
    int64_t last = 0;
    if (asm_accept_opening(s, run->prefix, '[')) {
        first = asm_integer(s, 0, UINT8_MAX);
        last = asm_accept(s, ':') ? asm_integer(s, first, UINT8_MAX) : first;
        asm_expect(s, ']');
    } else if (read_number((String){word.bytes + prefix.length, word.length - prefix.length}, &first,
                           found)) {
        last = first;
        asm_word(s);
    } else {
        return false;
    }
    if (last >= register_info(run->first)->count || last - first >= 32)
        ASM_FAIL(s, word.bytes, "there is no such register");
    Operand tuple = operand_physical(run->first + (unsigned)first, (unsigned)(last - first + 1));
    found->operand = operand_with(tuple, found->operand.flags);
    return true;
}

static bool accept_named(AsmScanner *s, AsmRegister *found)
{
    static const Run runs[] = {
        {"v", REG_VGPR0}, {"s", REG_SGPR0}, {"ttmp", REG_TTMP0}, {"a", REG_AGPR0}, {"acc", REG_AGPR0}};
    String word = asm_peek_word(s);
    if (!word.length || asm_is_digit(word.bytes[0]))
        return false;
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        if (accept_in_run(s, &runs[i], word, found))
            return true;
    *found = (AsmRegister){0};
    if (!find_special(word, &found->operand))
        return false;
    asm_word(s);
    return true;
}

bool asm_accept_register(AsmScanner *s, AsmRegister *found)
{
    if (!asm_accept(s, '['))
        return accept_named(s, found);
    if (!accept_named(s, found))
        ASM_FAIL(s, s->at, "expected a register");
    Operand *tuple = &found->operand;
    while (asm_accept(s, ',')) {
        const char *at = asm_next(s);
        AsmRegister next;
        if (!accept_named(s, &next) || next.operand.index != tuple->index + tuple->width ||
            next.operand.width != 1 || tuple->width == 32)
            ASM_FAIL(s, at, "expected the next register in order");
        tuple->width++;
    }
    asm_expect(s, ']');
    return true;
}

static unsigned take_small_number(const AsmScanner *s, const char **at)
{
    unsigned number = 0;
    const char *start = *at;
    for (; *at < s->end && asm_is_digit(**at) && number < REG_COUNT; (*at)++)
        number = number * 10 + digit_value(**at);
    return *at > start ? number : REG_COUNT;
}

static bool take_byte(const AsmScanner *s, const char **at, char byte)
{
    if (*at == s->end || **at != byte)
        return false;
    (*at)++;
    return true;
}

AsmRegister asm_plain_register(const AsmScanner *s)
{
    AsmScanner copy = *s;
    String word = asm_peek_word(&copy);
    AsmRegister found = {{OPERAND_NONE}};
    if (!word.length || find_special(word, &found.operand) || !strchr("sva", word.bytes[0]))
        return found;
    Register run = word.bytes[0] == 's' ? REG_SGPR0 : REG_VGPR0;
    if (word.bytes[0] == 'a')
        run = REG_AGPR0;
    const char *at = word.bytes + 1;
    bool has_brackets = take_byte(s, &at, '[');
    unsigned first = take_small_number(s, &at);
    unsigned last = has_brackets && take_byte(s, &at, ':') ? take_small_number(s, &at) : first;
    bool ends = has_brackets ? take_byte(s, &at, ']') : at == s->end || *at == '.' || !asm_is_word_byte(*at);
    if (!ends || last < first || last - first >= 32 || last >= register_info(run)->count)
        return found;
    found.operand = operand_physical(run + first, last - first + 1);
    return found;
}

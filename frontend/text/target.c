/* Parsing the triple and the data layout. Types are always laid out as on amdgcn, so IR that was made for
 * another target or layout is refused. */
#include "frontend/text/parser.h"

#include "ir/fat_pointer.h"

static uint64_t take_number(String *text)
{
    uint64_t number = 0;
    lexer_decimal(string_take_field(text, ':'), &number);
    return number;
}

/* An entry is a letter and numbers: "p3:32:32" gives the size and alignment of pointers to LDS, and "i64:64"
 * the alignment of a type. Other entries do not change where anything lies in memory. */
static bool agrees_with_amdgcn(Parser *p, String entry)
{
    char letter = entry.bytes[0];
    if (letter != 'p' && letter != 'i' && letter != 'f' && letter != 'v' && letter != 'a')
        return letter != 'E'; /* big-endian */
    String numbers = string_after(entry, 1);
    uint64_t subject = take_number(&numbers);
    uint64_t bits = take_number(&numbers);
    if (letter == 'p') {
        if (!parser_has_address_space(subject))
            return true;
        if (ir_space_is_fat((AddressSpace)subject)) /* making their type would switch their pass on */
            return bits == (subject == SPACE_BUFFER_FAT ? 160 : 192) && take_number(&numbers) == 256;
        uint32_t wanted = ir_type_pointer(p->module, (AddressSpace)subject)->bits;
        return bits == wanted && take_number(&numbers) == wanted;
    }
    if (letter == 'a')
        return bits <= 8;
    if (letter == 'i' && subject > 64)
        return bits == 64;
    bool is_rounded_up = bits_is_power_of_two(bits) && bits >= subject && (bits == 8 || bits / 2 < subject);
    return is_rounded_up;
}

static void check_data_layout(Parser *p, const Token *layout)
{
    for (String rest = layout->text; rest.length;) {
        String entry = string_take_field(&rest, '-');
        if (entry.length && !agrees_with_amdgcn(p, entry))
            diag_fail(p->c, DIAG_UNSUPPORTED, layout->location,
                      "the entry '%.*s' of this data layout, which is not amdgcn's", STRING_ARGUMENTS(entry));
    }
}

static void check_triple(Parser *p, const Token *triple)
{
    if (triple->text.length && !string_starts_with(triple->text, STRING("amdgcn")))
        diag_fail(p->c, DIAG_UNSUPPORTED, triple->location,
                  "this IR is for the target '%.*s', not for an AMD GPU; make it with clang "
                  "--target=amdgcn-amd-amdhsa, or with --cuda-device-only for HIP",
                  STRING_ARGUMENTS(triple->text));
}

/* The triple is checked at once, before some construct of another target gives a less helpful message. The
 * layout comes before it in a file, and so waits for parser_check_target. */
void parse_target(Parser *p)
{
    Lexer *lexer = &p->lexer;
    bool is_layout = lexer_accept_word(lexer, "datalayout");
    if (!is_layout && !lexer_accept_word(lexer, "triple"))
        lexer_fail_expected(lexer, "'triple' or 'datalayout'");
    lexer_expect(lexer, '=');
    Token value = lexer_take(lexer, TOKEN_STRING, "a string");
    if (is_layout) {
        p->data_layout = value;
        return;
    }
    check_triple(p, &value);
    p->module->triple = value.text;
    p->module->triple_location = value.location;
}

void parser_check_target(Parser *p)
{
    check_data_layout(p, &p->data_layout);
}

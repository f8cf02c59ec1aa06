/* Reading an annotation against its row in ir/annotations.def: its name, and the syntax of what follows.
 * Whatever the table refuses, or does not know, is stopped here. Other files store what is obeyed. */
#include "frontend/text/parser.h"

/* ---- Names ---- */

static const IrAnnotation *search_table(Parser *p, IrPlace place, String name, Location location)
{
    const IrAnnotation *row = ir_find_annotation(place, name);
    if (row && row->field == IR_REFUSED)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "'%s': %s", row->name, row->refusal);
    if (!row && (string_starts_with(name, STRING("amdgpu-")) || string_starts_with(name, STRING("amdgpu."))))
        diag_fail(p->c, DIAG_UNSUPPORTED, location,
                  "'%.*s' is not known in this place, and ignoring it could give wrong code",
                  STRING_ARGUMENTS(name));
    return row;
}

/* A few names make up most searches, so the answers are remembered. */
const IrAnnotation *parser_find_annotation(Parser *p, IrPlace place, const Token *name)
{
    String text = name->text;
    uint64_t key = name->head + text.length * IR_PLACE_COUNT + place;
    RecentAnnotation *recent = &p->recent_annotations[lexer_hash(key, ANNOTATION_CACHE_BITS)];
    bool is_known = recent->head == name->head && recent->place == place &&
                    recent->name.length == text.length &&
                    (text.length <= sizeof name->head || string_equal(recent->name, text));
    if (!is_known)
        *recent = (RecentAnnotation){text, name->head, place, search_table(p, place, text, name->location)};
    return recent->row;
}

const IrAnnotation *parser_accept_keyword(Parser *p, IrPlace place)
{
    const Token *token = &p->lexer.token;
    if (token->kind != TOKEN_WORD)
        return NULL;
    const IrAnnotation *row = parser_find_annotation(p, place, token);
    if (row)
        lexer_next(&p->lexer);
    return row;
}

/* ---- What follows a keyword ---- */

uint32_t parse_alignment(Parser *p)
{
    Location location = p->lexer.token.location;
    uint64_t align = lexer_unsigned(&p->lexer, UINT64_C(1) << 32, "an alignment");
    if (!bits_is_power_of_two(align))
        diag_fail(p->c, DIAG_INVALID, location, "an alignment must be a power of two");
    /* On an access it is a promise, and a lesser one is true too. */
    return (uint32_t)MIN(align, LIMIT_ALIGNMENT);
}

static uint32_t parse_enclosed_alignment(Parser *p)
{
    bool is_bracketed = !lexer_accept(&p->lexer, '=') && lexer_accept(&p->lexer, '(');
    uint32_t align = parse_alignment(p);
    if (is_bracketed)
        lexer_expect(&p->lexer, ')');
    return align;
}

/* The words that attributes have in their brackets. Those of nofpclass stand for bits of llvm.is.fpclass. */
enum { WRITES = 1 };
/* clang-format off */
static const struct {
    Word attribute;
    Word word;
    uint16_t bits;
} list_words[] = {
    {"captures", "none"}, {"captures", "address"}, {"captures", "address_is_null"}, {"captures", "provenance"},
    {"captures", "read_provenance"}, {"captures", "ret"},
    {"memory", "none"}, {"memory", "read"}, {"memory", "write", WRITES}, {"memory", "readwrite", WRITES},
    {"memory", "argmem"}, {"memory", "inaccessiblemem"}, {"memory", "errnomem"}, {"memory", "target_mem0"},
    {"memory", "target_mem1"},
    {"nofpclass", "nan", 0x003},  {"nofpclass", "snan", 0x001},  {"nofpclass", "qnan", 0x002},
    {"nofpclass", "inf", 0x204},  {"nofpclass", "ninf", 0x004},  {"nofpclass", "pinf", 0x200},
    {"nofpclass", "norm", 0x108}, {"nofpclass", "nnorm", 0x008}, {"nofpclass", "pnorm", 0x100},
    {"nofpclass", "sub", 0x090},  {"nofpclass", "nsub", 0x010},  {"nofpclass", "psub", 0x080},
    {"nofpclass", "zero", 0x060}, {"nofpclass", "nzero", 0x020}, {"nofpclass", "pzero", 0x040},
    {"nofpclass", "all", 0x3ff},
    {"uwtable", "sync"}, {"uwtable", "async"},
};
/* clang-format on */

static uint16_t parse_list_word(Parser *p, const IrAnnotation *row)
{
    const Token *token = &p->lexer.token;
    for (size_t i = 0; i < COUNT_OF(list_words); i++) {
        if (word_is(list_words[i].word, token) && strcmp(list_words[i].attribute, row->name) == 0) {
            lexer_next(&p->lexer);
            return list_words[i].bits;
        }
    }
    lexer_fail_expected(&p->lexer, "a value of this attribute, or ')'");
}

/* Gives the bits of the list's words and numbers together, which is the number itself if it is alone. */
static uint64_t parse_list(Parser *p, const IrAnnotation *row)
{
    Lexer *lexer = &p->lexer;
    uint64_t bits = 0;
    lexer_expect(lexer, '(');
    for (size_t depth = 1; depth;) {
        if (lexer_accept(lexer, '('))
            depth++;
        else if (lexer_accept(lexer, ')'))
            depth--;
        else if (lexer->token.kind == TOKEN_NUMBER)
            bits |= (uint64_t)parse_number(p, p->module->i64);
        else if (lexer->token.kind == TOKEN_STRING && strcmp(row->name, "allockind") == 0)
            lexer_next(lexer);
        else if (!lexer_accept(lexer, ',') && !lexer_accept(lexer, ':'))
            bits |= parse_list_word(p, row);
    }
    return bits;
}

static void parse_range(Parser *p, KeywordValue *value)
{
    lexer_expect(&p->lexer, '(');
    value->type = parse_type(p);
    value->range.low = parse_number(p, value->type);
    lexer_expect(&p->lexer, ',');
    value->range.high = parse_number(p, value->type);
    lexer_expect(&p->lexer, ')');
}

void parse_keyword_value(Parser *p, const IrAnnotation *row, KeywordValue *value)
{
    Lexer *lexer = &p->lexer;
    value->number = 0;
    switch (row->syntax) {
    case IR_SYNTAX_NONE: break;
    case IR_SYNTAX_STRING: value->text = lexer_take(lexer, TOKEN_STRING, "a string").text; break;
    case IR_SYNTAX_ALIGNMENT:
    case IR_SYNTAX_STACK_ALIGNMENT: value->number = parse_enclosed_alignment(p); break;
    case IR_SYNTAX_RANGE: parse_range(p, value); break;
    case IR_SYNTAX_LIST: value->number = parse_list(p, row); break;
    case IR_SYNTAX_OPTIONAL_LIST:
        if (lexer->token.kind == '(')
            value->number = parse_list(p, row);
        break;
    case IR_SYNTAX_TYPE:
        lexer_expect(lexer, '(');
        value->type = parse_type(p);
        lexer_expect(lexer, ')');
        break;
    default: parser_fail_row(p, row);
    }
}

/* ---- The values of strings ---- */

/* Takes what comes before the next comma, without the spaces around it. */
static String take_item(String *list)
{
    String item = string_take_field(list, ',');
    while (item.length && item.bytes[0] == ' ')
        item = string_after(item, 1);
    while (item.length && item.bytes[item.length - 1] == ' ')
        item.length--;
    return item;
}

/* As in C, a prefix gives the base. */
static bool read_number(String text, uint32_t *number)
{
    int base = 10;
    if (text.length > 2 && text.bytes[0] == '0' && (text.bytes[1] | 0x20) == 'x') {
        base = 16;
        text = string_after(text, 2);
    } else if (text.length > 1 && text.bytes[0] == '0') {
        base = 8;
    }
    Uint128 wide;
    if (text.length > 32 || !number_from_digits(text, base, &wide) || wide > UINT32_MAX)
        return false;
    *number = (uint32_t)wide;
    return true;
}

static bool read_numbers(Attribute *attribute, uint32_t least, uint32_t most)
{
    for (String rest = attribute->text; rest.length; attribute->count++)
        if (attribute->count == most || !read_number(take_item(&rest), &attribute->numbers[attribute->count]))
            return false;
    return attribute->count >= least;
}

/* The value is "results,operands", or one mode for both. A flushed result may always stay as it is, so
 * positive-zero, which the hardware lacks, matters only for operands. */
static bool read_denormals(Attribute *attribute)
{
    String rest = attribute->text;
    if (!rest.length)
        return true;
    String results = take_item(&rest);
    String operands = rest.length ? take_item(&rest) : results;
    if (!results.length || string_equal(results, STRING("positive-zero")))
        results = STRING("ieee");
    int result_mode = WORD_FIND(results, ir_denormal_words);
    int operand_mode = WORD_FIND(operands, ir_denormal_words);
    attribute->numbers[attribute->count++] = (uint32_t)result_mode;
    attribute->numbers[attribute->count++] = (uint32_t)operand_mode;
    return result_mode >= 0 && operand_mode >= 0 && !rest.length;
}

static bool read_boolean(Attribute *attribute)
{
    if (string_equal(attribute->text, STRING("true")))
        attribute->numbers[0] = IR_ON;
    else if (string_equal(attribute->text, STRING("false")))
        attribute->numbers[0] = IR_OFF;
    return attribute->numbers[0] != IR_UNSTATED || !attribute->text.length;
}

static bool read_string_value(Parser *p, Attribute *attribute)
{
    switch (attribute->row->syntax) {
    case IR_SYNTAX_ANY: return true;
    case IR_SYNTAX_NONE: return !attribute->text.length || string_equal(attribute->text, STRING("true"));
    case IR_SYNTAX_BOOLEAN: return read_boolean(attribute);
    case IR_SYNTAX_ZERO: return read_numbers(attribute, 1, 1) && attribute->numbers[0] == 0;
    case IR_SYNTAX_ONE: return read_numbers(attribute, 1, 1);
    case IR_SYNTAX_ONE_OR_TWO: return read_numbers(attribute, 1, 2);
    case IR_SYNTAX_TWO: return read_numbers(attribute, 2, 2);
    case IR_SYNTAX_THREE: return read_numbers(attribute, 3, 3);
    case IR_SYNTAX_DENORMALS: return read_denormals(attribute);
    default: parser_fail_row(p, attribute->row);
    }
}

Attribute parse_string_attribute(Parser *p, IrPlace place)
{
    Token name = lexer_take(&p->lexer, TOKEN_STRING, "an attribute");
    Attribute attribute = {parser_find_annotation(p, place, &name)};
    if (lexer_accept(&p->lexer, '='))
        attribute.text = lexer_take(&p->lexer, TOKEN_STRING, "an attribute's value in quotes").text;
    if (attribute.row && !read_string_value(p, &attribute))
        diag_fail(p->c, DIAG_UNSUPPORTED, name.location, "the value '%.*s' of '%s', which takes %s",
                  STRING_ARGUMENTS(attribute.text), attribute.row->name,
                  ir_syntax_description(attribute.row->syntax));
    return attribute;
}

void parser_fail_row(Parser *p, const IrAnnotation *row)
{
    diag_fail(p->c, DIAG_INTERNAL, p->lexer.token.location, "the parser has no case for '%s'", row->name);
}

/* A reader of YAML, by recursive descent to a fixed depth. */
#include "support/yaml.h"

#include "support/bits.h"
#include "support/located_text.h"

enum { MAX_DEPTH = 16 };

typedef struct {
    Context *context;
    const char *start, *at, *end;
    const char *line; /* where the one that holds `at` starts */
    Location first;   /* of `start` */
    bool is_mir;
} Reader;

static Location here(const Reader *r)
{
    return r->first + (Location)(r->at - r->start);
}

static _Noreturn void fail(const Reader *r, const char *message)
{
    diag_fail(r->context, DIAG_INVALID, here(r), "%s", message);
}

/* The file ends with as many newlines as anyone asks for. */
static char peek(const Reader *r, ptrdiff_t ahead)
{
    return (char)(r->end - r->at > ahead && r->at[ahead] != '\r' ? r->at[ahead] : '\n');
}

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n';
}

static long column(const Reader *r)
{
    return r->at - r->line;
}

static void skip_line(Reader *r)
{
    while (peek(r, 0) != '\n')
        r->at++;
}

static void skip_space(Reader *r)
{
    while (r->at < r->end && (is_space(peek(r, 0)) || *r->at == '#')) {
        if (*r->at == '#')
            skip_line(r);
        else if (peek(r, 0) == '\n')
            r->line = ++r->at;
        else
            r->at++;
    }
}

static bool at_document_edge(const Reader *r)
{
    char mark = peek(r, 0);
    return r->at == r->end || (column(r) == 0 && (mark == '-' || mark == '.') && peek(r, 1) == mark &&
                               peek(r, 2) == mark && is_space(peek(r, 3)));
}

static bool at_mark(const Reader *r, char mark)
{
    return peek(r, 0) == mark && is_space(peek(r, 1));
}

static Yaml *new_node(Reader *r, YamlKind kind)
{
    Yaml *node = ARENA_NEW(&r->context->module, Yaml);
    *node = (Yaml){kind, here(r), {r->at, 0}};
    return node;
}

static void put_utf8(Text *text, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text_char(text, (char)(leads[more] | code >> 6 * more));
    while (more--)
        text_char(text, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

/* Goes from the letter to the last digit. */
static uint32_t read_code(Reader *r, unsigned digits)
{
    uint32_t code = 0;
    for (; digits; digits--, r->at++) {
        if (digit_value(peek(r, 1)) == NO_DIGIT)
            fail(r, "unknown escape; write a byte as \\x0A");
        code = code * 16 + digit_value(peek(r, 1));
    }
    return code;
}

/* Goes from the backslash to the escape's last byte. */
static void read_escape(Reader *r, Text *text)
{
    static const char escapes[][2] = {{'"', '"'},  {'\\', '\\'}, {'/', '/'},  {'n', '\n'},
                                      {'t', '\t'}, {'r', '\r'},  {'0', '\0'}, {'a', '\a'},
                                      {'b', '\b'}, {'v', '\v'},  {'f', '\f'}, {'e', 0x1b}};
    char letter = peek(r, 1);
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        if (letter == escapes[i][0]) {
            text_char(text, escapes[i][1]);
            r->at++;
            return;
        }
    }
    if (letter != 'x' && letter != 'u' && letter != 'U')
        fail(r, "unknown escape; write a byte as \\x0A");
    r->at++;
    if (letter == 'x')
        text_char(text, (char)read_code(r, 2));
    else
        put_utf8(text, read_code(r, letter == 'u' ? 4 : 8));
}

static String read_quoted(Reader *r)
{
    Text text = {.arena = &r->context->module};
    char quote = *r->at++;
    for (;; r->at++) {
        char byte = peek(r, 0);
        if (byte == '\n')
            fail(r, "the closing quote is missing");
        if (byte == quote && !(quote == '\'' && peek(r, 1) == quote))
            break;
        if (byte == '\\' && quote == '"') {
            read_escape(r, &text);
            continue;
        }
        if (byte == quote) /* which is written twice */
            r->at++;
        text_char(&text, byte);
    }
    r->at++;
    return (String){text_terminated(&text), text.length};
}

static bool accept_string_tag(Reader *r)
{
    const String tag = STRING("!str ");
    if (!string_starts_with((String){r->at, (size_t)(r->end - r->at)}, tag))
        return false;
    for (r->at += tag.length; peek(r, 0) == ' ';)
        r->at++;
    return true;
}

static Yaml *read_scalar(Reader *r, bool in_brackets)
{
    bool is_string = accept_string_tag(r);
    Yaml *node = new_node(r, YAML_SCALAR);
    node->is_string = is_string;
    if (peek(r, 0) == '"' || peek(r, 0) == '\'') {
        node->text = read_quoted(r);
        return node;
    }
    for (; peek(r, 0) != '\n' && !at_mark(r, ':') && !(is_space(*r->at) && peek(r, 1) == '#'); r->at++) {
        if (in_brackets && (*r->at == ',' || *r->at == ']' || *r->at == '}'))
            break;
        if (!is_space(*r->at))
            node->text.length = (size_t)(r->at + 1 - node->text.bytes);
    }
    return node;
}

/* All the lines up to the next that is not indented. */
static Yaml *read_block(Reader *r)
{
    skip_line(r);
    Yaml *node = new_node(r, YAML_BLOCK);
    while (r->at < r->end && is_space(peek(r, 0))) {
        r->line = ++r->at;
        if (peek(r, 0) == ' ' || peek(r, 0) == '\t' || peek(r, 0) == ';')
            skip_line(r);
    }
    node->text.length = (size_t)(r->at - node->text.bytes);
    return node;
}

static Yaml *read_value(Reader *r, long least_column, unsigned depth);

static Yaml *read_entry(Reader *r, long key_column, unsigned depth) /* NOLINT(misc-no-recursion) */
{
    const char *start = r->at;
    Yaml *key = read_scalar(r, key_column < 0);
    if (peek(r, 0) != ':') {
        r->at = start;
        fail(r, "expected 'key: value'");
    }
    r->at++;
    Yaml *value = read_value(r, key_column < 0 ? key_column : key_column + 1, depth);
    value->key = key->text;
    value->key_location = key->location;
    return value;
}

static Yaml *read_bracketed(Reader *r, unsigned depth) /* NOLINT(misc-no-recursion) */
{
    char close = *r->at == '[' ? ']' : '}';
    Yaml *node = new_node(r, close == ']' ? YAML_LIST : YAML_MAP);
    Yaml **last = &node->first;
    for (r->at++, skip_space(r); peek(r, 0) != close; last = &(*last)->next) {
        *last = close == ']' ? read_value(r, -1, depth) : read_entry(r, -1, depth);
        skip_space(r);
        if (peek(r, 0) != ',' && peek(r, 0) != close)
            fail(r, close == ']' ? "expected ',' or ']'" : "expected ',' or '}'");
        if (*r->at == ',')
            r->at++;
        skip_space(r);
    }
    r->at++;
    return node;
}

static Yaml *read_indented(Reader *r, YamlKind kind, unsigned depth) /* NOLINT(misc-no-recursion) */
{
    Yaml *node = new_node(r, kind);
    Yaml **last = &node->first;
    for (long own = column(r); !at_document_edge(r) && column(r) >= own; last = &(*last)->next) {
        if (column(r) > own)
            fail(r, "this does not line up with the lines above");
        if (kind == YAML_LIST && !at_mark(r, '-'))
            break;
        if (kind == YAML_LIST) {
            r->at++;
            *last = read_value(r, own + 2, depth);
        } else {
            *last = read_entry(r, own, depth);
        }
        skip_space(r);
    }
    return node;
}

/* `least_column` is how far a value on a later line must be indented; it is negative within brackets. */
static Yaml *read_value(Reader *r, long least_column, unsigned depth) /* NOLINT(misc-no-recursion) */
{
    if (depth++ == MAX_DEPTH)
        fail(r, r->is_mir ? "this is nested more deeply than anything in a MIR file"
                          : "this is nested too deeply");
    Reader before = *r;
    skip_space(r);
    bool is_list = least_column >= 0 && at_mark(r, '-');
    if (at_document_edge(r) || (r->line != before.line && column(r) + is_list < least_column)) {
        *r = before;
        return new_node(r, YAML_SCALAR);
    }
    if (*r->at == '[' || *r->at == '{')
        return read_bracketed(r, depth);
    if (*r->at == '|' && least_column >= 0)
        return read_block(r);
    if (is_list)
        return read_indented(r, YAML_LIST, depth);
    const char *start = r->at;
    Yaml *scalar = read_scalar(r, least_column < 0);
    if (least_column < 0 || !at_mark(r, ':'))
        return scalar;
    r->at = start;
    return read_indented(r, YAML_MAP, depth);
}

static Yaml *read_documents(Reader *r)
{
    Yaml *documents = new_node(r, YAML_LIST);
    Yaml **last = &documents->first;
    for (skip_space(r); r->at < r->end; skip_space(r)) {
        if (at_document_edge(r)) {
            r->at += 3;
            continue;
        }
        *last = read_value(r, 0, 0);
        if (r->is_mir && ((*last)->kind == YAML_SCALAR || (*last)->kind == YAML_LIST))
            diag_fail(r->context, DIAG_INVALID, (*last)->location,
                      "expected MIR: a document of keys such as 'name:' and 'body:'");
        last = &(*last)->next;
        skip_space(r);
        if (!at_document_edge(r))
            fail(r, "this does not line up with the lines above");
    }
    return documents;
}

Yaml *yaml_parse(Context *c, String source)
{
    Reader r = {c, source.bytes, source.bytes, source.bytes + source.length, .first = 1, .is_mir = true};
    String byte_order_mark = STRING("\xef\xbb\xbf");
    if (string_starts_with(source, byte_order_mark))
        r.at += byte_order_mark.length;
    r.line = r.at;
    if (memchr(source.bytes, 0, MIN(source.length, 8)))
        fail(&r, "this is UTF-16 or binary data; save MIR as UTF-8");
    return read_documents(&r);
}

Yaml *yaml_parse_part(Context *c, String text, Location start)
{
    Reader r = {c, text.bytes, text.bytes, text.bytes + text.length, text.bytes, start};
    return read_documents(&r);
}

const Yaml *yaml_find(const Yaml *map, const char *key)
{
    YAML_EACH (entry, map)
        if (string_equal(entry->key, string_from(key)))
            return entry;
    return NULL;
}

/* The part of MessagePack that metadata uses: no floats, blobs or nil. */
#include "object/message_pack.h"

#include "support/array.h"
#include "support/bits.h"

#include <strings.h>

/* A small value is added to `small`. Others follow a tag, in as many bytes as the tag's column says. */
typedef struct {
    uint8_t small;
    uint8_t small_limit;
    uint8_t tags[4]; /* for 1, 2, 4 and 8 bytes */
} Form;

/* clang-format off */
static const Form forms[] = {
    [PACK_NUMBER]   = {0x00, 128, {0xcc, 0xcd, 0xce, 0xcf}},
    [PACK_NEGATIVE] = {0xe0, 32,  {0xd0, 0xd1, 0xd2, 0xd3}},
    [PACK_BOOLEAN]  = {0xc2, 2,   {0}},
    [PACK_STRING]   = {0xa0, 32,  {0xd9, 0xda, 0xdb}},
    [PACK_ARRAY]    = {0x90, 16,  {0,    0xdc, 0xdd}},
    [PACK_MAP]      = {0x80, 16,  {0,    0xde, 0xdf}},
};
/* clang-format on */

static inline void put(Text *out, PackKind kind, uint64_t value)
{
    const Form *form = &forms[kind];
    if (value < form->small_limit) {
        text_char(out, (char)(form->small + value));
        return;
    }
    unsigned column = 0;
    while (!form->tags[column] || bits_length(value) > 8U << column)
        column++;
    text_char(out, (char)form->tags[column]);
    for (unsigned byte = 1U << column; byte--;)
        text_char(out, (char)(value >> 8 * byte));
}

void pack_number(Text *out, uint64_t number)
{
    put(out, PACK_NUMBER, number);
}

void pack_boolean(Text *out, bool truth)
{
    put(out, PACK_BOOLEAN, truth);
}

void pack_string(Text *out, String string)
{
    put(out, PACK_STRING, string.length);
    text_string(out, string);
}

void pack_open(Text *out, PackKind container, uint32_t count)
{
    put(out, container, count);
}

/* The first byte is enough for the count of most maps. */
PackMap pack_begin_map(Text *out)
{
    pack_open(out, PACK_MAP, 0);
    return (PackMap){out, out->length - 1, 0};
}

Text *pack_key(PackMap *map, String key)
{
    map->count++;
    pack_string(map->out, key);
    return map->out;
}

void pack_end_map(const PackMap *map)
{
    Text *out = map->out;
    size_t end = out->length;
    char head[8];
    pack_open(out, PACK_MAP, map->count);
    size_t head_size = out->length - end;
    memcpy(head, out->bytes + end, head_size);
    if (head_size > 1)
        memmove(out->bytes + map->start + head_size, out->bytes + map->start + 1, end - map->start - 1);
    memcpy(out->bytes + map->start, head, head_size);
    out->length--;
}

static void put_negative(Text *out, int64_t number)
{
    const Form *form = &forms[PACK_NEGATIVE];
    if (number >= -(int64_t)form->small_limit) {
        text_char(out, (char)number);
        return;
    }
    unsigned column = 0;
    while (bits_sign_extend((uint64_t)number, 8U << column) != number)
        column++;
    text_char(out, (char)form->tags[column]);
    for (unsigned byte = 1U << column; byte--;)
        text_char(out, (char)((uint64_t)number >> 8 * byte));
}

void pack_item(Text *out, PackItem item)
{
    if (item.kind == PACK_NEGATIVE)
        put_negative(out, (int64_t)item.number);
    else if (item.kind == PACK_STRING)
        pack_string(out, item.string);
    else
        put(out, item.kind, item.number);
}

/* ---- Reading ---- */

/* The item's kind, and how many bytes of value follow the tag. */
static PackKind classify(unsigned tag, unsigned *size)
{
    for (PackKind kind = PACK_NUMBER; kind <= PACK_MAP; kind++)
        if (tag - forms[kind].small < forms[kind].small_limit)
            return kind;
    for (PackKind kind = PACK_NUMBER; kind <= PACK_MAP; kind++) {
        for (unsigned column = 0; column < COUNT_OF(forms[kind].tags); column++) {
            *size = 1U << column;
            if (tag == forms[kind].tags[column])
                return kind;
        }
    }
    return PACK_INVALID;
}

PackItem pack_take(String *rest)
{
    String given = *rest;
    const uint8_t *bytes = (const uint8_t *)given.bytes;
    size_t letters = given.length ? bytes[0] - (size_t)forms[PACK_STRING].small : 0;
    if (letters < MIN(forms[PACK_STRING].small_limit, given.length)) { /* most items are short strings */
        *rest = (String){given.bytes + 1 + letters, given.length - 1 - letters};
        return (PackItem){PACK_STRING, letters, {given.bytes + 1, letters}};
    }
    unsigned size = 0;
    PackKind kind = given.length ? classify(bytes[0], &size) : PACK_INVALID;
    rest->length = 0;
    if (kind == PACK_INVALID || size >= given.length)
        return (PackItem){PACK_INVALID};
    uint64_t value = size ? 0 : (uint64_t)(bytes[0] - forms[kind].small);
    for (unsigned i = 1; i <= size; i++)
        value = value << 8 | bytes[i];
    if (kind == PACK_NEGATIVE)
        value = size ? (uint64_t)bits_sign_extend(value, 8 * size) : value - forms[kind].small_limit;
    if (kind == PACK_NEGATIVE && (int64_t)value >= 0) /* a signed form may hold any number */
        kind = PACK_NUMBER;
    size_t left = given.length - 1 - size;
    size_t length = kind == PACK_STRING ? value : 0;
    if (kind >= PACK_STRING && value > left) /* an element takes at least a byte too */
        return (PackItem){PACK_INVALID};
    *rest = (String){given.bytes + 1 + size + length, left - length};
    return (PackItem){kind, value, {given.bytes + 1 + size, length}};
}

void pack_skip(String *rest)
{
    for (uint64_t wanted = 1; wanted && rest->length; wanted--) {
        PackItem item = pack_take(rest);
        if (item.kind == PACK_MAP)
            wanted += 2 * item.number;
        else if (item.kind == PACK_ARRAY)
            wanted += item.number;
    }
}

String pack_find(String map, const char *key)
{
    PackItem head = pack_take(&map);
    for (uint64_t i = 0; head.kind == PACK_MAP && i < head.number; i++) {
        if (string_equal(pack_take(&map).string, string_from(key)))
            return map;
        pack_skip(&map);
    }
    return (String){0};
}

uint64_t pack_number_at(String value)
{
    PackItem item = pack_take(&value);
    return item.kind == PACK_NUMBER || item.kind == PACK_BOOLEAN ? item.number : 0;
}

/* ---- YAML ---- */

static bool is_letter(char byte)
{
    return (unsigned)((byte | 0x20) - 'a') < 26 || byte == '_';
}

/* Whether the assembler would read it as this string, and not as a number, a truth or markup. */
static bool is_plain(String string)
{
    static const char words[][9] = {"y",   "n",   "no",   "on",   "yes",   "off",
                                    "inf", "nan", "true", "null", "false", "infinity"};
    size_t first = string.length > 1 && string.bytes[0] == '.';
    if (string_starts_with(string, STRING(".end_"))) /* as a key, it could end the directive */
        return false;
    if (!string.length || !is_letter(string.bytes[first]))
        return false;
    __extension__ static const bool in_word[256] = {['-'] = 1,         ['.'] = 1, ['0' ... '9'] = 1,
                                                    ['A' ... 'Z'] = 1, ['_'] = 1, ['a' ... 'z'] = 1};
    for (size_t i = first + 1; i < string.length; i++)
        if (!in_word[(uint8_t)string.bytes[i]])
            return false;
    for (size_t i = 0; !first && string.length < sizeof *words && i < COUNT_OF(words); i++)
        if (words[i][0] == (string.bytes[0] | 0x20) && !words[i][string.length] &&
            !strncasecmp(words[i], string.bytes, string.length))
            return false;
    return true;
}

/* The length of the character that the text starts with, or 0 if that is not UTF-8. */
static size_t decode_utf8(String text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    size_t length = 8 - bits_length((uint8_t)~bytes[0]);
    if (length < 2 || length > 4 || length > text.length)
        return 0;
    *code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code >= least[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

static bool print_string(Text *out, String string, bool is_key)
{
    if (is_plain(string)) {
        text_string(out, string);
        return true;
    }
    /* A key can have no tag, so the assembler would take "12" or "true" for what it looks like. */
    if (is_key)
        return false;
    text_put(out, "!str \"");
    for (size_t i = 0, length; i < string.length; i += length) {
        uint32_t code = (uint8_t)string.bytes[i];
        length = code < 0x80 ? 1 : decode_utf8((String){string.bytes + i, string.length - i}, &code);
        if (!length) /* YAML has no escape for a lone byte */
            return false;
        /* The assembler splits the text at comments and line ends before it reads it as YAML. */
        if (length > 1)
            text_format(out, "\\U%08x", code);
        else if (code < ' ' || code == 0x7f || code == '"' || code == '\\' || code == ';' || code == '/')
            text_format(out, "\\x%02x", code);
        else
            text_char(out, (char)code);
    }
    text_char(out, '"');
    return true;
}

static inline bool print_scalar(Text *out, PackItem item, bool is_key)
{
    switch (item.kind) {
    case PACK_NUMBER: text_unsigned(out, item.number); break;
    case PACK_NEGATIVE: text_signed(out, (int64_t)item.number); break;
    case PACK_BOOLEAN: text_put(out, item.number ? "true" : "false"); break;
    case PACK_STRING: return print_string(out, item.string, is_key);
    case PACK_ARRAY:
    case PACK_MAP: text_put(out, item.kind == PACK_MAP ? "{}" : "[]"); return !item.number;
    case PACK_INVALID: return false;
    }
    return true;
}

/* The first element goes on the current line if `continues`, as it does after an array's dash. */
static bool print_elements(Text *out, String *rest, PackItem container, unsigned depth, bool continues)
{
    static const char spaces[2 * PACK_MAX_DEPTH] = "                               ";
    for (uint64_t i = 0; i < container.number; i++) {
        memcpy(text_reserve(out, sizeof spaces), spaces, sizeof spaces);
        if (i > 0 || !continues)
            out->length += 2 * depth;
        bool is_map = container.kind == PACK_MAP;
        if (is_map && !print_scalar(out, pack_take(rest), true))
            return false;
        PackItem item = pack_take(rest);
        bool nests = item.kind >= PACK_ARRAY && item.number;
        if (is_map)
            text_bytes(out, nests ? ":\n" : ": ", 2);
        else
            text_bytes(out, "- ", 2);
        if (nests && (depth + 1 == PACK_MAX_DEPTH || !print_elements(out, rest, item, depth + 1, !is_map)))
            return false;
        if (!nests && !print_scalar(out, item, false))
            return false;
        if (!nests)
            text_char(out, '\n');
    }
    return true;
}

bool pack_print_yaml(Text *out, String document)
{
    size_t start = out->length;
    PackItem root = pack_take(&document);
    text_put(out, "---\n");
    bool printed = root.kind == PACK_MAP && print_elements(out, &document, root, 0, false);
    text_put(out, "...\n");
    out->length = printed ? out->length : start;
    return printed;
}

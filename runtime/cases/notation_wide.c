/* Wide integers in CASE lines. One is spelled as a single number, though it has a leaf for each word. */
#include "runtime/cases/notation_wide.h"

#include <ctype.h>

static unsigned words_in(unsigned width)
{
    return (width + 31) / 32;
}

static unsigned word_width(unsigned width, unsigned index)
{
    return MIN(width - 32 * index, 32);
}

/* ---- Reading ---- */

static void negate(uint32_t *words, unsigned count)
{
    bool carry = true;
    for (unsigned i = 0; i < count; i++) {
        words[i] = ~words[i] + carry;
        carry = carry && words[i] == 0;
    }
}

static bool bit_at(const uint32_t *words, unsigned index)
{
    return words[index / 32] >> index % 32 & 1;
}

/* Gives one word more than the width needs. */
static uint32_t *read_size(Reader *r, unsigned width, const char *what)
{
    reader_at_end(r);
    Reader start = *r;
    bool is_hex =
        reader_digit(r, 0, 1) == 0 && reader_digit(r, 2, 16) >= 0 && tolower((unsigned char)r->at[1]) == 'x';
    int base = is_hex ? 16 : 10;
    if (reader_digit(r, 0, 10) < 0)
        reader_fail(r, "expected %s", what);
    unsigned count = width / 32 + 2;
    uint32_t *words = ARENA_ARRAY(r->arena, uint32_t, count);
    for (r->at += is_hex ? 2 : 0; reader_digit(r, 0, base) >= 0; r->at++) {
        uint64_t carry = (uint64_t)reader_digit(r, 0, base);
        for (unsigned i = 0; i < count; i++, carry >>= 32) {
            carry += (uint64_t)words[i] * (unsigned)base;
            words[i] = (uint32_t)carry;
        }
        if (words[count - 1] || words[count - 2] >> width % 32)
            reader_fail(&start, "this number does not fit in %u bits", width);
    }
    return words;
}

static const uint32_t *read_number(Reader *r, unsigned width)
{
    Reader start = *r;
    bool is_negative = reader_take(r, "-");
    uint32_t *words = read_size(r, width, "a number");
    if (is_negative) {
        negate(words, width / 32 + 1);
        if (bit_at(words, width) != bit_at(words, width - 1))
            reader_fail(&start, "this number does not fit in %u bits", width);
    }
    return words;
}

void notation_read_wide(Reader *r, unsigned width, Scalar *leaves)
{
    if (r->allows_doubt && reader_take(r, "?")) {
        for (unsigned i = 0; i < words_in(width); i++)
            leaves[i] = scalar_unknown(0, DOUBT_CHOICE);
        return;
    }
    const uint32_t *words = read_number(r, width);
    const uint32_t *unknown = NULL;
    if (r->allows_doubt && reader_take(r, "?"))
        unknown = read_size(r, width, "a mask of unknown bits");
    for (unsigned i = 0; i < words_in(width); i++) {
        unsigned bits = word_width(width, i);
        leaves[i] =
            scalar_partly_known(words[i] & wide_mask(bits), unknown ? unknown[i] : 0, DOUBT_CHOICE, bits);
    }
}

void notation_read_wide_items(Reader *r, unsigned width, void (*take)(void *, const Scalar *, unsigned),
                              void *state)
{
    uint64_t limit = r->allows_doubt ? MAX_BUFFER_SIZE / 64 : MAX_BUFFER_SIZE;
    uint64_t size = 0;
    Scalar *words = ARENA_UNCLEARED(r->arena, Scalar, words_in(width));
    do {
        notation_read_wide(r, width, words);
        uint64_t repeats = reader_take(r, "*") ? notation_read_number(r, 1, MAX_BUFFER_SIZE, "the count") : 1;
        size += repeats * (width / 8);
        if (size > limit)
            reader_fail(r, "this list is too long: the limit is %llu bytes", (unsigned long long)limit);
        while (repeats--)
            for (unsigned i = 0; i < words_in(width); i++)
                take(state, &words[i], word_width(width, i) / 8);
    } while (reader_take(r, ","));
    reader_expect(r, "]");
}

/* ---- Writing ---- */

typedef enum { KNOWN_BITS, UNKNOWN_BITS } Half;

static uint32_t word_of(const Scalar *leaves, unsigned width, unsigned index, Half half)
{
    uint32_t unknown = (uint32_t)scalar_unknown_bits(&leaves[index], word_width(width, index));
    return half == UNKNOWN_BITS ? unknown : (uint32_t)leaves[index].bits & ~unknown;
}

static void write_hex(Text *out, const Scalar *leaves, unsigned width, Half half)
{
    unsigned i = words_in(width) - 1;
    while (i > 0 && word_of(leaves, width, i, half) == 0)
        i--;
    text_hex(out, word_of(leaves, width, i, half));
    while (i-- > 0)
        text_format(out, "%08x", word_of(leaves, width, i, half));
}

/* As for a narrower integer: in decimal if it is the extension of an i64, and otherwise in hex. */
void notation_write_wide(Text *out, unsigned width, const Scalar *leaves)
{
    int64_t low = (int64_t)(leaves[0].bits | leaves[1].bits << 32);
    bool is_short = true;
    bool has_unknown = false;
    bool has_known = false;
    for (unsigned i = 0; i < words_in(width); i++) {
        uint32_t all = (uint32_t)wide_mask(word_width(width, i));
        uint32_t unknown = word_of(leaves, width, i, UNKNOWN_BITS);
        is_short &= i < 2 || leaves[i].bits == (low < 0 ? all : 0);
        has_unknown |= unknown != 0;
        has_known |= unknown != all;
    }
    if (is_short && !has_unknown)
        text_signed(out, low);
    else if (has_known)
        write_hex(out, leaves, width, KNOWN_BITS);
    if (has_unknown)
        text_char(out, '?');
    if (has_unknown && has_known)
        write_hex(out, leaves, width, UNKNOWN_BITS);
}

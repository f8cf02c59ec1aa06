/* Types and constants of more than 128 bits. Words of all zeros or all ones are common, since they make long
 * carries, and bad guesses in a division. */
#include "ir/wide.h"
#include "fuzz/generator/generic.h"

#include <stdlib.h>

uint32_t any_wide_width(Generator *g)
{
    if (has(g, WITH_ODD))
        return 129 + below(g, 140);
    /* A product of 544 bits, checked for overflow, is long enough to need a loop. */
    return ONE_OF(g, uint32_t, 136, 160, 160, 192, 256, 256, 256, 288, has(g, WITH_ANY_VECTORS) ? 144 : 544);
}

static void set_bits(uint32_t *words, uint32_t first, uint32_t end)
{
    for (uint32_t bit = first; bit < end; bit++)
        words[bit / 32] |= UINT32_C(1) << bit % 32;
}

static void set_small(const IrType *type, uint32_t *words, int64_t number)
{
    for (uint64_t i = 0; i < type->scalar_count; i++, number >>= 32)
        words[i] = (uint32_t)number;
}

static void set_any(Generator *g, const IrType *type, uint32_t *words)
{
    if (chance(g, 25)) {
        set_small(type, words, (int64_t)below(g, 84) - 18);
        return;
    }
    uint32_t count =
        chance(g, 60) ? (uint32_t)type->scalar_count : 1 + below(g, (uint32_t)type->scalar_count);
    for (uint32_t i = 0; i < count; i++)
        words[i] = chance(g, 50) ? below(g, UINT32_MAX)
                                 : ONE_OF(g, uint32_t, 0, 1, 1U << 31, UINT32_MAX, UINT32_MAX);
}

/* Often at the edge of a word. */
static uint32_t any_place(Generator *g, uint32_t width)
{
    uint32_t place = below(g, width);
    return ONE_OF(g, uint32_t, place, place, place / 32 * 32, width - 1);
}

static bool is(String kind, const char *name)
{
    return string_equal(kind, string_from(name));
}

IrValue *wide_constant_of_kind(Generator *g, const IrType *type, String kind)
{
    uint32_t width = type->bits;
    uint32_t *words = ARENA_ARRAY(g->arena, uint32_t, type->scalar_count);
    uint32_t place = any_place(g, width);
    if (!kind.length) {
        set_any(g, type, words);
    } else if (is(kind, "divisor")) { /* neither 0 nor -1 */
        set_any(g, type, words);
        words[0] = (words[0] & ~3U) | (1 + below(g, 2));
    } else if (is(kind, "mask")) {
        set_bits(words, 0, place + 1);
    } else if (is(kind, "field")) {
        set_bits(words, below(g, place + 1), place + 1);
    } else if (is(kind, "power")) {
        set_bits(words, place, place + 1);
    } else if (is(kind, "sign")) {
        set_bits(words, width - 1, width);
    } else if (is(kind, "amount")) {
        words[0] = place;
    } else if (is(kind, "width") || is(kind, "top")) {
        words[0] = width - is(kind, "top");
    } else if (is(kind, "half")) {
        words[0] = width / 2;
    } else if (kind.bytes[0] == '<') {
        words[0] = below(g, (uint32_t)strtoul(kind.bytes + 1, NULL, 0));
    } else {
        set_small(type, words, strtoll(kind.bytes, NULL, 0));
    }
    return ir_constant_from_words(g->arena, type, words);
}

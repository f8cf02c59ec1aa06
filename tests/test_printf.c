/* printf's formats, held to the C library on what C defines, and fed what a kernel should never send. */
#include "runtime/model/host/host.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include <cmocka.h>

typedef struct {
    Arena arena;
    Launch launch;
    Memory memory;
    Host host;
    jmp_buf failed;
    char failure[256];
} Bench;

static Scalar read_window(void *state, uint64_t address, unsigned size)
{
    uint64_t bits = 0;
    assert_true(memory_read(&((Bench *)state)->memory, address, &bits, size));
    return scalar_exact(bits);
}

static void write_window(void *state, uint64_t address, unsigned size, Scalar value)
{
    assert_true(memory_write(&((Bench *)state)->memory, address, &value.bits, size));
}

__attribute__((noreturn)) static void note_failure(void *state, HostFailure failure, const char *message)
{
    Bench *b = state;
    (void)failure;
    (void)snprintf(b->failure, sizeof b->failure, "%s", message);
    longjmp(b->failed, 1);
}

static void start_again(Bench *b)
{
    arena_reset(&b->arena);
    b->memory = (Memory){.arena = &b->arena, .launch = &b->launch};
    b->host = (Host){&b->arena, {b, read_window, write_window, note_failure}};
}

static int set_up(void **state)
{
    *state = test_calloc(1, sizeof(Bench));
    return 0;
}

static int tear_down(void **state)
{
    arena_free(&((Bench *)*state)->arena);
    test_free(*state);
    return 0;
}

static const char *last_text(Bench *b)
{
    Text text = {.arena = &b->arena};
    if (b->host.printed.count)
        text_string(&text, ARRAY_LAST(b->host.printed).text);
    return text_terminated(&text);
}

/* Gives what a hostcall prints, or why the host fails. */
static const char *print(Bench *b, const char *format, const uint64_t *values, unsigned count)
{
    start_again(b);
    size_t length = strlen(format), format_words = length / 8 + 1;
    Scalar *words = ARENA_ARRAY(&b->arena, Scalar, 1 + format_words + count);
    for (size_t i = 0; i < length; i++)
        words[1 + i / 8].bits |= (Uint128)(uint8_t)format[i] << i % 8 * 8;
    for (unsigned i = 0; i < count; i++)
        words[1 + format_words + i].bits = values[i];
    if (setjmp(b->failed))
        return b->failure;
    printf_message(&b->host, 0, words, (uint32_t)(1 + format_words + count));
    return last_text(b);
}

#define PRINT(format, ...)                                                                                   \
    print(*state, format, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static void numbers_print_as_the_c_library_prints_them(void **state)
{
    static const char *const fields[] = {"", "-8", "+", " ", "08", ".0", "+12.4", "-+ 020.10"};
    static const uint64_t integers[] = {0, 1, 0x80, 0xffff, 0x80000000, UINT64_MAX, UINT64_C(1) << 63};
    const double floats[] = {0, -0.0, 0.1, -2.5, 1e-310, 1.7e308, INFINITY, NAN};
    static const char *const narrow[] = {"d", "hhi", "hd", "u", "hho", "hx", "X"};
    static const char *const wide[] = {"lld", "llu", "llx"};
    char format[32], expected[512];
    for (size_t field = 0; field < COUNT_OF(fields); field++) {
        for (size_t i = 0; i < COUNT_OF(integers); i++) {
            for (size_t k = 0; k < COUNT_OF(narrow); k++) {
                (void)sprintf(format, "<%%%s%s>", fields[field], narrow[k]);
                (void)sprintf(expected, format, (unsigned)integers[i]);
                assert_string_equal(PRINT(format, integers[i]), expected);
            }
            for (size_t k = 0; k < COUNT_OF(wide); k++) {
                (void)sprintf(format, "<%%%s%s>", fields[field], wide[k]);
                (void)sprintf(expected, format, (unsigned long long)integers[i]);
                assert_string_equal(PRINT(format, integers[i]), expected);
            }
        }
        for (size_t i = 0; i < COUNT_OF(floats); i++) {
            for (const char *letter = "fFeEgGaA"; *letter; letter++) {
                (void)sprintf(format, "<%%#%s%c>", fields[field], *letter);
                (void)sprintf(expected, format, floats[i]);
                assert_string_equal(PRINT(format, float_round(IR_TYPE_DOUBLE, floats[i])), expected);
            }
        }
    }
}

static void a_format_reaches_nothing_but_its_own_values(void **state)
{
    assert_string_equal(PRINT("a%nb%d", 0x1000, 5), "ab5");
    assert_string_equal(PRINT("%d %d %s end", 1), "1 ");
    assert_string_equal(PRINT("%s|%d", 0x3837363534333231), "12345678|");
    assert_string_equal(PRINT("a%2$d b", 1, 2), "a");
    assert_string_equal(PRINT("a%m b", 1), "a");
    assert_string_equal(PRINT("%*.*d", 1, 2), "");
    assert_string_equal(PRINT("100%", 1), "100");
    assert_string_equal(PRINT("%.*d|%*c|", (uint32_t)-9, 7, (uint32_t)-3, 'x'), "7|x  |");
    assert_string_equal(PRINT("%Lf %ls", 0, 'a'), "0.000000 a");
    assert_int_equal(strlen(PRINT("%65536.65536f", 0)), 65538);
    const char *too_wide = "a printf asks for a width or precision above 65536";
    assert_string_equal(PRINT("%99999999999999999999d", 1), too_wide);
    assert_string_equal(PRINT("%.2147483647f", 1), too_wide);
    assert_string_equal(PRINT("%*d", 0x80000000, 1), too_wide);
}

/* Gives what one record prints with that entry as the only format, or why the host fails. */
static const char *print_record(Bench *b, const char *entry, const uint32_t *words, uint32_t size)
{
    start_again(b);
    String format = string_from(entry);
    b->host.formats = &format;
    b->host.format_count = 1;
    memory_write(&b->memory, host_allocate_record(&b->host, size), words, size);
    if (setjmp(b->failed))
        return b->failure;
    host_finish(&b->host);
    return last_text(b);
}

#define RECORD(entry, ...)                                                                                   \
    print_record(*state, entry, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

static void records_and_their_formats_are_checked(void **state)
{
    assert_string_equal(RECORD("1:2:4:4:%d\\72%v2hf\\n", 1, 5, 0xc0003c00), "5:1.000000,-2.000000\n");
    assert_string_equal(RECORD("1:1:4:%s%s", 1, 0x64636261), "abcd\n");
    assert_string_equal(RECORD("0:0:ab,%d!", 20 << 2 | 2, 0xab, 0, 5, 0), "5!");
    assert_string_equal(RECORD("1:1:4:%d", 2, 5), "the printf buffer names format 0x2, which is not listed");
    assert_string_equal(RECORD("junk", 1), "the printf buffer names format 0x1, which is not listed");
    assert_string_equal(RECORD("1:1:400:%d", 1, 5), "a record of 404 bytes does not fit the printf buffer");
    assert_string_equal(RECORD("0:0:ab,%d", 0, 0), "a record of 0 bytes does not fit the printf buffer");
    assert_string_equal(RECORD("1:1:4:%v16d", 1, 5), "a printf has 4 bytes for a %d of 16 elements");
}

static void random_formats_end_well(void **state)
{
    static const char pieces[] = "%%%%%**..-+ #0129vvhhlLzdxfgascpn$\\:";
    for (uint64_t seed = 0; seed < 20000; seed++) {
        char entry[32] = "1:2:8:4:", *format = entry + strlen(entry);
        for (unsigned i = 0; i < 12; i++)
            format[i] = pieces[memory_hash(seed, i) % (sizeof pieces - 1)];
        uint64_t word = memory_hash(seed, 99) >> seed % 64;
        assert_in_range(strlen(PRINT(format, word, 3, ~word)), 0, 3 * 66000);
        assert_in_range(strlen(RECORD(entry, 1, (uint32_t)word, 3, 0)), 0, 9 * 66000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_print_as_the_c_library_prints_them),
        cmocka_unit_test(a_format_reaches_nothing_but_its_own_values),
        cmocka_unit_test(records_and_their_formats_are_checked),
        cmocka_unit_test(random_formats_end_well),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

/* The floats of 8, 6 and 4 bits, against the tables of the Open Compute Project and of AMD's manuals. */
#include "runtime/model/float_bits.h"
#include "runtime/model/small_float.h"
#include "support/array.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const struct {
    SmallFloat format;
    uint32_t one, greatest;
    float least_value, greatest_value;
    uint32_t overflow; /* what too large a negative value becomes */
} formats[] = {
    {SMALL_FP8, 0x38, 0x7e, 0x1p-9f, 448, 0xff},
    {SMALL_BF8, 0x3c, 0x7b, 0x1p-16f, 57344, 0xfc},
    {SMALL_FP8_FNUZ, 0x40, 0x7f, 0x1p-10f, 240, 0x80},
    {SMALL_BF8_FNUZ, 0x40, 0x7f, 0x1p-17f, 57344, 0x80},
    {SMALL_FP6, 0x08, 0x1f, 0.125f, 7.5f, 0x3f},
    {SMALL_BF6, 0x0c, 0x1f, 0.0625f, 28, 0x3f},
    {SMALL_FP4, 0x2, 0x7, 0.5f, 6, 0xf},
    {SMALL_HALF, 0x3c00, 0x7bff, 0x1p-24f, 65504, 0xfc00},
    {SMALL_BFLOAT, 0x3f80, 0x7f7f, 0x1p-133f, 0x1.fep127f, 0xff80},
};

static void each_format_has_its_range(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        SmallFloat format = formats[i].format;
        uint32_t sign = 1u << (small_float_width(format) - 1);
        assert_true(small_float_value(format, 1) == formats[i].least_value);
        assert_true(small_float_value(format, formats[i].one) == 1);
        assert_true(small_float_value(format, formats[i].greatest | sign) == -formats[i].greatest_value);
        assert_int_equal(small_float_round(format, -1e60, false), formats[i].overflow);
        assert_int_equal(small_float_round(format, -1e60, true), formats[i].greatest | sign);
    }
}

static void values_between_two_round_to_nearest_even_or_by_chance(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        SmallFloat format = formats[i].format;
        for (uint32_t bits = 0; bits < formats[i].greatest; bits++) {
            double low = small_float_value(format, bits), gap = small_float_value(format, bits + 1) - low;
            assert_int_equal(small_float_round(format, low + gap * 0x0.7fp0, false), bits);
            assert_int_equal(small_float_round(format, low + gap / 2, false), bits + bits % 2);
            assert_int_equal(small_float_round(format, low + gap * 0x0.81p0, false), bits + 1);
            assert_int_equal(small_float_round_stochastically(format, low, UINT32_MAX, false), bits);
            assert_int_equal(small_float_round_stochastically(format, low + gap / 4, 0xbfffffff, false),
                             bits);
            assert_int_equal(small_float_round_stochastically(format, low + gap / 4, 0xc0000000, false),
                             bits + 1);
        }
    }
}

static void special_values_follow_their_format(void **state)
{
    (void)state;
    assert_true(isnan(small_float_value(SMALL_FP8, 0x7f)));
    assert_true(isnan(small_float_value(SMALL_FP8_FNUZ, 0x80)));
    assert_true(isnan(small_float_value(SMALL_BF8, 0x7d)));
    assert_true(small_float_value(SMALL_BF8, 0xfc) == -INFINITY);
    assert_int_equal(float_to_bits(small_float_value(SMALL_FP8, 0x80)), 0x80000000);
    assert_int_equal(small_float_round(SMALL_FP8, -1e-9, false), 0x80);
    assert_int_equal(small_float_round(SMALL_FP8_FNUZ, -1e-9, false), 0);
    assert_int_equal(small_float_round(SMALL_FP8, 464, false), 0x7e); /* a tie, whose even side is finite */
    assert_int_equal(small_float_round(SMALL_FP8, 465, false), 0x7f);
    assert_int_equal(small_float_round(SMALL_FP8_FNUZ, 248, false), 0x80);
    assert_int_equal(small_float_round(SMALL_BF8, NAN, true), 0x7f);
    assert_true(small_float_scale(0) == 0x1p-127 && small_float_scale(130) == 8);
    assert_true(isnan(small_float_scale(255)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_has_its_range),
        cmocka_unit_test(values_between_two_round_to_nearest_even_or_by_chance),
        cmocka_unit_test(special_values_follow_their_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

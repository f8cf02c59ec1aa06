/* The runtime's memory, launch data and descriptors. */
#include "runtime/interpreter/buffer_descriptor.h"
#include "runtime/model/float_bits.h"
#include "runtime/model/launch.h"
#include "runtime/model/resource.h"
#include "support/context.h"

#include <stdarg.h>

#include <cmocka.h>

static int set_up(void **state)
{
    *state = context_new();
    return 0;
}

static int tear_down(void **state)
{
    context_free(*state);
    return 0;
}

static uint32_t word_at(Memory *memory, uint64_t address)
{
    uint32_t word;
    assert_true(memory_read(memory, address, &word, sizeof word));
    return word;
}

static void closed_memory_ends_with_its_buffers(void **state)
{
    Memory memory = {.arena = &((Context *)*state)->module};
    uint64_t address = memory_free_address(&memory);
    MemoryBuffer *buffer = memory_add_buffer(&memory, STRING("a"), address, "abcdef", 6);
    char bytes[4];
    assert_true(memory_read(&memory, address + 2, bytes, 4));
    assert_memory_equal(bytes, "cdef", 4);
    assert_false(memory_read(&memory, address + 3, bytes, 4));
    assert_false(memory_write(&memory, address - 1, bytes, 1));
    buffer->read_only = true;
    assert_false(memory_write(&memory, address, bytes, 1));
    assert_true(memory_free_address(&memory) > address + UINT32_MAX);
}

static void open_memory_remembers_writes_and_copies_apart(void **state)
{
    Arena *arena = &((Context *)*state)->module;
    Memory memory = {.arena = arena, .invent = memory_hash_word, .seed = 3};
    memory_add_buffer(&memory, STRING("a"), 1002, "xy", 2);
    for (uint32_t i = 1; i <= 500; i++) /* each crosses from one page to the next */
        assert_true(memory_write(&memory, i * UINT64_C(4096) - 1, &i, sizeof i));
    Memory copy = memory_copy(arena, &memory);
    assert_int_equal(word_at(&copy, 7 * 4096 - 1), 7);
    assert_int_equal(word_at(&copy, 8), memory_hash_word(3, 8));
    assert_int_equal(word_at(&copy, 1000) >> 16, 'x' | 'y' << 8);
    assert_int_equal(memory_written(arena, &copy).count, 500);

    assert_true(memory_write(&copy, 8, &(uint32_t){word_at(&copy, 8)}, 4));
    assert_int_equal(memory_differences(arena, &memory, &copy).count, 0);
    assert_true(memory_write(&copy, 1002, "xz", 2));
    MemoryRanges differences = memory_differences(arena, &memory, &copy);
    assert_int_equal(differences.count, 1);
    assert_int_equal(differences.items[0].address, 1003);
    assert_int_equal(differences.items[0].size, 1);
}

static void hidden_arguments_leave_out_a_partial_group(void **state)
{
    Memory memory = {.arena = &((Context *)*state)->module};
    Launch launch = {{100, 6, 1}, {32, 2, 1}, .arguments = (const uint8_t *)"abcd", .arguments_size = 4};
    launch_map(&memory, &launch);
    assert_int_equal(word_at(&memory, ARGUMENTS_ADDRESS + 8), 3);
    assert_int_equal(word_at(&memory, ARGUMENTS_ADDRESS + 8 + 12), 32 | 2 << 16);
    assert_int_equal(word_at(&memory, ARGUMENTS_ADDRESS + 8 + 18), 4);
    assert_int_equal(word_at(&memory, DISPATCH_ADDRESS + 12), 100);
    assert_int_equal(launch_group_count(&launch, 0), 4);
    assert_int_equal(launch_group_size(&launch, 0, 3), 4);
}

static void descriptors_check_ranges_as_they_select(void **state)
{
    (void)state;
    BufferView raw = buffer_view(0x1000 | (Uint128)16 << 64 | (Uint128)3 << 124, GENERATION_GFX11, false);
    assert_int_equal(raw.base, 0x1000);
    assert_true(buffer_view_holds(&raw, 0, 12, 4));
    assert_false(buffer_view_holds(&raw, 0, 16, 4));

    Uint128 three_records = 0x1000 | (Uint128)8 << 48 | (Uint128)3 << 64;
    BufferView indexed = buffer_view(three_records, GENERATION_GFX11, true);
    assert_int_equal(indexed.stride, 8);
    assert_true(buffer_view_holds(&indexed, 2, 4, 4));
    assert_false(buffer_view_holds(&indexed, 2, 8, 4));
    indexed = buffer_view(three_records | (Uint128)1 << 124, GENERATION_GFX11, true);
    assert_true(buffer_view_holds(&indexed, 2, 8, 4));
    assert_false(buffer_view_holds(&indexed, 3, 0, 4));
}

static void formats_convert_and_select_components(void **state)
{
    (void)state;
    enum { SNORM_8_8_8_8 = 43, SELECT_Y_X_ONE_W = 07145 };
    BufferView view =
        buffer_view((Uint128)(SNORM_8_8_8_8 << 12 | SELECT_Y_X_ONE_W) << 96, GENERATION_GFX11, false);
    Uint128 channels;
    memcpy(&channels, (float[]){2, -1, 0.25f, NAN}, sizeof channels);
    assert_int_equal(buffer_view_element_size(&view), 4);
    assert_int_equal(buffer_view_encode_element(&view, channels, 32), 0x0020817f);
    assert_int_equal(buffer_view_decode_element(&view, 0x0020817f, 16), 0x00003c003c00bc00);
}

static void a_texel_depends_on_every_word(void **state)
{
    (void)state;
    uint64_t plain = image_texel_address(&(ImageAccess){0});
    for (size_t i = 0; i < sizeof(ImageAccess); i++) {
        ImageAccess access = {0};
        ((uint8_t *)&access)[i] = 1;
        assert_int_not_equal(image_texel_address(&access), plain);
    }
}

static void halves_round_to_nearest_even(void **state)
{
    (void)state;
    assert_true(half_from_bits(1) == 0x1p-24f && half_from_bits(0xfbff) == -65504);
    for (uint32_t bits = 0; bits < 0x7bff; bits++) {
        double tie = ((double)half_from_bits(bits) + half_from_bits(bits + 1)) / 2;
        assert_int_equal(half_to_bits(-half_from_bits(bits)), bits | 0x8000);
        assert_int_equal(half_to_bits(nextafter(tie, 0)), bits);
        assert_int_equal(half_to_bits(tie), bits + bits % 2);
        assert_int_equal(half_to_bits(nextafter(tie, INFINITY)), bits + 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closed_memory_ends_with_its_buffers),
        cmocka_unit_test(open_memory_remembers_writes_and_copies_apart),
        cmocka_unit_test(hidden_arguments_leave_out_a_partial_group),
        cmocka_unit_test(descriptors_check_ranges_as_they_select),
        cmocka_unit_test(formats_convert_and_select_components),
        cmocka_unit_test(a_texel_depends_on_every_word),
        cmocka_unit_test(halves_round_to_nearest_even),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

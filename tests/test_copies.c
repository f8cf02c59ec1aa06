/* Copy expansion, by running the moves: every register must end with what the copy says, or untouched. */
#include "tests/finishing.h"

enum { SGPRS = 72, VGPRS = 72, LANE = 3 };

static uint32_t value_of(unsigned reg)
{
    return 1000 + reg;
}

static bool is_watched(unsigned reg)
{
    return reg < SGPRS || reg == REG_VCC_LO || reg == REG_VCC_HI || reg == REG_M0 || reg - REG_VGPR0 < VGPRS;
}

/* Returns how many moves it takes. SCC is set, and read afterwards into s100. */
static unsigned check_tuple(Rig *rig, TargetName target, unsigned to, unsigned from, unsigned width)
{
    MirFunction *function = rig_parse(rig, target, "convention: amdgpu_ps",
                                      "S_CMP_EQ_U32 0, 0;$sgpr100 = S_CSELECT_B32 1, 0;SI_RETURN_TO_EPILOG");
    uint32_t expected[REG_COUNT];
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        expected[reg] = value_of(reg - to < width ? from + reg - to : reg);
    ARRAY_PUSH(function->arena, function->live_ins, operand_physical(0, 32));
    ARRAY_PUSH(function->arena, function->live_ins, operand_physical(32, SGPRS - 32));
    MirBlock *block = function->blocks.items;
    mir_insert(block, block->first->next,
               MIR_NEW(function, M_COPY, operand_physical(to, width), operand_physical(from, width)));
    rig_finish(rig, function, false);

    Wave *wave = rig_start(rig, UINT64_MAX);
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        if (is_watched(reg))
            reg < REG_VGPR0 ? wave_set_sgpr(wave, reg, value_of(reg))
                            : wave_set_vgpr(wave, reg - REG_VGPR0, LANE, value_of(reg));
    rig_run(rig, wave);
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        if (is_watched(reg))
            assert_int_equal(reg < REG_VGPR0 ? wave_sgpr(wave, reg) : wave_vgpr(wave, reg - REG_VGPR0, LANE),
                             expected[reg]);
    assert_int_equal(wave_sgpr(wave, 100), 1);
    return count_instructions(function, M_none) - 3;
}

static void every_width_overlaps_in_either_direction(void **state)
{
    static const int distances[] = {-33, -4, -3, -2, -1, 0, 1, 2, 3, 4};
    static const unsigned banks[][2] = {
        {REG_SGPR0, REG_SGPR0}, {REG_VGPR0, REG_VGPR0}, {REG_VGPR0, REG_SGPR0}};
    for (unsigned width = 1; width <= 32; width += width < 12 ? 1 : width == 12 ? 4 : 16)
        for (size_t d = 0; d < COUNT_OF(distances); d++)
            for (size_t b = 0; b < COUNT_OF(banks); b++)
                check_tuple(*state, every_target[(d + width) % COUNT_OF(every_target)],
                            banks[b][0] + 35 + d % 2 + distances[d], banks[b][1] + 35 + d % 2, width);
}

static void aligned_sgprs_move_in_pairs(void **state)
{
    for (unsigned width = 1; width <= 12; width++) {
        assert_int_equal(check_tuple(*state, WAVE32, 4, 0, width), (width + 1) / 2);
        assert_int_equal(check_tuple(*state, WAVE32, 0, 4, width), (width + 1) / 2);
    }
}

static void vcc_and_m0_copy_like_other_registers(void **state)
{
    static const unsigned singles[] = {5, REG_VCC_LO, REG_VCC_HI, REG_M0};
    for (size_t from = 0; from < COUNT_OF(singles); from++) {
        for (size_t to = 0; to < COUNT_OF(singles); to++)
            check_tuple(*state, WAVE32, singles[to], singles[from], 1);
        check_tuple(*state, WAVE32, REG_VGPR0, singles[from], 1);
    }
    check_tuple(*state, WAVE64, REG_VCC_LO, 3, 2);
    check_tuple(*state, WAVE64, 3, REG_VCC_LO, 2);
    check_tuple(*state, WAVE64, REG_VGPR0, REG_VCC_LO, 2);
}

static void exec_scc_and_apertures_can_be_copied(void **state)
{
    Rig *rig = *state;
    rig_finish(
        rig,
        rig_parse(rig, WAVE64, "convention: amdgpu_ps",
                  "$sgpr2_sgpr3 = COPY $exec;$exec = COPY $sgpr0_sgpr1;$vgpr0 = COPY $exec_hi;"
                  "$scc = COPY $sgpr0_sgpr1;$sgpr4 = COPY $scc;$vgpr1 = COPY $scc;"
                  "$scc = COPY $sgpr0;$sgpr6_sgpr7 = COPY $scc;"
                  "$vcc = COPY $src_shared_base;$vgpr2_vgpr3 = COPY $src_shared_base;SI_RETURN_TO_EPILOG"),
        false);
    Wave *wave = rig_start(rig, 0xf0);
    wave_set_sgpr(wave, 0, 0);
    wave_set_sgpr(wave, 1, 2);
    rig_run(rig, wave);
    assert_int_equal(wave_sgpr(wave, 2), 0xf0);
    assert_int_equal(wave_vgpr(wave, 0, 33), 2);
    assert_int_equal(wave_sgpr(wave, 4), 1);
    assert_int_equal(wave_vgpr(wave, 1, 33), 1);
    assert_int_equal(wave_sgpr(wave, 6), 0);
    assert_int_equal(wave_sgpr(wave, REG_VCC_HI), SHARED_APERTURE >> 32);
    assert_int_equal(wave_vgpr(wave, 3, 33), SHARED_APERTURE >> 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_width_overlaps_in_either_direction),
        RIG_TEST(aligned_sgprs_move_in_pairs),
        RIG_TEST(vcc_and_m0_copy_like_other_registers),
        RIG_TEST(exec_scc_and_apertures_can_be_copied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

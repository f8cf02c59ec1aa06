/* What the simulator knows of RDNA 2 alone: each kernel runs as written, and stops or gives another value
 * when one piece of it is spoiled. */
#include "tests/assembled.h"

typedef struct {
    const char *before, *right, *wrong, *after;
    const char *message; /* with the wrong piece; NULL if that only changes the result */
    uint32_t result;     /* in v3 of the first wave's lane 5, with the right piece */
    bool has_two_groups; /* of one wave each, and not one of two */
} Case;

#define WAIT "s_waitcnt 0;"
#define LOAD "global_load_dword v3, v0, s[4:5]"
#define STORE_MINE "global_store_dword v0, v0, s[4:5]; s_waitcnt_vscnt null, 0;"
#define LOAD_THEIRS "v_xor_b32 v5, 4 * LANES, v0; global_load_dword v4, v5, s[4:5]"
#define COUNT "global_atomic_add v4, v2, v2, s[4:5] offset:1020 glc;" WAIT
#define FIRST_STORES "s_cmp_eq_u32 s8, 0; s_cbranch_scc0 1f;" STORE_MINE COUNT "s_branch 2f; 1:;" COUNT
#define SET_UP "s_add_u32 s6, s6, s9; s_addc_u32 s7, s7, 0; s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s6;"
#define FORMAT(number) "s_mov_b32 s15, 0x31000fac | " #number " << 12"
#define LOAD_FORMAT                                                                                          \
    "s_mov_b64 s[12:13], s[4:5]; s_mov_b32 s14, 64; buffer_load_format_x v3, off, s[12:15], 0;" WAIT
#define FLOAT_ATOMIC "global_atomic_fmax v0, v2, s[4:5];"

/* A kernel has the scratch descriptor in s[0:3], the buffer in s[4:5], flat_scratch's base in s[6:7], the
 * group's number in s8 and the wave's scratch offset in s9. v0 has the offset of the work-item's word, v1 its
 * y id, and v2 and v3 are 0. */
// clang-format off
static const Case cases[] = {
    {"", "v_mov_b32 v3, v1", "v_mov_b32 v3, v7", "", NULL, 0},
    {LOAD ";", "s_waitcnt vmcnt(0)", "s_waitcnt vmcnt(16)", "v_mov_b32 v4, v3", "no wait on vmcnt", 105},
    {LOAD "; global_store_dword v0, v0, s[4:5];", WAIT, "s_waitcnt vmcnt(1)", "v_mov_b32 v4, v3", "no wait on vmcnt", 105},
    {"ds_swizzle_b32 v3, v2;", "s_waitcnt lgkmcnt(0)", "s_waitcnt lgkmcnt(16)", "v_mov_b32 v4, v3", "no wait on lgkmcnt"},
    {"s_mov_b32 m0, 0; global_load_dword v0, s[4:5] lds;", "s_waitcnt vmcnt(0)", "s_waitcnt_vscnt null, 0",
     "ds_read_b32 v3, v0;" WAIT, "uses LDS with no wait on vmcnt", 105, true},

    {SET_UP, "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s7", "",
     "scratch_store_dword off, v0, off; scratch_load_dword v3, off, off;" WAIT, "flat_scratch does not hold", 20},
    {"s_add_u32 s0, s0, s9; s_addc_u32 s1, s1, 0;", "", "s_xor_b32 s3, s3, 1 << 21",
     "buffer_store_dword v0, off, s[0:3], 0; buffer_load_dword v3, off, s[0:3], 0;" WAIT, "interleaves", 20},

    {"v_mov_b32 v3, 0x70000;", "v_add_nc_u16 v3, 1, 2", "v_add_nc_u32 v3, 1, 2", "", NULL, 0x70003},
    {"v_mov_b32 v3, 0x70000;", "v_cvt_f16_f32 v3, 1.0", "", "", NULL, 0x73c00},
    {"v_mov_b32 v4, 1;", "v_lshlrev_b32 v3, v4, v0 row_shl:1", "v_lshlrev_b32 v3, v4, v0", "", NULL, 48},
    {"v_mov_b32 v4, 4 * 35;", "ds_bpermute_b32 v3, v4, v0", "", WAIT, NULL, 12},
    {"", FORMAT(75), FORMAT(0), LOAD_FORMAT, NULL, 100},
    {"", FORMAT(58), FORMAT(44), LOAD_FORMAT, NULL, 0x42c80000}, /* 8_8_8_8_USCALED, which is 44 on gfx11 */

    {FLOAT_ATOMIC, "s_nop 2", "s_nop 1", "s_denorm_mode 0", "needs 3 wait states"},
    {FLOAT_ATOMIC, "v_nop", "s_mov_b32 s10, 0", "s_denorm_mode 0", "needs 3 wait states"},
    {"", "v_mqsad_pk_u16_u8 v[6:7], v[4:5], v0, 0", "v_mqsad_pk_u16_u8 v[4:5], v[4:5], v0, 0", "", "overlaps a source"},

    {STORE_MINE "s_barrier;", "buffer_gl0_inv", "", LOAD_THEIRS, "has not invalidated"},
    {STORE_MINE "s_barrier;" LOAD_THEIRS, " glc", " dlc", "", "has not invalidated"},
    {FIRST_STORES LOAD_THEIRS, " glc dlc", " glc", "2:", "has not invalidated", 0, true},
    {FIRST_STORES, "buffer_gl1_inv", "", "buffer_gl0_inv;" LOAD_THEIRS "; 2:", "has not invalidated", 0, true},
};
// clang-format on

enum { RESULTS = 256 }; /* the first word that holds one */

static void add_kernel(Bench *bench, const char *name, const Case *test, const char *middle)
{
    Text code = {.arena = &bench->c->module};
    text_format(&code,
                "s_load_dwordx2 s[4:5], s[4:5]; v_mad_u32_u24 v0, s8, LANES, v0; v_lshlrev_b32 v0, 2, v0;"
                "v_mov_b32 v2, 0; v_mov_b32 v3, 0;" WAIT "%s%s;%s;" WAIT
                "global_store_dword v0, v3, s[4:5] offset:%d; s_endpgm",
                test->before, middle, test->after, 4 * RESULTS);
    bench_add_function(bench, name, text_terminated(&code));
    text_format(
        &bench->source,
        ".rodata\n.p2align 6\n.amdhsa_kernel %s\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 16\n"
        ".amdhsa_user_sgpr_private_segment_buffer 1\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
        ".amdhsa_user_sgpr_flat_scratch_init 1\n.amdhsa_system_vgpr_workitem_id 1\n"
        ".amdhsa_system_sgpr_private_segment_wavefront_offset 1\n.amdhsa_private_segment_fixed_size 16\n"
        ".amdhsa_group_segment_fixed_size 512\n.amdhsa_wavefront_size32 %d\n.end_amdhsa_kernel\n",
        name, bench->wave_size == 32);
}

static bool never_races(void *state, Segment segment, uint64_t address, unsigned size)
{
    (void)state, (void)segment, (void)address, (void)size;
    return false;
}

/* Gives the result. */
static uint32_t run(Bench *bench, const char *name, const Case *test, const char *message)
{
    const MemoryBuffer *data = bench_start(bench, 2 * RESULTS);
    uint64_t address = data->address;
    bench->simulation.may_race = never_races;
    uint32_t grid_size = 2 * bench->wave_size;
    uint32_t group_size = test->has_two_groups ? bench->wave_size : grid_size;
    Launch launch = {{grid_size, 1, 1}, {group_size, 1, 1}, 0, (const uint8_t *)&address, sizeof address};
    launch_map(&bench->memory, &launch);
    bench_expect(bench, name, simulator_launch(&bench->simulation, string_from(name), &launch), message);
    uint32_t result;
    assert_true(memory_read(&bench->memory, address + sizeof result * (RESULTS + 5), &result, sizeof result));
    return result;
}

static void check_cases(Bench *bench)
{
    text_format(&bench->source, ".set LANES, %u\n", bench->wave_size);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        add_kernel(bench, bench_name(bench, "right", i), &cases[i], cases[i].right);
        add_kernel(bench, bench_name(bench, "wrong", i), &cases[i], cases[i].wrong);
    }
    bench_load(bench);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Case *test = &cases[i];
        uint32_t right = run(bench, bench_name(bench, "right", i), test, NULL);
        uint32_t wrong = run(bench, bench_name(bench, "wrong", i), test, test->message);
        if (right != test->result || (!test->message && wrong == right))
            fail_msg("case %zu gives 0x%x, and 0x%x when it is spoiled", i, right, wrong);
    }
}

static void rdna2_runs_in_wave32(void **state)
{
    Bench *bench = *state;
    bench->processor = "gfx1030";
    check_cases(bench);
}

static void rdna2_runs_in_wave64(void **state)
{
    check_cases(bench_in_wave64(*state, "gfx1036"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(rdna2_runs_in_wave32),
        BENCH_TEST(rdna2_runs_in_wave64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

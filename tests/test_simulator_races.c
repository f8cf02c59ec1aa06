/* The race detector: each kernel is ordered as written, and races when one piece of it is taken out. */
#include "tests/assembled.h"

typedef struct {
    const char *before, *needed, *after;
    const char *message; /* without the needed piece */
    enum {
        TWO_WAVES,
        TWO_GROUPS,
        ATOMIC_FLAG
    } setting; /* the last has two waves, and an atomic word at FLAG */
} Case;

#define WAIT "s_waitcnt 0;"
#define RELEASE "s_waitcnt_vscnt null, 0;"
#define IN_FIRST "s_cmp_eq_u32 s2, 0; s_cbranch_scc0 1f;"
#define IN_SECOND "s_endpgm; 1:;"
#define STORE_MINE "global_store_b32 v0, v0, s[0:1];"
#define LOAD_THEIRS "global_load_b32 v3, v1, s[0:1];"
#define COUNT "global_atomic_add_u32 v4, v2, v2, s[0:1] offset:256 glc;" WAIT
#define COMPARE_AND_SWAP "global_atomic_cmpswap_b32 v2, v[3:4], s[0:1];"

enum { FLAG = 256 };

/* Each of two waves starts with the number of its first work-item in s2 and a buffer in s[0:1]. v0 has the
 * offset of a word of the lane's own, v1 that of the other wave's lane, and v2 is 0. */
// clang-format off
static const Case gfx11_cases[] = {
    {"ds_store_b32 v0, v0;" WAIT, "s_barrier", "ds_load_b32 v3, v1", "race: wave 1 writes LDS offset 128, which wave 0 reads"},
    {IN_FIRST "ds_store_b32 v0, v0;" WAIT "1:;", "s_barrier", "ds_load_b32 v3, v1", "race: wave 1 reads LDS offset 0, which wave 0 writes"},
    {"ds_load_b32 v3, v1;", WAIT, "s_barrier; ds_store_b32 v0, v0", "race: wave 0 writes LDS offset 0, which wave 1 reads"},
    {"ds_store_b8 v0, v0;", "v_or_b32 v1, 1, v1", "ds_store_b8 v1, v0", "writes LDS offset 128, which wave 0 writes"},
    {"ds_add_u32 v2, v0;" WAIT, "s_barrier", "ds_load_b32 v3, v2", "which wave 0 reads"},
    {STORE_MINE RELEASE, "s_barrier", "buffer_gl0_inv;" LOAD_THEIRS, "race: wave 1 writes data+128"},
    {STORE_MINE RELEASE "s_barrier;", "buffer_gl0_inv", LOAD_THEIRS, "has not invalidated its cache"},
    {STORE_MINE RELEASE "s_barrier; s_xor_b32 s2, s2, 32; s_lshl_b32 s2, s2, 2;", "s_movk_i32 s2, 256", "s_load_b32 s3, s[0:1], s2", "has not invalidated its cache"},
    {"global_load_b32 v3, v2, s[0:1];" WAIT, COMPARE_AND_SWAP, "global_atomic_add_u32 v2, v0, s[0:1]", "race: wave 1 reads data+0, which wave 0 updates"},
    {IN_FIRST STORE_MINE, RELEASE, COUNT IN_SECOND COUNT "buffer_gl0_inv;" LOAD_THEIRS, "race: wave 1 reads data+0"},
    {IN_FIRST STORE_MINE, RELEASE, "global_store_b32 v2, v2, s[0:1] offset:256;" IN_SECOND
     "global_load_b32 v4, v2, s[0:1] offset:256 glc;" WAIT "buffer_gl0_inv;" LOAD_THEIRS, "race: wave 1 reads data+0", ATOMIC_FLAG},

    {"ds_store_b32 v2, v0;" IN_FIRST STORE_MINE, RELEASE, COUNT IN_SECOND COUNT "buffer_gl1_inv; buffer_gl0_inv;" LOAD_THEIRS, "of another group writes", TWO_GROUPS},
    {IN_FIRST STORE_MINE RELEASE COUNT IN_SECOND, COUNT, "buffer_gl1_inv; buffer_gl0_inv;" LOAD_THEIRS, "no barrier or atomic", TWO_GROUPS},
    {IN_FIRST STORE_MINE RELEASE COUNT IN_SECOND COUNT, "buffer_gl1_inv", "buffer_gl0_inv;" LOAD_THEIRS, "has not invalidated", TWO_GROUPS},
};

#define STORE9 "global_store_dword v0, v0, s[0:1];"
#define LOAD9 "global_load_dword v3, v1, s[0:1];"
#define COUNT9 "global_atomic_add v4, v2, v2, s[0:1] offset:512 sc0;" WAIT

static const Case gfx942_cases[] = {
    {STORE9, "s_barrier", LOAD9, "race: wave 1 writes data+256"},
    {IN_FIRST STORE9, "buffer_wbl2 sc1", WAIT COUNT9 IN_SECOND COUNT9 "buffer_inv sc1;" LOAD9, "no barrier or atomic", TWO_GROUPS},
    {IN_FIRST STORE9 "buffer_wbl2 sc1;", WAIT, COUNT9 IN_SECOND COUNT9 "buffer_inv sc1;" LOAD9, "no barrier or atomic", TWO_GROUPS},
    {IN_FIRST STORE9 "buffer_wbl2 sc1;" WAIT COUNT9 IN_SECOND COUNT9, "buffer_inv sc1", "buffer_inv sc0;" LOAD9, "has not invalidated", TWO_GROUPS},
};
// clang-format on

static void add_kernel(Bench *bench, const char *name, const Case *test, const char *middle)
{
    Text code = {.arena = &bench->c->module};
    bool is_gfx11 = bench_is(bench, "gfx1100");
    text_format(
        &code,
        "%s s[0:1], s[0:1]; v_lshl_add_u32 v0, s15, %u, v0; v_mov_b32 v2, 0; v_readfirstlane_b32 s2, v0;"
        "v_lshlrev_b32 v0, 2, v0; v_xor_b32 v1, %u, v0;" WAIT "%s;%s;%s; s_endpgm",
        is_gfx11 ? "s_load_b64" : "s_load_dwordx2", bits_trailing_zeros(bench->wave_size),
        4 * bench->wave_size, test->before, middle, test->after);
    bench_add_function(bench, name, text_terminated(&code));
    text_format(
        &bench->source,
        ".rodata\n.p2align 6\n.amdhsa_kernel %s\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 16\n"
        ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_user_sgpr_count 15\n"
        ".amdhsa_group_segment_fixed_size 256\n%s\n.end_amdhsa_kernel\n",
        name, is_gfx11 ? ".amdhsa_wavefront_size32 1" : ".amdhsa_accum_offset 8");
}

static bool is_flag(void *state, Segment segment, uint64_t address, unsigned size)
{
    (void)size;
    return segment == SEGMENT_GLOBAL && address == *(const uint64_t *)state;
}

static void check_kernel(Bench *bench, const char *name, const Case *test, const char *message)
{
    uint64_t address = bench_start(bench, 256)->address;
    uint64_t flag = test->setting == ATOMIC_FLAG ? address + FLAG : 0;
    bench->simulation.may_race = is_flag;
    bench->simulation.observer_state = &flag;
    uint32_t grid_size = 2 * bench->wave_size;
    uint32_t group_size = test->setting == TWO_GROUPS ? bench->wave_size : grid_size;
    Launch launch = {{grid_size, 1, 1}, {group_size, 1, 1}, 0, (const uint8_t *)&address, sizeof address};
    launch_map(&bench->memory, &launch);
    bench_expect(bench, name, simulator_launch(&bench->simulation, string_from(name), &launch), message);
}

static void check_cases(Bench *bench, const Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_kernel(bench, bench_name(bench, "ordered", i), &cases[i], cases[i].needed);
        add_kernel(bench, bench_name(bench, "racing", i), &cases[i], "");
    }
    bench_load(bench);
    for (size_t i = 0; i < count; i++) {
        check_kernel(bench, bench_name(bench, "ordered", i), &cases[i], NULL);
        check_kernel(bench, bench_name(bench, "racing", i), &cases[i], cases[i].message);
    }
}

static void unordered_accesses_race_on_gfx11(void **state)
{
    check_cases(*state, gfx11_cases, COUNT_OF(gfx11_cases));
}

static void unordered_accesses_race_on_gfx942(void **state)
{
    check_cases(bench_in_wave64(*state, "gfx942"), gfx942_cases, COUNT_OF(gfx942_cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(unordered_accesses_race_on_gfx11),
        BENCH_TEST(unordered_accesses_race_on_gfx942),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

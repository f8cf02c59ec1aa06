/* What the simulator does as a caller, a callee, a runtime and a driver, and what it shows to its host. */
#include "tests/assembled.h"

#define WAIT "s_waitcnt 0;"
#define CALL(name)                                                                                           \
    "s_getpc_b64 s[16:17]; s_add_u32 s16, s16, " name "@rel32@lo+4; s_addc_u32 s17, s17, " name              \
    "@rel32@hi+12; s_swappc_b64 s[30:31], s[16:17];"

static const Launch one_wave = {{32, 1, 1}, {32, 1, 1}};

static uint32_t word_at(const MemoryBuffer *buffer, size_t index)
{
    uint32_t word;
    memcpy(&word, buffer->bytes + sizeof word * index, sizeof word);
    return word;
}

/* A copy with the first `old` replaced. */
static const char *replaced(Bench *bench, const char *text, const char *old, const char *replacement)
{
    const char *at = strstr(text, old);
    assert_non_null(at);
    Text copy = {.arena = &bench->c->module};
    text_format(&copy, "%.*s%s%s", (int)(at - text), text, replacement, at + strlen(old));
    return text_terminated(&copy);
}

/* ---- Calls ---- */

/* Gives the sum of v0 and the first word on the stack. */
static const char *play_sum(void *state, Wave *wave, String name, uint64_t exec)
{
    (void)state, (void)name;
    uint32_t sums[MAX_WAVE_SIZE];
    wave_check_call(wave, PASSES_EVERY_INPUT);
    EACH_BIT (lane, exec) {
        memcpy(&sums[lane], wave_segment_bytes(wave, SEGMENT_SCRATCH, lane, wave_stack_pointer(wave), 4), 4);
        sums[lane] += wave_vgpr(wave, 0, lane);
    }
    wave_clobber(wave, CONVENTION_C);
    EACH_BIT (lane, exec)
        wave_set_vgpr(wave, 0, lane, sums[lane]);
    return NULL;
}

static bool describe(void *state, String name, Callee *callee)
{
    (void)state;
    *callee = (Callee){CONVENTION_C, .is_replaced = string_equal(name, STRING("weak"))};
    return true;
}

static Wave *run_caller(Bench *bench, const char *code, const char *message)
{
    bench->source.length = 0;
    Text caller = {.arena = &bench->c->module};
    text_format(&caller,
                WAIT
                "scratch_store_b32 off, v40, s32; v_writelane_b32 v40, s30, 0; v_writelane_b32 v40, s31, 1;"
                "s_add_i32 s32, s32, 16; v_mov_b32 v0, 5; scratch_store_b32 off, v0, s32; %s;"
                "s_add_i32 s32, s32, -16; v_readlane_b32 s30, v40, 0; v_readlane_b32 s31, v40, 1;"
                "scratch_load_b32 v40, off, s32;" WAIT "s_setpc_b64 s[30:31]",
                code);
    bench_add_function(bench, "caller", text_terminated(&caller));
    bench_add_function(bench, "weak", "s_setpc_b64 s[30:31]");
    bench_add_function(bench, "careless", WAIT "s_xor_b32 s34, s34, 1; s_setpc_b64 s[30:31]");
    bench_load(bench);
    bench_start(bench, 1);
    bench->simulation.call_external = play_sum;
    bench->simulation.describe_callee = describe;
    Wave *wave = simulator_new_wave(&bench->simulation,
                                    &(WaveEntry){STRING("caller"), .exec = 0xff, .launch = &one_wave});
    bench_expect(bench, code, simulator_run_wave(wave), message);
    return wave;
}

static void an_outside_callee_leaves_junk_where_it_may(void **state)
{
    Wave *wave = run_caller(*state,
                            "s_mov_b32 s20, 7; s_mov_b32 m0, 7; v_mov_b32 v39, 7;" CALL(
                                "outside") "scratch_load_b32 v1, off, s32; v_mov_b32 v2, m0",
                            NULL);
    assert_int_equal(wave_vgpr(wave, 0, 3), 10);
    assert_int_not_equal(wave_vgpr(wave, 1, 3), 5);
    assert_int_not_equal(wave_vgpr(wave, 2, 3), 7);
    assert_int_not_equal(wave_vgpr(wave, 39, 3), 7);
    assert_int_not_equal(wave_sgpr(wave, 20), 7);
    assert_int_equal(wave_vgpr(run_caller(*state, CALL("weak"), NULL), 0, 3), 10);
}

static void calls_keep_the_convention(void **state)
{
    run_caller(*state, "s_mov_b32 s13, 1;" CALL("outside"), "does not pass the group's y id in s13");
    run_caller(*state, "v_mov_b32 v31, 0;" CALL("outside"), "x id in lane 1 of v31");
    run_caller(*state, CALL("outside") CALL("outside"), "does not pass the dispatch packet's address");
    run_caller(*state, "s_add_i32 s32, s32, 4;" CALL("outside"), "not aligned to 16");
    run_caller(*state, "v_mov_b32 v41, 0;" CALL("outside"), "callee-saved v41");
    /* The second call would undo the damage. */
    run_caller(*state, CALL("careless") CALL("careless"), "in the callee-saved s34");
}

static void a_callee_on_gfx900_needs_its_scratch_address(void **state)
{
    Bench *bench = bench_in_wave64(*state, "gfx900");
    bench_add_function(
        bench, "f", WAIT "scratch_store_dword off, v0, s32; s_mov_b32 flat_scratch_lo, 0;" CALL("outside"));
    bench_load(bench);
    bench_start(bench, 1);
    bench->simulation.call_external = play_sum;
    Wave *wave = simulator_new_wave(&bench->simulation, &(WaveEntry){STRING("f"), .exec = 1});
    bench_expect(bench, "f", simulator_run_wave(wave), "holding the wave's scratch address");
}

/* The inner call skips its own call with a long branch, which lands on its return address. */
static void a_long_branch_is_no_return(void **state)
{
    run_caller(*state,
               "s_cmp_eq_u32 s15, 0; s_mov_b32 s15, 1; s_cbranch_scc1 1f; s_getpc_b64 s[0:1]; 0:;"
               "s_add_u32 s0, s0, 2f-0b; s_addc_u32 s1, s1, 0; s_setpc_b64 s[0:1]; 1:;" CALL("caller") "2:",
               NULL);
}

/* ---- Metadata ---- */

/* Stores its second argument and the group's size. */
static const char listed_kernel[] =
    ".text\n.p2align 8\n.type k,@function\nk:\n"
    "s_load_dword s2, s[0:1], 8\n s_load_dword s3, s[0:1], 28\n s_nop 0\n s_load_dwordx2 s[0:1], s[0:1], 0\n"
    "s_waitcnt 0\n v_mov_b32 v0, s2\n v_mov_b32 v1, s3\n v_mov_b32 v2, 0\n"
    "global_store_dwordx2 v2, v[0:1], s[0:1]\n s_endpgm\n.size k, .-k\n"
    ".rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 3\n.amdhsa_next_free_sgpr 4\n"
    ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_kernarg_size 32\n.amdhsa_group_segment_fixed_size 64\n"
    ".end_amdhsa_kernel\n"
    ".amdgpu_metadata\n"
    "{amdhsa.version: [1, 2], amdhsa.kernels: [{.name: k, .symbol: k.kd, .kernarg_segment_size: 32,\n"
    " .kernarg_segment_align: 8, .group_segment_fixed_size: 64, .private_segment_fixed_size: 0,\n"
    " .wavefront_size: 64, .sgpr_count: 10, .vgpr_count: 3, .max_flat_workgroup_size: 1024, .args: [\n"
    " {.offset: 0, .size: 8, .value_kind: global_buffer}, {.offset: 8, .size: 4, .value_kind: by_value},\n"
    " {.offset: 28, .size: 2, .value_kind: hidden_group_size_x}]}]}\n"
    ".end_amdgpu_metadata\n";

static const MemoryBuffer *launch_listed(Bench *bench, const char *old, const char *replacement,
                                         const char *message)
{
    static const ArgumentPlace places[] = {{0, 8}, {8, 4}};
    text_put(&bench_in_wave64(bench, "gfx900")->source, replaced(bench, listed_kernel, old, replacement));
    bench_load(bench);
    const MemoryBuffer *data = bench_start(bench, 2);
    bench->simulation.arguments = places;
    bench->simulation.argument_count = COUNT_OF(places);
    uint64_t arguments[] = {data->address, 77};
    Launch launch = {{32, 1, 1}, {32, 1, 1}, 0, (const uint8_t *)arguments, 12};
    launch_map(&bench->memory, &launch);
    bench_expect(bench, replacement, simulator_launch(&bench->simulation, STRING("k"), &launch), message);
    return data;
}

static void arguments_are_where_the_metadata_lists_them(void **state)
{
    const MemoryBuffer *data = launch_listed(*state, "", "", NULL);
    assert_int_equal(word_at(data, 0), 77);
    assert_int_equal(word_at(data, 1) & UINT16_MAX, 32);
    assert_int_not_equal(word_at(launch_listed(*state, ".offset: 8", ".offset: 12", NULL), 0), 77);
    assert_int_not_equal(
        word_at(launch_listed(*state, "hidden_group_size_x", "hidden_none", NULL), 1) & UINT16_MAX, 32);
}

static void metadata_must_agree_with_the_descriptor_and_the_code(void **state)
{
    static const char *const spoiled[][3] = {
        {".symbol: k.kd", ".symbol: k", "does not list the kernel k"},
        {"group_segment_fixed_size: 64", "group_segment_fixed_size: 0", "is 0, but the descriptor has 64"},
        {"private_segment_fixed_size: 0", "private_segment_fixed_size: 4", "is 4, but the descriptor has 0"},
        {"wavefront_size: 64", "wavefront_size: 32", ".wavefront_size is 32"},
        {"segment_size: 32", "segment_size: 16", ".kernarg_segment_size is 16"},
        {"vgpr_count: 3", "vgpr_count: 2", "uses v2"},
        {"vgpr_count: 3", "vgpr_count: 5", "the descriptor asks for only 4"},
        {"sgpr_count: 10", "sgpr_count: 3", "uses s3"},
        {"workgroup_size: 1024", "workgroup_size: 16", "allows only 16"},
        {".name: k", ".reqd_workgroup_size: [8, 4, 1], .name: k", "requires a group of 8x4x1"},
        {"free_vgpr 3", "free_vgpr 68", "a group of 1024 work-items leaves each wave 64 VGPRs"},
        {".size: 4", ".size: 2", "a size of 2, not 4"},
        {".offset: 8", ".offset: 32", "past the segment's end"},
        {"by_value", "hidden_none", "lists 1 arguments, and the kernel has 2"},
    };
    for (size_t i = 0; i < COUNT_OF(spoiled); i++)
        launch_listed(*state, spoiled[i][0], spoiled[i][1], spoiled[i][2]);
}

/* Says in its one word which way it was entered. */
static void preloading_kernels_meet_both_kinds_of_firmware(void **state)
{
    Bench *bench = bench_in_wave64(*state, "gfx942");
    bench_add_function(bench, "k",
                       "s_load_dwordx2 s[2:3], s[0:1], 8; v_mov_b32 v1, 1;" WAIT "s_branch 1f; .p2align 8;"
                       "v_mov_b32 v1, 2; 1:; v_mov_b32 v0, 0; global_store_dword v0, v1, s[2:3]; s_endpgm");
    text_put(&bench->source,
             ".rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 4\n.amdhsa_accum_offset 4\n"
             ".amdhsa_next_free_sgpr 5\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
             ".amdhsa_user_sgpr_kernarg_preload_length 2\n.amdhsa_user_sgpr_kernarg_preload_offset 2\n"
             ".end_amdhsa_kernel\n");
    bench_load(bench);
    unsigned ways = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        const MemoryBuffer *data = bench_start(bench, 1);
        uint64_t arguments[] = {0, data->address};
        Launch launch = {{1, 1, 1}, {1, 1, 1}, 0, (const uint8_t *)arguments, sizeof arguments};
        launch_map(&bench->memory, &launch);
        bench->simulation.seed = seed;
        bench_expect(bench, "k", simulator_launch(&bench->simulation, STRING("k"), &launch), NULL);
        ways |= word_at(data, 0);
    }
    assert_int_equal(ways, 3);
}

/* ---- Shaders ---- */

/* Lane 1 is live, and v0 has each lane's number. */
static Wave *run_pixel_shader(Bench *bench, const char *code, const char *message)
{
    bench->system = "amd-amdpal";
    bench->source.length = 0;
    bench_add_function(bench, "f", code);
    /* The mode flushes only results of floats, and there are 1,024 bytes of LDS. */
    text_put(&bench->source, ".amdgpu_pal_metadata\n"
                             "{amdpal.pipelines: [{.registers: {0x2c0a: 0xd0000, 0x2c0b: 0x100},\n"
                             " .hardware_stages: {.ps: {.entry_point_symbol: f, .vgpr_count: 8}}}]}\n"
                             ".end_amdgpu_pal_metadata\n");
    bench_load(bench);
    bench_start(bench, 1);
    bench->memory.invent = memory_hash_word;
    bench->simulation.is_pedantic = true;
    Wave *wave = simulator_new_wave(
        &bench->simulation, &(WaveEntry){STRING("f"), CONVENTION_PIXEL_SHADER, 2, .has_helper_lanes = true});
    for (unsigned lane = 0; lane < 4; lane++)
        wave_set_vgpr(wave, 0, lane, lane);
    bench_expect(bench, code, simulator_run_wave(wave), message);
    return wave;
}

static uint32_t pixel_result(Bench *bench, const char *code)
{
    return wave_vgpr(run_pixel_shader(bench, code, NULL), 1, 1);
}

#define WHOLE_QUADS "s_wqm_b32 exec_lo, exec_lo;"
#define LIVE_LANES "s_mov_b32 exec_lo, 2;"
#define SAMPLE(kind) "image_sample" kind " v1, v1, s[0:7], s[8:11] dmask:1 dim:1d;" WAIT

static void derivatives_come_from_the_whole_quad(void **state)
{
    uint32_t texel = pixel_result(*state, WHOLE_QUADS "v_mov_b32 v1, v0;" LIVE_LANES SAMPLE(""));
    assert_int_equal(pixel_result(*state, WHOLE_QUADS "v_mov_b32 v1, v0;" SAMPLE("") LIVE_LANES), texel);
    assert_int_not_equal(pixel_result(*state, "v_mov_b32 v1, v0;" SAMPLE("")), texel);
    assert_int_equal(pixel_result(*state, "v_mov_b32 v1, v0;" SAMPLE("_lz")),
                     pixel_result(*state, WHOLE_QUADS "v_mov_b32 v1, v0;" LIVE_LANES SAMPLE("_lz")));
}

static void helper_lanes_leave_no_trace(void **state)
{
    run_pixel_shader(*state, WHOLE_QUADS "global_store_b8 v0, v0, s[0:1]", "helper lane 0 writes to memory");
    run_pixel_shader(*state, WHOLE_QUADS "ds_store_b8 v0, v0", "helper lane 0 writes to memory");
    run_pixel_shader(*state, WHOLE_QUADS "exp mrt0 v0, off, off, off", "helper lane 0 exports");
    run_pixel_shader(*state, WHOLE_QUADS "s_nop 0", "is still on when the epilog starts");
}

static void tfe_and_lwe_each_report_their_own_failure(void **state)
{
    static const char *const requests[] = {"tfe", "lwe"};
    for (unsigned i = 0; i < COUNT_OF(requests); i++) {
        /* Gathers the status words of sixteen texels. */
        const char *code =
            "v_mov_b32 v1, 0; .rept 16; v_add_nc_u32 v0, 1, v0; v_mov_b32 v3, 0;"
            "image_load v[2:3], v0, s[0:7] dmask:1 dim:1d BIT;" WAIT "v_or_b32 v1, v1, v3; .endr";
        code = replaced(*state, code, "BIT", requests[i]);
        assert_int_equal(pixel_result(*state, i ? replaced(*state, code, "v[2:3]", "v2") : code), 1 << i);
    }
}

static void a_shader_runs_by_its_registers(void **state)
{
    assert_int_equal(pixel_result(*state, "v_mov_b32 v1, 0x400000; v_mul_f32 v1, 2.0, v1"), 0x800000);
    assert_int_equal(pixel_result(*state, "v_mov_b32 v1, 0x800000; v_mul_f32 v1, 0.5, v1"), 0);
    run_pixel_shader(*state, "ds_store_b8 v0, v0 offset:1022", NULL);
    run_pixel_shader(*state, "ds_store_b8 v0, v0 offset:1023", "outside the 1024 bytes");
}

static void a_graphics_driver_does_less_than_hsa(void **state)
{
    static const char *const functions[][3] = {
        {"listed", "v_mov_b32 v3, 0; buffer_wbinvl1", NULL},
        {"greedy", "v_mov_b32 v4, 0", "uses v4"},
        {"traps", "s_trap 2", "only HSA installs a trap handler"},
        {"acquires", "buffer_wbinvl1_vol", "drops only volatile lines"},
        {"unlisted", "", "does not list the function unlisted"},
    };
    Bench *bench = bench_in_wave64(*state, "gfx900");
    bench->system = "amd-amdpal";
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        bench_add_function(bench, functions[i][0],
                           replaced(bench, WAIT "CODE; s_setpc_b64 s[30:31]", "CODE", functions[i][1]));
    text_put(&bench->source,
             ".amdgpu_pal_metadata\n{amdpal.pipelines: [{.shader_functions: {listed: {.vgpr_count: 4},\n"
             " greedy: {.vgpr_count: 4}, traps: {}, acquires: {}}}]}\n.end_amdgpu_pal_metadata\n");
    bench_load(bench);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        bench_start(bench, 1);
        Wave *wave = simulator_new_wave(&bench->simulation,
                                        &(WaveEntry){string_from(functions[i][0]), CONVENTION_GFX, 1});
        bench_expect(bench, functions[i][0], simulator_run_wave(wave), functions[i][2]);
    }
}

/* The header enables only the arguments' address, and the code stores where the loader put an LDS variable.
 */
static void a_mesa_kernel_runs_by_its_header(void **state)
{
    Bench *bench = bench_in_wave64(*state, "gfx900");
    bench->system = "mesa-mesa3d";
    bench_add_function(
        bench, "k",
        ".amd_kernel_code_t; enable_sgpr_kernarg_segment_ptr = 1; user_sgpr_count = 2;"
        "granulated_wavefront_sgpr_count = 1; .end_amd_kernel_code_t; s_load_dwordx2 s[0:1], s[0:1], 0;"
        "v_mov_b32 v0, 0; v_mov_b32 v1, ring@abs32@lo;" WAIT "global_store_dword v0, v1, s[0:1]; s_endpgm");
    bench_add_function(bench, "bare", "s_endpgm");
    text_put(&bench->source, ".amdgpu_lds ring, 20, 16\n");
    bench_load(bench);
    const MemoryBuffer *data = bench_start(bench, 1);
    Launch launch = {{1, 1, 1}, {1, 1, 1}, 0, (const uint8_t *)&data->address, sizeof data->address};
    launch_map(&bench->memory, &launch);
    bench_expect(bench, "k", simulator_launch(&bench->simulation, STRING("k"), &launch), NULL);
    assert_int_equal(word_at(data, 0), LDS_LIMIT - 32);
    bench_expect(bench, "bare", simulator_launch(&bench->simulation, STRING("bare"), &launch),
                 "does not start with a kernel's header");
}

/* ---- What the host sees ---- */

typedef struct {
    MemoryAccess accesses[8];
    uint8_t first_bytes[8];
    unsigned count;
} Log;

static void log_access(void *state, const MemoryAccess *access)
{
    Log *log = state;
    assert_in_range(log->count, 0, COUNT_OF(log->accesses) - 1);
    log->first_bytes[log->count] = access->bytes[0];
    log->accesses[log->count++] = *access;
}

static void the_host_sees_accesses_and_what_ran(void **state)
{
    Bench *bench = *state;
    bench_add_function(
        bench, "f",
        "v_mov_b32 v0, 4; global_load_b32 v1, v0, s[0:1] glc dlc;" WAIT "ds_store_b16 v0, v1;"
        "global_atomic_add_u32 v0, v0, s[0:1] slc; s_branch 1f; v_nop; 1:; s_mov_b32 exec_lo, 0; v_nop");
    bench_load(bench);
    uint64_t address = bench_start(bench, 2)->address;
    Log log = {0};
    bench->simulation.observe = log_access;
    bench->simulation.observer_state = &log;
    Wave *wave =
        simulator_new_wave(&bench->simulation, &(WaveEntry){STRING("f"), CONVENTION_COMPUTE_SHADER, 4});
    wave_set_sgpr(wave, 0, (uint32_t)address);
    wave_set_sgpr(wave, 1, (uint32_t)(address >> 32));
    bench_expect(bench, "f", simulator_run_wave(wave), NULL);

    const MemoryAccess *load = &log.accesses[0], *store = &log.accesses[1], *atomic = &log.accesses[2];
    assert_int_equal(log.count, 3);
    assert_true(load->kind == ACCESS_LOAD && load->address == address + 4 && load->lane == 2);
    assert_int_equal(load->cache_bits, MODIFIER_GLC | MODIFIER_DLC);
    assert_true(store->kind == ACCESS_STORE && store->segment == SEGMENT_LDS && store->address == 4 &&
                store->size == 2);
    assert_true(atomic->kind == ACCESS_ATOMIC && atomic->cache_bits == MODIFIER_SLC);
    assert_memory_equal(log.first_bytes, ((uint8_t[]){101, 101, 105}), 3);
    assert_true(access_was_awaited(load, store));
    assert_false(access_was_awaited(store, atomic));

    ReachedInstructionArray reached = program_reached_instructions(&bench->c->module, bench->program);
    assert_int_equal(reached.count, 8);
    assert_int_equal(reached.items[1].size, 8);
    assert_int_equal(reached.items[6].offset, reached.items[5].offset + 8);
    assert_true(reached.items[6].had_lanes);
    assert_false(reached.items[7].had_lanes);
}

static void lanes_that_store_to_one_place_each_show_their_value(void **state)
{
    Bench *bench = *state;
    bench_add_function(bench, "f", "v_mov_b32 v0, 0; v_mbcnt_lo_u32_b32 v1, -1, 5; ds_store_b32 v0, v1");
    bench_load(bench);
    bench_start(bench, 1);
    Log log = {0};
    bench->simulation.observe = log_access;
    bench->simulation.observer_state = &log;
    Wave *wave =
        simulator_new_wave(&bench->simulation, &(WaveEntry){STRING("f"), CONVENTION_COMPUTE_SHADER, 7});
    bench_expect(bench, "f", simulator_run_wave(wave), NULL);
    assert_memory_equal(log.first_bytes, ((uint8_t[]){5, 6, 7}), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(an_outside_callee_leaves_junk_where_it_may),
        BENCH_TEST(calls_keep_the_convention),
        BENCH_TEST(a_callee_on_gfx900_needs_its_scratch_address),
        BENCH_TEST(a_long_branch_is_no_return),
        BENCH_TEST(arguments_are_where_the_metadata_lists_them),
        BENCH_TEST(metadata_must_agree_with_the_descriptor_and_the_code),
        BENCH_TEST(preloading_kernels_meet_both_kinds_of_firmware),
        BENCH_TEST(derivatives_come_from_the_whole_quad),
        BENCH_TEST(helper_lanes_leave_no_trace),
        BENCH_TEST(tfe_and_lwe_each_report_their_own_failure),
        BENCH_TEST(a_shader_runs_by_its_registers),
        BENCH_TEST(a_graphics_driver_does_less_than_hsa),
        BENCH_TEST(a_mesa_kernel_runs_by_its_header),
        BENCH_TEST(the_host_sees_accesses_and_what_ran),
        BENCH_TEST(lanes_that_store_to_one_place_each_show_their_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Waits, hazard workarounds, the memory model, frames and branches, each on a few lines of machine IR. */
#include "tests/finishing.h"

#define SHADER "convention: amdgpu_ps"

/* The instructions of the assembly, without indentation and with ';' after each. */
static const char *finish(Rig *rig, TargetName target, const char *keys, const char *body, bool optimize)
{
    rig_finish(rig, rig_parse(rig, target, keys, body), optimize);
    String assembly = rig_output(rig, OUTPUT_ASSEMBLY);
    Text code = {.arena = &rig->c->module};
    for (const char *line = assembly.bytes, *end; line < assembly.bytes + assembly.length; line = end + 1) {
        end = memchr(line, '\n', assembly.length);
        if (line[0] == '\t' && line[1] != '.' && strncmp(line, "\ts_delay_alu", 12) != 0)
            text_format(&code, "%.*s;", (int)(end - line - 1), line + 1);
    }
    return text_terminated(&code);
}

static void assert_has(const char *code, const char *wanted)
{
    if (!strstr(code, wanted))
        fail_msg("no '%s' in '%s'", wanted, code);
}

#define LOAD(n) "$vgpr" #n " = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr0, 0"
#define STORE(n) "GLOBAL_STORE_DWORD_SADDR $vgpr0, $vgpr" #n ", $sgpr0_sgpr1, 0"
#define USE(n) "$vgpr9 = V_NOT_B32_e32 $vgpr" #n

/* ---- Waits ---- */

static void waits_leave_later_loads_in_flight(void **state)
{
    assert_has(
        finish(*state, WAVE32, SHADER,
               LOAD(1) ";" LOAD(2) ";" LOAD(3) ";" USE(2) ";" USE(1) ";" USE(3) ";S_ENDPGM 0", false),
        "s[0:1];s_waitcnt vmcnt(1);v_not_b32_e32 v9, v2;v_not_b32_e32 v9, v1;s_waitcnt vmcnt(0);v_not");
}

static void loads_into_the_two_halves_of_a_register_need_no_wait_between(void **state)
{
    assert_has(finish(*state, WAVE32, SHADER,
                      "$vgpr1 = GLOBAL_LOAD_SHORT_D16_SADDR $sgpr0_sgpr1, $vgpr0, 0, 0, $vgpr1;"
                      "$vgpr1 = GLOBAL_LOAD_SHORT_D16_HI_SADDR $sgpr0_sgpr1, $vgpr0, 0, 0, $vgpr1;" USE(
                          1) ";S_ENDPGM 0",
                      false),
               "s[0:1];global_load_d16_hi_b16 v1, v0, s[0:1];s_waitcnt vmcnt(0);v_not");
}

static void a_loop_waits_for_the_load_of_its_previous_trip(void **state)
{
    assert_has(
        finish(*state, WAVE32, SHADER,
               "S_NOP 0;bb.1:;" USE(1) ";" LOAD(1) ";" LOAD(2) ";S_CBRANCH_EXECNZ %bb.1;bb.2:;S_ENDPGM 0",
               false),
        "s_nop 0;s_waitcnt vmcnt(1);v_not");
}

static void a_pending_scalar_load_forces_a_wait_for_zero(void **state)
{
    assert_has(finish(*state, WAVE32, SHADER,
                      "$vgpr1 = DS_READ_B32 $vgpr0, 0;$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0;" USE(
                          1) ";S_ENDPGM 0",
                      false),
               "s_waitcnt lgkmcnt(0);v_not");
}

static void a_store_waits_for_a_scalar_load_that_it_could_change(void **state)
{
    assert_has(finish(*state, WAVE32, SHADER,
                      "$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0;" STORE(1) ";S_ENDPGM 0", false),
               "s_waitcnt lgkmcnt(0);global_store");
    assert_null(
        strstr(finish(*state, WAVE32, SHADER,
                      "$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0 :: (invariant load);" STORE(1) ";S_ENDPGM 0",
                      false),
               "s_waitcnt"));
}

/* ---- The memory model ---- */

static void a_fence_waits_for_the_store_of_the_previous_trip(void **state)
{
    assert_has(finish(*state, WAVE32, SHADER,
                      "S_NOP 0;bb.1:;ATOMIC_FENCE :: (fence syncscope(\"agent\") acq_rel);" STORE(
                          1) ";S_CBRANCH_EXECNZ %bb.1;bb.2:;S_ENDPGM 0",
                      true),
               "s_nop 0;s_waitcnt_vscnt null, 0x0;buffer_gl1_inv;buffer_gl0_inv;global_store");
}

static void an_acquiring_load_finishes_before_the_caches_are_emptied(void **state)
{
    const char *body = LOAD(1) " :: (load syncscope(\"workgroup\") acquire);" LOAD(2) ";S_ENDPGM 0";
    assert_has(finish(*state, WAVE32, SHADER, body, true),
               "glc;s_waitcnt vmcnt(0);buffer_gl0_inv;global_load_b32 v2");
    assert_has(finish(*state, (TargetName){"gfx1100", "+cumode"}, SHADER, body, true),
               "s[0:1];s_waitcnt vmcnt(0);global_load_b32 v2");
}

static void each_gfx9_chip_has_its_own_cache_operations(void **state)
{
    const char *body =
        STORE(1) " :: (store syncscope(\"agent\") release);" LOAD(2) " :: (load acquire);S_ENDPGM 0";
    assert_string_equal(finish(*state, (TargetName){"gfx900", ""}, SHADER, body, false),
                        "global_store_dword v0, v1, s[0:1];global_load_dword v2, v0, s[0:1] glc;"
                        "s_waitcnt vmcnt(0);buffer_wbinvl1_vol;s_endpgm;");
    assert_string_equal(
        finish(*state, (TargetName){"gfx942", ""}, SHADER, body, false),
        "buffer_wbl2 sc1;s_waitcnt vmcnt(0);global_store_dword v0, v1, s[0:1] sc1;"
        "global_load_dword v2, v0, s[0:1] sc0 sc1;s_waitcnt vmcnt(0);buffer_inv sc0 sc1;s_endpgm;");
}

static void volatile_accesses_finish_one_at_a_time(void **state)
{
    assert_has(finish(*state, WAVE32, SHADER,
                      STORE(1) " :: (volatile store);" LOAD(2) " :: (volatile load);S_ENDPGM 0", true),
               "dlc;s_waitcnt_vscnt null, 0x0;global_load_b32 v2, v0, s[0:1] glc dlc;s_waitcnt vmcnt(0);");
}

/* ---- Hazards ---- */

static void a_hazard_is_followed_round_a_back_edge(void **state)
{
    assert_has(finish(*state, WAVE32, SHADER,
                      "S_NOP 0;bb.1:;" USE(
                          1) ";$vgpr1 = V_RCP_F32_e32 $vgpr0;S_CBRANCH_EXECNZ %bb.1;bb.2:;S_ENDPGM 0",
                      false),
               "s_nop 0;s_waitcnt_depctr");
}

static void a_branch_that_is_skipped_is_no_wait_state(void **state)
{
    assert_has(
        finish(*state, GFX942, SHADER,
               "$sgpr0 = V_READFIRSTLANE_B32 $vgpr0;S_CBRANCH_EXECNZ %bb.2;S_BRANCH %bb.3;bb.1:;S_ENDPGM 0;"
               "bb.2:;$vgpr1 = V_MOV_B32_e32 $sgpr0;bb.3:;S_ENDPGM 0",
               false),
        "s_nop 0;v_mov_b32_e32 v1, s0");
}

static void a_transcendental_result_is_safe_after_six_instructions(void **state)
{
#define FIVE "$vgpr1 = V_RCP_F32_e32 $vgpr0;" USE(0) ";" USE(0) ";" USE(0) ";" USE(0) ";" USE(0) ";"
    assert_has(finish(*state, WAVE32, SHADER, FIVE USE(1) ";S_ENDPGM 0", false), "s_waitcnt_depctr");
    assert_null(strstr(finish(*state, WAVE32, SHADER, FIVE USE(0) ";" USE(1) ";S_ENDPGM 0", false),
                       "s_waitcnt_depctr"));
}

static void permlane_keeps_its_distance_from_cmpx(void **state)
{
    assert_has(finish(*state, WAVE32, SHADER,
                      "V_CMPX_EQ_U32_e32 0, $vgpr0;$vgpr2 = V_PERMLANE64_B32 $vgpr1;S_ENDPGM 0", false),
               "v0;v_mov_b32_e32 v1, v1;v_permlane64");
}

/* ---- Frames ---- */

static void functions_give_back_what_their_convention_preserves(void **state)
{
    static const char *const conventions_tried[] = {"convention: ccc", "convention: amdgpu_gfx",
                                                    "convention: ccc\nframeSize: 9000"};
    Rig *rig = *state;
    for (unsigned trial = 0; trial < 2 * COUNT_OF(every_target) * COUNT_OF(conventions_tried); trial++) {
        MirFunction *function = rig_parse(rig, every_target[trial / 2 % COUNT_OF(every_target)],
                                          conventions_tried[trial / 2 / COUNT_OF(every_target)], "SI_RETURN");
        MirBlock *block = function->blocks.items;
        for (unsigned reg = 0; reg < function->target->processor->sgpr_count; reg++)
            if (reg != REG_STACK_POINTER)
                mir_insert(block, block->last,
                           MIR_NEW(function, M_s_mov_b32, operand_physical(reg, 1), operand_immediate(7)));
        /* With every VGPR in use, one must be borrowed to carry the SGPRs. */
        for (unsigned reg = 0; reg < (trial % 2 ? 256 : 60); reg++)
            mir_insert(
                block, block->last,
                MIR_NEW(function, M_v_mov_b32, operand_physical(REG_VGPR0 + reg, 1), operand_immediate(7)));
        rig_finish(rig, function, trial % 3);
        rig_run(rig, rig_start(rig, 0x5a5a5a5a5a5a5a5a)); /* the simulator checks the registers */
    }
}

/* ---- Branches ---- */

static void far_branches_reach_their_targets(void **state)
{
    Rig *rig = *state;
    for (size_t t = 0; t < COUNT_OF(every_target); t++) {
        MirFunction *function =
            rig_parse(rig, every_target[t], SHADER,
                      "$sgpr0 = S_MOV_B32 0;$sgpr1 = S_MOV_B32 0;"
                      "bb.1:;$sgpr1 = S_ADD_U32 $sgpr1, 1;S_CMP_EQ_U32 $sgpr1, 2;S_CBRANCH_SCC1 %bb.3;"
                      "bb.2:;S_CMP_EQ_U32 $sgpr1, 3;S_CBRANCH_SCC1 %bb.4;S_BRANCH %bb.1;"
                      "bb.3:;S_BRANCH %bb.1;bb.4:;SI_RETURN_TO_EPILOG");
        Operand sum = operand_physical(0, 1);
        MirBlock *filled = &function->blocks.items[2];
        for (unsigned i = 0; i < 17000; i++)
            mir_insert(filled, filled->first,
                       MIR_NEW(function, M_s_add_u32, sum, sum, operand_immediate(100)));
        rig_finish(rig, function, false);
        assert_int_equal(count_instructions(function, M_s_setpc_b64), 3);
        if (t % 2) /* finished code, such as a lifted object's, may go through the passes again */
            rig_finish(rig, function, true);
        Wave *wave = rig_start(rig, 1);
        rig_run(rig, wave);
        assert_int_equal(wave_sgpr(wave, 0), 2 * 17000 * 100);
    }
}

#define IF(then)                                                                                             \
    "$vcc_lo = V_CMP_EQ_U32_e64 0, $vgpr0;bb.1:;$sgpr4 = S_AND_SAVEEXEC_B32 $vcc_lo;S_CBRANCH_EXECZ "        \
    "%bb.3;bb.2:;" then ";bb.3:;$exec_lo = S_OR_B32 $exec_lo, $sgpr4;bb.4:;S_ENDPGM 0"

static void a_short_last_branch_needs_no_jump_and_no_saved_mask(void **state)
{
    assert_string_equal(finish(*state, WAVE32, SHADER, IF(STORE(1)), true),
                        "v_cmpx_eq_u32_e32 0, v0;global_store_b32 v0, v1, s[0:1];s_endpgm;");
}

static void a_scalar_load_is_still_skipped_when_no_lane_is_active(void **state)
{
    assert_has(finish(*state, WAVE32, SHADER, IF("$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0"), true),
               "s_cbranch_execz");
}

static void a_repeated_move_is_dropped_until_lanes_are_switched_on(void **state)
{
#define ZERO "$vgpr1 = V_MOV_B32_e32 0;" STORE(1) ";"
    assert_string_equal(
        finish(*state, WAVE32, SHADER,
               ZERO "bb.1:;$exec_lo = S_AND_B32 $exec_lo, $sgpr2;" ZERO "$exec_lo = S_MOV_B32 $sgpr3;" ZERO
                    "S_ENDPGM 0",
               true),
        "v_mov_b32_e32 v1, 0;global_store_b32 v0, v1, s[0:1];s_and_b32 exec_lo, exec_lo, s2;global_store_b32 "
        "v0, v1, s[0:1];"
        "s_mov_b32 exec_lo, s3;v_mov_b32_e32 v1, 0;global_store_b32 v0, v1, s[0:1];s_endpgm;");
}

static void a_pair_is_found_beyond_a_dependent_instruction(void **state)
{
    assert_has(finish(*state, WAVE32, SHADER,
                      "$vgpr4 = V_MOV_B32_e64 1;" USE(
                          4) ";$vgpr5 = V_FMA_F32_e64 0, $vgpr0, 0, $vgpr1, 0, $vgpr5;S_ENDPGM 0",
                      true),
               "v_dual_mov_b32 v4, 1 :: v_dual_fmac_f32 v5, v0, v1;");
}

static void assert_never_written(Rig *rig, Opcode opcode, OutputKind kind)
{
    MirFunction *function = rig_parse(rig, WAVE32, SHADER, "S_ENDPGM 0");
    function->blocks.items[0].first->machine.opcode = opcode;
    if (setjmp(rig->c->diagnostic.unwind)) {
        assert_int_equal(rig->c->diagnostic.kind, DIAG_INTERNAL);
        assert_non_null(strstr(rig->c->diagnostic.message, "gfx1100 has no instruction"));
        return;
    }
    output_function(output_begin(rig->file->module, kind, 0), function);
    fail_msg("an instruction that the family lacks was written");
}

static void an_instruction_without_an_encoding_is_an_internal_error(void **state)
{
    assert_never_written(*state, M_buffer_wbinvl1, OUTPUT_RELOCATABLE);
    assert_never_written(*state, M_buffer_wbinvl1, OUTPUT_ASSEMBLY);
    assert_never_written(*state, M_none, OUTPUT_RELOCATABLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(waits_leave_later_loads_in_flight),
        RIG_TEST(loads_into_the_two_halves_of_a_register_need_no_wait_between),
        RIG_TEST(a_loop_waits_for_the_load_of_its_previous_trip),
        RIG_TEST(a_pending_scalar_load_forces_a_wait_for_zero),
        RIG_TEST(a_store_waits_for_a_scalar_load_that_it_could_change),
        RIG_TEST(a_fence_waits_for_the_store_of_the_previous_trip),
        RIG_TEST(an_acquiring_load_finishes_before_the_caches_are_emptied),
        RIG_TEST(each_gfx9_chip_has_its_own_cache_operations),
        RIG_TEST(volatile_accesses_finish_one_at_a_time),
        RIG_TEST(a_hazard_is_followed_round_a_back_edge),
        RIG_TEST(a_branch_that_is_skipped_is_no_wait_state),
        RIG_TEST(a_transcendental_result_is_safe_after_six_instructions),
        RIG_TEST(permlane_keeps_its_distance_from_cmpx),
        RIG_TEST(functions_give_back_what_their_convention_preserves),
        RIG_TEST(far_branches_reach_their_targets),
        RIG_TEST(a_short_last_branch_needs_no_jump_and_no_saved_mask),
        RIG_TEST(a_scalar_load_is_still_skipped_when_no_lane_is_active),
        RIG_TEST(a_repeated_move_is_dropped_until_lanes_are_switched_on),
        RIG_TEST(a_pair_is_found_beyond_a_dependent_instruction),
        RIG_TEST(an_instruction_without_an_encoding_is_an_internal_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

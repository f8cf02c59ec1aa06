/* Register allocation, on random machine code under the symbolic checker; and that the checker bites. */
#include "mir/text.h"
#include "regalloc/check.h"
#include "regalloc/regalloc.h"
#include "tests/random_mir.h"

#include <stdarg.h>

#include <cmocka.h>

static int set_up(void **state)
{
    Context *c = *state = context_new();
    c->optimize = true;
    return 0;
}

static int tear_down(void **state)
{
    context_free(*state);
    return 0;
}

/* Goes through wave32, wave64 and aligned VGPR tuples. */
static MirFunction *function_for(Context *c, unsigned seed)
{
    arena_reset(&c->function);
    Target target = target_choose(c, STRING("gfx1100"), STRING(""));
    if (seed % 3) {
        target_set_wave_size(&target, 64);
        target.features |= seed % 3 == 2 ? HAS(EVEN_VGPR_TUPLES) : 0;
    }
    return random_function(c, target, seed);
}

static bool allocates(Context *c, MirFunction *function)
{
    if (setjmp(c->diagnostic.unwind))
        return false;
    regalloc_allocate_checked(c, function);
    return true;
}

static bool passes(Context *c, Checker *checker)
{
    if (setjmp(c->diagnostic.unwind))
        return false;
    regalloc_check(checker);
    return true;
}

static void assert_within_limits(const MirFunction *function)
{
    ARRAY_EACH (b, function->blocks) {
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
            MIR_EACH_OPERAND (operand, instruction) {
                assert_int_not_equal(operand->kind, OPERAND_VIRTUAL);
                if (operand->kind != OPERAND_PHYSICAL)
                    continue;
                unsigned reg = operand->index, end = reg + operand->width;
                if (instruction->machine.opcode != M_COPY)
                    assert_true(register_is_aligned(function->target, (Register)reg, operand->width));
                if (reg >= REG_VGPR0 && !bitset_has(function->whole_wave_vgprs, reg - REG_VGPR0))
                    assert_true(end - REG_VGPR0 <= function->vgpr_limit);
                else if (reg < REG_VCC_LO && (reg < REG_RETURN_ADDRESS || reg > REG_FRAME_POINTER))
                    assert_true(end <= function->sgpr_limit);
            }
        }
    }
}

static void random_code_keeps_its_values(void **state)
{
    Context *c = *state;
    for (unsigned seed = 0; seed < 1500; seed++) {
        MirFunction *function = function_for(c, seed);
        if (!allocates(c, function))
            fail_msg("seed %u: %s", seed, c->diagnostic.message);
        assert_within_limits(function);
    }
}

static void spilling_keeps_values_and_limits(void **state)
{
    Context *c = *state;
    unsigned with_slots = 0, with_lanes = 0;
    for (unsigned seed = 0; seed < 1500; seed++) {
        MirFunction *function = function_for(c, seed);
        function->vgpr_limit = 36 + seed % 29;
        function->sgpr_limit = 24 + seed % 31;
        uint32_t frame_size = function->frame_size = seed % 5 ? 0 : 4080; /* slots out of an offset's reach */
        if (!allocates(c, function))
            fail_msg("seed %u: %s", seed, c->diagnostic.message);
        assert_within_limits(function);
        with_slots += function->frame_size > frame_size;
        with_lanes += function->whole_wave_vgprs[0] != 0;
    }
    assert_true(with_slots > 200 && with_lanes > 200);
}

static void checker_catches_reuse_within_a_loop(void **state)
{
    Context *c = *state;
    c->plant = PLANT_EARLY_REUSE;
    unsigned caught = 0;
    for (unsigned seed = 0; seed < 100; seed++)
        caught += !allocates(c, function_for(c, seed));
    assert_true(caught > 20);
    assert_int_equal(c->diagnostic.kind, DIAG_INTERNAL);
}

/* Sends the first reload that it finds to the next slot or lane. */
static bool misdirect_a_reload(MirFunction *function, Opcode opcode)
{
    ARRAY_EACH (b, function->blocks) {
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
            if (instruction->machine.opcode != opcode)
                continue;
            if (opcode == M_v_readlane_b32)
                instruction->machine.operands[2].immediate ^= 1;
            else
                instruction->machine.offset ^= 4;
            return true;
        }
    }
    return false;
}

static void checker_catches_a_wrong_reload(void **state)
{
    Context *c = *state;
    unsigned tried = 0, caught = 0;
    for (unsigned seed = 0; seed < 300; seed++) {
        MirFunction *function = function_for(c, seed);
        function->vgpr_limit = 40;
        function->sgpr_limit = 24;
        Checker *checker = regalloc_record(c, function);
        regalloc_allocate(c, function);
        if (misdirect_a_reload(function, seed % 2 ? M_v_readlane_b32 : M_scratch_load_b32)) {
            tried++;
            caught += !passes(c, checker);
        }
    }
    /* Not all: the value may be undefined, or never reach a real instruction. */
    assert_true(tried > 50 && caught > tried / 2);
}

static bool chart_shows(const RegallocChart *chart, unsigned reg, uint32_t instruction)
{
    ARRAY_EACH (i, *chart)
        if (chart->items[i].assigned == reg && chart->items[i].first <= instruction &&
            instruction <= chart->items[i].last)
            return true;
    return false;
}

static void chart_covers_every_add_and_shows_spills(void **state)
{
    for (unsigned seed = 0; seed < 200; seed++) {
        MirFunction *function = function_for(*state, seed);
        function->vgpr_limit = 40;
        RegallocChart chart = regalloc_allocate_charted(*state, function);
        uint32_t number = 0, spills = 0;
        ARRAY_EACH (b, function->blocks) {
            MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
                for (unsigned i = 0; i < 3 && instruction->machine.opcode == M_v_add_f32; i++)
                    assert_true(chart_shows(&chart, instruction->machine.operands[i].index, number));
                number++;
            }
        }
        ARRAY_EACH (i, chart)
            spills += chart.items[i].assigned == REG_NULL;
        assert_true(spills || !function->frame_size);
    }
}

/* ---- What the checker cannot see: whether the choice of registers is a good one ---- */

static MirFunction *allocated(Context *c, const char *body)
{
    Text source = {.arena = &c->module};
    text_format(&source, "---\nname: f\nbody: |\n  bb.0:\n    liveins: $vgpr0, $vgpr1, $sgpr4_sgpr5\n%s...\n",
                body);
    if (setjmp(c->diagnostic.unwind))
        fail_msg("%s", c->diagnostic.message);
    MirFunction *function =
        mir_parse(c, text_view(&source), STRING("gfx1100"), STRING(""))->functions.items[0];
    regalloc_allocate_checked(c, function);
    return function;
}

/* The operands of the nth instruction with that opcode, or NULL. */
static const Operand *find(const MirFunction *function, Opcode opcode, unsigned nth)
{
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            if (instruction->machine.opcode == opcode && nth-- == 0)
                return instruction->machine.operands;
    return NULL;
}

static void a_pointer_stepped_in_a_loop_needs_no_copy(void **state)
{
    MirFunction *function =
        allocated(*state, "    %0:vgpr_32 = COPY $vgpr0\n"
                          "    %1:vgpr_32 = COPY $vgpr1\n"
                          "    %2:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, %1, %subreg.sub1\n"
                          "  bb.1:\n"
                          "    %3:vreg_64 = PHI %2, %bb.0, %7, %bb.1\n"
                          "    GLOBAL_STORE_DWORD %3, %3.sub0, 0\n"
                          "    %4:vgpr_32, %5:sgpr_32 = V_ADD_CO_U32_e64 4, %3.sub0\n"
                          "    %6:vgpr_32, $sgpr_null = V_ADDC_U32_e64 0, %3.sub1, %5\n"
                          "    %7:vreg_64 = REG_SEQUENCE %4, %subreg.sub0, %6, %subreg.sub1\n"
                          "    S_CBRANCH_EXECNZ %bb.1\n"
                          "  bb.2:\n"
                          "    $vgpr0_vgpr1 = COPY %7\n"
                          "    SI_RETURN implicit $vgpr0_vgpr1\n");
    assert_null(find(function, M_COPY, 0));
    assert_int_equal(find(function, M_v_add_co_u32, 0)[1].index, REG_VCC_LO);
}

static void neighbouring_fmas_can_issue_together(void **state)
{
    MirFunction *function = allocated(*state, "    %0:vreg_64 = COPY $vgpr0_vgpr1\n"
                                              "    %1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0\n"
                                              "    %2:vgpr_32 = GLOBAL_LOAD_DWORD %0, 4\n"
                                              "    %3:vgpr_32 = GLOBAL_LOAD_DWORD %0, 8\n"
                                              "    %4:vgpr_32 = GLOBAL_LOAD_DWORD %0, 12\n"
                                              "    %5:vgpr_32 = V_FMA_F32_e64 0, 2, 0, %2, 0, %1\n"
                                              "    %6:vgpr_32 = V_FMA_F32_e64 0, 3, 0, %4, 0, %3\n"
                                              "    GLOBAL_STORE_DWORD %0, %5, 0\n"
                                              "    GLOBAL_STORE_DWORD %0, %6, 4\n"
                                              "    SI_RETURN\n");
    const Operand *x = find(function, M_v_fma_f32, 0), *y = find(function, M_v_fma_f32, 1);
    assert_int_equal(x[0].index, x[3].index);
    assert_int_equal(y[0].index, y[3].index);
    assert_int_not_equal(x[0].index % 2, y[0].index % 2);
    assert_int_not_equal(x[2].index % 4, y[2].index % 4);
}

static void writelane_leaves_the_callers_lanes_alone(void **state)
{
    MirFunction *function = allocated(*state, "    %0:vgpr_32 = COPY $vgpr0\n"
                                              "    %1:vgpr_32 = V_WRITELANE_B32 7, 3, %0\n"
                                              "    $vgpr0 = COPY %1\n"
                                              "    SI_RETURN implicit $vgpr0\n");
    unsigned written = find(function, M_v_writelane_b32, 0)->index - REG_VGPR0;
    assert_int_not_equal(written, 0);
    assert_true(bitset_has(function->whole_wave_vgprs, written));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(random_code_keeps_its_values, set_up, tear_down),
        cmocka_unit_test_setup_teardown(spilling_keeps_values_and_limits, set_up, tear_down),
        cmocka_unit_test_setup_teardown(checker_catches_reuse_within_a_loop, set_up, tear_down),
        cmocka_unit_test_setup_teardown(checker_catches_a_wrong_reload, set_up, tear_down),
        cmocka_unit_test_setup_teardown(chart_covers_every_add_and_shows_spills, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_pointer_stepped_in_a_loop_needs_no_copy, set_up, tear_down),
        cmocka_unit_test_setup_teardown(neighbouring_fmas_can_issue_together, set_up, tear_down),
        cmocka_unit_test_setup_teardown(writelane_leaves_the_callers_lanes_alone, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

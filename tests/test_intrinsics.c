/* Every row of ir/intrinsics.def is whole: it can be found, lowered and interpreted. That the simulator has
 * each row's instruction is tested in test_simulator_instructions.c. */
#include "isel/build/intrinsics.h"
#include "runtime/interpreter/interpreter.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static void every_row_has_a_lowering(void **state)
{
    (void)state;
    for (IrIntrinsic intrinsic = 0; intrinsic < IR_INTRINSIC_COUNT; intrinsic++)
        if (intrinsic_lowerings[intrinsic].kind == LOWERING_NONE)
            fail_msg("llvm.%s has no lowering", ir_intrinsic_name(intrinsic));
}

static void the_interpreter_has_every_row(void **state)
{
    (void)state;
    for (IrIntrinsic intrinsic = 0; intrinsic < IR_INTRINSIC_COUNT; intrinsic++)
        if (!interpreter_has_intrinsic(intrinsic))
            fail_msg("the interpreter lacks llvm.%s", ir_intrinsic_name(intrinsic));
}

/* Otherwise the order of the rows would decide between two of them. */
static void every_name_finds_its_own_row(void **state)
{
    (void)state;
    for (IrIntrinsic intrinsic = 0; intrinsic < IR_INTRINSIC_COUNT; intrinsic++) {
        char name[64];
        const char *spelling = ir_intrinsic_name(intrinsic);
        const char *suffix = intrinsic == IR_amdgcn_fdot2 ? "" : ".i32"; /* with one, it is another row */
        const char *dimension = strstr(spelling, ".msaa.") ? ".2dmsaa" : ".2d";
        snprintf(name, sizeof name, "%s%s%s", spelling, strstr(spelling, ".image.") ? dimension : "", suffix);
        if (intrinsic == IR_amdgcn_image_sample_nortn)
            snprintf(name, sizeof name, "amdgcn.image.sample.2d.nortn.f32");
        IrIntrinsicName found;
        assert_true(ir_find_intrinsic(string_from(name), &found));
        assert_string_equal(ir_intrinsic_name(found.intrinsic), spelling);
    }
}

static void a_row_has_the_effects_of_its_instruction(void **state)
{
    (void)state;
    for (IrIntrinsic intrinsic = 0; intrinsic < IR_INTRINSIC_COUNT; intrinsic++) {
        const IntrinsicLowering *lowering = &intrinsic_lowerings[intrinsic];
        if (lowering->opcode == M_none)
            continue;
        uint32_t effects = instruction_table[lowering->opcode].effects;
        unsigned properties = ir_intrinsic_properties(intrinsic);
        if ((effects & STORES && !(properties & IR_INTRINSIC_WRITES)) ||
            (effects & SIDE_EFFECTS && !(properties & IR_INTRINSIC_EFFECTS)))
            fail_msg("llvm.%s does more than its row says", ir_intrinsic_name(intrinsic));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_has_a_lowering),
        cmocka_unit_test(the_interpreter_has_every_row),
        cmocka_unit_test(every_name_finds_its_own_row),
        cmocka_unit_test(a_row_has_the_effects_of_its_instruction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

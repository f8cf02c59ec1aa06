/* A fixed slice of the fuzzer's programs, and the planted bugs that it must find. */
#include "fuzz/check.h"
#include "tests/compiled.h"

static void agree(Setup setup, uint64_t first_seed, uint64_t count)
{
    uint64_t agreed = 0;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        Result result;
        check_genome(&setup, (Genome){seed}, &result);
        if (result.kind != RESULT_AGREED && result.kind != RESULT_UNDECIDED)
            fail_msg("seed %u: %s: %s", (unsigned)seed, result_names[result.kind], result.message);
        agreed += result.kind != RESULT_UNDECIDED;
    }
    assert_true(agreed >= count * 97 / 100);
}

static void generated_programs_run_as_their_ir_does(void **state)
{
    (void)state;
    agree((Setup){0}, 0, 800);
}

static void generated_programs_run_on_the_other_targets(void **state)
{
    (void)state;
    agree((Setup){.attributes = "+wavefrontsize64"}, 1000, 150);
    agree((Setup){.cpu = "gfx1030"}, 10000, 100);
    agree((Setup){.cpu = "gfx1030", .attributes = "+wavefrontsize64,+cumode"}, 10100, 50);
    agree((Setup){.cpu = "gfx1151"}, 11000, 60);
    agree((Setup){.cpu = "gfx1150", .attributes = "+wavefrontsize64"}, 11100, 30);
    agree((Setup){.cpu = "gfx1201"}, 12000, 80);
    agree((Setup){.cpu = "gfx1200", .attributes = "+wavefrontsize64,+cumode"}, 12100, 40);
    agree((Setup){.cpu = "gfx11-generic"}, 11200, 20);
    agree((Setup){.cpu = "gfx9-4-generic"}, 11300, 20);
    agree((Setup){.cpu = "gfx900"}, 2000, 150);
    agree((Setup){.cpu = "gfx942"}, 3000, 150);
}

static bool finds_something(const Setup *setup, uint64_t count)
{
    Result result = {RESULT_AGREED};
    for (uint64_t seed = 0; seed < count && !result_is_finding(&result); seed++)
        check_genome(setup, (Genome){seed}, &result);
    return result_is_finding(&result);
}

static void every_planted_bug_is_found(void **state)
{
    (void)state;
    static const char *const plants[] = {
#define PLANT(name, flag, ...) flag,
#include "support/plants.def"
#undef PLANT
    };
    for (size_t i = 0; i < COUNT_OF(plants); i++)
        if (!finds_something(&(Setup){.plant = plants[i]}, 20000))
            fail_msg("%s goes unnoticed", plants[i]);
}

/* Each needs a rare path, or a rare choice of registers, which the generator must keep common. */
static void rare_bugs_are_found_quickly(void **state)
{
    (void)state;
    static const Setup setups[] = {{.plant = "far-branch-clobber"},
                                   {.plant = "far-branch-clobber", .cpu = "gfx900"},
                                   {.plant = "dual-issue-parity"}};
    for (size_t i = 0; i < COUNT_OF(setups); i++)
        if (!finds_something(&setups[i], 200))
            fail_msg("%s goes unnoticed in 200 programs", setups[i].plant);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_programs_run_as_their_ir_does),
        cmocka_unit_test(generated_programs_run_on_the_other_targets),
        cmocka_unit_test(every_planted_bug_is_found),
        cmocka_unit_test(rare_bugs_are_found_quickly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

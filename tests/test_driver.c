/* The driver, through the library: options, the choice of target, parts of the pipeline, threads and dumps.
 */
#include "driver/passes.h"
#include "tests/compiled.h"

#include <glob.h>

static const char sum[] = "define amdgpu_ps i32 @sum(float inreg %a, float inreg %b) {\n"
                          "  %sum = fadd float %a, %b\n"
                          "  %bits = bitcast float %sum to i32\n"
                          "  ret i32 %bits\n"
                          "}\n";

static void options_take_one_dash_or_two_and_either_separator(void **state)
{
    (void)state;
    assert_same_text(
        output_of(COMPILE(sum, "-mcpu=gfx1102", "-O0", "-stop-after=isel")),
        output_of(COMPILE(sum, "--mcpu", "gfx1102", "-O", "0", "--stop-after", "finalize-isel")));
    assert_same_text(output_of(COMPILE(sum, "-mattr=+cumode,+wavefrontsize64", "-stop-before=schedule")),
                     output_of(COMPILE(sum, "-mattr", "+cumode", "-mattr=+wavefrontsize64", "-march=amdgcn",
                                       "-stop-after=isel")));
}

static void wrong_usage_names_the_cause(void **state)
{
    static const char *const cases[][3] = {
        {"-frobnicate", NULL, "unknown option '-frobnicate'"},
        {"-mcpu", NULL, "needs a value"},
        {"-mcpu=gfx9999", NULL, "gfx1100"},
        {"-mattr=+sse2", NULL, "sse2"},
        {"-mtriple=x86_64-linux-gnu", NULL, "not an amdgcn triple"},
        {"-O4", NULL, "from 0 to 3"},
        {"-j0", NULL, "from 1"},
        {"-filetype=exe", NULL, "asm|obj"},
        {"-stop-after=nothing", NULL, "--list-passes"},
        {"-stop-after=dag-combine", NULL, "-print-after"},
        {"-run-pass=waits", NULL, "-stop-after=isel"},
        {"-run-pass=none", "-stop-after=isel", "cannot be combined"},
        {"-start-after=waits", "-stop-after=regalloc", "comes before"},
        {"--plant=weed", NULL, "--plant=list"},
        {"--function=absent", NULL, "'absent'"},
        {"--annotate", "-filetype=obj", "assembly"},
        {"-o", "out.s", "writes no files"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(COMPILE(sum, cases[i][0], cases[i][1]), MINIGCN_BAD_OPTION, cases[i][2]);
}

static void assert_output_has(MinigcnResult *result, const char *part)
{
    char *output = output_of(result);
    assert_contains(output, part);
    free(output);
}

static void the_input_chooses_the_target_unless_an_option_does(void **state)
{
    static const char one[] = "define void @f() \"target-cpu\"=\"gfx1102\" "
                              "\"target-features\"=\"+dpp,+wavefrontsize64\" { ret void }\n";
    static const char two[] = "define void @f() \"target-cpu\"=\"gfx1102\" { ret void }\n"
                              "define void @g() \"target-cpu\"=\"gfx1103\" { ret void }\n";
    (void)state;
    assert_output_has(COMPILE(one, "-filetype=mir"),
                      "amdgcn-amd-amdhsa\ncpu: gfx1102\nfeatures: +wavefrontsize64");
    assert_output_has(COMPILE(one, "-filetype=mir", "-mattr=+wavefrontsize32"),
                      "gfx1102\nfeatures: +wavefrontsize32");
    assert_output_has(COMPILE(one, "-filetype=mir", "-mcpu=gfx1100"), "gfx1100\nfeatures: +wavefrontsize64");
    assert_output_has(COMPILE(sum, "-filetype=mir"), "triple: amdgcn--\n");
    char *stopped = output_of(COMPILE("define void @f() \"target-features\"=\"-xnack\" { ret void }",
                                      "-mcpu=gfx942", "-stop-after=isel"));
    assert_output_has(COMPILE(stopped, "-mattr=+sramecc"), "gfx942:sramecc+:xnack-");
    free(stopped);
    assert_refused(COMPILE(two, "-O2"), MINIGCN_UNSUPPORTED, "in:2:");
    assert_output_has(COMPILE(two, "-mcpu=gfx1101"), "gfx1101");
    assert_refused(COMPILE("\ndefine void @f() \"target-cpu\"=\"gfx803\" { ret void }", "-O2"),
                   MINIGCN_UNSUPPORTED, "in:2:");
    assert_refused(COMPILE("\ntarget triple = \"x86_64-pc-linux-gnu\"", "-O2"), MINIGCN_UNSUPPORTED, "in:2:");
    assert_output_has(COMPILE("target triple = \"amdgcn--\"", "-filetype=mir", "-mtriple=amdgcn-amd-amdpal"),
                      "amdpal");
}

static void an_sgpr_return_reads_the_first_lane_then_copies_then_returns(void **state)
{
    (void)state;
    char *mir = output_of(COMPILE(sum, "-stop-after=finalize-isel"));
    assert_contains(mir, "V_READFIRSTLANE_B32");
    assert_contains(strstr(mir, "V_READFIRSTLANE_B32"), "$sgpr0 = COPY");
    assert_contains(strstr(mir, "$sgpr0 = COPY"), "SI_RETURN_TO_EPILOG");
    free(mir);
}

static void a_kernel_has_the_vgprs_that_an_outside_callee_may_use(void **state)
{
    (void)state;
    const char *caller = "declare void @g()\n"
                         "define amdgpu_kernel void @f() {\n  call void @g()\n  ret void\n}\n";
    assert_output_has(COMPILE(caller, "-mcpu=gfx900"), "next_free_vgpr 64\n");
    assert_output_has(COMPILE(caller, "-mcpu=gfx942"), "next_free_vgpr 128\n");
    assert_output_has(COMPILE(caller, "-mcpu=gfx1100"), "next_free_vgpr 192\n");
    assert_output_has(COMPILE(caller, "-mattr=+cumode"), "next_free_vgpr 96\n");
}

static void a_scalar_load_that_may_be_replayed_keeps_its_address(void **state)
{
    (void)state;
    const char *loader = "define amdgpu_ps i64 @f(ptr addrspace(4) inreg %p) {\n"
                         "  %x = load i64, ptr addrspace(4) %p, align 4\n  ret i64 %x\n}\n";
    assert_output_has(COMPILE(loader, "-mcpu=gfx942", "-verify-machineinstrs"),
                      "s_load_dwordx2 s[2:3], s[0:1]");
    assert_output_has(COMPILE(loader, "-mcpu=gfx1100"), "s_load_b64 s[0:1], s[0:1]");
}

static void the_verifier_names_the_pass_the_function_and_the_instruction(void **state)
{
    (void)state;
    MinigcnResult *result = COMPILE(sum, "-verify-machineinstrs", "--plant=return-without-readfirstlane");
    assert_contains(minigcn_messages(result), "pass 'connect-blocks', function 'sum'");
    assert_contains(minigcn_messages(result), "= COPY %");
    assert_refused(result, MINIGCN_INTERNAL_ERROR, "from a VGPR to an SGPR");
}

static void resuming_after_any_pass_gives_the_same_assembly(void **state)
{
    static const char *const settings[] = {"-O2", "-O0", "-max-vgprs=40", "-mattr=+wavefrontsize64"};
    (void)state;
    glob_t found;
    assert_int_equal(glob("tests/corpus/lowering/*.ll", 0, NULL, &found), 0);
    assert_int_equal(glob("docs/course/*.ll", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *setting = settings[i % COUNT_OF(settings)];
        char *source = read_text(found.gl_pathv[i]), *whole = output_of(COMPILE(source, setting));
        for (unsigned pass = pass_first_on_mir() - 1; pass < pass_count; pass++) {
            char *mir = output_of(COMPILE(source, setting, "-stop-after", passes[pass].name));
            char *resumed = output_of(pass % 2 ? COMPILE(mir, "-x=mir")
                                               : COMPILE(mir, "-start-after", passes[pass].name));
            if (strcmp(resumed, whole) != 0)
                fail_msg("%s %s differs when resumed after %s", found.gl_pathv[i], setting,
                         passes[pass].name);
            free(resumed);
            free(mir);
        }
        free(whole);
        free(source);
    }
    globfree(&found);
}

/* Each calls the one before. Those from `first_bad` on have more stack than the hardware allows. */
static char *many_functions(unsigned count, unsigned first_bad)
{
    char *source = malloc((size_t)400 * count), *at = source + sprintf(source, "declare i32 @f0(i32)\n");
    for (unsigned i = 1; i < count; i++)
        at += sprintf(at,
                      "define i32 @f%u(i32 %%x) { %%p = alloca [%u x i32], addrspace(5)\n"
                      "  store volatile i32 %%x, ptr addrspace(5) %%p\n"
                      "  %%y = call i32 @f%u(i32 %%x) %%z = udiv i32 %%y, %u ret i32 %%z }\n",
                      i, i < first_bad ? 1 : 1000000, i - 1, i);
    return source;
}

static void threads_change_neither_the_output_nor_the_error(void **state)
{
    (void)state;
    char *good = many_functions(200, 200), *bad = many_functions(200, 120);
    assert_same_text(output_of(COMPILE(good, "-j1")), output_of(COMPILE(good, "-j", "4")));
    MinigcnResult *alone = COMPILE(bad, "-j1");
    assert_int_equal(minigcn_status(alone), MINIGCN_UNSUPPORTED);
    assert_refused(COMPILE(bad, "-j4"), MINIGCN_UNSUPPORTED, minigcn_messages(alone));
    minigcn_free(alone);
    free(good);
    free(bad);
}

/* A body that names no other symbol is read when its turn comes, so the module's errors come before its own.
 */
static void neither_threads_nor_dumps_change_a_late_body_or_its_error(void **state)
{
    static const char *const bodies[][2] = {
        {"%a = insertvalue { i32, i32 } poison, i32 1, 0\nret void", NULL},
        {"; }\n/* } */ %\"}\" = load i32, ptr %p ; \"\nstore i32 %\"}\", ptr %p\nret void", NULL},
        {"%a = load i32, ptr %p, !range !0\n%b = lshr i32 %a, 9\nstore i32 %b, ptr %p\nret void", NULL},
        {"%a = call i32 @llvm.amdgcn.workgroup.id.y()\nstore i32 %a, ptr %p\nret void", NULL},
        {"store i32 1, ptr addrspace(3) @shared\ncall void @last()\nret void", NULL},
        {"store i32 %absent, ptr %p\nret void", "in:2:"},
        {"%a = add i32 %a, 1\nret void", "in:2:"},
        {"call void @absent()\nret void", "in:2:"},
        {"%a = add i32 %a, 1\nret void\n}\ndefine void @worse(i32 %x, i32 %x) {\ncall void @last()\nret void",
         "in:5:"},
    };
    static const char format[] = "define amdgpu_kernel void @first(ptr %%p) {\n%s%s}\n"
                                 "define void @last() { ret void }\n"
                                 "@shared = addrspace(3) global i32 poison\n!0 = !{i32 0, i32 9}\n";
    const char *dump = "-print-after=prepare";
    (void)state;
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        char source[512];
        sprintf(source, format, bodies[i][0], "\n");
        if (!bodies[i][1]) {
            char read_early[512]; /* because its closing brace does not start a line */
            sprintf(read_early, format, bodies[i][0], " ");
            assert_same_text(output_of(COMPILE(source, "-j1")), output_of(COMPILE(read_early, "-j1")));
            assert_same_text(output_of(COMPILE(source, "-j2")), output_of(COMPILE(source, dump)));
            continue;
        }
        MinigcnResult *plain = COMPILE(source, "-j1");
        assert_contains(minigcn_messages(plain), bodies[i][1]);
        assert_refused(COMPILE(source, dump), minigcn_status(plain), minigcn_messages(plain));
        assert_refused(COMPILE(source, "-j2"), minigcn_status(plain), minigcn_messages(plain));
        minigcn_free(plain);
    }
}

/* Each body brings a type of its own. The one numbered `bad` uses a value that does not exist. */
static char *many_kernels(unsigned count, unsigned bad)
{
    char *source = malloc((size_t)300 * count), *at = source;
    for (unsigned i = 1; i <= count; i++)
        at += sprintf(at,
                      "define amdgpu_kernel void @k%u(ptr %%p, i32 %%x) {"
                      " %%q = getelementptr { i8, [%u x i32] }, ptr %%p, i32 %%x"
                      " %%old = atomicrmw nand ptr %%q, i32 %%%s monotonic ret void\n}\n",
                      i, i, i == bad ? "absent" : "x");
    return source;
}

static void threads_take_turns_at_reading_bodies(void **state)
{
    (void)state;
    char *good = many_kernels(600, 0), *bad = many_kernels(600, 400);
    assert_same_text(output_of(COMPILE(good, "-j4")), output_of(COMPILE(good, "-print-after=prepare")));
    assert_refused(COMPILE(bad, "-j4"), MINIGCN_INVALID, "in:799:");
    free(good);
    free(bad);
}

static void dumps_cover_every_pass_that_runs_and_leave_the_output_alone(void **state)
{
    (void)state;
    MinigcnResult *result = COMPILE(sum, "-O0", "-print-after-all", "-time-passes");
    for (unsigned pass = 0; pass < pass_count; pass++) {
        char heading[64];
        sprintf(heading, "After %s ", passes[pass].name);
        assert_int_equal(!strstr(minigcn_messages(result), heading), passes[pass].when == OPTIMIZES);
    }
    assert_contains(minigcn_messages(result), "After dag-select");
    assert_contains(minigcn_messages(result), "%  regalloc\n");
    assert_same_text(output_of(result), output_of(COMPILE(sum, "-O0")));
}

static void dumps_and_graphs_narrow_to_one_function(void **state)
{
    static const char two[] = "define void @\"../a\"() { ret void }\ndefine void @other() { ret void }\n";
    (void)state;
    MinigcnResult *result = COMPILE(two, "-print-after-all", "--function=../a", "--dot=graphs");
    assert_contains(minigcn_messages(result), "../a");
    assert_null(strstr(minigcn_messages(result), "other"));
    const char *path;
    size_t size, count = 0;
    for (; minigcn_file(result, count, &path, &size); count++)
        assert_memory_equal(path, "graphs/___a", strlen("graphs/___a"));
    assert_int_equal(count, 4 + 2); /* the block's DAGs, and the control flow before and after */
    minigcn_free(result);
}

static void annotations_give_source_lines_and_reasons(void **state)
{
    (void)state;
    char *assembly = output_of(COMPILE(sum, "--annotate"));
    assert_contains(assembly, "; 2: %sum = fadd float %a, %b\n\tv_add_f32");
    const char *line = strstr(assembly, "v_readfirstlane_b32");
    assert_int_equal(line[strcspn(line, ";\n")], ';');
    free(assembly);
}

static void every_added_instruction_has_a_reason(void **state)
{
    static const char *const added[] = {"READFIRSTLANE", "SAVEEXEC", "= COPY", "S_WAITCNT", "S_NOP"};
    (void)state;
    glob_t found;
    assert_int_equal(glob("tests/corpus/lowering/*.ll", 0, NULL, &found), 0);
    for (size_t i = 0; i < 2 * found.gl_pathc; i++) {
        char *source = read_text(found.gl_pathv[i / 2]), *rest;
        char *mir = output_of(COMPILE(source, i % 2 ? "-filetype=mir" : "-stop-after=regalloc"));
        for (char *line = strtok_r(mir, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
            for (size_t k = 0; k < COUNT_OF(added); k++)
                if (strstr(line, added[k]))
                    assert_contains(line, " ; ");
        free(mir);
        free(source);
    }
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_take_one_dash_or_two_and_either_separator),
        cmocka_unit_test(wrong_usage_names_the_cause),
        cmocka_unit_test(the_input_chooses_the_target_unless_an_option_does),
        cmocka_unit_test(an_sgpr_return_reads_the_first_lane_then_copies_then_returns),
        cmocka_unit_test(a_kernel_has_the_vgprs_that_an_outside_callee_may_use),
        cmocka_unit_test(a_scalar_load_that_may_be_replayed_keeps_its_address),
        cmocka_unit_test(the_verifier_names_the_pass_the_function_and_the_instruction),
        cmocka_unit_test(resuming_after_any_pass_gives_the_same_assembly),
        cmocka_unit_test(threads_change_neither_the_output_nor_the_error),
        cmocka_unit_test(threads_take_turns_at_reading_bodies),
        cmocka_unit_test(neither_threads_nor_dumps_change_a_late_body_or_its_error),
        cmocka_unit_test(dumps_cover_every_pass_that_runs_and_leave_the_output_alone),
        cmocka_unit_test(dumps_and_graphs_narrow_to_one_function),
        cmocka_unit_test(annotations_give_source_lines_and_reasons),
        cmocka_unit_test(every_added_instruction_has_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

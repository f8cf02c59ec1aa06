/* Machine IR as users meet it: text that reads back, and a located error for text that is wrong. */
#include "mir/text.h"
#include "tests/compiled.h"
#include "tests/random_mir.h"

/* A function named f. In `body`, '/' ends a line. The body's first line is line 5. */
static const char *function_with(const char *keys, const char *body)
{
    static char text[2048];
    char *at = text + sprintf(text, "name: f\n%s\nbody: |\n  bb.0:\n  ", keys);
    for (; *body; body++)
        at += sprintf(at, *body == '/' ? "\n  " : "%c", *body);
    return text;
}

static void the_first_format_still_reads_and_compiles(void **state)
{
    (void)state;
    char *stored = read_text("tests/mir/format-1.mir");
    char *printed = output_of(COMPILE(stored, "-run-pass=none"));
    assert_string_equal(strstr(printed, "form:"), strstr(stored, "form:"));
    char *assembly = output_of(COMPILE(stored, "-verify-machineinstrs"));
    assert_same_text(output_of(COMPILE(printed, "-verify-machineinstrs")), strdup(assembly));
    assert_contains(assembly, ".amdhsa_float_denorm_mode_32 0");
    assert_contains(assembly, ".amdhsa_float_denorm_mode_16_64 0");
    assert_contains(assembly, "hidden_dynamic_lds_size");
    assert_null(strstr(assembly, "hidden_hostcall_buffer"));
    assert_contains(assembly, "v_fmac_f32_e64");
    assert_contains(assembly, ".amdhsa_group_segment_fixed_size 256");
    free(assembly);
    free(printed);
    free(stored);
}

static void a_file_saved_by_any_editor_reads_alike(void **state)
{
    (void)state;
    char *clean = read_text("tests/mir/format-1.mir"), *saved = calloc(3, strlen(clean)),
         *at = stpcpy(saved, "\xef\xbb\xbf");
    for (const char *byte = clean; byte[1]; byte++) /* and no final newline */
        at += sprintf(at, *byte == '\n' ? " \r\n" : *byte == ' ' && byte[1] == '%' ? "\t" : "%c", *byte);
    assert_same_text(output_of(COMPILE(saved, "-O0")), output_of(COMPILE(clean, "-O0")));
    assert_refused(minigcn_compile("\xff\xfe-\0-\0-\0", 8, "in.mir", NULL), MINIGCN_INVALID, "UTF-16");
    free(saved);
    free(clean);
}

static void random_functions_read_back(void **state)
{
    (void)state;
    Context *c = context_new();
    if (setjmp(c->diagnostic.unwind))
        fail_msg("%s", c->diagnostic.message);
    for (uint64_t seed = 1; seed <= 100; seed++) {
        MirFunction *function = random_function(c, target_choose(c, STRING(""), STRING("")), seed);
        Text text = {.arena = &c->function}, again = {.arena = &c->function};
        mir_print_function(&text, function);
        function = mir_parse(c, text_view(&text), STRING(""), STRING(""))->functions.items[0];

        mir_print_function(&again, function);
        assert_string_equal(strstr(text_terminated(&text), "form:"),
                            strstr(text_terminated(&again), "form:"));
    }
    context_free(c);
}

static void llvms_own_spelling_reads(void **state)
{
    (void)state;
    char *printed = output_of(
        COMPILE("--- |\n  define amdgpu_ps float @f(float %x) {\n    ret float %x\n  }\n...\n---\n"
                "name:            f\nalignment:       1\ntracksRegLiveness: true\n"
                "registers:\n  - { id: 0, class: vgpr_32, preferred-register: '',\n      flags: [  ] }\n"
                "liveins:\n  - { reg: '$vgpr0', virtual-reg: '%0' }\nframeInfo:\n  stackSize:       "
                "0\nstack:           []\n"
                "body:             |\n  bb.7 (%ir-block.0):\n    successors: %bb.3(0x80000000)\n    liveins: "
                "$vgpr0\n  \n"
                "    %0 = COPY killed renamable $vgpr0\n"
                "  bb.3.next:\n"
                "    %sum:vgpr_32 = nofpexcept V_ADD_F32_e64 0, %0(s32), 1 /* neg */, %0, 0, 0, implicit "
                "$mode, implicit $exec\n"
                "    %pair:vreg_64 = REG_SEQUENCE %0, %subreg.sub1, %sum, %subreg.sub0 ; out of order\n"
                "    SI_RETURN_TO_EPILOG\n...\n",
                "-run-pass=none"));
    assert_contains(printed, "convention: amdgpu_ps");
    assert_contains(printed, "  bb.1.next:\n"
                             "    %1:vgpr_32 = V_ADD_F32_e64 0, %0, 1, %0, 0, 0, implicit $exec\n"
                             "    %2:vreg_64 = REG_SEQUENCE %1, %subreg.sub0, %0, %subreg.sub1\n");
    free(printed);
}

static void an_aperture_can_be_read_but_not_written(void **state)
{
    (void)state;
    char *expanded = output_of(COMPILE(function_with("", "$vcc = COPY $src_shared_base"), "-x", "mir",
                                       "-run-pass", "postrapseudos"));
    assert_contains(expanded, "$vcc = S_MOV_B64 $src_shared_base");
    free(expanded);
    assert_refused(
        COMPILE(function_with("", "$src_shared_base = COPY $vcc"), "-x=mir", "-run-pass=postrapseudos"),
        MINIGCN_INVALID, "in:5:3: error: invalid input: $src_shared_base is a read-only register");
    assert_refused(
        COMPILE(function_with("", "$src_shared_base = S_MOV_B64 $vcc"), "-x=mir", "-run-pass=none"),
        MINIGCN_INVALID, "read-only");
}

static void wrong_mir_gets_a_located_error(void **state)
{
    /* clang-format off */
    static const struct {
        const char *keys, *body, *place, *message;
    } faults[] = {
        {"frameSzie: 4", "", "2:1", "unknown key 'frameSzie'"},
        {"frameSize: -4", "", "2:12", "expected a number from 0"},
        {"convention: cdecl", "", "2:13", "expected ccc, fastcc"},
        {"callees: [[[[[[[[[[[[[[[[[[[[", "", "2:", "nested"},
        {"", "$sgpr0 = S_MOVE_B32 1", "5:12", "'S_MOVE_B32' is not an opcode"},
        {"", "$sgpr0 = S_MOV_B32_e32 1", "5:12", "no opcode S_MOV_B32_e32"},
        {"", "$sgpr106 = S_MOV_B32 1", "5:3", "no register $sgpr106"},
        {"", "$sgpr0 = S_ADD_U32 1", "5:23", "too few operands"},
        {"", "$sgpr0 = S_MOV_B32 1, 2", "5:25", "too many operands"},
        {"", "S_BARRIER :: (fence acquire)", "5:13", "does not access memory"},
        {"", "S_MOV_B32 1", "5:3", "has 1 result"},
        {"", "$sgpr0 = S_MOV_B32 99999999999999999999", "5:22", "64-bit integer"},
        {"", "$sgpr0 = S_MOV_B32 0x100000000", "5:22", "does not fit"},
        {"", "$vgpr0 = V_ADD_F32_e64 $vgpr0, $vgpr1", "5:26", "modifiers"},
        {"", "%0:sgpr_33 = IMPLICIT_DEF", "5:6", "not a register class"},
        {"", "%0 = IMPLICIT_DEF", "5:3", "never given a class"},
        {"", "%4000000000:sgpr_32 = IMPLICIT_DEF", "5:4", "expected a number"},
        {"", "S_BRANCH %bb.9", "5:16", "no block bb.9"},
        {"", "bb.0:", "5:6", "a number of its own"},
        {"", "$sgpr0 = COPY $vgpr0", "5:3", "V_READFIRSTLANE_B32"},
        {"", "%0:vgpr_32 = IMPLICIT_DEF/%1:sgpr_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1", "6:3", "from a VGPR to an SGPR"},
        {"", "$sgpr0 = COPY $vcc", "5:3", "equally wide"},
        {"", "$sgpr0 = COPY 1", "5:3", "S_MOV_B32"},
        {"", "$vgpr0 = BUFFER_LOAD_DWORD_OFFSET $sgpr_null, 0", "5:3", "null cannot be a descriptor"},
        {"", "$sgpr0 = S_LOAD_DWORD_IMM $sgpr_null64, 0", "5:3", "null cannot be a descriptor"},
        {"", "$sgpr1_sgpr2 = S_MOV_B64 0", "5:3", "not aligned"},
        {"", "%0:vgpr_32 = IMPLICIT_DEF/%1:sgpr_32 = S_MOV_B32 %0", "6:3", "needs a scalar"},
        {"", "%0:sgpr_96 = IMPLICIT_DEF/%1:vgpr_32 = V_ADD3_U32_e64 %0.sub0, %0.sub1, %0.sub2", "6:3", "constant bus"},
        {"", "%0:sgpr_64 = IMPLICIT_DEF/%1:sgpr_32 = COPY %0.sub2", "6:3", "outside its class"},
        {"", "%1:sgpr_32 = COPY %0:sgpr_32", "5:3", "never defined"},
        {"", "S_CBRANCH_EXECZ %bb.2/bb.1:/%0:vgpr_32 = IMPLICIT_DEF/bb.2:/$vgpr0 = COPY %0", "9:3", "without passing its definition"},
        {"form: ssa", "%0:vgpr_32 = IMPLICIT_DEF/%0 = IMPLICIT_DEF", "6:3", "defined once"},
        {"", "%0:vgpr_32 = IMPLICIT_DEF/bb.1:/%1:vgpr_32 = PHI %0, %bb.1", "7:3", "no value for the logical predecessor bb.0"},
        {"", "$sgpr0 = S_MOV_B32 0/bb.1:/%0:sgpr_32 = COPY $sgpr0", "7:3", "$sgpr0 is undefined"},
        {"tracksRegLiveness: true", "liveins: $sgpr0/$sgpr2_sgpr3 = COPY $sgpr0_sgpr1", "6:3", "is undefined"},
        {"tracksRegLiveness: true", "$sgpr0 = S_CSELECT_B32 0, 1", "5:3", "$scc is undefined"},
        {"", "successors: %bb.1/S_ENDPGM 0/bb.1:", "6:3", "no branch leads to its successor"},
        {"", "S_ENDPGM 0/S_NOP 0", "6:3", "nothing can reach"},
        {"", "%0:sgpr_32 = IMPLICIT_DEF/$exec_lo = COPY %0", "6:3", "(routing)"},
        {"form: ssa", "S_CBRANCH_EXECZ %bb.2/bb.1:/bb.2:/S_CBRANCH_EXECZ %bb.1", "8:3", "middle of the loop"},
        {"form: hardware", "$sgpr0 = COPY $sgpr1", "5:3", "must have been expanded"},
        {"form: physical", "%0:sgpr_32 = IMPLICIT_DEF", "5:3", "is virtual"},
        {"form: hardware", "$vgpr0 = V_MOV_B32_dual_x 0", "5:3", "two halves"},
    };
    /* clang-format on */
    (void)state;
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        MinigcnResult *result =
            COMPILE(function_with(faults[i].keys, faults[i].body), "-x=mir", "-run-pass=none");
        char place[32];
        sprintf(place, "in:%s", faults[i].place);
        assert_contains(minigcn_messages(result), place);
        assert_refused(result, MINIGCN_INVALID, faults[i].message);
    }
}

static void a_pass_refuses_code_that_is_not_ready_for_it(void **state)
{
    (void)state;
    assert_refused(
        COMPILE(function_with("", "%0:sgpr_32 = IMPLICIT_DEF"), "-x=mir", "-run-pass=postrapseudos"),
        MINIGCN_INVALID, "in:5:3");
    assert_refused(COMPILE(function_with("", "SI_RETURN"), "-x=mir", "-start-after=waits"), MINIGCN_INVALID,
                   "in:5:3");
    assert_refused(COMPILE("---\nminigcn: 2\n", "-O2"), MINIGCN_UNSUPPORTED, "a later release");
}

/* Swaps one word for another from the same file, which gets past the parser far more often than random bytes
 * do. */
static void damaged_mir_never_crashes_the_compiler(void **state)
{
    (void)state;
    char *stored = read_text("tests/mir/format-1.mir"), *damaged = malloc(2 * strlen(stored));
    unsigned seed = 1, compiled = 0,
             rounds = getenv("MINIGCN_ROUNDS") ? (unsigned)atoi(getenv("MINIGCN_ROUNDS")) : 3000;
    for (unsigned round = 0; round < rounds; round++) {
        const char *ends = round % 4 ? " ,\n" : "\n", *words[2];
        for (unsigned i = 0; i < 2; i++)
            for (words[i] = stored + rand_r(&seed) % strlen(stored);
                 words[i] > stored && !strchr(ends, words[i][-1]);)
                words[i]--;
        sprintf(damaged, "%.*s%.*s%s", (int)(words[0] - stored), stored, (int)strcspn(words[1], ends),
                words[1], words[0] + strcspn(words[0], ends));
        MinigcnResult *result =
            COMPILE(damaged, "-x=mir", "-verify-machineinstrs", round % 2 ? "-O2" : "-filetype=obj");
        if (minigcn_status(result) > MINIGCN_UNSUPPORTED)
            fail_msg("%s", minigcn_messages(result));
        compiled += minigcn_status(result) == MINIGCN_OK;
        minigcn_free(result);
    }
    assert_in_range(compiled, rounds / 50, rounds / 2);
    free(damaged);
    free(stored);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_format_still_reads_and_compiles),
        cmocka_unit_test(a_file_saved_by_any_editor_reads_alike),
        cmocka_unit_test(random_functions_read_back),
        cmocka_unit_test(llvms_own_spelling_reads),
        cmocka_unit_test(an_aperture_can_be_read_but_not_written),
        cmocka_unit_test(wrong_mir_gets_a_located_error),
        cmocka_unit_test(a_pass_refuses_code_that_is_not_ready_for_it),
        cmocka_unit_test(damaged_mir_never_crashes_the_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

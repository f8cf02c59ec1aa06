/* Reading IR: the forms that people have, the errors that they get, the limits, and printing it back. */
#include "frontend/parse.h"
#include "frontend/text/decimal.h"
#include "ir/passes.h"
#include "support/array.h"
#include "tests/compiled.h"

#include <glob.h>

#define BODY(lines) "define void @f(i32 %x, float %y, ptr %p, i1 %c) {\n" lines "\nret void\n}\n"

static char *read_back(const char *source)
{
    return output_of(COMPILE(source, "-stop-after=parse"));
}

static char *replace_all(const char *text, char old, const char *replacement)
{
    char *result = calloc(strlen(text) + 1, strlen(replacement) + 1), *end = result;
    for (; *text; text++)
        end = *text == old ? stpcpy(end, replacement) : (*end = *text, end + 1);
    return result;
}

static void files_as_people_save_them_give_the_same_code(void **state)
{
    (void)state;
    static const struct {
        char old;
        const char *replacement;
    } changes[] = {
        {'\n', "\r\n"}, {'\n', "\r"}, {'\n', " \t\n\n"}, {' ', "\t"}, {'\n', " ; \xff\xfe\x01 \" {\n"}};
    char *clean = read_text("examples/07-lds-reverse.ll"), *code = output_of(COMPILE(clean, "-O2"));
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        char *changed = replace_all(clean, changes[i].old, changes[i].replacement);
        assert_same_text(output_of(COMPILE(changed, "-O2")), strdup(code));
        free(changed);
    }
    size_t length = strlen(clean);
    memmove(clean + 3, clean, length - 1); /* and no final newline */
    clean[0] = '\xef', clean[1] = '\xbb', clean[2] = '\xbf';
    assert_same_text(output_of(COMPILE(clean, "-O2")), code);
    free(clean);
}

/* The parser shares numbers and vector types, which it finds by their first eight bytes. */
static void numbers_and_types_that_start_alike_stay_apart(void **state)
{
    (void)state;
    char *text = read_back(BODY("%a = fadd float 1.000000e+01, 1.000000e+02\n"
                                "%b = fadd float 1.0e+01, 1.0e+02\n"
                                "%d = freeze <128 x i32> poison\n"
                                "%e = freeze <128 x i3> poison"));
    assert_non_null(strstr(text, "%a = fadd float 10.0, 100.0\n"
                                 "  %b = fadd float 10.0, 100.0\n"
                                 "  %d = freeze <128 x i32> poison\n"
                                 "  %e = freeze <128 x i3> poison\n"));
    free(text);
}

static void looser_spellings_mean_the_same(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"define void @f(float* %p) {\n%v = load float, float* %p\nret void\n}",
         "define void @f(ptr %p) {\n%v = load float, ptr %p, align 4\nret void\n}"},
        {BODY("%v = call float @llvm.exp2.float(float %y)"),
         BODY("%v = tail call float @llvm.exp2.f32(float noundef %y) #0, !dbg !1") "declare float "
                                                                                   "@llvm.exp2.f32(float)"},
        {BODY("call void @llvm.assume(i1 %c)\ncall void @llvm.lifetime.start.p0(i64 4, ptr %p)\n"
              "#dbg_value(i32 %x, !1, !DIExpression(), !2)"),
         BODY("")},
        {BODY("%v = call float @llvm.experimental.constrained.fadd.f32(float %y, float 1.0, "
              "metadata !\"round.tonearest\", metadata !\"fpexcept.strict\")"),
         BODY("%v = fadd float %y, 0x3FF0000000000000")},
        {BODY("%v = add <2 x i8> splat (i8 255), zeroinitializer"),
         BODY("%v = add <2 x i8> <i8 -1, i8 -1>, zeroinitializer")},
        {"@g = global %pair zeroinitializer\n%pair = type { i8, %pair* }",
         "@\"\\67\" = global { i8, ptr } zeroinitializer"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_same_text(read_back(pairs[i][0]), read_back(pairs[i][1]));
}

typedef struct {
    const char *source, *message;
} Refusal;

static void invalid_input_gets_its_place_and_its_rule(void **state)
{
    (void)state;
    static const Refusal refusals[] = {
        {BODY("%v = add i32 %x, %z"), "in:2:18: error: invalid input: '%z' is not defined"},
        {BODY("%v = add i32 %x, %y"), "'%y' has the type float, but is used as i32"},
        {BODY("%x = add i32 1, 1"), "in:2:1: error: invalid input: '%x' is defined twice"},
        {BODY("%v = add float %y, %y"), "add needs integers"},
        {BODY("%v = fadd float %y, 0.1"), "float cannot hold 0.1 exactly"},
        {BODY("%v = zext i32 %x to i8"), "zext cannot turn i32 into i8"},
        {BODY("%v = select i32 %x, i32 1, i32 2"), "select needs an i1"},
        {BODY("%v = load i32, i32 %x"), "load needs a pointer"},
        {BODY("%v = load atomic i32, ptr %p release, align 4"), "load cannot have this ordering"},
        {BODY("%v = atomicrmw fadd ptr %p, i32 1 monotonic"), "cannot be atomic on this type"},
        {BODY("%v = getelementptr {i8}, ptr %p, i32 0, i32 %x"), "the number of a field"},
        {BODY("%v = call i32 @llvm.ctlz.i32(i32 %x, i1 %c)"), "argument 2 of llvm.ctlz must be a literal"},
        {BODY("%v = call float @llvm.fma.f32(float %y, float %y)"), "too few arguments for llvm.fma"},
        {BODY("call void @g()"), "'@g' is neither defined nor declared"},
        {BODY("%v = add i32 %v, 1"), "'%v' does not dominate this use"},
        {BODY("br i1 %c, label %a, label %b\na:\n%v = add i32 %x, 1\nbr label %b\nb:\nstore i32 %v, ptr %p"),
         "in:7:1: error: invalid input: the definition of '%v' does not dominate"},
        {BODY("e:\nbr i1 %c, label %a, label %b\na:\nbr label %b\nb:\n%v = phi i32 [1, %e]"),
         "phi has no entry for the predecessor '%a'"},
        {BODY("e:\nbr label %b\nb:\n%v = phi i32 [1, %e], [2, %b]"), "a block that does not branch here"},
        {BODY("e:\nbr i1 %c, label %e, label %b\nb:"), "nothing may branch to the entry block"},
        {BODY("switch i32 %x, label %a [i32 1, label %a i32 1, label %a]\na:"), "the same case twice"},
        {"define i32 @f() {\nret i64 0\n}", "ret needs i32 here, not i64"},
        {"define amdgpu_kernel i32 @f() {\nret i32 0\n}", "a kernel must return void"},
        {"define void @f() {\nret void\n", "but the file ends here"},
        {"define\xc2\xa0void @f()", "a no-break space"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(COMPILE(refusals[i].source, "-O2"), MINIGCN_INVALID, refusals[i].message);
}

static void what_is_beyond_the_subset_or_a_limit_is_named(void **state)
{
    (void)state;
    static const Refusal refusals[] = {
        {BODY("call void asm \"\", \"m\"()"), "in:2:20: error: unsupported: the constraint 'm'"},
        {BODY("%v = call ptr @llvm.frameaddress.p0(i32 0)"), "'llvm.frameaddress.p0'"},
        {BODY("%v = call float @llvm.experimental.constrained.fadd.f32(float %y, float %y, "
              "metadata !\"round.tonearestaway\", metadata !\"fpexcept.ignore\")"),
         "the rounding mode 'round.tonearestaway'"},
        {BODY("%v = getelementptr {i8, i8}, ptr %p, i32 0, <2 x i32> splat (i32 1)"),
         "a vector as a field's number"},
        {"define void @g() {\n%a = alloca [130000 x i8]\nstore volatile i8 0, ptr %a\nret void\n}\n"
         "define void @h() {\n%a = alloca [130000 x i8]\nstore volatile i8 0, ptr %a\ncall void @g()\nret "
         "void\n}\n"
         "define void @f() {\n%a = alloca [130000 x i8]\nstore volatile i8 0, ptr %a\ncall void @h()\nret "
         "void\n}\n",
         "'f' and its callees take"},
        {"define void @f(ptr addrspace(2)) { ret void }", "global data share"},
        {"define amdgpu_cs_chain void @f() { ret void }", "the calling convention 'amdgpu_cs_chain'"},
        {"BC\xc0\xde", "llvm-dis"},
        {"\xff\xfe;", "save it as UTF-8"},
        {"target triple = \"x86_64-pc-linux-gnu\"", "--target=amdgcn-amd-amdhsa"},
        {"define void @f(i65537) { ret void }", "the widest integer is i65536"},
        {"define void @f(<4097 x i8>) { ret void }", "past the limit of 4096"},
        {"define void @f([4097 x i8]) { ret void }", "at most 4096 scalars"},
        {BODY("store [4000000000 x {}] zeroinitializer, ptr %p"), "at most 16384 members"},
        {"@g = addrspace(1) global [268435457 x i8] zeroinitializer", "at most 268435456 bytes"},
        {"@g = global [4000000000 x [4000000000 x i64]] undef", "smaller than 2^40 bytes"},
        {"@g = addrspace(3) global [65537 x i8] poison\ndefine amdgpu_kernel void @f() {\n"
         "store i8 0, ptr addrspace(3) @g\nret void\n}",
         "65537 bytes of LDS"},
        {BODY("%a = alloca [300000 x i8]\nstore volatile i8 0, ptr %a"), "at most 131072 bytes a lane"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(COMPILE(refusals[i].source, "-O2"), MINIGCN_UNSUPPORTED, refusals[i].message);
}

/* `format` may use the repeat's number, and then the next one twice. */
static void assert_repeats_refused(const char *start, const char *format, unsigned count, const char *end,
                                   const char *message)
{
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    fputs(start, text);
    for (unsigned i = 0; i < count; i++)
        fprintf(text, format, i, i + 1, i + 1);
    fputs(end, text);
    fclose(text);
    assert_refused(COMPILE(source, "-O2"), MINIGCN_UNSUPPORTED, message);
    free(source);
}

static void depth_and_doubling_are_refused_before_they_cost_anything(void **state)
{
    (void)state;
    assert_repeats_refused("@g = global ", "[1 x ", 100000, "", "nest at most 64 deep");
    assert_repeats_refused("@g = global i64 ", "add (i64 1, i64 ", 100000, "", "nest at most 64 deep");
    assert_repeats_refused("", "%%t%u = type { %%t%u }\n", 100000, "", "nest at most 64 deep");
    assert_repeats_refused("", "%%t%u = type { %%t%u, %%t%u }\n", 30, "%t30 = type {} @g = global %t0 undef",
                           "at most 65536 parts");
    assert_repeats_refused("define void @f(", "i8, ", 4096, "i8) { ret void }", "at most 4096 parameters");
}

static void a_call_with_other_types_than_its_callees_compiles(void **state)
{
    (void)state;
    char *code = output_of(COMPILE("define internal void @g(i64 %x) alwaysinline {\nret void\n}\n"
                                   "define i32 @f() {\n%v = call i32 @g(i8 inreg 1)\nret i32 %v\n}",
                                   "-verify-machineinstrs"));
    assert_contains(code, "s_swappc_b64");
    assert_contains(code, "\ng:");
    free(code);
}

static void a_phi_like_an_earlier_one_keeps_its_own_blocks_and_checks(void **state)
{
#define DIAMOND(name, arms, phis)                                                                            \
    "define i32 @" name "(i1 %c, i32 %x, i32 %y) {\nbr i1 %c, label %a, label %b\n" arms "join:\n" phis      \
    "%sum = add i32 %p, %q\nret i32 %sum\n}\n; so that the last phi is not too near the end to be a "        \
    "repeat\n"
#define ARMS(first, second) first ":\nbr label %join\n" second ":\nbr label %join\n"
#define PHIS(gap) "%p = phi i32 [ %x, %a ], [ 1, %b ]\n%q = " gap "phi i32 [ %y, %a ], [ %x, %b ]\n"
    (void)state;
    assert_same_text(
        read_back(DIAMOND("f", ARMS("a", "b"), PHIS("")) DIAMOND("g", ARMS("b", "a"), PHIS(""))),
        read_back(DIAMOND("f", ARMS("a", "b"), PHIS("/**/")) DIAMOND("g", ARMS("b", "a"), PHIS("/**/"))));
    assert_refused(COMPILE(DIAMOND("f", ARMS("a", "b"),
                                   "%p = phi i32 [ %x, %a ], [ %x, %a ], [ 1, %b ]\n"
                                   "%q = phi i32 [ %x, %a ], [ %y, %a ], [ 1, %b ]\n"),
                           "-O2"),
                   MINIGCN_INVALID, "another value for '%a'");
}

static void names_that_are_alike_stay_apart(void **state)
{
    (void)state;
    char *text = read_back("define i32 @f(i32 %1, i32 %\"1\", i32 %123456789, i32 %a.long.name.1.end, i32 "
                           "%a.long.name.2.end) {\n"
                           "%x = sub i32 %a.long.name.2.end, %\"a.long.name.1.end\"\n%y = sub i32 %\"1\", "
                           "%123456789\nret i32 %01\n}");
    assert_contains(
        text,
        "%x = sub i32 %a.long.name.2.end, %a.long.name.1.end\n  %y = sub i32 %2, %123456789\n  ret i32 %1\n");
    free(text);
}

static void every_prefix_of_a_file_compiles_or_is_refused(void **state)
{
    (void)state;
    char *source = read_text("tests/every_construct.ll");
    for (size_t size = 1; source[size]; size++) {
        char *prefix = memcpy(malloc(size), source, size); /* with no zero byte after it */
        MinigcnResult *result =
            minigcn_compile(prefix, size, "in", (const char *const[]){"-stop-after=parse", NULL});
        assert_in_range(minigcn_status(result), MINIGCN_OK, MINIGCN_UNSUPPORTED);
        minigcn_free(result);
        free(prefix);
    }
    free(source);
}

static void the_printer_loses_nothing(void **state)
{
    (void)state;
    char *source = read_text("tests/every_construct.ll");
    assert_same_text(read_back(source), strdup(strchr(source, '\n') + 1));
    free(source);

    glob_t files;
    assert_int_equal(glob("tests/corpus/lowering/*.ll", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *original = read_text(files.gl_pathv[i]), *printed = read_back(original);
        assert_same_text(output_of(COMPILE(printed, "-O2")), output_of(COMPILE(original, "-O2")));
        free(original);
        free(printed);
    }
    globfree(&files);
}

static void assert_read_as_by_strtod(const char *digits, int power)
{
    char text[1024];
    snprintf(text, sizeof text, "%se%d", digits, power);
    double wanted = strtod(text, NULL);
    uint64_t bits = decimal_to_double(string_from(digits), power);
    uint64_t wanted_bits;
    memcpy(&wanted_bits, &wanted, sizeof wanted_bits);
    if (bits != wanted_bits)
        fail_msg("%s is read as 0x%llx, not as %a", text, (unsigned long long)bits, wanted);
}

static void decimal_literals_are_rounded_to_nearest(void **state)
{
    (void)state;
    static const struct {
        const char *digits;
        int power;
    } edges[] = {
        {"000", 5},
        {"9007199254740993", 0},
        {"9007199254740995", 0},
        {"17976931348623158", 292},
        {"17976931348623159", 292},
        {"24703282292062327", -340},
        {"24703282292062328", -340},
        {"22250738585072011", -324},
        {"1", 400},
        {"1", -400},
    };
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        assert_read_as_by_strtod(edges[i].digits, edges[i].power);

    char digits[1000];
    snprintf(digits, sizeof digits, "9007199254740993%0900d", 1); /* a tie but for its last digit */
    assert_read_as_by_strtod(digits, -900);
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        int length = round % 50 ? 1 + round % 23 : 900;
        for (int i = 0; i < length; i++) {
            seed = seed * 6364136223846793005U + 1442695040888963407U;
            digits[i] = (char)('0' + (seed >> 33) % 10);
        }
        digits[length] = 0;
        assert_read_as_by_strtod(digits, (int)((seed >> 20) % 680) - 340 - length);
    }
}

static void check_promises(Context *c, const char *source)
{
    const IrModule *module = frontend_parse_with_promises(c, string_from(source));
    ir_verify(c, module);
    const IrFunction *function = module->functions.items[0];
    assert_int_equal(function->result.promise->excluded_classes, 0x023);
    const IrPromise *pointer = function->parameters.items[0].promise;
    assert_true(pointer->is_nonnull && !pointer->is_defined);
    assert_int_equal(pointer->align, 8);
    assert_int_equal(pointer->dereferenceable, 24);

    const IrValue *load = function->blocks.items[0]->first, *argument = load->next, *call = argument->next;
    const IrPromise *loaded = ir_promise_of(module, load);
    assert_true(loaded->is_defined && loaded->ranges.count == 2);
    assert_true(loaded->ranges.items[1].low == 0xfe && loaded->ranges.items[1].high == 0xff);
    assert_ptr_equal(call->operands[0], argument);
    assert_ptr_equal(argument->operands[0], load);
    assert_true(ir_promise_of(module, argument)->ranges.items[0].high == 3);
    assert_true(ir_promise_of(module, call)->is_defined && call->callee->is_pure);
    const IrValue *assumption = call->next;
    assert_ptr_equal(assumption->operands[0], call);
    assert_true(ir_promise_of(module, assumption)->ranges.items[0].low == 1);
}

static void promises_are_kept_for_the_checker(void **state)
{
    (void)state;
    char source[] = "define nofpclass(nan nzero) float @f(ptr nonnull align 8 dereferenceable(24) %p) {\n"
                    "%x = load i8, ptr %p, !range !{i8 0, i8 4, i8 -2, i8 -1}, !noundef !{}\n"
                    "%c = call noundef i1 @g(i8 range(i8 0, 3) %x) memory(argmem: read)\n"
                    "call void @llvm.assume(i1 %c)\nret float 0.0\n}\ndeclare i1 @g(i8)";
    Context *c = context_new();
    if (setjmp(c->diagnostic.unwind))
        fail_msg("%s", c->diagnostic.message);
    check_promises(c, source);
    context_free(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_give_the_same_code),
        cmocka_unit_test(numbers_and_types_that_start_alike_stay_apart),
        cmocka_unit_test(looser_spellings_mean_the_same),
        cmocka_unit_test(invalid_input_gets_its_place_and_its_rule),
        cmocka_unit_test(what_is_beyond_the_subset_or_a_limit_is_named),
        cmocka_unit_test(depth_and_doubling_are_refused_before_they_cost_anything),
        cmocka_unit_test(a_call_with_other_types_than_its_callees_compiles),
        cmocka_unit_test(a_phi_like_an_earlier_one_keeps_its_own_blocks_and_checks),
        cmocka_unit_test(names_that_are_alike_stay_apart),
        cmocka_unit_test(every_prefix_of_a_file_compiles_or_is_refused),
        cmocka_unit_test(the_printer_loses_nothing),
        cmocka_unit_test(decimal_literals_are_rounded_to_nearest),
        cmocka_unit_test(promises_are_kept_for_the_checker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

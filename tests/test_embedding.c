/* The library as a guest in another program: threads, long lives and failing allocations.
 * The linker sends the library's calls of malloc, calloc and free through the wrappers here. */
#include "support/array.h"
#include "tests/compiled.h"

#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_long live_blocks, allocations_left = -1; /* the allocation that finds this at zero fails */

static bool is_granted(void)
{
    bool granted = allocations_left-- != 0;
    live_blocks += granted;
    return granted;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size);
void __real_free(void *block), __wrap_free(void *block);
void *__real_calloc(size_t count, size_t size);

void *__wrap_malloc(size_t size)
{
    return is_granted() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return is_granted() ? __real_calloc(count, size) : NULL;
}

void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static bool same_output(const MinigcnResult *a, const MinigcnResult *b)
{
    size_t a_size, b_size;
    const char *a_bytes = minigcn_output(a, &a_size), *b_bytes = minigcn_output(b, &b_size);
    return minigcn_status(a) == minigcn_status(b) && a_size == b_size &&
           memcmp(a_bytes, b_bytes, a_size) == 0;
}

/* Large enough that arenas grow in the middle of passes. */
static char *large_module(void)
{
    enum { FUNCTIONS = 4, STEPS = 400 };
    char *source = malloc((size_t)FUNCTIONS * STEPS * 256), *end = source;
    for (int f = 0; f < FUNCTIONS; f++) {
        end += sprintf(end, "define i32 @f%d(i32 %%v0, ptr %%p) {\n", f);
        for (int i = 0; i < STEPS; i++)
            end += sprintf(end,
                           "%%c%d = icmp ult i32 %%v%d, %d\nbr i1 %%c%d, label %%a%d, label %%b%d\na%d:\n"
                           "store i32 %%v%d, ptr %%p\nbr label %%b%d\nb%d:\n%%v%d = mul i32 %%v%d, %%v0\n",
                           i, i, i, i, i, i, i, i, i, i, i + 1, i);
        end += sprintf(end, "ret i32 %%v%d\n}\n", STEPS);
    }
    return source;
}

static void fail_each_allocation(const char *source, const char *option)
{
    MinigcnResult *expected = COMPILE(source, option);
    long held = live_blocks, failures = 0;
    for (bool has_failed = true; has_failed; failures++) {
        allocations_left = failures;
        MinigcnResult *result = COMPILE(source, option);
        has_failed = atomic_exchange(&allocations_left, -1) < 0;
        if (same_output(result, expected))
            minigcn_free(result);
        else
            assert_refused(result, MINIGCN_OUT_OF_MEMORY, "out of memory");
        assert_int_equal(live_blocks, held);
    }
    assert_in_range(failures, 3, 1000);
    minigcn_free(expected);
}

static void each_allocation_can_fail_without_a_crash_or_a_leak(void **state)
{
    (void)state;
    char *large = large_module(), *small = read_text("examples/06-divergent-loop.ll");
    fail_each_allocation(large, "-filetype=asm");
    fail_each_allocation(large, "-filetype=hsaco");
    fail_each_allocation(large, "-j2");
    fail_each_allocation(small, "-print-after-all");
    fail_each_allocation("define void @f() { oops }", "-O2");
    free(large);
    free(small);
}

/* Two that compile, one that fails early and one that fails late. */
static const char *const sources[] = {
    "define amdgpu_ps i32 @f(float inreg %a) {\n%r = fptosi float %a to i32\nret i32 %r\n}",
    "define amdgpu_kernel void @f(ptr %p, i64 %x) {\n%y = mul i64 %x, %x\nstore i64 %y, ptr %p\nret void\n}",
    "define void @f() {\nret i32 0\n}",
    "define void @f() {\n%a = alloca [300000 x i8]\nstore volatile i8 0, ptr %a\nret void\n}",
};

static void ten_thousand_compiles_keep_no_memory(void **state)
{
    (void)state;
    long held = live_blocks, failures = 0;
    for (size_t i = 0; i < 10000; i++) {
        MinigcnResult *result = COMPILE(sources[i % COUNT_OF(sources)], "-filetype=obj");
        failures += minigcn_status(result) != MINIGCN_OK;
        minigcn_free(result);
    }
    assert_int_equal(failures, 5000);
    assert_int_equal(live_blocks, held);
}

/* Gives NULL if every result was the expected one. */
static void *compile_many(void *expected)
{
    bool agrees = true;
    for (size_t i = 0; i < 400; i++) {
        MinigcnResult *result = COMPILE(sources[i % COUNT_OF(sources)], "-O2");
        agrees &= same_output(result, ((MinigcnResult **)expected)[i % COUNT_OF(sources)]);
        minigcn_free(result);
    }
    return agrees ? NULL : expected;
}

static void threads_compile_at_once(void **state)
{
    (void)state;
    MinigcnResult *expected[COUNT_OF(sources)];
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        expected[i] = COMPILE(sources[i], "-O2");
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, compile_many, expected), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *disagreement;
        assert_int_equal(pthread_join(threads[i], &disagreement), 0);
        assert_null(disagreement);
    }
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        minigcn_free(expected[i]);
}

/* The literal is inexact, and so are the constants of the logarithm's expansion. */
static void the_hosts_rounding_mode_is_no_input(void **state)
{
    static const char source[] = "define double @f(float %x) {\n"
                                 "  %log = call float @llvm.log10.f32(float %x)\n"
                                 "  %wide = fpext float %log to double\n"
                                 "  %sum = fadd double %wide, 0.1\n"
                                 "  ret double %sum\n"
                                 "}\n";
    static const int modes[] = {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    (void)state;
    MinigcnResult *expected = COMPILE(source, "-O2");
    assert_int_equal(minigcn_status(expected), MINIGCN_OK);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        fesetround(modes[i]);
        MinigcnResult *result = COMPILE(source, "-O2");
        assert_int_equal(fegetround(), modes[i]);
        fesetround(FE_TONEAREST);
        assert_true(same_output(result, expected));
        minigcn_free(result);
    }
    minigcn_free(expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_can_fail_without_a_crash_or_a_leak),
        cmocka_unit_test(ten_thousand_compiles_keep_no_memory),
        cmocka_unit_test(threads_compile_at_once),
        cmocka_unit_test(the_hosts_rounding_mode_is_no_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The runtime's public interface: compiled functions as C function pointers, and kernels on host memory. */
#include "tests/subjects.h"

#include "runtime/minigcn_runtime.h"

static const char source[] =
    "@total = addrspace(1) global i32 10\n"
    "define double @mix(i8 signext %a, float %b, i64 %c, double %d) {\n"
    " %x = sitofp i8 %a to double\n %y = fpext float %b to double\n %z = sitofp i64 %c to double\n"
    " %p = fadd double %x, %y\n %q = fmul double %z, %d\n %r = fsub double %p, %q\n ret double %r\n}\n"
    "define signext i8 @negate(i8 signext %a) {\n %r = sub i8 0, %a\n ret i8 %r\n}\n"
    "define i32 @count(i32 %n) {\n %r = atomicrmw add ptr addrspace(1) @total, i32 %n monotonic\n ret i32 "
    "%r\n}\n"
    "define float @exchange(ptr %p, ptr %q) {\n store float 1.0, ptr %p\n %r = load volatile float, ptr %q\n "
    "ret float %r\n}\n"
    "define <2 x i32> @pair() {\n ret <2 x i32> zeroinitializer\n}\n"
    "define amdgpu_kernel void @fill(ptr addrspace(1) %p, ptr addrspace(3) %room, i16 %k) {\n"
    " %i = call i32 @llvm.amdgcn.workgroup.id.x()\n store volatile i16 %k, ptr addrspace(3) %room\n"
    " %v = load volatile i16, ptr addrspace(3) %room\n"
    " %q = getelementptr i16, ptr addrspace(1) %p, i32 %i\n store i16 %v, ptr addrspace(1) %q\n ret "
    "void\n}\n";

static int load(void **state)
{
    *state = minigcn_load(source, sizeof source - 1, "test.ll", NULL);
    return minigcn_error(*state) != NULL;
}

static int unload(void **state)
{
    minigcn_unload(*state);
    return 0;
}

static void scalars_of_every_size_pass_both_ways(void **state)
{
    double (*mix)(int8_t, float, int64_t, double) =
        (double (*)(int8_t, float, int64_t, double))minigcn_function(*state, "mix");
    assert_true(mix(-3, 0.5f, INT64_C(1) << 40, 0.25) == -2.5 - 0x1p38);
    assert_int_equal(((int8_t(*)(int8_t))minigcn_function(*state, "negate"))(5), -5);
    assert_null(minigcn_error(*state));
}

static void variables_last_from_call_to_call(void **state)
{
    int (*count)(int) = (int (*)(int))minigcn_function(*state, "count");
    assert_int_equal(count(5), 10);
    assert_int_equal(count(1), 15);
}

static void a_fault_is_reported_and_leaves_memory_as_it_was(void **state)
{
    float (*exchange)(float *, float *) = (float (*)(float *, float *))minigcn_function(*state, "exchange");
    float numbers[3] = {7, 8, 9};
    assert_true(minigcn_share(*state, numbers, 2 * sizeof(float)));
    assert_true(exchange(&numbers[0], &numbers[2]) == 0 && numbers[0] == 7);
    assert_mentions(minigcn_error(*state), "shared memory+8");
    assert_true(exchange(&numbers[0], &numbers[1]) == 8 && numbers[0] == 1);
    assert_null(minigcn_error(*state));
    assert_false(minigcn_share(*state, numbers + 1, sizeof(float)));
    assert_true(minigcn_withdraw(*state, numbers));
    exchange(&numbers[0], &numbers[1]);
    assert_non_null(minigcn_error(*state));
}

static void a_kernel_runs_on_shared_memory(void **state)
{
    int16_t numbers[4] = {0}, *pointer = numbers, value = -7;
    uint32_t room = 2;
    const void *arguments[] = {&pointer, &room, &value};
    assert_true(minigcn_share(*state, numbers, sizeof numbers));
    assert_true(minigcn_launch(*state, "fill", (uint32_t[]){3, 1, 1}, (uint32_t[]){1, 1, 1}, 0, arguments));
    assert_memory_equal(numbers, ((int16_t[]){-7, -7, -7, 0}), sizeof numbers);
    assert_false(
        minigcn_launch(*state, "fill", (uint32_t[]){3, 1, 1}, (uint32_t[]){64, 64, 1}, 0, arguments));
    assert_mentions(minigcn_error(*state), "larger than");
}

static void what_cannot_be_called_is_refused_with_a_reason(void **state)
{
    assert_null(minigcn_function(*state, "pair"));
    assert_mentions(minigcn_error(*state), "<2 x i32>");
    assert_null(minigcn_function(*state, "fill"));
    assert_mentions(minigcn_error(*state), "minigcn_launch");
    MinigcnModule *broken = minigcn_load("define", 6, "broken.ll", NULL);
    assert_null(minigcn_function(broken, "f"));
    assert_mentions(minigcn_error(broken), "broken.ll:1:");
    minigcn_unload(broken);
}

/* The heap's records have the address of the first slab at 108,544. */
static void printed_text_is_handed_over_and_the_heap_lasts(void **state)
{
    static const char swapper[] = "declare ptr addrspace(1) @__printf_alloc(i32)\n"
                                  "define void @swap(i32 %new) {\n"
                                  " %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n"
                                  " %heap.at = getelementptr i8, ptr addrspace(4) %hidden, i32 96\n"
                                  " %heap = load ptr addrspace(1), ptr addrspace(4) %heap.at\n"
                                  " %slab.at = getelementptr i8, ptr addrspace(1) %heap, i32 108544\n"
                                  " %slab = load ptr addrspace(1), ptr addrspace(1) %slab.at\n"
                                  " %old = atomicrmw xchg ptr addrspace(1) %slab, i32 %new monotonic\n"
                                  " %record = call ptr addrspace(1) @__printf_alloc(i32 8)\n"
                                  " %words = insertelement <2 x i32> <i32 1, i32 0>, i32 %old, i32 1\n"
                                  " store <2 x i32> %words, ptr addrspace(1) %record, align 4\n ret void\n}\n"
                                  "!llvm.printf.fmts = !{!0}\n!0 = !{!\"1:1:4:was %d\"}\n";
    (void)state;
    MinigcnModule *module = minigcn_load(swapper, sizeof swapper - 1, "swap.ll", NULL);
    void (*swap)(int) = (void (*)(int))minigcn_function(module, "swap");
    assert_string_equal(minigcn_printed(module, MINIGCN_STANDARD_OUTPUT, NULL), "");
    swap(41);
    swap(0);
    size_t size;
    assert_string_equal(minigcn_printed(module, MINIGCN_STANDARD_OUTPUT, &size), "was 41\n");
    assert_int_equal(size, 7);
    assert_string_equal(minigcn_printed(module, MINIGCN_STANDARD_ERROR, NULL), "");
    minigcn_unload(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(scalars_of_every_size_pass_both_ways, load, unload),
        cmocka_unit_test_setup_teardown(variables_last_from_call_to_call, load, unload),
        cmocka_unit_test_setup_teardown(a_fault_is_reported_and_leaves_memory_as_it_was, load, unload),
        cmocka_unit_test_setup_teardown(a_kernel_runs_on_shared_memory, load, unload),
        cmocka_unit_test(printed_text_is_handed_over_and_the_heap_lasts),
        cmocka_unit_test_setup_teardown(what_cannot_be_called_is_refused_with_a_reason, load, unload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What selection must and must not choose, where running the code cannot tell; and what it refuses. */
#include "tests/compiled.h"

enum { SOURCE_SIZE = 2048 };

#define FORMAT(buffer, ...)                                                                                  \
    assert_in_range(snprintf(buffer, sizeof(buffer), __VA_ARGS__), 1, sizeof(buffer) - 1)

static const char *const shaders[] = {"amdgpu_ps", "amdgpu_vs", "amdgpu_gs", "amdgpu_cs"};

static const char float_sum[] = "define %s i32 @f(float inreg %%a, float inreg %%b) {\n"
                                "  %%sum = fadd float %%a, %%b\n"
                                "  %%bits = bitcast float %%sum to i32\n"
                                "  ret i32 %%bits\n"
                                "}\n";

static char *assembly_of(const char *source)
{
    return output_of(COMPILE(source, "-verify-machineinstrs"));
}

static void assert_count(const char *text, const char *part, unsigned expected)
{
    unsigned count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    if (count != expected)
        fail_msg("%u of \"%s\", not %u, in:\n%s", count, part, expected, text);
}

static void assert_emits(const char *source, const char *part, unsigned expected)
{
    char *text = assembly_of(source);
    assert_count(text, part, expected);
    free(text);
}

/* ---- Scalar operands ---- */

static void a_vgpr_value_returns_through_readfirstlane(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof shaders / sizeof *shaders; i++) {
        char source[SOURCE_SIZE];
        FORMAT(source, float_sum, shaders[i]);
        assert_emits(source, "v_readfirstlane_b32 s0, v", 1);
    }
}

static void an_sgpr_value_returns_as_it_is(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof shaders / sizeof *shaders; i++) {
        char source[SOURCE_SIZE];
        FORMAT(source,
               "define %s i32 @f(i32 inreg %%a, i32 inreg %%b) { %%s = add i32 %%a, %%b ret i32 %%s }",
               shaders[i]);
        assert_emits(source, "s_add_i32 s0, s0, s1", 1);
        assert_emits(source, "readfirstlane", 0);
    }
}

static void selection_itself_reads_the_lane_before_the_copy_and_the_return(void **state)
{
    (void)state;
    static const char *const steps[] = {"V_READFIRSTLANE_B32", "$sgpr0 = COPY", "SI_RETURN_TO_EPILOG"};
    char source[SOURCE_SIZE];
    FORMAT(source, float_sum, "amdgpu_ps");
    char *text = output_of(COMPILE(source, "-stop-after=finalize-isel"));
    const char *rest = text;
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        assert_contains(rest, steps[i]);
        rest = strstr(rest, steps[i]);
    }
    free(text);
}

static void only_a_divergent_descriptor_gets_a_loop(void **state)
{
    (void)state;
    static const char load[] =
        "define amdgpu_ps float @f(<4 x float> %s %%words) {\n"
        "  %%twice = fadd <4 x float> %%words, %%words\n"
        "  %%buffer = bitcast <4 x float> %%twice to <4 x i32>\n"
        "  %%value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %%buffer, i32 0, i32 0, i32 0)\n"
        "  ret float %%value\n"
        "}\n";
    char source[SOURCE_SIZE];
    FORMAT(source, load, "inreg");
    assert_emits(source, "v_readfirstlane_b32", 4);
    assert_emits(source, "s_cbranch", 0);
    FORMAT(source, load, "");
    assert_emits(source, "v_readfirstlane_b32", 4);
    assert_emits(source, "s_cbranch_execnz", 1);
}

/* ---- Memory ---- */

static void scalar_loads_read_only_unwritten_memory(void **state)
{
    (void)state;
    static const struct {
        const char *convention, *attribute, *before, *qualifier;
        bool is_scalar;
    } cases[] = {
        {"amdgpu_cs", "", "", "", true},
        {"amdgpu_cs", "", "store i32 1, ptr addrspace(3) null", "", true},
        {"amdgpu_cs", "noalias", "store i32 1, ptr addrspace(1) %other", "", true},
        {"amdgpu_cs", "", "store i32 1, ptr addrspace(1) %other", "", false},
        {"amdgpu_cs", "noalias", "store i8 1, ptr addrspace(1) %in", "", false},
        {"amdgpu_cs", "", "atomicrmw add ptr addrspace(1) %other, i32 1 monotonic", "", false},
        {"amdgpu_cs", "", "fence acquire", "", false},
        {"amdgpu_cs", "", "", "volatile", false},
        {"amdgpu_gfx", "", "", "", false}, /* its caller may have written there */
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char source[SOURCE_SIZE];
        FORMAT(source,
               "define %s float @f(ptr addrspace(1) inreg %s %%in, ptr addrspace(1) inreg %%other) {\n"
               "  %s\n"
               "  %%value = load %s float, ptr addrspace(1) %%in\n"
               "  ret float %%value\n"
               "}\n",
               cases[i].convention, cases[i].attribute, cases[i].before, cases[i].qualifier);
        assert_emits(source, "s_load_b32", cases[i].is_scalar);
        assert_emits(source, "global_load_b32", !cases[i].is_scalar);
    }
}

static void a_store_later_in_a_loop_forbids_a_scalar_load(void **state)
{
    (void)state;
    assert_emits("define amdgpu_cs void @f(ptr addrspace(1) inreg %place) {\n"
                 "  br label %loop\n"
                 "loop:\n"
                 "  %old = load i32, ptr addrspace(1) %place\n"
                 "  %new = add i32 %old, 1\n"
                 "  store i32 %new, ptr addrspace(1) %place\n"
                 "  %done = icmp eq i32 %new, 9\n"
                 "  br i1 %done, label %end, label %loop\n"
                 "end:\n"
                 "  ret void\n"
                 "}\n",
                 "s_load", 0);
}

static void a_written_half_is_not_merged_into_a_scalar_load(void **state)
{
    (void)state;
    assert_emits("define amdgpu_kernel void @f(ptr addrspace(1) %pair) {\n"
                 "  %second = getelementptr i16, ptr addrspace(1) %pair, i64 1\n"
                 "  store i16 7, ptr addrspace(1) %second\n"
                 "  %old = load i16, ptr addrspace(1) %pair, align 4, !amdgpu.noclobber !{}\n"
                 "  %new = load i16, ptr addrspace(1) %second\n"
                 "  %sum = add i16 %old, %new\n"
                 "  store i16 %sum, ptr addrspace(3) null\n"
                 "  ret void\n"
                 "}\n",
                 "s_load_b32", 0);
}

/* The hardware drops the two low bits of the base and of each offset, not those of their sum. */
static void each_part_of_a_scalar_address_is_aligned(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"add i32 0, 20", "s_load_b32 s0, s[0:1], 0x14"},
        {"add i32 0, 22", "s_load_b32 s0, s[0:1], 0x14"},
        {"shl i32 %n, 2", "s_load_b32 s0, s[0:1], s2"},
        {"shl i32 %n, 1", "s_load_b32 s0, s[0:1], 0x0"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char source[SOURCE_SIZE];
        FORMAT(source,
               "define amdgpu_cs i32 @f(ptr addrspace(4) inreg %%base, i32 inreg %%n) {\n"
               "  %%bytes = %s\n"
               "  %%offset = zext i32 %%bytes to i64\n"
               "  %%place = getelementptr i8, ptr addrspace(4) %%base, i64 %%offset\n"
               "  %%value = load i32, ptr addrspace(4) %%place, align 4\n"
               "  ret i32 %%value\n"
               "}\n",
               cases[i][0]);
        assert_emits(source, cases[i][1], 1);
        assert_emits(source, "s_addc_u32", i % 2);
    }
}

static void neighbouring_loads_merge_unless_a_store_may_come_between(void **state)
{
    (void)state;
    static const struct {
        const char *pointer, *passed;
        unsigned distance;
        const char *between, *instruction;
        unsigned count;
    } cases[] = {
        {"ptr addrspace(1)", "", 1, "", "global_load_b64", 1},
        {"ptr addrspace(1)", "", 1, "store i32 0, ptr addrspace(3) null", "global_load_b64", 1},
        {"ptr addrspace(1)", "", 1, "store i32 0, ptr addrspace(1) %other", "global_load_b32", 2},
        {"ptr addrspace(1)", "", 1, "fence acquire", "global_load_b32", 2},
        {"ptr addrspace(1)", "", 2, "", "global_load_b32", 2},
        {"ptr addrspace(4)", "inreg", 1, "", "s_load_b64", 1},
        {"ptr addrspace(3)", "", 9, "", "ds_load_2addr_b32", 1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char source[SOURCE_SIZE];
        const char *pointer = cases[i].pointer;
        FORMAT(source,
               "define i32 @f(%s %s %%first, ptr addrspace(1) %%other) {\n"
               "  %%second = getelementptr i32, %s %%first, i32 %u\n"
               "  %%a = load i32, %s %%first\n"
               "  %s\n"
               "  %%b = load i32, %s %%second\n"
               "  %%sum = add i32 %%a, %%b\n"
               "  ret i32 %%sum\n"
               "}\n",
               pointer, cases[i].passed, pointer, cases[i].distance, pointer, cases[i].between, pointer);
        assert_emits(source, cases[i].instruction, cases[i].count);
    }
}

/* ---- Undefined bits ---- */

/* Otherwise a branch on the frozen word would go one way while some lanes hold a value that says the other.
 */
static void a_uniform_word_takes_no_junk_from_a_vgpr(void **state)
{
    (void)state;
    assert_emits("define i32 @f(half inreg %a) {\n"
                 "  %sum = fadd half %a, %a\n"
                 "  %pair = insertelement <2 x half> poison, half %sum, i32 0\n"
                 "  %bits = bitcast <2 x half> %pair to i32\n"
                 "  %word = freeze i32 %bits\n"
                 "  ret i32 %word\n"
                 "}\n",
                 "0xffff", 1);
}

static void a_compute_shader_leaves_room_for_its_whole_group(void **state)
{
    (void)state;
    char *text = output_of(COMPILE("define amdgpu_cs void @f() { ret void }", "-stop-after=isel"));
    assert_count(text, "vgprLimit: 192", 1);
    free(text);
}

/* ---- Refusals ---- */

typedef struct {
    const char *source, *message, *option;
} Refusal;

#define IN_FUNCTION(parameters, instruction) "define void @f(" parameters ") {\n" instruction "\nret void }"
#define RETURNING(type, parameters, instruction)                                                             \
    "define " type " @f(" parameters ") {\n%result = " instruction "\nret " type " %result }"
#define INITIALISER(value)                                                                                   \
    "@x = addrspace(1) global i8 0 @y = addrspace(1) global i8 0 @l = addrspace(3) global i8 poison\n@g = "  \
    "addrspace(1) global " value
#define ADDRESS(name) "ptrtoint (ptr addrspace(1) " name " to i64)"

/* The culprit is on the second line of each source. */
static void what_the_hardware_cannot_do_is_refused_where_it_stands(void **state)
{
    (void)state;
    static const Refusal refusals[] = {
        {IN_FUNCTION("", "%a = alloca [131073 x i8], addrspace(5) store i8 0, ptr addrspace(5) %a"),
         "at most 131072 bytes a lane"},
        {"declare amdgpu_gfx void @g()\n"
         "define amdgpu_cs void @f(<33 x i32> inreg %a) { call amdgpu_gfx void @g() ret void }\n",
         "s32 is its stack pointer"},
        {IN_FUNCTION("ptr %p", "load atomic i128, ptr %p monotonic, align 16"), "an atomic access must be"},
        {IN_FUNCTION("ptr %p", "store atomic i32 0, ptr %p monotonic, align 2"), "an atomic access must be"},
        {IN_FUNCTION("ptr %p", "atomicrmw add ptr %p, i32 1 monotonic, align 2"),
         "an atomic operation must be"},
        {RETURNING("double", "double %x", "call double @llvm.sin.f64(double %x)"),
         "no such function for double"},
        {RETURNING("i32", "i32 %x", "call i32 @llvm.amdgcn.udot4(i32 %x, i32 %x, i32 %x, i1 false)"),
         "gfx900 has no v_dot4_u32_u8", "-mcpu=gfx900"},
        {IN_FUNCTION("<8 x i32> inreg %i", "call void @llvm.amdgcn.image.store.1d.f32.i32(float 0.0, i32 1, "
                                           "i32 0, <8 x i32> %i, i32 0, i32 0)"),
         "gfx942 has no image_store", "-mcpu=gfx942"},
        {IN_FUNCTION("<8 x i32> inreg %i", "call void @llvm.amdgcn.image.store.1d.f32.i32(float 0.0, i32 1, "
                                           "i32 0, <8 x i32> %i, i32 1, i32 0)"),
         "this type or fault control"},
        {IN_FUNCTION("<4 x i32> inreg %b", "call void @llvm.amdgcn.raw.buffer.store.format.f64(double 0.0, "
                                           "<4 x i32> %b, i32 0, i32 0, i32 0)"),
         "a buffer access cannot have this type"},
        {IN_FUNCTION("", "call void @llvm.amdgcn.exp.f32(i32 32, i32 1, float 0.0, float 0.0, float 0.0, "
                         "float 0.0, i1 true, i1 true)"),
         "gfx1100 has no export target 32"},
        {RETURNING("i32", "i32 %x",
                   "call i32 @llvm.amdgcn.update.dpp.i32(i32 %x, i32 %x, i32 322, i32 15, i32 15, i1 false)"),
         "no such DPP control"},
        {RETURNING("<8 x float>", "<16 x half> %a",
                   "call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %a, <16 x half> %a, <8 x "
                   "float> poison)"),
         "another wave size than 64", "-mattr=+wavefrontsize64"},
        {RETURNING("<8 x float>", "<16 x half> %a",
                   "call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %a, <16 x half> %a, <8 x "
                   "float> poison)"),
         "gfx900 has no WMMA", "-mcpu=gfx900"},
        {"define amdgpu_ps i32 @f() {\n%x = call i32 @llvm.amdgcn.workitem.id.x() ret i32 %x }",
         "not given a kernel's ids"},
        {"define amdgpu_ps [200 x i32] @f() {\nret [200 x i32] zeroinitializer }",
         "a shader can return at most"},
        {"\ndefine amdgpu_vs void @f([300 x float] %a) { ret void }", "a shader's arguments must fit"},
        {"\ndefine void @f(ptr addrspace(5) byval([65537 x i8]) %a) { ret void }",
         "at most 65536 bytes of the stack"},
        {"\ndefine void @f(ptr addrspace(1) byval(i32) %a) { ret void }", "must be private or flat"},
        {"\ndefine amdgpu_kernel void @f(ptr addrspace(4) byref([524289 x i8]) %a) { ret void }",
         "a kernel's arguments may take at most"},
        {"define amdgpu_kernel void @f() { store i8 0, ptr addrspace(3) @l ret void }\n@l = addrspace(3) "
         "global [65537 x i8] poison",
         "needs 65537 bytes of LDS"},
        {"define amdgpu_kernel void @f() { store i8 0, ptr addrspace(3) @l ret void }\n@l = addrspace(3) "
         "global i8 1",
         "LDS cannot be initialised"},
        {"\n@g = addrspace(5) global i8 0", "cannot live in address space 5"},
        {INITIALISER("i32 ptrtoint (ptr addrspace(1) @x to i32)"), "part of an address"},
        {INITIALISER("i64 sub (i64 " ADDRESS("@x") ", i64 " ADDRESS("@y") ")"), "arithmetic on addresses"},
        {INITIALISER("ptr getelementptr (i8, ptr null, i64 " ADDRESS("@x") ")"), "an address as an index"},
        {INITIALISER("ptr addrspace(3) @l"), "the address of an LDS variable"},
        {INITIALISER("ptr addrspacecast (ptr addrspace(3) null to ptr)"), "a flat pointer to LDS"},
        {INITIALISER("<2 x i32> bitcast (i64 " ADDRESS("@x") " to <2 x i32>)"), "an expression over vectors"},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        MinigcnResult *result = COMPILE(refusals[i].source, "-O0", refusals[i].option);
        assert_contains(minigcn_messages(result), "in:2:");
        assert_refused(result, MINIGCN_UNSUPPORTED, refusals[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vgpr_value_returns_through_readfirstlane),
        cmocka_unit_test(an_sgpr_value_returns_as_it_is),
        cmocka_unit_test(selection_itself_reads_the_lane_before_the_copy_and_the_return),
        cmocka_unit_test(only_a_divergent_descriptor_gets_a_loop),
        cmocka_unit_test(scalar_loads_read_only_unwritten_memory),
        cmocka_unit_test(a_store_later_in_a_loop_forbids_a_scalar_load),
        cmocka_unit_test(a_written_half_is_not_merged_into_a_scalar_load),
        cmocka_unit_test(each_part_of_a_scalar_address_is_aligned),
        cmocka_unit_test(neighbouring_loads_merge_unless_a_store_may_come_between),
        cmocka_unit_test(a_uniform_word_takes_no_junk_from_a_vgpr),
        cmocka_unit_test(a_compute_shader_leaves_room_for_its_whole_group),
        cmocka_unit_test(what_the_hardware_cannot_do_is_refused_where_it_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

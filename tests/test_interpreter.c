/* The interpreter alone: what it computes, what it leaves open, and what it calls undefined. Single
 * operations are checked against a host build, in check_operations.py. */
#include "tests/subjects.h"

#include "runtime/compare/invent.h"

/* Each line is what follows "CASE:". One with a `problem` must fail, with a message that holds those words.
 */
typedef struct {
    const char *line, *problem;
} Line;

static void check_lines(const char *source, const Line *lines)
{
    Fixture f;
    fixture_open(&f, "test.ll", source, NULL);
    for (; lines->line; lines++) {
        const char *problem = fixture_check(&f, string_from(lines->line));
        if (lines->problem)
            assert_mentions(problem, lines->problem);
        else if (problem)
            fail_msg("%s: %s", lines->line, problem);
    }
    fixture_close(&f);
}

#define CHECK(source, ...) ((void)state, check_lines(source, (const Line[]){__VA_ARGS__, {0}}))
#define KERNEL                                                                                               \
    "define amdgpu_kernel void @f(ptr addrspace(1) %p) {\n %id = call i32 @llvm.amdgcn.workitem.id.x()\n"    \
    " %own = getelementptr i32, ptr addrspace(1) %p, i32 %id\n"

/* clang-format off */
static void poison_spreads_and_is_undefined_only_where_it_steers(void **state)
{
    CHECK("define i8 @f(i8 %a, i1 %use) {\n %p = add nsw i8 %a, 1\n %r = select i1 %use, i8 %p, i8 5\n ret i8 %r\n}\n"
          "define i8 @branch(i8 %a) {\n %p = add nsw i8 %a, 1\n %c = icmp eq i8 %p, 0\n br i1 %c, label %x, label %x\n"
          "x:\n ret i8 0\n}\n"
          "define i8 @frozen() {\n %x = freeze i8 poison\n %r = and i8 %x, 15\n ret i8 %r\n}\n",
          {"126, true -> 127"}, {"127, false -> 5"}, {"127, true -> -128", "the IR gives poison"}, {"127, true -> ?"},
          {"@branch: [1,127] -> 0", "a branch depends on poison (lane 1)"},
          {"@frozen: -> 0?15"}, {"@frozen: -> 16", "the IR gives 0x0?0xf"});
}

static void undefined_behaviour_names_its_line(void **state)
{
    (void)state;
    Fixture f;
    fixture_open(&f, "test.ll", "define i32 @f(i32 %a) {\n %b = sub i32 %a, 1\n %r = udiv i32 7, %b\n ret i32 %r\n}\n", NULL);
    String line = STRING("[2,3,1] -> ?");
    Outcome outcome = subject_interpret(f.subject, case_read(f.subject, &f.arena, line, line).trial);
    assert_int_equal(outcome.ending, ENDING_UNDEFINED);
    assert_string_equal(outcome.message, "a division by zero (lane 2)");
    assert_int_equal(diag_place(f.source, outcome.location).line, 3);
    fixture_close(&f);
}

static void accesses_stay_inside_their_objects(void **state)
{
    CHECK("define i32 @f(ptr addrspace(1) %p, i32 %i) {\n %q = getelementptr i8, ptr addrspace(1) %p, i32 %i\n"
          " %r = load i32, ptr addrspace(1) %q\n ret i32 %r\n}\n"
          "define internal ptr addrspace(5) @leak() {\n %a = alloca i32, addrspace(5)\n ret ptr addrspace(5) %a\n}\n"
          "define void @stale() {\n %a = call ptr addrspace(5) @leak()\n store i32 1, ptr addrspace(5) %a\n ret void\n}\n"
          "define i32 @local(i32 %i) {\n %a = alloca [2 x i32], addrspace(5)\n store i32 9, ptr addrspace(5) %a\n"
          " %q = getelementptr i32, ptr addrspace(5) %a, i32 %i\n %r = load i32, ptr addrspace(5) %q\n ret i32 %r\n}\n",
          {"[5,6], [4,0] -> [6,5]"}, {"[5,6], 8 -> ?", "outside every buffer, at %p+8"}, {"[5,6], 2 -> ?", "align 4"},
          {"@stale: -> void", "a function that has returned"},
          {"@local: 0 -> 9"}, {"@local: 1 -> 0", "the IR gives undef"}, {"@local: 2 -> ?", "offset 8 of an alloca"});
}

#define EXCHANGE(between)                                                                                    \
    "@lds = addrspace(3) global [64 x i32] poison\n" KERNEL                                                  \
    " %mine = getelementptr i32, ptr addrspace(3) @lds, i32 %id\n store i32 %id, ptr addrspace(3) %mine\n"    \
    between " %far = xor i32 %id, 32\n %theirs = getelementptr i32, ptr addrspace(3) @lds, i32 %far\n"        \
    " %v = load i32, ptr addrspace(3) %theirs\n store i32 %v, ptr addrspace(1) %own\n ret void\n}\n"

static void a_barrier_orders_waves_and_its_absence_shows(void **state)
{
    CHECK(EXCHANGE(" fence syncscope(\"workgroup\") release\n call void @llvm.amdgcn.s.barrier()\n"),
          {"[0*64] -> [32,33,?*30,0,1]"}, {"[0*64] -> [0]", "the IR gives 32"});
    CHECK(EXCHANGE(""), {"[0*64] -> [32]", "the IR gives undef"});
}

static void atomics_fix_the_total_but_not_the_order(void **state)
{
    CHECK(KERNEL " %old = atomicrmw add ptr addrspace(1) %p, i32 %id monotonic\n"
                 " %q = getelementptr i32, ptr addrspace(1) %own, i32 1\n store i32 %old, ptr addrspace(1) %q\n ret void\n}\n",
          {"[0*41]; group 40 -> [780]"}, {"[0*41]; group 40 -> [781]", "the IR gives 780"},
          {"[0*41]; group 40 -> [780,0,12345]"}, {"[7,0]; group 1 -> [7,8]", "the IR gives 7"});
}

static void lanes_meet_again_after_branches_and_loops(void **state)
{
    CHECK("define {i32, i32} @f(i32 %n) {\nentry:\n br label %loop\n"
          "loop:\n %i = phi i32 [0, %entry], [%j, %loop]\n %inside = call i32 @llvm.amdgcn.ballot(i1 true)\n"
          " %j = add i32 %i, 1\n %more = icmp ult i32 %j, %n\n br i1 %more, label %loop, label %done\n"
          "done:\n %after = call i32 @llvm.amdgcn.ballot(i1 true)\n %a = insertvalue {i32, i32} poison, i32 %inside, 0\n"
          " %r = insertvalue {i32, i32} %a, i32 %after, 1\n ret {i32, i32} %r\n}\n",
          {"[1,3,_,2] -> [{11,11},{2,11},_,{10,11}]"});
}

static void a_ballot_that_a_compiler_may_move_out_of_its_loop_is_a_choice(void **state)
{
    (void)state;
    Fixture f;
    fixture_open(&f, "test.ll",
                 "define i32 @f(i32 %n, i32 %again, i1 %calls) {\nentry:\n br label %loop\n"
                 "loop:\n %i = phi i32 [0, %entry], [%j, %loop], [%j, %here], [%j, %there]\n %j = add i32 %i, 1\n"
                 " %more = icmp ult i32 %j, %n\n %back = icmp ult i32 %j, %again\n br i1 %more, label %loop, label %pick\n"
                 "pick:\n br i1 %calls, label %there, label %here\n"
                 "here:\n %a = call i32 @llvm.amdgcn.ballot(i1 true)\n br i1 %back, label %loop, label %done\n"
                 "there:\n %b = call i32 @vote()\n br i1 %back, label %loop, label %done\n"
                 "done:\n %r = phi i32 [%a, %here], [%b, %there]\n ret i32 %r\n}\n"
                 "define i32 @vote() {\n %r = call i32 @llvm.amdgcn.ballot(i1 true)\n ret i32 %r\n}\n", NULL);
    static const struct {
        const char *line;
        bool is_choice;
    } runs[] = {
        {"@f: [1,2], [0,0], [0,0] -> ?", true},  {"@f: [1,2], [0,0], [1,1] -> ?", true},
        {"@f: [2,2], [0,0], [0,0] -> ?", false}, /* both come on one trip */
        {"@f: [1,2], [2,0], [0,0] -> ?", false}, /* lane 0 goes round, so the edge cannot be folded */
        {"@f: [1,2], [2,0], [1,1] -> ?", false},
    };
    for (unsigned i = 0; i < COUNT_OF(runs); i++) {
        String line = string_from(runs[i].line);
        Outcome outcome = subject_interpret(f.subject, case_read(f.subject, &f.arena, line, line).trial);
        assert_int_equal(outcome.ending, ENDING_DONE);
        assert_int_equal(outcome.guess != NULL, runs[i].is_choice);
    }
    fixture_close(&f);
}

static void values_cross_lanes(void **state)
{
    CHECK("define i32 @f(i32 %a, i32 %v) {\n %r = call i32 @llvm.amdgcn.ds.bpermute(i32 %a, i32 %v)\n ret i32 %r\n}\n"
          "define i32 @push(i32 %a, i32 %v) {\n %r = call i32 @llvm.amdgcn.ds.permute(i32 %a, i32 %v)\n ret i32 %r\n}\n"
          "define i32 @shift(i32 %v) {\n %r = call i32 @llvm.amdgcn.update.dpp(i32 -1, i32 %v, i32 273, i32 15, i32 15, i1 false)\n"
          " ret i32 %r\n}\n"
          "define amdgpu_ps {i32, float} @shader(i32 %v, float %w) {\n %a = insertvalue {i32, float} poison, i32 %v, 0\n"
          " %r = insertvalue {i32, float} %a, float %w, 1\n ret {i32, float} %r\n}\n",
          {"[8,0,4], [10,20,30] -> [30,10,20]"}, {"@push: [8,0,0], [10,20,30] -> [30,0,10]"},
          {"@shift: [1,2,_,4] -> [-1,1,_,-1]"}, {"@shader: [_,5,6], [_,1.5,2.5] -> [_,{5,1.5},{5,2.5}]"});
}

static void fast_math_widens_a_result_without_going_blind(void **state)
{
    /* (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24 if fused, and 0 if not. */
    CHECK("define float @f(float %a, float %c) {\n %p = fmul contract float %a, %a\n %r = fsub contract float %p, %c\n ret float %r\n}\n"
          "define float @strict(float %a, float %c) {\n %p = fmul float %a, %a\n %r = fsub float %p, %c\n ret float %r\n}\n"
          "define float @relu(float %x) {\n %e = call afn float @llvm.exp2(float %x)\n %d = fsub float %e, 2.0\n"
          " %c = fcmp ogt float %d, 0.0\n %r = select i1 %c, float %d, float 0.0\n ret float %r\n}\n"
          "define i32 @whole(float %x) {\n %e = call float @llvm.exp2(float %x)\n %r = fptosi float %e to i32\n ret i32 %r\n}\n",
          {"0x3f800800, 0x3f801000 -> 0x1p-24"}, {"0x3f800800, 0x3f801000 -> 0.0"},
          {"0x3f800800, 0x3f801000 -> 0x1p-22", "within"}, {"1.5, 1.0 -> 3.25", "the IR gives 1.25"},
          /* The product lies on a tie, which the least addend breaks. */
          {"0x3f800800, 0x80000001 -> 0x3f801001"},
          {"@strict: 0x3f800800, 0x3f801000 -> 0x1p-24", "the IR gives 0.0"},
          {"@relu: 1.0 -> 0x1p-22"}, {"@relu: 1.0 -> 0.001", "within"},
          {"@whole: 3.0 -> 7"}, {"@whole: 3.5 -> 11"}, {"@whole: 3.5 -> 12", "the IR gives 11"});
}

static void reassociation_may_cancel_a_factor(void **state)
{
    CHECK("define float @f(float %x) {\n %s = call float @llvm.sqrt(float %x)\n %r = fdiv reassoc nsz float %x, %s\n ret float %r\n}\n"
          "define float @strict(float %x) {\n %s = call float @llvm.sqrt(float %x)\n %r = fdiv float %x, %s\n ret float %r\n}\n",
          {"0.0 -> 0.0"}, {"inf -> inf"}, {"4.0 -> 3.0", "the IR gives 2.0"}, {"@strict: 0.0 -> 0.0", "the IR gives nan"});
}

static void bfloat_is_rounded_once(void **state)
{
    CHECK("define bfloat @f(double %x) {\n %r = fptrunc double %x to bfloat\n ret bfloat %r\n}\n"
          "define bfloat @wide(i64 %x) {\n %r = uitofp i64 %x to bfloat\n ret bfloat %r\n}\n",
          {"[0x3ff0100000000000,0x3ff0100000000001] -> [0x3f80,0x3f81]"},
          {"@wide: [0x8080000000000000,0x8080000000000001] -> [0x5f00,0x5f01]"});
}

static void a_line_can_state_launch_memory_exports_and_traps(void **state)
{
    CHECK("@count = addrspace(1) global i16 5\n"
          "define amdgpu_kernel void @f(ptr addrspace(1) %in, ptr addrspace(1) %out) {\n"
          " %g = call i32 @llvm.amdgcn.workgroup.id.y()\n %v = load float, ptr addrspace(1) %in\n"
          " %q = getelementptr float, ptr addrspace(1) %out, i32 %g\n store float %v, ptr addrspace(1) %q\n ret void\n}\n"
          "define void @bump() {\n %o = atomicrmw add ptr addrspace(1) @count, i16 1 monotonic\n ret void\n}\n"
          "define amdgpu_vs void @\"a b\"(float %x) {\n"
          " call void @llvm.amdgcn.exp(i32 12, i32 5, float %x, float 0.0, float 2.0, float 0.0, i1 true, i1 false)\n ret void\n}\n"
          "define void @stop() {\n call void @llvm.trap()\n unreachable\n}\n",
          {"f32[1.5], [0*3]; group 1; grid 1x2 -> void; at %out f32[1.5,1.49~0.02]; nothing else"},
          {"f32[1.5], [0*3]; group 1; grid 1x2 -> void; at %1 f32[1.5]; nothing else", "%out+6"},
          {"0x1000, 0x2000; group 1; open; at 0x1000 [7] -> void; at %out [7]"},
          {"@bump: ; exec 7 -> void; at @count i16[8]"},
          {"@\"a b\": [1.5] -> void; export 12 done lane 0 <1.5,_,2.0,_>"}, {"@\"a b\": [1.5] -> void; nothing else", "adds it"},
          {"@stop: -> trap"}, {"@stop: -> void", "llvm.trap"});
}

static void a_mistake_in_a_line_is_named(void **state)
{
    CHECK("define i8 @f(i8 %a, <2 x i8> inreg %b) {\n ret i8 %a\n}\n",
          {" 1 ,\t< 2, -3 > ->1\r"}, {"1 -> 1", "takes 2 arguments"}, {"1, 2, 3 -> 1", "takes 2 arguments"},
          {"256, 0 -> 0", "does not fit in 8 bits"}, {"1.5, 0 -> 0", "expected an integer"},
          {"1, <2> -> 1", "has 2 elements"}, {"1, [2,3] -> 1", "all lanes share"}, {"[1*33], 0 -> 1", "from 1 to 32"},
          {"[1,2], 0 -> [1]", "exactly the active lanes"}, {"[_], 0 -> 1", "at least one lane"},
          {"@g: 1, 0 -> 1", "no such function"}, {"1, 0 -> 1 2", "the end of the line"}, {"1, 0 ->", "expected a number"},
          {"1, 0; at 64 [1] -> 1", "outside every buffer"});
}

static void every_invented_trial_can_be_written_as_a_line_that_holds(void **state)
{
    (void)state;
    Fixture f;
    fixture_open(&f, "test.ll",
          "@g = addrspace(1) global <2 x half> zeroinitializer\n"
          KERNEL " %x = load double, ptr addrspace(1) %own, align 1\n %y = call afn double @llvm.sqrt(double %x)\n"
          " %far = getelementptr i8, ptr addrspace(1) %own, i32 4096\n store double %y, ptr addrspace(1) %far, align 1\n ret void\n}\n"
          "define {i128, i32, <3 x i1>, ptr} @\"odd\\0A\"(i128 %a, half %h, <3 x i1> inreg %b, ptr %p, ptr addrspace(5) %s) {\n"
          " %v = load <2 x half>, ptr %p, align 1\n store <2 x half> %v, ptr addrspace(1) @g\n store i128 %a, ptr addrspace(5) %s, align 1\n"
          " %w = fpext half %h to float\n %e = call float @llvm.exp(float %w)\n %i = bitcast float %e to i32\n"
          " %n = mul nuw i128 %a, %a\n %r0 = insertvalue {i128, i32, <3 x i1>, ptr} poison, i128 %n, 0\n"
          " %r1 = insertvalue {i128, i32, <3 x i1>, ptr} %r0, i32 %i, 1\n %r2 = insertvalue {i128, i32, <3 x i1>, ptr} %r1, <3 x i1> %b, 2\n"
          " %r3 = insertvalue {i128, i32, <3 x i1>, ptr} %r2, ptr %p, 3\n ret {i128, i32, <3 x i1>, ptr} %r3\n}\n", NULL);
    for (unsigned attempt = 0; attempt < 4 * INVENTED_KINDS; attempt++) {
        Trial *trial = trial_invent(f.subject, &f.arena, f.subject->module->functions.items[attempt % 2], 1, attempt);
        Outcome outcome = subject_interpret(f.subject, trial);
        assert_int_equal(outcome.ending, ENDING_DONE);
        Text text = {.arena = &f.arena};
        case_write(&text, f.subject, trial, &outcome);
        f.source = text_view(&text);
        assert_int_equal(fixture_check_all(&f, "written"), 1);
    }
    fixture_close(&f);
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poison_spreads_and_is_undefined_only_where_it_steers),
        cmocka_unit_test(undefined_behaviour_names_its_line),
        cmocka_unit_test(accesses_stay_inside_their_objects),
        cmocka_unit_test(a_barrier_orders_waves_and_its_absence_shows),
        cmocka_unit_test(atomics_fix_the_total_but_not_the_order),
        cmocka_unit_test(lanes_meet_again_after_branches_and_loops),
        cmocka_unit_test(a_ballot_that_a_compiler_may_move_out_of_its_loop_is_a_choice),
        cmocka_unit_test(values_cross_lanes),
        cmocka_unit_test(fast_math_widens_a_result_without_going_blind),
        cmocka_unit_test(reassociation_may_cancel_a_factor),
        cmocka_unit_test(bfloat_is_rounded_once),
        cmocka_unit_test(a_line_can_state_launch_memory_exports_and_traps),
        cmocka_unit_test(a_mistake_in_a_line_is_named),
        cmocka_unit_test(every_invented_trial_can_be_written_as_a_line_that_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

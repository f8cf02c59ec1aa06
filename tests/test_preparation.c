/* The passes over IR. Seeded programs in the style of an unoptimising front end go through the whole compiler
 * and are compared with the interpreter, which runs them as they were written. */
#include "frontend/parse.h"
#include "ir/dominators.h"
#include "ir/layout.h"
#include "ir/passes.h"
#include "runtime/compare/compare.h"
#include "tests/compiled.h"
#include "tests/subjects.h"

/* ---- Seeded programs ---- */

enum { RECORD_SIZE = 32, PROGRAMS = 300 };
#define RECORD "{ i32, [2 x i16], <2 x float>, [2 x i32], i64 }"

typedef struct {
    Text out;
    uint64_t state;
    unsigned next; /* for names */
} Writer;

static unsigned pick(Writer *w, unsigned count)
{
    w->state = w->state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(w->state >> 33) % count;
}

/* Each statement has its own number, which stands wherever the text has a '#'. */
__attribute__((format(printf, 3, 4))) static void write_numbered(Writer *w, unsigned number,
                                                                 const char *format, ...)
{
    char lines[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(lines, sizeof lines, format, arguments);
    va_end(arguments);
    for (const char *at = lines; *at; at++)
        *at == '#' ? text_unsigned(&w->out, number) : text_char(&w->out, *at);
}

static void write_mix(Writer *w, unsigned n, const char *word)
{
    write_numbered(w, n,
                   "%%s# = load i32, ptr %%sum\n%%m# = mul i32 %%s#, 33\n%%t# = add i32 %%m#, %s\n"
                   "store i32 %%t#, ptr %%sum\n",
                   word);
}

/* Moves bits between the checksum and a record, as any type and at any offset. */
static void write_access(Writer *w, unsigned n)
{
    static const struct {
        const char *name;
        unsigned size;
    } types[] = {{"i8", 1},  {"i16", 2},       {"i24", 3},       {"i32", 4},
                 {"i64", 8}, {"<2 x i16>", 4}, {"<4 x i32>", 16}};
    unsigned choice = pick(w, COUNT_OF(types)), size = types[choice].size, bits = 8 * size;
    const char *type = types[choice].name;
    unsigned offset = pick(w, RECORD_SIZE - size + 1), record = pick(w, 2);
    write_numbered(w, n, "%%v# = load i32, ptr %%sum\n");
    if (size <= 4 && !pick(w, 4))
        write_numbered(w, n,
                       "%%i# = and i32 %%v#, 3\n%%q# = getelementptr i8, ptr %%r%u, i32 %u\n"
                       "%%p# = getelementptr i32, ptr %%q#, i32 %%i#\n",
                       record, offset / 2);
    else
        write_numbered(w, n, "%%p# = getelementptr i8, ptr %%r%u, i32 %u\n", record,
                       pick(w, 4) ? offset / size * size : offset);
    const char *narrow = bits == 128 ? "bitcast" : "trunc", *widen = bits == 128 ? "bitcast" : "zext";
    if (pick(w, 2)) {
        write_numbered(
            w, n,
            "%%w# = sext i32 %%v# to i128\n%%n# = %s i128 %%w# to i%u\n%%b# = bitcast i%u %%n# to %s\n"
            "store %s %%b#, ptr %%p#, align 1\n",
            narrow, bits, bits, type, type);
        return;
    }
    write_numbered(
        w, n,
        "%%l# = load %s, ptr %%p#, align 1\n%%b# = bitcast %s %%l# to i%u\n%%w# = %s i%u %%b# to i128\n"
        "%%e# = bitcast i128 %%w# to <4 x i32>\n%%f# = call i32 @llvm.vector.reduce.xor(<4 x i32> %%e#)\n",
        type, type, bits, widen, bits);
    write_mix(w, n, "%f#");
}

static void write_statements(Writer *w, unsigned depth);

/* Tested at its top, with a counter that is read afterwards, and sometimes with a break. */
static void write_loop(Writer *w, unsigned n, unsigned depth)
{
    write_numbered(w, n,
                   "store i32 0, ptr %%k%u\nbr label %%test#\ntest#:\n%%count# = load i32, ptr %%k%u\n"
                   "%%next# = add i32 %%count#, 1\n%%more# = icmp ult i32 %%count#, %u\n"
                   "br i1 %%more#, label %%body#, label %%end#\nbody#:\n",
                   depth, depth, pick(w, 4));
    write_statements(w, depth + 1);
    write_numbered(
        w, n,
        "%%v# = load i32, ptr %%sum\n%%stop# = trunc i32 %%v# to i1\n"
        "br i1 %s, label %%after#, label %%latch#\nlatch#:\nstore i32 %%next#, ptr %%k%u\nbr label %%test#\n"
        "end#:\nbr label %%after#\nafter#:\n",
        pick(w, 3) ? "false" : "%stop#", depth);
    write_mix(w, n, pick(w, 2) ? "%next#" : "7");
}

static void write_statements(Writer *w, unsigned depth)
{
    for (unsigned count = pick(w, 4); count--;) {
        unsigned n = w->next++, kind = pick(w, 10), size = 1 + pick(w, 16);
        if (kind == 0 && depth < 2) {
            write_loop(w, n, depth);
        } else if (kind == 1) {
            write_numbered(w, n, "%%f# = call i32 @helper(ptr byval(" RECORD ") %%r0, ptr %%r1)\n");
            write_mix(w, n, "%f#");
        } else if (kind == 2) {
            unsigned to = pick(w, 2), from = pick(w, 2), offset = pick(w, 16);
            write_numbered(w, n, "%%p# = getelementptr i8, ptr %%r%u, i32 %u\n", to, offset);
            if (pick(w, 3))
                write_numbered(w, n, "call void @llvm.memmove(ptr %%p#, ptr %%r%u, i32 %u, i1 false)\n", from,
                               size);
            else
                write_numbered(w, n, "call void @llvm.memset(ptr %%p#, i8 37, i32 %u, i1 false)\n", size);
        } else {
            write_access(w, n);
        }
    }
}

/* Any graph at all. Each block spends fuel, so that it ends. */
static void write_block(Writer *w, unsigned block, unsigned count)
{
    unsigned n = w->next++;
    write_numbered(
        w, n,
        "block%u:\n%%old# = load i32, ptr %%fuel\n%%new# = sub i32 %%old#, 1\nstore i32 %%new#, ptr %%fuel\n"
        "%%empty# = icmp eq i32 %%new#, 0\nbr i1 %%empty#, label %%exit, label %%work#\nwork#:\n",
        block);
    write_statements(w, 0);
    write_mix(w, n, "%new#");
    unsigned cases = pick(w, 4) ? pick(w, 3) : pick(w, 8);
    write_numbered(w, n, "%%key# = urem i32 %%t#, %u\nswitch i32 %%key#, label %%block%u [\n", cases + 1,
                   (block + 1) % count);
    for (unsigned i = 0; i < cases; i++)
        write_numbered(w, n, "i32 %u, label %%block%u\n", cases - i, pick(w, count));
    text_put(&w->out, "]\n");
}

static const char *write_program(Arena *arena, uint64_t seed)
{
    Writer w = {{.arena = arena}, seed};
    text_put(&w.out, "define internal i32 @helper(ptr byval(" RECORD ") %copy, ptr %shared) alwaysinline {\n"
                     "%a = load i32, ptr %copy, align 1\nstore i32 1, ptr %copy, align 1\n"
                     "%odd = trunc i32 %a to i1\nbr i1 %odd, label %yes, label %no\n"
                     "yes:\nstore i32 %a, ptr %shared, align 1\nret i32 5\nno:\nret i32 %a\n}\n"
                     "define i32 @f(i32 %x) {\n%r0 = alloca " RECORD "\n%r1 = alloca " RECORD "\n"
                     "%sum = alloca i32\n%fuel = alloca i32\n%k0 = alloca i32\n%k1 = alloca i32\n"
                     "store " RECORD " zeroinitializer, ptr %r0\n"
                     "call void @llvm.memset(ptr %r1, i8 3, i32 32, i1 false)\n"
                     "store i32 %x, ptr %sum\nstore i32 9, ptr %fuel\nbr label %block0\n");
    unsigned count = 1 + pick(&w, 7);
    for (unsigned block = 0; block < count; block++)
        write_block(&w, block, count);
    text_put(&w.out, "exit:\n%result = load i32, ptr %sum\nret i32 %result\n}\n");
    return text_terminated(&w.out);
}

/* ---- What must hold of them ---- */

/* A failure of the compiler's fails the test. */
#define WITH_CONTEXT(c)                                                                                      \
    Context *c = context_new();                                                                              \
    (c)->optimize = true;                                                                                    \
    if (setjmp((c)->diagnostic.unwind))                                                                      \
    fail_msg("%s", (c)->diagnostic.message)

static void seeded_programs_compute_what_they_did(void **state)
{
    (void)state;
    WITH_CONTEXT(c);
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        const char *source = write_program(&c->module, seed);
        Fixture f;
        fixture_open(&f, "seeded", source, (const char *const[]){"-verify-machineinstrs", NULL});
        Comparison comparison = compare_module(f.subject, &f.arena, &(CompareOptions){seed, .trials = 1});
        if (comparison.verdict != VERDICT_AGREE)
            fail_msg("seed %u: %s", (unsigned)seed, comparison.message);
        fixture_close(&f);
    }
    context_free(c);
}

static void assert_plain_loop(const IrFunction *function, const IrLayout *layout, const IrLoop *loop)
{
    const IrBlock *header = function->blocks.items[loop->header];
    assert_int_equal(header->predecessors.count, 2);
    assert_int_equal(header->predecessors.items[0]->id, loop->header - 1);
    assert_int_equal(ir_successor_count(header->predecessors.items[0]), 1);
    assert_int_equal(header->predecessors.items[1]->id, loop->latch);
    assert_ptr_equal(layout->loop[loop->latch], loop);
    assert_ptr_equal(layout->loop[loop->header - 1], loop->parent);
}

static void assert_laid_out(const IrFunction *function, const IrLayout *layout)
{
    ARRAY_EACH (id, function->blocks) {
        const IrBlock *block = function->blocks.items[id];
        const IrLoop *loop = layout->loop[id];
        assert_int_equal(block->last->op, id + 1 < function->blocks.count ? IR_BR : IR_RET);
        if (loop && loop->header == id) {
            assert_plain_loop(function, layout, loop);
            continue;
        }
        ARRAY_EACH (i, block->predecessors) {
            uint32_t from = block->predecessors.items[i]->id;
            assert_in_range(from, layout->parent[id], id - 1);
            assert_true(!loop || (ir_loop_holds(loop, from) && ir_loop_holds(loop, id)));
        }
    }
}

static void any_graph_is_laid_out_and_stays_valid(void **state)
{
    (void)state;
    WITH_CONTEXT(c);
    unsigned irreducible = 0;
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        const char *source = write_program(&c->module, seed);
        MinigcnResult *prepared = minigcn_compile(source, strlen(source), "seeded",
                                                  (const char *const[]){"-stop-after=prepare", NULL});
        assert_int_equal(minigcn_status(prepared), MINIGCN_OK);
        IrModule *module = frontend_parse(c, string_from(minigcn_output(prepared, NULL)));
        ir_verify(c, module);
        IrFunction *function = module->functions.items[1];
        IR_EACH_VALUE (value, function->blocks.items[0])
            assert_int_not_equal(value->op, IR_ALLOCA);
        irreducible += !ir_find_dominators(&c->scratch, function).is_reducible;
        IrLayout layout = ir_lay_out(c, function);
        assert_laid_out(function, &layout);
        ir_verify(c, module);
        minigcn_free(prepared);
    }
    assert_in_range(irreducible, PROGRAMS / 10, PROGRAMS);
    context_free(c);
}

/* ---- Single rules ---- */

static void assert_prepared(const char *source, const char *present, const char *absent)
{
    char *text = output_of(COMPILE(source, "-stop-after=prepare"));
    assert_contains(text, present);
    if (strstr(text, absent))
        fail_msg("\"%s\" is still in:\n%s", absent, text);
    free(text);
}

static void an_alloca_stays_if_it_escapes_or_is_volatile(void **state)
{
    (void)state;
    assert_prepared("declare void @g(ptr)\ndefine i32 @f() {\n%a = alloca i32\nstore i32 1, ptr %a\n"
                    "call void @g(ptr %a)\n%v = load i32, ptr %a\nret i32 %v\n}",
                    "load i32, ptr addrspace(5)", "ret i32 1");
    assert_prepared("define void @f() {\n%a = alloca i32, addrspace(5)\n"
                    "store volatile i32 1, ptr addrspace(5) %a\nret void\n}",
                    "store volatile", "undef");
}

static void an_alloca_whose_address_only_passes_through_another_goes(void **state)
{
    (void)state;
    assert_prepared("define i32 @f() {\n%a = alloca i32\n%b = alloca ptr\nstore ptr %a, ptr %b\n"
                    "%p = load ptr, ptr %b\nstore i32 7, ptr %p\n%v = load i32, ptr %a\nret i32 %v\n}",
                    "ret i32 7", "alloca");
}

static void a_pointer_gets_a_space_only_if_all_its_origins_agree(void **state)
{
    (void)state;
#define CHOOSING(convention, second)                                                                         \
    "@lds = addrspace(3) global i32 poison\ndefine " convention " void @f(ptr %a, ptr %b, i1 %c) {\n"        \
    "%p = select i1 %c, ptr %a, ptr " second "\nstore i32 1, ptr %p\nret void\n}"
    assert_prepared(CHOOSING("amdgpu_kernel", "%b"), "store i32 1, ptr addrspace(1)", "store i32 1, ptr %");
    assert_prepared(CHOOSING("", "%b"), "store i32 1, ptr %p", "addrspace(1)");
    assert_prepared(CHOOSING("amdgpu_kernel", "addrspacecast (ptr addrspace(3) @lds to ptr)"),
                    "store i32 1, ptr %p", "addrspace(1)");
}

static void an_inlined_internal_function_is_dropped_but_recursion_is_kept(void **state)
{
    (void)state;
    assert_prepared("define internal i32 @g(i32 %x) alwaysinline {\n%y = add i32 %x, 1\nret i32 %y\n}\n"
                    "define i32 @f() {\n%v = call i32 @g(i32 2)\nret i32 %v\n}",
                    "ret i32 3", "add");
    assert_prepared("define internal void @g() alwaysinline {\ncall void @g()\nret void\n}\n"
                    "define void @f() {\ncall void @g()\nret void\n}",
                    "define internal void @g", "declare");
}

/* Each branch becomes constant only when the one before it has been folded. */
static void a_long_chain_of_constant_branches_keeps_its_meaning(void **state)
{
    (void)state;
    WITH_CONTEXT(c);
    Text text = {.arena = &c->module};
    text_put(&text, "; CASE: 0 -> 1\ndefine i1 @f(i32 %x) {\nj0:\nbr i1 true, label %t1, label %j1\n");
    for (unsigned i = 1; i <= 100; i++)
        text_format(&text,
                    "t%u:\nbr label %%j%u\nj%u:\n%%p%u = phi i1 [true, %%t%u], [false, %%j%u]\n"
                    "br i1 %%p%u, label %%t%u, label %%j%u\n",
                    i, i, i, i, i, i - 1, i, i + 1, i + 1);
    text_put(&text, "t101:\nret i1 true\nj101:\nret i1 false\n}\n");
    Fixture f;
    fixture_open(&f, "chain", text_terminated(&text), (const char *const[]){"-verify-machineinstrs", NULL});
    assert_int_equal(fixture_check_all(&f, "chain"), 1);
    fixture_close(&f);
    context_free(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeded_programs_compute_what_they_did),
        cmocka_unit_test(any_graph_is_laid_out_and_stays_valid),
        cmocka_unit_test(a_long_chain_of_constant_branches_keeps_its_meaning),
        cmocka_unit_test(an_alloca_stays_if_it_escapes_or_is_volatile),
        cmocka_unit_test(an_alloca_whose_address_only_passes_through_another_goes),
        cmocka_unit_test(a_pointer_gets_a_space_only_if_all_its_origins_agree),
        cmocka_unit_test(an_inlined_internal_function_is_dropped_but_recursion_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

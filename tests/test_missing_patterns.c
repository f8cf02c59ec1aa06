/* A forgotten row of selection's tables must give an internal error or right code, and never wrong code.
 *
 * The linker sends the compiler's calls of the four lookups in isel/select/opcodes.h to the wrappers here,
 * which can hide a row. Each small program is compiled once to see which rows it asks for, and then once
 * without each of those. Code that still comes out is run against the program's IR. */
#include "tests/compiled.h"

#include "frontend/parse.h"
#include "ir/passes.h"
#include "isel/select/opcodes.h"
#include "runtime/compare/compare.h"

/* ---- Hiding rows ---- */

typedef enum { NO_TABLE, WHOLE_PATTERN, SCALAR_HALF, VECTOR_HALF, CONVERSION, COMPARE, NESTING } Table;

typedef struct {
    uint8_t table;
    uint8_t key[4]; /* the lookup's arguments */
} Row;

typedef struct {
    Row items[1024];
    size_t count;
} RowSet;

static Row hidden;
static RowSet asked; /* by the latest compile */

static bool same_row(Row a, Row b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static bool has_row(const RowSet *set, Row row)
{
    for (size_t i = 0; i < set->count; i++)
        if (same_row(set->items[i], row))
            return true;
    return false;
}

static void add_row(RowSet *set, Row row)
{
    assert_true(set->count < COUNT_OF(set->items));
    if (!has_row(set, row))
        set->items[set->count++] = row;
}

static Opcode unless_hidden(Opcode opcode, Row row)
{
    if (opcode != M_none)
        add_row(&asked, row);
    return same_row(row, hidden) ? M_none : opcode;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
Pattern __real_select_pattern(DagOp op, DagType type);
Pattern __wrap_select_pattern(DagOp op, DagType type);
Pattern __real_select_conversion_pattern(DagOp op, DagType to, DagType from);
Pattern __wrap_select_conversion_pattern(DagOp op, DagType to, DagType from);
Opcode __real_select_compare_opcode(const DagNode *compare);
Opcode __wrap_select_compare_opcode(const DagNode *compare);
Opcode __real_select_nested_opcode(DagOp outer, DagOp inner, DagType type);
Opcode __wrap_select_nested_opcode(DagOp outer, DagOp inner, DagType type);

Pattern __wrap_select_pattern(DagOp op, DagType type)
{
    Pattern pattern = __real_select_pattern(op, type);
    if (pattern.scalar != M_none && pattern.vector != M_none) {
        pattern.scalar = unless_hidden(pattern.scalar, (Row){SCALAR_HALF, {op, type}});
        pattern.vector = unless_hidden(pattern.vector, (Row){VECTOR_HALF, {op, type}});
    }
    pattern.scalar = unless_hidden(pattern.scalar, (Row){WHOLE_PATTERN, {op, type}});
    pattern.vector = unless_hidden(pattern.vector, (Row){WHOLE_PATTERN, {op, type}});
    return pattern;
}

Pattern __wrap_select_conversion_pattern(DagOp op, DagType to, DagType from)
{
    Pattern pattern = __real_select_conversion_pattern(op, to, from);
    pattern.scalar = unless_hidden(pattern.scalar, (Row){CONVERSION, {op, to, from}});
    pattern.vector = unless_hidden(pattern.vector, (Row){CONVERSION, {op, to, from}});
    return pattern;
}

Opcode __wrap_select_compare_opcode(const DagNode *compare)
{
    Row row = {COMPARE, {compare->op, compare->source, compare->detail, compare->in_vector_bank}};
    return unless_hidden(__real_select_compare_opcode(compare), row);
}

Opcode __wrap_select_nested_opcode(DagOp outer, DagOp inner, DagType type)
{
    return unless_hidden(__real_select_nested_opcode(outer, inner, type),
                         (Row){NESTING, {outer, inner, type}});
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Asks each lookup everything that the compiler could. */
static RowSet every_row(void)
{
    asked.count = 0;
    for (unsigned type = 0; type < TYPE_TUPLE; type++) {
        for (unsigned op = 0; op < DAG_OP_COUNT; op++) {
            select_pattern(op, type);
            for (unsigned from = 0; from < TYPE_TUPLE; from++)
                select_conversion_pattern(op, type, from);
            for (unsigned inner = 0; inner < DAG_OP_COUNT; inner++)
                select_nested_opcode(op, inner, type);
        }
        if (dag_is_integer(type)) {
            for (unsigned predicate = IR_EQ; predicate <= IR_SLE; predicate++) {
                DagNode compare = {.op = DAG_ICMP, .source = type, .detail = predicate};
                select_compare_opcode(&compare);
                compare.in_vector_bank = true;
                select_compare_opcode(&compare);
            }
        } else {
            select_compare_opcode(&(DagNode){.op = DAG_CLASS, .source = type, .in_vector_bank = true});
            for (unsigned relations = 1; relations < DAG_ALL_RELATIONS; relations++)
                select_compare_opcode(
                    &(DagNode){.op = DAG_FCMP, .source = type, .detail = relations, .in_vector_bank = true});
        }
    }
    return asked;
}

/* ---- Trying one program ---- */

static const char *cpu_option = "-mcpu=gfx1100";
static RowSet tried;
static unsigned error_count;
static unsigned other_code_count;

static MinigcnResult *compile_without(const char *source, Row row)
{
    hidden = row;
    asked.count = 0;
    MinigcnResult *result = COMPILE(source, "-filetype=obj", cpu_option);
    hidden = (Row){NO_TABLE};
    return result;
}

static String object_of(const MinigcnResult *result)
{
    String object;
    object.bytes = minigcn_output(result, &object.length);
    return object;
}

/* What minigcn-run --compare does. */
static void assert_runs_like_its_ir(const char *source, String object, Row row)
{
    enum { SEED = 1, TRIALS = 4 };
    Context *c = context_new();
    if (setjmp(c->diagnostic.unwind))
        fail_msg("%s, in:\n%s", c->diagnostic.message, source);
    const IrModule *module = frontend_parse(c, string_from(source));
    ir_verify(c, module);
    Target target = subject_target(c, module, string_from(strchr(cpu_option, '=') + 1), STRING(""));
    Subject *subject = subject_new(c, module, &target, object);
    Comparison comparison =
        compare_module(subject, &c->function, &(CompareOptions){.seed = SEED, .trials = TRIALS});
    if (comparison.verdict != VERDICT_AGREE)
        fail_msg("without row (%u, %u, %u) of table %u: %s, in:\n%s", row.key[0], row.key[1], row.key[2],
                 row.table, comparison.message, source);
    context_free(c);
}

static void try_without_each_row(const char *source)
{
    MinigcnResult *whole = compile_without(source, (Row){NO_TABLE});
    if (minigcn_status(whole) != MINIGCN_OK)
        fail_msg("%s\n%s", minigcn_messages(whole), source);
    RowSet rows = asked;
    for (size_t i = 0; i < rows.count; i++) {
        add_row(&tried, rows.items[i]);
        MinigcnResult *result = compile_without(source, rows.items[i]);
        if (minigcn_status(result) != MINIGCN_OK) {
            assert_refused(result, MINIGCN_INTERNAL_ERROR, "cannot select");
            error_count++;
            continue;
        }
        if (!string_equal(object_of(result), object_of(whole))) {
            assert_runs_like_its_ir(source, object_of(result), rows.items[i]);
            other_code_count++;
        }
        minigcn_free(result);
    }
    minigcn_free(whole);
}

/* ---- The programs ---- */

typedef struct {
    const char *name;
    const char *suffix; /* in the names of intrinsics */
} Type;

#define FORMAT(buffer, ...)                                                                                  \
    assert_in_range(snprintf(buffer, sizeof(buffer), __VA_ARGS__), 1, sizeof(buffer) - 1)

enum { SOURCE_SIZE = 1024 };

/* The body computes %r from %a, %b and %c. In it and in `result`, $ is the type and # its suffix. The
 * function is tried with its arguments in VGPRs and in SGPRs. */
static void try_body(Type type, const char *result, const char *body)
{
    static const char *const attributes[] = {"", "inreg"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        const char *passed = attributes[i];
        char pattern[SOURCE_SIZE];
        FORMAT(pattern, "define %s @f($ %s %%a, $ %s %%b, $ %s %%c) {\n%s\nret %s %%r\n}\n", result, passed,
               passed, passed, body, result);
        char *source;
        size_t size;
        FILE *out = open_memstream(&source, &size);
        for (const char *at = pattern; *at; at++) {
            if (*at == '$')
                fputs(type.name, out);
            else if (*at == '#')
                fputs(type.suffix, out);
            else
                fputc(*at, out);
        }
        fclose(out);
        try_without_each_row(source);
        free(source);
    }
}

/* `words` is a list with spaces between. Each in turn takes the place of the %s in `body`. */
static void try_each(Type type, const char *result, const char *body, const char *words)
{
    String rest = string_from(words);
    const char *hole = strstr(body, "%s");
    while (rest.length) {
        String word = string_take_field(&rest, ' ');
        char filled[SOURCE_SIZE];
        FORMAT(filled, "%.*s%.*s%s", (int)(hole - body), body, STRING_ARGUMENTS(word), hole + 2);
        try_body(type, result, filled);
    }
}

#define UNARY_CALL "%r = call $ @llvm.%s.#($ %a)"
#define BINARY_CALL "%r = call $ @llvm.%s.#($ %a, $ %b)"
#define TERNARY_CALL "%r = call $ @llvm.%s.#($ %a, $ %b, $ %c)"

static const Type i16 = {"i16", "i16"};
static const Type i32 = {"i32", "i32"};
static const Type i64 = {"i64", "i64"};
static const Type v2i16 = {"<2 x i16>", "v2i16"};
static const Type f16 = {"half", "f16"};
static const Type f32 = {"float", "f32"};
static const Type f64 = {"double", "f64"};
static const Type v2f16 = {"<2 x half>", "v2f16"};

static void try_integer_arithmetic(Type type)
{
    try_each(type, "$", "%r = %s $ %a, %b", "add sub mul and or xor");
    try_each(type, "$", BINARY_CALL, "smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat");
}

static void try_integers(Type type)
{
    try_integer_arithmetic(type);
    try_each(type, "$", "%n = and $ %b, 15 %r = %s $ %a, %n", "shl lshr ashr");
    try_each(type, "$", "%r = %s $ %a, 7", "udiv sdiv");
    try_each(type, "$", "%n = or $ %b, 1 %r = %s $ %a, %n", "udiv urem");
    try_each(type, "$", UNARY_CALL, "ctpop bitreverse bswap");
    try_each(type, "$", "%r = call $ @llvm.%s.#($ %a, i1 false)", "ctlz cttz");
    try_each(type, "$", TERNARY_CALL, "fshl fshr");
    try_each(type, "i1", "%r = icmp %s $ %a, %b", "eq ne ugt uge ult ule sgt sge slt sle");
}

static void try_float_arithmetic(Type type)
{
    try_each(type, "$", "%r = %s $ %a, %b", "fadd fsub fmul fdiv");
    try_each(type, "$", BINARY_CALL, "minnum maxnum minimum maximum");
    try_each(type, "$", TERNARY_CALL, "fma");
}

static void try_floats(Type type)
{
    try_float_arithmetic(type);
    try_each(type, "$", UNARY_CALL, "fabs floor ceil trunc rint round sqrt");
    try_each(type, "$", UNARY_CALL, "amdgcn.rcp amdgcn.rsq amdgcn.sqrt amdgcn.fract amdgcn.frexp.mant");
    try_each(type, "$", TERNARY_CALL, "amdgcn.div.fixup");
    try_body(type, "$", "%r = call $ @llvm.ldexp.#.i32($ %a, i32 3)");
    try_body(type, "i32", "%r = call i32 @llvm.amdgcn.frexp.exp.i32.#($ %a)");
    try_body(type, "i1", "%r = call i1 @llvm.is.fpclass.#($ %a, i32 144)");
    try_each(type, "i1", "%r = fcmp %s $ %a, %b", "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une");
    try_each(type, "i32", "%r = %s $ %a to i32", "fptosi fptoui");
    try_each(type, "i64", "%r = %s $ %a to i64", "fptosi fptoui");
}

static void try_narrow_floats(Type type)
{
    try_floats(type);
    try_each(type, "$", UNARY_CALL, "exp2 log2 sin cos amdgcn.sin amdgcn.cos");
    try_each(type, "$", TERNARY_CALL, "amdgcn.fmed3");
}

static void try_conversions(void)
{
    static const char *const floats[] = {"half", "bfloat", "float", "double"};
    for (size_t i = 0; i < COUNT_OF(floats); i++) {
        char body[SOURCE_SIZE];
        FORMAT(body, "%%r = %%s $ %%a to %s", floats[i]);
        try_each(i32, floats[i], body, "sitofp uitofp");
        try_each(i64, floats[i], body, "sitofp uitofp");
    }
    try_body(f16, "float", "%r = fpext $ %a to float");
    try_body(f16, "double", "%r = fpext $ %a to double");
    try_body(f32, "double", "%r = fpext $ %a to double");
    try_body(f32, "half", "%r = fptrunc $ %a to half");
    try_body(f64, "half", "%r = fptrunc $ %a to half");
    try_body(f64, "float", "%r = fptrunc $ %a to float");
}

static void try_nestings(void)
{
    try_each(i32, "$", "%t = %s $ %a, %b %r = add $ %t, %c", "add xor");
    try_each(i32, "$", "%t = %s $ %a, %b %r = or $ %t, %c", "and or");
    try_each(i32, "$", "%t = shl $ %a, 3 %r = %s $ %t, %c", "add or");
    try_body(i32, "$", "%t = add $ %a, %b %r = shl $ %t, 3");
    try_body(i32, "$", "%t = xor $ %a, %b %r = xor $ %t, %c");
#define AROUND(inner) "%t = call $ @llvm." inner ".#($ %a, $ %b) %r = call $ @llvm.%s.#($ %t, $ %c)"
    try_each(i32, "$", AROUND("smin"), "smin smax");
    try_each(i32, "$", AROUND("smax"), "smin smax");
    try_each(i32, "$", AROUND("umin"), "umin umax");
    try_each(i32, "$", AROUND("umax"), "umin umax");
    try_each(f32, "$", AROUND("minnum"), "minnum maxnum");
    try_each(f32, "$", AROUND("maxnum"), "minnum maxnum");
    try_each(f32, "$", AROUND("minimum"), "minimum maximum");
    try_each(f32, "$", AROUND("maximum"), "minimum maximum");
#undef AROUND
}

/* ---- Tests ---- */

static void a_missing_row_gives_an_internal_error_or_right_code(void **state)
{
    (void)state;
    try_each(i32, "i1", "%x = icmp slt $ %a, %b %y = icmp slt $ %b, %c %r = %s i1 %x, %y", "and or xor");
    try_integers(i16);
    try_integers(i32);
    try_integers(i64);
    try_body(i32, "i64", "%x = sext $ %a to i64 %y = sext $ %b to i64 %r = mul i64 %x, %y");
    try_integer_arithmetic(v2i16);
    try_each(v2i16, "$", "%r = %s $ %a, <i16 3, i16 5>", "shl lshr ashr");
    try_narrow_floats(f16);
    try_narrow_floats(f32);
    try_floats(f64);
    try_float_arithmetic(v2f16);
    try_conversions();
    try_nestings();
    cpu_option = "-mcpu=gfx1201"; /* it has more scalar instructions */
    try_body(i64, "$", "%r = mul $ %a, %b");
    try_narrow_floats(f16);
    try_narrow_floats(f32);
    try_float_arithmetic(f64);
    try_float_arithmetic(v2f16);
    try_conversions();
    try_nestings();
    cpu_option = "-mcpu=gfx1100";

    RowSet rows = every_row();
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows.items[i];
        if (!has_row(&tried, row))
            fail_msg("no program here asks for row (%u, %u, %u) of table %u", row.key[0], row.key[1],
                     row.key[2], row.table);
    }
    print_message("%zu rows: %u errors, and other code %u times\n", rows.count, error_count,
                  other_code_count);
    assert_int_not_equal(error_count, 0);
    assert_int_not_equal(other_code_count, 0);
}

static void the_error_names_the_node_its_type_and_its_place(void **state)
{
    (void)state;
    static const struct {
        Row row;
        const char *source;
        const char *message;
    } cases[] = {
        {{WHOLE_PATTERN, {DAG_XOR, TYPE_I32}},
         "define i32 @f(i32 %a, i32 %b) {\n%r = xor i32 %a, %b\nret i32 %r }",
         "cannot select xor of type i32"},
        {{WHOLE_PATTERN, {DAG_ADD, TYPE_V2I16}},
         "define <2 x i16> @f(<2 x i16> %a) {\n%r = add <2 x i16> %a, %a\nret <2 x i16> %r }",
         "cannot select add of type v2i16"},
        {{WHOLE_PATTERN, {DAG_HW_FRACT, TYPE_F32}},
         "define float @f(float %a) {\n%r = call float @llvm.amdgcn.fract.f32(float %a)\nret float %r }",
         "cannot select hw_fract of type f32"},
        {{CONVERSION, {DAG_FCONVERT, TYPE_F16, TYPE_F32}},
         "define half @f(float %a) {\n%r = fptrunc float %a to half\nret half %r }",
         "cannot select fp_convert f32 of type f16"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        MinigcnResult *result = compile_without(cases[i].source, cases[i].row);
        assert_contains(minigcn_messages(result), "in:2:");
        assert_refused(result, MINIGCN_INTERNAL_ERROR, cases[i].message);
    }
}

/* A table from intrinsics or IR operations to nodes gives this kind where it has no row. */
static void node_kind_zero_is_an_internal_error(void **state)
{
    (void)state;
    Context *c = context_new();
    if (setjmp(c->diagnostic.unwind) == 0) {
        dag_add(&(Dag){.context = c}, &(DagNode){.op = 0, .type = TYPE_I32});
        fail_msg("the node was made");
    }
    assert_int_equal(c->diagnostic.kind, DIAG_INTERNAL);
    assert_string_equal(c->diagnostic.message, "cannot select an invalid node of type i32");
    context_free(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_row_gives_an_internal_error_or_right_code),
        cmocka_unit_test(the_error_names_the_node_its_type_and_its_place),
        cmocka_unit_test(node_kind_zero_is_an_internal_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Builds terms, and asks Z3 about them. */
#include "bench/mutation/terms.h"

#include "support/bits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Z3 counts its own steps, so an answer does not depend on how fast the machine is. */
enum { MAX_QUESTIONS = 150, COST_OF_GIVING_UP = 50, STEPS_A_QUESTION = 1000000 };
enum { MILLISECONDS_A_QUESTION = 10000 }; /* for the few kinds of work that it does not count */
enum { LANE_BITS = 5, MAX_ARGUMENTS = 8, MAX_NAME = 64, MAX_STACK = 8 };

Terms terms_new(void)
{
    Z3_config config = Z3_mk_config();
    Terms t = {Z3_mk_context(config), .questions = MAX_QUESTIONS};
    Z3_del_config(config);
    t.yes = term_number(&t, 1, 1);
    t.no = term_number(&t, 0, 1);
    t.lane = term_uniform(&t, "lane", 0, LANE_BITS);
    return t;
}

void terms_free(Terms *t)
{
    Z3_del_context(t->z3);
}

/* A claim is proved if there is no counterexample. */
bool terms_prove(Terms *t, Term premise, Term claim)
{
    if (claim == t->yes || premise == t->no || premise == claim)
        return true;
    if (!t->questions)
        return false;
    t->questions--;
    Z3_context z3 = t->z3;
    Z3_solver solver = Z3_mk_simple_solver(z3);
    Z3_solver_inc_ref(z3, solver);
    Z3_params limits = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, limits);
    Z3_params_set_uint(z3, limits, Z3_mk_string_symbol(z3, "rlimit"), STEPS_A_QUESTION);
    Z3_params_set_uint(z3, limits, Z3_mk_string_symbol(z3, "timeout"), MILLISECONDS_A_QUESTION);
    Z3_solver_set_params(z3, solver, limits);
    Z3_solver_assert(z3, solver, Z3_mk_eq(z3, premise, t->yes));
    Z3_solver_assert(z3, solver, Z3_mk_eq(z3, claim, t->no));
    Z3_lbool has_counterexample = Z3_solver_check(z3, solver);
    if (has_counterexample == Z3_L_UNDEF)
        t->questions -= MIN(t->questions, COST_OF_GIVING_UP);
    Z3_params_dec_ref(z3, limits);
    Z3_solver_dec_ref(z3, solver);
    return has_counterexample == Z3_L_FALSE;
}

/* ---- Leaves ---- */

unsigned term_width(const Terms *t, Term term)
{
    return Z3_get_bv_sort_size(t->z3, Z3_get_sort(t->z3, term));
}

Term term_number(const Terms *t, uint64_t value, unsigned width)
{
    return Z3_mk_unsigned_int64(t->z3, value & bits_low_mask(width), Z3_mk_bv_sort(t->z3, width));
}

Term term_apply(const Terms *t, const char *name, unsigned width, unsigned count, const Term *arguments)
{
    Z3_sort sorts[MAX_ARGUMENTS] = {0};
    for (unsigned i = 0; i < count; i++)
        sorts[i] = Z3_get_sort(t->z3, arguments[i]);
    Z3_symbol symbol = Z3_mk_string_symbol(t->z3, name);
    Z3_func_decl function = Z3_mk_func_decl(t->z3, symbol, count, sorts, Z3_mk_bv_sort(t->z3, width));
    return Z3_mk_app(t->z3, function, count, arguments);
}

static Term unknown(const Terms *t, const char *name, uint64_t number, unsigned width, bool takes_lane)
{
    char whole_name[MAX_NAME];
    (void)snprintf(whole_name, sizeof whole_name, "%s %llx", name, (unsigned long long)number);
    return term_apply(t, whole_name, width, takes_lane, &t->lane);
}

Term term_uniform(const Terms *t, const char *name, uint64_t number, unsigned width)
{
    return unknown(t, name, number, width, false);
}

Term term_divergent(const Terms *t, const char *name, uint64_t number, unsigned width)
{
    return unknown(t, name, number, width, true);
}

/* ---- Fields ---- */

Term term_field(const Terms *t, Term term, unsigned low, unsigned width)
{
    if (width == term_width(t, term))
        return term;
    return Z3_mk_extract(t->z3, low + width - 1, low, term);
}

Term term_with_field(const Terms *t, Term term, unsigned low, Term field)
{
    unsigned end = low + term_width(t, field);
    unsigned width = term_width(t, term);
    if (low)
        field = Z3_mk_concat(t->z3, field, term_field(t, term, 0, low));
    if (end < width)
        field = Z3_mk_concat(t->z3, term_field(t, term, end, width - end), field);
    return field;
}

Term term_resize(const Terms *t, Term term, unsigned width)
{
    if (width <= term_width(t, term))
        return term_field(t, term, 0, width);
    return Z3_mk_zero_ext(t->z3, width - term_width(t, term), term);
}

Term term_resize_signed(const Terms *t, Term term, unsigned width)
{
    if (width <= term_width(t, term))
        return term_field(t, term, 0, width);
    return Z3_mk_sign_ext(t->z3, width - term_width(t, term), term);
}

/* ---- Truth values. The trivial cases are folded, so that most claims need no solver. ---- */

static Term truth_of(const Terms *t, Z3_ast boolean)
{
    return Z3_mk_ite(t->z3, boolean, t->yes, t->no);
}

Term term_not(const Terms *t, Term truth)
{
    return term_choose(t, truth, t->no, t->yes);
}

Term term_and(const Terms *t, Term a, Term b)
{
    return term_choose(t, a, b, t->no);
}

Term term_or(const Terms *t, Term a, Term b)
{
    return term_choose(t, a, t->yes, b);
}

Term term_equal(const Terms *t, Term a, Term b)
{
    return a == b ? t->yes : truth_of(t, Z3_mk_eq(t->z3, a, b));
}

Term term_choose(const Terms *t, Term truth, Term if_so, Term if_not)
{
    if (truth == t->yes || if_so == if_not)
        return if_so;
    if (truth == t->no)
        return if_not;
    if (if_so == t->yes && if_not == t->no)
        return truth;
    return Z3_mk_ite(t->z3, Z3_mk_eq(t->z3, truth, t->yes), if_so, if_not);
}

/* ---- Formulas ---- */

typedef enum {
    OPERATOR_PLAIN,
    OPERATOR_SHIFT,   /* ignores the count's high bits, as the hardware does */
    OPERATOR_COMPARE, /* gives 0 or 1 */
} OperatorKind;

typedef struct {
    const char *name;
    Z3_ast (*make)(Z3_context z3, Z3_ast a, Z3_ast b);
    OperatorKind kind;
} Operator;

/* Beside these there are "x ~", "x y condition ?", and "x s24", which extends the sign of 24 bits. */
static const Operator operators[] = {
    {"+", Z3_mk_bvadd, OPERATOR_PLAIN},    {"-", Z3_mk_bvsub, OPERATOR_PLAIN},
    {"*", Z3_mk_bvmul, OPERATOR_PLAIN},    {"&", Z3_mk_bvand, OPERATOR_PLAIN},
    {"|", Z3_mk_bvor, OPERATOR_PLAIN},     {"^", Z3_mk_bvxor, OPERATOR_PLAIN},
    {"<<", Z3_mk_bvshl, OPERATOR_SHIFT},   {">>", Z3_mk_bvlshr, OPERATOR_SHIFT},
    {">>s", Z3_mk_bvashr, OPERATOR_SHIFT}, {"<", Z3_mk_bvult, OPERATOR_COMPARE},
    {"<s", Z3_mk_bvslt, OPERATOR_COMPARE}, {"==", Z3_mk_eq, OPERATOR_COMPARE},
};

static Term apply_operator(const Terms *t, const char *name, Term a, Term b)
{
    const Operator *row = operators;
    while (strcmp(row->name, name) != 0)
        row++;
    unsigned width = term_width(t, a);
    if (row->kind == OPERATOR_SHIFT)
        b = Z3_mk_bvand(t->z3, b, term_number(t, width - 1, width));
    if (row->kind == OPERATOR_COMPARE)
        return term_resize(t, truth_of(t, row->make(t->z3, a, b)), width);
    return row->make(t->z3, a, b);
}

/* The solver is slow with products, so it is told their meaning only if a factor is a small constant. */
static bool is_small_constant(const Terms *t, Term term)
{
    uint64_t value;
    return Z3_is_numeral_ast(t->z3, term) && Z3_get_numeral_uint64(t->z3, term, &value) &&
           value <= UINT16_MAX;
}

Term term_formula(const Terms *t, const char *formula, unsigned width, const Term inputs[FORMULA_INPUTS])
{
    static const char variables[] = "abcm";
    Term stack[MAX_STACK] = {0};
    unsigned top = 0; /* the first element is not used */
    char word[MAX_NAME];
    for (int length = 0; sscanf(formula, "%63s%n", word, &length) == 1; formula += length) {
        const char *variable = strchr(variables, word[0]);
        if (variable) {
            stack[++top] = term_resize(t, inputs[variable - variables], width);
        } else if (word[0] >= '0' && word[0] <= '9') {
            stack[++top] = term_number(t, strtoull(word, NULL, 0), width);
        } else if (word[0] == '~') {
            stack[top] = Z3_mk_bvnot(t->z3, stack[top]);
        } else if (word[0] == 's') {
            Term low = term_resize(t, stack[top], (unsigned)strtoul(word + 1, NULL, 10));
            stack[top] = term_resize_signed(t, low, width);
        } else if (word[0] == '?' && top >= 3) {
            top -= 2;
            stack[top] = term_choose(t, term_resize(t, stack[top + 2], 1), stack[top], stack[top + 1]);
        } else if (word[0] == '*' && top >= 2 && !is_small_constant(t, inputs[0]) &&
                   !is_small_constant(t, inputs[1])) {
            top--;
            stack[top] = term_apply(t, "product", width, 2, &stack[top]);
        } else if (top >= 2) {
            top--;
            stack[top] = apply_operator(t, word, stack[top], stack[top + 1]);
        }
    }
    return stack[top];
}

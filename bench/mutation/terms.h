/* Terms: formulas over bit vectors, for the SMT solver Z3. A truth value is a vector of one bit. Z3 keeps one
 * copy of each term, so two that were built alike are the same pointer. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <z3.h>

typedef Z3_ast Term;

typedef struct {
    Z3_context z3;
    Term yes, no;
    Term lane;          /* any lane's number: what is proved of it holds for all 32 */
    unsigned questions; /* how many more the solver may be asked */
} Terms;

Terms terms_new(void);
void terms_free(Terms *t);
/* Whether the claim holds wherever the premise does. False if the solver gives up. */
bool terms_prove(Terms *t, Term premise, Term claim);

unsigned term_width(const Terms *t, Term term);
Term term_number(const Terms *t, uint64_t value, unsigned width);
/* A function of which nothing is known but that equal arguments give equal results. */
Term term_apply(const Terms *t, const char *name, unsigned width, unsigned count, const Term *arguments);
/* An unknown that is the same in all lanes, or one that need not be. `number` is part of its name. */
Term term_uniform(const Terms *t, const char *name, uint64_t number, unsigned width);
Term term_divergent(const Terms *t, const char *name, uint64_t number, unsigned width);

Term term_field(const Terms *t, Term term, unsigned low, unsigned width);
Term term_with_field(const Terms *t, Term term, unsigned low, Term field);
/* Cuts it, or extends it with zeros or with its sign. */
Term term_resize(const Terms *t, Term term, unsigned width);
Term term_resize_signed(const Terms *t, Term term, unsigned width);

Term term_not(const Terms *t, Term truth);
Term term_and(const Terms *t, Term a, Term b);
Term term_or(const Terms *t, Term a, Term b);
Term term_equal(const Terms *t, Term a, Term b);
Term term_choose(const Terms *t, Term truth, Term if_so, Term if_not);

/* Evaluates a formula in postfix notation, such as "a b + 2 <<". Its variables `a`, `b`, `c` and `m` are the
 * inputs, resized to `width`. terms.c lists the operators. */
enum { FORMULA_INPUTS = 4, FORMULA_MASK_INPUT = 3 };
Term term_formula(const Terms *t, const char *formula, unsigned width, const Term inputs[FORMULA_INPUTS]);
#define FORMULA(t, formula, width, ...) term_formula(t, formula, width, (Term[FORMULA_INPUTS]){__VA_ARGS__})

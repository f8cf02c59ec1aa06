/* The program generator: seeded, valid IR without undefined behaviour, aimed at lowering.
 * The function under test is @f. Whatever it computes reaches its result or memory. */
#pragma once

#include "ir/ir.h"
#include "target/target.h"

typedef enum {
#define INGREDIENT(name, ...) WITH_##name,
#include "fuzz/ingredients.def"
#undef INGREDIENT
    INGREDIENT_COUNT
} Ingredient;

/* A bit for each Ingredient. */
typedef Uint128 IngredientSet;
_Static_assert(INGREDIENT_COUNT <= 8 * sizeof(IngredientSet), "a set has a bit for each ingredient");

typedef struct {
    const char *name;
    unsigned percent;
    const char *description;
} IngredientInfo;

extern const IngredientInfo ingredients[INGREDIENT_COUNT];

typedef struct {
    uint64_t seed;
    String bytes;          /* these make the first choices, so that a coverage-guided engine can steer */
    IngredientSet without; /* what must not appear */
} Genome;

/* The module lives in the context's module arena. */
IrModule *fuzz_generate(Context *c, const Target *target, Genome genome);

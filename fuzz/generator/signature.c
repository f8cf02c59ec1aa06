/* Calls of plain intrinsics, made from their signatures, so that a new row of ir/intrinsics.def is fuzzed
 * with no more work. A row is plain if it is PURE and all its terms are among those below. One that
 * recipes.def names is left to its recipe, which knows what arguments it is defined for. */
#include "fuzz/generator/generator.h"
#include "isel/build/wave_intrinsics.h"

static const char *const signatures[IR_INTRINSIC_COUNT] = {
#define INTRINSIC(id, name, properties, signature, ...) [IR_##id] = #signature,
#include "ir/intrinsics.def"
#undef INTRINSIC
};

const char *signature_text(IrIntrinsic intrinsic)
{
    return signatures[intrinsic];
}

/* A term, and how a recipe asks for a value of it. */
static const struct {
    const char *term, *recipe;
} terms[] = {
    {"F", "F"},         {"I", "I"},     {"J", "J"},         {"B", "B"},         {"N", "i32"},
    {"W", "W"},         {"S", "S"},     {"H", "H"},         {"D", "D"},         {"T", "T"},
    {"K1", "i1#<2"},    {"I1", "i1"},   {"I8", "i8"},       {"I16", "i16"},     {"I32", "i32"},
    {"I64", "i64"},     {"F32", "f32"}, {"V2I32", "v2i32"}, {"V4I32", "v4i32"}, {"V8I32", "v8i32"},
    {"V2F16", "v2f16"},
};

static const char *recipe_of_term(String term)
{
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        if (string_equal(term, string_from(terms[i].term)))
            return terms[i].recipe;
    return NULL;
}

/* "(I32, I32, K1)" gives "(name/loose:i32 i32 i1#<2)". It is loose because nothing says that the result is
 * exact and never poison. NULL if a term is not plain. */
static const char *recipe_of_signature(Generator *g, IrIntrinsic intrinsic)
{
    Text recipe = {.arena = g->arena};
    text_format(&recipe, "(%s/loose", ir_intrinsic_name(intrinsic));
    const char *next = signatures[intrinsic] + strlen("(");
    for (const char *separator = ":"; *next; separator = " ") {
        String term = {next, strcspn(next, ",)")};
        const char *value = recipe_of_term(term);
        if (!value)
            return NULL;
        text_format(&recipe, "%s%s", separator, value);
        next += term.length;
        next += strspn(next, ", )");
    }
    text_put(&recipe, ")");
    return text_terminated(&recipe);
}

static bool is_for_this_processor(const Generator *g, IrIntrinsic intrinsic)
{
    const IntrinsicLowering *lowering = &intrinsic_lowerings[intrinsic];
    if (lowering->kind == LOWERING_INPUT) /* not every function is given it */
        return false;
    if (lowering->custom == refuse_unselected)
        return false;
    return lowering->opcode == M_none || target_has_opcode(g->target, lowering->opcode);
}

const char *any_plain_intrinsic(Generator *g)
{
    ARRAY(const char *) candidates = {0};
    for (IrIntrinsic intrinsic = 0; intrinsic < IR_INTRINSIC_COUNT; intrinsic++) {
        if (ir_intrinsic_properties(intrinsic) || !is_for_this_processor(g, intrinsic) ||
            recipes_mention(ir_intrinsic_name(intrinsic)))
            continue;
        const char *recipe = recipe_of_signature(g, intrinsic);
        if (recipe)
            ARRAY_PUSH(g->arena, candidates, recipe);
    }
    return candidates.count ? ANY_ITEM(g, candidates) : NULL;
}

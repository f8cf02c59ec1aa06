/* Reads the expressions of recipes.def and emits them. */
#include "fuzz/generator/cdna.h"
#include "ir/intrinsic.h"
#include "ir/spelling.h"
#include "target/instruction.h"

#include <stdlib.h>

/* What a row may need, besides an ingredient. */
enum { WITH_ALWAYS = INGREDIENT_COUNT, WITH_PLAIN_CALLS };

static const struct {
    uint8_t weight, needs;
    const char *text;
    Opcode instruction; /* that the processor must have, if any */
    Statement *add;     /* in place of the text, if any */
} recipes[] = {
#define MACRO(name, text)
#define RECIPE(weight, needs, ...) {weight, WITH_##needs, __VA_ARGS__},
#include "fuzz/generator/recipes.def"
#undef MACRO
#undef RECIPE
};

static const struct {
    const char *name, *text;
} macros[] = {
#define MACRO(name, text) {name, text},
#define RECIPE(weight, needs, ...)
#include "fuzz/generator/recipes.def"
#undef MACRO
#undef RECIPE
};

enum {
    INTEGERS = 1 << IR_TYPE_INTEGER,
    HALVES = 1 << IR_TYPE_HALF,
    SINGLES = 1 << IR_TYPE_FLOAT,
    DOUBLES = 1 << IR_TYPE_DOUBLE,
    FLOATS = HALVES | SINGLES | DOUBLES | 1 << IR_TYPE_BFLOAT,
};

/* clang-format off */
static const struct {
    uint8_t kinds;
    uint16_t least, most, step;/* bits */
    bool is_scalar;            /* the others are all scalars, or all vectors of one length */
} classes[128] = {
    ['I'] = {INTEGERS, 1, UINT16_MAX, 1},
    ['J'] = {INTEGERS, 1, UINT16_MAX, 1},
    ['K'] = {INTEGERS, 2, UINT16_MAX, 1},
    ['L'] = {INTEGERS, 16, UINT16_MAX, 16},
    ['X'] = {INTEGERS, 32, 32, 1},
    ['B'] = {INTEGERS, 1, 1, 1},
    ['W'] = {INTEGERS, 32, 64, 32, true},
    ['F'] = {FLOATS, 16, 64, 1},
    ['G'] = {FLOATS, 16, 64, 1},
    ['Z'] = {FLOATS, 16, 32, 1},
    ['f'] = {FLOATS, 16, 64, 1, true},
    ['S'] = {HALVES | SINGLES | DOUBLES, 16, 64, 1, true},
    ['H'] = {HALVES | SINGLES, 16, 32, 1, true},
    ['D'] = {SINGLES | DOUBLES, 32, 64, 1, true},
    ['T'] = {INTEGERS | FLOATS, 1, UINT16_MAX, 1},
    ['R'] = {INTEGERS | FLOATS, 16, 64, 16},
    /* A is any type, aggregates included, and M a lane mask. */
};
/* clang-format on */

typedef struct {
    Generator *g;
    const char *next;
    const IrType *theme; /* what the first letter that can be stands for */
    bool theme_is_taken;
    const IrType *letters[26], *scalar_float;
    IrValue *names[4]; /* w, x, y and z */
    bool shares;       /* inner values join the pool too */
} Reader;

static _Noreturn void misread(const Reader *r)
{
    diag_fail(r->g->module->context, DIAG_INTERNAL, NO_LOCATION, "a recipe is wrong before `%s`", r->next);
}

static bool take(Reader *r, char character)
{
    bool is_there = *r->next == character;
    r->next += is_there;
    return is_there;
}

static String take_word(Reader *r)
{
    String word = {r->next, strcspn(r->next, " ()|/:,#=")};
    r->next += word.length;
    return word;
}

static int find_word(const Word *words, int count, String word)
{
    for (int i = 0; i < count; i++)
        if (words[i][0] == word.bytes[0] && string_equal(string_from(words[i]), word))
            return i;
    return -1;
}

/* ---- Types ---- */

static bool is_in_class(const IrType *scalar, int letter)
{
    return classes[letter].kinds >> scalar->kind & 1 && scalar->bits >= classes[letter].least &&
           scalar->bits <= classes[letter].most && scalar->bits % classes[letter].step == 0;
}

static const IrType *choose_scalar(Reader *r, int letter)
{
    Generator *g = r->g;
    const IrType *scalar = ir_type_scalar(r->theme);
    /* Arithmetic on i1 is rare in real code, and i1 values are not. */
    if (!r->theme_is_taken && is_in_class(scalar, letter) && (scalar->bits > 1 || has(g, WITH_ODD))) {
        r->theme_is_taken = true;
        return scalar;
    }
    uint32_t first = below(g, g->scalars.count);
    ARRAY_EACH (i, g->scalars)
        if (is_in_class(scalar = g->scalars.items[(first + i) % g->scalars.count], letter))
            return scalar;
    if (letter == 'B')
        return g->module->i1;
    return classes[letter].kinds & INTEGERS ? g->module->i32 : ir_type_float(g->module, IR_TYPE_FLOAT);
}

static const IrType *type_of_letter(Reader *r, int letter)
{
    if (letter == 'A')
        return r->theme;
    if (letter == 'M')
        return ir_type_integer(r->g->module, r->g->target->wave_size);
    if (!classes[letter].kinds)
        misread(r);
    const IrType **bound = letter == 'f' ? &r->scalar_float : &r->letters[letter - 'A'];
    if (!*bound)
        *bound = shaped(r->g, choose_scalar(r, letter), classes[letter].is_scalar ? 0 : length_of(r->theme));
    return *bound;
}

static const IrType *type_of_word(Reader *r, String word, const IrType *before)
{
    IrModule *module = r->g->module;
    if (word.length == 0 || word.bytes[0] == '_')
        return before;
    if (string_equal(word, STRING("void")))
        return module->void_type;
    if (word.length == 1)
        return type_of_letter(r, word.bytes[0]);
    char *end;
    uint32_t number = (uint32_t)strtoul(word.bytes + 1, &end, 10);
    switch (word.bytes[0]) {
    case '~': return r->names[word.bytes[1] - 'w']->type;
    case 'i': return ir_type_integer(module, number);
    case 'b': return ir_type_float(module, IR_TYPE_BFLOAT);
    case 'f':
        if (number == 64)
            return ir_type_float(module, IR_TYPE_DOUBLE);
        return ir_type_float(module, number == 16 ? IR_TYPE_HALF : IR_TYPE_FLOAT);
    case 'p': return ir_type_pointer(module, (AddressSpace)number);
    case 't':
    case 'v': {
        const IrType *element =
            type_of_word(r, (String){end, (size_t)(word.bytes + word.length - end)}, NULL);
        if (word.bytes[0] == 'v')
            return shaped(r->g, element, number);
        uint32_t share = number * 32 / r->g->target->wave_size;
        return share > 1 ? shaped(r->g, element, share) : element;
    }
    default: misread(r);
    }
}

/* ---- Operations ---- */

typedef struct {
    String name;
    int predicate;
    uint32_t flags;
    bool is_loose, is_risky, is_fast;
    const IrType *type;
} Head;

static void read_modifier(Reader *r, Head *head)
{
    String word = take_word(r);
    int flag = find_word(ir_flag_words, IR_WORD_FLAG_COUNT, word);
    if (flag >= 0)
        head->flags |= 1u << flag;
    else if (string_equal(word, STRING("loose")))
        head->is_loose = true;
    else if (string_equal(word, STRING("risky")))
        head->is_loose = head->is_risky = true;
    else if (string_equal(word, STRING("fast")))
        head->is_loose = head->is_fast = true;
    else if (head->name.bytes[0] == 'i')
        head->predicate = find_word(ir_integer_predicate_words, IR_SLE + 1, word);
    else
        head->predicate = find_word(ir_float_predicate_words, 16, word);
}

static Head read_head(Reader *r, const IrType *before)
{
    String names[8];
    uint32_t count = 0;
    do
        names[count++] = take_word(r);
    while (take(r, '|'));
    Head head = {names[below(r->g, count)], .predicate = -1};
    while (take(r, '/'))
        read_modifier(r, &head);
    if (take(r, ':'))
        head.type = type_of_word(r, take_word(r), before);
    if (take(r, ',')) {
        const IrType *fields[] = {head.type, type_of_word(r, take_word(r), before)};
        head.type = ir_type_struct(r->g->module, fields, 2, false);
    }
    return head;
}

static uint32_t risky_flags(Generator *g, IrOpcode op)
{
    switch (op) {
    case IR_OR: return IR_DISJOINT;
    case IR_LSHR:
    case IR_ASHR: return IR_EXACT;
    case IR_ICMP: return IR_SAMESIGN;
    default: return ONE_OF(g, uint32_t, IR_NUW, IR_NSW, IR_NUW | IR_NSW);
    }
}

static IrValue *emit_instruction(Generator *g, const Head *head, IrOpcode op, uint32_t count,
                                 IrValue **operands)
{
    const IrType *type = head->type ? head->type : operands[op == IR_SELECT]->type;
    if (op == IR_LOAD)
        return emit_load(g, type, operands[0], type->align);
    if (op != IR_ICMP && op != IR_FCMP)
        return emit(g, op, type, count, operands);
    IrValue *compare = emit(g, op, shaped(g, g->module->i1, length_of(type)), count, operands);
    compare->detail =
        head->predicate >= 0 ? (uint32_t)head->predicate : below(g, op == IR_ICMP ? IR_SLE + 1 : 16);
    return compare;
}

static IrValue *apply(Reader *r, const Head *head, uint32_t count, IrValue **operands)
{
    Generator *g = r->g;
    if (string_equal(head->name, STRING("resize")))
        return resize(g, operands[0], head->type);
    if (string_equal(head->name, STRING("offset")))
        return emit_offset(g, operands[0], operands[1]);
    int op = find_word(ir_opcode_words, IR_OPCODE_COUNT, head->name);
    if (op == IR_TRUNC && !head->type)
        op = -1; /* llvm.trunc */
    IrIntrinsicName found;
    if (op < 0 && !ir_find_intrinsic(head->name, &found))
        misread(r);
    IrValue *value = op >= 0 ? emit_instruction(g, head, (IrOpcode)op, count, operands)
                             : emit_intrinsic(g, found.intrinsic, head->type ? head->type : operands[0]->type,
                                              count, operands);
    value->flags |= head->flags | (head->is_risky ? risky_flags(g, value->op) : 0);
    if (head->is_fast)
        value->flags |= chance(g, 30) ? IR_FAST_MATH : below(g, 128) * IR_NNAN;
    if (head->is_fast && op == IR_FDIV && ir_type_scalar(value->type)->kind == IR_TYPE_FLOAT && chance(g, 30))
        value->flags |= IR_RELAXED;
    if (ir_type_is_float(ir_type_scalar(value->type)) && op != IR_SELECT && op != IR_BITCAST)
        with_traits(g, value, has(g, WITH_FLUSH) ? OPEN_NAN | LOOSE : OPEN_NAN);
    return with_traits(g, value, head->is_loose ? LOOSE : 0);
}

/* ---- Expressions ---- */

static IrValue *read_expression(Reader *r, const IrType *before);

static void skip_expression(Reader *r)
{
    for (int depth = 0; depth || (*r->next != ' ' && *r->next != ')'); r->next++)
        depth += (*r->next == '(') - (*r->next == ')');
}

static IrValue *read_either(Reader *r, const IrType *before)
{
    const char *starts[8];
    uint32_t count = 0;
    for (; take(r, ' '); skip_expression(r))
        starts[count++] = r->next;
    const char *end = r->next + 1;
    r->next = starts[below(r->g, count)];
    IrValue *value = read_expression(r, before);
    r->next = end;
    return value;
}

static IrValue *read_operation(Reader *r, const IrType *before)
{
    Head head = read_head(r, before);
    if (string_equal(head.name, STRING("either")))
        return read_either(r, before);
    IrValue *operands[9];
    uint32_t count = 0;
    for (; take(r, ' '); count++)
        operands[count] = read_expression(r, count ? operands[count - 1]->type : before);
    if (!take(r, ')'))
        misread(r);
    for (uint32_t i = 0; r->shares && i < count; i++)
        if (operands[i]->type->kind != IR_TYPE_POINTER && chance(r->g, 25))
            offer(r->g, operands[i]);
    return apply(r, &head, count, operands);
}

static IrValue *read_expression(Reader *r, const IrType *before)
{
    if (take(r, '('))
        return read_operation(r, before);
    unsigned without = take(r, '!') ? DIVERGENT | JOINED : 0;
    String word = take_word(r);
    if (word.length == 1 && word.bytes[0] >= 'w') {
        IrValue **named = &r->names[word.bytes[0] - 'w'];
        return take(r, '=') ? *named = read_expression(r, before) : *named;
    }
    for (size_t i = 0; word.length > 2 && i < COUNT_OF(macros); i++) {
        if (string_equal(word, string_from(macros[i].name))) {
            const char *next = r->next;
            r->next = macros[i].text;
            IrValue *value = read_expression(r, before);
            r->next = next;
            return value;
        }
    }
    const IrType *type = type_of_word(r, word, before);
    if (!take(r, '#'))
        return pick_without(r->g, type, without);
    String kind = take_word(r);
    return string_equal(kind, STRING("poison")) ? ir_poison(r->g->arena, type)
                                                : constant_of_kind(r->g, type, kind);
}

IrValue *build_with(Generator *g, const char *recipe, uint32_t count, IrValue *const *arguments)
{
    Reader r = {g, recipe, g->module->i32};
    for (uint32_t i = 0; i < count; i++)
        r.names[(i + 1) % 4] = arguments[i];
    return read_expression(&r, count ? arguments[0]->type : NULL);
}

/* ---- Rows ---- */

bool recipes_mention(const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        for (const char *at = strstr(recipes[i].text, name); at; at = strstr(at + 1, name))
            if (strchr("(|", at[-1]) && strchr(" |/:)", at[length]))
                return true;
    return false;
}

static bool has_floats(const Generator *g)
{
    return ir_type_is_float(ARRAY_LAST(g->scalars));
}

static bool is_wanted(const Generator *g, unsigned needs)
{
    switch (needs) {
    case WITH_ALWAYS: return true;
    case WITH_PLAIN_CALLS: return has(g, WITH_MACHINE);
    default: return has(g, (Ingredient)needs);
    }
}

/* Each program leaves some rows out, so that the others meet more often. */
void choose_recipes(Generator *g)
{
    for (uint32_t i = 0; i < COUNT_OF(recipes); i++) {
        const char *text = recipes[i].text;
        bool needs_floats =
            strpbrk(text, "FGZSHD") || strstr(text, " f)") || strstr(text, " f ") || strstr(text, "(fabs");
        if (recipes[i].instruction != M_none && !target_has_opcode(g->target, recipes[i].instruction))
            continue;
        if (is_wanted(g, recipes[i].needs) && (has_floats(g) || !needs_floats) && (i == 0 || chance(g, 70)))
            for (unsigned copy = 0; copy < recipes[i].weight; copy++)
                ARRAY_PUSH(g->arena, g->recipes, i);
    }
}

void add_recipe(Generator *g)
{
    uint32_t row = ANY_ITEM(g, g->recipes);
    unsigned needs = recipes[row].needs;
    if (needs == WITH_CROSS_LANE && !g->body->may_converge)
        return;
    /* Only the shader itself knows its helper lanes. */
    if (needs == WITH_DERIVATIVES && g->body->function->convention != CONVENTION_PIXEL_SHADER)
        return;
    /* A matrix product needs every lane. */
    bool has_all_lanes =
        g->body->function->convention == CONVENTION_KERNEL && (!g->body->block->id || is_in_lockstep(g));
    if (needs == WITH_MATRIX && !has_all_lanes)
        return;
    if (recipes[row].add) {
        recipes[row].add(g);
        return;
    }
    /* A loose divisor may be zero, and a loose value would spread to other lanes. */
    if (needs == WITH_DIVISION || needs == WITH_CROSS_LANE)
        g->forbidden |= LOOSE;
    const char *text = needs == WITH_PLAIN_CALLS ? any_plain_intrinsic(g) : recipes[row].text;
    if (!text)
        return;
    Reader r = {g, text, promising_type(g), .shares = true};
    offer(g, read_expression(&r, NULL));
}

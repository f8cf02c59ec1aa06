/* Parsing calling conventions and attributes. The few that change the code are kept; the rest are skipped. */
#include "frontend/parser.h"

typedef enum {
    ATTRIBUTE_ALWAYS_INLINE,
    ATTRIBUTE_NO_INLINE,
    ATTRIBUTE_DENORMALS,
    ATTRIBUTE_FLOAT_DENORMALS,
    ATTRIBUTE_UNIFORM_GROUPS,
    ATTRIBUTE_GROUP_SIZE,
    ATTRIBUTE_PIXEL_INPUTS,
    ATTRIBUTE_CPU,
    ATTRIBUTE_FEATURES,
    ATTRIBUTE_COUNT,
} FunctionAttribute;

static const char function_attribute_names[ATTRIBUTE_COUNT][32] = {
    "alwaysinline",
    "noinline",
    "denormal-fp-math",
    "denormal-fp-math-f32",
    "uniform-work-group-size",
    "amdgpu-flat-work-group-size",
    "InitialPSInputAddr",
    "target-cpu",
    "target-features",
};

struct AttributeSet {
    Token values[ATTRIBUTE_COUNT]; /* without a location if not given */
};

uint32_t parse_alignment(Parser *p)
{
    Location location = p->lexer.token.location;
    uint64_t align = lexer_unsigned(&p->lexer, UINT64_C(1) << 32, "an alignment");
    if (!bits_is_power_of_two(align))
        diag_fail(p->c, DIAG_INVALID, location, "an alignment must be a power of two");
    return (uint32_t)MIN(align,
                         LIMIT_ALIGNMENT); /* on an access it is a promise, and a lesser one is true too */
}

CallingConvention parse_convention(Parser *p)
{
    static const Word families[] = {"cc", "amdgpu_", "spir_", "ptx_", "x86_", "arm_", "aarch64_", "riscv_"};
    const Token *token = &p->lexer.token;
    if (token->kind != TOKEN_WORD)
        return CONVENTION_C;
    int convention = LEXER_ACCEPT_AMONG(&p->lexer, ir_convention_words);
    if (convention >= 0)
        return (CallingConvention)convention;
    bool other = token->text.length > 2 && memcmp(token->text.bytes + token->text.length - 2, "cc", 2) == 0;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        other |= token->text.bytes[0] == families[i][0] &&
                 string_starts_with(token->text, string_from(families[i]));
    if (other)
        diag_fail(p->c, DIAG_UNSUPPORTED, token->location, "the calling convention '%.*s'",
                  STRING_ARGUMENTS(token->text));
    return CONVENTION_C;
}

/* Reads a key and what may follow it. The value is the key itself if there is none. */
static Token parse_attribute_value(Lexer *lexer)
{
    Token value = lexer->token;
    lexer_next(lexer);
    if (lexer_accept(lexer, '=') || lexer->token.kind == TOKEN_NUMBER) {
        value = lexer->token;
        if (!lexer_accept(lexer, TOKEN_STRING) && !lexer_accept(lexer, TOKEN_NUMBER))
            lexer_fail_expected(lexer, "an attribute's value");
    } else if (lexer->token.kind == '(') {
        lexer_skip_brackets(lexer);
    }
    return value;
}

/* An unknown word is not skipped here: it may be a constant, or a mistyped `inreg`. */
void parse_parameter_attributes(Parser *p, IrParameter *parameter)
{
    /* clang-format off */
    static const Word hints[] = {
        "noundef", "captures", "nocapture", "nonnull", "range", "nofpclass", "dereferenceable", "readnone",
        "dereferenceable_or_null", "immarg", "returned", "nofree", "writable", "initializes", "dead_on_unwind",
        "dead_on_return", "elementtype", "allocalign", "allocptr", "alignstack", "noext",
    };
    static const Word others[] = {"inalloca", "preallocated", "nest", "swiftself", "swiftasync", "swifterror"};
    /* clang-format on */
    Lexer *lexer = &p->lexer;
    while (lexer->token.kind == TOKEN_WORD || lexer->token.kind == TOKEN_STRING) {
        String word = lexer->token.text;
        if (lexer->token.kind == TOKEN_STRING || LEXER_FIND(lexer, hints) >= 0) {
            bool has_value = lexer->token.kind == TOKEN_STRING;
            lexer_next(lexer);
            if (has_value && lexer_accept(lexer, '='))
                lexer_take(lexer, TOKEN_STRING, "an attribute's value");
            else if (lexer->token.kind == '(')
                lexer_skip_brackets(lexer);
            continue;
        }
        if (lexer_accept_word(lexer, "align")) {
            bool bracketed = lexer_accept(lexer, '(');
            parameter->align = parse_alignment(p);
            if (bracketed)
                lexer_expect(lexer, ')');
            continue;
        }
        if (LEXER_FIND(lexer, others) >= 0)
            diag_fail(p->c, DIAG_UNSUPPORTED, lexer->token.location, "the attribute '%.*s'",
                      STRING_ARGUMENTS(word));
        int bit = LEXER_ACCEPT_AMONG(lexer, ir_attribute_words);
        if (bit < 0)
            return;
        parameter->attributes |= 1U << bit;
        if ((1U << bit) & (IR_BYVAL | IR_BYREF | IR_SRET)) {
            lexer_expect(lexer, '(');
            parameter->pointee = parse_type(p);
            lexer_expect(lexer, ')');
        }
    }
}

static void parse_function_attribute(Parser *p, AttributeSet *set)
{
    Token key = p->lexer.token;
    Token value = parse_attribute_value(&p->lexer);
    for (int i = 0; set && i < ATTRIBUTE_COUNT; i++)
        if (lexer_head((String){function_attribute_names[i], sizeof key.head}) == key.head &&
            string_equal(key.text, string_from(function_attribute_names[i])))
            set->values[i] = value;
}

/* Attributes have no closing token: those of a call or declaration end where something else can begin. */
static bool at_function_attribute(const Parser *p, bool before_body)
{
    static const Word beginnings[] = {"tail",    "musttail",   "notail", "define",
                                      "declare", "attributes", "target"};
    const Token *token = &p->lexer.token;
    if (token->kind == TOKEN_LOCAL || (!before_body && lexer_starts_line(&p->lexer)))
        return false;
    if (token->kind == TOKEN_HASH)
        return !string_starts_with(token->text, STRING("dbg_"));
    if (token->kind == TOKEN_WORD)
        return LEXER_FIND(&p->lexer, ir_opcode_words) < 0 && LEXER_FIND(&p->lexer, beginnings) < 0;
    return token->kind == TOKEN_STRING;
}

static void use_set(Parser *p, IrFunction *function, Token reference, const AttributeSet *set)
{
    ARRAY_PUSH(&p->c->module, p->group_uses, (GroupUse){function, reference.text, set});
}

void parse_function_attributes(Parser *p, IrFunction *function, bool before_body)
{
    static const Word others[] = {"prefix", "prologue", "personality", "gc"};
    Lexer *lexer = &p->lexer;
    AttributeSet *own = NULL;
    while (at_function_attribute(p, before_body)) {
        Token token = lexer->token;
        if (lexer_accept(lexer, TOKEN_HASH)) {
            if (function)
                use_set(p, function, token, NULL);
            continue;
        }
        if (LEXER_ACCEPT_AMONG(lexer, others) >= 0)
            diag_fail(p->c, DIAG_UNSUPPORTED, token.location, "a function with '%.*s'",
                      STRING_ARGUMENTS(token.text));
        if (function && !own) {
            own = ARENA_NEW(&p->c->module, AttributeSet);
            use_set(p, function, token, own);
        }
        parse_function_attribute(p, own);
    }
}

void parse_attribute_group(Parser *p)
{
    Lexer *lexer = &p->lexer;
    Token name = lexer_take(lexer, TOKEN_HASH, "an attribute group such as #0");
    AttributeSet *set = names_find(p->attribute_groups, name.text);
    if (!set) {
        set = ARENA_NEW(&p->c->module, AttributeSet);
        names_add(&p->c->module, &p->attribute_groups, name.text, set);
    }
    lexer_expect(lexer, '=');
    lexer_expect(lexer, '{');
    while (lexer->token.kind == TOKEN_WORD || lexer->token.kind == TOKEN_STRING)
        parse_function_attribute(p, set);
    lexer_expect(lexer, '}');
}

/* What follows the comma of "a,b", or all of a value that has none. */
static String last_part(String text)
{
    const char *comma = memchr(text.bytes, ',', text.length);
    const char *end = text.bytes + text.length, *start = comma ? comma + 1 : text.bytes;
    while (start < end && *start == ' ')
        start++;
    return (String){start, (size_t)(end - start)};
}

/* The value is "outputs,inputs". Flushing outputs is only allowed, but flushing inputs is demanded. */
static bool flushes(const Token *mode)
{
    String inputs = last_part(mode->text);
    return string_equal(inputs, STRING("preserve-sign")) || string_equal(inputs, STRING("positive-zero"));
}

static uint32_t number_in(Parser *p, const Token *value)
{
    String text = last_part(value->text);
    bool is_hex = string_starts_with(text, STRING("0x"));
    Uint128 number;
    if (!number_from_digits(is_hex ? (String){text.bytes + 2, text.length - 2} : text, is_hex ? 16 : 10,
                            &number) ||
        number > UINT32_MAX)
        diag_fail(p->c, DIAG_INVALID, value->location, "this attribute's value must be a number");
    return (uint32_t)number;
}

static void apply_attribute(Parser *p, IrFunction *function, FunctionAttribute attribute, const Token *value)
{
    switch (attribute) {
    case ATTRIBUTE_ALWAYS_INLINE: function->always_inline = true; break;
    case ATTRIBUTE_NO_INLINE: function->no_inline = true; break;
    case ATTRIBUTE_DENORMALS:
        function->float_mode.f32.operands = function->float_mode.other.operands = flushes(value);
        break;
    case ATTRIBUTE_FLOAT_DENORMALS: function->float_mode.f32.operands = flushes(value); break;
    case ATTRIBUTE_UNIFORM_GROUPS:
        function->uniform_group_size = !string_equal(value->text, STRING("false"));
        break;
    case ATTRIBUTE_GROUP_SIZE: {
        uint32_t size = number_in(p, value);
        if (size >= 1 && size <= LIMIT_GROUP_SIZE) /* LLVM too ignores a size that the hardware lacks */
            function->max_group_size = size;
        break;
    }
    case ATTRIBUTE_PIXEL_INPUTS: function->pixel_inputs = number_in(p, value); break;
    case ATTRIBUTE_CPU: function->target_cpu = value->text; break;
    default: function->target_features = value->text; break;
    }
}

void parser_apply_attributes(Parser *p)
{
    ARRAY_EACH (i, p->group_uses) {
        GroupUse *use = &p->group_uses.items[i];
        if (!use->set)
            use->set = names_find(p->attribute_groups, use->group);
    }
    /* One attribute at a time, so that the float mode overrides the general one wherever it was written. */
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        ARRAY_EACH (i, p->group_uses) {
            const GroupUse *use = &p->group_uses.items[i];
            if (use->set && use->set->values[attribute].location)
                apply_attribute(p, use->function, (FunctionAttribute)attribute, &use->set->values[attribute]);
        }
    }
}

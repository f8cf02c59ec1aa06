/* Parsing calling conventions and the attributes of parameters and functions, and storing them in the IR.
 * A function's attributes are mostly in a group at the end of the file, so they are stored last. */
#include "frontend/text/calls.h"

/* Those that are obeyed, in the order in which they were written. */
struct AttributeSet {
    ARRAY(Attribute) attributes;
    const Refusal *refusal; /* of a group */
    bool is_excused;        /* that group belongs to a declaration that nothing uses */
};

/* ---- Conventions ---- */

/* Conventions that llc treats as one of the others. */
static const struct {
    Word name;
    uint8_t number;
    CallingConvention meaning;
} synonyms[] = {{"coldcc", 9, CONVENTION_C}, {"spir_kernel", 76, CONVENTION_KERNEL}};

/* "cc 91" and "cc91" are amdgpu_kernel by its number in LLVM. */
static CallingConvention parse_numbered_convention(Parser *p)
{
    static const uint8_t numbers[CONVENTION_COUNT] = {
        [CONVENTION_C] = 0,
        [CONVENTION_FAST] = 8,
        [CONVENTION_VERTEX_SHADER] = 87,
        [CONVENTION_GEOMETRY_SHADER] = 88,
        [CONVENTION_PIXEL_SHADER] = 89,
        [CONVENTION_COMPUTE_SHADER] = 90,
        [CONVENTION_KERNEL] = 91,
        [CONVENTION_HULL_SHADER] = 93,
        [CONVENTION_LOCAL_SHADER] = 95,
        [CONVENTION_EXPORT_SHADER] = 96,
        [CONVENTION_GFX] = 100,
    };
    Location location = p->lexer.token.location;
    lexer_seek(&p->lexer, location + 2);
    unsigned number = (unsigned)lexer_unsigned(&p->lexer, UINT32_MAX, "a calling convention's number");
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (synonyms[i].number == number)
            return synonyms[i].meaning;
    for (int convention = 0; convention < CONVENTION_COUNT; convention++)
        if (numbers[convention] == number)
            return (CallingConvention)convention;
    diag_fail(p->c, DIAG_UNSUPPORTED, location, "the calling convention 'cc %u'", number);
}

CallingConvention parse_convention(Parser *p)
{
    static const Word families[] = {"amdgpu_", "spir_", "ptx_", "x86_", "arm_", "aarch64_", "riscv_"};
    const Token *token = &p->lexer.token;
    if (token->kind != TOKEN_WORD)
        return CONVENTION_C;
    int convention = LEXER_ACCEPT_AMONG(&p->lexer, ir_convention_words);
    if (convention >= 0)
        return (CallingConvention)convention;
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (lexer_accept_word(&p->lexer, synonyms[i].name))
            return synonyms[i].meaning;
    if (string_starts_with(token->text, STRING("amdgpu_cs_chain")))
        diag_fail(p->c, DIAG_UNSUPPORTED, token->location,
                  "the calling convention '%.*s': chain calls are not supported",
                  STRING_ARGUMENTS(token->text));
    if (string_starts_with(token->text, STRING("cc")))
        return parse_numbered_convention(p);
    bool other = token->text.length > 2 && memcmp(token->text.bytes + token->text.length - 2, "cc", 2) == 0;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        other |= token->text.bytes[0] == families[i][0] &&
                 string_starts_with(token->text, string_from(families[i]));
    if (other && !token_is(token, "x86_fp80") && !token_is(token, "x86_amx"))
        diag_fail(p->c, DIAG_UNSUPPORTED, token->location, "the calling convention '%.*s'",
                  STRING_ARGUMENTS(token->text));
    return CONVENTION_C;
}

/* ---- Parameters and results ---- */

static void parse_value_attribute(Parser *p, const IrAnnotation *row, IrParameter *parameter)
{
    KeywordValue value;
    parse_keyword_value(p, row, &value);
    if (row->field == IR_DROPPED)
        return;
    if (row->field == IR_FIELD_PARAMETER_BIT) {
        parameter->attributes |= row->argument;
        if (row->syntax == IR_SYNTAX_TYPE)
            parameter->pointee = value.type;
        return;
    }
    if (row->field == IR_FIELD_ALIGNMENT)
        parameter->align = (uint32_t)value.number;
    if (p->keeps_promises)
        parameter->promise = parser_add_promise(p, parameter->promise, row, &value);
}

/* They end at the first word that is none of them. The caller reads that word, or reports it. */
static void parse_value_attributes(Parser *p, IrParameter *parameter, bool is_result)
{
    for (;;) {
        if (p->lexer.token.kind == TOKEN_STRING) {
            parse_string_attribute(p, IR_PLACE_PARAMETER_STRING);
            continue;
        }
        if (p->lexer.token.kind != TOKEN_WORD)
            return;
        const IrAnnotation *row = parser_accept_keyword(p, IR_PLACE_VALUE);
        if (!row && !is_result)
            row = parser_accept_keyword(p, IR_PLACE_PARAMETER);
        if (!row)
            return;
        parse_value_attribute(p, row, parameter);
    }
}

void parse_parameter_attributes(Parser *p, IrParameter *parameter)
{
    parse_value_attributes(p, parameter, false);
}

void parse_result_attributes(Parser *p, IrParameter *result)
{
    parse_value_attributes(p, result, true);
}

/* ---- Reading a function's attributes ---- */

/* False, with nothing read, if no attribute is there. One that is not obeyed has no row. */
static bool accept_function_attribute(Parser *p, Attribute *attribute)
{
    if (p->lexer.token.kind == TOKEN_STRING) {
        *attribute = parse_string_attribute(p, IR_PLACE_STRING);
    } else {
        const IrAnnotation *row = parser_accept_keyword(p, IR_PLACE_FUNCTION);
        if (!row)
            return false;
        KeywordValue value;
        parse_keyword_value(p, row, &value);
        *attribute = (Attribute){row, .numbers = {(uint32_t)value.number}};
    }
    if (attribute->row && attribute->row->field == IR_DROPPED)
        attribute->row = NULL;
    return true;
}

static bool at_group(const Parser *p)
{
    return p->lexer.token.kind == TOKEN_HASH && p->lexer.token.text.length &&
           p->lexer.token.text.bytes[0] <= '9';
}

/* #1 and #01 are one group. */
static String parse_group_name(Parser *p)
{
    if (!at_group(p))
        lexer_fail_expected(&p->lexer, "an attribute group such as #0");
    String name = p->lexer.token.text;
    lexer_next(&p->lexer);
    while (name.length > 1 && name.bytes[0] == '0')
        name = string_after(name, 1);
    return name;
}

static void parse_attribute_list(Parser *p, IrFunction *function, bool is_call)
{
    Arena *arena = &p->c->module;
    AttributeSet *own = NULL;
    for (;;) {
        if (at_group(p)) {
            String group = parse_group_name(p);
            if (function)
                ARRAY_PUSH(arena, p->group_uses,
                           (GroupUse){function, is_call, group, .call = p->calls.count});
            continue;
        }
        Attribute attribute;
        if (!accept_function_attribute(p, &attribute))
            return;
        if (!function || !attribute.row)
            continue;
        if (!own) {
            own = ARENA_NEW(arena, AttributeSet);
            ARRAY_PUSH(arena, p->group_uses,
                       (GroupUse){function, is_call, .set = own, .call = p->calls.count});
        }
        ARRAY_PUSH(arena, own->attributes, attribute);
    }
}

void parse_function_attributes(Parser *p, IrFunction *function)
{
    parse_attribute_list(p, function, false);
}

void parse_call_attributes(Parser *p, IrFunction *callee)
{
    parse_attribute_list(p, callee, true);
}

static AttributeSet *parse_group_head(Parser *p)
{
    Arena *arena = &p->c->module;
    String name = parse_group_name(p);
    AttributeSet *set = names_find(p->attribute_groups, name);
    if (!set) {
        set = ARENA_NEW(arena, AttributeSet);
        names_add(arena, &p->attribute_groups, name, set);
    }
    lexer_expect(&p->lexer, '=');
    return set;
}

static void define_group(Parser *p)
{
    Lexer *lexer = &p->lexer;
    Arena *arena = &p->c->module;
    AttributeSet *set = parse_group_head(p);
    lexer_expect(lexer, '{');
    Attribute attribute;
    while (accept_function_attribute(p, &attribute))
        if (attribute.row)
            ARRAY_PUSH(arena, set->attributes, attribute);
    if (!lexer_accept(lexer, '}'))
        lexer_fail_expected(lexer, "a function attribute or '}'");
}

void parse_attribute_group(Parser *p)
{
    const Refusal *refusal = parser_try(p, define_group);
    if (!refusal)
        return;
    AttributeSet *set = parse_group_head(p);
    set->refusal = refusal;
    ARRAY_PUSH(&p->c->module, p->refused_groups, set);
    lexer_skip_brackets(&p->lexer);
}

/* ---- Storing them ---- */

static DenormalMode denormal_mode(const Attribute *attribute)
{
    return (DenormalMode){.results = (uint8_t)attribute->numbers[0],
                          .operands = (uint8_t)attribute->numbers[1]};
}

/* LLVM too ignores bounds that contradict each other or the hardware. */
static void store_group_size(IrFunction *function, uint32_t least, uint32_t most)
{
    bool is_possible = least >= 1 && least <= most && most <= LIMIT_GROUP_SIZE;
    function->min_group_size = is_possible ? least : 0;
    function->max_group_size = is_possible ? most : LIMIT_GROUP_SIZE;
}

static void store_waves(IrFunction *function, uint32_t least, uint32_t most)
{
    bool is_possible = least >= 1 && (!most || least <= most);
    function->min_waves = is_possible ? least : 0;
    function->max_waves = is_possible ? most : 0;
}

static void store_attribute(Parser *p, IrFunction *function, const Attribute *attribute)
{
    const IrAnnotation *row = attribute->row;
    uint32_t first = attribute->numbers[0];
    uint32_t second = attribute->numbers[1];
    switch (row->field) {
    case IR_FIELD_PURE: function->is_pure |= first == 0; break; /* no word of the list writes */
    case IR_FIELD_ALWAYS_INLINE: function->always_inline = true; break;
    case IR_FIELD_NO_INLINE: function->no_inline = true; break;
    case IR_FIELD_NO_BUILTIN: function->is_no_builtin = true; break;
    case IR_FIELD_ALIGNMENT: function->align = first; break;
    case IR_FIELD_CPU: function->target_cpu = attribute->text; break;
    case IR_FIELD_FEATURES: function->target_features = attribute->text; break;
    case IR_FIELD_DENORMALS:
        function->float_mode = (FloatMode){denormal_mode(attribute), denormal_mode(attribute)};
        break;
    case IR_FIELD_FLOAT_DENORMALS:
        if (attribute->count)
            function->float_mode.f32 = denormal_mode(attribute);
        break;
    case IR_FIELD_IEEE_MODE: function->ieee_mode = (IrSetting)first; break;
    case IR_FIELD_DX10_CLAMP: function->dx10_clamp = (IrSetting)first; break;
    case IR_FIELD_UNIFORM_GROUPS: function->uniform_group_size = first == IR_ON; break;
    case IR_FIELD_GROUP_SIZE: store_group_size(function, first, second); break;
    case IR_FIELD_WAVES: store_waves(function, first, second); break;
    case IR_FIELD_VGPR_LIMIT: function->vgpr_limit = first; break;
    case IR_FIELD_AGPRS:
        function->min_agprs = first;
        function->max_agprs = (IrOptional){attribute->count == 2, second};
        break;
    case IR_FIELD_SGPR_LIMIT: function->sgpr_limit = first; break;
    case IR_FIELD_LDS_SIZE:
        function->reserved_lds = first;
        function->max_lds = (IrOptional){attribute->count == 2, second};
        break;
    case IR_FIELD_IMPLICIT_BYTES: function->implicit_argument_bytes = (IrOptional){true, first}; break;
    case IR_FIELD_ADDRESS_HIGH_BITS: function->address_high_bits = first; break;
    case IR_FIELD_PIXEL_INPUTS: function->pixel_inputs = first; break;
    case IR_FIELD_COLOR_EXPORT: function->color_export = (IrOptional){true, first}; break;
    case IR_FIELD_DEPTH_EXPORT: function->depth_export = (IrOptional){true, first}; break;
    case IR_FIELD_GIT_ADDRESS_HIGH: function->git_address_high = (IrOptional){true, first}; break;
    case IR_FIELD_GROUP_COUNT:
        for (int axis = 0; axis < 3; axis++)
            function->max_group_count[axis] =
                attribute->numbers[axis] == UINT32_MAX ? 0 : attribute->numbers[axis];
        break;
    case IR_FIELD_KERNEL_KIND:
        if (function->kernel_kind != IR_KERNEL_INIT) /* which wins in LLVM */
            function->kernel_kind = (IrKernelKind)row->argument;
        break;
    case IR_FIELD_DECLINED_INPUT: function->declined_inputs |= row->argument; break;
    default: parser_fail_row(p, row);
    }
}

/* A later round overrides an earlier one. As in LLVM, a group overrides what is written on the function, and
 * the denormal mode of float overrides the general one. */
enum { ROUND_OWN, ROUND_GROUP, ROUND_OWN_FLOAT_MODE, ROUND_GROUP_FLOAT_MODE, ROUND_COUNT };

static int round_of(const GroupUse *use, const Attribute *attribute)
{
    bool is_in_group = use->group.length > 0;
    if (attribute->row->field == IR_FIELD_FLOAT_DENORMALS)
        return is_in_group ? ROUND_GROUP_FLOAT_MODE : ROUND_OWN_FLOAT_MODE;
    return is_in_group ? ROUND_GROUP : ROUND_OWN;
}

static void store_round(Parser *p, const GroupUse *use, int round)
{
    /* What a call says holds for that call alone. Only the promise to write nothing is given to its callee.
     */
    if (use->is_call && !p->keeps_promises)
        return;
    ARRAY_EACH (i, use->set->attributes) {
        const Attribute *attribute = &use->set->attributes.items[i];
        bool applies = !use->is_call || attribute->row->field == IR_FIELD_PURE;
        if (applies && round_of(use, attribute) == round)
            store_attribute(p, use->function, attribute);
    }
}

static void excuse_or_refuse(Parser *p, const GroupUse *use)
{
    AttributeSet *set = names_find(p->attribute_groups, use->group);
    if (ir_is_defined(use->function) || parser_is_used(p, use->function))
        parser_refuse(p, set->refusal);
    set->is_excused = true;
}

/* LLVM ignores a group that is never defined. */
void parser_apply_attributes(Parser *p)
{
    ARRAY_EACH (i, p->group_uses) {
        GroupUse *use = &p->group_uses.items[i];
        if (!use->set)
            use->set = names_find(p->attribute_groups, use->group);
        if (use->set && use->set->refusal)
            excuse_or_refuse(p, use);
    }
    ARRAY_EACH (i, p->refused_groups)
        if (!p->refused_groups.items[i]->is_excused)
            parser_refuse(p, p->refused_groups.items[i]->refusal);
    for (int round = 0; round < ROUND_COUNT; round++)
        ARRAY_EACH (i, p->group_uses)
            if (p->group_uses.items[i].set)
                store_round(p, &p->group_uses.items[i], round);
}

bool parser_says_no_builtin(const GroupUse *use)
{
    ARRAY_EACH (i, use->set->attributes)
        if (use->set->attributes.items[i].row->field == IR_FIELD_NO_BUILTIN)
            return true;
    return false;
}

uint32_t parser_declined_inputs(const GroupUse *use)
{
    uint32_t declined = 0;
    ARRAY_EACH (i, use->set->attributes) {
        const IrAnnotation *row = use->set->attributes.items[i].row;
        if (row->field == IR_FIELD_DECLINED_INPUT)
            declined |= row->argument;
    }
    return declined;
}

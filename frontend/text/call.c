/* Parsing calls: of functions, of intrinsics, of hints that are dropped, and of constrained floating-point
 * intrinsics, which become their plain forms. */
#include "frontend/text/assembly.h"
#include "frontend/text/calls.h"
#include "frontend/text/expanded.h"
#include "frontend/text/relocation.h"
#include "frontend/text/unsupported.h"
#include "ir/library.h"

static bool take_prefix(String *text, const char *terminated)
{
    String prefix = string_from(terminated);
    if (!string_starts_with(*text, prefix))
        return false;
    *text = (String){text->bytes + prefix.length, text->length - prefix.length};
    return true;
}

static bool is_hint(String name)
{
    /* clang-format off */
    static const char hints[][32] = {
        "assume", "lifetime", "dbg", "experimental.noalias.scope.decl", "donothing", "sideeffect", "prefetch",
        "var.annotation", "pseudoprobe", "fake.use", "amdgcn.sched.barrier", "amdgcn.sched.group.barrier",
        "amdgcn.iglp.opt", "invariant.end", "codeview.annotation",
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        String rest = name;
        if (take_prefix(&rest, hints[i]) && (!rest.length || rest.bytes[0] == '.'))
            return true;
    }
    return false;
}

/* The instruction that a constrained intrinsic stands for, or -1. The hardware raises no exceptions, so a
 * signalling compare is a quiet one. */
static int constrained_opcode(String name)
{
    const char *dot = memchr(name.bytes, '.', name.length);
    String word = {name.bytes, dot ? (size_t)(dot - name.bytes) : name.length};
    if (string_equal(word, STRING("fcmps")))
        return IR_FCMP;
    int found = WORD_FIND(word, ir_opcode_words);
    if (found < 0)
        return -1;
    IrOpcode op = (IrOpcode)found;
    return ir_is_float_binary(op) || ir_is_float_cast(op) || op == IR_FCMP ? found : -1;
}

static void identify_intrinsic(Parser *p, Symbol *symbol, Location location)
{
    String name = symbol->name;
    take_prefix(&name, "llvm.");
    int op = take_prefix(&name, "experimental.constrained.") ? constrained_opcode(name) : -1;
    if (op >= 0) {
        symbol->callee = CALLEE_INSTRUCTION;
        symbol->op = (IrOpcode)op;
    } else if (ir_find_intrinsic(parser_upgrade_name(name), &symbol->intrinsic)) {
        symbol->callee = CALLEE_INTRINSIC;
    } else if (parser_find_old_atomic(name, &symbol->atomic)) {
        symbol->callee = CALLEE_ATOMIC;
    } else if (string_starts_with(name, STRING("read_register")) ||
               string_starts_with(name, STRING("write_register"))) {
        symbol->callee = CALLEE_REGISTER;
    } else if (is_hint(name)) {
        symbol->callee = CALLEE_HINT;
    } else {
        parser_refuse_intrinsic(p, symbol, name, location);
    }
}

/* Sets `pointer` if the callee is no symbol. */
static const Symbol *parse_callee(Parser *p, AddressSpace space, IrValue **pointer)
{
    Lexer *lexer = &p->lexer;
    Location location = lexer->token.location;
    if (lexer->token.kind == TOKEN_LOCAL || lexer->token.kind == TOKEN_WORD) {
        static const Symbol any_function = {.callee = CALLEE_FUNCTION};
        *pointer = parse_called_pointer(p, space);
        return &any_function;
    }
    Token name = lexer_take(lexer, TOKEN_GLOBAL, "a function's name");
    Symbol *symbol = parser_symbol(p, &name);
    if (symbol->callee == CALLEE_UNKNOWN)
        identify_intrinsic(p, symbol, location);
    if (!symbol->call_location)
        symbol->call_location = location;
    if (symbol->callee == CALLEE_FUNCTION)
        parser_function_of(p, symbol);
    return symbol;
}

typedef struct {
    IrFunction *callee; /* NULL for an intrinsic */
    CallingConvention convention;
    int predicate;  /* of a constrained compare, or -1 */
    uint32_t align; /* the least among the pointer arguments */
    bool is_expanded;
    String metadata;   /* of such an intrinsic */
    uint32_t rounding; /* the IrFlags of a constrained intrinsic */
} Call;

/* The mode that a constrained intrinsic names is no request. It says what the program has set. */
static uint32_t rounding_flags(const Parser *p, String mode, Location location)
{
    if (string_equal(mode, STRING("tonearest")))
        return 0;
    if (string_equal(mode, STRING("dynamic")))
        return IR_OBEYS_ROUNDING;
    if (!string_equal(mode, STRING("upward")) && !string_equal(mode, STRING("downward")) &&
        !string_equal(mode, STRING("towardzero")))
        diag_fail(p->c, DIAG_UNSUPPORTED, location,
                  "the rounding mode 'round.%.*s', which the hardware lacks", STRING_ARGUMENTS(mode));
    return IR_OBEYS_ROUNDING | IR_DIRECTED;
}

static void parse_constraint(Parser *p, Call *call)
{
    lexer_take(&p->lexer, TOKEN_METADATA, "a metadata string");
    Token token = lexer_take(&p->lexer, TOKEN_STRING, "a metadata string");
    String text = token.text;
    if (take_prefix(&text, "round.")) {
        call->rounding = rounding_flags(p, text, token.location);
    } else if (!take_prefix(&text, "fpexcept.")) {
        call->predicate = WORD_FIND(text, ir_float_predicate_words);
        if (call->predicate < 0)
            diag_fail(p->c, DIAG_INVALID, token.location,
                      "expected a rounding mode, an exception behaviour or a predicate");
    }
}

static void note_call_attribute(Parser *p, const Call *call, uint32_t index, IrParameter parameter)
{
    ARRAY_PUSH(&p->c->module, p->call_attributes,
               (CallAttribute){p->calls.count, call->convention, index, parameter});
}

static void parse_argument(Parser *p, Call *call)
{
    if (call->is_expanded && lexer_accept_word(&p->lexer, "metadata")) {
        call->metadata = parse_metadata_argument(p);
        return;
    }
    if (!call->callee && lexer_accept_word(&p->lexer, "metadata")) {
        parse_constraint(p, call);
        return;
    }
    IrParameter parameter = {.type = parse_type(p)};
    parse_parameter_attributes(p, &parameter);
    parameter.attributes &= IR_INREG | IR_ZEROEXT | IR_SIGNEXT | IR_BYVAL;
    if (call->callee && parameter.attributes)
        note_call_attribute(p, call, p->values.count, parameter);
    if (ir_type_scalar(parameter.type)->kind == IR_TYPE_POINTER)
        call->align = MIN(call->align, MAX(parameter.align, 1));
    Location location = p->lexer.token.location;
    parse_operand(p, parameter.type);
    IrValue **argument = &ARRAY_LAST(p->values);
    /* An intrinsic's immediate must stay a constant, and byval's alignment is that of the copy. */
    if (parameter.promise && !parameter.pointee && (call->callee || !ir_is_constant(*argument)))
        *argument = parser_promise_operand(p, *argument, parameter.promise, location);
}

static void parse_arguments(Parser *p, Call *call)
{
    lexer_expect(&p->lexer, '(');
    if (lexer_accept(&p->lexer, ')'))
        return;
    do
        parse_argument(p, call);
    while (lexer_accept(&p->lexer, ','));
    lexer_expect(&p->lexer, ')');
}

/* A hint is dropped, but its words are still checked. Only an assumption is of use, as a promise. */
static void parse_hint_arguments(Parser *p, const Symbol *hint, Call *call, Location location)
{
    if (string_starts_with(hint->name, STRING("llvm.dbg")) ||
        string_starts_with(hint->name, STRING("llvm.codeview")) ||
        string_starts_with(hint->name, STRING("llvm.experimental.noalias"))) {
        lexer_skip_brackets(&p->lexer); /* they take metadata */
        return;
    }
    parse_arguments(p, call);
    if (p->keeps_promises && string_equal(hint->name, STRING("llvm.assume")) && p->values.count == 1 &&
        p->values.items[0]->type == p->module->i1)
        parser_assume(p, p->values.items[0], location);
    p->values.count = 0;
}

static IrValue *build_call(Parser *p, const Symbol *symbol, const Call *call, const IrType *type,
                           Location location)
{
    if (call->is_expanded)
        return parser_build_expanded(p, symbol->intrinsic.intrinsic, type, location, call->align,
                                     call->metadata);
    if (symbol->callee == CALLEE_ATOMIC)
        return parser_build_old_atomic(p, symbol, type, location);
    if (symbol->callee == CALLEE_INSTRUCTION) {
        uint32_t operand_count = ir_is_cast(symbol->op) ? 1 : 2;
        bool needs_predicate = symbol->op == IR_FCMP;
        bool has_predicate = call->predicate >= 0;
        if (p->values.count != operand_count || has_predicate != needs_predicate)
            diag_fail(p->c, DIAG_INVALID, location, "wrong arguments for %.*s",
                      STRING_ARGUMENTS(symbol->name));
        IrValue *value = parser_build(p, symbol->op, type, location);
        value->detail = (uint8_t)MAX(call->predicate, 0);
        return value;
    }
    IrValue *value = parser_build(p, call->callee ? IR_CALL : IR_INTRINSIC, type, location);
    value->intrinsic = (uint16_t)symbol->intrinsic.intrinsic;
    if (call->callee) {
        value->callee = call->callee;
    } else if (ir_is_memory_intrinsic(value)) {
        value->memory.align = call->align;
    } else {
        value->image.dimension = symbol->intrinsic.dimension;
        value->image.variant = symbol->intrinsic.variant;
    }
    return value;
}

IrValue *parse_call(Parser *p, Location location)
{
    Lexer *lexer = &p->lexer;
    Call call = {.convention = parse_convention(p), .predicate = -1, .align = LIMIT_ALIGNMENT};
    IrParameter result = {0};
    parse_result_attributes(p, &result);
    AddressSpace space = lexer->token.kind == TOKEN_WORD ? parse_callee_space(p) : SPACE_FLAT;
    IrValue *token;
    if (lexer->token.kind == TOKEN_WORD && parser_accept_token_call(p, location, &token))
        return token;
    p->function_type = (FunctionType){0};
    p->at_callee_type = true;
    const IrType *type = parse_type_or_void(p);
    p->at_callee_type = false;
    if (lexer_at_word(lexer, "asm"))
        return parse_assembly_call(p, type, location);
    FunctionType function_type = p->function_type;
    IrValue *pointer = NULL;
    const Symbol *symbol = parse_callee(p, space, &pointer);
    if (symbol->callee == CALLEE_REGISTER)
        return parse_register_access(p, symbol, type, location);
    bool is_relocated =
        symbol->callee == CALLEE_INTRINSIC && symbol->intrinsic.intrinsic == IR_amdgcn_reloc_constant;
    IrValue *constant = is_relocated ? parse_relocated_constant(p, type, location) : NULL;
    if (constant)
        return constant;
    bool dropped = symbol->callee == CALLEE_HINT;
    call.is_expanded = symbol->callee == CALLEE_INTRINSIC && ir_is_expanded(symbol->intrinsic.intrinsic);
    if (symbol->callee == CALLEE_FUNCTION)
        call.callee = pointer ? p->module->any_callee : symbol->function;
    if (call.callee && call.convention != CONVENTION_C)
        note_call_attribute(p, &call, UINT32_MAX, result);

    if (dropped)
        parse_hint_arguments(p, symbol, &call, location);
    else
        parse_arguments(p, &call);
    parse_call_attributes(p, call.callee);
    if (call.callee && function_type.is_variadic)
        parser_note_variadic_call(p, function_type.fixed_count, location);
    if (pointer)
        parser_push(p, pointer);
    if (lexer->token.kind == '[' && !parser_accept_token_bundle(p)) {
        if (!dropped)
            diag_fail(p->c, DIAG_UNSUPPORTED, lexer->token.location,
                      "operand bundles other than convergencectrl");
        lexer_skip_brackets(lexer);
    }
    if (dropped)
        return NULL;
    if (symbol->callee == CALLEE_INTRINSIC) {
        parser_upgrade_arguments(p, symbol->intrinsic.intrinsic, &call.align);
        parser_note_intrinsic(p, symbol->intrinsic.intrinsic, location);
    }
    IrValue *value = build_call(p, symbol, &call, type, location);
    value->flags |= call.rounding;
    if (result.promise)
        parser_set_promise(p, value, result.promise);
    return value;
}

/* A declined input leaves its SGPRs to inreg arguments. llc asks the call as well as the callee what is
 * declined, so a call that declines more gets a declaration of its own. */
static void decline_inputs_at_call(Arena *arena, IrValue *call, uint32_t declined)
{
    const IrFunction *callee = call->callee;
    if (!(declined & ~callee->declined_inputs) || ir_is_defined(callee) || callee->is_indirect)
        return;
    call->callee = ARENA_NEW(arena, IrFunction);
    *call->callee = *callee;
    call->callee->declined_inputs |= declined;
}

void parser_finish_calls(Parser *p)
{
    parser_settle_callees(p);
    ARRAY_EACH (i, p->call_attributes) {
        const CallAttribute *stated = &p->call_attributes.items[i];
        IrFunction *callee = p->calls.items[stated->call]->callee;
        if (ir_is_defined(callee))
            continue;
        if (callee->convention == CONVENTION_C)
            callee->convention = stated->convention;
        if (stated->index >= callee->parameters.count)
            continue;
        IrParameter *declared = &callee->parameters.items[stated->index];
        declared->attributes |= stated->parameter.attributes;
        if (!declared->pointee && stated->parameter.pointee) {
            declared->pointee = stated->parameter.pointee;
            declared->align = stated->parameter.align;
        }
    }
    ARRAY_EACH (i, p->group_uses) {
        const GroupUse *use = &p->group_uses.items[i];
        if (!use->is_call || !use->set)
            continue;
        IrValue *call = p->calls.items[use->call];
        decline_inputs_at_call(&p->c->module, call, parser_declined_inputs(use));
        if (ir_is_opencl_printf(call)) /* its callee is this call's alone */
            call->callee->is_no_builtin |= parser_says_no_builtin(use);
    }
}

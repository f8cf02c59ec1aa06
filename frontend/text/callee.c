/* The callees of calls that are not plain: through a pointer or an alias, with other types than the function
 * has, or with variable arguments. ir/calls.h says what each becomes. */
#include "frontend/text/calls.h"

/* clang keeps the addresses of virtual functions as global pointers, and calls them as such. */
AddressSpace parse_callee_space(Parser *p)
{
    Location location = p->lexer.token.location;
    AddressSpace space = parse_address_space(p);
    if (space != SPACE_FLAT && space != SPACE_GLOBAL && space != SPACE_CONSTANT)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "a call into address space %u, which holds no code",
                  space);
    return space;
}

IrValue *parse_called_pointer(Parser *p, AddressSpace space)
{
    if (p->is_late) /* lexer_skip_closed_body looks for such calls, but not past a comment */
        diag_fail(p->c, DIAG_UNSUPPORTED, p->lexer.token.location,
                  "a comment between a callee and its arguments");
    ir_any_callee(p->module);
    return parse_value(p, ir_type_pointer(p->module, space));
}

void parser_note_variadic_call(Parser *p, uint32_t fixed_count, Location location)
{
    if (p->values.count < fixed_count)
        diag_fail(p->c, DIAG_INVALID, location, "this call needs at least %u arguments", fixed_count);
    ARRAY_PUSH(&p->c->module, p->variadic_calls, (VariadicCall){p->calls.count, fixed_count});
    p->function->handles_variable_arguments = true;
}

/* va_arg ptr %list, i32 */
IrValue *parse_next_argument(Parser *p, Location location)
{
    parse_typed_operand(p);
    lexer_expect(&p->lexer, ',');
    p->function->handles_variable_arguments = true;
    return parser_build(p, IR_VA_ARG, parse_type(p), location);
}

void parser_note_intrinsic(Parser *p, IrIntrinsic intrinsic, Location location)
{
    IrFunction *function = p->function;
    if (intrinsic == IR_va_start && !function->is_variadic)
        diag_fail(p->c, DIAG_INVALID, location, "llvm.va_start needs a function with variable arguments");
    if (intrinsic == IR_va_copy || intrinsic == IR_va_end)
        function->handles_variable_arguments = true;
    if (intrinsic == IR_stacksave || intrinsic == IR_stackrestore)
        function->has_dynamic_stack = true;
    if (intrinsic == IR_returnaddress)
        function->reads_return_address = true;
}

/* ---- At the module's end ---- */

/* A symbol that is called may turn out to be an alias or a variable. The call then goes through its address.
 */
static void call_through_address(Parser *p, IrValue *call)
{
    IrValue *address = ((const Symbol *)names_find(p->symbols, call->callee->symbol.name))->address;
    if (address->type->bits != 64)
        diag_fail(p->c, DIAG_UNSUPPORTED, call->location,
                  "'@%.*s' is in address space %u, so it cannot be called",
                  STRING_ARGUMENTS(call->callee->symbol.name), address->type->space);
    call->callee = ir_any_callee(p->module);
    ir_append_operand(&p->c->module, call, address);
}

static void settle_callee(Parser *p, IrValue *call)
{
    if (!call->callee->module || call->callee->symbol.aliasee)
        call_through_address(p, call);
    if (call->callee->is_indirect && ir_called_pointer(call)->op == IR_FUNCTION) {
        call->callee = ir_called_pointer(call)->callee;
        call->operand_count--;
    }
    /* LLVM allows a call whose types differ from its callee's, though running it is undefined. */
    if (call->callee->is_indirect || call->callee->is_variadic || !ir_call_fits(call))
        call->callee = ir_declare_as_called(&p->c->module, call);
}

/* What the function says of its own parameters holds for the call too. */
static void make_variadic(Parser *p, IrValue *call, uint32_t fixed_count)
{
    const IrFunction *function = p->module->functions.items[call->callee->symbol.index];
    IrFunction *callee = ir_declare_as_called(&p->c->module, call);
    callee->is_variadic = true;
    callee->fixed_count = fixed_count;
    callee->is_pure = function->is_pure;
    callee->declined_inputs = function->declined_inputs;
    if (function->result.type == call->type)
        callee->result = function->result;
    for (uint32_t i = 0; i < MIN(fixed_count, function->parameters.count); i++) {
        if (function->parameters.items[i].type == callee->parameters.items[i].type)
            callee->parameters.items[i] = function->parameters.items[i];
        callee->parameters.items[i].value = NULL;
    }
    call->callee = callee;
}

void parser_settle_callees(Parser *p)
{
    ARRAY_EACH (i, p->calls)
        settle_callee(p, p->calls.items[i]);
    ARRAY_EACH (i, p->variadic_calls) {
        VariadicCall variadic = p->variadic_calls.items[i];
        make_variadic(p, p->calls.items[variadic.call], variadic.fixed_count);
    }
}

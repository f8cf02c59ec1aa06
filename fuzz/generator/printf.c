/* Calls of OpenCL's printf, with scalars, vectors and strings. */
#include "fuzz/generator/callees.h"

static IrFunction *declared_printf(Generator *g)
{
    ARRAY_EACH (i, g->module->functions)
        if (string_equal(g->module->functions.items[i]->symbol.name, STRING("printf")))
            return g->module->functions.items[i];
    IrFunction *function = add_function(g, STRING("printf"), CONVENTION_C);
    function->result.type = g->module->i32;
    function->is_variadic = true;
    ARRAY_PUSH(g->arena, function->parameters, (IrParameter){ir_type_pointer(g->module, SPACE_CONSTANT)});
    return function;
}

static IrValue *add_literal(Generator *g, Text *text)
{
    text_char(text, '\0');
    const IrType *type = ir_type_array(g->module, g->module->i8, (uint32_t)text->length);
    IrGlobal *global = add_global(g, SPACE_CONSTANT, type);
    global->initializer = ir_new_value(g->arena, IR_BYTES, type, 0);
    global->initializer->bytes = text_view(text);
    return global->address;
}

/* With the characters that the metadata escapes. */
static void put_any_text(Generator *g, Text *text)
{
    for (unsigned count = below(g, 9); count > 0; count--)
        text_char(text, ONE_OF(g, char, 'a', 'd', 's', '7', '2', ' ', ':', '\n', '\t', '"', '\\'));
}

static IrValue *add_string(Generator *g, Text *format)
{
    Text string = {.arena = g->arena};
    put_any_text(g, &string);
    text_char(format, 's');
    return add_literal(g, &string);
}

static IrValue *add_number(Generator *g, Text *format)
{
    static const char *const lengths[] = {"hh", "h", "hl", "l"};
    static const IrTypeKind floats[] = {IR_TYPE_HALF, IR_TYPE_HALF, IR_TYPE_FLOAT, IR_TYPE_DOUBLE};
    unsigned size = below(g, COUNT_OF(lengths));
    bool is_float = size > 0 && chance(g, 40);
    uint32_t length = chance(g, 30) ? ONE_OF(g, uint32_t, 2, 3, 4, 8) : 0;
    if (length)
        text_format(format, "v%u", length);
    if (length || size != 2) /* "hl" is only for vectors */
        text_put(format, lengths[size]);
    text_char(format, (is_float ? "fega" : "duxo")[below(g, 4)]);
    const IrType *scalar =
        is_float ? ir_type_float(g->module, floats[size]) : ir_type_integer(g->module, 8u << size);
    return pick_without(g, shaped(g, scalar, length), LOOSE);
}

void add_printf(Generator *g)
{
    enum { MOST_VALUES = 4 };
    IrValue *arguments[1 + MOST_VALUES];
    TypeArray types = {0};
    Text format = {.arena = g->arena};
    for (unsigned count = below(g, MOST_VALUES + 1); count > 0; count--) {
        put_any_text(g, &format);
        text_put(&format, ONE_OF(g, const char *, "%", "%", "%-6", "%%%.3"));
        IrValue *value = chance(g, 20) ? add_string(g, &format) : add_number(g, &format);
        ARRAY_PUSH(g->arena, types, value->type);
        arguments[types.count] = value;
    }
    put_any_text(g, &format);
    arguments[0] = add_literal(g, &format);
    IrValue *call = emit(g, IR_CALL, g->module->i32, 1 + types.count, arguments);
    call->callee = declare_variadic_call(g, declared_printf(g), types);
    offer(g, with_traits(g, call, DIVERGENT));
}

/* OpenCL's printf. A call becomes a record in a buffer, which the runtime prints when the kernel has ended.
 * The format goes into the metadata, with an id and the size of each value:
 *
 *     call i32 @printf("%d: %s\n", i32 %n, "hi")    =>    %record = call @__printf_alloc(i32 12)
 *                                                         if %record: store the id 1, %n and "hi"
 *                                                         amdhsa.printf: "1:2:4:4:%d\72 %s\n"
 *
 * Clang does this itself, so only IR from other front ends still has such calls. */
#include "ir/calls.h"
#include "ir/library.h"
#include "ir/limits.h"
#include "lower/editor.h"
#include "lower/library.h"

enum { WORD = 4, MAX_RECORD_BYTES = 1 << 16 };

typedef struct {
    Context *context;
    IrModule *module;
    IrFunction *allocator;
} Lowering;

/* ---- Constant strings ---- */

/* False unless the address is a constant number of bytes or elements into an array of bytes. */
static bool find_offset(const IrValue *address, uint64_t *offset)
{
    const IrType *type = address->memory.type;
    for (uint32_t i = 1; i < address->operand_count; i++) {
        const IrValue *index = address->operands[i];
        if (index->op != IR_CONSTANT || (i > 1 && type->kind != IR_TYPE_ARRAY))
            return false;
        type = i > 1 ? type->element : type;
        *offset += (uint64_t)bits_sign_extend((uint64_t)index->bits, MIN(index->type->bits, 64)) * type->size;
    }
    return true;
}

/* False unless the pointer plainly leads into a constant string. */
static bool find_string(const IrValue *pointer, String *string)
{
    uint64_t offset = 0;
    for (; pointer->op != IR_GLOBAL; pointer = pointer->operands[0]) {
        bool is_cast = pointer->op == IR_ADDRSPACECAST || pointer->op == IR_BITCAST;
        if (!is_cast &&
            !(pointer->op == IR_GETELEMENTPTR && ir_is_constant(pointer) && find_offset(pointer, &offset)))
            return false;
        if (!ir_is_constant(pointer) && !ir_is_constant(pointer->operands[0]))
            return false;
    }
    const IrGlobal *global = pointer->global;
    const IrValue *initializer = global->initializer;
    if (!global->is_constant || !initializer || global->is_externally_initialized ||
        ir_is_replaceable(&global->symbol) || offset >= global->type->size)
        return false;
    *string = STRING("");
    if (initializer->op != IR_BYTES)
        return initializer->op == IR_ZERO;
    String rest = {initializer->bytes.bytes + offset, initializer->bytes.length - offset};
    *string = string_take_field(&rest, '\0');
    return true;
}

/* ---- The format ---- */

/* Gives the letter that ends the next conversion, or 0 if there is none. */
static char take_conversion(String *format)
{
    bool is_open = false;
    for (size_t i = 0; i < format->length; i++) {
        char character = format->bytes[i];
        if (character == '%') {
            is_open = !is_open;
        } else if (is_open && strchr("cdiouxXeEfFgGaAsp", character)) {
            *format = (String){format->bytes + i + 1, format->length - i - 1};
            return character;
        }
    }
    return 0;
}

/* With the escapes that the runtime undoes. It has none for a backslash. */
static void put_escaped(Text *out, String format)
{
    static const char specials[] = "\a\b\f\n\r\v:";
    static const char *const escapes[] = {"\\a", "\\b", "\\f", "\\n", "\\r", "\\v", "\\72"};
    for (size_t i = 0; i < format.length; i++) {
        const char *special = strchr(specials, format.bytes[i]);
        if (special)
            text_put(out, escapes[special - specials]);
        else
            text_char(out, format.bytes[i]);
    }
}

/* ---- The record ---- */

/* Always with a zero byte after it. */
static void add_string(Lowering *l, Editor *e, IrValueArray *values, const IrValue *pointer)
{
    String string;
    if (!find_string(pointer, &string)) {
        diag_warn(l->context, e->original->location,
                  "printf's %%s takes only a constant string, so this prints ???");
        string = STRING("???");
    }
    for (size_t at = 0; at <= MIN(string.length, MAX_RECORD_BYTES); at += WORD) {
        uint32_t word = 0;
        for (size_t i = at; i < MIN(at + WORD, string.length); i++)
            word |= (uint32_t)(uint8_t)string.bytes[i] << 8 * (i - at);
        ARRAY_PUSH(&l->context->scratch, *values, NUMBER(l->module->i32, word));
    }
}

/* The runtime steps through a record in whole words, and divides a vector's size among its elements. */
static IrValue *widen_to_words(Editor *e, IrValue *value, char letter)
{
    const IrType *type = value->type, *element = ir_type_scalar(type);
    bool is_readable = element->bits >= 8 && element->kind != IR_TYPE_BFLOAT;
    if (ir_type_is_aggregate(type) || element->bits >= 32 || (type->size % WORD == 0 && is_readable))
        return value;
    bool is_float = ir_type_is_float(element);
    const IrType *wide = is_float ? ir_type_float(e->module, IR_TYPE_FLOAT) : e->module->i32;
    if (type->kind == IR_TYPE_VECTOR)
        wide = ir_type_vector(e->module, wide, type->count);
    if (is_float)
        return EDIT(FPEXT, wide, value);
    return strchr("ouxX", letter) ? EDIT(ZEXT, wide, value) : EDIT(SEXT, wide, value);
}

static uint64_t size_in_record(const IrValue *value)
{
    return bits_align(value->type->size, WORD);
}

/* Adds what the record holds of each argument that the format prints, and gives the format's entry. */
static String list_values(Lowering *l, Editor *e, String format, uint32_t id, IrValueArray *values)
{
    const IrValue *call = e->original;
    Text sizes = {.arena = &l->context->scratch}, entry = {.arena = &l->context->module};
    String rest = format;
    uint32_t count = 0;
    for (char letter; count + 1 < call->operand_count && (letter = take_conversion(&rest)); count++) {
        IrValue *argument = call->operands[count + 1];
        uint32_t first = values->count;
        if (letter == 's' && argument->type->kind == IR_TYPE_POINTER)
            add_string(l, e, values, argument);
        else
            ARRAY_PUSH(&l->context->scratch, *values, widen_to_words(e, argument, letter));
        text_unsigned(&sizes, (values->count - first) * size_in_record(ARRAY_LAST(*values)));
        text_char(&sizes, ':');
    }
    text_format(&entry, "%u:%u:", id, count);
    text_string(&entry, text_view(&sizes));
    put_escaped(&entry, format);
    return text_view(&entry);
}

static IrFunction *find_allocator(Context *c, IrModule *module, Location location)
{
    ARRAY_EACH (i, module->functions)
        if (string_equal(module->functions.items[i]->symbol.name, STRING(IR_PRINTF_ALLOCATOR)))
            return module->functions.items[i];
    IrFunction *function = ARENA_NEW(&c->module, IrFunction);
    function->symbol = (IrSymbol){
        .name = STRING(IR_PRINTF_ALLOCATOR), .location = location, .index = module->functions.count};
    function->module = module;
    function->arena = &c->module;
    function->result.type = ir_type_pointer(module, SPACE_GLOBAL);
    function->max_group_size = LIMIT_GROUP_SIZE;
    ARRAY_PUSH(&c->module, function->parameters, (IrParameter){module->i32});
    ARRAY_PUSH(&c->module, module->functions, function);
    return function;
}

static IrValue *allocate_record(Lowering *l, Editor *e, IrValueArray values)
{
    Location location = e->original->location;
    uint64_t size = 0;
    ARRAY_EACH (i, values)
        size += size_in_record(values.items[i]);
    if (size > MAX_RECORD_BYTES)
        diag_fail(l->context, DIAG_UNSUPPORTED, location, "printf's values may take at most %d bytes",
                  MAX_RECORD_BYTES);
    if (!l->allocator)
        l->allocator = find_allocator(l->context, l->module, location);
    IrValue *record = EDIT(CALL, ir_type_pointer(l->module, SPACE_GLOBAL), NUMBER(l->module->i32, size));
    record->callee = l->allocator;
    if (l->allocator->is_variadic || l->allocator->symbol.aliasee || !ir_call_fits(record))
        diag_fail(l->context, DIAG_INVALID, l->allocator->symbol.location,
                  "printf needs @" IR_PRINTF_ALLOCATOR " to be a function from i32 to ptr addrspace(1)");
    return record;
}

static void fill_record(Editor *e, IrValue *record, IrValueArray values)
{
    uint64_t offset = 0;
    ARRAY_EACH (i, values) {
        IrValue *place = EDIT(GETELEMENTPTR, record->type, record, NUMBER(e->module->i32, offset));
        place->memory.type = e->module->i8;
        IrValue *store = EDIT(STORE, e->module->void_type, values.items[i], place);
        store->memory.type = values.items[i]->type;
        store->memory.align = WORD;
        store->memory.scope = SCOPE_SYSTEM;
        offset += size_in_record(values.items[i]);
    }
}

/* The call gives 0, or -1 if the buffer is full. */
static void lower_call(Lowering *l, IrFunction *function, IrValue *call)
{
    IrModule *module = l->module;
    String format;
    if (!find_string(call->operands[0], &format))
        diag_fail(l->context, DIAG_UNSUPPORTED, call->location, "printf's format must be a constant string");
    Editor editor = edit_begin(function, call), *e = &editor;
    uint32_t id = module->printf_formats.count + 1;
    IrValueArray values = {0};
    ARRAY_PUSH(&l->context->scratch, values, NUMBER(module->i32, id));
    String entry = list_values(l, e, format, id, &values);
    ARRAY_PUSH(&l->context->module, module->printf_formats, entry);
    module->has_printf_formats = true;

    IrValue *record = allocate_record(l, e, values);
    IrValue *has_room = EDIT_COMPARE(IR_NE, record, NUMBER(record->type, 0));
    IrValue *result = EDIT(SELECT, module->i32, has_room, NUMBER(module->i32, 0), NUMBER(module->i32, -1));
    edit_branch(e, has_room, edit_new_block(e, "printf"), e->rest);
    fill_record(e, record, values);
    edit_finish(e, result);
}

static void lower_function(Lowering *l, IrFunction *function)
{
    IrValueArray calls = {0};
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (ir_is_opencl_printf(value))
                ARRAY_PUSH(&l->context->scratch, calls, value);
    /* From the last, so that each cut of a block moves only what follows the call. */
    for (uint32_t i = calls.count; i--;)
        lower_call(l, function, calls.items[i]);
    if (calls.count)
        ir_link_blocks(function);
}

void lower_printf(Context *c, ModulePlan *plan)
{
    IrModule *module = plan->module;
    bool is_declared = false;
    ARRAY_EACH (i, module->functions)
        is_declared |= ir_declares_opencl_printf(module->functions.items[i]);
    if (!is_declared)
        return;
    Lowering lowering = {c, module};
    ARRAY_EACH (i, module->functions)
        lower_function(&lowering, module->functions.items[i]);
}

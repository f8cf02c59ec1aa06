/* Storing the metadata that is obeyed: attachments, named metadata and module flags.
 * Nodes usually come last in a file, so each use is noted and waits for parser_apply_metadata. */
#include "frontend/text/parser.h"
#include "frontend/text/relocation.h"
#include "frontend/text/unsupported.h"

/* ---- Noting uses ---- */

static bool is_promise(const IrAnnotation *row)
{
    return row->field == IR_FIELD_RANGE || row->field == IR_FIELD_DEFINED || row->field == IR_FIELD_NONNULL ||
           row->field == IR_FIELD_ALIGNMENT || row->field == IR_FIELD_DEREFERENCEABLE;
}

/* LLVM ignores an attachment on the wrong kind of thing. */
static bool concerns(const Parser *p, const IrAnnotation *row, const MetadataUse *use)
{
    switch (row->field) {
    case IR_DROPPED: return false;
    case IR_FIELD_INSTRUCTION_FLAG:
    case IR_FIELD_EXCLUDED_SPACES:
    case IR_FIELD_ACCURACY: return use->instruction;
    case IR_FIELD_ABSOLUTE_ADDRESS: return use->global || use->function;
    default:
        if (is_promise(row))
            return use->instruction && p->keeps_promises;
        return use->function;
    }
}

void parse_attachment(Parser *p, MetadataUse use)
{
    Token kind = p->lexer.token;
    if (kind.kind != TOKEN_METADATA || !kind.text.length || kind.number != NO_NUMBER)
        lexer_fail_expected(&p->lexer, "a metadata attachment such as !dbg");
    lexer_next(&p->lexer);
    use.row = parser_find_annotation(p, IR_PLACE_ATTACHMENT, &kind);
    use.node = p->lexer.token.location;
    parser_skip_node(p);
    if (!use.row || !concerns(p, use.row, &use))
        return;
    if (use.row->field == IR_FIELD_INSTRUCTION_FLAG)
        use.instruction->flags |= use.row->argument;
    else
        ARRAY_PUSH(&p->c->module, p->metadata_uses, use);
}

void parser_note_named_metadata(Parser *p, const Token *name)
{
    const IrAnnotation *row = parser_find_annotation(p, IR_PLACE_NAMED, name);
    if (row && row->field != IR_DROPPED)
        ARRAY_PUSH(&p->c->module, p->metadata_uses, (MetadataUse){row, p->lexer.token.location});
}

/* ---- Instructions ---- */

static IrRange range_at(Parser *p, const Tuple *tuple, uint32_t index)
{
    Uint128 low = parser_number_member(p, tuple, index, IR_TYPE_INTEGER);
    return (IrRange){low, parser_number_member(p, tuple, index + 1, IR_TYPE_INTEGER)};
}

static bool range_holds(IrRange range, Uint128 number)
{
    return number - range.low < range.high - range.low;
}

static void store_excluded_spaces(Parser *p, const Tuple *tuple, IrValue *instruction)
{
    for (uint32_t i = 0; i < tuple->members.count; i += 2)
        if (range_holds(range_at(p, tuple, i), SPACE_PRIVATE))
            instruction->flags |= IR_NOT_PRIVATE;
}

static void store_accuracy(Parser *p, const Tuple *tuple, IrValue *instruction)
{
    enum { BITS_OF_2_5 = 0x40200000 };
    Uint128 ulps = parser_number_member(p, tuple, 0, IR_TYPE_FLOAT);
    instruction->flags |= IR_INEXACT;
    if (ulps >= BITS_OF_2_5 && ulps <= INT32_MAX)
        instruction->flags |= IR_RELAXED;
}

static void store_promise(Parser *p, const Tuple *tuple, IrValue *instruction)
{
    const IrPromise *promise = ir_promise_of(p->module, instruction);
    KeywordValue value = {0};
    if (tuple->row->field == IR_FIELD_RANGE && instruction->type->is_wide)
        return;
    if (tuple->row->field != IR_FIELD_RANGE) {
        if (tuple->members.count)
            value.number = (uint64_t)parser_number_member(p, tuple, 0, IR_TYPE_INTEGER);
        promise = parser_add_promise(p, promise, tuple->row, &value);
    } else if (!promise || !promise->ranges.count) { /* a second list would widen the first, not narrow it */
        for (uint32_t i = 0; i < tuple->members.count; i += 2) {
            value.range = range_at(p, tuple, i);
            promise = parser_add_promise(p, promise, tuple->row, &value);
        }
    }
    parser_set_promise(p, instruction, promise);
}

/* ---- Functions and variables ---- */

static void store_sizes(Parser *p, const Tuple *tuple, uint32_t sizes[3], uint32_t limit)
{
    if (tuple->members.count != 3)
        parser_fail_shape(p, tuple->row, tuple->location);
    for (uint32_t axis = 0; axis < 3; axis++)
        sizes[axis] = parser_integer_member(p, tuple, axis, limit);
}

/* The row's argument says which text of an IrSourceArgument this list holds. */
static void store_source_arguments(Parser *p, const Tuple *tuple, IrFunction *function)
{
    for (uint32_t i = 0; i < MIN(tuple->members.count, function->parameters.count); i++) {
        IrParameter *parameter = &function->parameters.items[i];
        if (!parameter->source)
            parameter->source = ARENA_NEW(&p->c->module, IrSourceArgument);
        String text = parser_string_member(p, tuple, i);
        memcpy((char *)parameter->source + tuple->row->argument, &text, sizeof text);
    }
}

/* The node is a range of addresses. */
static void store_absolute_address(Parser *p, const Tuple *tuple, IrGlobal *global)
{
    IrRange range = range_at(p, tuple, 0);
    if (!global || global->space != SPACE_LDS || tuple->members.count != 2 || range.high != range.low + 1 ||
        range.low > UINT32_MAX)
        diag_fail(p->c, DIAG_UNSUPPORTED, tuple->location,
                  "!absolute_symbol, unless it gives one address to a variable in LDS");
    global->absolute_address = (IrOptional){true, (uint32_t)range.low};
}

/* ---- The module ---- */

static void store_code_object_version(Parser *p, const Tuple *flag)
{
    uint32_t version = parser_integer_member(p, flag, 2, UINT32_MAX);
    Location location = flag->members.items[2];
    if (version != 400 && version != 500 && version != 600)
        diag_fail(p->c, DIAG_UNSUPPORTED, location,
                  "the code object version %u; the supported ones are 400, 500 and 600", version);
    p->module->code_object_version = version / 100;
    p->module->code_object_version_location = location;
}

/* A flag is a rule for linking, a name and a value. */
static void store_module_flag(Parser *p, Tuple flag)
{
    String name = parser_string_member(p, &flag, 1);
    Token token = {TOKEN_STRING, flag.members.items[1], name, lexer_head(name)};
    flag.row = parser_find_annotation(p, IR_PLACE_FLAG, &token);
    if (!flag.row)
        return;
    if (flag.row->field == IR_FIELD_CODE_OBJECT_VERSION)
        store_code_object_version(p, &flag);
    else if (flag.row->field == IR_FIELD_OPENMP)
        p->module->is_openmp = true;
    else if (flag.row->syntax == IR_SYNTAX_ZERO)
        parser_integer_member(p, &flag, 2, 0);
}

static void store_printf_format(Parser *p, const Tuple *node)
{
    if (!node->members.count)
        return;
    String format = parser_string_member(p, node, 0);
    ARRAY_PUSH(&p->c->module, p->module->printf_formats, format);
}

static void store_pal_registers(Parser *p, const Tuple *node)
{
    for (uint32_t i = 0; i < node->members.count - node->members.count % 2; i++) {
        uint32_t number = parser_integer_member(p, node, i, UINT32_MAX);
        ARRAY_PUSH(&p->c->module, p->module->pal.registers, number);
    }
}

/* Linking modules joins their lists. Where one node is wanted, LLVM reads the first. */
static void store_named_node(Parser *p, const Tuple *node)
{
    IrModule *module = p->module;
    switch (node->row->field) {
    case IR_FIELD_MODULE_FLAGS: store_module_flag(p, *node); break;
    case IR_FIELD_PRINTF_FORMATS: store_printf_format(p, node); break;
    case IR_FIELD_OPENCL_VERSION:
        if (module->opencl_version[0] || node->members.count < 2)
            break;
        module->opencl_version[0] = parser_integer_member(p, node, 0, UINT32_MAX);
        module->opencl_version[1] = parser_integer_member(p, node, 1, UINT32_MAX);
        break;
    case IR_FIELD_PAL_MESSAGE_PACK:
        module->pal.location = node->location;
        if (!module->pal.message_pack.length && node->members.count)
            module->pal.message_pack = parser_string_member(p, node, 0);
        break;
    case IR_FIELD_PAL_REGISTERS:
        module->pal.location = node->location;
        if (!module->pal.registers.count)
            store_pal_registers(p, node);
        break;
    default: parser_fail_row(p, node->row);
    }
}

static void store_named_metadata(Parser *p, const Tuple *list)
{
    if (list->row->field == IR_FIELD_PRINTF_FORMATS)
        p->module->has_printf_formats = true;
    ARRAY_EACH (i, list->members) {
        Tuple node = parser_tuple_member(p, list, i);
        store_named_node(p, &node);
    }
}

static void store_attachment(Parser *p, const MetadataUse *use, const Tuple *tuple)
{
    IrFunction *function = use->function;
    switch (use->row->field) {
    case IR_FIELD_EXCLUDED_SPACES: store_excluded_spaces(p, tuple, use->instruction); break;
    case IR_FIELD_RELOCATION: parser_name_relocation(p, tuple, use->instruction); break;
    case IR_FIELD_REGISTER: parser_name_register(p, tuple, use->instruction); break;
    case IR_FIELD_ACCURACY: store_accuracy(p, tuple, use->instruction); break;
    case IR_FIELD_REQUIRED_GROUP_SIZE:
        store_sizes(p, tuple, function->required_group_size, LIMIT_GROUP_SIZE);
        break;
    case IR_FIELD_GROUP_SIZE_HINT: store_sizes(p, tuple, function->group_size_hint, UINT32_MAX); break;
    case IR_FIELD_VECTOR_TYPE_HINT:
        function->vector_type_hint = parser_type_of_member(p, tuple, 0);
        function->vector_type_hint_is_signed = parser_integer_member(p, tuple, 1, UINT32_MAX);
        break;
    case IR_FIELD_SOURCE_ARGUMENTS: store_source_arguments(p, tuple, function); break;
    case IR_FIELD_ABSOLUTE_ADDRESS: store_absolute_address(p, tuple, use->global); break;
    default: store_promise(p, tuple, use->instruction);
    }
}

void parser_apply_metadata(Parser *p)
{
    ARRAY_EACH (i, p->metadata_uses) {
        const MetadataUse *use = &p->metadata_uses.items[i];
        Tuple tuple = parser_read_tuple(p, use->row, use->node);
        if (use->row->place == IR_PLACE_NAMED)
            store_named_metadata(p, &tuple);
        else
            store_attachment(p, use, &tuple);
    }
    p->metadata_uses.count = 0;
    arena_reset(&p->c->scratch);
}

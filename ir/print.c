/* Printing IR as LLVM's text. Intrinsics get no declarations and no type suffixes: parsers supply both. */
#include "ir/annotation.h"
#include "ir/intrinsic.h"
#include "ir/passes.h"
#include "ir/print_annotations.h"
#include "ir/spelling.h"
#include "support/names.h"

#define NAMED UINT32_MAX

/* What a value or block is printed as: a number, or NAMED for its own name. */
typedef struct {
    Text *out;
    const IrModule *module;
    uint32_t *value_numbers, *block_numbers;
    NameTable *taken;
    uint32_t next_number;
} Printer;

/* ---- Names ---- */

void ir_print_quoted(Text *out, String text)
{
    text_char(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            text_format(out, "\\%02X", byte);
        else
            text_char(out, (char)byte);
    }
    text_char(out, '"');
}

static void print_name(Text *out, const char *sigil, String name)
{
    bool is_plain = true;
    for (size_t i = 0; i < name.length; i++) {
        char byte = name.bytes[i];
        is_plain &= ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_' || byte == '.' ||
                    (i && byte >= '0' && byte <= '9');
    }
    text_put(out, sigil);
    (is_plain ? text_string : ir_print_quoted)(out, name);
}

/* A name is kept unless it is taken, and a number unless it is out of order, which LLVM forbids. */
static uint32_t choose_number(Printer *p, String name)
{
    uint32_t number = 0;
    size_t digits = 0;
    for (; digits < name.length && name.bytes[digits] >= '0' && name.bytes[digits] <= '9'; digits++)
        number = digits < 9 ? number * 10 + (uint32_t)(name.bytes[digits] - '0') : 0;
    if (digits == name.length) {
        p->next_number = MAX(p->next_number, number);
    } else if (!names_find(p->taken, name)) {
        names_add(p->out->arena, &p->taken, name, p);
        return NAMED;
    }
    return p->next_number++;
}

static void choose_numbers(Printer *p, const IrFunction *function)
{
    p->value_numbers = ARENA_ARRAY(p->out->arena, uint32_t, function->value_count);
    p->block_numbers = ARENA_ARRAY(p->out->arena, uint32_t, function->blocks.count);
    ARRAY_EACH (i, function->parameters) {
        const IrValue *argument = function->parameters.items[i].value;
        p->value_numbers[argument->id] = choose_number(p, argument->name);
    }
    ARRAY_EACH (i, function->blocks) {
        p->block_numbers[function->blocks.items[i]->id] = choose_number(p, function->blocks.items[i]->name);
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (value->type->kind != IR_TYPE_VOID)
                p->value_numbers[value->id] = choose_number(p, value->name);
    }
}

static void print_local(Text *out, const char *sigil, String name, uint32_t number)
{
    if (number == NAMED)
        print_name(out, sigil, name);
    else
        text_format(out, "%s%u", sigil, number);
}

static void print_block_name(const Printer *p, const char *before, const IrBlock *block)
{
    print_local(p->out, before, block->name, p->block_numbers[block->id]);
}

/* ---- Operands ---- */

static void print_type(Text *out, const char *before, const IrType *type)
{
    text_put(out, before);
    ir_print_type(out, type);
}

/* With integers, since the host's conversion would quiet a NaN, and may be set to flush a denormal. */
static uint64_t widen_float(uint32_t bits)
{
    uint64_t sign = (uint64_t)(bits >> 31) << 63, fraction = bits & 0x7fffff;
    int exponent = (int)(bits >> 23 & 0xff);
    if (exponent == 0xff)
        return sign | UINT64_C(0x7ff) << 52 | fraction << 29;
    if (exponent == 0 && fraction == 0)
        return sign;
    if (exponent == 0) {
        int shift = 24 - (int)bits_length(fraction);
        fraction = fraction << shift & 0x7fffff;
        exponent = 1 - shift;
    }
    return sign | (uint64_t)(exponent - 127 + 1023) << 52 | fraction << 29;
}

/* False unless a double's magnitude is a whole number of quarters, and fewer than 10^9 of them. */
static bool count_quarters(uint64_t bits, uint32_t *quarters)
{
    int fraction_bits = 1023 + 52 - 2 - (int)(bits >> 52 & 0x7ff);
    uint64_t significand = UINT64_C(1) << 52 | (bits & bits_low_mask(52));
    *quarters = 0;
    if (fraction_bits < 0 || fraction_bits > 52)
        return bits << 1 == 0;
    if (significand & bits_low_mask((unsigned)fraction_bits) || significand >> fraction_bits >= 1000000000)
        return false;
    *quarters = (uint32_t)(significand >> fraction_bits);
    return true;
}

/* Round numbers in decimal; the rest as the bits of a double, which is exact. */
static void print_float(Text *out, const IrType *type, uint64_t bits)
{
    static const char fractions[][4] = {"0", "25", "5", "75"};
    if (type->kind == IR_TYPE_FLOAT)
        bits = widen_float((uint32_t)bits);
    uint32_t quarters;
    if (count_quarters(bits, &quarters))
        text_format(out, "%s%u.%s", bits >> 63 ? "-" : "", quarters / 4, fractions[quarters % 4]);
    else
        text_format(out, "0x%016llX", (unsigned long long)bits);
}

void ir_print_scalar(Text *out, const IrType *type, Uint128 bits)
{
    if (type->kind == IR_TYPE_POINTER)
        text_put(out, "null");
    else if (type->bits == 1)
        text_put(out, bits ? "true" : "false");
    else if (type->kind == IR_TYPE_INTEGER && bits >> 63 && type->bits > 64)
        text_format(out, "u0x%llX%016llX", (unsigned long long)(bits >> 64), (unsigned long long)bits);
    else if (type->kind == IR_TYPE_INTEGER)
        text_signed(out, bits_sign_extend((uint64_t)bits, MIN(type->bits, 64)));
    else if (type->bits == 16)
        text_format(out, "0x%c%04X", type->kind == IR_TYPE_HALF ? 'H' : 'R', (unsigned)bits);
    else
        print_float(out, type, (uint64_t)bits);
}

static void print_flags(Text *out, const IrValue *value)
{
    for (unsigned bit = 0; bit < IR_WORD_FLAG_COUNT; bit++) {
        bool is_nusw = value->op == IR_GETELEMENTPTR && 1U << bit == IR_NSW;
        if ((value->flags >> bit & 1) && !(is_nusw && (value->flags & IR_INBOUNDS)))
            text_format(out, " %s", is_nusw ? "nusw" : ir_flag_words[bit]);
    }
}

static void print_value(const Printer *p, const char *before, const IrValue *value);

static void print_typed(const Printer *p, const char *before, const IrValue *value)
{
    print_type(p->out, before, value->type);
    print_value(p, " ", value);
}

/* Each with its type, and with what else an instruction and a constant expression have in common. */
static void print_operands(const Printer *p, const char *before, const IrValue *value)
{
    if (value->op == IR_GETELEMENTPTR || value->op == IR_LOAD) {
        print_type(p->out, before, value->memory.type);
        before = ", ";
    }
    for (uint32_t i = 0; i < value->operand_count; i++)
        print_typed(p, i ? ", " : before, value->operands[i]);
    if (ir_is_cast(value->op))
        print_type(p->out, " to ", value->type);
}

static void print_value(const Printer *p, const char *before, const IrValue *value)
{
    static const char brackets[][2][4] = {{"<", ">"}, {"[", "]"}, {"{ ", " }"}, {"<{ ", " }>"}};
    Text *out = p->out;
    text_put(out, before);
    if (!ir_is_constant(value)) {
        print_local(out, "%", value->name, p->value_numbers[value->id]);
        return;
    }
    switch (value->op) {
    case IR_CONSTANT: ir_print_scalar(out, value->type, value->bits); break;
    case IR_ZERO: text_put(out, "zeroinitializer"); break;
    case IR_UNDEF: text_put(out, "undef"); break;
    case IR_POISON: text_put(out, "poison"); break;
    case IR_GLOBAL: print_name(out, "@", value->global->symbol.name); break;
    case IR_BYTES:
        text_char(out, 'c');
        ir_print_quoted(out, value->bytes);
        break;
    case IR_AGGREGATE:
        print_operands(p, brackets[value->type->kind - IR_TYPE_VECTOR + value->type->packed][0], value);
        text_put(out, brackets[value->type->kind - IR_TYPE_VECTOR + value->type->packed][1]);
        break;
    default:
        text_put(out, ir_opcode_words[value->op]);
        print_flags(out, value);
        print_operands(p, " (", value);
        text_char(out, ')');
    }
}

/* ---- Instructions ---- */

static void print_callee(Text *out, const IrFunction *function)
{
    if (function->convention != CONVENTION_C)
        text_format(out, " %s", ir_convention_words[function->convention]);
    ir_print_parameter_attributes(out, &function->result);
    print_type(out, " ", function->result.type);
    print_name(out, " @", function->symbol.name);
}

static void print_call(const Printer *p, const IrValue *call)
{
    if (call->op == IR_CALL) {
        print_callee(p->out, call->callee);
    } else {
        print_type(p->out, " ", call->type);
        text_put(p->out, " @");
        ir_print_intrinsic_name(p->out, call);
    }
    text_char(p->out, '(');
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const IrType *type = call->operands[i]->type;
        print_type(p->out, i ? ", " : "", type);
        if (call->op == IR_CALL)
            ir_print_parameter_attributes(p->out, &call->callee->parameters.items[i]);
        else if (ir_is_memory_intrinsic(call) && type->kind == IR_TYPE_POINTER)
            text_format(p->out, " align %u", call->memory.align);
        print_value(p, " ", call->operands[i]);
    }
    text_char(p->out, ')');
}

static void print_access(const Printer *p, const IrValue *value)
{
    Text *out = p->out;
    text_put(out, value->op <= IR_STORE && value->memory.ordering ? " atomic" : "");
    text_put(out, value->flags & IR_WEAK ? " weak" : "");
    text_put(out, value->flags & IR_VOLATILE ? " volatile" : "");
    if (value->op == IR_ATOMICRMW)
        text_format(out, " %s", ir_atomic_words[value->detail]);
    print_operands(p, " ", value);
    if (value->memory.ordering && value->memory.scope != SCOPE_SYSTEM)
        text_format(out, " syncscope(\"%s\")", ir_annotation_name(IR_FIELD_SCOPE, value->memory.scope));
    if (value->memory.ordering)
        text_format(out, " %s", ir_ordering_words[value->memory.ordering]);
    if (value->op == IR_CMPXCHG)
        text_format(out, " %s", ir_ordering_words[value->memory.failure_ordering]);
    if (value->op != IR_FENCE)
        text_format(out, ", align %u", value->memory.align);
}

/* LLVM wants an entry for each edge. */
static void print_phi(const Printer *p, const IrValue *phi)
{
    const char *before = " [ ";
    print_type(p->out, " ", phi->type);
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        for (uint32_t edge = 0; edge < ir_successor_count(phi->blocks[i]); edge++) {
            if (phi->blocks[i]->last->blocks[edge] != phi->block)
                continue;
            print_value(p, before, phi->operands[i]);
            print_block_name(p, ", %", phi->blocks[i]);
            text_put(p->out, " ]");
            before = ", [ ";
        }
    }
}

static void print_switch(const Printer *p, const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++) {
        print_typed(p, i ? "    " : " ", value->operands[i]);
        print_block_name(p, ", label %", value->blocks[i]);
        text_put(p->out, i ? "\n" : " [\n");
    }
    text_put(p->out, "  ]");
}

static void print_indices(Text *out, const IrValue *value)
{
    bool is_mask = value->op == IR_SHUFFLEVECTOR;
    if (is_mask)
        text_format(out, ", <%u x i32> <", value->indices.count);
    for (uint32_t i = 0; i < value->indices.count; i++) {
        text_put(out, !is_mask ? ", " : i ? ", i32 " : "i32 ");
        if (value->indices.items[i] == IR_POISON_INDEX)
            text_put(out, "poison");
        else
            text_unsigned(out, value->indices.items[i]);
    }
    text_put(out, is_mask ? ">" : "");
}

static void print_after_opcode(const Printer *p, const IrValue *value)
{
    Text *out = p->out;
    if (value->op == IR_ICMP || value->op == IR_FCMP)
        text_format(
            out, " %s",
            (value->op == IR_ICMP ? ir_integer_predicate_words : ir_float_predicate_words)[value->detail]);
    if (ir_is_binary(value->op) || value->op == IR_ICMP || value->op == IR_FCMP) {
        print_typed(p, " ", value->operands[0]);
        print_value(p, ", ", value->operands[1]);
    } else if (value->op == IR_ALLOCA) {
        print_type(out, " ", value->memory.type);
        text_format(out, ", align %u%s", value->memory.align, value->type->space ? ", addrspace(5)" : "");
    } else if (value->op >= IR_LOAD && value->op <= IR_FENCE) {
        print_access(p, value);
    } else if (value->op == IR_CALL || value->op == IR_INTRINSIC) {
        print_call(p, value);
    } else if (value->op == IR_PHI) {
        print_phi(p, value);
    } else if (value->op == IR_SWITCH) {
        print_switch(p, value);
    } else {
        print_operands(p, " ", value);
        if (value->op >= IR_SHUFFLEVECTOR && value->op <= IR_INSERTVALUE)
            print_indices(out, value);
        for (uint32_t i = 0; value->op == IR_BR && i <= value->operand_count; i++)
            print_block_name(p, value->operand_count ? ", label %" : " label %", value->blocks[i]);
        text_put(out, value->op == IR_RET && !value->operand_count ? " void" : "");
    }
}

static void print_instruction(const Printer *p, const IrValue *value)
{
    Text *out = p->out;
    text_put(out, "  ");
    if (value->type->kind != IR_TYPE_VOID) {
        print_value(p, "", value);
        text_put(out, " = ");
    }
    text_put(out, ir_opcode_words[value->op == IR_INTRINSIC ? IR_CALL : value->op]);
    print_flags(out, value);
    print_after_opcode(p, value);
    ir_print_instruction_attachments(out, p->module, value);
    text_char(out, '\n');
}

/* ---- Functions and modules ---- */

void ir_print_function(Text *out, const IrFunction *function)
{
    Printer p = {out, function->module};
    bool has_body = function->blocks.count;
    if (has_body)
        choose_numbers(&p, function);
    text_put(out, has_body ? "define" : "declare");
    ir_print_linkage(out, &function->symbol, has_body);
    print_callee(out, function);
    text_char(out, '(');
    ARRAY_EACH (i, function->parameters) {
        print_type(out, i ? ", " : "", function->parameters.items[i].type);
        ir_print_parameter_attributes(out, &function->parameters.items[i]);
        if (has_body)
            print_value(&p, " ", function->parameters.items[i].value);
    }
    text_char(out, ')');
    ir_print_function_annotations(out, function);
    text_put(out, has_body ? " {\n" : "\n");
    ARRAY_EACH (i, function->blocks) {
        print_block_name(&p, "", function->blocks.items[i]);
        text_put(out, ":\n");
        IR_EACH_VALUE (value, function->blocks.items[i])
            print_instruction(&p, value);
    }
    text_put(out, has_body ? "}\n" : "");
}

static void print_global(Text *out, const IrGlobal *global)
{
    print_name(out, "@", global->symbol.name);
    text_put(out, global->initializer || global->symbol.linkage == LINKAGE_WEAK ? " =" : " = external");
    ir_print_linkage(out, &global->symbol, global->initializer);
    text_format(out, " addrspace(%u)", (unsigned)global->space);
    text_put(out, global->is_externally_initialized ? " externally_initialized" : "");
    print_type(out, global->is_constant ? " constant " : " global ", global->type);
    if (global->initializer)
        print_value(&(Printer){out}, " ", global->initializer);
    ir_print_variable_suffixes(out, global);
    text_char(out, '\n');
}

static void print_kept_symbols(Text *out, const IrModule *module)
{
    Text list = {.arena = out->arena};
    uint32_t count = 0;
    ARRAY_EACH (i, module->functions)
        if (module->functions.items[i]->is_kept)
            print_name(&list, count++ ? ", ptr @" : "ptr @", module->functions.items[i]->symbol.name);
    ARRAY_EACH (i, module->globals) {
        const IrGlobal *global = module->globals.items[i];
        if (!global->is_kept)
            continue;
        text_put(&list, count++ ? ", ptr " : "ptr ");
        if (global->space != SPACE_FLAT)
            text_format(&list, "addrspacecast (ptr addrspace(%u) ", (unsigned)global->space);
        print_name(&list, "@", global->symbol.name);
        text_put(&list, global->space != SPACE_FLAT ? " to ptr)" : "");
    }
    if (count)
        text_format(out, "@llvm.used = appending global [%u x ptr] [%s], section \"llvm.metadata\"\n", count,
                    text_terminated(&list));
}

void ir_print_module(Text *out, const IrModule *module)
{
    size_t start = out->length;
    if (module->triple.length) {
        text_put(out, "target triple = ");
        ir_print_quoted(out, module->triple);
        text_char(out, '\n');
    }
    ARRAY_EACH (i, module->globals)
        print_global(out, module->globals.items[i]);
    print_kept_symbols(out, module);
    ARRAY_EACH (i, module->functions) {
        text_put(out, out->length > start ? "\n" : "");
        ir_print_function(out, module->functions.items[i]);
    }
    ir_print_named_metadata(out, module);
}

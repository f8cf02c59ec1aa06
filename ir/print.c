/* Printing IR as LLVM's text. Intrinsics get no declarations and no type suffixes: parsers supply both. */
#include "ir/annotation.h"
#include "ir/assembly.h"
#include "ir/calls.h"
#include "ir/expanded.h"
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
    uint32_t *value_numbers;
    uint32_t *block_numbers;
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
    if (is_plain)
        text_string(out, name);
    else
        ir_print_quoted(out, name);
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

static void print_enclosed(const Printer *p, const char *opening, const IrValue *value, const char *closing)
{
    print_operands(p, opening, value);
    text_put(p->out, closing);
}

static void print_aggregate(const Printer *p, const IrValue *value)
{
    if (value->type->kind == IR_TYPE_VECTOR)
        print_enclosed(p, "<", value, ">");
    else if (value->type->kind == IR_TYPE_ARRAY)
        print_enclosed(p, "[", value, "]");
    else if (value->type->packed)
        print_enclosed(p, "<{ ", value, " }>");
    else
        print_enclosed(p, "{ ", value, " }");
}

static void print_wide_constant(Text *out, const IrValue *value)
{
    text_put(out, "u0x");
    for (uint64_t i = value->type->scalar_count; i-- > 0;)
        text_format(out, "%08X", value->words[i]);
}

static void print_value(const Printer *p, const char *before, const IrValue *value)
{
    Text *out = p->out;
    text_put(out, before);
    if (!ir_is_constant(value)) {
        print_local(out, "%", value->name, p->value_numbers[value->id]);
        return;
    }
    switch (value->op) {
    case IR_CONSTANT: ir_print_scalar(out, value->type, value->bits); break;
    case IR_WIDE_CONSTANT: print_wide_constant(out, value); break;
    case IR_ZERO: text_put(out, "zeroinitializer"); break;
    case IR_UNDEF: text_put(out, "undef"); break;
    case IR_POISON: text_put(out, "poison"); break;
    case IR_GLOBAL: print_name(out, "@", value->global->symbol.name); break;
    case IR_FUNCTION: print_name(out, "@", value->callee->symbol.name); break;
    case IR_BYTES:
        text_char(out, 'c');
        ir_print_quoted(out, value->bytes);
        break;
    case IR_AGGREGATE: print_aggregate(p, value); break;
    default:
        text_put(out, ir_opcode_words[value->op]);
        print_flags(out, value);
        print_enclosed(p, " (", value, ")");
    }
}

/* ---- Instructions ---- */

/* `space` is that of the pointer by which it is called. */
static void print_result(Text *out, const IrFunction *function, AddressSpace space)
{
    if (function->convention != CONVENTION_C)
        text_format(out, " %s", ir_convention_words[function->convention]);
    ir_print_parameter_attributes(out, &function->result);
    if (space != SPACE_FLAT)
        text_format(out, " addrspace(%u)", (unsigned)space);
    print_type(out, " ", function->result.type);
}

/* The parameters of a function type. */
static void print_parameter_types(Text *out, const IrFunction *function, uint32_t count)
{
    text_put(out, " (");
    for (uint32_t i = 0; i < count; i++)
        print_type(out, i ? ", " : "", function->parameters.items[i].type);
    if (function->is_variadic)
        text_put(out, count ? ", ..." : "...");
    text_char(out, ')');
}

static void print_callee(const Printer *p, const IrValue *call)
{
    const IrFunction *callee = call->callee;
    print_result(p->out, callee, callee->is_indirect ? ir_called_pointer(call)->type->space : SPACE_FLAT);
    if (callee->is_variadic)
        print_parameter_types(p->out, callee, callee->fixed_count);
    if (callee->is_indirect)
        print_value(p, " ", ir_called_pointer(call));
    else
        print_name(p->out, " @", callee->symbol.name);
}

static void print_call(const Printer *p, const IrValue *call)
{
    if (call->op == IR_CALL) {
        print_callee(p, call);
    } else if (ir_is_assembly(call)) {
        print_type(p->out, " ", call->type);
        text_char(p->out, ' ');
        ir_print_assembly(p->out, call->assembly);
    } else {
        print_type(p->out, " ", call->type);
        text_put(p->out, " @");
        ir_print_intrinsic_name(p->out, call);
    }
    text_char(p->out, '(');
    if (call->op == IR_INTRINSIC && call->intrinsic == IR_amdgcn_reloc_constant &&
        call->operands[0]->op == IR_GLOBAL) {
        text_put(p->out, "metadata !{!");
        ir_print_quoted(p->out, call->operands[0]->global->symbol.name);
        text_put(p->out, "})");
        return;
    }
    for (uint32_t i = 0; i < ir_argument_count(call); i++) {
        const IrType *type = call->operands[i]->type;
        print_type(p->out, i ? ", " : "", type);
        if (call->op == IR_CALL)
            ir_print_parameter_attributes(p->out, &call->callee->parameters.items[i]);
        else if ((ir_is_memory_intrinsic(call) || ir_keeps_alignment(call)) &&
                 ir_type_scalar(type)->kind == IR_TYPE_POINTER)
            text_format(p->out, " align %u", call->memory.align);
        print_value(p, " ", call->operands[i]);
    }
    if (call->op == IR_INTRINSIC && call->intrinsic == IR_fptrunc_round)
        text_format(p->out, ", metadata !\"%s\"", ir_rounding_names[call->detail]);
    text_char(p->out, ')');
    /* A call that declines more than its callee has a declaration of its own, which is not printed. */
    if (call->op == IR_CALL && !ir_is_defined(call->callee))
        ir_print_declined_inputs(p->out, call->callee);
    if (call->op == IR_CALL && call->callee->is_no_builtin)
        text_put(p->out, " nobuiltin");
}

static void print_access(const Printer *p, const IrValue *value)
{
    Text *out = p->out;
    if ((value->op == IR_LOAD || value->op == IR_STORE) && value->memory.ordering)
        text_put(out, " atomic");
    if (value->flags & IR_WEAK)
        text_put(out, " weak");
    if (value->flags & IR_VOLATILE)
        text_put(out, " volatile");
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

static void print_shuffle_mask(Text *out, const IrValue *shuffle)
{
    text_format(out, ", <%u x i32> <", shuffle->indices.count);
    for (uint32_t i = 0; i < shuffle->indices.count; i++) {
        text_put(out, i ? ", i32 " : "i32 ");
        if (shuffle->indices.items[i] == IR_POISON_INDEX)
            text_put(out, "poison");
        else
            text_unsigned(out, shuffle->indices.items[i]);
    }
    text_char(out, '>');
}

static void print_branch(const Printer *p, const IrValue *branch)
{
    if (!branch->operand_count) {
        print_block_name(p, " label %", branch->blocks[0]);
        return;
    }
    print_typed(p, " ", branch->operands[0]);
    print_block_name(p, ", label %", branch->blocks[0]);
    print_block_name(p, ", label %", branch->blocks[1]);
}

/* Two operands that share one type. */
static void print_pair(const Printer *p, const IrValue *value)
{
    print_typed(p, " ", value->operands[0]);
    print_value(p, ", ", value->operands[1]);
}

static void print_after_opcode(const Printer *p, const IrValue *value)
{
    Text *out = p->out;
    switch (value->op) {
    case IR_ICMP:
        text_format(out, " %s", ir_integer_predicate_words[value->detail]);
        print_pair(p, value);
        break;
    case IR_FCMP:
        text_format(out, " %s", ir_float_predicate_words[value->detail]);
        print_pair(p, value);
        break;
    case IR_SHUFFLEVECTOR:
        print_operands(p, " ", value);
        print_shuffle_mask(out, value);
        break;
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE:
        print_operands(p, " ", value);
        for (uint32_t i = 0; i < value->indices.count; i++)
            text_format(out, ", %u", value->indices.items[i]);
        break;
    case IR_VA_ARG:
        print_operands(p, " ", value);
        print_type(out, ", ", value->type);
        break;
    case IR_DYNAMIC_ALLOCA:
    case IR_ALLOCA:
        print_type(out, " ", value->memory.type);
        print_operands(p, ", ", value);
        text_format(out, ", align %u%s", value->memory.align, value->type->space ? ", addrspace(5)" : "");
        break;
    case IR_CALL:
    case IR_INTRINSIC: print_call(p, value); break;
    case IR_PHI: print_phi(p, value); break;
    case IR_BR: print_branch(p, value); break;
    case IR_SWITCH: print_switch(p, value); break;
    default:
        if (ir_is_binary(value->op))
            print_pair(p, value);
        else if (ir_has_ordering(value->op))
            print_access(p, value);
        else if (value->op == IR_RET && !value->operand_count)
            text_put(out, " void");
        else
            print_operands(p, " ", value);
    }
}

/* A waterfall loop compares two whole values bit by bit. LLVM says that with a cast of each to an integer. */
static bool needs_casts(const IrValue *value)
{
    if (value->op != IR_ICMP || value->type->kind != IR_TYPE_INTEGER)
        return false;
    const IrType *type = value->operands[0]->type;
    return type->kind != IR_TYPE_INTEGER && !ir_type_is_aggregate(type) &&
           ir_type_scalar(type)->kind != IR_TYPE_POINTER;
}

static void print_whole_compare(const Printer *p, const IrValue *compare)
{
    unsigned bits = compare->operands[0]->type->bits;
    for (unsigned i = 0; i < 2; i++) {
        text_format(p->out, "  %%whole.%u.%u = bitcast", compare->id, i);
        print_typed(p, " ", compare->operands[i]);
        text_format(p->out, " to i%u\n", bits);
    }
    print_value(p, "  ", compare);
    text_format(p->out, " = icmp eq i%u %%whole.%u.0, %%whole.%u.1\n", bits, compare->id, compare->id);
}

static void print_instruction(const Printer *p, const IrValue *value)
{
    if (needs_casts(value)) {
        print_whole_compare(p, value);
        return;
    }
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
    print_result(out, function, SPACE_FLAT);
    print_name(out, " @", function->symbol.name);
    text_char(out, '(');
    ARRAY_EACH (i, function->parameters) {
        print_type(out, i ? ", " : "", function->parameters.items[i].type);
        ir_print_parameter_attributes(out, &function->parameters.items[i]);
        if (has_body)
            print_value(&p, " ", function->parameters.items[i].value);
    }
    if (function->is_variadic)
        text_put(out, function->parameters.count ? ", ..." : "...");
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

/* `function` is NULL for the alias of a variable, which has that `type`. */
static void print_alias(Text *out, const IrSymbol *alias, const IrType *type, const IrFunction *function)
{
    print_name(out, "@", alias->name);
    text_put(out, " =");
    ir_print_linkage(out, alias, true);
    print_type(out, " alias ", type);
    if (function)
        print_parameter_types(out, function, function->parameters.count);
    if (ir_is_operation(alias->aliasee->op)) /* an expression has no type before it */
        print_value(&(Printer){out}, ", ", alias->aliasee);
    else
        print_typed(&(Printer){out}, ", ", alias->aliasee);
    text_char(out, '\n');
}

static void print_constructors(Text *out, const char *name, IrConstructorArray list)
{
    if (!list.count)
        return;
    const IrType *pointer = list.items[0].function->type;
    Text entry = {.arena = out->arena};
    print_type(&entry, "{ i32, ", pointer);
    text_put(&entry, ", ptr }");
    const char *type = text_terminated(&entry);
    text_format(out, "@%s = appending addrspace(1) global [%u x %s] [", name, list.count, type);
    ARRAY_EACH (i, list) {
        text_format(out, "%s%s { i32 %u", i ? ", " : "", type, list.items[i].priority);
        print_typed(&(Printer){out}, ", ", list.items[i].function);
        text_put(out, ", ptr null }");
    }
    text_put(out, "]\n");
}

static void print_global(Text *out, const IrGlobal *global)
{
    if (global->symbol.aliasee) {
        print_alias(out, &global->symbol, global->type, NULL);
        return;
    }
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

static bool masks_short_pointer(const IrFunction *function)
{
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (value->op == IR_INTRINSIC && value->intrinsic == IR_ptrmask &&
                ir_type_scalar(value->operands[1]->type)->bits != 64)
                return true;
    return false;
}

/* LLVM takes an !absolute_symbol or a ptrmask only if the data layout gives the pointer its size. */
static void print_layout_if_needed(Text *out, const IrModule *module)
{
    bool is_needed = false;
    ARRAY_EACH (i, module->globals)
        is_needed |= module->globals.items[i]->absolute_address.is_given;
    ARRAY_EACH (i, module->functions)
        is_needed |= masks_short_pointer(module->functions.items[i]);
    if (is_needed)
        text_put(out,
                 "target datalayout = \"e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-"
                 "p7:160:256:256:32-p8:128:128-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-"
                 "v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9\"\n");
}

void ir_print_module(Text *out, const IrModule *module)
{
    size_t start = out->length;
    print_layout_if_needed(out, module);
    if (module->triple.length) {
        text_put(out, "target triple = ");
        ir_print_quoted(out, module->triple);
        text_char(out, '\n');
    }
    ARRAY_EACH (i, module->globals)
        print_global(out, module->globals.items[i]);
    print_kept_symbols(out, module);
    print_constructors(out, "llvm.global_ctors", module->constructors);
    print_constructors(out, "llvm.global_dtors", module->destructors);
    ARRAY_EACH (i, module->functions) {
        const IrFunction *function = module->functions.items[i];
        if (function == module->any_callee)
            continue;
        text_put(out, out->length > start ? "\n" : "");
        if (function->symbol.aliasee)
            print_alias(out, &function->symbol, function->result.type, function);
        else
            ir_print_function(out, function);
    }
    ir_print_named_metadata(out, module);
}

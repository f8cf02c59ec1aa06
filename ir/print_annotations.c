/* Printing the annotations that the IR keeps, so that the parser reads the same fields back.
 * Their names come from ir/annotations.def. */
#include "ir/print_annotations.h"

#include "ir/annotation.h"
#include "ir/limits.h"
#include "ir/spelling.h"

static uint32_t take_lowest_bit(uint32_t *bits)
{
    uint32_t lowest = *bits & -*bits;
    *bits -= lowest;
    return lowest;
}

/* ---- Symbols ---- */

static IrLinkage weak_linkage(const IrSymbol *symbol, bool is_defined)
{
    if (!is_defined)
        return IR_LINKAGE_EXTERN_WEAK;
    if (symbol->is_discardable)
        return symbol->is_odr ? IR_LINKAGE_LINKONCE_ODR : IR_LINKAGE_LINKONCE;
    return symbol->is_odr ? IR_LINKAGE_WEAK_ODR : IR_LINKAGE_WEAK;
}

void ir_print_linkage(Text *out, const IrSymbol *symbol, bool is_defined)
{
    if (symbol->linkage == LINKAGE_INTERNAL && is_defined)
        text_put(out, " internal");
    else if (symbol->linkage == LINKAGE_WEAK)
        text_format(out, " %s", ir_annotation_name(IR_FIELD_LINKAGE, weak_linkage(symbol, is_defined)));
    bool is_weak_reference = symbol->linkage == LINKAGE_WEAK && !is_defined;
    bool implies_local = symbol->linkage == LINKAGE_INTERNAL ||
                         (symbol->visibility != VISIBILITY_DEFAULT && !is_weak_reference);
    if (symbol->dso_local && !implies_local)
        text_put(out, " dso_local");
    if (symbol->visibility != VISIBILITY_DEFAULT)
        text_format(out, " %s", ir_annotation_name(IR_FIELD_VISIBILITY, symbol->visibility));
}

static void print_section(Text *out, const char *before, const IrSymbol *symbol)
{
    if (!symbol->section.length)
        return;
    text_format(out, "%ssection ", before);
    ir_print_quoted(out, symbol->section);
}

void ir_print_variable_suffixes(Text *out, const IrGlobal *global)
{
    print_section(out, ", ", &global->symbol);
    text_format(out, ", align %u", global->align);
    uint32_t address = global->absolute_address.value;
    if (global->absolute_address.is_given)
        text_format(out, ", !absolute_symbol !{i32 %u, i32 %u}", address, address + 1);
}

/* ---- Parameters and instructions ---- */

static void print_bound(Text *out, const char *before, const IrType *type, Uint128 bound, bool with_type)
{
    text_put(out, before);
    if (with_type)
        text_format(out, "i%u ", type->bits);
    if (type->bits == 1) /* an attribute does not take true and false */
        text_unsigned(out, (uint64_t)bound);
    else
        ir_print_scalar(out, type, bound);
}

static void print_promise_attributes(Text *out, const IrPromise *promise, const IrType *type)
{
    text_put(out, promise->is_defined ? " noundef" : "");
    text_put(out, promise->is_nonnull ? " nonnull" : "");
    if (promise->excluded_classes)
        text_format(out, " nofpclass(%u)", promise->excluded_classes);
    if (promise->dereferenceable)
        text_format(out, " dereferenceable(%llu)", (unsigned long long)promise->dereferenceable);
    if (promise->ranges.count == 1) {
        print_bound(out, " range(", ir_type_scalar(type), promise->ranges.items[0].low, true);
        print_bound(out, ", ", ir_type_scalar(type), promise->ranges.items[0].high, false);
        text_char(out, ')');
    }
}

void ir_print_parameter_attributes(Text *out, const IrParameter *parameter)
{
    for (uint32_t rest = parameter->attributes; rest;) {
        uint32_t bit = take_lowest_bit(&rest);
        text_format(out, " %s", ir_annotation_name(IR_FIELD_PARAMETER_BIT, bit));
        if (bit & (IR_BYVAL | IR_BYREF | IR_SRET)) {
            text_char(out, '(');
            ir_print_type(out, parameter->pointee);
            text_char(out, ')');
        }
    }
    if (parameter->align)
        text_format(out, " align %u", parameter->align);
    if (parameter->promise)
        print_promise_attributes(out, parameter->promise, parameter->type);
}

/* Only a load can have all of these as metadata, and a call its ranges. Leaving a promise out is safe. */
static void print_promise_attachments(Text *out, const IrPromise *promise, const IrValue *value)
{
    if (value->op != IR_LOAD && value->op != IR_CALL && value->op != IR_INTRINSIC)
        return;
    const IrType *type = ir_type_scalar(value->type);
    ARRAY_EACH (i, promise->ranges) {
        print_bound(out, i ? ", " : ", !range !{", type, promise->ranges.items[i].low, true);
        print_bound(out, ", ", type, promise->ranges.items[i].high, true);
    }
    text_put(out, promise->ranges.count ? "}" : "");
    if (value->op != IR_LOAD)
        return;
    text_put(out, promise->is_defined ? ", !noundef !{}" : "");
    text_put(out, promise->is_nonnull ? ", !nonnull !{}" : "");
    if (promise->align)
        text_format(out, ", !align !{i64 %u}", promise->align);
    if (promise->dereferenceable)
        text_format(out, ", !dereferenceable !{i64 %llu}", (unsigned long long)promise->dereferenceable);
}

void ir_print_instruction_attachments(Text *out, const IrModule *module, const IrValue *value)
{
    enum {
        MARKS = IR_NONTEMPORAL | IR_INVARIANT | IR_NO_CLOBBER | IR_NO_FINE_GRAINED | IR_NO_REMOTE |
                IR_IGNORE_DENORMALS
    };
    if (value->flags & (IR_RELAXED | IR_INEXACT))
        text_format(out, ", !fpmath !{float %s}", value->flags & IR_RELAXED ? "2.5" : "2.0");
    for (uint32_t rest = value->flags & MARKS; rest;) {
        uint32_t bit = take_lowest_bit(&rest);
        text_format(out, ", !%s !{%s}", ir_annotation_name(IR_FIELD_INSTRUCTION_FLAG, bit),
                    bit == IR_NONTEMPORAL ? "i32 1" : "");
    }
    if (value->flags & IR_NOT_PRIVATE)
        text_format(out, ", !noalias.addrspace !{i32 %d, i32 %d}", SPACE_PRIVATE, SPACE_PRIVATE + 1);
    if (value->promise)
        print_promise_attachments(out, ir_promise_of(module, value), value);
}

/* ---- Functions ---- */

static void print_text_attribute(Text *out, IrField field, String value)
{
    if (!value.length)
        return;
    text_format(out, " \"%s\"=", ir_annotation_name(field, 0));
    ir_print_quoted(out, value);
}

static void print_numbers(Text *out, IrField field, const uint32_t *numbers, size_t count)
{
    text_format(out, " \"%s\"=\"", ir_annotation_name(field, 0));
    for (size_t i = 0; i < count; i++)
        text_format(out, "%s%u", i ? "," : "", numbers[i]);
    text_char(out, '"');
}

static void print_number_unless_zero(Text *out, IrField field, uint32_t number)
{
    if (number)
        print_numbers(out, field, &number, 1);
}

static void print_optional(Text *out, IrField field, IrOptional number)
{
    if (number.is_given)
        print_numbers(out, field, &number.value, 1);
}

static void print_setting(Text *out, IrField field, IrSetting setting)
{
    if (setting != IR_UNSTATED)
        print_text_attribute(out, field, setting == IR_ON ? STRING("true") : STRING("false"));
}

static void print_denormals(Text *out, IrField field, DenormalMode mode, DenormalMode implied)
{
    if (mode.results == implied.results && mode.operands == implied.operands)
        return;
    text_format(out, " \"%s\"=\"%s", ir_annotation_name(field, 0), ir_denormal_words[mode.results]);
    if (mode.operands != mode.results)
        text_format(out, ",%s", ir_denormal_words[mode.operands]);
    text_char(out, '"');
}

static void print_mode(Text *out, const IrFunction *function)
{
    FloatMode mode = function->float_mode;
    print_denormals(out, IR_FIELD_DENORMALS, mode.other, (DenormalMode){DENORMALS_KEPT, DENORMALS_KEPT});
    print_denormals(out, IR_FIELD_FLOAT_DENORMALS, mode.f32, mode.other);
    print_setting(out, IR_FIELD_IEEE_MODE, function->ieee_mode);
    print_setting(out, IR_FIELD_DX10_CLAMP, function->dx10_clamp);
}

void ir_print_declined_inputs(Text *out, const IrFunction *function)
{
    for (uint32_t rest = function->declined_inputs; rest;)
        text_format(out, " \"%s\"", ir_annotation_name(IR_FIELD_DECLINED_INPUT, take_lowest_bit(&rest)));
}

static void print_launch(Text *out, const IrFunction *function)
{
    print_setting(out, IR_FIELD_UNIFORM_GROUPS, function->uniform_group_size ? IR_ON : IR_UNSTATED);
    uint32_t most = function->max_group_size;
    if (function->min_group_size || (most && most != LIMIT_GROUP_SIZE))
        print_numbers(out, IR_FIELD_GROUP_SIZE, (uint32_t[]){MAX(function->min_group_size, 1), most}, 2);
    const uint32_t *counts = function->max_group_count;
    if (counts[0] || counts[1] || counts[2])
        print_numbers(out, IR_FIELD_GROUP_COUNT, counts, 3);
    print_number_unless_zero(out, IR_FIELD_PIXEL_INPUTS, function->pixel_inputs);
    print_number_unless_zero(out, IR_FIELD_ADDRESS_HIGH_BITS, function->address_high_bits);
    print_optional(out, IR_FIELD_COLOR_EXPORT, function->color_export);
    print_optional(out, IR_FIELD_DEPTH_EXPORT, function->depth_export);
    print_optional(out, IR_FIELD_GIT_ADDRESS_HIGH, function->git_address_high);
    ir_print_declined_inputs(out, function);
    print_optional(out, IR_FIELD_IMPLICIT_BYTES, function->implicit_argument_bytes);
    if (function->kernel_kind != IR_KERNEL_NORMAL)
        text_format(out, " \"%s\"", ir_annotation_name(IR_FIELD_KERNEL_KIND, function->kernel_kind));
}

static void print_limits(Text *out, const IrFunction *function)
{
    uint32_t waves[] = {MAX(function->min_waves, 1), function->max_waves};
    if (function->min_waves || function->max_waves)
        print_numbers(out, IR_FIELD_WAVES, waves, function->max_waves ? 2 : 1);
    print_number_unless_zero(out, IR_FIELD_VGPR_LIMIT, function->vgpr_limit);
    print_number_unless_zero(out, IR_FIELD_SGPR_LIMIT, function->sgpr_limit);
    uint32_t agprs[] = {function->min_agprs, function->max_agprs.value};
    if (function->min_agprs || function->max_agprs.is_given)
        print_numbers(out, IR_FIELD_AGPRS, agprs, function->max_agprs.is_given ? 2 : 1);
    uint32_t lds[] = {function->reserved_lds, function->max_lds.value};
    if (function->reserved_lds || function->max_lds.is_given)
        print_numbers(out, IR_FIELD_LDS_SIZE, lds, function->max_lds.is_given ? 2 : 1);
}

static void print_sizes(Text *out, IrField field, const uint32_t sizes[3])
{
    if (sizes[0] || sizes[1] || sizes[2])
        text_format(out, " !%s !{i32 %u, i32 %u, i32 %u}", ir_annotation_name(field, 0), sizes[0], sizes[1],
                    sizes[2]);
}

static String source_text(const IrParameter *parameter, uint32_t offset)
{
    String text = {0};
    if (parameter->source)
        memcpy(&text, (const char *)parameter->source + offset, sizeof text);
    return text;
}

/* One list for each text of an IrSourceArgument, which is at `offset` in it. */
static void print_source_list(Text *out, const IrFunction *function, uint32_t offset)
{
    bool is_given = false;
    ARRAY_EACH (i, function->parameters)
        is_given |= source_text(&function->parameters.items[i], offset).length > 0;
    if (!is_given)
        return;
    text_format(out, " !%s !{", ir_annotation_name(IR_FIELD_SOURCE_ARGUMENTS, offset));
    ARRAY_EACH (i, function->parameters) {
        text_put(out, i ? ", !" : "!");
        ir_print_quoted(out, source_text(&function->parameters.items[i], offset));
    }
    text_char(out, '}');
}

static void print_function_attachments(Text *out, const IrFunction *function)
{
    print_sizes(out, IR_FIELD_REQUIRED_GROUP_SIZE, function->required_group_size);
    print_sizes(out, IR_FIELD_GROUP_SIZE_HINT, function->group_size_hint);
    if (function->vector_type_hint) {
        text_put(out, " !vec_type_hint !{");
        ir_print_type(out, function->vector_type_hint);
        text_format(out, " poison, i32 %d}", function->vector_type_hint_is_signed);
    }
    for (uint32_t offset = 0; offset < sizeof(IrSourceArgument); offset += sizeof(String))
        print_source_list(out, function, offset);
}

void ir_print_function_annotations(Text *out, const IrFunction *function)
{
    text_put(out, function->always_inline ? " alwaysinline" : "");
    text_put(out, function->no_inline ? " noinline" : "");
    text_put(out, function->is_no_builtin ? " nobuiltin" : "");
    /* A body speaks for itself, and passes may have given it stores to its own stack. */
    text_put(out, function->is_pure && !function->blocks.count ? " memory(read)" : "");
    print_mode(out, function);
    print_launch(out, function);
    print_limits(out, function);
    print_text_attribute(out, IR_FIELD_CPU, function->target_cpu);
    print_text_attribute(out, IR_FIELD_FEATURES, function->target_features);
    print_section(out, " ", &function->symbol);
    if (function->align)
        text_format(out, " align %u", function->align);
    if (function->blocks.count)
        print_function_attachments(out, function);
}

/* ---- The module ---- */

/* Named metadata lists only numbered nodes. Prints the list, and gives the first number. */
static uint32_t print_list(Text *out, IrField field, uint32_t count, uint32_t *next_number)
{
    uint32_t first = *next_number;
    text_format(out, "\n!%s = !{", ir_annotation_name(field, 0));
    for (uint32_t i = 0; i < count; i++)
        text_format(out, "%s!%u", i ? ", " : "", (*next_number)++);
    text_put(out, "}\n");
    return first;
}

static void print_string_node(Text *out, uint32_t number, String text)
{
    text_format(out, "!%u = !{!", number);
    ir_print_quoted(out, text);
    text_put(out, "}\n");
}

static void print_integer_node(Text *out, uint32_t number, const uint32_t *members, uint32_t count)
{
    text_format(out, "!%u = !{", number);
    for (uint32_t i = 0; i < count; i++)
        text_format(out, "%si32 %u", i ? ", " : "", members[i]);
    text_put(out, "}\n");
}

static void print_module_flags(Text *out, const IrModule *module, uint32_t *next_number)
{
    uint32_t count = (module->code_object_version != 0) + module->is_openmp;
    if (!count)
        return;
    uint32_t number = print_list(out, IR_FIELD_MODULE_FLAGS, count, next_number);
    if (module->code_object_version)
        text_format(out, "!%u = !{i32 1, !\"%s\", i32 %u}\n", number++,
                    ir_annotation_name(IR_FIELD_CODE_OBJECT_VERSION, 0), module->code_object_version * 100);
    if (module->is_openmp) /* only its presence counts, not the version */
        text_format(out, "!%u = !{i32 7, !\"%s\", i32 51}\n", number, ir_annotation_name(IR_FIELD_OPENMP, 0));
}

void ir_print_named_metadata(Text *out, const IrModule *module)
{
    uint32_t next = 0;
    print_module_flags(out, module, &next);
    if (module->opencl_version[0])
        print_integer_node(out, print_list(out, IR_FIELD_OPENCL_VERSION, 1, &next), module->opencl_version,
                           2);
    if (module->has_printf_formats) {
        uint32_t first = print_list(out, IR_FIELD_PRINTF_FORMATS, module->printf_formats.count, &next);
        ARRAY_EACH (i, module->printf_formats)
            print_string_node(out, first + i, module->printf_formats.items[i]);
    }
    const IrPalMetadata *pal = &module->pal;
    if (pal->message_pack.length)
        print_string_node(out, print_list(out, IR_FIELD_PAL_MESSAGE_PACK, 1, &next), pal->message_pack);
    if (pal->registers.count)
        print_integer_node(out, print_list(out, IR_FIELD_PAL_REGISTERS, 1, &next), pal->registers.items,
                           pal->registers.count);
}

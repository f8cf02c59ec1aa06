/* Writes values as CASE lines spell them. Floats get the fewest digits that give their bits back. */
#include "runtime/cases/notation_wide.h"

#include "runtime/compare/outcome.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NEAR_POINTER = 1 << 20 };

static void write_kind(Text *out, ScalarKind kind)
{
    text_put(out, kind.format == IR_TYPE_BFLOAT ? "bf" : kind.format ? "f" : kind.is_unsigned ? "u" : "i");
    text_unsigned(out, kind.width);
}

static void write_hex(Text *out, Uint128 bits)
{
    if (bits >> 64)
        text_format(out, "0x%llx%016llx", (unsigned long long)(bits >> 64), (unsigned long long)bits);
    else
        text_hex(out, (uint64_t)bits);
}

static void write_float(Text *out, IrTypeKind format, uint64_t bits)
{
    double value = float_value(format, bits);
    if (isnan(value) && bits != float_round(format, NAN)) {
        text_hex(out, bits);
        return;
    }
    char digits[32];
    for (int precision = fabs(value) < 1e9 && value == floor(value) ? 9 : 1; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (float_round(format, strtod(digits, NULL)) == bits)
            break;
    }
    text_put(out, digits);
    if (!strpbrk(digits, ".en"))
        text_put(out, ".0");
}

static void write_integer(Text *out, Uint128 bits, ScalarKind kind)
{
    Int128 value = wide_signed(bits, kind.width);
    if (kind.is_unsigned && !(bits >> 64))
        text_unsigned(out, (uint64_t)bits);
    else if (!kind.is_pointer && !kind.is_unsigned && value == (int64_t)value)
        text_signed(out, (int64_t)value);
    else
        write_hex(out, bits);
}

void notation_write_scalar(Text *out, const Scalar *scalar, ScalarKind kind)
{
    Uint128 unknown = scalar->doubt > DOUBT_NEAR ? scalar_unknown_bits(scalar, kind.width) : 0;
    if (unknown) {
        if (unknown != wide_mask(kind.width))
            write_hex(out, scalar->bits & ~unknown);
        text_char(out, '?');
        if (unknown != wide_mask(kind.width))
            write_hex(out, unknown);
        return;
    }
    uint8_t format = scalar->doubt == DOUBT_NEAR ? scalar->format : kind.format;
    if (format != kind.format) {
        write_kind(out, (ScalarKind){kind.width, format});
        text_char(out, ':');
    }
    if (format)
        write_float(out, format, (uint64_t)scalar->bits);
    else
        write_integer(out, scalar->bits, kind);
    if (scalar->doubt == DOUBT_NEAR) /* three digits, rounded up */
        text_format(out, "~%.3g", scalar->error * 1.006);
}

void notation_explain_scalar(Text *out, const Scalar *scalar, ScalarKind kind)
{
    if (scalar->doubt >= DOUBT_UNDEF && scalar_unknown_bits(scalar, kind.width) == wide_mask(kind.width)) {
        text_put(out, scalar->doubt == DOUBT_UNDEF ? "undef" : "poison");
        return;
    }
    if (scalar->doubt > DOUBT_NEAR) {
        notation_write_scalar(out, scalar, kind);
        return;
    }
    if (scalar->doubt)
        kind.format = scalar->format;
    if (kind.format && isnan(float_value(kind.format, scalar->bits)))
        text_put(out, "nan");
    else
        notation_write_scalar(out, &(Scalar){scalar->bits}, kind);
    if (!kind.is_pointer && (kind.format || scalar->bits > 9)) {
        text_put(out, " (");
        write_hex(out, scalar->bits);
        text_char(out, ')');
    }
    if (scalar->doubt && scalar->error > 0)
        text_format(out, " within %.3g", scalar->error);
}

/* Recursion follows the nesting of types, which the front end limits. */
static void write_value(Text *out, const IrType *type, const Scalar *leaves)
{
    if (type->kind != IR_TYPE_VECTOR && type->is_wide) {
        notation_write_wide(out, type->bits, leaves);
        return;
    }
    if (type->kind < IR_TYPE_VECTOR) {
        notation_write_scalar(out, leaves, scalar_kind(type));
        return;
    }
    text_char(out, type->kind == IR_TYPE_VECTOR ? '<' : '{');
    for (uint32_t i = 0; i < type->count && type->scalar_count; i++) {
        if (i)
            text_char(out, ',');
        write_value(out, ir_type_member(type, i), leaves);
        leaves += ir_type_member(type, i)->scalar_count;
    }
    text_char(out, type->kind == IR_TYPE_VECTOR ? '>' : '}');
}

void notation_write_lanes(Text *out, const IrType *type, const Scalar *leaves, uint64_t exec)
{
    uint64_t count = type->scalar_count;
    const Scalar *first = leaves + bits_trailing_zeros(exec) * count;
    bool same = true;
    EACH_BIT (lane, exec)
        for (uint64_t i = 0; i < count; i++)
            same &= scalar_is_same(&first[i], &leaves[lane * count + i]);
    if (same) {
        write_value(out, type, first);
        return;
    }
    text_put(out, type->kind == IR_TYPE_POINTER ? "lanes[" : "[");
    for (unsigned lane = 0; lane < bits_length(exec); lane++) {
        if (lane)
            text_char(out, ',');
        if (exec >> lane & 1)
            write_value(out, type, leaves + lane * count);
        else
            text_char(out, '_');
    }
    text_char(out, ']');
}

void notation_write_name(Text *out, char sigil, String name)
{
    bool plain = name.length > 0;
    for (size_t i = 0; i < name.length; i++)
        plain &= isalnum((unsigned char)name.bytes[i]) || name.bytes[i] == '_' || name.bytes[i] == '.';
    text_char(out, sigil);
    text_put(out, plain ? "" : "\"");
    for (size_t i = 0; i < name.length; i++) {
        unsigned char byte = (unsigned char)name.bytes[i];
        if (byte < ' ' || byte == '"' || byte == '\\' || byte == 0x7f)
            text_format(out, "\\%02X", byte);
        else
            text_char(out, (char)byte);
    }
    text_put(out, plain ? "" : "\"");
}

void notation_write_shell_word(Text *out, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:@%";
    if (*word && !word[strspn(word, plain)]) {
        text_put(out, word);
        return;
    }
    text_char(out, '\'');
    for (; *word; word++)
        text_string(out, *word == '\'' ? STRING("'\\''") : (String){word, 1});
    text_char(out, '\'');
}

void notation_write_parameter(Text *out, const IrFunction *function, uint32_t index)
{
    String name = function->parameters.items[index].value->name;
    if (name.length && !isdigit((unsigned char)name.bytes[0]))
        notation_write_name(out, '%', name);
    else
        text_format(out, "%%%u", index);
}

static void write_offset(Text *out, uint64_t offset)
{
    if (offset)
        text_format(out, "%+lld", (long long)offset);
}

void notation_write_place(Text *out, const Trial *trial, uint64_t address)
{
    const IrModule *module = trial->function->module;
    ARRAY_EACH (i, module->globals) {
        const IrGlobal *global = module->globals.items[i];
        uint64_t size = global->initializer || global->type->size ? global->type->size : UINT16_MAX;
        if (trial->addresses[i] && address - trial->addresses[i] < size) {
            notation_write_name(out, '@', global->symbol.name);
            write_offset(out, address - trial->addresses[i]);
            return;
        }
    }
    ARRAY_EACH (i, trial->function->parameters) {
        const Argument *argument = &trial->arguments[i];
        uint64_t start = trial_argument_address(trial, i);
        if (start &&
            address - start + NEAR_POINTER / 2 < MAX(argument->size, NEAR_POINTER / 2) + NEAR_POINTER / 2) {
            notation_write_parameter(out, trial->function, i);
            write_offset(out, address - start);
            return;
        }
    }
    text_hex(out, address);
}

void notation_write_memory(Text *out, const Outcome *outcome, uint64_t address, uint64_t size,
                           ScalarKind kind)
{
    if (kind.width > 128) /* wide integers are shown as their words */
        kind = (ScalarKind){32, .is_unsigned = true};
    if (size % (kind.width / 8))
        kind = (ScalarKind){8, .is_unsigned = true};
    uint32_t step = kind.width / 8;
    write_kind(out, kind);
    text_char(out, '[');
    for (uint64_t at = 0, run; at < size; at += run * step) {
        Scalar item, next;
        outcome_read(outcome, address + at, step, &item);
        for (run = 1; at + run * step < size; run++)
            if (!outcome_read(outcome, address + at + run * step, step, &next) ||
                !scalar_is_same(&item, &next))
                break;
        text_put(out, at ? "," : "");
        notation_write_scalar(out, &item, kind);
        if (run > 3)
            text_format(out, "*%llu", (unsigned long long)run);
        else
            run = 1;
    }
    text_char(out, ']');
}

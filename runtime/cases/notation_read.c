/* Reads values as CASE lines and minigcn-run's arguments spell them. */
#include "runtime/cases/notation_wide.h"

#include "ir/limits.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

/* ---- Scalars ---- */

/* Of no width if none is there. */
static ScalarKind take_kind(Reader *r)
{
    static const char *const floats[] = {
        [IR_TYPE_HALF] = "f16", [IR_TYPE_BFLOAT] = "bf16", [IR_TYPE_FLOAT] = "f32", [IR_TYPE_DOUBLE] = "f64"};
    if (reader_at_end(r))
        return (ScalarKind){0};
    if ((*r->at == 'i' || *r->at == 'u') && reader_digit(r, 1, 10) >= 0) {
        ScalarKind kind = {.is_unsigned = *r->at++ == 'u'};
        kind.width = (unsigned)notation_read_number(r, 8, LIMIT_INTEGER_BITS, "the width");
        if (kind.width % 8)
            reader_fail(r, "the elements of a buffer must be whole bytes");
        return kind;
    }
    for (unsigned format = IR_TYPE_HALF; format <= IR_TYPE_DOUBLE; format++)
        if (reader_take(r, floats[format]))
            return (ScalarKind){float_formats[format].width, (uint8_t)format};
    return (ScalarKind){0};
}

ScalarKind notation_read_kind(Reader *r)
{
    ScalarKind kind = take_kind(r);
    return kind.width ? kind : (ScalarKind){32};
}

/* Gives how many bytes spell a real number here, and whether they are more than an integer. */
static size_t scan_real(Reader *r, double *value, bool *is_integer)
{
    char copy[128] = {0}, *end;
    reader_at_end(r);
    memcpy(copy, r->at, MIN((size_t)(r->end - r->at), sizeof copy - 1));
    *value = strtod(copy, &end);
    *end = 0;
    *is_integer = !strpbrk(copy, strpbrk(copy, "xX") ? ".pP" : ".eEnN");
    return (size_t)(end - copy);
}

static double read_real(Reader *r, const char *what)
{
    double value;
    size_t length = scan_real(r, &value, &(bool){0});
    if (!length || !isfinite(value))
        reader_fail(r, "expected %s", what);
    r->at += length;
    return value;
}

static Uint128 read_bits(Reader *r, ScalarKind kind)
{
    if (kind.width == 1 && reader_take(r, "true"))
        return 1;
    if ((kind.width == 1 && reader_take(r, "false")) || (kind.is_pointer && reader_take(r, "null")))
        return 0;
    double value;
    bool is_integer;
    size_t length = scan_real(r, &value, &is_integer);
    bool is_hex = length > 2 && tolower((unsigned char)r->at[1]) == 'x';
    if (length && kind.format && (!is_integer || *r->at == '-' || (r->decimal_floats && !is_hex))) {
        r->at += length;
        return float_round(kind.format, value);
    }
    if (length && !is_integer)
        reader_fail(r, "expected an integer; a list of floats starts with its type, as in f32[1.5]");
    Reader start = *r;
    bool negative = reader_take(r, "-");
    Uint128 size = reader_digits(r, "a number");
    if (size > (negative ? (Uint128)1 << (kind.width - 1) : wide_mask(kind.width)))
        reader_fail(&start, "this number does not fit in %u bits", kind.width);
    return (negative ? -size : size) & wide_mask(kind.width);
}

Scalar notation_read_scalar(Reader *r, ScalarKind kind)
{
    if (r->allows_doubt && reader_take(r, "?"))
        return scalar_unknown(0, DOUBT_CHOICE);
    Reader start = *r;
    ScalarKind own = take_kind(r);
    if (own.width && (reader_take(r, "[") || reader_take(r, "@")))
        reader_fail(&start, "this is a buffer, but a value is needed here, such as 7, [1,2] or {1,2.5}");
    if (own.width && own.width != kind.width)
        reader_fail(r, "a value of %u bits is needed here", kind.width);
    if (own.width) {
        reader_expect(r, ":");
        kind = own;
    }
    Scalar scalar = {read_bits(r, kind), .format = r->allows_doubt ? kind.format : 0};
    if (r->allows_doubt && reader_take(r, "?"))
        return scalar_partly_known(scalar.bits, reader_digits(r, "a mask of unknown bits"), DOUBT_CHOICE,
                                   kind.width);
    if (r->allows_doubt && kind.format && reader_take(r, "~")) {
        scalar.error = fabs(read_real(r, "an error bound"));
        scalar.doubt = DOUBT_NEAR;
    }
    return scalar;
}

/* ---- Values ---- */

static bool read_inner_buffer(Reader *r, const IrType *type, Scalar *pointer)
{
    if (!r->memory || type->kind != IR_TYPE_POINTER || type->bits != 64)
        return false;
    Reader ahead = *r;
    ScalarKind kind = notation_read_kind(&ahead);
    if (reader_at_end(&ahead) || *ahead.at != '[')
        return false;
    *r = ahead;
    Text bytes = notation_read_bytes(r, kind);
    *pointer = scalar_exact(memory_free_address(r->memory));
    memory_add_buffer(r->memory, STRING("a member's buffer"), (uint64_t)pointer->bits, bytes.bytes,
                      bytes.length);
    return true;
}

/* One scalar stands for every element. Recursion follows the nesting of types, which the front end limits. */
static void read_for_each_element(Reader *r, const char *start, const IrType *type, Scalar *leaves)
{
    for (uint32_t i = 0; i < type->count && type->scalar_count; i++) {
        read_for_each_element(r, start, ir_type_member(type, i), leaves);
        leaves += ir_type_member(type, i)->scalar_count;
    }
    if (ir_type_has_members(type))
        return;
    r->at = start;
    if (type->is_wide)
        notation_read_wide(r, type->bits, leaves);
    else
        *leaves = notation_read_scalar(r, scalar_kind(type));
}

static void read_value(Reader *r, const IrType *type, Scalar *leaves)
{
    bool is_vector = type->kind == IR_TYPE_VECTOR;
    if (type->kind < IR_TYPE_VECTOR || !reader_take(r, is_vector ? "<" : "{")) {
        read_for_each_element(r, r->at, type, leaves);
        return;
    }
    for (uint32_t i = 0; i < type->count && type->scalar_count; i++) {
        if (i && !reader_take(r, ","))
            reader_fail(r, "expected ',': %s has %u elements", ir_type_text(r->context, type), type->count);
        if (!read_inner_buffer(r, ir_type_member(type, i), leaves))
            read_value(r, ir_type_member(type, i), leaves);
        leaves += ir_type_member(type, i)->scalar_count;
    }
    reader_expect(r, is_vector ? ">" : "}");
}

static void read_packed_value(Reader *r, const IrType *type, Scalar *leaves)
{
    uint8_t *bytes = arena_allocate(r->arena, type->size);
    for (uint64_t i = 0; i < type->store_size || (i < type->size && reader_digit(r, 0, 16) >= 0);
         i++, r->at += 2) {
        if (reader_digit(r, 0, 16) < 0 || reader_digit(r, 1, 16) < 0)
            reader_fail(r, "expected %llu bytes, each as two hex digits",
                        (unsigned long long)type->store_size);
        bytes[i] = (uint8_t)(16 * reader_digit(r, 0, 16) + reader_digit(r, 1, 16));
    }
    interpreter_unpack(r->arena, type, bytes, leaves);
}

Scalar *notation_read_lanes(Reader *r, const IrType *type, unsigned wave_size, uint64_t *lanes)
{
    reader_take(r, "lanes");
    bool is_list = reader_take(r, "[");
    uint64_t count = type->scalar_count;
    Scalar *leaves = ARENA_ARRAY(r->arena, Scalar, count * (is_list ? wave_size : 1));
    *lanes = 0;
    if (!is_list) {
        (reader_take(r, "bytes:") ? read_packed_value : read_value)(r, type, leaves);
        return leaves;
    }
    unsigned lane = 0;
    do {
        if (lane == wave_size)
            reader_fail(r, "a wave has only %u lanes", wave_size);
        bool active = !reader_take(r, "_");
        if (active)
            read_value(r, type, leaves + lane * count);
        uint64_t repeats =
            reader_take(r, "*") ? notation_read_number(r, 1, wave_size - lane, "the count") : 1;
        for (const Scalar *model = leaves + lane * count; repeats--; lane++) {
            memmove(leaves + lane * count, model, count * sizeof *leaves);
            *lanes |= (uint64_t)active << lane;
        }
    } while (reader_take(r, ","));
    if (!*lanes)
        reader_fail(r, "at least one lane must be given a value");
    reader_expect(r, "]");
    return leaves;
}

/* ---- Buffers ---- */

static Scalar from_real(ScalarKind kind, double value)
{
    return scalar_exact(kind.format ? float_round(kind.format, value)
                                    : (Uint128)(Int128)floor(value) & wide_mask(kind.width));
}

void notation_read_list(Reader *r, ScalarKind kind, void (*take)(void *, const Scalar *, unsigned),
                        void *state)
{
    unsigned size = kind.width / 8;
    uint64_t index = 0;
    reader_expect(r, "[");
    if (reader_take(r, "]"))
        return;
    if (kind.width > 128) {
        notation_read_wide_items(r, kind.width, take, state);
        return;
    }
    bool decimal_floats = r->decimal_floats;
    r->decimal_floats = true; /* the list has named its type */
    do {
        bool counts = reader_take(r, "iota"), draws = !counts && reader_take(r, "random(");
        Scalar item = counts || draws ? scalar_exact(0) : notation_read_scalar(r, kind);
        double low = 0, span = 0;
        if (draws) {
            low = read_real(r, "the least value");
            reader_expect(r, ",");
            span = read_real(r, "the greatest value") - low + !kind.format;
            if (!(span >= !kind.format) || (!kind.format && fabs(low) + span > 0x1p100))
                reader_fail(r, "this range is empty or too large");
            reader_expect(r, ")");
        }
        uint64_t repeats = reader_take(r, "*") ? notation_read_number(r, 1, MAX_BUFFER_SIZE, "the count") : 1;
        if ((index + repeats) * size > (r->allows_doubt ? MAX_BUFFER_SIZE / 64 : MAX_BUFFER_SIZE))
            reader_fail(r, "this list is too long: the limit is %d bytes",
                        MAX_BUFFER_SIZE / (r->allows_doubt ? 64 : 1));
        for (; repeats--; index++) {
            if (counts || draws)
                item = from_real(kind,
                                 counts ? (double)index
                                        : low + span * (double)(memory_hash(r->seed++, 0) >> 11) * 0x1p-53);
            take(state, &item, size);
        }
    } while (reader_take(r, ","));
    r->decimal_floats = decimal_floats;
    reader_expect(r, "]");
}

static void append_bytes(void *text, const Scalar *item, unsigned size)
{
    text_bytes(text, &item->bits, size);
}

Text notation_read_bytes(Reader *r, ScalarKind kind)
{
    Text bytes = {.arena = r->arena};
    notation_read_list(r, kind, append_bytes, &bytes);
    return bytes;
}

static bool read_pointee(Reader *r, Trial *trial, uint32_t index)
{
    Argument *argument = &trial->arguments[index];
    if (reader_take(r, "lds(")) {
        if (argument->type->space != SPACE_LDS || trial->function->convention != CONVENTION_KERNEL)
            reader_fail(r, "only a kernel's pointer to address space 3 can be given dynamic LDS");
        argument->size = notation_read_number(r, 0, LARGEST_LDS, "the size");
        argument->is_dynamic_lds = true;
        reader_expect(r, ")");
        return true;
    }
    ScalarKind kind = notation_read_kind(r);
    if (reader_at_end(r) || *r->at != '[')
        return false;
    if (argument->type->space == SPACE_BUFFER)
        reader_fail(r, "a buffer resource is given as one 128-bit number");
    Text bytes = notation_read_bytes(r, kind);
    trial_add_buffer(trial, index, kind, bytes.bytes, bytes.length);
    return true;
}

void notation_read_argument(Reader *r, Trial *trial, uint32_t index, uint64_t *lanes)
{
    Argument *argument = &trial->arguments[index];
    reader_at_end(r);
    Reader start = *r;
    if (argument->type->kind == IR_TYPE_POINTER && read_pointee(r, trial, index))
        return;
    *r = start;
    r->memory = &trial->memory;
    uint64_t given;
    argument->values = notation_read_lanes(r, argument->type, trial->wave_size, &given);
    argument->per_lane = given;
    r->memory = NULL;
    if (!given)
        return;
    if (trial->function->convention == CONVENTION_KERNEL ||
        trial->function->parameters.items[index].attributes & IR_INREG)
        reader_fail(&start, "all lanes share this argument, so it takes one value");
    if (*lanes && *lanes != given)
        reader_fail(&start, "this list gives values to other lanes than the one before it");
    *lanes = trial->exec = given;
}

/* Reads the small parts of CASE lines and of minigcn-run's arguments: words, numbers, names and places. */
#include "runtime/cases/notation.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void reader_fail(const Reader *r, const char *format, ...)
{
    char message[sizeof r->context->diagnostic.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    diag_fail(r->context, DIAG_INVALID, (Location)(r->at - r->origin + 1), "%s", message);
}

bool reader_at_end(Reader *r)
{
    while (r->at < r->end && isspace((unsigned char)*r->at))
        r->at++;
    return r->at == r->end;
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.';
}

bool reader_take(Reader *r, const char *token)
{
    String word = string_from(token);
    if (reader_at_end(r) || !string_starts_with((String){r->at, (size_t)(r->end - r->at)}, word))
        return false;
    if (isalpha((unsigned char)token[word.length - 1]) && r->at + word.length < r->end &&
        is_word_byte(r->at[word.length]))
        return false;
    r->at += word.length;
    return true;
}

void reader_expect(Reader *r, const char *token)
{
    if (!reader_take(r, token))
        reader_fail(r, "expected '%s'", token);
}

int reader_digit(const Reader *r, ptrdiff_t ahead, int base)
{
    int byte = r->end - r->at > ahead ? tolower((unsigned char)r->at[ahead]) : 0;
    int digit = isdigit(byte) ? byte - '0' : isxdigit(byte) ? byte - 'a' + 10 : base;
    return digit < base ? digit : -1;
}

Uint128 reader_digits(Reader *r, const char *what)
{
    reader_at_end(r);
    int base =
        reader_digit(r, 0, 1) == 0 && reader_digit(r, 2, 16) >= 0 && tolower((unsigned char)r->at[1]) == 'x'
            ? 16
            : 10;
    if (reader_digit(r, 0, 10) < 0)
        reader_fail(r, "expected %s", what);
    Reader start = *r;
    Uint128 value = 0;
    for (r->at += base == 16 ? 2 : 0; reader_digit(r, 0, base) >= 0; r->at++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, reader_digit(r, 0, base), &value))
            reader_fail(&start, "this number has more than 128 bits");
    return value;
}

uint64_t notation_read_number(Reader *r, uint64_t least, uint64_t most, const char *what)
{
    reader_at_end(r);
    Reader start = *r;
    Uint128 value = reader_digits(r, what);
    if (value < least || value > most)
        reader_fail(&start, "%s must be from %llu to %llu", what, (unsigned long long)least,
                    (unsigned long long)most);
    return (uint64_t)value;
}

unsigned notation_read_size(Reader *r, uint32_t size[3], uint32_t most, const char *what)
{
    size[1] = size[2] = 1;
    for (unsigned axis = 0;; r->at++) {
        size[axis++] = (uint32_t)notation_read_number(r, 1, most, what);
        if (axis == 3 || r->at == r->end || (*r->at != 'x' && *r->at != ','))
            return axis;
    }
}

String notation_read_name(Reader *r)
{
    Text name = {.arena = r->arena};
    bool quoted = r->at < r->end && *r->at == '"';
    for (r->at += quoted; r->at < r->end && (quoted ? *r->at != '"' : is_word_byte(*r->at)); r->at++) {
        bool escaped = *r->at == '\\' && reader_digit(r, 1, 16) >= 0 && reader_digit(r, 2, 16) >= 0;
        text_char(&name, (char)(escaped ? 16 * reader_digit(r, 1, 16) + reader_digit(r, 2, 16) : *r->at));
        r->at += escaped ? 2 : 0;
    }
    if (quoted)
        reader_expect(r, "\"");
    return text_view(&name);
}

uint32_t notation_read_parameter(Reader *r, const IrFunction *function)
{
    Reader start = *r;
    bool numbered = reader_digit(r, 0, 10) >= 0;
    Uint128 number = numbered ? reader_digits(r, "a number") : 0;
    String name = numbered ? STRING("") : notation_read_name(r);
    ARRAY_EACH (i, function->parameters)
        if (numbered ? i == number
                     : name.length && string_equal(function->parameters.items[i].value->name, name))
            return i;
    reader_fail(&start, "@%.*s has no such parameter", STRING_ARGUMENTS(function->symbol.name));
}

uint64_t notation_read_place(Reader *r, const Trial *trial)
{
    reader_at_end(r);
    Reader start = *r;
    uint64_t address = 0;
    if (reader_take(r, "%")) {
        address = trial_argument_address(trial, notation_read_parameter(r, trial->function));
    } else if (reader_take(r, "@")) {
        String name = notation_read_name(r);
        ARRAY_EACH (i, trial->function->module->globals)
            if (string_equal(trial->function->module->globals.items[i]->symbol.name, name))
                address = trial->addresses[i];
    } else {
        return notation_read_number(r, 0, UINT64_MAX - MAX_BUFFER_SIZE, "an address");
    }
    if (!address)
        reader_fail(&start, "this is not a pointer argument or a variable in global memory");
    if (reader_take(r, "+"))
        return address + notation_read_number(r, 0, UINT32_MAX, "an offset");
    return reader_take(r, "-") ? address - notation_read_number(r, 0, UINT32_MAX, "an offset") : address;
}

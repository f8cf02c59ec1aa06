/* Reads printf's three encodings, and prints them.
 *
 *   Hostcall         64-bit words: the stream, the format, and a word for each value. Strings are inline.
 *   HIP, buffered    A 32-bit header with the record's size, the format or its hash, and values as above.
 *   OpenCL           A format's 32-bit id, and values of the sizes that the format's entry lists. */
#include "runtime/model/host/format.h"
#include "runtime/model/host/host.h"

#include "support/names.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { WORD = sizeof(uint64_t), ID_SIZE = 4, TO_STANDARD_ERROR = 1, MAX_PRINTED_BYTES = 64 << 20 };

/* ---- One call's output ---- */

typedef struct {
    Host *host;
    Printed printed;
    Text text;
    bool length_varies;
} Printer;

static Printer start_printing(Host *host, uint64_t item, bool is_error, String format)
{
    return (Printer){host, {item, is_error, format}, {.arena = host->arena}};
}

static void check_limit(const Printer *p)
{
    if (p->host->printed_bytes + p->text.length > MAX_PRINTED_BYTES)
        host_fail(p->host, HOST_REFUSES, "the launch prints more than %d bytes", MAX_PRINTED_BYTES);
}

static void print_value(Printer *p, const Conversion *conversion, PrintedValue value)
{
    if (conversion->width > MAX_FIELD || conversion->precision > MAX_FIELD)
        host_fail(p->host, HOST_REFUSES, "a printf asks for a width or precision above %d", MAX_FIELD);
    bool is_nan = format_is_float(conversion) && isnan(float_value(value.value.format, value.value.bits));
    p->length_varies |= value.value.doubt || is_nan; /* a NaN may have either sign */
    ARRAY_PUSH(p->host->arena, p->printed.values, value);
    format_value(&p->text, conversion, &value);
    check_limit(p);
}

static void end_printing(Printer *p)
{
    check_limit(p);
    p->printed.text = text_view(&p->text);
    p->host->printed_bytes += MAX(p->text.length, p->printed.format.length);
    ARRAY_PUSH(p->host->arena, p->host->printed, p->printed);
}

/* Some bits of a scalar, with the doubt that they alone have. */
static Scalar part_of(const Scalar *whole, unsigned whole_width, unsigned first, unsigned width)
{
    if (width == whole_width)
        return *whole;
    Uint128 unknown = scalar_unknown_bits(whole, whole_width) >> first & wide_mask(width);
    return scalar_partly_known(whole->bits >> first & wide_mask(width), unknown, whole->doubt, width);
}

static IrTypeKind float_format(unsigned width)
{
    if (width == 64)
        return IR_TYPE_DOUBLE;
    return width == 32 ? IR_TYPE_FLOAT : IR_TYPE_HALF;
}

static Scalar as_double(const Scalar *sent, IrTypeKind format)
{
    Scalar wide = *sent;
    wide.bits = float_round(IR_TYPE_DOUBLE, float_value(format, sent->bits));
    if (sent->doubt && (sent->doubt != DOUBT_NEAR || sent->format != format))
        wide = scalar_unknown(wide.bits, sent->doubt);
    wide.format = IR_TYPE_DOUBLE;
    return wide;
}

static Scalar sign_extended(const Scalar *value, unsigned width)
{
    Uint128 bits = (uint64_t)wide_signed(value->bits, width);
    return scalar_partly_known(bits, (uint64_t)wide_signed(scalar_unknown_bits(value, width), width),
                               value->doubt, 64);
}

/* What the conversion reads of a number that was sent in `width` bits. It comes out the same whichever width
 * a compiler chose to send. */
static PrintedValue number_for(const Conversion *conversion, Scalar sent, unsigned width)
{
    if (format_is_float(conversion))
        return (PrintedValue){as_double(&sent, float_format(width)), 64};
    if (conversion->letter == 'p' || conversion->letter == 'n')
        return (PrintedValue){sent, width};
    unsigned used = conversion->letter == 'c' ? 8 : MIN(conversion->bits, width);
    Scalar value = part_of(&sent, width, 0, used);
    bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    return (PrintedValue){is_signed ? sign_extended(&value, used) : value, 64};
}

/* ---- HIP's words ---- */

typedef struct {
    const Scalar *next;
    uint32_t left;
} Words;

static Scalar take_word(Words *words)
{
    words->left--;
    return *words->next++;
}

/* It ends with a zero byte and fills its last word, or else ends with the words. */
static String take_string(Host *host, Words *words)
{
    Text text = {.arena = host->arena};
    while (words->left) {
        Scalar word = take_word(words);
        for (unsigned i = 0; i < WORD; i++) {
            char character = (char)host_decide(host, part_of(&word, 64, 8 * i, 8));
            if (!character)
                return text_view(&text);
            text_char(&text, character);
        }
    }
    return text_view(&text);
}

static int64_t take_field(Printer *p, Words *words)
{
    Scalar word = take_word(words), field = part_of(&word, 64, 0, 32);
    ARRAY_PUSH(p->host->arena, p->printed.values, (PrintedValue){field, 32});
    return (int32_t)host_decide(p->host, field);
}

/* Fills in what the format gives as `*`. False unless there are words for that, and one for the value. */
static bool take_fields(Printer *p, Words *words, Conversion *conversion)
{
    bool takes_width = conversion->width == FIELD_FROM_ARGUMENT;
    bool takes_precision = conversion->precision == FIELD_FROM_ARGUMENT;
    if (words->left < 1u + takes_width + takes_precision)
        return false;
    if (takes_width) {
        int64_t width = take_field(p, words);
        conversion->flags |= width < 0 ? FLAG_LEFT : 0;
        conversion->width = (int)MIN(llabs(width), MAX_FIELD + 1);
    }
    if (takes_precision) {
        int64_t precision = take_field(p, words);
        conversion->precision = (int)MAX(precision, FIELD_ABSENT);
    }
    return true;
}

/* Gives how many characters it prints. Like ROCm, it stops at a conversion that has no value. */
static Scalar print_words(Printer *p, Words *words)
{
    String rest = p->printed.format;
    Conversion conversion;
    while (format_next(&rest, &p->text, &conversion) && take_fields(p, words, &conversion)) {
        if (conversion.letter == 's')
            print_value(p, &conversion, (PrintedValue){.string = take_string(p->host, words)});
        else
            print_value(p, &conversion, number_for(&conversion, take_word(words), 64));
    }
    end_printing(p);
    return scalar_derived(p->text.length, p->length_varies ? DOUBT_CHOICE : DOUBT_NONE);
}

Scalar printf_message(Host *host, uint64_t item, const Scalar *message, uint32_t count)
{
    Words words = {message, count};
    uint64_t stream = count ? host_decide(host, take_word(&words)) : UINT64_MAX;
    if (stream > TO_STANDARD_ERROR)
        return scalar_exact(UINT64_MAX);
    Printer p = start_printing(host, item, stream == TO_STANDARD_ERROR, take_string(host, &words));
    return print_words(&p, &words);
}

/* ---- The table of formats ---- */

/* OpenCL's entries are "ID:COUNT:SIZE:...:FORMAT", and HIP's are "0:0:HASH,FORMAT". */
typedef struct {
    uint64_t key; /* the id or the hash */
    IndexArray sizes;
    String format;
} Entry;

typedef struct {
    NameTable *entries; /* by the bytes of their keys */
    bool is_hip;
} Table;

/* Takes nothing, and gives false, unless there are digits and then the separator. */
static bool take_number(String *rest, unsigned base, char separator, uint64_t *number)
{
    static const char digits[] = "0123456789abcdef";
    *number = 0;
    for (size_t i = 0; i < rest->length; i++) {
        if (i && rest->bytes[i] == separator) {
            *rest = (String){rest->bytes + i + 1, rest->length - i - 1};
            return true;
        }
        const char *digit = memchr(digits, rest->bytes[i], base);
        if (!digit)
            break;
        *number = *number * base + (uint64_t)(digit - digits);
    }
    return false;
}

static String unescape(Arena *arena, String escaped)
{
    static const struct {
        const char *escape;
        char character;
    } escapes[] = {{"\\a", '\a'}, {"\\b", '\b'}, {"\\f", '\f'}, {"\\n", '\n'},
                   {"\\r", '\r'}, {"\\v", '\v'}, {"\\72", ':'}};
    Text text = {.arena = arena};
    for (size_t at = 0, taken; at < escaped.length; at += taken) {
        String rest = {escaped.bytes + at, escaped.length - at};
        char character = rest.bytes[0];
        taken = 1;
        for (size_t i = 0; i < COUNT_OF(escapes); i++) {
            if (string_starts_with(rest, string_from(escapes[i].escape))) {
                character = escapes[i].character;
                taken = strlen(escapes[i].escape);
            }
        }
        text_char(&text, character);
    }
    return text_view(&text);
}

static Entry *find_entry(const Table *table, uint64_t key)
{
    return names_find(table->entries, (String){(const char *)&key, sizeof key});
}

/* An entry that cannot be read is left out, as ROCm leaves it out. */
static void add_entry(Arena *arena, Table *table, String rest)
{
    Entry *entry = ARENA_NEW(arena, Entry);
    uint64_t count, size;
    if (!take_number(&rest, 10, ':', &entry->key) || !take_number(&rest, 10, ':', &count))
        return;
    table->is_hip |= entry->key == 0;
    if (entry->key == 0 && !take_number(&rest, 16, ',', &entry->key))
        return;
    /* LLVM counts the arguments that no conversion prints, and lists no size for them. */
    while (entry->sizes.count < count && take_number(&rest, 10, ':', &size))
        ARRAY_PUSH(arena, entry->sizes, (uint32_t)MIN(size, PRINTF_BUFFER_SIZE));
    entry->format = unescape(arena, rest);
    if (!find_entry(table, entry->key))
        names_add(arena, &table->entries, (String){(const char *)&entry->key, sizeof entry->key}, entry);
}

static const Entry *entry_for(Host *host, const Table *table, uint64_t key)
{
    const Entry *entry = find_entry(table, key);
    if (!entry)
        host_fail(host, HOST_MISUSED, "the printf buffer names format %#" PRIx64 ", which is not listed",
                  key);
    return entry;
}

/* ---- Records. Each of the two printers gives the size of its record, which must fit in `room`. ---- */

static void check_size(Host *host, uint64_t size, uint64_t least, uint64_t room)
{
    if (size < least || size > room)
        host_fail(host, HOST_MISUSED, "a record of %" PRIu64 " bytes does not fit the printf buffer", size);
}

static uint64_t print_hip_record(Host *host, const Table *table, uint64_t record, uint64_t room)
{
    enum { HEADER = 4, HAS_HASH = 2, SIZE_SHIFT = 2 };
    uint64_t header = host_read_number(host, record, HEADER), size = header >> SIZE_SHIFT;
    check_size(host, size, HEADER + WORD, room);
    uint32_t count = (uint32_t)((size - HEADER) / WORD);
    Scalar *sent = ARENA_UNCLEARED(host->arena, Scalar, count);
    for (uint64_t i = 0; i < count; i++)
        sent[i] = host_read(host, record + HEADER + i * WORD, WORD);

    Words words = {sent, count};
    String format = header & HAS_HASH ? entry_for(host, table, host_decide(host, take_word(&words)))->format
                                      : take_string(host, &words);
    Printer p = start_printing(host, host_writer(host, record), header & TO_STANDARD_ERROR, format);
    print_words(&p, &words);
    return size;
}

static String read_string(Host *host, uint64_t address, uint32_t size)
{
    Text text = {.arena = host->arena};
    for (char character; text.length < size; text_char(&text, character))
        if (!(character = (char)host_read_number(host, address + text.length, 1)))
            break;
    return text_view(&text);
}

static PrintfArgument read_argument(Host *host, const Conversion *conversion, uint64_t address, uint32_t size)
{
    if (conversion->letter == 's')
        return (PrintfArgument){.string = read_string(host, address, size)};
    unsigned slots = conversion->elements == 3 ? 4 : conversion->elements, bytes = size / slots;
    if (!bits_is_power_of_two(bytes) || bytes > WORD || (format_is_float(conversion) && bytes == 1))
        host_fail(host, HOST_MISUSED, "a printf has %" PRIu32 " bytes for a %%%c of %u elements", size,
                  conversion->letter, conversion->elements);
    Scalar *elements = ARENA_UNCLEARED(host->arena, Scalar, conversion->elements);
    for (uint64_t i = 0; i < conversion->elements; i++)
        elements[i] = host_read(host, address + i * bytes, bytes);
    return (PrintfArgument){elements, 8 * bytes};
}

/* OpenCL has no `*`, so printing stops there too. */
static bool next_opencl_conversion(Printer *p, String *rest, Conversion *conversion)
{
    return format_next(rest, &p->text, conversion) && conversion->width != FIELD_FROM_ARGUMENT &&
           conversion->precision != FIELD_FROM_ARGUMENT;
}

static void print_argument(Printer *p, const Conversion *conversion, PrintfArgument argument)
{
    if (conversion->letter == 's') {
        print_value(p, conversion, (PrintedValue){.string = argument.string});
        return;
    }
    for (unsigned i = 0; i < conversion->elements; i++) {
        text_put(&p->text, i ? "," : "");
        print_value(p, conversion, number_for(conversion, argument.elements[i], argument.width));
    }
}

/* ROCm ends the line if the format does not. */
static void end_opencl_printing(Printer *p)
{
    String format = p->printed.format;
    if (!format.length || format.bytes[format.length - 1] != '\n')
        text_char(&p->text, '\n');
    end_printing(p);
}

static uint64_t print_opencl_record(Host *host, const Table *table, uint64_t record, uint64_t room)
{
    const Entry *entry = entry_for(host, table, host_read_number(host, record, ID_SIZE));
    uint64_t size = ID_SIZE;
    ARRAY_EACH (i, entry->sizes)
        size += entry->sizes.items[i];
    check_size(host, size, ID_SIZE, room);

    Printer p = start_printing(host, host_writer(host, record), false, entry->format);
    String rest = entry->format;
    uint64_t address = record + ID_SIZE;
    Conversion conversion;
    for (uint32_t i = 0; next_opencl_conversion(&p, &rest, &conversion) && i < entry->sizes.count; i++) {
        print_argument(&p, &conversion, read_argument(host, &conversion, address, entry->sizes.items[i]));
        address += entry->sizes.items[i];
    }
    end_opencl_printing(&p);
    return size;
}

/* No record takes half of the buffer, so until half is used none has been dropped. */
static void note_use_of_buffer(Host *host, uint64_t used)
{
    if (used > PRINTF_BUFFER_SIZE / 2 && !host->guess)
        host->guess = "the printf buffer may have been full, and which calls it then drops depends on timing";
}

void printf_call(Host *host, uint64_t item, String format, const PrintfArgument *arguments, uint32_t count)
{
    /* A backslash cannot be escaped in the metadata, so the runtime takes it for the start of an escape. */
    Printer p = start_printing(host, item, false, unescape(host->arena, format));
    String rest = p.printed.format;
    Conversion conversion;
    host->call_count++;
    host->call_bytes += ID_SIZE;
    for (uint32_t i = 0; next_opencl_conversion(&p, &rest, &conversion) && i < count; i++) {
        print_argument(&p, &conversion, arguments[i]);
        host->call_bytes += (uint64_t)WORD * (conversion.elements + 1) + arguments[i].string.length;
    }
    end_opencl_printing(&p);
    note_use_of_buffer(host, host->call_bytes);
}

void printf_buffer(Host *host)
{
    Table table = {0};
    for (uint32_t i = 0; i < host->format_count; i++)
        add_entry(host->arena, &table, host->formats[i]);
    uint64_t used = host_read_number(host, PRINTF_BUFFER + PRINTF_USED, 4);
    check_size(host, used, 0, PRINTF_BUFFER_SIZE - PRINTF_RECORDS);
    note_use_of_buffer(host, used);
    for (uint64_t done = 0; done < used;) {
        uint64_t record = PRINTF_BUFFER + PRINTF_RECORDS + done;
        if (table.is_hip)
            done += print_hip_record(host, &table, record, used - done);
        else
            done += print_opencl_record(host, &table, record, used - done);
    }
}

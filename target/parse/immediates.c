/* Reads the immediates that are written by the names of their fields: vmcnt(0), hwreg(HW_REG_MODE, 0, 4),
 * sendmsg(MSG_INTERRUPT) and so on. Each may also be written as a number. */
#include "support/bits.h"
#include "target/families/names.h"
#include "target/immediate.h"
#include "target/parse/line.h"

const NamedRange *asm_find_range(const NamedRange *ranges, String name)
{
    for (const NamedRange *range = ranges; range->name[0]; range++)
        if (asm_word_is(name, range->name))
            return range;
    return NULL;
}

/* A name from the list, or a number. */
static unsigned read_named(AsmScanner *s, const NamedRange *names, unsigned most, const char *what)
{
    String word = asm_peek_word(s);
    const NamedRange *named = asm_find_range(names, word);
    if (named) {
        asm_word(s);
        return named->first;
    }
    if (word.length && !asm_is_digit(word.bytes[0]) && !names_find(s->symbol_names, word))
        ASM_FAIL(s, word.bytes, "%s has no %s '%.*s'", s->target->processor->name, what,
                 STRING_ARGUMENTS(word));
    return (unsigned)asm_integer(s, 0, most);
}

static unsigned read_argument(AsmScanner *s, unsigned least, unsigned most)
{
    asm_expect(s, ',');
    return (unsigned)asm_integer(s, least, most);
}

/* ---- Counters and delays ---- */

/* With _sat after its name, a count that is too large means the largest. */
static const CounterField *accept_counter(AsmScanner *s, const CounterField *fields, size_t count,
                                          unsigned *wanted)
{
    for (const CounterField *field = fields; field < fields + count; field++) {
        char saturating[sizeof field->name + sizeof "_sat"];
        stpcpy(stpcpy(saturating, field->name), "_sat");
        bool saturates = asm_accept_opening(s, saturating, '(');
        if (!saturates && !asm_accept_opening(s, field->name, '('))
            continue;
        unsigned limit = counter_field_limit(field);
        unsigned written = (unsigned)asm_integer(s, 0, saturates ? UINT32_MAX : limit);
        *wanted = MIN(written, limit);
        asm_expect(s, ')');
        return field;
    }
    return NULL;
}

/* A counter that is left out has its highest value, and is not waited for. */
static bool accept_counters(AsmScanner *s, const CounterField *fields, size_t count, int64_t *value)
{
    unsigned bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= counter_field_bits(&fields[i], NO_WAIT);
    unsigned wanted = 0;
    const CounterField *field = accept_counter(s, fields, count, &wanted);
    if (!field)
        return false;
    while (field) {
        bits = (bits & ~counter_field_bits(field, NO_WAIT)) | counter_field_bits(field, wanted);
        bool has_separator = asm_accept(s, '&') || asm_accept(s, ',');
        field = accept_counter(s, fields, count, &wanted);
        if (!field && (has_separator || asm_peek(s) != '\n'))
            ASM_FAIL(s, asm_next(s), "expected a counter, such as %s(0)", fields->name);
    }
    *value = bits;
    return true;
}

static bool accept_wait(AsmScanner *s, Opcode opcode, int64_t *value)
{
    const CounterTable *counters = target_family(s->target)->counters;
    for (unsigned i = 0; i < counters->wait_count; i++)
        if (counters->waits[i].opcode == opcode)
            return accept_counters(s, counters->waits[i].fields, counters->waits[i].field_count, value);
    return false;
}

static bool accept_delay_field(AsmScanner *s, const char *name, const DelayName *values, size_t count,
                               unsigned position, int64_t *value)
{
    if (!asm_accept_opening(s, name, '('))
        return false;
    String word = asm_word(s);
    size_t found = 0;
    while (found < count && !asm_word_is(word, values[found]))
        found++;
    if (found == count)
        ASM_FAIL(s, word.bytes, "expected a word such as %s", values[1]);
    asm_expect(s, ')');
    *value |= (int64_t)found << position;
    return true;
}

static bool accept_any_delay_field(AsmScanner *s, int64_t *value)
{
    return accept_delay_field(s, "instid0", delay_causes, DELAY_CAUSE_COUNT, 0, value) ||
           accept_delay_field(s, "instskip", delay_skips, DELAY_SKIP_COUNT, 4, value) ||
           accept_delay_field(s, "instid1", delay_causes, DELAY_CAUSE_COUNT, 7, value);
}

static bool accept_delay(AsmScanner *s, int64_t *value)
{
    *value = 0;
    if (!accept_any_delay_field(s, value))
        return false;
    while (asm_accept(s, '|'))
        if (!accept_any_delay_field(s, value))
            ASM_FAIL(s, s->at, "expected instid0, instskip or instid1");
    return true;
}

/* ---- Messages and registers ---- */

/* sendmsg(message, operation, stream) */
static bool accept_message(AsmScanner *s, int64_t *value)
{
    const AssemblyNames *names = target_family(s->target)->names;
    if (!asm_accept_opening(s, "sendmsg", '('))
        return false;
    bool has_operations = names->message_operations;
    *value = read_named(s, names->messages, has_operations ? 15 : UINT8_MAX, "message");
    if (has_operations && asm_accept(s, ','))
        *value |= read_named(s, names->message_operations, 7, "message operation") << 4;
    if (has_operations && asm_peek(s) == ',')
        *value |= read_argument(s, 0, 3) << 8;
    asm_expect(s, ')');
    return true;
}

/* hwreg(register, first bit, count of bits) */
static bool accept_hardware_register(AsmScanner *s, int64_t *value)
{
    if (!asm_accept_opening(s, "hwreg", '('))
        return false;
    unsigned number = read_named(s, target_family(s->target)->names->hardware_registers, 63, "register");
    unsigned first_bit = 0;
    unsigned bit_count = 32;
    if (asm_peek(s) == ',') {
        first_bit = read_argument(s, 0, 31);
        bit_count = read_argument(s, 1, 32);
    }
    asm_expect(s, ')');
    *value = number | first_bit << 6 | (bit_count - 1) << 11;
    return true;
}

/* gpr_idx(SRC0, DST): the operands to which m0 is added. */
static bool accept_indexed_operands(AsmScanner *s, int64_t *value)
{
    static const NamedRange operands[] = {{"SRC0", 1}, {"SRC1", 2}, {"SRC2", 4}, {"DST", 8}, {""}};
    if (!asm_accept_opening(s, "gpr_idx", '('))
        return false;
    *value = 0;
    if (asm_accept(s, ')'))
        return true;
    do
        *value |= read_named(s, operands, 15, "operand");
    while (asm_accept(s, ','));
    asm_expect(s, ')');
    return true;
}

bool asm_accept_named_immediate(AsmScanner *s, Opcode opcode, int64_t *value)
{
    switch (opcode) {
    case M_s_waitcnt: return accept_wait(s, opcode, value);
    case M_s_waitcnt_depctr: return accept_counters(s, dependency_fields, DEPENDENCY_FIELD_COUNT, value);
    case M_s_delay_alu: return accept_delay(s, value);
    case M_s_sendmsg:
    case M_s_sendmsghalt:
    case M_s_sendmsg_rtn_b32:
    case M_s_sendmsg_rtn_b64: return accept_message(s, value);
    case M_s_getreg_b32:
    case M_s_setreg_b32:
    case M_s_setreg_imm32_b32: return accept_hardware_register(s, value);
    case M_s_set_gpr_idx_on: return accept_indexed_operands(s, value);
    default: return false;
    }
}

/* ---- Swizzles ---- */

enum { LANE_BITS = 5, ALL_LANE_BITS = 31, QUAD_MODE = 0x8000, ROTATE_MODE = 0xc000, FFT_MODE = 0xe000 };

/* Each lane reads lane ((its own & keep) | set) ^ flip. */
static unsigned bit_mask_swizzle(unsigned keep, unsigned set, unsigned flip)
{
    return keep | set << LANE_BITS | flip << 2 * LANE_BITS;
}

static unsigned read_group_size(AsmScanner *s, unsigned least, unsigned most)
{
    const char *at = s->at;
    unsigned size = read_argument(s, least, most);
    if (!bits_is_power_of_two(size))
        ASM_FAIL(s, at, "the size of a group must be a power of two");
    return size;
}

/* Each bit of the lane's number, from the top, is made 0 or 1, preserved or inverted. */
static unsigned read_bit_pattern(AsmScanner *s)
{
    asm_expect(s, ',');
    const char *at = asm_next(s);
    String pattern = asm_string(s);
    if (pattern.length != LANE_BITS || strspn(pattern.bytes, "01pi") != LANE_BITS)
        ASM_FAIL(s, at, "expected five of the letters 0, 1, p and i");
    unsigned swizzle = 0;
    for (unsigned i = 0; i < LANE_BITS; i++) {
        char letter = pattern.bytes[i];
        swizzle =
            swizzle << 1 | bit_mask_swizzle(letter == 'p' || letter == 'i', letter == '1', letter == 'i');
    }
    return swizzle;
}

static unsigned read_swizzle_mode(AsmScanner *s)
{
    if (asm_accept_word(s, "BITMASK_PERM"))
        return read_bit_pattern(s);
    if (asm_accept_word(s, "SWAP"))
        return bit_mask_swizzle(ALL_LANE_BITS, 0, read_group_size(s, 1, 16));
    if (asm_accept_word(s, "REVERSE"))
        return bit_mask_swizzle(ALL_LANE_BITS, 0, read_group_size(s, 2, 32) - 1);
    if (asm_accept_word(s, "BROADCAST")) {
        unsigned size = read_group_size(s, 2, 32);
        return bit_mask_swizzle(ALL_LANE_BITS & ~(size - 1), read_argument(s, 0, size - 1), 0);
    }
    if (asm_accept_word(s, "FFT"))
        return FFT_MODE | read_argument(s, 0, ALL_LANE_BITS);
    if (asm_accept_word(s, "ROTATE")) {
        unsigned direction = read_argument(s, 0, 1);
        return ROTATE_MODE | direction << 2 * LANE_BITS | read_argument(s, 0, ALL_LANE_BITS) << LANE_BITS;
    }
    if (!asm_accept_word(s, "QUAD_PERM"))
        ASM_FAIL(s, s->at, "expected QUAD_PERM, BITMASK_PERM, BROADCAST, SWAP, REVERSE, FFT or ROTATE");
    unsigned swizzle = QUAD_MODE;
    for (unsigned lane = 0; lane < 4; lane++)
        swizzle |= read_argument(s, 0, 3) << 2 * lane;
    return swizzle;
}

unsigned asm_read_swizzle(AsmScanner *s)
{
    unsigned swizzle = read_swizzle_mode(s);
    asm_expect(s, ')');
    return swizzle;
}

/* ---- The formats of typed buffers ---- */

static bool take_prefix(String *word, String prefix)
{
    if (!string_starts_with(*word, prefix))
        return false;
    *word = (String){word->bytes + prefix.length, word->length - prefix.length};
    return true;
}

/* BUF_FMT_8_8_UNORM. The formats that a family has are numbered in order of layout, and then of number. */
static unsigned read_joint_format(AsmScanner *s, const uint8_t *numbers_by_layout)
{
    String word = asm_word(s);
    if (asm_word_is(word, "BUF_FMT_INVALID"))
        return 0;
    unsigned format = 0;
    for (const NamedRange *layout = buffer_layout_names; layout->name[0]; layout++) {
        for (const NamedRange *number = buffer_number_names; number->name[0]; number++) {
            if (!(numbers_by_layout[layout->first] >> number->first & 1))
                continue;
            format++;
            String rest = word;
            if (take_prefix(&rest, STRING("BUF_FMT_")) && take_prefix(&rest, string_from(layout->name)) &&
                take_prefix(&rest, STRING("_")) && asm_word_is(rest, number->name))
                return format;
        }
    }
    ASM_FAIL(s, word.bytes, "expected a format, such as BUF_FMT_32_FLOAT");
}

/* BUF_DATA_FORMAT_32, BUF_NUM_FORMAT_FLOAT, or either alone. */
static unsigned read_split_format(AsmScanner *s)
{
    unsigned layout = 1;
    unsigned number = 0;
    do {
        String word = asm_word(s);
        const char *at = word.bytes;
        bool is_layout = take_prefix(&word, STRING("BUF_DATA_FORMAT_"));
        const NamedRange *named = NULL;
        if (is_layout)
            named = asm_find_range(buffer_layout_names, word);
        else if (take_prefix(&word, STRING("BUF_NUM_FORMAT_")))
            named = asm_find_range(buffer_number_names, word);
        if (!named)
            ASM_FAIL(s, at, "expected a format, such as BUF_DATA_FORMAT_32 or BUF_NUM_FORMAT_FLOAT");
        *(is_layout ? &layout : &number) = named->first;
    } while (asm_accept(s, ','));
    return layout | number << 4;
}

unsigned asm_read_buffer_format(AsmScanner *s)
{
    const uint8_t *joint = target_family(s->target)->names->buffer_formats;
    unsigned format = joint ? read_joint_format(s, joint) : read_split_format(s);
    asm_expect(s, ']');
    return format;
}

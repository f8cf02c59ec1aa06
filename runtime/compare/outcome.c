/* Holds one outcome to another: results lane by lane, exports in order, and memory byte by byte. */
#include "runtime/compare/outcome.h"

#include "runtime/cases/notation.h"

/* The first value that ends after the address. */
static const MemoryValue *value_from(const Outcome *outcome, uint64_t address)
{
    uint32_t low = 0, high = outcome->values.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (outcome->values.items[middle].address + outcome->values.items[middle].size <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < outcome->values.count ? &outcome->values.items[low] : NULL;
}

bool outcome_read(const Outcome *outcome, uint64_t address, uint32_t size, Scalar *value)
{
    const MemoryValue *listed = value_from(outcome, address);
    *value = scalar_exact(0);
    if (!listed || listed->address >= address + size)
        return memory_read(outcome->rest, address, &value->bits, size);
    if (listed->address == address && listed->size == size) {
        *value = listed->value;
        return true;
    }
    Uint128 bits = 0, unknown = 0;
    Doubt doubt = DOUBT_NONE;
    for (uint64_t at = address + size; at-- > address;) {
        uint8_t byte = 0, unknown_byte = 0;
        listed = value_from(outcome, at);
        if (listed && listed->address <= at) {
            byte = (uint8_t)(listed->value.bits >> 8 * (at - listed->address));
            unknown_byte = (uint8_t)(scalar_unknown_bits(&listed->value, 8 * listed->size) >>
                                     8 * (at - listed->address));
            doubt = MAX(doubt, listed->value.doubt);
        } else if (!memory_read(outcome->rest, at, &byte, 1)) {
            return false;
        }
        bits = bits << 8 | byte;
        unknown = unknown << 8 | unknown_byte;
    }
    *value = scalar_partly_known(bits, unknown, doubt, 8 * size);
    return true;
}

/* ---- Differences ---- */

typedef struct {
    const Trial *trial;
    const Outcome *expected, *got;
    const char *expected_name, *got_name;
    Text message;
    const MemoryValue *next_listed; /* of the expected values, as memory is searched in order */
} Judge;

/* `got` is in doubt only if it is the interpreter's, held to a CASE line. */
static bool matches(const Scalar *expected, const Scalar *got, unsigned width)
{
    if (expected->bits == got->bits && !got->doubt)
        return true;
    if (got->doubt >= DOUBT_UNDEF && scalar_unknown_bits(got, width) & ~scalar_unknown_bits(expected, width))
        return false;
    return scalar_admits(expected, got->bits, width) ||
           (got->doubt && scalar_admits(got, expected->bits, width));
}

static bool report_values(Judge *j, const Scalar *expected, const Scalar *got, ScalarKind kind)
{
    text_format(&j->message, ": %s gives ", j->got_name);
    notation_explain_scalar(&j->message, got, kind);
    text_format(&j->message, ", but %s gives ", j->expected_name);
    notation_explain_scalar(&j->message, expected, kind);
    return true;
}

static bool mode_differs(Judge *j)
{
    const Scalar *expected = &j->expected->mode_changes;
    const Scalar *got = &j->got->mode_changes;
    if (!j->expected->states_mode || !j->got->states_mode || matches(expected, got, 32))
        return false;
    text_put(&j->message, "the bits of MODE that it changes");
    return report_values(j, expected, got, (ScalarKind){32});
}

static bool results_differ(Judge *j)
{
    const IrType *type = j->trial->function->result.type;
    for (uint64_t leaf = 0; j->expected->results && leaf < type->scalar_count; leaf++) {
        ScalarKind kind = scalar_kind(leaf_type(type, leaf));
        EACH_BIT (lane, j->trial->exec) {
            Scalar expected = j->expected->results[lane * type->scalar_count + leaf];
            const Scalar *got = &j->got->results[lane * type->scalar_count + leaf];
            if (!expected.doubt)
                expected.format = kind.format;
            if (matches(&expected, got, kind.width))
                continue;
            if (type->scalar_count > 1)
                text_format(&j->message, "element %u of ", (unsigned)leaf);
            text_format(&j->message, "the result in lane %u", lane);
            return report_values(j, &expected, got, kind);
        }
    }
    return false;
}

static bool kills_differ(Judge *j)
{
    const Outcome *expected = j->expected, *got = j->got;
    if (expected->states_killed && got->states_killed && expected->killed != got->killed) {
        text_format(&j->message, "%s kills the lanes %#llx, but %s kills %#llx", j->got_name,
                    (unsigned long long)got->killed, j->expected_name, (unsigned long long)expected->killed);
        return true;
    }
    if (!expected->has_last_export || got->has_last_export)
        return false;
    text_format(&j->message, "every lane is killed, and %s ends without the last export", j->got_name);
    return true;
}

static const LaneExport *next_export(const Outcome *outcome, unsigned lane, uint32_t *index)
{
    while (*index < outcome->exports.count)
        if (outcome->exports.items[(*index)++].lane == lane)
            return &outcome->exports.items[*index - 1];
    return NULL;
}

static bool exports_differ(Judge *j, unsigned lane)
{
    uint32_t expected_index = 0, got_index = 0;
    for (unsigned number = 0;; number++) {
        const LaneExport *expected = next_export(j->expected, lane, &expected_index);
        const LaneExport *got = next_export(j->got, lane, &got_index);
        if (!expected && !got)
            return false;
        if (!expected || !got || expected->target != got->target || expected->enabled != got->enabled ||
            expected->done != got->done || expected->is_compressed != got->is_compressed ||
            expected->has_row != got->has_row ||
            (expected->has_row && !matches(&expected->row, &got->row, 32))) {
            text_format(&j->message, "export %u in lane %u: %s %s", number, lane, j->got_name,
                        !got        ? "lacks it"
                        : !expected ? "adds it"
                                    : "has another target, mask, row or flag");
            return true;
        }
        EACH_BIT (channel, expected->enabled) {
            const Scalar *value = &expected->values[channel];
            if (matches(value, &got->values[channel], 32))
                continue;
            text_format(&j->message, "value %u of export %u in lane %u", channel, number, lane);
            return report_values(j, value, &got->values[channel], (ScalarKind){32, value->format});
        }
    }
}

static bool stored_value_differs(Judge *j, const MemoryValue *expected)
{
    Scalar got;
    bool exists = outcome_read(j->got, expected->address, expected->size, &got);
    if (exists && matches(&expected->value, &got, 8 * expected->size))
        return false;
    text_format(&j->message, "the %u-byte value at ", expected->size);
    notation_write_place(&j->message, j->trial, expected->address);
    if (exists)
        return report_values(j, &expected->value, &got,
                             (ScalarKind){8 * expected->size, expected->value.format});
    text_put(&j->message, ": there is no such memory");
    return true;
}

/* The machine code keeps a variable that has no symbol somewhere among its own, so none can be told apart. */
static bool is_hidden(const Judge *j, uint64_t address)
{
    return address - PROGRAM_ADDRESS < PROGRAM_SPAN && j->trial->has_hidden_variables;
}

/* A helper lane may store to its own stack. */
static bool belongs_to_helper(const Judge *j, uint64_t address)
{
    uint64_t lane = (address - PRIVATE_WINDOWS) >> 32;
    return lane < j->trial->wave_size && (trial_helpers(j->trial) | j->expected->killed) >> lane & 1;
}

/* Whether `got` has changed a byte there that `expected` does not list. */
static bool has_stray_write(Judge *j, uint64_t start, uint64_t size)
{
    for (uint64_t address = start; address - start < size; address++) {
        const MemoryValue *listed = j->next_listed,
                          *end = listed ? j->expected->values.items + j->expected->values.count : NULL;
        while (listed != end && listed->address + listed->size <= address)
            listed++;
        j->next_listed = listed;
        MemoryValue before = {.address = address, .size = 1};
        if (listed != end && listed->address <= address)
            address = listed->address + listed->size - 1;
        else if (!is_hidden(j, address) && !belongs_to_helper(j, address) &&
                 memory_read(j->expected->rest, address, &before.value.bits, 1) &&
                 stored_value_differs(j, &before)) {
            text_put(&j->message, " (it stores nothing there)");
            return true;
        }
    }
    return false;
}

static bool memory_differs(Judge *j)
{
    ARRAY_EACH (i, j->expected->values) {
        const MemoryValue *value = &j->expected->values.items[i];
        if (value->address - HIDDEN_VARIABLES >= PROGRAM_SPAN / 2 && !belongs_to_helper(j, value->address) &&
            stored_value_differs(j, value))
            return true;
    }
    if (!j->expected->rest)
        return false;
    MemoryRanges changed = memory_differences(j->message.arena, j->expected->rest, j->got->rest);
    j->next_listed = j->expected->values.items;
    ARRAY_EACH (i, changed)
        if (!memory_is_hosts(changed.items[i].address) &&
            has_stray_write(j, changed.items[i].address, changed.items[i].size))
            return true;
    j->next_listed = j->expected->values.items;
    ARRAY_EACH (i, j->got->values)
        if (has_stray_write(j, j->got->values.items[i].address, j->got->values.items[i].size))
            return true;
    return false;
}

const char *outcome_difference(const Trial *trial, const Outcome *expected, const char *expected_name,
                               const Outcome *got, const char *got_name)
{
    Judge j = {trial, expected, got, expected_name, got_name, {.arena = trial->memory.arena}};
    bool differ = kills_differ(&j) || results_differ(&j) || mode_differs(&j) || memory_differs(&j);
    EACH_BIT (lane, expected->omits_exports ? 0 : bits_low_mask(trial->wave_size))
        differ = differ || exports_differ(&j, lane);
    return differ ? text_terminated(&j.message) : NULL;
}

static Doubt blindness(const Scalar *scalar, unsigned width)
{
    return scalar->doubt >= DOUBT_CHOICE && scalar_unknown_bits(scalar, width) == wide_mask(width)
               ? scalar->doubt
               : DOUBT_NONE;
}

Doubt outcome_blindness(const Trial *trial, const Outcome *outcome)
{
    const IrType *type = trial->function->result.type;
    if (outcome->exports.count || outcome->killed || outcome->events.count || outcome->printed.count ||
        !(type->scalar_count || outcome->values.count))
        return DOUBT_NONE;
    Doubt least = DOUBT_POISON;
    for (uint64_t leaf = 0; least && leaf < type->scalar_count; leaf++)
        EACH_BIT (lane, trial->exec)
            least = MIN(least, blindness(&outcome->results[lane * type->scalar_count + leaf],
                                         leaf_type(type, leaf)->bits));
    for (uint32_t i = 0; least && i < outcome->values.count; i++)
        least = MIN(least, blindness(&outcome->values.items[i].value, 8 * outcome->values.items[i].size));
    return least;
}

/* Prints an immediate by the names of its fields, or as a number when it has bits that no name would give. */
#include "target/immediate.h"

#include "support/array.h"

const CounterField dependency_fields[DEPENDENCY_FIELD_COUNT] = {
    {"depctr_hold_cnt", .low = {7, 1}}, {"depctr_sa_sdst", .low = {0, 1}}, {"depctr_va_vdst", .low = {12, 4}},
    {"depctr_va_sdst", .low = {9, 3}},  {"depctr_va_ssrc", .low = {8, 1}}, {"depctr_va_vcc", .low = {1, 1}},
    {"depctr_vm_vsrc", .low = {2, 3}},
};

/* clang-format off */
const DelayName delay_causes[DELAY_CAUSE_COUNT] = {
    "NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2",
    "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3",
};
const DelayName delay_skips[DELAY_SKIP_COUNT] = {"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"};
/* clang-format on */

/* A counter at its highest value is not waited for, and is left out. */
static bool print_counters(Text *out, const CounterField *fields, size_t count, unsigned value)
{
    char *start = text_reserve(out, count * (sizeof fields->name + sizeof " (63)"));
    char *at = start;
    unsigned unnamed_bits = value;
    for (const CounterField *field = fields; field < fields + count; field++) {
        unsigned wanted = field_get(field->low, value) | field_get(field->high, value);
        unnamed_bits &= ~counter_field_bits(field, wanted);
        if (wanted == counter_field_limit(field))
            continue;
        at = stpcpy(at, field->name);
        at = stpcpy(at, "(");
        at = text_write_small(at, wanted);
        at = stpcpy(at, ") ");
    }
    if (unnamed_bits || at == start)
        return false;
    text_commit(out, at - strlen(" "));
    return true;
}

static bool print_wait(Text *out, const Target *target, Opcode opcode, unsigned value)
{
    const WaitInstruction *wait = target_find_wait(target, opcode);
    return wait && print_counters(out, wait->fields, wait->field_count, value);
}

static inline char *write_delay_field(char *at, const char *field, const DelayName *names, unsigned value)
{
    if (!value)
        return at;
    at = stpcpy(at, field);
    at = stpcpy(at, names[value]);
    return stpcpy(at, ") | ");
}

static bool print_delay(Text *out, unsigned value)
{
    unsigned first = value & 15;
    unsigned skip = value >> 4 & 7;
    unsigned second = value >> 7;
    if (!value || first >= DELAY_CAUSE_COUNT || skip >= DELAY_SKIP_COUNT || second >= DELAY_CAUSE_COUNT)
        return false;
    char *at = text_reserve(out, 3 * (sizeof "instskip() | " + sizeof(DelayName)));
    at = write_delay_field(at, "instid0(", delay_causes, first);
    at = write_delay_field(at, "instskip(", delay_skips, skip);
    at = write_delay_field(at, "instid1(", delay_causes, second);
    text_commit(out, at - strlen(" | "));
    return true;
}

static bool print_message(Text *out, const Target *target, unsigned value)
{
    const NamedRange *message = layout_find_range(target_family(target)->messages, value);
    if (!message)
        return false;
    text_format(out, "sendmsg(%s)", message->name);
    return true;
}

/* A run of bits in one of the hardware's own registers. */
static void print_hardware_register(Text *out, unsigned value)
{
    enum { HW_REG_MODE = 1 };
    unsigned number = value & 63;
    unsigned first_bit = value >> 6 & 31;
    unsigned bit_count = (value >> 11) + 1;
    if (number == HW_REG_MODE)
        text_format(out, "hwreg(HW_REG_MODE, %u, %u)", first_bit, bit_count);
    else
        text_format(out, "hwreg(%u, %u, %u)", number, first_bit, bit_count);
}

static bool print_by_name(Text *out, const Target *target, Opcode opcode, unsigned value)
{
    switch (opcode) {
    case M_s_waitcnt: return print_wait(out, target, opcode, value);
    case M_s_waitcnt_depctr:
        return print_counters(out, dependency_fields, COUNT_OF(dependency_fields), value);
    case M_s_delay_alu: return print_delay(out, value);
    case M_s_sendmsg:
    case M_s_sendmsg_rtn_b32:
    case M_s_sendmsg_rtn_b64: return print_message(out, target, value);
    case M_s_getreg_b32:
    case M_s_setreg_b32:
    case M_s_setreg_imm32_b32: print_hardware_register(out, value); return true;
    default: return false;
    }
}

void immediate_print(Text *out, const Target *target, Opcode opcode, uint16_t value)
{
    const InstructionInfo *info = &instruction_table[opcode];
    if (print_by_name(out, target, opcode, value))
        return;
    if (info->effects & BRANCHES || opcode == M_s_barrier_wait)
        text_signed(out, (int16_t)value);
    else if (info->format == FORMAT_SOPP && opcode != M_s_clause && value <= 64 &&
             !target_find_wait(target, opcode))
        text_unsigned(out, value);
    else
        text_hex(out, value);
}

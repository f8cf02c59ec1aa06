/* Prints an immediate by the names of its fields, or as a number when it has bits that no name would give. */
#include "target/immediate.h"

#include "support/array.h"

typedef struct {
    char name[16];
    uint8_t position, width;
} Counter;

static const Counter wait_counters[] = {{"vmcnt", 10, 6}, {"expcnt", 0, 3}, {"lgkmcnt", 4, 6}};
static const Counter gfx9_wait_counters[] = {{"vmcnt", 10, 6}, {"expcnt", 0, 3}, {"lgkmcnt", 4, 4}};
static const Counter dependency_counters[] = {
    {"depctr_hold_cnt", 7, 1}, {"depctr_sa_sdst", 0, 1}, {"depctr_va_vdst", 12, 4}, {"depctr_va_sdst", 9, 3},
    {"depctr_va_ssrc", 8, 1},  {"depctr_va_vcc", 1, 1},  {"depctr_vm_vsrc", 2, 3},
};

/* A counter at its highest value is not waited for, and is left out. */
static bool print_counters(Text *out, const Counter *counters, size_t count, unsigned value)
{
    char *start = text_reserve(out, count * (sizeof counters->name + sizeof " (63)")), *at = start;
    for (const Counter *counter = counters; counter < counters + count; counter++) {
        unsigned highest = (1U << counter->width) - 1, wanted = value >> counter->position & highest;
        value &= ~(highest << counter->position);
        if (wanted == highest)
            continue;
        at = stpcpy(stpcpy(at, counter->name), "(");
        at = stpcpy(text_write_small(at, wanted), ") ");
    }
    if (value || at == start)
        return false;
    text_commit(out, at - strlen(" "));
    return true;
}

static inline char *write_delay_field(char *at, const char *field, const char *value)
{
    return *value ? stpcpy(stpcpy(stpcpy(at, field), value), ") | ") : at;
}

static bool print_delay(Text *out, unsigned value)
{
    static const char causes[][20] = {"",
                                      "VALU_DEP_1",
                                      "VALU_DEP_2",
                                      "VALU_DEP_3",
                                      "VALU_DEP_4",
                                      "TRANS32_DEP_1",
                                      "TRANS32_DEP_2",
                                      "TRANS32_DEP_3",
                                      "FMA_ACCUM_CYCLE_1",
                                      "SALU_CYCLE_1",
                                      "SALU_CYCLE_2",
                                      "SALU_CYCLE_3"};
    static const char skips[][8] = {"", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"};
    unsigned first = value & 15, skip = value >> 4 & 7, second = value >> 7;
    if (!value || first >= COUNT_OF(causes) || skip >= COUNT_OF(skips) || second >= COUNT_OF(causes))
        return false;
    char *at = text_reserve(out, 3 * (sizeof "instskip() | " + sizeof *causes));
    at = write_delay_field(at, "instid0(", causes[first]);
    at = write_delay_field(at, "instskip(", skips[skip]);
    at = write_delay_field(at, "instid1(", causes[second]);
    text_commit(out, at - strlen(" | "));
    return true;
}

static bool print_message(Text *out, unsigned value)
{
    const char *name = value == 1     ? "sendmsg(MSG_INTERRUPT)"
                       : value == 3   ? "sendmsg(MSG_DEALLOC_VGPRS)"
                       : value == 128 ? "sendmsg(MSG_RTN_GET_DOORBELL)"
                                      : "";
    text_put(out, name);
    return *name;
}

static bool print_hardware_register(Text *out, unsigned value)
{
    enum { MODE = 1 };
    text_format(out, (value & 63) == MODE ? "hwreg(HW_REG_MODE" : "hwreg(%u", value & 63);
    text_format(out, ", %u, %u)", value >> 6 & 31, (value >> 11) + 1);
    return true;
}

static bool print_by_name(Text *out, const Target *target, Opcode opcode, unsigned value)
{
    bool is_gfx9 = target->generation == GENERATION_GFX9;
    switch (opcode) {
    case M_s_waitcnt:
        /* gfx9 keeps the low bits of vmcnt at the bottom. Here they are put back under the high ones. */
        if (is_gfx9)
            return !(value & 0x3080) &&
                   print_counters(out, gfx9_wait_counters, COUNT_OF(gfx9_wait_counters),
                                  (value >> 4 & 0xff) | (value & 15) << 10 | (value & 0xc000));
        return print_counters(out, wait_counters, COUNT_OF(wait_counters), value);
    case M_s_waitcnt_depctr:
        return print_counters(out, dependency_counters, COUNT_OF(dependency_counters), value);
    case M_s_delay_alu: return print_delay(out, value);
    case M_s_sendmsg:
    case M_s_sendmsg_rtn_b32:
    case M_s_sendmsg_rtn_b64: return (!is_gfx9 || value == 1) && print_message(out, value);
    case M_s_getreg_b32:
    case M_s_setreg_b32:
    case M_s_setreg_imm32_b32: return print_hardware_register(out, value);
    default: return false;
    }
}

void immediate_print(Text *out, const Target *target, Opcode opcode, uint16_t value)
{
    const InstructionInfo *info = &instruction_table[opcode];
    if (print_by_name(out, target, opcode, value))
        return;
    if (info->effects & BRANCHES)
        text_signed(out, (int16_t)value);
    else if (info->format == FORMAT_SOPP && opcode != M_s_clause && value <= 64)
        text_unsigned(out, value);
    else
        text_hex(out, value);
}

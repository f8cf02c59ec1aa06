/* The tables of registers and register classes, and the names of both. */
#include "target/register.h"

#include "support/array.h"
#include "target/family.h"

/* clang-format off */
#define APERTURE(name, reg) \
    {"src_" name, "src_" name, "src_" name "_lo", "src_" name, reg, 1, SPECIAL_APERTURE, false}

/* The commonest come first, because lookups walk the table. */
static const RegisterInfo registers[] = {
    /* assembly        MIR                         first        count special       writable */
    {"v",       "",     "vgpr",      "",            REG_VGPR0,   256,  0,            true},
    {"s",       "",     "sgpr",      "",            REG_SGPR0,   106,  0,            true},
    {"vcc_lo",  "vcc",  "vcc_lo",    "vcc",         REG_VCC_LO,  1,    SPECIAL_VCC,  true},
    {"exec_lo", "exec", "exec_lo",   "exec",        REG_EXEC_LO, 1,    SPECIAL_EXEC, true},
    {"null",    "null", "sgpr_null", "sgpr_null64", REG_NULL,    1,    SPECIAL_NULL, true},
    {"m0",      "",     "m0",        "",            REG_M0,      1,    SPECIAL_M0,   true},
    {"vcc_hi",  "",     "vcc_hi",    "",            REG_VCC_HI,  1,    SPECIAL_VCC,  true},
    {"exec_hi", "",     "exec_hi",   "",            REG_EXEC_HI, 1,    SPECIAL_EXEC, true},
    {"a",       "",     "agpr",      "",            REG_AGPR0,   256,  0,            true},
    {"ttmp",    "",     "ttmp",      "",            REG_TTMP0,   16,   SPECIAL_TTMP, true},
    {"flat_scratch_lo", "flat_scratch", "flat_scr_lo", "flat_scr", REG_FLAT_SCRATCH_LO, 1, SPECIAL_FLAT_SCRATCH, true},
    {"flat_scratch_hi", "",             "flat_scr_hi", "",         REG_FLAT_SCRATCH_HI, 1, SPECIAL_FLAT_SCRATCH, true},
    /* A result field has seven bits, so no instruction can name a higher number as its result. */
    {"src_scc", "",     "scc",       "",            REG_SCC,     1,    SPECIAL_SCC,  false},
    APERTURE("shared_base", REG_SHARED_BASE),
    APERTURE("shared_limit", REG_SHARED_LIMIT),
    APERTURE("private_base", REG_PRIVATE_BASE),
    APERTURE("private_limit", REG_PRIVATE_LIMIT),
};

#define CLASS(name, bank, width) {name, (bank) == BANK_SGPR ? BANK_SGPR : BANK_VGPR, width, bank}

/* The classes that exist at every width above two. */
#define WIDE(prefix, bank) \
    CLASS(prefix "96",  bank, 3),  CLASS(prefix "128", bank, 4),  CLASS(prefix "160", bank, 5),  CLASS(prefix "192",  bank, 6),  \
    CLASS(prefix "224", bank, 7),  CLASS(prefix "256", bank, 8),  CLASS(prefix "288", bank, 9),  CLASS(prefix "320",  bank, 10), \
    CLASS(prefix "352", bank, 11), CLASS(prefix "384", bank, 12), CLASS(prefix "512", bank, 16), CLASS(prefix "1024", bank, 32)

/* The plain classes come first, in order of bank and width. The rest are for LLVM's files. They differ only in
 * which special registers they hold, and here an instruction's row decides that. */
const RegisterClassInfo register_classes[] = {
    CLASS("sgpr_32",             BANK_SGPR, 1),
    CLASS("sgpr_64",             BANK_SGPR, 2),
    WIDE("sgpr_",                BANK_SGPR),
    CLASS("vgpr_32",             BANK_VGPR, 1),
    CLASS("vreg_64",             BANK_VGPR, 2),
    WIDE("vreg_",                BANK_VGPR),
    CLASS("agpr_32",             BANK_AGPR, 1),
    CLASS("areg_64",             BANK_AGPR, 2),
    WIDE("areg_",                BANK_AGPR),
    CLASS("sreg_32",             BANK_SGPR, 1),
    CLASS("sreg_32_xm0",         BANK_SGPR, 1),
    CLASS("sreg_32_xexec",       BANK_SGPR, 1),
    CLASS("sreg_32_xm0_xexec",   BANK_SGPR, 1),
    CLASS("sreg_64",             BANK_SGPR, 2),
    CLASS("sreg_64_xexec",       BANK_SGPR, 2),
    CLASS("sreg_64_xexec_xnull", BANK_SGPR, 2),
    WIDE("sreg_",                BANK_SGPR),
    CLASS("sreg_128_xnull",      BANK_SGPR, 4),
    CLASS("sreg_256_xnull",      BANK_SGPR, 8),
};
/* clang-format on */

const unsigned register_class_count = COUNT_OF(register_classes);

enum { WIDTH_COUNT = 14 };

static bool width_exists(unsigned width)
{
    return (width >= 1 && width <= 12) || width == 16 || width == 32;
}

const RegisterInfo *register_info(Register reg)
{
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        if ((unsigned)(reg - registers[i].first) < registers[i].count)
            return &registers[i];
    return NULL;
}

bool register_tuple_exists(Register reg, unsigned width)
{
    const RegisterInfo *info = register_info(reg);
    if (!info || !width)
        return false;
    if (info->count > 1)
        return reg + width <= (unsigned)info->first + info->count;
    return width == 1 || (width == 2 && info->pair_name[0]) || reg == REG_NULL;
}

bool register_is_present(const Target *target, Register reg, unsigned width)
{
    if (reg < REG_VCC_LO)
        return reg + width <= target->processor->sgpr_count;
    if (register_is_agpr(reg))
        return target_has(target, FEATURE_ACCUMULATORS);
    return reg >= REG_VGPR0 || target_family(target)->register_numbers[register_info(reg)->first] != 0;
}

unsigned register_number(const Target *target, Register reg)
{
    if (register_is_plain(reg))
        return reg;
    if (register_is_agpr(reg))
        return REG_VGPR0 + (reg - REG_AGPR0);
    Register first = register_info(reg)->first;
    return target_family(target)->register_numbers[first] + (unsigned)(reg - first);
}

bool register_from_number(const Target *target, unsigned number, Register *reg)
{
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        unsigned place = number - register_number(target, registers[i].first);
        Register candidate = (Register)(registers[i].first + place);
        if (place < registers[i].count && register_is_present(target, candidate, 1)) {
            *reg = candidate;
            return true;
        }
    }
    return false;
}

/* ---- Names ---- */

void register_print(Text *out, Register reg, unsigned width)
{
    const RegisterInfo *info = register_info(reg);
    const char *name = width > 1 && info->count == 1 ? info->pair_name : info->name;
    char *at = stpcpy(text_reserve(out, sizeof info->name), name);
    if (info->count > 1)
        at = register_write_range(at, reg - info->first, width);
    text_commit(out, at);
}

void register_print_mir(Text *out, Register reg, unsigned width)
{
    const RegisterInfo *info = register_info(reg);
    if (info->count == 1) {
        text_put(out, width > 1 ? info->mir_pair_name : info->mir_name);
        return;
    }
    for (unsigned i = 0; i < width; i++) {
        if (i)
            text_char(out, '_');
        text_put(out, info->mir_name);
        text_unsigned(out, reg - info->first + i);
    }
}

/* Takes one register of a run, such as sgpr4, off the front of the name. */
static bool take_numbered(const RegisterInfo *info, String *name, unsigned *number)
{
    String prefix = string_from(info->mir_name);
    if (!string_starts_with(*name, prefix))
        return false;
    size_t at = prefix.length;
    *number = 0;
    while (at < name->length && name->bytes[at] >= '0' && name->bytes[at] <= '9') {
        *number = *number * 10 + (unsigned)(name->bytes[at] - '0');
        if (*number >= info->count)
            return false;
        at++;
    }
    *name = (String){name->bytes + at, name->length - at};
    return at > prefix.length;
}

/* Reads names such as sgpr4_sgpr5, whose numbers must be consecutive. */
static bool parse_run(const RegisterInfo *info, String name, Register *reg, unsigned *width)
{
    unsigned first = 0;
    if (!take_numbered(info, &name, &first))
        return false;
    unsigned count = 1;
    while (name.length) {
        if (name.bytes[0] != '_')
            return false;
        name = (String){name.bytes + 1, name.length - 1};
        unsigned number = 0;
        if (!take_numbered(info, &name, &number) || number != first + count)
            return false;
        count++;
    }
    *reg = (Register)(info->first + first);
    *width = count;
    return width_exists(count);
}

bool register_parse_mir(String name, Register *reg, unsigned *width)
{
    if (!name.length)
        return false;
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        const RegisterInfo *info = &registers[i];
        bool is_pair = string_equal(name, string_from(info->mir_pair_name));
        if (info->count > 1) {
            if (parse_run(info, name, reg, width))
                return true;
        } else if (is_pair || string_equal(name, string_from(info->mir_name))) {
            *reg = info->first;
            *width = is_pair ? 2 : 1;
            return true;
        }
    }
    return false;
}

/* ---- Classes ---- */

RegisterClass register_class_for(Bank bank, unsigned width)
{
    enum { PLACE_OF_16 = 12, PLACE_OF_32 = 13 };
    unsigned place = width - 1;
    if (width > 16)
        place = PLACE_OF_32;
    else if (width > 12)
        place = PLACE_OF_16;
    return (RegisterClass)(bank * WIDTH_COUNT + place);
}

bool register_class_named(String name, RegisterClass *found)
{
    for (unsigned i = 0; i < register_class_count; i++) {
        if (string_equal(name, string_from(register_classes[i].name))) {
            *found = (RegisterClass)i;
            return true;
        }
    }
    return false;
}

unsigned register_alignment(const Target *target, Bank bank, unsigned width)
{
    if (width == 1)
        return 1;
    if (bank != BANK_SGPR)
        return target_has(target, FEATURE_EVEN_VGPR_TUPLES) ? 2 : 1;
    return width == 2 ? 2 : 4;
}

bool register_is_aligned(const Target *target, Register reg, unsigned width)
{
    return register_info(reg)->count == 1 ||
           !(reg & (register_alignment(target, register_bank(reg), width) - 1));
}

/* What a processor's name can say beyond the processor: the settings xnack and sramecc, or that it is
 * generic. */
#include "target/target_id.h"

#include "support/array.h"

#include <stdlib.h>

/* In the order in which an ID prints them. Each has two bits of the ELF flags. */
static const struct {
    char name[8];
    uint8_t position;
} settings[] = {{"sramecc", 10}, {"xnack", 8}};

enum { SETTING_COUNT = COUNT_OF(settings) };

typedef enum { SETTING_ABSENT, SETTING_ANY, SETTING_OFF, SETTING_ON } SettingValue;

/* SETTING_COUNT if there is none. */
static unsigned find_setting(String name)
{
    unsigned setting = 0;
    while (setting < SETTING_COUNT && !string_equal(name, string_from(settings[setting].name)))
        setting++;
    return setting;
}

static SettingValue value_of(uint32_t elf_flags, unsigned setting)
{
    return elf_flags >> settings[setting].position & 3;
}

static bool is_chosen(SettingValue value)
{
    return value == SETTING_OFF || value == SETTING_ON;
}

static char sign_of(SettingValue value)
{
    return value == SETTING_ON ? '+' : '-';
}

TargetId target_id_read(Context *c, String id, Location location)
{
    String rest = id;
    String name = string_take_field(&rest, ':');
    if (name.length == id.length)
        return (TargetId){name, STRING("")};
    if (!name.length)
        diag_fail(c, DIAG_INVALID, location, "the target ID '%.*s' names no processor", STRING_ARGUMENTS(id));

    const Processor *processor = target_find_processor(name);
    Text attributes = {.arena = &c->module};
    bool is_given[SETTING_COUNT] = {0};
    for (bool has_more = true; has_more;) {
        has_more = rest.length && memchr(rest.bytes, ':', rest.length);
        String field = string_take_field(&rest, ':');
        char sign = field.length ? field.bytes[field.length - 1] : '\0';
        unsigned setting = SETTING_COUNT;
        if (sign == '+' || sign == '-')
            setting = find_setting((String){field.bytes, field.length - 1});
        if (setting == SETTING_COUNT)
            diag_fail(c, DIAG_INVALID, location,
                      "the target ID '%.*s' has '%.*s' where sramecc+, sramecc-, xnack+ or xnack- belongs",
                      STRING_ARGUMENTS(id), STRING_ARGUMENTS(field));
        if (is_given[setting])
            diag_fail(c, DIAG_INVALID, location, "the target ID '%.*s' gives %s twice", STRING_ARGUMENTS(id),
                      settings[setting].name);
        if (processor && value_of(processor->elf_flags, setting) == SETTING_ABSENT)
            diag_fail(c, DIAG_INVALID, location, "%s has no %s setting; leave ':%.*s' out of its target ID",
                      processor->name, settings[setting].name, STRING_ARGUMENTS(field));
        is_given[setting] = true;
        text_format(&attributes, "%c%s,", sign, settings[setting].name);
    }
    return (TargetId){name, text_view(&attributes)};
}

void target_print_id(Text *out, const Target *target)
{
    text_put(out, target->processor->name);
    for (unsigned setting = 0; setting < SETTING_COUNT; setting++) {
        SettingValue value = value_of(target->elf_flags, setting);
        if (is_chosen(value) && target->system == SYSTEM_HSA)
            text_format(out, ":%s%c", settings[setting].name, sign_of(value));
    }
}

bool target_apply_setting(Target *target, String name, bool on)
{
    unsigned setting = find_setting(name);
    if (setting == SETTING_COUNT)
        return false;
    if (value_of(target->elf_flags, setting) == SETTING_ABSENT)
        return true;
    unsigned position = settings[setting].position;
    unsigned value = on ? SETTING_ON : SETTING_OFF;
    target->elf_flags = (uint16_t)((target->elf_flags & ~(3U << position)) | value << position);
    return true;
}

void target_print_settings(Text *out, const Target *target)
{
    for (unsigned setting = 0; setting < SETTING_COUNT; setting++) {
        SettingValue value = value_of(target->elf_flags, setting);
        if (is_chosen(value))
            text_format(out, ",%c%s", sign_of(value), settings[setting].name);
    }
}

const char *target_opposed_setting(const Target *a, const Target *b)
{
    for (unsigned setting = 0; setting < SETTING_COUNT; setting++) {
        SettingValue first = value_of(a->elf_flags, setting), second = value_of(b->elf_flags, setting);
        if (is_chosen(first) && is_chosen(second) && first != second)
            return settings[setting].name;
    }
    return NULL;
}

void target_check_options_agree(Context *c, String id, String attributes)
{
    Target named = target_choose(c, id, STRING(""));
    Target chosen = target_choose(c, id, attributes);
    const char *setting = target_opposed_setting(&named, &chosen);
    if (setting)
        diag_fail(c, DIAG_INVALID, NO_LOCATION, "-mattr reverses the %s setting of -mcpu=%.*s", setting,
                  STRING_ARGUMENTS(id));
}

bool target_is_generic(const Target *target)
{
    return strstr(target->processor->name, "-generic");
}

void target_check_version(Context *c, const Target *target, Location location)
{
    if (target->system == SYSTEM_HSA && target->code_object_version < 6 && target_is_generic(target))
        diag_fail(c, DIAG_UNSUPPORTED, location,
                  "%s needs code object version 6, not %u; give -amdhsa-code-object-version=6 or name one "
                  "processor",
                  target->processor->name, target->code_object_version);
}

IsaVersion target_isa_version(const Target *target)
{
    const char *digits = target->processor->name + strlen("gfx");
    if (!target_is_generic(target)) {
        unsigned long number = strtoul(digits, NULL, 16);
        return (IsaVersion){(uint16_t)(10 * (number >> 12) + (number >> 8 & 15)), number >> 4 & 15,
                            number & 15};
    }
    char *dash;
    IsaVersion version = {(uint16_t)strtoul(digits, &dash, 10)};
    version.minor = (uint16_t)strtoul(dash + 1, NULL, 10);
    if (version.major == 11) /* LLVM numbers it as gfx1103 */
        version.stepping = 3;
    return version;
}

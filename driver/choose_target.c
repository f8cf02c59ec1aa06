/* Settles the processor, its features and the triple. An option overrides what the input says, and leaves
 * the rest of it alone. Machine code that passes have already shaped for one target cannot be given another.
 */
#include "driver/choose_target.h"

#include "assembler/assemble.h"
#include "driver/compilation.h"
#include "driver/features.h"
#include "target/target_id.h"

/* ---- Triples ---- */

static bool is_among(String word, String words)
{
    while (words.length)
        if (string_equal(word, string_take_field(&words, ' ')))
            return true;
    return false;
}

/* As in amdhsa5.0.0, whose number no tool reads. */
static String without_version(String name)
{
    while (name.length && strchr("0123456789.", name.bytes[name.length - 1]))
        name.length--;
    return name;
}

static bool find_system(String name, OperatingSystem *system)
{
    static const struct {
        const char *name;
        OperatingSystem system;
    } systems[] = {{"amdhsa", SYSTEM_HSA}, {"amdpal", SYSTEM_PAL}, {"mesa3d", SYSTEM_MESA}};
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        if (string_equal(without_version(name), string_from(systems[i].name))) {
            *system = systems[i].system;
            return true;
        }
    }
    return false;
}

static bool is_well_formed(String triple)
{
    for (size_t i = 0; i < triple.length; i++)
        if (!triple.bytes[i] || !strchr("abcdefghijklmnopqrstuvwxyz0123456789_.-", triple.bytes[i]))
            return false;
    return string_equal(string_take_field(&triple, '-'), STRING("amdgcn"));
}

/* A triple is architecture-vendor-system-environment, and the vendor may be left out. LLVM's back end reads
 * neither the vendor nor the environments below; others would choose another object format or C library. */
static OperatingSystem system_of(Context *c, String triple, Location location)
{
    if (!is_well_formed(triple))
        diag_fail(c, DIAG_UNSUPPORTED, location, "'%.*s' is not an amdgcn triple, such as amdgcn-amd-amdhsa",
                  STRING_ARGUMENTS(triple));
    OperatingSystem system = SYSTEM_NONE;
    string_take_field(&triple, '-');
    if (!find_system(string_take_field(&triple, '-'), &system)) {
        String name = string_take_field(&triple, '-');
        if (name.length && !find_system(name, &system) && !is_among(name, STRING("unknown none")))
            diag_fail(c, DIAG_UNSUPPORTED, location,
                      "the triple's OS is '%.*s'; it can be amdhsa, amdpal, mesa3d or unknown",
                      STRING_ARGUMENTS(name));
    }
    while (triple.length) {
        String name = string_take_field(&triple, '-');
        if (name.length && !is_among(name, STRING("unknown opencl hcc amdgiz amdgizcl llvm elf")))
            diag_fail(c, DIAG_UNSUPPORTED, location, "the triple's environment '%.*s' is not supported",
                      STRING_ARGUMENTS(name));
    }
    return system;
}

static String default_triple(bool has_shader)
{
    return has_shader ? STRING("amdgcn--") : STRING("amdgcn-amd-amdhsa");
}

static String triple_of_ir(const IrModule *module)
{
    bool has_shader = false;
    ARRAY_EACH (i, module->functions)
        has_shader |= convention_is_shader(module->functions.items[i]->convention);
    return module->triple.length ? module->triple : default_triple(has_shader);
}

static String triple_of_mir(const MirModule *module)
{
    bool has_shader = false;
    ARRAY_EACH (i, module->symbols)
        has_shader |= convention_is_shader(module->symbols.items[i].convention);
    return module->triple.length ? module->triple : default_triple(has_shader);
}

/* ---- What functions ask for ---- */

/* The output has one value for each of these, so the functions that name one must agree. */
typedef enum { CHOICE_WAVE_SIZE, CHOICE_CU_MODE, CHOICE_XNACK, CHOICE_SRAMECC, CHOICE_COUNT } Choice;

static const struct {
    const char *name;
    Choice choice;
    const char *on, *off; /* as target_choose takes them; empty where a function thereby asks for nothing */
} choices[] = {
    {"wavefrontsize32", CHOICE_WAVE_SIZE, "+wavefrontsize32", ""},
    {"wavefrontsize64", CHOICE_WAVE_SIZE, "+wavefrontsize64", ""},
    {"cumode", CHOICE_CU_MODE, "+cumode", ""},
    {"xnack", CHOICE_XNACK, "+xnack", "-xnack"},
    {"sramecc", CHOICE_SRAMECC, "+sramecc", "-sramecc"},
};

typedef struct {
    String value;
    Location location; /* of the first function that asked for it */
    bool is_overridden;
} Agreement;

static void agree(Context *c, Agreement *agreement, const IrFunction *function, String wish)
{
    if (!wish.length || agreement->is_overridden || string_equal(wish, agreement->value))
        return;
    if (agreement->value.length)
        diag_fail(
            c, DIAG_UNSUPPORTED, function->symbol.location,
            "this function asks for %.*s and %s for %.*s; choose one for the module with -mcpu or -mattr",
            STRING_ARGUMENTS(wish),
            agreement->location == function->symbol.location ? "also" : "an earlier one",
            STRING_ARGUMENTS(agreement->value));
    *agreement = (Agreement){wish, function->symbol.location};
}

static TargetId id_of(Context *c, const IrFunction *function)
{
    if (is_among(function->target_cpu, STRING("generic generic-hsa")))
        return (TargetId){STRING(""), STRING("")};
    return target_id_read(c, function->target_cpu, function->symbol.location);
}

static String attributes_with_settings(Context *c, TargetId id, String attributes)
{
    if (!id.attributes.length)
        return attributes;
    Text both = {.arena = &c->module};
    text_string(&both, id.attributes);
    text_string(&both, attributes);
    return text_view(&both);
}

static void override_choices(Agreement *agreements, String attributes)
{
    for (FeatureWish wish; features_take(&attributes, &wish);)
        for (size_t i = 0; i < COUNT_OF(choices); i++)
            if (string_equal(wish.name, string_from(choices[i].name)))
                agreements[choices[i].choice].is_overridden = true;
}

static void read_features(Context *c, Agreement *agreements, const IrFunction *function, String list,
                          bool drops_wave32)
{
    const char *wishes[COUNT_OF(choices)] = {0}; /* the last mention of each name counts */
    for (FeatureWish wish; features_take(&list, &wish);) {
        bool is_obeyed = features_obey_attribute(c, wish, function->symbol.location);
        for (size_t i = 0; is_obeyed && i < COUNT_OF(choices); i++)
            if (string_equal(wish.name, string_from(choices[i].name)))
                wishes[i] = wish.is_on ? choices[i].on : choices[i].off;
    }
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (wishes[i] && !(drops_wave32 && strcmp(wishes[i], "+wavefrontsize32") == 0))
            agree(c, &agreements[choices[i].choice], function, string_from(wishes[i]));
}

/* Before gfx1010 a wave always had 64 lanes, so IR for those processors need not say so. */
static bool implies_wave64(String cpu)
{
    return string_starts_with(cpu, STRING("gfx")) && cpu.length > 3 && strchr("6789", cpu.bytes[3]);
}

/* `blamed` follows the function that a failure without a place would be due to. */
static Target target_of_functions(Context *c, const IrModule *module, String cpu_option, String attributes,
                                  Location *blamed)
{
    Agreement cpu = {cpu_option, .is_overridden = cpu_option.length}, agreements[CHOICE_COUNT] = {0};
    ARRAY_EACH (i, module->functions)
        if (ir_is_defined(module->functions.items[i]))
            agree(c, &cpu, module->functions.items[i], id_of(c, module->functions.items[i]).processor);
    *blamed = cpu.location;
    Target plain = target_choose(c, cpu.value, STRING(""));

    override_choices(agreements, attributes);
    Text chosen = {.arena = &c->module};
    const IrFunction *last = NULL;
    ARRAY_EACH (i, module->functions) {
        const IrFunction *function = module->functions.items[i];
        if (!ir_is_defined(function) || (last && string_equal(function->target_cpu, last->target_cpu) &&
                                         string_equal(function->target_features, last->target_features)))
            continue;
        last = function;
        TargetId id = id_of(c, function);
        bool is_moved = id.processor.length && !string_equal(id.processor, cpu.value);
        read_features(c, agreements, function, id.attributes, false);
        read_features(c, agreements, function, function->target_features,
                      is_moved && !target_has(&plain, FEATURE_WAVE32));
        if (implies_wave64(function->target_cpu))
            agree(c, &agreements[CHOICE_WAVE_SIZE], function, STRING("+wavefrontsize64"));
    }
    for (Choice choice = 0; choice < CHOICE_COUNT; choice++)
        text_format(&chosen, "%.*s,", STRING_ARGUMENTS(agreements[choice].value));
    text_string(&chosen, attributes);
    *blamed = agreements[CHOICE_WAVE_SIZE].location;
    Target target = target_choose(c, cpu.value, text_view(&chosen));
    *blamed = NO_LOCATION;
    if (module->code_object_version)
        target.code_object_version = (uint8_t)module->code_object_version;
    return target;
}

Target driver_target_of_module(Context *c, const IrModule *module, String cpu, String attributes)
{
    Location blamed;
    TargetId id = target_id_read(c, cpu, NO_LOCATION);
    String obeyed = attributes_with_settings(c, id, features_of_option(c, attributes));
    Target target = target_of_functions(c, module, id.processor, obeyed, &blamed);
    target.system = system_of(c, triple_of_ir(module), module->triple_location);
    return target;
}

/* ---- Options ---- */

void driver_check_target_options(Compilation *compilation)
{
    Context *c = compilation->context;
    const Options *options = compilation->options;
    compilation->blames_options = true;
    String cpu = string_from(options->cpu ? options->cpu : "");
    String obeyed = features_of_option(c, string_from(options->attributes));
    target_check_options_agree(c, cpu, obeyed);
    TargetId id = target_id_read(c, cpu, NO_LOCATION);
    compilation->cpu = id.processor;
    compilation->attributes = attributes_with_settings(c, id, obeyed);
    if (options->triple)
        system_of(c, string_from(options->triple), NO_LOCATION);
    compilation->blames_options = false;
}

/* Sets the triple, the system and the code object version: the input's, unless an option gives them. */
static void choose_system(Compilation *compilation, String triple, Location location)
{
    const Options *options = compilation->options;
    MirModule *module = compilation->machine.module;
    module->triple = options->triple ? string_from(options->triple) : triple;
    module->target.system = system_of(compilation->context, module->triple, location);
    if (options->code_object_version)
        module->target.code_object_version = (uint8_t)options->code_object_version;
    target_check_version(compilation->context, &module->target, NO_LOCATION);
}

void driver_choose_ir_target(Compilation *compilation)
{
    const IrModule *ir = compilation->ir;
    compilation->machine.module->target = target_of_functions(
        compilation->context, ir, compilation->cpu, compilation->attributes, &compilation->blamed_place);
    choose_system(compilation, triple_of_ir(ir), ir->triple_location);
}

/* NULL if there is none. The settings of xnack and sramecc change no code. */
static const char *changed_part(const Target *old, const Target *wanted)
{
    if (old->processor != wanted->processor)
        return "processor";
    if (old->wave_size != wanted->wave_size)
        return "wave size";
    if (target_has(old, FEATURE_CU_MODE) != target_has(wanted, FEATURE_CU_MODE))
        return "cumode";
    if (old->system != wanted->system)
        return "OS";
    /* Versions 5 and 6 have the same hidden arguments. */
    if ((old->code_object_version < 5) != (wanted->code_object_version < 5))
        return "code object version";
    return NULL;
}

static void refuse_change(Compilation *compilation, const Target *old, const Target *wanted,
                          Location location)
{
    const char *part = changed_part(old, wanted);
    if (part)
        diag_fail(compilation->context, DIAG_UNSUPPORTED, location,
                  "an option changes the %s, but this code has been made for %s in wave%u under %s; compile "
                  "its IR again",
                  part, old->processor->name, old->wave_size, target_usual_triple(old));
}

/* Selection already depends on all of the target, through the instructions and the conventions. */
void driver_choose_mir_target(Compilation *compilation)
{
    Context *c = compilation->context;
    const MirFile *file = &compilation->machine;
    String triple = triple_of_mir(file->module);
    uint8_t version = file->module->target.code_object_version;
    choose_system(compilation, triple, NO_LOCATION);
    if (!file->last_pass.length)
        return;
    Target old = file->module->target;
    if (compilation->options->cpu || compilation->attributes.length)
        old = mir_parse(c, compilation->source, STRING(""), STRING(""))->module->target;
    old.system = system_of(c, triple, NO_LOCATION);
    old.code_object_version = version;
    refuse_change(compilation, &old, &file->module->target, file->last_pass_location);
}

void driver_choose_object_target(Compilation *compilation)
{
    Context *c = compilation->context;
    MirModule *module = compilation->machine.module;
    Target old = module->target;
    Text attributes = {.arena = &c->module};
    target_print_attributes(&attributes, &old);
    text_format(&attributes, ",%.*s", STRING_ARGUMENTS(compilation->attributes));
    String cpu = compilation->cpu.length ? compilation->cpu : string_from(old.processor->name);
    module->target = target_choose(c, cpu, text_view(&attributes));
    module->target.code_object_version = old.code_object_version;
    choose_system(compilation, triple_of_mir(module), NO_LOCATION);
    refuse_change(compilation, &old, &module->target, NO_LOCATION);
    /* Unlike ours, another compiler's code may depend on a setting. */
    const char *setting = target_opposed_setting(&old, &module->target);
    if (setting)
        diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION,
                  "an option reverses the %s setting that this object was made for", setting);
}

/* The assembler refuses a file that names another processor, setting or wave size than an option has chosen.
 */
Target driver_choose_assembly_target(Compilation *compilation)
{
    Context *c = compilation->context;
    const Options *options = compilation->options;
    StatedTarget stated = assembler_find_target(c, compilation->source);
    Text attributes = {.arena = &c->module};
    text_string(&attributes, stated.attributes);
    text_put(&attributes, stated.wave_size == 64 ? "+wavefrontsize64," : "");
    text_string(&attributes, compilation->attributes);
    compilation->blamed_place = stated.location;
    Target target = target_choose(c, options->cpu ? compilation->cpu : stated.cpu, text_view(&attributes));
    compilation->blamed_place = NO_LOCATION;
    target.system =
        system_of(c, options->triple ? string_from(options->triple) : stated.triple, stated.location);
    if (options->code_object_version)
        target.code_object_version = (uint8_t)options->code_object_version;
    target_check_version(c, &target, stated.location);
    return target;
}

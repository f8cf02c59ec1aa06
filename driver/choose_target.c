/* Settles the processor, its features and the triple. An option overrides what the input says. */
#include "driver/compilation.h"

static bool contains(String text, const char *word)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] == word[0] &&
            string_starts_with((String){text.bytes + i, text.length - i}, string_from(word)))
            return true;
    return false;
}

/* The output has one processor and one wave size, so the functions that name one must agree. */
static void agree(Compilation *compilation, const IrFunction *function, String *chosen, String wish)
{
    if (!wish.length || string_equal(wish, *chosen))
        return;
    if (chosen->length)
        diag_fail(compilation->context, DIAG_UNSUPPORTED, function->symbol.location,
                  "this function asks for %.*s and an earlier one for %.*s; choose one for the module with "
                  "-mcpu or -mattr",
                  STRING_ARGUMENTS(wish), STRING_ARGUMENTS(*chosen));
    *chosen = wish;
    compilation->blamed_place = function->symbol.location;
}

static Target target_of_functions(Compilation *compilation)
{
    const Options *options = compilation->options;
    String cpu = string_from(options->cpu ? options->cpu : ""), wave = {0}, seen = {0};
    static const char *const settings[] = {"+cumode", "+xnack", "-xnack", "+sramecc", "-sramecc"};
    Text attributes = {.arena = &compilation->context->module};
    ARRAY_EACH (i, compilation->ir->functions) {
        const IrFunction *function = compilation->ir->functions.items[i];
        String features = function->target_features;
        if (!ir_is_defined(function))
            continue;
        if (!options->cpu && !string_equal(function->target_cpu, STRING("generic")))
            agree(compilation, function, &cpu, function->target_cpu);
        /* Features that were meant for another processor are dropped with it. */
        if (string_equal(features, seen) ||
            (function->target_cpu.length && !string_equal(function->target_cpu, cpu)))
            continue;
        seen = features;
        for (size_t k = 0; k < COUNT_OF(settings); k++)
            if (contains(features, settings[k]))
                text_format(&attributes, "%s,", settings[k]);
        if (!strstr(options->attributes, "wavefrontsize"))
            agree(compilation, function, &wave,
                  contains(features, "+wavefrontsize64")   ? STRING("+wavefrontsize64")
                  : contains(features, "+wavefrontsize32") ? STRING("+wavefrontsize32")
                                                           : STRING(""));
    }
    text_string(&attributes, wave);
    text_char(&attributes, ',');
    text_put(&attributes, options->attributes);
    Target target = target_choose(compilation->context, cpu, text_view(&attributes));
    if (compilation->ir->code_object_version)
        target.code_object_version = (uint8_t)compilation->ir->code_object_version;
    return target;
}

static String default_triple(const Compilation *compilation)
{
    const SymbolArray *symbols = &compilation->machine.module->symbols;
    bool has_shader = false;
    ARRAY_EACH (i, *symbols)
        has_shader |= convention_is_shader(symbols->items[i].convention);
    for (uint32_t i = 0; compilation->ir && i < compilation->ir->functions.count; i++)
        has_shader |= convention_is_shader(compilation->ir->functions.items[i]->convention);
    return has_shader ? STRING("amdgcn--") : STRING("amdgcn-amd-amdhsa");
}

static OperatingSystem system_of(Context *c, String triple)
{
    bool is_ours = string_equal(triple, STRING("amdgcn")) || string_starts_with(triple, STRING("amdgcn-"));
    for (size_t i = 0; i < triple.length; i++)
        is_ours &= triple.bytes[i] && strchr("abcdefghijklmnopqrstuvwxyz0123456789_.-", triple.bytes[i]);
    if (!is_ours)
        diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION,
                  "'%.*s' is not an amdgcn triple, such as amdgcn-amd-amdhsa", STRING_ARGUMENTS(triple));
    return contains(triple, "-amdhsa")   ? SYSTEM_HSA
           : contains(triple, "-amdpal") ? SYSTEM_PAL
           : contains(triple, "-mesa3d") ? SYSTEM_MESA
                                         : SYSTEM_NONE;
}

void driver_choose_target(Compilation *compilation)
{
    const Options *options = compilation->options;
    MirModule *module = compilation->machine.module;
    if (compilation->ir) {
        module->target = target_of_functions(compilation);
        module->triple = compilation->ir->triple;
        compilation->blamed_place = compilation->ir->triple_location;
    }
    if (options->triple)
        module->triple = string_from(options->triple);
    else if (!module->triple.length)
        module->triple = default_triple(compilation);
    compilation->blames_options = options->triple;
    module->target.system = system_of(compilation->context, module->triple);
    compilation->blames_options = false;
    compilation->blamed_place = NO_LOCATION;
    if (options->code_object_version)
        module->target.code_object_version = (uint8_t)options->code_object_version;
}

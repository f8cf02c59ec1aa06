/* Loads a subject. The module is parsed here again, apart from the compiler, whose passes change theirs. */
#include "runtime/compare/load.h"

#include "frontend/parse.h"
#include "ir/passes.h"
#include "object/reader.h"
#include "target/target_id.h"

#include <stdio.h>

void load_note_failure(Loaded *loaded, const char *name, String text)
{
    DiagnosticKind kind = loaded->context->diagnostic.kind;
    loaded->status = kind == DIAG_INVALID       ? MINIGCN_INVALID
                     : kind == DIAG_UNSUPPORTED ? MINIGCN_UNSUPPORTED
                     : kind == DIAG_INTERNAL    ? MINIGCN_INTERNAL_ERROR
                                                : MINIGCN_OUT_OF_MEMORY;
    diag_render(loaded->context, name, text, loaded->message, sizeof loaded->message);
}

/* The last value of an option in any of its spellings, or with `joins` all of them. */
static String option_value(Context *c, const char *const *options, const char *name, bool joins)
{
    Text value = {.arena = &c->module};
    size_t length = strlen(name);
    for (; options && *options; options++) {
        const char *word = *options + strspn(*options, "-");
        if (strncmp(word, name, length) != 0 || (word[length] ? word[length] != '=' : !options[1]))
            continue;
        if (joins && value.length)
            text_char(&value, ',');
        else
            value.length = 0;
        text_put(&value, word[length] ? word + length + 1 : options[1]);
    }
    return text_view(&value);
}

static String compile(Loaded *loaded, const LoadRequest *request, String source, const char *name)
{
    Arena *arena = &loaded->context->module;
    ARRAY(const char *) options = {0};
    for (const char *const *option = request->options; option && *option; option++)
        ARRAY_PUSH(arena, options, *option);
    ARRAY_PUSH(arena, options, "-filetype=obj");
    ARRAY_PUSH(arena, options, NULL);
    loaded->compiled = minigcn_compile(source.bytes, source.length, name, options.items);
    loaded->status = minigcn_status(loaded->compiled);
    snprintf(loaded->message, sizeof loaded->message, "%s", minigcn_messages(loaded->compiled));
    String object;
    object.bytes = minigcn_output(loaded->compiled, &object.length);
    return object;
}

static bool is_assembly(const char *name)
{
    const char *dot = name ? strrchr(name, '.') : NULL;
    return dot && strcmp(dot, ".s") == 0;
}

/* An object knows its processor, and a kernel's descriptor its wave size. */
static Target target_of(Context *c, const IrModule *module, const char *const *options,
                        const ObjectFile *object)
{
    String cpu = option_value(c, options, "mcpu", false),
           attributes = option_value(c, options, "mattr", true);
    if (object && !cpu.length)
        cpu = string_from(object->target.processor->name);
    bool has_two_sizes = object && object->target.generation != GENERATION_GFX9;
    for (uint32_t i = 0; has_two_sizes && !attributes.length && i < module->functions.count; i++) {
        if (module->functions.items[i]->convention != CONVENTION_KERNEL)
            continue;
        const uint8_t *descriptor = object_find_descriptor(object, module->functions.items[i]->symbol.name);
        if (descriptor && target_choose(c, cpu, attributes).generation == object->target.generation)
            attributes = descriptor_get(descriptor, DESCRIPTOR_WAVE32) ? STRING("+wavefrontsize32")
                                                                       : STRING("+wavefrontsize64");
    }
    Target target = subject_target(c, module, cpu, attributes);
    const char *setting = object ? target_opposed_setting(&object->target, &target) : NULL;
    if (setting)
        diag_fail(c, DIAG_INVALID, NO_LOCATION,
                  "the object was made for the other setting of %s, so a loader would refuse it", setting);
    if (object)
        target.system = object->target.system;
    if (object && target.system == SYSTEM_HSA)
        target.code_object_version = object->target.code_object_version;
    return target;
}

/* `blamed` is the file that a failure would be about, or NULL for the options. */
static void load(Loaded *loaded, const LoadRequest *request, const char *volatile *blamed)
{
    Context *c = loaded->context;
    bool compiles = !request->object.bytes && !request->interprets_only;
    String object = request->object;
    if (compiles)
        object = compile(loaded, request, request->source, request->name);
    else if (object.bytes && is_assembly(request->object_name))
        object = compile(loaded, request, object, request->object_name);
    if (loaded->status != MINIGCN_OK)
        return;
    *blamed = NULL;
    target_check_options_agree(c, option_value(c, request->options, "mcpu", false),
                               option_value(c, request->options, "mattr", true));
    *blamed = request->name;
    const IrModule *module = frontend_parse_with_promises(c, request->source);
    ir_verify(c, module);
    if (request->object.bytes)
        *blamed = request->object_name;
    Target target = target_of(c, module, request->options, object.bytes ? object_read(c, object) : NULL);
    loaded->subject = subject_new(c, module, &target, object);
    loaded->subject->simulation.is_pedantic = compiles;
    /* Nothing is known of how slow another compiler's code may be. */
    loaded->subject->doubts_hangs = !compiles;
}

void load_subject(Loaded *loaded, const LoadRequest *request)
{
    const char *volatile blamed = request->name;
    *loaded = (Loaded){context_new()};
    if (!loaded->context)
        *loaded = (Loaded){.status = MINIGCN_OUT_OF_MEMORY, .message = "error: out of memory\n"};
    else if (setjmp(loaded->context->diagnostic.unwind) == 0)
        load(loaded, request, &blamed);
    else
        load_note_failure(loaded, blamed ? blamed : "minigcn", request->source);
    if (!blamed && loaded->status != MINIGCN_OUT_OF_MEMORY)
        loaded->status = MINIGCN_BAD_OPTION;
}

void load_free(Loaded *loaded)
{
    if (loaded->context)
        context_free(loaded->context);
    minigcn_free(loaded->compiled);
}

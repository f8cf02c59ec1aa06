/* The public interface: where a compilation starts, and where any failure unwinds to. */
#include "driver/compilation.h"

#include <fenv.h>
#include <stdlib.h>

struct MinigcnResult {
    MinigcnStatus status;
    const char *messages;
    Compilation compilation; /* its context's module arena holds all that the result points to */
};

static const char out_of_memory[] = "minigcn: error: out of memory\n";

static void compile(Compilation *compilation)
{
    const Options *options = compilation->options;
    if (options->error[0]) {
        compilation->blames_options = true;
        diag_fail(compilation->context, DIAG_INVALID, NO_LOCATION, "%s", options->error);
    } else if (options->query) {
        Text answer = {.arena = &compilation->context->module};
        options_answer_query(&answer, options->query);
        compilation->output = text_view(&answer);
    } else {
        driver_run(compilation);
        diag_render_warnings(compilation->context, compilation->name, compilation->source,
                             &compilation->messages);
    }
    if (options->ends_with_zero) {
        String *output = &compilation->output;
        char *bytes = arena_grow(&compilation->context->module, (char *)output->bytes, output->length,
                                 output->length + 1);
        bytes[output->length] = '\0';
        output->bytes = bytes;
    }
}

static MinigcnStatus report_failure(Compilation *compilation)
{
    static const MinigcnStatus statuses[] = {[DIAG_INVALID] = MINIGCN_INVALID,
                                             [DIAG_UNSUPPORTED] = MINIGCN_UNSUPPORTED,
                                             [DIAG_INTERNAL] = MINIGCN_INTERNAL_ERROR,
                                             [DIAG_OUT_OF_MEMORY] = MINIGCN_OUT_OF_MEMORY};
    Context *c = compilation->context;
    Text *messages = &compilation->messages;
    if (compilation->blames_options && c->diagnostic.kind != DIAG_OUT_OF_MEMORY) {
        text_format(messages, "minigcn: error: %s\n", c->diagnostic.message);
        return MINIGCN_BAD_OPTION;
    }
    if (c->diagnostic.location == NO_LOCATION)
        c->diagnostic.location = compilation->blamed_place;
    size_t length = diag_render(c, compilation->name, compilation->source, NULL, 0);
    messages->length += diag_render(c, compilation->name, compilation->source,
                                    text_reserve(messages, length + 1), length + 1);
    return statuses[c->diagnostic.kind];
}

static void run(MinigcnResult *result)
{
    Compilation *compilation = &result->compilation;
    if (setjmp(compilation->context->diagnostic.unwind) == 0) {
        compile(compilation);
        result->messages = text_terminated(&compilation->messages);
        result->status = MINIGCN_OK;
        return;
    }
    compilation->output.length = 0;
    compilation->files.count = 0;
    if (setjmp(compilation->context->diagnostic.unwind) == 0) { /* reporting needs memory too */
        MinigcnStatus status = report_failure(compilation);
        result->messages = text_terminated(&compilation->messages);
        result->status = status;
    }
}

MinigcnResult *driver_compile(String source, const char *name, const Options *options)
{
    MinigcnResult *result = malloc(sizeof *result);
    Context *c = context_new();
    if (!result || !c) {
        free(result);
        context_free(c);
        return NULL;
    }
    *result = (MinigcnResult){
        MINIGCN_OUT_OF_MEMORY, out_of_memory, {c, options, source, name, .messages.arena = &c->module}};
    run(result);
    driver_free_workers(&result->compilation);
    return result;
}

MinigcnResult *minigcn_compile(const char *source, size_t size, const char *name, const char *const *options)
{
    Options parsed;
    options_parse(&parsed, options);
    parsed.ends_with_zero = true;
    if ((parsed.input || parsed.output) && !parsed.error[0])
        strcpy(parsed.error,
               "the library reads and writes no files, so it takes neither -o nor a file's name");
    /* The host may round another way, flush denormals or trap, and none of that is an input. */
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    MinigcnResult *result =
        driver_compile((String){size ? source : "", size}, name ? name : "<input>", &parsed);
    fesetenv(&environment);
    if (result) {
        arena_free(&result->compilation.context->function);
        arena_free(&result->compilation.context->scratch);
    }
    return result;
}

MinigcnStatus minigcn_status(const MinigcnResult *result)
{
    return result ? result->status : MINIGCN_OUT_OF_MEMORY;
}

const char *minigcn_output(const MinigcnResult *result, size_t *size)
{
    String output = result ? result->compilation.output : (String){0};
    if (size)
        *size = output.length;
    return output.length ? output.bytes : "";
}

const char *minigcn_messages(const MinigcnResult *result)
{
    return result ? result->messages : out_of_memory;
}

const char *minigcn_file(const MinigcnResult *result, size_t index, const char **path, size_t *size)
{
    if (!result || index >= result->compilation.files.count)
        return NULL;
    const SideFile *file = &result->compilation.files.items[index];
    *path = file->path;
    *size = file->contents.length;
    return file->contents.bytes;
}

void minigcn_free(MinigcnResult *result)
{
    if (result)
        context_free(result->compilation.context);
    free(result);
}

/* Bytes as the generator's choices: the program that they make is compiled, run and compared with its IR. */
#include "fuzz/check.h"
#include "fuzz/engines/engine.h"

/* Gives the program to `minigcn-fuzz --reduce`, by way of the engine's log. */
static _Noreturn void report(const Setup *setup, Genome genome, const Result *result)
{
    Context *c = context_new();
    fprintf(stderr, "; %s: %s\n", result_names[result->kind], result->message);
    if (c && setjmp(c->diagnostic.unwind) == 0) {
        String text = check_generate(c, setup, genome);
        fprintf(stderr, "; seed %u\n%.*s", (unsigned)genome.seed, STRING_ARGUMENTS(text));
    }
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return 0;
    Setup setup = {0};
    Genome genome = {bytes[0], {(const char *)bytes + 1, size - 1}};
    Result result;
    check_genome(&setup, genome, &result);
    if (result_is_finding(&result))
        report(&setup, genome, &result);
    return 0;
}

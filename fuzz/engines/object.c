/* Bytes as a code object: disassembled, lifted to machine IR, and loaded as the simulator loads it. */
#include "fuzz/engines/engine.h"
#include "runtime/simulator/simulator.h"

static void load(Context *c, String object)
{
    Target target = target_choose(c, STRING(""), STRING(""));
    Memory memory = {.arena = &c->module};
    program_map(program_load(c, &c->module, &target, object), &memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    compile_or_refuse(bytes, size, (const char *[]){"--disassemble", NULL});
    compile_or_refuse(bytes, size, (const char *[]){"--disassemble", "-filetype=mir", NULL});
    Context *c = context_new();
    if (!c)
        return 0;
    if (setjmp(c->diagnostic.unwind) == 0)
        load(c, (String){(const char *)bytes, size});
    if (c->diagnostic.kind == DIAG_INTERNAL)
        abort();
    context_free(c);
    return 0;
}

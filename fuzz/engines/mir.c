/* Bytes as machine IR: parsed, verified and printed again, and then taken through the remaining passes. */
#include "fuzz/engines/engine.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    compile_or_refuse(bytes, size, (const char *[]){"-x", "mir", "-run-pass=none", NULL});
    compile_or_refuse(bytes, size, (const char *[]){"-x", "mir", "-filetype=obj", NULL});
    return 0;
}

/* Bytes as IR text: through the parser and, if they are valid, through every pass and verifier. */
#include "fuzz/engines/engine.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    compile_or_refuse(bytes, size, (const char *[]){"-verify-machineinstrs", "-filetype=obj", NULL});
    return 0;
}

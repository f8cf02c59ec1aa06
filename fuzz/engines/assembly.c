/* Bytes as assembly: as a file, for the processor that it names and for another family, and then as the text
 * of inline assembly with an operand of each kind. */
#include "fuzz/engines/engine.h"

#include <string.h>

static void compile_inline(const uint8_t *bytes, size_t size, const char *cpu)
{
    static const char before[] = "define i32 @f(i32 %x, i64 inreg %y) {\n%r = call i32 asm \"";
    static const char after[] = "\", \"=v,0,s,n,{v9}\"(i32 %x, i64 %y, i32 3, i32 %x)\nret i32 %r\n}\n";
    char *source = malloc(sizeof before + size * strlen("\\0A") + sizeof after);
    if (!source)
        abort();
    char *end = stpcpy(source, before);
    for (size_t i = 0; i < size; i++) {
        *end++ = '\\';
        *end++ = "0123456789ABCDEF"[bytes[i] >> 4];
        *end++ = "0123456789ABCDEF"[bytes[i] & 15];
    }
    end = stpcpy(end, after);
    compile_or_refuse((const uint8_t *)source, (size_t)(end - source),
                      (const char *[]){cpu, "-verify-machineinstrs", NULL});
    free(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const cpus[] = {"-mcpu=gfx1100", "-mcpu=gfx900", "-mcpu=gfx942"};
    const char *cpu = cpus[size % (sizeof cpus / sizeof *cpus)];
    compile_or_refuse(bytes, size, (const char *[]){"-x", "assembler", "-filetype=hsaco", NULL});
    compile_or_refuse(bytes, size, (const char *[]){"-x", "assembler", cpu, NULL});
    compile_inline(bytes, size, cpu);
    return 0;
}

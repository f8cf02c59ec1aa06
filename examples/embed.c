/* Compiles IR from memory and prints the assembly, or the diagnostic.
 *     cc embed.c $(pkg-config --cflags --libs minigcn) */
#include <minigcn.h>

#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *source = "define float @twice(float %x) {\n"
                         "  %sum = fadd float %x, %x\n"
                         "  ret float %sum\n"
                         "}\n";
    const char *options[] = {"-mcpu=gfx1100", "-filetype=asm", NULL};
    MinigcnResult *result = minigcn_compile(source, strlen(source), "twice.ll", options);

    size_t size;
    const char *output = minigcn_output(result, &size);
    fwrite(output, 1, size, stdout);
    fputs(minigcn_messages(result), stderr);

    MinigcnStatus status = minigcn_status(result);
    minigcn_free(result);
    return status != MINIGCN_OK;
}

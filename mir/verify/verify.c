/* The machine verifier's entry point, and the wording of its complaints. */
#include "mir/text.h"
#include "mir/verify/verifier.h"

#include <stdarg.h>
#include <stdio.h>

/* Says where the fault is, unless the diagnostic will quote the instruction's own line. */
static void describe_place(Text *out, const Verifier *v)
{
    enum { LONGEST = 400 };
    if (!v->instruction) {
        text_format(out, "in bb.%u: ", v->block);
        return;
    }
    if (v->instruction->origin && v->kind != DIAG_INTERNAL)
        return;
    text_format(out, "in bb.%u, at '", v->block);
    mir_print_instruction(out, v->function, v->instruction);
    out->length = MIN(out->length, LONGEST);
    text_put(out, "': ");
}

static Location nearest_location(const Verifier *v)
{
    if (v->instruction)
        return v->instruction->origin;
    for (uint32_t b = v->block; b < v->function->blocks.count; b++)
        if (v->function->blocks.items[b].last)
            return v->function->blocks.items[b].last->origin;
    return NO_LOCATION;
}

void verify_fail(const Verifier *v, const char *format, ...)
{
    char why[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);

    Text where = {.arena = &v->context->scratch};
    describe_place(&where, v);
    diag_fail(v->context, v->kind, nearest_location(v), "%s%s", text_terminated(&where), why);
}

const char *verify_name(const Verifier *v, const Operand *operand)
{
    Text name = {.arena = &v->context->scratch};
    mir_print_register(&name, v->function, operand);
    return text_terminated(&name);
}

void mir_verify(Context *c, const MirFunction *function, DiagnosticKind kind)
{
    Verifier v = {c, function, kind};
    if (!function->blocks.count)
        verify_fail(&v, "the function has no blocks");
    for (v.block = 0; v.block < function->blocks.count; v.block++)
        for (v.instruction = function->blocks.items[v.block].first; v.instruction;
             v.instruction = v.instruction->next)
            verify_instruction(&v);
    verify_control_flow(&v);
    if (function->form < FORM_PHYSICAL)
        verify_definitions(&v);
    else
        verify_liveness(&v);
}

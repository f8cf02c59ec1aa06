/* The machine verifier's entry point, and the wording of its complaints. */
#include "mir/text.h"
#include "mir/verify/verifier.h"

#include <stdarg.h>
#include <stdio.h>

void verify_fail(const Verifier *v, const char *format, ...)
{
    char why[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);

    const MirInstruction *near = v->instruction;
    for (uint32_t b = v->block; !near && b < v->function->blocks.count; b++)
        near = v->function->blocks.items[b].last;
    Text where = {.arena = &v->context->scratch};
    bool is_quoted = v->instruction && v->instruction->origin && v->kind != DIAG_INTERNAL; /* with its line */
    if (!is_quoted)
        text_format(&where, "in bb.%u%s", v->block, v->instruction ? ", at '" : ": ");
    if (v->instruction && !is_quoted) {
        mir_print_instruction(&where, v->function, v->instruction);
        where.length = MIN(where.length, 400);
        text_put(&where, "': ");
    }
    diag_fail(v->context, v->kind, near ? near->origin : NO_LOCATION, "%s%s", text_terminated(&where), why);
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

/* Parsing llvm.global_ctors and llvm.global_dtors, the functions that run when the code is loaded and
 * unloaded. Each entry has a priority, a function, and data that only matters to a linker's comdats. */
#include "frontend/text/calls.h"

#include <stdlib.h>

static bool is_entry_type(const IrType *type)
{
    return type->kind == IR_TYPE_STRUCT && (type->count == 2 || type->count == 3) &&
           type->fields[0]->kind == IR_TYPE_INTEGER && type->fields[0]->bits == 32 &&
           type->fields[1]->kind == IR_TYPE_POINTER && type->fields[1]->bits == 64;
}

static int compare_constructors(const void *left, const void *right)
{
    const IrConstructor *a = left;
    const IrConstructor *b = right;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

void parse_constructors(Parser *p, const IrType *type, IrConstructorArray *list)
{
    Location location = p->lexer.token.location;
    if (type->kind != IR_TYPE_ARRAY || !is_entry_type(type->element))
        diag_fail(p->c, DIAG_INVALID, location, "this list must be an array of { i32, ptr, ptr }");
    if (list->count)
        diag_fail(p->c, DIAG_INVALID, location, "this list is defined twice");
    const IrValue *entries = parse_constant(p, type);
    for (uint32_t i = 0; i < entries->operand_count; i++) {
        const IrValue *entry = entries->operands[i];
        if (entry->op != IR_AGGREGATE || entry->operands[1]->op == IR_CONSTANT)
            break; /* a null function ends the list */
        if (entry->operands[0]->op != IR_CONSTANT)
            diag_fail(p->c, DIAG_UNSUPPORTED, entry->location, "a priority that is no literal");
        uint32_t priority = (uint32_t)MIN(entry->operands[0]->bits, IR_USUAL_PRIORITY);
        ARRAY_PUSH(&p->c->module, *list, (IrConstructor){entry->operands[1], priority, i});
    }
    if (list->count)
        qsort(list->items, list->count, sizeof(IrConstructor), compare_constructors);
}

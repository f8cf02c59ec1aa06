/* What the files that lower fat pointers share; split.c describes the pass. The macros use a Splitter `s`. */
#pragma once

#include "ir/fat_pointer.h"
#include "lower/editor.h"

/* One fat pointer as plain values. */
typedef struct {
    IrValue *descriptor;
    IrValue *index; /* NULL in address space 7 */
    IrValue *offset;
} Parts;

typedef struct {
    Context *c;
    const Target *target;
    IrFunction *function;
    IrModule *module;
    const IrType *descriptor_type;
    uint32_t value_count; /* before the pass; the arrays have an entry for each of those values */
    Parts *parts;         /* all NULL until they are needed */
    IrValue **sources;    /* the one pointer that a phi or a select is derived from, or NULL */
    IrValue *before;      /* new instructions go in front of this one */
} Splitter;

#define ADD(op, type, ...) ir_build(s->function, s->before, IR_##op, type, COUNTED(__VA_ARGS__))
#define COUNTED(...)                                                                                         \
    sizeof((IrValue *[]){__VA_ARGS__}) / sizeof(IrValue *), (IrValue *[])                                    \
    {                                                                                                        \
        __VA_ARGS__                                                                                          \
    }
#define LITERAL(type, value) ir_constant(s->function->arena, type, (Uint128)(value))
#define WORD(value) LITERAL(s->module->i32, (uint32_t)(value))

/* ---- parts.c ---- */

/* Of a fat pointer that is no vector. */
Parts split_parts(Splitter *s, IrValue *pointer);
/* The pointer of that type which has those parts. */
IrValue *split_join(Splitter *s, const IrType *type, Parts parts);
IrValue *split_resize(Splitter *s, IrValue *integer, const IrType *type, IrOpcode extension);

/* ---- compute.c ---- */

/* Whether split_compute is for that instruction or constant expression. */
bool split_can_compute(const IrValue *value);
/* One element of its result. A scalar is element 0. */
Parts split_compute(Splitter *s, const IrValue *value, uint32_t element);
/* An addrspacecast of a fat pointer to the flat space. */
IrValue *split_flat_address(Splitter *s, const IrValue *cast);

/* ---- access.c ---- */

/* A load, a store or an atomic through a fat pointer. Gives its result, if it has one. */
IrValue *split_access(Splitter *s, const IrValue *access);
void split_transfer(Splitter *s, const IrValue *transfer);
void split_load_to_lds(Splitter *s, const IrValue *call);

/* ---- sources.c ---- */

IrValue **split_find_sources(Context *c, const IrFunction *function);

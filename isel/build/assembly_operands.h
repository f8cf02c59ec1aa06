/* What assembly.c and assembly_moves.c share while they build one statement of inline assembly. */
#pragma once

#include "ir/assembly.h"
#include "isel/build/assembly.h"
#include "isel/dag/assembly.h"

typedef struct {
    Operand operand; /* a register or an immediate, or OPERAND_SYMBOL */
    uint32_t index;  /* of a virtual register: its place among the instruction's operands */
    String symbol;   /* the name, for OPERAND_SYMBOL */
    int64_t offset;  /* from that symbol */
    Operand result;  /* of an output: the virtual register in which later code finds it */

    Operand *carriers; /* if it is moved in or out: a virtual register for each word */
} Place;

typedef struct {
    Builder *b;
    const IrValue *call;
    const IrAssembly *assembly;
    const Target *target;
    Place *places; /* by constraint. A clobber's `operand` is OPERAND_NONE unless it is a VGPR or an SGPR. */
    DagAssembly *node;
    ARRAY(DagNode *) words;
    uint64_t written[REG_COUNT / 64]; /* the named registers that are defs already */
    uint64_t read[REG_COUNT / 64];
    LocatedBuilder before; /* the moves around the text */
    LocatedBuilder after;
} Statement;

#define FAIL(s, constraint, ...)                                                                             \
    diag_fail((s)->b->context, DIAG_UNSUPPORTED, (constraint)->location, __VA_ARGS__)
#define REFUSE(s, constraint, ...)                                                                           \
    diag_fail((s)->b->context, DIAG_UNSUPPORTED, (constraint)->location, __VA_ARGS__)

static inline void add_operand(const Statement *s, Operand operand)
{
    ARRAY_PUSH(s->b->dag->arena, s->node->operands, operand);
}

static inline bool is_stack_register(const Statement *s, unsigned reg)
{
    const MirFunction *function = s->b->machine;
    return (reg == REG_STACK_POINTER || reg == REG_FRAME_POINTER) &&
           (mir_is_callable(function) || function->has_calls);
}

/* Makes the node take the words of an input, for registers of that bank. */
void assembly_take_input(Statement *s, uint32_t index, Bank bank);

bool assembly_needs_moves(const Statement *s, const Place *place);
void assembly_add_moves(Statement *s);
LocatedText assembly_with_moves(Statement *s, LocatedText text);

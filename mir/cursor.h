/* Adding a run of instructions at one place, all for one reason. */
#pragma once

#include "mir/mir.h"

typedef struct {
    MirFunction *function;
    MirBlock *block;
    MirInstruction *before; /* NULL for the block's end */
    const char *reason;
} Cursor;

static inline MirInstruction *cursor_insert(const Cursor *at, MirInstruction *instruction)
{
    const MirInstruction *neighbour = at->before ? at->before : at->block->last;
    instruction->origin = neighbour ? neighbour->origin : NO_LOCATION;
    instruction->reason = at->reason;
    return mir_insert(at->block, at->before, instruction);
}

#define CURSOR_ADD(at, opcode, ...) cursor_insert(at, MIR_NEW((at)->function, opcode, __VA_ARGS__))

static inline MirInstruction *cursor_add_bare(const Cursor *at, Opcode opcode)
{
    return cursor_insert(at, mir_new_instruction((at)->function, opcode, NULL, 0));
}

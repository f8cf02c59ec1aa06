/* Describes instructions and their registers in the words of the hazard tables (target/hazards.h). */
#pragma once

#include "target/hazards.h"

/* Only those of its Kinds that are `wanted` are sure to be found. */
unsigned hazard_kinds(const Instruction *machine, unsigned wanted);

static inline bool hazard_writes_exec(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    for (unsigned i = 0; i < info->result_count; i++)
        if (register_is_exec(machine->operands[i].index))
            return true;
    return info->effects & WRITES_EXEC;
}

/* A quick test: false only if the instruction is none of `kinds`. */
static inline bool hazard_may_be(const Instruction *machine, unsigned kinds)
{
    bool asks_for_others = kinds & ~(unsigned)(IS_TRANS | IS_MATRIX | IS_VALU_EXEC_WRITE);
    return asks_for_others || instruction_has(machine, TRANSCENDENTAL | MATRIX) ||
           hazard_writes_exec(machine);
}

enum { MAX_NOP_WAIT_STATES = 16 };

/* How many instructions this one counts as. */
static inline unsigned hazard_wait_states(const Instruction *machine)
{
    if (machine->opcode == M_s_nop)
        return (unsigned)machine->operands[0].immediate % MAX_NOP_WAIT_STATES + 1;
    return 1;
}

typedef struct {
    uint16_t reg;
    uint16_t width;
} RoleUse;

enum { MAX_ROLE_USES = 16 };

/* The registers that have one of `roles`, named or not. Returns how many runs of them there are. */
unsigned hazard_registers(const Target *target, const Instruction *machine, unsigned roles, RoleUse *uses);

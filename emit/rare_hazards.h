/* Hazards of instructions so rare that each looks back for its cause. As rows of the hazard table they would
 * open a window at common instructions, in every function. */
#pragma once

#include "mir/mir.h"
#include "target/layout.h"

static inline bool rare_hazard_may_apply(const Instruction *machine)
{
    return machine->opcode == M_s_sendmsg || instruction_info(machine)->layout == LAYOUT_LDS_DIRECT;
}

/* Puts the workaround before such an instruction, unless it is safe already. */
void rare_hazard_guard(MirFunction *function, MirBlock *block, MirInstruction *instruction);

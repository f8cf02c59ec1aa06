/* Exchanging an instruction's first two sources, to suit an encoding. */
#pragma once

#include "target/instruction.h"

/* Returns false, and changes nothing, if no opcode gives the same result from exchanged sources. */
bool optimize_swap_sources(Instruction *machine);

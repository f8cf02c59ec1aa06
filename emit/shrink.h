/* Exchanging an instruction's first two sources, to suit an encoding. */
#pragma once

#include "target/instruction.h"

/* The opcode that gives the same result from exchanged sources; M_none if there is none. */
Opcode emit_reversed_opcode(Opcode opcode);
/* Returns false, and changes nothing, if there is no such opcode. */
bool emit_swap_sources(Instruction *machine);

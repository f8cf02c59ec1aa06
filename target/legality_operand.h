/* The part of target_why_illegal that looks at one operand by itself. */
#pragma once

#include "target/instruction.h"

/* Why the operand cannot stand in that place of the instruction; NULL if it can. */
const char *legality_check_operand(const Target *target, const Instruction *instruction, unsigned index);

/* The spelling of the 16-bit immediates of scalar instructions: wait counts, delays, messages and the rest.
 */
#pragma once

#include "target/instruction.h"

void immediate_print(Text *out, const Target *target, Opcode opcode, uint16_t value);

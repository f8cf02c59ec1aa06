/* The way back from a code object to assembly. `attributes` are as for lift_object. */
#pragma once

#include "support/context.h"

/* Assembly that assembles to the same code, with each instruction's address and words in a comment. A word
 * that is no instruction of the table becomes a .long. */
String disassemble_object(Context *c, String file, String attributes);

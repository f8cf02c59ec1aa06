/* The end of inline assembly's way; mir/assembly.h has the whole of it. */
#pragma once

#include "mir/mir.h"

void emit_inline_assembly(Context *c, MirFunction *function);
/* Prints the comments that an ASM_MARKER has kept, as lines of assembly. */
void emit_assembly_comments(Text *out, const MirFunction *function, const Instruction *marker);

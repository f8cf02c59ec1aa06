/* The end of the pipeline: finished functions in, one assembly file or code object out.
 *
 * A function must be in FORM_HARDWARE, in the encodings that it is to have, with s_setpc_b64 in place of
 * SI_RETURN. ATOMIC_FENCE, WAVE_BARRIER, IMPLICIT_DEF and SI_RETURN_TO_EPILOG may remain and take no room.
 * Operands that stand for an address become a 32-bit literal:
 *
 *   OPERAND_SYMBOL  symbol + `offset` - the literal's own address, or the same for its GOT entry. `part`
 *                   is the RelocationKind. After s_getpc_b64, s_add_u32 needs 4 added to its `offset`
 *                   and s_addc_u32 12.
 *   OPERAND_BLOCK   outside a branch: the distance to the block from the end of the latest s_getpc_b64.
 *                   `part` is RELOCATION_REL32_LO or RELOCATION_REL32_HI. This makes a long branch. */
#pragma once

#include "emit/assembly.h"

typedef enum { OUTPUT_ASSEMBLY, OUTPUT_RELOCATABLE, OUTPUT_LINKED } OutputKind;

typedef struct Output Output;

/* It lives in the module's arena. The module's target must be final; symbols may still be added.
 * `input_size` only serves to guess the output's. */
Output *output_begin(MirModule *module, OutputKind kind, size_t input_size);
/* For assembly. The annotator must last as long as the output. */
void output_annotate(Output *output, const Annotator *annotator);
/* Keeps nothing of the function, whose arena may be reset. Functions may come in any order, and from several
 * threads if each thread has its own copy of the MirModule, with its own context. Assembly that comes in
 * order, from the output's own module, is printed straight into the file. */
void output_function(Output *output, const MirFunction *function);
/* Adds variables, descriptors and metadata, so each symbol's Resources must include its callees' by now. */
String output_finish(Output *output);

/* Machine IR as text, in LLVM's syntax. docs/mir.md describes it.
 *
 * A file is a header and then one document for each function. Reading back what was printed gives the same
 * code, but for `origin`, which becomes the place in the MIR text, and `reason`, which is only a comment. */
#pragma once

#include "mir/mir.h"

typedef struct {
    MirModule *module;
    ARRAY(MirFunction *) functions;
    String last_pass; /* the pass that the code has come out of; empty if unknown */
    Location last_pass_location;
    bool unoptimized;     /* it was compiled at -O0 */
    Location llvm_kernel; /* a kernel that only LLVM's IR describes, so that its arguments are unknown */
} MirFile;

/* The result lives in the module arena and points into `source`. It is not verified. `cpu` and `attributes`
 * are as for target_choose, and when empty leave the choice to the file. */
MirFile *mir_parse(Context *c, String source, String cpu, String attributes);

/* The target and the symbols. Ignores `functions`. */
void mir_print_header(Text *out, const MirFile *file);
void mir_print_function(Text *out, const MirFunction *function);

/* Parts of a function, with no indentation, comment or newline. */
void mir_print_name(Text *out, String name);
void mir_print_label(Text *out, const MirFunction *function, uint32_t block);
void mir_print_instruction(Text *out, const MirFunction *function, const MirInstruction *instruction);
void mir_print_register(Text *out, const MirFunction *function, const Operand *operand);

/* The assembler: from a whole file of assembly, minigcn's or llc's, to an object. */
#pragma once

#include "target/target.h"

/* What a file says of its target. The instructions cannot be read without that, so it is looked for first. */
typedef struct {
    String triple;      /* a guess, if the file does not name one */
    String cpu;         /* empty if it does not */
    String attributes;  /* as -mattr takes them */
    Location location;  /* of the directive that names them */
    unsigned wave_size; /* of its first kernel; 0 if there is none */
} StatedTarget;

StatedTarget assembler_find_target(Context *c, String source);

/* The result is in the module's arena. `fixes_version` says that an option has chosen the code object's
 * version, so that the file cannot. */
String assemble(Context *c, const Target *target, String source, bool fixes_version, bool linked);

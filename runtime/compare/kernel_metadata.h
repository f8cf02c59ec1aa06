/* Holds a kernel's metadata to its IR. The simulator holds it to the descriptor and the code. */
#pragma once

#include "runtime/compare/subject.h"

/* NULL, or what a runtime would be told wrongly. */
const char *kernel_metadata_difference(const Subject *subject, Arena *arena, const IrFunction *kernel);

/* Runs a function that uses LDS variables with no kernel above it. */
#pragma once

#include "runtime/compare/subject.h"

/* Whether the function is called by others, uses LDS, and can find it without knowing its kernel. */
bool lent_lds_serves(const Subject *subject, const IrFunction *function);

/* NULL, or how the code leaves LDS otherwise than the IR does. */
const char *lent_lds_difference(Subject *subject, const Outcome *expected, const Outcome *got);

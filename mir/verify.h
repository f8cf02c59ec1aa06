/* The machine verifier: holds a function to the rules of its form, and each instruction to the hardware's. */
#pragma once

#include "mir/mir.h"

/* Fails at the first fault, with DIAG_INVALID for code that a user wrote and DIAG_INTERNAL for a pass's. */
void mir_verify(Context *c, const MirFunction *function, DiagnosticKind kind);

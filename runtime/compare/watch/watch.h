/* Runs machine code under watch: as it goes, it is held to what the interpreter saw the IR do. */
#pragma once

#include "runtime/compare/subject.h"

/* As subject_simulate, given the interpreter's outcome of the trial. The code must make the same events, and
 * its waves may race only where the IR's do. A wrong or missing event is the outcome's `wrong_event`. */
Outcome watch_simulate(Subject *subject, const Trial *trial, const Outcome *expected);

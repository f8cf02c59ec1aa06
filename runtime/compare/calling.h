/* Calls a compiled function or shader on the simulator, as its caller or a driver would. */
#pragma once

#include "runtime/compare/subject.h"

/* Runs it in `subject->simulation`, and fills in the outcome's results and exports. */
SimulationStatus calling_run(Subject *subject, const Trial *trial, Outcome *outcome);

/* Plays a function that the module only declares, with the interpreter's `call_external`. Its arguments must
 * all be in registers. `state` is the Subject. */
const char *calling_external(void *state, Wave *wave, String name, uint64_t exec);

/* What a shader returns in an SGPR is the first active lane's value: copies that to the other lanes. */
void calling_share_scalar_results(const Trial *trial, uint64_t live, Scalar *results);

/* Calls a compiled function or shader on the simulator, as its caller or a driver would. */
#pragma once

#include "runtime/subject.h"

/* Runs it in `subject->simulation`, and fills in the outcome's results and exports. */
SimulationStatus calling_run(Subject *subject, const Trial *trial, Outcome *outcome);

/* What a shader returns in an SGPR is the first active lane's value: copies that to the other lanes. */
void calling_share_scalar_results(const Trial *trial, Scalar *results);

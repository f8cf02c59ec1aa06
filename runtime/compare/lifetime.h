/* Launches the kernels that a runtime starts by itself, on the simulator. */
#pragma once

#include "runtime/compare/subject.h"

/* The subject's simulation must be ready for the trial. What the kernels print is added to the outcome. */
SimulationStatus lifetime_simulate(Subject *subject, const Trial *trial, IrKernelKind phase,
                                   Outcome *outcome);

/* Adds to the outcome what the last launch has printed. */
void lifetime_end_launch(Subject *subject, Outcome *outcome);

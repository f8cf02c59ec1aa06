/* The interpreter's rule for inline assembly. */
#pragma once

#include "runtime/interpreter/machine.h"

WaveRule run_assembly;

/* How many registers a function may use. */
#pragma once

#include "ir/module.h"
#include "mir/mir.h"

/* Sets the limits and the budgets of a new machine function, whose `has_calls` is known. */
void isel_set_register_limits(MirFunction *machine, const IrFunction *function);

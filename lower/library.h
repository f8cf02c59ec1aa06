/* Lowering for programs that use ROCm's device libraries. These are rows of driver/passes.c. */
#pragma once

#include "lower/module/plan.h"

void lower_printf(Context *c, ModulePlan *plan);
void lower_absent_features(Context *c, ModulePlan *plan, IrFunction *function);

/* Lowering buffer fat pointers; lower/pointers/split.c describes the pass. */
#pragma once

#include "lower/module/plan.h"

void lower_fat_pointers(Context *c, ModulePlan *plan, IrFunction *function);

/* Rewriting what calls and the stack may ask for into plain IR. These are rows of driver/passes.c. */
#pragma once

#include "ir/prepare/prepare.h"
#include "lower/module/plan.h"

void lower_constructors(Context *c, ModulePlan *plan);
void lower_variable_arguments(Preparation *p);
void lower_dynamic_stack(Preparation *p);

/* Adds to the plan's call graph that a call through a pointer may reach each function whose address is taken,
 * and refuses a function that cannot be called so. Needs the inputs that each function reads itself. */
void plan_calls_through_pointers(Context *c, ModulePlan *plan);
/* Tells each alias's symbol what it stands for. */
void plan_aliases(const ModulePlan *plan);

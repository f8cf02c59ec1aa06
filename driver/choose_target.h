/* The choice of target for a module of IR, which the compiler and whatever runs its code must make alike. */
#pragma once

#include "ir/ir.h"
#include "target/target.h"

/* `cpu` and `attributes` are the values of -mcpu and -mattr, or empty. */
Target driver_target_of_module(Context *c, const IrModule *module, String cpu, String attributes);

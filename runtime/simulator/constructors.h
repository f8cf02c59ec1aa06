/* The loader's steps for the lists of constructors and destructors. */
#pragma once

#include "runtime/simulator/wave.h"

/* The first comes before the relocations are applied, and the second after. */
void constructors_define_bounds(Program *program);
void constructors_join(Program *program);

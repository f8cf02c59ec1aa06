/* The generator's statement of inline assembly. */
#pragma once

#include "fuzz/generator/generator.h"

Statement add_assembly;

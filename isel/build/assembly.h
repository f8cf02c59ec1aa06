/* The lowering of inline assembly. */
#pragma once

#include "isel/build/intrinsics.h"

CallBuilder build_assembly;

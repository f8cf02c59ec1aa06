#pragma once

#include "mir/cursor.h"

/* Sets flat_scratch to the sum of an SGPR pair and an SGPR. May change the pair, and changes SCC. */
void flat_scratch_set(Cursor *at, Operand base, Operand offset);

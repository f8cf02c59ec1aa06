/* Writing a wait, for code that the wait pass does not see. */
#pragma once

#include "mir/cursor.h"
#include "target/counters.h"

/* Adds the instructions with which this family does the wait. */
void emit_add_wait(const Cursor *at, Wait wait);

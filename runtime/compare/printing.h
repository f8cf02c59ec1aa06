/* Compares what two runs of a trial have printed. */
#pragma once

#include "runtime/model/trial.h"

/* NULL, or the first difference. If the runs have stopped early, either may have got further. */
const char *printing_difference(Arena *arena, const Outcome *expected, const char *expected_name,
                                const Outcome *got, const char *got_name);

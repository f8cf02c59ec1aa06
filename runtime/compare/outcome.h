/* Reads an outcome, and holds one outcome to another. */
#pragma once

#include "runtime/model/trial.h"

/* The value of `size` bytes afterwards, at most 16. False if there is no such memory. */
bool outcome_read(const Outcome *outcome, uint64_t address, uint32_t size, Scalar *value);

/* The first way in which `got` departs from what `expected` allows, or NULL if there is none. Both ended
 * well. The two names are the subjects of a sentence: "the IR", "the code". */
const char *outcome_difference(const Trial *trial, const Outcome *expected, const char *expected_name,
                               const Outcome *got, const char *got_name);

/* If it has results or stores and all are wholly open, the least doubt among them; else DOUBT_NONE. */
Doubt outcome_blindness(const Trial *trial, const Outcome *outcome);

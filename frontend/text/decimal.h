/* Decimal numbers to doubles. */
#pragma once

#include "support/text.h"

/* The bits of the double that is nearest to digits * 10^power. */
uint64_t decimal_to_double(String digits, int64_t power);

/* Register pressure: how many registers of a bank are live at each position. */
#pragma once

#include "regalloc/allocator.h"

struct Pressure {
    unsigned capacity; /* how many registers there are to assign */
    unsigned peak;     /* the most that hold a value at once */
    bool fits;         /* false if no assignment can exist */
    /* By position: how many more are live there than at the one before. While a callee runs, the registers
     * that it may change count as live. */
    int32_t *changes;
};

/* Measures it, unless that has been done since the code last changed. */
Pressure *regalloc_pressure(Allocator *a, Bank bank);

/* True only if the peak is above `count`. It measures only a function that is so long that measuring costs
 * less than an attempt at assignment that cannot succeed, and says false for any other. */
bool regalloc_plainly_needs_more(Allocator *a, Bank bank, unsigned count);

/* Buffer fat pointers in the interpreter. One is a row of 32-bit leaves, as a wide integer is. */
#pragma once

#include "runtime/interpreter/machine.h"

/* Gives the step a rule of its own if it makes a fat pointer or goes through one, and says whether it has. */
bool fat_choose_rule(Step *step);

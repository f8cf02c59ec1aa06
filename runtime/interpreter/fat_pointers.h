/* Buffer fat pointers in the interpreter. One is a row of 32-bit leaves, as a wide integer is. */
#pragma once

#include "runtime/interpreter/machine.h"

/* Gives the step a rule of its own if it makes a fat pointer or goes through one, and says whether it has. */
bool fat_choose_rule(Step *step);
/* Where an access `skip` bytes after a pointer of that type leads. False if it is out of range. */
bool fat_find_address(Machine *m, const IrType *type, const Scalar *leaves, uint32_t skip, uint32_t size,
                      Scalar *address);

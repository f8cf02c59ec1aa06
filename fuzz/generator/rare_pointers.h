/* Windows in address spaces 6, 7 and 9. Once one is in the pool, every statement that takes a window uses it.
 */
#pragma once

#include "fuzz/generator/generator.h"

/* The upper half of every 32-bit constant pointer. No argument leads there. */
enum { CONSTANT_32_HIGH_BITS = 0x800 };

/* May offer a fat pointer to the same bytes as a window in global memory. */
void open_fat_window(Generator *g, IrValue *window);
void open_constant_32_window(Generator *g);
Statement add_fat_pointer_step;

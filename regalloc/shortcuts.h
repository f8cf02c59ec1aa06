/* Shortcuts for the allocator's checker, which follows each value back to where it was written. Block by
 * block that is quadratic when many values cross many blocks, so it jumps up the dominator tree instead. */
#pragma once

#include "mir/mir.h"

typedef struct Shortcuts Shortcuts;

/* The blocks from `first` up to but without `end`. */
typedef struct {
    uint32_t first;
    uint32_t end;
} BlockRange;

Shortcuts *shortcuts_new(Arena *arena, const MirFunction *function);
/* Notes that the block writes a place, which is any number. All writes come before shortcuts_sort. */
void shortcuts_add_write(Shortcuts *s, uint64_t place, uint32_t block);
void shortcuts_sort(Shortcuts *s);

/* Shrinks `quiet`, a range around the start of `block`, until nothing in it writes the place. */
void shortcuts_avoid(const Shortcuts *s, uint64_t place, uint32_t block, BlockRange *quiet);
/* The earliest dominator of `block` from which every path to it stays within `quiet`; perhaps the block
 * itself. The graph is the one that the bank's values follow. */
uint32_t shortcuts_jump(const Shortcuts *s, Bank bank, uint32_t block, BlockRange quiet);

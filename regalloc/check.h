/* The symbolic checker of register allocation. It shares no code with the allocator. */
#pragma once

#include "mir/mir.h"

typedef struct Checker Checker;

/* Notes what each instruction reads, before allocation. The result lives in the function's arena. */
Checker *regalloc_record(Context *c, const MirFunction *function);
/* After allocation: fails with an internal error unless each instruction still reads the same. */
void regalloc_check(Checker *k);

/* The prologue of a kernel whose first arguments arrive in SGPRs.
 * Firmware that preloads them starts the kernel PRELOAD_PROLOGUE_SIZE bytes in. Older firmware starts it at
 * the top, so those bytes load the same SGPRs and jump to the rest. No pass sees the prologue. */
#pragma once

#include "mir/mir.h"

enum { PRELOAD_PROLOGUE_SIZE = 256 };

/* Its instructions, without the padding that follows them. Empty for any other function. */
MirBlock preload_prologue(const MirFunction *function);

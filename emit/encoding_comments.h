/* The comments of -show-mc-encoding. */
#pragma once

#include "emit/assembly.h"

/* Puts each instruction's bytes after it. The comments of `other`, which may be NULL, are kept. */
const Annotator *encoding_annotator(Arena *arena, const Target *target, const Annotator *other);

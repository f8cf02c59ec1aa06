/* The input's lines by number, and the comments that --annotate makes of them. */
#pragma once

#include "emit/assembly.h"

typedef struct {
    String source;
    IndexArray starts;
} SourceLines;

SourceLines lines_index(Arena *arena, String source);
/* From 1; 0 for NO_LOCATION. */
uint32_t lines_number(const SourceLines *lines, Location location);
/* Without its ending. */
String lines_text(const SourceLines *lines, uint32_t number);

/* Puts each source line before the instructions that came from it, and each reason after its instruction. */
const Annotator *lines_annotator(Arena *arena, String source);

/* Has Graphviz's `dot` draw a page's graphs, within a time limit. */
#pragma once

#include "support/array.h"
#include "support/text.h"

enum { GRAPHVIZ_SECONDS = 4 };

typedef struct {
    String description; /* in Graphviz's language */
    String picture;     /* an SVG element; empty if it has not been drawn */
} Graph;

typedef ARRAY(Graph) GraphArray;

typedef enum { GRAPHVIZ_DONE, GRAPHVIZ_FAILED, GRAPHVIZ_TOO_SLOW } GraphvizEnding;

/* Fills in as many pictures as it can. */
GraphvizEnding graphviz_draw(Arena *arena, GraphArray graphs);

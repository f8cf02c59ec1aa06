/* What the two halves of liveness analysis share. liveness.c explains the algorithm. */
#pragma once

#include "regalloc/blocks.h"

enum { NO_PIECE = 0, NO_VALUE = 0 };

/* For a Piece's `source`. They borrow the numbers of two registers that never have a live range. */
enum { COMPUTED = REG_NULL, LIVE_IN = REG_SCC };

/* A unit's life within one block: from a write, or from the block's start, to the last read there. */
typedef struct {
    Segment segment;
    uint32_t unit;
    uint32_t block;
    uint32_t source;   /* the unit that the write copies; COMPUTED for any other write; LIVE_IN for none */
    uint32_t previous; /* the same unit's piece before this one, or NO_PIECE */
} Piece;

/* Until a unit has a piece, only `last_piece` is set. */
typedef struct {
    uint32_t last_piece;
    uint32_t last_write; /* the piece that starts at its last write; if it has none, its first piece */
    uint32_t write_count;
    uint32_t owner; /* the virtual register that it is part of, unless it is physical */
    /* If one write reaches every read, the number of the value that it writes; otherwise NO_VALUE. Only in
     * the first case is a copy of the unit sure to equal it wherever both are live. */
    uint32_t value;
} Unit;

typedef struct {
    Allocator *a;
    Unit *units;
    ARRAY(Piece) pieces; /* in the order in which they were found */
    BlockSpan *spans;    /* by block */
    /* Where the sweep has got to. */
    uint32_t block;
    uint32_t first_piece_of_block;
} Liveness;

/* Turns the pieces of each unit into its live range. */
void regalloc_build_ranges(Liveness *l);

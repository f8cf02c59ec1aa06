/* Lane routing: the branches and exec masks that carry out what ir/uniformity.h has planned.
 *
 * An IR block becomes up to three machine blocks. Its guard lets in the lanes that wait for it, its body
 * holds the selected DAG, and its tail sends lanes on or makes them wait. A body never changes exec.
 * Shaders and whole-wave mode add changes of their own (isel/lane_modes.h), which a first reader can skip. */
#pragma once

#include "ir/uniformity.h"
#include "isel/select/selector.h"

/* What has become of an IR block. */
typedef struct {
    uint32_t entry;                /* its first machine block: the guard, or else the body */
    uint32_t body;                 /* a machine block too */
    MirInstruction *last_selected; /* what follows this in the body is the branch */
    Operand waiting;               /* the mask of the lanes that wait for it */
    /* A linked list of the waited-for IR blocks whose region starts at this one. 0 ends it. */
    uint32_t first_opened;
    uint32_t next_opened;
} RoutedBlock;

typedef struct {
    Selector *selector;
    const IrFunction *function;
    const IrRoute *routes;   /* by IR block */
    RoutedBlock *blocks;     /* the same */
    struct LaneModes *modes; /* NULL for most functions */
} Router;

Router routing_start(Selector *s, const IrFunction *function, const IrUniformity *uniformity,
                     struct LaneModes *modes);
/* Starts a routing block, such as a guard or a tail. */
void routing_open_block(Selector *s);
/* Adds the guard, and leaves the selector in the body. */
void routing_enter(Router *router, const IrBlock *block);
/* Ends the block. `condition` is NULL unless it has a two-way branch. */
void routing_leave(Router *router, const IrBlock *block, DagNode *condition, bool is_divergent);
/* Turns branch targets into machine blocks, and adds both kinds of edge. */
void routing_finish(Router *router);

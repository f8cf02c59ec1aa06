/* The scheduler's dependence graph: what must come before what, and which values outlive each block.
 *
 * A *node* is one instruction, or a run of them that has to stay whole because SCC or another physical
 * register is live inside it. Nodes are numbered from 1 in the order of the code. A node's *users* are the
 * nodes that must come after it. */
#pragma once

#include "mir/mir.h"

enum { NO_NODE = 0, END_OF_LIST = 0 };
enum { NO_LOOP = UINT32_MAX };

/* How many registers of each bank are live. */
typedef struct {
    int32_t registers[BANK_COUNT];
} Pressure;

/* A bit for each 32-bit subregister of a virtual register. */
typedef uint32_t SubregisterMask;

/* A virtual register. */
typedef struct {
    uint32_t node; /* that defines it */
    /* It is live at the end of each block from `first_block` up to, but not including, `end_block`. */
    uint32_t first_block;
    uint32_t end_block;
    SubregisterMask live_out; /* what is needed there */
    SubregisterMask live;     /* what is live where ordering has got to */
    uint32_t replaced_phi;    /* 0, or one more than the PHI result that it becomes on a loop's next trip */
    uint32_t replacer;        /* of such a result: the node that makes its next value */
    uint8_t bank;
} Value;

/* A node's read or write of a value. */
typedef struct {
    uint32_t value;
    SubregisterMask subregisters;
    uint32_t producer; /* of a read: the node in the same block that it waits for, or NO_NODE */
    uint16_t latency;  /* from that node's issue until this one's */
    bool writes;
} Access;

/* An entry in a list of nodes. */
typedef struct {
    uint32_t node;
    uint32_t next; /* an entry, or END_OF_LIST */
} Link;

typedef struct {
    MirInstruction *first;
    MirInstruction *last;
    Access *first_access; /* each instruction's are in the reverse order of its operands */
    Access *end_access;
    uint32_t earlier;    /* a list of the nodes that it must follow although it reads nothing of theirs */
    uint32_t leader;     /* the node that it has been merged into, or itself */
    uint32_t user_count; /* how many accesses and lists name it */
    uint32_t depth;      /* the cycle at which it could issue at the soonest */
    uint16_t latency;
    uint8_t cycles;        /* that it takes to issue; 0 for a copy that is likely to vanish */
    uint8_t early_clobber; /* the VGPRs of a result that is written while the sources are still live */
    bool accumulates;      /* it overwrites what its first access reads instead, if that dies */
    bool is_fixed;         /* nothing moves across it */
    bool is_load;
    /* While a block is being ordered: */
    bool is_placed;
    uint32_t users_left;  /* that have not been placed yet */
    uint32_t ready_cycle; /* counted back from the block's end: from then on, placing it stalls no user */
    uint32_t rank;        /* its place in the block's old order */
} Node;

typedef struct {
    Node **nodes; /* in order */
    uint32_t count;
    const Access *first_access;
    const Access *end_access;
    Pressure live_out;
} BlockOrder;

/* The innermost loop around a block. A loop is known by its header, which is its first block. */
typedef struct {
    uint32_t header; /* or NO_LOOP */
    uint32_t last;   /* only in a header: the loop's last block */
    uint32_t outer;  /* only in a header: the loop around this one, or NO_LOOP */
} Nesting;

typedef struct {
    Arena *arena;
    Node *nodes;
    ARRAY(Link) links;
    Value *values;
    BlockOrder *blocks;
    Nesting *nesting;       /* by block */
    uint32_t longest_block; /* in nodes */
} Graph;

Graph schedule_build_graph(Arena *arena, const MirFunction *function);

/* ---- For building it ---- */

/* Returns the longer list. */
static inline uint32_t schedule_prepend(Graph *graph, uint32_t node, uint32_t list)
{
    ARRAY_PUSH(graph->arena, graph->links, (Link){node, list});
    return graph->links.count - 1;
}

static inline SubregisterMask schedule_subregisters(const Operand *operand)
{
    return (SubregisterMask)((UINT64_C(1) << operand->width) - 1) << operand->part;
}

/* These are in schedule_loops.c. */
Nesting *schedule_find_nesting(Arena *arena, const MirFunction *function);
/* Notes that `block` reads a value from another block, and so needs it at the end of those before `end`. */
void schedule_keep_live(const Graph *graph, const Operand *operand, uint32_t block, uint32_t end);
/* Sets each block's `live_out`, once all blocks have been added. */
void schedule_count_live_outs(const Graph *graph, const MirFunction *function);
/* For a block in a loop, whose nodes start at `first_node`. Keeps the readers of a PHI's result ahead of what
 * makes its next value, so that the two values can share a register. */
void schedule_order_recurrences(Graph *graph, const BlockOrder *order, uint32_t first_node);

/* What the scheduler's steps share:
 *
 *   schedule_sink.c    moves the uses of loads past the next conditional load
 *   schedule_graph.c   finds what must come before what, and which values outlive each block
 *   schedule.c         orders each block, from the bottom up
 *
 * A node is one instruction, or a run that has to stay whole because SCC or another physical register is live
 * inside it. */
#pragma once

#include "mir/mir.h"

enum { NO_NODE = 0, BANK_COUNT = 2 };

typedef struct {
    int32_t registers[BANK_COUNT];
} Pressure;

/* A virtual register. */
typedef struct {
    uint32_t node;                   /* that defines it */
    uint32_t first_block, end_block; /* it is live at the end of each block from the first, up to the other */
    uint32_t exported;               /* a bit for each part that is needed there */
    uint32_t live;                   /* the parts that are live where ordering has got to */
    uint32_t phi;                    /* one more than the PHI result that it replaces on a loop's next trip */
    uint32_t replacer;               /* of such a result: the node that does so */
    uint8_t bank;
} Value;

/* A node's read or write of some parts of a value. */
typedef struct {
    uint32_t value, parts;
    uint32_t producer; /* of a read: the node in the same block that it waits for, or NO_NODE */
    uint16_t latency;  /* from that node's issue until this one's */
    bool writes;
} Access;

/* An entry in a list of nodes. Entry 0 ends every list. */
typedef struct {
    uint32_t node, next;
} Link;

typedef struct {
    MirInstruction *first, *last;
    Access *first_access, *end_access;
    uint32_t earlier;    /* a list of the nodes that it must follow although it reads nothing of theirs */
    uint32_t leader;     /* the node that it has been merged into, or itself */
    uint32_t user_count; /* how many accesses and lists name it */
    uint32_t depth;      /* the cycle at which it could issue at the soonest */
    uint16_t latency;
    uint8_t cycles;   /* that it takes to issue; 0 for a copy that is likely to vanish */
    uint8_t overlap;  /* VGPRs of a result that is written while the sources are still live */
    bool accumulates; /* it overwrites what its first access reads instead, if that dies */
    bool is_fixed;    /* nothing moves across it */
    bool is_load;
    /* While a block is being ordered: */
    bool is_placed;
    uint32_t waiting; /* users not yet placed */
    uint32_t due;     /* counted back from the block's end, when its result is wanted */
    uint32_t rank;    /* its place in the block's order */
} Node;

typedef struct {
    Node **nodes; /* in order */
    uint32_t count;
    const Access *first_access, *end_access;
    Pressure live_out;
} BlockOrder;

typedef struct {
    Node *nodes;
    Link *links;
    Value *values;
    BlockOrder *blocks;
    uint32_t longest_block; /* in nodes */
} Graph;

void schedule_sink(Arena *arena, MirFunction *function);
Graph schedule_build_graph(Arena *arena, const MirFunction *function);

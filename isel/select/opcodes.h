/* The tables that give a node its instruction. Each lookup gives M_none where there is no row. */
#pragma once

#include "isel/dag/dag.h"

/* How the operands of a node become the sources of its vector instruction. */
typedef enum {
    IN_ORDER,
    VECTOR_REVERSED,  /* it takes the two the other way round */
    VECTOR_CLAMPED,   /* in order, and the clamp modifier makes it saturate */
    VECTOR_PLUS_ZERO, /* it adds one more source, which is given as zero */
} PatternShape;

/* The instruction for each register bank. The scalar one always takes the operands in order. */
typedef struct {
    uint16_t scalar;
    uint16_t vector;
    uint8_t shape; /* PatternShape */
} Pattern;

/* For arithmetic. */
Pattern select_pattern(DagOp op, DagType type);
Pattern select_conversion_pattern(DagOp op, DagType to, DagType from);
/* For an ICMP, an FCMP or a CLASS, in the node's bank. */
Opcode select_compare_opcode(const DagNode *compare);
/* For arithmetic, a conversion or an FCMP, were the node in the scalar bank. The processor may lack it. */
Opcode select_scalar_opcode(const DagNode *node);
/* The vector instruction that computes outer(inner(a, b), c) from a, b and c. */
Opcode select_nested_opcode(DagOp outer, DagOp inner, DagType type);

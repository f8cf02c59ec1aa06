/* The tables that give a node its instruction. A node is legal exactly when they have one for it. */
#pragma once

#include "isel/dag/dag.h"

typedef enum {
    IN_ORDER,
    VECTOR_REVERSED, /* the vector form takes its two sources the other way round */
    VECTOR_CLAMPED,
    VECTOR_PLUS_ZERO, /* the vector form adds a last source */
} PatternShape;

typedef struct {
    uint16_t scalar, vector;
    uint8_t shape;
} Pattern;

/* For arithmetic. Both opcodes are M_none if there is no row. */
Pattern select_pattern(DagOp op, DagType type);
Opcode select_conversion_opcode(DagOp op, DagType to, DagType from);
/* For ICMP, FCMP and CLASS. */
Opcode select_compare_opcode(const DagNode *compare);
/* The 32-bit scalar instruction, or in wave64 its 64-bit twin, which is the next row. */
static inline Opcode select_mask_opcode(const Target *target, Opcode narrow)
{
    return narrow + target->mask_width - 1;
}

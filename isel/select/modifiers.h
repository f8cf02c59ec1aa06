/* Folding nodes into an operand's source modifiers. */
#pragma once

#include "isel/select/selector.h"

/* The node's value as operand `index` of a vector instruction. */
Operand select_modified_source(Selector *s, DagNode *node, const InstructionInfo *row, unsigned index);

/* The folds of fold_integer.c, for fold.c. Each gives NULL if no rule applies. */
#pragma once

#include "isel/dag/algebra.h"

/* For an integer operation of at most 64 bits with two operands. */
DagNode *dag_fold_binary(Dag *dag, const DagNode *node);
DagNode *dag_fold_compare(Dag *dag, const DagNode *node);

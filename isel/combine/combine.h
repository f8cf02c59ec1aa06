/* The combine stage: rewrites that improve the code and that nothing later needs. -O0 leaves it out. */
#pragma once

#include "isel/dag/algebra.h"

void combine_dag(Dag *dag);

/* Loads or stores that are to become one. */
typedef struct AccessGroup AccessGroup;

/* By node id: its group, or NULL. NULL if there are none at all. */
AccessGroup **combine_group_accesses(Dag *dag);
/* What takes the place of a member of the group. */
DagNode *combine_access(Dag *dag, AccessGroup *group, const DagNode *member);

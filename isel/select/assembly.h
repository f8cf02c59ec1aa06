/* Selecting inline assembly. */
#pragma once

#include "isel/select/selector.h"

void select_assembly(Selector *s, DagNode *node);

/* What each predicate of an integer compare means, and how it relates to the others. */
#include "isel/dag/dag.h"

/* clang-format off */
const DagPredicate dag_predicates[] = {
    /*          signed relations              negated swapped unsigned */
    [IR_EQ]  = {false, IR_EQUAL,              IR_NE,  IR_EQ,  IR_EQ},
    [IR_NE]  = {false, IR_LESS | IR_GREATER,  IR_EQ,  IR_NE,  IR_NE},
    [IR_UGT] = {false, IR_GREATER,            IR_ULE, IR_ULT, IR_UGT},
    [IR_UGE] = {false, IR_GREATER | IR_EQUAL, IR_ULT, IR_ULE, IR_UGE},
    [IR_ULT] = {false, IR_LESS,               IR_UGE, IR_UGT, IR_ULT},
    [IR_ULE] = {false, IR_LESS | IR_EQUAL,    IR_UGT, IR_UGE, IR_ULE},
    [IR_SGT] = {true,  IR_GREATER,            IR_SLE, IR_SLT, IR_UGT},
    [IR_SGE] = {true,  IR_GREATER | IR_EQUAL, IR_SLT, IR_SLE, IR_UGE},
    [IR_SLT] = {true,  IR_LESS,               IR_SGE, IR_SGT, IR_ULT},
    [IR_SLE] = {true,  IR_LESS | IR_EQUAL,    IR_SGT, IR_SGE, IR_ULE},
};
/* clang-format on */

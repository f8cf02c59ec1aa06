/* The table of node kinds, expanded from nodes.def. */
#include "isel/dag/dag.h"

/* The short names that the rows use. */
enum {
    EFFECTS = DAG_IS_EFFECT,
    ORDERED = DAG_IS_ORDERED,
    VECTOR_ONLY = DAG_IS_VECTOR_ONLY,
    COMMUTATIVE = DAG_IS_COMMUTATIVE,
    ASSOCIATIVE = DAG_IS_ASSOCIATIVE,
    CANONICAL = DAG_IS_CANONICAL,
    SHIFT = DAG_IS_SHIFT,
};

const DagOpInfo dag_ops[DAG_OP_COUNT] = {
#define NODE(name, text, group, properties) [DAG_##name] = {DAG_GROUP_##group, properties},
#include "isel/dag/nodes.def"
#undef NODE
};

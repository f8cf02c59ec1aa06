/* The legalization sweep. It sends each node to the file that knows its group, and itself settles the nodes
 * that are about registers.
 *
 * Needs:  a pruned DAG, with any operation on any type.
 * Leaves: only nodes for which selection has an instruction.
 *
 * There are LLVM's three ways to make a node legal. Promotion does it in a wider type: an i8 add becomes an
 * i32 add. Splitting does it on halves: an i64 `and` becomes two i32 ones. Expansion writes it with other
 * operations: a division becomes a reciprocal and multiplications.
 *
 * LLVM repeats its sweeps until nothing changes. Here one is enough, because the constructor passes every new
 * node through legalize_node before making it. So an expansion may use any operation on any type, as long as
 * it does not lead back to the node that it expands. */
#include "isel/legalize/legalize.h"

void legalize_fail(const Dag *dag, const DagNode *node)
{
    dag_cannot_select(dag->context, dag->origin, node);
}

/* A constant or an undefined value moves to its container. */
static DagNode *legalize_leaf(Dag *dag, const DagNode *node)
{
    DagType type = node->type;
    if (type == TYPE_I32 || type == TYPE_I64 || type == TYPE_I1 || dag_is_tuple(type))
        return NULL;
    DagType container = legalize_container(type);
    /* Any high bits will do. With these, a small negative number stays small, and so fits an instruction. */
    if (node->op == DAG_CONSTANT)
        return INT(container, bits_sign_extend(node->immediate, type));
    if (container == TYPE_I128) /* it must be a PAIR */
        return INT(container, 0);
    return dag_undef(dag, container);
}

static DagNode *legalize_register_node(Dag *dag, const DagNode *node)
{
    switch (node->op) {
    case DAG_PAIR:
    case DAG_TUPLE:
    case DAG_PART:
    case DAG_PACK:
    case DAG_BALLOT:
    case DAG_FLAG: return NULL;
    case DAG_MACHINE: return legalize_machine(dag, node);
    case DAG_READ_FIRST_LANE: /* only now is it certain whether the operand is in the right bank already */
        return node->operands[0]->in_vector_bank ? NULL : node->operands[0];
    case DAG_TO_VGPR: return node->operands[0]->in_vector_bank ? node->operands[0] : NULL;
    case DAG_FREEZE: /* a register holds one value anyway */
        return node->operands[0]->op == DAG_UNDEF ? INT(node->type, 0) : node->operands[0];
    default: legalize_fail(dag, node);
    }
}

static DagNode *legalize_node(Dag *dag, const DagNode *node)
{
    switch (dag_group(node->op)) {
    case DAG_GROUP_BOUNDARY: return NULL; /* copies, calls and branches are always legal */
    case DAG_GROUP_LEAF: return legalize_leaf(dag, node);
    case DAG_GROUP_MEMORY: return node->op == DAG_FENCE ? NULL : legalize_access(dag, node);
    case DAG_GROUP_REGISTER: return legalize_register_node(dag, node);
    case DAG_GROUP_INTEGER: return legalize_integer(dag, node);
    case DAG_GROUP_RESIZE: return legalize_resize(dag, node);
    case DAG_GROUP_FLOAT: return legalize_float(dag, node);
    case DAG_GROUP_CONVERSION: return legalize_conversion(dag, node);
    case DAG_GROUP_INVALID: break;
    }
    legalize_fail(dag, node);
}

void legalize_dag(Dag *dag)
{
    dag->legalize = legalize_node;
    dag_sweep(dag, legalize_node);
    dag->legalize = NULL;
}

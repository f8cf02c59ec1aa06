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

/* ---- Nodes that are an instruction already ---- */

/* An intrinsic may ask for an instruction that this processor lacks. */
static void check_instruction(const Dag *dag, const DagNode *node)
{
    const char *processor = dag->target->processor->name;
    const char *mnemonic = instruction_table[node->opcode].mnemonic;
    if (node->opcode == M_none)
        legalize_fail(dag, node);
    if (node->machine.modifiers & MODIFIER_TFE && target_has(dag->target, FEATURE_CACHE_SCOPES))
        diag_fail(dag->context, DIAG_UNSUPPORTED, dag->origin, "%s has no %s instruction with a status word",
                  processor, mnemonic);
    if (!target_has_opcode(dag->target, node->opcode))
        diag_fail(dag->context, DIAG_UNSUPPORTED, dag->origin, "%s has no %s instruction", processor,
                  mnemonic);
}

/* Why that source of the instruction must be read from one lane, or NULL if it may stay in VGPRs. */
static const char *why_scalar(const InstructionInfo *info, unsigned source)
{
    unsigned index = info->result_count + source;
    if (index >= info->operand_count)
        return NULL;
    switch ((DivergentPolicy)info->operands[index].policy) {
    case DIVERGENT_NEVER: break;
    case DIVERGENT_WATERFALL: /* if it was divergent, a waterfall loop has made it uniform */
        return "This operand must be in SGPRs. It is uniform, so one readfirstlane is enough.";
    case DIVERGENT_FIRST_LANE:
        return "This operand must be in an SGPR, and the first active lane's value is the one that counts.";
    }
    return NULL;
}

/* Moves the operands that must be scalar to the scalar bank. */
static DagNode *legalize_machine(Dag *dag, const DagNode *node)
{
    check_instruction(dag, node);
    if (node->opcode == M_v_readlane_b32 && !node->operands[0]->in_vector_bank)
        return node->operands[0]; /* every lane has that value */

    DagNode *operands[MAX_ROW_OPERANDS];
    bool changed = false;
    for (unsigned i = 0; i < node->count; i++) {
        DagNode *operand = node->operands[i];
        const char *reason = why_scalar(&instruction_table[node->opcode], i);
        if (reason && operand->in_vector_bank) {
            operand = dag_read_first_lane(dag, operand->type, operand, reason);
            changed = true;
        }
        operands[i] = operand;
    }
    if (!changed)
        return NULL;
    return dag_remake(dag, node, TYPE_NONE, operands);
}

/* ---- Any node ---- */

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

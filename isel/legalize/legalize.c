/* Sends each node to the part of legalization that knows it, and settles those about register banks. */
#include "isel/legalize/legalize.h"

/* The row says which operands must be scalar. They are uniform by now, or the first lane's value is the
 * contract. */
DagNode *legalize_machine(Dag *dag, const DagNode *node)
{
    const InstructionInfo *info = &instruction_table[node->opcode];
    DagNode *operands[MAX_ROW_OPERANDS];
    bool changed = false;
    bool lacks_status =
        node->machine.modifiers & MODIFIER_TFE && target_has(dag->target, FEATURE_CACHE_SCOPES);
    if (!target_has_opcode(dag->target, node->opcode) || lacks_status)
        diag_fail(dag->context, DIAG_UNSUPPORTED, dag->origin, "%s has no %s instruction%s",
                  dag->target->processor->name, info->mnemonic, lacks_status ? " with a status word" : "");
    if (node->opcode == M_v_readlane_b32 && !node->operands[0]->facts.per_lane)
        return node->operands[0];
    for (unsigned i = 0; i < node->count; i++) {
        DivergentPolicy policy = info->result_count + i < info->operand_count
                                     ? info->operands[info->result_count + i].policy
                                     : DIVERGENT_NEVER;
        operands[i] = node->operands[i];
        if (policy == DIVERGENT_NEVER || !operands[i]->facts.per_lane)
            continue;
        operands[i] = dag_read_first_lane(
            dag, operands[i]->type, operands[i],
            policy == DIVERGENT_WATERFALL
                ? "This operand must be in SGPRs. It is uniform, so one readfirstlane is enough."
                : "This operand must be in an SGPR, and the first active lane's value is the one that "
                  "counts.");
        changed = true;
    }
    return changed ? dag_remake(dag, node, TYPE_NONE, operands) : NULL;
}

static DagNode *legalize_leaf(Dag *dag, const DagNode *node)
{
    DagType type = node->type, container = legalize_container(type);
    if (type == TYPE_I1 || type == TYPE_I32 || type == TYPE_I64 || type > TYPE_TUPLE)
        return NULL;
    if (node->op == DAG_CONSTANT) /* any high bits will do, and these make small negative numbers inline */
        return INT(container, bits_sign_extend(node->immediate, type));
    return container == TYPE_I128 ? INT(container, 0) : dag_undef(dag, container);
}

static DagNode *legalize_node(Dag *dag, const DagNode *node)
{
    switch (node->op) {
    case DAG_CONSTANT:
    case DAG_UNDEF: return legalize_leaf(dag, node);
    case DAG_LOAD:
    case DAG_STORE:
    case DAG_ATOMIC: return legalize_access(dag, node);
    case DAG_READ_FIRST_LANE: return node->operands[0]->facts.per_lane ? NULL : node->operands[0];
    case DAG_TO_VGPR: return node->operands[0]->facts.per_lane ? node->operands[0] : NULL;
    case DAG_FREEZE: return node->operands[0]->op == DAG_UNDEF ? INT(node->type, 0) : node->operands[0];
    case DAG_MACHINE: return legalize_machine(dag, node);
    case DAG_TRUNC:
    case DAG_ZEXT:
    case DAG_SEXT:
    case DAG_ANYEXT: return legalize_resize(dag, node);
    case DAG_FCONVERT:
    case DAG_FPTOSI:
    case DAG_FPTOUI:
    case DAG_SITOFP:
    case DAG_UITOFP: return legalize_conversion(dag, node);
    default:
        return node->op < DAG_ADD    ? NULL
               : node->op < DAG_FNEG ? legalize_integer(dag, node)
                                     : legalize_float(dag, node);
    }
}

void legalize_dag(Dag *dag)
{
    dag->legalize = legalize_node;
    dag_sweep(dag, legalize_node);
    dag->legalize = NULL;
}

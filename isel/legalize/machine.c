/* Legalizing a MACHINE node, which is an instruction already. */
#include "isel/legalize/legalize.h"

/* An intrinsic may ask for an instruction that this processor lacks. */
static void check_instruction(const Dag *dag, const DagNode *node)
{
    const char *processor = dag->target->processor->name;
    const char *mnemonic = instruction_table[node->opcode].mnemonic;
    if (node->opcode == M_none)
        legalize_fail(dag, node);
    if (node->machine.modifiers & MODIFIER_TFE && target_has(dag->target, FEATURE_ACCUMULATORS))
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
DagNode *legalize_machine(Dag *dag, const DagNode *node)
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

/* Chooses each node's register bank, and says whether the node is divergent.
 *
 * The scalar bank is the SGPRs, each with one value for the whole wave. The vector bank is the VGPRs, each
 * with a value for every lane. An i1 is in SGPRs either way: in the vector bank it is a lane mask, with one
 * bit for each lane, and in the scalar bank it is 0 or -1.
 *
 * A divergent value must be in the vector bank, but a uniform one may be there too. The sum of two uniform
 * floats is uniform, yet before RDNA 3.5 only the vector unit can add them.
 *
 * The vector unit reads both banks, and the scalar unit only its own. So a node is in the vector bank if one
 * of its operands is, or if only the vector unit can do it. Banks thus flow forward from operands to users,
 * and no choice ever has to be repaired.
 *
 * Where a value must be in an SGPR, as a shader's i32 result must, the code that knows why asks for a
 * READ_FIRST_LANE node (see copy_results in isel/build/convention.c). Legalization drops that node if its
 * operand turns out to be scalar. So selection never needs to copy a VGPR to an SGPR.
 *
 * Uniformity is worked out twice. ir/uniformity.c sees the whole function, and settles phis and branches.
 * This file carries that on to each node, since many nodes stand for no instruction of the IR. */
#include "isel/select/opcodes.h"

static bool needs_vector_unit(const Target *target, const DagNode *node)
{
    if (dag_is_packed(node->type) && node->op != DAG_FNEG && node->op != DAG_FABS)
        return true; /* the scalar unit has no packed arithmetic, but it can change sign bits */
    return dag_op_is(node->op, DAG_IS_VECTOR_ONLY) && !target_has_opcode(target, select_scalar_opcode(node));
}

/* The instruction is chosen already, so its row says where the result goes. */
static bool writes_vector_bank(const DagNode *machine)
{
    const OperandInfo *result = &instruction_table[machine->opcode].operands[0];
    return result->accepts & ACCEPTS_VGPR || result->data == DATA_MASK || machine->type == TYPE_I1;
}

void dag_choose_bank(const Target *target, DagNode *node)
{
    bool divergent = false;
    bool in_vector_bank = false;
    for (size_t i = 0; i < node->count; i++) {
        divergent |= node->operands[i]->divergent;
        in_vector_bank |= node->operands[i]->in_vector_bank;
    }
    if (!in_vector_bank)
        in_vector_bank = needs_vector_unit(target, node);

    switch (node->op) {
    case DAG_READ_FIRST_LANE:
    case DAG_BALLOT: /* these two are the ways from the vector bank to the scalar one */
        divergent = false;
        in_vector_bank = false;
        break;
    case DAG_COPY_FROM_REG:
        in_vector_bank = register_bank((Register)node->immediate) == BANK_VGPR;
        divergent = in_vector_bank;
        break;
    case DAG_ATOMIC: /* the lanes take turns, and each sees what the one before it left */
        divergent = true;
        break;
    case DAG_LOAD:
        if (!dag_is_scalar_load(node) && !dag_is_narrow_scalar_load(target, node))
            in_vector_bank = true;
        /* One private address is another place in each lane, and a flat address may be private. */
        if (node->memory.space == SPACE_PRIVATE || node->memory.space == SPACE_FLAT)
            divergent = true;
        break;
    case DAG_ICMP: /* the scalar unit can compare i64s only for equality */
        if (node->source == TYPE_I64 && !dag_is_equality(node->detail))
            in_vector_bank = true;
        break;
    case DAG_MACHINE:
        in_vector_bank = writes_vector_bank(node);
        divergent = in_vector_bank && (divergent || node->flags & DAG_VARIES);
        break;
    default: break; /* every other node follows the rule */
    }
    node->divergent = divergent;
    node->in_vector_bank = in_vector_bank;
}

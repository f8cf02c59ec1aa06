/* The scalar instructions of RDNA 3.5 and RDNA 4 that need more than a row of opcodes.c. */
#include "isel/select/selector.h"

/* ---- a * b + c. A scalar instruction has only two source fields. ---- */

/* The third source of s_fmaak and s_fmamk is a literal, and an instruction has room for only one. */
static bool select_fma_with_constant(Selector *s, DagNode *node, Operand a, Operand b, Operand c)
{
    if (node->type != TYPE_F32 || select_needs_literal(a))
        return false;
    if (c.kind == OPERAND_IMMEDIATE && !select_needs_literal(b)) {
        select_define(s, node, M_s_fmaak_f32, OPERANDS(a, b, c));
        return true;
    }
    if (b.kind == OPERAND_IMMEDIATE && !select_needs_literal(c)) {
        select_define(s, node, M_s_fmamk_f32, OPERANDS(a, b, c));
        return true;
    }
    return false;
}

/* s_fmac adds to what its result's register holds. */
void select_scalar_fma(Selector *s, DagNode *node, Opcode accumulating)
{
    unsigned second = dag_is_constant(node->operands[0]) ? 0 : 1; /* a constant factor goes there */
    Operand a = select_value(s, node->operands[1 - second]);
    Operand b = select_value(s, node->operands[second]);
    Operand c = select_value(s, node->operands[2]);
    if (select_fma_with_constant(s, node, a, b, c))
        return;
    if (c.kind != OPERAND_VIRTUAL)
        c = select_copy(s, c, BANK_SGPR, 1);
    select_define(s, node, accumulating, OPERANDS(a, b, operand_with(c, OPERAND_TIED)));
}

/* ---- 64-bit sums ---- */

static bool is_from_register(const DagNode *word)
{
    return word->op == DAG_PART || word->op == DAG_COPY_FROM_LIVE_OUT;
}

/* Whether the value is likely to be one operand as it is. Moves to make a pair would cost what is saved. */
static bool is_whole(const DagNode *value)
{
    if (dag_is_constant(value))
        return target_is_inline((int64_t)value->immediate, DATA_B64) || value->immediate <= INT32_MAX;
    if (value->op == DAG_PAIR)
        return is_from_register(value->operands[0]) && is_from_register(value->operands[1]);
    return true;
}

bool select_whole_scalar_sum(Selector *s, DagNode *node)
{
    if (!target_has_opcode(s->target, M_s_add_nc_u64) || !is_whole(node->operands[0]))
        return false;
    DagNode *right = node->operands[1];
    if (is_whole(right)) {
        select_from_nodes(s, node, node->op == DAG_ADD ? M_s_add_nc_u64 : M_s_sub_nc_u64, node->operands, 2);
        return true;
    }
    /* A literal is extended with zeros, so a negative one is subtracted. */
    if (!dag_is_by_constant(node, DAG_ADD) || -right->immediate > INT32_MAX)
        return false;
    Operand left = select_value(s, node->operands[0]);
    select_define(s, node, M_s_sub_nc_u64, OPERANDS(left, operand_immediate((int64_t)-right->immediate)));
    return true;
}

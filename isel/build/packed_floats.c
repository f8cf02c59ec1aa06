/* Packed single precision. CDNA adds or multiplies two floats with one instruction, whose operands are pairs
 * of registers:
 *
 *     %c = fadd <2 x float> %a, %b     =>     c = v_pk_add_f32 (a0, a1), (b0, b1)
 *
 * Only the IR's own vectors are packed, since their elements tend to lie side by side already. The result is
 * a MACHINE node, which no combine looks into, so a product and a sum are fused here. */
#include "isel/build/intrinsics.h"

/* One operand of a packed instruction. */
typedef struct {
    DagNode *low;
    DagNode *high;
} Floats;

static Opcode packed_opcode(const IrValue *instruction)
{
    switch (instruction->op) {
    case IR_FADD:
    case IR_FSUB: return M_v_pk_add_f32;
    case IR_FMUL: return M_v_pk_mul_f32;
    case IR_INTRINSIC:
        if (instruction->intrinsic == IR_fma || instruction->intrinsic == IR_fmuladd)
            return M_v_pk_fma_f32;
        return M_none;
    default: return M_none;
    }
}

static DagNode *joined(Dag *dag, Floats floats)
{
    return OP(PAIR, TYPE_I64, floats.low, floats.high);
}

static Floats parted(Dag *dag, DagNode *pair)
{
    return (Floats){dag_word(dag, TYPE_I64, pair, 0), dag_word(dag, TYPE_I64, pair, 1)};
}

static Floats negated(Dag *dag, Floats floats)
{
    DagNode *low = OP(FNEG, TYPE_F32, floats.low);
    return (Floats){low, OP(FNEG, TYPE_F32, floats.high)};
}

static DagNode *add_instruction(Dag *dag, Opcode opcode, uint32_t flags, const Floats *sources)
{
    DagNode *operands[3];
    unsigned count = instruction_table[opcode].operand_count - 1U;
    for (unsigned i = 0; i < count; i++)
        operands[i] = joined(dag, sources[i]);
    DagNode shape;
    dag_shape(&shape, DAG_MACHINE, TYPE_I64, operands, count);
    shape.opcode = opcode;
    shape.flags = flags & IR_CONTRACT;
    return dag_add(dag, &shape);
}

/* The packed product that the term is, if the IR allows fusing it; otherwise NULL. */
static const DagNode *fusable_product(Dag *dag, Floats term)
{
    const DagNode *pair = joined(dag, term);
    bool is_product = pair->op == DAG_MACHINE && pair->opcode == M_v_pk_mul_f32;
    return is_product && pair->flags & IR_CONTRACT ? pair : NULL;
}

static DagNode *add_sum(Dag *dag, const IrValue *sum, const Floats *terms)
{
    bool subtracts = sum->op == IR_FSUB;
    Floats signed_terms[] = {terms[0], subtracts ? negated(dag, terms[1]) : terms[1]};
    for (unsigned side = 0; side < 2 && sum->flags & IR_CONTRACT; side++) {
        const DagNode *product = fusable_product(dag, terms[side]);
        if (!product)
            continue;
        Floats left = parted(dag, product->operands[0]);
        Floats right = parted(dag, product->operands[1]);
        if (subtracts && side == 1)
            right = negated(dag, right);
        return add_instruction(dag, M_v_pk_fma_f32, 0, (Floats[]){left, right, signed_terms[1 - side]});
    }
    return add_instruction(dag, M_v_pk_add_f32, 0, signed_terms);
}

/* An element that is undefined, or made of constants alone, may fold away if it is left by itself. */
static bool may_fold(const Floats *sources, unsigned count)
{
    bool is_low_constant = true;
    bool is_high_constant = true;
    for (unsigned i = 0; i < count; i++) {
        if (sources[i].low->op == DAG_UNDEF || sources[i].high->op == DAG_UNDEF)
            return true;
        is_low_constant &= dag_is_constant(sources[i].low);
        is_high_constant &= dag_is_constant(sources[i].high);
    }
    return is_low_constant || is_high_constant;
}

static void build_two(Dag *dag, const IrValue *instruction, const Floats *sources, DagNode **results)
{
    Opcode opcode = packed_opcode(instruction);
    DagNode *pair = opcode == M_v_pk_add_f32 ? add_sum(dag, instruction, sources)
                                             : add_instruction(dag, opcode, instruction->flags, sources);
    Floats floats = parted(dag, pair);
    results[0] = floats.low;
    results[1] = floats.high;
}

uint32_t build_packed_floats(Builder *b, const IrValue *instruction, DagNode **elements)
{
    if (instruction->type->element->kind != IR_TYPE_FLOAT || !b->context->optimize ||
        !target_has_opcode(b->dag->target, packed_opcode(instruction)))
        return 0;
    DagNode **operands[3];
    for (unsigned i = 0; i < instruction->operand_count; i++)
        operands[i] = build_elements(b, instruction->operands[i]);

    uint32_t done = 0;
    for (; done + 2 <= instruction->type->count; done += 2) {
        Floats sources[3] = {0};
        for (unsigned i = 0; i < instruction->operand_count; i++)
            sources[i] = (Floats){operands[i][done], operands[i][done + 1]};
        if (may_fold(sources, instruction->operand_count))
            break;
        build_two(b->dag, instruction, sources, &elements[done]);
    }
    return done;
}

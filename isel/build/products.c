/* Dot products. Their intrinsics have flags among their arguments, which become bits of the instruction. */
#include "isel/build/intrinsics.h"

/* a . b + addend. `signs` holds DAG_SIGNED_A and DAG_SIGNED_B, and `clamps` is a constant. */
typedef struct {
    DagNode *a, *b;
    DagNode *addend;
    DagNode *clamps;
    uint32_t signs;
} Dot;

static DagNode *dot_product(Dag *dag, Opcode opcode, DagType type, Dot dot)
{
    DagNode shape = {.op = DAG_MACHINE,
                     .opcode = opcode,
                     .type = type,
                     .flags = dot.signs,
                     DAG_OPERANDS(dot.a, dot.b, dot.addend)};
    if (dot.clamps->immediate)
        shape.machine.modifiers = MODIFIER_CLAMP;
    return dag_add(dag, &shape);
}

DagNode *build_signed_dot(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    bool has_bytes = call->intrinsic == IR_amdgcn_sdot4;
    Opcode with_signs = has_bytes ? M_v_dot4_i32_iu8 : M_v_dot8_i32_iu4;
    Dot dot = {operands[0], operands[1], operands[2], operands[3]};
    if (!target_has_opcode(dag->target, with_signs))
        return dot_product(dag, has_bytes ? M_v_dot4_i32_i8 : M_v_dot8_i32_i4, type, dot);
    dot.signs = DAG_SIGNED_A | DAG_SIGNED_B;
    return dot_product(dag, with_signs, type, dot);
}

/* Each factor follows a flag that says whether it is signed. */
DagNode *build_mixed_dot(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    Opcode opcode = call->intrinsic == IR_amdgcn_sudot4 ? M_v_dot4_i32_iu8 : M_v_dot8_i32_iu4;
    Dot dot = {operands[1], operands[3], operands[4], operands[5]};
    if (operands[0]->immediate)
        dot.signs |= DAG_SIGNED_A;
    if (operands[2]->immediate)
        dot.signs |= DAG_SIGNED_B;
    return dot_product(dag, opcode, type, dot);
}

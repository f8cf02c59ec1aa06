/* Dot products and matrix products. Their intrinsics have flags among their arguments, which become bits of
 * the instruction. */
#include "isel/build/intrinsics.h"

#include "ir/wmma.h"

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

/* A flag before a factor says that it is signed. One after the addend asks for clamping if the instruction
 * can clamp, and otherwise for the high halves of the addend's and the result's registers. */
static void apply_matrix_flag(DagNode *shape)
{
    if (shape->count == 0)
        shape->flags |= DAG_SIGNED_A;
    else if (shape->count == 1)
        shape->flags |= DAG_SIGNED_B;
    else if (instruction_table[shape->opcode].effects & CLAMPS)
        shape->machine.modifiers = MODIFIER_CLAMP;
    else
        shape->flags |= DAG_HIGH_C;
}

DagNode **build_matrix_product(Builder *b, const IrValue *call, Opcode opcode)
{
    const Target *target = b->dag->target;
    DagNode *tiles[3];
    DagNode shape = {.op = DAG_MACHINE,
                     .opcode = opcode,
                     .type = dag_words_type(call->type->bits / 32),
                     .flags = DAG_VARIES,
                     .operands = tiles};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const IrValue *argument = call->operands[i];
        if (argument->type->kind == IR_TYPE_VECTOR)
            tiles[shape.count++] = build_tuple(b, argument);
        else if (argument->bits)
            apply_matrix_flag(&shape);
    }
    if (!target_has_opcode(target, opcode))
        BUILD_REFUSE(b, "%s has no WMMA instructions", target->processor->name);
    IrWmmaLayout layout = ir_wmma_layout(b->context, call);
    if (!layout.repeats_factors)
        BUILD_REFUSE(b, "these matrix types are for another processor than %s", target->processor->name);
    if (layout.wave_size != target->wave_size)
        BUILD_REFUSE(b, "this matrix type is for another wave size than %u", target->wave_size);
    return build_from_tuple(b, call->type, dag_add(b->dag, &shape));
}

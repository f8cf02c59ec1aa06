/* Float intrinsics that stand for a few of the hardware's instructions. */
#include "isel/build/wave_intrinsics.h"

#include <float.h>

/* v_rcp flushes a denormal result, so a huge divisor is scaled down first, and the quotient with it. */
DagNode *build_fast_division(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    (void)call;
    DagNode *size = OP(FABS, type, operands[1]);
    DagNode *is_huge = FCMP(IR_GREATER, type, size, REAL(type, 0x1p96));
    DagNode *scale = SELECT(type, is_huge, REAL(type, 0x1p-32), REAL(type, 1));
    DagNode *reciprocal = OP(HW_RCP, type, OP(FMUL, type, operands[1], scale));
    return OP(FMUL, type, scale, OP(FMUL, type, operands[0], reciprocal));
}

/* Only the first GCN processors had an instruction for it. */
DagNode *build_clamped_root(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    (void)call;
    double largest = type == TYPE_F32 ? FLT_MAX : DBL_MAX;
    DagNode *below_infinity = OP(HW_MIN, type, OP(HW_RSQ, type, operands[0]), REAL(type, largest));
    return OP(HW_MAX, type, below_infinity, REAL(type, -largest));
}

DagNode **build_flushing_multiply_add(Builder *b, const IrValue *call)
{
    return build_instruction_call(b, call, call->type->kind == IR_TYPE_HALF ? M_v_mad_f16 : M_v_mad_f32);
}

/* Calls of intrinsics that are one instruction. The arguments are the instruction's sources, in order, and
 * its row says what each must be:
 *
 *     llvm.amdgcn.perm(a, b, c)            =>   v_perm_b32 a, b, c
 *     llvm.amdgcn.s.sleep(8)               =>   s_sleep 8                   a field, which the number must
 * fit llvm.amdgcn.s.wqm(a)                 =>   s_wqm_b32 (readfirstlane a) the scalar unit reads no VGPR
 *
 * An argument beyond the sources goes to m0 if the instruction reads that, and otherwise asks for clamping:
 *
 *     llvm.amdgcn.s.sendmsg(1, a)          =>   m0 = readfirstlane a;  s_sendmsg 1
 *     llvm.amdgcn.udot8(a, b, c, true)     =>   v_dot8_u32_u4 a, b, c clamp */
#include "isel/build/wave_intrinsics.h"

/* The type of the one node that holds all of an instruction's result. */
static DagType result_type(const IrType *type)
{
    if (type->kind != IR_TYPE_VECTOR)
        return build_type(type);
    if (type->element->kind == IR_TYPE_HALF && type->count == 2)
        return TYPE_V2F16;
    return dag_words_type(type->bits / 32);
}

DagNode *build_scalar_argument(Builder *b, const IrValue *call, unsigned index)
{
    const char *reason =
        "This operand must be in an SGPR, and the first active lane's value is the one that counts.";
    DagType type = build_type(call->operands[index]->type);
    return dag_read_first_lane(b->dag, type, build_operand(b, call, index), reason);
}

DagNode *build_field_argument(Builder *b, const IrValue *call, unsigned index, unsigned bits)
{
    if (call->operands[index]->bits >> bits)
        BUILD_REFUSE(b, "argument %u of llvm.%s must fit in %u bits", index + 1,
                     ir_intrinsic_name(call->intrinsic), bits);
    return build_operand(b, call, index);
}

static DagNode *build_source(Builder *b, const IrValue *call, const InstructionInfo *info, unsigned index)
{
    const OperandInfo *operand = &info->operands[info->result_count + index];
    if (operand->accepts & ACCEPTS_FIELD)
        return build_field_argument(b, call, index, operand->slot == SLOT_IMMEDIATE ? 16 : 8);
    if (format_is_salu(info->format))
        return build_scalar_argument(b, call, index);
    if (call->operands[index]->type->kind == IR_TYPE_VECTOR)
        return build_tuple(b, call->operands[index]);
    return build_operand(b, call, index);
}

/* Legalization refuses an instruction that the processor lacks. */
DagNode **build_instruction_call(Builder *b, const IrValue *call, Opcode opcode)
{
    const InstructionInfo *info = &instruction_table[opcode];
    unsigned count = info->operand_count - info->result_count;
    DagNode **operands = build_nodes(b, count + 1);
    for (unsigned i = 0; i < count; i++)
        operands[i] = build_source(b, call, info, i);

    DagNode shape;
    dag_shape(&shape, DAG_MACHINE, result_type(call->type), operands, count);
    shape.opcode = opcode;
    if (info->effects & READS_M0)
        operands[shape.count++] = build_scalar_argument(b, call, count);
    else if (call->operand_count > count && call->operands[count]->bits)
        shape.machine.modifiers = MODIFIER_CLAMP;
    if (ir_intrinsic_properties(call->intrinsic) & IR_INTRINSIC_DIVERGENT)
        shape.flags = DAG_VARIES;

    DagNode *result = dag_add(b->dag, &shape);
    if (call->type->kind == IR_TYPE_VECTOR)
        return build_from_tuple(b, call->type, result);
    return build_single(b, result);
}

DagNode **build_sized_instruction_call(Builder *b, const IrValue *call, Opcode narrow, Opcode wide)
{
    return build_instruction_call(b, call, call->type->bits == 64 ? wide : narrow);
}

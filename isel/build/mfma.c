/* CDNA's matrix products, which target/mfma.h describes. Each call is one instruction:
 *
 *     llvm.amdgcn.mfma.f32.32x32x8f16(a, b, c, cbsz, abid, blgp)   =>   v_mfma_f32_32x32x8_f16 a, b, c
 *
 * All of its tuples are in VGPRs for now. The allocator moves some to AGPRs if it must (regalloc/agprs.c). */
#include "target/mfma.h"
#include "isel/build/cdna_intrinsics.h"
#include "target/legality.h"

enum { ARGUMENT_A, ARGUMENT_B, ARGUMENT_C, AFTER_MATRICES };

static unsigned field(Builder *b, const IrValue *call, unsigned index, unsigned bits)
{
    return (unsigned)build_field_argument(b, call, index, bits)->immediate;
}

/* One inline constant can stand for all of C. Most products start from zeros in that way. */
static DagNode *build_addend(Builder *b, const IrValue *call, Opcode opcode)
{
    const IrValue *addend = call->operands[ARGUMENT_C];
    DagNode **words = build_to_parts(b, addend->type, build_elements(b, addend));
    for (uint32_t i = 0; i < addend->type->bits / 32; i++)
        if (!dag_is_constant(words[i]) || words[i]->immediate != words[0]->immediate)
            return build_tuple(b, addend);
    DataKind data = instruction_table[opcode].operands[MFMA_C].data;
    uint64_t word = words[0]->immediate;
    bool is_inline = data == DATA_F64 ? word == 0 : target_is_inline((int32_t)word, data);
    return is_inline ? words[0] : build_tuple(b, addend);
}

/* Legalization refuses an instruction that the processor lacks. */
static DagNode **add_product(Builder *b, const IrValue *call, Opcode opcode, MfmaControl control,
                             DagNode **operands, unsigned count)
{
    DagNode shape;
    dag_shape(&shape, DAG_MACHINE, dag_words_type(call->type->bits / 32), operands, count);
    shape.opcode = opcode;
    shape.flags = DAG_VARIES;
    shape.machine.control = mfma_pack_control(control);
    return build_from_tuple(b, call->type, dag_add(b->dag, &shape));
}

DagNode **build_dense_product(Builder *b, const IrValue *call)
{
    enum { CBSZ = AFTER_MATRICES, ABID, BLGP };
    Opcode opcode = intrinsic_lowerings[call->intrinsic].opcode;
    MfmaControl control = {field(b, call, CBSZ, 3), field(b, call, ABID, 4), field(b, call, BLGP, 3)};
    DagNode *operands[3];
    operands[0] = build_tuple(b, call->operands[ARGUMENT_A]);
    operands[1] = build_tuple(b, call->operands[ARGUMENT_B]);
    operands[2] = build_addend(b, call, opcode);
    return add_product(b, call, opcode, control, operands, COUNT_OF(operands));
}

/* C is no source of the instruction. It is what the result's registers start with. */
DagNode **build_sparse_product(Builder *b, const IrValue *call)
{
    enum { INDICES = AFTER_MATRICES, CBSZ, ABID };
    MfmaControl control = {field(b, call, CBSZ, 3), field(b, call, ABID, 4)};
    DagNode *operands[4];
    operands[0] = build_tuple(b, call->operands[ARGUMENT_A]);
    operands[1] = build_tuple(b, call->operands[ARGUMENT_B]);
    operands[2] = build_operand(b, call, INDICES);
    operands[3] = build_tuple(b, call->operands[ARGUMENT_C]);
    Opcode opcode = intrinsic_lowerings[call->intrinsic].opcode;
    return add_product(b, call, opcode, control, operands, COUNT_OF(operands));
}

/* ---- Products of 8-, 6- and 4-bit floats ---- */

/* The first words of a factor: as many as its format needs. */
static DagNode *build_small_factor(Builder *b, const IrValue *call, unsigned index, const Instruction *sample)
{
    const IrValue *factor = call->operands[index];
    unsigned width = mfma_operand_width(sample, MFMA_A + index);
    if (factor->type->element->bits != 32 || factor->type->count < width)
        diag_fail(b->context, DIAG_INVALID, call->location,
                  "argument %u of llvm.%s needs %u i32s for its format", index + 1,
                  ir_intrinsic_name(call->intrinsic), width);
    return dag_from_words(b->dag, dag_words_type(width), build_elements(b, factor));
}

static bool is_literal_zero(const IrValue *value)
{
    return value->op == IR_CONSTANT && value->bits == 0;
}

/* As in llc, two scales that are both a literal 0 ask for no scaling. */
DagNode **build_scaled_product(Builder *b, const IrValue *call)
{
    enum { FORMAT_A = AFTER_MATRICES, FORMAT_B, BYTE_A, SCALE_A, BYTE_B, SCALE_B };
    Opcode opcode = intrinsic_lowerings[call->intrinsic].opcode;
    MfmaControl control = {.cbsz = field(b, call, FORMAT_A, 3), .blgp = field(b, call, FORMAT_B, 3)};
    if (control.cbsz >= MFMA_FORMAT_COUNT || control.blgp >= MFMA_FORMAT_COUNT)
        diag_fail(b->context, DIAG_INVALID, call->location, "a format of llvm.%s must be from 0 to %u",
                  ir_intrinsic_name(call->intrinsic), MFMA_FORMAT_COUNT - 1);
    Instruction sample = {opcode, .control = mfma_pack_control(control)};
    DagNode *operands[5];
    operands[0] = build_small_factor(b, call, ARGUMENT_A, &sample);
    operands[1] = build_small_factor(b, call, ARGUMENT_B, &sample);
    operands[2] = build_addend(b, call, opcode);
    if (is_literal_zero(call->operands[SCALE_A]) && is_literal_zero(call->operands[SCALE_B])) {
        bool is_large = opcode == M_v_mfma_scale_f32_32x32x64_f8f6f4;
        Opcode unscaled = is_large ? M_v_mfma_f32_32x32x64_f8f6f4 : M_v_mfma_f32_16x16x128_f8f6f4;
        return add_product(b, call, unscaled, control, operands, 3);
    }
    operands[3] = build_operand(b, call, SCALE_A);
    operands[4] = build_operand(b, call, SCALE_B);
    control.scale_bytes[0] = field(b, call, BYTE_A, 2);
    control.scale_bytes[1] = field(b, call, BYTE_B, 2);
    return add_product(b, call, opcode, control, operands, COUNT_OF(operands));
}

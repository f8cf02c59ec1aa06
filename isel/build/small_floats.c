/* Conversions of 8-, 6- and 4-bit floats, and those that round stochastically. Each is one instruction.
 *
 * Small floats lie several to a register, so a call ends with *selectors*: an i1 chooses a half of a register
 * and an i32 a byte. A conversion that writes only that part of its result also takes the old value of the
 * whole:
 *
 *     llvm.amdgcn.cvt.pk.fp8.f32(a, b, old, true)   =>   result = old;  v_cvt_pk_fp8_f32 a, b op_sel:[0,0,1]
 */
#include "isel/build/cdna_intrinsics.h"
#include "target/layout.h"

/* The selectors from argument `first` on, laid into those op_sel bits that the instruction has, from the
 * lowest. */
static uint32_t op_sel_bits(Builder *b, const IrValue *call, unsigned first, unsigned row_bits)
{
    uint32_t control = 0;
    for (unsigned i = first; i < call->operand_count; i++) {
        unsigned width = call->operands[i]->type->bits == 1 ? 1 : 2;
        uint64_t selector = build_field_argument(b, call, i, width)->immediate;
        control |= (uint32_t)selector << bits_trailing_zeros(row_bits);
        row_bits &= ~(uint32_t)(bits_low_mask(width) << bits_trailing_zeros(row_bits));
    }
    return control;
}

static DagNode *build_words(Builder *b, const IrValue *value)
{
    DagNode **words = build_to_parts(b, value->type, build_elements(b, value));
    return dag_from_words(b->dag, dag_words_type((value->type->bits + 31) / 32), words);
}

static DagNode conversion_shape(const IrValue *call, DagNode **operands, unsigned count)
{
    DagNode shape;
    dag_shape(&shape, DAG_MACHINE, dag_words_type(call->type->bits / 32), operands, count);
    shape.opcode = intrinsic_lowerings[call->intrinsic].opcode;
    return shape;
}

/* The old value, if the instruction takes one, is either the first argument or the one after the sources. */
static DagNode **convert(Builder *b, const IrValue *call, bool old_is_first)
{
    const InstructionInfo *info = &instruction_table[intrinsic_lowerings[call->intrinsic].opcode];
    bool takes_old = info->effects & READS_RESULT;
    unsigned first_source = takes_old && old_is_first ? 1 : 0;
    unsigned count = info->operand_count - 1U;
    DagNode *operands[MAX_ROW_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        operands[i] = build_words(b, call->operands[first_source + i]);
    if (takes_old) {
        operands[count] = build_words(b, call->operands[old_is_first ? 0 : count]);
        count++;
    }
    DagNode shape = conversion_shape(call, operands, count);
    shape.machine.control = op_sel_bits(b, call, count, info->op_sel);
    return build_from_tuple(b, call->type, dag_add(b->dag, &shape));
}

DagNode **build_small_float_conversion(Builder *b, const IrValue *call)
{
    return convert(b, call, true);
}

DagNode **build_float8_packing(Builder *b, const IrValue *call)
{
    return convert(b, call, false);
}

static Opcode form_with_op_sel(Opcode unpacking)
{
    switch (unpacking) {
    case M_v_cvt_f32_fp8: return M_v_cvt_f32_fp8_gfx12;
    case M_v_cvt_f32_bf8: return M_v_cvt_f32_bf8_gfx12;
    case M_v_cvt_pk_f32_fp8: return M_v_cvt_pk_f32_fp8_gfx12;
    case M_v_cvt_pk_f32_bf8: return M_v_cvt_pk_f32_bf8_gfx12;
    default: return M_none;
    }
}

/* On RDNA 4 a pair is an ordinary 16-bit source. One byte is chosen by op_sel, whose first bit picks the half
 * and whose second the byte in it. */
static DagNode **unpack_by_op_sel(Builder *b, const IrValue *call, Opcode opcode, unsigned part)
{
    Dag *dag = b->dag;
    DagNode *source = build_operand(b, call, 0);
    DagNode shape = conversion_shape(call, &source, 1);
    shape.opcode = opcode;
    if (call->type->kind == IR_TYPE_VECTOR)
        source = OP32(LSHR, source, WORD(16 * part));
    else
        shape.machine.control = part / 2 | part % 2 << 1;
    return build_from_tuple(b, call->type, dag_add(b->dag, &shape));
}

/* On CDNA these have no op_sel. They choose their byte or half by sub-dword addressing, and on gfx942 need
 * that form even for the lowest. */
DagNode **build_float8_unpacking(Builder *b, const IrValue *call)
{
    enum { SOURCE_PART_POSITION = 8, FIRST_HALF = 4 };
    unsigned part = (unsigned)build_field_argument(b, call, 1, 2)->immediate;
    Opcode with_op_sel = form_with_op_sel(intrinsic_lowerings[call->intrinsic].opcode);
    if (target_has_opcode(b->dag->target, with_op_sel))
        return unpack_by_op_sel(b, call, with_op_sel, part);
    if (call->type->kind == IR_TYPE_VECTOR)
        part += FIRST_HALF;
    DagNode *source = build_operand(b, call, 0);
    DagNode shape = conversion_shape(call, &source, 1);
    shape.detail = ENCODING_SDWA;
    shape.machine.control = SDWA_WHOLE_REGISTER | part << SOURCE_PART_POSITION;
    return build_from_tuple(b, call->type, dag_add(b->dag, &shape));
}

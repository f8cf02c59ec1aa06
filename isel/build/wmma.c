/* RDNA's matrix products, WMMA and its sparse form SWMMAC, and the loads that transpose their factors.
 * ir/wmma.c explains the arguments. Those that are flags become bits of the instruction. */
#include "ir/wmma.h"
#include "isel/build/wave_intrinsics.h"
#include "target/legality.h"

/* A row of ir/intrinsics/wmma.def names the instruction for factors that do not repeat. */
static Opcode for_repeated_factors(Opcode opcode)
{
    switch (opcode) {
    case M_v_wmma_f32_16x16x16_f16_gfx12: return M_v_wmma_f32_16x16x16_f16;
    case M_v_wmma_f32_16x16x16_bf16_gfx12: return M_v_wmma_f32_16x16x16_bf16;
    case M_v_wmma_f16_16x16x16_f16_gfx12: return M_v_wmma_f16_16x16x16_f16;
    case M_v_wmma_bf16_16x16x16_bf16_gfx12: return M_v_wmma_bf16_16x16x16_bf16;
    case M_v_wmma_i32_16x16x16_iu8_gfx12: return M_v_wmma_i32_16x16x16_iu8;
    case M_v_wmma_i32_16x16x16_iu4_gfx12: return M_v_wmma_i32_16x16x16_iu4;
    default: return M_none;
    }
}

static Opcode choose_opcode(const Builder *b, const IrValue *call, IrWmmaLayout layout, Opcode of_row)
{
    const Target *target = b->dag->target;
    const char *processor = target->processor->name;
    Opcode repeating = for_repeated_factors(of_row);
    Opcode opcode = layout.repeats_factors ? repeating : of_row;
    if (!target_has_opcode(target, of_row) && !target_has_opcode(target, repeating))
        BUILD_REFUSE(b, "%s has no WMMA instruction for llvm.%s", processor,
                     ir_intrinsic_name(call->intrinsic));
    if (!target_has_opcode(target, opcode))
        BUILD_REFUSE(b,
                     "these matrix types are for %s, and %s spreads a matrix over its lanes in another way",
                     layout.repeats_factors ? "RDNA 3" : "RDNA 4", processor);
    if (layout.wave_size != target->wave_size)
        BUILD_REFUSE(b, "this matrix type is for another wave size than %u", target->wave_size);
    if (layout.repeats_factors && layout.wave_size == 64)
        BUILD_REFUSE(b, "WMMA on %s in a wave of 64", processor);
    return opcode;
}

/* A flag before a factor says that it is signed. One after the addend asks for clamping if the instruction
 * can clamp, and otherwise for the high halves of the addend's and the result's registers. */
static void apply_flag(const Builder *b, IrWmmaLayout layout, DagNode *shape)
{
    if (shape->count == 0)
        shape->flags |= DAG_SIGNED_A;
    else if (shape->count == 1)
        shape->flags |= DAG_SIGNED_B;
    else if (instruction_table[shape->opcode].effects & CLAMPS)
        shape->machine.modifiers = MODIFIER_CLAMP;
    else if (layout.repeats_factors)
        shape->flags |= DAG_HIGH_C;
    else
        BUILD_REFUSE(
            b, "on %s 16-bit sums fill both halves of their registers, so the last argument must be false",
            b->dag->target->processor->name);
}

DagNode **build_matrix_product(Builder *b, const IrValue *call, Opcode of_row)
{
    enum { A, B, C, INDICES, MOST_OPERANDS };
    IrWmmaLayout layout = ir_wmma_layout(b->context, call);
    DagNode *operands[MOST_OPERANDS] = {0};
    DagNode shape = {.op = DAG_MACHINE,
                     .opcode = choose_opcode(b, call, layout, of_row),
                     .type = dag_words_type(call->type->bits / 32),
                     .flags = DAG_VARIES,
                     .operands = operands};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const IrValue *argument = call->operands[i];
        if (argument->type->kind == IR_TYPE_VECTOR)
            operands[shape.count++] = build_tuple(b, argument);
        else if (argument->type->bits > 1)
            operands[shape.count++] =
                dag_word(b->dag, build_type(argument->type), build_operand(b, call, i), 0);
        else if (argument->bits)
            apply_flag(b, layout, &shape);
    }
    /* A sparse product has the indices for its third source, and adds to what its result's registers hold. */
    if (shape.count > INDICES) {
        DagNode *addend = operands[C];
        operands[C] = operands[INDICES];
        operands[INDICES] = addend;
    }
    return build_from_tuple(b, call->type, dag_add(b->dag, &shape));
}

/* ---- Transposing loads ---- */

static DagNode **load_transposed(Builder *b, const IrValue *call, Opcode opcode, unsigned element_bits)
{
    enum { MATRIX_ELEMENTS = 16 * 16 };
    Dag *dag = b->dag;
    const Target *target = dag->target;
    unsigned bits = MATRIX_ELEMENTS * element_bits / target->wave_size;
    if (!target_has_opcode(target, opcode))
        BUILD_REFUSE(b, "%s has no transposing loads from global memory", target->processor->name);
    if (call->operands[0]->type->space != SPACE_GLOBAL)
        BUILD_REFUSE(b, "llvm.%s needs a global pointer", ir_intrinsic_name(call->intrinsic));
    if (call->type->bits != bits)
        BUILD_REFUSE(b, "in a wave of %u, llvm.%s gives each lane %u bits", target->wave_size,
                     ir_intrinsic_name(call->intrinsic), bits);

    DagNode *address = build_operand(b, call, 0);
    uint64_t offset = 0;
    if (dag_is_by_constant(address, DAG_ADD) &&
        target_offset_fits(target, FORMAT_GLOBAL, (int64_t)dag_right(address))) {
        offset = dag_right(address);
        address = address->operands[0];
    }
    DagNode *no_scalar_base = dag_undef(dag, TYPE_I64);
    DagNode *operands[] = {OP(FREEZE, TYPE_I64, address), no_scalar_base};
    DagNode shape = {.op = DAG_MACHINE,
                     .opcode = opcode,
                     .flags = DAG_VARIES,
                     .immediate = offset,
                     .operands = operands,
                     .count = COUNT_OF(operands)};
    DagNode **words = build_nodes(b, bits / 32);
    build_resource_load(dag, shape, bits / 32, words);
    return build_from_bits(b, call->type, words);
}

DagNode **build_transposing_global_load(Builder *b, const IrValue *call)
{
    if (call->intrinsic == IR_amdgcn_global_load_tr_b64)
        return load_transposed(b, call, M_global_load_tr_b64, 8);
    return load_transposed(b, call, M_global_load_tr_b128, 16);
}

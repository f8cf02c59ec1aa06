/* Calls of intrinsics. The last column of a row in ir/intrinsics.def says how its calls are lowered. This
 * file makes a table of that column, and builds the kinds that need no function of their own:
 *
 *     NODE(SMIN)                llvm.smin(a, b)             =>   smin a, b
 *     REDUCTION(ADD)            llvm.vector.reduce.add(v)   =>   add (add v0, v1), v2 */
#include "isel/build/intrinsics.h"
#include "isel/build/stack.h"

#include "isel/build/assembly.h"

#include "isel/build/cdna_intrinsics.h"
#include "isel/build/shader_intrinsics.h"
#include "isel/build/wave_intrinsics.h"

#define NODE(name) .kind = LOWERING_NODE, .op = DAG_##name
#define ELEMENTWISE(function) .kind = LOWERING_ELEMENTWISE, .element = (function)
#define PACKED(...) __VA_ARGS__, .is_packed = true
#define REDUCTION(name) .kind = LOWERING_REDUCTION, .op = DAG_##name
#define INSTRUCTION(mnemonic) .kind = LOWERING_INSTRUCTION, .opcode = M_##mnemonic
#define MATRIX(mnemonic) .kind = LOWERING_MATRIX, .opcode = M_##mnemonic
#define INPUT(name) .kind = LOWERING_INPUT, .input = INPUT_##name
#define FROM_INPUT(name, function) CUSTOM(function)
#define BUFFER(how, what) .kind = LOWERING_BUFFER, .addressing = BUFFER_##how, .data = BUFFER_##what
#define BUFFER_ATOMIC(how, operation)                                                                        \
    .kind = LOWERING_BUFFER_ATOMIC, .addressing = BUFFER_##how, .atomic = ATOMIC_##operation
#define CUSTOM(function) .kind = LOWERING_CUSTOM, .custom = (function)
#define BY(function, mnemonic) CUSTOM(function), .opcode = M_##mnemonic

const IntrinsicLowering intrinsic_lowerings[IR_INTRINSIC_COUNT] = {
#define INTRINSIC(id, name, properties, signature, ...) [IR_##id] = {__VA_ARGS__},
#include "ir/intrinsics.def"
#undef INTRINSIC
};

DagNode *build_call_node(Dag *dag, const IrValue *call, DagOp op, DagType type, DagNode **operands,
                         unsigned count)
{
    DagNode shape;
    dag_shape(&shape, op, type, operands, count);
    shape.flags = call->flags;
    return dag_add(dag, &shape);
}

DagNode *build_intrinsic_element(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    const IntrinsicLowering *lowering = &intrinsic_lowerings[call->intrinsic];
    if (lowering->kind == LOWERING_ELEMENTWISE)
        return lowering->element(dag, call, type, operands);
    return build_call_node(dag, call, lowering->op, type, operands, call->operand_count);
}

/* The elements are taken in order, because a sum of floats depends on it. */
static DagNode *build_reduction(Builder *b, const IrValue *call, DagOp op)
{
    const IrValue *vector = call->operands[call->operand_count - 1];
    DagNode **elements = build_elements(b, vector);
    /* The chain starts with the first argument if there are two, and otherwise with the first element. */
    DagNode *result = build_operand(b, call, 0);
    uint32_t first = call->operand_count == 2 ? 0 : 1;
    for (uint32_t i = first; i < vector->type->count; i++) {
        DagNode *operands[] = {result, elements[i]};
        result = build_call_node(b->dag, call, op, build_type(call->type), operands, 2);
    }
    return result;
}

DagNode *build_tuple(Builder *b, const IrValue *value)
{
    DagNode **parts = build_to_parts(b, value->type, build_elements(b, value));
    return dag_from_words(b->dag, dag_words_type(value->type->bits / 32), parts);
}

DagNode **build_from_tuple(Builder *b, const IrType *type, DagNode *tuple)
{
    unsigned count = type->bits / 32;
    DagNode **parts = build_nodes(b, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = dag_word(b->dag, dag_words_type(count), tuple, i);
    return build_from_parts(b, type, parts);
}

DagNode **build_intrinsic(Builder *b, const IrValue *call)
{
    const IntrinsicLowering *lowering = &intrinsic_lowerings[call->intrinsic];
    switch (lowering->kind) {
    case LOWERING_NODE:
    case LOWERING_ELEMENTWISE: return build_elementwise(b, call);
    case LOWERING_REDUCTION: return build_single(b, build_reduction(b, call, lowering->op));
    case LOWERING_INSTRUCTION: return build_instruction_call(b, call, lowering->opcode);
    case LOWERING_MATRIX: return build_matrix_product(b, call, lowering->opcode);
    case LOWERING_INPUT: return build_single(b, build_input(b, lowering->input));
    case LOWERING_BUFFER: return build_buffer_access(b, call, lowering);
    case LOWERING_BUFFER_ATOMIC: return build_buffer_atomic(b, call, lowering);
    case LOWERING_CUSTOM: return lowering->custom(b, call);
    case LOWERING_NONE: break;
    }
    diag_fail(b->context, DIAG_INTERNAL, call->location, "cannot select llvm.%s, whose row has no lowering",
              ir_intrinsic_name(call->intrinsic));
}

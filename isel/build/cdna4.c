/* The rows of ir/intrinsics/cdna4.def that are more than an instruction with the call's arguments. */
#include "isel/build/cdna_intrinsics.h"
#include "target/legality.h"

/* Legalization refuses an instruction that the processor lacks. */
static DagNode instruction_shape(const IrValue *call, DagType type, DagNode **operands, unsigned count)
{
    DagNode shape;
    dag_shape(&shape, DAG_MACHINE, type, operands, count);
    shape.opcode = intrinsic_lowerings[call->intrinsic].opcode;
    return shape;
}

DagNode **build_transposing_read(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    unsigned width = instruction_table[intrinsic_lowerings[call->intrinsic].opcode].operands[0].width;
    const IrType *type = call->type;
    if (type->bits != 32 * width || ir_type_scalar(type)->bits % 16)
        BUILD_REFUSE(b, "llvm.%s cannot give %s", ir_intrinsic_name(call->intrinsic),
                     ir_type_text(b->context, type));

    Access access = build_pointer_access(b, call->operands[0], 1);
    DagNode *address;
    int64_t offset = (int64_t)build_access_shape(dag, &access, DAG_LOAD, 0, 4 * width, &address).immediate;
    if (!target_offset_fits(dag->target, FORMAT_DS, offset)) {
        address = OP32(ADD, address, WORD(offset));
        offset = 0;
    }
    DagNode shape = instruction_shape(call, dag_words_type(width), &address, 1);
    shape.flags = DAG_VARIES;
    shape.immediate = (uint64_t)offset;
    DagNode *tuple = dag_add(dag, &shape);
    DagNode *words[DAG_MAX_WORDS];
    for (unsigned i = 0; i < width; i++)
        words[i] = dag_word(dag, shape.type, tuple, i);
    return build_from_bits(b, type, words);
}

/* The instruction has no sources. It exchanges lanes between its two results, which start as the arguments.
 */
DagNode **build_row_swap(Builder *b, const IrValue *call)
{
    enum { FIRST, SECOND, FETCHES_INACTIVE, ZERO_IF_INACTIVE };
    Dag *dag = b->dag;
    DagNode *operands[2];
    operands[0] = build_operand(b, call, FIRST);
    operands[1] = build_operand(b, call, SECOND);
    DagNode shape = instruction_shape(call, TYPE_I32, operands, COUNT_OF(operands));
    shape.flags = DAG_VARIES;
    if (call->operands[FETCHES_INACTIVE]->bits)
        shape.machine.modifiers |= MODIFIER_FETCH_INACTIVE;
    if (call->operands[ZERO_IF_INACTIVE]->bits)
        shape.machine.modifiers |= MODIFIER_BOUND_CTRL;
    DagNode **results = build_nodes(b, 2);
    results[0] = dag_add(dag, &shape);
    results[1] = OP32(FLAG, results[0]);
    return results;
}

/* The instruction on the first three arguments, each as a word. A narrow result is the low bits of its own.
 */
static DagNode **apply_to_words(Builder *b, const IrValue *call, uint32_t control)
{
    Dag *dag = b->dag;
    DagNode *words[3];
    for (unsigned i = 0; i < COUNT_OF(words); i++)
        words[i] = dag_word(dag, build_type(call->operands[i]->type), build_operand(b, call, i), 0);
    DagNode shape = instruction_shape(call, TYPE_I32, words, COUNT_OF(words));
    shape.machine.control = control;
    return build_single(b,
                        dag_resize(dag, DAG_TRUNC, build_type(call->type), TYPE_I32, dag_add(dag, &shape)));
}

/* Any function of three bits, given by its truth table. */
DagNode **build_truth_table(Builder *b, const IrValue *call)
{
    if (call->type->bits > 32)
        BUILD_REFUSE(b, "llvm.%s on more than 32 bits", ir_intrinsic_name(call->intrinsic));
    return apply_to_words(b, call, (uint32_t)build_field_argument(b, call, 3, 8)->immediate);
}

DagNode **build_shift_and_pack(Builder *b, const IrValue *call)
{
    return apply_to_words(b, call, 0);
}

/* The addend is what the result's register starts with. */
DagNode **build_accumulating_dot(Builder *b, const IrValue *call)
{
    if (call->operands[3]->bits)
        BUILD_REFUSE(b, "llvm.%s with clamping, which its instruction lacks",
                     ir_intrinsic_name(call->intrinsic));
    DagNode *operands[3];
    for (unsigned i = 0; i < COUNT_OF(operands); i++)
        operands[i] = build_tuple(b, call->operands[i]);
    DagNode shape = instruction_shape(call, TYPE_F32, operands, COUNT_OF(operands));
    return build_single(b, dag_add(b->dag, &shape));
}

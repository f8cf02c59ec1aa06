/* Instructions that compute a value and do nothing else: arithmetic, casts and compares.
 *
 * The DAG has no vectors, so an operation on vectors is scalarized: it becomes one node for each element.
 *
 *     %c = add <2 x i32> %a, %b     =>     c0 = add a0, b0
 *                                          c1 = add a1, b1
 *
 * The hardware can work on both halves of a register at once, so 16-bit elements are done in pairs where it
 * has such a packed instruction. Operations that only move elements about are in aggregates.c. */
#include "isel/build/intrinsics.h"
#include "isel/build/wide.h"

/* ---- One element ---- */

/* The node for each instruction that is simply one node. */
static const uint8_t node_of[IR_OPCODE_COUNT] = {
    [IR_ADD] = DAG_ADD,       [IR_SUB] = DAG_SUB,          [IR_MUL] = DAG_MUL,
    [IR_UDIV] = DAG_UDIV,     [IR_SDIV] = DAG_SDIV,        [IR_UREM] = DAG_UREM,
    [IR_SREM] = DAG_SREM,     [IR_SHL] = DAG_SHL,          [IR_LSHR] = DAG_LSHR,
    [IR_ASHR] = DAG_ASHR,     [IR_AND] = DAG_AND,          [IR_OR] = DAG_OR,
    [IR_XOR] = DAG_XOR,       [IR_FADD] = DAG_FADD,        [IR_FMUL] = DAG_FMUL,
    [IR_FDIV] = DAG_FDIV,     [IR_FPTRUNC] = DAG_FCONVERT, [IR_FPEXT] = DAG_FCONVERT,
    [IR_FPTOUI] = DAG_FPTOUI, [IR_FPTOSI] = DAG_FPTOSI,    [IR_UITOFP] = DAG_UITOFP,
    [IR_SITOFP] = DAG_SITOFP, [IR_SEXT] = DAG_SEXT,
};

/* The node keeps the instruction's flags, such as nsw, because they allow some folds. */
static DagNode *build_binary(Dag *dag, const IrValue *instruction, DagOp op, DagType type, DagNode *left,
                             DagNode *right)
{
    DagNode *operands[] = {left, right};
    DagNode shape;
    dag_shape(&shape, op, type, operands, 2);
    shape.flags = instruction->flags;
    return dag_add(dag, &shape);
}

/* In the IR a shift's count has the type of the value. In the DAG it is an i32, or a pair for a
 * packed shift. */
static DagNode *build_shift(Dag *dag, const IrValue *shift, DagType type, DagNode *value, DagNode *count)
{
    if (!dag_is_packed(type))
        count = dag_resize(dag, DAG_ZEXT, TYPE_I32, type, count);
    return build_binary(dag, shift, node_of[shift->op], type, value, count);
}

static DagNode *build_zero_extension(Dag *dag, const IrValue *cast, DagType to, DagType from, DagNode *value)
{
    DagNode shape;
    dag_shape(&shape, DAG_ZEXT, to, &value, 1);
    shape.source = from;
    /* The flag nneg promises that the value is not negative. If that is known anyway it is left out, so that
     * the node can be shared with an extension that lacks the flag. */
    if (!dag_is_nonnegative(value, from))
        shape.flags = cast->flags & IR_NNEG;
    return dag_add(dag, &shape);
}

static DagNode *build_cast(Builder *b, const IrValue *cast, DagType to, DagNode *value)
{
    Dag *dag = b->dag;
    const IrType *source = ir_type_scalar(cast->operands[0]->type);
    DagType from = build_type(source);
    switch (cast->op) {
    case IR_ADDRSPACECAST:
        return build_address_cast(b, ir_type_scalar(cast->type)->space, source->space, value);
    case IR_ZEXT: return build_zero_extension(dag, cast, to, from, value);
    case IR_TRUNC:
    case IR_PTRTOINT: /* in the DAG a pointer is an integer */
    case IR_INTTOPTR: return dag_resize(dag, DAG_ZEXT, to, from, value);
    default: return DAG_MAKE(node_of[cast->op], to, from, 0, value);
    }
}

/* A float compare's predicate is the set of relations for which it is true. If the flag nnan rules out NaNs,
 * the operands are never unordered, so that relation can go. */
static unsigned float_relations(const IrValue *compare)
{
    enum { ALWAYS_TRUE = IR_LESS | IR_EQUAL | IR_GREATER | IR_UNORDERED };
    unsigned relations = compare->detail;
    if (compare->flags & IR_NNAN && relations != ALWAYS_TRUE)
        relations &= ~(unsigned)IR_UNORDERED;
    return relations;
}

/* One element of the result, or one packed pair, from the matching elements of the operands. */
static DagNode *build_element(Builder *b, const IrValue *instruction, DagType type, DagNode **operands)
{
    Dag *dag = b->dag;
    const IrType *source = instruction->operands[0]->type;
    switch (instruction->op) {
    case IR_INTRINSIC: return build_intrinsic_element(dag, instruction, type, operands);
    case IR_GETELEMENTPTR: return build_element_address(b, instruction, operands);
    case IR_ICMP: return ICMP(instruction->detail, build_type(source), operands[0], operands[1]);
    case IR_FCMP: return FCMP(float_relations(instruction), build_type(source), operands[0], operands[1]);
    case IR_SELECT: return SELECT(type, operands[0], operands[1], operands[2]);
    case IR_FNEG: return OP(FNEG, type, operands[0]);
    case IR_FSUB: /* a - b is a + -b, and the hardware negates a source for free */
        return build_binary(dag, instruction, DAG_FADD, type, operands[0], OP(FNEG, type, operands[1]));
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return build_shift(dag, instruction, type, operands[0], operands[1]);
    default: break;
    }
    if (ir_is_cast(instruction->op))
        return build_cast(b, instruction, type, operands[0]);
    return build_binary(dag, instruction, node_of[instruction->op], type, operands[0], operands[1]);
}

/* ---- All elements ---- */

/* The packed type for two of those 16-bit elements. There is none for bfloats. */
static DagType packed_type(const IrType *element)
{
    if (element->kind == IR_TYPE_INTEGER)
        return TYPE_V2I16;
    return element->kind == IR_TYPE_HALF ? TYPE_V2F16 : TYPE_NONE;
}

static bool has_packed_form(const Target *target, const IrValue *call)
{
    if (call->intrinsic == IR_minimum || call->intrinsic == IR_maximum)
        return target_has_opcode(target, M_v_pk_minimum_f16);
    return intrinsic_lowerings[call->intrinsic].is_packed;
}

/* The type in which two elements of this vector operation can be done at once, or TYPE_NONE. */
static DagType pair_type(const Target *target, const IrValue *instruction)
{
    const IrType *element = instruction->type->element;
    if (element->bits != 16)
        return TYPE_NONE;
    switch (instruction->op) {
    case IR_AND: /* these treat all bits alike, so an ordinary word will do */
    case IR_OR:
    case IR_XOR: return TYPE_I32;
    case IR_SELECT: /* so does a select, if both halves have the same condition */
        return instruction->operands[0]->type->kind == IR_TYPE_VECTOR ? TYPE_NONE : TYPE_I32;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FNEG: return packed_type(element);
    case IR_INTRINSIC: return has_packed_form(target, instruction) ? packed_type(element) : TYPE_NONE;
    default: return TYPE_NONE;
    }
}

/* An operand of a vector operation. It may itself be a scalar, such as a select's condition. */
typedef struct {
    bool is_vector;
    DagNode **elements;
    DagNode **pairs; /* its elements two by two, if the operation is packed */
} VectorOperand;

/* What the operand gives to element `index`, or to the pair that starts there. A scalar serves them all. */
static DagNode *operand_at(const VectorOperand *operand, uint32_t index, bool is_pair)
{
    if (!operand->is_vector)
        return operand->elements[0];
    return is_pair ? operand->pairs[index / 2] : operand->elements[index];
}

static DagNode **scalarize(Builder *b, const IrValue *instruction)
{
    Dag *dag = b->dag;
    DagType type = build_type(instruction->type);
    DagType pairs = pair_type(b->dag->target, instruction);
    uint32_t count = instruction->operand_count;

    VectorOperand *sources = ARENA_UNCLEARED(dag->arena, VectorOperand, count);
    for (uint32_t k = 0; k < count; k++) {
        const IrValue *operand = instruction->operands[k];
        sources[k] = (VectorOperand){operand->type->kind == IR_TYPE_VECTOR, build_elements(b, operand)};
        if (pairs != TYPE_NONE && sources[k].is_vector)
            sources[k].pairs = build_to_parts(b, operand->type, sources[k].elements);
    }

    uint32_t length = instruction->type->count;
    DagNode **elements = build_nodes(b, length);
    DagNode **operands = build_nodes(b, count);
    uint32_t done = build_packed_floats(b, instruction, elements);
    while (done < length) {
        bool is_pair = pairs != TYPE_NONE && length - done >= 2;
        for (uint32_t k = 0; k < count; k++)
            operands[k] = operand_at(&sources[k], done, is_pair);
        if (is_pair) {
            DagNode *pair = build_element(b, instruction, pairs, operands);
            elements[done++] = dag_extract_field(dag, &pair, 0, type);
            elements[done++] = dag_extract_field(dag, &pair, 16, type);
        } else {
            elements[done++] = build_element(b, instruction, type, operands);
        }
    }
    return elements;
}

DagNode **build_elementwise(Builder *b, const IrValue *instruction)
{
    if (instruction->type->is_wide)
        return build_wide_operation(b, instruction);
    if (instruction->type->kind == IR_TYPE_VECTOR)
        return scalarize(b, instruction);
    DagNode **operands = build_nodes(b, instruction->operand_count);
    for (uint32_t k = 0; k < instruction->operand_count; k++)
        operands[k] = build_operand(b, instruction, k);
    return build_single(b, build_element(b, instruction, build_type(instruction->type), operands));
}

/* ---- Any operation ---- */

/* A node is only bits, so a bitcast has nothing to do unless it changes the number of elements. */
static DagNode **build_bitcast(Builder *b, const IrValue *cast)
{
    const IrValue *source = cast->operands[0];
    DagNode **elements = build_elements(b, source);
    if (source->type->scalar_count == cast->type->scalar_count)
        return elements;
    DagNode **words = build_to_bits(b, source->type, elements);
    return build_from_bits(b, cast->type, words);
}

/* Only a waterfall loop writes such a compare: one i1 for two whole values, which need not be integers. */
static bool compares_whole_values(const IrValue *compare)
{
    IrTypeKind source = compare->operands[0]->type->kind;
    return compare->type->kind == IR_TYPE_INTEGER && source != IR_TYPE_INTEGER && source != IR_TYPE_POINTER;
}

DagNode **build_operation(Builder *b, const IrValue *instruction)
{
    if (ir_involves_wide(instruction))
        return build_wide_operation(b, instruction);
    switch (instruction->op) {
    case IR_BITCAST: return build_bitcast(b, instruction);
    case IR_FREEZE: return build_freeze(b, instruction);
    case IR_EXTRACTELEMENT: return build_extract_element(b, instruction);
    case IR_INSERTELEMENT: return build_insert_element(b, instruction);
    case IR_SHUFFLEVECTOR: return build_shuffle(b, instruction);
    case IR_EXTRACTVALUE: return build_extract_value(b, instruction);
    case IR_INSERTVALUE: return build_insert_value(b, instruction);
    case IR_SELECT:
        if (ir_type_is_aggregate(instruction->type))
            return build_aggregate_select(b, instruction);
        return build_elementwise(b, instruction);
    case IR_ICMP:
        if (compares_whole_values(instruction))
            return build_single(b, build_all_equal(b, instruction));
        return build_elementwise(b, instruction);
    default: return build_elementwise(b, instruction);
    }
}

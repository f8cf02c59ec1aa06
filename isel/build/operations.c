/* Instructions without effects: arithmetic, casts, compares, and moving scalar elements about. */
#include "isel/build/builder.h"

static DagNode *build_cast(Builder *b, const IrValue *cast, DagType to, DagNode *value)
{
    static const uint8_t conversions[] = {
        [IR_FPTRUNC] = DAG_FCONVERT, [IR_FPEXT] = DAG_FCONVERT, [IR_FPTOUI] = DAG_FPTOUI,
        [IR_FPTOSI] = DAG_FPTOSI,    [IR_UITOFP] = DAG_UITOFP,  [IR_SITOFP] = DAG_SITOFP};
    Dag *dag = b->dag;
    const IrType *source = ir_type_scalar(cast->operands[0]->type);
    DagType from = build_type(source);
    switch (cast->op) {
    case IR_ADDRSPACECAST:
        return build_address_cast(b, ir_type_scalar(cast->type)->space, source->space, value);
    case IR_SEXT: return CONVERT(SEXT, to, from, value);
    case IR_ZEXT:
        return dag_add(dag, &(DagNode){.op = DAG_ZEXT,
                                       .type = to,
                                       .source = from,
                                       .flags = dag_is_nonnegative(value, from) ? 0 : cast->flags & IR_NNEG,
                                       DAG_OPERANDS(value)});
    case IR_TRUNC:
    case IR_PTRTOINT:
    case IR_INTTOPTR: return dag_resize(dag, DAG_ZEXT, to, from, value);
    default: return DAG_MAKE(conversions[cast->op], to, from, 0, value);
    }
}

/* Without NaNs an unordered predicate is its ordered twin. */
static unsigned float_relations(const IrValue *compare)
{
    return compare->flags & IR_NNAN && compare->detail != 15 ? compare->detail & ~(unsigned)IR_UNORDERED
                                                             : compare->detail;
}

static DagNode *build_element(Builder *b, const IrValue *value, DagType type, DagNode **operands)
{
    static const uint8_t binary[] = {
        [IR_ADD] = DAG_ADD,   [IR_SUB] = DAG_SUB,   [IR_MUL] = DAG_MUL,   [IR_UDIV] = DAG_UDIV,
        [IR_SDIV] = DAG_SDIV, [IR_UREM] = DAG_UREM, [IR_SREM] = DAG_SREM, [IR_SHL] = DAG_SHL,
        [IR_LSHR] = DAG_LSHR, [IR_ASHR] = DAG_ASHR, [IR_AND] = DAG_AND,   [IR_OR] = DAG_OR,
        [IR_XOR] = DAG_XOR,   [IR_FADD] = DAG_FADD, [IR_FSUB] = DAG_FADD, [IR_FMUL] = DAG_FMUL,
        [IR_FDIV] = DAG_FDIV,
    };
    Dag *dag = b->dag;
    DagType source = build_type(value->operands[0]->type);
    switch (value->op) {
    case IR_INTRINSIC: return build_elementwise_intrinsic(b, value, type, operands);
    case IR_GETELEMENTPTR: return build_element_address(b, value, operands);
    case IR_FNEG: return OP(FNEG, type, operands[0]);
    case IR_ICMP: return ICMP(value->detail, source, operands[0], operands[1]);
    case IR_FCMP: return FCMP(float_relations(value), source, operands[0], operands[1]);
    case IR_SELECT: return SELECT(type, operands[0], operands[1], operands[2]);
    case IR_FSUB: operands[1] = OP(FNEG, type, operands[1]); break;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        if (!dag_is_packed(type))
            operands[1] = dag_resize(dag, DAG_ZEXT, TYPE_I32, type, operands[1]);
        break;
    default:
        if (value->op >= IR_TRUNC)
            return build_cast(b, value, type, operands[0]);
    }
    DagNode shape;
    dag_shape(&shape, binary[value->op], type, operands, 2)->flags = value->flags;
    return dag_add(dag, &shape);
}

/* The type in which two 16-bit elements can be done at once, or TYPE_NONE. */
static DagType pair_type(const IrValue *value)
{
    if (value->type->kind != IR_TYPE_VECTOR || value->type->element->bits != 16)
        return TYPE_NONE;
    DagType halves = value->type->element->kind == IR_TYPE_HALF ? TYPE_V2F16 : TYPE_NONE;
    switch (value->op) {
    case IR_AND:
    case IR_OR:
    case IR_XOR: return TYPE_I32;
    case IR_SELECT: return value->operands[0]->type->kind == IR_TYPE_VECTOR ? TYPE_NONE : TYPE_I32;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return TYPE_V2I16;
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FNEG: return halves;
    case IR_INTRINSIC: break;
    default: return TYPE_NONE;
    }
    IrIntrinsic intrinsic = value->intrinsic;
    if ((intrinsic >= IR_abs && intrinsic <= IR_umax) ||
        (intrinsic >= IR_sadd_sat && intrinsic <= IR_usub_sat))
        return TYPE_V2I16;
    return intrinsic <= IR_maxnum && intrinsic != IR_copysign ? halves : TYPE_NONE;
}

/* A scalar operand of a vector operation serves every element. */
static DagNode **build_elementwise(Builder *b, const IrValue *value)
{
    Dag *dag = b->dag;
    uint32_t count = value->operand_count, length = (uint32_t)value->type->scalar_count;
    DagNode **elements = build_nodes(b, length + count), **operands = elements + length;
    DagType type = build_type(value->type), pairs = pair_type(value);
    if (value->type->kind != IR_TYPE_VECTOR) {
        for (uint32_t k = 0; k < count; k++)
            operands[k] = build_operand(b, value, k);
        elements[0] = build_element(b, value, type, operands);
        return elements;
    }
    DagNode ***sources = ARENA_UNCLEARED(dag->arena, DagNode **, 2 * count), ***words = sources + count;
    for (uint32_t k = 0; k < count; k++) {
        sources[k] = build_elements(b, value->operands[k]);
        if (pairs && value->operands[k]->type->kind == IR_TYPE_VECTOR)
            words[k] = build_to_parts(b, value->operands[k]->type, sources[k]);
    }
    for (uint32_t i = 0; i < length; i++) {
        bool paired = pairs && i + 1 < length;
        for (uint32_t k = 0; k < count; k++)
            operands[k] = value->operands[k]->type->kind != IR_TYPE_VECTOR ? sources[k][0]
                          : paired                                         ? words[k][i / 2]
                                                                           : sources[k][i];
        DagNode *result = build_element(b, value, paired ? pairs : type, operands);
        elements[i] = paired ? dag_extract_field(dag, &result, 0, type) : result;
        if (paired)
            elements[++i] = dag_extract_field(dag, &result, 16, type);
    }
    return elements;
}

/* ---- Whole values ---- */

static DagNode **copy_elements(Builder *b, const IrValue *value)
{
    size_t count = value->type->scalar_count;
    return memcpy(build_nodes(b, count), build_elements(b, value), count * sizeof(DagNode *));
}

/* Waterfall loops compare whole descriptors and arguments. */
static DagNode *all_equal(Builder *b, const IrValue *compare)
{
    Dag *dag = b->dag;
    DagNode **left = build_elements(b, compare->operands[0]),
            **right = build_elements(b, compare->operands[1]);
    DagNode *equal = INT(TYPE_I1, 1);
    MemberArray members = build_members(b, compare->operands[0]->type);
    ARRAY_EACH (i, members)
        for (uint64_t k = 0; k < members.items[i].type->scalar_count; k++)
            equal = OP(AND, TYPE_I1, equal,
                       ICMP(IR_EQ, (DagType)ir_type_scalar(members.items[i].type)->bits, *left++, *right++));
    return equal;
}

/* A select between aggregates if there is a condition, and otherwise a freeze. */
static DagNode **build_select_or_freeze(Builder *b, const IrValue *value, DagNode *condition)
{
    Dag *dag = b->dag;
    DagNode **elements = copy_elements(b, value->operands[condition != NULL]), **element = elements;
    DagNode **others = build_elements(b, value->operands[value->operand_count - 1]);
    MemberArray members = build_members(b, value->type);
    ARRAY_EACH (i, members) {
        DagType type = (DagType)ir_type_scalar(members.items[i].type)->bits;
        for (uint64_t k = 0; k < members.items[i].type->scalar_count; k++, element++, others++)
            *element = condition ? SELECT(type, condition, *element, *others) : OP(FREEZE, type, *element);
    }
    return elements;
}

/* Registers cannot be indexed, so a variable index is compared with each place. */
static DagNode **build_element_access(Builder *b, const IrValue *value)
{
    Dag *dag = b->dag;
    bool inserts = value->op == IR_INSERTELEMENT;
    const IrValue *vector = value->operands[0];
    DagType type = build_type(vector->type);
    DagNode **elements = inserts ? copy_elements(b, vector) : build_elements(b, vector);
    const IrValue *place = value->operands[1 + inserts];
    if (place->op == IR_CONSTANT && place->bits < vector->type->count) {
        if (inserts)
            elements[place->bits] = build_operand(b, value, 1);
        return inserts ? elements : elements + place->bits;
    }
    DagNode *index =
        dag_resize(dag, DAG_ZEXT, TYPE_I32, build_type(place->type), build_elements(b, place)[0]);
    DagNode *element = inserts ? build_operand(b, value, 1) : dag_undef(dag, type);
    for (uint64_t i = 0; i < vector->type->count && i <= index->known.max; i++) {
        DagNode *here = ICMP(IR_EQ, TYPE_I32, index, WORD(i));
        if (inserts)
            elements[i] = SELECT(type, here, element, elements[i]);
        else
            element = SELECT(type, here, elements[i], element);
    }
    return inserts ? elements : build_single(b, element);
}

static DagNode **build_shuffle(Builder *b, const IrValue *shuffle)
{
    DagNode **first = build_elements(b, shuffle->operands[0]),
            **second = build_elements(b, shuffle->operands[1]);
    DagNode **elements = build_nodes(b, shuffle->indices.count);
    uint32_t length = shuffle->operands[0]->type->count;
    ARRAY_EACH (i, shuffle->indices) {
        uint32_t index = shuffle->indices.items[i];
        elements[i] = index == IR_POISON_INDEX ? dag_undef(b->dag, build_type(shuffle->type))
                      : index < length         ? first[index]
                                               : second[index - length];
    }
    return elements;
}

static uint64_t first_element(const IrValue *access)
{
    uint64_t element = 0;
    const IrType *type = access->operands[0]->type;
    ARRAY_EACH (i, access->indices) {
        uint32_t index = access->indices.items[i];
        for (uint32_t field = 0; type->kind == IR_TYPE_STRUCT && field < index; field++)
            element += type->fields[field]->scalar_count;
        if (type->kind != IR_TYPE_STRUCT)
            element += index * type->element->scalar_count;
        type = ir_type_member(type, index);
    }
    return element;
}

DagNode **build_operation(Builder *b, const IrValue *value)
{
    const IrValue *first = value->operands[0];
    switch (value->op) {
    case IR_BITCAST:
        if (first->type->scalar_count == value->type->scalar_count)
            return build_elements(b, first);
        return build_from_bits(b, value->type, build_to_bits(b, first->type, build_elements(b, first)));
    case IR_FREEZE: return build_select_or_freeze(b, value, NULL);
    case IR_EXTRACTELEMENT:
    case IR_INSERTELEMENT: return build_element_access(b, value);
    case IR_SHUFFLEVECTOR: return build_shuffle(b, value);
    case IR_EXTRACTVALUE: return build_elements(b, first) + first_element(value);
    case IR_INSERTVALUE: {
        DagNode **elements = copy_elements(b, first);
        memcpy(elements + first_element(value), build_elements(b, value->operands[1]),
               value->operands[1]->type->scalar_count * sizeof(DagNode *));
        return elements;
    }
    case IR_SELECT:
        if (ir_type_is_aggregate(value->type))
            return build_select_or_freeze(b, value, build_operand(b, value, 0));
        break;
    case IR_ICMP:
        if (value->type->kind == IR_TYPE_INTEGER && first->type->kind != IR_TYPE_INTEGER &&
            first->type->kind != IR_TYPE_POINTER)
            return build_single(b, all_equal(b, value));
        break;
    default: break;
    }
    return build_elementwise(b, value);
}

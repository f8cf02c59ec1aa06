/* Instructions on wide integers, and on vectors of them. Each element is taken as its words:
 *
 *     %c = xor i160 %a, %b          =>     c0 = xor a0, b0   ...   c4 = xor a4, b4
 *     %d = trunc i160 %c to i64     =>     d = pair c0, c1
 *
 * Needs:  no operation that lower/wide.c rewrites. */
#include "isel/build/wide.h"

#include "ir/spelling.h"

/* ---- Elements ---- */

/* How many nodes each element has. It is 1 unless they are wide. */
static unsigned stride_of(const IrType *type)
{
    return (unsigned)ir_type_scalar(type)->scalar_count;
}

static uint32_t length_of(const IrType *type)
{
    return type->kind == IR_TYPE_VECTOR ? type->count : 1;
}

/* Element `index` of an integer or pointer of any width. A scalar serves for every element. */
static Words words_of(Builder *b, const IrType *type, DagNode **elements, uint32_t index)
{
    unsigned bits = ir_type_scalar(type)->bits;
    if (type->kind == IR_TYPE_VECTOR)
        elements += index * stride_of(type);
    if (!type->is_wide)
        elements = build_to_parts(b, ir_type_scalar(type), elements);
    return (Words){elements, (bits + 31) / 32, bits};
}

static void set_element(Builder *b, const IrType *type, DagNode **elements, uint32_t index, Words value)
{
    if (type->is_wide)
        memcpy(elements + index * value.count, value.at, value.count * sizeof(DagNode *));
    else
        elements[index] = dag_from_words(b->dag, build_type(type), value.at);
}

DagNode **build_wide_literal(Builder *b, const IrValue *literal)
{
    Dag *dag = b->dag;
    DagNode **words = build_nodes(b, literal->type->scalar_count);
    for (uint64_t i = 0; i < literal->type->scalar_count; i++)
        words[i] = WORD(ir_literal_word(literal, i));
    return words;
}

/* ---- In memory, where a vector's elements are packed bit to bit ---- */

/* Word `index` of the whole value, as a field that has no node yet. */
static DagField field_of(const IrType *type, uint64_t index)
{
    uint64_t bits = ir_type_scalar(type)->bits;
    uint64_t element = index / stride_of(type);
    uint64_t offset = 32 * (index % stride_of(type));
    return (DagField){.type = (DagType)MIN(32, bits - offset), .position = element * bits + offset};
}

DagNode **build_wide_to_bits(Builder *b, const IrType *type, DagNode *const *elements)
{
    Dag *dag = b->dag;
    size_t count = type->scalar_count;
    DagField *fields = ARENA_UNCLEARED(dag->arena, DagField, count + 1);
    for (size_t i = 0; i < count; i++) {
        fields[i] = field_of(type, i);
        fields[i].value = dag_from_words(dag, fields[i].type, elements + i);
    }
    DagType zeros = (DagType)(8 * type->store_size - type->bits);
    if (zeros)
        fields[count++] = (DagField){INT(zeros, 0), zeros, type->bits};
    return dag_pack_fields(dag, fields, count, (type->bits + 31) / 32);
}

DagNode **build_wide_from_bits(Builder *b, const IrType *type, DagNode *const *words)
{
    DagNode **elements = build_nodes(b, type->scalar_count);
    for (size_t i = 0; i < type->scalar_count; i++) {
        DagField field = field_of(type, i);
        field.value = dag_extract_field(b->dag, words, field.position, field.type);
        elements[i] = dag_word(b->dag, field.type, field.value, 0);
    }
    return elements;
}

/* ---- Operations that go element by element ---- */

/* Only a constant expression can get here, since no pass rewrites those. */
static _Noreturn void refuse(Builder *b, const IrValue *operation)
{
    if (!ir_is_constant(operation))
        diag_fail(b->context, DIAG_INTERNAL, operation->location, "cannot select this wide operation");
    BUILD_REFUSE(b, "the constant expression '%s' on an integer of more than 128 bits",
                 ir_opcode_words[operation->op]);
}

static Words from_word(Builder *b, DagNode *word, unsigned bits)
{
    return words_resize(b->dag, DAG_ZEXT, (Words){build_single(b, word), 1, 32}, bits);
}

static Words build_call_element(Builder *b, const IrValue *call, Words value)
{
    Dag *dag = b->dag;
    switch (call->intrinsic) {
    case IR_ctlz: return from_word(b, words_leading_zeros(dag, value), value.bits);
    case IR_cttz: return from_word(b, words_trailing_zeros(dag, value), value.bits);
    case IR_ctpop: return from_word(b, words_population(dag, value), value.bits);
    case IR_bitreverse: return words_reverse(dag, DAG_BITREVERSE, value);
    case IR_bswap: return words_reverse(dag, DAG_BSWAP, value);
    default: refuse(b, call);
    }
}

/* A shift's count is less than the width, so its first word says all. */
static Words build_element(Builder *b, const IrValue *instruction, const Words *in)
{
    Dag *dag = b->dag;
    unsigned bits = ir_type_scalar(instruction->type)->bits;
    switch (instruction->op) {
    case IR_ADD: return words_sum(dag, DAG_ADD, in[0], in[1]);
    case IR_SUB: return words_sum(dag, DAG_SUB, in[0], in[1]);
    case IR_MUL: return words_multiply(dag, in[0], in[1]);
    case IR_AND: return words_bitwise(dag, DAG_AND, in[0], in[1]);
    case IR_OR: return words_bitwise(dag, DAG_OR, in[0], in[1]);
    case IR_XOR: return words_bitwise(dag, DAG_XOR, in[0], in[1]);
    case IR_SHL: return words_shift_left(dag, in[0], in[1].at[0]);
    case IR_LSHR: return words_shift_right(dag, DAG_ZEXT, in[0], in[1].at[0]);
    case IR_ASHR: return words_shift_right(dag, DAG_SEXT, in[0], in[1].at[0]);
    case IR_SEXT: return words_resize(dag, DAG_SEXT, in[0], bits);
    case IR_ZEXT:
    case IR_TRUNC:
    case IR_PTRTOINT:
    case IR_INTTOPTR: return words_resize(dag, DAG_ZEXT, in[0], bits);
    case IR_SELECT: return words_select(dag, dag_from_words(dag, TYPE_I1, in[0].at), in[1], in[2]);
    case IR_INTRINSIC: return build_call_element(b, instruction, in[0]);
    default: refuse(b, instruction);
    }
}

static DagNode **build_each_element(Builder *b, const IrValue *instruction)
{
    enum { MAX_OPERANDS = 3 };
    uint32_t count = instruction->operand_count;
    if (count > MAX_OPERANDS)
        refuse(b, instruction);
    DagNode **operands[MAX_OPERANDS];
    for (uint32_t k = 0; k < count; k++)
        operands[k] = build_elements(b, instruction->operands[k]);

    const IrType *type = instruction->type;
    DagNode **elements = build_nodes(b, type->scalar_count);
    for (uint32_t i = 0; i < length_of(type); i++) {
        Words in[MAX_OPERANDS] = {0};
        for (uint32_t k = 0; k < count; k++)
            in[k] = words_of(b, instruction->operands[k]->type, operands[k], i);
        if (instruction->op == IR_ICMP)
            elements[i] = words_compare(b->dag, instruction->detail, in[0], in[1]);
        else
            set_element(b, type, elements, i, build_element(b, instruction, in));
    }
    return elements;
}

/* ---- Vectors. A variable index is compared with each place; for a constant one that folds away. ---- */

static DagNode *is_at(Builder *b, const IrValue *index, uint32_t place)
{
    Dag *dag = b->dag;
    DagNode *word = dag_resize(dag, DAG_ZEXT, TYPE_I32, build_type(index->type), build_elements(b, index)[0]);
    return ICMP(IR_EQ, TYPE_I32, word, WORD(place));
}

static DagNode **extract_element(Builder *b, const IrValue *extract)
{
    const IrType *vector = extract->operands[0]->type;
    DagNode **elements = build_elements(b, extract->operands[0]);
    Words result = words_of(b, vector, elements, 0);
    for (uint32_t i = 1; i < vector->count; i++) {
        DagNode *is_here = is_at(b, extract->operands[1], i);
        if (!dag_is_value(is_here, 0))
            result = words_select(b->dag, is_here, words_of(b, vector, elements, i), result);
    }
    return result.at;
}

static DagNode **insert_element(Builder *b, const IrValue *insert)
{
    const IrType *vector = insert->type;
    DagNode **elements = build_nodes(b, vector->scalar_count);
    memcpy(elements, build_elements(b, insert->operands[0]), vector->scalar_count * sizeof(DagNode *));
    Words inserted = words_of(b, vector->element, build_elements(b, insert->operands[1]), 0);
    for (uint32_t i = 0; i < vector->count; i++) {
        DagNode *is_here = is_at(b, insert->operands[2], i);
        if (dag_is_value(is_here, 0))
            continue;
        Words chosen = words_select(b->dag, is_here, inserted, words_of(b, vector, elements, i));
        set_element(b, vector, elements, i, chosen);
    }
    return elements;
}

static DagNode **shuffle_elements(Builder *b, const IrValue *shuffle)
{
    const IrType *source = shuffle->operands[0]->type;
    DagNode **first = build_elements(b, shuffle->operands[0]);
    DagNode **second = build_elements(b, shuffle->operands[1]);
    DagNode **elements = build_nodes(b, shuffle->type->scalar_count);
    ARRAY_EACH (i, shuffle->indices) {
        uint32_t index = shuffle->indices.items[i];
        if (index == IR_POISON_INDEX)
            index = 0;
        Words picked = words_of(b, source, index < source->count ? first : second, index % source->count);
        set_element(b, shuffle->type, elements, i, picked);
    }
    return elements;
}

/* ---- Any operation ---- */

static DagNode **cast_bits(Builder *b, const IrValue *cast)
{
    const IrValue *source = cast->operands[0];
    return build_from_bits(b, cast->type, build_to_bits(b, source->type, build_elements(b, source)));
}

DagNode **build_wide_operation(Builder *b, const IrValue *instruction)
{
    bool has_wide_elements = instruction->type->is_wide; /* if not, it is a vector's index that is wide */
    switch (instruction->op) {
    case IR_FREEZE: return build_freeze(b, instruction);
    case IR_EXTRACTVALUE: return build_extract_value(b, instruction);
    case IR_INSERTVALUE: return build_insert_value(b, instruction);
    case IR_BITCAST: return cast_bits(b, instruction);
    case IR_SHUFFLEVECTOR: return shuffle_elements(b, instruction);
    case IR_EXTRACTELEMENT:
        return has_wide_elements ? extract_element(b, instruction) : build_extract_element(b, instruction);
    case IR_INSERTELEMENT:
        return has_wide_elements ? insert_element(b, instruction) : build_insert_element(b, instruction);
    case IR_ICMP:
        if (instruction->type->kind == IR_TYPE_INTEGER &&
            ir_type_has_members(instruction->operands[0]->type)) /* a waterfall loop's test */
            return build_single(b, build_all_equal(b, instruction));
        return build_each_element(b, instruction);
    default: return build_each_element(b, instruction);
    }
}

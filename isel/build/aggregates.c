/* Operations on whole vectors, arrays and structs. The builder holds such a value as an array of nodes, so
 * most of these only pick from arrays, and add nothing to the DAG. */
#include "isel/build/builder.h"

static DagNode **copy_elements(Builder *b, const IrValue *value)
{
    size_t count = value->type->scalar_count;
    DagNode **elements = build_elements(b, value);
    return memcpy(build_nodes(b, count), elements, count * sizeof(DagNode *));
}

/* ---- The same for every element, whatever its type ---- */

/* For each scalar element of the type, the integer type of its width. */
static const DagType *integer_types(const Builder *b, const IrType *type)
{
    DagType *types = ARENA_UNCLEARED(b->dag->arena, DagType, type->scalar_count);
    DagType *next = types;
    MemberArray members = build_members(b, type);
    ARRAY_EACH (i, members) {
        const IrType *member = members.items[i].type;
        for (uint64_t k = 0; k < member->scalar_count; k++)
            *next++ = (DagType)dag_bits(build_type(member));
    }
    return types;
}

DagNode *build_all_equal(Builder *b, const IrValue *compare)
{
    Dag *dag = b->dag;
    const IrType *type = compare->operands[0]->type;
    const DagType *types = integer_types(b, type);
    DagNode **left = build_elements(b, compare->operands[0]);
    DagNode **right = build_elements(b, compare->operands[1]);
    DagNode *equal = INT(TYPE_I1, 1);
    for (uint64_t i = 0; i < type->scalar_count; i++)
        equal = OP(AND, TYPE_I1, equal, ICMP(IR_EQ, types[i], left[i], right[i]));
    return equal;
}

DagNode **build_freeze(Builder *b, const IrValue *freeze)
{
    Dag *dag = b->dag;
    const DagType *types = integer_types(b, freeze->type);
    DagNode **elements = copy_elements(b, freeze->operands[0]);
    for (uint64_t i = 0; i < freeze->type->scalar_count; i++)
        elements[i] = OP(FREEZE, types[i], elements[i]);
    return elements;
}

DagNode **build_aggregate_select(Builder *b, const IrValue *select)
{
    Dag *dag = b->dag;
    const DagType *types = integer_types(b, select->type);
    DagNode *condition = build_operand(b, select, 0);
    DagNode **elements = copy_elements(b, select->operands[1]);
    DagNode **otherwise = build_elements(b, select->operands[2]);
    for (uint64_t i = 0; i < select->type->scalar_count; i++)
        elements[i] = SELECT(types[i], condition, elements[i], otherwise[i]);
    return elements;
}

/* ---- Vectors. Registers cannot be indexed, so a variable index is compared with each place. ---- */

static bool is_fixed_place(const IrValue *index, const IrType *vector)
{
    return index->op == IR_CONSTANT && index->bits < vector->count;
}

static DagNode *index_word(Builder *b, const IrValue *index)
{
    return dag_resize(b->dag, DAG_ZEXT, TYPE_I32, build_type(index->type), build_elements(b, index)[0]);
}

DagNode **build_extract_element(Builder *b, const IrValue *extract)
{
    Dag *dag = b->dag;
    const IrType *vector = extract->operands[0]->type;
    const IrValue *place = extract->operands[1];
    DagNode **elements = build_elements(b, extract->operands[0]);
    if (is_fixed_place(place, vector))
        return elements + place->bits;
    DagType type = build_type(vector);
    DagNode *index = index_word(b, place);
    DagNode *result = dag_undef(dag, type);
    for (uint64_t i = 0; i < vector->count && i <= index->known.max; i++) {
        DagNode *is_here = ICMP(IR_EQ, TYPE_I32, index, WORD(i));
        result = SELECT(type, is_here, elements[i], result);
    }
    return build_single(b, result);
}

DagNode **build_insert_element(Builder *b, const IrValue *insert)
{
    Dag *dag = b->dag;
    const IrType *vector = insert->type;
    const IrValue *place = insert->operands[2];
    DagNode **elements = copy_elements(b, insert->operands[0]);
    if (is_fixed_place(place, vector)) {
        elements[place->bits] = build_operand(b, insert, 1);
        return elements;
    }
    DagNode *index = index_word(b, place);
    DagNode *inserted = build_operand(b, insert, 1);
    for (uint64_t i = 0; i < vector->count && i <= index->known.max; i++) {
        DagNode *is_here = ICMP(IR_EQ, TYPE_I32, index, WORD(i));
        elements[i] = SELECT(build_type(vector), is_here, inserted, elements[i]);
    }
    return elements;
}

DagNode **build_shuffle(Builder *b, const IrValue *shuffle)
{
    DagNode **first = build_elements(b, shuffle->operands[0]);
    DagNode **second = build_elements(b, shuffle->operands[1]);
    DagNode **elements = build_nodes(b, shuffle->indices.count);
    uint32_t length = shuffle->operands[0]->type->count;
    ARRAY_EACH (i, shuffle->indices) {
        uint32_t index = shuffle->indices.items[i];
        if (index == IR_POISON_INDEX)
            elements[i] = dag_undef(b->dag, build_type(shuffle->type));
        else if (index < length)
            elements[i] = first[index];
        else
            elements[i] = second[index - length];
    }
    return elements;
}

/* ---- Arrays and structs ---- */

/* How many scalar elements come before the member that an extractvalue or an insertvalue names. */
static uint64_t elements_before(const IrValue *access)
{
    uint64_t count = 0;
    const IrType *type = access->operands[0]->type;
    ARRAY_EACH (i, access->indices) {
        uint32_t index = access->indices.items[i];
        if (type->kind == IR_TYPE_STRUCT) {
            for (uint32_t field = 0; field < index; field++)
                count += type->fields[field]->scalar_count;
        } else {
            count += index * type->element->scalar_count;
        }
        type = ir_type_member(type, index);
    }
    return count;
}

DagNode **build_extract_value(Builder *b, const IrValue *extract)
{
    return build_elements(b, extract->operands[0]) + elements_before(extract);
}

DagNode **build_insert_value(Builder *b, const IrValue *insert)
{
    const IrValue *member = insert->operands[1];
    DagNode **elements = copy_elements(b, insert->operands[0]);
    memcpy(elements + elements_before(insert), build_elements(b, member),
           member->type->scalar_count * sizeof(DagNode *));
    return elements;
}

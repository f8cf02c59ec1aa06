/* Shorthand for making nodes, so that an expansion reads like its formula. It uses a `dag` in scope:
 *
 *   OP(ADD, type, a, b)              a + b; OP32 is for an i32, and APPLY takes a DagOp that is a variable
 *   CONVERT(ZEXT, to, from, a)       a node whose operands have another type than its result
 *   ICMP(IR_ULT, type, a, b)         an i1; FCMP takes a set of relations, such as IR_LESS | IR_EQUAL
 *   SELECT(type, condition, a, b)    a if the condition holds, and otherwise b
 *   MACHINE(M_v_perm_b32, type, ...) that very instruction
 *   INT(type, 1), WORD(1), REAL(type, 1.0)   constants
 *
 * Nodes become instructions in the order in which they are made. C leaves the order of a call's arguments
 * open, so two operands that both make instructions are made in separate statements. */
#pragma once

#include "isel/dag/dag.h"

#define DAG_OPERANDS(...)                                                                                    \
    .operands = (DagNode *[]){__VA_ARGS__}, .count = sizeof((DagNode *[]){__VA_ARGS__}) / sizeof(DagNode *)

DagNode *dag_operation(Dag *dag, DagOp op, DagType type, DagType source, unsigned detail, DagNode **operands,
                       unsigned count);
#define DAG_MAKE(op, type, source, detail, ...)                                                              \
    dag_operation(dag, op, type, source, detail, (DagNode *[]){__VA_ARGS__},                                 \
                  sizeof((DagNode *[]){__VA_ARGS__}) / sizeof(DagNode *))

#define APPLY(op, type, ...) DAG_MAKE(op, type, TYPE_NONE, 0, __VA_ARGS__)
#define OP(op, type, ...) APPLY(DAG_##op, type, __VA_ARGS__)
#define OP32(op, ...) APPLY(DAG_##op, TYPE_I32, __VA_ARGS__)
#define CONVERT(op, to, from, ...) DAG_MAKE(DAG_##op, to, from, 0, __VA_ARGS__)
#define ICMP(predicate, type, a, b) DAG_MAKE(DAG_ICMP, TYPE_I1, type, predicate, a, b)
#define FCMP(relations, type, a, b) DAG_MAKE(DAG_FCMP, TYPE_I1, type, relations, a, b)
#define SELECT(type, ...) OP(SELECT, (DagType)dag_bits(type), __VA_ARGS__)
#define NOT(type, a) OP(XOR, type, a, INT(type, -1))
#define MACHINE(mnemonic, result, ...)                                                                       \
    dag_add(dag, &(DagNode){                                                                                 \
                     .op = DAG_MACHINE, .opcode = (mnemonic), .type = (result), DAG_OPERANDS(__VA_ARGS__)})
#define INT(type, value) dag_constant(dag, type, (Uint128)(Int128)(value))
#define WORD(value) INT(TYPE_I32, value)
#define REAL(type, value) dag_real(dag, type, value)

/* The two cases of dag_constant: up to 64 bits, and more. */
DagNode *dag_small_constant(Dag *dag, DagType type, uint64_t value);
DagNode *dag_wide_constant(Dag *dag, DagType type, Uint128 bits);
/* Keeps as many low bits as the type has. */
static inline DagNode *dag_constant(Dag *dag, DagType type, Uint128 bits)
{
    unsigned width = dag_bits(type);
    if (width > 64)
        return dag_wide_constant(dag, type, bits);
    return dag_small_constant(dag, (DagType)width, (uint64_t)bits & bits_low_mask(width));
}

/* A half must be zero, infinite, NaN or normal; its extra bits are dropped. */
DagNode *dag_real(Dag *dag, DagType type, double value);
/* The value of a constant's bits. */
double dag_real_value(uint64_t bits, DagType type);
DagNode *dag_undef(Dag *dag, DagType type);
DagNode *dag_from_live_out(Dag *dag, LiveOut *live_out);
/* `node` again with other operands, or with another type if `type` is not TYPE_NONE. */
DagNode *dag_remake(Dag *dag, const DagNode *node, DagType type, DagNode **operands);

/* Truncates, or extends by `extension`: DAG_ZEXT, DAG_SEXT or DAG_ANYEXT. */
static inline DagNode *dag_resize(Dag *dag, DagOp extension, DagType to, DagType from, DagNode *value)
{
    DagType to_integer = (DagType)dag_bits(to);
    DagType from_integer = (DagType)dag_bits(from);
    if (to_integer == from_integer)
        return value;
    DagOp op = to_integer < from_integer ? DAG_TRUNC : extension;
    return DAG_MAKE(op, to_integer, from_integer, 0, value);
}

/* Word `index` of a value of any type. Bits past the type's end are junk. */
DagNode *dag_word(Dag *dag, DagType type, DagNode *value, unsigned index);
/* A value of that type from as many words as it takes. */
DagNode *dag_from_words(Dag *dag, DagType type, DagNode *const *words);
/* The value in the first active lane, in SGPRs. Legalization drops this if it is there already. */
DagNode *dag_read_first_lane(Dag *dag, DagType type, DagNode *value, const char *reason);

/* Bit strings, held as arrays of words with the lowest bit first. */
typedef struct {
    DagNode *value;
    DagType type;
    uint64_t position; /* in bits */
} DagField;

DagNode *dag_extract_field(Dag *dag, DagNode *const *words, uint64_t position, DagType type);
/* The fields are in order and do not overlap. Bits that none covers are junk. */
DagNode **dag_pack_fields(Dag *dag, const DagField *fields, size_t count, size_t word_count);

/* Building the DAG of one block: the walk over its instructions, and the nodes for their operands.
 *
 * Each instruction becomes nodes that point at the nodes of its operands. A value that comes from an earlier
 * block is imported, and one that a later block needs is exported (live_outs.c):
 *
 *     body:                              t0 = CopyFromReg     ; %a, imported
 *       %sum = add i32 %a, 1      =>     t2 = add t0, 1
 *       br label %exit                   CopyToReg t2         ; %sum, exported
 *
 * Needs:  blocks laid out so that each comes after those that compute its operands, phis aside.
 * Leaves: a DAG that may still have types and operations which the hardware lacks. */
#include "isel/build/stack.h"
#include "isel/build/wide.h"

/* ---- Before the first block: which values cross blocks ---- */

static uint32_t defining_block(const IrValue *value)
{
    return value->block ? value->block->id : 0; /* arguments arrive in the entry block */
}

static inline void note_use(Builder *b, const IrValue *value, const IrValue *user, const IrBlock *where)
{
    if (ir_is_constant(value))
        return;
    ValueState *state = &b->values[value->id];
    state->uses++;
    state->user = user;
    if (ir_outlives_loop(&b->uniformity, value, where))
        state->outlives_loop = true;
    else if (where->id != defining_block(value))
        state->used_elsewhere = true;
}

/* A phi uses each operand at the end of the block that it comes from, not in the phi's own. */
static void note_phi(Builder *b, const IrValue *phi)
{
    Arena *arena = b->machine->arena;
    b->values[phi->id].inputs = ARENA_UNCLEARED(arena, LiveOut **, phi->operand_count + 1);
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        const IrBlock *predecessor = phi->blocks[i];
        note_use(b, phi->operands[i], phi, predecessor);
        ARRAY_PUSH(arena, b->phi_uses[predecessor->id], (PhiUse){phi, i});
    }
}

void build_start(Builder *b)
{
    const IrFunction *function = b->function;
    b->values = ARENA_ARRAY(b->machine->arena, ValueState, function->value_count);
    b->phi_uses = ARENA_ARRAY(b->machine->arena, PhiUseArray, function->blocks.count);
    ARRAY_EACH (id, function->blocks) {
        const IrBlock *block = function->blocks.items[id];
        IR_EACH_VALUE (instruction, block) {
            if (instruction->op == IR_PHI) {
                note_phi(b, instruction);
                continue;
            }
            for (uint32_t i = 0; i < instruction->operand_count; i++)
                note_use(b, instruction->operands[i], instruction, block);
        }
    }
    build_find_objects(b);
}

/* ---- Operands ---- */

static DagNode **constant_elements(Builder *b, const IrValue *constant);

/* zeroinitializer, undef or poison, of any type. */
static DagNode **blank_elements(Builder *b, const IrValue *constant)
{
    Dag *dag = b->dag;
    DagNode **elements = build_nodes(b, constant->type->scalar_count);
    DagNode **next = elements;
    MemberArray members = build_members(b, constant->type);
    ARRAY_EACH (i, members) {
        const IrType *member = members.items[i].type;
        DagType type = build_type(member);
        DagNode *blank = constant->op == IR_ZERO ? INT(type, 0) : dag_undef(dag, type);
        for (uint64_t k = 0; k < member->scalar_count; k++)
            *next++ = blank;
    }
    return elements;
}

static DagNode **string_elements(Builder *b, String bytes)
{
    Dag *dag = b->dag;
    DagNode **elements = build_nodes(b, bytes.length);
    for (size_t i = 0; i < bytes.length; i++)
        elements[i] = INT(TYPE_I8, bytes.bytes[i]);
    return elements;
}

/* This recurses, but the front end limits how deep constants nest. */
static DagNode **aggregate_elements(Builder *b, const IrValue *aggregate)
{
    DagNode **elements = build_nodes(b, aggregate->type->scalar_count);
    DagNode **next = elements;
    for (uint32_t i = 0; i < aggregate->operand_count; i++) {
        const IrValue *member = aggregate->operands[i];
        memcpy(next, constant_elements(b, member), member->type->scalar_count * sizeof(DagNode *));
        next += member->type->scalar_count;
    }
    return elements;
}

/* A constant belongs to no block, so it is built anew at each use. The DAG shares the equal nodes. */
static DagNode **constant_elements(Builder *b, const IrValue *constant)
{
    if (constant->type->is_wide && ir_is_literal(constant))
        return build_wide_literal(b, constant);
    switch (constant->op) {
    case IR_CONSTANT:
        return build_single(b, dag_constant(b->dag, build_type(constant->type), constant->bits));
    case IR_GLOBAL: return build_single(b, build_variable_address(b, constant->global));
    case IR_FUNCTION: return build_single(b, build_function_address(b, constant->callee));
    case IR_ZERO:
    case IR_UNDEF:
    case IR_POISON: return blank_elements(b, constant);
    case IR_BYTES: return string_elements(b, constant->bytes);
    case IR_AGGREGATE: return aggregate_elements(b, constant);
    default: return build_operation(b, constant); /* a constant expression is built as its instruction is */
    }
}

DagNode **build_elements(Builder *b, const IrValue *value)
{
    if (ir_is_constant(value))
        return constant_elements(b, value);
    ValueState *state = &b->values[value->id];
    bool is_in_this_dag = state->built_in == b->block->id + 1;
    if (!is_in_this_dag) {
        state->built_in = b->block->id + 1;
        state->elements = build_import(b, value);
    }
    return state->elements;
}

/* ---- Instructions ---- */

/* Gives the scalar elements of its result, if it has one. */
static DagNode **build_instruction(Builder *b, const IrValue *instruction)
{
    switch (instruction->op) {
    case IR_PHI: return build_phi(b, instruction);
    case IR_CALL: return build_call(b, instruction);
    case IR_INTRINSIC: return build_intrinsic(b, instruction);
    case IR_ALLOCA:
        return build_single(b,
                            build_frame_slot(b, instruction->memory.type->size, instruction->memory.align));
    case IR_LOAD: return build_load_instruction(b, instruction);
    case IR_STORE: build_store_instruction(b, instruction); return NULL;
    case IR_ATOMICRMW:
    case IR_CMPXCHG: return build_atomic(b, instruction);
    case IR_FENCE: build_fence(b, instruction); return NULL;
    default: return build_operation(b, instruction);
    }
}

/* The terminator is the block's last instruction, which says where control goes next. The DAG holds only the
 * condition of a branch; the jump itself is made by lane routing (isel/routing.c). */
static void build_terminator(Builder *b, const IrValue *terminator)
{
    Dag *dag = b->dag;
    dag->origin = terminator->location;
    PhiUseArray phi_uses = b->phi_uses[b->block->id];
    ARRAY_EACH (i, phi_uses)
        build_phi_input(b, phi_uses.items[i]);
    if (terminator->op == IR_RET)
        build_return(b, terminator);
    else if (terminator->operand_count > 0)
        OP(BRANCH, TYPE_NONE, build_operand(b, terminator, 0));
}

void build_block(Builder *b, const IrBlock *block)
{
    b->block = block;
    /* From a loop's second trip on, what its end writes has been written before its start. */
    const IrLoop *loop = b->layout.loop[block->id];
    if (loop && loop->header == block->id && !loop->parent)
        build_note_loop(b, loop);

    if (block->id == 0) {
        b->dag->origin = b->function->symbol.location;
        build_receive_inputs(b);
        build_arguments(b);
    }
    for (const IrValue *instruction = block->first; instruction != block->last;
         instruction = instruction->next) {
        ValueState *state = &b->values[instruction->id];
        b->dag->origin = instruction->location;
        state->elements = build_instruction(b, instruction);
        state->built_in = block->id + 1;
        if (state->used_elsewhere || state->outlives_loop)
            build_export(b, instruction);
        build_note_writes(b, instruction);
    }
    build_terminator(b, block->last);
}

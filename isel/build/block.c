/* The walk over one block's instructions, and the scalar elements of their operands. */
#include "isel/build/builder.h"

static inline void note_use(Builder *b, const IrValue *value, const IrValue *instruction, const IrBlock *user)
{
    if (ir_is_constant(value))
        return;
    ValueState *state = &b->values[value->id];
    state->uses++;
    state->user = instruction;
    if (ir_outlives_loop(&b->uniformity, value, user))
        state->outlives_loop = true;
    else if (user->id != (value->block ? value->block->id : 0))
        state->used_elsewhere = true;
}

void build_start(Builder *b)
{
    const IrFunction *function = b->function;
    Arena *arena = b->machine->arena;
    b->values = ARENA_ARRAY(arena, ValueState, function->value_count);
    b->phi_uses = ARENA_ARRAY(arena, PhiUseArray, function->blocks.count);
    ARRAY_EACH (id, function->blocks) {
        const IrBlock *block = function->blocks.items[id];
        IR_EACH_VALUE (value, block) {
            if (value->op != IR_PHI) {
                for (uint32_t i = 0; i < value->operand_count; i++)
                    note_use(b, value->operands[i], value, block);
                continue;
            }
            b->values[value->id].inputs = ARENA_UNCLEARED(arena, LiveOut **, value->operand_count + 1);
            for (uint32_t i = 0; i < value->operand_count; i++) {
                note_use(b, value->operands[i], value, value->blocks[i]);
                ARRAY_PUSH(arena, b->phi_uses[value->blocks[i]->id], (PhiUse){value, i});
            }
        }
    }
    build_find_objects(b);
}

static DagNode **blank_elements(Builder *b, const IrValue *value)
{
    Dag *dag = b->dag;
    DagNode **elements = build_nodes(b, value->type->scalar_count), **next = elements;
    MemberArray members = build_members(b, value->type);
    ARRAY_EACH (i, members) {
        DagType type = build_type(members.items[i].type);
        DagNode *element = value->op == IR_ZERO ? INT(type, 0) : dag_undef(dag, type);
        for (uint64_t k = 0; k < members.items[i].type->scalar_count; k++)
            *next++ = element;
    }
    return elements;
}

/* The front end limits how deep constants nest. */
static DagNode **constant_elements(Builder *b, const IrValue *value)
{
    Dag *dag = b->dag;
    switch (value->op) {
    case IR_CONSTANT: return build_single(b, dag_constant(dag, build_type(value->type), value->bits));
    case IR_ZERO:
    case IR_UNDEF:
    case IR_POISON: return blank_elements(b, value);
    case IR_GLOBAL: return build_single(b, build_variable_address(b, value->global));
    case IR_BYTES:
    case IR_AGGREGATE: {
        DagNode **elements = build_nodes(b, value->type->scalar_count), **next = elements;
        for (size_t i = 0; value->op == IR_BYTES && i < value->bytes.length; i++)
            *next++ = INT(TYPE_I8, value->bytes.bytes[i]);
        for (uint32_t i = 0; i < value->operand_count; next += value->operands[i++]->type->scalar_count)
            memcpy(next, constant_elements(b, value->operands[i]),
                   value->operands[i]->type->scalar_count * sizeof(DagNode *));
        return elements;
    }
    default: return build_operation(b, value);
    }
}

DagNode **build_elements(Builder *b, const IrValue *value)
{
    if (ir_is_constant(value))
        return constant_elements(b, value);
    ValueState *state = &b->values[value->id];
    if (state->built_in != b->block->id + 1) {
        state->built_in = b->block->id + 1;
        state->elements = build_import(b, value);
    }
    return state->elements;
}

static DagNode **build_instruction(Builder *b, const IrValue *value)
{
    switch (value->op) {
    case IR_PHI: return build_phi(b, value);
    case IR_CALL: return build_call(b, value);
    case IR_INTRINSIC: return build_intrinsic(b, value);
    case IR_ALLOCA:
        return build_single(b, build_frame_slot(b, value->memory.type->size, value->memory.align));
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMICRMW:
    case IR_CMPXCHG:
    case IR_FENCE: return build_memory_operation(b, value);
    default: return build_operation(b, value);
    }
}

void build_block(Builder *b, const IrBlock *block)
{
    Dag *dag = b->dag;
    b->block = block;
    const IrLoop *loop = b->layout.loop[block->id];
    if (loop && loop->header == block->id && !loop->parent)
        build_note_loop(b, loop);
    if (block->id == 0) {
        dag->origin = b->function->symbol.location;
        build_receive_inputs(b);
        build_arguments(b);
    }
    for (const IrValue *value = block->first; value != block->last; value = value->next) {
        ValueState *state = &b->values[value->id];
        dag->origin = value->location;
        state->elements = build_instruction(b, value);
        state->built_in = block->id + 1;
        if (state->used_elsewhere || state->outlives_loop)
            build_export(b, value);
        build_note_writes(b, value);
    }
    dag->origin = block->last->location;
    ARRAY_EACH (i, b->phi_uses[block->id])
        build_phi_input(b, b->phi_uses[block->id].items[i]);
    if (block->last->op == IR_RET)
        build_return(b, block->last);
    else if (block->last->operand_count)
        OP(BRANCH, TYPE_NONE, build_operand(b, block->last, 0));
}

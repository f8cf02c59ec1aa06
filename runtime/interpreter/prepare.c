/* Turns a function into steps: each with its rule, its constants evaluated, and a slot in the frame.
 * A value that is used only in its own block gives its slot back, which keeps frames small. */
#include "runtime/interpreter/calls.h"
#include "runtime/interpreter/fat_pointers.h"
#include "runtime/interpreter/shader_rules.h"
#include "runtime/interpreter/wide.h"

enum { MAX_LEAVES = 1 << 16, MAX_SLOTS = 1 << 22, MAX_REUSED_LEAVES = 32 };

static uint32_t count_leaves(Machine *m, const IrType *type)
{
    if (type->scalar_count > MAX_LEAVES)
        machine_stop(m, ENDING_UNSUPPORTED, "a value has more than %d elements", MAX_LEAVES);
    return type->kind == IR_TYPE_VOID ? 0 : (uint32_t)type->scalar_count;
}

static const IrType *first_leaf(const IrType *type)
{
    return type->scalar_count ? leaf_type(type, 0) : type;
}

/* Fills in all but the slots. */
static Step begin_step(Machine *m, Arena *arena, const IrValue *value)
{
    Step step = {
        .operation = {value->op == IR_INTRINSIC ? IR_OPCODE_COUNT + value->intrinsic : value->op,
                      value->flags, first_leaf(value->type),
                      value->operand_count ? first_leaf(value->operands[0]->type) : NULL,
                      value->operand_count},
        .value = value,
        .operands = ARENA_ARRAY(arena, Operand, value->operand_count),
        .result.leaves = count_leaves(m, value->type),
    };
    for (uint32_t i = 0; i < value->operand_count; i++) {
        step.operands[i].leaves = count_leaves(m, value->operands[i]->type);
        if (ir_is_constant(value->operands[i]))
            step.operands[i].constant = constant_leaves(m, arena, value->operands[i]);
    }
    choose_rule(&step);
    if (ir_computes_wide(value) && !fat_choose_rule(&step))
        wide_choose_rule(&step);
    return step;
}

/* ---- Constants. Recursion follows their nesting, which the front end limits. ---- */

static void evaluate_expression(Machine *m, Arena *arena, const IrValue *expression, Scalar *leaves)
{
    Step step = begin_step(m, arena, expression);
    Frame *frame = m->frame, alone = {.values = leaves, .exec = 1};
    unsigned lane = m->lane;
    m->frame = &alone;
    machine_apply(m, &step);
    m->frame = frame;
    m->lane = lane;
}

static void evaluate_constant(Machine *m, Arena *arena, const IrValue *constant, Scalar *leaves)
{
    const IrType *type = constant->type;
    if (type->is_wide && ir_is_literal(constant)) {
        for (uint64_t i = 0; i < type->scalar_count; i++)
            leaves[i] = scalar_exact(ir_literal_word(constant, i));
        return;
    }
    switch (constant->op) {
    case IR_CONSTANT: *leaves = scalar_exact(constant->bits); break;
    case IR_ZERO: break;
    case IR_UNDEF:
    case IR_POISON:
        for (uint64_t i = 0; i < type->scalar_count; i++)
            leaves[i] = scalar_unknown(0, constant->op == IR_UNDEF ? DOUBT_UNDEF : DOUBT_POISON);
        break;
    case IR_AGGREGATE:
        for (uint32_t i = 0; i < constant->operand_count; i++) {
            evaluate_constant(m, arena, constant->operands[i], leaves);
            leaves += constant->operands[i]->type->scalar_count;
        }
        break;
    case IR_BYTES:
        for (size_t i = 0; i < constant->bytes.length; i++)
            leaves[i] = scalar_exact((uint8_t)constant->bytes.bytes[i]);
        break;
    case IR_FUNCTION: *leaves = function_pointer(m, constant->callee); break;
    case IR_GLOBAL: {
        if (constant->global->symbol.aliasee) {
            evaluate_constant(m, arena, constant->global->symbol.aliasee, leaves);
            break;
        }
        uint32_t index = constant->global->symbol.index;
        *leaves = object_pointer(machine_object(m, index + 1), index + 1, type->space);
        if (constant->global->absolute_address.is_given)
            *leaves = scalar_exact(leaves->bits);
        break;
    }
    default: evaluate_expression(m, arena, constant, leaves);
    }
}

const Scalar *constant_leaves(Machine *m, Arena *arena, const IrValue *constant)
{
    Scalar *leaves = ARENA_ARRAY(arena, Scalar, count_leaves(m, constant->type));
    evaluate_constant(m, arena, constant, leaves);
    return leaves;
}

/* ---- Slots ---- */

typedef struct {
    uint32_t slot, uses_left;
    bool outlives_block;
} ValueHome;

typedef struct {
    Machine *machine;
    Routine *routine;
    ValueHome *homes; /* by value */
    IndexArray free_slots[MAX_REUSED_LEAVES + 1];
} Preparer;

static uint32_t fresh_slot(Preparer *p, uint32_t leaves)
{
    if (p->routine->slot_count > MAX_SLOTS)
        machine_stop(p->machine, ENDING_UNSUPPORTED, "a function holds more than %d scalars", MAX_SLOTS);
    p->routine->slot_count += leaves;
    return p->routine->slot_count - leaves;
}

static void count_uses(Preparer *p, const IrBlock *block)
{
    IR_EACH_VALUE (value, block) {
        p->homes[value->id].outlives_block |= value->op == IR_PHI;
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const IrValue *operand = value->operands[i];
            if (ir_is_constant(operand))
                continue;
            p->homes[operand->id].uses_left++;
            p->homes[operand->id].outlives_block |= operand->block != block || value->op == IR_PHI;
        }
    }
}

/* A phi has a second slot, which holds its next value until all the block's phis have read theirs. */
static void place_lasting_values(Preparer *p, const IrBlock *block)
{
    IR_EACH_VALUE (value, block)
        if (p->homes[value->id].outlives_block)
            p->homes[value->id].slot =
                fresh_slot(p, count_leaves(p->machine, value->type) * (value->op == IR_PHI ? 2 : 1));
}

static void release_if_dead(Preparer *p, const ValueHome *home, uint32_t leaves)
{
    if (!home->outlives_block && !home->uses_left && leaves && leaves <= MAX_REUSED_LEAVES)
        ARRAY_PUSH(&p->machine->interpreter->context->scratch, p->free_slots[leaves], home->slot);
}

/* The result never shares a slot with an operand. */
static void assign_slots(Preparer *p, Step *step)
{
    const IrValue *value = step->value;
    ValueHome *home = &p->homes[value->id];
    uint32_t leaves = step->result.leaves;
    if (!home->outlives_block)
        home->slot = leaves <= MAX_REUSED_LEAVES && p->free_slots[leaves].count
                         ? ARRAY_POP(p->free_slots[leaves])
                         : fresh_slot(p, leaves);
    step->result.slot = home->slot;
    step->unused = value->op == IR_ATOMICRMW && !home->outlives_block && !home->uses_left;
    release_if_dead(p, home, leaves);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (step->operands[i].constant)
            continue;
        ValueHome *source = &p->homes[value->operands[i]->id];
        step->operands[i].slot = source->slot;
        source->uses_left--;
        release_if_dead(p, source, step->operands[i].leaves);
    }
}

/* Code works element by element, and may divide in a loop. */
static uint32_t weight_of(const Step *step)
{
    enum { WEIGHT_OF_DIVISION = 32 };
    unsigned code = step->operation.code;
    uint32_t elements = MAX(step->result.leaves, 1);
    for (uint32_t i = 0; i < step->operation.operand_count; i++)
        elements = MAX(elements, step->operands[i].leaves);
    bool divides =
        code == IR_UDIV || code == IR_SDIV || code == IR_UREM || code == IR_SREM || code == IR_FREM;
    return divides ? elements * WEIGHT_OF_DIVISION : elements;
}

static Step *prepare_block(Preparer *p, const IrBlock *block)
{
    Interpreter *interpreter = p->machine->interpreter;
    size_t count = 0;
    IR_EACH_VALUE (value, block)
        count++;
    Step *steps = ARENA_UNCLEARED(&interpreter->context->module, Step, count), *step = steps;
    IR_EACH_VALUE (value, block) {
        *step = begin_step(p->machine, &interpreter->context->module, value);
        step->id = interpreter->racy_in_run.count;
        ARRAY_PUSH(&interpreter->context->module, interpreter->racy_in_run, 0);
        step->promise = ir_promise_of(interpreter->module, value);
        step->weight = weight_of(step);
        assign_slots(p, step++);
    }
    return steps;
}

static Routine *prepare(Machine *m, const IrFunction *function)
{
    Context *c = m->interpreter->context;
    Routine *routine = ARENA_NEW(&c->module, Routine);
    *routine =
        (Routine){function, ARENA_ARRAY(&c->module, Step *, function->blocks.count),
                  order_blocks(c, function), ARENA_ARRAY(&c->module, Operand, function->parameters.count)};
    Preparer p = {m, routine, ARENA_ARRAY(&c->scratch, ValueHome, function->value_count)};
    ARRAY_EACH (i, function->parameters) {
        uint32_t leaves = count_leaves(m, function->parameters.items[i].type);
        p.homes[i].slot = fresh_slot(&p, leaves);
        routine->parameters[i] = (Operand){NULL, p.homes[i].slot, leaves};
    }
    ARRAY_EACH (i, function->blocks)
        count_uses(&p, function->blocks.items[i]);
    ARRAY_EACH (i, function->blocks)
        place_lasting_values(&p, function->blocks.items[i]);
    ARRAY_EACH (i, function->blocks)
        routine->blocks[i] = prepare_block(&p, function->blocks.items[i]);
    whole_wave_prepare(m, routine);
    arena_reset(&c->scratch);
    return routine;
}

const Routine *routine_for(Machine *m, const IrFunction *function)
{
    Routine **routine = &m->interpreter->functions[function->symbol.index].routine;
    if (!*routine)
        *routine = prepare(m, function);
    return *routine;
}

/* ---- The module ---- */

/* The compiler lays LDS out anew for each kernel, so these addresses only keep the variables apart. They lie
 * above any that the IR itself can name. */
static void place_lds(Interpreter *interpreter)
{
    uint64_t limit = target_lds_limit(interpreter->target), end = limit;
    ARRAY_EACH (i, interpreter->objects) {
        Object *object = &interpreter->objects.items[i];
        if (object->space == SPACE_LDS && object->size) {
            object->address = bits_align(end, MAX(object->global->align, 16));
            end = object->address + MIN(object->size, limit);
        }
    }
    /* Every LDS array of no size starts where dynamic LDS does. */
    interpreter->dynamic_lds_address = (uint32_t)bits_align(end, LDS_LIMIT);
    ARRAY_EACH (i, interpreter->objects) {
        Object *object = &interpreter->objects.items[i];
        if (object->space == SPACE_LDS && object->global->absolute_address.is_given)
            object->address = object->global->absolute_address.value;
        else if (object->space == SPACE_LDS && !object->size)
            object->address = interpreter->dynamic_lds_address;
    }
}

Interpreter *interpreter_new(Context *c, const IrModule *module, const Target *target,
                             const uint64_t *addresses)
{
    Interpreter *interpreter = ARENA_NEW(&c->module, Interpreter);
    *interpreter =
        (Interpreter){c, module, target, ARENA_ARRAY(&c->module, FunctionState, module->functions.count)};
    ARRAY_PUSH(&c->module, interpreter->racy_in_run, 0); /* for what comes before the first step */
    ARRAY_PUSH(&c->module, interpreter->objects, (Object){0});
    ARRAY_EACH (i, module->globals) {
        const IrGlobal *global = module->globals.items[i];
        Object object = {addresses[i],
                         global->type->size,
                         global,
                         .serial = i + 1,
                         .space = (uint8_t)global->space,
                         .alignment = (uint8_t)bits_trailing_zeros(global->align)};
        if (global->space != SPACE_LDS && !global->initializer && object.size == 0)
            object.size = UINT16_MAX; /* an external array whose length is not stated */
        ARRAY_PUSH(&c->module, interpreter->objects, object);
    }
    constructors_list(interpreter);
    callees_list(interpreter, addresses + module->globals.count);
    place_lds(interpreter);
    return interpreter;
}

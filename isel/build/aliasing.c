/* Which memory a pointer can reach, and whether anything may have written there.
 * Each alloca, noalias argument and LDS variable of a kernel is an object of its own. The scalar cache does
 * not see stores, so it may serve only an object that the kernel has not yet written. */
#include "isel/build/builder.h"

enum { OBJECT_UNKNOWN, OBJECT_OUTSIDE, FIRST_OBJECT, OBJECT_COUNT = 256, SEARCH_DEPTH = 8 };
/* LDS variables take the top numbers. Two that share one are merely thought to overlap. */
enum { LDS_OBJECTS = 64 };

static bool passes_pointer_on(const IrValue *value)
{
    return value->op == IR_GETELEMENTPTR || value->op == IR_ADDRSPACECAST || value->op == IR_BITCAST ||
           value->op == IR_FREEZE || (value->op == IR_INTRINSIC && value->intrinsic == IR_ptrmask);
}

static uint8_t object_of(const Builder *b, const IrValue *pointer)
{
    while (ir_is_constant(pointer) && passes_pointer_on(pointer))
        pointer = pointer->operands[0];
    if (pointer->op != IR_GLOBAL)
        return ir_is_constant(pointer) ? OBJECT_UNKNOWN : b->values[pointer->id].object;
    const IrGlobal *variable = pointer->global;
    if (variable->space != SPACE_LDS || !variable->type->size || b->function->convention != CONVENTION_KERNEL)
        return OBJECT_OUTSIDE;
    return OBJECT_COUNT - 1 - variable->symbol.index % LDS_OBJECTS;
}

static bool is_derived_from(const IrValue *pointer, const IrValue *phi)
{
    for (unsigned depth = 0; depth < SEARCH_DEPTH && pointer != phi && passes_pointer_on(pointer); depth++)
        pointer = pointer->operands[0];
    return pointer == phi;
}

/* A value that comes round a loop has no object yet, so it counts only if it is the phi moved along. */
static uint8_t common_object(const Builder *b, const IrValue *value)
{
    int object = -1;
    for (uint32_t i = value->op == IR_SELECT; i < value->operand_count; i++) {
        if (is_derived_from(value->operands[i], value))
            continue;
        if (object >= 0 && object != object_of(b, value->operands[i]))
            return OBJECT_UNKNOWN;
        object = object_of(b, value->operands[i]);
    }
    return (uint8_t)MAX(object, OBJECT_UNKNOWN);
}

static bool acquires(const IrValue *value)
{
    bool is_access = value->op >= IR_LOAD && value->op <= IR_FENCE;
    return is_access &&
           (value->memory.ordering == ORDER_ACQUIRE || value->memory.ordering >= ORDER_ACQUIRE_RELEASE ||
            (value->op == IR_CMPXCHG && value->memory.failure_ordering >= ORDER_ACQUIRE));
}

static void add_writes(const Builder *b, const IrValue *value, ObjectSet *set)
{
    const IrValue *pointer = NULL;
    if (value->op == IR_STORE || value->op == IR_ATOMICRMW || value->op == IR_CMPXCHG ||
        ir_is_memory_intrinsic(value))
        pointer = value->operands[value->op == IR_STORE];
    else if (value->op == IR_CALL ||
             (value->op == IR_INTRINSIC && ir_intrinsic_properties(value->intrinsic) & IR_INTRINSIC_WRITES))
        bitset_add(set->words, OBJECT_UNKNOWN);
    if (pointer && pointer->type->bits == 64)
        bitset_add(set->words, object_of(b, pointer));
    if (acquires(value) && value->memory.scope >= SCOPE_AGENT) /* another kernel's writes become visible */
        bitset_add(set->words, OBJECT_OUTSIDE);
}

void build_find_objects(Builder *b)
{
    const IrFunction *function = b->function;
    unsigned next = FIRST_OBJECT, end = OBJECT_COUNT - LDS_OBJECTS;
    ARRAY_EACH (i, function->parameters)
        b->values[i].object =
            (uint8_t)(function->parameters.items[i].attributes & IR_NOALIAS && next < end ? next++
                                                                                          : OBJECT_OUTSIDE);
    ARRAY_EACH (id, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[id]) {
            if (value->op >= IR_LOAD)
                add_writes(b, value, &b->written);
            if (value->type->kind != IR_TYPE_POINTER)
                continue;
            uint8_t *object = &b->values[value->id].object;
            if (passes_pointer_on(value))
                *object = object_of(b, value->operands[0]);
            else if (value->op == IR_PHI || value->op == IR_SELECT)
                *object = common_object(b, value);
            else if (value->op == IR_ALLOCA && next < end)
                *object = (uint8_t)next++;
        }
    }
}

/* After an acquire, what other waves wrote anywhere in the kernel may be visible. */
void build_note_writes(Builder *b, const IrValue *value)
{
    if (value->op < IR_LOAD)
        return;
    add_writes(b, value, &b->written_so_far);
    if (acquires(value))
        b->written_so_far = b->written;
}

void build_note_loop(Builder *b, const IrLoop *loop)
{
    for (uint32_t id = loop->header; id <= loop->latch; id++)
        IR_EACH_VALUE (value, b->function->blocks.items[id])
            build_note_writes(b, value);
}

static bool may_hold(const ObjectSet *set, uint8_t object)
{
    if (object == OBJECT_UNKNOWN)
        return set->words[0] | set->words[1] | set->words[2] | set->words[3];
    return bitset_has(set->words, object) || bitset_has(set->words, OBJECT_UNKNOWN);
}

void build_describe_object(const Builder *b, const IrValue *pointer, DagMemory *memory)
{
    uint8_t object = memory->machine.object = object_of(b, pointer);
    if (memory->space != SPACE_GLOBAL || !convention_is_entry(b->function->convention) ||
        !b->context->optimize)
        return;
    memory->unclobbered |= !may_hold(&b->written_so_far, object);
    if (!may_hold(&b->written, object))
        memory->machine.flags |= MIR_INVARIANT;
}

/* Alias analysis: which memory a pointer can reach, and whether anything may have written there.
 *
 * Memory is divided into *objects*, which do not overlap. Each alloca, noalias argument and LDS variable of a
 * kernel is one, and all that the other arguments and variables reach is one more. The scalar cache does not
 * see stores, so it may serve only an object that the kernel has not yet written. */
#include "isel/build/builder.h"

enum {
    OBJECT_UNKNOWN, /* it may be any of them */
    OBJECT_OUTSIDE, /* what plain arguments and variables reach */
    FIRST_OBJECT,
    OBJECT_COUNT = 256,
};
enum { SEARCH_DEPTH = 8 };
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
    if (!ir_is_constant(pointer))
        return b->values[pointer->id].object;
    if (pointer->op != IR_GLOBAL)
        return OBJECT_UNKNOWN;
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

/* The object of a phi or a select, if all its choices agree. A value that comes round a loop has no object
 * yet, so it counts only if it is the phi moved along. */
static uint8_t common_object(const Builder *b, const IrValue *value)
{
    uint32_t first_choice = value->op == IR_SELECT ? 1 : 0;
    uint8_t common = OBJECT_UNKNOWN;
    for (uint32_t i = first_choice; i < value->operand_count; i++) {
        if (is_derived_from(value->operands[i], value))
            continue;
        uint8_t object = object_of(b, value->operands[i]);
        if (object == OBJECT_UNKNOWN || (common != OBJECT_UNKNOWN && object != common))
            return OBJECT_UNKNOWN;
        common = object;
    }
    return common;
}

static bool is_acquire(Ordering ordering)
{
    return ordering == ORDER_ACQUIRE || ordering >= ORDER_ACQUIRE_RELEASE;
}

static bool acquires(const IrValue *value)
{
    if (value->op == IR_CMPXCHG && is_acquire(value->memory.failure_ordering))
        return true;
    return ir_has_ordering(value->op) && is_acquire(value->memory.ordering);
}

static bool may_touch_memory(const IrValue *value)
{
    return ir_has_ordering(value->op) || value->op == IR_CALL || value->op == IR_INTRINSIC;
}

static void add_writes(const Builder *b, const IrValue *value, ObjectSet *set)
{
    const IrValue *pointer = ir_written_pointer(value);
    if (pointer) {
        if (pointer->type->bits == 64) /* LDS and private memory have no scalar loads */
            bitset_add(set->words, object_of(b, pointer));
    } else if (value->op == IR_CALL || (value->op == IR_INTRINSIC &&
                                        ir_intrinsic_properties(value->intrinsic) & IR_INTRINSIC_WRITES)) {
        bitset_add(set->words, OBJECT_UNKNOWN);
    }
    if (acquires(value) && value->memory.scope >= SCOPE_AGENT) /* another kernel's writes become visible */
        bitset_add(set->words, OBJECT_OUTSIDE);
}

/* A number for a new object, or `otherwise` if they have run out. */
static uint8_t new_object(unsigned *next, uint8_t otherwise)
{
    if (*next == OBJECT_COUNT - LDS_OBJECTS)
        return otherwise;
    return (uint8_t)(*next)++;
}

static uint8_t object_of_instruction(const Builder *b, const IrValue *pointer, unsigned *next)
{
    if (passes_pointer_on(pointer))
        return object_of(b, pointer->operands[0]);
    if (pointer->op == IR_PHI || pointer->op == IR_SELECT)
        return common_object(b, pointer);
    if (pointer->op == IR_ALLOCA)
        return new_object(next, OBJECT_UNKNOWN);
    return OBJECT_UNKNOWN;
}

void build_find_objects(Builder *b)
{
    const IrFunction *function = b->function;
    unsigned next = FIRST_OBJECT;
    ARRAY_EACH (i, function->parameters) {
        bool is_apart = function->parameters.items[i].attributes & IR_NOALIAS;
        b->values[i].object = is_apart ? new_object(&next, OBJECT_OUTSIDE) : OBJECT_OUTSIDE;
    }
    ARRAY_EACH (id, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[id]) {
            if (may_touch_memory(value))
                add_writes(b, value, &b->written);
            if (value->type->kind == IR_TYPE_POINTER)
                b->values[value->id].object = object_of_instruction(b, value, &next);
        }
    }
}

/* After an acquire, what other waves wrote anywhere in the kernel may be visible. */
void build_note_writes(Builder *b, const IrValue *value)
{
    if (!may_touch_memory(value))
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
    uint8_t object = object_of(b, pointer);
    memory->machine.object = object;
    if (memory->space != SPACE_GLOBAL || !convention_is_entry(b->function->convention) ||
        !b->context->optimize)
        return;
    if (!may_hold(&b->written_so_far, object))
        memory->unclobbered = true;
    if (!may_hold(&b->written, object))
        memory->machine.flags |= MIR_INVARIANT;
}

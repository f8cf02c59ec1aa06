/* Atomic updates and fences. Their nodes only record the ordering and the scope; emit/memory_model.c later
 * adds the waits and the cache operations that those call for.
 *
 * Needs: only atomics that the hardware has (lower/atomic.c). */
#include "isel/build/builder.h"
#include "lower/atomic.h"

/* A compare-and-swap has one ordering for success and one for failure. The instruction must serve both. */
static Ordering ordering_of(const IrValue *instruction)
{
    Ordering success = instruction->memory.ordering;
    if (instruction->op != IR_CMPXCHG)
        return success;
    Ordering failure = instruction->memory.failure_ordering;
    if (success == ORDER_RELEASE && failure == ORDER_ACQUIRE)
        return ORDER_ACQUIRE_RELEASE;
    return MAX(success, failure);
}

MirMemory build_synchronization(const Builder *b, const IrValue *instruction)
{
    MirMemory memory = {.ordering = ordering_of(instruction), .scope = instruction->memory.scope};
    if (memory.scope == SCOPE_WORKGROUP && build_is_one_wave(b))
        memory.scope = SCOPE_WAVEFRONT;
    return memory;
}

void build_fence(Builder *b, const IrValue *fence)
{
    dag_add(b->dag, &(DagNode){.op = DAG_FENCE, .memory.machine = build_synchronization(b, fence)});
}

/* A value of 32 or 64 bits as one integer. */
static DagNode *as_integer(Builder *b, const IrValue *value)
{
    DagNode **words = build_to_bits(b, value->type, build_elements(b, value));
    return dag_from_words(b->dag, (DagType)value->type->bits, words);
}

DagNode **build_atomic(Builder *b, const IrValue *atomic)
{
    Dag *dag = b->dag;
    const IrType *type = atomic->operands[1]->type;
    Access access = build_instruction_access(b, atomic, 0, false);
    DagNode *operands[3];
    DagNode shape = build_access_shape(dag, &access, DAG_ATOMIC, 0, type->store_size, operands);
    shape.type = (DagType)type->bits;
    shape.detail = lower_atomic_operation(atomic);

    if (atomic->op == IR_CMPXCHG) {
        DagNode *expected = as_integer(b, atomic->operands[1]);
        operands[shape.count++] =
            as_integer(b, atomic->operands[2]); /* the hardware takes the new value first */
        operands[shape.count++] = expected;
        DagNode **elements = build_nodes(b, 2);
        elements[0] = dag_add(dag, &shape);
        elements[1] = ICMP(IR_EQ, shape.type, elements[0], expected);
        return elements;
    }

    operands[shape.count++] = as_integer(b, atomic->operands[1]);
    DagNode *old = dag_add(dag, &shape);
    DagNode *words[2];
    for (unsigned i = 0; i < dag_word_count(shape.type); i++)
        words[i] = dag_word(dag, shape.type, old, i);
    return build_from_bits(b, type, words);
}

/* What accesses to buffers and images share. Both go through a descriptor: a few words that say where the
 * data lies, how large it is and what format it has. Each access is a MACHINE node with the operands of its
 * row in the instruction table.
 *
 * A descriptor is uniform by now (lower/waterfall.c), but it may be in VGPRs. Legalization sees from the row
 * that it belongs in SGPRs. */
#include "isel/build/intrinsics.h"

#include "ir/cache_policy.h"
#include "target/cache_policy.h"
#include "target/layout.h"

/* A bit for a cache that the processor lacks has nothing to act on, and is dropped. */
static uint32_t policy_modifiers(const Target *target, uint32_t policy)
{
    if (target_has(target, FEATURE_TEMPORAL_HINTS))
        return cache_policy_modifiers(policy & IR_POLICY_HINT_AND_SCOPE);
    uint32_t modifiers = 0;
    if (policy & IR_POLICY_GLC)
        modifiers |= MODIFIER_GLC;
    if (policy & IR_POLICY_SLC)
        modifiers |= MODIFIER_SLC;
    if (policy & IR_POLICY_DLC && target_has(target, FEATURE_DLC))
        modifiers |= MODIFIER_DLC;
    if (policy & IR_POLICY_SC1 && target_has(target, FEATURE_CACHE_SCOPES))
        modifiers |= MODIFIER_DLC;
    return modifiers;
}

/* On the first processors with AGPRs, the bit that became sc1 asks for coherence with the whole system. */
static bool has_scc_bit(const Target *target)
{
    return target_has(target, FEATURE_ACCUMULATORS) && !target_has(target, FEATURE_CACHE_SCOPES);
}

/* Not every temporal hint has a meaning. */
static void check_hint(const Builder *b, const IrValue *call, uint32_t policy)
{
    unsigned properties = ir_intrinsic_properties(call->intrinsic);
    bool writes = properties & IR_INTRINSIC_WRITES;
    if (!writes && (policy & IR_POLICY_HINT) == IR_POLICY_HINT)
        BUILD_REFUSE(b, "a load has no temporal hint %d", IR_POLICY_HINT);
    if (!writes || !(properties & IR_INTRINSIC_READS))
        return;
    CacheScope scope = cache_scope(cache_policy_modifiers(policy));
    bool returns = b->values[call->id].uses > 0;
    if (policy & IR_POLICY_CASCADE && (returns || scope < CACHE_SCOPE_DEVICE))
        BUILD_REFUSE(
            b, "an atomic can cascade only if its result is unused and its scope is the device or more");
    /* llvm-mc takes that hint and scope for a bypass, and rejects them. */
    if (policy & IR_POLICY_SLC && returns && scope == CACHE_SCOPE_SYSTEM)
        BUILD_REFUSE(b, "a non-temporal atomic of system scope whose result is used");
}

DagNode build_resource_shape(const Builder *b, const IrValue *call)
{
    uint32_t policy = (uint32_t)call->operands[call->operand_count - 1]->bits;
    bool has_hint = target_has(b->dag->target, FEATURE_TEMPORAL_HINTS);
    uint32_t known = has_hint ? IR_POLICY_KNOWN_WITH_HINTS : IR_POLICY_KNOWN;
    uint32_t unknown = policy & ~(known | IR_POLICY_VOLATILE);
    if (unknown)
        BUILD_REFUSE(b, "bit %u of the cache policy has no known meaning", bits_trailing_zeros(unknown));
    if (has_hint)
        check_hint(b, call, policy);
    else if (policy & IR_POLICY_SC1 && has_scc_bit(b->dag->target))
        BUILD_REFUSE(b, "the scc bit of the cache policy");
    DagNode shape = {.op = DAG_MACHINE};
    if (policy & IR_POLICY_VOLATILE)
        shape.flags = IR_VOLATILE;
    shape.machine.modifiers = policy_modifiers(b->dag->target, policy);
    return shape;
}

const IrType *build_resource_type(const IrValue *call)
{
    if (call->type->kind == IR_TYPE_VOID)
        return call->operands[0]->type;
    if (call->type->kind == IR_TYPE_STRUCT)
        return call->type->fields[0];
    return call->type;
}

bool build_fits_format(const IrType *type)
{
    unsigned bits = ir_type_scalar(type)->bits;
    return type->scalar_count <= 4 && (bits == 16 || bits == 32);
}

void build_resource_load(Dag *dag, DagNode shape, unsigned width, DagNode **words)
{
    shape.type = dag_words_type(width);
    /* A load that reports faults leaves its registers alone when one happens, so they start as zeros. */
    if (shape.machine.modifiers & (MODIFIER_TFE | MODIFIER_LWE)) {
        for (unsigned i = 0; i < width; i++)
            words[i] = WORD(0);
        shape.operands[shape.count++] = dag_from_words(dag, shape.type, words);
    }
    DagNode *load = dag_add(dag, &shape);
    for (unsigned i = 0; i < width; i++)
        words[i] = dag_word(dag, shape.type, load, i);
}

DagNode **build_resource_result(Builder *b, const IrValue *call, DagNode *const *words, DagNode *status)
{
    const IrType *type = build_resource_type(call);
    DagNode **elements = build_nodes(b, type->scalar_count + 1);
    memcpy(elements, build_from_bits(b, type, words), type->scalar_count * sizeof(DagNode *));
    elements[type->scalar_count] = status;
    return elements;
}

DagNode *build_atomic_data(Builder *b, const IrValue *call, unsigned count)
{
    enum { MAX_WORDS = 4 };
    const IrType *type = call->type;
    if (type->bits != 32 && type->bits != 64)
        BUILD_REFUSE(b, "an atomic of a buffer or an image must be of 32 or 64 bits");
    unsigned width = type->bits / 32;
    DagNode *words[MAX_WORDS];
    for (size_t i = 0; i < count; i++) {
        DagNode **value = build_to_bits(b, type, build_elements(b, call->operands[i]));
        memcpy(&words[i * width], value, width * sizeof(DagNode *));
    }
    return dag_from_words(b->dag, dag_words_type(count * width), words);
}

DagNode **build_resource_atomic(Builder *b, const IrValue *call, DagNode shape, unsigned width)
{
    shape.flags |= DAG_VARIES; /* each lane finds what the one before it has left */
    /* On an atomic this bit asks for the old value, so the encoder sets it if the result is used. */
    shape.machine.modifiers &= ~(uint32_t)MODIFIER_GLC;
    shape.machine.modifiers &=
        ~layout_get(b->dag->target, instruction_table[shape.opcode].format)->not_for_atomics;
    DagNode **words = build_nodes(b, width);
    build_resource_load(b->dag, shape, width, words);
    return build_from_bits(b, call->type, words);
}

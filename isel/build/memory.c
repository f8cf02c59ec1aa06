/* Loads, stores and atomics. A value moves as words, in nodes of up to DAG_MAX_ACCESS bytes that legalization
 * cuts down to what the address space has. */
#include "isel/build/builder.h"
#include "lower/atomic.h"

Access build_plain_access(DagNode *address, AddressSpace space, uint32_t align)
{
    return (Access){address, {.space = space, .align = (uint8_t)MIN(align, DAG_MAX_ACCESS)}};
}

Access build_constant_access(DagNode *address, uint32_t align)
{
    Access access = build_plain_access(address, SPACE_CONSTANT, align);
    access.memory.unclobbered = true;
    access.memory.machine.flags = MIR_INVARIANT;
    return access;
}

static DagNode access_shape(Dag *dag, Access *access, DagOp op, uint64_t offset, uint64_t size)
{
    DagNode shape;
    dag_shape(&shape, op, TYPE_NONE, NULL, 0)->immediate = offset;
    shape.memory = access->memory;
    DagNode *address = access->address;
    DagType type =
        access->memory.space == SPACE_LDS || access->memory.space == SPACE_PRIVATE ? TYPE_I32 : TYPE_I64;
    if (dag_is_by_constant(address, DAG_ADD) || (dag_is_constant(address) && type == TYPE_I32)) {
        shape.immediate +=
            (uint64_t)bits_sign_extend(address->count ? dag_right(address) : address->immediate, type);
        access->address = address->count ? address->operands[0] : WORD(0);
    }
    unsigned promised = bits_trailing_zeros(access->memory.align | offset);
    unsigned known =
        bits_trailing_zeros(access->address->known.may_be_one | shape.immediate | DAG_MAX_ACCESS);
    shape.memory.align = (uint8_t)(1U << MAX(promised, known));
    shape.memory.size = (uint8_t)size;
    return shape;
}

/* Scalar loads are of whole aligned words, and reading all of one is harmless in constant memory. */
static DagNode *load_through_word(Dag *dag, DagNode shape)
{
    DagNode *address = shape.operands[0];
    unsigned skip = shape.memory.align >= 4 ? 0 : shape.immediate % 4;
    bool is_aligned = shape.memory.align >= 4 || address->known.may_be_one % 4 == 0;
    if (shape.memory.space != SPACE_CONSTANT || address->in_vector_bank || !is_aligned ||
        skip + shape.memory.size > 4 || shape.memory.machine.flags & MIR_VOLATILE)
        return dag_add(dag, &shape);
    shape.immediate -= skip;
    shape.memory.size = 4;
    shape.memory.align = (uint8_t)MAX(shape.memory.align, 4);
    return OP32(LSHR, dag_add(dag, &shape), WORD(8 * skip));
}

DagNode **build_load_words(Builder *b, Access access, uint64_t offset, uint64_t size)
{
    Dag *dag = b->dag;
    DagNode **words = build_nodes(b, (size + 3) / 4);
    for (uint64_t done = 0, step; done < size; done += step) {
        step = size - done >= 4 ? MIN(size - done, DAG_MAX_ACCESS) & ~UINT64_C(3) : size - done;
        Access piece = access;
        DagNode shape = access_shape(dag, &piece, DAG_LOAD, offset + done, step);
        shape.type = dag_words_type((unsigned)(step + 3) / 4);
        shape.operands = &piece.address;
        shape.count = 1;
        DagNode *load = step < 4 ? load_through_word(dag, shape) : dag_add(dag, &shape);
        for (unsigned i = 0; 4 * (uint64_t)i < step; i++)
            words[done / 4 + i] = dag_word(dag, shape.type, load, i);
    }
    return words;
}

void build_store_words(Builder *b, Access access, uint64_t offset, uint64_t size, DagNode *const *words)
{
    Dag *dag = b->dag;
    for (uint64_t done = 0; done < size; done += DAG_MAX_ACCESS) {
        Access piece = access;
        DagNode shape = access_shape(dag, &piece, DAG_STORE, offset + done, MIN(size - done, DAG_MAX_ACCESS));
        shape.operands =
            (DagNode *[]){piece.address, dag_from_words(dag, dag_words_type((shape.memory.size + 3U) / 4),
                                                        words + done / 4)};
        shape.count = 2;
        dag_add(dag, &shape);
    }
}

DagNode **build_load(Builder *b, Access access, const IrType *type)
{
    if (!ir_type_is_aggregate(type))
        return build_from_bits(b, type, build_load_words(b, access, 0, type->store_size));
    DagNode **elements = build_nodes(b, type->scalar_count), **next = elements;
    MemberArray members = build_members(b, type);
    ARRAY_EACH (i, members) {
        const IrType *member = members.items[i].type;
        memcpy(next,
               build_from_bits(b, member,
                               build_load_words(b, access, members.items[i].offset, member->store_size)),
               member->scalar_count * sizeof(DagNode *));
        next += member->scalar_count;
    }
    return elements;
}

void build_store(Builder *b, Access access, const IrType *type, DagNode *const *elements)
{
    MemberArray members = build_members(b, type);
    ARRAY_EACH (i, members) {
        const IrType *member = members.items[i].type;
        build_store_words(b, access, members.items[i].offset, member->store_size,
                          build_to_bits(b, member, elements));
        elements += member->scalar_count;
    }
}

/* ---- Instructions ---- */

static MirMemory synchronisation(const Builder *b, const IrValue *value)
{
    MirMemory memory = {.ordering = value->memory.ordering, .scope = value->memory.scope};
    Ordering failure = value->op == IR_CMPXCHG ? value->memory.failure_ordering : ORDER_NOT_ATOMIC;
    bool does_both = failure == ORDER_ACQUIRE && memory.ordering == ORDER_RELEASE;
    memory.ordering = does_both ? ORDER_ACQUIRE_RELEASE : MAX(memory.ordering, failure);
    if (memory.scope == SCOPE_WORKGROUP && build_is_one_wave(b))
        memory.scope = SCOPE_WAVEFRONT;
    return memory;
}

static uint64_t constant_part(const DagNode *address)
{
    return dag_is_by_constant(address, DAG_ADD) ? dag_right(address) : 0;
}

static const DagNode *variable_part(const DagNode *address)
{
    return dag_is_by_constant(address, DAG_ADD) ? address->operands[0] : address;
}

/* The hardware tells the address space from the register alone, so that must point into the same object. */
static DagNode *flat_address(Builder *b, const IrValue *pointer, DagNode *address)
{
    Dag *dag = b->dag;
    bool is_field =
        pointer->op == IR_GETELEMENTPTR && pointer->flags & IR_INBOUNDS && pointer->block == b->block;
    for (uint32_t i = 1; is_field && i < pointer->operand_count; i++)
        is_field = pointer->operands[i]->op == IR_CONSTANT;
    DagNode *base = is_field ? build_operand(b, pointer, 0) : address;
    if (variable_part(base) != variable_part(address)) /* folding has changed more than the last constant */
        base = address;
    return OP(ADD, TYPE_I64, OP(FREEZE, TYPE_I64, base),
              INT(TYPE_I64, constant_part(address) - constant_part(base)));
}

Access build_pointer_access(Builder *b, const IrValue *pointer, uint32_t align)
{
    DagNode *address = build_elements(b, pointer)[0];
    AddressSpace space = pointer->type->space;
    return build_plain_access(space == SPACE_FLAT ? flat_address(b, pointer, address) : address, space,
                              align);
}

static Access access_through(Builder *b, const IrValue *value, unsigned index)
{
    const IrValue *pointer = value->operands[index];
    AddressSpace space = pointer->type->space;
    bool is_volatile = value->flags & IR_VOLATILE || (value->op == IR_INTRINSIC && value->operands[3]->bits);
    bool is_atomic =
        value->op != IR_INTRINSIC && value->memory.ordering != ORDER_NOT_ATOMIC && space != SPACE_PRIVATE;
    Access access = build_pointer_access(b, pointer, value->memory.align);
    DagMemory *memory = &access.memory;
    if (is_atomic)
        memory->machine = synchronisation(b, value);
    if (is_atomic && value->op <= IR_STORE) {
        const IrType *type = value->op == IR_LOAD ? value->type : value->operands[0]->type;
        if (type->store_size > 8 || value->memory.align < type->store_size)
            BUILD_REFUSE(b, "an atomic access must be of at most 64 bits and aligned to its size");
    }
    build_describe_object(b, pointer, memory);
    if (space == SPACE_CONSTANT || (space == SPACE_GLOBAL && value->flags & IR_INVARIANT))
        memory->machine.flags |= MIR_INVARIANT;
    memory->unclobbered |=
        memory->machine.flags & MIR_INVARIANT || (space == SPACE_GLOBAL && value->flags & IR_NO_CLOBBER);
    bool reads_only = value->op == IR_LOAD || (value->op == IR_INTRINSIC && index == 1);
    if (is_atomic || !reads_only || (is_volatile && space != SPACE_CONSTANT)) {
        memory->unclobbered = false;
        memory->machine.flags = 0;
    }
    memory->machine.flags |=
        (is_volatile ? MIR_VOLATILE : 0) | (value->flags & IR_NONTEMPORAL ? MIR_NONTEMPORAL : 0);
    return access;
}

static DagNode **build_atomic(Builder *b, const IrValue *atomic)
{
    Dag *dag = b->dag;
    const IrType *type = atomic->operands[1]->type;
    DagType bits = (DagType)type->bits;
    DagNode *operands[3], **elements = build_nodes(b, 2);
    Access access = access_through(b, atomic, 0);
    DagNode shape = access_shape(dag, &access, DAG_ATOMIC, 0, type->store_size);
    operands[0] = access.address;
    for (uint32_t i = 1; i < atomic->operand_count; i++) /* the hardware takes the new value first */
        operands[atomic->operand_count - i] =
            dag_from_words(dag, bits, build_to_bits(b, type, build_elements(b, atomic->operands[i])));
    shape.type = bits;
    shape.detail = lower_atomic_operation(atomic);
    shape.operands = operands;
    shape.count = (uint16_t)atomic->operand_count;
    elements[0] = dag_add(dag, &shape);
    if (atomic->op == IR_CMPXCHG) {
        elements[1] = ICMP(IR_EQ, bits, elements[0], operands[2]);
        return elements;
    }
    return build_from_bits(
        b, type,
        (DagNode *[]){dag_word(dag, bits, elements[0], 0), dag_word(dag, bits, elements[0], bits / 64)});
}

/* Everything is loaded before anything is stored, so the two may overlap. */
DagNode **build_memory_transfer(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    uint64_t size = (uint64_t)call->operands[2]->bits;
    DagNode **words = build_nodes(b, size / 4 + 1);
    if (call->intrinsic == IR_memset) {
        DagNode *word =
            OP32(MUL, CONVERT(ZEXT, TYPE_I32, TYPE_I8, build_operand(b, call, 1)), WORD(0x01010101));
        for (uint64_t i = 0; i <= size / 4; i++)
            words[i] = word;
    } else {
        words = build_load_words(b, access_through(b, call, 1), 0, size);
    }
    build_store_words(b, access_through(b, call, 0), 0, size, words);
    return NULL;
}

DagNode **build_memory_operation(Builder *b, const IrValue *value)
{
    switch (value->op) {
    case IR_LOAD: return build_load(b, access_through(b, value, 0), value->type);
    case IR_STORE:
        build_store(b, access_through(b, value, 1), value->operands[0]->type,
                    build_elements(b, value->operands[0]));
        break;
    case IR_FENCE:
        dag_add(b->dag, &(DagNode){.op = DAG_FENCE, .memory.machine = synchronisation(b, value)});
        break;
    default: return build_atomic(b, value);
    }
    return NULL;
}

/* Loads and stores.
 *
 * Memory knows no types, so a value moves as 32-bit words. One node moves up to DAG_MAX_ACCESS bytes, and
 * legalization later cuts it down to what the address space has instructions for. Those instructions can add
 * a constant to their address, so the node keeps that constant apart:
 *
 *     %q = getelementptr i8, ptr %p, i64 16           t1 = load t0, offset 16, 8 bytes
 *     %v = load <2 x float>, ptr %q            =>     v0 = part 0 of t1
 *                                                     v1 = part 1 of t1
 *
 * The node also says what is known of the memory. A load from memory that is *unclobbered*, not written since
 * the kernel began, may use the scalar unit, whose cache does not see stores. */
#include "isel/build/rare_pointers.h"

/* ---- Accesses ---- */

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

/* An address is a variable part plus a constant part, which may be 0. */
static DagNode *variable_part(DagNode *address)
{
    return dag_is_by_constant(address, DAG_ADD) ? address->operands[0] : address;
}

static uint64_t constant_part(const DagNode *address)
{
    return dag_is_by_constant(address, DAG_ADD) ? dag_right(address) : 0;
}

/* Whether the pointer lies a constant distance from another one, within the same object. */
static bool is_field_address(const Builder *b, const IrValue *pointer)
{
    if (pointer->op != IR_GETELEMENTPTR || !(pointer->flags & IR_INBOUNDS) || pointer->block != b->block)
        return false;
    for (uint32_t i = 1; i < pointer->operand_count; i++)
        if (pointer->operands[i]->op != IR_CONSTANT)
            return false;
    return true;
}

/* A flat pointer may point into any address space. The hardware tells which from the register alone, before
 * it adds the constant, so the register must point into the same object. A FREEZE hides any
 * other constant. */
static DagNode *flat_address(Builder *b, const IrValue *pointer, DagNode *address)
{
    Dag *dag = b->dag;
    DagNode *base = address;
    if (is_field_address(b, pointer)) {
        DagNode *object = build_operand(b, pointer, 0);
        if (variable_part(object) ==
            variable_part(address)) /* folding may have changed more than a constant */
            base = object;
    }
    uint64_t distance = constant_part(address) - constant_part(base);
    DagNode *frozen = OP(FREEZE, TYPE_I64, base);
    return OP(ADD, TYPE_I64, frozen, INT(TYPE_I64, distance));
}

Access build_pointer_access(Builder *b, const IrValue *pointer, uint32_t align)
{
    AddressSpace space = pointer->type->space;
    if (space == SPACE_CONSTANT_32)
        return build_plain_access(build_widened_address(b, pointer), SPACE_CONSTANT, align);
    DagNode *address = build_elements(b, pointer)[0];
    if (space == SPACE_FLAT)
        address = flat_address(b, pointer, address);
    return build_plain_access(address, space, align);
}

static bool is_volatile(const IrValue *instruction)
{
    if (instruction->op == IR_INTRINSIC && instruction->operands[3]->bits) /* memcpy says so by an argument */
        return true;
    return instruction->flags & IR_VOLATILE;
}

/* No other lane can see private memory, so there an atomic access is a plain one. */
static bool is_atomic(const IrValue *instruction, AddressSpace space)
{
    return instruction->op != IR_INTRINSIC && instruction->memory.ordering != ORDER_NOT_ATOMIC &&
           space != SPACE_PRIVATE;
}

/* The IR may promise that memory is *invariant*, never written at all, or that it is unclobbered. */
static void add_promises(const IrValue *load, DagMemory *memory)
{
    bool is_global = memory->space == SPACE_GLOBAL;
    if (memory->space == SPACE_CONSTANT || (is_global && load->flags & IR_INVARIANT))
        memory->machine.flags |= MIR_INVARIANT;
    if (memory->machine.flags & MIR_INVARIANT || (is_global && load->flags & IR_NO_CLOBBER))
        memory->unclobbered = true;
}

Access build_instruction_access(Builder *b, const IrValue *instruction, unsigned index, bool only_reads)
{
    const IrValue *pointer = instruction->operands[index];
    Access access = build_pointer_access(b, pointer, instruction->memory.align);
    AddressSpace space = access.memory.space;
    DagMemory *memory = &access.memory;
    if (is_atomic(instruction, space))
        memory->machine = build_synchronization(b, instruction);
    build_describe_object(b, pointer, memory);

    /* Only an ordinary read may rely on the memory's not changing. */
    bool expects_change =
        is_atomic(instruction, space) || (is_volatile(instruction) && space != SPACE_CONSTANT);
    if (only_reads && !expects_change) {
        add_promises(instruction, memory);
    } else {
        memory->unclobbered = false;
        memory->machine.flags = 0;
    }
    if (is_volatile(instruction))
        memory->machine.flags |= MIR_VOLATILE;
    if (instruction->flags & IR_NONTEMPORAL)
        memory->machine.flags |= MIR_NONTEMPORAL;
    return access;
}

/* ---- Words ---- */

static DagType pointer_type(AddressSpace space)
{
    return space == SPACE_LDS || space == SPACE_PRIVATE ? TYPE_I32 : TYPE_I64;
}

DagNode build_access_shape(Dag *dag, const Access *access, DagOp op, uint64_t offset, uint64_t size,
                           DagNode **operands)
{
    DagType type = pointer_type(access->memory.space);
    DagNode *base = variable_part(access->address);
    uint64_t constant = constant_part(access->address);
    if (dag_is_constant(access->address) && type == TYPE_I32) { /* such as the place of a variable in LDS */
        base = WORD(0);
        constant = access->address->immediate;
    }
    operands[0] = base;

    DagNode shape;
    dag_shape(&shape, op, TYPE_NONE, operands, 1);
    shape.immediate = offset + (uint64_t)bits_sign_extend(constant, type);
    shape.memory = access->memory;
    shape.memory.size = (uint8_t)size;
    /* The address's known bits may show more zeros at its low end than the IR has promised. */
    unsigned promised_zeros = bits_trailing_zeros(access->memory.align | offset);
    unsigned known_zeros = bits_trailing_zeros(base->known.may_be_one | shape.immediate | DAG_MAX_ACCESS);
    shape.memory.align = (uint8_t)(1U << MAX(promised_zeros, known_zeros));
    return shape;
}

/* A load of less than a word. The scalar unit loads only whole, aligned words. In constant memory reading too
 * much is harmless, so if the bytes lie in one word, that word is loaded and shifted. */
static DagNode *load_bytes(Dag *dag, DagNode shape)
{
    const DagNode *base = shape.operands[0];
    DagMemory *memory = &shape.memory;
    bool starts_word = memory->align >= 4;
    unsigned skipped = starts_word ? 0 : shape.immediate % 4;
    bool lies_in_word = (starts_word || base->known.may_be_one % 4 == 0) && skipped + memory->size <= 4;
    bool may_be_scalar =
        memory->space == SPACE_CONSTANT && !base->in_vector_bank && !(memory->machine.flags & MIR_VOLATILE);
    if (!lies_in_word || !may_be_scalar)
        return dag_add(dag, &shape);

    shape.immediate -= skipped;
    memory->size = 4;
    memory->align = (uint8_t)MAX(memory->align, 4);
    DagNode *word = dag_add(dag, &shape);
    return OP32(LSHR, word, WORD(8 * skipped));
}

static unsigned words_in(uint64_t bytes)
{
    return (unsigned)((bytes + 3) / 4);
}

/* Whole words are loaded first, and then the one to three bytes that may be left. */
DagNode **build_load_words(Builder *b, Access access, uint64_t offset, uint64_t size)
{
    Dag *dag = b->dag;
    DagNode **words = build_nodes(b, words_in(size));
    uint64_t done = 0;
    while (done < size) {
        uint64_t piece = MIN(size - done, DAG_MAX_ACCESS);
        if (piece > 4)
            piece -= piece % 4;
        DagNode *operands[1];
        DagNode shape = build_access_shape(dag, &access, DAG_LOAD, offset + done, piece, operands);
        shape.type = dag_words_type(words_in(piece));
        DagNode *load = piece < 4 ? load_bytes(dag, shape) : dag_add(dag, &shape);
        for (unsigned i = 0; i < words_in(piece); i++)
            words[done / 4 + i] = dag_word(dag, shape.type, load, i);
        done += piece;
    }
    return words;
}

void build_store_words(Builder *b, Access access, uint64_t offset, uint64_t size, DagNode *const *words)
{
    Dag *dag = b->dag;
    for (uint64_t done = 0; done < size; done += DAG_MAX_ACCESS) {
        uint64_t piece = MIN(size - done, DAG_MAX_ACCESS);
        DagNode *operands[2];
        DagNode shape = build_access_shape(dag, &access, DAG_STORE, offset + done, piece, operands);
        operands[shape.count++] = dag_from_words(dag, dag_words_type(words_in(piece)), words + done / 4);
        dag_add(dag, &shape);
    }
}

/* ---- Values. An array or a struct moves member by member, which leaves its padding alone. ---- */

static DagNode **load_member(Builder *b, Access access, const IrType *type, uint64_t offset)
{
    DagNode **words = build_load_words(b, access, offset, type->store_size);
    return build_from_bits(b, type, words);
}

DagNode **build_load(Builder *b, Access access, const IrType *type)
{
    if (!ir_type_is_aggregate(type))
        return load_member(b, access, type, 0);
    DagNode **elements = build_nodes(b, type->scalar_count);
    DagNode **next = elements;
    MemberArray members = build_members(b, type);
    ARRAY_EACH (i, members) {
        Member member = members.items[i];
        DagNode **loaded = load_member(b, access, member.type, member.offset);
        memcpy(next, loaded, member.type->scalar_count * sizeof(DagNode *));
        next += member.type->scalar_count;
    }
    return elements;
}

void build_store(Builder *b, Access access, const IrType *type, DagNode *const *elements)
{
    MemberArray members = build_members(b, type);
    ARRAY_EACH (i, members) {
        Member member = members.items[i];
        DagNode **words = build_to_bits(b, member.type, elements);
        build_store_words(b, access, member.offset, member.type->store_size, words);
        elements += member.type->scalar_count;
    }
}

/* ---- Instructions ---- */

/* An atomic load or store must be one instruction. */
static void check_atomic_size(const Builder *b, const IrValue *instruction, const Access *access,
                              const IrType *type)
{
    bool is_one_instruction = type->store_size <= 8 && instruction->memory.align >= type->store_size;
    if (is_atomic(instruction, access->memory.space) && !is_one_instruction)
        BUILD_REFUSE(b, "an atomic access must be of at most 64 bits and aligned to its size");
}

DagNode **build_load_instruction(Builder *b, const IrValue *load)
{
    Access access = build_instruction_access(b, load, 0, true);
    check_atomic_size(b, load, &access, load->type);
    return build_load(b, access, load->type);
}

void build_store_instruction(Builder *b, const IrValue *store)
{
    const IrValue *value = store->operands[0];
    DagNode **elements = build_elements(b, value);
    Access access = build_instruction_access(b, store, 1, false);
    check_atomic_size(b, store, &access, value->type);
    build_store(b, access, value->type, elements);
}

/* Enough words for `size` copies of the byte. */
static DagNode **repeat_byte(Builder *b, DagNode *byte, uint64_t size)
{
    Dag *dag = b->dag;
    DagNode *word = OP32(MUL, CONVERT(ZEXT, TYPE_I32, TYPE_I8, byte), WORD(0x01010101));
    DagNode **words = build_nodes(b, words_in(size));
    for (unsigned i = 0; i < words_in(size); i++)
        words[i] = word;
    return words;
}

/* Its length is a small constant by now (lower/transfer.c). Everything is loaded before anything is stored,
 * so the source and the destination may overlap. */
DagNode **build_memory_transfer(Builder *b, const IrValue *call)
{
    uint64_t size = (uint64_t)call->operands[2]->bits;
    DagNode **words;
    if (call->intrinsic == IR_memset)
        words = repeat_byte(b, build_operand(b, call, 1), size);
    else
        words = build_load_words(b, build_instruction_access(b, call, 1, true), 0, size);
    build_store_words(b, build_instruction_access(b, call, 0, false), 0, size, words);
    return NULL;
}

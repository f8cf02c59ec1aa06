/* Buffer accesses. The hardware finds the address as
 *
 *     the descriptor's base + its stride * index + offset + scalar offset + a constant in the instruction
 *
 * and ignores an access that lies beyond the descriptor's size. Only a STRUCT access has an index. */
#include "isel/build/intrinsics.h"
#include "lower/atomic.h"
#include "target/legality.h"

enum { MAX_BUFFER_BYTES = 16, MAX_BUFFER_OPERANDS = 5 };

typedef struct {
    DagNode shape; /* from build_resource_shape */
    DagNode *descriptor;
    DagNode *index; /* NULL for a raw buffer */
    DagNode *offset;
    DagNode *scalar_offset;
} BufferAccess;

/* A typed access has its format before the cache policy. The number is the family's own, as in its assembly.
 */
static uint32_t read_format(const Builder *b, const IrValue *call)
{
    enum { FORMAT_LIMIT = 128 };
    Uint128 format = call->operands[call->operand_count - 2]->bits;
    if (format >= FORMAT_LIMIT)
        BUILD_REFUSE(b, "the format of a typed buffer access must be below %d", FORMAT_LIMIT);
    return (uint32_t)format;
}

/* The arguments are any data, the descriptor, any index, the two offsets, any format and the cache policy. */
static BufferAccess read_arguments(Builder *b, const IrValue *call, const IntrinsicLowering *lowering)
{
    BufferAddressing addressing = lowering->addressing;
    bool is_typed = lowering->data == BUFFER_TYPED;
    uint32_t offset = call->operand_count - (is_typed ? 4 : 3);
    uint32_t descriptor = addressing == BUFFER_STRUCT ? offset - 2 : offset - 1;
    BufferAccess access = {.shape = build_resource_shape(b, call)};
    if (is_typed)
        access.shape.machine.control = read_format(b, call);
    access.descriptor = build_tuple(b, call->operands[descriptor]);
    if (addressing == BUFFER_STRUCT)
        access.index = build_operand(b, call, descriptor + 1);
    access.offset = build_operand(b, call, offset);
    access.scalar_offset = build_operand(b, call, offset + 1);
    return access;
}

/* The range check sees the sum of the offset and the instruction's constant, so a constant may move there
 * only if that sum does not wrap. */
static bool adds_constant_without_wrapping(const DagNode *offset)
{
    if (!dag_is_by_constant(offset, DAG_ADD))
        return false;
    return offset->flags & IR_NUW || offset->operands[0]->known.max + dag_right(offset) <= UINT32_MAX;
}

/* Puts what fits of `offset` + `constant` into the instruction, and gives the rest. */
static DagNode *split_offset(Dag *dag, DagNode *offset, uint64_t constant, DagNode *shape)
{
    if (offset->op == DAG_UNDEF)
        offset = WORD(0);
    if (dag_is_constant(offset)) {
        constant += offset->immediate;
        offset = WORD(0);
    } else if (adds_constant_without_wrapping(offset)) {
        constant += dag_right(offset);
        offset = offset->operands[0];
    }
    shape->immediate = constant % target_offset_reach(dag->target, FORMAT_MUBUF);
    return OP32(ADD, offset, WORD(constant - shape->immediate));
}

static void add_operands_at(Dag *dag, const BufferAccess *access, DagNode *offset, DagNode *shape)
{
    /* One operand holds the index, the offset, both or neither. */
    DagNode *address;
    if (access->index) {
        shape->machine.modifiers |= MODIFIER_IDXEN;
        address = OP32(FREEZE, access->index);
    } else {
        address = dag_undef(dag, TYPE_I32);
    }
    if (!dag_is_value(offset, 0)) {
        shape->machine.modifiers |= MODIFIER_OFFEN;
        address = access->index ? OP(PAIR, TYPE_I64, address, offset) : offset;
    }
    shape->operands[shape->count++] = address;
    shape->operands[shape->count++] = access->descriptor;
    shape->operands[shape->count++] = access->scalar_offset;
}

/* Appends the operands that follow any data, for an access `skip` bytes further on. */
static void add_address_operands(Dag *dag, const BufferAccess *access, uint32_t skip, DagNode *shape)
{
    add_operands_at(dag, access, split_offset(dag, access->offset, skip, shape), shape);
}

/* One instruction that stores the words, or loads them. Gives the status word of a load that has one. */
static DagNode *add_access(Dag *dag, const BufferAccess *access, Opcode opcode, uint32_t skip,
                           DagNode **words)
{
    const InstructionInfo *info = &instruction_table[opcode];
    unsigned width = info->operands[0].width;
    DagNode *operands[MAX_BUFFER_OPERANDS];
    DagNode shape = access->shape;
    shape.opcode = opcode;
    shape.operands = operands;
    if (info->effects & STORES) {
        operands[shape.count++] = dag_from_words(dag, dag_words_type(width), words);
        add_address_operands(dag, access, skip, &shape);
        dag_add(dag, &shape);
        return NULL;
    }
    add_address_operands(dag, access, skip, &shape);
    if (!(shape.machine.modifiers & MODIFIER_TFE)) {
        build_resource_load(dag, shape, width, words);
        return NULL;
    }
    build_resource_load(dag, shape, width + 1, words);
    return words[width];
}

/* How many of the bytes that are left one instruction can move: whole words, or else two bytes or one. */
static uint32_t piece_size(uint32_t left)
{
    if (left >= 4)
        return MIN(left, MAX_BUFFER_BYTES) / 4 * 4;
    return MIN(left, 2);
}

static DagNode *transfer_bytes(Dag *dag, const BufferAccess *access, bool stores, uint32_t size,
                               DagNode **words)
{
    DagNode *status = NULL;
    for (uint32_t done = 0; done < size; done += piece_size(size - done)) {
        uint32_t piece = piece_size(size - done);
        Opcode opcode = stores ? opcode_store(FORMAT_MUBUF, piece) : opcode_load(FORMAT_MUBUF, piece);
        DagNode **word = &words[done / 4];
        if (done % 4 == 0) {
            status = add_access(dag, access, opcode, done, word);
            continue;
        }
        /* The third byte of a word moves on its own. A status word may follow it. */
        DagNode *byte[2] = {OP32(LSHR, *word, WORD(16))};
        status = add_access(dag, access, opcode, done, byte);
        *word = OP32(PACK, *word, byte[0]);
    }
    return status;
}

static Opcode formatted_opcode(const IrType *type, BufferData data, bool stores)
{
    unsigned components = (unsigned)type->scalar_count;
    unsigned bits = ir_type_scalar(type)->bits;
    if (data == BUFFER_TYPED)
        return stores ? opcode_typed_store(components, bits) : opcode_typed_load(components, bits);
    return stores ? opcode_format_store(components, bits) : opcode_format_load(components, bits);
}

/* Room for the words of a load: its bytes, rounded up, and a status word. */
static DagNode **room_for_load(const Builder *b, const IrType *type)
{
    return build_nodes(b, type->store_size / 4 + 2);
}

DagNode **build_buffer_access(Builder *b, const IrValue *call, const IntrinsicLowering *lowering)
{
    bool stores = call->type->kind == IR_TYPE_VOID;
    const IrType *type = build_resource_type(call);
    BufferAccess access = read_arguments(b, call, lowering);
    bool has_format = lowering->data == BUFFER_FORMATTED || lowering->data == BUFFER_TYPED;
    if (lowering->data == BUFFER_FRESH_BYTES)
        access.shape.flags |= DAG_MUST_RUN;
    if (has_format && !build_fits_format(type))
        BUILD_REFUSE(b, "a buffer access cannot have this type");
    if (call->type->kind == IR_TYPE_STRUCT)
        access.shape.machine.modifiers |= MODIFIER_TFE;

    DagNode **words;
    if (stores)
        words = build_to_bits(b, type, build_elements(b, call->operands[0]));
    else
        words = room_for_load(b, type);
    DagNode *status;
    if (has_format)
        status = add_access(b->dag, &access, formatted_opcode(type, lowering->data, stores), 0, words);
    else
        status = transfer_bytes(b->dag, &access, stores, (uint32_t)type->store_size, words);
    return stores ? NULL : build_resource_result(b, call, words, status);
}

/* ---- Atomics ---- */

/* An update of 32 or 64 bits, which gives the old value. It orders no other access. */
DagNode **build_buffer_atomic(Builder *b, const IrValue *call, const IntrinsicLowering *lowering)
{
    Dag *dag = b->dag;
    DagNode *data = build_atomic_data(b, call, lowering->atomic == ATOMIC_COMPARE_AND_SWAP ? 2 : 1);
    AtomicOperation operation = lower_operation_on_type(lowering->atomic, call->type);
    Opcode opcode = target_atomic_opcode(dag->target, FORMAT_MUBUF, operation, call->type->bits / 32, true);
    if (opcode == M_none)
        BUILD_REFUSE(b, "%s has no instruction for llvm.%s on %s", dag->target->processor->name,
                     ir_intrinsic_name(call->intrinsic), ir_type_text(b->context, call->type));
    BufferAccess access = read_arguments(b, call, lowering);
    DagNode *operands[MAX_BUFFER_OPERANDS];
    DagNode shape = access.shape;
    shape.opcode = opcode;
    shape.operands = operands;
    operands[shape.count++] = data;
    add_address_operands(dag, &access, 0, &shape);
    return build_resource_atomic(b, call, shape, call->type->bits / 32);
}

/* ---- Loads into LDS. The arguments are the source, the place in LDS and the size, then for a buffer any
 * index and the two offsets, and last a constant that is added to both sides, and the cache policy. ---- */

/* Sets `excess` to the constant if the instruction has no room for it, and otherwise to 0. */
static DagNode lds_load_shape(Builder *b, const IrValue *call, Format format, int32_t *excess)
{
    const Target *target = b->dag->target;
    uint32_t size = (uint32_t)call->operands[2]->bits;
    DagNode shape = build_resource_shape(b, call);
    shape.opcode = target_load_to_lds(target, format, size);
    if (shape.opcode == M_none)
        BUILD_REFUSE(b, "%s cannot load %u bytes straight into LDS", target->processor->name, size);
    uint32_t constant = (uint32_t)call->operands[call->operand_count - 2]->bits;
    shape.immediate = constant < target_offset_reach(target, format) ? constant : 0;
    *excess = (int32_t)(constant - shape.immediate);
    return shape;
}

/* The place in LDS goes into m0. */
static DagNode **add_load_to_lds(Builder *b, const IrValue *call, DagNode shape, int32_t excess)
{
    Dag *dag = b->dag;
    DagNode *place = build_operand(b, call, 1);
    if (place->in_vector_bank)
        place = dag_read_first_lane(dag, TYPE_I32, place,
                                    "All lanes must give one place in LDS, which goes into m0.");
    shape.operands[shape.count++] = OP32(ADD, place, WORD((uint32_t)excess));
    dag_add(dag, &shape);
    return NULL;
}

DagNode **build_buffer_load_to_lds(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    uint32_t offset = call->operand_count - 4;
    BufferAccess access = {.descriptor = build_tuple(b, call->operands[0])};
    if (call->intrinsic == IR_amdgcn_struct_buffer_load_lds)
        access.index = build_operand(b, call, offset - 1);
    access.offset = OP32(FREEZE, build_operand(b, call, offset));
    access.scalar_offset = build_operand(b, call, offset + 1);

    int32_t excess;
    DagNode *operands[MAX_BUFFER_OPERANDS];
    DagNode shape = lds_load_shape(b, call, FORMAT_MUBUF, &excess);
    shape.operands = operands;
    add_operands_at(dag, &access, OP32(ADD, access.offset, WORD((uint32_t)excess)), &shape);
    return add_load_to_lds(b, call, shape, excess);
}

DagNode **build_global_load_to_lds(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    if (call->operands[0]->type->space != SPACE_GLOBAL)
        BUILD_REFUSE(b, "a load into LDS needs a global pointer or a buffer fat pointer");
    int32_t excess;
    DagNode *operands[MAX_BUFFER_OPERANDS];
    DagNode shape = lds_load_shape(b, call, FORMAT_GLOBAL, &excess);
    shape.operands = operands;
    DagNode *address = OP(FREEZE, TYPE_I64, build_operand(b, call, 0));
    operands[shape.count++] = OP(ADD, TYPE_I64, address, INT(TYPE_I64, excess));
    operands[shape.count++] = dag_undef(dag, TYPE_I64); /* no scalar base */
    return add_load_to_lds(b, call, shape, excess);
}

/* ---- Scalar loads ---- */

/* The scalar cache is not coherent enough for a volatile load. It lacks CDNA's scopes, and the temporal hints
 * from 4 up. */
static bool needs_vector_cache(const Target *target, const DagNode *shape)
{
    if (shape->flags & IR_VOLATILE)
        return true;
    bool lacks_bit = target_has(target, FEATURE_CACHE_SCOPES) || target_has(target, FEATURE_TEMPORAL_HINTS);
    return lacks_bit && shape->machine.modifiers & MODIFIER_DLC;
}

/* Every processor can load a power of two of words, and some also three words, one byte or two. */
static uint32_t scalar_piece_size(const Target *target, uint32_t left)
{
    if (target_has_opcode(target, opcode_scalar_buffer_load(left)))
        return left;
    return MIN(1U << (bits_length(left) - 1), DAG_MAX_ACCESS);
}

static void add_scalar_loads(Dag *dag, const BufferAccess *access, uint32_t size, DagNode **words)
{
    DagNode *offset = access->offset;
    uint64_t constant = 0;
    if (dag_is_constant(offset) &&
        target_offset_fits(dag->target, FORMAT_SMEM, (int64_t)offset->immediate + size)) {
        constant = offset->immediate;
        offset = WORD(0);
    }
    DagNode *operands[MAX_BUFFER_OPERANDS] = {access->descriptor, offset};
    DagNode shape = access->shape;
    shape.operands = operands;
    shape.count = 2;
    if (!target_has(dag->target, FEATURE_TEMPORAL_HINTS))
        shape.machine.modifiers &= ~(uint32_t)MODIFIER_SLC; /* only vector accesses have this bit */
    uint32_t done = 0;
    while (done < size) {
        uint32_t piece = scalar_piece_size(dag->target, size - done);
        shape.opcode = opcode_scalar_buffer_load(piece);
        shape.immediate = constant + done;
        build_resource_load(dag, shape, (piece + 3) / 4, &words[done / 4]);
        done += piece;
    }
}

/* A vector load does the job where a scalar one cannot. */
DagNode **build_scalar_buffer_load(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    BufferAccess access = {.offset = build_operand(b, call, 1)};
    access.descriptor = build_tuple(b, call->operands[0]);
    access.shape = build_resource_shape(b, call);
    uint32_t size = (uint32_t)call->type->store_size;
    DagNode **words = room_for_load(b, call->type);
    bool is_divergent = ir_is_divergent_in(&b->uniformity, call->operands[1], b->block);
    bool has_scalar_size = size % 4 == 0 || target_has_opcode(dag->target, opcode_scalar_buffer_load(size));
    if (!has_scalar_size || is_divergent || needs_vector_cache(dag->target, &access.shape)) {
        access.scalar_offset = WORD(0);
        transfer_bytes(dag, &access, false, size, words);
    } else {
        add_scalar_loads(dag, &access, size, words);
    }
    return build_from_bits(b, call->type, words);
}

/* ---- Descriptors ---- */

/* 48 bits of base address, 16 of stride, a word for the size, and a word of flags. */
DagNode **build_buffer_descriptor(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagNode *base = build_operand(b, call, 0);
    DagNode *words[4];
    words[0] = dag_word(dag, TYPE_I64, base, 0);
    DagNode *base_high = dag_word(dag, TYPE_I64, base, 1);
    DagNode *stride = dag_word(dag, TYPE_I16, build_operand(b, call, 1), 0);
    words[1] = OP32(PACK, base_high, stride);
    words[2] = dag_word(dag, build_type(call->operands[2]->type), build_operand(b, call, 2), 0);
    words[3] = build_operand(b, call, 3);
    return build_single(b, dag_from_words(dag, TYPE_I128, words));
}

/* Buffers, images and exports. Each is one MACHINE node with the operands of its table row.
 * A descriptor is uniform by now, but may be in VGPRs; legalization sees from the row that it needs SGPRs. */
#include "isel/build/builder.h"
#include "target/legality.h"

enum { MAX_BUFFER_OFFSET = 4095, MAX_IMAGE_ADDRESS = 16 };

static DagNode *tuple_operand(Builder *b, const IrValue *value)
{
    return dag_from_words(b->dag, dag_words_type(value->type->bits / 32),
                          build_to_parts(b, value->type, build_elements(b, value)));
}

/* The bits of an intrinsic's cache policy. gfx942 calls the first two sc0 and nt. */
enum {
    POLICY_GLC = 1 << 0,
    POLICY_SLC = 1 << 1,
    POLICY_DLC = 1 << 2,
    POLICY_SC1 = 1 << 4,
    POLICY_SWIZZLED = 1 << 3 | 1 << 6, /* forbids merging accesses, which we never do; bit 6 is gfx12's */
};
#define POLICY_VOLATILE (UINT32_C(1) << 31)

/* A bit for a cache that the processor lacks has nothing to act on, and is dropped. */
static uint32_t policy_modifiers(const Target *target, uint32_t policy)
{
    uint32_t modifiers = (policy & POLICY_GLC ? MODIFIER_GLC : 0) | (policy & POLICY_SLC ? MODIFIER_SLC : 0);
    if (policy & POLICY_DLC && target->generation != GENERATION_GFX9)
        modifiers |= MODIFIER_DLC;
    if (policy & POLICY_SC1 && target_has(target, FEATURE_CACHE_SCOPES))
        modifiers |= MODIFIER_DLC;
    return modifiers;
}

static DagNode access_shape(const Builder *b, const IrValue *call)
{
    uint32_t policy = (uint32_t)call->operands[call->operand_count - 1]->bits;
    uint32_t unknown =
        policy & ~(POLICY_GLC | POLICY_SLC | POLICY_DLC | POLICY_SC1 | POLICY_SWIZZLED | POLICY_VOLATILE);
    if (unknown)
        BUILD_REFUSE(b, "bit %u of the cache policy has no known meaning", bits_trailing_zeros(unknown));
    DagNode shape = {.op = DAG_MACHINE, .flags = policy & POLICY_VOLATILE ? IR_VOLATILE : 0};
    shape.machine.modifiers = policy_modifiers(b->dag->target, policy);
    return shape;
}

/* Appends the words that the instruction gives. One that reports faults leaves its registers alone when one
 * happens, so they start as zeros. */
static void add_load(Dag *dag, DagNode shape, unsigned width, DagNode **words)
{
    bool reports = shape.machine.modifiers & (MODIFIER_TFE | MODIFIER_LWE);
    shape.type = dag_words_type(width);
    for (unsigned i = 0; reports && i < width; i++)
        words[i] = WORD(0);
    if (reports)
        shape.operands[shape.count++] = dag_from_words(dag, shape.type, words);
    DagNode *load = dag_add(dag, &shape);
    for (unsigned i = 0; i < width; i++)
        words[i] = dag_word(dag, shape.type, load, i);
}

static const IrType *loaded_type(const IrValue *call)
{
    return call->type->kind == IR_TYPE_STRUCT ? call->type->fields[0] : call->type;
}

/* Whether it can hold the components of a formatted element or a texel. */
static bool fits_format(const IrType *type)
{
    return type->scalar_count <= 4 && (ir_type_scalar(type)->bits == 16 || ir_type_scalar(type)->bits == 32);
}

static DagNode **loaded_leaves(Builder *b, const IrValue *call, DagNode *const *words, DagNode *status)
{
    const IrType *type = loaded_type(call);
    DagNode **elements = build_nodes(b, type->scalar_count + 1);
    memcpy(elements, build_from_bits(b, type, words), type->scalar_count * sizeof(DagNode *));
    elements[type->scalar_count] = status;
    return elements;
}

/* ---- Buffers ---- */

typedef struct {
    DagNode shape;
    DagNode *descriptor, *index, *offset, *scalar_offset; /* `index` is NULL for a raw buffer */
} BufferAccess;

/* The operands after any data, for `skip` bytes further on. The range check sees the sum of the two offsets,
 * so a constant moves to the instruction only if that sum does not wrap. */
static void add_buffer_operands(Dag *dag, const BufferAccess *access, uint32_t skip, DagNode *shape)
{
    DagNode *offset = access->offset->op == DAG_UNDEF ? WORD(0) : access->offset;
    uint64_t constant = skip;
    if (dag_is_constant(offset)) {
        constant += offset->immediate;
        offset = WORD(0);
    } else if (dag_is_by_constant(offset, DAG_ADD) &&
               (offset->flags & IR_NUW || offset->operands[0]->known.max + dag_right(offset) <= UINT32_MAX)) {
        constant += dag_right(offset);
        offset = offset->operands[0];
    }
    offset = OP32(ADD, offset, WORD(constant & ~(uint64_t)MAX_BUFFER_OFFSET));
    shape->immediate = constant & MAX_BUFFER_OFFSET;
    bool has_offset = !dag_is_value(offset, 0);
    shape->machine.modifiers |= (has_offset ? MODIFIER_OFFEN : 0) | (access->index ? MODIFIER_IDXEN : 0);
    DagNode *index = access->index ? OP32(FREEZE, access->index) : dag_undef(dag, TYPE_I32);
    shape->operands[shape->count++] = !has_offset     ? index
                                      : access->index ? OP(PAIR, TYPE_I64, index, offset)
                                                      : offset;
    shape->operands[shape->count++] = access->descriptor;
    shape->operands[shape->count++] = access->scalar_offset;
}

/* Stores the words, or loads them. Returns the status of a load that has one. */
static DagNode *add_buffer_access(Dag *dag, const BufferAccess *access, Opcode opcode, uint32_t skip,
                                  DagNode **words)
{
    const InstructionInfo *info = &instruction_table[opcode];
    unsigned width = info->operands[0].width;
    DagNode *operands[5], shape = access->shape;
    shape.opcode = (uint16_t)opcode;
    shape.operands = operands;
    if (!info->result_count)
        operands[shape.count++] = dag_from_words(dag, dag_words_type(width), words);
    add_buffer_operands(dag, access, skip, &shape);
    if (!info->result_count)
        return dag_add(dag, &shape);
    bool has_status = shape.machine.modifiers & MODIFIER_TFE;
    add_load(dag, shape, width + has_status, words);
    return words[has_status ? width : 0];
}

static DagNode *transfer_plainly(Dag *dag, const BufferAccess *access, bool stores, uint32_t size,
                                 DagNode **words)
{
    DagNode *status = NULL;
    for (uint32_t done = 0, step; done < size; done += step) {
        step = size - done >= 4 ? MIN(size - done, 16) & ~3U : MIN(size - done, 2);
        Opcode opcode = step >= 4   ? (stores ? M_buffer_store_b32 : M_buffer_load_b32) + step / 4 - 1
                        : stores    ? M_buffer_store_b8 + step - 1
                        : step == 1 ? M_buffer_load_u8
                                    : M_buffer_load_u16;
        if (done % 4 == 0) {
            status = add_buffer_access(dag, access, opcode, done, &words[done / 4]);
            continue;
        }
        DagNode *byte[2] = {OP32(LSHR, words[done / 4], WORD(16))}; /* the third of its word */
        status = add_buffer_access(dag, access, opcode, done, byte);
        words[done / 4] = OP32(PACK, words[done / 4], byte[0]);
    }
    return status;
}

static DagNode **build_buffer_access(Builder *b, const IrValue *call, bool is_indexed, bool has_format)
{
    bool stores = call->type->kind == IR_TYPE_VOID;
    const IrType *type = stores ? call->operands[0]->type : loaded_type(call);
    BufferAccess access = {access_shape(b, call), tuple_operand(b, call->operands[stores]),
                           is_indexed ? build_operand(b, call, stores + 1) : NULL,
                           build_operand(b, call, call->operand_count - 3),
                           build_operand(b, call, call->operand_count - 2)};
    if (has_format && !fits_format(type))
        BUILD_REFUSE(b, "a buffer access cannot have this type");
    if (call->type->kind == IR_TYPE_STRUCT)
        access.shape.machine.modifiers |= MODIFIER_TFE;
    DagNode **words = stores ? build_to_bits(b, type, build_elements(b, call->operands[0]))
                             : build_nodes(b, type->store_size / 4 + 2),
            *status;
    if (has_format) {
        bool halves = ir_type_scalar(type)->bits == 16;
        Opcode first = stores   ? (halves ? M_buffer_store_d16_format_x : M_buffer_store_format_x)
                       : halves ? M_buffer_load_d16_format_x
                                : M_buffer_load_format_x;
        status = add_buffer_access(b->dag, &access, (Opcode)(first + type->scalar_count - 1), 0, words);
    } else {
        status = transfer_plainly(b->dag, &access, stores, (uint32_t)type->store_size, words);
    }
    return stores ? NULL : loaded_leaves(b, call, words, status);
}

static DagNode **build_scalar_buffer_load(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagNode *offset = build_operand(b, call, 1), *descriptor = tuple_operand(b, call->operands[0]);
    uint32_t size = (uint32_t)call->type->store_size;
    DagNode **words = build_nodes(b, size / 4 + 2), shape = access_shape(b, call);
    /* The scalar cache has no scopes, and is not coherent enough for a volatile load. */
    bool needs_vector_cache = shape.flags & IR_VOLATILE || (target_has(dag->target, FEATURE_CACHE_SCOPES) &&
                                                            shape.machine.modifiers & MODIFIER_DLC);
    if (size % 4 || needs_vector_cache || ir_is_divergent_in(&b->uniformity, call->operands[1], b->block)) {
        transfer_plainly(dag, &(BufferAccess){shape, descriptor, NULL, offset, WORD(0)}, false, size, words);
        return build_from_bits(b, call->type, words);
    }
    shape.machine.modifiers &= ~(uint32_t)MODIFIER_SLC;
    bool is_small = dag_is_constant(offset) &&
                    target_offset_fits(dag->target, FORMAT_SMEM, (int64_t)offset->immediate + size);
    for (uint32_t done = 0, step; done < size; done += step) {
        step = MIN(1U << (bits_length(size - done) - 1), DAG_MAX_ACCESS);
        shape.opcode = (uint16_t)(M_s_buffer_load_b32 + bits_trailing_zeros(step / 4));
        shape.immediate = done + (is_small ? offset->immediate : 0);
        shape.operands = (DagNode *[3]){descriptor, is_small ? WORD(0) : offset};
        shape.count = 2;
        add_load(dag, shape, step / 4, &words[done / 4]);
    }
    return build_from_bits(b, call->type, words);
}

static DagNode *build_descriptor(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagNode *base = build_operand(b, call, 0);
    DagNode *words[] = {
        dag_word(dag, TYPE_I64, base, 0),
        OP32(PACK, dag_word(dag, TYPE_I64, base, 1), dag_word(dag, TYPE_I16, build_operand(b, call, 1), 0)),
        dag_word(dag, build_type(call->operands[2]->type), build_operand(b, call, 2), 0),
        build_operand(b, call, 3)};
    return dag_from_words(dag, TYPE_I128, words);
}

/* ---- Images ---- */

/* The rows are named as the intrinsics are. */
static Opcode image_opcode(Builder *b, const IrValue *call, bool half_gradients)
{
    static const struct {
        uint8_t variant;
        char suffix[4];
    } suffixes[] = {{IR_IMAGE_COMPARE, "_c"}, {IR_IMAGE_BIAS, "_b"},        {IR_IMAGE_GRADIENT, "_d"},
                    {IR_IMAGE_LEVEL, "_l"},   {IR_IMAGE_LEVEL_ZERO, "_lz"}, {IR_IMAGE_CLAMP, "_cl"},
                    {IR_IMAGE_OFFSET, "_o"}};
    if (call->intrinsic != IR_amdgcn_image_sample)
        return (call->intrinsic == IR_amdgcn_image_load ? M_image_load : M_image_store) +
               !!(call->image.variant & IR_IMAGE_LEVEL);
    Text name = {.arena = b->dag->arena};
    text_put(&name, "image_sample");
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        text_put(&name, call->image.variant & suffixes[i].variant ? suffixes[i].suffix : "");
    text_put(&name, half_gradients ? "_g16" : "");
    for (Opcode opcode = M_image_sample; opcode < M_COUNT; opcode++)
        if (string_equal(string_from(instruction_table[opcode].mnemonic), text_view(&name)))
            return opcode;
    BUILD_REFUSE(b, "the hardware has no %s", text_terminated(&name));
}

/* 16-bit values go in pairs, but the extras, each set of gradients and the coordinates start a word. */
static DagNode *image_address(Builder *b, const IrValue *call, uint32_t first, uint32_t end, DagNode *shape)
{
    unsigned variant = call->image.variant, dimension = call->image.dimension;
    uint32_t gradients = first + bits_count(variant & (IR_IMAGE_OFFSET | IR_IMAGE_BIAS | IR_IMAGE_COMPARE));
    uint32_t slopes = !(variant & IR_IMAGE_GRADIENT) ? 0
                      : dimension == IR_IMAGE_3D     ? 3
                      : dimension % 4                ? 2
                                                     : 1;
    DagField fields[MAX_IMAGE_ADDRESS];
    uint64_t position = 0;
    for (uint32_t i = first; i < end; i++) {
        if (i <= gradients || i == gradients + slopes || i == gradients + 2 * slopes)
            position = bits_align(position, 32);
        fields[i - first] =
            (DagField){build_operand(b, call, i), build_type(call->operands[i]->type), position};
        position += call->operands[i]->type->bits;
    }
    const Target *target = b->dag->target;
    bool half_coordinates = call->operands[end - 1]->type->bits == 16;
    bool half_gradients = slopes && call->operands[gradients]->type->bits == 16;
    if (slopes && half_gradients != half_coordinates && !target_has_half_gradients(target))
        BUILD_REFUSE(b, "on %s gradients and coordinates must be of one width", target->processor->name);
    shape->opcode = (uint16_t)image_opcode(b, call, half_gradients && target_has_half_gradients(target));
    if (half_coordinates)
        shape->machine.modifiers |= MODIFIER_A16;
    unsigned width = (unsigned)(position + 31) / 32;
    if (width != instruction_image_address_count(target, &(Instruction){shape->opcode,
                                                                        .modifiers = shape->machine.modifiers,
                                                                        .control = shape->machine.control}))
        BUILD_REFUSE(b, "these coordinates do not fit the image's dimension");
    return dag_from_words(b->dag, dag_words_type(width), dag_pack_fields(b->dag, fields, end - first, width));
}

static DagNode **build_image_access(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    bool stores = call->intrinsic == IR_amdgcn_image_store,
         samples = call->intrinsic == IR_amdgcn_image_sample;
    const IrType *type = stores ? call->operands[0]->type : loaded_type(call);
    uint32_t descriptor = call->operand_count - (samples ? 5 : 3),
             faults = (uint32_t)call->operands[call->operand_count - 2]->bits;
    unsigned bits = ir_type_scalar(type)->bits, components = (unsigned)call->operands[stores]->bits;
    if (components > 15)
        BUILD_REFUSE(b, "an image has four components, so dmask must be below 16");
    if (!fits_format(type) || faults > (stores ? 0 : 3))
        BUILD_REFUSE(b, "an image access cannot have this type or fault control");

    DagNode *operands[5], *words[5], shape = access_shape(b, call);
    shape.operands = operands;
    shape.machine.control = (components || stores ? components : 1) | (uint32_t)call->image.dimension << 4;
    shape.machine.modifiers |= (bits == 16 ? MODIFIER_D16 : 0) | (faults & 1 ? MODIFIER_TFE : 0) |
                               (faults & 2 ? MODIFIER_LWE : 0) |
                               (!samples || call->operands[descriptor + 2]->bits ? MODIFIER_UNORM : 0);
    unsigned width = (MAX(bits_count(components), 1) * bits + 31) / 32;
    DagNode **data = stores ? build_to_bits(b, type, build_elements(b, call->operands[0])) : NULL;
    for (unsigned i = 0; i < COUNT_OF(words); i++)
        words[i] = data && 32 * i < type->bits ? data[i] : dag_undef(dag, TYPE_I32);
    if (stores)
        operands[shape.count++] = dag_from_words(dag, dag_words_type(width), words);
    DagNode *address = image_address(b, call, stores + 1U, descriptor, &shape);
    operands[shape.count++] = address;
    for (uint32_t i = descriptor; i <= descriptor + samples; i++)
        operands[shape.count++] = tuple_operand(b, call->operands[i]);
    if (stores)
        return build_single(b, dag_add(dag, &shape));
    add_load(dag, shape, width + (faults > 0), words);
    return loaded_leaves(b, call, words, words[width]);
}

static DagNode *build_export_instruction(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    Operand off[4] = {0};
    Instruction sample = {M_exp, .operand_count = 4, .control = (uint32_t)call->operands[0]->bits,
                          .operands = off};
    if (target_why_illegal(dag->target, &sample))
        BUILD_REFUSE(b, "%s has no export target %u", dag->target->processor->name, sample.control);
    if (call->operands[1]->bits > 15)
        BUILD_REFUSE(b, "an export has four values, so its mask must be below 16");
    DagNode *operands[4];
    for (unsigned i = 0; i < 4; i++)
        operands[i] = call->operands[1]->bits >> i & 1
                          ? OP32(FREEZE, dag_word(dag, build_type(call->operands[2 + i]->type),
                                                  build_operand(b, call, 2 + i), 0))
                          : dag_undef(dag, TYPE_I32);
    bool has_valid_mask = call->operands[7]->bits && dag->target->generation == GENERATION_GFX9;
    uint32_t modifiers =
        (call->operands[6]->bits ? MODIFIER_DONE : 0) | (has_valid_mask ? MODIFIER_VALID_MASK : 0);
    return dag_add(dag, &(DagNode){.op = DAG_MACHINE,
                                   .opcode = M_exp,
                                   .machine = {modifiers, sample.control},
                                   .operands = operands,
                                   .count = 4});
}

DagNode **build_resource_intrinsic(Builder *b, const IrValue *call)
{
    switch (call->intrinsic) {
    case IR_amdgcn_make_buffer_rsrc: return build_single(b, build_descriptor(b, call));
    case IR_amdgcn_s_buffer_load: return build_scalar_buffer_load(b, call);
    case IR_amdgcn_raw_buffer_load:
    case IR_amdgcn_raw_buffer_store: return build_buffer_access(b, call, false, false);
    case IR_amdgcn_raw_buffer_load_format:
    case IR_amdgcn_raw_buffer_store_format: return build_buffer_access(b, call, false, true);
    case IR_amdgcn_struct_buffer_load:
    case IR_amdgcn_struct_buffer_store: return build_buffer_access(b, call, true, false);
    case IR_amdgcn_struct_buffer_load_format:
    case IR_amdgcn_struct_buffer_store_format: return build_buffer_access(b, call, true, true);
    case IR_amdgcn_exp: return build_single(b, build_export_instruction(b, call));
    default: return build_image_access(b, call);
    }
}

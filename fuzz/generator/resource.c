/* Buffer and image accesses, and exports. Their descriptors and scalar offsets must be in SGPRs, and here
 * they often are not: some are uniform but made by the vector unit, and some differ between lanes. */
#include "fuzz/generator/generator.h"
#include "ir/intrinsic.h"
#include "isel/build/intrinsics.h"
#include "lower/atomic.h"
#include "runtime/interpreter/buffer_descriptor.h"
#include "target/families/names.h"

/* A number from 0 to 3 for a scalar operand. */
static IrValue *any_scalar_choice(Generator *g)
{
    unsigned forbidden = g->forbidden;
    g->forbidden = has(g, WITH_WATERFALLS) && chance(g, 50) ? LOOSE : LOOSE | DIVERGENT | JOINED;
    IrValue *choice =
        build_with(g, "(either i32#<4 (and i32 #3) (fptoui:i32 (uitofp:f32 (and i32 #3))))", 0, NULL);
    g->forbidden = forbidden;
    return choice;
}

/* From 0 to 3 times `step`, which is a power of two. */
static IrValue *any_scalar_offset(Generator *g, uint32_t step)
{
    IrValue *choice = any_scalar_choice(g);
    return BUILD(g, "(shl x y)", choice, int32(g, bits_trailing_zeros(step)));
}

/* The bits of the last operand that choose caches, and the one that makes the access volatile. */
static IrValue *any_cache_policy(Generator *g, bool is_scalar)
{
    enum { GLC = 1, SLC = 2, DLC = 4, SC1 = 16, SCOPE = 3 << 3 };
    if (!has(g, WITH_POLICIES))
        return int32(g, 0);
    uint32_t bits = GLC;
    if (target_has(g->target, FEATURE_TEMPORAL_HINTS))
        bits |= SLC | SCOPE; /* the hints below 4 suit every kind of access */
    else if (target_has(g->target, FEATURE_DLC))
        bits |= DLC;
    if (!is_scalar)
        bits |= target_has(g->target, FEATURE_CACHE_SCOPES) ? SLC | SC1 : SLC;
    bits &= below(g, 32);
    if ((bits & SCOPE) == SCOPE) /* an atomic cannot have this hint at system scope */
        bits &= ~(uint32_t)SLC;
    return int32(g, !is_scalar && chance(g, 20) ? bits | UINT32_C(1) << 31 : bits);
}

static IrValue *with_word(Generator *g, IrValue *descriptor, uint32_t index, IrValue *word)
{
    return emit(g, IR_INSERTELEMENT, descriptor->type, OPERANDS(descriptor, word, int32(g, index)));
}

/* Its base lies a few times `step` bytes after `base`. */
static IrValue *buffer_descriptor(Generator *g, IrValue *base, uint32_t step, uint32_t stride,
                                  uint32_t format, bool is_pointer)
{
    uint32_t size = ONE_OF(g, uint32_t, 1 << 20, 1 << 20, 1 << 20, 1024, 40, 0), words[4];
    Uint128 encoded = buffer_view_encode(0, 0, size, target_has(g->target, FEATURE_GCN_DESCRIPTORS));
    memcpy(words, &encoded, sizeof words);
    if (format)
        words[3] = (words[3] & ~(127U << 12)) | format << 12;
    base = emit_offset(g, base, any_scalar_offset(g, step));
    if (is_pointer)
        return BUILD(g, "(amdgcn.make.buffer.rsrc:p8 x y z w)", base, splat(g, g->module->i16, stride),
                     splat(g, g->module->i64, words[2]), int32(g, words[3]));
    IrValue *descriptor = splat(g, shaped(g, g->module->i32, 4), 0);
    descriptor->operands[2] = int32(g, words[2]);
    descriptor->operands[3] = int32(g, words[3]);
    IrValue *address = BUILD(g, "(ptrtoint:i64 x)", base);
    descriptor = with_word(g, descriptor, 0, BUILD(g, "(trunc:i32 x)", address));
    return with_word(g, descriptor, 1,
                     BUILD(g, "(or (trunc:i32 (lshr x #32)) y)", address, int32(g, stride << 16)));
}

static const IrType *texel_type(Generator *g, uint32_t count)
{
    IrTypeKind kind = has(g, WITH_HALF) && chance(g, 30) ? IR_TYPE_HALF : IR_TYPE_FLOAT;
    return shaped(g, ir_type_float(g->module, kind), count > 1 ? count : 0);
}

static const IrType *buffer_data_type(Generator *g, bool is_scalar)
{
    const IrType *type = any_scalar_type(g);
    if (is_scalar && (type->bits == 8 || type->bits == 16) &&
        target_has_opcode(g->target, M_s_buffer_load_u8))
        return type;
    if (!is_scalar && (type->bits == 8 || type->bits == 16))
        return type->bits == 16 ? shaped(g, type, ONE_OF(g, uint32_t, 0, 0, 2, 3, 4))
                                : shaped(g, type, ONE_OF(g, uint32_t, 0, 0, 0, 3, 4));
    if (!is_scalar && type->bits == 64)
        return type;
    uint32_t length = is_scalar && chance(g, 20) ? 8 : ONE_OF(g, uint32_t, 0, 0, 2, 3, 4);
    return shaped(g, type->bits == 32 ? type : g->module->i32, length);
}

static void add_scalar_buffer_load(Generator *g)
{
    IrValue *descriptor = buffer_descriptor(g, g->body->table, 4, 0, 0, false);
    IrValue *offset = build_with(g, "(either i32#16 (and i32 #60) (add (and i32 #12) #4100))", 0, NULL);
    const IrType *type = buffer_data_type(g, true);
    IrValue *policy = any_cache_policy(g, true);
    offer(g, emit_intrinsic(g, IR_amdgcn_s_buffer_load, type, OPERANDS(descriptor, offset, policy)));
}

static const IrType *atomic_type(Generator *g, AtomicOperation operation)
{
    const IrType *integer = chance(g, 50) ? g->module->i32 : g->module->i64;
    bool takes_floats = operation == ATOMIC_FADD || operation == ATOMIC_FMIN || operation == ATOMIC_FMAX;
    if (!takes_floats && (operation != ATOMIC_SWAP || chance(g, 80)))
        return integer;
    if (operation == ATOMIC_FADD && chance(g, 30))
        return shaped(g, ir_type_float(g->module, chance(g, 70) ? IR_TYPE_HALF : IR_TYPE_BFLOAT), 2);
    return ir_type_float(g->module, chance(g, 70) ? IR_TYPE_FLOAT : IR_TYPE_DOUBLE);
}

/* The value that a compare-and-swap expects is small, so that it is sometimes there. */
static uint32_t pick_atomic_data(Generator *g, const IrType *type, bool compares, IrValue **operands)
{
    operands[0] = pick(g, type);
    if (!compares)
        return 1;
    operands[1] = chance(g, 50) ? splat(g, type, 0) : pick(g, type);
    return 2;
}

static IrIntrinsic any_row(Generator *g, LoweringKind kind, CallBuilder *custom)
{
    IndexArray rows = {0};
    for (IrIntrinsic row = 0; row < IR_INTRINSIC_COUNT; row++)
        if (intrinsic_lowerings[row].kind == kind && intrinsic_lowerings[row].custom == custom)
            ARRAY_PUSH(g->arena, rows, row);
    return ANY_ITEM(g, rows);
}

/* Any BUFFER_ATOMIC row that the processor has. It is aligned to its size, and stays inside the work-item's
 * window. */
static void add_buffer_atomic(Generator *g)
{
    IrIntrinsic intrinsic = any_row(g, LOWERING_BUFFER_ATOMIC, NULL);
    AtomicOperation operation = intrinsic_lowerings[intrinsic].atomic;
    const IrType *type = atomic_type(g, operation);
    uint32_t size = (uint32_t)type->store_size;
    operation = lower_operation_on_type(operation, type);
    if (target_atomic_opcode(g->target, FORMAT_MUBUF, operation, size / 4, true) == M_none)
        return;
    bool is_indexed = intrinsic_lowerings[intrinsic].addressing == BUFFER_STRUCT;

    IrValue *operands[7];
    uint32_t count = pick_atomic_data(g, type, operation == ATOMIC_COMPARE_AND_SWAP, operands);
    bool is_pointer = chance(g, 50);
    operands[count++] =
        buffer_descriptor(g, g->body->data, size, is_indexed ? WINDOW_SIZE : 0, 0, is_pointer);
    IrValue *offset = build_with(g, "(either i32#0 i32#8 (and i32 #8))", 0, NULL);
    if (is_indexed)
        operands[count++] = g->body->global_item;
    else
        offset = BUILD(g, "(add (shl x #6) y)", g->body->global_item, offset);
    operands[count++] = offset;
    operands[count++] = chance(g, 50) ? int32(g, 0) : any_scalar_offset(g, size);
    /* Bit 0 of the policy is the compiler's to set. */
    operands[count++] = int32(g, (uint32_t)any_cache_policy(g, false)->bits & ~1U);
    IrValue *old = emit_intrinsic(g, intrinsic, type, count, operands);
    with_traits(g, old, JOINED | helper_traits(g) | (type->kind == IR_TYPE_INTEGER ? 0 : OPEN_NAN));
    if (chance(g, 70))
        offer(g, old);
}

/* Each work-item of a kernel fills its own slot of a new array in LDS from the table, and reads it back. A
 * slot is one word, or four for the wide loads. */
static void add_load_to_lds(Generator *g)
{
    const Body *body = g->body;
    uint32_t size = ONE_OF(g, uint32_t, 1, 2, 4, 4);
    if (target_load_to_lds(g->target, FORMAT_MUBUF, 16) != M_none && chance(g, 50))
        size = ONE_OF(g, uint32_t, 12, 16);
    if (body->function->convention != CONVENTION_KERNEL ||
        target_load_to_lds(g->target, FORMAT_MUBUF, size) == M_none)
        return;
    uint32_t skip = ONE_OF(g, uint32_t, 0, 0, 16, 4100);
    const IrType *i32 = g->module->i32;
    const IrType *slot = ir_type_array(g->module, i32, size > 4 ? 4 : 1);
    uint32_t slot_count = MAX_ITEMS + skip / (uint32_t)slot->size + 1;
    IrValue *array = add_global(g, SPACE_LDS, ir_type_array(g->module, slot, slot_count))->address;
    IrValue *first_of_wave = BUILD(g, "(and x y)", body->item, int32(g, -(uint32_t)g->target->wave_size));
    IrValue *offset = build_with(g, "(either i32#0 i32#4 (and i32 #60) (add (and i32 #4) #8))", 0, NULL);
    if (size > 4) /* so that all of it is in the table */
        offset = BUILD(g, "(and x #44)", offset);
    bool is_buffer = body->table->type->space != SPACE_GLOBAL || chance(g, 50);

    IrValue *operands[7];
    uint32_t count = 0;
    operands[count++] = is_buffer ? buffer_descriptor(g, body->table, 4, 0, 0, chance(g, 50))
                                  : emit_offset(g, body->table, offset);
    operands[count++] = emit_element(g, slot, array, first_of_wave);
    operands[count++] = int32(g, size);
    if (is_buffer) {
        operands[count++] = offset;
        operands[count++] = any_scalar_offset(g, 4);
    }
    operands[count++] = int32(g, skip);
    operands[count++] = any_cache_policy(g, false);
    emit_intrinsic(g, is_buffer ? IR_amdgcn_raw_buffer_load_lds : IR_amdgcn_load_to_lds, g->module->void_type,
                   count, operands);
    IrValue *own = emit_offset(g, emit_element(g, slot, array, body->item), int32(g, skip));
    offer(g, emit_load(g, shaped(g, i32, size > 4 ? size / 4 : 0), own, 4));
}

static IrIntrinsic buffer_intrinsic(bool stores, bool is_indexed, BufferData data)
{
    /* clang-format off */
#define RAW_AND_STRUCT(name) {IR_amdgcn_raw_##name, IR_amdgcn_struct_##name}
    static const IrIntrinsic rows[][2][2] = {
        [BUFFER_BYTES]       = {RAW_AND_STRUCT(buffer_load),        RAW_AND_STRUCT(buffer_store)},
        [BUFFER_FRESH_BYTES] = {RAW_AND_STRUCT(atomic_buffer_load), RAW_AND_STRUCT(buffer_store)},
        [BUFFER_FORMATTED]   = {RAW_AND_STRUCT(buffer_load_format), RAW_AND_STRUCT(buffer_store_format)},
        [BUFFER_TYPED]       = {RAW_AND_STRUCT(tbuffer_load),       RAW_AND_STRUCT(tbuffer_store)},
    };
    /* clang-format on */
    return rows[data][stores][is_indexed];
}

/* The one number for a data format and a number format, in a family that counts the pairs that it has. */
static uint32_t counted_format(const Generator *g, unsigned data, unsigned number)
{
    const uint8_t *numbers = target_family(g->target)->names->buffer_formats;
    uint32_t format = bits_count(numbers[data] & bits_low_mask(number + 1));
    for (unsigned earlier = 0; earlier < data; earlier++)
        format += bits_count(numbers[earlier]);
    return format;
}

enum { DATA_32 = 4, DATA_16X2, DATA_8X4 = 10, DATA_32X2, DATA_16X4, DATA_32X3, DATA_32X4 };
enum { AS_UNORM = 0, AS_SINT = 5, AS_FLOAT = 7 };

static uint32_t any_descriptor_format(Generator *g)
{
    static const uint8_t common[][2] = {{DATA_32, AS_FLOAT},   {DATA_16X2, AS_FLOAT}, {DATA_8X4, AS_UNORM},
                                        {DATA_8X4, AS_SINT},   {DATA_32X2, AS_FLOAT}, {DATA_16X4, AS_FLOAT},
                                        {DATA_32X3, AS_FLOAT}, {DATA_32X4, AS_FLOAT}};
    const uint8_t *pair = common[below(g, COUNT_OF(common))];
    return counted_format(g, pair[0], pair[1]);
}

/* gfx9 has a data format in the low four bits and a number format above; later ones count the pairs. */
static uint32_t any_typed_format(Generator *g)
{
    if (!target_has(g->target, FEATURE_GCN_DESCRIPTORS))
        return 1 + below(g, counted_format(g, DATA_32X4, AS_FLOAT));
    uint32_t data = 1 + below(g, 14);
    return data | ONE_OF(g, uint32_t, 0, 1, 2, 3, 4, 5, 7) << 4;
}

/* A store, and a load that may read it, stay inside the work-item's window: each of the base, the scalar
 * offset and the vector offset moves it by up to 12 bytes, and it has up to 16. */
void add_buffer_access(Generator *g)
{
    const Body *body = g->body;
    if (!body->table || !body->data)
        return;
    g->forbidden |= LOOSE | OPEN_NAN;
    if (chance(g, 15)) {
        add_scalar_buffer_load(g);
        return;
    }
    if (chance(g, has(g, WITH_LDS) ? 60 : 10))
        add_load_to_lds(g);
    if (chance(g, 25)) {
        add_buffer_atomic(g);
        return;
    }
    bool stores = chance(g, 35), is_indexed = chance(g, 40), is_own = stores || chance(g, 40);
    bool knows_formats = !target_has(g->target, FEATURE_GCN_DESCRIPTORS);
    uint32_t format = knows_formats && chance(g, 35) ? any_descriptor_format(g) : 0;
    BufferData data = format ? BUFFER_FORMATTED : BUFFER_BYTES;
    if (chance(g, 30))
        data = chance(g, 70) ? BUFFER_TYPED : BUFFER_FRESH_BYTES;
    bool converts = data == BUFFER_FORMATTED || data == BUFFER_TYPED;
    const IrType *type = converts ? texel_type(g, 1 + below(g, 4)) : buffer_data_type(g, false);
    IrValue *operands[7];
    uint32_t count = 0;
    if (stores)
        operands[count++] = pick(g, type);
    operands[count++] = buffer_descriptor(g, is_own ? body->data : body->table, 4,
                                          is_indexed ? WINDOW_SIZE : 0, format, chance(g, 50));
    if (is_indexed)
        operands[count++] =
            is_own ? body->global_item : build_with(g, "(either i32#<3 (and i32 #7))", 0, NULL);
    IrValue *offset = build_with(g, "(either i32#0 i32#4 (and i32 #12) (add (and i32 #4) #8))", 0, NULL);
    if (!is_own && chance(g, 20))
        offset = BUILD(g, "(add x (either #4088 #5000))", offset);
    operands[count++] =
        is_own && !is_indexed ? BUILD(g, "(add (shl x #6) y)", body->global_item, offset) : offset;
    operands[count++] = chance(g, 50) ? int32(g, 0) : any_scalar_offset(g, 4);
    if (data == BUFFER_TYPED)
        operands[count++] = int32(g, any_typed_format(g));
    operands[count++] = any_cache_policy(g, false);
    IrIntrinsic intrinsic = buffer_intrinsic(stores, is_indexed, data);
    IrValue *access = emit_intrinsic(g, intrinsic, stores ? g->module->void_type : type, count, operands);
    with_traits(g, access, is_own ? helper_traits(g) : 0);
    offer(g, with_traits(g, access, converts ? JOINED | OPEN_NAN : JOINED));
}

static IrValue *image_descriptor(Generator *g, uint32_t length)
{
    IrValue *choice = any_scalar_choice(g);
    IrValue *descriptor = pick_without(g, shaped(g, g->module->i32, length), DIVERGENT | JOINED);
    return with_word(g, descriptor, below(g, length), choice);
}

static unsigned any_sample_variant(Generator *g, bool takes_derivatives)
{
    unsigned variant = takes_derivatives
                           ? ONE_OF(g, unsigned, 0, 0, IR_IMAGE_BIAS)
                           : ONE_OF(g, unsigned, IR_IMAGE_GRADIENT, IR_IMAGE_LEVEL, IR_IMAGE_LEVEL_ZERO);
    variant |= variant < IR_IMAGE_LEVEL && chance(g, 25) ? IR_IMAGE_CLAMP : 0;
    variant |= chance(g, 25) ? IR_IMAGE_COMPARE : 0;
    return variant | (chance(g, 25) ? IR_IMAGE_OFFSET : 0);
}

static unsigned any_dimension(Generator *g, IrIntrinsic intrinsic, bool has_levels)
{
    if (intrinsic == IR_amdgcn_image_gather4)
        return ONE_OF(g, unsigned, IR_IMAGE_2D, IR_IMAGE_CUBE, IR_IMAGE_2D_ARRAY);
    if (intrinsic == IR_amdgcn_image_msaa_load || intrinsic == IR_amdgcn_image_msaa_load_x)
        return ONE_OF(g, unsigned, IR_IMAGE_2D_MSAA, IR_IMAGE_2D_ARRAY_MSAA);
    return below(g, has_levels ? IR_IMAGE_2D_MSAA : IR_IMAGE_2D_ARRAY_MSAA + 1);
}

/* The operands that come before the address: the data, and the channel mask. Sets the call's type. */
static uint32_t begin_image_access(Generator *g, IrIntrinsic intrinsic, IrValue **operands,
                                   const IrType **result)
{
    if (intrinsic_lowerings[intrinsic].custom == build_image_atomic) {
        *result = atomic_type(g, ATOMIC_ADD);
        return pick_atomic_data(g, *result, intrinsic == IR_amdgcn_image_atomic_cmpswap, operands);
    }
    if (intrinsic_lowerings[intrinsic].custom == build_image_float_atomic) {
        *result = ir_type_float(g->module, IR_TYPE_FLOAT);
        return pick_atomic_data(g, *result, false, operands);
    }
    bool gathers = intrinsic == IR_amdgcn_image_gather4 || intrinsic == IR_amdgcn_image_msaa_load;
    uint32_t channels = gathers ? 1U << below(g, 4) : 1 + below(g, 15);
    const IrType *type = texel_type(g, gathers ? 4 : bits_count(channels));
    if (intrinsic == IR_amdgcn_image_getlod || intrinsic == IR_amdgcn_image_getresinfo)
        type = shaped(g, ir_type_float(g->module, IR_TYPE_FLOAT), length_of(type));
    uint32_t count = 0;
    if (intrinsic == IR_amdgcn_image_store)
        operands[count++] = pick(g, type);
    operands[count++] = int32(g, channels);
    bool gives_nothing = intrinsic == IR_amdgcn_image_store || intrinsic == IR_amdgcn_image_sample_nortn;
    *result = gives_nothing ? g->module->void_type : type;
    return count;
}

static IrValue *emit_image_access(Generator *g, IrIntrinsic intrinsic, unsigned variant)
{
    static const uint8_t coordinates[] = {1, 2, 3, 3, 2, 3, 3, 4}, gradients[] = {2, 4, 6, 4, 2, 4, 0, 0};
    const IrType *i32 = g->module->i32, *f32 = ir_type_float(g->module, IR_TYPE_FLOAT);
    bool samples = ir_image_has_sampler(&(IrValue){.op = IR_INTRINSIC, .intrinsic = intrinsic});
    bool stores = ir_intrinsic_properties(intrinsic) & IR_INTRINSIC_WRITES;
    g->forbidden |= LOOSE | OPEN_NAN;
    unsigned dimension = any_dimension(g, intrinsic, samples || variant);
    IrValue *operands[24];
    const IrType *type;
    uint32_t count = begin_image_access(g, intrinsic, operands, &type);
    if (variant & IR_IMAGE_OFFSET)
        operands[count++] = pick_variable(g, i32);
    unsigned floats = !!(variant & IR_IMAGE_BIAS) + !!(variant & IR_IMAGE_COMPARE) +
                      (variant & IR_IMAGE_GRADIENT ? gradients[dimension] : 0);
    for (unsigned i = 0; i < floats; i++)
        operands[count++] = pick_variable(g, f32);
    const IrType *coordinate = samples ? f32 : i32;
    if (has(g, WITH_HALF) && !stores && !floats && chance(g, 50))
        coordinate = samples ? ir_type_float(g->module, IR_TYPE_HALF) : g->module->i16;
    /* No two work-items store to one texel. */
    int positions = intrinsic == IR_amdgcn_image_getresinfo ? 1 : coordinates[dimension];
    for (int i = 0; i < positions + !!(variant & (IR_IMAGE_LEVEL | IR_IMAGE_CLAMP)); i++)
        operands[count++] = stores && i == 0 ? g->body->global_item : pick_variable(g, coordinate);
    operands[count++] = image_descriptor(g, 8);
    if (samples) {
        operands[count++] = image_descriptor(g, 4);
        operands[count++] = splat(g, g->module->i1, chance(g, 20));
    }
    operands[count++] = int32(g, 0);
    operands[count++] = any_cache_policy(g, false);
    IrValue *access = emit_intrinsic(g, intrinsic, type, count, operands);
    access->image.dimension = (uint8_t)dimension;
    access->image.variant = (uint8_t)variant;
    return with_traits(g, access, JOINED);
}

/* A gather has no gradients, and the later families have few of its variants with an offset. */
static IrValue *emit_sample_or_gather(Generator *g, unsigned variant)
{
    if (chance(g, 5))
        emit_image_access(g, IR_amdgcn_image_sample_nortn, variant);
    if (variant & IR_IMAGE_GRADIENT || chance(g, 70))
        return emit_image_access(g, IR_amdgcn_image_sample, variant);
    if (variant != IR_IMAGE_OFFSET && !(variant & IR_IMAGE_LEVEL_ZERO))
        variant &= ~IR_IMAGE_OFFSET;
    return emit_image_access(g, IR_amdgcn_image_gather4, variant);
}

/* Where a branch may have split a quad, its derivatives are undefined. */
void add_sample_with_derivatives(Generator *g)
{
    IrValue *sample = chance(g, 10) ? emit_image_access(g, IR_amdgcn_image_getlod, 0)
                                    : emit_sample_or_gather(g, any_sample_variant(g, true));
    bool has_whole_quads = g->body->function->convention == CONVENTION_PIXEL_SHADER && is_on_every_path(g);
    g->body->is_convergent |= has(g, WITH_DERIVATIVES);
    offer(g, with_traits(g, sample, has_whole_quads ? 0 : helper_traits(g)));
}

static void add_rare_image_access(Generator *g)
{
    if (g->body->global_item && chance(g, 60)) {
        bool is_float = target_has_opcode(g->target, M_image_atomic_fmin) && chance(g, 25);
        CallBuilder *builder = is_float ? build_image_float_atomic : build_image_atomic;
        IrValue *old = emit_image_access(g, any_row(g, LOWERING_CUSTOM, builder), 0);
        if (chance(g, 70))
            offer(g, with_traits(g, old, helper_traits(g) | (is_float ? OPEN_NAN : 0)));
    } else if (target_has_opcode(g->target, M_image_msaa_load_x) && chance(g, 50)) {
        offer(g, emit_image_access(g, IR_amdgcn_image_msaa_load_x, 0));
    } else if (target_has_opcode(g->target, M_image_msaa_load) && chance(g, 50)) {
        offer(g, emit_image_access(g, IR_amdgcn_image_msaa_load, 0));
    } else {
        offer(g, emit_image_access(g, IR_amdgcn_image_getresinfo, 0));
    }
}

void add_image_access(Generator *g)
{
    if (chance(g, 25)) {
        add_rare_image_access(g);
        return;
    }
    IrIntrinsic intrinsic = ONE_OF(g, IrIntrinsic, IR_amdgcn_image_sample, IR_amdgcn_image_sample,
                                   IR_amdgcn_image_load, IR_amdgcn_image_store);
    if (intrinsic == IR_amdgcn_image_store && !g->body->global_item)
        return;
    if (intrinsic != IR_amdgcn_image_sample)
        offer(g, emit_image_access(g, intrinsic, chance(g, 25) ? IR_IMAGE_LEVEL : 0));
    else if (may_take_derivatives(g) && chance(g, 50))
        add_sample_with_derivatives(g);
    else
        offer(g, emit_sample_or_gather(g, any_sample_variant(g, false)));
}

void add_export(Generator *g)
{
    CallingConvention convention = g->body->function->convention;
    /* A compiler may hoist an export out of a loop. */
    bool may_repeat =
        g->body->graph.loop_count && g->body->block->id && g->body->block->id != g->body->graph.exit;
    if (may_repeat || (convention != CONVENTION_PIXEL_SHADER && convention != CONVENTION_VERTEX_SHADER))
        return;
    enum { FIRST_POSITION = 12 };
    const IrType *type = chance(g, 70) ? ir_type_float(g->module, IR_TYPE_FLOAT) : g->module->i32;
    IrValue *operands[8];
    operands[0] = int32(g, below(g, 4) + (convention == CONVENTION_VERTEX_SHADER ? FIRST_POSITION : 0));
    operands[1] = int32(g, 1 + below(g, 15));
    for (unsigned i = 2; i < 6; i++)
        operands[i] = pick(g, type);
    operands[6] = operands[7] = splat(g, g->module->i1, 0);
    IrIntrinsic intrinsic = IR_amdgcn_exp;
    uint32_t count = COUNT_OF(operands);
    bool is_plain = chance(g, 80);
    if (!is_plain && target_has_opcode(g->target, M_lds_param_load)) {
        intrinsic = IR_amdgcn_exp_row;
        operands[7] = int32(g, below(g, 8));
    } else if (!is_plain && has(g, WITH_VECTORS) && has(g, WITH_NARROW)) {
        const IrType *pair = ir_type_vector(g->module, ir_type_integer(g->module, 16), 2);
        intrinsic = IR_amdgcn_exp_compr;
        count -= 2;
        operands[1] = int32(g, ONE_OF(g, uint32_t, 0x3, 0xc, 0xf));
        operands[2] = pick(g, pair);
        operands[3] = pick(g, pair);
        operands[4] = operands[5] = operands[6];
    }
    emit_intrinsic(g, intrinsic, g->module->void_type, count, operands);
}

/* Sampling, loading and storing the texels of images. */
#include "isel/build/intrinsics.h"
#include "target/layout.h"

enum { MAX_IMAGE_ADDRESS = 16, MAX_IMAGE_OPERANDS = 5, MAX_TEXEL_WORDS = 5, ALL_COMPONENTS = 15 };

/* The last argument but one asks for a status word, in two ways. */
enum { REPORT_TEXTURE_FAULT = 1, REPORT_LEVEL_WARNING = 2 };

/* ---- The instruction ---- */

/* The instructions that sample and gather are named as the intrinsics are. */
static Opcode sample_opcode(Builder *b, const char *stem, unsigned variant, bool half_gradients)
{
    static const struct {
        uint8_t variant;
        char suffix[4];
    } suffixes[] = {{IR_IMAGE_COMPARE, "_c"},  {IR_IMAGE_BIAS, "_b"},  {IR_IMAGE_COARSE, "_cd"},
                    {IR_IMAGE_GRADIENT, "_d"}, {IR_IMAGE_LEVEL, "_l"}, {IR_IMAGE_LEVEL_ZERO, "_lz"},
                    {IR_IMAGE_CLAMP, "_cl"},   {IR_IMAGE_OFFSET, "_o"}};
    if (variant & IR_IMAGE_COARSE)
        variant &= ~IR_IMAGE_GRADIENT;
    Text name = {.arena = b->dag->arena};
    text_put(&name, stem);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (variant & suffixes[i].variant)
            text_put(&name, suffixes[i].suffix);
    if (half_gradients)
        text_put(&name, "_g16");
    Opcode opcode = opcode_named(text_view(&name));
    if (opcode == M_none)
        BUILD_REFUSE(b, "the hardware has no %s", text_terminated(&name));
    return opcode;
}

/* So are the atomics. */
static Opcode atomic_opcode(Builder *b, const IrValue *call)
{
    Text name = {.arena = b->dag->arena};
    text_format(&name, "image_atomic_%s", strrchr(ir_intrinsic_name(call->intrinsic), '.') + 1);
    return opcode_named(text_view(&name));
}

static Opcode image_opcode(Builder *b, const IrValue *call, bool half_gradients)
{
    unsigned variant = call->image.variant;
    switch (call->intrinsic) {
    case IR_amdgcn_image_load: return variant & IR_IMAGE_LEVEL ? M_image_load_mip : M_image_load;
    case IR_amdgcn_image_store: return variant & IR_IMAGE_LEVEL ? M_image_store_mip : M_image_store;
    case IR_amdgcn_image_msaa_load: return M_image_msaa_load;
    case IR_amdgcn_image_msaa_load_x: return M_image_msaa_load_x;
    case IR_amdgcn_image_getlod: return M_image_get_lod;
    case IR_amdgcn_image_getresinfo: return M_image_get_resinfo;
    case IR_amdgcn_image_gather4: return sample_opcode(b, "image_gather4", variant, false);
    case IR_amdgcn_image_sample:
    case IR_amdgcn_image_sample_nortn: return sample_opcode(b, "image_sample", variant, half_gradients);
    default: return atomic_opcode(b, call);
    }
}

/* ---- The address: extras, then two sets of gradients, then the coordinates ---- */

/* How many gradients each of the two sets has. */
static uint32_t gradients_in_set(const IrValue *call)
{
    if (!(call->image.variant & IR_IMAGE_GRADIENT))
        return 0;
    switch (call->image.dimension) {
    case IR_IMAGE_1D:
    case IR_IMAGE_1D_ARRAY: return 1;
    case IR_IMAGE_3D: return 3;
    default: return 2;
    }
}

/* Packs the arguments from `first` up to `end`. Their widths also decide the shape's opcode. */
static DagNode *image_address(Builder *b, const IrValue *call, uint32_t first, uint32_t end, DagNode *shape)
{
    const Target *target = b->dag->target;
    unsigned extras = bits_count(call->image.variant & (IR_IMAGE_OFFSET | IR_IMAGE_BIAS | IR_IMAGE_COMPARE));
    uint32_t gradients = first + extras;
    uint32_t set_size = gradients_in_set(call);
    uint32_t coordinates = gradients + 2 * set_size;

    /* 16-bit values go in pairs, but each extra, each set of gradients and the coordinates start a word. */
    DagField fields[MAX_IMAGE_ADDRESS];
    uint64_t position = 0;
    for (uint32_t i = first; i < end; i++) {
        if (i <= gradients || i == gradients + set_size || i == coordinates)
            position = bits_align(position, 32);
        const IrType *type = call->operands[i]->type;
        fields[i - first] = (DagField){build_operand(b, call, i), build_type(type), position};
        position += type->bits;
    }

    bool half_coordinates = call->operands[end - 1]->type->bits == 16;
    bool half_gradients = set_size && call->operands[gradients]->type->bits == 16;
    if (set_size && half_gradients != half_coordinates && !target_has_half_gradients(target))
        BUILD_REFUSE(b, "on %s gradients and coordinates must be of one width", target->processor->name);
    shape->opcode = image_opcode(b, call, half_gradients && target_has_half_gradients(target));
    if (half_coordinates)
        shape->machine.modifiers |= MODIFIER_A16;

    unsigned width = (unsigned)(position + 31) / 32;
    Instruction sample = {shape->opcode, .modifiers = shape->machine.modifiers,
                          .control = shape->machine.control};
    if (width != instruction_image_address_count(target, &sample))
        BUILD_REFUSE(b, "these coordinates do not fit the image's dimension");
    width = target_image_address_width(target, width);
    DagNode **words = dag_pack_fields(b->dag, fields, end - first, width);
    return dag_from_words(b->dag, dag_words_type(width), words);
}

/* ---- The access ---- */

/* Where accesses without a sampler have an encoding of their own, it lacks the bits that concern sampling. */
static void fit_modifiers(const Builder *b, DagNode *shape)
{
    const Target *target = b->dag->target;
    const Layout *for_samples = layout_get(target, LAYOUT_SAMPLE);
    if (!for_samples->word_count || layout_in_family(target, &(Instruction){shape->opcode}) == for_samples)
        return;
    if (shape->machine.modifiers & MODIFIER_LWE)
        BUILD_REFUSE(b, "%s warns of a level of detail only in an access with a sampler",
                     target->processor->name);
    shape->machine.modifiers &= ~(uint32_t)MODIFIER_UNORM; /* its coordinates count texels anyway */
}

/* The arguments are the data of a store, the mask of components, the address and the descriptor; for a sample
 * the sampler and a flag for coordinates that count texels; then the reports and the cache policy. */
typedef struct {
    bool stores;
    bool samples;
    bool gathers;        /* it gives one component of each of four texels or samples */
    uint32_t address;    /* the index of the argument where it starts */
    uint32_t descriptor; /* the same */
    uint32_t components;
    uint32_t reports;
} ImageCall;

static ImageCall read_image_call(const Builder *b, const IrValue *call)
{
    ImageCall image = {.stores = call->intrinsic == IR_amdgcn_image_store,
                       .samples = ir_image_has_sampler(call)};
    image.gathers =
        call->intrinsic == IR_amdgcn_image_gather4 || call->intrinsic == IR_amdgcn_image_msaa_load;
    image.address = image.stores ? 2 : 1;
    image.descriptor = call->operand_count - (image.samples ? 5 : 3);
    image.components = (uint32_t)call->operands[image.address - 1]->bits;
    image.reports = (uint32_t)call->operands[call->operand_count - 2]->bits;
    if (image.components > ALL_COMPONENTS)
        BUILD_REFUSE(b, "an image has four components, so dmask must be below 16");
    if (image.gathers && bits_count(image.components) != 1)
        BUILD_REFUSE(b, "this intrinsic reads one component four times, so dmask must have one bit set");
    uint32_t possible_reports =
        call->type->kind == IR_TYPE_VOID ? 0 : REPORT_TEXTURE_FAULT | REPORT_LEVEL_WARNING;
    if (!build_fits_format(build_resource_type(call)) || image.reports & ~possible_reports)
        BUILD_REFUSE(b, "an image access cannot have this type or fault control");
    if (!image.components && !image.stores) /* a load writes at least one register */
        image.components = 1;
    return image;
}

/* A query has no 16-bit form, and the assembler takes none for a gather with a status word. */
static void check_half_data(const Builder *b, const IrValue *call, const ImageCall *image)
{
    if (call->intrinsic == IR_amdgcn_image_getlod || call->intrinsic == IR_amdgcn_image_getresinfo)
        BUILD_REFUSE(b, "an image query cannot give 16-bit values");
    if (image->gathers && image->reports & REPORT_TEXTURE_FAULT)
        BUILD_REFUSE(b, "a gather of 16-bit values cannot report faults");
}

static DagNode access_shape(const Builder *b, const IrValue *call, const ImageCall *image)
{
    DagNode shape = build_resource_shape(b, call);
    shape.machine.control = image->components | (uint32_t)call->image.dimension << 4;
    if (ir_type_scalar(build_resource_type(call))->bits == 16) {
        check_half_data(b, call, image);
        shape.machine.modifiers |= MODIFIER_D16;
    }
    /* Nothing reads the result, but the access must still be made: it is there to fill the cache. */
    if (call->intrinsic == IR_amdgcn_image_sample_nortn)
        shape.flags |= DAG_MUST_RUN;
    if (image->reports & REPORT_TEXTURE_FAULT)
        shape.machine.modifiers |= MODIFIER_TFE;
    if (image->reports & REPORT_LEVEL_WARNING)
        shape.machine.modifiers |= MODIFIER_LWE;
    if (!image->samples || call->operands[image->descriptor + 2]->bits)
        shape.machine.modifiers |= MODIFIER_UNORM;
    return shape;
}

/* The words of what a store writes. The rest, and all those of a load, are undefined. */
static void fill_texel(Builder *b, const IrValue *call, bool stores, DagNode *words[MAX_TEXEL_WORDS])
{
    unsigned count = 0;
    if (stores) {
        const IrType *type = call->operands[0]->type;
        DagNode **data = build_to_bits(b, type, build_elements(b, call->operands[0]));
        count = (type->bits + 31) / 32;
        memcpy(words, data, count * sizeof(DagNode *));
    }
    for (unsigned i = count; i < MAX_TEXEL_WORDS; i++)
        words[i] = dag_undef(b->dag, TYPE_I32);
}

DagNode **build_image_access(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    ImageCall image = read_image_call(b, call);
    unsigned component_bits = ir_type_scalar(build_resource_type(call))->bits;
    unsigned components = image.gathers ? 4 : MAX(bits_count(image.components), 1);
    unsigned width = (components * component_bits + 31) / 32;
    DagNode *operands[MAX_IMAGE_OPERANDS];
    DagNode shape = access_shape(b, call, &image);
    shape.operands = operands;

    DagNode *words[MAX_TEXEL_WORDS];
    fill_texel(b, call, image.stores, words);
    if (image.stores)
        operands[shape.count++] = dag_from_words(dag, dag_words_type(width), words);
    DagNode *address = image_address(b, call, image.address, image.descriptor, &shape);
    operands[shape.count++] = address;
    operands[shape.count++] = build_tuple(b, call->operands[image.descriptor]);
    if (image.samples)
        operands[shape.count++] = build_tuple(b, call->operands[image.descriptor + 1]);
    fit_modifiers(b, &shape);

    if (image.stores) {
        dag_add(dag, &shape);
        return NULL;
    }
    build_resource_load(dag, shape, image.reports ? width + 1 : width, words);
    if (call->type->kind == IR_TYPE_VOID)
        return NULL;
    return build_resource_result(b, call, words, words[width]);
}

/* The arguments are the data, any value to compare with, the address, the descriptor, the reports and the
 * cache policy. dmask has a bit for each word of those first two, and the result is as wide as they are. */
DagNode **build_image_atomic(Builder *b, const IrValue *call)
{
    uint32_t values = call->intrinsic == IR_amdgcn_image_atomic_cmpswap ? 2 : 1;
    uint32_t descriptor = call->operand_count - 3;
    if (call->operands[descriptor + 1]->bits)
        BUILD_REFUSE(b, "an image atomic cannot report faults");
    DagNode *operands[MAX_IMAGE_OPERANDS];
    DagNode shape = build_resource_shape(b, call);
    shape.operands = operands;
    operands[shape.count++] = build_atomic_data(b, call, values);
    unsigned width = values * call->type->bits / 32;
    shape.machine.control = (uint32_t)bits_low_mask(width) | (uint32_t)call->image.dimension << 4;
    shape.machine.modifiers |= MODIFIER_UNORM;
    DagNode *address = image_address(b, call, values, descriptor, &shape);
    operands[shape.count++] = address;
    operands[shape.count++] = build_tuple(b, call->operands[descriptor]);
    fit_modifiers(b, &shape);
    return build_resource_atomic(b, call, shape, width);
}

DagNode **build_image_float_atomic(Builder *b, const IrValue *call)
{
    if (call->type->kind != IR_TYPE_FLOAT)
        BUILD_REFUSE(b, "an image's minimum or maximum is supported only for float");
    return build_image_atomic(b, call);
}

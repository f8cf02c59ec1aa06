/* The intrinsics that go through descriptors, buffers and images, and a shader's exports. */
#include "runtime/interpreter/shadow.h"

#include "runtime/resource.h"

/* What is loaded or stored, without the status word that may follow it. */
static const IrType *data_type(const Step *step)
{
    const IrType *type = step->result.leaves ? step->value->type : step->value->operands[0]->type;
    return type->kind == IR_TYPE_STRUCT ? type->fields[0] : type;
}

static void leave_status_open(const Step *step, Scalar *out)
{
    if (step->value->type->kind == IR_TYPE_STRUCT)
        out[step->result.leaves - 1] = scalar_unknown(0, DOUBT_CHOICE);
}

/* Its data as bytes: a store's own, or zeros for a load to fill. */
static Byte *data_bytes(Machine *m, const Step *step, const Scalar *const *in)
{
    const IrType *type = data_type(step);
    Byte *bytes = machine_scratch(m, type->store_size * sizeof *bytes);
    for (uint64_t i = 0; i < type->store_size; i++)
        bytes[i] = byte_exact(0);
    if (!step->result.leaves)
        bytes_from_value(type, in[0], bytes);
    return bytes;
}

static void transfer(Machine *m, Place place, unsigned size, Byte *bytes, bool stores)
{
    if (stores)
        shadow_write(m, place, size, bytes, WRITE_PLAIN);
    else
        shadow_load(m, place, size, bytes);
}

/* ---- Buffers ---- */

void rule_make_descriptor(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m, (void)step;
    Uint128 bits = (in[0]->bits & wide_mask(48)) | in[1]->bits << 48 | (in[2]->bits & UINT32_MAX) << 64 |
                   in[3]->bits << 96;
    *out = scalar_derived(bits, MAX(MAX(in[0]->doubt, in[1]->doubt), MAX(in[2]->doubt, in[3]->doubt)));
}

static Place buffer_place(Machine *m, uint64_t address, unsigned size, uint32_t align)
{
    return place_of(m, &(Scalar){address}, SPACE_GLOBAL, size, align);
}

static void access_words(Machine *m, const Step *step, const BufferAccess *access, Byte *bytes)
{
    unsigned size = (unsigned)data_type(step)->store_size;
    for (unsigned skip = 0; skip < size; skip += 4) {
        unsigned piece = MIN(size - skip, 4);
        uint64_t address;
        if (buffer_locate(access, skip, piece, &address))
            transfer(m,
                     buffer_place(m, address, piece,
                                  step->operation.code == CALL(amdgcn_s_buffer_load) ? piece : 1),
                     piece, bytes + skip, !step->result.leaves);
    }
}

/* Copies bits between Bytes and plain bytes; any doubt spreads over the whole element. */
static Doubt strip_doubt(const Byte *bytes, unsigned size, uint8_t *plain)
{
    Doubt doubt = DOUBT_NONE;
    for (unsigned i = 0; i < size; i++) {
        plain[i] = bytes[i].bits;
        doubt = MAX(doubt, bytes[i].doubt);
    }
    return doubt;
}

static void add_doubt(const uint8_t *plain, unsigned size, Doubt doubt, Byte *bytes)
{
    for (unsigned i = 0; i < size; i++)
        bytes[i] = doubt ? byte_unknown(plain[i], MAX(doubt, DOUBT_CHOICE)) : byte_exact(plain[i]);
}

static void access_element(Machine *m, const Step *step, const BufferAccess *access, Byte *bytes)
{
    const IrType *type = data_type(step);
    unsigned size = buffer_element_size(access), width = ir_type_scalar(type)->bits == 16 ? 2 : 4;
    size_t count = MIN(type->store_size / width, 4);
    uint64_t address;
    if (!size || !buffer_locate(access, 0, size, &address))
        return;
    Place place = buffer_place(m, address, size, 1);
    Byte element[MAX_ELEMENT_SIZE];
    uint8_t plain[MAX_ELEMENT_SIZE];
    uint32_t components[4] = {0};
    Doubt doubt = DOUBT_NONE;
    if (step->result.leaves) {
        shadow_load(m, place, size, element);
        doubt = strip_doubt(element, size, plain);
        buffer_unpack(access, width == 2, plain, components);
        for (size_t i = 0; i < count; i++)
            add_doubt((const uint8_t *)&components[i], width, doubt, bytes + i * width);
    } else {
        for (size_t i = 0; i < count; i++)
            doubt |= strip_doubt(bytes + i * width, width, (uint8_t *)&components[i]) != DOUBT_NONE;
        buffer_pack(access, width == 2, components, plain);
        add_doubt(plain, size, doubt, element);
        shadow_write(m, place, size, element, WRITE_PLAIN);
    }
}

void rule_buffer(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    unsigned code = step->operation.code, next = !step->result.leaves;
    bool indexed =
        code == CALL(amdgcn_struct_buffer_load) || code == CALL(amdgcn_struct_buffer_load_format) ||
        code == CALL(amdgcn_struct_buffer_store) || code == CALL(amdgcn_struct_buffer_store_format);
    bool formatted =
        code == CALL(amdgcn_raw_buffer_load_format) || code == CALL(amdgcn_struct_buffer_load_format) ||
        code == CALL(amdgcn_raw_buffer_store_format) || code == CALL(amdgcn_struct_buffer_store_format);
    BufferAccess access = {.is_gfx9 = m->interpreter->target->generation == GENERATION_GFX9,
                           .has_index = indexed};
    bool is_pointer = step->operands[next].leaves == 1;
    for (unsigned i = 0; i < 4; i++)
        access.descriptor[i] =
            (uint32_t)(machine_decide(m, in[next] + (is_pointer ? 0 : i), "a descriptor") >>
                       (is_pointer ? 32 * i : 0));
    if (indexed)
        access.index = (uint32_t)machine_decide(m, in[++next], "a buffer index");
    access.offset = (uint32_t)machine_decide(m, in[++next], "a buffer offset");
    if (code != CALL(amdgcn_s_buffer_load))
        access.scalar_offset = (uint32_t)machine_decide(m, in[++next], "a buffer offset");
    else if (access.offset % 4 && access.descriptor[0] % 4)
        machine_stop(m, ENDING_UNDEFINED, "a scalar buffer load whose base and offset are both misaligned");

    Byte *bytes = data_bytes(m, step, in);
    (formatted ? access_element : access_words)(m, step, &access, bytes);
    if (step->result.leaves)
        bytes_to_value(data_type(step), bytes, out);
    leave_status_open(step, out);
}

/* ---- Images ---- */

static Doubt gather_words(const Scalar *leaves, unsigned count, uint32_t *words, Doubt doubt)
{
    for (unsigned i = 0; i < count; i++) {
        words[i] = (uint32_t)leaves[i].bits;
        doubt = MAX(doubt, leaves[i].doubt);
    }
    return doubt;
}

/* `next` is the first coordinate's operand. The coordinates end at the descriptor. */
static Scalar texel_address(Machine *m, const Step *step, const Scalar *const *in, unsigned next)
{
    ImageAccess access = {.dimension = step->value->image.dimension, .variant = step->value->image.variant};
    Doubt doubt = DOUBT_NONE;
    for (uint32_t *coordinate = access.coordinates; step->operands[next].leaves == 1; next++)
        doubt = gather_words(in[next], 1, coordinate++, doubt);
    doubt = gather_words(in[next], 8, access.descriptor, doubt);
    if (m->interpreter->target->generation == GENERATION_GFX9 &&
        image_dimension(access.descriptor) != access.dimension)
        machine_stop(m, ENDING_UNDEFINED, "an image's descriptor has another dimension than the call");
    if (step->operation.code == CALL(amdgcn_image_sample)) {
        doubt = gather_words(in[next + 1], 4, access.sampler, doubt);
        access.variant |= VARIANT_SAMPLED | (in[next + 2]->bits ? VARIANT_UNNORMALIZED : 0);
    }
    return scalar_derived(image_texel_address(&access), doubt);
}

/* The data has one element for each channel in the mask, in order. */
void rule_image(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *type = data_type(step);
    bool stores = !step->result.leaves;
    unsigned width = ir_type_scalar(type)->bits == 16 ? 2 : 4, used = 0;
    Scalar texel = texel_address(m, step, in, stores + 1);
    if (stores)
        machine_decide(m, &texel, "the place of an image store");
    Byte *bytes = data_bytes(m, step, in), beyond[4];
    EACH_BIT (channel, (uint64_t)in[stores]->bits & 15) {
        add_doubt((uint8_t[4]){0}, width, DOUBT_UNDEF, beyond);
        transfer(m, (Place){(uint64_t)texel.bits + 4 * channel}, width,
                 used + width <= type->store_size ? bytes + used : beyond, stores);
        used += width;
    }
    if (stores)
        return;
    for (uint64_t i = texel.doubt ? 0 : used; i < type->store_size; i++)
        bytes[i] = byte_unknown(bytes[i].bits, DOUBT_CHOICE);
    bytes_to_value(type, bytes, out);
    leave_status_open(step, out);
}

void rule_export(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)out;
    enum { TARGET, ENABLED, VALUES, DONE = VALUES + 4 };
    if (m->trial->function->convention == CONVENTION_KERNEL)
        machine_stop(m, ENDING_UNSUPPORTED, "a kernel has nowhere to export to");
    LaneExport export = {.lane = (uint8_t)m->lane,
                         .target = in[TARGET]->bits & 63,
                         .enabled = in[ENABLED]->bits & 15,
                         .done = in[DONE]->bits};
    for (unsigned i = 0; i < 4; i++) {
        export.values[i] = *in[VALUES + i];
        if (!export.values[i].doubt && step->value->operands[VALUES]->type->kind == IR_TYPE_FLOAT)
            export.values[i].format = IR_TYPE_FLOAT;
    }
    ARRAY_PUSH(m->arena, m->outcome->exports, export);
}

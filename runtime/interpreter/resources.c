/* The intrinsics that go through descriptors, buffers and images, and a shader's exports. */
#include "runtime/interpreter/shadow.h"

#include "runtime/interpreter/buffer_descriptor.h"
#include "runtime/model/resource.h"

#include <math.h>

/* What is loaded or stored, without the status word that may follow it. */
static const IrType *data_type(const Step *step)
{
    const IrType *type = step->result.leaves ? step->value->type : step->value->operands[0]->type;
    return type->kind == IR_TYPE_STRUCT ? type->fields[0] : type;
}

static void set_status(const Step *step, Scalar status, Scalar *out)
{
    if (step->value->type->kind == IR_TYPE_STRUCT)
        out[step->result.leaves - 1] = status;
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

/* Where in a buffer an access leads. */
typedef struct {
    BufferView view;
    uint32_t index, offset, scalar_offset;
} BufferPosition;

static void note_policy(Machine *m, Place place, uint32_t size)
{
    enum { GLC = 1 };
    unsigned properties = ir_intrinsic_properties(m->step->value->intrinsic);
    bool writes = properties & IR_INTRINSIC_WRITES;
    uint8_t policy = (uint8_t)m->step->operands[m->step->operation.operand_count - 1].constant->bits;
    if (m->step->operation.code == CALL(amdgcn_s_buffer_load))
        policy = 0;
    if (writes && properties & IR_INTRINSIC_READS) /* on an atomic that bit only asks for the old value */
        policy &= ~GLC;
    shadow_note_policy(m, place, size, writes, policy);
}

/* False if those bytes are out of range: a load then gives zeros, and a store does nothing. */
static bool find_in_buffer(Machine *m, const BufferPosition *at, uint32_t skip, uint32_t size, Place *place)
{
    /* Only the lane's own offset wraps round. */
    uint64_t offset = (uint64_t)(uint32_t)(at->offset + skip) + at->scalar_offset;
    bool is_scalar = m->step->operation.code == CALL(amdgcn_s_buffer_load);
    bool is_held = buffer_view_holds(&at->view, at->index, offset, size);
    if (is_scalar && is_held != buffer_view_holds_scalar(&at->view, offset, size))
        machine_guess(m, "a scalar buffer load is in range only as a scalar, or only as a vector load");
    if (is_scalar ? !buffer_view_holds_scalar(&at->view, offset, size) : !is_held)
        return false;
    Scalar address = scalar_exact(at->view.base + (uint64_t)at->index * at->view.stride + offset);
    *place = place_of(m, &address, SPACE_GLOBAL, size, is_scalar ? size : 1);
    note_policy(m, *place, size);
    return true;
}

/* Bounds are checked dword by dword. */
static void access_words(Machine *m, const Step *step, const BufferPosition *at, Byte *bytes)
{
    unsigned size = (unsigned)data_type(step)->store_size;
    for (unsigned skip = 0; skip < size; skip += 4) {
        unsigned piece = MIN(size - skip, 4);
        Place place;
        if (find_in_buffer(m, at, skip, piece, &place))
            transfer(m, place, piece, bytes + skip, !step->result.leaves);
    }
}

static void spread_bits(Uint128 bits, Doubt doubt, unsigned size, Byte *bytes)
{
    for (unsigned i = 0; i < size; i++, bits >>= 8)
        bytes[i] = doubt ? byte_unknown((uint8_t)bits, MAX(doubt, DOUBT_CHOICE)) : byte_exact((uint8_t)bits);
}

/* No document says what payload a NaN has after a conversion. Whole words are only copied. */
static bool converts_nan(const BufferView *view, Uint128 channels, unsigned width)
{
    if (view->number != NUMBER_FLOAT || (width == 32 && view->widths[0] == 32))
        return false;
    for (unsigned i = 0; i < CHANNEL_COUNT; i++)
        if (isnan(float_value(width == 16 ? IR_TYPE_HALF : IR_TYPE_FLOAT,
                              channels >> i * width & wide_mask(width))))
            return true;
    return false;
}

/* Bounds are checked for the whole element, and any doubt spreads over all of it. */
static void access_element(Machine *m, const Step *step, const BufferPosition *at, Byte *bytes)
{
    const IrType *type = data_type(step);
    unsigned size = buffer_view_element_size(&at->view), width = ir_type_scalar(type)->bits == 16 ? 16 : 32;
    unsigned data_size = (unsigned)MIN(type->store_size, CHANNEL_COUNT * width / 8);
    Place place;
    if (!size || !find_in_buffer(m, at, 0, size, &place))
        return;
    Byte element[MAX_RECORD_BYTES];
    if (step->result.leaves) {
        shadow_load(m, place, size, element);
        Scalar stored = bytes_to_scalar(element, size);
        Uint128 channels = buffer_view_decode_element(&at->view, stored.bits, width);
        bool is_open = converts_nan(&at->view, channels & wide_mask(8 * data_size), width);
        spread_bits(channels, is_open ? MAX(stored.doubt, DOUBT_CHOICE) : stored.doubt, data_size, bytes);
    } else {
        Scalar data = bytes_to_scalar(bytes, data_size);
        Doubt doubt = data.doubt || converts_nan(&at->view, data.bits, width) ? DOUBT_CHOICE : DOUBT_NONE;
        spread_bits(buffer_view_encode_element(&at->view, data.bits, width), doubt, size, element);
        shadow_write(m, place, size, element, WRITE_PLAIN);
    }
}

/* It is one pointer or four words. */
static Uint128 read_descriptor(Machine *m, const Scalar *leaves, uint32_t count)
{
    Uint128 bits = 0;
    for (uint32_t i = 0; i < count; i++)
        bits |= machine_decide(m, &leaves[i], "a descriptor") << 32 * i;
    return bits;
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
    Uint128 descriptor = read_descriptor(m, in[next], step->operands[next].leaves);
    BufferPosition at = {
        buffer_view(descriptor, target_has(m->interpreter->target, FEATURE_GCN_DESCRIPTORS), indexed)};
    if (indexed)
        at.index = (uint32_t)machine_decide(m, in[++next], "a buffer index");
    at.offset = (uint32_t)machine_decide(m, in[++next], "a buffer offset");
    if (code != CALL(amdgcn_s_buffer_load))
        at.scalar_offset = (uint32_t)machine_decide(m, in[++next], "a buffer offset");
    else if (at.offset % 4 && at.view.base % 4)
        machine_stop(m, ENDING_UNDEFINED, "a scalar buffer load whose base and offset are both misaligned");

    Byte *bytes = data_bytes(m, step, in);
    (formatted ? access_element : access_words)(m, step, &at, bytes);
    if (step->result.leaves)
        bytes_to_value(data_type(step), bytes, out);
    set_status(step, scalar_unknown(0, DOUBT_CHOICE), out);
}

/* An update that is out of range changes nothing, and gives 0. */
void rule_buffer_add(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { DATA, DESCRIPTOR, OFFSET, SCALAR_OFFSET };
    Uint128 descriptor = read_descriptor(m, in[DESCRIPTOR], step->operands[DESCRIPTOR].leaves);
    BufferPosition at = {
        buffer_view(descriptor, target_has(m->interpreter->target, FEATURE_GCN_DESCRIPTORS), false)};
    at.offset = (uint32_t)machine_decide(m, in[OFFSET], "a buffer offset");
    at.scalar_offset = (uint32_t)machine_decide(m, in[SCALAR_OFFSET], "a buffer offset");
    uint32_t size = (uint32_t)step->value->type->store_size;
    if ((at.view.base + at.offset + at.scalar_offset) % size)
        machine_stop(m, ENDING_UNDEFINED, "a buffer atomic is not aligned to its size");
    Place place;
    if (!find_in_buffer(m, &at, 0, size, &place)) {
        *out = scalar_exact(0);
        return;
    }
    shadow_mark(m, place, size, USED_IN_CONTENTION);
    m->helpers_differ = true;
    update_atomically(m, place, IR_ATOMIC_ADD, in[DATA], out);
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

/* The coordinates come after the data and the channel mask, and end at the descriptor. */
static Doubt read_image_access(Machine *m, const Step *step, unsigned lane, ImageAccess *access)
{
    *access = (ImageAccess){.dimension = step->value->image.dimension, .variant = step->value->image.variant};
    const Operand *next = step->operands + (step->result.leaves ? 1 : 2);
    Doubt doubt = DOUBT_NONE;
    for (uint32_t *coordinate = access->coordinates; next->leaves == 1; next++)
        doubt = gather_words(machine_operand(m, next, lane), 1, coordinate++, doubt);
    doubt = gather_words(machine_operand(m, next, lane), 8, access->descriptor, doubt);
    if (target_has(m->interpreter->target, FEATURE_GCN_DESCRIPTORS) &&
        image_dimension(access->descriptor) != access->dimension)
        machine_stop(m, ENDING_UNDEFINED, "an image's descriptor has another dimension than the call");
    if (step->operation.code == CALL(amdgcn_image_sample)) {
        doubt = gather_words(machine_operand(m, next + 1, lane), 4, access->sampler, doubt);
        access->variant |= VARIANT_SAMPLED | (next[2].constant->bits ? VARIANT_UNNORMALIZED : 0);
    }
    return doubt;
}

/* Helper lanes are not interpreted: each computes what its live twin does. Derivatives are undefined unless
 * the whole quad comes to the sample together. */
static Doubt read_quad(Machine *m, const Step *step, ImageAccess quad[4])
{
    uint64_t lanes = quad_of(m->lane), live = m->trial->exec & lanes;
    bool is_open = live & ~m->frame->exec || (live != lanes && m->helpers_differ);
    Doubt doubt = is_open ? DOUBT_CHOICE : DOUBT_NONE;
    EACH_BIT (lane, lanes) {
        Doubt own =
            read_image_access(m, step, is_open ? m->lane : trial_live_twin(m->trial, lane), &quad[lane % 4]);
        doubt = MAX(doubt, own);
    }
    return doubt;
}

static Scalar texel_address(Machine *m, const Step *step)
{
    ImageAccess access, quad[4];
    Doubt doubt = read_image_access(m, step, m->lane, &access);
    if (!m->trial->takes_derivatives || !reach_takes_derivatives(step->value))
        return scalar_derived(image_texel_address(&access), doubt);
    doubt = read_quad(m, step, quad);
    return scalar_derived(image_quad_texel_address(&access, quad), doubt);
}

/* The data has one element for each channel in the mask, in order. */
void rule_image(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *type = data_type(step);
    bool stores = !step->result.leaves;
    unsigned width = ir_type_scalar(type)->bits == 16 ? 2 : 4, used = 0;
    Scalar texel = texel_address(m, step);
    if (stores)
        machine_decide(m, &texel, "the place of an image store");
    Byte *bytes = data_bytes(m, step, in), beyond[4];
    EACH_BIT (channel, (uint64_t)in[stores]->bits & 15) {
        spread_bits(0, DOUBT_UNDEF, width, beyond);
        transfer(m, (Place){(uint64_t)texel.bits + 4 * channel}, width,
                 used + width <= type->store_size ? bytes + used : beyond, stores);
        used += width;
    }
    if (stores)
        return;
    for (uint64_t i = texel.doubt ? 0 : used; i < type->store_size; i++)
        bytes[i] = byte_unknown(bytes[i].bits, DOUBT_CHOICE);
    bytes_to_value(type, bytes, out);
    /* The last operand but one asks for the status: bit 0 is tfe, and bit 1 lwe. */
    unsigned requests = in[step->operation.operand_count - 2]->bits & 3;
    set_status(
        step,
        scalar_derived(image_status((uint64_t)texel.bits, requests), texel.doubt ? DOUBT_CHOICE : DOUBT_NONE),
        out);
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

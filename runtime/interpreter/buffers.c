/* The intrinsics that reach memory through a buffer descriptor. */
#include "runtime/interpreter/resources.h"

#include "runtime/interpreter/buffer_descriptor.h"
#include "runtime/interpreter/fat_pointers.h"

#include <math.h>

void rule_make_descriptor(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m, (void)step;
    Uint128 bits = (in[0]->bits & wide_mask(48)) | in[1]->bits << 48 | (in[2]->bits & UINT32_MAX) << 64 |
                   in[3]->bits << 96;
    *out = scalar_derived(bits, MAX(MAX(in[0]->doubt, in[1]->doubt), MAX(in[2]->doubt, in[3]->doubt)));
}

static bool is_named(const Step *step, const char *part)
{
    return strstr(ir_intrinsic_name(step->value->intrinsic), part);
}

/* Where in a buffer an access leads. */
typedef struct {
    BufferView view;
    uint32_t index, offset, scalar_offset;
    Doubt doubt; /* of the base, which may be a variable's address */
} BufferPosition;

static void note_policy(Machine *m, Place place, uint32_t size)
{
    enum { GLC = 1 };
    unsigned properties = ir_intrinsic_properties(m->step->value->intrinsic);
    bool writes = properties & IR_INTRINSIC_WRITES && m->step->rule != rule_load_to_lds;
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
    Scalar address =
        scalar_derived(at->view.base + (uint64_t)at->index * at->view.stride + offset, at->doubt);
    *place = place_of(m, &address, SPACE_GLOBAL, size, is_scalar ? size : 1);
    note_policy(m, *place, size);
    if (is_named(m->step, ".atomic."))
        shadow_mark(m, *place, size, USED_IN_CONTENTION);
    return true;
}

/* Bounds are checked dword by dword. */
static void access_words(Machine *m, const Step *step, const BufferPosition *at, Byte *bytes)
{
    unsigned size = (unsigned)resource_data_type(step)->store_size;
    for (unsigned skip = 0; skip < size; skip += 4) {
        unsigned piece = MIN(size - skip, 4);
        Place place;
        if (find_in_buffer(m, at, skip, piece, &place))
            resource_transfer(m, place, piece, bytes + skip, !step->result.leaves);
    }
}

/* No document says what payload a NaN has after a conversion. Whole words are only copied. */
static bool converts_nan(const BufferView *view, Uint128 channels, unsigned width)
{
    bool has_whole_words = view->widths[0] == 32; /* which are floats unless they are integers */
    bool holds_integers = view->number == NUMBER_UINT || view->number == NUMBER_SINT;
    bool converts = has_whole_words ? width != 32 && !holds_integers : view->number == NUMBER_FLOAT;
    if (!converts)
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
    const IrType *type = resource_data_type(step);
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
        resource_spread_bits(channels, is_open ? MAX(stored.doubt, DOUBT_CHOICE) : stored.doubt, data_size,
                             bytes);
    } else {
        Scalar data = bytes_to_scalar(bytes, data_size);
        Doubt doubt = data.doubt || converts_nan(&at->view, data.bits, width) ? DOUBT_CHOICE : DOUBT_NONE;
        resource_spread_bits(buffer_view_encode_element(&at->view, data.bits, width), doubt, size, element);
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

/* From operand `next` on come the descriptor, any index, the offsets and any format. */
static BufferPosition read_position(Machine *m, const Step *step, const Scalar *const *in, unsigned next)
{
    Generation generation = m->interpreter->target->generation;
    bool is_indexed = is_named(step, ".struct.");
    Uint128 descriptor = read_descriptor(m, in[next], step->operands[next].leaves);
    BufferPosition at = {buffer_view(descriptor, generation, is_indexed), .doubt = in[next]->doubt};
    if (step->rule == rule_load_to_lds) /* the place in LDS and the size come between */
        next += 2;
    if (is_indexed)
        at.index = (uint32_t)machine_decide(m, in[++next], "a buffer index");
    at.offset = (uint32_t)machine_decide(m, in[++next], "a buffer offset");
    if (step->operation.code != CALL(amdgcn_s_buffer_load))
        at.scalar_offset = (uint32_t)machine_decide(m, in[++next], "a buffer offset");
    else if (at.offset % 4 && at.view.base % 4)
        machine_stop(m, ENDING_UNDEFINED, "a scalar buffer load whose base and offset are both misaligned");
    if (is_named(step, ".tbuffer."))
        buffer_view_retype(&at.view, (unsigned)in[++next]->bits, generation);
    return at;
}

void rule_buffer(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    bool stores = !step->result.leaves;
    BufferPosition at = read_position(m, step, in, stores ? 1 : 0);
    Byte *bytes = resource_data_bytes(m, step, in);
    if (is_named(step, ".format") || is_named(step, ".tbuffer."))
        access_element(m, step, &at, bytes);
    else
        access_words(m, step, &at, bytes);
    if (!stores)
        bytes_to_value(resource_data_type(step), bytes, out);
    resource_set_status(step, scalar_unknown(0, DOUBT_CHOICE), out);
}

/* An update that is out of range changes nothing. The hardware gives 0, but a compiler may join the updates
 * of all lanes and work out each one's old value from that, as llc does. */
void rule_buffer_atomic(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    BufferPosition at = read_position(m, step, in, resource_atomic_operands(step));
    uint32_t size = (uint32_t)step->value->type->store_size;
    if ((at.view.base + (uint64_t)at.index * at.view.stride + at.offset + at.scalar_offset) % size)
        machine_stop(m, ENDING_UNDEFINED, "a buffer atomic is not aligned to its size");
    Place place;
    if (find_in_buffer(m, &at, 0, size, &place)) {
        resource_update(m, step, place, in, out);
        return;
    }
    for (uint32_t i = 0; i < step->result.leaves; i++)
        out[i] = scalar_unknown(0, DOUBT_CHOICE);
}

/* ---- Loads into LDS ---- */

/* False if it is out of its buffer's range. */
static bool find_source(Machine *m, const Step *step, const Scalar *const *in, int32_t skip, uint32_t size,
                        Place *place)
{
    if (ir_intrinsic_accesses_buffer(step->value->intrinsic)) {
        BufferPosition at = read_position(m, step, in, 0);
        return find_in_buffer(m, &at, (uint32_t)skip, size, place);
    }
    const IrType *type = step->value->operands[0]->type;
    Scalar address = *in[0];
    address.bits = (uint64_t)(address.bits + (Uint128)skip);
    if (type->is_wide && !fat_find_address(m, type, in[0], (uint32_t)skip, size, &address))
        return false;
    *place = place_of(m, &address, SPACE_GLOBAL, size, 1);
    return true;
}

/* Each lane has a slot of its own after the place that all lanes give: one word, to which its bytes are
 * widened with zeros, or four words if it loads more than one. */
void rule_load_to_lds(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)out;
    enum { PLACE = 1, SIZE, WORD_BYTES = 4 };
    uint32_t size = (uint32_t)in[SIZE]->bits;
    int32_t skip = (int32_t)in[step->operation.operand_count - 2]->bits;
    const Scalar *first = machine_operand(m, &step->operands[PLACE], bits_trailing_zeros(m->frame->exec));
    if (first->bits != in[PLACE]->bits)
        machine_stop(m, ENDING_UNDEFINED, "the lanes of a load into LDS give different places");

    uint32_t slot = (uint32_t)skip + (size > WORD_BYTES ? 4 * WORD_BYTES : WORD_BYTES) * m->lane;
    for (uint32_t done = 0; done < size; done += WORD_BYTES) {
        Byte word[WORD_BYTES];
        resource_spread_bits(0, DOUBT_NONE, WORD_BYTES, word);
        Place from;
        if (find_source(m, step, in, (int32_t)((uint32_t)skip + done), MIN(size, WORD_BYTES), &from))
            shadow_load(m, from, MIN(size, WORD_BYTES), word);
        Scalar to = *in[PLACE];
        to.bits = (uint32_t)(to.bits + slot + done);
        shadow_write(m, place_of(m, &to, SPACE_LDS, WORD_BYTES, WORD_BYTES), WORD_BYTES, word, WRITE_PLAIN);
    }
}

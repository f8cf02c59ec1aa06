/* The intrinsics that reach an image, by way of the stand-in of runtime/model/resource.h. */
#include "runtime/interpreter/resources.h"

#include "runtime/interpreter/reach.h"
#include "runtime/model/resource.h"

static Doubt gather_words(const Scalar *leaves, unsigned count, uint32_t *words, Doubt doubt)
{
    for (unsigned i = 0; i < count; i++) {
        words[i] = (uint32_t)leaves[i].bits;
        doubt = MAX(doubt, leaves[i].doubt);
    }
    return doubt;
}

static bool gathers(const Step *step)
{
    return step->operation.code == CALL(amdgcn_image_gather4) ||
           step->operation.code == CALL(amdgcn_image_msaa_load);
}

static uint32_t variant_of(const Step *step)
{
    uint32_t variant = step->value->image.variant & ~IR_IMAGE_COARSE;
    if (step->value->image.variant & IR_IMAGE_COARSE)
        variant |= VARIANT_COARSE;
    if (gathers(step))
        variant |= VARIANT_GATHER | (step->operands[0].constant->bits & 15) * VARIANT_GATHERED_CHANNELS;
    if (step->operation.code == CALL(amdgcn_image_msaa_load_x)) /* its mask chooses among the four */
        variant |= VARIANT_GATHER | VARIANT_GATHERED_CHANNELS;
    if (step->operation.code == CALL(amdgcn_image_getlod))
        variant |= VARIANT_QUERY;
    if (step->operation.code == CALL(amdgcn_image_getresinfo))
        variant |= VARIANT_QUERY | VARIANT_LEVEL;
    return variant;
}

/* The coordinates come after the data and the channel mask. An atomic has no mask. */
static unsigned first_coordinate(const Step *step)
{
    if (step->rule == rule_image_atomic)
        return resource_atomic_operands(step);
    return step->operation.code == CALL(amdgcn_image_store) ? 2 : 1;
}

/* The coordinates end at the descriptor. */
static Doubt read_image_access(Machine *m, const Step *step, unsigned lane, ImageAccess *access)
{
    *access = (ImageAccess){.dimension = step->value->image.dimension, .variant = variant_of(step)};
    const Operand *next = step->operands + first_coordinate(step);
    Doubt doubt = DOUBT_NONE;
    for (uint32_t *coordinate = access->coordinates; next->leaves == 1; next++)
        doubt = gather_words(machine_operand(m, next, lane), 1, coordinate++, doubt);
    doubt = gather_words(machine_operand(m, next, lane), 8, access->descriptor, doubt);
    if (target_has(m->interpreter->target, FEATURE_GCN_DESCRIPTORS) &&
        image_dimension(access->descriptor) != access->dimension)
        machine_stop(m, ENDING_UNDEFINED, "an image's descriptor has another dimension than the call");
    if (ir_image_has_sampler(step->value)) {
        doubt = gather_words(machine_operand(m, next + 1, lane), 4, access->sampler, doubt);
        access->variant |= VARIANT_SAMPLED | (next[2].constant->bits ? VARIANT_UNNORMALIZED : 0);
    }
    return doubt;
}

/* A helper lane that is not interpreted computes what its live twin does. Derivatives are undefined unless
 * the whole quad comes to the sample together. */
static Doubt read_quad(Machine *m, const Step *step, ImageAccess quad[4])
{
    uint64_t lanes = quad_of(m->lane), live = m->trial->exec & lanes;
    bool is_open = live & ~m->frame->exec || (live != lanes && m->helpers_differ);
    if (m->trial->runs_helpers)
        is_open = lanes & ~m->frame->exec;
    Doubt doubt = is_open ? DOUBT_CHOICE : DOUBT_NONE;
    EACH_BIT (lane, lanes) {
        unsigned source = m->trial->runs_helpers ? lane : trial_live_twin(m->trial, lane);
        Doubt own = read_image_access(m, step, is_open ? m->lane : source, &quad[lane % 4]);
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

/* The data has one element for each channel in the mask, in order. A gather always has four. */
void rule_image(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *type = resource_data_type(step);
    bool stores = !step->result.leaves;
    unsigned width = ir_type_scalar(type)->bits == 16 ? 2 : 4, used = 0;
    Scalar texel = texel_address(m, step);
    if (stores)
        machine_decide(m, &texel, "the place of an image store");
    Byte *bytes = resource_data_bytes(m, step, in), beyond[4];
    uint64_t channels = gathers(step) ? 15 : (uint64_t)in[stores]->bits & 15;
    EACH_BIT (channel, channels) {
        resource_spread_bits(0, DOUBT_UNDEF, width, beyond);
        resource_transfer(m, (Place){(uint64_t)texel.bits + 4 * channel}, width,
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
    resource_set_status(
        step,
        scalar_derived(image_status((uint64_t)texel.bits, requests), texel.doubt ? DOUBT_CHOICE : DOUBT_NONE),
        out);
}

/* A sample without a result only fills a cache, which nothing can observe. */
void rule_image_prefetch(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)in, (void)out;
    texel_address(m, step);
}

/* It updates the texel's first channel, or its first two. */
void rule_image_atomic(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Scalar texel = texel_address(m, step);
    Place place = {(uint64_t)machine_decide(m, &texel, "the place of an image atomic")};
    resource_update(m, step, place, in, out);
}

/* Buffer and image instructions: gathers their operands for buffer.h, and for the stand-in for images in
 * runtime/model/resource.h. */
#include "runtime/simulator/access.h"

#include "runtime/model/resource.h"
#include "runtime/simulator/buffer.h"

static void read_descriptor(const Wave *wave, const Operand *operand, uint32_t *words)
{
    memcpy(words, &wave->sgprs[operand->index], operand->width * sizeof *words);
}

static void set_status(Wave *wave, const AccessPlan *plan, unsigned lane, uint32_t status)
{
    if (plan->has_status)
        wave_lanes(wave, plan->result.index + plan->result.width - 1)[lane] = status;
}

/* ---- Buffers ---- */

static Buffer buffer_of(const Wave *wave, const Step *step)
{
    const Instruction *instruction = step->instruction;
    Buffer buffer = buffer_decode(wave->hardware, &wave->sgprs[step->access->base.index],
                                  instruction->modifiers & MODIFIER_IDXEN);
    if (step->access->is_typed)
        buffer_override_format(&buffer, wave->hardware, instruction->control);
    return buffer;
}

/* Where in its buffer one lane's access starts. */
typedef struct {
    uint32_t index, offset, scalar_offset;
} Position;

static Position position_of(const Wave *wave, const Step *step, unsigned lane)
{
    const AccessPlan *plan = step->access;
    Position position = {.offset = (uint32_t)step->instruction->offset,
                         .scalar_offset = (uint32_t)wave_read(wave, &plan->extra)};
    unsigned next = plan->address.index;
    if (step->instruction->modifiers & MODIFIER_IDXEN)
        position.index = wave_lanes(wave, next++)[lane];
    if (step->instruction->modifiers & MODIFIER_OFFEN)
        position.offset += wave_lanes(wave, next)[lane];
    return position;
}

void access_scalar_buffer(Wave *wave, const Step *step)
{
    const AccessPlan *plan = step->access;
    Buffer buffer = buffer_of(wave, step);
    Position position = position_of(wave, step, NO_LANE);
    uint32_t offset = position.offset + position.scalar_offset;
    unsigned unit = access_scalar_alignment(plan);
    access_check_low_bits(wave, buffer.base % unit + offset % unit);
    for (unsigned i = 0; i < plan->size / unit && plan->result.index != REG_NULL; i++, offset += unit) {
        Transfer transfer = {NO_LANE, .address = buffer_address(&buffer, 0, offset) / unit * unit,
                             .size = unit};
        uint32_t *result = &wave->sgprs[plan->result.index + i];
        *result = 0;
        if (buffer_holds_scalar(&buffer, offset, unit))
            storage_read(wave, &transfer, result);
    }
    access_extend_scalar(wave, plan);
}

/* Sets the transfer's address. False if it is out of range, for which soffset counts too. Only the
 * sum of the other two offsets wraps. */
static bool locate(const Buffer *buffer, Position position, Transfer *transfer)
{
    uint64_t offset = (uint64_t)position.offset + position.scalar_offset;
    transfer->address = buffer_address(buffer, position.index, offset);
    return buffer_holds(buffer, position.index, offset, transfer->size);
}

/* Before gfx11 scratch can be a buffer of interleaved lanes, so soffset counts bytes of the whole wave. */
static void locate_in_scratch(Wave *wave, const Buffer *buffer, Position position, Transfer *transfer)
{
    if (wave->scratch_address && buffer->base != wave->scratch_address)
        wave_fault(wave, "the scratch descriptor lacks the wave's offset");
    const uint32_t *words = &wave->sgprs[wave->step->access->base.index];
    unsigned lane_count = 8U << bit_field(words[3], 21, 2); /* INDEX_STRIDE */
    if (lane_count != wave->size)
        wave_fault(wave, "the scratch descriptor interleaves %u lanes, and the wave has %u", lane_count,
                   wave->size);
    if (position.scalar_offset % (4 * wave->size))
        wave_fault(wave, "soffset is not scaled by the size of the wave");
    uint32_t offset = (uint32_t)((int32_t)position.scalar_offset / (int32_t)wave->size) + position.offset;
    transfer->is_flat = true;
    transfer->address = PRIVATE_APERTURE | offset;
}

/* The range is checked dword by dword. */
void access_buffer(Wave *wave, const Step *step)
{
    const AccessPlan *plan = step->access;
    Buffer buffer = buffer_of(wave, step);
    bool is_scratch = wave_is_scratch_descriptor(wave, &wave->sgprs[plan->base.index]);
    unsigned piece = plan->kind == ACCESS_ATOMIC ? plan->size : MIN(plan->size, 4);
    EACH_BIT (lane, wave_exec(wave)) {
        Position position = position_of(wave, step, lane);
        uint32_t words[MAX_ACCESS_WORDS] = {0};
        if (plan->kind == ACCESS_STORE)
            access_get_data(wave, plan, lane, words);
        for (unsigned skip = 0; skip < plan->size; skip += piece, position.offset += piece) {
            Transfer transfer = {lane, .size = piece};
            if (is_scratch)
                locate_in_scratch(wave, &buffer, position, &transfer);
            else if (!locate(&buffer, position, &transfer))
                continue;
            if (plan->kind == ACCESS_LOAD)
                storage_read(wave, &transfer, &words[skip / 4]);
            else if (plan->kind == ACCESS_STORE)
                storage_write(wave, &transfer, &words[skip / 4]);
            else
                access_atomic(wave, plan, transfer, words);
        }
        access_set_result(wave, plan, lane, words);
        set_status(wave, plan, lane, 0);
    }
}

/* ---- Components, which fill registers in order: one to each, or two if they are narrow ---- */

static void get_components(const Wave *wave, const AccessPlan *plan, unsigned lane, uint32_t components[4])
{
    unsigned used = 0;
    EACH_BIT (channel, plan->channels) {
        uint32_t word = wave_lanes(wave, plan->data.index + (used >> plan->is_narrow))[lane];
        components[channel] = plan->is_narrow ? word >> used % 2 * 16 & 0xffff : word;
        used++;
    }
}

static void set_components(Wave *wave, const AccessPlan *plan, unsigned lane, const uint32_t components[4])
{
    unsigned used = 0;
    EACH_BIT (channel, plan->channels) {
        uint32_t *word = &wave_lanes(wave, plan->result.index + (used >> plan->is_narrow))[lane];
        unsigned shift = used++ % 2 * 16;
        *word = plan->is_narrow ? (*word & ~(0xffffu << shift)) | components[channel] << shift
                                : components[channel];
    }
}

/* The range is checked for the element as a whole. */
void access_formatted_buffer(Wave *wave, const Step *step)
{
    const AccessPlan *plan = step->access;
    Buffer buffer = buffer_of(wave, step);
    EACH_BIT (lane, wave_exec(wave)) {
        Transfer transfer = {lane, .size = buffer_element_bytes(&buffer)};
        bool in_range = transfer.size && locate(&buffer, position_of(wave, step, lane), &transfer);
        uint8_t element[LARGEST_ELEMENT];
        uint32_t components[4] = {0};
        if (plan->kind == ACCESS_STORE && in_range) {
            get_components(wave, plan, lane, components);
            buffer_write_element(&buffer, plan->is_narrow, components, element);
            storage_write(wave, &transfer, element);
        } else if (plan->kind == ACCESS_LOAD) {
            if (in_range) {
                storage_read(wave, &transfer, element);
                buffer_read_element(&buffer, plan->is_narrow, element, components);
            }
            set_components(wave, plan, lane, components);
            set_status(wave, plan, lane, 0);
        }
    }
}

/* ---- Images ---- */

bool access_plan_image(const Instruction *instruction, AccessPlan *plan)
{
    static const struct {
        char word[8];
        ImageVariant variant;
    } words[] = {{"c", VARIANT_COMPARE},
                 {"cl", VARIANT_CLAMP},
                 {"b", VARIANT_BIAS},
                 {"d", VARIANT_GRADIENT},
                 {"cd", VARIANT_GRADIENT | VARIANT_COARSE},
                 {"msaa", VARIANT_GATHER},
                 {"l", VARIANT_LEVEL},
                 {"mip", VARIANT_LEVEL},
                 {"lz", VARIANT_LEVEL_ZERO},
                 {"o", VARIANT_OFFSET},
                 {"sample", VARIANT_SAMPLED},
                 {"gather4", VARIANT_SAMPLED | VARIANT_GATHER},
                 {"lod", VARIANT_SAMPLED | VARIANT_QUERY},
                 {"resinfo", VARIANT_LEVEL | VARIANT_QUERY}};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (mnemonic_has(instruction, words[i].word))
            plan->variant |= words[i].variant;
    if (plan->variant & VARIANT_SAMPLED && instruction->modifiers & MODIFIER_UNORM)
        plan->variant |= VARIANT_UNNORMALIZED;
    plan->channels = instruction->control & 15;
    if (mnemonic_has(instruction, "x")) { /* the first channel is gathered, and dmask picks the results */
        plan->variant += VARIANT_GATHERED_CHANNELS;
    } else if (plan->variant & VARIANT_GATHER) { /* dmask picks the channel, and there are four results */
        plan->variant += plan->channels * VARIANT_GATHERED_CHANNELS;
        plan->channels = 15;
    }
    return plan->channels != 0;
}

/* image_msaa_load has no sampler, but goes the way of a gather. */
bool access_is_sample(const Step *step)
{
    return step->format == FORMAT_MIMG && step->access->variant & (VARIANT_SAMPLED | VARIANT_GATHER);
}

typedef struct {
    Wave *wave;
    const Instruction *instruction;
    unsigned lane;
    unsigned operand, part; /* of the next address register */
    uint32_t *next;
} AddressReader;

/* 16-bit values go two to a register, and each group of them starts a new one. */
static void read_coordinates(AddressReader *reader, unsigned count, bool is_narrow)
{
    const Instruction *instruction = reader->instruction;
    for (unsigned i = 0; i < count; i++) {
        const Operand *tuple = &instruction->operands[MIN(reader->operand, instruction->operand_count - 1)];
        unsigned reg = MIN(tuple->index + reader->part, REG_COUNT - 1);
        uint32_t word = 0;
        if (operand_is_vgpr(tuple)) {
            wave_reach_vgprs(reader->wave, reg - REG_VGPR0 + 1);
            word = wave_lanes(reader->wave, reg)[reader->lane];
        }
        *reader->next++ = is_narrow ? word >> i % 2 * 16 & 0xffff : word;
        if ((!is_narrow || i % 2 || i + 1 == count) && ++reader->part == tuple->width &&
            instruction->encoding == ENCODING_NSA) {
            reader->operand = MAX(reader->operand + 1, instruction_info(instruction)->operand_count);
            reader->part = 0;
        }
    }
}

static ImageAccess image_access(Wave *wave, const Step *step, unsigned lane)
{
    static const uint8_t position_counts[8] = {1, 2, 3, 3, 2, 3, 3, 4},
                         slope_counts[8] = {1, 2, 3, 2, 1, 2, 2, 2};
    const Instruction *instruction = step->instruction;
    const AccessPlan *plan = step->access;
    ImageAccess access = {.dimension = instruction->control >> 4 & 7, .variant = plan->variant};
    read_descriptor(wave, &plan->base, access.descriptor);
    read_descriptor(wave, &plan->extra, access.sampler);
    bool is_gfx9 = wave->hardware->has_gcn_descriptors;
    if (is_gfx9)
        access.dimension = image_dimension(access.descriptor);

    bool is_narrow = instruction->modifiers & MODIFIER_A16;
    AddressReader reader = {wave, instruction, lane, .operand = plan->kind == ACCESS_ATOMIC ? 2 : 1,
                            .next = access.coordinates};
    read_coordinates(&reader, !!(plan->variant & VARIANT_OFFSET), false);
    read_coordinates(&reader, !!(plan->variant & VARIANT_BIAS), is_narrow);
    read_coordinates(&reader, !!(plan->variant & VARIANT_COMPARE), false);
    for (unsigned direction = 0; direction < 2 && plan->variant & VARIANT_GRADIENT; direction++)
        read_coordinates(&reader, slope_counts[access.dimension],
                         is_gfx9 ? is_narrow : mnemonic_has(instruction, "g16"));
    unsigned positions =
        plan->variant == (VARIANT_LEVEL | VARIANT_QUERY) ? 0 : position_counts[access.dimension];
    read_coordinates(&reader, positions + !!(plan->variant & (VARIANT_LEVEL | VARIANT_CLAMP)), is_narrow);
    return access;
}

/* Implicit derivatives come from the registers of the whole quad, whatever exec is. */
static uint64_t texel_address(Wave *wave, const Step *step, unsigned lane)
{
    ImageAccess access = image_access(wave, step, lane);
    bool has_quads = wave->entry && wave->entry->has_helper_lanes;
    if (!has_quads || !image_has_implicit_derivatives(access.variant))
        return image_texel_address(&access);
    ImageAccess quad[4];
    for (unsigned i = 0; i < COUNT_OF(quad); i++)
        quad[i] = image_access(wave, step, (lane & ~3u) + i);
    return image_quad_texel_address(&access, quad);
}

static unsigned status_requests(const Instruction *instruction)
{
    return (instruction->modifiers & MODIFIER_TFE ? 1 : 0) | (instruction->modifiers & MODIFIER_LWE ? 2 : 0);
}

void access_image(Wave *wave, const Step *step)
{
    const AccessPlan *plan = step->access;
    uint64_t texels[MAX_WAVE_SIZE]; /* all come first, as a result may replace a neighbour's coordinate */
    EACH_BIT (lane, wave_exec(wave))
        texels[lane] = texel_address(wave, step, lane);
    EACH_BIT (lane, wave_exec(wave)) {
        uint64_t texel = texels[lane];
        uint32_t components[4] = {0};
        if (plan->kind == ACCESS_ATOMIC) {
            access_atomic(wave, plan, (Transfer){lane, .address = texel, .size = plan->size}, components);
            access_set_result(wave, plan, lane, components);
            continue;
        }
        if (plan->kind == ACCESS_STORE)
            get_components(wave, plan, lane, components);
        EACH_BIT (channel, plan->channels) {
            Transfer transfer = {lane, .address = texel + UINT64_C(4) * channel,
                                 .size = plan->is_narrow ? 2 : 4};
            if (plan->kind == ACCESS_STORE)
                storage_write(wave, &transfer, &components[channel]);
            else
                storage_read(wave, &transfer, &components[channel]);
        }
        if (plan->kind == ACCESS_LOAD)
            set_components(wave, plan, lane, components);
        set_status(wave, plan, lane, image_status(texel, status_requests(step->instruction)));
    }
}

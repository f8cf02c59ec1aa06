/* Buffer and image instructions: gathers their operands for runtime/resource.h. */
#include "runtime/simulator/access.h"

#include "runtime/resource.h"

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

static BufferAccess buffer_access(const Wave *wave, const Step *step, unsigned lane)
{
    const AccessPlan *plan = step->access;
    BufferAccess access = {.offset = (uint32_t)step->instruction->offset,
                           .scalar_offset = (uint32_t)wave_read(wave, &plan->extra),
                           .is_gfx9 = wave->family != FAMILY_GFX11,
                           .has_index = step->instruction->modifiers & MODIFIER_IDXEN};
    read_descriptor(wave, &plan->base, access.descriptor);
    unsigned next = plan->address.index;
    if (access.has_index)
        access.index = wave_lanes(wave, next++)[lane];
    if (step->instruction->modifiers & MODIFIER_OFFEN)
        access.offset += wave_lanes(wave, next)[lane];
    return access;
}

void access_scalar_buffer(Wave *wave, const Step *step)
{
    const AccessPlan *plan = step->access;
    BufferAccess access = buffer_access(wave, step, NO_LANE);
    access_check_low_bits(wave, access.descriptor[0] % 4 + (access.offset + access.scalar_offset) % 4);
    for (unsigned i = 0; i < plan->size / 4 && plan->result.index != REG_NULL; i++) {
        Transfer transfer = {NO_LANE, .size = 4};
        uint32_t *result = &wave->sgprs[plan->result.index + i];
        *result = 0;
        if (buffer_locate(&access, 4 * i, 4, &transfer.address)) {
            transfer.address -= transfer.address % 4;
            storage_read(wave, &transfer, result);
        }
    }
}

/* gfx900's scratch is a buffer of interleaved lanes, so soffset counts bytes of the whole wave. */
static bool locate(Wave *wave, const BufferAccess *access, unsigned skip, Transfer *transfer)
{
    uint64_t base = access->descriptor[0] | (uint64_t)(access->descriptor[1] & UINT16_MAX) << 32;
    if (wave->family != FAMILY_GFX900 || base - SCRATCH_ADDRESS > UINT32_MAX)
        return buffer_locate(access, skip, transfer->size, &transfer->address);
    if (wave->scratch_address && base != wave->scratch_address)
        wave_fault(wave, "the scratch descriptor lacks the wave's offset");
    if (access->scalar_offset % (4 * wave->size))
        wave_fault(wave, "soffset is not scaled by the size of the wave");
    uint32_t offset =
        (uint32_t)((int32_t)access->scalar_offset / (int32_t)wave->size) + access->offset + skip;
    transfer->is_flat = true;
    transfer->address = PRIVATE_APERTURE | offset;
    return true;
}

void access_buffer(Wave *wave, const Step *step)
{
    const AccessPlan *plan = step->access;
    unsigned piece = plan->kind == ACCESS_ATOMIC ? plan->size : MIN(plan->size, 4);
    EACH_BIT (lane, wave_exec(wave)) {
        BufferAccess access = buffer_access(wave, step, lane);
        uint32_t words[MAX_ACCESS_WORDS] = {0};
        if (plan->kind == ACCESS_STORE)
            access_get_data(wave, plan, lane, words);
        for (unsigned skip = 0; skip < plan->size; skip += piece) {
            Transfer transfer = {lane, .size = piece};
            if (!locate(wave, &access, skip, &transfer))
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

void access_formatted_buffer(Wave *wave, const Step *step)
{
    const AccessPlan *plan = step->access;
    EACH_BIT (lane, wave_exec(wave)) {
        BufferAccess access = buffer_access(wave, step, lane);
        Transfer transfer = {lane, .size = buffer_element_size(&access)};
        bool in_range = transfer.size && buffer_locate(&access, 0, transfer.size, &transfer.address);
        uint8_t element[MAX_ELEMENT_SIZE];
        uint32_t components[4] = {0};
        if (plan->kind == ACCESS_STORE && in_range) {
            get_components(wave, plan, lane, components);
            buffer_pack(&access, plan->is_narrow, components, element);
            storage_write(wave, &transfer, element);
        } else if (plan->kind == ACCESS_LOAD) {
            if (in_range) {
                storage_read(wave, &transfer, element);
                buffer_unpack(&access, plan->is_narrow, element, components);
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
    if (plan->variant &
        VARIANT_GATHER) { /* dmask picks what is gathered, and there are always four results */
        plan->variant += plan->channels * VARIANT_GATHERED_CHANNELS;
        plan->channels = 15;
    }
    return plan->channels != 0;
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
    bool is_gfx9 = wave->family != FAMILY_GFX11;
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

/* Memory instructions that take plain addresses: scalar, global, flat, scratch and LDS ones.
 * Lanes take their turns from the lowest, so the highest wins when several store to one place. */
#include "runtime/simulator/access.h"
#include "runtime/simulator/lanes.h"

/* ---- Addresses. Those of LDS and scratch come out as flat ones. ---- */

static void check_scratch_bases(Wave *wave, const AccessPlan *plan, uint64_t base)
{
    EACH_BIT (lane, wave_exec(wave))
        if (wave_lanes(wave, plan->address.index)[lane] % 4 + base % 4 >= 4)
            wave_fault(wave, "hazard: in lane %u the two bases carry out of their low two bits", lane);
}

static void find_addresses(Wave *wave, Format format, const AccessPlan *plan, uint64_t *restrict addresses)
{
    static const uint32_t zeros[MAX_WAVE_SIZE];
    const Operand *operand = &plan->address;
    const uint32_t *low = operand_is_vgpr(operand) ? wave_lanes(wave, operand->index) : zeros;
    const uint32_t *high = operand->width > 1 ? low + wave->size : zeros;
    uint64_t base = wave_read(wave, &plan->base) + (uint64_t)(int64_t)plan->offset;
    if (format == FORMAT_SCRATCH && low != zeros && plan->base.kind != OPERAND_NONE &&
        wave->hardware->has_scratch_carry_fault)
        check_scratch_bases(wave, plan, base);
    uint64_t segment = format == FORMAT_DS ? SHARED_APERTURE : PRIVATE_APERTURE;
    for (unsigned first = 0; first < wave->size; first += PASS_LANES, low += PASS_LANES, high += PASS_LANES) {
        uint64_t *sums = addresses + first;
        if (format == FORMAT_DS || format == FORMAT_SCRATCH)
            EACH_OF_PASS (lane)
                sums[lane] = segment | (uint32_t)(low[lane] + base);
        else
            EACH_OF_PASS (lane)
                sums[lane] = (low[lane] | (uint64_t)high[lane] << 32) + base;
        /* A flat address picks its segment before the offset is added. */
        for (unsigned lane = 0; format == FORMAT_FLAT && lane < PASS_LANES; lane++)
            if (high[lane] == SHARED_APERTURE >> 32 || high[lane] == PRIVATE_APERTURE >> 32)
                sums[lane] = (uint64_t)high[lane] << 32 | (uint32_t)sums[lane];
    }
}

/* gfx900's scratch and flat instructions find scratch through a register that the code must set. */
static void check_flat_scratch(Wave *wave, const uint64_t *addresses)
{
    EACH_BIT (lane, wave_flat_scratch(wave) == wave->scratch_address ? 0 : wave_exec(wave))
        if (addresses[lane] >> 32 == PRIVATE_APERTURE >> 32)
            wave_fault(wave, "lane %u uses scratch, but flat_scratch does not hold the wave's address", lane);
}

/* ---- Vector accesses ---- */

static void access_each_lane(Wave *wave, const AccessPlan *plan, bool is_flat, const uint64_t *addresses)
{
    EACH_BIT (lane, wave_exec(wave)) {
        uint32_t words[MAX_ACCESS_WORDS] = {0};
        Transfer transfer = {lane, is_flat, .address = addresses[lane], .size = plan->size};
        if (plan->kind == ACCESS_LOAD) {
            storage_read(wave, &transfer, words);
        } else if (plan->kind == ACCESS_STORE) {
            access_get_data(wave, plan, lane, words);
            storage_write(wave, &transfer, words);
        } else {
            access_atomic(wave, plan, transfer, words);
        }
        access_set_result(wave, plan, lane, words);
    }
}

/* `places` has where each active lane's bytes are. */
static void move_lanes(Wave *wave, const AccessPlan *plan, uint8_t *const *places)
{
    uint64_t exec = wave_exec(wave);
    bool loads = plan->kind == ACCESS_LOAD;
    for (size_t i = 0; i < plan->size / 4; i++) {
        uint32_t *lanes = wave_lanes(wave, (loads ? plan->result.index : plan->data.index) + (unsigned)i);
        if (loads)
            EACH_BIT (lane, exec)
                memcpy(&lanes[lane], places[lane] + 4 * i, 4);
        else
            EACH_BIT (lane, exec)
                memcpy(places[lane] + 4 * i, &lanes[lane], 4);
    }
    EACH_BIT (lane, plan->size < 4 ? exec : 0) {
        uint8_t *first = places[lane], *last = first + plan->size - 1;
        uint32_t word = (*first | (uint32_t)*last << 8) & (uint32_t)bits_low_mask(8 * plan->size);
        if (loads) {
            access_set_result(wave, plan, lane, &word);
        } else {
            access_get_data(wave, plan, lane, &word);
            *last = (uint8_t)(word >> 8);
            *first = (uint8_t)word;
        }
    }
}

/* A store's bytes come from its registers, because a higher lane may have overwritten them in memory. */
static void report_lanes(Wave *wave, const AccessPlan *plan, bool is_flat, const uint64_t *addresses,
                         uint8_t *const *places)
{
    EACH_BIT (lane, wave_exec(wave)) {
        uint32_t words[MAX_ACCESS_WORDS];
        if (plan->kind == ACCESS_STORE)
            access_get_data(wave, plan, lane, words);
        else
            memcpy(words, places[lane], plan->size);
        storage_report(wave, &(Transfer){lane, is_flat, .address = addresses[lane], .size = plan->size},
                       plan->kind, words);
    }
}

/* The usual load or store stays within one piece of storage, so one check serves all lanes. False if not. */
static bool access_all_lanes(Wave *wave, const AccessPlan *plan, bool is_flat, const uint64_t *addresses)
{
    uint64_t exec = wave_exec(wave), lowest = UINT64_MAX, highest = 0;
    EACH_BIT (lane, exec) {
        lowest = MIN(lowest, addresses[lane]);
        highest = MAX(highest, addresses[lane]);
    }
    if (plan->kind == ACCESS_ATOMIC || plan->goes_to_lds || !exec || highest - lowest > INT32_MAX)
        return false;
    Transfer whole = {NO_LANE, is_flat, .address = lowest, .size = (unsigned)(highest - lowest) + plan->size};
    size_t stride;
    uint8_t *bytes = storage_span(wave, &whole, plan->kind == ACCESS_STORE, &stride);
    if (!bytes)
        return false;
    uint8_t *places[MAX_WAVE_SIZE];
    EACH_BIT (lane, exec)
        places[lane] = bytes + (addresses[lane] - lowest) + lane * stride;
    move_lanes(wave, plan, places);
    if (plan->kind == ACCESS_STORE && !stride)
        waits_note_stores(wave, addresses, exec, plan->size);
    if (wave->group->is_watched)
        report_lanes(wave, plan, is_flat, addresses, places);
    return true;
}

void access_plain(Wave *wave, const Step *step)
{
    uint64_t addresses[2][MAX_WAVE_SIZE]; /* both come first, as a result may replace the address */
    const AccessPlan *pieces[2] = {step->access, step->access->next};
    bool is_flat = step->format != FORMAT_GLOBAL;
    wave->has_run_scratch_instruction |= step->format == FORMAT_SCRATCH;
    for (unsigned i = 0; i < 2 && pieces[i]; i++)
        find_addresses(wave, step->format, pieces[i], addresses[i]);
    if (wave->scratch_address && is_flat)
        check_flat_scratch(wave, addresses[0]);
    for (unsigned i = 0; i < 2 && pieces[i]; i++)
        if (!access_all_lanes(wave, pieces[i], is_flat, addresses[i]))
            access_each_lane(wave, pieces[i], is_flat, addresses[i]);
}

/* Each of the first 32 lanes loads 8 elements, and every 8 lanes transpose theirs. In wave64 the last four
 * that a lane would get go to the lane 32 above. */
void access_transposed(Wave *wave, const Step *step)
{
    enum { LOADERS = 32, SIDE = 8 };
    const AccessPlan *plan = step->access;
    if (!wave_exec(wave))
        return;
    if (wave_exec(wave) != bits_low_mask(wave->size))
        wave_fault(wave, "a transposing load runs with inactive lanes");
    uint64_t addresses[MAX_WAVE_SIZE];
    find_addresses(wave, step->format, plan, addresses);
    size_t element_size = plan->size / SIDE, kept = SIDE * LOADERS / wave->size;
    uint32_t results[MAX_WAVE_SIZE][MAX_ACCESS_WORDS] = {0};
    for (unsigned lane = 0; lane < LOADERS; lane++) {
        uint8_t bytes[sizeof results[0]];
        storage_read(wave, &(Transfer){lane, .address = addresses[lane], .size = plan->size}, bytes);
        size_t first = lane - lane % SIDE + lane % SIDE / kept * LOADERS;
        for (size_t i = 0; i < SIDE; i++)
            memcpy((uint8_t *)results[first + i] + lane % kept * element_size, bytes + i * element_size,
                   element_size);
    }
    for (unsigned i = 0; i < plan->result.width; i++)
        for (unsigned lane = 0; lane < wave->size; lane++)
            wave_lanes(wave, plan->result.index + i)[lane] = results[lane][i];
}

/* ds_append and ds_consume change one word of LDS by the number of active lanes. All of m0 counts as its
 * address, as all of a VGPR does elsewhere, so that invented pointers can lie beyond the real LDS. */
void access_counter(Wave *wave, const Step *step)
{
    const AccessPlan *plan = step->access;
    uint64_t exec = wave_exec(wave);
    uint32_t offset = wave->sgprs[REG_M0] + (uint32_t)plan->offset, old;
    if (!exec)
        return;
    Transfer transfer = {bits_trailing_zeros(exec), true, true, SHARED_APERTURE + offset, sizeof old};
    storage_read(wave, &transfer, &old);
    uint32_t changed = plan->atomic == ATOMIC_ADD ? old + bits_count(exec) : old - bits_count(exec);
    storage_write(wave, &transfer, &changed);
    EACH_BIT (lane, exec)
        wave_lanes(wave, plan->result.index)[lane] = old;
}

/* ---- Scalar loads ---- */

/* Before gfx11 a driver gives shaders their scratch in a table with the code's high address bits: PAL as a
 * descriptor, and Mesa, behind the implicit buffer pointer, as that descriptor's first two words. */
static bool reads_driver_table(const Wave *wave, const Transfer *transfer)
{
    const Simulation *simulation = wave->group->simulation;
    OperatingSystem system = simulation->program->object->target.system;
    bool fits = transfer->size == 8 ? system == SYSTEM_PAL || system == SYSTEM_MESA
                                    : transfer->size == 16 && system == SYSTEM_PAL;
    return wave->hardware->needs_scratch_set_up && wave->shader && fits &&
           transfer->address >> 32 == PROGRAM_ADDRESS >> 32 &&
           !memory_find_buffer(simulation->memory, transfer->address);
}

void access_check_low_bits(Wave *wave, uint64_t sum_of_low_bits)
{
    unsigned alignment = access_scalar_alignment(wave->step->access);
    if (sum_of_low_bits >= alignment)
        wave_fault(wave, "the parts of its address carry out of their low %s, which hardware drops",
                   alignment == 2 ? "bit" : "two bits");
}

void access_extend_scalar(Wave *wave, const AccessPlan *plan)
{
    uint32_t *result = &wave->sgprs[plan->result.index];
    if (plan->size < 4 && plan->type.letter == 'i')
        *result = (uint32_t)bits_sign_extend(*result, plan->type.bits);
    else if (plan->size < 4)
        *result &= (uint32_t)bits_low_mask(plan->type.bits);
}

void access_scalar(Wave *wave, const Step *step)
{
    const AccessPlan *plan = step->access;
    uint64_t base = wave_read(wave, &plan->base), extra = wave_read(wave, &plan->extra);
    uint64_t offset = (uint64_t)(int64_t)plan->offset;
    unsigned unit = access_scalar_alignment(plan);
    access_check_low_bits(wave, base % unit + extra % unit + offset % unit);
    if ((int64_t)(extra + offset) < 0)
        wave_fault(wave, "its offsets add up to less than zero, which is undefined");
    Transfer transfer = {NO_LANE, .address = (base + extra + offset) / unit * unit, .size = plan->size};
    uint64_t argument = transfer.address - ARGUMENTS_ADDRESS, stated = wave->group->arguments_size;
    if (stated && argument >= stated && argument < stated + HIDDEN_ARGUMENTS_SIZE)
        wave_fault(wave, "reads kernel arguments at %u, but the descriptor asks for only %u bytes",
                   (unsigned)argument, (unsigned)stated);
    waits_check_scalar_load(wave, transfer.address);
    if (plan->result.index == REG_NULL)
        return;
    if (wave->awaits_scratch_descriptor &&
        shader_load_scratch_descriptor(wave, transfer.address, transfer.size,
                                       &wave->sgprs[plan->result.index]))
        return;
    if (!reads_driver_table(wave, &transfer))
        storage_read(wave, &transfer, &wave->sgprs[plan->result.index]);
    else if (plan->size == 16)
        wave_set_scratch_descriptor(wave, plan->result.index, SCRATCH_ADDRESS);
    else
        wave_set_pair(wave, plan->result.index, SCRATCH_ADDRESS);
    access_extend_scalar(wave, plan);
}

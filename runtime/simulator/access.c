/* Memory instructions: reads what each does from its mnemonic, and does what they share for one lane. */
#include "runtime/simulator/access.h"

#include "runtime/model/float_bits.h"

/* ---- Registers ---- */

/* Each lane has a word of its own from the address in m0 on, or four words if it loads more than one. */
static void put_in_lds(Wave *wave, const AccessPlan *plan, unsigned lane, const uint32_t *words)
{
    uint32_t base = bit_field(wave->sgprs[REG_M0], 0, wave->hardware->has_large_lds ? 18 : 16);
    uint32_t offset = base + (uint32_t)plan->offset + (plan->size > 4 ? 16 : 4) * lane;
    wave->has_loaded_to_lds = true;
    storage_write(wave,
                  &(Transfer){lane, true, .address = SHARED_APERTURE | offset, .size = MAX(plan->size, 4)},
                  words);
}

void access_set_result(Wave *wave, const AccessPlan *plan, unsigned lane, const uint32_t *words)
{
    if (plan->goes_to_lds)
        put_in_lds(wave, plan, lane, words);
    if (plan->result.kind == OPERAND_NONE)
        return;
    uint32_t *result = &wave_lanes(wave, plan->result.index)[lane];
    if (plan->size >= 4) {
        for (size_t i = 0; i < plan->size / 4; i++)
            result[i * wave->size] = words[i];
        return;
    }
    uint32_t value =
        plan->type.letter == 'i' ? (uint32_t)bits_sign_extend(words[0], plan->type.bits) : words[0];
    if (wave->hardware->loads_whole_registers && wave->group->simulation->program->corrects_errors)
        *result = 0;
    *result = plan->halves == LOW_HALF    ? (*result & 0xffff0000) | (value & 0xffff)
              : plan->halves == HIGH_HALF ? (*result & 0xffff) | value << 16
                                          : value;
}

void access_get_data(const Wave *wave, const AccessPlan *plan, unsigned lane, uint32_t *words)
{
    for (unsigned i = 0; i < plan->data.width; i++)
        words[i] = wave_lanes(wave, plan->data.index + i)[lane] >> (plan->halves == HIGH_HALF ? 16 : 0);
}

/* ---- Atomics ---- */

static double float_value(uint64_t bits, unsigned size)
{
    return size == 4 ? float_from_bits((uint32_t)bits) : double_from_bits(bits);
}

static uint32_t add_16_bits(const AccessPlan *plan, uint32_t a, uint32_t b)
{
    return plan->atomic == ATOMIC_ADD_HALVES ? half_from_float(half_from_bits(a) + half_from_bits(b))
                                             : bfloat_to_bits(bfloat_from_bits(a) + bfloat_from_bits(b));
}

static uint64_t combine_floats(const AccessPlan *plan, uint64_t old, uint64_t data, uint64_t second)
{
    double a = float_value(old, plan->size), b = float_value(data, plan->size);
    if (plan->type.bits == 16)
        return add_16_bits(plan, (uint32_t)old, (uint32_t)data) |
               add_16_bits(plan, (uint32_t)old >> 16, (uint32_t)data >> 16) << 16;
    if (plan->atomic == ATOMIC_ADD)
        return plan->size == 4 ? float_to_bits((float)a + (float)b) : double_to_bits(a + b);
    if (plan->atomic == ATOMIC_COMPARE_SWAP)
        return a == float_value(second, plan->size) ? data : old;
    if (isnan(a) || isnan(b))
        return isnan(b) ? old : data;
    if (a == b) /* zeros are ordered by sign */
        return plan->atomic == ATOMIC_MIN ? old | data : old & data;
    return (b < a) == (plan->atomic == ATOMIC_MIN) ? data : old;
}

static float flushed(float value)
{
    return fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

static uint32_t add_flushing(uint64_t old, uint64_t data)
{
    return float_to_bits(
        flushed(flushed(float_from_bits((uint32_t)old)) + flushed(float_from_bits((uint32_t)data))));
}

static uint64_t combine_integers(const AccessPlan *plan, uint64_t old, uint64_t data, uint64_t second)
{
    uint64_t bias = plan->type.letter == 'i' ? UINT64_C(1) << (plan->type.bits - 1) : 0;
    bool data_is_less = (data ^ bias) < (old ^ bias);
    switch (plan->atomic) {
    case ATOMIC_SWAP: return data;
    case ATOMIC_COMPARE_SWAP: return old == second ? data : old;
    case ATOMIC_ADD: return old + data;
    case ATOMIC_SUBTRACT: return old - data;
    case ATOMIC_SUBTRACT_FROM: return data - old;
    case ATOMIC_SUBTRACT_TO_ZERO: return data_is_less ? old - data : 0;
    case ATOMIC_SUBTRACT_IF_ENOUGH: return old >= data ? old - data : old;
    case ATOMIC_MIN: return data_is_less ? data : old;
    case ATOMIC_MAX: return data_is_less ? old : data;
    case ATOMIC_AND: return old & data;
    case ATOMIC_OR: return old | data;
    case ATOMIC_XOR: return old ^ data;
    case ATOMIC_MASKED_OR: return (old & ~data) | second;
    case ATOMIC_INCREMENT: return old >= data ? 0 : old + 1;
    default: return old == 0 || old > data ? data : old - 1;
    }
}

/* PCIe carries only these three. gfx942 and gfx12 do the others themselves, except at system scope. A buffer
 * or image instruction is the source's own choice. */
static void check_remote_atomic(Wave *wave, const AccessPlan *plan, const Transfer *transfer)
{
    const Step *step = wave->step;
    bool is_carried =
        plan->type.letter != 'f' &&
        (plan->atomic == ATOMIC_ADD || plan->atomic == ATOMIC_SWAP || plan->atomic == ATOMIC_COMPARE_SWAP);
    bool is_for_system = wave->hardware->has_scope_field ? step_scope(step) == SEEN_BY_SYSTEM
                                                         : step->instruction->modifiers & MODIFIER_DLC;
    bool is_emulated = wave->hardware->emulates_remote_atomics && !is_for_system;
    bool has_pointer = step->format == FORMAT_GLOBAL || step->format == FORMAT_FLAT;
    if (has_pointer && transfer_segment(transfer) == SEGMENT_GLOBAL && !is_carried && !is_emulated)
        wave_fault(wave, "this atomic does not work on memory across PCIe; it needs a compare-and-swap loop");
}

void access_atomic(Wave *wave, const AccessPlan *plan, Transfer transfer, uint32_t *words)
{
    if (transfer.address % transfer.size)
        wave_fault(wave, "lane %u has a misaligned address", transfer.lane);
    if (wave->group->simulation->has_remote_memory)
        check_remote_atomic(wave, plan, &transfer);
    transfer.is_atomic = true;
    uint64_t old = 0, data = wave_read_lane(wave, &plan->data, transfer.lane);
    uint64_t second = wave_read_lane(wave, &plan->second, transfer.lane);
    storage_read(wave, &transfer, &old);
    uint64_t combined =
        (plan->type.letter == 'f' ? combine_floats : combine_integers)(plan, old, data, second);
    bool adds_floats = plan->atomic == ATOMIC_ADD && plan->type.letter == 'f' && plan->type.bits == 32;
    if (adds_floats && wave->hardware->flushes_atomic_sums && transfer_segment(&transfer) == SEGMENT_GLOBAL)
        combined = add_flushing(old, data);
    storage_write(wave, &transfer, &combined);
    memcpy(words, &old, transfer.size);
    if (plan->atomic == ATOMIC_COMPARE_SWAP && wave->group->races)
        races_note_compare_and_swap(wave);
}

/* ---- Exports ---- */

static void export(Wave *wave, const Step *step)
{
    const Instruction *instruction = step->instruction;
    shader_check_live(wave, wave_exec(wave), "exports");
    Export *entry = &ARRAY_APPEND(wave->group->arena, wave->exports);
    *entry = (Export){.target = (uint8_t)instruction->control,
                      .done = instruction->modifiers & MODIFIER_DONE,
                      .exec = wave_exec(wave),
                      .is_compressed = instruction->modifiers & MODIFIER_COMPRESSED,
                      .has_row = instruction->modifiers & MODIFIER_ROW,
                      .row = wave->sgprs[REG_M0]};
    for (unsigned i = 0; i < COUNT_OF(entry->values); i++) {
        const Operand *source = &instruction->operands[i];
        if (source->kind == OPERAND_NONE)
            continue;
        entry->enabled |= 1u << i;
        memcpy(entry->values[i], wave_lanes(wave, source->index), wave->size * sizeof(uint32_t));
    }
}

/* ---- Caches ---- */

/* Nothing is cached here, but the race detector notes what hardware would have dropped. */
static void maintain_cache(Wave *wave, const Step *step)
{
    const Instruction *instruction = step->instruction;
    OperatingSystem system = wave->group->simulation->program->object->target.system;
    if (instruction->opcode == M_buffer_wbinvl1_vol && (system == SYSTEM_PAL || system == SYSTEM_MESA))
        wave_hazard(wave, "drops only volatile lines, and a graphics driver need not mark any");
    if (!wave->group->races)
        return;
    bool reaches_device = instruction->modifiers & MODIFIER_DLC; /* gfx942's sc1 */
    switch (instruction->opcode) {
    case M_buffer_gl0_inv: races_note_invalidation(wave, CACHE_OF_UNIT); break;
    case M_buffer_gl1_inv:
    case M_buffer_wbinvl1:
    case M_buffer_wbinvl1_vol: races_note_invalidation(wave, CACHES_OF_SOME_GROUPS); break;
    case M_buffer_inv:
        if (reaches_device)
            races_note_invalidation(wave, CACHES_OF_SOME_GROUPS);
        break;
    case M_global_inv:
    case M_global_wbinv:
        if (step_scope(step) >= SEEN_BY_DEVICE)
            races_note_invalidation(wave, CACHES_OF_SOME_GROUPS);
        if (step_scope(step) >= SEEN_BY_ENGINE)
            races_note_invalidation(wave, CACHE_OF_UNIT);
        break;
    case M_buffer_wbl2:
        if (reaches_device)
            races_note_write_back(wave);
        break;
    default: break;
    }
}

static uint8_t maintenance_counters(Opcode opcode)
{
    switch (opcode) {
    case M_buffer_wbl2:
    case M_global_inv: return 1 << COUNTER_VM;
    case M_global_wb:
    case M_global_wbinv: return 1 << COUNTER_VS;
    default: return 0;
    }
}

/* ---- Planning ---- */

static bool plan_kind(const Instruction *instruction, AccessPlan *plan)
{
    static const struct {
        char word[12];
        AtomicOperation operation;
    } atomics[] = {
        {"bf16", ATOMIC_ADD_BFLOATS},
        {"f16", ATOMIC_ADD_HALVES},
        {"cmpst", ATOMIC_COMPARE_SWAP},
        {"swap", ATOMIC_SWAP},
        {"storexchg", ATOMIC_SWAP},
        {"cmpswap", ATOMIC_COMPARE_SWAP},
        {"add", ATOMIC_ADD},
        {"mskor", ATOMIC_MASKED_OR},
        {"cmpstore", ATOMIC_COMPARE_SWAP},
        {"cond_sub", ATOMIC_SUBTRACT_IF_ENOUGH},
        {"sub_clamp", ATOMIC_SUBTRACT_TO_ZERO},
        {"sub", ATOMIC_SUBTRACT},
        {"rsub", ATOMIC_SUBTRACT_FROM},
        {"csub", ATOMIC_SUBTRACT_TO_ZERO},
        {"min", ATOMIC_MIN},
        {"max", ATOMIC_MAX},
        {"and", ATOMIC_AND},
        {"or", ATOMIC_OR},
        {"xor", ATOMIC_XOR},
        {"inc", ATOMIC_INCREMENT},
        {"dec", ATOMIC_DECREMENT},
        {"smin", ATOMIC_MIN},
        {"umin", ATOMIC_MIN},
        {"smax", ATOMIC_MAX},
        {"umax", ATOMIC_MAX},
        {"fmin", ATOMIC_MIN},
        {"fmax", ATOMIC_MAX},
    };
    plan->kind = mnemonic_has(instruction, "store") ? ACCESS_STORE : ACCESS_LOAD;
    if (plan->kind == ACCESS_STORE || mnemonic_has(instruction, "load"))
        return true;
    if (instruction_info(instruction)->format == FORMAT_MIMG) {
        if (!mnemonic_has(instruction, "atomic"))
            return true;
        /* dmask has a bit for each register of the data. */
        plan->size = 4 * bits_count(instruction->control & 15) >> mnemonic_has(instruction, "cmpswap");
        bool is_signed = mnemonic_has(instruction, "smin") || mnemonic_has(instruction, "smax");
        plan->type = (NamedType){is_signed ? 'i' : 'u', 8 * plan->size};
        if (mnemonic_has(instruction, "fmin") || mnemonic_has(instruction, "fmax"))
            plan->type = (NamedType){'f', 8 * plan->size};
    }
    plan->kind = ACCESS_ATOMIC;
    for (size_t i = 0; i < COUNT_OF(atomics); i++) {
        if (mnemonic_has(instruction, atomics[i].word)) {
            plan->atomic = atomics[i].operation;
            return plan->size == 4 || plan->size == 8;
        }
    }
    return false;
}

static void plan_operands(const Step *step, AccessPlan *plan)
{
    const Instruction *instruction = step->instruction;
    const InstructionInfo *info = instruction_info(instruction);
    const Operand *next = instruction->operands, *end = next + info->operand_count;
    bool has_data = plan->kind != ACCESS_LOAD;
    bool data_comes_first = step->format == FORMAT_MUBUF || step->format == FORMAT_MIMG;
    if (info->result_count)
        plan->result = *next++;
    if (has_data && data_comes_first)
        plan->data = *next++;
    if (step->format != FORMAT_SMEM)
        plan->address = *next++;
    if (has_data && !data_comes_first)
        plan->data = *next++;
    if (next < end)
        *(step->format == FORMAT_DS ? &plan->second : &plan->base) = *next++;
    if (next < end)
        plan->extra = *next;
    if (step->format == FORMAT_DS &&
        mnemonic_has(instruction, "cmpst")) { /* the value to compare comes first */
        plan->second = plan->data;
        plan->data = end[-1];
    }
    if (plan->kind == ACCESS_ATOMIC && plan->data.width * 4u > plan->size) {
        plan->second = operand_part(plan->data, plan->size / 4, plan->size / 4);
        plan->data.width /= 2;
    }
}

static unsigned counters_of(const Wave *wave, const Step *step, const AccessPlan *plan)
{
    bool returns_data = plan->result.kind != OPERAND_NONE || plan->goes_to_lds;
    unsigned vector =
        !returns_data && wave->hardware->counts_stores_apart ? 1 << COUNTER_VS : 1 << COUNTER_VM;
    switch (step->format) {
    case FORMAT_SMEM: return 1 << COUNTER_SCALAR;
    case FORMAT_DS: return 1 << COUNTER_LGKM;
    case FORMAT_FLAT: return vector | 1 << COUNTER_LGKM;
    case FORMAT_MIMG:
        return wave->hardware->counts_samples_apart && access_is_sample(step) ? 1 << COUNTER_SAMPLE : vector;
    default: return vector;
    }
}

/* Each offset of a two-address form counts pieces, or 64 of them. */
static void split_pieces(const Instruction *instruction, AccessPlan *first, AccessPlan *second)
{
    int32_t stride = (int32_t)first->size * (mnemonic_has(instruction, "stride64") ? 64 : 1);
    first->result.width /= 2;
    *second = *first;
    second->offset = (instruction->offset >> 8 & 255) * stride;
    second->result.index += first->result.width;
    second->data = first->second;
    first->offset = (instruction->offset & 255) * stride;
    first->next = second;
}

static Execute *plan_access(const Step *step, AccessPlan *plan)
{
    const Instruction *instruction = step->instruction;
    plan->offset = instruction->offset;
    if (instruction->opcode == M_ds_append || instruction->opcode == M_ds_consume) {
        plan->atomic = instruction->opcode == M_ds_append ? ATOMIC_ADD : ATOMIC_SUBTRACT;
        plan->result = instruction->operands[0];
        return access_counter;
    }
    plan->type = mnemonic_type(instruction);
    plan->size = plan->type.bits / 8;
    if (mnemonic_has(instruction, "pk")) {
        plan->type = (NamedType){'f', 16};
        plan->size = 4;
    }
    bool transposes = step->format == FORMAT_DS && mnemonic_has(instruction, "tr");
    if (transposes) /* the last type is that of an element */
        plan->size = mnemonic_has(instruction, "b96") ? 12 : 8;
    if (!plan_kind(instruction, plan))
        return NULL;
    plan_operands(step, plan);
    plan->goes_to_lds = format_is_vmem(step->format) && mnemonic_has(instruction, "lds");
    plan->has_status = instruction->modifiers & (MODIFIER_TFE | MODIFIER_LWE) && plan->kind == ACCESS_LOAD;
    plan->is_narrow = mnemonic_has(instruction, "d16") || instruction->modifiers & MODIFIER_D16;
    plan->halves = !plan->is_narrow ? BOTH_HALVES : mnemonic_has(instruction, "hi") ? HIGH_HALF : LOW_HALF;
    switch (step->format) {
    case FORMAT_SMEM: return mnemonic_has(instruction, "buffer") ? access_scalar_buffer : access_scalar;
    case FORMAT_MIMG: return access_plan_image(instruction, plan) ? access_image : NULL;
    case FORMAT_MUBUF:
        if (plan->size)
            return access_buffer;
        plan->is_typed = mnemonic_has(instruction, "tbuffer");
        /* format_x to format_xyzw */
        plan->channels = (1u << strlen(strrchr(instruction_info(instruction)->mnemonic, '_') + 1)) - 1;
        return access_formatted_buffer;
    case FORMAT_DS: return transposes ? access_transposed_lds : access_plain;
    case FORMAT_GLOBAL: return mnemonic_has(instruction, "tr") ? access_transposed : access_plain;
    default: return access_plain;
    }
}

void access_prepare(Wave *wave, Step *step)
{
    if (step->format == FORMAT_EXP) {
        step->counters = 1 << COUNTER_EXP;
        step->execute = export;
    } else if (!step->instruction->operand_count) {
        step->counters = maintenance_counters(step->instruction->opcode);
        step->execute = maintain_cache;
    } else {
        Arena *arena = wave->group->simulation->program->arena;
        AccessPlan *plan = ARENA_NEW(arena, AccessPlan);
        step->execute = plan_access(step, plan);
        if (step->format == FORMAT_DS && mnemonic_has(step->instruction, "2addr"))
            split_pieces(step->instruction, plan, ARENA_NEW(arena, AccessPlan));
        step->access = plan;
        step->counters = (uint8_t)counters_of(wave, step, plan);
    }
}

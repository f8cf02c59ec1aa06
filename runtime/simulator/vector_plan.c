/* Works out, once, which lane function a vector ALU instruction calls and where its operands are. */
#include "runtime/simulator/vector.h"

static LaneOperation find_operation(const Instruction *instruction)
{
    LaneOperation operation = lanes_find_integer(instruction);
    if (!operation.types)
        operation = lanes_find_float(instruction);
    if (!operation.types)
        operation = lanes_find_approximate(instruction);
    if (!operation.types)
        operation = lanes_find_cdna4(instruction);
    return operation.types ? operation : lanes_find_compare(instruction);
}

static Port plan_source(Operand operand, LaneType type)
{
    if (type == AS_MIXED)
        type = operand.flags & OPERAND_HIGH_FROM_LOW ? AS_FLOAT : AS_HALF;
    operand.flags &= type == AS_BITS ? 0 : OPERAND_NEG | OPERAND_ABS | OPERAND_HIGH | OPERAND_HIGH_FROM_LOW;
    return (Port){operand, (uint8_t)type};
}

bool vector_plan_part(const Wave *wave, const Instruction *instruction, Part *part)
{
    LaneOperation operation = find_operation(instruction);
    if (!operation.types)
        return false;
    *part = (Part){operation, .instruction = instruction,
                   .modifiers = instruction->modifiers & (MODIFIER_CLAMP | MODIFIER_MUL2 | MODIFIER_MUL4)};
    const Operand *next = instruction->operands, *end = next + instruction->operand_count;
    if (operation.value)
        part->result = (Port){*next++, (uint8_t)operation.types[0]};
    if (operation.flag)
        part->flag_result =
            mnemonic_has(instruction, "cmpx") ? wave_mask_operand(wave, REG_EXEC_LO) : *next++;
    for (unsigned i = 0; operation.types[2 + i]; i++) {
        LaneType type = (LaneType)operation.types[2 + i];
        Operand implied = type == AS_MASK ? wave_mask_operand(wave, REG_VCC_LO) : part->result.operand;
        part->sources[type == AS_MASK ? MASK_SOURCE : i] = plan_source(next < end ? *next++ : implied, type);
    }
    if (instruction->opcode == M_v_fma_mixhi_f16 || instruction->opcode == M_v_mad_mixhi_f16)
        part->result.operand.flags |= OPERAND_HIGH;
    if (!(part->modifiers & MODIFIER_CLAMP) || !operation.value || is_float(part->result.type))
        return true;
    if (operation.clamped)
        part->operation.value = operation.clamped;
    return operation.clamped || is_float(part->sources[0].type); /* conversions saturate anyway */
}

static void split_packed(Part *low, Part *high)
{
    *high = *low;
    high->result.operand.flags |= OPERAND_HIGH;
    for (unsigned i = 0; i < MASK_SOURCE; i++) {
        unsigned flags = low->sources[i].operand.flags;
        low->sources[i].operand.flags &= OPERAND_HIGH | OPERAND_NEG;
        high->sources[i].operand.flags =
            (flags & OPERAND_HIGH_FROM_LOW ? 0 : OPERAND_HIGH) | (flags & OPERAND_ABS ? OPERAND_NEG : 0);
    }
}

static Operand word_of_pair(Operand pair, bool high, bool negated)
{
    if (pair.kind == OPERAND_IMMEDIATE)
        pair.immediate >>= high ? 32 : 0;
    else
        pair = operand_part(pair, high, 1);
    pair.flags = negated ? OPERAND_NEG : 0;
    return pair;
}

/* The same for gfx942's pairs of registers. v_pk_mov_b32 takes one word from each source. */
static void split_pairs(const Instruction *instruction, Part *low, Part *high)
{
    *high = *low;
    high->result.operand = word_of_pair(low->result.operand, true, false);
    low->result.operand = word_of_pair(low->result.operand, false, false);
    for (unsigned i = 0; low->sources[i].type; i++) {
        Operand pair = low->sources[i].operand;
        low->sources[i].operand = word_of_pair(pair, pair.flags & OPERAND_HIGH, pair.flags & OPERAND_NEG);
        high->sources[i].operand =
            word_of_pair(pair, !(pair.flags & OPERAND_HIGH_FROM_LOW), pair.flags & OPERAND_ABS);
    }
    if (instruction->opcode == M_v_pk_mov_b32) {
        high->sources[0] = low->sources[1];
        high->sources[1] = low->sources[1] = (Port){0};
    }
}

/* v_mqsad_u32_u8 has four registers of sums. */
static void split_sums(Part *low, Part *high)
{
    *high = *low;
    high->operation.parameter = 16;
    for (unsigned i = 0; i < 2; i++) {
        Part *part = i ? high : low;
        part->result.operand = operand_part(part->result.operand, 2 * i, 2);
        part->sources[2].operand = operand_part(part->sources[2].operand, 2 * i, 2);
    }
}

/* v_cvt_pk_f16_f32 converts each source to a half of the result. */
static void split_sources(Part *low, Part *high)
{
    *high = *low;
    high->result.operand.flags |= OPERAND_HIGH;
    high->sources[0] = low->sources[1];
    high->sources[1] = low->sources[1] = (Port){0};
}

/* An SDWA select names one of four bytes, one of two halves, or the whole. */
static void select_field(Port *port, unsigned select, Fill fill)
{
    if (select >= 6)
        return;
    port->bits = select < 4 ? 8 : 16;
    port->shift = (uint8_t)(select % 4 * port->bits);
    port->fill = (uint8_t)fill;
}

/* gfx9 zeroes the high half beside a 16-bit result, except in the instructions that came with op_sel. */
static bool keeps_other_half(const Wave *wave, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    return wave->hardware->keeps_other_half || instruction_info(instruction)->format == FORMAT_VOP3P ||
           opcode == M_v_add_nc_i16 || opcode == M_v_sub_nc_i16 || opcode == M_v_pk_fmac_f16 ||
           opcode == M_v_cvt_pk_f16_f32 ||
           (instruction_info(instruction)->format == FORMAT_VOP3 && instruction->operand_count == 4 &&
            !mnemonic_has(instruction, "legacy"));
}

static void plan_fields(const Wave *wave, const Instruction *instruction, Part *part)
{
    if (type_bits(part->result.type) == 16)
        select_field(&part->result, part->result.operand.flags & OPERAND_HIGH ? 5 : 4,
                     keeps_other_half(wave, instruction) ? FILL_NOTHING : FILL_ZEROS);
    if (instruction->encoding != ENCODING_SDWA)
        return;
    const Operand *sources = instruction->operands + instruction_info(instruction)->result_count;
    select_field(&part->result, instruction->control & 7, (Fill)(instruction->control >> 3 & 3));
    for (unsigned i = 0; i < 2 && part->sources[i].type; i++)
        select_field(&part->sources[i], instruction->control >> 8 * (i + 1) & 7,
                     sources[i].flags & OPERAND_SEXT ? FILL_SIGN : FILL_ZEROS);
}

static void add_port_use(Wave *wave, Step *step, const Port *port, bool writes)
{
    uint8_t half = port->operand.flags & OPERAND_HIGH ? HIGH_HALF : LOW_HALF;
    if (port->type)
        step_add_use(wave, step, &port->operand,
                     (Use){.halves = type_bits(port->type) == 16 ? half : BOTH_HALVES,
                           .writes = writes,
                           .is_mask = port->type == AS_MASK});
}

/* Hardware swaps the operands of a reversed integer instruction before DPP acts, whatever the manuals say
 * (LLVM pull request 216835). gfx11 no longer does so for shifts. */
static unsigned routed_source(const Wave *wave, const Instruction *instruction)
{
    if (mnemonic_has(instruction, "subrev"))
        return mnemonic_type(instruction).letter == 'f' ? 0 : 1;
    bool is_shift = mnemonic_has(instruction, "lshlrev") || mnemonic_has(instruction, "lshrrev") ||
                    mnemonic_has(instruction, "ashrrev");
    return is_shift && wave->hardware->swaps_shifts_for_dpp ? 1 : 0;
}

void vector_prepare(Wave *wave, Step *step)
{
    const Instruction *instruction = step->instruction;
    bool is_packed =
        string_starts_with(string_from(instruction_info(instruction)->mnemonic), STRING("v_pk_"));
    bool has_four_sums = instruction->opcode == M_v_mqsad_u32_u8;
    bool packs_halves = instruction->opcode == M_v_cvt_pk_f16_f32;
    unsigned part_count = step->partner || is_packed || has_four_sums || packs_halves ? 2 : 1;
    VectorPlan *plan = arena_allocate_uncleared(wave->group->simulation->program->arena,
                                                sizeof *plan + part_count * sizeof(Part));
    plan->part_count = part_count;
    plan->routes = instruction->encoding >= ENCODING_DPP16 && instruction->encoding <= ENCODING_E64_DPP8;
    plan->routed_source = plan->routes ? routed_source(wave, instruction) : 0;
    if (!vector_plan_part(wave, instruction, &plan->parts[0]) ||
        (step->partner && !vector_plan_part(wave, step->partner, &plan->parts[1])))
        return;
    if (step->partner && wave->size != 32)
        wave_fault(wave, "dual issue exists only in wave32");
    if (is_packed && type_bits(plan->parts[0].result.type) == 32)
        split_pairs(instruction, &plan->parts[0], &plan->parts[1]);
    else if (is_packed)
        split_packed(&plan->parts[0], &plan->parts[1]);
    if (has_four_sums)
        split_sums(&plan->parts[0], &plan->parts[1]);
    if (packs_halves)
        split_sources(&plan->parts[0], &plan->parts[1]);

    for (Part *part = plan->parts; part < plan->parts + part_count; part++) {
        plan_fields(wave, instruction, part);
        for (unsigned i = 0; i < MAX_SOURCES; i++)
            add_port_use(wave, step, &part->sources[i], false);
        step_add_use(wave, step, &part->flag_result, (Use){.writes = true});
        add_port_use(wave, step, &part->result, true); /* last, where the hazard check looks for it */
    }
    step->is_transcendental = plan->parts[0].operation.is_transcendental;
    step->writes_part = instruction->encoding == ENCODING_SDWA
                            ? plan->parts[0].result.type && (instruction->control & 7) < 6
                            : step->format == FORMAT_VOP3 && plan->parts[0].result.shift;
    step->vector = plan;
    step->execute = vector_execute;
}

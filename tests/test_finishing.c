/* Random machine code must compute the same with and without the optimising passes, and the simulator, which
 * faults on a missing wait or hazard workaround, must accept both. */
#include "tests/finishing.h"

#include "mir/edges.h"
#include "target/opcodes.h"

/* Few registers, so that most instructions depend on a neighbour. */
enum {
    VGPRS = 10,
    SGPRS = 8,
    ADDRESS = 20,
    SAVED_EXEC = 22,
    TRIPS = 24,
    CONDITIONS = 26,
    OFFSETS = REG_VGPR0 + VGPRS,
    WORDS = 512
};

typedef struct {
    MirFunction *function;
    uint64_t seed;
} Maker;

static MirInstruction *put(Maker *m, MirInstruction *instruction)
{
    return mir_insert(&ARRAY_LAST(m->function->blocks), NULL, instruction);
}

#define PUT(m, opcode, ...) put(m, MIR_NEW((m)->function, opcode, __VA_ARGS__))
#define PUT_MASK(m, narrow, ...) PUT(m, target_mask_opcode((m)->function->target, narrow), __VA_ARGS__)

static Operand any_register(Maker *m, Bank bank, unsigned width)
{
    unsigned step = register_alignment(m->function->target, bank, width),
             count = bank == BANK_VGPR ? VGPRS : SGPRS;
    return operand_physical(
        (bank == BANK_VGPR ? REG_VGPR0 : 0) + draw(&m->seed, (count - width) / step + 1) * step, width);
}

static Operand any_operand(Maker *m, const Instruction *machine, unsigned index)
{
    static const int32_t constants[] = {0, 3, -1, 100, -100, 40000, 0x3f800000, 0x40490000};
    const InstructionInfo *info = instruction_info(machine);
    unsigned accepts = info->operands[index].accepts,
             width = instruction_operand_width(m->function->target, machine, index);
    if (info->operands[index].data == DATA_MASK)
        return operand_physical(draw(&m->seed, 4) ? REG_VCC_LO : SGPRS, width);
    if (index >= info->result_count && draw(&m->seed, 5) == 0)
        return operand_immediate(constants[draw(&m->seed, COUNT_OF(constants))]);
    Operand operand =
        any_register(m, accepts & ACCEPTS_VGPR && draw(&m->seed, 6) ? BANK_VGPR : BANK_SGPR, width);
    if (instruction_operand_is_half(info, index) && target_family(m->function->target)->has_true16 &&
        draw(&m->seed, 4) == 0)
        operand.flags |= OPERAND_HIGH;
    return operand_with(operand, accepts & ACCEPTS_MODIFIERS && draw(&m->seed, 12) == 0 ? OPERAND_NEG : 0);
}

/* Not those whose NaNs hide_nan cannot hide. */
static bool is_plain_arithmetic(const InstructionInfo *info)
{
    DataKind result = info->operands[0].data;
    bool gives_other_floats = info->result_count && (result == DATA_F64 || result == DATA_PACKED_F16);
    DataKind source = info->operands[1].data;
    gives_other_floats |= info->format == FORMAT_SOP2 && (source == DATA_F32 || source == DATA_F16);
    return !(info->effects & SIDE_EFFECTS) && !gives_other_floats;
}

/* Half of them are those that the passes single out, and the rest any of four formats. */
static Opcode any_opcode(Maker *m)
{
    static const Opcode favourites[] = {
        M_v_add_f32,     M_v_sub_f32,     M_v_mul_f32,           M_v_fmac_f32,    M_v_fma_f32,
        M_v_fma_f32,     M_v_fma_f16,     M_v_fma_f16,           M_v_mov_b32,     M_v_mov_b32,
        M_v_cndmask_b32, M_v_cndmask_b32, M_v_add_nc_u32,        M_v_lshlrev_b32, M_v_and_b32,
        M_v_rcp_f32,     M_v_rcp_f32,     M_v_readfirstlane_b32, M_v_cvt_i32_f64, M_v_cvt_f64_i32,
        M_v_cvt_f32_u32, M_s_mov_b32,     M_s_mov_b64,           M_s_add_i32,     M_s_mul_i32,
    };
    static const Format formats[] = {FORMAT_VOP2, FORMAT_VOP2, FORMAT_VOPC, FORMAT_SOP2, FORMAT_SOPC};
    if (draw(&m->seed, 2))
        return favourites[draw(&m->seed, COUNT_OF(favourites))];
    Format format = formats[draw(&m->seed, COUNT_OF(formats))];
    for (;;) {
        Opcode opcode = draw(&m->seed, M_COUNT);
        if (instruction_table[opcode].format == format && is_plain_arithmetic(&instruction_table[opcode]))
            return opcode;
    }
}

/* Which of two NaNs an operation gives back may change when its sources are exchanged. */
static void hide_nan(Maker *m, const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    Operand result = machine->operands[0];
    if (info->result_count && info->operand_count > 2 && info->operands[0].data == DATA_F32)
        PUT(m, M_v_max_f32, result, operand_immediate(0xf0000000), result)->machine.encoding =
            ENCODING_NATIVE;
    if (info->result_count && info->operand_count > 2 && info->operands[0].data == DATA_F16)
        PUT(m, M_v_max_f16, result, operand_immediate(0xf000), result)->machine.encoding = ENCODING_NATIVE;
}

static void add_arithmetic(Maker *m)
{
    for (;;) {
        Operand operands[MAX_ROW_OPERANDS];
        Instruction machine = {.opcode = (uint16_t)any_opcode(m), .operands = operands};
        const InstructionInfo *info = instruction_info(&machine);
        for (unsigned i = 0; i < info->operand_count; i++)
            operands[i] = any_operand(m, &machine, i);
        MirInstruction *instruction =
            mir_new_instruction(m->function, machine.opcode, operands, info->operand_count);
        if (!(info->effects & WRITES_EXEC) && target_has_opcode(m->function->target, machine.opcode) &&
            !target_why_illegal(m->function->target, &instruction->machine)) {
            put(m, instruction);
            hide_nan(m, &instruction->machine);
            return;
        }
    }
}

/* Scalar loads read the second half of the buffer, which nothing stores to. */
static void add_instructions(Maker *m, unsigned count)
{
    Operand address = operand_physical(ADDRESS, 2), offsets = operand_physical(OFFSETS, 1);
    for (; count; count--) {
        int32_t offset = 256 * (int32_t)draw(&m->seed, 4);
        switch (draw(&m->seed, 16)) {
        case 0:
            PUT(m, M_global_load_b32, any_register(m, BANK_VGPR, 1), offsets, address)->machine.offset =
                offset;
            break;
        case 1:
            PUT(m, M_global_store_b32, offsets, any_register(m, BANK_VGPR, 1), address)->machine.offset =
                offset;
            break;
        case 2:
            PUT(m, M_s_load_b64, any_register(m, BANK_SGPR, 2), address, operand_physical(REG_NULL, 1))
                ->machine.offset = 2 * WORDS + offset;
            break;
        default: add_arithmetic(m);
        }
    }
}

static Operand add_compare(Maker *m, unsigned reg)
{
    Operand mask = operand_physical(reg, m->function->target->mask_width);
    static const CompareType types[] = {COMPARE_F32, COMPARE_F32, COMPARE_I32, COMPARE_U32};
    CompareType type = types[draw(&m->seed, COUNT_OF(types))];
    Opcode compare = opcode_vector_compare(type, draw(&m->seed, type == COMPARE_F32 ? 16 : 8));
    if (!target_has_opcode(m->function->target, compare)) /* gfx12 has none that is always true or false */
        compare = opcode_vector_compare(type, OUTCOME_EQUAL);
    PUT(m, compare, mask, any_register(m, BANK_VGPR, 1), any_register(m, BANK_VGPR, 1));
    add_instructions(m, draw(&m->seed, 2));
    return mask;
}

/* Switches some lanes off, in one of the ways that routing does. */
static void narrow_exec(Maker *m, Operand exec, Operand saved)
{
    unsigned inverts = draw(&m->seed, 2), saves_first = draw(&m->seed, 2);
    if (saves_first)
        PUT_MASK(m, M_s_mov_b32, saved, exec);
    Operand mask = add_compare(m, CONDITIONS);
    if (draw(&m->seed, 2)) {
        Operand other = add_compare(m, CONDITIONS + 2);
        PUT_MASK(m, M_s_and_b32, mask, mask, other);
    }
    if (saves_first)
        PUT_MASK(m, inverts ? M_s_and_not1_b32 : M_s_and_b32, exec, exec, mask);
    else
        PUT_MASK(m, inverts ? M_s_and_not0_saveexec_b32 : M_s_and_saveexec_b32, saved, mask);
}

/* A loop of two trips, round a part that only some lanes run. */
static void fill_function(Maker *m)
{
    MirFunction *function = m->function;
    unsigned width = function->target->mask_width;
    Operand exec = operand_physical(REG_EXEC_LO, width), saved = operand_physical(SAVED_EXEC, width);
    Operand trips = operand_physical(TRIPS, 1);
    PUT(m, M_s_add_u32, trips, operand_immediate(1), operand_immediate(1));
    add_instructions(m, 10);
    mir_new_block(function);
    add_instructions(m, 30);
    narrow_exec(m, exec, saved);
    mir_new_block(function);
    PUT(m, M_s_cmp_eq_u32, trips, operand_immediate(1));
    add_instructions(m, 10);
    mir_new_block(function);
    PUT_MASK(m, M_s_or_b32, exec, exec, saved);
    add_instructions(m, 5);
    PUT(m, M_s_sub_u32, trips, trips, operand_immediate(1));
    PUT(m, M_s_cmp_lg_u32, trips, operand_immediate(0));
    PUT(m, M_s_cbranch_scc0, mir_block_operand(5));
    mir_new_block(function);
    PUT(m, M_s_branch, mir_block_operand(1));
    mir_new_block(function);
    add_instructions(m, 5);
    for (unsigned reg = CONDITIONS; reg < CONDITIONS + 4; reg += 2) /* so that the masks are dead */
        PUT(m, M_s_mov_b64, operand_physical(reg, 2), operand_immediate(0));
    put(m, mir_new_instruction(function, M_SI_RETURN_TO_EPILOG, NULL, 0));
    mir_relink(function);
}

typedef struct {
    uint32_t sgprs[SGPRS + 2], vgprs[VGPRS][8], words[WORDS];
} Outcome;

typedef struct {
    unsigned pairs, cmpx;
} Tally;

static void run_random(Rig *rig, uint64_t seed, bool optimize, Outcome *outcome, Tally *tally)
{
    Maker m = {rig_parse(rig, every_target[seed % 2 ? 0 : seed / 2 % COUNT_OF(every_target)],
                         "convention: amdgpu_ps", ""),
               seed};
    fill_function(&m);
    rig_finish(rig, m.function, optimize);
    ARRAY_EACH (b, m.function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &m.function->blocks.items[b]) {
            tally->pairs += instruction->machine.encoding == ENCODING_DUAL_X;
            tally->cmpx += instruction_info(&instruction->machine)->format == FORMAT_VOPC &&
                           instruction_has(&instruction->machine, WRITES_EXEC);
        }

    Wave *wave = rig_start(rig, 0xff);
    MemoryBuffer *buffer = memory_add_buffer(&rig->memory, STRING("data"), memory_free_address(&rig->memory),
                                             NULL, sizeof outcome->words);
    for (unsigned i = 0; i < sizeof outcome->words; i++)
        buffer->bytes[i] = (uint8_t)draw(&seed, 0x48);
    for (unsigned reg = 0; reg <= REG_VCC_HI; reg++)
        wave_set_sgpr(wave, reg, draw(&seed, 0x48000000));
    wave_set_sgpr(wave, ADDRESS, (uint32_t)buffer->address);
    wave_set_sgpr(wave, ADDRESS + 1, (uint32_t)(buffer->address >> 32));
    for (unsigned lane = 0; lane < 8; lane++)
        for (unsigned reg = 0; reg <= VGPRS; reg++)
            wave_set_vgpr(wave, reg, lane, reg == VGPRS ? 4 * lane : 0x3c000000 + draw(&seed, 0x8000000));
    rig_run(rig, wave);

    memcpy(outcome->words, buffer->bytes, sizeof outcome->words);
    for (unsigned reg = 0; reg < COUNT_OF(outcome->sgprs); reg++)
        outcome->sgprs[reg] = wave_sgpr(wave, reg);
    for (unsigned i = 0; i < VGPRS * 8; i++)
        outcome->vgprs[i / 8][i % 8] = wave_vgpr(wave, i / 8, i % 8);
}

static void optimising_changes_no_result(void **state)
{
    Tally tally = {0};
    for (uint64_t seed = 0; seed < 600; seed++) {
        Rig rig = {context_new()};
        Outcome plain, optimised;
        run_random(&rig, seed, false, &plain, &tally);
        run_random(&rig, seed, true, &optimised, &tally);
        if (memcmp(&plain, &optimised, sizeof plain) != 0)
            fail_msg("seed %u gives other results as\n%.*s", (unsigned)seed,
                     STRING_ARGUMENTS(rig_output(&rig, OUTPUT_ASSEMBLY)));
        context_free(rig.c);
    }
    assert_true(tally.pairs > 300 && tally.cmpx > 100);
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(optimising_changes_no_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Arguments that a fault changes nothing. They read only the code, and never ask the checker. Each errs
 * towards "no". They know only gfx11 in wave32. */
#include "bench/mutation/mutation.h"

#include "support/array.h"
#include "support/bits.h"

typedef struct {
    bool has[REG_COUNT];
} Registers;

/* ---- Timing ---- */

/* gfx11 needs none of these. */
static bool is_hint(const Instruction *instruction)
{
    enum { DEALLOCATE_VGPRS = 3 };
    switch (instruction->opcode) {
    case M_s_nop:
    case M_s_delay_alu:
    case M_s_clause:
    case M_s_set_inst_prefetch_distance:
    case M_s_setprio:
    case M_s_sleep:
    case M_s_ttracedata_imm:
    case M_s_incperflevel:
    case M_s_decperflevel: return true;
    case M_s_sendmsg: return instruction->operands->immediate == DEALLOCATE_VGPRS;
    default: return false;
    }
}

bool instruction_only_takes_time(const Instruction *instruction)
{
    enum { DO_NOT_WAIT = 1 }; /* for the one event that gfx11 has */
    if (instruction->opcode == M_s_wait_event)
        return instruction->operands->immediate & DO_NOT_WAIT;
    return string_starts_with(string_from(instruction_info(instruction)->mnemonic), STRING("s_waitcnt")) ||
           (is_hint(instruction) && instruction->opcode != M_s_sendmsg);
}

/* Whether each count is at most what it was. */
static bool waits_longer(const Instruction *before, const Instruction *after)
{
    static const uint16_t counters[] = {0xfc00, 0x03f0, 0x0007, 0};
    static const uint16_t dependencies[] = {0xf000, 0x0e00, 0x0100, 0x0080, 0x001c, 0x0002, 0x0001, 0};
    if (before->opcode != after->opcode ||
        (before->opcode != M_s_waitcnt && before->opcode != M_s_waitcnt_depctr))
        return false;
    for (const uint16_t *field = before->opcode == M_s_waitcnt ? counters : dependencies; *field; field++)
        if ((after->operands->immediate & *field) > (before->operands->immediate & *field))
            return false;
    return true;
}

/* ---- Liveness ---- */

static void mark(Registers *set, const Operand *operand, bool value)
{
    for (unsigned i = 0;
         operand->kind == OPERAND_PHYSICAL && operand->index != REG_NULL && i < operand->width; i++)
        set->has[operand->index + i] = value;
}

static bool is_relative(const Instruction *instruction)
{
    return strstr(instruction_info(instruction)->mnemonic, "movrel");
}

static bool reads(const Instruction *instruction, unsigned reg)
{
    const InstructionInfo *info = instruction_info(instruction);
    for (unsigned i = info->effects & READS_RESULT ? 0 : info->result_count; i < instruction->operand_count;
         i++)
        if (operand_covers(&instruction->operands[i], reg))
            return true;
    bool is_vcc = reg == REG_VCC_LO || reg == REG_VCC_HI;
    return (reg == REG_SCC && info->effects & READS_SCC) || (is_vcc && info->effects & READS_VCC) ||
           (reg == REG_M0 && info->effects & READS_M0) || is_relative(instruction);
}

/* A VGPR is replaced only if all its bits are, in the same lanes that wrote it. */
static bool replaces(const Instruction *instruction, unsigned reg, bool has_same_lanes)
{
    const InstructionInfo *info = instruction_info(instruction);
    bool is_whole = !data_is_16_bits(info->operands->data) && !strstr(info->mnemonic, "d16") &&
                    !(info->effects & CONVERGENT) && instruction->encoding != ENCODING_DPP16;
    return instruction_writes(instruction, reg) && (reg < REG_VGPR0 || (has_same_lanes && is_whole));
}

typedef struct {
    uint32_t place;
    bool has_same_lanes;
} Visit;

/* Whether an instruction before `end` writes the register. */
static bool is_written(const Code *code, uint32_t end, unsigned reg)
{
    Decoded decoded;
    for (uint32_t place = 0; place < end && code_decode(code, place, &decoded); place += decoded.word_count)
        for (unsigned half = 0; half < decoded_half_count(&decoded); half++)
            if (instruction_writes(&decoded.halves[half], reg))
                return true;
    return false;
}

/* A caller may know which registers the original leaves alone, and owns the idle lanes of every VGPR. */
static bool is_dead_after_return(const Code *code, const Instruction *jump, unsigned reg)
{
    return jump->operands->index == FIRST_SAVED_SGPR && reg < REG_VGPR0 && code_may_clobber(code, reg) &&
           is_written(code, code->word_count, reg);
}

/* A search of every path from `start`. A call may read anything. */
static bool is_live(const Code *code, Arena *arena, uint32_t start, unsigned reg)
{
    uint8_t *seen = ARENA_ARRAY(arena, uint8_t, code->word_count);
    ARRAY(Visit) work = {0};
    ARRAY_PUSH(arena, work, (Visit){start, true});
    while (work.count) {
        Visit visit = ARRAY_POP(work);
        Decoded decoded;
        if (!code_decode(code, visit.place, &decoded))
            return true;
        if (seen[visit.place] >> visit.has_same_lanes & 1)
            continue;
        seen[visit.place] |= 1 << visit.has_same_lanes;
        const Instruction *first = decoded.halves;
        bool is_replaced = false, jumps = instruction_is_relative_branch(first);
        for (const Instruction *half = first; half < first + decoded_half_count(&decoded); half++) {
            if (reads(half, reg) || half->opcode == M_s_swappc_b64 ||
                (half->opcode == M_s_setpc_b64 && !is_dead_after_return(code, half, reg)))
                return true;
            is_replaced |= replaces(half, reg, visit.has_same_lanes);
        }
        bool has_same_lanes = visit.has_same_lanes && !instruction_writes(first, REG_EXEC_LO) &&
                              !instruction_writes(first, REG_EXEC_HI);
        if (jumps)
            ARRAY_PUSH(arena, work, (Visit){branch_target(first, visit.place), has_same_lanes});
        if (!is_replaced && !instruction_has(first, ENDS_FLOW))
            ARRAY_PUSH(arena, work, (Visit){visit.place + decoded.word_count, has_same_lanes});
    }
    return false;
}

static bool are_dead(const Code *code, Arena *arena, uint32_t place, const Registers *set)
{
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        if (set->has[reg] && (reg == REG_EXEC_LO || reg == REG_EXEC_HI || is_live(code, arena, place, reg)))
            return false;
    return true;
}

/* False if it does more than write registers. */
static bool add_results(const Instruction *instruction, Registers *set)
{
    for (unsigned i = 0; i < instruction_info(instruction)->result_count; i++)
        mark(set, &instruction->operands[i], true);
    set->has[REG_SCC] |= instruction_has(instruction, WRITES_SCC);
    uint32_t effects = LOADS | STORES | SIDE_EFFECTS | BRANCHES | CALLS | ENDS_FLOW | WRITES_EXEC;
    return instruction->opcode == M_s_nop ||
           !(instruction_has(instruction, effects) || is_relative(instruction));
}

static bool is_original(const Code *code, const Mutant *mutant, const Instruction *instruction)
{
    uint32_t words[MAX_INSTRUCTION_WORDS];
    unsigned count = target_encode(code->target, instruction, NULL, words);
    return memcmp(words, code->words + mutant->place, count * sizeof *words) == 0;
}

/* Whether they differ at most in where a carry goes. */
static bool differ_in_carry(const Code *code, const Mutant *mutant)
{
    const Instruction *before = mutant->before.halves;
    Operand operands[MAX_DECODED_OPERANDS];
    Instruction restored = mutant->after.halves[0];
    if (restored.opcode != before->opcode || instruction_info(before)->result_count != 2 ||
        instruction_info(before)->operands[1].slot != SLOT_CARRY)
        return false;
    restored.operands = memcpy(operands, restored.operands, restored.operand_count * sizeof *operands);
    operands[1] = before->operands[1];
    return is_original(code, mutant, &restored);
}

static bool has_dead_results(const Code *code, Arena *arena, const Mutant *mutant)
{
    Registers written = {0};
    for (unsigned i = 0; i < decoded_half_count(&mutant->before); i++)
        if (!add_results(&mutant->before.halves[i], &written))
            return false;
    for (unsigned i = 0; i < decoded_half_count(&mutant->after); i++)
        if (!add_results(&mutant->after.halves[i], &written))
            return false;
    if (differ_in_carry(code, mutant))
        mark(&written, mutant->before.halves->operands, false);
    return are_dead(code, arena, mutant->place + mutant->before.word_count, &written);
}

/* ---- Constants ---- */

/* Whether it sets one whole register to zero: a move of 0, or a function of 0 that is 0. */
static bool gives_constant_zero(const Decoded *decoded)
{
    static const char *const keep_zero[] = {
        "v_mov_b32",           "v_bfrev_b32",         "v_cvt_f32_",
        "v_cvt_i32_",          "v_cvt_u32_",          "v_trunc_f32",
        "v_floor_f32",         "v_ceil_f32",          "v_rndne_f32",
        "v_fract_f32",         "v_sqrt_f32",          "v_sin_f32",
        "v_frexp_mant_f32",    "s_mov_b32",           "v_cvt_nearest_i32_f32",
        "v_cvt_floor_i32_f32", "v_frexp_exp_i32_f32", "s_brev_b32",
    };
    const Instruction *instruction = decoded->halves;
    const Operand *source = &instruction->operands[1];
    if (decoded_half_count(decoded) != 1 || instruction->operand_count != 2 ||
        source->kind != OPERAND_IMMEDIATE || source->immediate || source->flags & OPERAND_MODIFIERS)
        return false;
    for (size_t i = 0; i < COUNT_OF(keep_zero); i++)
        if (string_starts_with(string_from(instruction_info(instruction)->mnemonic),
                               string_from(keep_zero[i])))
            return true;
    return false;
}

/* The two differ only in which exception they would raise, and none is enabled. */
static bool is_other_reciprocal(const Code *code, const Mutant *mutant)
{
    Instruction restored = mutant->after.halves[0];
    if (restored.opcode != M_v_rcp_f32 && restored.opcode != M_v_rcp_iflag_f32)
        return false;
    restored.opcode = restored.opcode == M_v_rcp_f32 ? M_v_rcp_iflag_f32 : M_v_rcp_f32;
    return is_original(code, mutant, &restored);
}

/* A scalar load's address is aligned, and the hardware ignores its two lowest bits. */
static bool differ_in_ignored_bits(const Code *code, const Mutant *mutant)
{
    const uint32_t *before = code->words + mutant->place;
    return instruction_info(mutant->before.halves)->format == FORMAT_SMEM && before[0] == mutant->words[0] &&
           before[1] == (mutant->words[1] & ~3U);
}

/* ---- Code that runs with no lanes ---- */

static bool is_zero(const Registers *zeros, const Operand *operand)
{
    if (operand->kind == OPERAND_IMMEDIATE)
        return operand->immediate == 0;
    return zeros->has[operand->index] && zeros->has[operand->index + operand->width - 1];
}

/* Of a scalar instruction's named result, while exec is zero. */
static bool gives_zero(const Instruction *instruction, const Registers *zeros)
{
    const Operand *sources = instruction->operands + 1;
    switch (instruction->opcode) {
    case M_s_and_saveexec_b32: return true;
    case M_s_mov_b32:
    case M_s_and_not1_b32: return is_zero(zeros, sources);
    case M_s_and_b32: return is_zero(zeros, sources) || is_zero(zeros, sources + 1);
    case M_s_or_b32:
    case M_s_xor_b32: return is_zero(zeros, sources) && is_zero(zeros, sources + 1);
    default: return false;
    }
}

/* Notes what the instruction writes while exec is zero. False if it may do more, or switch a lane on. */
static bool run_without_lanes(const Instruction *instruction, Registers *zeros, Registers *written)
{
    const InstructionInfo *info = instruction_info(instruction);
    bool is_vector = info->format >= FORMAT_VOP1 && info->format != FORMAT_EXP;
    if (instruction_only_takes_time(instruction))
        return true;
    if (!is_vector &&
        (info->effects & (SIDE_EFFECTS | LOADS | CALLS | ENDS_FLOW | BRANCHES) || is_relative(instruction)))
        return false;
    if (is_vector ? info->effects & (IGNORES_EXEC | MATRIX)
                  : info->effects & WRITES_EXEC && instruction->opcode != M_s_and_saveexec_b32)
        return false;
    bool is_result_zero = is_vector ? info->format == FORMAT_VOPC : gives_zero(instruction, zeros);
    written->has[REG_SCC] |= instruction_has(instruction, WRITES_SCC);
    for (const Operand *result = instruction->operands; result < instruction->operands + info->result_count;
         result++) {
        if (result->kind != OPERAND_PHYSICAL || result->index >= REG_VGPR0)
            continue;
        mark(zeros, result, is_result_zero);
        mark(written, result, result->index != REG_EXEC_LO);
    }
    return zeros->has[REG_EXEC_LO];
}

static bool starts_instruction(const Code *code, uint32_t place)
{
    uint32_t at = 0;
    for (Decoded decoded; at < place && code_decode(code, at, &decoded);)
        at += decoded.word_count;
    return at == place;
}

static bool is_in_loop(const Code *code, uint32_t place)
{
    Decoded decoded;
    for (uint32_t at = place; code_decode(code, at, &decoded); at += decoded.word_count)
        if (instruction_is_relative_branch(decoded.halves) && branch_target(decoded.halves, at) <= place)
            return true;
    return false;
}

/* A load at a fixed offset from a pointer that the kernel was started with. Any wave may make it. */
static bool loads_argument(const Code *code, uint32_t place, const Instruction *instruction)
{
    if (!code->max_group_size || instruction_format(instruction) != FORMAT_SMEM ||
        !strstr(instruction_info(instruction)->mnemonic, "s_load") || is_in_loop(code, place))
        return false;
    const Operand *base = &instruction->operands[1], *offset = &instruction->operands[2];
    return (offset->kind != OPERAND_PHYSICAL || offset->index == REG_NULL) &&
           !is_written(code, place, base->index) && !is_written(code, place, base->index + 1);
}

/* s_cbranch_execz only saves time if the code that it skips does nothing while exec is zero. */
static bool skips_nothing(const Code *code, Arena *arena, const Mutant *mutant)
{
    uint32_t place = mutant->place + 1, end = branch_target(mutant->before.halves, mutant->place);
    if (mutant->after.halves->opcode == M_s_cbranch_execz)
        place = branch_target(mutant->after.halves, mutant->place);
    else if (!instruction_only_takes_time(mutant->after.halves))
        return false;
    if (!starts_instruction(code, place))
        return false;
    Registers zeros = {.has[REG_EXEC_LO] = true}, written = {0};
    Decoded decoded;
    bool is_loading = false;
    for (uint32_t steps = 0; place != end; steps++) {
        if (steps > code->word_count || !code_decode(code, place, &decoded))
            return false;
        Opcode opcode = decoded.halves->opcode;
        if (opcode == M_s_cbranch_execz || opcode == M_s_branch) {
            place = branch_target(decoded.halves, place);
            continue;
        }
        if (loads_argument(code, place, decoded.halves)) {
            mark(&zeros, decoded.halves->operands, false);
            mark(&written, decoded.halves->operands, true);
            is_loading = true;
        } else if (opcode != M_s_cbranch_execnz && !run_without_lanes(decoded.halves, &zeros, &written)) {
            return false;
        }
        is_loading &= timing_wait_limit(decoded.halves, WAIT_LGKM) != 0;
        place += decoded.word_count;
    }
    return !is_loading && are_dead(code, arena, end, &written);
}

const char *mutant_why_harmless(const Code *code, Arena *arena, const Mutant *mutant)
{
    const Instruction *before = mutant->before.halves, *after = mutant->after.halves;
    if (!code_is_gfx11_wave32(code))
        return NULL;
    if (is_hint(before) && instruction_only_takes_time(after))
        return "only a hint changes";
    if (waits_longer(before, after))
        return "a wait becomes no shorter";
    if (gives_constant_zero(&mutant->before) && gives_constant_zero(&mutant->after) &&
        before->operands->index == after->operands->index)
        return "both set the register to zero";
    if (is_other_reciprocal(code, mutant))
        return "both give the same reciprocal";
    if (differ_in_ignored_bits(code, mutant))
        return "a scalar load ignores those bits of its offset";
    if (before->opcode == M_s_cbranch_execz && skips_nothing(code, arena, mutant))
        return "the code that s_cbranch_execz skipped does nothing without lanes";
    return has_dead_results(code, arena, mutant) ? "nothing reads the result" : NULL;
}

/* Sequences that gfx9 does not interlock: each needs some number of wait states between two instructions.
 * An instruction is one wait state, and s_nop N is N + 1. */
#include "runtime/simulator/access.h"
#include "runtime/simulator/mfma.h"

typedef enum {
    IS_VALU = 1 << 0,
    IS_VALU_TO_SCALAR = 1 << 1,
    IS_TRANSCENDENTAL = 1 << 2,
    IS_PLAIN_VALU = 1 << 3, /* not transcendental */
    IS_PARTIAL_WRITE = 1 << 4,
    IS_DOT = 1 << 5,
    IS_DPP = 1 << 6,
    IS_DIV_FMAS = 1 << 7,
    IS_LANE_READ = 1 << 8,
    IS_LANE_SELECT = 1 << 9,
    IS_VMEM = 1 << 10,
    IS_WIDE_STORE = 1 << 11,
    IS_SALU_TO_M0 = 1 << 12,
    IS_M0_USER = 1 << 13,
    IS_SETREG = 1 << 14,
    IS_GETREG = 1 << 15,
    IS_WIDE_STORE_WITH_SOFFSET = 1 << 16, /* in a register */
    IS_MFMA = 1 << 17,
    IS_DGEMM = 1 << 18, /* an MFMA of doubles */
    IS_VALU_NOT_MFMA = 1 << 19,
    IS_VALU_NOT_PRODUCT = 1 << 20, /* neither an MFMA nor a dot product */
    IS_DOUBLE_FMA = 1 << 21,
    IS_ROW_SWAP = 1 << 22,
    IS_LDS = 1 << 23,
} Trait;

/* ---- What ties two instructions together ---- */

static const Use scalars = {REG_SGPR0, REG_EXEC_LO, BOTH_HALVES}, exec = {REG_EXEC_LO, 2, BOTH_HALVES};
static const Use vcc = {REG_VCC_LO, 2, BOTH_HALVES}, m0 = {REG_M0, 1, BOTH_HALVES};

static bool touches_result(const Step *first, const Step *second, Bank bank, bool writes)
{
    ARRAY_EACH (i, first->uses) {
        Use result = first->uses.items[i];
        result.halves = BOTH_HALVES;
        if (result.writes &&
            (bank == BANK_VGPR ? result.first >= REG_VGPR0 : uses_overlap(&result, &scalars)) &&
            step_touches(second, &result, writes))
            return true;
    }
    return false;
}

/* A compare-and-swap's two values are one tuple. */
static Use stored_registers(const AccessPlan *plan)
{
    Use use = operand_use(&plan->data);
    use.count += operand_use(&plan->second).count;
    return use;
}

/* Only the same dot product can take another's result at once, and only as its addend. */
static bool meets_dot_result(const Step *dot, const Step *second)
{
    if (dot->instruction->opcode != second->instruction->opcode)
        return touches_result(dot, second, BANK_VGPR, false) || touches_result(dot, second, BANK_VGPR, true);
    const Operand *operands = second->instruction->operands;
    Use a = operand_use(&operands[1]), b = operand_use(&operands[2]);
    return step_touches(dot, &a, true) || step_touches(dot, &b, true);
}

static unsigned hardware_register(const Step *step)
{
    return step->instruction->operands[step->instruction->opcode == M_s_getreg_b32].immediate & 63;
}

typedef enum {
    ALWAYS,
    READS_SCALAR_RESULT,
    READS_VECTOR_RESULT,
    MEETS_DOT_RESULT,
    USES_VECTOR_RESULT,
    SELECTS_BY_RESULT,
    AFTER_VCC_WRITE,
    AFTER_EXEC_WRITE,
    OVERWRITES_DATA,
    SAME_HARDWARE_REGISTER,
} Link;

static bool are_linked(Link link, const Step *first, const Step *second)
{
    Use use;
    switch (link) {
    case READS_SCALAR_RESULT: return touches_result(first, second, BANK_SGPR, false);
    case READS_VECTOR_RESULT: return touches_result(first, second, BANK_VGPR, false);
    case MEETS_DOT_RESULT: return meets_dot_result(first, second);
    case USES_VECTOR_RESULT:
        return touches_result(first, second, BANK_VGPR, false) ||
               touches_result(first, second, BANK_VGPR, true);
    case SELECTS_BY_RESULT:
        use = operand_use(&second->instruction->operands[2]);
        return use.count && step_touches(first, &use, true);
    case AFTER_VCC_WRITE: return step_touches(first, &vcc, true);
    case AFTER_EXEC_WRITE: return step_touches(first, &exec, true);
    case OVERWRITES_DATA: use = stored_registers(first->access); return step_touches(second, &use, true);
    case SAME_HARDWARE_REGISTER: return hardware_register(first) == hardware_register(second);
    default: return true;
    }
}

/* ---- The rules ---- */

typedef struct {
    uint32_t first, second; /* any of these traits */
    uint8_t link;
    uint8_t states[WAIT_STATES_COLUMNS];
    bool is_pedantic; /* llc 22 predates it */
} Rule;

// clang-format off
static const Rule rules[] = {
    /* first              second                         link            gfx900, gfx90a, gfx942 and gfx950 */
    {IS_VALU_TO_SCALAR,   IS_VMEM,                       READS_SCALAR_RESULT,    {5, 5, 5}},
    {IS_VALU_TO_SCALAR,   IS_LANE_SELECT,                SELECTS_BY_RESULT,      {4, 4, 4}},
    {IS_VALU_TO_SCALAR,   IS_DIV_FMAS,                   AFTER_VCC_WRITE,        {4, 4, 4}},
    {IS_VALU_TO_SCALAR,   IS_DPP,                        AFTER_EXEC_WRITE,       {5, 5, 5}},
    {IS_VALU_TO_SCALAR,   IS_LANE_READ | IS_LANE_SELECT, AFTER_EXEC_WRITE,       {0, 0, 4}},
    {IS_VALU_TO_SCALAR,   IS_MFMA | IS_ROW_SWAP,         AFTER_EXEC_WRITE,       {0, 4, 4}},
    {IS_VALU_TO_SCALAR,   IS_VALU,                       READS_SCALAR_RESULT,    {0, 0, 2}},
    {IS_DOT,        IS_VALU_NOT_MFMA | IS_VMEM | IS_LDS, MEETS_DOT_RESULT,       {0, 3, 3}},
    /* The manuals make no exception for an MFMA, but LLVM does. */
    {IS_DOT,              IS_MFMA,                       READS_VECTOR_RESULT,    {0, 3, 3}, .is_pedantic = true},
    {IS_VALU_NOT_PRODUCT, IS_MFMA,                       READS_VECTOR_RESULT,    {0, 2, 2}},
    {IS_DGEMM,            IS_DOUBLE_FMA,                 ALWAYS,                 {0, 2, 2}},
    {IS_VALU,             IS_DPP | IS_ROW_SWAP,          READS_VECTOR_RESULT,    {2, 2, 2}},
    {IS_VALU,             IS_LANE_READ,                  READS_VECTOR_RESULT,    {0, 0, 1}},
    {IS_TRANSCENDENTAL,   IS_PLAIN_VALU,                 READS_VECTOR_RESULT,    {0, 0, 1}},
    {IS_PARTIAL_WRITE,    IS_VALU,                       USES_VECTOR_RESULT,     {0, 0, 1}},
    {IS_WIDE_STORE,       IS_VALU,                       OVERWRITES_DATA,        {1, 1, 2}},
    /* LLVM pull request 197267 */
    {IS_WIDE_STORE_WITH_SOFFSET, IS_VALU,                OVERWRITES_DATA,        {0, 0, 1}, .is_pedantic = true},
    {IS_SETREG,           IS_SETREG | IS_GETREG,         SAME_HARDWARE_REGISTER, {2, 2, 2}},
    {IS_SALU_TO_M0,       IS_M0_USER,                    ALWAYS,                 {1, 1, 1}},
};
// clang-format on
_Static_assert(COUNT_OF(rules) <= 32, "a Step has a bit for each");

enum { MOST_STATES = 5 };

static bool is_vmem(const Step *step)
{
    return step->format > FORMAT_DS && step->format < FORMAT_EXP;
}

static unsigned product_traits(const Step *step)
{
    if (step->is_mfma)
        return step->mfma->pipe == PIPE_DGEMM ? IS_MFMA | IS_DGEMM : IS_MFMA;
    bool is_dot =
        string_starts_with(string_from(instruction_info(step->instruction)->mnemonic), STRING("v_dot"));
    return IS_VALU_NOT_MFMA | (is_dot ? IS_DOT : IS_VALU_NOT_PRODUCT);
}

static unsigned valu_traits(const Step *step)
{
    Opcode opcode = step->instruction->opcode;
    unsigned traits =
        IS_VALU | product_traits(step) | (step->is_transcendental ? IS_TRANSCENDENTAL : IS_PLAIN_VALU);
    if (step_touches(step, &scalars, true) || step_touches(step, &exec, true))
        traits |= IS_VALU_TO_SCALAR;
    if (mnemonic_has(step->instruction, "interp"))
        traits |= IS_M0_USER;
    if (step->writes_part)
        traits |= IS_PARTIAL_WRITE;
    if (opcode == M_v_fma_f64 || opcode == M_v_fmac_f64)
        traits |= IS_DOUBLE_FMA;
    if (opcode == M_v_permlane16_swap_b32 || opcode == M_v_permlane32_swap_b32)
        traits |= IS_ROW_SWAP;
    if (step->instruction->encoding == ENCODING_DPP16)
        traits |= IS_DPP;
    if (opcode == M_v_div_fmas_f32 || opcode == M_v_div_fmas_f64)
        traits |= IS_DIV_FMAS;
    if (opcode == M_v_readlane_b32 || opcode == M_v_readfirstlane_b32)
        traits |= IS_LANE_READ;
    if (opcode == M_v_readlane_b32 || opcode == M_v_writelane_b32)
        traits |= IS_LANE_SELECT;
    return traits;
}

/* A store of more than 64 bits reads its data late, unless it is to an image. */
static unsigned vmem_traits(const Step *step)
{
    const AccessPlan *plan = step->access;
    if (plan && plan->goes_to_lds)
        return IS_VMEM | IS_M0_USER;
    if (!plan || stored_registers(plan).count <= 2 || step->format == FORMAT_MIMG)
        return IS_VMEM;
    return IS_VMEM | (plan->extra.kind == OPERAND_PHYSICAL ? IS_WIDE_STORE_WITH_SOFFSET : IS_WIDE_STORE);
}

static unsigned traits_of(const Step *step)
{
    if (format_is_valu(step->format))
        return valu_traits(step);
    if (is_vmem(step))
        return vmem_traits(step);
    if (step->format == FORMAT_DS)
        return IS_LDS;
    unsigned traits = step_touches(step, &m0, true) ? IS_SALU_TO_M0 : 0;
    switch (step->instruction->opcode) {
    case M_s_getreg_b32: return traits | IS_GETREG;
    case M_s_setreg_b32:
    case M_s_setreg_imm32_b32: return traits | IS_SETREG;
    case M_s_sendmsg:
    case M_s_sendmsghalt:
    case M_s_ttracedata:
    case M_s_movrels_b32:
    case M_s_movrels_b64:
    case M_s_movreld_b32:
    case M_s_movreld_b64: return traits | IS_M0_USER;
    default: return traits;
    }
}

void wait_states_prepare(const Wave *wave, Step *step)
{
    unsigned traits = traits_of(step);
    for (unsigned i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].states[wave->hardware->wait_states]) {
            step->rules_as_first |= (uint32_t) !!(traits & rules[i].first) << i;
            step->rules_as_second |= (uint32_t) !!(traits & rules[i].second) << i;
        }
    }
}

/* ---- Checking ---- */

static const RecentStep *recent_step(const Hazards *hazards, unsigned age)
{
    return age < MIN(hazards->count, MOST_STATES)
               ? &hazards->recent[(hazards->count - 1 - age) % RECENT_STEPS]
               : NULL;
}

/* After a page fault a whole run of memory instructions is issued again, so its sources must still be there.
 * As in llc, a run that has written no register yet may take one more instruction. */
static void check_clause(Wave *wave, const Step *step)
{
    const Step *clause[MOST_STATES + 1] = {step};
    unsigned count = 1;
    bool has_results = false;
    for (const RecentStep *recent; (recent = recent_step(&wave->hazards, count - 1)); count++) {
        const Step *other = clause[count] = recent->step;
        if (is_vmem(step) ? !is_vmem(other) : other->format != FORMAT_SMEM)
            break;
        has_results |= other->access && other->access->result.kind == OPERAND_PHYSICAL;
    }
    for (unsigned writer = 0; has_results && writer < count; writer++)
        for (unsigned reader = 0; reader < count; reader++)
            if (touches_result(clause[writer], clause[reader], is_vmem(step) ? BANK_VGPR : BANK_SGPR, false))
                wave_hazard(wave, "hazard: its clause overwrites a source of %s; it needs s_nop",
                            wave_name_step(wave, clause[reader]));
}

void wait_states_require(Wave *wave, const RecentStep *earlier, unsigned needed)
{
    unsigned passed = (unsigned)(wave->hazards.time - earlier->time);
    if (passed < needed)
        wave_hazard(wave, "hazard: needs %u wait state%s, and has %u, after %s", needed,
                    needed == 1 ? "" : "s", passed, wave_name_step(wave, earlier->step));
}

/* gfx90a itself delays a memory instruction that reads a new result, but not if an MFMA of doubles is
 * between. */
static void check_result_across_dgemm(Wave *wave, const Step *step)
{
    const RecentStep *between = recent_step(&wave->hazards, 0), *writer = recent_step(&wave->hazards, 1);
    if (writer && between->step->is_mfma && between->step->mfma->pipe == PIPE_DGEMM &&
        format_is_valu(writer->step->format) && touches_result(writer->step, step, BANK_VGPR, false))
        wait_states_require(wave, writer, 2);
}

/* CDNA takes the count of a 64-bit shift for a pair, and for v0 if that would end beyond the wave's
 * registers. llc 22 knows this only of gfx90a. */
static void check_shift_count(Wave *wave, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    if (opcode != M_v_lshlrev_b64 && opcode != M_v_lshrrev_b64 && opcode != M_v_ashrrev_i64)
        return;
    const Operand *count = &instruction->operands[1];
    unsigned end = operand_is_vgpr(count) ? count->index + 1 - REG_VGPR0 : 0;
    if (end == VGPR_COUNT || (end % 8 == 0 && end >= wave->vgpr_limit && !wave->agpr_limit))
        wave_hazard(wave, "hazard: the count of a 64-bit shift is in the wave's last VGPR");
}

/* On gfx950 the second source may read as zero while any wave has an MFMA running. llc 22 predates this. */
static void check_packed_select(Wave *wave, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    if (opcode != M_v_pk_add_f32 && opcode != M_v_pk_mul_f32 && opcode != M_v_pk_fma_f32)
        return;
    if (!(instruction->operands[1].flags & OPERAND_HIGH) && instruction->operands[2].flags & OPERAND_HIGH)
        wave_hazard(wave, "hazard: op_sel:[0,1] can give a wrong low half; its sources must change places");
}

static void check_cdna(Wave *wave, const Step *step)
{
    const Hardware *hardware = wave->hardware;
    bool is_pedantic = wave->group->simulation->is_pedantic;
    if (wave->hazards.mfma_count)
        mfma_check_hazards(wave, step);
    if (hardware->matrix_core == CDNA2 && (is_vmem(step) || step->format == FORMAT_DS))
        check_result_across_dgemm(wave, step);
    if (hardware->errata & ERRATUM_LAST_SHIFT_COUNT && (is_pedantic || hardware->matrix_core == CDNA2))
        check_shift_count(wave, step->instruction);
    if (hardware->errata & ERRATUM_PACKED_SELECT && is_pedantic)
        check_packed_select(wave, step->instruction);
}

void wait_states_check(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;
    const RecentStep *recent;
    for (unsigned age = 0; step->rules_as_second && (recent = recent_step(hazards, age)); age++) {
        EACH_BIT (i, recent->step->rules_as_first & step->rules_as_second) {
            unsigned needed = rules[i].states[wave->hardware->wait_states];
            bool applies = !rules[i].is_pedantic || wave->group->simulation->is_pedantic;
            if (hazards->time - recent->time < needed && applies &&
                are_linked(rules[i].link, recent->step, step))
                wait_states_require(wave, recent, needed);
        }
    }
    if (step->counters && (is_vmem(step) || step->format == FORMAT_SMEM) &&
        wave->group->simulation->program->replays)
        check_clause(wave, step);
    if (wave->hardware->matrix_core)
        check_cdna(wave, step);
    hazards->time +=
        step->instruction->opcode == M_s_nop ? 1 + (step->instruction->operands[0].immediate & 15) : 1;
    hazards->recent[hazards->count++ % RECENT_STEPS] = (RecentStep){step, hazards->time};
    if (step->is_mfma)
        mfma_note_issue(wave, step);
}

/* Sequences that gfx11 does not interlock, some of which later processors still have. Each is checked along
 * the path that the wave really takes. */
#include "runtime/simulator/hazards.h"

#include "runtime/simulator/interpolation.h"

enum { TRANSCENDENTAL_SHADOW = 5 };

static bool has_erratum(const Wave *wave, Erratum erratum)
{
    return wave->hardware->errata & erratum;
}

static bool operands_overlap(const Operand *a, const Operand *b)
{
    return operand_is_vgpr(a) && operand_is_vgpr(b) && a->index < b->index + b->width &&
           b->index < a->index + a->width;
}

/* ---- Vector results that are not ready ---- */

/* Reading a transcendental result within five VALU instructions, at most one of them transcendental. */
static void check_transcendental_use(Wave *wave, const Step *step, RecentStep *recent)
{
    const Step *producer = recent->step;
    if (wave->hazards.time - recent->time > TRANSCENDENTAL_SHADOW) {
        recent->step = NULL;
        return;
    }
    const Use *result = &ARRAY_LAST(producer->uses);
    ARRAY_EACH (i, step->uses) {
        const Use *use = &step->uses.items[i];
        if (!uses_overlap(use, result))
            continue;
        if (!use->writes)
            wave_hazard(wave, "hazard: reads %s too soon after %s; it needs s_waitcnt_depctr with va_vdst 0",
                        wave_name_register(wave, result->first), wave_name_step(wave, producer));
        if (use->first <= result->first && use->first + use->count >= result->first + result->count &&
            !(result->halves & ~use->halves))
            recent->step = NULL; /* the result is gone */
    }
}

/* The VALU instruction with `age` others after it; NULL if it is known to have finished. */
static const Step *unfinished_valu(const Hazards *hazards, unsigned age)
{
    bool finished = age >= RECENT_STEPS || age >= hazards->time - hazards->drained;
    return finished ? NULL : hazards->recent[(hazards->count - 1 - age) % RECENT_STEPS].step;
}

/* In wave64: one source was written just before a scalar write of exec, and another just after it. */
static void check_partial_forwarding(Wave *wave, const Step *step)
{
    enum { MOST_AFTER = 4, MOST_BETWEEN = 2 };
    const Hazards *hazards = &wave->hazards;
    uint32_t ages = 0; /* a bit for the latest write of each source */
    ARRAY_EACH (i, step->uses) {
        const Use *use = &step->uses.items[i];
        unsigned age = 0;
        if (use->writes || use->first < REG_VGPR0)
            continue;
        while (unfinished_valu(hazards, age) && !step_touches(unfinished_valu(hazards, age), use, true))
            age++;
        ages |= (uint32_t) !!unfinished_valu(hazards, age) << age;
    }
    unsigned later = bits_trailing_zeros(ages);
    if (later > MOST_AFTER)
        return;
    unsigned exec_age = bits_trailing_zeros(hazards->exec_writes & ~bits_low_mask(later + 1));
    unsigned earlier = bits_trailing_zeros(ages & ~bits_low_mask(exec_age));
    if (earlier - later - 1 <= MOST_BETWEEN)
        wave_hazard(wave, "hazard: exec changed between %s and %s; it needs s_waitcnt_depctr with va_vdst 0",
                    wave_name_step(wave, unfinished_valu(hazards, earlier)),
                    wave_name_step(wave, unfinished_valu(hazards, later)));
}

static void drain_valu(Hazards *hazards)
{
    memset(hazards->transcendentals, 0, sizeof hazards->transcendentals);
    hazards->drained = hazards->time;
    hazards->exec_writes = 0;
}

/* ---- Lane masks in wave64 ---- */

static const struct {
    char name[8];
    uint16_t bits; /* of s_waitcnt_depctr; all clear waits */
} mask_cures[WRITER_COUNT] = {
    [WRITER_SALU] = {"sa_sdst", 0x001},
    [WRITER_VALU_TO_VCC] = {"va_vcc", 0x002},
    [WRITER_VALU] = {"va_sdst", 0xe00},
};

const char *hazards_cure(ScalarWriter writer)
{
    return mask_cures[writer].name;
}

/* The SGPRs and the halves of vcc among its registers, a bit for each. */
static Uint128 scalar_set(const Use *use)
{
    return use->first > REG_VCC_HI ? 0 : (Uint128)bits_low_mask(use->count) << use->first;
}

/* Once an SGPR has served as a lane mask, the next value that an ALU writes there needs a wait before use. */
static void check_mask_writes(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;
    bool is_valu = format_is_valu(step->format), is_alu = is_valu || step->format <= FORMAT_SOPP;
    bool has_hazard = has_erratum(wave, ERRATUM_MASK_WRITE);
    Uint128 masks = 0, data = 0, written = 0;
    ARRAY_EACH (i, step->uses) {
        const Use *use = &step->uses.items[i];
        *(use->writes ? &written : use->is_mask ? &masks : &data) |= scalar_set(use);
        for (unsigned writer = 0; has_hazard && is_alu && !use->writes && writer < WRITER_COUNT; writer++)
            if (hazards->rewritten[writer] & scalar_set(use))
                wave_hazard(wave,
                            "hazard: %s was a lane mask and has been rewritten; it needs s_waitcnt_depctr "
                            "with %s 0",
                            wave_name_register(wave, use->first), mask_cures[writer].name);
    }
    /* The first half of the wave writes the result's low register before the second half reads. */
    if (is_valu && wave->group->simulation->is_pedantic && written & written >> 1 & data)
        wave_hazard(wave, "hazard: the lane mask that it writes overlaps a scalar source");
    if (!has_hazard)
        return;
    ScalarWriter writer = !is_valu ? WRITER_SALU : written >> REG_VCC_LO ? WRITER_VALU_TO_VCC : WRITER_VALU;
    if (is_alu)
        hazards->rewritten[writer] |= hazards->watched & written;
    hazards->watched = (hazards->watched & ~written) | masks;
}

/* ---- Particular instructions ---- */

/* llc lets the result overlap the high half of an addend when only the sum's low half matters. */
static void check_early_result(Wave *wave, const Instruction *instruction)
{
    for (unsigned i = 1; i < instruction->operand_count; i++) {
        Operand source = instruction->operands[i];
        if (i == 4 && !wave->group->simulation->is_pedantic)
            source.width = 1;
        if (operands_overlap(&instruction->operands[0], &source))
            wave_hazard(wave, "hazard: the result overlaps a source");
    }
}

enum { READ_PORTS = 3 };

/* What half of a dual issue reads through each port. An addend takes the third, wherever it is written. */
static void find_ports(const Instruction *half, const Operand *ports[READ_PORTS])
{
    static const Operand none = {OPERAND_NONE};
    const Operand *operands = half->operands;
    ports[0] = &operands[1];
    ports[1] = half->opcode == M_v_mov_b32 ? &none : &operands[2];
    ports[2] = &none;
    if (half->opcode == M_v_fmamk_f32)
        ports[2] = &operands[3];
    else if (half->opcode == M_v_fmac_f32 || half->opcode == M_v_dot2acc_f32_f16)
        ports[2] = &operands[0];
}

/* The manual wants two VGPRs in different banks of four on the first two ports, and of different parity on
 * the third. But with equal parity on any port the hardware can miss that one of them is still being written
 * (LLVM pull request 220348, which llc 22 predates). */
static void check_dual_issue(Wave *wave, const Step *step)
{
    const Operand *x[READ_PORTS], *y[READ_PORTS];
    bool shares = wave->hardware->shares_dual_sources;
    bool wants_parity = has_erratum(wave, ERRATUM_DUAL_PARITY) && wave->group->simulation->is_pedantic;
    if (shares && step->instruction->opcode == M_v_mov_b32 && step->partner->opcode == M_v_mov_b32)
        return;
    find_ports(step->instruction, x);
    find_ports(step->partner, y);
    for (unsigned port = 0; port < READ_PORTS; port++) {
        unsigned banks = port == 2 || wants_parity ? 2 : 4;
        if (shares && x[port]->index == y[port]->index)
            continue;
        if (operand_is_vgpr(x[port]) && operand_is_vgpr(y[port]) &&
            x[port]->index % banks == y[port]->index % banks)
            wave_hazard(wave, "hazard: both halves read source %u from VGPRs of one %s", port,
                        banks == 2 ? "parity" : "bank");
    }
}

static bool is_matrix_product(const Instruction *instruction)
{
    return instruction_format(instruction) == FORMAT_VOP3P &&
           (mnemonic_has(instruction, "wmma") || mnemonic_has(instruction, "swmmac"));
}

/* Only the addend may be the result of the product just before. A sparse one has its indices there. */
static void check_matrix_sources(Wave *wave, const Instruction *instruction, const Step *last)
{
    unsigned sources = mnemonic_has(instruction, "swmmac") ? 3 : 2;
    for (unsigned i = 1; i <= sources; i++)
        if (operands_overlap(&last->instruction->operands[0], &instruction->operands[i]))
            wave_hazard(wave, "hazard: a factor is the result of %s; it needs v_nop between",
                        wave_name_step(wave, last));
}

static void check_neighbours(Wave *wave, const Instruction *instruction)
{
    const Step *last = wave->hazards.last_valu;
    switch (instruction->opcode) {
    case M_v_mad_u64_u32:
    case M_v_mad_i64_i32:
        if (has_erratum(wave, ERRATUM_EARLY_MAD_RESULT))
            check_early_result(wave, instruction);
        break;
    case M_v_qsad_pk_u16_u8:
    case M_v_mqsad_pk_u16_u8:
    case M_v_mqsad_u32_u8: check_early_result(wave, instruction); break;
    case M_v_permlane16_b32:
    case M_v_permlanex16_b32:
    case M_v_permlane16_var_b32:
    case M_v_permlanex16_var_b32:
    case M_v_permlane64_b32:
        if (last && mnemonic_has(last->instruction, "cmpx"))
            wave_hazard(wave, "hazard: no VALU instruction since %s", wave_name_step(wave, last));
        break;
    default:
        if (last && is_matrix_product(instruction) && is_matrix_product(last->instruction))
            check_matrix_sources(wave, instruction, last);
    }
}

static void check_deallocation(Wave *wave)
{
    if (!wave->previous || wave->previous->instruction->opcode != M_s_nop)
        wave_hazard(wave, "hazard: it needs s_nop before it");
    const Queue *stores = &wave->queues[COUNTER_VS];
    for (uint64_t ticket = stores->retired; ticket < stores->issued; ticket++) {
        const Step *store = stores->steps[ticket % QUEUE_LENGTH];
        if (store->format == FORMAT_SCRATCH)
            wave_hazard(wave, "hazard: frees scratch with no wait for %s", wave_name_step(wave, store));
    }
}

/* ---- Each kind of instruction ---- */

static void check_valu(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;
    for (unsigned i = 0; i < COUNT_OF(hazards->transcendentals); i++)
        if (hazards->transcendentals[i].step)
            check_transcendental_use(wave, step, &hazards->transcendentals[i]);
    if (hazards->exec_writes)
        check_partial_forwarding(wave, step);
    if (step->partner)
        check_dual_issue(wave, step);
    check_neighbours(wave, step->instruction);
    hazards->recent[hazards->count++ % RECENT_STEPS] = (RecentStep){step, ++hazards->time};
    hazards->exec_writes = (uint8_t)(hazards->exec_writes << 1);
    /* v_nop may be dropped before it separates a v_cmpx from a permlane. */
    if (step->instruction->opcode != M_v_nop || !hazards->last_valu ||
        hazards->last_valu->format != FORMAT_VOPC)
        hazards->last_valu = step;
    if (step->is_transcendental && has_erratum(wave, ERRATUM_TRANSCENDENTAL_USE)) {
        hazards->transcendentals[1] = hazards->transcendentals[0];
        hazards->transcendentals[0] = (RecentStep){step, hazards->time};
    }
}

static void wait_for_dependencies(Hazards *hazards, int64_t fields)
{
    if ((fields >> 12 & 15) == 0)
        drain_valu(hazards);
    for (unsigned writer = 0; writer < WRITER_COUNT; writer++)
        if (!(fields & mask_cures[writer].bits))
            hazards->rewritten[writer] = 0;
}

/* Only a direct load from LDS fails to wait until those have been read. On gfx12 its wait_vm_vsrc can. */
static void follow_memory_sources(Wave *wave, const Step *step)
{
    const Instruction *instruction = step->instruction;
    uint64_t *unread = wave->hazards.read_by_memory;
    bool waits = (instruction->opcode == M_s_waitcnt_depctr &&
                  !bit_field((uint32_t)instruction->operands[0].immediate, 2, 3)) ||
                 (instruction->opcode == M_s_waitcnt && instruction->operands[0].immediate == 0);
    bool load_waits = interpolation_is_direct_load(step) &&
                      wave->group->target.generation == GENERATION_GFX12 &&
                      !bit_field(instruction->control, 12, 1);
    if (waits || load_waits || format_is_valu(step->format) || step->format == FORMAT_EXP) {
        memset(unread, 0, sizeof wave->hazards.read_by_memory);
    } else if (step->format >= FORMAT_DS && !interpolation_is_direct_load(step)) {
        ARRAY_EACH (i, step->uses) {
            const Use *use = &step->uses.items[i];
            for (unsigned part = 0; use->first >= REG_VGPR0 && part < use->count; part++)
                bitset_add(unread, use->first - REG_VGPR0 + part);
        }
    }
}

static void start_direct_load(Wave *wave, const Step *step)
{
    interpolation_check_direct_load(wave, step);
    if (bit_field(step->instruction->control, 8, 4) == 0) /* wait_vdst */
        drain_valu(&wave->hazards);
}

void hazards_check(Wave *wave, const Step *step)
{
    static const Use exec = {REG_EXEC_LO, 2, BOTH_HALVES};
    const Instruction *instruction = step->instruction;
    if (wave->size == 64)
        check_mask_writes(wave, step);
    follow_memory_sources(wave, step);
    if (format_is_valu(step->format))
        check_valu(wave, step);
    else if (interpolation_is_direct_load(step))
        start_direct_load(wave, step);
    else if (step->format >= FORMAT_DS)
        drain_valu(&wave->hazards);
    else if (instruction->opcode == M_s_waitcnt_depctr)
        wait_for_dependencies(&wave->hazards, instruction->operands[0].immediate);
    else if (instruction->opcode == M_s_sendmsg &&
             instruction->operands[0].immediate == MESSAGE_DEALLOCATE_VGPRS)
        check_deallocation(wave);
    else if (wave->size == 64 && has_erratum(wave, ERRATUM_PARTIAL_FORWARDING) &&
             step_touches(step, &exec, true))
        wave->hazards.exec_writes |= 1;
}

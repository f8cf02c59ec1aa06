/* Whole-wave and whole-quad mode. strict.wwm(x) asks that x and all that it comes from be computed in every
 * lane, and strict.wqm(x) in every quad that has an active lane. wqm(x) asks only for a pixel shader's
 * helpers.
 *
 * Such an instruction is *wide*. It keeps its result in a second slot, for the lanes of its mode, and copies
 * the active lanes' to the usual one. What it reads from an instruction that is not wide is unknown in the
 * others.
 *
 * A compiler may or may not follow x back through memory, through a join, or out of a loop, unless the value
 * *carries* the inactive lanes of a set.inactive. Behind such a place the mode is open. */
#include "ir/assembly.h"
#include "runtime/interpreter/shader_rules.h"

typedef enum { MODE_EXACT, MODE_HELPERS, MODE_QUAD, MODE_WAVE } Mode;

typedef struct {
    uint8_t mode;
    bool is_open;
    bool carries;
    uint32_t slot; /* the second one */
} Fact;

struct WideStep {
    Step exact;      /* as it was prepared */
    Step wide;       /* on the second slots; an operand that has none gets one to be filled in each time */
    bool *is_filled; /* by operand */
    Mode mode;
    bool is_open;
};

typedef struct {
    Machine *machine;
    Arena *arena;
    Routine *routine;
    Fact *facts;                  /* by value */
    const BlockOrder **innermost; /* by rank: an entry of the innermost loop around the block, or NULL */
    ARRAY(const IrValue *) pending;
} Finder;

static bool is_call_of(const IrValue *value, IrIntrinsic intrinsic)
{
    return value->op == IR_INTRINSIC && value->intrinsic == intrinsic;
}

static Mode mode_asked_by(const IrValue *value)
{
    if (is_call_of(value, IR_amdgcn_strict_wwm) || is_call_of(value, IR_amdgcn_wwm))
        return MODE_WAVE;
    if (is_call_of(value, IR_amdgcn_strict_wqm))
        return MODE_QUAD;
    return is_call_of(value, IR_amdgcn_wqm) ? MODE_HELPERS : MODE_EXACT;
}

/* ---- Which instructions are wide ---- */

static void find_loops(Finder *f)
{
    const IrFunction *function = f->routine->function;
    ARRAY_EACH (id, function->blocks) {
        const BlockOrder *entry = &f->routine->order[id];
        for (uint32_t rank = entry->loop_first; rank < entry->loop_end; rank++) {
            const BlockOrder *known = f->innermost[rank];
            if (!known || known->loop_end - known->loop_first > entry->loop_end - entry->loop_first)
                f->innermost[rank] = entry;
        }
    }
}

static void find_carriers(Finder *f)
{
    const IrFunction *function = f->routine->function;
    for (bool grew = true; grew;) {
        grew = false;
        ARRAY_EACH (id, function->blocks) {
            IR_EACH_VALUE (value, function->blocks.items[id]) {
                bool carries = is_call_of(value, IR_amdgcn_set_inactive);
                for (uint32_t i = 0; i < value->operand_count && mode_asked_by(value) == MODE_EXACT; i++)
                    carries |= value->operands[i]->block && f->facts[value->operands[i]->id].carries;
                grew |= carries && !f->facts[value->id].carries;
                f->facts[value->id].carries |= carries;
            }
        }
    }
}

static bool leaves_loop(const Finder *f, const IrValue *value, const IrBlock *reader)
{
    const BlockOrder *order = f->routine->order;
    uint32_t rank = order[value->block->id].rank;
    const BlockOrder *loop = rank < f->routine->function->blocks.count ? f->innermost[rank] : NULL;
    return loop && (order[reader->id].rank < loop->loop_first || order[reader->id].rank >= loop->loop_end);
}

/* The phi of a loop that has one way in and one way round joins no paths. */
static bool is_loop_phi(const Finder *f, const IrValue *phi)
{
    const BlockOrder *block = &f->routine->order[phi->block->id];
    return block->loop_end && !block->irreducible && phi->operand_count == 2;
}

static bool can_be_wide(const IrValue *value)
{
    if (value->op == IR_LOAD)
        return value->operands[0]->type->space != SPACE_PRIVATE &&
               value->operands[0]->type->space != SPACE_FLAT;
    if (value->op == IR_INTRINSIC)
        return !ir_has_effects(value) || (ir_is_assembly(value) && !value->assembly->clobbers_memory);
    return value->op == IR_PHI || (ir_is_computation(value->op) && value->op != IR_FREM);
}

static bool is_read_in_active_lanes_alone(const IrValue *user, uint32_t index)
{
    return (is_call_of(user, IR_amdgcn_set_inactive) && index == 0) || interpolation_loads_quad(user);
}

/* Whether any compiler computes that operand in the lanes in which its user wants it. */
static bool is_followed(const Finder *f, const IrValue *user, uint32_t index)
{
    const IrValue *operand = user->operands[index];
    if (!operand->block || !can_be_wide(operand) || is_read_in_active_lanes_alone(user, index))
        return false;
    if (f->facts[operand->id].carries)
        return true;
    const IrBlock *reader = user->op == IR_PHI ? user->blocks[index] : user->block;
    return !leaves_loop(f, operand, reader) && (operand->op != IR_PHI || is_loop_phi(f, operand));
}

static void raise_mode(Finder *f, const IrValue *value, Mode mode, bool is_open)
{
    Fact *fact = &f->facts[value->id];
    if (mode != MODE_EXACT && is_call_of(value, IR_amdgcn_set_inactive))
        mode = MODE_WAVE;
    if (mode <= fact->mode && is_open <= fact->is_open)
        return;
    fact->mode = MAX(fact->mode, mode);
    fact->is_open |= is_open;
    ARRAY_PUSH(f->arena, f->pending, value);
}

static void pass_on(Finder *f, const IrValue *user, Mode mode, bool is_open)
{
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrValue *operand = user->operands[i];
        Mode wanted = interpolation_reads_quad(user, i) ? MAX(mode, MODE_QUAD) : mode;
        if (wanted == MODE_EXACT && !is_open)
            continue;
        if (is_followed(f, user, i))
            raise_mode(f, operand, wanted, is_open);
        else if (operand->block && !is_read_in_active_lanes_alone(user, i) &&
                 mode_asked_by(operand) == MODE_EXACT)
            raise_mode(f, operand, MODE_EXACT, true);
    }
}

static bool find_modes(Finder *f)
{
    const IrFunction *function = f->routine->function;
    IrValueArray markers = {0};
    ARRAY_EACH (id, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[id])
            if (mode_asked_by(value) != MODE_EXACT || interpolation_reads_quad(value, 0))
                ARRAY_PUSH(f->arena, markers, value);
    if (!markers.count)
        return false;
    f->facts = ARENA_ARRAY(f->arena, Fact, function->value_count);
    f->innermost = ARENA_ARRAY(f->arena, const BlockOrder *, function->blocks.count);
    find_loops(f);
    find_carriers(f);
    ARRAY_EACH (i, markers)
        pass_on(f, markers.items[i], mode_asked_by(markers.items[i]), false);
    while (f->pending.count) {
        const IrValue *user = ARRAY_POP(f->pending);
        pass_on(f, user, f->facts[user->id].mode, f->facts[user->id].is_open);
    }
    return true;
}

/* ---- Running them ---- */

static uint64_t lanes_of(const Machine *m, Mode mode)
{
    uint64_t exec = m->frame->exec;
    if (mode == MODE_WAVE)
        return bits_low_mask(m->wave_size);
    bool has_helpers = m->trial->function->convention == CONVENTION_PIXEL_SHADER;
    return mode == MODE_EXACT || (mode == MODE_HELPERS && has_helpers) ? exec : quads_of(exec);
}

static void make_unknown(Machine *m, const Operand *place, uint64_t lanes)
{
    EACH_BIT (lane, lanes)
        for (uint32_t i = 0; i < place->leaves; i++)
            machine_place(m, place, lane)[i] = scalar_unknown(0, DOUBT_CHOICE);
}

static void copy_lanes(Machine *m, const Operand *to, const Operand *from, uint64_t lanes)
{
    EACH_BIT (lane, lanes)
        copy_leaves(machine_place(m, to, lane), machine_operand(m, from, lane), to->leaves);
}

/* An argument is known in the lanes that entered the function, and in all if it comes in SGPRs. */
static void fill_operand(Machine *m, const WideStep *step, uint32_t index)
{
    const Frame *frame = m->frame;
    const IrFunction *function = frame->routine->function;
    const IrValue *value = step->exact.value->operands[index];
    const Operand *from = &step->exact.operands[index], *to = &step->wide.operands[index];
    bool is_argument = value->op == IR_ARGUMENT;
    uint64_t known = is_argument ? frame->entered : frame->exec;
    uint64_t others = bits_low_mask(m->wave_size) & ~known;
    copy_lanes(m, to, from, known);
    make_unknown(m, to, others);
    bool is_scalar = is_argument && (function->convention == CONVENTION_KERNEL ||
                                     function->parameters.items[value->id].attributes & IR_INREG);
    EACH_BIT (lane, is_scalar ? others : 0)
        copy_leaves(machine_place(m, to, lane), machine_operand(m, from, bits_trailing_zeros(known)),
                    to->leaves);
}

static bool reads_own_lane_input(const Step *step)
{
    unsigned code = step->operation.code;
    return code == CALL(amdgcn_workitem_id_x) || code == CALL(amdgcn_workitem_id_y) ||
           code == CALL(amdgcn_workitem_id_z) || code == CALL(amdgcn_ps_live) ||
           code == CALL(amdgcn_live_mask);
}

static void note_open_mode(Machine *m, const WideStep *step, uint64_t lanes)
{
    const IrValue *value = step->exact.value;
    bool looks_at_others = value->op == IR_INTRINSIC && mode_asked_by(value) == MODE_EXACT &&
                           ir_intrinsic_properties(value->intrinsic) & IR_INTRINSIC_CONVERGENT &&
                           !is_call_of(value, IR_amdgcn_set_inactive) &&
                           !interpolation_reads_quad(value, 0) && !interpolation_loads_quad(value);
    if (looks_at_others && step->is_open && lanes != bits_low_mask(m->wave_size))
        machine_guess(m, "inactive lanes may take part in an operation across lanes");
    if (looks_at_others && step->mode == MODE_HELPERS && lanes != quads_of(lanes))
        machine_guess(m, "a quad is not whole where llvm.amdgcn.wqm needs it");
    if (value->op == IR_LOAD && value->flags & IR_VOLATILE && lanes != m->frame->exec)
        machine_stop(m, ENDING_UNSUPPORTED, "inactive lanes make a volatile load");
}

static void run_inner(Machine *m, const Step *step)
{
    if (step->rule)
        machine_apply(m, step);
    else
        step->wave_rule(m, step);
}

static void run_wide(Machine *m, const Step *outer)
{
    const WideStep *step = outer->wide;
    Frame *frame = m->frame;
    uint64_t exec = frame->exec, lanes = lanes_of(m, step->mode);
    note_open_mode(m, step, lanes);
    if (step->mode == MODE_EXACT && !interpolation_reads_quad(outer->value, 0)) {
        run_inner(m, &step->exact);
        return;
    }
    for (uint32_t i = 0; i < outer->operation.operand_count; i++)
        if (step->is_filled[i])
            fill_operand(m, step, i);
    m->exact_lanes = exec;
    m->is_widened = true;
    frame->exec = lanes;
    run_inner(m, &step->wide);
    frame->exec = exec;
    m->is_widened = false;

    if (reads_own_lane_input(outer))
        lanes &=
            outer->operation.code == CALL(amdgcn_ps_live) || outer->operation.code == CALL(amdgcn_live_mask)
                ? exec
                : frame->entered;
    make_unknown(m, &step->wide.result, bits_low_mask(m->wave_size) & ~lanes);
    copy_lanes(m, &outer->result, &step->wide.result, exec);
}

static Operand next_value_of(const Operand *phi)
{
    return (Operand){NULL, phi->slot + phi->leaves, phi->leaves};
}

/* The inactive lanes go the way of the active ones, if those have all come one way. */
static void read_wide_phi(Machine *m, const WideStep *phi)
{
    const Frame *frame = m->frame;
    uint32_t from = frame->waiting[bits_trailing_zeros(frame->exec)].from, entry = 0;
    while (phi->exact.value->blocks[entry]->id != from)
        entry++;
    if (phi->is_filled[entry])
        fill_operand(m, phi, entry);
    Operand next = next_value_of(&phi->wide.result);
    copy_lanes(m, &next, &phi->wide.operands[entry], bits_low_mask(m->wave_size));
    EACH_BIT (lane, frame->exec)
        if (frame->waiting[lane].from != from)
            make_unknown(m, &next, bits_low_mask(m->wave_size));
}

static void run_wide_phis(Machine *m, const Step *first)
{
    for (const Step *phi = first; phi->operation.code == IR_PHI; phi++)
        if (phi->wide)
            read_wide_phi(m, phi->wide);
    run_phis(m, first);
    for (const Step *phi = first; phi->operation.code == IR_PHI; phi++) {
        if (!phi->wide)
            continue;
        Operand next = next_value_of(&phi->wide->wide.result);
        copy_lanes(m, &phi->wide->wide.result, &next, lanes_of(m, phi->wide->mode));
        make_unknown(m, &phi->wide->wide.result, bits_low_mask(m->wave_size) & ~lanes_of(m, phi->wide->mode));
        copy_lanes(m, &phi->wide->wide.result, &phi->result, m->frame->exec);
    }
}

void run_set_inactive(Machine *m, const Step *step)
{
    uint64_t active = m->is_widened ? m->exact_lanes : m->frame->exec;
    /* Whether helpers are on here is the compiler's choice. */
    uint64_t open = m->trial->runs_helpers ? active & m->wave->helpers : trial_helpers(m->trial);
    copy_lanes(m, &step->result, &step->operands[0], active);
    copy_lanes(m, &step->result, &step->operands[1], m->frame->exec & ~active);
    make_unknown(m, &step->result, m->is_widened ? open : 0);
}

/* ---- Preparing them ---- */

static uint32_t new_slot(const Finder *f, uint32_t leaves)
{
    f->routine->slot_count += leaves;
    return f->routine->slot_count - leaves;
}

static const WideStep *widen(const Finder *f, const Step *step)
{
    Arena *arena = &f->machine->interpreter->context->module;
    const IrValue *value = step->value;
    const Fact *fact = &f->facts[value->id];
    WideStep *wide = ARENA_NEW(arena, WideStep);
    *wide =
        (WideStep){*step, *step, ARENA_ARRAY(arena, bool, value->operand_count), fact->mode, fact->is_open};
    wide->wide.result.slot = fact->slot;
    wide->wide.operands = ARENA_ARRAY(arena, Operand, value->operand_count);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        Operand *operand = &wide->wide.operands[i];
        *operand = step->operands[i];
        if (operand->constant)
            continue;
        wide->is_filled[i] = !is_followed(f, value, i) ||
                             f->facts[value->operands[i]->id].mode == MODE_EXACT ||
                             (fact->mode == MODE_EXACT && !interpolation_reads_quad(value, i));
        operand->slot =
            wide->is_filled[i] ? new_slot(f, operand->leaves) : f->facts[value->operands[i]->id].slot;
    }
    return wide;
}

static void widen_block(const Finder *f, Step *first)
{
    for (Step *step = first; !ir_is_terminator(step->value->op); step++) {
        const Fact *fact = &f->facts[step->value->id];
        bool is_phi = step->operation.code == IR_PHI;
        bool may_be_open = fact->is_open && step->value->op == IR_INTRINSIC && !ir_has_effects(step->value);
        if (fact->mode == MODE_EXACT && !may_be_open && !interpolation_reads_quad(step->value, 0))
            continue;
        step->wide = widen(f, step);
        if (is_phi) {
            first->wave_rule = run_wide_phis;
        } else {
            step->rule = NULL;
            step->wave_rule = run_wide;
        }
    }
}

void whole_wave_prepare(Machine *m, Routine *routine)
{
    const IrFunction *function = routine->function;
    Finder f = {m, &m->interpreter->context->scratch, routine};
    if (!find_modes(&f))
        return;
    ARRAY_EACH (id, function->blocks) {
        for (const Step *step = routine->blocks[id]; !ir_is_terminator(step->value->op); step++) {
            Fact *fact = &f.facts[step->value->id];
            /* A phi has a third slot, for its next value. */
            if (fact->mode != MODE_EXACT || interpolation_reads_quad(step->value, 0))
                fact->slot = new_slot(&f, step->result.leaves * (step->operation.code == IR_PHI ? 2 : 1));
        }
    }
    ARRAY_EACH (id, function->blocks)
        widen_block(&f, routine->blocks[id]);
}

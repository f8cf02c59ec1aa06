/* Which of a shader's lanes are live: kills, helper lanes, and the exec that a shader chooses for itself.
 *
 * A helper lane computes, so that its quad can take derivatives, but has no effect. Most shaders' helpers are
 * not interpreted, since each just mirrors a live lane. They are where the shader can tell them apart. */
#include "runtime/interpreter/shader_rules.h"

#include "ir/intrinsic.h"

/* ---- Kills ---- */

/* The hardware waits for a pixel shader's last export: always on gfx9, and later if there is an output. */
static bool owes_last_export(const Machine *m)
{
    const IrFunction *shader = m->trial->function;
    bool has_color = !shader->color_export.is_given || shader->color_export.value;
    return shader->convention == CONVENTION_PIXEL_SHADER &&
           (has_color || shader->depth_export.value || m->interpreter->target->generation == GENERATION_GFX9);
}

static void note_dead_pixels(Machine *m, uint64_t lanes)
{
    Outcome *outcome = m->outcome;
    uint64_t count = m->trial->function->result.type->scalar_count;
    outcome->killed |= lanes;
    outcome->has_last_export = outcome->killed == m->trial->exec && owes_last_export(m);
    EACH_BIT (lane, lanes)
        for (uint64_t i = 0; i < count; i++)
            outcome->results[lane * count + i] = scalar_unknown(0, DOUBT_UNDEF);
}

/* A demoted lane runs on as a helper. The helpers of a quad stop with its last live lane. */
void run_kill(Machine *m, const Step *step)
{
    IrWave *wave = m->wave;
    uint64_t gone = 0;
    EACH_BIT (lane, m->frame->exec) {
        m->lane = lane;
        if (!machine_decide(m, machine_operand(m, step->operands, lane), "a kill"))
            gone |= UINT64_C(1) << lane;
    }
    if (m->trial->function->convention != CONVENTION_KERNEL)
        note_dead_pixels(m, gone & ~wave->helpers);
    if (m->trial->runs_helpers && step->operation.code == CALL(amdgcn_wqm_demote)) {
        wave->helpers |= gone;
        gone = 0;
    }
    gone |= wave->helpers & ~quads_of(wave->lanes & ~wave->helpers & ~gone);
    wave_retire_lanes(m, gone);
}

/* ---- Helper lanes ---- */

void rule_is_live(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)in;
    m->helpers_differ = true;
    bool is_helper = m->wave->helpers >> m->lane & 1;
    /* ps.live reads no memory, so a compiler may move it to before the demote. */
    bool is_demoted = is_helper && m->trial->exec >> m->lane & 1;
    bool is_open = is_demoted && step->operation.code == CALL(amdgcn_ps_live);
    *out = scalar_derived(!is_helper, is_open ? DOUBT_CHOICE : DOUBT_NONE);
}

/* The operand through which the step writes memory, or -1. */
static int written_operand(const Step *step)
{
    switch (step->operation.code) {
    case IR_STORE:
    case CALL(masked_store):
    case CALL(masked_scatter):
    case CALL(masked_compressstore): return 1;
    case CALL(memset_pattern):
    case CALL(va_start):
    case CALL(va_copy): return 0;
    default: return ir_written_pointer(step->value) ? 0 : -1;
    }
}

static bool writes_own_stack(Machine *m, const Step *step, unsigned lane)
{
    int index = written_operand(step);
    if (index < 0)
        return false;
    const IrType *pointers = step->value->operands[index]->type;
    if (ir_type_scalar(pointers)->space != SPACE_FLAT)
        return ir_type_scalar(pointers)->space == SPACE_PRIVATE;
    const Scalar *addresses = machine_operand(m, &step->operands[index], lane);
    uint64_t private_count = 0;
    for (uint64_t i = 0; i < pointers->scalar_count; i++)
        private_count += addresses[i].bits >> 32 == PRIVATE_APERTURE >> 32;
    if (private_count && private_count < pointers->scalar_count)
        machine_guess(m, "a helper lane scatters to its stack and elsewhere");
    return private_count == pointers->scalar_count;
}

static bool has_effect(const Step *step)
{
    const IrValue *value = step->value;
    if (value->op != IR_INTRINSIC)
        return ir_written_pointer(value);
    unsigned properties = ir_intrinsic_properties(value->intrinsic);
    return properties & IR_INTRINSIC_EFFECTS && !(properties & IR_INTRINSIC_CONVERGENT);
}

bool helpers_skip(Machine *m, const Step *step)
{
    Frame *frame = m->frame;
    uint64_t exec = frame->exec, skipping = 0;
    bool is_access = step->operation.code == IR_LOAD || writes_own_stack(m, step, bits_trailing_zeros(exec));
    if (step->rule == rule_external || (is_access && step->value->flags & IR_VOLATILE))
        machine_guess(m, "helper lanes may make a call or a volatile access");
    EACH_BIT (lane, has_effect(step) ? exec & m->wave->helpers : 0)
        if (!writes_own_stack(m, step, lane))
            skipping |= UINT64_C(1) << lane;
    if (!skipping)
        return false;
    EACH_BIT (lane, skipping)
        for (uint32_t i = 0; i < step->result.leaves; i++)
            machine_place(m, &step->result, lane)[i] = scalar_unknown(0, DOUBT_CHOICE);
    frame->exec &= ~skipping;
    if (step->rule)
        machine_apply(m, step);
    else if (frame->exec)
        step->wave_rule(m, step);
    frame->exec = exec;
    return true;
}

bool helpers_may_join(const Machine *m)
{
    if (m->is_widened)
        return false;
    return m->trial->runs_helpers ? m->frame->exec & m->wave->helpers : trial_helpers(m->trial);
}

/* A helper that is not interpreted votes as its twin does. A true that is a constant may count for a quad's
 * inactive lanes too, but that changes no active lane's answer. */
void run_quad_vote(Machine *m, const Step *step)
{
    uint64_t exec = m->frame->exec, sure = 0, open = 0;
    EACH_BIT (lane, exec) {
        const Scalar *vote = machine_operand(m, step->operands, lane);
        bool is_helper = m->wave->helpers >> lane & 1 && !m->is_widened;
        if (vote->doubt || (vote->bits && is_helper))
            open |= quad_of(lane);
        else if (vote->bits)
            sure |= quad_of(lane);
    }
    if (m->helpers_differ && !m->trial->runs_helpers)
        open |= quads_of(trial_helpers(m->trial));
    EACH_BIT (lane, exec) {
        bool holds = sure >> lane & 1;
        *machine_place(m, &step->result, lane) =
            scalar_derived(holds, !holds && open >> lane & 1 ? DOUBT_CHOICE : DOUBT_NONE);
    }
    bool was_widened = m->is_widened;
    m->is_widened = true; /* the helpers have been allowed for */
    meetings_add(m);
    m->is_widened = was_widened;
}

/* ---- The start of a shader ---- */

/* trial_finish has made the mask the trial's exec, if it could. */
void run_initial_exec(Machine *m, const Step *step)
{
    if (m->frame->caller || m->trial->function->convention == CONVENTION_KERNEL)
        machine_stop(m, ENDING_UNSUPPORTED, "the interpreter lets only a shader choose its lanes");
    if (trial_initial_exec(m->trial, step->value) != m->trial->exec)
        machine_stop(m, ENDING_UNDEFINED,
                     "the shader is to start with no lane, or with more than a wave has");
}

/* A trial gives a symbol that the object lacks the address of some memory. */
void rule_relocated_constant(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    const IrValue *symbol = step->value->operands[0];
    bool is_external = symbol->op == IR_GLOBAL && !symbol->global->initializer;
    *out = scalar_derived((uint32_t)in[0]->bits, is_external ? DOUBT_NONE : DOUBT_CHOICE);
}

void rule_implicit_buffer(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)step, (void)in;
    bool is_given = m->interpreter->target->system == SYSTEM_MESA &&
                    convention_is_shader(m->frame->routine->function->convention);
    if (!is_given)
        *out = scalar_unknown(0, DOUBT_POISON);
    else if (m->trial->function->convention == CONVENTION_COMPUTE_SHADER)
        *out = scalar_unknown(0, DOUBT_CHOICE); /* it holds the address of scratch instead */
    else
        *out = scalar_exact(IMPLICIT_BUFFER_ADDRESS);
}

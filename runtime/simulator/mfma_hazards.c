/* The wait states that an instruction needs after an MFMA, whose registers hardware does not interlock. They
 * grow with the MFMA's passes. What an MFMA needs after other instructions is in wait_states.c.
 *
 * The numbers are those of LLVM's hazard recognizer. As there, only the latest MFMA that concerns an operand
 * counts: the matrix core takes it only when the earlier ones have had their passes. */
#include "runtime/simulator/mfma.h"

enum { MOST_STATES = 20 };
_Static_assert((int)MOST_STATES <= (int)RECENT_MFMAS, "the ring holds all that can matter");

typedef enum { BY_VALU_READ, BY_MEMORY_READ, BY_WRITE } Touch;

/* Until the result is in its registers. */
static unsigned states_for_result(MatrixCore core, const MfmaPlan *first, Touch touch)
{
    if (first->pipe == PIPE_SGEMM)
        return first->passes + 2;
    if (first->pipe == PIPE_XDL)
        return first->passes + (core == CDNA4 && first->passes > 2 ? 4 : 3);
    if (first->side == 4)
        return touch == BY_MEMORY_READ ? 9 : 6;
    if (touch == BY_MEMORY_READ)
        return 18;
    return core == CDNA4 && touch == BY_VALU_READ ? 19 : 11;
}

/* The core forwards a result to the next addend, if that is the same registers. */
static unsigned states_for_same_addend(MatrixCore core, const MfmaPlan *first, const MfmaPlan *second)
{
    if (first->pipe == PIPE_DGEMM && second->pipe == PIPE_DGEMM)
        return first->side == 4 ? 4 : 0;
    return core >= CDNA3 && first->passes == 2 ? 2 : 0;
}

static unsigned states_for_overlapping_addend(MatrixCore core, const MfmaPlan *first, const MfmaPlan *second)
{
    if (first->pipe != PIPE_XDL && second->pipe == PIPE_XDL)
        return 0;
    if (first->pipe == PIPE_DGEMM)
        return first->side == 4 ? 4 : first->passes + 1;
    if (first->pipe == PIPE_SGEMM)
        return first->passes;
    if (core == CDNA2)
        return first->passes + (second->pipe == PIPE_DGEMM ? 1 : 0);
    bool takes_longer = core == CDNA4 && (first->passes > 2 || second->pipe == PIPE_XDL);
    return first->passes + (takes_longer ? 2 : 1);
}

static unsigned states_for_addend(MatrixCore core, const MfmaPlan *first, const MfmaPlan *second)
{
    bool is_same = first->result.index == second->addend.index && first->result.width == second->addend.width;
    return (is_same ? states_for_same_addend : states_for_overlapping_addend)(core, first, second);
}

/* ---- Checking ---- */

typedef enum { AS_RESULT, AS_LATE_ADDEND } Role;

/* The latest MFMA that has any of those registers in that role; NULL if there is none. Only the pipeline of
 * small types reads its addend late. */
static const RecentStep *find_mfma(const Wave *wave, const Use *registers, Role role)
{
    const Hazards *hazards = &wave->hazards;
    /* llc 22 looks back over one wait state too few for gfx950's longest MFMAs. */
    unsigned reach = wave->group->simulation->is_pedantic ? MOST_STATES : MOST_STATES - 1;
    for (uint64_t age = 0; age < MIN(hazards->mfma_count, RECENT_MFMAS); age++) {
        const RecentStep *recent = &hazards->mfmas[(hazards->mfma_count - 1 - age) % RECENT_MFMAS];
        if (hazards->time - recent->time >= reach)
            break;
        const MfmaPlan *plan = recent->step->mfma;
        Use held = operand_use(role == AS_RESULT ? &plan->result : &plan->addend);
        if (uses_overlap(&held, registers) && (role == AS_RESULT || plan->pipe == PIPE_XDL))
            return recent;
    }
    return NULL;
}

static void check_mfma(Wave *wave, const MfmaPlan *plan)
{
    MatrixCore core = wave->hardware->matrix_core;
    const Operand *sources[] = {&plan->a.operand, &plan->b.operand, &plan->indices,
                                &plan->a.scale,   &plan->b.scale,   &plan->addend};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        Use source = operand_use(sources[i]);
        const RecentStep *writer = find_mfma(wave, &source, AS_RESULT);
        if (writer && sources[i] == &plan->addend)
            wait_states_require(wave, writer, states_for_addend(core, writer->step->mfma, plan));
        else if (writer)
            wait_states_require(wave, writer, states_for_result(core, writer->step->mfma, BY_VALU_READ));
    }
}

static void check_use(Wave *wave, const Step *step, const Use *use)
{
    Touch touch = use->writes ? BY_WRITE : format_is_valu(step->format) ? BY_VALU_READ : BY_MEMORY_READ;
    const RecentStep *writer = find_mfma(wave, use, AS_RESULT);
    if (writer)
        wait_states_require(wave, writer,
                            states_for_result(wave->hardware->matrix_core, writer->step->mfma, touch));
    const RecentStep *reader = use->writes ? find_mfma(wave, use, AS_LATE_ADDEND) : NULL;
    if (reader)
        wait_states_require(wave, reader, reader->step->mfma->passes - 1);
}

void mfma_check_hazards(Wave *wave, const Step *step)
{
    if (step->is_mfma) {
        check_mfma(wave, step->mfma);
        return;
    }
    ARRAY_EACH (i, step->uses)
        if (step->uses.items[i].first >= REG_VGPR0)
            check_use(wave, step, &step->uses.items[i]);
}

/* An MFMA can outlast a jump, although llc takes no account of that. */
void mfma_pass_call(Wave *wave)
{
    wave->hazards.count = 0;
    if (!wave->group->simulation->is_pedantic)
        wave->hazards.mfma_count = 0;
}

void mfma_note_issue(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;
    hazards->mfmas[hazards->mfma_count++ % RECENT_MFMAS] = (RecentStep){step, hazards->time};
}

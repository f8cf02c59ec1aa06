/* Notices where the IR leaves it to the compiler which lanes meet at a cross-lane operation.
 *
 * One such place is a cycle with several entries. The other is a block that lies in a loop only through edges
 * that no lane takes: inside the loop its lanes meet trip by trip, but if the compiler folds those edges
 * away, they all meet after it. */
#include "runtime/interpreter/shader_rules.h"

static Meeting *meeting_at(Machine *m, Frame *frame, uint32_t rank)
{
    ARRAY_EACH (i, frame->meetings)
        if (frame->meetings.items[i].rank == rank)
            return &frame->meetings.items[i];
    ARRAY_PUSH(m->arena, frame->meetings, (Meeting){.rank = rank});
    return &ARRAY_LAST(frame->meetings);
}

void meetings_add(Machine *m)
{
    if (helpers_may_join(m))
        machine_guess(m, "helper lanes may take part in an operation across lanes");
    if (!(m->wave->lanes & (m->wave->lanes - 1)))
        return;
    for (Frame *frame = m->frame; frame; frame = frame->caller) {
        const BlockOrder *block = &frame->routine->order[frame->block];
        if (block->irreducible)
            machine_guess(m, "lanes work together inside an irreducible loop");
        Meeting *meeting = meeting_at(m, frame, block->rank);
        if (meeting->left_behind)
            machine_guess(m, "lanes work together as they leave a loop on different trips");
        meeting->lanes |= frame->exec;
    }
}

void meetings_start_trip(Frame *frame, const BlockOrder *entry)
{
    ARRAY_EACH (i, frame->meetings) {
        Meeting *meeting = &frame->meetings.items[i];
        if (meeting->rank >= entry->loop_first && meeting->rank < entry->loop_end)
            meeting->left_behind |= !(meeting->lanes & frame->exec);
    }
}

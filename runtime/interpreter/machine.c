/* The state of a run: stopping it, noting its guesses, and applying a rule to every active lane. */
#include "runtime/interpreter/machine.h"

#include <stdarg.h>
#include <stdio.h>

void machine_stop(Machine *m, Ending ending, const char *format, ...)
{
    enum { MESSAGE_SIZE = 512 };
    char *message = arena_allocate(m->arena, MESSAGE_SIZE);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, MESSAGE_SIZE, format, arguments);
    va_end(arguments);

    Text text = {.arena = m->arena};
    text_put(&text, message);
    if (ending == ENDING_UNDEFINED && m->trial->function->convention == CONVENTION_KERNEL)
        text_format(&text, " (work-item %u of group %u,%u,%u)", machine_item(m), m->group_id[0],
                    m->group_id[1], m->group_id[2]);
    else if (ending == ENDING_UNDEFINED)
        text_format(&text, " (lane %u)", m->lane);
    m->outcome->ending = ending;
    m->outcome->message = text_terminated(&text);
    m->outcome->location = m->step->value ? m->step->value->location : m->trial->function->symbol.location;
    longjmp(m->stop, 1);
}

void machine_guess(Machine *m, const char *reason)
{
    if (m->outcome->guess)
        return;
    m->outcome->guess = reason;
    m->outcome->guess_location = m->step->value ? m->step->value->location : NO_LOCATION;
}

Uint128 machine_decide(Machine *m, const Scalar *value, const char *use)
{
    if (value->doubt >= DOUBT_UNDEF)
        machine_stop(m, ENDING_UNDEFINED, "%s depends on %s", use,
                     value->doubt == DOUBT_UNDEF ? "undef" : "poison");
    if (value->doubt && !m->outcome->guess) {
        Text reason = {.arena = m->arena};
        text_format(&reason, "%s depends on a value that the IR leaves open", use);
        machine_guess(m, text_terminated(&reason));
    }
    return value->bits;
}

void machine_count_steps(Machine *m, uint64_t count)
{
    m->outcome->steps += count;
    m->outcome->work += count;
    m->outcome->cost += count;
    uint64_t cost_limit = m->options->cost_limit;
    if (m->outcome->steps > m->options->step_limit || (cost_limit && m->outcome->cost > cost_limit))
        machine_stop(m, ENDING_STEP_LIMIT, "still running after %llu steps",
                     (unsigned long long)MIN(m->outcome->steps, m->options->step_limit));
}

void *machine_scratch(Machine *m, size_t size)
{
    if (size > m->scratch_size) {
        m->scratch_size = MAX(size, 2 * m->scratch_size);
        m->scratch = arena_allocate_uncleared(m->arena, m->scratch_size);
    }
    return m->scratch;
}

enum { FEW_OPERANDS = 32 };

void machine_apply(Machine *m, const Step *step)
{
    unsigned count = step->operation.operand_count;
    const Scalar *few[FEW_OPERANDS];
    const Scalar **in = count <= FEW_OPERANDS ? few : ARENA_UNCLEARED(m->arena, const Scalar *, count);
    EACH_BIT (lane, m->frame->exec) {
        m->lane = lane;
        for (unsigned i = 0; i < count; i++)
            in[i] = machine_operand(m, &step->operands[i], lane);
        Scalar *out = machine_place(m, &step->result, lane);
        for (uint32_t left = step->elements; left; left--) {
            step->rule(m, step, in, out++);
            for (unsigned i = 0; left > 1 && i < count; i++)
                in[i] += step->operands[i].leaves > 1; /* a scalar serves every element */
        }
    }
}

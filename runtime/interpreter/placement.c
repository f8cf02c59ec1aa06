/* Intrinsics that depend on where the compiler puts things, and the counters that LDS holds. */
#include "runtime/interpreter/shadow.h"
#include "runtime/interpreter/wave_rules.h"

/* The address of the code, the size of the LDS variables and a kernel's number. */
void rule_compilers_choice(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m, (void)step, (void)in;
    *out = scalar_unknown(0, DOUBT_CHOICE);
}

/* One atomic update for the whole wave, at the first active lane's address. */
void run_counter_update(Machine *m, const Step *step)
{
    meetings_add(m);
    m->lane = bits_trailing_zeros(m->frame->exec);
    Place place = place_of(m, machine_operand(m, step->operands, m->lane), SPACE_LDS, 4, 4);
    shadow_mark(m, place, 4, USED_IN_CONTENTION);
    m->helpers_differ = true;
    IrAtomicOperation which = step->operation.code == CALL(amdgcn_ds_append) ? IR_ATOMIC_ADD : IR_ATOMIC_SUB;
    Scalar count = scalar_exact(bits_count(m->frame->exec));
    Scalar old;
    update_atomically(m, place, which, &count, &old);
    EACH_BIT (lane, m->frame->exec)
        *machine_place(m, &step->result, lane) = old;
}

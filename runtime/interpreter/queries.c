/* Intrinsics that ask what the compiler knows. The answer is exact only where no compiler could know more. */
#include "runtime/interpreter/expanded_rules.h"

#include "ir/wide.h"

void rule_copy_whole(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    copy_leaves(out, in[0], step->result.leaves);
}

/* Gives what compilers usually do: true, or for llvm.invariant.start a null pointer. */
void rule_open_answer(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m, (void)in;
    *out = scalar_unknown(step->value->type->kind == IR_TYPE_INTEGER, DOUBT_CHOICE);
}

/* An instruction that has given two lanes different values is no constant. */
static bool differs_between_lanes(const Machine *m, const Operand *operand)
{
    const Scalar *own = machine_operand(m, operand, m->lane);
    EACH_BIT (lane, operand->leaves ? m->frame->exec : 0) {
        const Scalar *other = machine_operand(m, operand, lane);
        if (!own->doubt && !other->doubt && own->bits != other->bits)
            return true;
    }
    return false;
}

void rule_is_constant(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)in;
    const IrValue *operand = step->value->operands[0];
    bool comes_from_outside = operand->op == IR_ARGUMENT && !m->frame->caller;
    if (ir_is_literal(operand) || operand->op == IR_ZERO)
        *out = scalar_exact(true);
    else if (comes_from_outside || differs_between_lanes(m, step->operands))
        *out = scalar_exact(false);
    else
        *out = scalar_unknown(ir_is_constant(operand) && operand->op != IR_GLOBAL, DOUBT_CHOICE);
}

void rule_object_size(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { POINTER, WANTS_LEAST, NULL_IS_UNKNOWN };
    const IrValue *pointer = step->value->operands[POINTER];
    Uint128 all = wide_mask(step->value->type->bits);
    bool is_empty = !in[POINTER]->bits && pointer->type->space == SPACE_FLAT && !in[NULL_IS_UNKNOWN]->bits;
    if (in[POINTER]->doubt)
        *out = scalar_unknown(object_bytes_after(m, in[POINTER], pointer->type->space) & all, DOUBT_CHOICE);
    else if (is_empty)
        *out = scalar_derived(0, pointer->op == IR_CONSTANT ? DOUBT_NONE : DOUBT_CHOICE);
    else
        *out = scalar_exact(in[WANTS_LEAST]->bits ? 0 : all);
}

/* No debugger is attached, so the wave goes on. */
void run_debug_trap(Machine *m, const Step *step)
{
    (void)m, (void)step;
}

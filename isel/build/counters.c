/* Known bits of a loop's counter: an induction variable that starts at a constant and goes up by a constant.
 *
 *     loop:
 *       %i = phi i64 [ 0, %entry ], [ %next, %loop ]        %i is a multiple of 4 and at most 96,
 *       %next = add i64 %i, 4                               so its high word is 0
 *       %more = icmp ult i64 %next, 100
 *       br i1 %more, label %loop, label %exit
 *
 * That lets an address made from the counter use a 32-bit offset. */
#include "isel/build/live_outs.h"

enum {
    MAX_ADDITIONS = 64, /* between the phi and its next value, as in an unrolled loop */
    SAFE_BITS = 30,     /* numbers below this many bits can be added without overflow, signed or not */
};

static bool adds_constant(const IrValue *value)
{
    bool adds = value->op == IR_ADD || (value->op == IR_OR && value->flags & IR_DISJOINT);
    return adds && value->operands[1]->op == IR_CONSTANT;
}

/* Whether the value is the phi plus constants, which are added to `distance`. */
static bool is_ahead_of(const IrValue *value, const IrValue *phi, Uint128 *distance)
{
    for (unsigned additions = 0; value != phi; additions++) {
        if (additions == MAX_ADDITIONS || !adds_constant(value))
            return false;
        *distance += value->operands[1]->bits;
        value = value->operands[0];
    }
    return true;
}

/* Whether the loop goes on only while the tested value is below the limit. A test for equality will do if the
 * value meets the limit exactly. */
static bool stays_below_limit(IrIntegerPredicate predicate, bool stays_if_true, bool meets_limit)
{
    if (!stays_if_true)
        return predicate == IR_EQ && meets_limit;
    return predicate == IR_ULT || predicate == IR_SLT || (predicate == IR_NE && meets_limit);
}

/* How often the latch's branch goes back to the header. False if that is not known. */
static bool count_repeats(const IrValue *phi, const IrValue *branch, Uint128 first, Uint128 step,
                          Uint128 *repeats)
{
    if (branch->operand_count == 0)
        return false;
    const IrValue *test = branch->operands[0];
    if (test->op != IR_ICMP || test->operands[1]->op != IR_CONSTANT)
        return false;
    Uint128 first_tested = first;
    if (!is_ahead_of(test->operands[0], phi, &first_tested))
        return false;
    Uint128 limit = test->operands[1]->bits;
    if (step == 0 || (first_tested | step | limit) >> SAFE_BITS)
        return false;
    bool meets_limit = first_tested <= limit && (limit - first_tested) % step == 0;
    if (!stays_below_limit(test->detail, branch->blocks[0] == phi->block, meets_limit))
        return false;
    *repeats = first_tested < limit ? (limit - first_tested + step - 1) / step : 0;
    return true;
}

/* A header has two predecessors: the block before the loop, and the latch. */
void build_bound_counter(const IrValue *phi, unsigned part, KnownBits *known)
{
    unsigned from_latch = phi->blocks[1]->id >= phi->block->id ? 1 : 0;
    const IrValue *start = phi->operands[1 - from_latch];
    Uint128 step = 0;
    if (start->op != IR_CONSTANT || !is_ahead_of(phi->operands[from_latch], phi, &step))
        return;

    /* The low bits that are zero in both the start and the step stay zero. */
    if (part == 0)
        known->may_be_one &= ~bits_low_mask(bits_trailing_zeros((uint64_t)(start->bits | step)));

    Uint128 repeats;
    if (!count_repeats(phi, phi->blocks[from_latch]->last, start->bits, step, &repeats))
        return;
    known->max = part == 0 ? (uint64_t)(start->bits + repeats * step) : 0;
    known->may_be_one &= bits_low_mask(bits_length(known->max));
    known->sign_bits = (uint8_t)(32 - bits_length(known->max));
}

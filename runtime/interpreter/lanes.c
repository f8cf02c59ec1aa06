/* Operations across the lanes of a wave. An operand that must be uniform is read from the first active lane,
 * and what an inactive lane holds is unknown. */
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/wave_rules.h"

enum { NO_SOURCE = MAX_WAVE_SIZE };

static unsigned first_lane(Machine *m)
{
    meetings_add(m);
    return m->lane = bits_trailing_zeros(m->frame->exec);
}

static bool is_active(const Machine *m, Uint128 lane)
{
    return lane < MAX_WAVE_SIZE && m->frame->exec >> lane & 1;
}

static void set_lane(Machine *m, const Step *step, unsigned lane, const Scalar *leaves, Doubt doubt)
{
    Scalar *out = machine_place(m, &step->result, lane);
    for (uint32_t i = 0; i < step->result.leaves; i++)
        out[i] = doubt ? scalar_unknown(leaves[i].bits, doubt) : leaves[i];
}

void run_read_lane(Machine *m, const Step *step)
{
    Scalar from = scalar_exact(first_lane(m));
    if (step->operation.code == CALL(amdgcn_readlane))
        from = *machine_operand(m, &step->operands[1], m->lane);
    bool there = is_active(m, from.bits);
    const Scalar *leaves = machine_operand(m, step->operands, there ? (unsigned)from.bits : m->lane);
    EACH_BIT (lane, m->frame->exec)
        set_lane(m, step, lane, leaves, there ? from.doubt : MAX(from.doubt, DOUBT_CHOICE));
}

void run_write_lane(Machine *m, const Step *step)
{
    const Scalar *value = machine_operand(m, &step->operands[0], first_lane(m));
    const Scalar *to = machine_operand(m, &step->operands[1], m->lane);
    Doubt doubt = to->bits < m->wave_size ? to->doubt : MAX(to->doubt, DOUBT_CHOICE);
    uint64_t waiting = m->wave->lanes & ~m->frame->exec;
    if (waiting && (doubt || waiting >> to->bits & 1))
        machine_guess(m, "a writelane may reach a lane that is waiting elsewhere");
    EACH_BIT (lane, m->frame->exec)
        set_lane(m, step, lane, lane == to->bits ? value : machine_operand(m, &step->operands[2], lane),
                 doubt);
}

/* Gives every lane the mask of the votes, of which there is one for each lane. */
static void count_votes(Machine *m, const Step *step, const Scalar *votes)
{
    unsigned width = step->operation.type->bits;
    uint64_t bits = 0, unknown = 0;
    Doubt doubt = DOUBT_NONE;
    first_lane(m);
    EACH_BIT (lane, m->frame->exec) {
        const Scalar *vote = &votes[lane];
        bits |= (uint64_t)vote->bits << lane;
        unknown |= (uint64_t)(vote->doubt != DOUBT_NONE) << lane;
        doubt = MAX(doubt, vote->doubt);
    }
    bits &= bits_low_mask(width);
    Scalar result = doubt == DOUBT_POISON ? scalar_unknown(bits, doubt)
                                          : scalar_partly_known(bits, unknown, doubt, width);
    EACH_BIT (lane, m->frame->exec)
        *machine_place(m, &step->result, lane) = result;
}

void run_ballot(Machine *m, const Step *step)
{
    Scalar votes[MAX_WAVE_SIZE];
    EACH_BIT (lane, m->frame->exec)
        votes[lane] = *machine_operand(m, step->operands, lane);
    count_votes(m, step, votes);
}

/* The predicates of fcmp are numbered from 0 to 15, and those of icmp from 32 to 41. */
void run_compare_mask(Machine *m, const Step *step)
{
    bool has_floats = step->operation.code == CALL(amdgcn_fcmp);
    Uint128 predicate = step->operands[2].constant->bits - (has_floats ? 0 : 32);
    bool is_valid = predicate < (has_floats ? 16 : 10);
    IrValue value = *step->value;
    value.detail = (uint8_t)predicate;
    Step compare = *step;
    compare.value = &value;
    Rule *rule = has_floats ? rule_float_compare : rule_integer_compare;

    Scalar votes[MAX_WAVE_SIZE];
    EACH_BIT (lane, m->frame->exec) {
        const Scalar *in[] = {machine_operand(m, &step->operands[0], lane),
                              machine_operand(m, &step->operands[1], lane)};
        votes[lane] = scalar_unknown(0, DOUBT_POISON);
        if (is_valid)
            rule(m, &compare, in, &votes[lane]);
    }
    count_votes(m, step, votes);
}

/* ---- Shuffles ---- */

/* The lane that a byte address names. On gfx10 and gfx11, each half of a wave64 is on its own. */
static unsigned addressed_lane(const Machine *m, unsigned lane, Uint128 address)
{
    Generation generation = m->interpreter->target->generation;
    unsigned reach = generation == GENERATION_GFX10 || generation == GENERATION_GFX11 ? 32 : 64;
    return lane / reach * reach + (unsigned)(address / 4 % reach);
}

static unsigned quad_source(unsigned lane, unsigned selectors)
{
    return lane / 4 * 4 + (selectors >> 2 * (lane % 4)) % 4;
}

static unsigned swizzle_source(Machine *m, unsigned lane, unsigned pattern)
{
    unsigned low = pattern & 31, middle = pattern >> 5 & 31, high = pattern >> 10 & 31;
    if (pattern >= 0xe000)
        machine_stop(m, ENDING_UNSUPPORTED, "the interpreter lacks the FFT mode of ds.swizzle");
    if (pattern >= 0xc000) /* a rotation, of the bits that `low` leaves free */
        return (lane & (32 | low)) | ((high & 1 ? lane - middle : lane + middle) & (31 ^ low));
    return pattern >= 0x8000 ? quad_source(lane, pattern) : (lane & 32) | (((lane & low) | middle) ^ high);
}

static unsigned dpp_source(Machine *m, unsigned lane, unsigned control)
{
    unsigned row = lane / 16 * 16, column = lane % 16, count = control % 16;
    switch (control) {
    case 0x130: return lane + 1; /* the whole wave shifts or rotates by one */
    case 0x134: return (lane + 1) % 64;
    case 0x138: return lane ? lane - 1 : NO_SOURCE;
    case 0x13c: return (lane + 63) % 64;
    case 0x140: return row + 15 - column;
    case 0x141: return lane / 8 * 8 + 7 - lane % 8;
    case 0x142: return row ? row - 1 : NO_SOURCE; /* broadcasts to the next row, or the upper half */
    case 0x143: return lane >= 32 ? 31 : NO_SOURCE;
    default: break;
    }
    switch (control - count) {
    case 0x100: return column + count < 16 ? lane + count : NO_SOURCE;
    case 0x110: return column >= count ? lane - count : NO_SOURCE;
    case 0x120: return row + (column + 16 - count) % 16;
    case 0x150: return row + count;
    case 0x160: return row + (column ^ count);
    default:
        if (control >= 0x100)
            machine_stop(m, ENDING_UNSUPPORTED, "the interpreter lacks the DPP control %#x", control);
        return quad_source(lane, control);
    }
}

static unsigned immediate(const Step *step, unsigned index)
{
    return (unsigned)step->operands[index].constant->bits;
}

/* Clang spells mov.dpp as update.dpp with poison for the old value, and inlining then marks it noundef. To
 * the letter, every such program is undefined. It is run as the mov.dpp that it was. */
static bool is_move_said_to_be_defined(const Step *step)
{
    return step->promise && step->promise->is_defined && step->value->operands[0]->op == IR_POISON;
}

void run_dpp(Machine *m, const Step *step)
{
    enum { SOURCE, CONTROL, ROWS, BANKS, ZERO_IF_MISSING };
    bool has_old = step->operation.code == CALL(amdgcn_update_dpp); /* it comes before those */
    const Operand *operands = step->operands + (has_old ? 1 : 0);
    first_lane(m);
    EACH_BIT (lane, m->frame->exec) {
        unsigned from = dpp_source(m, lane, (unsigned)operands[CONTROL].constant->bits);
        bool enabled =
            operands[ROWS].constant->bits >> lane / 16 & operands[BANKS].constant->bits >> lane % 16 / 4 & 1;
        if (enabled && is_active(m, from))
            set_lane(m, step, lane, machine_operand(m, &operands[SOURCE], from), DOUBT_NONE);
        else if (enabled && operands[ZERO_IF_MISSING].constant->bits)
            memset(machine_place(m, &step->result, lane), 0, step->result.leaves * sizeof(Scalar));
        else if (is_move_said_to_be_defined(step))
            set_lane(m, step, lane, machine_operand(m, &operands[SOURCE], lane), DOUBT_CHOICE);
        else
            set_lane(m, step, lane, machine_operand(m, step->operands, lane),
                     has_old ? DOUBT_NONE : DOUBT_CHOICE);
    }
}

void run_dpp8(Machine *m, const Step *step)
{
    first_lane(m);
    EACH_BIT (lane, m->frame->exec) {
        unsigned from = lane / 8 * 8 + (immediate(step, 1) >> 3 * (lane % 8)) % 8;
        bool is_there = is_active(m, from);
        const Scalar *leaves = machine_operand(m, step->operands, is_there ? from : lane);
        set_lane(m, step, lane, leaves, is_there ? DOUBT_NONE : DOUBT_CHOICE);
    }
}

/* `select` is the place in this row, or in its neighbour, that the lane reads. */
static void permute_in_row(Machine *m, const Step *step, unsigned lane, bool crosses, Scalar select)
{
    enum { OLD, SOURCE };
    unsigned count = step->operation.operand_count;
    bool fetches_inactive = immediate(step, count - 2), gives_zero_if_inactive = immediate(step, count - 1);
    unsigned from = (lane / 16 * 16 ^ (crosses ? 16 : 0)) + (unsigned)select.bits % 16;
    const Scalar *old = machine_operand(m, &step->operands[OLD], lane);
    if (is_active(m, from))
        set_lane(m, step, lane, machine_operand(m, &step->operands[SOURCE], from), select.doubt);
    else if (select.doubt || fetches_inactive)
        set_lane(m, step, lane, old, MAX(select.doubt, DOUBT_CHOICE));
    else if (gives_zero_if_inactive)
        memset(machine_place(m, &step->result, lane), 0, step->result.leaves * sizeof(Scalar));
    else
        set_lane(m, step, lane, old, DOUBT_NONE);
}

/* Each lane of a row has four bits of two words. */
void run_row_permutation(Machine *m, const Step *step)
{
    enum { LOW_SELECTS = 2 };
    unsigned first = first_lane(m);
    EACH_BIT (lane, m->frame->exec) {
        Scalar select = *machine_operand(m, &step->operands[LOW_SELECTS + lane % 16 / 8], first);
        select.bits >>= 4 * (lane % 8);
        permute_in_row(m, step, lane, step->operation.code == CALL(amdgcn_permlanex16), select);
    }
}

void run_row_permutation_by_lane(Machine *m, const Step *step)
{
    enum { SELECT = 2 };
    first_lane(m);
    EACH_BIT (lane, m->frame->exec)
        permute_in_row(m, step, lane, step->operation.code == CALL(amdgcn_permlanex16_var),
                       *machine_operand(m, &step->operands[SELECT], lane));
}

/* A wave of 32 has no other half, and the result is whatever its register held. */
void run_half_exchange(Machine *m, const Step *step)
{
    first_lane(m);
    EACH_BIT (lane, m->frame->exec) {
        bool is_there = is_active(m, lane ^ 32);
        const Scalar *leaves = machine_operand(m, step->operands, is_there ? lane ^ 32 : lane);
        set_lane(m, step, lane, leaves, is_there ? DOUBT_NONE : DOUBT_CHOICE);
    }
}

void run_shuffle(Machine *m, const Step *step)
{
    first_lane(m);
    EACH_BIT (lane, m->frame->exec) {
        const Scalar *from = machine_operand(m, &step->operands[1], lane);
        bool is_there = is_active(m, from->bits);
        const Scalar *leaves = machine_operand(m, step->operands, is_there ? (unsigned)from->bits : lane);
        set_lane(m, step, lane, leaves, is_there ? from->doubt : MAX(from->doubt, DOUBT_CHOICE));
    }
}

void run_gather_lanes(Machine *m, const Step *step)
{
    bool swizzles = step->operation.code == CALL(amdgcn_ds_swizzle);
    first_lane(m);
    EACH_BIT (lane, m->frame->exec) {
        const Scalar *choice = machine_operand(m, &step->operands[swizzles], lane);
        unsigned from = swizzles ? swizzle_source(m, lane, (uint16_t)choice->bits)
                                 : addressed_lane(m, lane, choice->bits);
        if (is_active(m, from))
            set_lane(m, step, lane, machine_operand(m, &step->operands[!swizzles], from), choice->doubt);
        else
            set_lane(m, step, lane, &(Scalar){0}, DOUBT_CHOICE);
    }
}

/* A lane that nothing is sent to gets zero, and of several senders the highest wins. */
void run_scatter_lanes(Machine *m, const Step *step)
{
    Scalar received[MAX_WAVE_SIZE] = {0};
    Doubt doubt = DOUBT_NONE;
    first_lane(m);
    EACH_BIT (lane, m->frame->exec) {
        const Scalar *address = machine_operand(m, &step->operands[0], lane);
        received[addressed_lane(m, lane, address->bits)] = *machine_operand(m, &step->operands[1], lane);
        doubt = MAX(doubt, address->doubt);
    }
    EACH_BIT (lane, m->frame->exec)
        set_lane(m, step, lane, &received[lane], doubt);
}

/* What is known of each node: its bank, whether it is uniform, and its bits.
 * The facts hold for whatever the hardware computes, poison included: they never lean on nsw and its like. */
#include "isel/dag/dag.h"

static void bank_facts(DagFacts *facts, const DagNode *node)
{
    facts->per_lane = dag_properties[node->op] & DAG_IS_VECTOR;
    for (size_t i = node->count; i--;) {
        facts->divergent |= node->operands[i]->facts.divergent;
        facts->per_lane |= node->operands[i]->facts.per_lane;
    }
    if (dag_is_packed(node->type) && node->op != DAG_FNEG && node->op != DAG_FABS)
        facts->per_lane = true;
    if (node->op == DAG_ICMP) /* s_cmp has only eq and lg for pairs */
        facts->per_lane |= node->source == TYPE_I64 && node->detail > IR_NE;
    if (node->op >= DAG_ADD)
        return;
    switch (node->op) {
    case DAG_READ_FIRST_LANE:
    case DAG_BALLOT: facts->divergent = facts->per_lane = false; break;
    case DAG_COPY_FROM_REG: facts->divergent = facts->per_lane = node->immediate >= REG_VGPR0; break;
    case DAG_ATOMIC: facts->divergent = true; break;
    case DAG_LOAD:
        facts->per_lane |= !dag_is_scalar_load(node);
        facts->divergent |= node->memory.space == SPACE_PRIVATE || node->memory.space == SPACE_FLAT;
        break;
    case DAG_MACHINE: {
        const OperandInfo *result = &instruction_table[node->opcode].operands[0];
        facts->per_lane = result->accepts & ACCEPTS_VGPR || result->data == DATA_MASK;
        facts->divergent = facts->per_lane && (facts->divergent || node->flags & DAG_VARIES);
        break;
    }
    default: break;
    }
}

static void bound(DagFacts *facts, Uint128 max)
{
    facts->max = (uint64_t)MIN(max, facts->max);
}

static void clear_low_bits(DagFacts *facts, unsigned count)
{
    facts->possible &= ~bits_low_mask(count);
}

static void add_sign_bits(DagFacts *facts, int count)
{
    facts->sign_bits = (uint8_t)MAX(count, facts->sign_bits);
}

/* An operand's facts, cut to the width at which the node reads it. */
static DagFacts read_as(const DagNode *operand, unsigned width)
{
    DagFacts facts = operand->facts;
    facts.possible &= bits_low_mask(width);
    facts.max = MIN(facts.max, facts.possible);
    return facts;
}

static void shift_facts(DagFacts *facts, const DagNode *node, DagFacts a)
{
    int width = node->type;
    bool constant = dag_is_constant(node->operands[1]) && dag_right(node) < (unsigned)width;
    int count = constant ? (int)dag_right(node) : 0;
    if (node->op == DAG_SHL) {
        uint64_t most = node->operands[1]->facts.max;
        clear_low_bits(facts, bits_trailing_zeros(a.possible));
        if (most < (unsigned)width)
            bound(facts, (Uint128)a.max << most);
        if (constant) {
            facts->possible &= a.possible << count;
            add_sign_bits(facts, a.sign_bits - count);
        }
    } else if (node->op == DAG_LSHR || a.max <= bits_low_mask((unsigned)width - 1)) {
        bound(facts, a.max >> count);
        if (constant)
            facts->possible &= a.possible >> count;
    } else {
        add_sign_bits(facts, MIN(a.sign_bits + count, width));
    }
}

static void binary_facts(DagFacts *facts, const DagNode *node)
{
    int width = node->type;
    DagFacts a = read_as(node->operands[node->op == DAG_SELECT], node->type);
    DagFacts b = read_as(node->operands[node->count - 1], node->type);
    int common_sign_bits = MIN(a.sign_bits, b.sign_bits);
    switch (node->op) {
    case DAG_ADD:
        bound(facts, (Uint128)a.max + b.max);
        if (!(a.possible & b.possible))
            facts->possible = a.possible | b.possible;
        /* fall through */
    case DAG_SUB:
        clear_low_bits(facts, bits_trailing_zeros(a.possible | b.possible));
        add_sign_bits(facts, common_sign_bits - 1);
        if (node->op == DAG_SUB && dag_is_constant(node->operands[0]) && b.max <= a.max)
            bound(facts, a.max);
        break;
    case DAG_MUL:
        bound(facts, (Uint128)a.max * b.max);
        clear_low_bits(facts, bits_trailing_zeros(a.possible) + bits_trailing_zeros(b.possible));
        add_sign_bits(facts, a.sign_bits + b.sign_bits - width - 1);
        break;
    case DAG_MULHU: bound(facts, (Uint128)a.max * b.max >> width); break;
    case DAG_UDIV:
    case DAG_UREM:
        if (dag_is_constant(node->operands[1]) && b.max)
            bound(facts, node->op == DAG_UDIV ? a.max / b.max : MIN(a.max, b.max - 1));
        break;
    case DAG_AND:
        facts->possible = a.possible & b.possible;
        bound(facts, MIN(a.max, b.max));
        add_sign_bits(facts, common_sign_bits);
        break;
    case DAG_UMIN: bound(facts, MIN(a.max, b.max)); break;
    case DAG_OR:
    case DAG_XOR:
        facts->possible = a.possible | b.possible;
        bound(facts, (Uint128)a.max + b.max);
        add_sign_bits(facts, common_sign_bits);
        break;
    case DAG_SELECT:
    case DAG_UMAX:
    case DAG_SMIN:
    case DAG_SMAX:
        facts->possible = a.possible | b.possible;
        bound(facts, MAX(a.max, b.max));
        add_sign_bits(facts, common_sign_bits);
        break;
    case DAG_SHL:
    case DAG_LSHR:
    case DAG_ASHR: shift_facts(facts, node, a); break;
    default: break;
    }
}

static void pair_facts(DagFacts *facts, const DagNode *low, const DagNode *high)
{
    DagFacts a = read_as(low, 32), b = read_as(high, 32);
    facts->possible = a.possible | b.possible << 32;
    facts->max = a.max | b.max << 32;
    bool extends = dag_is_by_constant(high, DAG_ASHR) && dag_right(high) == 31 && high->operands[0] == low;
    add_sign_bits(facts, extends ? 32 + a.sign_bits : b.sign_bits);
}

/* The facts of `width` bits of a value of `whole` bits, from bit `start`. */
static inline void slice_facts(DagFacts *facts, const DagNode *value, unsigned whole, unsigned start,
                               unsigned width)
{
    if (whole > 64)
        return;
    facts->possible &= value->facts.possible >> start;
    bound(facts, value->facts.max >> start);
    add_sign_bits(facts, MIN(value->facts.sign_bits - (int)(whole - start - width), (int)width));
}

DagFacts dag_constant_facts(DagType type, uint64_t value)
{
    uint64_t magnitude = MIN(value, ~value & bits_low_mask(type));
    return (DagFacts){.max = value, .possible = value, .sign_bits = (uint8_t)(type - bits_length(magnitude))};
}

static void bit_facts(DagFacts *facts, const DagNode *node)
{
    const DagNode *first = node->count ? node->operands[0] : node;
    unsigned width = node->type;
    switch (node->op) {
    case DAG_CONSTANT: *facts = dag_constant_facts(node->type, node->immediate); break;
    case DAG_LOAD:
        if (node->memory.size < 4)
            bound(facts, bits_low_mask(8 * node->memory.size));
        break;
    case DAG_PAIR: pair_facts(facts, first, node->operands[1]); break;
    case DAG_PART:
        slice_facts(facts, first, dag_bits(first->type), 32 * (unsigned)node->immediate, 32);
        break;
    case DAG_TRUNC: slice_facts(facts, first, node->source, 0, width); break;
    case DAG_READ_FIRST_LANE:
    case DAG_TO_VGPR:
    case DAG_FREEZE: slice_facts(facts, first, width, 0, width); break;
    case DAG_ZEXT:
        facts->possible = read_as(first, node->source).possible;
        facts->max = read_as(first, node->source).max;
        break;
    case DAG_SEXT:
        clear_low_bits(facts, MIN(bits_trailing_zeros(first->facts.possible), node->source));
        add_sign_bits(facts, (int)(first->facts.sign_bits + width - node->source));
        break;
    case DAG_CTLZ:
    case DAG_CTTZ:
    case DAG_CTPOP: bound(facts, node->source); break;
    case DAG_MAD_U64:
        bound(facts, (Uint128)read_as(first, 32).max * read_as(node->operands[1], 32).max +
                         node->operands[2]->facts.max);
        break;
    default: break;
    }
}

void dag_facts(const DagNode *node, DagFacts *result)
{
    DagFacts facts = dag_unknown_facts(node->type, false, false);
    if (dag_is_integer(node->type) && node->type <= TYPE_I64) {
        if ((node->op >= DAG_ADD && node->op <= DAG_SSUB_SAT) || node->op == DAG_SELECT)
            binary_facts(&facts, node);
        else
            bit_facts(&facts, node);
        facts.max = MIN(facts.max, facts.possible);
        unsigned length = bits_length(facts.max);
        facts.possible &= bits_low_mask(length);
        add_sign_bits(&facts, (int)(node->type - length));
    }
    bank_facts(&facts, node);
    *result = facts;
}

void dag_update_facts(DagNode *node)
{
    DagFacts old = node->facts, *facts = &node->facts;
    dag_facts(node, facts);
    node->facts_changed |= facts->max != old.max || facts->possible != old.possible ||
                           facts->sign_bits != old.sign_bits || facts->per_lane != old.per_lane ||
                           facts->divergent != old.divergent;
}

/* What is known of each node: its bank, whether it is uniform, and its bits.
 * The facts hold for whatever the hardware computes, poison included: they never lean on nsw and its like. */
#include "isel/dag/dag.h"

static bool needs_vector_unit(const DagNode *node)
{
    switch (node->op) {
    case DAG_LOAD: return !dag_is_scalar_load(node);
    case DAG_ICMP:
        return node->source == TYPE_I64 && node->detail > IR_NE; /* s_cmp has only eq and lg for pairs */
    default:
        return dag_properties[node->op] & DAG_IS_VECTOR ||
               (dag_is_packed(node->type) && node->op != DAG_FNEG && node->op != DAG_FABS);
    }
}

static DagFacts bank_facts(const DagNode *node)
{
    bool divergent = false, per_lane = needs_vector_unit(node);
    for (unsigned i = 0; i < node->count; i++) {
        divergent |= node->operands[i]->facts.divergent;
        per_lane |= node->operands[i]->facts.per_lane;
    }
    switch (node->op) {
    case DAG_READ_FIRST_LANE:
    case DAG_BALLOT: divergent = per_lane = false; break;
    case DAG_COPY_FROM_REG: divergent = per_lane = node->immediate >= REG_VGPR0; break;
    case DAG_ATOMIC: divergent = true; break;
    case DAG_LOAD:
        divergent |= node->memory.space == SPACE_PRIVATE || node->memory.space == SPACE_FLAT;
        break;
    case DAG_MACHINE: {
        const OperandInfo *result = &instruction_table[node->opcode].operands[0];
        per_lane = result->accepts & ACCEPTS_VGPR || result->data == DATA_MASK;
        divergent = per_lane && (divergent || node->flags & DAG_VARIES);
        break;
    }
    default: break;
    }
    return dag_unknown_facts(node->type, divergent, per_lane);
}

static void bound(DagFacts *facts, Uint128 max)
{
    if (max < facts->max)
        facts->max = (uint64_t)max;
}

static void clear_low_bits(DagFacts *facts, unsigned count)
{
    facts->possible &= ~bits_low_mask(count);
}

static void add_sign_bits(DagFacts *facts, int count)
{
    if (count > facts->sign_bits)
        facts->sign_bits = (uint8_t)count;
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
    unsigned a_zeros = bits_trailing_zeros(a.possible), b_zeros = bits_trailing_zeros(b.possible);
    int common_sign_bits = MIN(a.sign_bits, b.sign_bits);
    switch (node->op) {
    case DAG_ADD:
        bound(facts, (Uint128)a.max + b.max);
        if (!(a.possible & b.possible))
            facts->possible = a.possible | b.possible;
        /* fall through */
    case DAG_SUB:
        clear_low_bits(facts, MIN(a_zeros, b_zeros));
        add_sign_bits(facts, common_sign_bits - 1);
        if (node->op == DAG_SUB && dag_is_constant(node->operands[0]) && b.max <= a.max)
            bound(facts, a.max);
        break;
    case DAG_MUL:
        bound(facts, (Uint128)a.max * b.max);
        clear_low_bits(facts, a_zeros + b_zeros);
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
static void slice_facts(DagFacts *facts, const DagNode *value, unsigned whole, unsigned start, unsigned width)
{
    if (whole > 64)
        return;
    facts->possible &= value->facts.possible >> start;
    bound(facts, value->facts.max >> start);
    add_sign_bits(facts, MIN(value->facts.sign_bits - (int)(whole - start - width), (int)width));
}

static void bit_facts(DagFacts *facts, const DagNode *node)
{
    const DagNode *first = node->count ? node->operands[0] : node;
    unsigned width = node->type;
    switch (node->op) {
    case DAG_CONSTANT:
        facts->max = facts->possible = node->immediate;
        add_sign_bits(facts, (int)(width - bits_length(~node->immediate & bits_low_mask(width))));
        break;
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
    default:
        if (node->count >= 2)
            binary_facts(facts, node);
    }
}

void dag_facts(const DagNode *node, DagFacts *facts)
{
    *facts = bank_facts(node);
    if (!dag_is_integer(node->type) || node->type > TYPE_I64)
        return;
    bit_facts(facts, node);
    facts->max = MIN(facts->max, facts->possible);
    unsigned length = bits_length(facts->max);
    facts->possible &= bits_low_mask(length);
    add_sign_bits(facts, (int)(node->type - length));
}

void dag_update_facts(DagNode *node)
{
    DagFacts old = node->facts, *facts = &node->facts;
    dag_facts(node, facts);
    node->facts_changed |= facts->max != old.max || facts->possible != old.possible ||
                           facts->sign_bits != old.sign_bits || facts->per_lane != old.per_lane ||
                           facts->divergent != old.divergent;
}

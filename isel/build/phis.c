/* Phis. A phi stands at the start of a block, and takes the operand that belongs to the block which control
 * came from. Each of those blocks exports its operand, and the phi gets a new register for each register
 * part. Once all blocks are selected, a machine PHI joins them.
 *
 * The phi's register needs a bank when its block is built. An operand that comes round a loop does not exist
 * yet by then, so the bank is chosen without it, and that operand is later made to fit. */
#include "isel/build/live_outs.h"

/* Lanes come to such a block at different times, so only a VGPR can gather their values. */
static bool gathers_lanes(const Builder *b, const IrValue *phi)
{
    return b->uniformity.routes[phi->block->id].waited_for;
}

/* A boolean stays an i1, except in a VGPR that gathers lanes, where it is 0 or 1. */
static DagType part_type(const Builder *b, const IrValue *phi, const IrType *member)
{
    return build_is_boolean(member) && !gathers_lanes(b, phi) ? TYPE_I1 : TYPE_I32;
}

static bool is_at_loop_header(const Builder *b, const IrValue *phi)
{
    const IrLoop *loop = b->layout.loop[phi->block->id];
    return loop && loop->header == phi->block->id;
}

static bool comes_round_loop(const IrValue *phi, uint32_t operand)
{
    return phi->blocks[operand]->id >= phi->block->id;
}

static bool needs_vector_bank(const Builder *b, const IrValue *phi, const IrType *member, uint32_t part)
{
    if (gathers_lanes(b, phi))
        return true;
    /* Most float arithmetic ends in VGPRs, so that is where a loop's float is likely to come from. */
    bool is_float = ir_type_is_float(ir_type_scalar(member));
    if (is_at_loop_header(b, phi) && (b->uniformity.divergent[phi->id] || is_float))
        return true;
    for (uint32_t i = 0; i < phi->operand_count; i++)
        if (!comes_round_loop(phi, i) && b->values[phi->id].inputs[i][part]->in_vector_bank)
            return true;
    return false;
}

/* What holds for every operand holds for the phi. */
static KnownBits known_bits(const Builder *b, const IrValue *phi, DagType type, uint32_t part)
{
    if (is_at_loop_header(b, phi)) {
        KnownBits known = dag_unknown_bits(type);
        if (phi->type == b->plan->module->i32 || phi->type == b->plan->module->i64)
            build_bound_counter(phi, part, &known);
        return known;
    }
    KnownBits known = {.max = 0, .may_be_one = 0, .sign_bits = (uint8_t)dag_bits(type)};
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        const KnownBits *input = &b->values[phi->id].inputs[i][part]->known;
        known.max = MAX(known.max, input->max);
        known.may_be_one |= input->may_be_one;
        known.sign_bits = MIN(known.sign_bits, input->sign_bits);
    }
    return known;
}

static Operand new_register(const Builder *b, DagType type, bool in_vector_bank)
{
    if (type == TYPE_I1) /* a lane mask or a scalar boolean, which are both kept in SGPRs */
        return mir_new_register(b->machine, BANK_SGPR, b->machine->target->mask_width);
    return mir_new_register(b->machine, in_vector_bank ? BANK_VGPR : BANK_SGPR, 1);
}

static LiveOut *phi_part(Builder *b, const IrValue *phi, const IrType *member, uint32_t part)
{
    DagType type = part_type(b, phi, member);
    KnownBits known = known_bits(b, phi, type, part);
    if (is_at_loop_header(b, phi) && known.max == 0) /* such as the high word of a small counter */
        return build_live_out_of(b, dag_constant(b->dag, type, 0), type);

    bool in_vector_bank = needs_vector_bank(b, phi, member, part);
    Operand reg = new_register(b, type, in_vector_bank);
    LiveOut *live_out = build_new_live_out(b, reg, type, b->uniformity.divergent[phi->id]);
    live_out->known = known;
    live_out->in_vector_bank = in_vector_bank;
    return live_out;
}

DagNode **build_phi(Builder *b, const IrValue *phi)
{
    PartTypes types = build_part_types(b, phi->type);
    LiveOut **own = ARENA_UNCLEARED(b->machine->arena, LiveOut *, types.count);
    ARRAY_EACH (i, types)
        own[i] = phi_part(b, phi, types.items[i], i);
    b->values[phi->id].inputs[phi->operand_count] = own;
    return build_read_live_outs(b, phi->type, own);
}

static LiveOut *export_input_part(Builder *b, PhiUse use, DagType type, uint32_t index, DagNode *part)
{
    Dag *dag = b->dag;
    const IrValue *phi = use.phi;
    DagNode *node = dag_resize(dag, DAG_TRUNC, type, TYPE_I32, part);
    /* What an undefined register holds is neither a scalar boolean nor the same in all lanes. */
    if (node->op == DAG_UNDEF && (type == TYPE_I1 || !b->uniformity.divergent[phi->id]))
        node = INT(type, 0);
    if (comes_round_loop(phi, use.operand) && !dag_is_constant(node)) {
        const LiveOut *own = b->values[phi->id].inputs[phi->operand_count][index];
        if (!own->in_vector_bank)
            node = dag_read_first_lane(
                dag, type, node,
                "The loop keeps this uniform value in an SGPR, but it was computed in a VGPR.");
    }
    return build_live_out_of(b, node, type);
}

void build_phi_input(Builder *b, PhiUse use)
{
    const IrValue *phi = use.phi;
    PartTypes types = build_part_types(b, phi->type);
    DagNode **parts = build_to_parts(b, phi->type, build_elements(b, phi->operands[use.operand]));
    LiveOut **live_outs = ARENA_UNCLEARED(b->machine->arena, LiveOut *, types.count);
    ARRAY_EACH (i, types)
        live_outs[i] = export_input_part(b, use, part_type(b, phi, types.items[i]), i, parts[i]);
    b->values[phi->id].inputs[use.operand] = live_outs;
}

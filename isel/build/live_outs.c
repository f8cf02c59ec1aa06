/* Values that cross blocks. A DAG covers one block, so no node can point at a node of another.
 *
 * A value that a later block uses is *live out* of its own. Its block *exports* it, with a COPY_TO_LIVE_OUT
 * for each register part. The later block *imports* it, with a COPY_FROM_LIVE_OUT for each. Both point at one
 * LiveOut:
 *
 *     entry:  %n = add i32 %a, 1        t2 = add t0, 1
 *                                       CopyToReg t2       ->  LiveOut {register, bank, known bits}
 *     next:   %m = mul i32 %n, %n       t0 = CopyFromReg   <-  the same LiveOut
 *                                       t1 = mul t0, t0
 *
 * Each block is selected before the next one is built, and selection fills the LiveOut in. So the later block
 * knows as much of the value as its own block did, and neither copy becomes an instruction.
 *
 * Where values of several blocks meet, see phis.c. */
#include "isel/build/live_outs.h"

LiveOut *build_new_live_out(const Builder *b, Operand operand, DagType type, bool divergent)
{
    bool in_vgpr = operand_is_register(&operand) && mir_bank(b->machine, &operand) == BANK_VGPR;
    LiveOut *live_out = ARENA_NEW(b->machine->arena, LiveOut);
    *live_out = (LiveOut){.operand = operand,
                          .type = type,
                          .known = dag_unknown_bits(type),
                          .divergent = divergent,
                          .in_vector_bank = in_vgpr};
    return live_out;
}

/* ---- Exports ---- */

LiveOut *build_live_out_of(Builder *b, DagNode *node, DagType type)
{
    if (node->op == DAG_COPY_FROM_LIVE_OUT) /* it only passes through this block */
        return node->live_out;
    /* Nothing else uses a node's `replacement` while the DAG is built, so it remembers the node's export. */
    if (node->replacement)
        return node->replacement->live_out;

    /* A constant needs no register, and neither does an undefined value. */
    if (dag_is_constant(node)) {
        LiveOut *constant = build_new_live_out(b, operand_immediate((int64_t)node->immediate), type, false);
        constant->known = node->known;
        return constant;
    }
    LiveOut *live_out = build_new_live_out(b, (Operand){.kind = OPERAND_NONE}, type, false);
    if (node->op == DAG_UNDEF)
        return live_out;

    DagNode shape;
    dag_shape(&shape, DAG_COPY_TO_LIVE_OUT, TYPE_NONE, &node, 1);
    shape.live_out = live_out;
    node->replacement = dag_add(b->dag, &shape);
    return live_out;
}

/* A boolean crosses as an i1, so that it can stay a lane mask and need no VGPR. */
static LiveOut *export_part(Builder *b, DagNode *part, const IrType *member)
{
    if (!build_is_boolean(member))
        return build_live_out_of(b, part, TYPE_I32);
    DagNode *boolean = dag_resize(b->dag, DAG_TRUNC, TYPE_I1, TYPE_I32, part);
    return build_live_out_of(b, boolean, TYPE_I1);
}

/* If lanes leave a loop on different trips, each must keep the value of its own last trip, even if the value
 * is uniform on every trip. An SGPR would be overwritten. A VGPR is not, because a lane that has left is
 * inactive. */
static LiveOut *export_part_from_loop(Builder *b, DagNode *part)
{
    Dag *dag = b->dag;
    if (!planted(b->context, PLANT_TEMPORAL))
        part = OP32(TO_VGPR, part);
    return build_live_out_of(b, part, TYPE_I32);
}

void build_export(Builder *b, const IrValue *value)
{
    ValueState *state = &b->values[value->id];
    if (state->used_elsewhere)
        state->remat = build_plan_remat(b, value);
    bool is_read_elsewhere = state->used_elsewhere && !state->remat;
    if (!is_read_elsewhere && !state->outlives_loop)
        return;

    PartTypes types = build_part_types(b, value->type);
    DagNode **parts = build_to_parts(b, value->type, state->elements);
    if (is_read_elsewhere)
        state->live_outs = ARENA_UNCLEARED(b->machine->arena, LiveOut *, types.count);
    if (state->outlives_loop)
        state->lane_live_outs = ARENA_UNCLEARED(b->machine->arena, LiveOut *, types.count);
    ARRAY_EACH (i, types) {
        if (is_read_elsewhere)
            state->live_outs[i] = export_part(b, parts[i], types.items[i]);
        if (state->outlives_loop)
            state->lane_live_outs[i] = export_part_from_loop(b, parts[i]);
    }
}

/* ---- Imports ---- */

DagNode **build_read_live_outs(Builder *b, const IrType *type, LiveOut *const *live_outs)
{
    uint32_t count = build_part_types(b, type).count;
    DagNode **parts = build_nodes(b, count);
    for (uint32_t i = 0; i < count; i++) {
        DagNode *copy = dag_from_live_out(b->dag, live_outs[i]);
        parts[i] = dag_resize(b->dag, DAG_ANYEXT, TYPE_I32, live_outs[i]->type, copy);
    }
    return build_from_parts(b, type, parts);
}

/* After the loop the lanes hold the values of different trips, so the value is divergent there. */
static DagNode **import_from_loop(Builder *b, const IrType *type, LiveOut *const *live_outs)
{
    uint32_t count = build_part_types(b, type).count;
    for (uint32_t i = 0; i < count; i++)
        if (live_outs[i]->in_vector_bank)
            live_outs[i]->divergent = true;
    return build_read_live_outs(b, type, live_outs);
}

DagNode **build_import(Builder *b, const IrValue *value)
{
    const ValueState *state = &b->values[value->id];
    if (ir_outlives_loop(&b->uniformity, value, b->block))
        return import_from_loop(b, value->type, state->lane_live_outs);
    if (state->remat)
        return build_single(b, build_rematerialize(b->dag, state->remat));
    return build_read_live_outs(b, value->type, state->live_outs);
}

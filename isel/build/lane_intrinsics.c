/* Intrinsics about which lanes run. Lane routing changes exec for them (isel/lane_modes.c), so little is left
 * for the DAG. */
#include "isel/build/live_outs.h"
#include "isel/build/shader_intrinsics.h"
#include "isel/lane_modes.h"

/* One of routing's masks, as a boolean. */
static DagNode *read_mask(Builder *b, Operand mask)
{
    LiveOut *live_out = build_new_live_out(b, mask, TYPE_I1, true);
    live_out->in_vector_bank = true;
    return dag_from_live_out(b->dag, live_out);
}

/* Where there are no helper lanes, every active lane is live. */
DagNode **build_is_live(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    if (!b->modes || b->modes->live_here.kind == OPERAND_NONE)
        return build_single(b, INT(TYPE_I1, 1));
    return build_single(b, read_mask(b, b->modes->live_here));
}

/* The routing block that follows finds the condition among the call's live-out values. */
DagNode **build_kill(Builder *b, const IrValue *call)
{
    LiveOut **condition = ARENA_NEW(b->machine->arena, LiveOut *);
    *condition = build_live_out_of(b, build_operand(b, call, 0), TYPE_I1);
    b->values[call->id].live_outs = condition;
    return NULL;
}

DagNode **build_quad_vote(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagNode *vote = build_operand(b, call, 0);
    if (!vote->divergent)
        return build_single(b, vote);
    DagNode shape = {.op = DAG_MACHINE,
                     .opcode = target_mask_opcode(dag->target, M_s_wqm_b32),
                     .type = TYPE_I1,
                     .flags = DAG_VARIES,
                     DAG_OPERANDS(OP(BALLOT, dag->target->wave_size, vote))};
    return build_single(b, dag_add(dag, &shape));
}

/* wqm, strict.wwm and their like give their operand. It may lie in a register of whole-wave mode, so the copy
 * is a real move, which nothing will fold or coalesce. */
DagNode **build_mode_copy(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagNode **elements = build_elements(b, call->operands[0]);
    if (!b->modes || !b->modes->plan.modes || call->intrinsic == IR_amdgcn_softwqm)
        return elements;
    DagNode **parts = build_to_parts(b, call->type, elements);
    uint32_t count = build_part_types(b, call->type).count;
    for (uint32_t i = 0; i < count; i++)
        if (parts[i]->in_vector_bank || call->detail == LOWER_COPY_TO_VGPR)
            parts[i] = MACHINE(M_v_mov_b32, TYPE_I32, parts[i]);
    return build_from_parts(b, call->type, parts);
}

/* Outside a slice of whole-wave mode, nothing looks at the inactive lanes. */
DagNode **build_set_inactive(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagNode **active = build_elements(b, call->operands[0]);
    if (!b->modes || b->modes->saved_exec.kind == OPERAND_NONE)
        return active;
    DagNode *is_active = read_mask(b, b->modes->saved_exec);
    DagNode **parts = build_to_parts(b, call->type, active);
    DagNode **others = build_to_parts(b, call->type, build_elements(b, call->operands[1]));
    uint32_t count = build_part_types(b, call->type).count;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = SELECT(TYPE_I32, is_active, parts[i], others[i]);
    return build_from_parts(b, call->type, parts);
}

DagNode **build_nothing(Builder *b, const IrValue *call)
{
    (void)b;
    (void)call;
    return NULL;
}

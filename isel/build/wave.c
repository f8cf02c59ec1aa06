/* Intrinsics that concern the whole wave: traps, lane masks, and operations that move values between lanes.
 */
#include "isel/build/intrinsics.h"
#include "target/legality.h"

enum { TRAP_HANDLER_ID = 2, DEBUG_TRAP_ID = 3 }; /* by which HSA's trap handler knows the two intrinsics */

/* An instruction whose result differs between lanes even if its sources do not. */
static DagNode *varying(Dag *dag, DagNode shape)
{
    shape.op = DAG_MACHINE;
    shape.type = TYPE_I32;
    shape.flags |= DAG_VARIES;
    return dag_add(dag, &shape);
}

/* ---- The wave itself ---- */

DagNode **build_trap(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    MACHINE(M_s_trap, TYPE_NONE, WORD(TRAP_HANDLER_ID));
    return NULL;
}

/* Only HSA installs a trap handler. As with no debugger attached, the wave elsewhere just goes on. */
DagNode **build_debug_trap(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    if (dag->target->system == SYSTEM_HSA)
        MACHINE(M_s_trap, TYPE_NONE, WORD(DEBUG_TRAP_ID));
    return NULL;
}

DagNode **build_wave_size(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    return build_single(b, WORD(dag->target->wave_size));
}

DagNode **build_kernarg_segment(Builder *b, const IrValue *call)
{
    (void)call;
    return build_single(b, build_kernel_argument_pointer(b));
}

/* ---- Masks of lanes ---- */

DagNode **build_ballot(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagType mask_type = dag->target->wave_size;
    DagNode *mask = OP(BALLOT, mask_type, build_operand(b, call, 0));
    return build_single(b, dag_resize(dag, DAG_ZEXT, build_type(call->type), mask_type, mask));
}

/* Adds to `count` the bits of `mask` that stand for lanes from 32 up to this one. A wave of 32 has none. */
static DagNode *count_high_lanes(Dag *dag, DagNode *mask, DagNode *count)
{
    if (dag->target->wave_size == 32)
        return count;
    return varying(dag, (DagNode){.opcode = M_v_mbcnt_hi_u32_b32, DAG_OPERANDS(mask, count)});
}

DagNode **build_count_high_lanes(Builder *b, const IrValue *call)
{
    DagNode *mask = build_operand(b, call, 0);
    DagNode *count = build_operand(b, call, 1);
    return build_single(b, count_high_lanes(b->dag, mask, count));
}

static DagNode *lane_number(Dag *dag)
{
    DagNode *all_lanes = WORD(-1);
    DagNode *low = varying(dag, (DagNode){.opcode = M_v_mbcnt_lo_u32_b32, DAG_OPERANDS(all_lanes, WORD(0))});
    return count_high_lanes(dag, all_lanes, low);
}

/* ---- Moves between lanes. Most take any type, and so work on one register part after another. ---- */

DagNode **build_swizzle(Builder *b, const IrValue *call)
{
    DagNode *value = build_operand(b, call, 0);
    uint64_t pattern = build_operand(b, call, 1)->immediate;
    if (pattern > UINT16_MAX)
        BUILD_REFUSE(b, "a swizzle pattern has 16 bits");
    DagNode shape = {.opcode = M_ds_swizzle_b32, .immediate = pattern, DAG_OPERANDS(value)};
    return build_single(b, varying(b->dag, shape));
}

static DagNode **argument_parts(Builder *b, const IrValue *call, unsigned index)
{
    return build_to_parts(b, call->type, build_elements(b, call->operands[index]));
}

DagNode **build_read_first_lane(Builder *b, const IrValue *call)
{
    const char *reason = "The source asks for the first active lane's value.";
    if (call->detail) /* see lower/waterfall.c */
        reason = "A waterfall loop: this operand must be scalar but lanes disagree, so each trip serves the "
                 "lanes that have the first one's value.";
    DagNode **parts = argument_parts(b, call, 0);
    uint32_t count = build_part_types(b, call->type).count;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = dag_read_first_lane(b->dag, TYPE_I32, parts[i], reason);
    return build_from_parts(b, call->type, parts);
}

DagNode **build_read_lane(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagNode **parts = argument_parts(b, call, 0);
    DagNode *lane = build_operand(b, call, 1);
    uint32_t count = build_part_types(b, call->type).count;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = MACHINE(M_v_readlane_b32, TYPE_I32, parts[i], lane);
    return build_from_parts(b, call->type, parts);
}

/* v_writelane ignores exec, so it would destroy whatever an inactive lane keeps in that register. */
static bool can_use_writelane(const Builder *b, const DagNode *lane)
{
    bool others_may_wait = !convention_is_entry(b->function->convention) ||
                           b->uniformity.routes[b->block->id].next_waited != IR_NO_BLOCK;
    bool fits_bus = dag_is_constant(lane) || target_bus_limit(b->dag->target, M_v_writelane_b32) > 1;
    return !others_may_wait && fits_bus;
}

static DagNode *write_lane(Builder *b, DagNode *value, DagNode *lane, DagNode *old)
{
    static const char reason[] = "writelane takes its value and its lane from the first active lane.";
    Dag *dag = b->dag;
    if (can_use_writelane(b, lane))
        return varying(dag, (DagNode){.opcode = M_v_writelane_b32, DAG_OPERANDS(value, lane, old)});
    lane = dag_read_first_lane(dag, TYPE_I32, lane, reason);
    lane = OP32(AND, lane, WORD(dag->target->wave_size - 1));
    DagNode *is_chosen = ICMP(IR_EQ, TYPE_I32, lane_number(dag), lane);
    return SELECT(TYPE_I32, is_chosen, dag_read_first_lane(dag, TYPE_I32, value, reason), old);
}

DagNode **build_write_lane(Builder *b, const IrValue *call)
{
    DagNode **parts = argument_parts(b, call, 0);
    DagNode **old = argument_parts(b, call, 2);
    DagNode *lane = build_operand(b, call, 1);
    uint32_t count = build_part_types(b, call->type).count;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = write_lane(b, parts[i], lane, old[i]);
    return build_from_parts(b, call->type, parts);
}

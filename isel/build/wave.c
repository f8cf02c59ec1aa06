/* Intrinsics that concern the whole wave: its inputs, barriers, cross-lane operations and matrices. */
#include "isel/build/builder.h"
#include "target/legality.h"

static DagNode *varying(Dag *dag, DagNode shape)
{
    shape.op = DAG_MACHINE;
    shape.type = shape.type ? shape.type : TYPE_I32;
    shape.flags |= DAG_VARIES;
    return dag_add(dag, &shape);
}

static DagNode *lane_number(Dag *dag)
{
    DagNode *low = varying(dag, (DagNode){.opcode = M_v_mbcnt_lo_u32_b32, DAG_OPERANDS(WORD(-1), WORD(0))});
    return dag->target->wave_size == 32
               ? low
               : varying(dag, (DagNode){.opcode = M_v_mbcnt_hi_u32_b32, DAG_OPERANDS(WORD(-1), low)});
}

/* v_writelane ignores exec. An inactive lane may keep something else in that register, in which case the lane
 * is chosen by a compare. */
static DagNode *write_lane(Builder *b, DagNode *value, DagNode *lane, DagNode *old)
{
    Dag *dag = b->dag;
    if (convention_is_entry(b->function->convention) &&
        b->uniformity.routes[b->block->id].next_waited == IR_NO_BLOCK &&
        (dag_is_constant(lane) || target_bus_limit(dag->target, M_v_writelane_b32) > 1))
        return varying(dag, (DagNode){.opcode = M_v_writelane_b32, DAG_OPERANDS(value, lane, old)});
    static const char reason[] = "writelane takes its value and its lane from the first active lane.";
    lane = OP32(AND, dag_read_first_lane(dag, TYPE_I32, lane, reason), WORD(dag->target->wave_size - 1));
    return SELECT(TYPE_I32, ICMP(IR_EQ, TYPE_I32, lane_number(dag), lane),
                  dag_read_first_lane(dag, TYPE_I32, value, reason), old);
}

static DagNode *move_across_lanes(Builder *b, const IrValue *call, DagNode *old, DagNode *source)
{
    Uint128 pattern = call->operands[2]->bits, rows = call->operands[3]->bits,
            banks = call->operands[4]->bits;
    Operand vgpr = operand_physical(REG_VGPR0, 1);
    Instruction sample = {M_v_mov_b32, ENCODING_DPP16, 2,
                          .control = (uint32_t)(pattern | banks << 16 | rows << 20),
                          .operands = (Operand[]){vgpr, vgpr}};
    if (pattern >> 16 || (rows | banks) >> 4 || target_why_illegal(b->dag->target, &sample))
        BUILD_REFUSE(b, "%s has no such DPP control or mask", b->dag->target->processor->name);
    return varying(b->dag,
                   (DagNode){.opcode = M_v_mov_b32,
                             .detail = ENCODING_DPP16,
                             .machine = {call->operands[5]->bits ? MODIFIER_BOUND_CTRL : 0, sample.control},
                             DAG_OPERANDS(source, old)});
}

/* Those that take any type, and so work word by word. */
static DagNode **build_wordwise(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    PartTypes types = build_part_types(b, call->type);
    DagNode **words = build_to_parts(b, call->type, build_elements(b, call->operands[0])), **others = NULL;
    if (call->intrinsic == IR_amdgcn_writelane || call->intrinsic == IR_amdgcn_update_dpp)
        others = build_to_parts(
            b, call->type, build_elements(b, call->operands[call->intrinsic == IR_amdgcn_writelane ? 2 : 1]));
    ARRAY_EACH (i, types) {
        if (call->intrinsic == IR_amdgcn_readfirstlane)
            words[i] = dag_read_first_lane(
                dag, TYPE_I32, words[i],
                call->detail ? "A waterfall loop: this operand must be scalar but lanes disagree, so each "
                               "trip serves the lanes that have the first one's value."
                             : "The source asks for the first active lane's value.");
        else if (!others)
            words[i] = MACHINE(M_v_readlane_b32, TYPE_I32, words[i], build_operand(b, call, 1));
        else if (call->intrinsic == IR_amdgcn_writelane)
            words[i] = write_lane(b, words[i], build_operand(b, call, 1), others[i]);
        else
            words[i] = move_across_lanes(b, call, words[i], others[i]);
    }
    return build_from_parts(b, call->type, words);
}

static DagNode **build_matrix_product(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    Opcode opcode = M_v_wmma_f32_16x16x16_f16 + (call->intrinsic - IR_amdgcn_wmma_f32_16x16x16_f16);
    DagNode *tiles[3];
    DagNode shape = {.opcode = opcode, .operands = tiles};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const IrValue *operand = call->operands[i];
        if (operand->type->kind == IR_TYPE_VECTOR) {
            shape.type = dag_words_type(operand->type->bits / 32);
            tiles[shape.count++] =
                dag_from_words(dag, shape.type, build_to_parts(b, operand->type, build_elements(b, operand)));
        } else if (operand->bits && shape.count < 2) {
            shape.flags |= shape.count ? DAG_SIGNED_B : DAG_SIGNED_A;
        } else if (operand->bits && instruction_table[opcode].effects & CLAMPS) {
            shape.machine.modifiers = MODIFIER_CLAMP;
        } else if (operand->bits) {
            shape.flags |= DAG_HIGH_C;
        }
    }
    if (!target_has_opcode(dag->target, opcode))
        BUILD_REFUSE(b, "%s has no WMMA instructions", dag->target->processor->name);
    if (dag_word_count(shape.type) * dag->target->wave_size != 16 * 16)
        BUILD_REFUSE(b, "this matrix type is for another wave size than %u", dag->target->wave_size);
    DagNode *product = varying(dag, shape), *words[8];
    for (unsigned i = 0; i < dag_word_count(shape.type); i++)
        words[i] = dag_word(dag, shape.type, product, i);
    return build_from_parts(b, call->type, words);
}

LiveOut *build_live_lanes(const Builder *b, Operand mask)
{
    LiveOut *live_out = build_new_live_out(b, mask, TYPE_I1, true);
    live_out->in_vector_bank = true;
    return live_out;
}

static DagNode *build_wave_scalar(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagNode *a = call->operand_count ? build_operand(b, call, 0) : NULL;
    DagNode *second = call->operand_count > 1 ? build_operand(b, call, 1) : NULL;
    DagType mask = dag->target->wave_size;
    switch (call->intrinsic) {
    case IR_trap: return MACHINE(M_s_trap, TYPE_NONE, WORD(2));
    case IR_amdgcn_s_barrier:
    case IR_amdgcn_wave_barrier: {
        bool waits = call->intrinsic == IR_amdgcn_s_barrier && !build_is_one_wave(b);
        return dag_add(dag, &(DagNode){.op = DAG_MACHINE, .opcode = waits ? M_s_barrier : M_WAVE_BARRIER});
    }
    case IR_amdgcn_ps_live: return b->live_lanes ? dag_from_live_out(dag, b->live_lanes) : INT(TYPE_I1, 1);
    case IR_amdgcn_wavefrontsize: return WORD(dag->target->wave_size);
    case IR_amdgcn_kernarg_segment_ptr: return build_kernel_argument_pointer(b);
    case IR_amdgcn_mbcnt_lo:
        return varying(dag, (DagNode){.opcode = M_v_mbcnt_lo_u32_b32, DAG_OPERANDS(a, second)});
    case IR_amdgcn_mbcnt_hi:
        return mask == 32 ? second
                          : varying(dag, (DagNode){.opcode = M_v_mbcnt_hi_u32_b32, DAG_OPERANDS(a, second)});
    case IR_amdgcn_ballot:
        return dag_resize(dag, DAG_ZEXT, build_type(call->type), mask, OP(BALLOT, mask, a));
    case IR_amdgcn_ds_permute:
        return varying(dag, (DagNode){.opcode = M_ds_permute_b32, DAG_OPERANDS(a, second)});
    case IR_amdgcn_ds_bpermute:
        return varying(dag, (DagNode){.opcode = M_ds_bpermute_b32, DAG_OPERANDS(a, second)});
    case IR_amdgcn_ds_swizzle:
        if (call->operands[1]->bits > UINT16_MAX)
            BUILD_REFUSE(b, "a swizzle pattern has 16 bits");
        return varying(dag, (DagNode){.opcode = M_ds_swizzle_b32,
                                      .immediate = (uint16_t)call->operands[1]->bits,
                                      DAG_OPERANDS(a)});
    default: return build_input(b, plan_input_of(call->intrinsic));
    }
}

DagNode **build_wave_intrinsic(Builder *b, const IrValue *call)
{
    switch (call->intrinsic) {
    case IR_amdgcn_readfirstlane:
    case IR_amdgcn_readlane:
    case IR_amdgcn_writelane:
    case IR_amdgcn_update_dpp: return build_wordwise(b, call);
    default:
        return call->type->kind == IR_TYPE_VECTOR ? build_matrix_product(b, call)
                                                  : build_single(b, build_wave_scalar(b, call));
    }
}

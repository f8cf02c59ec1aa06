/* The rarer intrinsics that make lane masks or move values between lanes. wave.c has the common ones. */
#include "isel/build/wave_intrinsics.h"
#include "target/legality.h"

/* ---- Masks ---- */

/* llvm.amdgcn.icmp and fcmp number their predicates as LLVM's C++ does. NULL for any other number. */
static DagNode *numbered_compare(Builder *b, const IrValue *call)
{
    enum { FIRST_INTEGER_PREDICATE = 32 };
    Dag *dag = b->dag;
    DagType type = build_type(call->operands[0]->type);
    DagNode *left = build_operand(b, call, 0);
    DagNode *right = build_operand(b, call, 1);
    Uint128 number = call->operands[2]->bits;
    if (call->intrinsic == IR_amdgcn_fcmp)
        return number <= DAG_ALL_RELATIONS ? FCMP((unsigned)number, type, left, right) : NULL;
    Uint128 predicate = number - FIRST_INTEGER_PREDICATE;
    return predicate <= IR_SLE ? ICMP((unsigned)predicate, type, left, right) : NULL;
}

/* The ballot of a compare. As in LLVM, a number that is no predicate gives an undefined result. */
DagNode **build_compare_mask(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagType type = build_type(call->type);
    DagType mask_type = dag->target->wave_size;
    DagNode *compare = numbered_compare(b, call);
    if (!compare)
        return build_single(b, dag_undef(dag, type));
    return build_single(b, dag_resize(dag, DAG_ZEXT, type, mask_type, OP(BALLOT, mask_type, compare)));
}

/* A lane mask is how an i1 is held anyway, so this is only a change of type. */
DagNode **build_inverse_ballot(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagType type = build_type(call->operands[0]->type);
    DagNode *mask =
        dag_resize(dag, DAG_ZEXT, dag->target->wave_size, type, build_scalar_argument(b, call, 0));
    DagNode shape = {.op = DAG_MACHINE,
                     .opcode = target_mask_opcode(dag->target, M_s_mov_b32),
                     .type = TYPE_I1,
                     .flags = DAG_VARIES,
                     DAG_OPERANDS(mask)};
    return build_single(b, dag_add(dag, &shape));
}

DagNode **build_whole_quads(Builder *b, const IrValue *call)
{
    return build_sized_instruction_call(b, call, M_s_wqm_b32, M_s_wqm_b64);
}

DagNode **build_quad_mask(Builder *b, const IrValue *call)
{
    return build_sized_instruction_call(b, call, M_s_quadmask_b32, M_s_quadmask_b64);
}

/* ---- Moves. Each takes any type, and so works on one register part after another. ---- */

static DagNode **argument_parts(Builder *b, const IrValue *call, unsigned index)
{
    return build_to_parts(b, call->type, build_elements(b, call->operands[index]));
}

static DagNode lane_move(Opcode opcode, DagNode **operands, unsigned count)
{
    DagNode shape;
    dag_shape(&shape, DAG_MACHINE, TYPE_I32, operands, count);
    shape.opcode = opcode;
    shape.flags = DAG_VARIES;
    return shape;
}

/* The pattern and the two masks, from the argument `first` on, laid out as Instruction's `control`. */
static uint32_t dpp_control(const Builder *b, const IrValue *call, unsigned first)
{
    Uint128 pattern = call->operands[first]->bits;
    Uint128 rows = call->operands[first + 1]->bits;
    Uint128 banks = call->operands[first + 2]->bits;
    Operand vgpr = operand_physical(REG_VGPR0, 1);
    Instruction sample = {M_v_mov_b32, ENCODING_DPP16, 2,
                          .control = (uint32_t)(pattern | banks << 16 | rows << 20),
                          .operands = (Operand[]){vgpr, vgpr}};
    if (pattern > UINT16_MAX || rows > 15 || banks > 15 || target_why_illegal(b->dag->target, &sample))
        BUILD_REFUSE(b, "%s has no such DPP control or mask", b->dag->target->processor->name);
    return sample.control;
}

/* Data-parallel primitives (DPP) let a move read another lane. A lane that it leaves out keeps its old value,
 * which comes before the source. mov.dpp has none, and as in llc the source stands in. */
DagNode **build_dpp_move(Builder *b, const IrValue *call)
{
    enum { ALL_ROWS_AND_BANKS = 0xff << 16 };
    unsigned source = call->intrinsic == IR_amdgcn_update_dpp ? 1 : 0;
    DagNode **parts = argument_parts(b, call, 0);
    DagNode **sources = argument_parts(b, call, source);
    uint32_t control = dpp_control(b, call, source + 1);
    bool zero_if_missing = call->operands[source + 4]->bits;
    bool writes_all = zero_if_missing && (control & ALL_ROWS_AND_BANKS) == ALL_ROWS_AND_BANKS;

    uint32_t count = build_part_types(b, call->type).count;
    for (uint32_t i = 0; i < count; i++) {
        DagNode *operands[] = {sources[i], writes_all ? dag_undef(b->dag, TYPE_I32) : parts[i]};
        DagNode shape = lane_move(M_v_mov_b32, operands, COUNT_OF(operands));
        shape.detail = ENCODING_DPP16;
        shape.machine.modifiers = zero_if_missing ? MODIFIER_BOUND_CTRL : 0;
        shape.machine.control = control;
        parts[i] = dag_add(b->dag, &shape);
    }
    return build_from_parts(b, call->type, parts);
}

/* The immediate has a 3-bit lane number for each lane of eight. */
DagNode **build_dpp8_move(Builder *b, const IrValue *call)
{
    const Target *target = b->dag->target;
    if (!target_family(target)->has_dpp8)
        BUILD_REFUSE(b, "%s has no DPP8", target->processor->name);
    DagNode **parts = argument_parts(b, call, 0);
    uint32_t selects = (uint32_t)build_field_argument(b, call, 1, 24)->immediate;
    uint32_t count = build_part_types(b, call->type).count;
    for (uint32_t i = 0; i < count; i++) {
        DagNode *operands[] = {parts[i], dag_undef(b->dag, TYPE_I32)};
        DagNode shape = lane_move(M_v_mov_b32, operands, COUNT_OF(operands));
        shape.detail = ENCODING_DPP8;
        shape.machine.control = selects;
        parts[i] = dag_add(b->dag, &shape);
    }
    return build_from_parts(b, call->type, parts);
}

/* A permutation's last two arguments say what a lane gets if it reads an inactive one. */
static uint32_t permutation_modifiers(const IrValue *call)
{
    uint32_t modifiers = 0;
    if (call->operands[call->operand_count - 2]->bits)
        modifiers |= MODIFIER_FETCH_INACTIVE;
    if (call->operands[call->operand_count - 1]->bits)
        modifiers |= MODIFIER_BOUND_CTRL;
    return modifiers;
}

/* Two words hold a 4-bit lane number for each lane of a row of 16. permlanex16 reads the neighbouring row. */
DagNode **build_row_permutation(Builder *b, const IrValue *call)
{
    enum { OLD, SOURCE, LOW_SELECTS, HIGH_SELECTS };
    Opcode opcode = call->intrinsic == IR_amdgcn_permlane16 ? M_v_permlane16_b32 : M_v_permlanex16_b32;
    DagNode **parts = argument_parts(b, call, OLD);
    DagNode **sources = argument_parts(b, call, SOURCE);
    DagNode *low = build_operand(b, call, LOW_SELECTS);
    DagNode *high = build_operand(b, call, HIGH_SELECTS);
    uint32_t modifiers = permutation_modifiers(call);

    uint32_t count = build_part_types(b, call->type).count;
    for (uint32_t i = 0; i < count; i++) {
        /* With either bit every active lane is written, so the old value need not be copied in. */
        DagNode *old = modifiers ? dag_undef(b->dag, TYPE_I32) : parts[i];
        DagNode *operands[] = {sources[i], low, high, old};
        DagNode shape = lane_move(opcode, operands, COUNT_OF(operands));
        shape.machine.modifiers = modifiers;
        parts[i] = dag_add(b->dag, &shape);
    }
    return build_from_parts(b, call->type, parts);
}

/* The same for one word, where each lane has its own number in a VGPR. */
DagNode **build_lane_permutation(Builder *b, const IrValue *call)
{
    enum { OLD, SOURCE, SELECT };
    bool crosses_rows = call->intrinsic == IR_amdgcn_permlanex16_var;
    uint32_t modifiers = permutation_modifiers(call);
    DagNode *old = modifiers ? dag_undef(b->dag, TYPE_I32) : build_operand(b, call, OLD);
    DagNode *source = build_operand(b, call, SOURCE);
    DagNode *operands[] = {source, build_operand(b, call, SELECT), old};
    DagNode shape = lane_move(crosses_rows ? M_v_permlanex16_var_b32 : M_v_permlane16_var_b32, operands,
                              COUNT_OF(operands));
    shape.machine.modifiers = modifiers;
    return build_single(b, dag_add(b->dag, &shape));
}

/* In a wave of 32 the instruction does nothing, and would leave its result's register as it was. */
DagNode **build_half_exchange(Builder *b, const IrValue *call)
{
    if (b->dag->target->wave_size == 32)
        return build_elements(b, call->operands[0]);
    DagNode **parts = argument_parts(b, call, 0);
    uint32_t count = build_part_types(b, call->type).count;
    for (uint32_t i = 0; i < count; i++) {
        DagNode shape = lane_move(M_v_permlane64_b32, &parts[i], 1);
        parts[i] = dag_add(b->dag, &shape);
    }
    return build_from_parts(b, call->type, parts);
}

/* Where ds_bpermute reaches only the lane's own half of the wave, every lane is read in turn, which is slow.
 * Exchanging the halves first would need the lanes that are inactive. */
static DagNode *shuffle_word(Dag *dag, DagNode *word, DagNode *lane)
{
    if (dag->target->wave_size == 32 || target_has(dag->target, FEATURE_WHOLE_WAVE_PERMUTE)) {
        DagNode *operands[] = {OP32(SHL, lane, WORD(2)), word};
        DagNode shape = lane_move(M_ds_bpermute_b32, operands, COUNT_OF(operands));
        return dag_add(dag, &shape);
    }
    DagNode *result = dag_undef(dag, TYPE_I32);
    for (unsigned i = 0; i < dag->target->wave_size; i++) {
        DagNode *value = MACHINE(M_v_readlane_b32, TYPE_I32, word, WORD(i));
        result = SELECT(TYPE_I32, ICMP(IR_EQ, TYPE_I32, lane, WORD(i)), value, result);
    }
    return result;
}

DagNode **build_wave_shuffle(Builder *b, const IrValue *call)
{
    DagNode **parts = argument_parts(b, call, 0);
    DagNode *lane = build_operand(b, call, 1);
    uint32_t count = build_part_types(b, call->type).count;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = shuffle_word(b->dag, parts[i], lane);
    return build_from_parts(b, call->type, parts);
}

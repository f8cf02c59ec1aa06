/* Interpolation: a pixel's value of an attribute is P0 + i * P10 + j * P20, where the three *parameters* come
 * from the primitive's vertices, and i and j are the pixel's place in it. The rasterizer leaves the
 * parameters in LDS, and m0 says where.
 *
 * On gfx9 each step reads LDS itself. On gfx11 a load spreads the three over the lanes of each quad, and the
 * steps read those lanes, active or not. lower/whole_wave.c has seen to it that they hold their values. */
#include "isel/build/shader_intrinsics.h"
#include "isel/build/wave_intrinsics.h"

enum { LAST_CHANNEL = 3, LAST_PARAMETER = 2 };

/* From the argument at `index` and the next, as Instruction's `control`. */
static uint32_t attribute_control(Builder *b, const IrValue *call, unsigned index, unsigned last_attribute)
{
    Uint128 channel = call->operands[index]->bits;
    Uint128 attribute = call->operands[index + 1]->bits;
    if (channel > LAST_CHANNEL || attribute > last_attribute)
        BUILD_REFUSE(b, "a pixel shader has attributes 0 to %u, each with channels 0 to %u", last_attribute,
                     LAST_CHANNEL);
    return (uint32_t)(channel | attribute << 2);
}

/* The hardware has 32 attributes, and one more for the primitive's own. */
enum { LAST_ATTRIBUTE = 32 };

/* Adds the operand for m0, which is the call's last. */
static DagNode *add_reader(Builder *b, const IrValue *call, DagNode shape, DagNode **sources, unsigned count)
{
    DagNode *operands[MAX_ROW_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        operands[i] = sources[i];
    operands[count] = build_scalar_argument(b, call, call->operand_count - 1);
    shape.op = DAG_MACHINE;
    shape.type = build_type(call->type);
    shape.flags = DAG_VARIES;
    shape.operands = operands;
    shape.count = (uint16_t)(count + 1);
    return dag_add(b->dag, &shape);
}

/* ---- gfx9 ---- */

DagNode **build_interpolation(Builder *b, const IrValue *call)
{
    bool is_second = call->intrinsic == IR_amdgcn_interp_p2;
    DagNode shape = {.opcode = is_second ? M_v_interp_p2_lds_f32 : M_v_interp_p1_f32};
    shape.machine.control = attribute_control(b, call, is_second ? 2 : 1, LAST_ATTRIBUTE);
    if (call->intrinsic == IR_amdgcn_interp_mov) {
        if (call->operands[0]->bits > LAST_PARAMETER)
            BUILD_REFUSE(b, "the parameters are 0 for P10, 1 for P20 and 2 for P0");
        shape.opcode = M_v_interp_mov_f32;
    }
    /* The second step adds to its result's register. */
    DagNode *sources[] = {build_operand(b, call, is_second ? 1 : 0), build_operand(b, call, 0)};
    return build_single(b, add_reader(b, call, shape, sources, is_second ? 2 : 1));
}

/* These two instructions need halves to be rounded toward zero. */
DagNode **build_half_interpolation(Builder *b, const IrValue *call)
{
    enum { HWREG_MODE = 1, ROUNDING_OF_HALVES = HWREG_MODE | 2 << 6 | 1 << 11, TOWARD_ZERO = 3 };
    Dag *dag = b->dag;
    bool is_second = call->intrinsic == IR_amdgcn_interp_p2_f16;
    unsigned channel = is_second ? 2 : 1;
    DagNode shape = {.opcode = is_second ? M_v_interp_p2_legacy_f16 : M_v_interp_p1ll_f16};
    shape.machine.control = attribute_control(b, call, channel, LAST_ATTRIBUTE);
    if (call->operands[channel + 2]->bits)
        shape.machine.modifiers = MODIFIER_HIGH_ATTRIBUTE;
    DagNode *sources[] = {build_operand(b, call, is_second ? 1 : 0), build_operand(b, call, 0)};

    DagNode *saved = MACHINE(M_s_getreg_b32, TYPE_I32, WORD(ROUNDING_OF_HALVES));
    MACHINE(M_s_setreg_imm32_b32, TYPE_NONE, WORD(ROUNDING_OF_HALVES), WORD(TOWARD_ZERO));
    DagNode *result = add_reader(b, call, shape, sources, is_second ? 2 : 1);
    MACHINE(M_s_setreg_b32, TYPE_NONE, WORD(ROUNDING_OF_HALVES), saved);
    return build_single(b, result);
}

/* ---- gfx11 ---- */

/* wait_vdst stays 0, so the load waits for every VALU instruction that may still use its register. */
DagNode **build_parameter_load(Builder *b, const IrValue *call)
{
    DagNode shape = {.opcode = M_lds_direct_load};
    if (call->intrinsic == IR_amdgcn_lds_param_load) {
        shape.opcode = M_lds_param_load;
        shape.machine.control = attribute_control(b, call, 0, LAST_ATTRIBUTE);
    }
    return build_single(b, add_reader(b, call, shape, NULL, 0));
}

static Opcode step_in_quad(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IR_amdgcn_interp_inreg_p10: return M_v_interp_p10_f32;
    case IR_amdgcn_interp_inreg_p2: return M_v_interp_p2_f32;
    case IR_amdgcn_interp_inreg_p10_f16: return M_v_interp_p10_f16_f32;
    case IR_amdgcn_interp_inreg_p2_f16: return M_v_interp_p2_f16_f32;
    case IR_amdgcn_interp_p10_rtz_f16: return M_v_interp_p10_rtz_f16_f32;
    case IR_amdgcn_interp_p2_rtz_f16: return M_v_interp_p2_rtz_f16_f32;
    default: return M_none;
    }
}

DagNode **build_interpolation_in_quad(Builder *b, const IrValue *call)
{
    enum { HIGH = 3, NO_WAIT_FOR_LOADS = 7 /* the wait pass adds what is needed */ };
    DagNode shape = {
        .op = DAG_MACHINE,
        .opcode = step_in_quad(call->intrinsic),
        .type = build_type(call->type),
        .flags = DAG_VARIES,
        .machine.control = NO_WAIT_FOR_LOADS,
        DAG_OPERANDS(build_operand(b, call, 0), build_operand(b, call, 1), build_operand(b, call, 2))};
    if (call->operand_count > HIGH && call->operands[HIGH]->bits)
        shape.flags |= DAG_HIGH_C;
    return build_single(b, dag_add(b->dag, &shape));
}

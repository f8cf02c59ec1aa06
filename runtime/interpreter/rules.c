/* Which rule gives each opcode and intrinsic its meaning. */
#include "runtime/interpreter/floats.h"

typedef struct {
    Rule *rule;
    WaveRule *wave_rule;
    bool by_element;
} Row;

// clang-format off
#define ELEMENT(rule) {rule, NULL, true}
#define LANE(rule) {rule, NULL, false}
#define WAVE(rule) {NULL, rule, false}
#define INTEGER ELEMENT(rule_integer)
#define FLOAT ELEMENT(rule_float)

static const Row rows[IR_OPCODE_COUNT + IR_INTRINSIC_COUNT] = {
    [IR_ADD] = INTEGER, [IR_SUB] = INTEGER, [IR_MUL] = INTEGER, [IR_SHL] = INTEGER, [IR_LSHR] = INTEGER,
    [IR_ASHR] = INTEGER, [IR_AND] = INTEGER, [IR_OR] = INTEGER, [IR_XOR] = INTEGER, [IR_TRUNC] = INTEGER,
    [IR_ZEXT] = INTEGER, [IR_SEXT] = INTEGER, [IR_PTRTOINT] = INTEGER, [IR_INTTOPTR] = INTEGER,
    [CALL(abs)] = INTEGER, [CALL(smin)] = INTEGER, [CALL(smax)] = INTEGER, [CALL(umin)] = INTEGER,
    [CALL(umax)] = INTEGER, [CALL(ctlz)] = INTEGER, [CALL(cttz)] = INTEGER, [CALL(ctpop)] = INTEGER,
    [CALL(bswap)] = INTEGER, [CALL(bitreverse)] = INTEGER, [CALL(fshl)] = INTEGER, [CALL(fshr)] = INTEGER,
    [CALL(scmp)] = INTEGER, [CALL(ucmp)] = INTEGER, [CALL(ptrmask)] = INTEGER,
    [CALL(sadd_sat)] = INTEGER, [CALL(uadd_sat)] = INTEGER, [CALL(ssub_sat)] = INTEGER,
    [CALL(usub_sat)] = INTEGER, [CALL(sshl_sat)] = INTEGER, [CALL(ushl_sat)] = INTEGER,
    [CALL(amdgcn_ubfe)] = INTEGER, [CALL(amdgcn_sbfe)] = INTEGER, [CALL(amdgcn_perm)] = INTEGER,
    [CALL(amdgcn_mul_i24)] = INTEGER, [CALL(amdgcn_mul_u24)] = INTEGER, [CALL(amdgcn_alignbyte)] = INTEGER,
    [CALL(amdgcn_mulhi_i24)] = INTEGER, [CALL(amdgcn_mulhi_u24)] = INTEGER,
    [IR_UDIV] = ELEMENT(rule_divide), [IR_SDIV] = ELEMENT(rule_divide),
    [IR_UREM] = ELEMENT(rule_divide), [IR_SREM] = ELEMENT(rule_divide),
    [CALL(sadd_with_overflow)] = ELEMENT(rule_with_overflow), [CALL(uadd_with_overflow)] = ELEMENT(rule_with_overflow),
    [CALL(ssub_with_overflow)] = ELEMENT(rule_with_overflow), [CALL(usub_with_overflow)] = ELEMENT(rule_with_overflow),
    [CALL(smul_with_overflow)] = ELEMENT(rule_with_overflow), [CALL(umul_with_overflow)] = ELEMENT(rule_with_overflow),
    [IR_ICMP] = ELEMENT(rule_integer_compare),
    [IR_GETELEMENTPTR] = ELEMENT(rule_element_pointer), [IR_ADDRSPACECAST] = ELEMENT(rule_space_cast),

    [IR_FADD] = FLOAT, [IR_FSUB] = FLOAT, [IR_FMUL] = FLOAT, [IR_FDIV] = FLOAT, [IR_FREM] = FLOAT,
    [IR_FPTRUNC] = FLOAT, [IR_FPEXT] = FLOAT, [CALL(canonicalize)] = FLOAT, [CALL(fma)] = FLOAT,
    [CALL(minnum)] = FLOAT, [CALL(maxnum)] = FLOAT, [CALL(minimum)] = FLOAT, [CALL(maximum)] = FLOAT,
    [CALL(minimumnum)] = FLOAT, [CALL(maximumnum)] = FLOAT, [CALL(floor)] = FLOAT, [CALL(ceil)] = FLOAT,
    [CALL(trunc)] = FLOAT, [CALL(rint)] = FLOAT, [CALL(nearbyint)] = FLOAT, [CALL(round)] = FLOAT,
    [CALL(roundeven)] = FLOAT, [CALL(ldexp)] = FLOAT, [CALL(sqrt)] = FLOAT, [CALL(sin)] = FLOAT,
    [CALL(cos)] = FLOAT, [CALL(exp)] = FLOAT, [CALL(exp2)] = FLOAT, [CALL(exp10)] = FLOAT, [CALL(log)] = FLOAT,
    [CALL(log2)] = FLOAT, [CALL(log10)] = FLOAT, [CALL(pow)] = FLOAT, [CALL(powi)] = FLOAT,
    [CALL(amdgcn_rcp)] = FLOAT, [CALL(amdgcn_rsq)] = FLOAT, [CALL(amdgcn_sqrt)] = FLOAT, [CALL(amdgcn_sin)] = FLOAT,
    [CALL(amdgcn_cos)] = FLOAT, [CALL(amdgcn_log)] = FLOAT, [CALL(amdgcn_exp2)] = FLOAT, [CALL(amdgcn_fract)] = FLOAT,
    [CALL(amdgcn_frexp_mant)] = FLOAT, [CALL(amdgcn_fmed3)] = FLOAT, [CALL(amdgcn_div_fixup)] = FLOAT,
    [IR_FNEG] = ELEMENT(rule_float_sign), [CALL(fabs)] = ELEMENT(rule_float_sign),
    [CALL(copysign)] = ELEMENT(rule_float_sign), [CALL(fmuladd)] = ELEMENT(rule_multiply_add),
    [IR_FCMP] = ELEMENT(rule_float_compare),
    [CALL(is_fpclass)] = ELEMENT(rule_float_class), [CALL(amdgcn_class)] = ELEMENT(rule_float_class),
    [IR_UITOFP] = ELEMENT(rule_integer_to_float), [IR_SITOFP] = ELEMENT(rule_integer_to_float),
    [IR_FPTOUI] = ELEMENT(rule_float_to_integer), [IR_FPTOSI] = ELEMENT(rule_float_to_integer),
    [CALL(fptoui_sat)] = ELEMENT(rule_float_to_integer), [CALL(fptosi_sat)] = ELEMENT(rule_float_to_integer),
    [CALL(lrint)] = ELEMENT(rule_float_to_integer), [CALL(llrint)] = ELEMENT(rule_float_to_integer),
    [CALL(lround)] = ELEMENT(rule_float_to_integer), [CALL(llround)] = ELEMENT(rule_float_to_integer),
    [CALL(frexp)] = ELEMENT(rule_exponent), [CALL(amdgcn_frexp_exp)] = ELEMENT(rule_exponent),
    [CALL(amdgcn_cvt_pkrtz)] = LANE(rule_pack_halves),
    [CALL(amdgcn_div_scale)] = ELEMENT(rule_divide_scale), [CALL(amdgcn_div_fmas)] = ELEMENT(rule_divide_fused),

    [IR_SELECT] = ELEMENT(rule_select), [IR_FREEZE] = ELEMENT(rule_freeze), [CALL(expect)] = ELEMENT(rule_copy),
    [IR_BITCAST] = LANE(rule_bitcast), [IR_SHUFFLEVECTOR] = LANE(rule_shuffle),
    [IR_EXTRACTELEMENT] = LANE(rule_extract_element), [IR_INSERTELEMENT] = LANE(rule_insert_element),
    [IR_EXTRACTVALUE] = LANE(rule_extract_value), [IR_INSERTVALUE] = LANE(rule_insert_value),
    [CALL(vector_reduce_add)] = LANE(rule_reduce), [CALL(vector_reduce_mul)] = LANE(rule_reduce),
    [CALL(vector_reduce_and)] = LANE(rule_reduce), [CALL(vector_reduce_or)] = LANE(rule_reduce),
    [CALL(vector_reduce_xor)] = LANE(rule_reduce),
    [CALL(vector_reduce_smin)] = LANE(rule_reduce), [CALL(vector_reduce_smax)] = LANE(rule_reduce),
    [CALL(vector_reduce_umin)] = LANE(rule_reduce), [CALL(vector_reduce_umax)] = LANE(rule_reduce),
    [CALL(vector_reduce_fadd)] = LANE(rule_reduce), [CALL(vector_reduce_fmul)] = LANE(rule_reduce),
    [CALL(vector_reduce_fmin)] = LANE(rule_reduce), [CALL(vector_reduce_fmax)] = LANE(rule_reduce),
    [CALL(vector_reduce_fminimum)] = LANE(rule_reduce), [CALL(vector_reduce_fmaximum)] = LANE(rule_reduce),

    [IR_ALLOCA] = WAVE(run_alloca), [IR_LOAD] = LANE(rule_load), [IR_STORE] = LANE(rule_store),
    [IR_ATOMICRMW] = LANE(rule_atomic), [IR_CMPXCHG] = LANE(rule_compare_exchange),
    [CALL(memcpy)] = LANE(rule_copy_memory), [CALL(memmove)] = LANE(rule_copy_memory),
    [CALL(memset)] = LANE(rule_set_memory),

    [IR_PHI] = WAVE(run_phis), [IR_BR] = WAVE(run_branch), [IR_SWITCH] = WAVE(run_branch), [IR_RET] = WAVE(run_return),
    [IR_CALL] = WAVE(run_call), [IR_UNREACHABLE] = WAVE(run_stop), [CALL(trap)] = WAVE(run_stop),
    [IR_FENCE] = WAVE(run_fence), [CALL(amdgcn_wave_barrier)] = WAVE(run_fence),
    [CALL(amdgcn_s_barrier)] = WAVE(run_barrier),
    [CALL(amdgcn_workitem_id_x)] = LANE(rule_launch_input), [CALL(amdgcn_workgroup_id_x)] = LANE(rule_launch_input),
    [CALL(amdgcn_workitem_id_y)] = LANE(rule_launch_input), [CALL(amdgcn_workgroup_id_y)] = LANE(rule_launch_input),
    [CALL(amdgcn_workitem_id_z)] = LANE(rule_launch_input), [CALL(amdgcn_workgroup_id_z)] = LANE(rule_launch_input),
    [CALL(amdgcn_dispatch_id)] = LANE(rule_launch_input), [CALL(amdgcn_wavefrontsize)] = LANE(rule_launch_input),
    [CALL(amdgcn_dispatch_ptr)] = LANE(rule_launch_input), [CALL(amdgcn_implicitarg_ptr)] = LANE(rule_launch_input),
    [CALL(amdgcn_queue_ptr)] = LANE(rule_launch_input), [CALL(amdgcn_kernarg_segment_ptr)] = LANE(rule_launch_input),

    [CALL(amdgcn_ps_live)] = LANE(rule_is_live),
    [CALL(amdgcn_mbcnt_lo)] = LANE(rule_count_lanes), [CALL(amdgcn_mbcnt_hi)] = LANE(rule_count_lanes),
    [CALL(amdgcn_readfirstlane)] = WAVE(run_read_lane), [CALL(amdgcn_readlane)] = WAVE(run_read_lane),
    [CALL(amdgcn_writelane)] = WAVE(run_write_lane), [CALL(amdgcn_ballot)] = WAVE(run_ballot),
    [CALL(amdgcn_ds_bpermute)] = WAVE(run_gather_lanes), [CALL(amdgcn_ds_swizzle)] = WAVE(run_gather_lanes),
    [CALL(amdgcn_update_dpp)] = WAVE(run_dpp), [CALL(amdgcn_ds_permute)] = WAVE(run_scatter_lanes),
    [CALL(amdgcn_wmma_f32_16x16x16_f16)] = WAVE(run_matrix), [CALL(amdgcn_wmma_f32_16x16x16_bf16)] = WAVE(run_matrix),
    [CALL(amdgcn_wmma_f16_16x16x16_f16)] = WAVE(run_matrix), [CALL(amdgcn_wmma_bf16_16x16x16_bf16)] = WAVE(run_matrix),
    [CALL(amdgcn_wmma_i32_16x16x16_iu8)] = WAVE(run_matrix), [CALL(amdgcn_wmma_i32_16x16x16_iu4)] = WAVE(run_matrix),
    [CALL(amdgcn_sudot4)] = LANE(rule_integer_dot), [CALL(amdgcn_udot4)] = LANE(rule_integer_dot),
    [CALL(amdgcn_sdot4)] = LANE(rule_integer_dot), [CALL(amdgcn_fdot2)] = LANE(rule_float_dot),

    [CALL(amdgcn_make_buffer_rsrc)] = LANE(rule_make_descriptor), [CALL(amdgcn_s_buffer_load)] = LANE(rule_buffer),
    [CALL(amdgcn_raw_buffer_load)] = LANE(rule_buffer), [CALL(amdgcn_raw_buffer_load_format)] = LANE(rule_buffer),
    [CALL(amdgcn_raw_buffer_store)] = LANE(rule_buffer), [CALL(amdgcn_raw_buffer_store_format)] = LANE(rule_buffer),
    [CALL(amdgcn_struct_buffer_load)] = LANE(rule_buffer), [CALL(amdgcn_struct_buffer_load_format)] = LANE(rule_buffer),
    [CALL(amdgcn_struct_buffer_store)] = LANE(rule_buffer), [CALL(amdgcn_struct_buffer_store_format)] = LANE(rule_buffer),
    [CALL(amdgcn_raw_buffer_atomic_add)] = LANE(rule_buffer_add),
    [CALL(amdgcn_image_sample)] = LANE(rule_image), [CALL(amdgcn_image_load)] = LANE(rule_image),
    [CALL(amdgcn_image_store)] = LANE(rule_image), [CALL(amdgcn_exp)] = LANE(rule_export),
};
// clang-format on

bool interpreter_has_intrinsic(IrIntrinsic intrinsic)
{
    const Row *row = &rows[IR_OPCODE_COUNT + intrinsic];
    return row->rule || row->wave_rule;
}

static void run_unknown(Machine *m, const Step *step)
{
    machine_stop(m, ENDING_UNSUPPORTED, "the interpreter lacks llvm.%s",
                 ir_intrinsic_name(step->value->intrinsic));
}

void choose_rule(Step *step)
{
    const IrValue *value = step->value;
    bool is_external = value->op == IR_CALL && !value->callee->blocks.count;
    Row row = is_external ? (Row)LANE(rule_external) : rows[step->operation.code];
    if (step->operation.code == CALL(ldexp) || step->operation.code == CALL(powi))
        step->operation.integer_bits = ir_type_scalar(value->operands[1]->type)->bits;
    step->rule = row.rule;
    step->wave_rule = row.rule || row.wave_rule ? row.wave_rule : run_unknown;
    bool gives_pair = value->op == IR_INTRINSIC && value->type->kind == IR_TYPE_STRUCT;
    step->elements = row.by_element ? step->result.leaves / (gives_pair ? 2 : 1) : 1;
}

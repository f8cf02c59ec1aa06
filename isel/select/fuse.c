/* Instructions that do the work of two or three nodes. -O0 leaves them out. */
#include "isel/select/selector.h"

/* outer(inner(a, b), c) as opcode(a, b, c) */
static const struct {
    uint8_t outer, inner;
    DagType type;
    uint16_t opcode;
} nests[] = {
    /* clang-format off */
    {DAG_ADD,    DAG_SHL,    TYPE_I32, M_v_lshl_add_u32},
    {DAG_ADD,    DAG_ADD,    TYPE_I32, M_v_add3_u32},
    {DAG_ADD,    DAG_XOR,    TYPE_I32, M_v_xad_u32},
    {DAG_SHL,    DAG_ADD,    TYPE_I32, M_v_add_lshl_u32},
    {DAG_OR,     DAG_SHL,    TYPE_I32, M_v_lshl_or_b32},
    {DAG_OR,     DAG_AND,    TYPE_I32, M_v_and_or_b32},
    {DAG_OR,     DAG_OR,     TYPE_I32, M_v_or3_b32},
    {DAG_XOR,    DAG_XOR,    TYPE_I32, M_v_xor3_b32},
    {DAG_SMIN,   DAG_SMIN,   TYPE_I32, M_v_min3_i32},
    {DAG_SMAX,   DAG_SMAX,   TYPE_I32, M_v_max3_i32},
    {DAG_UMIN,   DAG_UMIN,   TYPE_I32, M_v_min3_u32},
    {DAG_UMAX,   DAG_UMAX,   TYPE_I32, M_v_max3_u32},
    {DAG_SMIN,   DAG_SMAX,   TYPE_I32, M_v_maxmin_i32},
    {DAG_SMAX,   DAG_SMIN,   TYPE_I32, M_v_minmax_i32},
    {DAG_UMIN,   DAG_UMAX,   TYPE_I32, M_v_maxmin_u32},
    {DAG_UMAX,   DAG_UMIN,   TYPE_I32, M_v_minmax_u32},
    {DAG_HW_MIN, DAG_HW_MIN, TYPE_F32, M_v_min3_f32},
    {DAG_HW_MAX, DAG_HW_MAX, TYPE_F32, M_v_max3_f32},
    {DAG_HW_MIN, DAG_HW_MAX, TYPE_F32, M_v_maxmin_f32},
    {DAG_HW_MAX, DAG_HW_MIN, TYPE_F32, M_v_minmax_f32},
    /* clang-format on */
};

/* Only if the operands fit as they are: a copy would cost what fusing saves. */
static bool try_three(Selector *s, DagNode *node, Opcode opcode, DagNode *a, DagNode *b, DagNode *c)
{
    if (!target_has_opcode(s->target, opcode))
        return false;
    Operand sources[] = {select_source(s, a, opcode, 1), select_source(s, b, opcode, 2),
                         select_source(s, c, opcode, 3)};
    return select_fits_bus(s, opcode, sources, 3) && select_define(s, node, opcode, sources, 3);
}

static bool is_only(const DagNode *node, DagOp op, DagType type)
{
    return node->op == op && node->type == type && node->uses == 1;
}

/* An operand that has taken in one of its own is left alone: pairing from the leaves up finds the most. */
static bool fuse_nest(Selector *s, DagNode *node)
{
    unsigned sides = dag_op_is(node->op, DAG_IS_COMMUTATIVE) ? 2 : 1;
    for (unsigned side = 0; side < sides; side++) {
        DagNode *inner = node->operands[side];
        bool quiets = inner->op == DAG_HW_MAX && inner->operands[0] == inner->operands[1];
        if (inner->uses > 1 || inner->count != 2 || quiets || !inner->selected ||
            inner->selected->machine.operand_count > 3)
            continue;
        for (size_t i = 0; i < COUNT_OF(nests); i++)
            if (nests[i].outer == node->op && nests[i].type == node->type &&
                is_only(inner, nests[i].inner, node->type) &&
                try_three(s, node, nests[i].opcode, inner->operands[0], inner->operands[1],
                          node->operands[!side]))
                return true;
    }
    return false;
}

/* ---- Integers ---- */

/* The 24-bit multiplier is four times as fast as the whole one. */
static Opcode short_multiply(const DagNode *product, Opcode if_unsigned, Opcode if_signed)
{
    const KnownBits *a = &product->operands[0]->known, *b = &product->operands[1]->known;
    return (a->max | b->max) >> 24 == 0           ? if_unsigned
           : a->sign_bits > 8 && b->sign_bits > 8 ? if_signed
                                                  : M_none;
}

static bool fuse_multiply_add(Selector *s, DagNode *sum)
{
    for (unsigned side = 0; side < 2; side++) {
        DagNode *product = sum->operands[side];
        Opcode opcode = is_only(product, DAG_MUL, TYPE_I32)
                            ? short_multiply(product, M_v_mad_u32_u24, M_v_mad_i32_i24)
                            : M_none;
        if (opcode &&
            try_three(s, sum, opcode, product->operands[0], product->operands[1], sum->operands[!side]))
            return true;
    }
    return false;
}

static bool extract_field(Selector *s, DagNode *node, bool is_signed, DagNode *word, uint64_t offset,
                          uint64_t width)
{
    if (node->in_vector_bank)
        return select_define(s, node, is_signed ? M_v_bfe_i32 : M_v_bfe_u32,
                             OPERANDS(select_value(s, word), operand_immediate((int64_t)offset),
                                      operand_immediate((int64_t)width)));
    return select_define(s, node, is_signed ? M_s_bfe_i32 : M_s_bfe_u32,
                         OPERANDS(select_value(s, word), operand_immediate((int64_t)(offset | width << 16))));
}

/* A narrow load that only this sign extension reads does the extension itself. Its signed twin is the next
 * row, but for LDS the one before. */
static bool extend_in_load(DagNode *node, DagNode *load, uint64_t width)
{
    if (!is_only(load, DAG_LOAD, TYPE_I32) || 8U * load->memory.size != width || node->operands[0]->uses > 1)
        return false;
    load->selected->machine.opcode += load->memory.space == SPACE_LDS ? -1 : 1;
    node->result = load->result;
    return true;
}

static bool fuse_field(Selector *s, DagNode *node)
{
    DagNode *inner = node->operands[0];
    if (!dag_is_constant(node->operands[1]) || inner->type != TYPE_I32)
        return false;
    uint64_t outer = dag_right(node);
    if (node->op == DAG_AND)
        return dag_is_by_constant(inner, DAG_LSHR) && bits_is_power_of_two(outer + 1) &&
               extract_field(s, node, false, inner->operands[0], dag_right(inner), bits_length(outer));
    if (!dag_is_by_constant(inner, DAG_SHL) || dag_right(inner) > outer)
        return false;
    bool is_signed = node->op == DAG_ASHR && !planted(s->context, PLANT_BIT_FIELD);
    if (is_signed && dag_right(inner) == outer && extend_in_load(node, inner->operands[0], 32 - outer))
        return true;
    return extract_field(s, node, is_signed, inner->operands[0], outer - dag_right(inner), 32 - outer);
}

static bool fuse_scalar_not(Selector *s, DagNode *node)
{
    unsigned side = dag_is_not(node->operands[1]);
    if (!dag_is_not(node->operands[side]))
        return false;
    Opcode opcode = node->op == DAG_AND ? M_s_and_not1_b32 : M_s_or_not1_b32;
    return select_from_nodes(s, node, node->type == TYPE_I1 ? select_mask_opcode(s->target, opcode) : opcode,
                             (DagNode *[]){node->operands[!side], node->operands[side]->operands[0]}, 2);
}

/* ((a ^ b) & mask) ^ b, which is how LLVM writes a choice of bits. */
static bool fuse_bit_choice(Selector *s, DagNode *node)
{
    for (unsigned i = 0; i < 8; i++) {
        DagNode *masked = node->operands[i & 1], *b = node->operands[!(i & 1)];
        if (!is_only(masked, DAG_AND, TYPE_I32))
            continue;
        DagNode *difference = masked->operands[i >> 1 & 1], *mask = masked->operands[!(i >> 1 & 1)];
        if (difference->op == DAG_XOR && difference->operands[i >> 2] == b &&
            try_three(s, node, M_v_bfi_b32, mask, difference->operands[!(i >> 2)], b))
            return true;
    }
    return false;
}

static bool fuse_integer(Selector *s, DagNode *node)
{
    DagOp op = node->op;
    if ((op == DAG_AND || op == DAG_LSHR || op == DAG_ASHR) && fuse_field(s, node))
        return true;
    if (!node->in_vector_bank)
        return (op == DAG_AND || op == DAG_OR) && fuse_scalar_not(s, node);
    if (op == DAG_MUL) {
        Opcode opcode = short_multiply(node, M_v_mul_u32_u24, M_v_mul_i32_i24);
        return opcode && select_from_nodes(s, node, opcode, node->operands, 2);
    }
    return (op == DAG_ADD && fuse_multiply_add(s, node)) || (op == DAG_XOR && fuse_bit_choice(s, node)) ||
           fuse_nest(s, node);
}

/* ---- Floats ---- */

/* v_sub has a short encoding, which v_add with a modifier lacks. */
static bool fuse_subtraction(Selector *s, DagNode *sum)
{
    unsigned side = sum->operands[1]->op == DAG_FNEG;
    DagNode *negated = sum->operands[side];
    return negated->op == DAG_FNEG && negated->type == sum->type &&
           select_from_nodes(s, sum, sum->type == TYPE_F32 ? M_v_sub_f32 : M_v_sub_f16,
                             (DagNode *[]){sum->operands[!side], negated->operands[0]}, 2);
}

static bool fuse_byte_conversion(Selector *s, DagNode *node)
{
    DagNode *word = node->operands[0];
    if (node->type != TYPE_F32 || word->known.max > UINT8_MAX)
        return false;
    if (dag_is_by_constant(word, DAG_AND) && dag_right(word) == UINT8_MAX)
        word = word->operands[0];
    unsigned byte =
        dag_is_by_constant(word, DAG_LSHR) && dag_right(word) % 8 == 0 ? (unsigned)dag_right(word) / 8 : 0;
    return select_from_nodes(s, node, M_v_cvt_f32_ubyte0 + byte, byte ? word->operands : &word, 1);
}

static bool is_widened_half(const DagNode *node)
{
    return node->op == DAG_FCONVERT && node->type == TYPE_F32 && node->source == TYPE_F16;
}

/* v_fma_mix widens any of its sources from half as it reads them. */
static bool fuse_mixed(Selector *s, DagNode *fma)
{
    Operand sources[3];
    bool saves = false;
    for (unsigned i = 0; i < 3; i++) {
        DagNode *source = fma->operands[i];
        bool negates =
            source->op == DAG_FNEG && source->type == TYPE_F32 && is_widened_half(source->operands[0]);
        source = negates ? source->operands[0] : source;
        saves |= is_widened_half(source) && source->uses <= 2;
        if (is_widened_half(source))
            sources[i] = select_source(s, source->operands[0], M_v_fma_f16, 1);
        else if (!dag_is_constant(source) || source->immediate == 0)
            sources[i] = operand_with(select_source(s, source, M_v_fma_f32, 1), OPERAND_HIGH_FROM_LOW);
        else
            return false;
        sources[i].flags ^= negates ? OPERAND_NEG : 0;
    }
    FloatMode mode = mir_symbol(s->function)->float_mode;
    bool flushes = !dag_keeps_denormals(mode.f32) || !dag_keeps_denormals(mode.other);
    return saves && !flushes && target_has_opcode(s->target, M_v_fma_mix_f32) &&
           select_define(s, fma, M_v_fma_mix_f32, sources, 3);
}

/* ---- Halves ---- */

static Opcode high_half_load(const DagNode *load)
{
    static const uint16_t opcodes[][2] = {
        [SPACE_FLAT] = {M_flat_load_d16_hi_u8, M_flat_load_d16_hi_b16},
        [SPACE_GLOBAL] = {M_global_load_d16_hi_u8, M_global_load_d16_hi_b16},
        [SPACE_LDS] = {M_ds_load_u8_d16_hi, M_ds_load_u16_d16_hi},
        [SPACE_CONSTANT] = {M_global_load_d16_hi_u8, M_global_load_d16_hi_b16},
        [SPACE_PRIVATE] = {M_scratch_load_d16_hi_u8, M_scratch_load_d16_hi_b16},
    };
    return load->memory.size <= 2 ? opcodes[load->memory.space][load->memory.size - 1] : M_none;
}

/* The instruction that makes the high half writes it beside the low one, if that is there already. */
static bool fuse_pack(Selector *s, DagNode *pack)
{
    DagNode *low = pack->operands[0], *high = pack->operands[1];
    MirInstruction *old = high->selected;
    if (!target_has(s->target, FEATURE_SEPARATE_HALVES) || !old || !low->selected || low->uses > 1 ||
        high->uses > 1 || !low->in_vector_bank || !high->in_vector_bank ||
        low->result.index >= high->result.index || old->machine.operands[0].index != high->result.index)
        return false;
    const InstructionInfo *info = instruction_info(&old->machine);
    Opcode opcode = high->op == DAG_LOAD                   ? high_half_load(high)
                    : instruction_operand_is_half(info, 0) ? old->machine.opcode
                                                           : M_none;
    if (!opcode)
        return false;
    Operand *operands = ARENA_UNCLEARED(s->function->arena, Operand, info->operand_count + 1);
    memcpy(operands, old->machine.operands, info->operand_count * sizeof *operands);
    operands[0].flags |= high->op == DAG_LOAD ? 0 : OPERAND_HIGH;
    operands[old->machine.operand_count++] = operand_with(low->result, OPERAND_TIED);
    old->machine.operands = operands;
    old->machine.opcode = (uint16_t)opcode;
    pack->result = high->result;
    return true;
}

bool select_fused(Selector *s, DagNode *node)
{
    if (node->op < DAG_ADD)
        return node->op == DAG_PACK && fuse_pack(s, node);
    if (node->op == DAG_FMA)
        return node->type == TYPE_F32 && fuse_mixed(s, node);
    switch (node->type) {
    case TYPE_I1: return (node->op == DAG_AND || node->op == DAG_OR) && fuse_scalar_not(s, node);
    case TYPE_I32: return node->count == 2 && fuse_integer(s, node);
    case TYPE_F16:
    case TYPE_F32:
        if (node->op == DAG_UITOFP)
            return fuse_byte_conversion(s, node);
        return node->op == DAG_FADD
                   ? fuse_subtraction(s, node)
                   : (node->op == DAG_HW_MIN || node->op == DAG_HW_MAX) && fuse_nest(s, node);
    default: return false;
    }
}

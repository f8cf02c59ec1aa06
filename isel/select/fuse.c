/* Instructions that do the work of two or three nodes. -O0 leaves them out.
 *
 * This is greedy tree matching. Each function looks at a node and its operands, and if they have its shape it
 * emits one instruction and returns true. The operands have instructions of their own by then; those that are
 * left without a reader are dropped later. */
#include "isel/select/selector.h"
#include "target/layout.h"

/* Emits opcode(a, b, c) only if the operands fit as they are: a copy would cost what fusing saves. */
static bool try_three(Selector *s, DagNode *node, Opcode opcode, DagNode *a, DagNode *b, DagNode *c)
{
    if (!target_has_opcode(s->target, opcode))
        return false;
    Operand sources[3];
    sources[0] = select_source(s, a, opcode, 1);
    sources[1] = select_source(s, b, opcode, 2);
    sources[2] = select_source(s, c, opcode, 3);
    if (!select_fits_bus(s, opcode, sources, 3))
        return false;
    select_define(s, node, opcode, sources, 3);
    return true;
}

/* Whether it is that operation and has only one user, so that its own instruction would go. */
static bool is_only(const DagNode *node, DagOp op, DagType type)
{
    return node->op == op && node->type == type && node->uses == 1;
}

/* An operand that has taken in one of its own is left alone: pairing from the leaves up finds the most. */
static bool can_nest(const DagNode *inner, DagType type)
{
    if (inner->uses != 1 || inner->count != 2 || inner->type != type || !inner->selected)
        return false;
    bool has_fused = inner->selected->machine.operand_count > 3;
    bool quiets_a_nan = inner->op == DAG_HW_MAX && inner->operands[0] == inner->operands[1];
    return !has_fused && !quiets_a_nan;
}

/* outer(inner(a, b), c) */
static bool fuse_nest(Selector *s, DagNode *outer)
{
    unsigned sides = dag_op_is(outer->op, DAG_IS_COMMUTATIVE) ? 2 : 1;
    for (unsigned side = 0; side < sides; side++) {
        DagNode *inner = outer->operands[side];
        if (!can_nest(inner, outer->type))
            continue;
        Opcode opcode = select_nested_opcode(outer->op, inner->op, outer->type);
        if (try_three(s, outer, opcode, inner->operands[0], inner->operands[1], outer->operands[1 - side]))
            return true;
    }
    return false;
}

/* ---- Integers ---- */

/* The 24-bit multiplier is four times as fast as the whole one. M_none unless both factors fit it. */
static Opcode short_multiply(const DagNode *product, Opcode if_unsigned, Opcode if_signed)
{
    const KnownBits *a = &product->operands[0]->known;
    const KnownBits *b = &product->operands[1]->known;
    if ((a->max | b->max) >> 24 == 0)
        return if_unsigned;
    if (a->sign_bits > 8 && b->sign_bits > 8)
        return if_signed;
    return M_none;
}

static bool fuse_multiply(Selector *s, DagNode *product)
{
    Opcode opcode = short_multiply(product, M_v_mul_u32_u24, M_v_mul_i32_i24);
    if (opcode == M_none)
        return false;
    select_from_nodes(s, product, opcode, product->operands, 2);
    return true;
}

/* a * b + c */
static bool fuse_multiply_add(Selector *s, DagNode *sum)
{
    for (unsigned side = 0; side < 2; side++) {
        DagNode *product = sum->operands[side];
        if (!is_only(product, DAG_MUL, TYPE_I32))
            continue;
        Opcode opcode = short_multiply(product, M_v_mad_u32_u24, M_v_mad_i32_i24);
        if (try_three(s, sum, opcode, product->operands[0], product->operands[1], sum->operands[1 - side]))
            return true;
    }
    return false;
}

/* The node is `width` bits of `word`, from bit `offset`. */
static void extract_field(Selector *s, DagNode *node, bool is_signed, DagNode *word, int64_t offset,
                          int64_t width)
{
    Operand source = select_value(s, word);
    if (node->in_vector_bank) {
        Opcode opcode = is_signed ? M_v_bfe_i32 : M_v_bfe_u32;
        select_define(s, node, opcode, OPERANDS(source, operand_immediate(offset), operand_immediate(width)));
    } else {
        Opcode opcode = is_signed ? M_s_bfe_i32 : M_s_bfe_u32;
        select_define(s, node, opcode, OPERANDS(source, operand_immediate(offset | width << 16)));
    }
}

/* (x >> offset) & ones */
static bool fuse_masked_field(Selector *s, DagNode *node)
{
    DagNode *shift = node->operands[0];
    if (!dag_is_constant(node->operands[1]) || shift->type != TYPE_I32 ||
        !dag_is_by_constant(shift, DAG_LSHR))
        return false;
    uint64_t mask = dag_right(node);
    if (!bits_is_power_of_two(mask + 1))
        return false;
    extract_field(s, node, false, shift->operands[0], (int64_t)dag_right(shift), bits_length(mask));
    return true;
}

/* A narrow load that only this sign extension reads does the extension itself. */
static bool extend_in_load(DagNode *node, const DagNode *left_shift, int64_t width)
{
    DagNode *load = left_shift->operands[0];
    if (!is_only(load, DAG_LOAD, TYPE_I32) || 8 * load->memory.size != width || left_shift->uses > 1)
        return false;
    Opcode opcode = instruction_info(&load->selected->machine)->sign_extending;
    if (opcode == M_none)
        return false;
    load->selected->machine.opcode = (uint16_t)opcode;
    node->result = load->result;
    return true;
}

/* (x << left) >> right */
static bool fuse_shifted_field(Selector *s, DagNode *node)
{
    DagNode *shift = node->operands[0];
    if (!dag_is_constant(node->operands[1]) || shift->type != TYPE_I32 || !dag_is_by_constant(shift, DAG_SHL))
        return false;
    int64_t left = (int64_t)dag_right(shift);
    int64_t right = (int64_t)dag_right(node);
    if (left > right)
        return false;
    bool is_signed = node->op == DAG_ASHR && !planted(s->context, PLANT_BIT_FIELD);
    if (is_signed && left == right && extend_in_load(node, shift, 32 - right))
        return true;
    extract_field(s, node, is_signed, shift->operands[0], right - left, 32 - right);
    return true;
}

/* a & ~b, or a | ~b, in SGPRs */
static bool fuse_scalar_not(Selector *s, DagNode *node)
{
    if (node->op != DAG_AND && node->op != DAG_OR)
        return false;
    unsigned side = dag_is_not(node->operands[1]) ? 1 : 0;
    DagNode *negation = node->operands[side];
    if (!dag_is_not(negation))
        return false;
    Opcode opcode = node->op == DAG_AND ? M_s_and_not1_b32 : M_s_or_not1_b32;
    if (node->type == TYPE_I1)
        opcode = target_mask_opcode(s->target, opcode);
    select_from_nodes(s, node, opcode, (DagNode *[]){node->operands[1 - side], negation->operands[0]}, 2);
    return true;
}

/* The formula of fuse_bit_choice, where the numbers say which operand of its user each of three nodes is. */
static bool try_bit_choice(Selector *s, DagNode *node, unsigned masked_at, unsigned difference_at,
                           unsigned b_at)
{
    DagNode *masked = node->operands[masked_at];
    DagNode *b = node->operands[1 - masked_at];
    if (!is_only(masked, DAG_AND, TYPE_I32))
        return false;
    DagNode *difference = masked->operands[difference_at];
    DagNode *mask = masked->operands[1 - difference_at];
    if (difference->op != DAG_XOR || difference->operands[b_at] != b)
        return false;
    return try_three(s, node, M_v_bfi_b32, mask, difference->operands[1 - b_at], b);
}

/* ((a ^ b) & mask) ^ b, which is how LLVM writes a choice of bits. Each operation may be either way round. */
static bool fuse_bit_choice(Selector *s, DagNode *node)
{
    for (unsigned b_at = 0; b_at < 2; b_at++)
        for (unsigned difference_at = 0; difference_at < 2; difference_at++)
            for (unsigned masked_at = 0; masked_at < 2; masked_at++)
                if (try_bit_choice(s, node, masked_at, difference_at, b_at))
                    return true;
    return false;
}

/* For an i32 with two operands. */
static bool fuse_integer(Selector *s, DagNode *node)
{
    DagOp op = node->op;
    if (op == DAG_AND && fuse_masked_field(s, node))
        return true;
    if ((op == DAG_LSHR || op == DAG_ASHR) && fuse_shifted_field(s, node))
        return true;
    if (!node->in_vector_bank)
        return fuse_scalar_not(s, node);
    if (op == DAG_MUL)
        return fuse_multiply(s, node);
    if (op == DAG_ADD && fuse_multiply_add(s, node))
        return true;
    if (op == DAG_XOR && fuse_bit_choice(s, node))
        return true;
    return fuse_nest(s, node);
}

/* ---- Floats ---- */

/* a + -b. v_sub has a short encoding, which v_add with a modifier lacks, and s_add has no modifiers. */
static bool fuse_subtraction(Selector *s, DagNode *sum)
{
    if (sum->type != TYPE_F32 && sum->type != TYPE_F16)
        return false;
    unsigned side = sum->operands[1]->op == DAG_FNEG ? 1 : 0;
    DagNode *negation = sum->operands[side];
    if (negation->op != DAG_FNEG || negation->type != sum->type)
        return false;
    Opcode opcode = sum->type == TYPE_F32 ? M_v_sub_f32 : M_v_sub_f16;
    if (!sum->in_vector_bank)
        opcode = sum->type == TYPE_F32 ? M_s_sub_f32 : M_s_sub_f16;
    select_from_nodes(s, sum, opcode, (DagNode *[]){sum->operands[1 - side], negation->operands[0]}, 2);
    return true;
}

/* (float)((x >> 8 * n) & 255) */
static bool fuse_byte_conversion(Selector *s, DagNode *node)
{
    DagNode *word = node->operands[0];
    if (node->type != TYPE_F32 || word->known.max > UINT8_MAX)
        return false;
    if (dag_is_by_constant(word, DAG_AND) && dag_right(word) == UINT8_MAX)
        word = word->operands[0];
    unsigned byte = 0;
    if (dag_is_by_constant(word, DAG_LSHR) && dag_right(word) % 8 == 0) {
        byte = (unsigned)dag_right(word) / 8;
        word = word->operands[0];
    }
    select_from_nodes(s, node, opcode_byte_to_float(byte), &word, 1);
    return true;
}

static bool is_widened_half(const DagNode *node)
{
    return node->op == DAG_FCONVERT && node->type == TYPE_F32 && node->source == TYPE_F16;
}

/* (float)(half)(x >> 16), in SGPRs */
static bool fuse_scalar_widening(Selector *s, DagNode *node)
{
    if (!is_widened_half(node) || !dag_is_high_half(node->operands[0]))
        return false;
    select_from_nodes(s, node, M_s_cvt_hi_f32_f16, node->operands[0]->operands, 1);
    return true;
}

static bool can_mix(const Selector *s)
{
    const Symbol *function = mir_symbol(s->function);
    return dag_keeps_denormals(dag_denormal_mode(function, TYPE_F32)) &&
           dag_keeps_denormals(dag_denormal_mode(function, TYPE_F16)) &&
           target_has_opcode(s->target, M_v_fma_mix_f32);
}

/* A conversion with more users than this stays anyway, so fusing it saves nothing. */
enum { MAX_MIXED_USES = 2 };

/* v_fma_mix widens any of its sources from half as it reads them. */
static bool fuse_mixed(Selector *s, DagNode *fma)
{
    if (fma->type != TYPE_F32)
        return false;
    Operand sources[3];
    bool saves_conversion = false;
    for (unsigned i = 0; i < 3; i++) {
        DagNode *source = fma->operands[i];
        bool negates =
            source->op == DAG_FNEG && source->type == TYPE_F32 && is_widened_half(source->operands[0]);
        if (negates)
            source = source->operands[0];
        if (is_widened_half(source)) {
            saves_conversion |= source->uses <= MAX_MIXED_USES;
            sources[i] = select_source(s, source->operands[0], M_v_fma_f16, 1);
        } else if (!dag_is_constant(source) || source->immediate == 0) {
            sources[i] = operand_with(select_source(s, source, M_v_fma_f32, 1), OPERAND_HIGH_FROM_LOW);
        } else {
            return false;
        }
        if (negates)
            sources[i].flags ^= OPERAND_NEG;
    }
    if (!saves_conversion || !can_mix(s))
        return false;
    select_define(s, fma, M_v_fma_mix_f32, sources, 3);
    return true;
}

/* ---- Halves ---- */

static bool is_single_use_vgpr(const DagNode *node)
{
    return node->selected && node->uses == 1 && node->in_vector_bank;
}

/* The opcode that computes the node into the high half of a register, or M_none. */
static Opcode high_half_opcode(const Selector *s, const DagNode *node)
{
    if (node->op == DAG_LOAD)
        return opcode_load_high_half(select_memory_format(s, node), node->memory.size);
    const Instruction *machine = &node->selected->machine;
    const InstructionInfo *row = instruction_info(machine);
    if (instruction_operand_is_half(row, 0) && target_prefers_halves(s->target, row))
        return machine->opcode;
    return M_none;
}

static bool is_bfloat_conversion(const DagNode *node)
{
    return node->op == DAG_MACHINE && node->opcode == M_v_cvt_pk_bf16_f32;
}

static bool fuse_bfloat_pair(Selector *s, DagNode *pack)
{
    const DagNode *low = pack->operands[0];
    const DagNode *high = pack->operands[1];
    if (!is_bfloat_conversion(low) || !is_bfloat_conversion(high))
        return false;
    select_from_nodes(s, pack, M_v_cvt_pk_bf16_f32, (DagNode *[]){low->operands[0], high->operands[0]}, 2);
    return true;
}

/* The instruction that makes the high half writes it beside the low one, if that is there already. */
static bool fuse_pack(Selector *s, DagNode *pack)
{
    DagNode *low = pack->operands[0];
    DagNode *high = pack->operands[1];
    if (!target_has(s->target, FEATURE_SEPARATE_HALVES) || !is_single_use_vgpr(low) ||
        !is_single_use_vgpr(high))
        return false;
    Instruction *machine = &high->selected->machine;
    bool low_comes_first =
        low->result.index < high->result.index; /* registers are numbered as they are made */
    if (!low_comes_first || machine->operands[0].index != high->result.index)
        return false;
    Opcode opcode = high_half_opcode(s, high);
    if (opcode == M_none)
        return false;

    unsigned row_count = instruction_info(machine)->operand_count;
    Operand *operands = ARENA_UNCLEARED(s->function->arena, Operand, row_count + 1);
    memcpy(operands, machine->operands, row_count * sizeof *operands);
    if (high->op != DAG_LOAD) /* a load says so by its opcode */
        operands[0].flags |= OPERAND_HIGH;
    operands[machine->operand_count++] = operand_with(low->result, OPERAND_TIED);
    machine->operands = operands;
    machine->opcode = (uint16_t)opcode;
    pack->result = high->result;
    return true;
}

bool select_fused(Selector *s, DagNode *node)
{
    if (dag_group(node->op) == DAG_GROUP_INTEGER) {
        if (node->type == TYPE_I1)
            return fuse_scalar_not(s, node);
        return node->type == TYPE_I32 && node->count == 2 && fuse_integer(s, node);
    }
    if (node->op == DAG_FADD)
        return fuse_subtraction(s, node);
    if (!node->in_vector_bank)
        return fuse_scalar_widening(s, node);
    switch (node->op) {
    case DAG_PACK: return fuse_bfloat_pair(s, node) || fuse_pack(s, node);
    case DAG_FMA: return fuse_mixed(s, node);
    case DAG_UITOFP: return fuse_byte_conversion(s, node);
    case DAG_FMINIMUM:
    case DAG_FMAXIMUM:
    case DAG_HW_MIN:
    case DAG_HW_MAX: return fuse_nest(s, node);
    default: return false;
    }
}

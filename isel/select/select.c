/* The selection of each kind of node. Regular ones go by a table row; the others have a function here. */
#include "isel/select/selector.h"

static void select_by_pattern(Selector *s, DagNode *node)
{
    Pattern pattern = select_pattern(node->op, node->type);
    if (pattern.scalar == M_none && pattern.vector == M_none)
        dag_cannot_select(s->context, s->origin, node);
    DagNode **operands = node->operands;
    if (node->type == TYPE_I1) {
        select_from_nodes(s, node, select_mask_opcode(s->target, pattern.scalar), operands, 2);
        s->scc = node->in_vector_bank ? NULL : node; /* SCC says whether the result is not 0 */
    } else if (!node->in_vector_bank) {
        select_from_nodes(s, node, pattern.scalar, operands, node->count);
    } else if (pattern.shape == VECTOR_REVERSED) {
        select_from_nodes(s, node, pattern.vector, (DagNode *[]){operands[1], operands[0]}, 2);
    } else if (pattern.shape == VECTOR_PLUS_ZERO) {
        select_define(s, node, pattern.vector, OPERANDS(select_value(s, operands[0]), operand_immediate(0)));
    } else {
        select_from_nodes(s, node, pattern.vector, operands, node->count)->machine.modifiers =
            pattern.shape == VECTOR_CLAMPED ? MODIFIER_CLAMP : 0;
    }
}

/* The carry between the halves travels in SCC or in a lane mask. */
static void select_long_sum(Selector *s, DagNode *node)
{
    bool adds = node->op == DAG_ADD;
    Bank bank = node->in_vector_bank ? BANK_VGPR : BANK_SGPR;
    Operand a[2], b[2], sum[2];
    for (unsigned i = 0; i < 2; i++) {
        a[i] = select_word(s, node->operands[0], i);
        b[i] = select_word(s, node->operands[1], i);
        sum[i] = mir_new_register(s->function, bank, 1);
    }
    if (bank == BANK_SGPR) {
        if (select_needs_literal(a[1]) && select_needs_literal(b[1]))
            a[1] = select_copy(s, a[1], bank, 1); /* nothing may come between the two instructions */
        node->selected = EMIT(adds ? M_s_add_u32 : M_s_sub_u32, sum[0], a[0], b[0]);
        EMIT(!adds                                   ? M_s_subb_u32
             : planted(s->context, PLANT_LOST_CARRY) ? M_s_add_u32
                                                     : M_s_addc_u32,
             sum[1], a[1], b[1]);
    } else {
        Operand carry = select_new_mask(s);
        node->selected = EMIT(adds ? M_v_add_co_u32 : M_v_sub_co_u32, sum[0], carry, a[0], b[0]);
        EMIT(adds ? M_v_add_co_ci_u32 : M_v_sub_co_ci_u32, sum[1], select_new_mask(s), a[1], b[1], carry);
    }
    node->result = select_sequence(s, bank, sum, 2);
}

static void select_choice(Selector *s, DagNode *node)
{
    DagNode **operands = node->operands;
    if (node->in_vector_bank) {
        select_from_nodes(s, node, M_v_cndmask_b32, (DagNode *[]){operands[2], operands[1], operands[0]}, 3);
        return;
    }
    Operand if_true = select_value(s, operands[1]), if_false = select_value(s, operands[2]);
    if (select_needs_literal(if_true) && select_needs_literal(if_false))
        if_true = select_copy(s, if_true, BANK_SGPR, 1);
    select_scc(s, operands[0]);
    select_define(s, node, M_s_cselect_b32, OPERANDS(if_true, if_false));
}

/* Where no user folds it into a modifier, the sign is changed as a bit. */
static void select_sign(Selector *s, DagNode *node)
{
    Pattern pattern = select_pattern(node->op == DAG_FNEG ? DAG_XOR : DAG_AND, TYPE_I32);
    Bank bank = node->in_vector_bank ? BANK_VGPR : BANK_SGPR;
    uint32_t sign = node->type == TYPE_V2F16 ? 0x80008000 : node->type == TYPE_F16 ? 0x8000 : 0x80000000;
    unsigned top = node->type == TYPE_F64;
    Operand word = select_word(s, node->operands[0], top);
    node->result = mir_new_register(s->function, bank, 1);
    node->selected = EMIT(bank == BANK_VGPR ? pattern.vector : pattern.scalar, node->result,
                          operand_immediate((int32_t)(node->op == DAG_FNEG ? sign : ~sign)), word);
    if (top)
        node->result = select_sequence(s, bank, OPERANDS(select_word(s, node->operands[0], 0), node->result));
}

static void select_pack(Selector *s, DagNode *node)
{
    Operand halves[2];
    bool is_high[2];
    for (unsigned i = 0; i < 2; i++) {
        DagNode *half = node->operands[i];
        is_high[i] = dag_is_high_half(half) && (node->in_vector_bank || i);
        halves[i] = select_value(s, is_high[i] ? half->operands[0] : half);
    }
    if (node->in_vector_bank)
        select_define(s, node, M_v_perm_b32,
                      OPERANDS(halves[1], halves[0],
                               operand_immediate((is_high[0] ? 0x0302 : 0x0100) |
                                                 (is_high[1] ? 0x07060000 : 0x05040000))));
    else
        select_define(s, node, is_high[1] ? M_s_pack_lh_b32_b16 : M_s_pack_ll_b32_b16, halves, 2);
}

static void select_read_first_lane(Selector *s, DagNode *node)
{
    if (node->type == TYPE_I1) /* the mask is uniform, so any active lane will do */
        select_scalar_boolean(s, node, node->operands[0]);
    else
        select_from_nodes(s, node, M_v_readfirstlane_b32, node->operands, 1);
}

/* A vector compare writes 0 for inactive lanes; any other mask may have junk there. */
static void select_ballot(Selector *s, DagNode *node)
{
    DagNode *mask = node->operands[0];
    if (mask->in_vector_bank && (mask->op == DAG_ICMP || mask->op == DAG_FCMP))
        node->result = select_value(s, mask);
    else
        select_define(s, node, select_mask_opcode(s->target, M_s_and_b32),
                      OPERANDS(select_exec(s), select_value(s, mask)));
}

/* An operand beyond the row's is the value for vcc, or else what the result's register starts with. */
static void select_machine(Selector *s, DagNode *node)
{
    const InstructionInfo *info = &instruction_table[node->opcode];
    unsigned count = info->operand_count - info->result_count;
    Operand sources[MAX_ROW_OPERANDS] = {0};
    for (unsigned i = 0; i < count; i++)
        sources[i] = select_source(s, node->operands[i], node->opcode, info->result_count + i);
    /* The row cannot say that these must be VGPRs, or how wide they are. */
    unsigned address = !info->result_count;
    if (node->detail != ENCODING_NATIVE || info->format == FORMAT_MIMG ||
        (info->format == FORMAT_MUBUF && sources[address].kind != OPERAND_NONE))
        for (unsigned i = 0; i <= address; i++)
            sources[i] = select_in_vgprs(s, sources[i], dag_word_count(node->operands[i]->type));
    if (node->count > count && info->effects & READS_VCC)
        select_move(s, operand_physical(REG_VCC_LO, s->target->mask_width),
                    select_value(s, node->operands[count]));
    else if (node->count > count) {
        sources[count] = operand_with(
            select_in_vgprs(s, select_value(s, node->operands[count]), dag_word_count(node->type)),
            OPERAND_TIED);
        count++;
    }
    sources[0].flags |= node->flags & DAG_SIGNED_A ? OPERAND_NEG : 0;
    sources[1].flags |= node->flags & DAG_SIGNED_B ? OPERAND_NEG : 0;
    sources[2].flags |= node->flags & DAG_HIGH_C ? OPERAND_HIGH : 0;

    MirInstruction *instruction = select_define(s, node, node->opcode, sources, count);
    if (node->detail != ENCODING_NATIVE)
        instruction->machine.encoding = node->detail;
    instruction->machine.modifiers = node->machine.modifiers;
    instruction->machine.control = node->machine.control;
    instruction->machine.offset = (int32_t)node->immediate;
    instruction->memory.flags = node->flags & IR_VOLATILE ? MIR_VOLATILE : 0;
}

/* A call or a return. The registers that its COPY_TO_REGs fill are implicit operands. */
static void select_transfer(Selector *s, DagNode *node)
{
    bool calls = node->op == DAG_CALL;
    Operand *operands = ARENA_UNCLEARED(&s->context->scratch, Operand, node->count + node->immediate + 1);
    unsigned count = 0;
    if (calls)
        operands[count++] = operand_physical(REG_RETURN_ADDRESS, 2);
    for (unsigned i = 0; i < node->count; i++)
        operands[count++] = node->operands[i]->op == DAG_COPY_TO_REG
                                ? operand_physical((unsigned)node->operands[i]->immediate, 1)
                                : select_value(s, node->operands[i]);
    for (unsigned i = 0; i < node->immediate; i++)
        operands[count++] = operand_with(operand_physical(REG_VGPR0 + i, 1), OPERAND_DEF);
    node->selected = select_emit(s, calls ? M_s_swappc_b64 : node->opcode, operands, count);
    node->selected->machine.control = node->detail;
    s->cache_generation++; /* a constant is cheaper to make again than to keep across a call */
}

static void select_symbol(Selector *s, DagNode *node)
{
    Operand symbol = {.kind = OPERAND_SYMBOL, .index = (uint32_t)node->immediate};
    if (node->type == TYPE_I32) { /* a variable in LDS, which the loader places */
        symbol.part = RELOCATION_ABS32_LO;
        select_define(s, node, M_s_mov_b32, &symbol, 1);
        return;
    }
    symbol.part = node->detail ? RELOCATION_GOTPCREL32_LO : RELOCATION_REL32_LO;
    select_define(s, node, M_SI_PC_ADD_REL_OFFSET, &symbol, 1);
}

static void fill_live_out(Selector *s, LiveOut *live_out, DagNode *value)
{
    live_out->operand = select_value(s, value);
    live_out->known = value->known;
    live_out->divergent = value->divergent;
    live_out->in_vector_bank = value->in_vector_bank;
}

static void select_node(Selector *s, DagNode *node)
{
    switch (node->op) {
    case DAG_PAIR:
    case DAG_TUPLE:
    case DAG_PART:
    case DAG_BRANCH: break;
    case DAG_COPY_TO_LIVE_OUT: fill_live_out(s, node->live_out, node->operands[0]); break;
    case DAG_COPY_TO_REG:
        select_move(s, operand_physical((unsigned)node->immediate, 1), select_value(s, node->operands[0]));
        break;
    case DAG_COPY_FROM_REG:
        node->result = select_copy(s, operand_physical((unsigned)node->immediate, 1), BANK_VGPR, 1);
        break;
    case DAG_TO_VGPR:
        s->reason = "Lanes leave this loop on different trips, and each must keep the value of its last one.";
        node->result = select_copy(s, select_value(s, node->operands[0]), BANK_VGPR, 1);
        break;
    case DAG_SYMBOL: select_symbol(s, node); break;
    case DAG_CALL:
    case DAG_RETURN: select_transfer(s, node); break;
    case DAG_LOAD:
    case DAG_STORE:
    case DAG_ATOMIC: select_access(s, node); break;
    case DAG_FENCE: select_define(s, node, M_ATOMIC_FENCE, NULL, 0)->memory = node->memory.machine; break;
    case DAG_PACK: select_pack(s, node); break;
    case DAG_READ_FIRST_LANE: select_read_first_lane(s, node); break;
    case DAG_BALLOT: select_ballot(s, node); break;
    case DAG_MACHINE: select_machine(s, node); break;
    case DAG_FLAG:
        node->result = (Operand){.kind = OPERAND_VIRTUAL,
                                 .width = s->target->mask_width,
                                 .index = node->operands[0]->result.index + 1};
        break;
    case DAG_SELECT: select_choice(s, node); break;
    case DAG_FNEG:
    case DAG_FABS: select_sign(s, node); break;
    case DAG_ICMP:
    case DAG_FCMP:
    case DAG_CLASS:
        if (node->in_vector_bank)
            select_from_nodes(s, node, select_compare_opcode(node), node->operands, 2);
        break;
    default:
        if (node->type == TYPE_I64 && (node->op == DAG_ADD || node->op == DAG_SUB))
            select_long_sum(s, node);
        else if (node->source && node->op != DAG_CTPOP)
            select_from_nodes(s, node, select_conversion_opcode(node->op, node->type, node->source),
                              node->operands, 1);
        else
            select_by_pattern(s, node);
    }
}

void select_dag(Selector *s, const Dag *dag)
{
    ARRAY_EACH (i, dag->nodes) {
        DagNode *node = dag->nodes.items[i];
        if (dag_group(node->op) == DAG_GROUP_LEAF) /* a leaf, which waits for a user to ask */
            continue;
        s->origin = node->origin;
        s->reason = node->reason;
        if (!s->context->optimize || !select_fused(s, node))
            select_node(s, node);
    }
    s->reason = NULL;
}

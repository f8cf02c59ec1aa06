/* Instruction selection: gives each node of a block's DAG its machine instructions.
 *
 * Needs:  a legal DAG.
 * Leaves: machine IR in SSA form, in which each result is a new virtual register.
 *
 *   t2: i32 = add t0, t1 ; uniform, SGPR      =>   %2 = s_add_i32 %0, %1
 *   t4: i32 = shl t3, t2 ; divergent, VGPR    =>   %4 = v_lshlrev_b32 %2, %3
 *
 * The method is macro expansion: the nodes are taken in the order of the list, and each is expanded by
 * itself. Regular ones go by a row of opcodes.c, and the others have a function here. A later node may do an
 * earlier one's work too (fuse.c). The earlier instruction then has no reader, and dead.c drops it at the
 * end.
 *
 * Constants, tuples and scalar compares cost an instruction in one place and nothing in another. So they emit
 * nothing when their turn comes, and wait for a user to ask (select_value in operands.c). */
#include "isel/select/assembly.h"
#include "isel/select/selector.h"

/* ---- Arithmetic ---- */

static void select_vector_pattern(Selector *s, DagNode *node, Pattern pattern)
{
    DagNode **operands = node->operands;
    switch ((PatternShape)pattern.shape) {
    case IN_ORDER: select_from_nodes(s, node, pattern.vector, operands, node->count); break;
    case VECTOR_REVERSED:
        select_from_nodes(s, node, pattern.vector, (DagNode *[]){operands[1], operands[0]}, 2);
        break;
    case VECTOR_CLAMPED:
        select_from_nodes(s, node, pattern.vector, operands, node->count);
        node->selected->machine.modifiers = MODIFIER_CLAMP;
        break;
    case VECTOR_PLUS_ZERO:
        select_define(s, node, pattern.vector, OPERANDS(select_value(s, operands[0]), operand_immediate(0)));
        break;
    }
}

static void select_by_pattern(Selector *s, DagNode *node)
{
    Pattern pattern = select_pattern(node->op, node->type);
    if (node->type == TYPE_I1) {
        select_from_nodes(s, node, target_mask_opcode(s->target, pattern.scalar), node->operands,
                          node->count);
        /* The instruction sets SCC if its result is not 0. For a scalar boolean, that is the boolean. */
        if (!node->in_vector_bank)
            s->scc = node;
    } else if (node->in_vector_bank) {
        select_vector_pattern(s, node, pattern);
    } else if (node->op == DAG_FMA) {
        select_scalar_fma(s, node, pattern.scalar);
    } else {
        select_from_nodes(s, node, pattern.scalar, node->operands, node->count);
    }
}

/* The words of a 64-bit sum or difference, low word first. */
typedef struct {
    Operand a[2];
    Operand b[2];
    Operand result[2];
} LongSum;

/* The carry travels in SCC. */
static void emit_scalar_sum(Selector *s, DagNode *node, LongSum *sum)
{
    Opcode low = node->op == DAG_ADD ? M_s_add_u32 : M_s_sub_u32;
    Opcode high = node->op == DAG_ADD ? M_s_addc_u32 : M_s_subb_u32;
    if (node->op == DAG_ADD && planted(s->context, PLANT_LOST_CARRY))
        high = M_s_add_u32;
    /* An instruction has room for one literal, and no move may come between these two. */
    if (select_needs_literal(sum->a[1]) && select_needs_literal(sum->b[1]))
        sum->a[1] = select_copy(s, sum->a[1], BANK_SGPR, 1);
    node->selected = EMIT(low, sum->result[0], sum->a[0], sum->b[0]);
    EMIT(high, sum->result[1], sum->a[1], sum->b[1]);
}

/* Each lane has a carry of its own, so they travel in a lane mask. */
static void emit_vector_sum(Selector *s, DagNode *node, const LongSum *sum)
{
    Opcode low = node->op == DAG_ADD ? M_v_add_co_u32 : M_v_sub_co_u32;
    Opcode high = node->op == DAG_ADD ? M_v_add_co_ci_u32 : M_v_sub_co_ci_u32;
    Operand carry = select_new_mask(s);
    node->selected = EMIT(low, sum->result[0], carry, sum->a[0], sum->b[0]);
    Operand unused_carry = select_new_mask(s);
    EMIT(high, sum->result[1], unused_carry, sum->a[1], sum->b[1], carry);
}

/* An i64 is added or subtracted by two instructions, with a carry between them, unless one can do it all. */
static void select_long_sum(Selector *s, DagNode *node)
{
    if (!node->in_vector_bank && select_whole_scalar_sum(s, node))
        return;
    Bank bank = select_register_kind(node);
    LongSum sum;
    for (unsigned i = 0; i < 2; i++) {
        sum.a[i] = select_word(s, node->operands[0], i);
        sum.b[i] = select_word(s, node->operands[1], i);
        sum.result[i] = mir_new_register(s->function, bank, 1);
    }
    if (node->in_vector_bank)
        emit_vector_sum(s, node, &sum);
    else
        emit_scalar_sum(s, node, &sum);
    node->result = select_sequence(s, bank, sum.result, 2);
}

/* For a SELECT node. */
static void select_choice(Selector *s, DagNode *node)
{
    DagNode *condition = node->operands[0];
    if (node->in_vector_bank) {
        DagNode *sources[] = {node->operands[2], node->operands[1], condition}; /* the false value is first */
        select_from_nodes(s, node, M_v_cndmask_b32, sources, 3);
        return;
    }
    Operand if_true = select_value(s, node->operands[1]);
    Operand if_false = select_value(s, node->operands[2]);
    /* An instruction has room for one literal, and no move may come between it and what sets SCC. */
    if (select_needs_literal(if_true) && select_needs_literal(if_false))
        if_true = select_copy(s, if_true, BANK_SGPR, 1);
    select_scc(s, condition);
    select_define(s, node, M_s_cselect_b32, OPERANDS(if_true, if_false));
}

/* FNEG flips the sign bit and FABS clears it. Most users do that themselves, by a modifier on the operand,
 * and then this instruction is dropped. */
static void select_sign(Selector *s, DagNode *node)
{
    bool negates = node->op == DAG_FNEG;
    Pattern pattern = select_pattern(negates ? DAG_XOR : DAG_AND, TYPE_I32);
    Opcode opcode = node->in_vector_bank ? pattern.vector : pattern.scalar;
    Bank bank = select_register_kind(node);

    unsigned top = dag_word_count(node->type) - 1; /* the word that has the sign */
    uint32_t sign = (uint32_t)(dag_sign_mask(node->type) >> (32 * top));
    uint32_t mask = negates ? sign : ~sign;
    Operand old_word = select_word(s, node->operands[0], top);
    Operand new_word = mir_new_register(s->function, bank, 1);
    node->selected = EMIT(opcode, new_word, operand_immediate((int32_t)mask), old_word);
    if (node->type == TYPE_F64)
        node->result = select_sequence(s, bank, OPERANDS(select_word(s, node->operands[0], 0), new_word));
    else
        node->result = new_word;
}

/* A scalar compare sets SCC, which does not last. So it is emitted in front of each reader, by select_scc. */
static void select_compare(Selector *s, DagNode *node)
{
    if (node->in_vector_bank)
        select_from_nodes(s, node, select_compare_opcode(node), node->operands, 2);
}

static void select_conversion(Selector *s, DagNode *node)
{
    Pattern pattern = select_conversion_pattern(node->op, node->type, node->source);
    select_from_nodes(s, node, node->in_vector_bank ? pattern.vector : pattern.scalar, node->operands, 1);
}

static void select_arithmetic(Selector *s, DagNode *node)
{
    switch (node->op) {
    case DAG_SELECT: select_choice(s, node); break;
    case DAG_FNEG:
    case DAG_FABS: select_sign(s, node); break;
    case DAG_ICMP:
    case DAG_FCMP:
    case DAG_CLASS: select_compare(s, node); break;
    case DAG_EXPONENT: select_conversion(s, node); break;
    case DAG_ADD:
    case DAG_SUB:
        if (node->type == TYPE_I64)
            select_long_sum(s, node);
        else
            select_by_pattern(s, node);
        break;
    default: select_by_pattern(s, node); /* which fails if there is none */
    }
}

/* ---- Registers ---- */

/* v_perm_b32 picks each byte of its result from eight: 0 to 3 are those of its second source, and 4 to 7
 * those of its first. So it can take either half of a word, with no shift. */
static void select_vector_pack(Selector *s, DagNode *node)
{
    DagNode *low = node->operands[0];
    DagNode *high = node->operands[1];
    uint32_t low_bytes = 0x0100;
    uint32_t high_bytes = 0x0504;
    if (dag_is_high_half(low)) {
        low = low->operands[0];
        low_bytes = 0x0302;
    }
    if (dag_is_high_half(high)) {
        high = high->operands[0];
        high_bytes = 0x0706;
    }
    Operand second = select_value(s, low);
    Operand first = select_value(s, high);
    select_define(s, node, M_v_perm_b32,
                  OPERANDS(first, second, operand_immediate(high_bytes << 16 | low_bytes)));
}

static void select_scalar_pack(Selector *s, DagNode *node)
{
    DagNode *high = node->operands[1];
    Opcode opcode = M_s_pack_ll_b32_b16;
    if (dag_is_high_half(high)) {
        high = high->operands[0];
        opcode = M_s_pack_lh_b32_b16;
    }
    Operand first = select_value(s, node->operands[0]);
    Operand second = select_value(s, high);
    select_define(s, node, opcode, OPERANDS(first, second));
}

static void select_read_first_lane(Selector *s, DagNode *node)
{
    if (node->type == TYPE_I1) /* the mask is uniform, so any active lane will do */
        select_scalar_boolean(s, node, node->operands[0]);
    else
        select_from_nodes(s, node, M_v_readfirstlane_b32, node->operands, 1);
}

/* A vector compare writes 0 for inactive lanes. Any other mask may have junk there, which exec clears. */
static void select_ballot(Selector *s, DagNode *node)
{
    DagNode *boolean = node->operands[0];
    Operand mask = select_value(s, boolean);
    if (boolean->in_vector_bank && (boolean->op == DAG_ICMP || boolean->op == DAG_FCMP))
        node->result = mask;
    else
        select_define(s, node, target_mask_opcode(s->target, M_s_and_b32), OPERANDS(select_exec(s), mask));
}

static void select_register_node(Selector *s, DagNode *node)
{
    switch (node->op) {
    case DAG_PAIR:
    case DAG_TUPLE:
    case DAG_PART: break; /* these wait for a user */
    case DAG_PACK:
        if (node->in_vector_bank)
            select_vector_pack(s, node);
        else
            select_scalar_pack(s, node);
        break;
    case DAG_READ_FIRST_LANE: select_read_first_lane(s, node); break;
    case DAG_BALLOT: select_ballot(s, node); break;
    case DAG_TO_VGPR:
        s->reason = "Lanes leave this loop on different trips, and each must keep the value of its last one.";
        node->result = select_copy(s, select_value(s, node->operands[0]), BANK_VGPR, 1);
        break;
    case DAG_MACHINE: select_machine(s, node); break;
    case DAG_FLAG: node->result = select_second_result(node->operands[0]); break;
    default: dag_cannot_select(s->context, s->origin, node);
    }
}

/* ---- Into and out of the block ---- */

/* The physical register of a COPY_TO_REG or a COPY_FROM_REG. */
static Operand register_of(const DagNode *copy)
{
    return operand_physical((unsigned)copy->immediate, 1);
}

/* No instruction is needed: later blocks read the value where it is. */
static void fill_live_out(Selector *s, LiveOut *live_out, DagNode *value)
{
    live_out->operand = select_value(s, value);
    live_out->known = value->known;
    live_out->divergent = value->divergent;
    live_out->in_vector_bank = value->in_vector_bank;
}

static void select_symbol(Selector *s, DagNode *node)
{
    Operand symbol = {.kind = OPERAND_SYMBOL, .index = (uint32_t)node->immediate};
    if (node->type == TYPE_I32) { /* a variable in LDS, or a constant that the loader supplies */
        symbol.part = RELOCATION_ABS32_LO;
        select_define(s, node, M_s_mov_b32, &symbol, 1);
        return;
    }
    bool wants_got_entry = node->detail;
    symbol.part = wants_got_entry ? RELOCATION_GOTPCREL32_LO : RELOCATION_REL32_LO;
    select_define(s, node, M_SI_PC_ADD_REL_OFFSET, &symbol, 1);
}

/* The registers that carry arguments and results are operands too, although the hardware's instruction does
 * not name them. That tells the later passes that they are read or written here. */
static void select_call_or_return(Selector *s, DagNode *node)
{
    unsigned result_count = (unsigned)node->immediate;
    Operand *operands = ARENA_UNCLEARED(&s->context->scratch, Operand, 1 + node->count + result_count);
    unsigned count = 0;
    Opcode opcode = node->opcode;
    if (node->op == DAG_CALL) {
        opcode = M_s_swappc_b64;
        operands[count++] = operand_physical(REG_RETURN_ADDRESS, 2);
    }
    for (unsigned i = 0; i < node->count; i++) {
        DagNode *operand = node->operands[i];
        if (operand->op == DAG_COPY_TO_REG)
            operands[count++] = register_of(operand);
        else
            operands[count++] = select_value(s, operand);
    }
    for (unsigned i = 0; i < result_count; i++)
        operands[count++] = operand_with(operand_physical(REG_VGPR0 + i, 1), OPERAND_DEF);
    node->selected = select_emit(s, opcode, operands, count);
    node->selected->machine.control = node->detail; /* the callee's calling convention */
    s->cache_generation++; /* a constant is cheaper to make again than to keep across a call */
}

static void select_boundary_node(Selector *s, DagNode *node)
{
    switch (node->op) {
    case DAG_COPY_TO_LIVE_OUT: fill_live_out(s, node->live_out, node->operands[0]); break;
    case DAG_COPY_TO_REG: select_move(s, register_of(node), select_value(s, node->operands[0])); break;
    case DAG_COPY_FROM_REG: node->result = select_copy(s, register_of(node), BANK_VGPR, 1); break;
    case DAG_SYMBOL: select_symbol(s, node); break;
    case DAG_CALL:
    case DAG_RETURN: select_call_or_return(s, node); break;
    case DAG_INLINE_ASM: select_assembly(s, node); break;
    case DAG_BRANCH: break; /* lane routing ends the block; see isel/routing.c */
    default: dag_cannot_select(s->context, s->origin, node);
    }
}

/* ---- The walk ---- */

static void select_node(Selector *s, DagNode *node)
{
    switch (dag_group(node->op)) {
    case DAG_GROUP_LEAF: break;
    case DAG_GROUP_BOUNDARY: select_boundary_node(s, node); break;
    case DAG_GROUP_MEMORY: select_access(s, node); break;
    case DAG_GROUP_REGISTER: select_register_node(s, node); break;
    case DAG_GROUP_INTEGER:
    case DAG_GROUP_FLOAT: select_arithmetic(s, node); break;
    case DAG_GROUP_CONVERSION: select_conversion(s, node); break;
    case DAG_GROUP_RESIZE: /* legalization leaves none */
    case DAG_GROUP_INVALID: dag_cannot_select(s->context, s->origin, node);
    }
}

void select_dag(Selector *s, const Dag *dag)
{
    ARRAY_EACH (i, dag->nodes) {
        DagNode *node = dag->nodes.items[i];
        if (dag_group(node->op) == DAG_GROUP_LEAF) /* it waits for a user */
            continue;
        s->node = node;
        s->origin = node->origin;
        s->reason = node->reason;
        bool is_fused = s->fuses && select_fused(s, node);
        if (!is_fused)
            select_node(s, node);
    }
    s->node = NULL;
    s->reason = NULL;
}

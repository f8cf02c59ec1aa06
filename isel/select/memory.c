/* Loads, stores, atomics and fences: the opcode by address space and size, and the form of the address. */
#include "isel/select/selector.h"
#include "target/layout.h"

/* ---- Addresses ---- */

/* The hardware adds the two. One that is not wanted is OPERAND_NONE, written "off". */
typedef struct {
    Operand vector;
    Operand scalar;
} Address;

/* A 64-bit address as a base in SGPRs plus an unsigned word. Either is NULL if there is none. */
typedef struct {
    DagNode *base;
    DagNode *offset;
} Sum;

static Sum find_scalar_base(DagNode *address)
{
    if (address->op == DAG_ADD) {
        for (unsigned side = 0; side < 2; side++) {
            DagNode *base = address->operands[side];
            DagNode *offset = address->operands[1 - side];
            if (!base->in_vector_bank && offset->known.max <= UINT32_MAX)
                return (Sum){base, offset};
        }
    }
    if (address->in_vector_bank)
        return (Sum){NULL, NULL};
    return (Sum){address, NULL};
}

static Address base_and_offset(Selector *s, Sum sum)
{
    Operand base = select_value(s, sum.base);
    Operand offset = sum.offset ? select_word(s, sum.offset, 0) : operand_immediate(0);
    if (!operand_is_register(&base))
        base = select_copy(s, base, BANK_SGPR, 2);
    return (Address){.vector = offset, .scalar = base};
}

static Address select_address(Selector *s, DagNode *address, AddressSpace space)
{
    const Operand off = {.kind = OPERAND_NONE};
    if (space == SPACE_GLOBAL || space == SPACE_CONSTANT) {
        Sum sum = find_scalar_base(address);
        if (sum.base)
            return base_and_offset(s, sum);
    }
    Operand value = select_value(s, address);
    if (space != SPACE_PRIVATE || address->in_vector_bank)
        return (Address){.vector = value, .scalar = off};
    if (address->op == DAG_UNDEF || dag_is_value(address, 0))
        value = target_scratch_needs_register(s->target) ? operand_immediate(0) : off;
    return (Address){.vector = off, .scalar = value};
}

/* ---- Opcodes ---- */

Format select_memory_format(const Selector *s, const DagNode *access)
{
    switch (access->memory.space) {
    case SPACE_FLAT: return FORMAT_FLAT;
    case SPACE_GLOBAL:
    case SPACE_CONSTANT: return FORMAT_GLOBAL;
    case SPACE_LDS: return FORMAT_DS;
    case SPACE_PRIVATE: return FORMAT_SCRATCH;
    default: dag_cannot_select(s->context, s->origin, access);
    }
}

/* What a vector access is to be, apart from its address. */
typedef struct {
    Opcode opcode;
    int32_t offset;
    DagNode *data[2]; /* as many as the node has operands after its address */
} VectorAccess;

/* Each of the two offsets has 8 bits. They count elements, or in another opcode strides of 64 elements. */
static void use_two_addresses(VectorAccess *access, const DagNode *node)
{
    unsigned unit = node->memory.size / 2U;
    uint64_t first = node->immediate;
    uint64_t second = first + node->distance;
    access->opcode = node->op == DAG_STORE ? opcode_store_two(unit) : opcode_load_two(unit);
    if (second / unit > UINT8_MAX) {
        access->opcode = instruction_table[access->opcode].stride64;
        unit *= 64;
    }
    access->offset = (int32_t)(first / unit | (second / unit) << 8);
}

static void use_atomic(const Selector *s, VectorAccess *access, const DagNode *node, Format format)
{
    bool returns = node->uses > 0;
    access->opcode = target_atomic_opcode(s->target, format, node->detail, node->memory.size / 4U, returns);
    if (node->detail == ATOMIC_COMPARE_AND_SWAP && format == FORMAT_DS &&
        target_lds_swap_compares_first(s->target)) {
        access->data[0] = node->operands[2];
        access->data[1] = node->operands[1];
    }
}

static VectorAccess choose_access(const Selector *s, const DagNode *node)
{
    Format format = select_memory_format(s, node);
    unsigned size = node->memory.size;
    VectorAccess access = {.offset = (int32_t)node->immediate};
    for (unsigned i = 1; i < node->count; i++)
        access.data[i - 1] = node->operands[i];

    if (node->op == DAG_ATOMIC) {
        use_atomic(s, &access, node, format);
    } else if (node->distance) {
        use_two_addresses(&access, node);
    } else if (node->op == DAG_LOAD) {
        access.opcode = opcode_load(format, size);
    } else if (size == 2 && dag_is_high_half(node->operands[1])) { /* this saves the shift */
        access.opcode = opcode_store_high_half(format, size);
        access.data[0] = node->operands[1]->operands[0];
    } else {
        access.opcode = opcode_store(format, size);
    }
    return access;
}

/* ---- Instructions ---- */

static void select_scalar_load(Selector *s, DagNode *load)
{
    Sum sum = find_scalar_base(load->operands[0]);
    if (sum.offset &&
        sum.offset->known.may_be_one % MIN(load->memory.size, 4)) /* each part would lose its low bits */
        sum = (Sum){load->operands[0], NULL};
    Address address = base_and_offset(s, sum);
    Operand offset = address.vector;
    if (offset.kind == OPERAND_IMMEDIATE && offset.immediate == 0)
        offset = operand_physical(REG_NULL, 1);
    select_define(s, load, opcode_load(FORMAT_SMEM, load->memory.size), OPERANDS(address.scalar, offset));
    load->selected->machine.offset = (int32_t)load->immediate;
}

/* Outside LDS, a compare-and-swap takes both of its values in one tuple. */
static Operand join_values(Selector *s, DagNode *const *values, unsigned words_each)
{
    Operand words[4];
    for (unsigned i = 0; i < 2 * words_each; i++)
        words[i] = select_word(s, values[i / words_each], i % words_each);
    return select_sequence(s, BANK_VGPR, words, 2 * words_each);
}

/* The operands are the result if there is one, the vector address, the data, and the scalar address. */
static void select_vector_access(Selector *s, DagNode *node)
{
    VectorAccess access = choose_access(s, node);
    const InstructionInfo *info = &instruction_table[access.opcode];
    Address address = select_address(s, node->operands[0], node->memory.space);

    Operand operands[MAX_ROW_OPERANDS] = {0};
    unsigned count = info->result_count;
    bool may_leave_result_out = node->uses == 0 && info->operands[0].accepts & ACCEPTS_NONE;
    if (info->result_count > 0 && !may_leave_result_out) {
        node->result = mir_new_register(s->function, BANK_VGPR, dag_word_count(node->type));
        operands[0] = node->result;
    }
    operands[count++] = address.vector;
    unsigned data_count = node->count - 1U;
    if (data_count == 2 && node->memory.space != SPACE_LDS) {
        operands[count++] = join_values(s, access.data, node->memory.size / 4U);
    } else {
        for (unsigned i = 0; i < data_count; i++) {
            operands[count] = select_source(s, access.data[i], access.opcode, count);
            count++;
        }
    }
    operands[count] = address.scalar; /* this is beyond the row's operands in a format that has none */
    node->selected = select_emit(s, access.opcode, operands, info->operand_count);
    node->selected->machine.offset = access.offset;
}

void select_access(Selector *s, DagNode *node)
{
    switch (node->op) {
    case DAG_FENCE: select_define(s, node, M_ATOMIC_FENCE, NULL, 0); break;
    case DAG_LOAD:
    case DAG_STORE:
    case DAG_ATOMIC:
        if (node->op == DAG_LOAD && !node->in_vector_bank)
            select_scalar_load(s, node);
        else
            select_vector_access(s, node);
        break;
    default: dag_cannot_select(s->context, s->origin, node);
    }
    node->selected->memory = node->memory.machine;
}

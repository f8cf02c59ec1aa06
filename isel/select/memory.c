/* Loads, stores and atomics: the opcode by address space and size, and the form of the address. */
#include "isel/select/selector.h"
#include "lower/atomic.h"

typedef struct {
    Operand vector, scalar;
} Address;

/* A 64-bit address may be an SGPR pair plus an unsigned word. */
static DagNode *scalar_base(DagNode *address, DagNode **offset)
{
    for (unsigned i = 0; address->op == DAG_ADD && i < 2; i++) {
        if (!address->operands[i]->in_vector_bank && address->operands[!i]->known.max <= UINT32_MAX) {
            *offset = address->operands[!i];
            return address->operands[i];
        }
    }
    return address->in_vector_bank ? NULL : address;
}

static Address base_and_offset(Selector *s, DagNode *base, DagNode *offset)
{
    Operand pair = select_value(s, base);
    return (Address){offset ? select_word(s, offset, 0) : operand_immediate(0),
                     operand_is_register(&pair) ? pair : select_copy(s, pair, BANK_SGPR, 2)};
}

static Address select_address(Selector *s, DagNode *address, AddressSpace space)
{
    static const Operand off = {.kind = OPERAND_NONE};
    DagNode *offset = NULL,
            *base = space == SPACE_GLOBAL || space == SPACE_CONSTANT ? scalar_base(address, &offset) : NULL;
    if (base)
        return base_and_offset(s, base, offset);
    Operand value = select_value(s, address);
    if (space != SPACE_PRIVATE || address->in_vector_bank)
        return (Address){value, off};
    if (address->op == DAG_UNDEF || dag_is_value(address, 0))
        value = target_has(s->target, FEATURE_SCRATCH_SET_UP) ? operand_immediate(0) : off;
    return (Address){off, value};
}

static Opcode plain_opcode(const DagNode *node)
{
    enum { U8, U16, B32, B64, B96, B128, SIZES };
    /* clang-format off */
#define LOADS(kind) {M_##kind##_load_u8, M_##kind##_load_u16, M_##kind##_load_b32, M_##kind##_load_b64, M_##kind##_load_b96, M_##kind##_load_b128}
#define STORES(kind) {M_##kind##_store_b8, M_##kind##_store_b16, M_##kind##_store_b32, M_##kind##_store_b64, M_##kind##_store_b96, M_##kind##_store_b128}
    static const uint16_t opcodes[][2][SIZES] = {
        [SPACE_FLAT]     = {LOADS(flat),    STORES(flat)},
        [SPACE_GLOBAL]   = {LOADS(global),  STORES(global)},
        [SPACE_LDS]      = {LOADS(ds),      STORES(ds)},
        [SPACE_CONSTANT] = {LOADS(global),  STORES(global)},
        [SPACE_PRIVATE]  = {LOADS(scratch), STORES(scratch)},
    };
#undef LOADS
#undef STORES
    /* clang-format on */
    unsigned size = node->memory.size;
    return opcodes[node->memory.space][node->op == DAG_STORE][size < 4 ? size - 1 : U16 + size / 4];
}

/* Each of the two offsets counts elements, or with the next row 64 of them. */
static Opcode two_address_opcode(const DagNode *node, int32_t *offset)
{
    unsigned unit = node->memory.size / 2U;
    Opcode opcode = node->op == DAG_STORE ? (unit == 4 ? M_ds_store_2addr_b32 : M_ds_store_2addr_b64)
                    : unit == 4           ? M_ds_load_2addr_b32
                                          : M_ds_load_2addr_b64;
    bool strides = (node->immediate + node->opcode) / unit > UINT8_MAX;
    unit *= strides ? 64 : 1;
    *offset = (int32_t)(node->immediate / unit | (node->immediate + node->opcode) / unit << 8);
    return opcode + strides;
}

static Opcode high_half_opcode(AddressSpace space)
{
    return space == SPACE_LDS       ? M_ds_store_b16_d16_hi
           : space == SPACE_FLAT    ? M_flat_store_d16_hi_b16
           : space == SPACE_PRIVATE ? M_scratch_store_d16_hi_b16
                                    : M_global_store_d16_hi_b16;
}

static MirInstruction *select_scalar_load(Selector *s, DagNode *load)
{
    DagNode *offset = NULL, *base = scalar_base(load->operands[0], &offset);
    if (offset && offset->known.may_be_one % 4) { /* each part of the address would lose its two low bits */
        base = load->operands[0];
        offset = NULL;
    }
    Address address = base_and_offset(s, base, offset);
    bool has_offset = address.vector.kind != OPERAND_IMMEDIATE || address.vector.immediate;
    return select_define(
        s, load, M_s_load_b32 + bits_trailing_zeros(load->memory.size / 4),
        OPERANDS(address.scalar, has_offset ? address.vector : operand_physical(REG_NULL, 1)));
}

static MirInstruction *select_vector_access(Selector *s, DagNode *node, int32_t *offset)
{
    AddressSpace space = node->memory.space;
    unsigned width = node->memory.size / 4U;
    DagNode *data[2] = {node->operands[node->count > 1], node->operands[node->count - 1]};
    Opcode opcode = node->op == DAG_ATOMIC ? target_atomic_opcode(s->target, lower_atomic_format(space),
                                                                  node->detail, width, node->uses)
                    : node->opcode         ? two_address_opcode(node, offset)
                                           : plain_opcode(node);
    if (node->op == DAG_STORE && node->memory.size == 2 && dag_is_high_half(data[0])) {
        opcode = high_half_opcode(space);
        data[0] = data[0]->operands[0];
    }
    if (node->op == DAG_ATOMIC && space == SPACE_LDS && !target_has_opcode(s->target, M_ds_cmpstore_b32)) {
        data[0] = node->operands[node->count - 1];
        data[1] = node->operands[1];
    }
    const InstructionInfo *info = &instruction_table[opcode];
    Address address = select_address(s, node->operands[0], space);
    Operand operands[MAX_ROW_OPERANDS] = {0};
    unsigned count = info->result_count;
    if (count && (node->uses || !(info->operands[0].accepts & ACCEPTS_NONE)))
        operands[0] = node->result = mir_new_register(s->function, BANK_VGPR, dag_word_count(node->type));
    operands[count++] = address.vector;
    if (node->count == 3 && space != SPACE_LDS) { /* compare-and-swap takes both values in one tuple */
        Operand words[4];
        for (unsigned i = 0; i < 2 * width; i++)
            words[i] = select_word(s, data[i / width], i % width);
        operands[count++] = select_sequence(s, BANK_VGPR, words, 2 * width);
    } else {
        for (unsigned i = 0; i + 1 < node->count; i++, count++)
            operands[count] = select_source(s, data[i], opcode, count);
    }
    operands[count] = address.scalar;
    return node->selected = select_emit(s, opcode, operands, info->operand_count);
}

void select_access(Selector *s, DagNode *node)
{
    int32_t offset = (int32_t)node->immediate;
    MirInstruction *access =
        dag_is_scalar_load(node) ? select_scalar_load(s, node) : select_vector_access(s, node, &offset);
    access->machine.offset = offset;
    access->memory = node->memory.machine;
}

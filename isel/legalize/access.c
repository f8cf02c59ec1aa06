/* Memory accesses: cut to the sizes that an address space has, with offsets that fit their field. */
#include "isel/legalize/legalize.h"

enum { SCALAR_RANGE = 1 << 20, LDS_RANGE = 1 << 16, VECTOR_RANGE = 1 << 12 };

/* Keeps a scalar base and a 32-bit offset apart. */
static DagNode *add_to_address(Dag *dag, const DagNode *node, int64_t amount)
{
    DagNode *address = node->operands[0];
    if (node->memory.space == SPACE_LDS || node->memory.space == SPACE_PRIVATE)
        return OP32(ADD, address, WORD(amount));
    if (address->op != DAG_ADD || address->operands[0]->facts.per_lane ||
        !dag_is_word(address->operands[1], false) || dag_is_constant(address->operands[1]))
        return OP(ADD, TYPE_I64, address, INT(TYPE_I64, amount));
    DagNode *base = address->operands[0], *offset = address->operands[1];
    if (amount > 0 && offset->facts.max + (uint64_t)amount <= UINT32_MAX)
        return OP(ADD, TYPE_I64, base, OP(ADD, TYPE_I64, offset, INT(TYPE_I64, amount)));
    return OP(ADD, TYPE_I64, OP(ADD, TYPE_I64, base, INT(TYPE_I64, amount)), offset);
}

static int64_t two_address_offset(const DagNode *node)
{
    uint64_t unit = node->memory.size / 2U, offset = node->immediate, apart = node->opcode;
    if (apart % (64 * unit) == 0 && offset % (64 * unit) == 0 && offset < LDS_RANGE &&
        (offset + apart) / (64 * unit) <= UINT8_MAX)
        return (int64_t)offset;
    offset %= 256 * unit;
    return offset % unit == 0 && (offset + apart) / unit <= UINT8_MAX ? (int64_t)offset : 0;
}

/* How much of the offset can stay in the instruction. The rest is round, so that neighbours share its
 * addition. */
static int64_t kept_offset(const DagNode *node)
{
    uint64_t offset = node->immediate;
    /* The scalar unit drops the two low bits of each part of the address before it adds. */
    if (dag_is_scalar_load(node))
        return (int64_t)offset < 0 ? 0 : (int64_t)(offset % SCALAR_RANGE / 4 * 4);
    if (node->opcode)
        return two_address_offset(node);
    if (node->memory.space == SPACE_LDS || node->memory.space == SPACE_FLAT)
        return (int64_t)offset < 0
                   ? 0
                   : (int64_t)(offset % (node->memory.space == SPACE_LDS ? LDS_RANGE : VECTOR_RANGE));
    if (node->memory.space != SPACE_PRIVATE)
        return (int64_t)((offset + VECTOR_RANGE) % (2 * (uint64_t)VECTOR_RANGE)) - VECTOR_RANGE;
    /* Scratch goes wrong when the register by itself is negative. */
    return (int64_t)offset >= 0 && dag_is_nonnegative(node->operands[0], TYPE_I32)
               ? (int64_t)(offset % VECTOR_RANGE)
               : 0;
}

/* The bytes that the first instruction for this access moves. */
static unsigned first_size(const Dag *dag, const DagNode *node)
{
    unsigned size = node->memory.size, align = node->memory.align;
    if (dag_is_scalar_load(node))
        return 1U << (bits_length(size) - 1);
    if (align < 4 && dag->target->system != SYSTEM_HSA) /* only HSA is known to switch unaligned access on */
        size = MIN(size, align);
    if (node->memory.space == SPACE_LDS && align < 16 && size > 4)
        size = MIN(size >= 16 ? 16 : size >= 8 ? 8 : 4, MAX(2 * align, 4));
    return size >= 4 ? MIN(size, 16) & ~3U : MIN(size, 2);
}

static DagNode *split_access(Dag *dag, const DagNode *node)
{
    unsigned size = node->memory.size, width = (size + 3) / 4, count = 0;
    DagNode *words[DAG_MAX_ACCESS / 4], *operands[2] = {node->operands[0]}, *last = NULL;
    DagField fields[DAG_MAX_ACCESS + 1];
    for (unsigned i = 0; node->op == DAG_STORE && i < width; i++)
        words[i] = dag_word(dag, dag_words_type(width), node->operands[1], i);
    for (unsigned done = 0; done < size;) {
        DagNode piece = *node;
        piece.operands = operands;
        piece.immediate += done;
        piece.memory.align = (uint8_t)(1U << bits_trailing_zeros(node->memory.align | done));
        piece.memory.size = (uint8_t)(size - done);
        unsigned step = piece.memory.size = (uint8_t)first_size(dag, &piece);
        if (node->op == DAG_STORE)
            operands[1] = dag_extract_field(dag, words, 8 * (uint64_t)done, dag_bytes_type(step));
        else
            piece.type = dag_words_type((step + 3) / 4);
        last = dag_add(dag, &piece);
        fields[count++] = (DagField){last, dag_bytes_type(step), 8 * (uint64_t)done};
        done += step;
    }
    if (node->op == DAG_STORE)
        return last;
    if (size < 4)
        fields[count++] = (DagField){WORD(0), dag_bytes_type(4 - size), 8 * (uint64_t)size};
    return dag_from_words(dag, node->type, dag_pack_fields(dag, fields, count, width));
}

/* Two words or double words of LDS that are aligned only as one of them is. */
static DagNode *as_two_addresses(Dag *dag, const DagNode *node)
{
    DagNode shape = *node, *operands[3] = {node->operands[0]}, *words[4];
    unsigned width = node->memory.size / 4U;
    shape.opcode = node->memory.size / 2;
    shape.operands = operands;
    if (node->op == DAG_STORE) {
        for (unsigned i = 0; i < width; i++)
            words[i] = dag_word(dag, dag_words_type(width), node->operands[1], i);
        operands[1] = dag_from_words(dag, dag_words_type(width / 2), words);
        operands[shape.count++] = dag_from_words(dag, dag_words_type(width / 2), words + width / 2);
    }
    return dag_add(dag, &shape);
}

DagNode *legalize_access(Dag *dag, const DagNode *node)
{
    const DagMemory *memory = &node->memory;
    bool is_whole = node->op == DAG_ATOMIC || node->opcode;
    if (!is_whole && first_size(dag, node) != memory->size)
        return split_access(dag, node);
    if (!is_whole && memory->space == SPACE_LDS && memory->size > 4 && memory->align < memory->size)
        return as_two_addresses(dag, node);
    int64_t kept = kept_offset(node);
    if (kept == (int64_t)node->immediate)
        return NULL;
    DagNode shape = *node, *operands[3];
    memcpy(operands, node->operands, node->count * sizeof(DagNode *));
    operands[0] = add_to_address(dag, node, (int64_t)(node->immediate - (uint64_t)kept));
    shape.operands = operands;
    shape.immediate = (uint64_t)kept;
    return dag_add(dag, &shape);
}

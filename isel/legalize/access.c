/* Memory accesses: cut to the sizes that an address space has, with offsets that fit their field. */
#include "isel/legalize/legalize.h"
#include "target/legality.h"
#include "target/opcodes.h"

/* An instruction adds a constant offset to its address. In LDS that is below this in every family. */
enum { LDS_RANGE = 1 << 16 };

/* Whether it is a 64-bit base in SGPRs, plus a variable that fits a word. */
static bool is_scalar_base_plus_word(const DagNode *address)
{
    return address->op == DAG_ADD && !address->operands[0]->in_vector_bank &&
           dag_is_word(address->operands[1], false) && !dag_is_constant(address->operands[1]);
}

/* Keeps a scalar base and a 32-bit offset apart, since the instruction can add those itself. */
static DagNode *add_to_address(Dag *dag, const DagNode *node, int64_t amount)
{
    DagNode *address = node->operands[0];
    if (node->memory.space == SPACE_LDS || node->memory.space == SPACE_PRIVATE)
        return OP32(ADD, address, WORD(amount));
    if (!is_scalar_base_plus_word(address))
        return OP(ADD, TYPE_I64, address, INT(TYPE_I64, amount));
    DagNode *base = address->operands[0];
    DagNode *offset = address->operands[1];
    if (amount > 0 && offset->known.max + (uint64_t)amount <= UINT32_MAX)
        return OP(ADD, TYPE_I64, base, OP(ADD, TYPE_I64, offset, INT(TYPE_I64, amount)));
    return OP(ADD, TYPE_I64, OP(ADD, TYPE_I64, base, INT(TYPE_I64, amount)), offset);
}

/* Each of the two offsets has 8 bits, and counts elements or strides of 64 elements. */
static int64_t two_address_offset(const DagNode *node)
{
    uint64_t element = node->memory.size / 2U;
    uint64_t stride = 64 * element;
    uint64_t offset = node->immediate;
    bool in_whole_strides = node->distance % stride == 0 && offset % stride == 0;
    if (in_whole_strides && offset < LDS_RANGE && (offset + node->distance) / stride <= UINT8_MAX)
        return (int64_t)offset;
    offset %= 256 * element;
    if (offset % element == 0 && (offset + node->distance) / element <= UINT8_MAX)
        return (int64_t)offset;
    return 0;
}

/* For a field that holds 0 up to `range`. */
static int64_t unsigned_offset(uint64_t offset, uint64_t range)
{
    if ((int64_t)offset < 0)
        return 0;
    return (int64_t)(offset % range);
}

/* For a field that holds -`range` up to `range`. */
static int64_t signed_offset(uint64_t offset, uint64_t range)
{
    return (int64_t)((offset + range) % (2 * range)) - (int64_t)range;
}

/* For whichever of those the format has. */
static int64_t offset_in_format(const Target *target, Format format, uint64_t offset)
{
    uint64_t range = target_offset_reach(target, format);
    if (target_offset_fits(target, format, -1))
        return signed_offset(offset, range);
    return unsigned_offset(offset, range);
}

/* How much of the offset can stay in the instruction. The rest is round, so that neighbours share its
 * addition. */
static int64_t kept_offset(const Dag *dag, const DagNode *node)
{
    const Target *target = dag->target;
    uint64_t offset = node->immediate;
    /* The scalar unit aligns each part of the address before it adds. */
    if (dag_is_scalar_load(node) || dag_is_narrow_scalar_load(target, node)) {
        int64_t alignment = MIN(node->memory.size, 4);
        return unsigned_offset(offset, target_offset_reach(target, FORMAT_SMEM)) / alignment * alignment;
    }
    if (node->distance)
        return two_address_offset(node);
    switch (node->memory.space) {
    case SPACE_LDS: return unsigned_offset(offset, LDS_RANGE);
    case SPACE_FLAT: return offset_in_format(target, FORMAT_FLAT, offset);
    case SPACE_GLOBAL:
    case SPACE_CONSTANT: return offset_in_format(target, FORMAT_GLOBAL, offset);
    case SPACE_PRIVATE:
        if (target_has(target, FEATURE_SIGNED_SCRATCH))
            return offset_in_format(target, FORMAT_SCRATCH, offset);
        /* Elsewhere scratch goes wrong when the register by itself is negative. */
        if (!dag_is_nonnegative(node->operands[0], TYPE_I32))
            return 0;
        return unsigned_offset(offset, target_offset_reach(target, FORMAT_SCRATCH));
    default: legalize_fail(dag, node);
    }
}

static unsigned round_down_to_power_of_two(unsigned size)
{
    return 1U << (bits_length(size) - 1);
}

/* The bytes that the first instruction for this access moves. */
static unsigned first_size(const Dag *dag, const DagNode *node)
{
    unsigned size = node->memory.size;
    unsigned align = node->memory.align;
    if (dag_is_scalar_load(node)) {
        bool has_instruction = target_has_opcode(dag->target, opcode_load(FORMAT_SMEM, size));
        return has_instruction ? size : round_down_to_power_of_two(size);
    }
    if (align < 4 && dag->target->system != SYSTEM_HSA) /* only HSA is known to switch unaligned access on */
        size = MIN(size, align);
    /* LDS needs alignment to the size, but an access with two addresses moves two aligned elements. */
    if (node->memory.space == SPACE_LDS && align < 16 && size > 4)
        size = MIN(round_down_to_power_of_two(size), MAX(2 * align, 4));
    if (size < 4)
        return MIN(size, 2);
    return MIN(size, 16) / 4 * 4;
}

/* The shape of the next instruction's access, once `done` bytes are done. */
static DagNode next_piece(const Dag *dag, const DagNode *node, unsigned done)
{
    DagNode piece = *node;
    piece.immediate += done;
    piece.memory.align = (uint8_t)(1U << bits_trailing_zeros(node->memory.align | done));
    piece.memory.size = (uint8_t)(node->memory.size - done);
    piece.memory.size = (uint8_t)first_size(dag, &piece);
    return piece;
}

static DagNode *split_load(Dag *dag, const DagNode *load)
{
    unsigned size = load->memory.size;
    DagField fields[DAG_MAX_ACCESS + 1];
    unsigned count = 0;
    unsigned done = 0;
    while (done < size) {
        DagNode piece = next_piece(dag, load, done);
        piece.type = dag_words_type((piece.memory.size + 3U) / 4);
        fields[count++] =
            (DagField){dag_add(dag, &piece), dag_bytes_type(piece.memory.size), 8 * (uint64_t)done};
        done += piece.memory.size;
    }
    if (size < 4) /* a narrow load extends with zeros */
        fields[count++] = (DagField){WORD(0), dag_bytes_type(4 - size), 8 * (uint64_t)size};
    return dag_from_words(dag, load->type, dag_pack_fields(dag, fields, count, (size + 3) / 4));
}

static void get_stored_words(Dag *dag, const DagNode *store, DagNode **words)
{
    unsigned count = (store->memory.size + 3U) / 4;
    for (unsigned i = 0; i < count; i++)
        words[i] = dag_word(dag, dag_words_type(count), store->operands[1], i);
}

/* Gives the last of the stores. */
static DagNode *split_store(Dag *dag, const DagNode *store)
{
    DagNode *words[DAG_MAX_ACCESS / 4];
    get_stored_words(dag, store, words);
    DagNode *last = NULL;
    unsigned done = 0;
    while (done < store->memory.size) {
        DagNode piece = next_piece(dag, store, done);
        DagNode *data = dag_extract_field(dag, words, 8 * (uint64_t)done, dag_bytes_type(piece.memory.size));
        piece.operands = (DagNode *[]){store->operands[0], data};
        last = dag_add(dag, &piece);
        done += piece.memory.size;
    }
    return last;
}

/* Two words or double words of LDS that are aligned only as one of them is. */
static DagNode *as_two_addresses(Dag *dag, const DagNode *node)
{
    DagNode *operands[3] = {node->operands[0]};
    DagNode shape = *node;
    shape.distance = node->memory.size / 2;
    shape.operands = operands;
    if (node->op == DAG_STORE) {
        DagNode *words[4];
        get_stored_words(dag, node, words);
        unsigned element_words = node->memory.size / 8U;
        operands[1] = dag_from_words(dag, dag_words_type(element_words), words);
        operands[2] = dag_from_words(dag, dag_words_type(element_words), words + element_words);
        shape.count = 3;
    }
    return dag_add(dag, &shape);
}

/* Moves all of the offset but `kept` into the address. */
static DagNode *with_offset(Dag *dag, const DagNode *node, int64_t kept)
{
    DagNode *operands[3];
    memcpy(operands, node->operands, node->count * sizeof(DagNode *));
    operands[0] = add_to_address(dag, node, (int64_t)(node->immediate - (uint64_t)kept));
    DagNode shape = *node;
    shape.operands = operands;
    shape.immediate = (uint64_t)kept;
    return dag_add(dag, &shape);
}

DagNode *legalize_access(Dag *dag, const DagNode *node)
{
    const DagMemory *memory = &node->memory;
    bool may_be_cut = node->op != DAG_ATOMIC && node->distance == 0;
    if (may_be_cut && first_size(dag, node) != memory->size)
        return node->op == DAG_STORE ? split_store(dag, node) : split_load(dag, node);
    if (may_be_cut && memory->space == SPACE_LDS && memory->size > 4 && memory->align < memory->size)
        return as_two_addresses(dag, node);
    int64_t kept = kept_offset(dag, node);
    if (kept == (int64_t)node->immediate)
        return NULL;
    return with_offset(dag, node, kept);
}

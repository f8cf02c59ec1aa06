/* Pointers into address space 6, which graphics drivers use to save SGPRs, and the registers of those into
 * address space 7. */
#include "isel/build/rare_pointers.h"

#include "ir/fat_pointer.h"

/* ---- 32-bit constant pointers. The function's "amdgpu-32bit-address-high-bits" are the other half. ---- */

DagNode *build_widened_pointer(Builder *b, DagNode *pointer)
{
    Dag *dag = b->dag;
    return OP(PAIR, TYPE_I64, pointer, WORD(b->function->address_high_bits));
}

/* How far the address lies beyond `base`, if that is a constant; otherwise -1. */
static int64_t distance_from(const DagNode *address, const DagNode *base)
{
    if (!dag_is_by_constant(address, DAG_ADD))
        return -1;
    if (address->operands[0] == base)
        return (int32_t)dag_right(address);
    if (dag_is_by_constant(base, DAG_ADD) && address->operands[0] == base->operands[0])
        return (int32_t)(dag_right(address) - dag_right(base));
    return -1;
}

static bool is_constant_step_without_wrapping(const Builder *b, const IrValue *pointer)
{
    if (pointer->op != IR_GETELEMENTPTR || !(pointer->flags & (IR_NSW | IR_NUW)) ||
        pointer->block != b->block)
        return false;
    for (uint32_t i = 1; i < pointer->operand_count; i++)
        if (pointer->operands[i]->op != IR_CONSTANT)
            return false;
    return true;
}

/* An instruction adds its constant to all 64 bits, so it may take only one that cannot wrap in 32. */
DagNode *build_widened_address(Builder *b, const IrValue *pointer)
{
    Dag *dag = b->dag;
    DagNode *address = build_elements(b, pointer)[0];
    if (is_constant_step_without_wrapping(b, pointer)) {
        DagNode *base = build_operand(b, pointer, 0);
        int64_t distance = distance_from(address, base);
        if (distance > 0)
            return OP(ADD, TYPE_I64, build_widened_pointer(b, base), INT(TYPE_I64, distance));
    }
    return build_widened_pointer(b, address);
}

/* ---- Fat pointers. In memory each has its offset first, but LLVM passes a value as all its descriptors and
 * then all its offsets. ---- */

static size_t register_of(const IrType *type, size_t element)
{
    enum { WORDS = FAT_DESCRIPTOR_WORDS + 1 };
    size_t pointer = element / WORDS;
    size_t word = element % WORDS;
    if (word == 0)
        return type->scalar_count / WORDS * FAT_DESCRIPTOR_WORDS + pointer;
    return pointer * FAT_DESCRIPTOR_WORDS + word - 1;
}

DagNode **build_fat_to_registers(Builder *b, const IrType *type, DagNode *const *elements)
{
    DagNode **parts = build_nodes(b, type->scalar_count);
    for (size_t i = 0; i < type->scalar_count; i++)
        parts[register_of(type, i)] = elements[i];
    return parts;
}

void build_fat_from_registers(const IrType *type, DagNode *const *parts, DagNode **elements)
{
    for (size_t i = 0; i < type->scalar_count; i++)
        elements[i] = parts[register_of(type, i)];
}

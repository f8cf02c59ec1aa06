/* Which operation a vector memory instruction starts, and the immediates of wait instructions. */
#include "target/counters.h"

CountedOperation counted_vmem_operation(const Instruction *instruction)
{
    Format format = instruction_format(instruction);
    if (instruction_has_result(instruction)) {
        if (format == FORMAT_FLAT)
            return OPERATION_FLAT_LOAD;
        if (format == FORMAT_MIMG)
            return OPERATION_IMAGE_LOAD;
        return OPERATION_VECTOR_LOAD;
    }
    if (instruction_loads_to_lds(instruction))
        return OPERATION_VECTOR_LOAD;
    /* Writing a cache back counts as a store. Invalidating one is not counted. */
    if (!instruction_has(instruction, STORES) && instruction->opcode != M_buffer_wbl2)
        return OPERATION_NONE;
    if (format == FORMAT_FLAT)
        return OPERATION_FLAT_STORE;
    if (format == FORMAT_MIMG)
        return OPERATION_IMAGE_STORE;
    return OPERATION_VECTOR_STORE;
}

bool wait_immediate(const WaitInstruction *instruction, Wait wait, unsigned *immediate)
{
    bool has_share = false;
    *immediate = 0;
    for (unsigned i = 0; i < instruction->field_count; i++) {
        const CounterField *field = &instruction->fields[i];
        unsigned count = wait.count[field->counter];
        has_share |= count != NO_WAIT;
        /* NO_WAIT is all ones, so it fills a field of any width. */
        *immediate |= counter_field_bits(field, count);
    }
    return has_share;
}

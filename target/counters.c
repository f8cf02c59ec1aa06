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

Wait wait_of_immediate(const Target *target, unsigned immediate)
{
    const CounterTable *table = target_family(target)->counters;
    Wait wait = wait_for_nothing();
    for (const WaitInstruction *row = table->waits; row < table->waits + table->wait_count; row++) {
        for (unsigned i = 0; row->opcode == M_s_waitcnt && i < row->field_count; i++) {
            const CounterField *field = &row->fields[i];
            unsigned count = field_get(field->low, immediate) | field_get(field->high, immediate);
            if (count < counter_field_limit(field))
                wait.count[field->counter] = (uint8_t)count;
        }
    }
    return wait;
}

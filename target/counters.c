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
    if (instruction_loads_to_lds(instruction) || instruction->opcode == M_global_inv)
        return OPERATION_VECTOR_LOAD;
    /* Writing a cache back counts as a store. Before global_inv, invalidating one was not counted. */
    Opcode opcode = instruction->opcode;
    bool writes_back = opcode == M_buffer_wbl2 || opcode == M_global_wb || opcode == M_global_wbinv;
    if (!instruction_has(instruction, STORES) && !writes_back)
        return OPERATION_NONE;
    if (format == FORMAT_FLAT)
        return OPERATION_FLAT_STORE;
    if (format == FORMAT_MIMG)
        return OPERATION_IMAGE_STORE;
    return OPERATION_VECTOR_STORE;
}

bool wait_take_share(const WaitInstruction *instruction, Wait *wait, unsigned *immediate)
{
    const CounterField *end = instruction->fields + instruction->field_count;
    unsigned wanted = 0;
    for (const CounterField *field = instruction->fields; field < end; field++)
        wanted += wait->count[field->counter] != NO_WAIT;
    if (!wanted || (instruction->is_shorthand && wanted < instruction->field_count))
        return false;
    *immediate = 0;
    for (const CounterField *field = instruction->fields; field < end; field++) {
        /* NO_WAIT is all ones, so it fills a field of any width. */
        *immediate |= counter_field_bits(field, wait->count[field->counter]);
        wait->count[field->counter] = NO_WAIT;
    }
    return true;
}

const WaitInstruction *target_find_wait(const Target *target, Opcode opcode)
{
    const CounterTable *table = target_family(target)->counters;
    for (const WaitInstruction *row = table->waits; row < table->waits + table->wait_count; row++)
        if (row->opcode == opcode)
            return row;
    return NULL;
}

Wait wait_of_immediate(const WaitInstruction *instruction, unsigned immediate)
{
    Wait wait = wait_for_nothing();
    for (unsigned i = 0; i < instruction->field_count; i++) {
        const CounterField *field = &instruction->fields[i];
        unsigned count = field_get(field->low, immediate) | field_get(field->high, immediate);
        if (count < counter_field_limit(field))
            wait.count[field->counter] = (uint8_t)count;
    }
    return wait;
}

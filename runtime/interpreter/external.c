/* Calls to functions that the module only declares. Each lane's call goes to the run's `call_external`, with
 * copies of the buffers that its arguments point into. Without one, the call is an event. */
#include "runtime/interpreter/shadow.h"

#include "ir/library.h"

/* Shows the callee the buffer as it is now. */
static void lend_buffer(Machine *m, Memory *lent, uint64_t address)
{
    const MemoryBuffer *buffer = memory_find_buffer(&m->trial->memory, address);
    if (!buffer || memory_find_buffer(lent, address))
        return;
    machine_count_steps(m, buffer->size / 4);
    uint8_t *copy = memory_add_buffer(lent, buffer->name, buffer->address, NULL, buffer->size)->bytes;
    for (uint64_t i = 0; i < buffer->size; i++)
        copy[i] = shadow_peek(m, (Place){buffer->address + i});
}

static void take_back_changes(Machine *m, const MemoryBuffer *buffer)
{
    for (uint64_t i = 0; i < buffer->size; i++)
        if (buffer->bytes[i] != shadow_peek(m, (Place){buffer->address + i}))
            shadow_write(m, (Place){buffer->address + i}, 1, (Byte[]){byte_exact(buffer->bytes[i])},
                         WRITE_PLAIN);
}

static bool is_printf_allocator(const IrValue *call)
{
    return string_equal(call->callee->symbol.name, STRING(PRINTF_ALLOCATOR)) && !call->callee->blocks.count &&
           call->operand_count == 1 && call->operands[0]->type->kind == IR_TYPE_INTEGER &&
           call->type->kind == IR_TYPE_POINTER;
}

void rule_external(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrValue *call = step->value;
    String name = call->callee->symbol.name;
    if (!call->callee->blocks.count && !call->callee->is_variadic &&
        m->interpreter->module->functions.items[call->callee->symbol.index]->blocks.count)
        machine_stop(m, ENDING_UNDEFINED, "@%.*s is called with other types than it has",
                     STRING_ARGUMENTS(name));
    if (ir_is_opencl_printf(call)) {
        rule_printf(m, step, in, out);
        return;
    }
    if (is_printf_allocator(call)) {
        rule_allocate_record(m, step, in, out);
        return;
    }
    m->changes++; /* the callee may give something else each time */
    if (!m->options->call_external && m->trial->memory.invent) {
        events_call(m, step, in, out);
        return;
    }
    if (!m->options->call_external)
        machine_stop(m, ENDING_UNSUPPORTED, "@%.*s is external", STRING_ARGUMENTS(name));

    Memory lent = {.arena = m->arena};
    Scalar *arguments = machine_scratch(m, call->operand_count * sizeof *arguments);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const IrType *type = call->operands[i]->type;
        arguments[i] = scalar_exact(type->scalar_count ? machine_decide(m, in[i], "an external call") : 0);
        if (type->kind == IR_TYPE_POINTER)
            lend_buffer(m, &lent, (uint64_t)arguments[i].bits);
    }
    const char *refusal =
        m->options->call_external(m->options->external_state, call->callee, arguments, &lent, out);
    if (refusal)
        machine_stop(m, ENDING_UNSUPPORTED, "%s", refusal);
    ARRAY_EACH (i, lent.buffers)
        take_back_changes(m, lent.buffers.items[i]);
}

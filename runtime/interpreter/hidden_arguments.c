/* Which of a kernel's hidden arguments a runtime fills in. The kernel may decline some, and the rest of the
 * block is reserved; what a load finds there is open. The offsets are those of LLVM's AMDGPUUsage. */
#include "runtime/interpreter/shadow.h"

typedef struct {
    uint16_t start, end;
    uint32_t declined_by; /* IrDeclinedInputs */
} HiddenField;

enum { PRINTF_POINTER = 72, DYNAMIC_LDS_SIZE = 120, HIDDEN_BYTES = 256 };

static const HiddenField version_5_fields[] = {
    {0, 24},  /* the counts and sizes of the groups */
    {40, 66}, /* the global offset and the dimensions */
    {80, 88, IR_NO_HOSTCALL_PTR},
    {88, 96, IR_NO_MULTIGRID_SYNC_ARG},
    {96, 104, IR_NO_HEAP_PTR},
    {104, 112, IR_NO_DEFAULT_QUEUE},
    {112, 120, IR_NO_COMPLETION_ACTION},
    {200, 208, IR_NO_QUEUE_PTR},
    {0},
};

static const HiddenField version_4_fields[] = {
    {0, 24},
    {24, 32, IR_NO_HOSTCALL_PTR},
    {32, 40, IR_NO_DEFAULT_QUEUE},
    {40, 48, IR_NO_COMPLETION_ACTION},
    {48, 56, IR_NO_MULTIGRID_SYNC_ARG},
    {0},
};

static bool is_filled_in(const Trial *trial, uint64_t offset)
{
    const IrFunction *kernel = trial->function;
    bool is_version_4 = trial->launch.is_version_4;
    if (kernel->implicit_argument_bytes.is_given && offset >= kernel->implicit_argument_bytes.value)
        return false;
    if (!is_version_4 && offset - PRINTF_POINTER < sizeof(uint64_t))
        return kernel->module->has_printf_formats;
    if (!is_version_4 && offset - DYNAMIC_LDS_SIZE < sizeof(uint32_t))
        return trial->launch.dynamic_lds;
    for (const HiddenField *field = is_version_4 ? version_4_fields : version_5_fields; field->end; field++)
        if (offset >= field->start && offset < field->end)
            return !(field->declined_by & kernel->declined_inputs);
    return false;
}

void hidden_arguments_doubt(Machine *m, Place place, uint64_t size, Byte *bytes)
{
    const Trial *trial = m->trial;
    uint64_t offset = place.address - launch_hidden_arguments_address(&trial->launch);
    if (offset >= HIDDEN_BYTES || trial->function->convention != CONVENTION_KERNEL ||
        m->interpreter->target->system != SYSTEM_HSA)
        return;
    const IrOptional *given = &trial->function->implicit_argument_bytes;
    if (given->is_given && offset >= given->value)
        machine_guess(m, "a load goes past the hidden arguments that the kernel asks for");
    for (uint64_t i = 0; i < size; i++)
        if (!is_filled_in(trial, offset + i))
            bytes[i] = byte_unknown(bytes[i].bits, DOUBT_CHOICE);
}

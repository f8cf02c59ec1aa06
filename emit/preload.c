/* Makes the instructions that load a kernel's preloaded arguments where the firmware has not. */
#include "emit/preload.h"

#include "emit/waits.h"
#include "target/coding.h"
#include "target/opcodes.h"

/* The most words that one load can bring to that register. */
static unsigned load_width(const Target *target, unsigned reg, unsigned words_left)
{
    unsigned width = 8;
    while (width > words_left || reg % register_alignment(target, BANK_SGPR, width))
        width /= 2;
    return width;
}

MirBlock preload_prologue(const MirFunction *function)
{
    MirBlock prologue = {0};
    const Kernel *kernel = mir_symbol(function)->kernel;
    if (!kernel || !kernel->preloaded_words || kernel_is_lifted(kernel)) /* lifted code has its prologue */
        return prologue;

    MirFunction maker = {.target = function->target, .arena = function->arena};
    KernelInputs inputs = kernel_inputs(kernel);
    Operand arguments =
        operand_physical(kernel_input_register(function->target, inputs, INPUT_ARGUMENT_POINTER), 2);
    unsigned word = 0;
    while (word < kernel->preloaded_words) {
        unsigned reg = kernel_first_preloaded_register(inputs) + word;
        unsigned width = load_width(function->target, reg, kernel->preloaded_words - word);
        MirInstruction *load =
            MIR_NEW(&maker, opcode_load(FORMAT_SMEM, 4 * width), operand_physical(reg, width), arguments,
                    operand_physical(REG_NULL, 1));
        mir_insert(&prologue, NULL, load)->machine.offset = (int32_t)(4 * word);
        word += width;
    }
    unsigned counters = target_counting(function->target, OPERATION_SCALAR_LOAD).counters;
    emit_add_wait(&(Cursor){&maker, &prologue}, wait_for_zero(counters));

    int64_t padding_words = PRELOAD_PROLOGUE_SIZE / 4 - 1;
    MIR_EACH_INSTRUCTION (instruction, &prologue)
        padding_words -= target_word_count(function->target, &instruction->machine, NULL);
    mir_insert(&prologue, NULL, MIR_NEW(&maker, M_s_branch, operand_immediate(padding_words)));
    return prologue;
}

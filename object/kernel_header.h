/* Mesa's kernels have no descriptor. Each starts with the 256 bytes of an amd_kernel_code_t, which says much
 * the same, and its code follows. */
#pragma once

#include "object/descriptor.h"

enum { KERNEL_HEADER_SIZE = 256 };

static inline bool symbol_has_header(const Target *target, const Symbol *symbol)
{
    return symbol->kernel && symbol->defined && target->system == SYSTEM_MESA;
}

void kernel_header_build(const Target *target, const Symbol *symbol, uint8_t bytes[KERNEL_HEADER_SIZE]);
/* Gives the descriptor that says the same. False if the bytes are no header whose code follows it. */
bool kernel_header_read(const uint8_t *bytes, uint8_t descriptor[DESCRIPTOR_SIZE]);
/* In bytes. A descriptor does not say this. */
uint32_t kernel_header_arguments_align(const uint8_t *bytes);

/* The 64 bytes from which the hardware starts a kernel's waves. */
#pragma once

#include "object/symbol.h"

enum {
    DESCRIPTOR_SIZE = 64,
    DESCRIPTOR_ENTRY_OFFSET = 16, /* where it holds the code's address minus its own, in 64 bits */
    DESCRIPTOR_RSRC1_OFFSET = 48,
    DESCRIPTOR_RSRC2_OFFSET = 52,
};

typedef enum {
#define FIELD(name, ...) DESCRIPTOR_##name,
#include "object/descriptor.def"
#undef FIELD
    DESCRIPTOR_FIELD_COUNT
} DescriptorField;

uint32_t descriptor_get(const uint8_t *descriptor, DescriptorField field);
/* How many VGPRs a wave is given when DESCRIPTOR_VGPR_BLOCKS holds `blocks`. */
static inline unsigned descriptor_vgpr_count(unsigned blocks, unsigned wave_size)
{
    return (blocks + 1) * (256 / wave_size);
}

/* For a kernel or shader, all but the entry offset. */
void descriptor_build(const Target *target, const Symbol *symbol, uint8_t descriptor[DESCRIPTOR_SIZE]);
/* The block from .amdhsa_kernel to .end_amdhsa_kernel, without those two lines. */
void descriptor_print(Text *out, const uint8_t *descriptor, const Resources *resources);

/* Of all its arguments, the hidden ones included. */
uint32_t kernel_segment_size(const Kernel *kernel);

/* The 64 bytes from which the hardware starts a kernel's waves. */
#pragma once

#include "object/symbol.h"

enum {
    DESCRIPTOR_SIZE = 64,
    DESCRIPTOR_ENTRY_OFFSET = 16, /* where it holds the code's address minus its own, in 64 bits */
    DESCRIPTOR_RSRC3_OFFSET = 44,
    DESCRIPTOR_RSRC1_OFFSET = 48,
    DESCRIPTOR_PROPERTIES_OFFSET = 56,
    RSRC1_REGISTER_COUNTS = 0x3ff, /* its bits that count VGPRs and SGPRs */
};

typedef enum {
#define FIELD(name, ...) DESCRIPTOR_##name,
#include "object/descriptor.def"
#undef FIELD
    DESCRIPTOR_FIELD_COUNT
} DescriptorField;

uint32_t descriptor_get(const uint8_t *descriptor, DescriptorField field);
/* The field must be zero, and the value must fit. */
void descriptor_set(uint8_t *descriptor, DescriptorField field, uint32_t value);
/* By its directive, without ".amdhsa_". DESCRIPTOR_FIELD_COUNT if the processor has none of that name. */
DescriptorField descriptor_field_named(const Target *target, String directive);
/* The most that it can hold; 0 if the processor does not have it. */
uint32_t descriptor_field_limit(const Target *target, DescriptorField field);
/* Sets the counts of registers. `vgprs` includes any accumulators, and `sgprs` the special ones. */
void descriptor_set_registers(const Target *target, uint8_t *descriptor, unsigned vgprs,
                              unsigned first_accumulator, unsigned sgprs);
/* The registers that a wave is given when the low bits of its first resource word are those. */
Resources descriptor_registers(const Target *target, uint32_t rsrc1);
/* The numbered SGPRs, and those that the hardware keeps above them. */
unsigned descriptor_sgpr_total(const Target *target, const Resources *resources);

/* These counts take in the accumulators, which follow the VGPRs in one file. */
unsigned descriptor_vgprs_used(const Resources *resources);
/* The most that a wave of the entry point can be given. */
unsigned descriptor_most_vgprs(const Target *target, const Symbol *entry);
/* The VGPRs that it uses, or as many more as keep a SIMD from running more than `max_waves` of its waves. */
unsigned descriptor_vgpr_total(const Target *target, const Symbol *symbol);

/* For a kernel or shader, all but the entry offset. */
void descriptor_build(const Target *target, const Symbol *symbol, uint8_t descriptor[DESCRIPTOR_SIZE]);
/* The reverse, for a kernel, whose Kernel must be there and zeroed. */
void descriptor_recover(const Target *target, const uint8_t *descriptor, Symbol *symbol);
/* Only what RSRC1 says of the MODE register. The symbol must have its convention. */
void descriptor_recover_mode(uint32_t rsrc1, Symbol *symbol);
/* The block from .amdhsa_kernel to .end_amdhsa_kernel, without those two lines. */
void descriptor_print(Text *out, const Target *target, const uint8_t *descriptor, const Resources *resources);

/* Where its hidden arguments start. */
uint32_t kernel_hidden_offset(const Target *target, const Kernel *kernel);
/* Of all its arguments, the hidden ones included. */
uint32_t kernel_segment_size(const Target *target, const Kernel *kernel);
/* The kernel's name and ".kd". */
String descriptor_name(Arena *arena, String kernel);
/* The reverse; empty if the name is not of that form. */
String descriptor_kernel_name(String name);

/* The constant that holds a kernel's descriptor, and the relocation of it for the kernel of that number. */
static inline Symbol descriptor_symbol(Arena *arena, const Symbol *kernel, const uint8_t *bytes)
{
    return (Symbol){descriptor_name(arena, kernel->name),
                    SYMBOL_CONSTANT,
                    kernel->linkage,
                    kernel->visibility,
                    .defined = true,
                    .size = DESCRIPTOR_SIZE,
                    .align = DESCRIPTOR_SIZE,
                    .bytes = bytes};
}

static inline Relocation descriptor_entry(uint32_t kernel)
{
    return (Relocation){DESCRIPTOR_ENTRY_OFFSET, kernel, RELOCATION_REL64, DESCRIPTOR_ENTRY_OFFSET};
}

static inline bool symbol_has_descriptor(const Target *target, const Symbol *symbol)
{
    return symbol->kernel && symbol->defined && target->system == SYSTEM_HSA;
}

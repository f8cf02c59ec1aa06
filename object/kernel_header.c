/* Turns a kernel's descriptor into the header that Mesa reads, and back. */
#include "object/kernel_header.h"

#include "object/metadata.h"
#include "support/bits.h"
#include "target/target_id.h"

#include <stddef.h>

typedef struct {
    uint32_t major_version;
    uint32_t minor_version;
    uint16_t machine_kind;
    uint16_t machine_version[3];
    int64_t entry_offset;
    uint64_t unused_prefetch[3];
    uint32_t rsrc[2];
    uint32_t properties;
    uint32_t scratch_size;
    uint32_t lds_size;
    uint32_t gds_size;
    uint64_t arguments_size;
    uint32_t barrier_count;
    uint16_t sgpr_count;
    uint16_t vgpr_count;
    uint16_t unused_debug_registers[6];
    /* These four are powers of two. */
    uint8_t arguments_align;
    uint8_t lds_align;
    uint8_t scratch_align;
    uint8_t wave_size;
    int32_t call_convention;
    uint8_t reserved[148];
} KernelHeader;

_Static_assert(sizeof(KernelHeader) == KERNEL_HEADER_SIZE, "the header has no padding");

enum { MAJOR_VERSION = 1, MINOR_VERSION = 2, MACHINE_AMDGPU = 1, NO_CALL_CONVENTION = -1, LEAST_ALIGN = 4 };

enum {
    SHARED_PROPERTIES = 0x47f, /* the enabled inputs and the wave size, which lie as in a descriptor */
    SCRATCH_ELEMENTS_ARE_WORDS = 1 << 17,
    POINTERS_HAVE_64_BITS = 1 << 19,
    HAS_DYNAMIC_STACK = 1 << 20,
    XNACK_MAY_BE_ON = 1 << 22,
    ELF_XNACK_ANY_OR_ON = 0x100,
};

void kernel_header_build(const Target *target, const Symbol *symbol, uint8_t bytes[KERNEL_HEADER_SIZE])
{
    uint8_t descriptor[DESCRIPTOR_SIZE];
    descriptor_build(target, symbol, descriptor);
    KernelHeader header = {
        .major_version = MAJOR_VERSION,
        .minor_version = MINOR_VERSION,
        .machine_kind = MACHINE_AMDGPU,
        .entry_offset = KERNEL_HEADER_SIZE,
        .scratch_size = symbol->resources.stack_size,
        .lds_size = symbol->lds_size,
        .arguments_size = descriptor_get(descriptor, DESCRIPTOR_ARGUMENTS_SIZE),
        .sgpr_count = (uint16_t)descriptor_sgpr_total(target, &symbol->resources),
        .vgpr_count = (uint16_t)symbol->resources.vgpr_count,
        .arguments_align =
            (uint8_t)bits_trailing_zeros(MAX(symbol->kernel->arguments_align, 1U << LEAST_ALIGN)),
        .lds_align = LEAST_ALIGN,
        .scratch_align = LEAST_ALIGN,
        .wave_size = (uint8_t)bits_trailing_zeros(target->wave_size),
        .call_convention = NO_CALL_CONVENTION,
    };
    IsaVersion version = target_isa_version(target);
    header.machine_version[0] = version.major;
    header.machine_version[1] = version.minor;
    header.machine_version[2] = version.stepping;
    shader_resource_words(target, symbol, header.rsrc);
    memcpy(&header.properties, descriptor + DESCRIPTOR_PROPERTIES_OFFSET, sizeof header.properties);
    header.properties &= SHARED_PROPERTIES;
    header.properties |= SCRATCH_ELEMENTS_ARE_WORDS | POINTERS_HAVE_64_BITS;
    if (descriptor_get(descriptor, DESCRIPTOR_DYNAMIC_STACK))
        header.properties |= HAS_DYNAMIC_STACK;
    if (target->elf_flags & ELF_XNACK_ANY_OR_ON)
        header.properties |= XNACK_MAY_BE_ON;
    memcpy(bytes, &header, sizeof header);
}

bool kernel_header_read(const uint8_t *bytes, uint8_t descriptor[DESCRIPTOR_SIZE])
{
    KernelHeader header;
    memcpy(&header, bytes, sizeof header);
    if (header.major_version != MAJOR_VERSION || header.entry_offset != KERNEL_HEADER_SIZE)
        return false;
    uint32_t properties = header.properties & SHARED_PROPERTIES;
    memset(descriptor, 0, DESCRIPTOR_SIZE);
    memcpy(descriptor + DESCRIPTOR_RSRC1_OFFSET, header.rsrc, sizeof header.rsrc);
    memcpy(descriptor + DESCRIPTOR_PROPERTIES_OFFSET, &properties, sizeof properties);
    descriptor_set(descriptor, DESCRIPTOR_LDS_SIZE, header.lds_size);
    descriptor_set(descriptor, DESCRIPTOR_SCRATCH_SIZE, header.scratch_size);
    descriptor_set(descriptor, DESCRIPTOR_ARGUMENTS_SIZE, (uint32_t)header.arguments_size);
    descriptor_set(descriptor, DESCRIPTOR_DYNAMIC_STACK, (header.properties & HAS_DYNAMIC_STACK) != 0);
    /* A header does not say where the accumulators start, so none of the VGPRs is one. */
    descriptor_set(descriptor, DESCRIPTOR_ACCUMULATOR_START, MIN(MAX(header.vgpr_count, 1U) - 1, 255) / 4);
    return true;
}

uint32_t kernel_header_arguments_align(const uint8_t *bytes)
{
    enum { MOST_ALIGN = 24 };
    return 1U << MIN(bytes[offsetof(KernelHeader, arguments_align)], MOST_ALIGN);
}

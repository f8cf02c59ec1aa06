/* A fat pointer's leaves are its offset, any index, and the four words of its descriptor. */
#include "runtime/compare/fat_arguments.h"

#include "ir/fat_pointer.h"
#include "runtime/interpreter/buffer_descriptor.h"

void fat_argument_make(const IrType *type, Uint128 descriptor, uint32_t offset, Scalar *leaves)
{
    leaves[0] = scalar_exact(offset);
    leaves[1] = scalar_exact(0);
    Scalar *words = leaves + type->scalar_count - FAT_DESCRIPTOR_WORDS;
    for (unsigned i = 0; i < FAT_DESCRIPTOR_WORDS; i++)
        words[i] = scalar_exact((uint32_t)(descriptor >> 32 * i));
}

/* With a stride of 0, gfx9 reads gfx11's descriptor as one that is checked by bytes too. */
void fat_argument_cover(const IrType *type, uint64_t address, uint64_t size, Scalar *leaves)
{
    fat_argument_make(type, buffer_view_encode(address, 0, (uint32_t)size, false), 0, leaves);
}

uint64_t fat_argument_address(const IrType *type, const Scalar *leaves)
{
    const Scalar *words = leaves + type->scalar_count - FAT_DESCRIPTOR_WORDS;
    return (uint64_t)(words[0].bits + ((words[1].bits & UINT16_MAX) << 32) + leaves[0].bits);
}

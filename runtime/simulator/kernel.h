/* A kernel's descriptor, which kernel.c launches from and metadata.c checks the metadata against. */
#pragma once

#include "runtime/simulator/wave.h"

typedef struct {
    uint32_t lds_size, scratch_size, arguments_size, reserved;
    int64_t entry_offset;
    uint32_t unused[5];
    uint32_t resources3, resources1, resources2;
    uint16_t enables, preload;
    uint32_t also_unused;
} Descriptor;
_Static_assert(sizeof(Descriptor) == 64, "the layout is the hardware's");

enum { ENABLE_WAVE32 = 1 << 10, ENABLE_DYNAMIC_STACK = 1 << 11 };

/* With gfx942's accumulation registers. */
static inline unsigned kernel_allocated_vgprs(const Group *group, const Descriptor *descriptor)
{
    bool has_large_blocks =
        group->target.wave_size == 32 || group->simulation->program->hardware->has_accumulators;
    return (bit_field(descriptor->resources1, 0, 6) + 1) * (has_large_blocks ? 8 : 4);
}

/* Only gfx9 counts them. */
static inline unsigned kernel_allocated_sgprs(const Descriptor *descriptor)
{
    return (bit_field(descriptor->resources1, 6, 4) + 1) * 8;
}

typedef struct {
    Descriptor descriptor;
    const KernelMetadata *metadata; /* NULL unless its counts of registers bind the code */
    Region *function;
    uint64_t entry;
} Dispatch;

/* Gives a wave of the current group, which has that many work-items, its first state. */
void kernel_start_wave(Wave *wave, const Dispatch *dispatch, unsigned item_count);
/* turns.c: runs every group. `first` serves as the first wave, and as the pattern for the others. */
void turns_run_grid(Wave *first, const Dispatch *dispatch);

/* Each faults, in the name of the launch's first wave, on what a runtime would trip over. */
void metadata_check_descriptor(Wave *wave, const KernelMetadata *metadata, const Descriptor *descriptor);
void metadata_check_launch(Wave *wave, const KernelMetadata *metadata, const Launch *launch);
/* Gives the buffer of arguments new bytes, and leaves its old ones as they were. */
void metadata_place_arguments(Wave *wave, const KernelMetadata *metadata, MemoryBuffer *segment);

/* The types of the WMMA and SWMMAC intrinsics, which multiply matrices that lie spread over a wave's lanes.
 * One name serves two layouts and two wave sizes, and only the types of a call tell which is meant. */
#pragma once

#include "ir/ir.h"

typedef struct {
    unsigned wave_size;
    bool repeats_factors; /* every 16 lanes hold all of A and B, as on gfx11; gfx12 holds each element once */
} IrWmmaLayout;

/* Fails unless the call's types are those of some layout. */
IrWmmaLayout ir_wmma_layout(Context *c, const IrValue *call);

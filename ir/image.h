/* What the name of an image intrinsic says besides its operation. A call keeps both in its `image`. */
#pragma once

/* In the hardware's order. */
typedef enum {
    IR_IMAGE_1D,
    IR_IMAGE_2D,
    IR_IMAGE_3D,
    IR_IMAGE_CUBE,
    IR_IMAGE_1D_ARRAY,
    IR_IMAGE_2D_ARRAY,
    IR_IMAGE_2D_MSAA,
    IR_IMAGE_2D_ARRAY_MSAA,
} IrImageDimension;

typedef enum {
    IR_IMAGE_COMPARE = 1,     /* .c */
    IR_IMAGE_CLAMP = 2,       /* .cl */
    IR_IMAGE_BIAS = 4,        /* .b */
    IR_IMAGE_GRADIENT = 8,    /* .d */
    IR_IMAGE_LEVEL = 16,      /* .l or .mip */
    IR_IMAGE_LEVEL_ZERO = 32, /* .lz */
    IR_IMAGE_OFFSET = 64,     /* .o */
    IR_IMAGE_COARSE = 128,    /* .cd, which is also IR_IMAGE_GRADIENT: one set of gradients serves a quad */
} IrImageVariant;

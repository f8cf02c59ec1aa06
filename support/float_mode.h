/* How a function's floating-point instructions treat denormals: LLVM's "denormal-fp-math" attributes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    DENORMALS_KEPT,    /* "ieee" */
    DENORMALS_FLUSHED, /* "preserve-sign": operands must count as zero, and results may become zero */
    DENORMALS_DYNAMIC, /* "dynamic": either of those, as the caller has set the hardware */
} Denormals;

typedef struct {
    uint8_t results;  /* Denormals */
    uint8_t operands; /* Denormals */
} DenormalMode;

/* The hardware has one mode for float, and one that half and double share. Zeroed, both are IEEE's. */
typedef struct {
    DenormalMode f32, other;
} FloatMode;

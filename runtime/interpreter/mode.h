/* The MODE register, which a wave's lanes share and which outlasts calls. mode.c has the rules that use it.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Its fields. Those for rounding and denormals have two bits for float, and then two for half and double. */
enum {
    ROUNDING_BITS = 0xf,
    DENORMAL_BITS = 0xf0,
    NAN_BITS = 0x300, /* DX10_CLAMP and IEEE, which decide only what the interpreter leaves open */
    CLAMPS_HALVES_BIT = 1 << 23,
};

typedef enum { TO_NEAREST, UPWARD, DOWNWARD, TOWARD_ZERO } Direction;

/* All zeros until the wave first reads or writes the register. */
typedef struct {
    bool is_in_use;
    uint32_t bits;
    uint32_t unknown;
    uint32_t at_start;
    uint32_t settled; /* what it held when a write last had all lanes active */
} WaveMode;

static inline bool mode_rounds_unusually(const WaveMode *mode)
{
    return mode->bits & (ROUNDING_BITS | CLAMPS_HALVES_BIT);
}

/* The bits of a buffer or image intrinsic's cache policy, its last argument. */
#pragma once

#include <stdint.h>

enum {
    IR_POLICY_GLC = 1 << 0, /* gfx942 calls these two sc0 and nt */
    IR_POLICY_SLC = 1 << 1,
    IR_POLICY_DLC = 1 << 2,
    IR_POLICY_SC1 = 1 << 4,
    IR_POLICY_SWIZZLED = 1 << 3 | 1 << 6, /* forbids merging accesses, which we never do; bit 6 is gfx12's */
    IR_POLICY_KNOWN = IR_POLICY_GLC | IR_POLICY_SLC | IR_POLICY_DLC | IR_POLICY_SC1 | IR_POLICY_SWIZZLED,
};

/* gfx12 has two fields in the place of the first five bits: a temporal hint, and above it a scope. */
enum {
    IR_POLICY_HINT = 7,
    IR_POLICY_HINT_AND_SCOPE = 31,
    IR_POLICY_CASCADE = 1 << 2, /* in an atomic's hint: the caches may combine it with others on its way */
    IR_POLICY_KNOWN_WITH_HINTS = IR_POLICY_HINT_AND_SCOPE | 1 << 6,
};

#define IR_POLICY_VOLATILE (UINT32_C(1) << 31)

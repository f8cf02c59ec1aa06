/* Which registers each calling convention uses and preserves, and the inputs that hardware gives a kernel. */
#pragma once

#include "target/register.h"

enum {
    REG_LDS_KERNEL_ID = 15,
    REG_RETURN_ADDRESS = 30,
    REG_STACK_POINTER = 32,
    REG_FRAME_POINTER = 33,
    REG_WORKITEM_IDS = REG_VGPR0 + 31,
    STACK_ALIGNMENT = 16,
};

typedef struct {
    uint8_t first;
    uint8_t count;
} RegisterRun;

typedef struct {
    const char *name;              /* as in LLVM's text */
    RegisterRun argument_sgprs[2]; /* for inreg arguments */
    uint16_t argument_vgprs;       /* from v0 */
    uint16_t result_sgprs;
    uint16_t result_vgprs;
    bool passes_inputs;      /* callees receive the kernel's inputs */
    uint64_t saved_sgprs[2]; /* a bit set */
} ConventionInfo;

extern const ConventionInfo conventions[CONVENTION_COUNT];

/* Whether a function of that convention returns with the register as it found it. */
bool convention_preserves(CallingConvention convention, Register reg);

/* In the order in which the hardware packs them into a kernel's SGPRs. */
typedef enum {
    INPUT_DISPATCH_POINTER,
    INPUT_QUEUE_POINTER,
    INPUT_ARGUMENT_POINTER, /* a kernel gets its arguments' address, a callee that of the hidden ones */
    INPUT_DISPATCH_ID,
    INPUT_GROUP_X,
    INPUT_GROUP_Y,
    INPUT_GROUP_Z,
    INPUT_ITEM_X, /* these three share a VGPR, ten bits each; but see FEATURE_SEPARATE_ITEM_IDS */
    INPUT_ITEM_Y,
    INPUT_ITEM_Z,
    INPUT_COUNT,
    /* With FEATURE_SCRATCH_SET_UP, a kernel that has a stack adds these two to make flat_scratch. They are
     * not passed on. The first follows the dispatch id, and the second the group ids. */
    INPUT_SCRATCH_BASE = INPUT_COUNT,
    INPUT_SCRATCH_OFFSET,
    /* Not from the hardware: a kernel tells its callees which entry of an LDS table is theirs. */
    INPUT_LDS_KERNEL_ID,
} Input;

static inline unsigned input_width(Input input)
{
    return input < INPUT_GROUP_X || input == INPUT_SCRATCH_BASE ? 2 : 1;
}

/* Such an input stays there for the whole wave's life, so no caller passes it on. */
static inline bool input_is_in_ttmp(const Target *target, Input input)
{
    return input >= INPUT_GROUP_X && input <= INPUT_GROUP_Z && target_has(target, FEATURE_IDS_IN_TTMP);
}

/* What the hardware puts in a kernel's registers. */
typedef struct {
    unsigned enabled;         /* a bit for each Input */
    unsigned preloaded_words; /* of the arguments; they follow the other user SGPRs */
} KernelInputs;

enum { MAX_USER_SGPRS = 16 };

unsigned kernel_user_sgpr_count(const Target *target, KernelInputs inputs);
Register kernel_input_register(const Target *target, KernelInputs inputs, Input input);
Register kernel_first_preloaded_register(KernelInputs inputs);
/* Only the processors with accumulator registers have the firmware for it. */
static inline bool kernel_can_preload(const Target *target)
{
    return target->system == SYSTEM_HSA && target_has(target, FEATURE_ACCUMULATORS);
}

Register callee_input_register(Input input);

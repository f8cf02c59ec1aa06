/* Prologue and epilogue insertion: the code that sets up a function's stack frame, and takes it down.
 * Needs:  physical registers; every spill slot counted in frame_size.
 * Leaves: a prologue at the start and an epilogue before each return; frame_size final.
 *
 * Each lane has a stack of its own in scratch memory, which grows upward. A function's *frame* is its part of
 * that. When it is entered, the stack pointer s32 holds where its frame starts:
 *
 *     s32 on entry                                                     s32 during a call
 *     | stack arguments | allocas | spill slots | saved registers      | the callee's frame ...
 *
 * A function that calls nothing leaves s32 alone. One that calls moves s32 past its frame, and finds the
 * frame by the frame pointer s33 instead. A kernel or shader has no caller, so it saves nothing and starts at
 * 0. */
#include "emit/flat_scratch.h"
#include "emit/passes.h"
#include "emit/saves.h"
#include "emit/shader_stack.h"
#include "mir/registers.h"
#include "target/legality.h"

static const Operand stack_pointer = {.kind = OPERAND_PHYSICAL, .width = 1, .index = REG_STACK_POINTER};
static const Operand frame_pointer = {.kind = OPERAND_PHYSICAL, .width = 1, .index = REG_FRAME_POINTER};

static Cursor start_of(MirFunction *function)
{
    return (Cursor){function, function->blocks.items, function->blocks.items[0].first};
}

/* ---- Functions that are called ---- */

typedef struct {
    Saves saves;
    int32_t save_offset; /* where the saved registers start in the frame */
    bool is_far;         /* a scratch instruction's offset cannot reach them all */
} Frame;

/* s32 must point at the frame's start. */
static void transfer_saves(const Frame *frame, Cursor *at, Direction direction)
{
    static const char far_reason[] = "The saved registers lie beyond the reach of a scratch offset.";
    if (frame->saves.slot_count == 0)
        return;
    if (!frame->is_far) {
        saves_transfer(&frame->saves, at, direction, frame->save_offset);
        return;
    }
    Operand distance = operand_immediate(frame->save_offset);
    at->reason = far_reason;
    CURSOR_ADD(at, M_s_add_i32, stack_pointer, stack_pointer, distance);
    saves_transfer(&frame->saves, at, direction, 0);
    at->reason = far_reason;
    CURSOR_ADD(at, M_s_sub_i32, stack_pointer, stack_pointer, distance);
}

static void add_prologue(MirFunction *function, const Frame *frame)
{
    Cursor at = start_of(function);
    transfer_saves(frame, &at, SAVE);
    if (function->has_calls) {
        at.reason = "Callees build their frames above this one, which s33 points at.";
        CURSOR_ADD(&at, M_s_mov_b32, frame_pointer, stack_pointer);
        CURSOR_ADD(&at, M_s_add_i32, stack_pointer, stack_pointer, operand_immediate(function->frame_size));
    }
}

static void add_epilogue(MirFunction *function, const Frame *frame, MirBlock *block)
{
    Cursor at = {function, block, block->last, "The frame is given back."};
    if (function->has_calls)
        CURSOR_ADD(&at, M_s_mov_b32, stack_pointer, frame_pointer);
    transfer_saves(frame, &at, RESTORE);
}

static void build_callable_frame(MirFunction *function)
{
    Frame frame = {.save_offset = (int32_t)bits_align(function->frame_size, SAVE_SLOT_SIZE)};
    saves_plan(function, &frame.saves);
    uint32_t end = (uint32_t)frame.save_offset + SAVE_SLOT_SIZE * frame.saves.slot_count;
    frame.is_far = !target_offset_fits(function->target, FORMAT_SCRATCH, end);
    function->frame_size = (uint32_t)bits_align(end, STACK_ALIGNMENT);

    add_prologue(function, &frame);
    ARRAY_EACH (b, function->blocks)
        if (mir_is_return(&function->blocks.items[b]))
            add_epilogue(function, &frame, &function->blocks.items[b]);
}

/* ---- Kernels and shaders ---- */

static Operand input_operand(const Target *target, KernelInputs inputs, Input input)
{
    return operand_physical(kernel_input_register(target, inputs, input), input_width(input));
}

/* On some processors a kernel must itself tell the hardware where its stacks lie, in the register
 * flat_scratch. It asks for two more inputs, and adds them. */
static void set_flat_scratch(Cursor *at, KernelInputs inputs)
{
    MirFunction *function = at->function;
    Operand base = input_operand(function->target, inputs, INPUT_SCRATCH_BASE);
    Operand offset = input_operand(function->target, inputs, INPUT_SCRATCH_OFFSET);
    ARRAY_PUSH(function->arena, function->live_ins, base);
    ARRAY_PUSH(function->arena, function->live_ins, offset);
    at->reason = "flat_scratch must point at this wave's part of the dispatch's stack memory.";
    flat_scratch_set(at, base, offset);
}

/* The hardware packs the inputs into SGPRs, so the new ones move the group ids up. The body was compiled
 * before anyone knew that it would need a stack, and expects them in their old places. */
static void put_group_ids_back(Cursor *at, KernelInputs old_inputs, KernelInputs inputs)
{
    MirFunction *function = at->function;
    at->reason = "The stack's address has taken the place of this group id.";
    for (Input input = INPUT_GROUP_X; input <= INPUT_GROUP_Z; input++) {
        if (!(old_inputs.enabled & 1U << input))
            continue;
        Operand arrives = input_operand(function->target, inputs, input);
        Operand expected = input_operand(function->target, old_inputs, input);
        CURSOR_ADD(at, M_COPY, expected, arrives);
        ARRAY_PUSH(function->arena, function->live_ins, arrives);
    }
}

static void set_up_scratch(Context *c, MirFunction *function)
{
    Kernel *kernel = mir_symbol(function)->kernel;
    Cursor at = start_of(function);
    if (!kernel) {
        shader_stack_set_up(c, &at);
        return;
    }
    KernelInputs old_inputs = kernel_inputs(kernel);
    kernel->inputs |= 1U << INPUT_SCRATCH_BASE | 1U << INPUT_SCRATCH_OFFSET;
    set_flat_scratch(&at, kernel_inputs(kernel));
    put_group_ids_back(&at, old_inputs, kernel_inputs(kernel));
}

static void build_entry_frame(Context *c, MirFunction *function)
{
    if (function->has_calls) {
        function->frame_size = (uint32_t)bits_align(function->frame_size, STACK_ALIGNMENT);
        Cursor at = start_of(function);
        at.reason = "Callees build their frames above this one.";
        CURSOR_ADD(&at, M_s_mov_b32, stack_pointer, operand_immediate(function->frame_size));
    }
    bool has_stack = function->has_calls || function->frame_size > 0;
    if (has_stack && target_has(function->target, FEATURE_SCRATCH_SET_UP))
        set_up_scratch(c, function);
}

void emit_frames(Context *c, MirFunction *function)
{
    uint32_t limit = target_stack_limit(function->target);
    if (function->frame_size > limit)
        diag_fail(c, DIAG_UNSUPPORTED, mir_first_location(function),
                  "the frame of '%.*s' takes %u bytes a lane; the limit is %u",
                  STRING_ARGUMENTS(mir_symbol(function)->name), function->frame_size, limit);
    if (convention_is_entry(mir_symbol(function)->convention))
        build_entry_frame(c, function);
    else
        build_callable_frame(function);
}

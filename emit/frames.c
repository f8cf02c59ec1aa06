/* Frames: the stack and frame pointers, and the saving of what a function must give back unchanged.
 * Needs:  physical registers; every spill slot counted in frame_size.
 * Leaves: a prologue and epilogues; frame_size final.
 *
 * Registers are saved above the rest of the frame, addressed from the incoming s32. SGPRs cannot be stored,
 * so they go into the lanes of "carrier" VGPRs. */
#include "emit/passes.h"
#include "mir/cursor.h"
#include "mir/registers.h"
#include "target/legality.h"

/* s[40:41] is neither an argument nor preserved in any callable convention. */
enum { EXEC_KEEPER = 40, FIRST_SAVED_VGPR = REG_VGPR0 + 40, MAX_CARRIERS = 4 };

typedef struct {
    Operand vgpr;
    bool borrowed; /* the body or the result needs it too, so its lanes wait in memory */
} Carrier;

typedef struct {
    MirFunction *function;
    uint64_t active_lanes[REG_COUNT / 64]; /* VGPRs to save in the active lanes */
    uint64_t all_lanes[REG_COUNT / 64];    /* VGPRs to save in every lane */
    Register sgprs[REG_VCC_LO];
    unsigned sgpr_count, carrier_count, slot_count;
    Carrier carriers[MAX_CARRIERS];
    int32_t first_slot; /* from s32 while the saves run */
    int32_t bias;       /* added to s32 around the saves, when they would be out of reach */
} Frame;

static const Operand stack_pointer = {.kind = OPERAND_PHYSICAL, .width = 1, .index = REG_STACK_POINTER};
static const Operand frame_pointer = {.kind = OPERAND_PHYSICAL, .width = 1, .index = REG_FRAME_POINTER};
static const Operand off = {.kind = OPERAND_NONE};

/* ---- What to save ---- */

/* amdgpu_gfx returns large results in registers that it otherwise preserves. */
static void find_results(const MirFunction *function, uint64_t *results)
{
    ARRAY_EACH (b, function->blocks) {
        const MirBlock *block = &function->blocks.items[b];
        if (!mir_is_return(block))
            continue;
        MIR_EACH_OPERAND (operand, block->last)
            if (operand->kind == OPERAND_PHYSICAL && operand->index >= REG_VGPR0)
                for (unsigned part = 0; part < operand->width; part++)
                    bitset_add(results, operand->index + part);
    }
}

/* A register that the body never names if there is one within the limit, and otherwise a borrowed one. */
static Carrier choose_carrier(const Frame *frame, const RegisterUse *use, const uint64_t *results)
{
    const MirFunction *function = frame->function;
    CallingConvention convention = mir_symbol(function)->convention;
    Register end = (Register)(REG_VGPR0 + function->vgpr_limit);
    for (Register reg = REG_VGPR0; reg < end; reg++)
        if (!bitset_has(use->named, reg) && !bitset_has(frame->all_lanes, reg) &&
            (!function->has_calls || convention_preserves(convention, reg)))
            return (Carrier){operand_physical(reg, 1), false};
    /* A callee-saved register that is no result holds nothing that matters at either end of the body. */
    Register reg = FIRST_SAVED_VGPR;
    while (bitset_has(frame->all_lanes, reg) || bitset_has(results, reg) ||
           !convention_preserves(convention, reg))
        reg++;
    return (Carrier){operand_physical(reg, 1), true};
}

static void plan_saves(Frame *frame)
{
    const MirFunction *function = frame->function;
    CallingConvention convention = mir_symbol(function)->convention;
    RegisterUse use = mir_register_use(function);
    uint64_t results[REG_COUNT / 64] = {0};
    find_results(function, results);

    /* A call overwrites the return address, which is saved like the rest. s32 is restored by arithmetic. */
    if (function->has_calls)
        bitset_add(use.written, REG_FRAME_POINTER);
    for (unsigned word = 0; word < COUNT_OF(conventions->saved_sgprs); word++)
        for (uint64_t left = use.written[word] & conventions[convention].saved_sgprs[word]; left;
             left &= left - 1)
            if (64 * word + bits_trailing_zeros(left) != REG_STACK_POINTER)
                frame->sgprs[frame->sgpr_count++] = (Register)(64 * word + bits_trailing_zeros(left));

    memcpy(&frame->all_lanes[REG_VGPR0 / 64], function->whole_wave_vgprs, sizeof function->whole_wave_vgprs);
    while (frame->carrier_count * function->target->wave_size < frame->sgpr_count) {
        Carrier carrier = choose_carrier(frame, &use, results);
        bitset_add(frame->all_lanes, carrier.vgpr.index);
        frame->carriers[frame->carrier_count++] = carrier;
        frame->slot_count += carrier.borrowed;
    }
    for (unsigned word = REG_VGPR0 / 64; word < REG_COUNT / 64; word++) {
        uint64_t changed = use.written[word] & ~results[word] & ~frame->all_lanes[word];
        for (; changed; changed &= changed - 1) {
            Register reg = (Register)(64 * word + bits_trailing_zeros(changed));
            if (convention_preserves(convention, reg))
                bitset_add(frame->active_lanes, reg);
        }
        frame->slot_count += bits_count(frame->active_lanes[word]) + bits_count(frame->all_lanes[word]);
    }
}

/* ---- Saving and restoring ---- */

typedef enum { SAVE, RESTORE } Direction;

static void transfer(Cursor *at, Direction direction, Operand vgprs, int32_t offset)
{
    if (direction == RESTORE && vgprs.index == FIRST_SAVED_VGPR &&
        planted(at->function->module->context, PLANT_UNSAVED_REGISTER))
        return;
    cursor_insert(at,
                  mir_new_frame_access(at->function, direction == SAVE, vgprs, off, stack_pointer, offset));
}

/* Returns the offset after the last slot. */
static int32_t transfer_set(Cursor *at, Direction direction, const uint64_t *set, int32_t offset)
{
    for (unsigned reg = REG_VGPR0, width; reg < REG_COUNT; reg += MAX(width, 1)) {
        for (width = 0; width < 4 && reg + width < REG_COUNT && bitset_has(set, reg + width);)
            width++;
        if (width == 0)
            continue;
        if (reg % register_alignment(at->function->target, BANK_VGPR, width))
            width = 1;
        transfer(at, direction, operand_physical(reg, width), offset);
        offset += 4 * (int32_t)width;
    }
    return offset;
}

static void transfer_sgprs(const Frame *frame, Cursor *at, Direction direction, int32_t offset)
{
    unsigned lanes = frame->function->target->wave_size;
    at->reason = "The caller expects this SGPR back unchanged, so it waits in a lane of a VGPR.";
    for (unsigned i = 0; i < frame->carrier_count; i++) {
        Carrier carrier = frame->carriers[i];
        if (carrier.borrowed && direction == RESTORE)
            transfer(at, RESTORE, carrier.vgpr, offset);
        for (unsigned lane = 0; lane < lanes && i * lanes + lane < frame->sgpr_count; lane++) {
            Operand sgpr = operand_physical(frame->sgprs[i * lanes + lane], 1);
            if (direction == SAVE)
                CURSOR_ADD(at, M_v_writelane_b32, carrier.vgpr, sgpr, operand_immediate(lane));
            else
                CURSOR_ADD(at, M_v_readlane_b32, sgpr, carrier.vgpr, operand_immediate(lane));
        }
        if (carrier.borrowed && direction == SAVE)
            transfer(at, SAVE, carrier.vgpr, offset);
        offset += 4 * carrier.borrowed;
    }
}

static void transfer_whole_wave(const Frame *frame, Cursor *at, Direction direction, int32_t offset)
{
    static const char reason[] =
        "v_writelane ignores exec, so this VGPR is saved and restored in every lane.";
    unsigned count = 0;
    for (size_t word = 0; word < COUNT_OF(frame->all_lanes); word++)
        count += bits_count(frame->all_lanes[word]);
    if (count == 0)
        return;
    const Target *target = frame->function->target;
    bool wide = target->mask_width == 2;
    Operand keeper = operand_physical(EXEC_KEEPER, target->mask_width);
    at->reason = reason;
    CURSOR_ADD(at, wide ? M_s_or_saveexec_b64 : M_s_or_saveexec_b32, keeper, operand_immediate(-1));
    if (direction == RESTORE)
        transfer_sgprs(frame, at, RESTORE, offset + 4 * (int32_t)count);
    at->reason = reason;
    transfer_set(at, direction, frame->all_lanes, offset);
    if (direction == SAVE)
        transfer_sgprs(frame, at, SAVE, offset + 4 * (int32_t)count);
    at->reason = reason;
    CURSOR_ADD(at, wide ? M_s_mov_b64 : M_s_mov_b32, mir_exec(target), keeper);
}

static void transfer_all(const Frame *frame, Cursor *at, Direction direction)
{
    static const char far[] = "The saved registers lie beyond the reach of a scratch offset.";
    if (frame->slot_count == 0)
        return;
    at->reason = far;
    if (frame->bias)
        CURSOR_ADD(at, M_s_add_i32, stack_pointer, stack_pointer, operand_immediate(frame->bias));
    at->reason = "The caller expects this VGPR back unchanged.";
    int32_t offset = transfer_set(at, direction, frame->active_lanes, frame->first_slot);
    transfer_whole_wave(frame, at, direction, offset);
    at->reason = far;
    if (frame->bias)
        CURSOR_ADD(at, M_s_sub_i32, stack_pointer, stack_pointer, operand_immediate(frame->bias));
}

static Cursor start_of(MirFunction *function)
{
    return (Cursor){function, function->blocks.items, function->blocks.items[0].first};
}

static void build_callable_frame(MirFunction *function)
{
    Frame frame = {.function = function};
    plan_saves(&frame);
    frame.first_slot = (int32_t)bits_align(function->frame_size, 4);
    uint32_t end = (uint32_t)frame.first_slot + 4 * frame.slot_count;
    if (!target_offset_fits(function->target, FORMAT_SCRATCH, end)) {
        frame.bias = frame.first_slot;
        frame.first_slot = 0;
    }
    function->frame_size = (uint32_t)bits_align(end, STACK_ALIGNMENT);

    Cursor at = start_of(function);
    transfer_all(&frame, &at, SAVE);
    if (function->has_calls) {
        at.reason = "Callees build their frames above this one, which s33 points at.";
        CURSOR_ADD(&at, M_s_mov_b32, frame_pointer, stack_pointer);
        CURSOR_ADD(&at, M_s_add_i32, stack_pointer, stack_pointer, operand_immediate(function->frame_size));
    }
    ARRAY_EACH (b, function->blocks) {
        MirBlock *block = &function->blocks.items[b];
        if (!mir_is_return(block))
            continue;
        at = (Cursor){function, block, block->last, "The frame is given back."};
        if (function->has_calls)
            CURSOR_ADD(&at, M_s_mov_b32, stack_pointer, frame_pointer);
        transfer_all(&frame, &at, RESTORE);
    }
}

/* ---- Entry points ---- */

static Operand input_operand(const Target *target, KernelInputs inputs, Input input)
{
    return operand_physical(kernel_input_register(target, inputs, input), input_width(input));
}

/* Only now is it known that the kernel needs a stack. Asking for the stack's address moves the group ids up,
 * so they are put back where the body expects them. */
static void set_up_flat_scratch(MirFunction *function, Kernel *kernel)
{
    const Target *target = function->target;
    KernelInputs old_inputs = kernel_inputs(kernel);
    kernel->inputs |= 1U << INPUT_SCRATCH_BASE | 1U << INPUT_SCRATCH_OFFSET;
    Operand base = input_operand(target, kernel_inputs(kernel), INPUT_SCRATCH_BASE);
    Operand offset = input_operand(target, kernel_inputs(kernel), INPUT_SCRATCH_OFFSET);
    Cursor at = start_of(function);
    at.reason = "flat_scratch must point at this wave's part of the dispatch's stack memory.";
    CURSOR_ADD(&at, M_s_add_u32, operand_physical(REG_FLAT_SCRATCH_LO, 1), operand_part(base, 0, 1), offset);
    CURSOR_ADD(&at, M_s_addc_u32, operand_physical(REG_FLAT_SCRATCH_HI, 1), operand_part(base, 1, 1),
               operand_immediate(0));
    ARRAY_PUSH(function->arena, function->live_ins, base);
    ARRAY_PUSH(function->arena, function->live_ins, offset);
    at.reason = "The stack's address has taken the place of this group id.";
    for (Input input = INPUT_GROUP_X; input <= INPUT_GROUP_Z; input++) {
        if (!(old_inputs.enabled >> input & 1))
            continue;
        Operand arrives = input_operand(target, kernel_inputs(kernel), input);
        CURSOR_ADD(&at, M_COPY, input_operand(target, old_inputs, input), arrives);
        ARRAY_PUSH(function->arena, function->live_ins, arrives);
    }
}

static void build_entry_frame(Context *c, MirFunction *function)
{
    if (function->has_calls) {
        function->frame_size = (uint32_t)bits_align(function->frame_size, STACK_ALIGNMENT);
        Cursor at = start_of(function);
        at.reason = "Callees build their frames above this one.";
        CURSOR_ADD(&at, M_s_mov_b32, stack_pointer, operand_immediate(function->frame_size));
    }
    if (!target_has(function->target, FEATURE_SCRATCH_SET_UP) ||
        (!function->has_calls && !function->frame_size))
        return;
    if (!mir_symbol(function)->kernel)
        diag_fail(c, DIAG_UNSUPPORTED, mir_first_location(function),
                  "a shader for %s cannot have a stack, which calls, allocas and spills need",
                  function->target->processor->name);
    set_up_flat_scratch(function, mir_symbol(function)->kernel);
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

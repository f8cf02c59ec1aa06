/* The changes of exec that no branch asks for.
 *
 * Helper lanes (lower/whole_quad.c) are switched on at the entry, and off after the last derivative:
 *
 *     %live = s_mov exec
 *     exec = s_wqm exec
 *     ...
 *     exec = s_mov %live
 *
 * A kill (lower/kill.c) takes lanes out of exec and of %live. Masks that were saved before it still hold
 * them, so each guard lets in only the survivors. A demoted lane leaves %live, but runs on as a helper while
 * there are helpers and its quad has a live lane. When no lane is live the wave ends early:
 *
 *     %gone = exec & ~%c
 *     %live = %live & ~%gone
 *     s_cbranch_scc0 early_end
 *     exec = exec & %live
 *     s_cbranch_execz ...                the next block that lanes may be waiting for
 *
 * A block in whole-wave mode (lower/whole_wave.c) has a routing block on each side:
 *
 *     %saved = s_or_saveexec -1
 *     ...
 *     exec = s_mov %saved */
#include "isel/lane_modes.h"

#include "isel/build/convention.h"
#include "lower/lower.h"

#define EMIT_MASK(opcode, ...) EMIT(target_mask_opcode(s->target, opcode), __VA_ARGS__)

void modes_plan(Builder *b)
{
    Context *c = b->context;
    IrFunction *function = b->function;
    LanePlan plan = {0};
    if (function->switches_lanes) {
        if (lower_plan_kills(c, function, &plan)) {
            b->layout = ir_lay_out(c, function);
            b->uniformity = ir_analyze_uniformity(c, function, &b->layout);
        }
        lower_plan_whole_wave(c, function, &b->layout, &b->uniformity, &plan);
        b->machine->switches_lanes = plan.kills || plan.demotes || plan.modes;
    }
    uint32_t whole_quad_end = lower_whole_quad_end(function, &b->layout);
    if (!function->switches_lanes && !whole_quad_end)
        return;
    b->modes = ARENA_NEW(function->arena, LaneModes);
    *b->modes = (LaneModes){b, plan, whole_quad_end};
}

static LaneMode mode_of(const LaneModes *modes, const IrBlock *block)
{
    return modes->plan.modes ? modes->plan.modes[block->id] : LANES_EXACT;
}

static bool has_helpers_in(const LaneModes *modes, uint32_t block)
{
    return block < modes->whole_quad_end;
}

Operand modes_survivors(const Router *router, uint32_t block)
{
    const LaneModes *modes = router->modes;
    if (!modes)
        return (Operand){.kind = OPERAND_NONE};
    if (modes_lose_lanes(modes))
        return has_helpers_in(modes, block) ? modes->running : modes->live;
    /* The block's mask may have been saved while helpers ran, and they may have been stopped since. */
    bool may_hold_helpers = has_helpers_in(modes, router->routes[block].region_start);
    if (may_hold_helpers && modes->whole_quad_end < block)
        return modes->live;
    return (Operand){.kind = OPERAND_NONE};
}

/* ---- The start of the function. All this comes before even the copies of the arguments. ---- */

static void set_exec_to_constant(Selector *s, uint64_t mask)
{
    bool is_one_move = s->target->wave_size == 32 || target_is_inline((int64_t)mask, DATA_B64);
    if (is_one_move) {
        int64_t bits = s->target->wave_size == 32 ? (int32_t)mask : (int64_t)mask;
        EMIT_MASK(M_s_mov_b32, select_exec(s), operand_immediate(bits));
        return;
    }
    EMIT(M_s_mov_b32, operand_physical(REG_EXEC_LO, 1), operand_immediate((int32_t)mask));
    EMIT(M_s_mov_b32, operand_physical(REG_EXEC_HI, 1), operand_immediate((int32_t)(mask >> 32)));
}

/* The SGPR in which a shader's inreg argument starts. */
static Operand argument_sgpr(Builder *b, const IrValue *argument)
{
    Places places = build_first_places(b, b->function);
    for (uint32_t i = 0; i < argument->id; i++) {
        const IrParameter *parameter = &b->function->parameters.items[i];
        uint32_t count = parameter->attributes & IR_INREG ? build_part_types(b, parameter->type).count : 0;
        while (count--)
            build_next_place(b, &places, true);
    }
    return operand_physical(build_next_place(b, &places, true).reg, 1);
}

/* Seven bits of the argument count the lanes. s_bfm cannot make a mask of the whole wave. */
static void set_exec_from_count(Selector *s, Operand argument, uint32_t bit_offset)
{
    enum { COUNT_WIDTH = 7, WIDTH_POSITION = 16 };
    Operand count = mir_new_register(s->function, BANK_SGPR, 1);
    Operand some_lanes = select_new_mask(s);
    EMIT(M_s_bfe_u32, count, argument, operand_immediate(COUNT_WIDTH << WIDTH_POSITION | bit_offset));
    EMIT(s->target->wave_size == 64 ? M_s_bfm_b64 : M_s_bfm_b32, some_lanes, count, operand_immediate(0));
    EMIT(M_s_cmp_eq_u32, count, operand_immediate(s->target->wave_size));
    EMIT_MASK(M_s_cselect_b32, select_exec(s), operand_immediate(-1), some_lanes);
}

static void set_initial_exec(Selector *s, const LaneModes *modes)
{
    const IrValue *call = modes->plan.initial_exec;
    s->reason = "The shader chooses the lanes that it starts with.";
    if (call->intrinsic == IR_amdgcn_init_exec)
        set_exec_to_constant(s, (uint64_t)call->operands[0]->bits);
    else
        set_exec_from_count(s, argument_sgpr(modes->builder, call->operands[0]),
                            (uint32_t)call->operands[1]->bits);
}

static Operand copy_of_mask(Selector *s, Operand mask)
{
    Operand copy = select_new_mask(s);
    EMIT_MASK(M_s_mov_b32, copy, mask);
    return copy;
}

static void start_function(Selector *s, LaneModes *modes)
{
    if (modes->plan.initial_exec)
        set_initial_exec(s, modes);
    if (modes->whole_quad_end) {
        s->reason =
            "A sample takes derivatives across each quad of lanes, so the rest of each quad runs as helpers.";
        modes->live = copy_of_mask(s, select_exec(s));
        EMIT_MASK(M_s_wqm_b32, select_exec(s), select_exec(s));
        if (modes_lose_lanes(modes))
            modes->running = copy_of_mask(s, select_exec(s));
    } else if (modes_lose_lanes(modes)) {
        s->reason = "No lane has been killed yet.";
        modes->live = copy_of_mask(s, select_exec(s));
    }
}

/* ---- Entering a block ---- */

static void switch_lanes_on(Selector *s, LaneModes *modes, LaneMode mode)
{
    if (mode == LANES_WAVE) {
        s->reason = "What follows is computed in the whole wave, inactive lanes included.";
        modes->saved_exec = select_new_mask(s);
        EMIT_MASK(M_s_or_saveexec_b32, modes->saved_exec, operand_immediate(-1));
    } else {
        s->reason = "What follows is computed in whole quads, inactive lanes included.";
        modes->saved_exec = copy_of_mask(s, select_exec(s));
        EMIT_MASK(M_s_wqm_b32, select_exec(s), select_exec(s));
    }
}

void modes_before_body(Router *router, const IrBlock *block)
{
    Selector *s = router->selector;
    LaneModes *modes = router->modes;
    if (block->id == 0)
        return;
    s->origin = block->first->location;
    if (block->id == modes->whole_quad_end) {
        routing_open_block(s);
        s->reason = "No later sample takes derivatives, so the helper lanes are switched off.";
        EMIT_MASK(M_s_mov_b32, select_exec(s), modes->live);
    }
    if (mode_of(modes, block) != LANES_EXACT) {
        routing_open_block(s);
        switch_lanes_on(s, modes, mode_of(modes, block));
    }
}

void modes_start_body(Router *router, const IrBlock *block)
{
    Selector *s = router->selector;
    LaneModes *modes = router->modes;
    LaneMode mode = mode_of(modes, block);
    s->origin = block->first->location;
    if (block->id == 0)
        start_function(s, modes);
    /* The entry block only copies arguments, and no lane has anything else to lose yet. */
    if (block->id == 0 && mode != LANES_EXACT)
        switch_lanes_on(s, modes, mode);
    else
        s->function->blocks.items[s->block].is_whole_wave = mode != LANES_EXACT;

    modes->live_here = (Operand){.kind = OPERAND_NONE};
    if (!has_helpers_in(modes, block->id) && mode != LANES_EXACT) {
        modes->live_here = modes->saved_exec;
    } else if (has_helpers_in(modes, block->id)) {
        s->reason = "A later kill will change the mask of the live lanes.";
        modes->live_here = modes_lose_lanes(modes) ? copy_of_mask(s, modes->live) : modes->live;
    }
}

/* ---- Leaving a block ---- */

/* The hardware waits for a geometry shader's last message, so such a wave runs on even with no lane left. */
static bool ends_early(const Router *router)
{
    bool must_send =
        router->function->convention == CONVENTION_GEOMETRY_SHADER && router->modes->plan.sends_messages;
    return modes_lose_lanes(router->modes) && !must_send;
}

/* SCC says whether any lane is live. The early end counts as the IR block after the last. */
static void end_early_if_none_lives(const Router *router)
{
    Selector *s = router->selector;
    if (!ends_early(router))
        return;
    s->reason = "If no lane is live, the wave has nothing more to do.";
    EMIT(M_s_cbranch_scc0, mir_block_operand(router->function->blocks.count));
    routing_open_block(s);
}

static Operand surviving_condition(const LaneModes *modes, const IrValue *kill)
{
    Operand condition = modes->builder->values[kill->id].live_outs[0]->operand;
    if (operand_is_register(&condition))
        return condition;
    bool holds = condition.kind == OPERAND_IMMEDIATE && condition.immediate;
    return operand_immediate(holds ? -1 : 0);
}

static void take_lanes_out(const Router *router, const IrBlock *block, const IrValue *kill)
{
    static const char reason[] = "The lanes that fail the test are no longer live.";
    Selector *s = router->selector;
    const LaneModes *modes = router->modes;
    Operand exec = select_exec(s);
    Operand survives = surviving_condition(modes, kill);
    uint32_t next_waited = router->routes[block->id].next_waited;
    bool has_helpers = has_helpers_in(modes, block->id);
    s->reason = reason;
    if (!has_helpers && next_waited == IR_NO_BLOCK) { /* exec holds all the live lanes, and no others */
        EMIT_MASK(M_s_and_b32, exec, exec, survives);
        end_early_if_none_lives(router);
        s->reason = reason;
        EMIT_MASK(M_s_mov_b32, modes->live, exec);
        return;
    }

    Operand gone = select_new_mask(s);
    EMIT_MASK(M_s_and_not1_b32, gone, exec, survives);
    EMIT_MASK(M_s_and_not1_b32, modes->live, modes->live, gone);
    end_early_if_none_lives(router);
    s->reason = reason;
    if (has_helpers) {
        Operand live_quads = select_new_mask(s);
        EMIT_MASK(M_s_wqm_b32, live_quads, modes->live);
        EMIT_MASK(M_s_and_b32, modes->running, modes->running, live_quads);
        if (kill->intrinsic == IR_amdgcn_kill)
            EMIT_MASK(M_s_and_not1_b32, modes->running, modes->running, gone);
    }
    EMIT_MASK(M_s_and_b32, exec, exec, has_helpers ? modes->running : modes->live);
    if (next_waited != IR_NO_BLOCK) {
        s->reason = "If no lane is left, the wave skips to the next block that lanes may be waiting for.";
        EMIT(M_s_cbranch_execz, mir_block_operand(next_waited));
    }
}

void modes_after_body(Router *router, const IrBlock *block)
{
    Selector *s = router->selector;
    LaneModes *modes = router->modes;
    const IrValue *kill = lower_kill_at_end(block);
    if (mode_of(modes, block) != LANES_EXACT) {
        routing_open_block(s);
        s->reason = "The inactive lanes are switched off again.";
        EMIT_MASK(M_s_mov_b32, select_exec(s), modes->saved_exec);
        modes->saved_exec = (Operand){.kind = OPERAND_NONE};
    } else if (kill) {
        routing_open_block(s);
        take_lanes_out(router, block, kill);
    }
}

/* ---- The early end ---- */

/* The hardware waits for a pixel shader's last export, whose exec says which pixels live. Where there is no
 * target for nothing, the export names one of the pipeline's outputs. */
static void export_nothing(Selector *s, const IrFunction *shader)
{
    enum { FIRST_COLOR = 0, DEPTH = 8, NOTHING = 9 };
    bool has_color = !shader->color_export.is_given || shader->color_export.value;
    if (!has_color && !shader->depth_export.value && !target_family(s->target)->always_awaits_export)
        return;
    if (!target_has_opcode(s->target, M_exp)) /* a processor without graphics waits for none */
        return;
    Operand off[4] = {0};
    Instruction sample = {M_exp, .operand_count = 4, .control = NOTHING, .operands = off};
    if (target_why_illegal(s->target, &sample))
        sample.control = has_color ? FIRST_COLOR : DEPTH;
    s->reason = "The hardware waits for a last export, even of no pixel.";
    EMIT_MASK(M_s_mov_b32, select_exec(s), operand_immediate(0));
    Instruction *export = &select_emit(s, M_exp, off, 4)->machine;
    export->control = sample.control;
    export->modifiers = MODIFIER_DONE;
    if (target_has(s->target, FEATURE_EXPORT_VALID_MASK))
        export->modifiers |= MODIFIER_VALID_MASK;
}

void modes_finish(Router *router)
{
    Selector *s = router->selector;
    if (!ends_early(router))
        return;
    routing_open_block(s);
    router->blocks[router->function->blocks.count].entry = s->block;
    if (router->function->convention == CONVENTION_PIXEL_SHADER)
        export_nothing(s, router->function);
    s->reason = "Every lane has been killed.";
    select_emit(s, M_s_endpgm, NULL, 0);
    s->reason = NULL;
}

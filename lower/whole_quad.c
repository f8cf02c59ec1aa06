/* Whole-quad mode, for pixel shaders that take derivatives.
 *
 * A sample finds its level of detail from the coordinates of a quad: four lanes, for two pixels by two. At a
 * triangle's edge some of them are not live. They must run all the same, as helpers, until the last such
 * sample, and must leave no trace. So each effect before that point gets a guard:
 *
 *     store %v, %p                          if (llvm.amdgcn.ps.live()) store %v, %p
 *     %c = image.sample(%u, %v)     =>      %c = image.sample(%u, %v)
 *     export %c                          end:
 *                                           export %c
 *
 * Lane routing then switches the helpers on at the entry, and off at the block that lower_whole_quad_end
 * finds. */
#include "lower/editor.h"

bool lower_takes_derivatives(const IrValue *value)
{
    enum { STATES_ITS_LEVEL = IR_IMAGE_GRADIENT | IR_IMAGE_LEVEL | IR_IMAGE_LEVEL_ZERO };
    if (value->op == IR_CALL)
        return value->detail; /* set below */
    if (value->op == IR_INTRINSIC && value->intrinsic == IR_amdgcn_wqm)
        return true;
    return ir_image_has_sampler(value) && !(value->image.variant & STATES_ITS_LEVEL);
}

/* Whether anything but the lane itself could tell that it ran. Calls are judged apart. */
static bool leaves_trace(const IrValue *value)
{
    const IrValue *pointer = ir_written_pointer(value);
    if (pointer)
        return pointer->type->space != SPACE_PRIVATE;
    if (value->op != IR_INTRINSIC)
        return false;
    unsigned properties = ir_intrinsic_properties(value->intrinsic);
    return properties & IR_INTRINSIC_EFFECTS && !(properties & IR_INTRINSIC_CONVERGENT); /* not a barrier */
}

/* ---- Callees ---- */

/* What any function that the shader reaches may do. */
typedef struct {
    bool takes_derivatives, leaves_trace;
} Callees;

/* A callee is not told which lanes are helpers, so it answers rightly only if they stay out. */
static bool asks_if_live(const IrValue *value)
{
    return value->op == IR_INTRINSIC &&
           (value->intrinsic == IR_amdgcn_ps_live || value->intrinsic == IR_amdgcn_live_mask);
}

static Callees survey_callees(Context *c, const IrFunction *shader)
{
    Callees found = {0};
    bool *seen = NULL;
    ARRAY(const IrFunction *) pending = {0};
    ARRAY_PUSH(&c->scratch, pending, shader);
    while (pending.count) {
        const IrFunction *function = ARRAY_POP(pending);
        found.leaves_trace |=
            function != shader && (!function->blocks.count || ir_is_replaceable(&function->symbol));
        for (uint32_t i = 0; function->is_indirect && i < shader->module->functions.count; i++)
            if (shader->module->functions.items[i]->address)
                ARRAY_PUSH(&c->scratch, pending, shader->module->functions.items[i]);
        ARRAY_EACH (b, function->blocks) {
            IR_EACH_VALUE (value, function->blocks.items[b]) {
                found.takes_derivatives |= function != shader && lower_takes_derivatives(value);
                found.leaves_trace |= function != shader && (leaves_trace(value) || asks_if_live(value));
                if (value->op != IR_CALL)
                    continue;
                uint32_t callee = value->callee->symbol.index;
                if (!seen)
                    seen = ARENA_ARRAY(&c->scratch, bool, shader->module->functions.count);
                if (!seen[callee])
                    ARRAY_PUSH(&c->scratch, pending, shader->module->functions.items[callee]);
                seen[callee] = true;
            }
        }
    }
    return found;
}

/* Whether a helper that runs it needs true operands: to take derivatives, to find its way, or for memory. */
static bool needs_operands(const IrValue *value)
{
    const IrValue *pointer = ir_written_pointer(value);
    if (pointer)
        return pointer->type->space == SPACE_PRIVATE || pointer->type->space == SPACE_FLAT;
    bool kills = value->op == IR_INTRINSIC && value->intrinsic == IR_amdgcn_kill;
    return value->op == IR_BR || kills || value->op == IR_LOAD || lower_takes_derivatives(value);
}

/* By value: whether the helpers need it in the blocks before `end`. */
static const bool *find_needed(Context *c, const IrFunction *shader, uint32_t end)
{
    bool *needed = ARENA_ARRAY(&c->scratch, bool, shader->value_count);
    IrValueArray pending = {0};
    for (uint32_t b = 0; b < end; b++)
        IR_EACH_VALUE (value, shader->blocks.items[b])
            if (needs_operands(value))
                ARRAY_PUSH(&c->scratch, pending, value);
    while (pending.count) {
        const IrValue *user = ARRAY_POP(pending);
        for (uint32_t i = 0; i < user->operand_count; i++) {
            IrValue *operand = user->operands[i];
            if (operand->block && !needed[operand->id]) {
                needed[operand->id] = true;
                ARRAY_PUSH(&c->scratch, pending, operand);
            }
        }
    }
    return needed;
}

/* Helpers must stay out of a callee that leaves a trace, so nothing that they need may come from it. */
static void check_guarded_call(Context *c, const IrValue *call, const bool *needed)
{
    bool gives_something = needed[call->id] || lower_takes_derivatives(call);
    ARRAY_EACH (i, call->callee->parameters) {
        const IrParameter *parameter = &call->callee->parameters.items[i];
        bool may_be_private =
            parameter->type->kind == IR_TYPE_POINTER &&
            (parameter->type->space == SPACE_PRIVATE || parameter->type->space == SPACE_FLAT);
        gives_something |= may_be_private && !(parameter->attributes & (IR_BYVAL | IR_READONLY));
    }
    if (gives_something)
        diag_fail(
            c, DIAG_UNSUPPORTED, call->location,
            "a sample needs the helper lanes to make this call, but they must not, because the shader's "
            "callees may write memory or ask which lanes are live; inline the callee");
}

/* ---- Guards ---- */

static void guard(IrFunction *function, IrValue *effect)
{
    Editor editor = edit_begin(function, effect);
    Editor *e = &editor;
    IrValue *runs = edit_intrinsic(e, IR_amdgcn_ps_live, e->module->i1, NULL, 0);
    IrValue *pointer = ir_written_pointer(effect);
    if (pointer && pointer->type->space == SPACE_FLAT) /* a helper needs its own stack kept up to date */
        runs = EDIT(OR, e->module->i1, runs, edit_is_private(e, pointer));
    bool has_result = effect->type->kind != IR_TYPE_VOID;
    IrValue *for_helpers = NULL;
    if (has_result)
        for_helpers = EDIT(FREEZE, effect->type, ir_poison(function->arena, effect->type));

    IrBlock *head = e->block, *join = edit_new_block(e, "live.done");
    edit_branch(e, runs, edit_new_block(e, "live"), join);
    IrValue *result = edit_repeat_original(e);
    edit_branch(e, NULL, join, NULL);
    IrValue *merged = NULL;
    if (has_result)
        merged = edit_phi(e, result, result->block, for_helpers, head);
    edit_finish(e, merged);
}

static IrValue *last_derivative(const IrFunction *function)
{
    for (uint32_t b = function->blocks.count; b--;)
        for (IrValue *value = function->blocks.items[b]->last; value; value = value->previous)
            if (lower_takes_derivatives(value))
                return value;
    return NULL;
}

/* The first block from `first` on that all lanes pass exactly once, or IR_NO_BLOCK. */
static uint32_t next_common_block(const IrFunction *function, const IrLayout *layout, uint32_t first)
{
    uint32_t farthest_target = 0;
    ARRAY_EACH (id, function->blocks) {
        if (id >= first && farthest_target <= id && !layout->loop[id])
            return id;
        const IrBlock *block = function->blocks.items[id];
        for (uint32_t i = 0; i < ir_successor_count(block); i++)
            farthest_target = MAX(farthest_target, block->last->blocks[i]->id);
    }
    return IR_NO_BLOCK;
}

uint32_t lower_whole_quad_end(const IrFunction *function, const IrLayout *layout)
{
    if (function->convention != CONVENTION_PIXEL_SHADER)
        return 0;
    const IrValue *last = last_derivative(function);
    return last ? next_common_block(function, layout, last->block->id + 1) : 0;
}

static void mark_calls(IrFunction *shader)
{
    ARRAY_EACH (b, shader->blocks)
        IR_EACH_VALUE (value, shader->blocks.items[b])
            if (value->op == IR_CALL)
                value->detail = true;
}

void lower_whole_quad(Context *c, IrFunction *shader)
{
    if (shader->convention != CONVENTION_PIXEL_SHADER)
        return;
    Callees callees = survey_callees(c, shader);
    if (callees.takes_derivatives)
        mark_calls(shader);
    if (!last_derivative(shader))
        return;

    /* What follows the last sample gets a block of its own, so that the helpers can leave before it. */
    ir_lay_out(c, shader);
    IrValue *last = last_derivative(shader);
    if (!last) /* it could not be reached */
        return;
    ir_append_branch(shader, last->block, NULL, ir_split_before(shader, last->next), NULL, last->location);
    IrLayout layout = ir_lay_out(c, shader);

    uint32_t end = MIN(lower_whole_quad_end(shader, &layout), shader->blocks.count);
    const bool *needed = find_needed(c, shader, end);
    for (uint32_t b = 0; b < end; b++) {
        for (IrValue *value = shader->blocks.items[b]->last, *previous; value; value = previous) {
            previous = value->previous;
            bool is_guarded_call = value->op == IR_CALL && callees.leaves_trace;
            if (is_guarded_call)
                check_guarded_call(c, value, needed);
            if (is_guarded_call || leaves_trace(value))
                guard(shader, value);
        }
    }
    ir_link_blocks(shader);
}

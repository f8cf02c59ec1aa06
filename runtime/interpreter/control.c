/* Control flow: a wave's calls, and its lanes through a function's blocks.
 *
 * Lanes that branch apart wait at their targets, and the earliest block in order.c's order runs next, for all
 * the lanes that wait there. A lane that takes a back edge waits at the end of the loop, so every trip starts
 * together, and lanes that have left wait until the loop is empty. */
#include "runtime/interpreter/calls.h"
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/shader_rules.h"
#include "runtime/interpreter/wide.h"

enum { MAX_CALL_DEPTH = 2000 };

/* ---- Blocks ---- */

/* Turns are ordered by rank. The end of a loop comes after its last block, and after the ends of the loops
 * inside it. */
static uint64_t block_turn(const BlockOrder *block)
{
    return (uint64_t)block->rank << 32;
}

static uint64_t edge_turn(const BlockOrder *from, const BlockOrder *to)
{
    if (from->rank >= to->loop_first && from->rank < to->loop_end)
        return (uint64_t)(to->loop_end - 1) << 32 | (to->loop_end - to->loop_first);
    return block_turn(to);
}

static uint64_t earliest_lanes(const Frame *frame)
{
    uint64_t earliest = UINT64_MAX, lanes = 0;
    EACH_BIT (lane, frame->live) {
        uint64_t turn = frame->waiting[lane].turn;
        if (turn <= earliest)
            lanes = (turn == earliest ? lanes : 0) | UINT64_C(1) << lane;
        earliest = MIN(earliest, turn);
    }
    return lanes;
}

/* Gives whether it starts another trip of a loop. */
static bool enter_next_block(Frame *frame)
{
    const BlockOrder *order = frame->routine->order;
    frame->exec = earliest_lanes(frame);
    unsigned first = bits_trailing_zeros(frame->exec) % MAX_WAVE_SIZE;
    bool goes_back = (uint32_t)frame->waiting[first].turn;
    if (goes_back) {
        meetings_start_trip(frame, &order[frame->waiting[first].to]);
        EACH_BIT (lane, frame->exec)
            frame->waiting[lane].turn = block_turn(&order[frame->waiting[lane].to]);
        frame->exec = earliest_lanes(frame);
    }
    frame->block = frame->waiting[bits_trailing_zeros(frame->exec) % MAX_WAVE_SIZE].to;
    frame->next = frame->routine->blocks[frame->block];
    return goes_back;
}

static uint32_t choose_successor(Machine *m, const Step *step)
{
    if (step->operation.operand_count == 0)
        return 0;
    if (step->operands[0].leaves > 1)
        return wide_choose_successor(m, step);
    Uint128 tested = machine_decide(m, machine_operand(m, &step->operands[0], m->lane), "a branch");
    if (step->operation.code == IR_BR)
        return !tested;
    for (uint32_t i = 1; i < step->operation.operand_count; i++)
        if (step->operands[i].constant->bits == tested)
            return i;
    return 0;
}

void run_branch(Machine *m, const Step *step)
{
    Frame *frame = m->frame;
    const BlockOrder *order = frame->routine->order;
    EACH_BIT (lane, frame->exec) {
        m->lane = lane;
        uint32_t successor = choose_successor(m, step), to = step->value->blocks[successor]->id;
        if (m->options->coverage)
            probes_take_edge(m, step, successor);
        frame->waiting[lane].turn = edge_turn(&order[frame->block], &order[to]);
        if ((uint32_t)frame->waiting[lane].turn)
            m->last_loop = step;
        frame->waiting[lane].from = frame->block;
        frame->waiting[lane].to = to;
    }
    frame->next = NULL;
}

static Operand next_value_of(const Step *phi)
{
    return (Operand){NULL, phi->result.slot + phi->result.leaves, phi->result.leaves};
}

static void read_phi(Machine *m, const Step *phi)
{
    Operand next = next_value_of(phi);
    uint32_t entry = 0;
    EACH_BIT (lane, m->frame->exec) {
        while (phi->value->blocks[entry]->id != m->frame->waiting[lane].from)
            entry = (entry + 1) % phi->operation.operand_count;
        Scalar *leaves = machine_place(m, &next, lane);
        copy_leaves(leaves, machine_operand(m, &phi->operands[entry], lane), next.leaves);
        for (uint32_t i = 0; phi->operation.flags && i < next.leaves; i++)
            leaves[i] = float_apply_flags(&leaves[i], phi->operation.type, phi->operation.flags);
    }
}

/* Runs all the phis of the block, as one parallel copy. */
void run_phis(Machine *m, const Step *step)
{
    for (const Step *phi = step; phi->operation.code == IR_PHI; phi++)
        read_phi(m, phi);
    for (; step->operation.code == IR_PHI; step++) {
        Operand next = next_value_of(step);
        EACH_BIT (lane, m->frame->exec)
            copy_leaves(machine_place(m, &step->result, lane), machine_place(m, &next, lane), next.leaves);
    }
    m->frame->next = step;
}

void run_stop(Machine *m, const Step *step)
{
    m->lane = bits_trailing_zeros(m->frame->exec);
    if (step->operation.code == IR_UNREACHABLE)
        machine_stop(m, ENDING_UNDEFINED, "`unreachable` is reached");
    machine_stop(m, ENDING_TRAP, "llvm.trap is called");
}

/* ---- Calls ---- */

/* A call does not set the mode. So where the two differ, the code may run in either: as it was compiled, or
 * as its caller left the hardware. */
static uint8_t inherit_denormals(Denormals own, Denormals caller)
{
    return own == caller || own == DENORMALS_DYNAMIC ? caller : DENORMALS_DYNAMIC;
}

static FloatMode inherit_mode(FloatMode own, FloatMode caller)
{
    return (FloatMode){
        {inherit_denormals(own.f32.results, caller.f32.results),
         inherit_denormals(own.f32.operands, caller.f32.operands)},
        {inherit_denormals(own.other.results, caller.other.results),
         inherit_denormals(own.other.operands, caller.other.operands)},
    };
}

static Frame **spare_frames(const Machine *m, const IrFunction *function)
{
    FunctionState *state = &m->interpreter->functions[function->symbol.index];
    if (state->spare_in_pass != m->interpreter->pass)
        state->spare_frames = NULL;
    state->spare_in_pass = m->interpreter->pass;
    return &state->spare_frames;
}

static Frame *new_frame(Machine *m, const IrFunction *function, Frame *caller, uint64_t lanes,
                        Scalar *results)
{
    const Routine *routine = routine_for(m, function);
    Frame **spare = spare_frames(m, function), *frame = *spare;
    if (frame) {
        *spare = frame->caller;
    } else {
        frame = ARENA_NEW(m->arena, Frame);
        frame->values = ARENA_UNCLEARED(m->arena, Scalar, (size_t)routine->slot_count * m->lane_count);
    }
    *frame = (Frame){
        .routine = routine,
        .caller = caller,
        .next = routine->blocks[0],
        .values = frame->values,
        .results = results,
        .exec = lanes,
        .live = lanes,
        .entered = lanes,
        .stack_base = m->wave->stack_top,
        .depth = caller ? caller->depth + 1 : 0,
        .float_mode =
            caller ? inherit_mode(function->float_mode, caller->float_mode) : trial_float_mode(m->trial),
        .meetings = {.items = frame->meetings.items, .capacity = frame->meetings.capacity},
        .lacks_inputs = function->convention == CONVENTION_GFX ||
                        convention_is_shader(function->convention) || (caller && caller->lacks_inputs),
    };
    if (frame->depth > MAX_CALL_DEPTH)
        machine_stop(m, ENDING_STEP_LIMIT, "calls nest more than %d deep", MAX_CALL_DEPTH);
    return frame;
}

static void leave_frame(Machine *m, Frame *frame)
{
    while (frame->objects)
        frame_free_last(m, frame);
    m->wave->stack_top = frame->stack_base;
    m->wave->frame = frame->caller;
    Frame **spare = spare_frames(m, frame->routine->function);
    frame->caller = *spare;
    *spare = frame;
}

/* Makes it the current frame, with its own copy of what each byval parameter points to. */
static void enter_frame(Machine *m, Frame *frame)
{
    const IrFunction *function = frame->routine->function;
    m->frame = m->wave->frame = frame;
    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        promises_hold(m, parameter->promise, parameter->type,
                      machine_place(m, &frame->routine->parameters[i], 0));
        if (!(parameter->attributes & IR_BYVAL) || convention_is_entry(function->convention))
            continue;
        AddressSpace space = parameter->type->space;
        uint32_t align = parameter->align ? parameter->align : parameter->pointee->align;
        Scalar copy = frame_allocate(m, frame, parameter->pointee, MAX(align, 4), space);
        EACH_BIT (lane, frame->exec) {
            m->lane = lane;
            Scalar *pointer = machine_place(m, &frame->routine->parameters[i], lane);
            copy_memory(m, &copy, space, pointer, space, parameter->pointee->size);
            *pointer = copy;
        }
    }
}

static Scalar *parameter_place(const Machine *m, const Frame *frame, uint32_t index, unsigned lane)
{
    const Operand *parameter = &frame->routine->parameters[index];
    return frame->values + (size_t)parameter->slot * m->lane_count + lane * parameter->leaves;
}

static void hold_outside_result(Machine *m, const Step *step)
{
    Scalar *results = machine_place(m, &step->result, 0);
    promises_hold(m, step->promise, step->value->type, results);
    promises_hold(m, step->value->callee->result.promise, step->value->type, results);
}

void run_call(Machine *m, const Step *step)
{
    ChosenCallee chosen = choose_callee(m, step);
    const IrFunction *callee = chosen.function;
    if (callee && convention_is_entry(callee->convention))
        machine_stop(m, ENDING_UNDEFINED, "a call to a kernel or shader");
    if (!callee || !callee->blocks.count || trial_replaces(m->trial, callee)) {
        call_outside(m, step, chosen);
        return;
    }
    Frame *frame = new_frame(m, callee, m->frame, chosen.lanes, machine_place(m, &step->result, 0));
    frame->call = step;
    if (callee->is_variadic)
        frame->variable_arguments = pack_variable_arguments(m, step, frame, chosen.lanes);
    ARRAY_EACH (i, callee->parameters)
        EACH_BIT (lane, frame->exec)
            copy_leaves(parameter_place(m, frame, i, lane), machine_operand(m, &step->operands[i], lane),
                        step->operands[i].leaves);
    enter_frame(m, frame);
}

void run_return(Machine *m, const Step *step)
{
    Frame *frame = m->frame;
    const Operand *result = step->operands;
    uint64_t returning = frame->caller ? frame->exec : frame->exec & ~m->wave->helpers;
    EACH_BIT (lane, step->operation.operand_count ? returning : 0)
        copy_leaves(frame->results + lane * result->leaves, machine_operand(m, result, lane), result->leaves);
    const IrParameter *declared = &frame->routine->function->result;
    promises_hold(m, declared->promise, declared->type, frame->results);
    if (frame->caller)
        promises_hold(m, frame->call->promise, declared->type, frame->results);
    frame->live &= ~frame->exec;
    frame->next = NULL;
    if (!frame->live)
        leave_frame(m, frame);
}

/* ---- A wave ---- */

void wave_retire_lanes(Machine *m, uint64_t lanes)
{
    m->wave->lanes &= ~lanes;
    m->wave->helpers &= ~lanes;
    for (Frame *frame = m->frame; frame; frame = frame->caller) {
        frame->live &= ~lanes;
        frame->exec &= ~lanes;
        if (!frame->exec)
            frame->next = NULL;
    }
    while (m->wave->frame && !m->wave->frame->live)
        leave_frame(m, m->wave->frame);
}

/* A call of a defined function is held to its promise when it returns. */
static void run_step(Machine *m, const Step *step)
{
    if (m->options->coverage)
        probes_before_step(m, step);
    if (m->frame->exec & m->wave->helpers && helpers_skip(m, step))
        return;
    if (step->rule)
        machine_apply(m, step);
    else
        step->wave_rule(m, step);
    if (step->rule == rule_external)
        hold_outside_result(m, step);
    else if (step->promise && step->wave_rule != run_call)
        promises_hold(m, step->promise, step->value->type, machine_place(m, &step->result, 0));
    if (step->rule && m->options->coverage)
        probes_after_step(m, step);
}

bool wave_continue(Machine *m, IrWave *wave)
{
    m->wave = wave;
    uint64_t last_step = m->outcome->steps + STEPS_A_WAVE_TURN;
    while (wave->frame && !wave->at_barrier) {
        Frame *frame = m->frame = wave->frame;
        if (!frame->next && wave->mode.is_in_use)
            mode_leave_block(m);
        if (!frame->next && enter_next_block(frame)) {
            if (turn_is_idle(&wave->turn, m->changes))
                return true;
            if (m->outcome->steps > last_step)
                return false;
        }
        const Step *step = m->step = frame->next++;
        machine_count_steps(m, 1);
        m->outcome->work += step->weight;
        m->outcome->cost += (uint64_t)MAX(step->result.leaves, 1) * bits_count(frame->exec);
        run_step(m, step);
    }
    return false;
}

void wave_begin(Machine *m, IrWave *wave, const Argument *arguments)
{
    const IrFunction *function = m->trial->function;
    m->wave = wave;
    Frame *frame = new_frame(m, function, NULL, wave->lanes, m->outcome->results);
    ARRAY_EACH (i, function->parameters)
        EACH_BIT (lane, wave->lanes)
            copy_leaves(
                parameter_place(m, frame, i, lane),
                argument_in_lane(&arguments[i], wave->helpers ? trial_live_twin(m->trial, lane) : lane),
                frame->routine->parameters[i].leaves);
    enter_frame(m, frame);
}

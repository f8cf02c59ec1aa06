/* Calls a function or shader as its caller or a driver would. Bits that a convention leaves open are filled
 * with junk on the way in and ignored on the way out. */
#include "runtime/compare/calling.h"

#include "runtime/compare/signature.h"

enum { RESULT_POINTER = (1 << 30) - (1 << 20) };

void calling_share_scalar_results(const Trial *trial, uint64_t live, Scalar *results)
{
    if (!live)
        return;
    const IrType *type = trial->function->result.type;
    const Scalar *first = results + bits_trailing_zeros(live) * type->scalar_count;
    Parts parts = parts_of(trial->memory.arena, type);
    ARRAY_EACH (i, parts) {
        const Part *part = &parts.items[i];
        EACH_BIT (lane, part->returns_in_vgpr ? 0 : live)
            for (uint32_t leaf = part->leaf; leaf <= part->leaf + part->is_pair; leaf++)
                results[lane * type->scalar_count + leaf] = first[leaf];
    }
}

/* ---- The call ---- */

static void give_argument(Wave *wave, const Trial *trial, uint64_t lanes, Memory *memory,
                          const Assignment *assignment)
{
    const IrParameter *parameter = &trial->function->parameters.items[assignment->parameter];
    EACH_BIT (lane, assignment->kind == PASSED_IN_SGPR ? trial->exec & -trial->exec : lanes) {
        const Scalar *leaves =
            argument_in_lane(&trial->arguments[assignment->parameter], trial_live_twin(trial, lane));
        /* On the stack, an i1 is as it is in memory. */
        bool is_stored_bit = assignment->kind == PASSED_ON_STACK && assignment->part.is_bit &&
                             trial->function->convention == CONVENTION_GFX;
        uint32_t extension = is_stored_bit ? IR_ZEROEXT : parameter->attributes;
        uint32_t word = assignment->part.width
                            ? part_word(&assignment->part, leaves, extension,
                                        memory_hash(trial->seed, (uint64_t)lane << 32 | assignment->number))
                            : 0;
        if (assignment->kind == PASSED_IN_SGPR)
            wave_set_sgpr(wave, assignment->number, word);
        else if (assignment->kind == PASSED_IN_VGPR)
            wave_set_vgpr(wave, assignment->number, lane, word);
        else if (assignment->part.width)
            memcpy(wave_stack(wave, lane) + assignment->number, &word, sizeof word);
        else
            memory_read(memory, trial_address(parameter->type->space, (uint64_t)leaves->bits, lane),
                        wave_stack(wave, lane) + assignment->number, parameter->pointee->size);
    }
}

static bool take_results(Simulation *simulation, Wave *wave, const Trial *trial, const Signature *s,
                         Scalar *results)
{
    const IrParameter *result = &s->function->result;
    bool is_shader = convention_is_shader(s->function->convention);
    unsigned sgpr = 0, vgpr = 0;
    ARRAY_EACH (i, s->result) {
        const Part *part = &s->result.items[i];
        bool in_vgpr = !is_shader || part->returns_in_vgpr;
        EACH_BIT (lane, trial->exec) {
            Scalar *leaves = results + lane * result->type->scalar_count;
            uint32_t word = in_vgpr ? wave_vgpr(wave, vgpr, lane) : wave_sgpr(wave, sgpr);
            if (!part_take(part, word, result->attributes, leaves)) {
                Text message = {.arena = s->arena};
                text_format(&message, "the result in lane %u, %#x, is not extended as its attribute promises",
                            lane, word);
                simulation->message = text_terminated(&message);
                return false;
            }
        }
        vgpr += in_vgpr;
        sgpr += !in_vgpr;
    }
    return true;
}

/* Gives the room for it its first contents back, so that it is not taken for a stray store. */
static void take_results_from_memory(const Trial *trial, Outcome *outcome)
{
    const IrType *type = trial->function->result.type;
    Memory before = trial->memory;
    uint8_t *bytes = arena_allocate(before.arena, type->size);
    EACH_BIT (lane, trial->exec) {
        uint64_t address = memory_private_address(lane, RESULT_POINTER);
        memory_read(outcome->rest, address, bytes, type->size);
        interpreter_unpack(before.arena, type, bytes, outcome->results + lane * type->scalar_count);
        if (memory_read(&before, address, bytes, type->size))
            memory_write(outcome->rest, address, bytes, type->size);
    }
}

static void take_exports(const Wave *wave, Arena *arena, Outcome *outcome)
{
    ExportArray exports = wave_exports(wave);
    ARRAY_EACH (i, exports) {
        const Export *export = &exports.items[i];
        outcome->has_last_export |= export->done;
        EACH_BIT (lane, export->exec) {
            LaneExport taken = {.lane = (uint8_t)lane,
                                export->target,
                                export->enabled,
                                export->done,
                                export->is_compressed,
                                export->has_row,
                                scalar_exact(export->row)};
            for (unsigned channel = 0; channel < 4; channel++)
                taken.values[channel] = scalar_exact(export->values[channel][lane]);
            ARRAY_PUSH(arena, outcome->exports, taken);
        }
    }
}

static SimulationStatus run_with_lds(Wave *wave, uint32_t size, Arena *arena, Outcome *outcome)
{
    const uint8_t *lds = wave_segment_bytes(wave, SEGMENT_LDS, 0, 0, size);
    uint8_t *copy = memcpy(arena_allocate_uncleared(arena, size), lds, size);
    SimulationStatus status = simulator_run_wave(wave);
    for (uint32_t i = 0; i < size; i++)
        outcome->lds_changes += copy[i] != lds[i];
    outcome->lds = memcpy(copy, lds, size);
    return status;
}

SimulationStatus calling_run(Subject *subject, const Trial *trial, Outcome *outcome)
{
    const IrFunction *function = trial->function;
    Simulation *simulation = &subject->simulation;
    Arena *arena = trial->memory.arena;
    Signature s = signature_of(subject, arena, function);
    if (!signature_fits(&s)) {
        simulation->message = "its arguments or results do not fit the calling convention";
        return SIMULATION_REFUSED;
    }
    bool is_shader = convention_is_shader(function->convention);
    WaveEntry entry = {
        .name = function->symbol.name,
        .convention = function->convention,
        .exec = trial->exec,
        .float_mode = trial_float_mode(trial),
        .stack_size = s.stack_size,
        .result_vgprs = s.result_in_memory ? 0 : s.result.count,
        .writes_other_lanes = subject_reach(subject, function)->uses.intrinsics[IR_amdgcn_writelane],
        .launch = &trial->launch,
        .may_call = subject_reach(subject, function)->functions.count > 1,
        .sets_exec = trial->sets_exec,
        .sgpr_arguments = s.next_sgpr,
        .has_helper_lanes = trial->takes_derivatives,
        .inverts_ieee_mode = function->ieee_mode == (is_shader ? IR_ON : IR_OFF),
        .omits_dx10_clamp = function->dx10_clamp == IR_OFF,
        .has_lds = trial->lends_lds,
    };
    Wave *wave = simulator_new_wave(simulation, &entry);
    ARRAY_EACH (i, s.arguments)
        give_argument(wave, trial, trial->exec | trial_helpers(trial), outcome->rest, &s.arguments.items[i]);
    EACH_BIT (lane, s.result_in_memory ? trial->exec : 0) {
        wave_set_vgpr(wave, 0, lane, RESULT_POINTER);
        if (!outcome->rest->invent)
            memory_add_buffer(outcome->rest, STRING("the result"),
                              memory_private_address(lane, RESULT_POINTER), NULL,
                              function->result.type->size);
    }
    uint32_t mode = wave_mode(wave);
    SimulationStatus status = trial->lends_lds
                                  ? run_with_lds(wave, target_lds_limit(&subject->target), arena, outcome)
                                  : simulator_run_wave(wave);
    if (status != SIMULATION_DONE)
        return status;
    outcome->mode_changes = scalar_exact(wave_mode(wave) ^ mode);
    outcome->states_mode = !is_shader;
    outcome->states_killed = trial->kills_lanes && is_shader && s.result.count;
    if (outcome->states_killed)
        outcome->killed = trial->exec & ~(wave_has_ended(wave) ? 0 : wave_active_lanes(wave));
    /* A driver appends an epilog to a shader that has results, and nothing to the others. */
    if (is_shader && wave_has_ended(wave) == (s.result.count > 0) && !outcome->states_killed) {
        simulation->message = s.result.count ? "the wave ends, and never hands its results to the epilog"
                                             : "control runs out of a shader that has no results";
        return s.result.count ? SIMULATION_TRAP : SIMULATION_FAULT;
    }
    take_exports(wave, arena, outcome);
    outcome->results = ARENA_ARRAY(arena, Scalar, trial->wave_size * function->result.type->scalar_count);
    if (s.result_in_memory)
        take_results_from_memory(trial, outcome);
    return s.result_in_memory || take_results(simulation, wave, trial, &s, outcome->results)
               ? status
               : SIMULATION_FAULT;
}

/* ---- Calls out of the machine code ---- */

const char *calling_external(void *state, Wave *wave, String name, uint64_t exec)
{
    Subject *subject = state;
    Memory *memory = subject->simulation.memory;
    const IrFunction *callee = subject_find_declaration(subject, name);
    if (!callee)
        return "the code calls a function that the IR does not declare";
    Signature s = signature_of(subject, memory->arena, callee);
    if (s.stack_size || s.result.count > 2)
        return "an external function's arguments and result must fit in registers";
    Scalar *arguments = ARENA_UNCLEARED(memory->arena, Scalar, callee->parameters.count);
    EACH_BIT (lane, exec) {
        memset(arguments, 0, callee->parameters.count * sizeof *arguments);
        ARRAY_EACH (i, s.arguments) {
            const Assignment *assignment = &s.arguments.items[i];
            if (callee->parameters.items[assignment->parameter].type->scalar_count == 1)
                part_take(&assignment->part,
                          assignment->kind == PASSED_IN_SGPR ? wave_sgpr(wave, assignment->number)
                                                             : wave_vgpr(wave, assignment->number, lane),
                          0, &arguments[assignment->parameter]);
        }
        Scalar result = {0};
        const char *refusal = subject->interpreting.call_external(subject->interpreting.external_state,
                                                                  callee, arguments, memory, &result);
        if (refusal)
            return refusal;
        ARRAY_EACH (i, s.result)
            wave_set_vgpr(
                wave, i, lane,
                part_word(&s.result.items[i], &result, callee->result.attributes, memory_hash(0, lane)));
    }
    return NULL;
}

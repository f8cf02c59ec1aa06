/* Sets up a module and its trials, and runs a trial on the interpreter or the simulator. */
#include "runtime/compare/subject.h"

#include "runtime/cases/notation.h"
#include "runtime/compare/calling.h"
#include "runtime/compare/fat_arguments.h"
#include "runtime/compare/lent_lds.h"
#include "runtime/compare/lifetime.h"
#include "runtime/model/host/host.h"
#include "runtime/model/lifetime.h"

#include <stdlib.h>

enum { DEFAULT_IR_STEP_LIMIT = 100000000, LEGACY_ARGUMENTS_OFFSET = 36, PADDING_BYTE = 0xa5 };

bool subject_mentions(String text, const char *word)
{
    for (size_t at = 0; at < text.length; at++)
        if (string_starts_with((String){text.bytes + at, text.length - at}, string_from(word)))
            return true;
    return false;
}

/* Before gfx10, a wave always has 64 lanes. */
static bool asks_for_wave64(const IrFunction *function)
{
    String cpu = function->target_cpu;
    bool is_old = string_starts_with(cpu, STRING("gfx")) && cpu.length > 3 && cpu.bytes[3] >= '6' &&
                  cpu.bytes[3] <= '9';
    return is_old || subject_mentions(function->target_features, "+wavefrontsize64");
}

static OperatingSystem system_of(String triple, bool has_shaders)
{
    if (subject_mentions(triple, "amdpal"))
        return SYSTEM_PAL;
    if (subject_mentions(triple, "mesa3d"))
        return SYSTEM_MESA;
    bool is_hsa = triple.length ? subject_mentions(triple, "amdhsa") : !has_shaders;
    return is_hsa ? SYSTEM_HSA : SYSTEM_NONE;
}

/* Unlike the compiler, it refuses no feature, since the code may be another compiler's. */
Target subject_target(Context *c, const IrModule *module, String cpu, String attributes)
{
    bool has_shaders = false, is_wave64 = false;
    ARRAY_EACH (i, module->functions) {
        const IrFunction *function = module->functions.items[i];
        has_shaders |= convention_is_shader(function->convention);
        if (!function->blocks.count)
            continue;
        if (!cpu.length && !string_starts_with(function->target_cpu, STRING("generic")))
            cpu = function->target_cpu;
        is_wave64 |= asks_for_wave64(function);
    }
    Text features = {.arena = &c->module};
    if (is_wave64 && !subject_mentions(attributes, "wavefrontsize"))
        text_put(&features, attributes.length ? "+wavefrontsize64," : "+wavefrontsize64");
    text_string(&features, attributes);
    Target target = target_choose(c, cpu, text_view(&features));
    target.system = system_of(module->triple, has_shaders);
    if (module->code_object_version)
        target.code_object_version = (uint8_t)module->code_object_version;
    return target;
}

static void locate_variables(Subject *subject)
{
    uint64_t unused = HIDDEN_VARIABLES;
    ARRAY_EACH (i, subject->module->globals) {
        const IrGlobal *global = subject->module->globals.items[i];
        if (global->space == SPACE_LDS)
            continue;
        /* Compilers number unnamed variables in different orders. */
        if (subject->program && !string_starts_with(global->symbol.name, STRING("__unnamed_")))
            subject->addresses[i] = program_symbol_address(subject->program, global->symbol.name);
        if (!subject->addresses[i] && (global->initializer || !subject->program)) {
            subject->addresses[i] = bits_align(unused, global->align);
            unused = subject->addresses[i] + global->type->size + (1 << 17);
            subject->has_hidden_variables = true;
        }
    }
}

/* With no code, any addresses that differ will do. */
static void locate_functions(Subject *subject)
{
    enum { SPACING = 256 };
    uint64_t *addresses = subject->addresses + subject->module->globals.count;
    ARRAY_EACH (i, subject->module->functions) {
        String name = subject->module->functions.items[i]->symbol.name;
        if (!subject->program)
            addresses[i] = PROGRAM_ADDRESS + (uint64_t)i * SPACING;
        else if (!string_starts_with(name, STRING("__unnamed_")))
            addresses[i] = program_symbol_address(subject->program, name);
        if (!addresses[i])
            addresses[i] = PROGRAM_ADDRESS + PROGRAM_SPAN - (uint64_t)(i + 1) * SPACING;
    }
}

static int compare_names(String a, String b)
{
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return a.length ? memcmp(a.bytes, b.bytes, a.length) : 0;
}

static int compare_functions(const void *a, const void *b)
{
    return compare_names((*(const IrFunction *const *)a)->symbol.name,
                         (*(const IrFunction *const *)b)->symbol.name);
}

static int compare_with_name(const void *name, const void *function)
{
    return compare_names(*(const String *)name, (*(const IrFunction *const *)function)->symbol.name);
}

Subject *subject_new(Context *c, const IrModule *module, const Target *target, String object)
{
    Subject *subject = ARENA_NEW(&c->module, Subject);
    *subject = (Subject){
        .context = c,
        .module = module,
        .target = *target,
        .program = object.bytes ? program_load(c, &c->module, target, object) : NULL,
        .addresses = ARENA_ARRAY(&c->module, uint64_t, module->globals.count + module->functions.count),
        .object_file = object.bytes ? object_read(c, object) : NULL,
        .by_name = ARENA_ARRAY(&c->module, const IrFunction *, module->functions.count),
        .reach = ARENA_NEW(&c->module, Reach),
        .coverage = coverage_new(&c->module, module),
        .interpreting.step_limit = DEFAULT_IR_STEP_LIMIT,
    };
    locate_variables(subject);
    locate_functions(subject);
    subject->interpreter = interpreter_new(c, module, &subject->target, subject->addresses);
    ARRAY_EACH (i, module->functions) {
        const IrFunction *function = subject->by_name[i] = module->functions.items[i];
        if (lifetime_launches(function, IR_KERNEL_INIT) || lifetime_launches(function, IR_KERNEL_FINI))
            ARRAY_PUSH(&c->module, subject->runtime_kernels, function);
    }
    qsort((void *)subject->by_name, module->functions.count, sizeof(IrFunction *), compare_functions);
    return subject;
}

const IrFunction *subject_find_declaration(const Subject *subject, String name)
{
    const IrFunction *const *found =
        bsearch(&name, (const void *)subject->by_name, subject->module->functions.count, sizeof(IrFunction *),
                compare_with_name);
    return found ? *found : NULL;
}

const IrFunction *subject_find_function(const Subject *subject, String name)
{
    const IrFunction *function = subject_find_declaration(subject, name);
    return function && function->blocks.count ? function : NULL;
}

const Reach *subject_reach(const Subject *subject, const IrFunction *function)
{
    if (subject->reach->root != function)
        reach_find(subject->reach, &subject->context->module, function);
    return subject->reach;
}

/* ---- Trials ---- */

Trial *trial_new(const Subject *subject, Arena *arena, const IrFunction *function)
{
    uint32_t lanes = subject->target.wave_size;
    Trial *trial = ARENA_NEW(arena, Trial);
    *trial = (Trial){function,
                     ARENA_ARRAY(arena, Argument, function->parameters.count),
                     subject->addresses,
                     lanes,
                     .exec = bits_low_mask(lanes),
                     .launch = {{lanes, 1, 1}, {lanes, 1, 1}},
                     .memory.arena = arena};
    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        bool is_inline = function->convention == CONVENTION_KERNEL && parameter->attributes & IR_BYREF;
        const IrType *type = is_inline ? parameter->pointee : parameter->type;
        trial->arguments[i] = (Argument){type, ARENA_ARRAY(arena, Scalar, type->scalar_count)};
    }
    return trial;
}

static uint8_t resolve_denormals(Denormals own, bool caller_flushes)
{
    if (own != DENORMALS_DYNAMIC)
        return own;
    return caller_flushes ? DENORMALS_FLUSHED : DENORMALS_KEPT;
}

FloatMode trial_float_mode(const Trial *trial)
{
    FloatMode own = trial->function->float_mode;
    unsigned flushes = convention_is_entry(trial->function->convention) ? 0 : trial->caller_flushes;
    return (FloatMode){
        {resolve_denormals(own.f32.results, flushes & FLUSHES_F32_RESULTS),
         resolve_denormals(own.f32.operands, flushes & FLUSHES_F32_OPERANDS)},
        {resolve_denormals(own.other.results, flushes & FLUSHES_OTHER_RESULTS),
         resolve_denormals(own.other.operands, flushes & FLUSHES_OTHER_OPERANDS)},
    };
}

uint64_t trial_address(AddressSpace space, uint64_t pointer, unsigned item)
{
    return space == SPACE_LDS       ? memory_shared_address((uint32_t)pointer)
           : space == SPACE_PRIVATE ? memory_private_address(item, (uint32_t)pointer)
                                    : pointer;
}

static uint64_t with_high_bits(const Trial *trial, AddressSpace space, Uint128 pointer)
{
    uint64_t high = space == SPACE_CONSTANT_32 ? trial->function->address_high_bits : 0;
    return high << 32 | (uint64_t)pointer;
}

uint64_t trial_argument_address(const Trial *trial, uint32_t index)
{
    const Argument *argument = &trial->arguments[index];
    unsigned lane = bits_trailing_zeros(trial->exec);
    if (argument->type->kind != IR_TYPE_POINTER || argument->type->space == SPACE_BUFFER ||
        argument->is_dynamic_lds)
        return 0;
    const Scalar *pointer = argument_in_lane(argument, lane);
    if (argument->type->is_wide)
        return fat_argument_address(argument->type, pointer);
    return trial_address(argument->type->space, with_high_bits(trial, argument->type->space, pointer->bits),
                         lane);
}

void trial_add_buffer(Trial *trial, uint32_t index, ScalarKind element, const void *bytes, uint64_t size)
{
    Argument *argument = &trial->arguments[index];
    AddressSpace space = argument->type->space;
    uint64_t pointer = memory_free_address(&trial->memory);
    if (argument->type->bits == 32) {
        pointer = SCRATCH_LIMIT;
        for (uint32_t i = 0; i < trial->function->parameters.count; i++)
            if (trial->arguments[i].element.width && trial->arguments[i].type->space == space)
                pointer = MAX(pointer, bits_align((uint64_t)trial->arguments[i].values->bits +
                                                      trial->arguments[i].size + 1,
                                                  SCRATCH_LIMIT));
    }
    *argument->values = scalar_exact(pointer);
    if (argument->type->is_wide)
        fat_argument_cover(argument->type, pointer, size, argument->values);
    pointer = with_high_bits(trial, space, pointer);
    argument->element = element;
    argument->size = size;

    Text name = {.arena = trial->memory.arena};
    notation_write_parameter(&name, trial->function, index);
    /* Each lane has its own copy of a private buffer. */
    for (unsigned lane = 0; lane < (space == SPACE_PRIVATE ? trial->wave_size : 1); lane++)
        memory_add_buffer(&trial->memory, text_view(&name), trial_address(space, pointer, lane), bytes, size);
}

static void place_dynamic_lds(const Subject *subject, Trial *trial)
{
    uint64_t start =
        subject->program ? program_fixed_lds_size(subject->program, trial->function->symbol.name) : 0;
    uint64_t end = start + trial->extern_lds;
    ARRAY_EACH (i, trial->function->parameters) {
        Argument *argument = &trial->arguments[i];
        if (argument->is_dynamic_lds) {
            *argument->values = scalar_exact(bits_align(end, DYNAMIC_LDS_ALIGNMENT));
            end = (uint64_t)argument->values->bits + argument->size;
        }
    }
    trial->launch.dynamic_lds = (uint32_t)(end - start);
}

static void pack_kernel_arguments(const Subject *subject, Trial *trial)
{
    Arena *arena = trial->memory.arena;
    uint64_t first = subject->target.system == SYSTEM_NONE ? LEGACY_ARGUMENTS_OFFSET : 0, size = 0;
    ARRAY_EACH (i, trial->function->parameters) {
        const IrParameter *parameter = &trial->function->parameters.items[i];
        Argument *argument = &trial->arguments[i];
        size = bits_align(size, parameter->attributes & IR_BYREF && parameter->align ? parameter->align
                                                                                     : argument->type->align);
        argument->offset = (uint32_t)(first + size);
        size += argument->type->size;
    }
    uint8_t *bytes = memset(arena_allocate_uncleared(arena, first + size), PADDING_BYTE, first + size);
    ARRAY_EACH (i, trial->function->parameters)
        interpreter_pack(arena, trial->arguments[i].type, trial->arguments[i].values,
                         bytes + trial->arguments[i].offset);
    trial->launch.arguments = bytes;
    trial->launch.arguments_size = (uint32_t)(first + size);
}

static bool takes_parameters_from_quads(const bool *uses)
{
    return uses[IR_amdgcn_lds_param_load] || uses[IR_amdgcn_lds_direct_load] ||
           uses[IR_amdgcn_interp_inreg_p10] || uses[IR_amdgcn_interp_inreg_p2] ||
           uses[IR_amdgcn_interp_inreg_p10_f16] || uses[IR_amdgcn_interp_inreg_p2_f16] ||
           uses[IR_amdgcn_interp_p10_rtz_f16] || uses[IR_amdgcn_interp_p2_rtz_f16];
}

static bool may_write_lds(const Reach *reach)
{
    ARRAY_EACH (i, reach->functions) {
        ARRAY_EACH (j, reach->functions.items[i]->blocks) {
            IR_EACH_VALUE (value, reach->functions.items[i]->blocks.items[j]) {
                const IrValue *pointer = ir_written_pointer(value);
                if (pointer && (pointer->type->space == SPACE_LDS || pointer->type->space == SPACE_FLAT))
                    return true;
            }
        }
    }
    return reach->uses.lds;
}

static void finish_lanes(Trial *trial, const Reach *reach)
{
    const bool *uses = reach->uses.intrinsics;
    CallingConvention convention = trial->function->convention;
    trial->takes_derivatives = convention == CONVENTION_PIXEL_SHADER && reach->uses.implicit_derivatives;
    trial->kills_lanes = uses[IR_amdgcn_kill] || uses[IR_amdgcn_wqm_demote];
    trial->runs_helpers = trial->takes_derivatives && (trial->kills_lanes || uses[IR_amdgcn_wqm]);
    trial->switches_lanes = trial->runs_helpers || uses[IR_amdgcn_wqm] || uses[IR_amdgcn_strict_wqm] ||
                            uses[IR_amdgcn_strict_wwm] || uses[IR_amdgcn_wwm] ||
                            takes_parameters_from_quads(uses);
    trial->may_write_lds = uses[IR_amdgcn_lds_direct_load] && may_write_lds(reach);
    bool chooses_lanes = reach->uses.initial_exec && convention_is_shader(convention);
    uint64_t exec = chooses_lanes ? trial_initial_exec(trial, reach->uses.initial_exec) : 0;
    trial->sets_exec = exec != 0;
    if (exec)
        trial->exec = exec;
}

void trial_finish(const Subject *subject, Trial *trial)
{
    const IrFunction *function = trial->function;
    const Reach *reach = subject_reach(subject, function);
    finish_lanes(trial, reach);
    if (convention_is_entry(function->convention))
        trial->fixed_lds = MAX(function->reserved_lds, reach->uses.absolute_lds_end);
    if (trial->fixed_lds && reach->uses.dynamic_lds)
        trial->fixed_lds += trial->extern_lds;
    trial->lends_lds = lent_lds_serves(subject, function);
    trial->has_hidden_variables = subject->has_hidden_variables;
    trial->launch.is_version_4 = subject->target.code_object_version == 4;
    trial->launch.has_printf_formats = subject->module->has_printf_formats;
    if (trial->function->convention == CONVENTION_KERNEL) {
        place_dynamic_lds(subject, trial);
        pack_kernel_arguments(subject, trial);
    }
    launch_map(&trial->memory, &trial->launch);
    if (subject->program)
        program_map(subject->program, &trial->memory);
}

/* ---- Runs ---- */

Outcome subject_interpret(Subject *subject, Trial *trial)
{
    Outcome outcome = interpreter_run(subject->interpreter, trial, &subject->interpreting);
    if (outcome.ending == ENDING_DONE && convention_is_shader(trial->function->convention))
        calling_share_scalar_results(trial, trial->exec & ~outcome.killed, outcome.results);
    /* A compiler may keep an alloca in LDS. */
    outcome.volatile_only.has_lds &= !subject_reach(subject, trial->function)->uses.alloca;
    return outcome;
}

static bool sets_mode(const Reach *reach)
{
    const bool *calls = reach->uses.intrinsics;
    return calls[IR_amdgcn_s_setreg] || calls[IR_set_rounding] || calls[IR_set_fpmode] || calls[IR_set_fpenv];
}

static const ArgumentPlace *argument_places(const Trial *trial)
{
    ArgumentPlace *places =
        ARENA_UNCLEARED(trial->memory.arena, ArgumentPlace, trial->function->parameters.count);
    ARRAY_EACH (i, trial->function->parameters)
        places[i] = (ArgumentPlace){trial->arguments[i].offset, (uint32_t)trial->arguments[i].type->size};
    return places;
}

static SimulationStatus simulate_function(Subject *subject, const Trial *trial, Outcome *outcome)
{
    Simulation *simulation = &subject->simulation;
    simulation->arguments = argument_places(trial);
    simulation->argument_count = trial->function->parameters.count;
    SimulationStatus status = trial->function->convention == CONVENTION_KERNEL
                                  ? simulator_launch(simulation, trial->function->symbol.name, &trial->launch)
                                  : calling_run(subject, trial, outcome);
    lifetime_end_launch(subject, outcome);
    return status;
}

Outcome subject_simulate(Subject *subject, const Trial *trial, uint64_t step_limit)
{
    static const Ending endings[] = {
        [SIMULATION_DONE] = ENDING_DONE,
        [SIMULATION_FAULT] = ENDING_FAULT,
        [SIMULATION_UNSUPPORTED] = ENDING_LACKS_INSTRUCTION,
        [SIMULATION_EXTERNAL] = ENDING_CALLS_OUT,
        [SIMULATION_REFUSED] = ENDING_UNSUPPORTED,
        [SIMULATION_TRAP] = ENDING_TRAP,
        [SIMULATION_STEP_LIMIT] = ENDING_STEP_LIMIT,
    };
    Arena *arena = trial->memory.arena;
    Outcome outcome = {.rest = ARENA_NEW(arena, Memory)};
    *outcome.rest = memory_copy(arena, &trial->memory);
    Simulation *simulation = &subject->simulation;
    SimulationStatistics before = simulation->statistics;
    simulation->statistics = (SimulationStatistics){.by_opcode = before.by_opcode};
    simulation->program = subject->program;
    simulation->memory = outcome.rest;
    simulation->seed = trial->seed;
    simulation->step_limit = step_limit;
    simulation->message = NULL;
    simulation->is_hazard = false;
    simulation->host = NULL;
    const Reach *reach = subject_reach(subject, trial->function);
    simulation->allows_bare_barriers = reach->uses.bare_barrier;
    simulation->allows_mode_changes = sets_mode(reach);
    simulation->has_remote_memory = !reach->uses.local_atomics;
    SimulationStatus status = lifetime_simulate(subject, trial, IR_KERNEL_INIT, &outcome);
    if (status == SIMULATION_DONE)
        status = simulate_function(subject, trial, &outcome);
    if (status == SIMULATION_DONE)
        status = lifetime_simulate(subject, trial, IR_KERNEL_FINI, &outcome);
    outcome.ending = endings[status];
    outcome.is_hazard = simulation->is_hazard;
    outcome.message = simulation->message;
    outcome.steps = simulation->statistics.instructions;
    simulation->statistics.waves += before.waves;
    simulation->statistics.instructions += before.instructions;
    simulation->statistics.active_lanes += before.active_lanes;
    return outcome;
}

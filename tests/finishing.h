/* For tests of the passes after register allocation: machine IR in, a wave on the simulator out. */
#pragma once

#include "emit/output.h"
#include "emit/passes.h"
#include "mir/text.h"
#include "optimize/passes.h"
#include "runtime/simulator/simulator.h"
#include "target/legality.h"

#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    Context *c;
    MirFile *file;
    Memory memory;
    Simulation simulation;
} Rig;

static inline int rig_set_up(void **state)
{
    Context *c = context_new();
    Rig *rig = *state = ARENA_NEW(&c->module, Rig);
    rig->c = c;
    return 0;
}

static inline int rig_tear_down(void **state)
{
    context_free(((Rig *)*state)->c);
    return 0;
}

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, rig_tear_down)
#define RIG_CATCH(rig)                                                                                       \
    if (setjmp((rig)->c->diagnostic.unwind))                                                                 \
    fail_msg("%s", (rig)->c->diagnostic.message)

typedef struct {
    const char *cpu, *attributes;
} TargetName;

static const TargetName every_target[] = {{"gfx1100", ""}, {"gfx1100", "+wavefrontsize64"},
                                          {"gfx900", ""},  {"gfx942", ""},
                                          {"gfx90a", ""},  {"gfx1201", ""}};
#define WAVE32 (every_target[0])
#define WAVE64 (every_target[1])
#define GFX942 (every_target[3])

/* A function named f. In `body`, ';' ends a line. */
static inline MirFunction *rig_parse(Rig *rig, TargetName target, const char *keys, const char *body)
{
    Text source = {.arena = &rig->c->module};
    text_format(&source, "name: f\n%s\nbody: |\n  bb.0:\n  ", keys);
    for (const char *at = body; *at; at++)
        text_string(&source, *at == ';' ? STRING("\n  ") : (String){at, 1});
    text_char(&source, '\n');
    RIG_CATCH(rig);
    rig->file =
        mir_parse(rig->c, text_view(&source), string_from(target.cpu), string_from(target.attributes));
    return rig->file->functions.items[0];
}

static inline void assert_legal(const MirFunction *function)
{
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
            const Instruction *machine = &instruction->machine;
            const char *why =
                machine->encoding == ENCODING_DUAL_X
                    ? target_why_illegal_pair(function->target, machine, &instruction->next->machine)
                    : target_why_illegal(function->target, machine);
            if (why)
                fail_msg("%s: %s", instruction_info(machine)->mnemonic, why);
        }
}

static inline void rig_finish(Rig *rig, MirFunction *function, bool optimize)
{
    static const struct {
        void (*run)(Context *, MirFunction *);
        bool optimizes;
    } passes[] = {{emit_frames},
                  {emit_expand_copies},
                  {emit_expand_pseudos},
                  {optimize_branches, true},
                  {optimize_masks, true},
                  {optimize_moves, true},
                  {optimize_shrink, true},
                  {emit_memory_model},
                  {optimize_reorder, true},
                  {emit_waits},
                  {emit_hazards},
                  {optimize_issue_hints, true},
                  {emit_long_branches}};
    RIG_CATCH(rig);
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        if (optimize || !passes[i].optimizes)
            passes[i].run(rig->c, function);
        arena_reset(&rig->c->scratch);
    }
    emit_count_resources(function);
    assert_legal(function);
}

static inline String rig_output(Rig *rig, OutputKind kind)
{
    RIG_CATCH(rig);
    Output *output = output_begin(rig->file->module, kind, 0);
    ARRAY_EACH (i, rig->file->functions)
        output_function(output, rig->file->functions.items[i]);
    emit_sum_resources(rig->c, rig->file->module);
    return output_finish(output);
}

/* A wave that is about to run the first function. */
static inline Wave *rig_start(Rig *rig, uint64_t exec)
{
    String object = rig_output(rig, OUTPUT_RELOCATABLE);
    RIG_CATCH(rig);
    const MirFunction *function = rig->file->functions.items[0];
    arena_reset(&rig->c->function);
    rig->memory = (Memory){.arena = &rig->c->function};
    rig->simulation = (Simulation){program_load(rig->c, &rig->c->function, function->target, object),
                                   &rig->memory, .step_limit = 1000000};
    program_map(rig->simulation.program, &rig->memory);
    return simulator_new_wave(&rig->simulation,
                              &(WaveEntry){mir_symbol(function)->name, mir_symbol(function)->convention,
                                           exec & bits_low_mask(function->target->wave_size)});
}

static inline void rig_run(Rig *rig, Wave *wave)
{
    if (simulator_run_wave(wave) != SIMULATION_DONE) {
        String assembly = rig_output(rig, OUTPUT_ASSEMBLY);
        fail_msg("%s\n%.*s", rig->simulation.message, (int)MIN(assembly.length, 8000), assembly.bytes);
    }
}

static inline unsigned count_instructions(const MirFunction *function, Opcode opcode)
{
    unsigned count = 0;
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            count += opcode == M_none || instruction->machine.opcode == opcode;
    return count;
}

static inline unsigned draw(uint64_t *seed, unsigned count)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)(*seed >> 33) % count;
}

/* For tests that run handwritten assembly on the simulator: llvm-mc, whose path is LLVM_MC, assembles it. */
#pragma once

#define _POSIX_C_SOURCE 200809L
#include "runtime/model/float_bits.h"
#include "runtime/simulator/simulator.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

typedef struct {
    Context *c;
    Text source;
    const char *processor;
    unsigned wave_size;
    const char *system; /* the end of the triple */
    Program *program;
    Memory memory;
    Simulation simulation;
} Bench;

static inline int bench_set_up(void **state)
{
    Context *c = context_new();
    Bench *bench = *state = ARENA_NEW(&c->module, Bench);
    *bench = (Bench){c, {.arena = &c->module}, "gfx1100", 32, "amd-amdhsa"};
    return 0;
}

static inline int bench_tear_down(void **state)
{
    context_free(((Bench *)*state)->c);
    return 0;
}

#define BENCH_TEST(test) cmocka_unit_test_setup_teardown(test, bench_set_up, bench_tear_down)

/* Instructions are parted by ';'. */
static inline void bench_add_function(Bench *bench, const char *name, const char *code)
{
    text_format(&bench->source, ".text\n.p2align 8\n.type %s,@function\n%s:\n", name, name);
    for (; *code; code++)
        text_char(&bench->source, *code == ';' ? '\n' : *code);
    text_format(&bench->source, "\n.size %s, .-%s\n", name, name);
}

/* Starts a new source, for a processor in wave64. */
static inline Bench *bench_in_wave64(Bench *bench, const char *processor)
{
    bench->source.length = 0;
    bench->processor = processor;
    bench->wave_size = 64;
    return bench;
}

static inline bool bench_is(const Bench *bench, const char *processor)
{
    return strcmp(bench->processor, processor) == 0;
}

static inline void bench_load(Bench *bench)
{
    Context *c = bench->c;
    const char *attributes = bench->wave_size == 64 ? "+wavefrontsize64" : "+wavefrontsize32";
    char path[] = "/tmp/minigcn-test-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, bench->source.bytes, bench->source.length), bench->source.length);
    close(file);

    Text command = {.arena = &c->module}, object = {.arena = &c->module};
    text_format(&command, "'%s' -triple=amdgcn-%s -mcpu=%s -mattr=%s -filetype=obj %s", LLVM_MC,
                bench->system, bench->processor, attributes, path);
    FILE *output = popen(text_terminated(&command), "r");
    for (size_t got; (got = fread(text_reserve(&object, BUFSIZ), 1, BUFSIZ, output));)
        object.length += got;
    int status = pclose(output);
    unlink(path);
    assert_int_equal(status, 0);

    if (setjmp(c->diagnostic.unwind))
        fail_msg("%s", c->diagnostic.message);
    Target target = target_choose(c, string_from(bench->processor), STRING(""));
    target.wave_size = (uint8_t)bench->wave_size;
    bench->program = program_load(c, &c->module, &target, text_view(&object));
}

/* Forgets the last run, and gives the buffer "data" in which word n holds 100 + n. */
static inline MemoryBuffer *bench_start(Bench *bench, unsigned word_count)
{
    arena_reset(&bench->c->function);
    bench->memory = (Memory){.arena = &bench->c->function};
    bench->simulation = (Simulation){bench->program, &bench->memory, .step_limit = 1000000};
    program_map(bench->program, &bench->memory);
    MemoryBuffer *buffer =
        memory_add_buffer(&bench->memory, STRING("data"), memory_free_address(&bench->memory), NULL,
                          word_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < word_count; i++)
        memcpy(buffer->bytes + sizeof i * i, &(uint32_t){100 + i}, sizeof i);
    return buffer;
}

/* A name that no other function of the source has. */
static inline const char *bench_name(Bench *bench, const char *prefix, size_t index)
{
    Text name = {.arena = &bench->c->module};
    text_format(&name, "%s%zu", prefix, index);
    return text_terminated(&name);
}

/* The run must have stopped with a fault that has these words, or, if they are NULL, be done. */
static inline void bench_expect(const Bench *bench, const char *name, SimulationStatus status,
                                const char *words)
{
    const char *message = status == SIMULATION_DONE ? "nothing" : bench->simulation.message;
    bool is_right = words ? status == SIMULATION_FAULT && strstr(message, words) : status == SIMULATION_DONE;
    if (!is_right)
        fail_msg("%s should say \"%s\" but says: %s", name, words ? words : "nothing", message);
}

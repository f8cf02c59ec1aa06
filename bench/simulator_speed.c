/* simulator-speed OBJECT: runs each kernel of simulator_speed.cl, as any compiler built it, and prints how
 * many wave instructions the simulator runs in a second of CPU time, with every check on. */
#include "object/reader.h"
#include "runtime/model/float_bits.h"
#include "runtime/simulator/simulator.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { GROUP_SIZE = 64, ITEM_COUNT = 1 << 16, WORD_COUNT = 4 * ITEM_COUNT, LEAST_INSTRUCTIONS = 5000000 };

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static String read_file(Context *c, const char *path)
{
    Text bytes = {.arena = &c->module};
    FILE *file = fopen(path, "rb");
    if (!file)
        diag_fail(c, DIAG_INVALID, NO_LOCATION, "cannot open it");
    for (size_t got; (got = fread(text_reserve(&bytes, BUFSIZ), 1, BUFSIZ, file));)
        bytes.length += got;
    (void)fclose(file);
    return text_view(&bytes);
}

/* Floats from -1 to 1. */
static uint64_t add_buffer(Memory *memory, String name)
{
    MemoryBuffer *buffer =
        memory_add_buffer(memory, name, memory_free_address(memory), NULL, WORD_COUNT * sizeof(float));
    for (size_t i = 0; i < WORD_COUNT; i++) {
        float value = (float)(int32_t)memory_hash(buffer->address, i) * 0x1p-31f;
        memcpy(buffer->bytes + i * sizeof value, &value, sizeof value);
    }
    return buffer->address;
}

/* In millions of instructions a second. */
static double measure(Context *c, Program *program, String kernel)
{
    arena_reset(&c->function);
    Memory memory = {.arena = &c->function};
    uint64_t arguments[2];
    arguments[0] = add_buffer(&memory, STRING("out"));
    arguments[1] = add_buffer(&memory, STRING("in"));
    Launch launch = {{ITEM_COUNT, 1, 1}, {GROUP_SIZE, 1, 1}, 0, (const uint8_t *)arguments, sizeof arguments};
    launch_map(&memory, &launch);
    program_map(program, &memory);

    Simulation simulation = {program, &memory};
    double start = cpu_seconds();
    while (simulation.statistics.instructions < LEAST_INSTRUCTIONS)
        if (simulator_launch(&simulation, kernel, &launch) != SIMULATION_DONE)
            diag_fail(c, DIAG_INVALID, NO_LOCATION, "%s", simulation.message);
    return (double)simulation.statistics.instructions / (cpu_seconds() - start) / 1e6;
}

static void measure_all(Context *c, String bytes)
{
    const ObjectFile *object = object_read(c, bytes);
    Program *program = program_load(c, &c->module, &object->target, bytes);
    double logarithms = 0;
    unsigned count = 0;
    ARRAY_EACH (i, object->symbols) {
        String name = object->symbols.items[i].name;
        if (!object_find_descriptor(object, name))
            continue;
        double speed = measure(c, program, name);
        printf("%-20.*s %6.1f\n", STRING_ARGUMENTS(name), speed);
        logarithms += log(speed);
        count++;
    }
    if (!count)
        diag_fail(c, DIAG_INVALID, NO_LOCATION, "it has no kernel");
    printf("%-20s %6.1f million wave instructions a second\n", "geometric mean", exp(logarithms / count));
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fputs("usage: simulator-speed OBJECT\n", stderr);
        return 2;
    }
    Context *c = context_new();
    if (!c)
        return EXIT_FAILURE;
    if (setjmp(c->diagnostic.unwind) == 0)
        measure_all(c, read_file(c, argv[1]));
    else
        (void)fprintf(stderr, "%s: error: %s\n", argv[1], c->diagnostic.message);
    int status = c->diagnostic.kind == DIAG_NONE ? EXIT_SUCCESS : EXIT_FAILURE;
    context_free(c);
    return status;
}

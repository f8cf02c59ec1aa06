/* The wave simulator: runs the bytes of a code object, from any compiler, more strictly than hardware does.
 * It knows nothing of IR.
 *
 *     Program *program = program_load(c, arena, &target, object);
 *     launch_map(&memory, &launch);
 *     program_map(program, &memory);
 *     Simulation simulation = {.program = program, .memory = &memory};
 *     if (simulator_launch(&simulation, STRING("kernel"), &launch) != SIMULATION_DONE)
 *         report(simulation.message);
 */
#pragma once

#include "runtime/launch.h"
#include "support/float_mode.h"
#include "target/instruction.h"

/* ---- Programs ---- */

/* A loaded object. It can run any number of times, but on one thread: it decodes instructions as they are
 * first reached, into its arena. */
typedef struct Program Program;

/* Takes a relocatable or a linked object, whose bytes must outlast the program; a bad one fails through
 * diag_fail. `target` gives the wave size of functions and shaders; a kernel's descriptor gives its own. */
Program *program_load(Context *c, Arena *arena, const Target *target, String object);

/* Adds the object's constants and variables to a memory, as they are before any run. */
void program_map(const Program *program, Memory *memory);

/* Where a function or variable is; 0 if the object has no such symbol, as with LLVM's private ones. A symbol
 * that the object uses but does not define has an address too, at which program_map puts nothing. */
uint64_t program_symbol_address(const Program *program, String name);

/* The LDS that a kernel's own variables take, after which dynamic LDS starts; 0 if it is no kernel. */
uint32_t program_fixed_lds_size(const Program *program, String kernel);

/* ---- Running ---- */

typedef enum {
    SIMULATION_DONE,
    SIMULATION_FAULT,       /* the code is wrong, or was given a bad pointer */
    SIMULATION_UNSUPPORTED, /* the simulator lacks an instruction */
    SIMULATION_EXTERNAL,    /* it calls a function that the object does not define */
    SIMULATION_REFUSED,     /* the function, or an external one, cannot be called */
    SIMULATION_TRAP,
    SIMULATION_STEP_LIMIT,
} SimulationStatus;

typedef struct {
    uint64_t waves, instructions; /* a dual issue is one instruction */
    uint64_t active_lanes;        /* summed over all instructions */
    uint64_t *by_opcode;          /* NULL, or M_COUNT counters that the caller provides */
} SimulationStatistics;

enum { DEFAULT_STEP_LIMIT = 1000000000 };

typedef struct Wave Wave;

typedef struct {
    Program *program;
    Memory *memory;      /* waves are allocated from its arena */
    uint64_t step_limit; /* on statistics.instructions; 0 means DEFAULT_STEP_LIMIT */
    uint64_t seed;       /* varies the junk, and the errors of approximate instructions */
    bool is_pedantic;    /* also faults on what the manuals forbid but llc emits, and on unknown encodings */
    bool allows_bare_barriers; /* the source asks for no release before a barrier, so none is checked for */
    /* If set, gets a line for each instruction: its place, its text, exec and the registers that changed. */
    void (*trace)(void *state, String line);
    void *trace_state;
    /* If set, plays a function that the object does not define: takes its arguments from the wave and leaves
     * its result there, for the lanes in `exec`. Gives NULL, or why it cannot. */
    const char *(*call_external)(void *state, Wave *wave, String name, uint64_t exec);
    void *external_state;

    SimulationStatistics statistics; /* each run adds to them */
    /* Unless the run is DONE: "FUNCTION+OFFSET: INSTRUCTION: what happened", with the lane if one is to
     * blame. */
    const char *message;
    bool is_hazard; /* the fault is a missing wait or cure */
} Simulation;

/* Runs every work-group in turn. The memory must have been through launch_map and program_map. */
SimulationStatus simulator_launch(Simulation *simulation, String kernel, const Launch *launch);

/* ---- One wave of a function or shader ---- */

typedef struct {
    String name;
    CallingConvention convention;
    uint64_t exec;
    FloatMode float_mode;
    uint32_t stack_size;     /* bytes a lane of arguments on the stack */
    unsigned result_vgprs;   /* from v0: these need not be preserved, even if callee-saved */
    bool writes_other_lanes; /* by llvm.amdgcn.writelane, so inactive lanes need not be preserved */
    /* If set, and mapped, a default or fastcc function gets the inputs of this launch's first wave in s4-s14
     * and v31. Arguments may then be set over them. */
    const Launch *launch;
} WaveEntry;

/* Every register holds junk, but for exec and a function's return address and stack pointer. */
Wave *simulator_new_wave(Simulation *simulation, const WaveEntry *entry);
void wave_set_sgpr(Wave *wave, unsigned number, uint32_t value);
void wave_set_vgpr(Wave *wave, unsigned number, unsigned lane, uint32_t value);
/* One lane's stack_size bytes, upward from s32 at entry. A run moves them. */
uint8_t *wave_stack(Wave *wave, unsigned lane);

/* Runs it, once, until a function returns or a shader ends or falls off its end. A function must leave exec,
 * its convention's callee-saved registers and the inactive lanes of every VGPR as it found them. */
SimulationStatus simulator_run_wave(Wave *wave);

/* Whether it ran s_endpgm. */
bool wave_has_ended(const Wave *wave);
uint32_t wave_sgpr(const Wave *wave, unsigned number);
uint32_t wave_vgpr(Wave *wave, unsigned number, unsigned lane);

typedef struct {
    uint8_t target;
    uint8_t enabled; /* a bit for each of the four values */
    bool done;
    uint64_t exec;
    uint32_t values[4][MAX_WAVE_SIZE];
} Export;
typedef ARRAY(Export) ExportArray;

/* In the order in which they ran. */
ExportArray wave_exports(const Wave *wave);

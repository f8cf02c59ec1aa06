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

#include "runtime/model/launch.h"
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

/* An instruction that some run of the program has executed. */
typedef struct {
    String function;
    uint64_t offset, file_offset; /* of its bytes: in the function, and in the object */
    unsigned size;
    bool had_lanes; /* exec was not always zero */
} ReachedInstruction;
typedef ARRAY(ReachedInstruction) ReachedInstructionArray;

/* Each function's in the order of their offsets. */
ReachedInstructionArray program_reached_instructions(Arena *arena, const Program *program);

/* ---- A kernel's metadata, as a runtime reads it ---- */

typedef struct {
    String kind; /* .value_kind, such as "global_buffer" */
    uint32_t offset, size;
    uint32_t pointee_align; /* 0 if it is not stated */
} ListedArgument;
typedef ARRAY(ListedArgument) ListedArgumentArray;

typedef struct {
    ListedArgumentArray arguments, hidden_arguments;
    uint32_t arguments_size, arguments_align, lds_size, scratch_size;
    uint32_t sgpr_count, vgpr_count, wave_size;
    uint32_t max_group_size, required_group_size[3]; /* the latter are 0 if there is none */
    bool has_dynamic_stack, has_uniform_groups;
} KernelMetadata;

/* NULL if the object's metadata does not list the kernel. */
const KernelMetadata *program_kernel_metadata(Program *program, String kernel);

/* ---- Accesses to memory ---- */

typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC } AccessKind;
typedef enum { SEGMENT_GLOBAL, SEGMENT_LDS, SEGMENT_SCRATCH } Segment;

enum { NO_LANE = MAX_WAVE_SIZE, WAIT_COUNTERS = 6 };

/* One lane's part of a memory instruction. A buffer instruction comes dword by dword, and an image channel by
 * channel. */
typedef struct {
    AccessKind kind;
    Segment segment;
    uint64_t address; /* in LDS and scratch, the offset */
    unsigned size;
    const uint8_t *bytes; /* what it read or left there; good only during the call */
    unsigned lane, wave;  /* NO_LANE for a scalar load; the wave's place in its group */
    uint32_t group[3];
    Format format; /* of the instruction */
    /* MODIFIER_GLC, MODIFIER_SLC and MODIFIER_DLC. On gfx942 they are sc0, nt and sc1. On gfx12 they are the
     * temporal hint, and the scope's two modifiers join them. */
    uint32_t cache_bits;
    bool follows_unfinished; /* at system scope: an earlier access, except to LDS, may be under way */
    uint64_t instruction_address;

    uint8_t counter; /* these three are for access_was_awaited */
    uint64_t ticket, retired[WAIT_COUNTERS];
} MemoryAccess;

/* Whether a wave had waited for one of its accesses to finish when it made a later one. */
static inline bool access_was_awaited(const MemoryAccess *earlier, const MemoryAccess *later)
{
    return later->retired[earlier->counter] >= earlier->ticket;
}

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

/* What a caller may expect of a function. */
typedef struct {
    CallingConvention convention;
    unsigned result_vgprs;   /* from v0: these need not be preserved, even if callee-saved */
    bool writes_other_lanes; /* by llvm.amdgcn.writelane, so inactive lanes need not be preserved */
    bool is_replaced;        /* call_external plays it although the object defines it, as a linker might */
} Callee;

/* Where one of a kernel's explicit arguments is among the Launch's bytes. */
typedef struct {
    uint32_t offset, size;
} ArgumentPlace;

typedef struct {
    Program *program;
    Memory *memory;      /* waves are allocated from its arena */
    uint64_t step_limit; /* on statistics.instructions; 0 means DEFAULT_STEP_LIMIT */
    uint64_t seed;       /* varies the junk, and the errors of approximate instructions */
    bool is_pedantic;    /* also faults on what hardware forbids but llc emits, and on unknown encodings */
    bool allows_bare_barriers; /* the source asks for no release before a barrier, so none is checked for */
    bool allows_mode_changes;  /* the source sets the float mode, so a callee need not restore it */
    /* The source rules out no kind of memory for any atomic, so each must work across PCIe. */
    bool has_remote_memory;
    /* If set, gets a line for each instruction: its place, its text, exec and the registers that changed. */
    void (*trace)(void *state, String line);
    void *trace_state;
    /* If set, plays a function that the object does not define, for the lanes in `exec`: see "Inside
     * call_external". Gives NULL, or why it cannot. */
    const char *(*call_external)(void *state, Wave *wave, String name, uint64_t exec);
    /* If set, is asked at each call of a function that the object defines. If it gives true, the function is
     * held to that convention when it returns. */
    bool (*describe_callee)(void *state, String name, Callee *callee);
    void *external_state;         /* for both */
    bool calls_outside_addresses; /* call_external also plays those outside the object, named as 0x1230 is */
    /* If set, sees every access, in the order in which they are made. */
    void (*observe)(void *state, const MemoryAccess *access);
    /* If set, two waves that use the same bytes, one of them writing, must be ordered by barriers, waits and
     * atomics. It is asked about each pair that is not, and gives true if the source races there too, or has
     * an atomic load or store there: those look like plain ones in the code. */
    bool (*may_race)(void *state, Segment segment, uint64_t address, unsigned size);
    void *observer_state; /* for both */
    /* If set, a launch under HSA goes by the kernel's metadata, as a runtime does. Each argument is moved to
     * where it is listed, and a hidden one that is not listed holds junk. */
    const ArgumentPlace *arguments;
    uint32_t argument_count;

    SimulationStatistics statistics; /* each run adds to them */
    uint64_t barriers, interrupts;   /* and to these, which are summed over the waves */
    /* Unless the run is DONE: "FUNCTION+OFFSET: INSTRUCTION: what happened", with the lane if one is to
     * blame. */
    const char *message;
    bool is_hazard;    /* the fault is a missing wait or a hazard */
    struct Host *host; /* with what the run has printed; NULL if it has not used the host */
} Simulation;

/* Runs every work-group. The memory must have been through launch_map and program_map. */
SimulationStatus simulator_launch(Simulation *simulation, String kernel, const Launch *launch);

/* ---- One wave of a function or shader ---- */

typedef struct {
    String name;
    CallingConvention convention;
    uint64_t exec;
    FloatMode float_mode;    /* unless a shader's object states one; a dynamic part keeps denormals */
    uint32_t stack_size;     /* bytes a lane of arguments on the stack */
    unsigned result_vgprs;   /* from v0: these need not be preserved, even if callee-saved */
    bool writes_other_lanes; /* by llvm.amdgcn.writelane, so inactive lanes need not be preserved */
    /* If set, and mapped, a default or fastcc function gets the inputs of this launch's first wave in s4-s15
     * and v31. Arguments may then be set over them. */
    const Launch *launch;
    /* In a pixel shader: the other lanes of each quad in `exec` are helpers, whose VGPRs the caller sets too.
     * They may not store or export, and a sample with implicit derivatives reads their coordinates. */
    bool has_helper_lanes;
    bool may_call;  /* a shader then sets up its stack, even if that is empty */
    bool sets_exec; /* the shader makes exec that itself, and so starts with another */
    /* Of a shader, with any of the driver's. Where gfx900 gives the offset of the wave's stack depends on it.
     */
    unsigned sgpr_arguments;
    bool inverts_ieee_mode,
        omits_dx10_clamp; /* by default a function has both, and a shader only the clamp */
    bool has_lds;         /* a function may use all of LDS, as if its kernel had asked for that */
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
uint32_t wave_mode(const Wave *wave);
uint32_t wave_sgpr(const Wave *wave, unsigned number);
uint32_t wave_vgpr(Wave *wave, unsigned number, unsigned lane);

typedef struct {
    uint8_t target;
    uint8_t enabled; /* a bit for each of the four values */
    bool done;
    uint64_t exec;
    bool is_compressed, has_row;
    uint32_t row;
    uint32_t values[4][MAX_WAVE_SIZE];
} Export;
typedef ARRAY(Export) ExportArray;

uint64_t wave_active_lanes(const Wave *wave);
/* In the order in which they ran. */
ExportArray wave_exports(const Wave *wave);

/* ---- Inside call_external ----
 * The host calls wave_check_call, reads the arguments, calls wave_clobber, and then sets the result. */

/* The implicit inputs of the default convention. */
typedef enum {
    PASSES_DISPATCH = 1 << 0,
    PASSES_QUEUE = 1 << 1,
    PASSES_HIDDEN_ARGUMENTS = 1 << 2,
    PASSES_DISPATCH_ID = 1 << 3,
    PASSES_GROUP_ID_X = 1 << 4, /* y and z follow */
    PASSES_ITEM_ID_X = 1 << 7,  /* likewise */
    PASSES_EVERY_INPUT = (1 << 10) - 1,
} PassedInput;

/* Ends the run with a fault unless the stack pointer is aligned and in the wave's scratch, and those inputs
 * are in their registers. Only a kernel, or a function that was given a launch, has inputs to pass. */
void wave_check_call(Wave *wave, unsigned inputs);
/* The offset in scratch to which s32 points, where the arguments on the stack start. */
uint32_t wave_stack_pointer(const Wave *wave);
/* A lane's view of LDS or scratch; NULL if the bytes are not all there. Good until the next such call. */
uint8_t *wave_segment_bytes(Wave *wave, Segment segment, unsigned lane, uint32_t offset, uint32_t size);
/* Leaves junk in every register that the convention lets a callee change, and from the stack pointer up. */
void wave_clobber(Wave *wave, CallingConvention convention);

/* The wave's place in its group, and the group's id. */
unsigned wave_number(const Wave *wave);
const uint32_t *wave_group_id(const Wave *wave);

/* A trial is one function with all its inputs. Its outcome is what running it gives, or ought to give.
 * The interpreter, the simulator, a host build and a CASE line each make an outcome of the same trial. */
#pragma once

#include "ir/ir.h"
#include "runtime/model/event.h"
#include "runtime/model/host/printed.h"
#include "runtime/model/launch.h"
#include "runtime/model/scalar.h"

typedef struct {
    const IrType *type; /* the parameter's, or what a kernel's byref parameter points to */
    Scalar *values;     /* its leaves; if `per_lane`, lane after lane */
    bool per_lane;
    uint32_t offset; /* among a kernel's arguments */

    ScalarKind element; /* if it was given as a buffer, what to print that as; otherwise of no width */
    uint64_t size;      /* of the buffer, or of the dynamic LDS that it points to */
    bool is_dynamic_lds;
} Argument;

typedef enum {
    FLUSHES_F32_OPERANDS = 1,
    FLUSHES_F32_RESULTS = 2,
    FLUSHES_OTHER_OPERANDS = 4,
    FLUSHES_OTHER_RESULTS = 8,
    FLUSHES_ALL = 15,
} CallerFlushes;

typedef struct {
    const IrValue *instruction;
    const IrType *type;
    uint64_t address;
    unsigned lane;
    uint64_t exec;
} FirstLoad;

typedef struct {
    const IrFunction *function;
    Argument *arguments;
    const uint64_t *addresses; /* of the module's variables, by index */
    unsigned wave_size;
    uint64_t exec;          /* of a function or shader */
    Launch launch;          /* for a function, the launch whose first wave calls it */
    uint32_t extern_lds;    /* the bytes of dynamic LDS that external LDS arrays have */
    Memory memory;          /* before the run */
    uint64_t seed;          /* for the simulator's junk */
    uint8_t caller_flushes; /* CallerFlushes, for the parts of a function's mode that are dynamic */
    bool replaces_weak;     /* see trial_replaces */

    /* These follow from the above, and trial_finish sets them. */
    bool takes_derivatives; /* it is a pixel shader that samples with implicit derivatives */
    bool runs_helpers;      /* and could tell a helper from its live twin, so the interpreter runs them too */
    bool kills_lanes;
    bool may_write_lds;  /* stated only for a shader that loads from LDS directly */
    bool switches_lanes; /* lanes outside `exec` may compute */
    bool sets_exec;      /* the shader starts by setting exec, to `exec` */
    uint32_t fixed_lds;  /* the bytes of LDS, from 0, that the IR has laid out itself */
    bool lends_lds;      /* a function has LDS variables although no kernel has called it */
    bool has_hidden_variables;

    bool is_invented;

    /* If set, chooses the leaves of a value that an instruction loads, in some lane, from a part of open
     * memory that nothing has touched. The value is written to `memory`, so that later runs start from it
     * too. */
    void (*invent)(void *state, const FirstLoad *load, Scalar *leaves);
    void *invent_state;
    uint32_t invented_numbers; /* how many it has chosen, for an `invent` that counts */
} Trial;

enum { DYNAMIC_LDS_ALIGNMENT = 16 };

/* The code object lies in this many bytes from PROGRAM_ADDRESS. A variable that the object has no symbol for
 * gets an address in their second half, where the machine code has nothing. */
#define PROGRAM_SPAN (UINT64_C(1) << 40)
#define HIDDEN_VARIABLES (PROGRAM_ADDRESS + PROGRAM_SPAN / 2)

/* The mode that the function starts in, with no dynamic part left. An entry point's is to keep denormals. */
FloatMode trial_float_mode(const Trial *trial);

/* Whether a call of the function goes outside, as if the linker had found another definition. One whose
 * address is taken may have an alias, which would go on naming this definition. */
static inline bool trial_replaces(const Trial *trial, const IrFunction *callee)
{
    return trial->replaces_weak && ir_is_replaceable(&callee->symbol) && !callee->always_inline &&
           !callee->address;
}

static inline uint64_t quad_of(unsigned lane)
{
    return UINT64_C(15) << lane / 4 * 4;
}

/* Every quad that has one of those lanes. */
static inline uint64_t quads_of(uint64_t lanes)
{
    uint64_t quads = 0;
    EACH_BIT (lane, lanes)
        quads |= quad_of(lane);
    return quads;
}

/* The other lanes of each quad that has a live one, if the shader needs them. */
static inline uint64_t trial_helpers(const Trial *trial)
{
    return trial->takes_derivatives ? quads_of(trial->exec) & ~trial->exec : 0;
}

/* A helper lane gets the arguments of its quad's first live lane, and so computes what that one does. */
static inline unsigned trial_live_twin(const Trial *trial, unsigned lane)
{
    return trial->exec >> lane & 1 ? lane : bits_trailing_zeros(trial->exec & quad_of(lane));
}

static inline const Scalar *argument_in_lane(const Argument *argument, unsigned lane)
{
    return argument->values + (argument->per_lane ? lane * argument->type->scalar_count : 0);
}

/* What a call of llvm.amdgcn.init.exec or init.exec.from.input asks for; 0 if no wave could have that. */
static inline uint64_t trial_initial_exec(const Trial *trial, const IrValue *call)
{
    const IrValue *source = call->operands[0];
    if (call->intrinsic == IR_amdgcn_init_exec)
        return source->op == IR_CONSTANT ? (uint64_t)source->bits & bits_low_mask(trial->wave_size) : 0;
    if (source->op != IR_ARGUMENT || call->operands[1]->bits > 31)
        return 0;
    unsigned count = (unsigned)(trial->arguments[source->id].values->bits >> call->operands[1]->bits) & 127;
    return count <= trial->wave_size ? bits_low_mask(count) : 0;
}

typedef struct {
    Scalar value;
    uint64_t address;
    uint32_t size; /* in bytes, at most 16 */
} MemoryValue;

typedef struct {
    Scalar values[4];
    uint8_t lane, target, enabled;
    bool done;
    bool is_compressed, has_row;
    Scalar row;
} LaneExport;

typedef enum {
    ENDING_DONE,
    ENDING_TRAP,
    ENDING_UNDEFINED, /* the IR has undefined behaviour on these inputs */
    ENDING_FAULT,     /* the machine code did something that it may not */
    ENDING_STEP_LIMIT,
    ENDING_UNSUPPORTED, /* it needs something external, or something that is not modelled */
    ENDING_LACKS_INSTRUCTION,
    ENDING_CALLS_OUT, /* it calls a function that nothing defines, and does not come back */
} Ending;

typedef struct {
    MemoryRanges ranges; /* in order */
    bool has_lds;        /* all that the compiler lays out, whose parts cannot be told apart */
} Places;

typedef struct {
    uint32_t offset;
    uint8_t bits, unknown;
} LdsByte;

typedef struct {
    const IrGlobal *variable;
    ARRAY(LdsByte) bytes;
} LdsStores;

typedef struct {
    Ending ending;
    const char *message; /* unless done */
    Location location;   /* in the IR, if the interpreter stopped */
    uint64_t steps;
    uint64_t work;     /* the steps, each weighed by how many machine instructions it may take */
    uint64_t cost;     /* of interpreting them: the elements that all lanes have computed */
    bool is_hazard;    /* the fault is wrong on any path, as a missing wait is */
    bool met_assembly; /* the interpreter has stopped at inline assembly to which it gives no meaning */
    bool is_deadlock;  /* the interpreter has proved that no step limit would be enough */

    /* Set if a branch or an address depended on something that the IR leaves open. What follows is then one
     * correct outcome among several. */
    const char *guess;
    Location guess_location;

    Scalar *results;           /* the result's leaves, lane after lane; NULL if they are not stated */
    ARRAY(MemoryValue) values; /* in the order of their addresses, if the interpreter wrote them */
    Memory *rest;              /* every byte that `values` does not cover; NULL if they are not stated */
    ARRAY(LaneExport) exports; /* each lane's in the order in which they ran */
    bool omits_exports;
    uint64_t killed; /* the lanes of a shader that are dead at its end, if it `states_killed` */
    bool states_killed;
    Scalar mode_changes; /* the bits in which MODE differs from its start, if it `states_mode` */
    bool states_mode;
    bool has_last_export; /* it has exported `done`; from the interpreter, that it must although no lane lives
                           */
    PrintedArray printed;

    /* Only the interpreter gives these. */
    ARRAY(Event) events;         /* by work-item, and each one's in order */
    uint64_t barriers;           /* summed over the waves */
    Places volatile_only;        /* where every access is an event */
    const struct Shadow *shadow; /* for interpreter_footprint */
    Places contended;            /* where waves race, or use atomics */

    /* If the trial `lends_lds`. The interpreter gives the first, and the simulator the others. */
    ARRAY(LdsStores) lds_stores;
    const uint8_t *lds;
    uint32_t lds_changes; /* how many of its bytes are not as they were */

    const char *wrong_event; /* how watched code departed from those events, or NULL */
} Outcome;

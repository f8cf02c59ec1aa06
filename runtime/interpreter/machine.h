/* What the parts of the interpreter share: prepared code, the state of a run, and the rules that give each
 * instruction its meaning.
 *
 * A wave's lanes run in lockstep. A value is an array of Scalars: its leaves, lane after lane. */
#pragma once

#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/mode.h"
#include "runtime/model/host/host.h"

typedef struct Machine Machine;
typedef struct Step Step;
typedef struct WideStep WideStep;

/* ---- Prepared code ---- */

/* Opcodes and intrinsics in one numbering. */
#define CALL(name) (IR_OPCODE_COUNT + IR_##name)

/* Arithmetic on scalars, apart from any instruction, so that atomics and reductions can use it too. */
typedef struct {
    unsigned code;
    uint32_t flags;       /* IrFlags */
    const IrType *type;   /* of the first leaf of the result */
    const IrType *source; /* of the first leaf of the first operand */
    unsigned operand_count;
    unsigned integer_bits; /* of the exponent of ldexp and powi; otherwise 0 */
} Operation;

/* Gives one lane's result, or for an instruction that works element by element, one element of it. */
typedef void Rule(Machine *m, const Step *step, const Scalar *const *in, Scalar *out);
/* Runs an instruction for all active lanes at once. */
typedef void WaveRule(Machine *m, const Step *step);

typedef struct {
    const Scalar *constant; /* NULL if the value is in the frame */
    uint32_t slot, leaves;
} Operand;

struct Step {
    Operation operation;
    const IrValue *value;
    Rule *rule; /* one of these two */
    WaveRule *wave_rule;
    Operand *operands;
    Operand result;
    uint32_t elements;        /* how often `rule` runs for a lane; a pair's second member is this far on */
    uint32_t id;              /* unique in the module, from 1 */
    uint32_t weight;          /* in the outcome's `work` */
    const IrPromise *promise; /* of its result, or NULL */
    const WideStep *wide;     /* NULL unless it may run in inactive lanes; see whole_wave.c */
    bool unused;              /* an atomicrmw whose result nothing reads */
};

/* A block's place in the order in which waiting lanes get their turn. */
typedef struct {
    uint32_t rank;
    uint32_t loop_first, loop_end; /* the ranks of the loop that it is an entry of; equal if there is none */
    bool irreducible;              /* it lies in a loop with several entries */
} BlockOrder;

typedef struct {
    const IrFunction *function;
    Step **blocks; /* the first step of each */
    BlockOrder *order;
    Operand *parameters;
    uint32_t slot_count;
} Routine;

typedef struct Frame Frame;

/* What the interpreter keeps for a function. */
typedef struct {
    Routine *routine; /* prepared when it is first called */
    Frame *spare_frames;
    uint32_t spare_in_pass; /* the frames are gone with any other */
    uint64_t address;       /* if that is taken */
} FunctionState;

typedef struct {
    uint64_t address;
    const IrFunction *function;
} FunctionEntry;

/* An alloca, a variable or a piece of dynamic LDS: memory whose address is the compiler's choice. */
typedef struct {
    uint64_t address, size;
    const IrGlobal *global;
    uint32_t serial; /* 0 once its function has returned */
    uint32_t next;   /* among its frame's objects, or the free ones; 0 ends the list */
    uint32_t wave;   /* the id of the one whose alloca it is */
    uint8_t space, alignment;
    uint32_t initialized_in_pass;
    uint64_t lanes; /* of a dynamic alloca: those that have not given it back */
} Object;

struct Interpreter {
    Context *context;
    const IrModule *module;
    const Target *target;
    FunctionState *functions;
    ARRAY(const IrFunction *) runtime_kernels; /* those that the runtime itself launches */
    ARRAY(FunctionEntry) entries;              /* the functions whose address is taken, by address */
    /* Variable N is object N + 1. They stay, so that a run pays only for those that it uses. */
    ARRAY(Object) objects;
    uint32_t run, pass;     /* a run that finds a race takes another pass */
    IndexArray racy_in_run; /* by step: the last run in which another work-item may write what it reads */
    uint32_t dynamic_lds_address;
};

/* ---- A run ---- */

/* A block in which lanes have worked together, or have called a function that does. */
typedef struct {
    uint64_t lanes;
    uint32_t rank;
    bool left_behind; /* a loop around it has gone on without any of those lanes */
} Meeting;

struct Frame {
    const Routine *routine;
    Frame *caller;
    const Step *next;  /* NULL between blocks */
    const Step *call;  /* the caller's step that made this frame */
    uint64_t unserved; /* the lanes that have yet to make the indirect call at `next` */
    Scalar variable_arguments;
    Scalar *values, *results;
    uint64_t exec, live; /* `live` lanes have not returned */
    uint64_t entered;    /* the lanes that were active at its start */
    uint32_t block;
    uint32_t objects, stack_base, depth;
    FloatMode float_mode; /* a part that is still DENORMALS_DYNAMIC here may be either of the others */
    bool lacks_inputs;
    ARRAY(Meeting) meetings;
    struct {
        uint64_t turn;
        uint32_t from, to;
    } waiting[MAX_WAVE_SIZE];
};

typedef struct {
    Frame *frame; /* NULL when it has finished */
    uint64_t lanes;
    uint64_t helpers;   /* those of `lanes` that are not live */
    uint32_t index, id; /* in its group, and among all that are running */
    uint32_t stack_top;
    uint32_t synchronized_at;
    uint32_t barrier_at; /* when the last barrier that it has waited for was complete */
    bool at_barrier;
    bool has_signalled; /* a split barrier, and has yet to wait for it */
    Turn turn;
    uint32_t calls_made[MAX_WAVE_SIZE]; /* of outside functions */
    WaveMode mode;
} IrWave;

typedef struct Shadow Shadow;
typedef struct IrGroup IrGroup;

struct Machine {
    Interpreter *interpreter;
    Trial *trial;
    const InterpreterOptions *options;
    Arena *arena;
    Outcome *outcome;
    jmp_buf stop;

    unsigned wave_size, lane_count; /* no lane from `lane_count` on is ever active */
    const Argument *arguments;
    ARRAY(IrGroup *) groups; /* by slot */
    uint32_t group_slot, group_id[3], group_size[3];
    IrWave *wave;
    Frame *frame;
    const Step *step;
    unsigned lane;

    uint32_t free_objects, serial;
    Shadow *shadow;
    Host *host;
    uint64_t changes;      /* see GroupRunner */
    const Step *last_loop; /* the latest branch that took a back edge */
    void *scratch;
    size_t scratch_size;

    /* The clock ticks at each synchronisation. */
    uint32_t clock, group_started_at, turn_started_at, barrier_at, grid_met_at;
    bool synchronizes; /* waves wait for each other, or may, by other means than barriers */
    bool found_race;
    bool is_widened;      /* the step is running in inactive lanes too */
    uint64_t exact_lanes; /* and these are the active ones */
    bool helpers_differ;  /* a helper lane may hold other values than its live twin */
};

static inline Object *machine_object(const Machine *m, uint32_t index)
{
    return &m->interpreter->objects.items[index];
}

/* An LDS array of no size is as large as the launch makes it. */
static inline uint64_t object_size(const Machine *m, const Object *object)
{
    return object->global && object->space == SPACE_LDS && !object->size ? m->trial->extern_lds
                                                                         : object->size;
}

static inline Scalar *machine_place(const Machine *m, const Operand *operand, unsigned lane)
{
    return m->frame->values + (size_t)operand->slot * m->lane_count + lane * operand->leaves;
}

static inline const Scalar *machine_operand(const Machine *m, const Operand *operand, unsigned lane)
{
    return operand->constant ? operand->constant : machine_place(m, operand, lane);
}

static inline void copy_leaves(Scalar *to, const Scalar *from, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        to[i] = from[i];
}

/* The current lane's number in its work-group. */
static inline unsigned machine_item(const Machine *m)
{
    return m->wave->index * m->wave_size + m->lane;
}

/* machine.c */
__attribute__((format(printf, 3, 4))) _Noreturn void machine_stop(Machine *m, Ending ending,
                                                                  const char *format, ...);
/* The bits of a value that steers the run: `use` is a phrase such as "a branch". Undef or poison there is
 * undefined behaviour, and any other doubt makes the rest of the run a guess. */
Uint128 machine_decide(Machine *m, const Scalar *value, const char *use);
void machine_guess(Machine *m, const char *reason);
void machine_count_steps(Machine *m, uint64_t count);
/* Room that lasts until the next call. */
void *machine_scratch(Machine *m, size_t size);
void machine_apply(Machine *m, const Step *step);

/* prepare.c, order.c and rules.c */
const Routine *routine_for(Machine *m, const IrFunction *function);
const Scalar *constant_leaves(Machine *m, Arena *arena, const IrValue *constant);
BlockOrder *order_blocks(Context *c, const IrFunction *function);
void choose_rule(Step *step);

/* control.c */
WaveRule run_phis, run_branch, run_return, run_call, run_stop;
void wave_begin(Machine *m, IrWave *wave, const Argument *arguments);
/* Ends those lanes of the current wave at once, in every frame. */
void wave_retire_lanes(Machine *m, uint64_t lanes);
/* Until it finishes, reaches a barrier or has had its turn. Gives whether it seems to wait for another. */
bool wave_continue(Machine *m, IrWave *wave);

/* turns.c */
void turns_run_launch(Machine *m);
/* The running wave has waited for its group's latest barrier. */
void turns_pass_barrier(Machine *m);
/* Whether other groups had the turn at that time, which is after the current one started. */
bool turns_was_paused(const Machine *m, uint32_t time);

/* groups.c */
WaveRule run_barrier, run_fence;
Rule rule_launch_input;

/* integer.c and pointer.c */
void integer_compute(const Operation *operation, const Scalar *const *in, Scalar *out);
Rule rule_integer, rule_divide, rule_with_overflow, rule_integer_compare, rule_count_lanes;
/* False unless the result follows from the operands' being addresses. */
bool address_compute(const Operation *operation, const Scalar *const *in, Scalar *out);
bool address_compare(const Machine *m, const Step *step, const Scalar *const *in);
Scalar object_pointer(const Object *object, uint32_t index, AddressSpace space);
/* How many bytes of its object lie from the pointer on; 0 unless it can be followed in that space. */
uint64_t object_bytes_after(const Machine *m, const Scalar *pointer, AddressSpace space);
Rule rule_element_pointer, rule_space_cast;

/* vector.c */
Rule rule_copy, rule_select, rule_freeze, rule_bitcast, rule_extract_element, rule_insert_element,
    rule_shuffle, rule_extract_value, rule_insert_value, rule_reduce;

/* access.c */
uint32_t object_new(Machine *m, Object object);
/* An alloca that lasts as long as the frame. */
Scalar frame_allocate(Machine *m, Frame *frame, const IrType *type, uint32_t align, AddressSpace space);
void copy_memory(Machine *m, const Scalar *to, AddressSpace to_space, const Scalar *from,
                 AddressSpace from_space, uint64_t size);
WaveRule run_alloca;
Rule rule_load, rule_store, rule_atomic, rule_compare_exchange, rule_copy_memory, rule_set_memory;

/* external.c and events.c */
Rule rule_external, events_call;
void events_sort(Outcome *outcome);

/* promises.c. `values` has the value's leaves, lane after lane; the frame's active lanes are looked at. */
void promises_hold(Machine *m, const IrPromise *promise, const IrType *type, Scalar *values);

/* probes.c, for a run that has a Coverage */
WaveRule probes_before_step, probes_after_step;
void probes_take_edge(Machine *m, const Step *step, uint32_t successor);

/* meetings.c */
void meetings_add(Machine *m);
/* The frame's active lanes start another trip of the loop that `entry` leads into. */
void meetings_start_trip(Frame *frame, const BlockOrder *entry);

/* lanes.c, matrix.c and resources.c */
WaveRule run_read_lane, run_write_lane, run_ballot, run_dpp, run_gather_lanes, run_scatter_lanes, run_matrix;
Rule rule_integer_dot, rule_float_dot, rule_export;

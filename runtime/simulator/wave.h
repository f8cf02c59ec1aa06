/* What the simulator's files share: the loaded program, instructions made ready to run, and a wave's state.
 * The meaning of an instruction comes from its mnemonic alone, never from the table's effect flags, so that a
 * wrong flag cannot mislead the compiler and the simulator in the same way. */
#pragma once

#include "object/reader.h"
#include "runtime/model/schedule.h"
#include "runtime/simulator/hardware.h"
#include "support/bits.h"
#include "support/names.h"
#include "target/coding.h"

static inline unsigned bit_field(uint32_t word, unsigned low, unsigned width)
{
    return word >> low & (unsigned)bits_low_mask(width);
}

/* ---- The program (loader.c) ---- */

/* A symbol or a section, where it was loaded. */
typedef struct {
    String name;
    uint64_t address, size;
    uint8_t *bytes; /* NULL if the object does not define it */
    bool is_code, is_writable;
    Step **steps[2]; /* one for each word, in wave32 and in wave64; filled as they are reached */
    /* Of a kernel's descriptor: where its map starts in the metadata, and that map once it has been read. */
    String packed_metadata;
    const KernelMetadata *metadata;
} Region;
typedef ARRAY(Region) RegionArray;

struct Program {
    Arena *arena;
    Target target;
    const Hardware *hardware;
    bool corrects_errors;       /* SRAMECC may be on */
    bool replays;               /* XNACK may be on */
    const Decoder *decoders[2]; /* for wave32 and wave64 */
    const ObjectFile *object;
    Region *symbols; /* one for each of the object's */
    RegionArray sections;
    const char *file;                 /* the object's bytes */
    NameTable *by_name, *descriptors; /* the latter by their kernels' names */
    ARRAY(Region *) by_address;       /* the functions, and the undefined symbols */
    bool has_linked_lds;              /* the loader has placed LDS variables */
    uint32_t linked_lds_start;        /* the lowest of those */
    bool has_indexed_kernels;
};

/* NULL if there is none. */
Region *program_find_symbol(const Program *program, String name);
Region *program_find_descriptor(const Program *program, String kernel);
/* The function or undefined symbol at an address, or else the section of code; NULL if there is none. */
Region *program_find_code(const Program *program, uint64_t address);

/* ---- Instructions (step.c) ---- */

enum { LOW_HALF = 1, HIGH_HALF = 2, BOTH_HALVES = 3 };

/* Registers that an instruction touches. */
typedef struct {
    Register first;
    uint8_t count;
    uint8_t halves;
    bool writes;  /* otherwise it reads them */
    bool is_mask; /* a VALU reads them a bit for each lane */
} Use;

static inline bool uses_overlap(const Use *a, const Use *b)
{
    return a->first < b->first + b->count && b->first < a->first + a->count && a->halves & b->halves;
}

/* A type in a mnemonic, such as i16 or f64. */
typedef struct {
    char letter;
    unsigned bits;
} NamedType;

/* All of an operand's registers; none if it is not a register. */
static inline Use operand_use(const Operand *operand)
{
    if (operand->kind != OPERAND_PHYSICAL)
        return (Use){0};
    return (Use){(Register)operand->index, operand->width, BOTH_HALVES};
}

typedef void Execute(Wave *wave, const Step *step);

struct Step {
    Execute *execute;
    const Instruction *instruction, *partner; /* the partner is the second half of a dual issue */
    const Region *function;
    uint64_t address, end;
    ARRAY(Use) uses;
    unsigned vgpr_end, agpr_end, sgpr_end; /* one more than the highest that it names */
    uint8_t format;
    uint8_t counters; /* a bit for each Counter that it counts in */
    bool is_transcendental, is_mfma;
    bool waits_for_exports; /* its `control` is a count for expcnt */
    bool polls;             /* it reads memory past a cache, so it can show another wave's store */
    bool had_lanes;         /* it has run with some lane active */
    bool writes_part;       /* of a VGPR, and not just its low half */
    uint32_t rules_as_first, rules_as_second; /* a bit for each rule about wait states that it can be in */
    union {                                   /* what the file that runs it has worked out beforehand */
        const struct VectorPlan *vector;
        const struct AccessPlan *access;
        const struct MfmaPlan *mfma;
        const struct ConversionPlan *conversion;
        const struct MatrixPlan *matrix;
        struct {
            NamedType type;
            unsigned relations;
        } comparison;
    };
};

/* Decodes the instruction at the wave's program counter. */
Step *step_decode(Wave *wave);
/* Leaves `execute` NULL if the simulator lacks the instruction. */
void step_prepare(Wave *wave, Step *step);
/* Completes `use` with the operand's registers, if it has any. */
void step_add_use(Wave *wave, Step *step, const Operand *operand, Use use);
/* Whether it writes, or else reads, any of those registers. */
bool step_touches(const Step *step, const Use *registers, bool writes);
/* "FUNCTION+OFFSET: INSTRUCTION". */
void step_describe(Text *out, const Target *target, const Step *step);

/* Whether those letters are one of the words that underscores part in the mnemonic, or several in a row. */
bool mnemonic_has(const Instruction *instruction, const char *word);
/* The last that it names; zeros if it names none. */
NamedType mnemonic_type(const Instruction *instruction);

/* gfx12: who must see an access. It passes the caches that those do not all share. */
typedef enum { SEEN_BY_UNIT, SEEN_BY_ENGINE, SEEN_BY_DEVICE, SEEN_BY_SYSTEM } AccessScope;

static inline AccessScope step_scope(const Step *step)
{
    uint32_t modifiers = step->instruction->modifiers;
    return (modifiers & MODIFIER_SCOPE_SE ? 1 : 0) | (modifiers & MODIFIER_SCOPE_DEVICE ? 2 : 0);
}

/* The relations for which a compare is true. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
unsigned mnemonic_relations(const Instruction *instruction);

/* Each sets `execute` if the instruction is of its kind and the simulator has it. */
void scalar_prepare(Step *step);
void scalar_float_prepare(Wave *wave, Step *step);
void control_prepare(Step *step);
void split_barrier_prepare(Step *step);
void wave_state_prepare(Step *step);
void vector_prepare(Wave *wave, Step *step);
void crosslane_prepare(Step *step);
void matrix_prepare(Step *step);
void matrix_gfx12_prepare(Wave *wave, Step *step);
void small_floats_prepare(Wave *wave, Step *step);
void access_prepare(Wave *wave, Step *step);
Execute step_do_nothing;

/* ---- Waves (wave.c) ---- */

enum { SCALAR_COUNT = 160 /* past flat_scratch */, VGPR_COUNT = 256, REMEMBERED_STORES = 256 };
enum { MESSAGE_DEALLOCATE_VGPRS = 3 };
enum { TTMP_GROUP_YZ = REG_TTMP0 + 7, TTMP_WAVE = REG_TTMP0 + 8, TTMP_GROUP_X = REG_TTMP0 + 9 };
enum { LARGEST_SCRATCH = 1 << 18 }; /* in bytes a lane */

/* gfx900's code finds scratch through a swizzled buffer descriptor, or through flat_scratch. Each holds this
 * address plus the wave's offset, a sum that carries into the high half. */
#define SCRATCH_ADDRESS UINT64_C(0x00005c00ffff0000)
enum { SCRATCH_WAVE_OFFSET = 1 << 24 };
void wave_set_scratch_descriptor(Wave *wave, unsigned first, uint64_t address);
bool wave_is_scratch_descriptor(const Wave *wave, const uint32_t *words);

/* Where a function that was started alone returns to. */
#define CALLER_ADDRESS UINT64_C(0x00006900c0de0000)

typedef enum {
    MODE_ROUNDING = 0xf,
    MODE_FLOAT_DENORMALS_IN = 1 << 4,
    MODE_FLOAT_DENORMALS_OUT = 1 << 5,
    MODE_OTHER_DENORMALS_IN = 1 << 6, /* of halves and doubles */
    MODE_OTHER_DENORMALS_OUT = 1 << 7,
    MODE_DX10_CLAMP = 1 << 8,
    MODE_IEEE = 1 << 9,
    MODE_CLAMPS_HALVES = 1 << 23, /* FP16_OVFL */
    MODE_INDEXING = 1 << 27,      /* gfx9: m0 is added to the numbers of some VGPRs */
} Mode;

/* The mode that a wave starts in. Every stage's RSRC1 register has these fields in the same place. */
static inline uint32_t mode_of_rsrc1(uint32_t rsrc1)
{
    return bit_field(rsrc1, 12, 8) | bit_field(rsrc1, 21, 1) * MODE_DX10_CLAMP |
           bit_field(rsrc1, 23, 1) * MODE_IEEE;
}

/* The instructions that one counter still counts, oldest first. */
typedef struct {
    uint64_t issued, retired;
    const Step **steps; /* a ring of QUEUE_LENGTH */
} Queue;

/* Bytes that one instruction wrote. It is known to be complete once its queue has retired `ticket` steps. */
typedef struct {
    uint64_t address, ticket;
    const Step *step;
    uint32_t size;
    uint8_t counter, wave;
} Store;
typedef ARRAY(Store) StoreArray;

/* What the waves of a work-group share. */
typedef struct {
    Simulation *simulation;
    Arena *arena;
    Target target;
    jmp_buf stop;
    SimulationStatus status;
    const Launch *launch; /* NULL if it has no inputs to pass to a callee */
    uint32_t id[3], size[3];
    bool spans_compute_units; /* so its waves need not share a cache */
    bool is_watched;          /* by an observer, or for races */
    struct Races *races;      /* NULL unless they are looked for */
    uint8_t *lds;
    uint32_t lds_size;
    uint32_t arguments_size; /* that the descriptor states; 0 if it states none */
    /* Stores that their waves had not waited for at the last barrier, and at the one being reached. */
    StoreArray unreleased, arriving;
    unsigned signals; /* of a split barrier, since all waves last passed it */
    struct Tracer *tracer;
    uint64_t changes;  /* see GroupRunner */
    Wave *host_caller; /* the wave that the host is serving */
} Group;

typedef enum { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_ENDED, WAVE_RETURNED } WaveState;

typedef struct {
    const Step *step;
    uint64_t time; /* when it had been issued */
} RecentStep;

typedef enum { WRITER_SALU, WRITER_VALU_TO_VCC, WRITER_VALU, WRITER_COUNT } ScalarWriter;
typedef enum { EXPORTS_OVER, EXPORTS_RUNNING, EXPORTS_PAUSING } ExportStage;
enum { RECENT_STEPS = 8, RECENT_MFMAS = 32, EXPORT_PRIORITY = 2 };

/* What the hazard checks remember. All zeros mean that nothing is under way. */
typedef struct {
    uint64_t time, count;            /* time is in VALU instructions on gfx11, and in wait states on gfx9 */
    RecentStep recent[RECENT_STEPS]; /* a ring of the last of those `count` */
    uint64_t mfma_count;
    RecentStep mfmas[RECENT_MFMAS]; /* the same for MFMAs, whose hazards last longer */

    const Step *last_valu;
    RecentStep transcendentals[2];
    uint64_t drained;    /* the last time at which every VALU result was ready */
    uint8_t exec_writes; /* bit n: the scalar unit wrote exec with n VALU instructions since */
    /* The scalar registers that are unsafe to write: on gfx11 those that a VALU has read as lane masks since
     * they were written, and on gfx12 the pairs that it has ever read. */
    Uint128 watched;
    Uint128 rewritten[WRITER_COUNT];          /* those that were then written, with no wait yet */
    uint64_t read_by_memory[VGPR_COUNT / 64]; /* the VGPRs that memory instructions may not have read yet */

    /* gfx115x. These times are in wait states. */
    uint64_t wait_states, dpp_settled;
    uint64_t dpp_writes[VGPR_COUNT]; /* 0 unless DPP made the register's latest value */
    ExportStage export_stage;
    unsigned export_pause;
} Hazards;

/* A call that has not returned yet. */
typedef struct {
    uint64_t return_address;
    const struct Snapshot *before; /* NULL if the callee's convention is not checked */
} Frame;

struct Wave {
    Group *group;
    const Hardware *hardware;
    unsigned size, number; /* its lanes, and its place in the group */
    WaveState state;
    bool has_signalled;        /* a split barrier, and has yet to wait for it */
    bool awaits_scc, late_scc; /* the answer of s_barrier_signal_isfirst */
    unsigned priority;
    Turn turn;
    uint64_t pc;
    Region *function;
    const Step *step, *previous, *last_get_pc;

    const WaveEntry *entry; /* NULL in a kernel */
    Region *shader;         /* whose end the wave may reach */
    bool shader_ends_in_call;
    uint64_t helpers; /* a pixel shader's helper lanes */
    ARRAY(Frame) frames;
    struct Snapshot **snapshots;

    uint32_t sgprs[SCALAR_COUNT];
    bool scc;
    uint32_t mode;
    uint32_t *vgprs;                 /* register by register */
    unsigned vgpr_ready, vgpr_limit; /* those below vgpr_ready have been given their junk */
    bool has_freed_vgprs;
    unsigned sgpr_limit;
    uint32_t *agprs; /* as the VGPRs, but made when first used */
    unsigned agpr_ready, agpr_limit;
    uint64_t junk_seed;

    /* Each lane's scratch runs from scratch_start to scratch_limit; scratch_ready bytes exist so far. */
    uint8_t *scratch;
    uint32_t scratch_start, scratch_ready, scratch_limit;
    uint64_t scratch_address; /* where gfx900's code must say that it is; 0 if that is not checked */
    bool has_run_scratch_instruction;
    bool has_loaded_to_lds;
    bool awaits_scratch_descriptor; /* a shader has yet to load it from the driver */
    uint32_t table_low;             /* the low half of the address of PAL's global information table */
    ExportArray exports;

    Queue queues[COUNTER_COUNT];
    uint8_t in_flight[REG_COUNT]; /* how many queue entries hold each register */
    unsigned in_flight_total;
    Store *stores; /* a ring of the last REMEMBERED_STORES */
    uint64_t store_count;

    Hazards hazards;
};

Group *group_new(Simulation *simulation, unsigned wave_size);

/* The ids of the work-item with that number, as a VGPR holds them. */
static inline uint32_t pack_item_ids(const uint32_t group_size[3], unsigned item)
{
    unsigned row = item / group_size[0];
    return item % group_size[0] | row % group_size[1] << 10 | row / group_size[1] << 20;
}

/* Gives a wave its storage, and then (any number of times) a fresh state in which everything is junk. */
Wave *wave_new(Group *group, unsigned number, unsigned vgpr_limit);
void wave_reset(Wave *wave, uint64_t junk_seed);
/* Gives the wave the ids that its hardware keeps in ttmp registers: those of the first `axes` axes. */
void wave_set_ttmp_ids(Wave *wave, unsigned axes);
/* Runs until the wave stops running, or has had its turn. Gives whether it seems to wait for another. */
bool wave_run(Wave *wave);

/* Ends the whole run, naming the wave's instruction. */
__attribute__((format(printf, 3, 4))) _Noreturn void wave_stop(Wave *wave, SimulationStatus status,
                                                               const char *format, ...);
#define wave_fault(wave, ...) wave_stop(wave, SIMULATION_FAULT, __VA_ARGS__)
/* A fault in the sequence of instructions, whatever their data: a missing wait, or a hazard. */
#define wave_hazard(wave, ...) ((wave)->group->simulation->is_hazard = true, wave_fault(wave, __VA_ARGS__))
/* For messages. */
const char *wave_name_step(Wave *wave, const Step *step);
const char *wave_name_register(Wave *wave, Register reg);

/* The same seed gives the same junk. `size` is a multiple of JUNK_BLOCK. */
enum { JUNK_BLOCK = 128 };
void fill_with_junk(void *bytes, size_t size, uint64_t seed);
/* What a VGPR or an AGPR holds at first. */
void wave_register_junk(const Wave *wave, unsigned reg, uint32_t *lanes);
/* Makes the VGPRs below `end` usable. */
void wave_reach_vgprs(Wave *wave, unsigned end);
void wave_reach_agprs(Wave *wave, unsigned end);

static inline uint32_t *wave_lanes(const Wave *wave, unsigned reg)
{
    if (reg >= REG_AGPR0)
        return wave->agprs + (size_t)(reg - REG_AGPR0) * wave->size;
    return wave->vgprs + (size_t)(reg - REG_VGPR0) * wave->size;
}

/* Or an AGPR. */
static inline bool operand_is_vgpr(const Operand *operand)
{
    return operand->kind == OPERAND_PHYSICAL && operand->index >= REG_VGPR0;
}

/* The lane mask that starts at a scalar register. */
static inline uint64_t wave_mask(const Wave *wave, Register reg)
{
    return wave->sgprs[reg] | (wave->size > 32 ? (uint64_t)wave->sgprs[reg + 1] << 32 : 0);
}

static inline uint64_t wave_exec(const Wave *wave)
{
    return wave_mask(wave, REG_EXEC_LO);
}

static inline uint64_t wave_flat_scratch(const Wave *wave)
{
    return wave->sgprs[REG_FLAT_SCRATCH_LO] | (uint64_t)wave->sgprs[REG_FLAT_SCRATCH_HI] << 32;
}

static inline Operand wave_mask_operand(const Wave *wave, Register reg)
{
    return operand_physical(reg, wave->size / 32);
}

/* An immediate, or one or two scalar registers. An absent operand reads as zero. */
static inline uint64_t wave_read(const Wave *wave, const Operand *operand)
{
    unsigned reg = operand->index;
    if (operand->kind != OPERAND_PHYSICAL)
        return operand->kind == OPERAND_IMMEDIATE ? (uint64_t)operand->immediate : 0;
    if (reg < SCALAR_COUNT && reg != REG_NULL)
        return wave->sgprs[reg] | (operand->width > 1 ? (uint64_t)wave->sgprs[reg + 1] << 32 : 0);
    if (reg < REG_SHARED_BASE || reg > REG_PRIVATE_LIMIT)
        return reg == REG_SCC && wave->scc;
    uint64_t aperture = reg < REG_PRIVATE_BASE ? SHARED_APERTURE : PRIVATE_APERTURE;
    aperture |= reg == REG_SHARED_LIMIT || reg == REG_PRIVATE_LIMIT ? UINT32_MAX : 0;
    return operand->width > 1 ? aperture : (uint32_t)aperture;
}

static inline void wave_write(Wave *wave, const Operand *operand, uint64_t value)
{
    if (operand->kind != OPERAND_PHYSICAL || operand->index == REG_NULL)
        return;
    wave->sgprs[operand->index] = (uint32_t)value;
    if (operand->width > 1)
        wave->sgprs[operand->index + 1] = (uint32_t)(value >> 32);
}

static inline void wave_set_pair(Wave *wave, unsigned first, uint64_t value)
{
    wave->sgprs[first] = (uint32_t)value;
    wave->sgprs[first + 1] = (uint32_t)(value >> 32);
}

/* The same for any operand, as one lane sees it. */
static inline uint64_t wave_read_lane(const Wave *wave, const Operand *operand, unsigned lane)
{
    if (!operand_is_vgpr(operand))
        return wave_read(wave, operand);
    const uint32_t *lanes = wave_lanes(wave, operand->index);
    return lanes[lane] | (operand->width > 1 ? (uint64_t)lanes[wave->size + lane] << 32 : 0);
}

/* Bits `first` and up of an operand, whose registers count from the lowest. A field of 64 bits starts a
 * register. */
uint64_t wave_read_field(const Wave *wave, const Operand *operand, unsigned lane, unsigned first,
                         unsigned width);
/* For vector registers, and at most 32 bits. */
void wave_write_field(Wave *wave, const Operand *operand, unsigned lane, unsigned first, unsigned width,
                      uint32_t bits);

/* ---- Calls (calls.c) ---- */

Execute calls_call, calls_jump, calls_get_pc;
/* Gives a function that is started alone its stack, its return address and its implicit inputs. */
void calls_act_as_caller(Wave *wave);
/* If there is a `callee`, the return is held to its convention. */
void calls_push_frame(Wave *wave, uint64_t return_address, const Callee *callee);

/* ---- Shaders (shader.c) ---- */

/* Before the caller sets the arguments, and after. */
void shader_give_inputs(Wave *wave);
void shader_enter(Wave *wave);
/* Holds an amdgpu_gfx function to what PAL's metadata says of it. */
void shader_enter_callable(Wave *wave);
/* Serves a scalar load from where the driver keeps the descriptor, and gives whether it was one. */
bool shader_load_scratch_descriptor(Wave *wave, uint64_t address, unsigned size, void *bytes);
/* Faults if any of the lanes that do the `action` is a helper. */
void shader_check_live(Wave *wave, uint64_t lanes, const char *action);

/* ---- The host (host.c) ---- */

/* Made when it is first needed. */
struct Host *wave_host(Wave *wave);
/* Once every wave has ended. */
void wave_finish_host(Wave *wave);
/* Plays PRINTF_ALLOCATOR for the active lanes. */
void wave_allocate_records(Wave *wave);

/* ---- Races (races.c). Only the first may be called if the group has no `races`. ---- */

/* Gives what the detector keeps for the group. `spare` is NULL, or that of a group which has finished. */
struct GroupRaces *races_start_group(Group *group, struct GroupRaces *spare, Wave *const *waves,
                                     unsigned count);
void races_resume_group(Group *group, struct GroupRaces *running);
/* What the wave does from here to the barrier's wait is not ordered by that barrier. */
void races_note_signal(Wave *wave);
/* Every wave has reached a barrier or its end. */
void races_meet(Group *group);
void races_check_access(Wave *wave, const MemoryAccess *access);
void races_note_compare_and_swap(Wave *wave);
void races_note_write_back(Wave *wave);
/* One compute unit's first level, or whatever else the groups of a launch do not all share. */
typedef enum { CACHE_OF_UNIT, CACHES_OF_SOME_GROUPS } Cache;
void races_note_invalidation(Wave *wave, Cache cache);

/* ---- Waits (waits.c) ---- */

/* Faults if the step touches a register that is in flight. */
void waits_check(Wave *wave, const Step *step);
/* Faults if any load is still to write a register. */
void waits_check_settled(Wave *wave);
void waits_issue(Wave *wave, const Step *step);
/* Waits until the counter is at most `count`. */
void waits_wait(Wave *wave, Counter counter, unsigned count);
/* Starts a function as its caller may: with loads of the argument registers in flight. */
void waits_enter_function(Wave *wave);

/* The counter that says when the running instruction's access to that segment is over. */
Counter waits_counter_for(const Wave *wave, Segment segment);

/* Whether any access before the running instruction's, other than to LDS, has not been waited for. */
bool waits_has_unfinished(const Wave *wave);

/* The addresses of those lanes are flat ones, and all or none of them are in LDS. */
void waits_note_stores(Wave *wave, const uint64_t *addresses, uint64_t lanes, unsigned size);
void waits_reach_barrier(Wave *wave);
void waits_release_barrier(Group *group);
/* split_barrier.c: sets SCC if a signal's answer is on its way. */
void split_barrier_deliver_scc(Wave *wave);
/* Another wave's store to those bytes that it did not wait for before the last barrier, or NULL. */
const Store *waits_find_unreleased(const Wave *wave, uint64_t address, unsigned size);
void waits_check_released(Wave *wave, unsigned lane, uint64_t address, unsigned size);
void waits_check_arrived(Wave *wave, uint64_t address, unsigned size);
void waits_check_scalar_load(Wave *wave, uint64_t address);

/* ---- Hazards (hazards.c for gfx11, wait_states.c for gfx9) ---- */

/* Faults if the step meets an open hazard, and notes those that it opens or resolves. */
void hazards_check(Wave *wave, const Step *step);
void wait_states_check(Wave *wave, const Step *step);
void wait_states_prepare(const Wave *wave, Step *step);
/* Faults if the running step comes fewer than that many wait states after the earlier one. */
void wait_states_require(Wave *wave, const RecentStep *earlier, unsigned needed);

/* ---- Storage (storage.c) ---- */

typedef struct {
    unsigned lane; /* NO_LANE for a scalar load */
    bool is_flat;  /* the apertures mean LDS and scratch */
    bool is_atomic;
    uint64_t address;
    unsigned size;
} Transfer;

static inline Segment transfer_segment(const Transfer *transfer)
{
    uint64_t aperture = transfer->is_flat ? transfer->address >> 32 << 32 : 0;
    if (aperture == SHARED_APERTURE)
        return SEGMENT_LDS;
    return aperture == PRIVATE_APERTURE ? SEGMENT_SCRATCH : SEGMENT_GLOBAL;
}

void storage_read(Wave *wave, const Transfer *transfer, void *bytes);
void storage_write(Wave *wave, const Transfer *transfer, const void *bytes);
/* Where all lanes find the transfer's bytes, which lie `stride` further for each lane. NULL if they are not
 * in one piece of storage or need a closer look; the two functions above then do the work, lane by lane. */
uint8_t *storage_span(Wave *wave, const Transfer *transfer, bool writes, size_t *stride);
/* Shows an access to the observer and the race detector. The first two functions do so themselves. */
void storage_report(Wave *wave, const Transfer *transfer, AccessKind kind, const void *bytes);
/* A lane's scratch from `offset`, which the caller has checked, with room for `size` bytes. */
uint8_t *storage_scratch(Wave *wave, unsigned lane, uint32_t offset, unsigned size);

/* ---- Tracing (trace.c) ---- */

/* Executes the step and reports what it changed. */
void trace_execute(Wave *wave, const Step *step);

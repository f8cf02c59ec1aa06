/* The DAG builder: from one block of IR to its DAG.
 *
 * A value is an array of scalar elements, one node for each scalar in it, so the DAG never sees a vector or
 * an aggregate. Between blocks, and in calls, a value travels as register parts of 32 bits. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/uniformity.h"
#include "isel/dag/algebra.h"
#include "lower/module/plan.h"

typedef struct Remat Remat;

typedef struct {
    DagNode **elements;
    uint32_t built_in; /* one more than the block whose DAG has the scalar elements */
    uint32_t uses;
    const IrValue *user; /* one of them */
    uint8_t object;      /* of a pointer; see aliasing.c */
    bool used_elsewhere, outlives_loop;
    const Remat *remat; /* how another block gets it, if not plainly from `live_outs` */
    LiveOut **live_outs;
    LiveOut **lane_live_outs; /* for users after a loop that lanes leave on different trips */
    LiveOut ***inputs;        /* of a phi: the live-out values of each operand, and then its own */
} ValueState;

typedef struct {
    const IrValue *phi;
    uint32_t operand;
} PhiUse;

typedef ARRAY(PhiUse) PhiUseArray;

typedef struct {
    uint64_t words[4];
} ObjectSet;

typedef struct {
    Context *context;
    const ModulePlan *plan;
    IrFunction *function;
    MirFunction *machine;
    IrLayout layout;
    IrUniformity uniformity;
    Dag *dag;
    const IrBlock *block;
    ValueState *values;
    PhiUseArray *phi_uses; /* by the block that the value comes from */

    LiveOut *inputs[INPUT_COUNT][2];
    LiveOut *lds_kernel_id;
    LiveOut *frame_base, *stack_pointer, *apertures[2];
    LiveOut *live_lanes;     /* in whole-quad mode, those that are not helpers; otherwise NULL */
    LiveOut *result_address; /* where a result goes that is too large for registers */

    ObjectSet written, written_so_far;
} Builder;

/* Reports unsupported input at the instruction being built. */
#define BUILD_REFUSE(b, ...) diag_fail((b)->context, DIAG_UNSUPPORTED, (b)->dag->origin, __VA_ARGS__)

static inline DagNode **build_nodes(const Builder *b, size_t count)
{
    return ARENA_UNCLEARED(b->dag->arena, DagNode *, count);
}

static inline DagNode **build_single(const Builder *b, DagNode *node)
{
    DagNode **elements = build_nodes(b, 1);
    elements[0] = node;
    return elements;
}

/* Of a scalar, or of a vector's elements. */
static inline DagType build_type(const IrType *type)
{
    type = ir_type_scalar(type);
    return (DagType)(ir_type_is_float(type) ? TYPE_F16 + (type->kind - IR_TYPE_HALF) : type->bits);
}

/* Whether the work-group is known to be one wave, which needs no barrier to keep in step. */
static inline bool build_is_one_wave(const Builder *b)
{
    return b->context->optimize && b->function->convention == CONVENTION_KERNEL &&
           b->function->max_group_size <= b->machine->target->wave_size;
}

/* ---- block.c ---- */

/* Finds which values cross blocks. */
void build_start(Builder *b);
/* Leaves the condition of a two-way branch in the DAG's last node. */
void build_block(Builder *b, const IrBlock *block);
/* Of any operand, in the current block. */
DagNode **build_elements(Builder *b, const IrValue *value);

static inline DagNode *build_operand(Builder *b, const IrValue *user, unsigned index)
{
    return build_elements(b, user->operands[index])[0];
}

/* ---- register_parts.c ---- */

/* A scalar or a vector within a larger type. */
typedef struct {
    const IrType *type;
    uint64_t offset; /* in bytes */
} Member;

typedef ARRAY(Member) MemberArray;
typedef ARRAY(const IrType *) PartTypes;

MemberArray build_members(const Builder *b, const IrType *type);
/* For each register that the type takes, the scalar or vector that it belongs to. */
PartTypes build_part_types(const Builder *b, const IrType *type);
DagNode **build_to_parts(Builder *b, const IrType *type, DagNode *const *elements);
DagNode **build_from_parts(Builder *b, const IrType *type, DagNode *const *parts);
/* The same for a scalar or vector as it lies in memory. */
DagNode **build_to_bits(Builder *b, const IrType *type, DagNode *const *elements);
DagNode **build_from_bits(Builder *b, const IrType *type, DagNode *const *words);

/* ---- live_outs.c ---- */

LiveOut *build_new_live_out(const Builder *b, Operand operand, DagType type, bool divergent);
void build_export(Builder *b, const IrValue *value);
DagNode **build_import(Builder *b, const IrValue *value);
DagNode **build_phi(Builder *b, const IrValue *phi);
void build_phi_input(Builder *b, PhiUse use);

/* ---- operations.c, aggregates.c ---- */

/* Any instruction or constant expression that only computes a value, except a call. */
DagNode **build_operation(Builder *b, const IrValue *instruction);
/* One whose every element depends only on the matching elements of its operands. */
DagNode **build_elementwise(Builder *b, const IrValue *instruction);

DagNode **build_freeze(Builder *b, const IrValue *freeze);
DagNode **build_aggregate_select(Builder *b, const IrValue *select);
DagNode **build_extract_element(Builder *b, const IrValue *extract);
DagNode **build_insert_element(Builder *b, const IrValue *insert);
DagNode **build_shuffle(Builder *b, const IrValue *shuffle);
DagNode **build_extract_value(Builder *b, const IrValue *extract);
DagNode **build_insert_value(Builder *b, const IrValue *insert);
/* Whether the compare's two operands, of any type, agree in all their bits. */
DagNode *build_all_equal(Builder *b, const IrValue *compare);

/* ---- intrinsics.c, wave.c ---- */

DagNode **build_intrinsic(Builder *b, const IrValue *call);
/* For Builder's `live_lanes`. */
LiveOut *build_live_lanes(const Builder *b, Operand mask);

/* ---- address.c, memory.c, aliasing.c ---- */

DagNode *build_element_address(Builder *b, const IrValue *address, DagNode *const *operands);
DagNode *build_address_cast(Builder *b, AddressSpace to, AddressSpace from, DagNode *pointer);
DagNode *build_symbol_address(Builder *b, const IrSymbol *symbol, uint32_t index);
DagNode *build_variable_address(Builder *b, const IrGlobal *variable);
DagNode *build_frame_slot(Builder *b, uint64_t size, uint32_t align);

/* What one instruction accesses. `address` may end in a constant, which goes into each node's `immediate`. */
typedef struct {
    DagNode *address;
    DagMemory memory;
} Access;

Access build_plain_access(DagNode *address, AddressSpace space, uint32_t align);
Access build_pointer_access(Builder *b, const IrValue *pointer, uint32_t align);
/* Of memory that nothing writes. */
Access build_constant_access(DagNode *address, uint32_t align);
DagNode **build_load(Builder *b, Access access, const IrType *type);
void build_store(Builder *b, Access access, const IrType *type, DagNode *const *elements);
DagNode **build_load_words(Builder *b, Access access, uint64_t offset, uint64_t size);
void build_store_words(Builder *b, Access access, uint64_t offset, uint64_t size, DagNode *const *words);
/* A memcpy, a memmove or a memset. */
DagNode **build_memory_transfer(Builder *b, const IrValue *call);
/* Loads, stores, atomics and fences. */
DagNode **build_memory_operation(Builder *b, const IrValue *value);

void build_find_objects(Builder *b);
/* Each instruction, in order, and each outermost loop before its header. */
void build_note_writes(Builder *b, const IrValue *value);
void build_note_loop(Builder *b, const IrLoop *loop);
/* Fills in what is known of the memory that the pointer reaches. */
void build_describe_object(const Builder *b, const IrValue *pointer, DagMemory *memory);

/* ---- inputs.c, convention.c ---- */

/* What the physical register holds on entry. */
LiveOut *build_live_in(Builder *b, Register reg);
void build_receive_inputs(Builder *b);
DagNode *build_input(Builder *b, Input input);
DagNode *build_kernel_argument_pointer(Builder *b);
/* NULL if the function is not given one. */
DagNode *build_lds_kernel_id(Builder *b);
/* The word that a callee gets for an input. */
DagNode *build_input_word(Builder *b, Input input, unsigned index);

void build_arguments(Builder *b);
DagNode **build_call(Builder *b, const IrValue *call);
void build_return(Builder *b, const IrValue *ret);

/* The DAG builder: from one block of IR to its DAG, a graph with a node for each operation (isel/dag/dag.h).
 *
 * The builder holds a value in two ways:
 *
 *   - As *scalar elements*, within a block: an array with one node for each scalar in the value. An i64 has
 *     one element, and a {<2 x half>, i32} has three. So the DAG never sees a vector, an array or a struct.
 *   - As *register parts*, on its way to another block or function: an array with one node for each 32-bit
 *     register that it takes. The i64 has two parts, and so has that struct.
 *
 * Start with block.c, which walks the instructions and hands each to the file for its kind. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/uniformity.h"
#include "isel/dag/algebra.h"
#include "lower/module/plan.h"

typedef struct Remat Remat;         /* see remat.c */
typedef struct LaneModes LaneModes; /* see isel/lane_modes.h */

/* What the builder knows of one instruction or argument. */
typedef struct {
    DagNode **elements;
    uint32_t built_in; /* one more than the number of the block whose DAG has `elements`; 0 for none */

    uint32_t uses;
    const IrValue *user; /* one of those that use it */
    bool used_elsewhere; /* than in its own block */
    bool outlives_loop;  /* it is used after a loop that lanes leave on different trips */

    /* How later blocks get it (live_outs.c). Each array has one live-out value for each register part. */
    LiveOut **live_outs;
    LiveOut **lane_live_outs; /* in VGPRs, for the uses after such a loop */
    const Remat *remat;       /* if set, they compute it again in place of reading `live_outs` */
    LiveOut ***inputs;        /* of a phi: such an array for each operand, and then one for the phi itself */

    uint8_t object; /* of a pointer: what it points into; see aliasing.c */
} ValueState;

/* One operand of a phi. */
typedef struct {
    const IrValue *phi;
    uint32_t operand;
} PhiUse;

typedef ARRAY(PhiUse) PhiUseArray;

/* A bit for each object in memory; see aliasing.c. */
typedef struct {
    uint64_t words[4];
} ObjectSet;

typedef struct {
    Context *context;
    const ModulePlan *plan;
    IrFunction *function;
    MirFunction *machine; /* what the function is becoming */
    IrLayout layout;
    IrUniformity uniformity;
    LaneModes *modes; /* NULL for most functions */

    const IrBlock *block; /* the one being built */
    Dag *dag;             /* its DAG */

    ValueState *values;    /* by the value's id */
    PhiUseArray *phi_uses; /* by the block that the operand comes from */

    /* What the function finds in registers beside its arguments (inputs.c). NULL for what it lacks. */
    LiveOut *inputs[INPUT_COUNT][2]; /* each has one word or two */
    LiveOut *lds_kernel_id;
    LiveOut *frame_base;
    LiveOut *stack_pointer;
    LiveOut *return_address[2];
    LiveOut *lds_aperture;     /* where LDS lies among the flat addresses */
    LiveOut *private_aperture; /* the same for private memory */
    LiveOut *result_address;   /* where a result goes that is too large for registers */

    ObjectSet written;        /* anywhere in the function */
    ObjectSet written_so_far; /* before the instruction being built may run */
} Builder;

/* Reports unsupported input at the instruction being built. */
#define BUILD_REFUSE(b, ...) diag_fail((b)->context, DIAG_UNSUPPORTED, (b)->dag->origin, __VA_ARGS__)

/* An array with room for that many nodes, which lasts as long as the DAG. */
static inline DagNode **build_nodes(const Builder *b, size_t count)
{
    return ARENA_UNCLEARED(b->dag->arena, DagNode *, count);
}

/* The scalar elements of a value that has only one. */
static inline DagNode **build_single(const Builder *b, DagNode *node)
{
    DagNode **elements = build_nodes(b, 1);
    elements[0] = node;
    return elements;
}

/* The DAG's type for a scalar, or for the elements of a vector. */
static inline DagType build_type(const IrType *type)
{
    const IrType *scalar = ir_type_scalar(type);
    switch (scalar->kind) {
    case IR_TYPE_HALF: return TYPE_F16;
    case IR_TYPE_BFLOAT: return TYPE_BF16;
    case IR_TYPE_FLOAT: return TYPE_F32;
    case IR_TYPE_DOUBLE: return TYPE_F64;
    default: /* the type of an integer or a pointer is its width, and a wide integer is held as words */
        return scalar->is_wide ? TYPE_I32 : (DagType)scalar->bits;
    }
}

/* Whether the work-group is known to be one wave, which needs no barrier to keep in step. */
static inline bool build_is_one_wave(const Builder *b)
{
    return b->context->optimize && b->function->convention == CONVENTION_KERNEL &&
           b->function->max_group_size <= b->machine->target->wave_size;
}

/* ---- block.c ---- */

/* Once for the function: finds which values cross blocks. */
void build_start(Builder *b);
/* Fills `b->dag`. The blocks must come in the order of the layout. If this one ends in a two-way branch, the
 * DAG's last node holds the condition. */
void build_block(Builder *b, const IrBlock *block);
/* The scalar elements of any value, for use in the current block. The caller must not change the array. */
DagNode **build_elements(Builder *b, const IrValue *value);

/* The node for an operand that is a scalar. */
static inline DagNode *build_operand(Builder *b, const IrValue *user, unsigned index)
{
    return build_elements(b, user->operands[index])[0];
}

/* ---- register_parts.c ---- */

/* A scalar or a vector within an array or a struct. Any other type is its own only member. */
typedef struct {
    const IrType *type;
    uint64_t offset; /* in bytes */
} Member;

typedef ARRAY(Member) MemberArray;
typedef ARRAY(const IrType *) PartTypes;

MemberArray build_members(const Builder *b, const IrType *type);
/* For each register part of the type, the member that it belongs to. */
PartTypes build_part_types(const Builder *b, const IrType *type);
DagNode **build_to_parts(Builder *b, const IrType *type, DagNode *const *elements);
DagNode **build_from_parts(Builder *b, const IrType *type, DagNode *const *parts);
/* The same between the elements of a scalar or a vector and its words as they lie in memory. */
DagNode **build_to_bits(Builder *b, const IrType *type, DagNode *const *elements);
DagNode **build_from_bits(Builder *b, const IrType *type, DagNode *const *words);

/* ---- live_outs.c, phis.c ---- */

/* A live-out value of which nothing is known but where it is. */
LiveOut *build_new_live_out(const Builder *b, Operand operand, DagType type, bool divergent);
/* Hands a value of the current block on to the later blocks that use it. */
void build_export(Builder *b, const IrValue *value);
/* The scalar elements of a value that an earlier block has exported. */
DagNode **build_import(Builder *b, const IrValue *value);
DagNode **build_phi(Builder *b, const IrValue *phi);
/* Exports the operand that a phi takes when control comes from the current block. */
void build_phi_input(Builder *b, PhiUse use);

/* ---- operations.c, aggregates.c ---- */

/* Any instruction or constant expression that only computes a value, except a call. */
DagNode **build_operation(Builder *b, const IrValue *instruction);
/* One whose every element depends only on the matching elements of its operands. */
DagNode **build_elementwise(Builder *b, const IrValue *instruction);
/* Builds the first elements of a vector operation two at a time, if it can. Returns how many it has built. */
uint32_t build_packed_floats(Builder *b, const IrValue *instruction, DagNode **elements);

DagNode **build_freeze(Builder *b, const IrValue *freeze);
DagNode **build_aggregate_select(Builder *b, const IrValue *select);
DagNode **build_extract_element(Builder *b, const IrValue *extract);
DagNode **build_insert_element(Builder *b, const IrValue *insert);
DagNode **build_shuffle(Builder *b, const IrValue *shuffle);
DagNode **build_extract_value(Builder *b, const IrValue *extract);
DagNode **build_insert_value(Builder *b, const IrValue *insert);
/* Whether the compare's two operands, of any type, agree in all their bits. */
DagNode *build_all_equal(Builder *b, const IrValue *compare);

/* ---- intrinsics.c ---- */

DagNode **build_intrinsic(Builder *b, const IrValue *call);

/* ---- address.c: these give pointers ---- */

/* One element of a getelementptr. */
DagNode *build_element_address(Builder *b, const IrValue *instruction, DagNode *const *operands);
DagNode *build_address_cast(Builder *b, AddressSpace to, AddressSpace from, DagNode *pointer);
/* `index` is the symbol's place in the machine module. */
DagNode *build_symbol_address(Builder *b, const IrSymbol *symbol, uint32_t index);
DagNode *build_variable_address(Builder *b, const IrGlobal *variable);
/* Reserves room in the function's stack frame. */
DagNode *build_frame_slot(Builder *b, uint64_t size, uint32_t align);

/* ---- memory.c, atomics.c ---- */

/* Where an access goes, and what is known of the memory there. */
typedef struct {
    DagNode *address;
    DagMemory memory;
} Access;

Access build_plain_access(DagNode *address, AddressSpace space, uint32_t align);
Access build_pointer_access(Builder *b, const IrValue *pointer, uint32_t align);
/* To memory that nothing writes. */
Access build_constant_access(DagNode *address, uint32_t align);
/* What the instruction does through its operand `index`. */
Access build_instruction_access(Builder *b, const IrValue *instruction, unsigned index, bool only_reads);
/* A memory node for `size` bytes at `offset` from the address. It puts its address in operands[0], and the
 * caller appends any data. */
DagNode build_access_shape(Dag *dag, const Access *access, DagOp op, uint64_t offset, uint64_t size,
                           DagNode **operands);

/* These move `size` bytes at `offset` from the address, as an array of words. */
DagNode **build_load_words(Builder *b, Access access, uint64_t offset, uint64_t size);
void build_store_words(Builder *b, Access access, uint64_t offset, uint64_t size, DagNode *const *words);
/* These move a value of any type, as scalar elements. */
DagNode **build_load(Builder *b, Access access, const IrType *type);
void build_store(Builder *b, Access access, const IrType *type, DagNode *const *elements);

DagNode **build_load_instruction(Builder *b, const IrValue *load);
void build_store_instruction(Builder *b, const IrValue *store);
/* A memcpy, a memmove or a memset. */
DagNode **build_memory_transfer(Builder *b, const IrValue *call);
/* An atomicrmw or a cmpxchg. */
DagNode **build_atomic(Builder *b, const IrValue *atomic);
void build_fence(Builder *b, const IrValue *fence);
/* The ordering and the scope of an atomic instruction or a fence. */
MirMemory build_synchronization(const Builder *b, const IrValue *instruction);

/* ---- aliasing.c ---- */

/* Once for the function: finds what each pointer points into. */
void build_find_objects(Builder *b);
/* To be called for each instruction, in order, and for each outermost loop before its header. */
void build_note_writes(Builder *b, const IrValue *value);
void build_note_loop(Builder *b, const IrLoop *loop);
/* Fills in what is known of the memory that the pointer reaches. */
void build_describe_object(const Builder *b, const IrValue *pointer, DagMemory *memory);

/* ---- inputs.c ---- */

/* What the physical register holds on entry. */
LiveOut *build_live_in(Builder *b, Register reg);
void build_receive_inputs(Builder *b);
DagNode *build_input(Builder *b, Input input);
DagNode *build_kernel_argument_pointer(Builder *b);
/* NULL if the function is not given one. */
DagNode *build_lds_kernel_id(Builder *b);
/* The word that a callee gets for an input. */
DagNode *build_input_word(Builder *b, Input input, unsigned index);

/* ---- convention.c, calls.c ---- */

void build_arguments(Builder *b);
void build_return(Builder *b, const IrValue *ret);
DagNode **build_call(Builder *b, const IrValue *call);

/* How intrinsics are lowered: the last column of ir/intrinsics.def, and the functions that it names. */
#pragma once

#include "isel/build/builder.h"
#include "target/opcodes.h"

/* Builds one element of the call's result, of that type, from the matching elements of its arguments. */
typedef DagNode *ElementBuilder(Dag *dag, const IrValue *call, DagType type, DagNode **operands);
/* Builds the whole call, and gives the scalar elements of its result. */
typedef DagNode **CallBuilder(Builder *b, const IrValue *call);

typedef enum {
    LOWERING_NONE,
    LOWERING_NODE,
    LOWERING_ELEMENTWISE,
    LOWERING_REDUCTION,
    LOWERING_INSTRUCTION,
    LOWERING_MATRIX,
    LOWERING_INPUT,
    LOWERING_BUFFER,
    LOWERING_BUFFER_ATOMIC,
    LOWERING_CUSTOM,
} LoweringKind;

typedef enum { BUFFER_RAW, BUFFER_STRUCT } BufferAddressing;
typedef enum { BUFFER_BYTES, BUFFER_FORMATTED, BUFFER_TYPED, BUFFER_FRESH_BYTES } BufferData;

/* The kind says which of the other fields count; ir/intrinsics.def explains them. */
typedef struct {
    LoweringKind kind;
    bool is_packed;
    DagOp op;
    Opcode opcode;
    Input input;
    BufferAddressing addressing;
    BufferData data;
    AtomicOperation atomic;
    ElementBuilder *element;
    CallBuilder *custom;
} IntrinsicLowering;

/* ---- intrinsics.c ---- */

extern const IntrinsicLowering intrinsic_lowerings[IR_INTRINSIC_COUNT];

/* One element of a NODE or an ELEMENTWISE row. */
ElementBuilder build_intrinsic_element;
/* The node `op` with the call's flags, such as those of fast math. */
DagNode *build_call_node(Dag *dag, const IrValue *call, DagOp op, DagType type, DagNode **operands,
                         unsigned count);
/* A value of whole words as one operand of an instruction. */
DagNode *build_tuple(Builder *b, const IrValue *value);
/* The scalar elements of a vector that an instruction gives in one tuple. */
DagNode **build_from_tuple(Builder *b, const IrType *type, DagNode *tuple);

/* ---- integer_intrinsics.c ---- */

ElementBuilder build_abs;
ElementBuilder build_leading_zeros;
ElementBuilder build_trailing_zeros;
ElementBuilder build_population_count;
ElementBuilder build_funnel_shift;
ElementBuilder build_saturating_shift;
ElementBuilder build_three_way_compare;
ElementBuilder build_pointer_mask;
ElementBuilder build_expect;
ElementBuilder build_bit_field;
ElementBuilder build_multiply_24;
ElementBuilder build_multiply_24_high;
CallBuilder build_with_overflow;
/* The least and the greatest value of an integer type. */
DagNode *build_lowest(Dag *dag, DagType type, bool is_signed);
DagNode *build_highest(Dag *dag, DagType type, bool is_signed);

/* ---- float_intrinsics.c ---- */

ElementBuilder build_multiply_add;
ElementBuilder build_class_test;
ElementBuilder build_rint_to_integer;
ElementBuilder build_round_to_integer;
ElementBuilder build_saturating_conversion;
ElementBuilder build_ldexp;
ElementBuilder build_integer_power;
ElementBuilder build_exponent;
ElementBuilder build_divide_fused;
CallBuilder build_frexp;
CallBuilder build_divide_scale;

/* ---- products.c ---- */

ElementBuilder build_signed_dot;
ElementBuilder build_mixed_dot;

/* ---- wave.c ---- */

CallBuilder build_trap;
CallBuilder build_debug_trap;
CallBuilder build_wave_size;
CallBuilder build_kernarg_segment;
CallBuilder build_count_high_lanes;
CallBuilder build_ballot;
CallBuilder build_swizzle;
CallBuilder build_read_first_lane;
CallBuilder build_read_lane;
CallBuilder build_write_lane;

/* ---- buffers.c, images.c ---- */

CallBuilder build_buffer_descriptor;
CallBuilder build_scalar_buffer_load;
CallBuilder build_buffer_load_to_lds;
CallBuilder build_global_load_to_lds;
DagNode **build_buffer_access(Builder *b, const IrValue *call, const IntrinsicLowering *lowering);
DagNode **build_buffer_atomic(Builder *b, const IrValue *call, const IntrinsicLowering *lowering);
CallBuilder build_image_access;
CallBuilder build_image_atomic;
CallBuilder build_image_float_atomic;

/* ---- resources.c: what buffers and images share ---- */

/* A MACHINE node without an opcode or operands, with what the call's cache policy asks for. */
DagNode build_resource_shape(const Builder *b, const IrValue *call);
/* The type that the call loads, without the status word that may follow it, or else the one that
 * it stores. */
const IrType *build_resource_type(const IrValue *call);
/* Whether the type can hold the components of a formatted element or a texel. */
bool build_fits_format(const IrType *type);
/* Adds the load, and fills `words` with the `width` words that it gives. `shape` has room for one more
 * operand. */
void build_resource_load(Dag *dag, DagNode shape, unsigned width, DagNode **words);
/* The call's result, from the words that were loaded and the status word. */
DagNode **build_resource_result(Builder *b, const IrValue *call, DagNode *const *words, DagNode *status);
/* The data of an atomic as one operand: its first `count` arguments, each of 32 or 64 bits. */
DagNode *build_atomic_data(Builder *b, const IrValue *call, unsigned count);
/* Adds an atomic whose result has `width` words, and gives the old value, which is the first of them. */
DagNode **build_resource_atomic(Builder *b, const IrValue *call, DagNode shape, unsigned width);

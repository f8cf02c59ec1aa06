/* Checks the types of a WMMA or SWMMAC call, and finds their layout. Such a call computes A * B + C, where C
 * has 16 by 16 elements. Its arguments are, with those in brackets only for some:
 *
 *     [A is signed]  A  [B is signed]  B  C  [the indices of a sparse A]  [clamp, or use the high halves] */
#include "ir/wmma.h"

enum { SIDE = 16 };

/* The elements of a matrix. A bfloat goes as an i16, and anything smaller is packed into i32s. */
typedef enum { NIBBLES = 1, BYTES, SMALL_FLOATS, BFLOATS, HALVES, FLOATS, WORDS } Elements;

/* clang-format off */
static const struct {
    uint8_t bits;
    IrTypeKind kind; /* of the IR's scalars */
    uint8_t scalar_bits;
} elements[] = {
    [NIBBLES]      = {4,  IR_TYPE_INTEGER, 32},
    [BYTES]        = {8,  IR_TYPE_INTEGER, 32},
    [SMALL_FLOATS] = {8,  IR_TYPE_INTEGER, 32},
    [BFLOATS]      = {16, IR_TYPE_INTEGER, 16},
    [HALVES]       = {16, IR_TYPE_HALF,    16},
    [FLOATS]       = {32, IR_TYPE_FLOAT,   32},
    [WORDS]        = {32, IR_TYPE_INTEGER, 32},
};

typedef enum { DENSE, DENSE_OR_REPEATED, SPARSE } Storage;

typedef struct {
    uint8_t factors, sums; /* Elements */
    uint8_t depth;         /* the rows of B */
    uint8_t storage;       /* Storage; a sparse A holds half of its elements */
} Product;

static const Product products[IR_INTRINSIC_COUNT] = {
    [IR_amdgcn_wmma_f32_16x16x16_f16]       = {HALVES,       FLOATS,  16, DENSE_OR_REPEATED},
    [IR_amdgcn_wmma_f32_16x16x16_bf16]      = {BFLOATS,      FLOATS,  16, DENSE_OR_REPEATED},
    [IR_amdgcn_wmma_f16_16x16x16_f16]       = {HALVES,       HALVES,  16, DENSE_OR_REPEATED},
    [IR_amdgcn_wmma_bf16_16x16x16_bf16]     = {BFLOATS,      BFLOATS, 16, DENSE_OR_REPEATED},
    [IR_amdgcn_wmma_i32_16x16x16_iu8]       = {BYTES,        WORDS,   16, DENSE_OR_REPEATED},
    [IR_amdgcn_wmma_i32_16x16x16_iu4]       = {NIBBLES,      WORDS,   16, DENSE_OR_REPEATED},
    [IR_amdgcn_wmma_i32_16x16x32_iu4]       = {NIBBLES,      WORDS,   32, DENSE},
    [IR_amdgcn_wmma_f32_16x16x16_fp8_fp8]   = {SMALL_FLOATS, FLOATS,  16, DENSE},
    [IR_amdgcn_wmma_f32_16x16x16_fp8_bf8]   = {SMALL_FLOATS, FLOATS,  16, DENSE},
    [IR_amdgcn_wmma_f32_16x16x16_bf8_fp8]   = {SMALL_FLOATS, FLOATS,  16, DENSE},
    [IR_amdgcn_wmma_f32_16x16x16_bf8_bf8]   = {SMALL_FLOATS, FLOATS,  16, DENSE},
    [IR_amdgcn_swmmac_f32_16x16x32_f16]     = {HALVES,       FLOATS,  32, SPARSE},
    [IR_amdgcn_swmmac_f32_16x16x32_bf16]    = {BFLOATS,      FLOATS,  32, SPARSE},
    [IR_amdgcn_swmmac_f16_16x16x32_f16]     = {HALVES,       HALVES,  32, SPARSE},
    [IR_amdgcn_swmmac_bf16_16x16x32_bf16]   = {BFLOATS,      BFLOATS, 32, SPARSE},
    [IR_amdgcn_swmmac_i32_16x16x32_iu8]     = {BYTES,        WORDS,   32, SPARSE},
    [IR_amdgcn_swmmac_i32_16x16x32_iu4]     = {NIBBLES,      WORDS,   32, SPARSE},
    [IR_amdgcn_swmmac_i32_16x16x64_iu4]     = {NIBBLES,      WORDS,   64, SPARSE},
    [IR_amdgcn_swmmac_f32_16x16x32_fp8_fp8] = {SMALL_FLOATS, FLOATS,  32, SPARSE},
    [IR_amdgcn_swmmac_f32_16x16x32_fp8_bf8] = {SMALL_FLOATS, FLOATS,  32, SPARSE},
    [IR_amdgcn_swmmac_f32_16x16x32_bf8_fp8] = {SMALL_FLOATS, FLOATS,  32, SPARSE},
    [IR_amdgcn_swmmac_f32_16x16x32_bf8_bf8] = {SMALL_FLOATS, FLOATS,  32, SPARSE},
};
/* clang-format on */

/* Whether the type is what a lane needs for that many elements. It has at least a whole register. */
static bool holds(const IrType *type, Elements kind, unsigned count)
{
    const IrType *scalar = ir_type_scalar(type);
    return scalar->kind == elements[kind].kind && scalar->bits == elements[kind].scalar_bits &&
           type->bits == MAX(32, count * elements[kind].bits);
}

static bool has_layout(const IrValue *call, IrWmmaLayout layout)
{
    const Product *product = &products[call->intrinsic];
    bool has_signs = product->sums == WORDS;
    const IrType *a = call->operands[has_signs ? 1 : 0]->type;
    const IrType *b = call->operands[has_signs ? 3 : 1]->type;

    unsigned in_b = SIDE * product->depth / layout.wave_size;
    unsigned in_c = SIDE * SIDE / layout.wave_size;
    if (layout.repeats_factors) {
        if (product->storage != DENSE_OR_REPEATED)
            return false;
        in_b = product->depth;
        in_c *= 32 / elements[product->sums].bits; /* each sum has a register to itself */
    }
    unsigned in_a = product->storage == SPARSE ? in_b / 2 : in_b;
    return holds(a, product->factors, in_a) && holds(b, product->factors, in_b) &&
           holds(call->type, product->sums, in_c);
}

IrWmmaLayout ir_wmma_layout(Context *c, const IrValue *call)
{
    static const IrWmmaLayout layouts[] = {{32, true}, {64, true}, {32, false}, {64, false}};
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (has_layout(call, layouts[i]))
            return layouts[i];
    diag_fail(c, DIAG_UNSUPPORTED, call->location, "no processor has llvm.%s for matrices of these types",
              ir_intrinsic_name(call->intrinsic));
}

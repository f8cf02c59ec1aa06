/* gfx12's matrix products, its dot products of 8-bit floats, and the loads that transpose a factor.
 *
 * A *line* is a row of A, or a column of B, of C or of the result. Lanes n, n + 16 and so on share line n
 * between them. The layouts are those of AMD's matrix instruction calculator. */
#include "runtime/interpreter/matrix_gfx12.h"

#include "runtime/interpreter/shadow.h"
#include "runtime/interpreter/terms.h"
#include "runtime/model/small_float.h"

enum { LINES = 16, DEEPEST = 64 };

typedef enum { NIBBLES = 1, BYTES, WORDS, FP8S, BF8S, HALVES, BFLOATS, FLOATS } Elements;

/* clang-format off */
static const struct {
    uint8_t bits;
    IrTypeKind kind;
    SmallFloat small; /* for a float that the IR has no type for */
} elements[] = {
    [NIBBLES] = {4,  IR_TYPE_INTEGER},
    [BYTES]   = {8,  IR_TYPE_INTEGER},
    [WORDS]   = {32, IR_TYPE_INTEGER},
    [FP8S]    = {8,  IR_TYPE_FLOAT, SMALL_FP8},
    [BF8S]    = {8,  IR_TYPE_FLOAT, SMALL_BF8},
    [HALVES]  = {16, IR_TYPE_HALF},
    [BFLOATS] = {16, IR_TYPE_BFLOAT},
    [FLOATS]  = {32, IR_TYPE_FLOAT},
};

typedef struct {
    uint8_t a, b, sum; /* Elements */
    uint8_t depth;     /* the length of B's columns */
    bool is_sparse;    /* A holds two of every four elements, and each has two bits of index to say which */
} Product;

static const Product products[IR_INTRINSIC_COUNT] = {
    [IR_amdgcn_wmma_f32_16x16x16_f16]       = {HALVES,  HALVES,  FLOATS,  16},
    [IR_amdgcn_wmma_f32_16x16x16_bf16]      = {BFLOATS, BFLOATS, FLOATS,  16},
    [IR_amdgcn_wmma_f16_16x16x16_f16]       = {HALVES,  HALVES,  HALVES,  16},
    [IR_amdgcn_wmma_bf16_16x16x16_bf16]     = {BFLOATS, BFLOATS, BFLOATS, 16},
    [IR_amdgcn_wmma_i32_16x16x16_iu8]       = {BYTES,   BYTES,   WORDS,   16},
    [IR_amdgcn_wmma_i32_16x16x16_iu4]       = {NIBBLES, NIBBLES, WORDS,   16},
    [IR_amdgcn_wmma_i32_16x16x32_iu4]       = {NIBBLES, NIBBLES, WORDS,   32},
    [IR_amdgcn_wmma_f32_16x16x16_fp8_fp8]   = {FP8S,    FP8S,    FLOATS,  16},
    [IR_amdgcn_wmma_f32_16x16x16_fp8_bf8]   = {FP8S,    BF8S,    FLOATS,  16},
    [IR_amdgcn_wmma_f32_16x16x16_bf8_fp8]   = {BF8S,    FP8S,    FLOATS,  16},
    [IR_amdgcn_wmma_f32_16x16x16_bf8_bf8]   = {BF8S,    BF8S,    FLOATS,  16},
    [IR_amdgcn_swmmac_f32_16x16x32_f16]     = {HALVES,  HALVES,  FLOATS,  32, true},
    [IR_amdgcn_swmmac_f32_16x16x32_bf16]    = {BFLOATS, BFLOATS, FLOATS,  32, true},
    [IR_amdgcn_swmmac_f16_16x16x32_f16]     = {HALVES,  HALVES,  HALVES,  32, true},
    [IR_amdgcn_swmmac_bf16_16x16x32_bf16]   = {BFLOATS, BFLOATS, BFLOATS, 32, true},
    [IR_amdgcn_swmmac_i32_16x16x32_iu8]     = {BYTES,   BYTES,   WORDS,   32, true},
    [IR_amdgcn_swmmac_i32_16x16x32_iu4]     = {NIBBLES, NIBBLES, WORDS,   32, true},
    [IR_amdgcn_swmmac_i32_16x16x64_iu4]     = {NIBBLES, NIBBLES, WORDS,   64, true},
    [IR_amdgcn_swmmac_f32_16x16x32_fp8_fp8] = {FP8S,    FP8S,    FLOATS,  32, true},
    [IR_amdgcn_swmmac_f32_16x16x32_fp8_bf8] = {FP8S,    BF8S,    FLOATS,  32, true},
    [IR_amdgcn_swmmac_f32_16x16x32_bf8_fp8] = {BF8S,    FP8S,    FLOATS,  32, true},
    [IR_amdgcn_swmmac_f32_16x16x32_bf8_bf8] = {BF8S,    BF8S,    FLOATS,  32, true},
    [IR_amdgcn_dot4_f32_fp8_fp8]            = {FP8S,    FP8S,    FLOATS,  4},
    [IR_amdgcn_dot4_f32_fp8_bf8]            = {FP8S,    BF8S,    FLOATS,  4},
    [IR_amdgcn_dot4_f32_bf8_fp8]            = {BF8S,    FP8S,    FLOATS,  4},
    [IR_amdgcn_dot4_f32_bf8_bf8]            = {BF8S,    BF8S,    FLOATS,  4},
};
/* clang-format on */

/* Elements of fewer than 16 bits are packed into words. */
static Term read_term(const Machine *m, const Scalar *leaves, unsigned place, Elements kind, bool is_signed)
{
    if (elements[kind].kind == IR_TYPE_INTEGER)
        return integer_term(leaves, place, elements[kind].bits, is_signed);
    if (!elements[kind].small)
        return float_term(m, &leaves[place], elements[kind].kind);
    Term term = integer_term(leaves, place, elements[kind].bits, false);
    term.value = small_float_value(elements[kind].small, (uint32_t)term.value);
    return term;
}

void rule_small_float_dot(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { COUNT = 4 };
    const Product *product = &products[step->value->intrinsic];
    Term a[COUNT], b[COUNT];
    for (unsigned k = 0; k < COUNT; k++) {
        a[k] = read_term(m, in[0], k, product->a, false);
        b[k] = read_term(m, in[1], k, product->b, false);
    }
    *out =
        settle_float(m, sum_products(float_term(m, in[2], IR_TYPE_FLOAT), a, b, COUNT), IR_TYPE_FLOAT, COUNT);
}

/* ---- Layout ---- */

/* The lanes of a line take turns to hold a run of its elements. */
typedef struct {
    const Operand *operand;
    Elements kind;
    bool is_signed;
    unsigned sharers; /* the lanes that take turns */
    unsigned run;
    bool swaps_turns; /* the second and the third of four */
} Matrix;

typedef struct {
    unsigned lane, place;
} Position;

static Position position_of(const Matrix *matrix, unsigned line, unsigned index)
{
    unsigned turn = index / matrix->run % matrix->sharers, round = index / matrix->run / matrix->sharers;
    if (matrix->swaps_turns)
        turn = turn / 2 + turn % 2 * 2;
    return (Position){line + LINES * turn, round * matrix->run + index % matrix->run};
}

/* Each lane holds one run. It has at least a register, so a wave64 may leave its upper lanes out. */
static Matrix lay_out(Machine *m, const Step *step, unsigned index, Elements kind, unsigned length)
{
    unsigned bits = elements[kind].bits;
    unsigned run = MAX(length * LINES / m->wave_size, 32 / bits);
    if (step->value->operands[index]->type->bits != run * bits)
        machine_stop(m, ENDING_UNSUPPORTED, "this form of WMMA is for another wave size");
    return (Matrix){&step->operands[index], kind, true, length / run, run, length / run == 4};
}

/* An integer factor follows the flag that says whether it is signed. 16-bit ones have four runs in order. */
static Matrix lay_out_factor(Machine *m, const Step *step, unsigned index, Elements kind, unsigned length)
{
    Matrix matrix = lay_out(m, step, index, kind, length);
    if (elements[kind].kind == IR_TYPE_INTEGER)
        matrix.is_signed = step->operands[index - 1].constant->bits;
    if (elements[kind].bits == 16) {
        matrix.run = length / 4;
        matrix.swaps_turns = false;
    }
    return matrix;
}

static Term element_at(const Machine *m, const Matrix *matrix, Position at)
{
    return read_term(m, machine_operand(m, matrix->operand, at.lane), at.place, matrix->kind,
                     matrix->is_signed);
}

/* ---- Products ---- */

static void require_whole_wave(Machine *m, const char *operation)
{
    m->lane = bits_trailing_zeros(m->frame->exec);
    if (m->frame->exec != bits_low_mask(m->wave_size))
        machine_stop(m, ENDING_UNDEFINED, "%s runs with inactive lanes", operation);
}

/* A row of A, and for each element the place in B's columns of the one that it meets. */
typedef struct {
    Term terms[DEEPEST];
    unsigned partners[DEEPEST];
} Row;

/* `indices` is NULL unless A is sparse. They lie in the lanes as its elements do. */
static void read_row(const Machine *m, const Matrix *a, const Operand *indices, unsigned line,
                     unsigned length, Row *row)
{
    for (unsigned k = 0; k < length; k++) {
        Position at = position_of(a, line, k);
        row->terms[k] = element_at(m, a, at);
        row->partners[k] = k;
        if (!indices)
            continue;
        Term index = integer_term(machine_operand(m, indices, at.lane), at.place, 2, false);
        row->partners[k] = k / 2 * 4 + (unsigned)index.value;
        row->terms[k].doubt = MAX(row->terms[k].doubt, index.doubt);
    }
}

void run_matrix_gfx12(Machine *m, const Step *step)
{
    const Product *product = &products[step->value->intrinsic];
    bool is_integer = product->sum == WORDS;
    unsigned stride = is_integer ? 2 : 1, length = product->depth / (product->is_sparse ? 2 : 1);
    Matrix a = lay_out_factor(m, step, stride - 1, product->a, length);
    Matrix b = lay_out_factor(m, step, 2 * stride - 1, product->b, product->depth);
    Matrix c = lay_out(m, step, 2 * stride, product->sum, LINES);
    const Operand *indices = product->is_sparse ? c.operand + 1 : NULL;
    bool clamps = is_integer && step->operands[step->operation.operand_count - 1].constant->bits;
    require_whole_wave(m, "WMMA");

    Term(*columns)[DEEPEST] = machine_scratch(m, LINES * sizeof *columns);
    for (unsigned column = 0; column < LINES; column++)
        for (unsigned k = 0; k < product->depth; k++)
            columns[column][k] = element_at(m, &b, position_of(&b, column, k));
    for (unsigned line = 0; line < LINES; line++) {
        Row row;
        read_row(m, &a, indices, line, length, &row);
        for (unsigned column = 0; column < LINES; column++) {
            Term met[DEEPEST];
            for (unsigned k = 0; k < length; k++)
                met[k] = columns[column][row.partners[k]];
            Position at = position_of(&c, column, line);
            Sum sum = sum_products(element_at(m, &c, at), row.terms, met, length);
            machine_place(m, &step->result, at.lane)[at.place] =
                is_integer ? settle_integer(sum, true, clamps)
                           : settle_float(m, sum, elements[product->sum].kind, length);
        }
    }
}

/* ---- Transposing loads ---- */

/* The first 32 lanes give addresses, each of 8 elements. A lane gets one element from each address of its
 * group of 8; in wave64 from the first four, and the lane 32 above it from the others. */
void run_transposing_load(Machine *m, const Step *step)
{
    enum { GIVERS = 32, SIDE = 8, LARGEST = 16 };
    unsigned size = step->operation.code == CALL(amdgcn_global_load_tr_b64) ? 8 : LARGEST;
    size_t element_size = size / SIDE, count = SIDE * GIVERS / m->wave_size;
    if (step->value->type->store_size != count * element_size)
        machine_stop(m, ENDING_UNSUPPORTED, "this form of transposing load is for another wave size");
    require_whole_wave(m, "a transposing load");

    Byte loaded[GIVERS][LARGEST];
    for (m->lane = 0; m->lane < GIVERS; m->lane++) {
        const Scalar *pointer = machine_operand(m, step->operands, m->lane);
        shadow_load(m, place_of(m, pointer, SPACE_GLOBAL, size, 1), size, loaded[m->lane]);
    }
    m->lane = 0;
    for (unsigned lane = 0; lane < m->wave_size; lane++) {
        Byte bytes[LARGEST];
        size_t first = lane % GIVERS - lane % SIDE + lane / GIVERS * count;
        for (size_t i = 0; i < count; i++)
            memcpy(bytes + i * element_size, loaded[first + i] + lane % SIDE * element_size,
                   element_size * sizeof *bytes);
        bytes_to_value(step->value->type, bytes, machine_place(m, &step->result, lane));
    }
}

/* What a vector ALU instruction computes, apart from where its operands live and their modifiers.
 * A lane function works on 32 lanes in a loop of fixed length, which compilers vectorize. Values of 16 bits
 * reach it widened to 32, so that most serve the 16-bit, packed and 32-bit instructions alike. */
#pragma once

#include "runtime/model/float_bits.h"
#include "runtime/simulator/bit_fields.h"
#include "runtime/simulator/wave.h"

enum { PASS_LANES = 32, MASK_SOURCE = 3, MAX_SOURCES = 4 };

#define EACH_OF_PASS(lane) for (size_t lane = 0; (lane) < PASS_LANES; (lane)++)

/* Compiles a function twice, and the loader picks. Baseline x86-64 has narrow vectors, and would call the C
 * library for each lane of a fused multiply-add. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WITH(feature) __attribute__((flatten, target_clones(feature, "default")))
#else
#define WITH(feature)
#endif

typedef uint32_t u32;
typedef int32_t i32;
typedef float f32;
typedef uint64_t u64;
typedef int64_t i64;
typedef double f64;

typedef union {
    u32 u32[PASS_LANES];
    i32 i32[PASS_LANES];
    f32 f32[PASS_LANES];
    u64 u64[PASS_LANES];
    i64 i64[PASS_LANES];
    f64 f64[PASS_LANES];
} Lanes;

/* What a minimum or a maximum makes of a NaN. */
typedef enum {
    NANS_LOSE,
    NANS_LOSE_QUIETLY,   /* two of them give a quiet one */
    SIGNALLING_NANS_WIN, /* and become quiet */
    NANS_WIN,
} NanRule;

typedef struct {
    const Lanes *values[MAX_SOURCES];
    unsigned first_lane;
    unsigned parameter; /* the row's */
    bool is_half;       /* the result will be rounded to a half */
    NanRule nan_rule;
    uint64_t seed;
} Sources;

typedef void LaneFunction(Lanes *restrict result, const Sources *restrict sources);

/* Defines a lane function from an expression in the sources `a`, `b` and `c`, the mask source's bit `flag`,
 * and `in`, the Sources. */
#define LANES(name, R, A, B, C, ...)                                                                         \
    static void name(Lanes *restrict result, const Sources *restrict sources)                                \
    {                                                                                                        \
        const Sources in = *sources;                                                                         \
        for (unsigned lane = 0; lane < PASS_LANES; lane++) {                                                 \
            A a = in.values[0]->A[lane];                                                                     \
            B b = in.values[1]->B[lane];                                                                     \
            C c = in.values[2]->C[lane];                                                                     \
            u32 flag = in.values[MASK_SOURCE]->u32[lane];                                                    \
            (void)a, (void)b, (void)c, (void)flag;                                                           \
            result->R[lane] = (R)(__VA_ARGS__);                                                              \
        }                                                                                                    \
    }
#define SAME(name, T, ...) LANES(name, T, T, T, T, __VA_ARGS__)

/* How an operand's bits become a lane's value, and back. */
typedef enum {
    AS_NOTHING = '-',
    AS_WORD = 'w',
    AS_BITS = 'b', /* a word whose modifier bits mean something else */
    AS_FLOAT = 'f',
    AS_QUAD = 'q', /* 64 bits */
    AS_DOUBLE = 'd',
    AS_HALF = 'h',
    AS_UNSIGNED16 = 'u',
    AS_SIGNED16 = 'i',
    AS_PAIR = 'p',  /* two 16-bit floats, each with its own select and negation */
    AS_MIXED = 'x', /* a float or a half, as op_sel_hi says */
    AS_MASK = 'm',  /* the lane's bit of a scalar operand */
} LaneType;

typedef struct {
    /* The LaneType of the result, a colon, and those of the sources. A source for which the instruction has
     * no operand is vcc if it is a mask, and otherwise the old result. */
    const char *types;
    LaneFunction *value;
    LaneFunction *flag;    /* gives 0 or 1 for the lane mask that it writes */
    LaneFunction *clamped; /* replaces `value` under an integer clamp; 16-bit results saturate afterwards */
    unsigned parameter;
    bool is_transcendental;
} LaneOperation;

/* `types` is NULL if the instruction is not of that kind. */
LaneOperation lanes_find_integer(const Instruction *instruction);
LaneOperation lanes_find_float(const Instruction *instruction);
LaneOperation lanes_find_approximate(const Instruction *instruction);
LaneOperation lanes_find_cdna4(const Instruction *instruction);
LaneOperation lanes_find_compare(const Instruction *instruction);
LaneOperation lanes_find_float_compare(unsigned bits, unsigned relations);

/* A row of those functions' switches. */
#define ROW(name, ...)                                                                                       \
    case M_v_##name: return (LaneOperation){__VA_ARGS__};

/* Runs an instruction that stands between s_set_gpr_idx_on and s_set_gpr_idx_off. */
Execute crosslane_move_indexed;
/* Where each lane of a DPP instruction reads its routed source; NO_LANE gives zero. Returns the lanes that
 * write their result. */
uint64_t crosslane_route(Wave *wave, const Instruction *instruction, uint8_t from[MAX_WAVE_SIZE]);

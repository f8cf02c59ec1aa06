/* What is known of one integer, float or pointer: its bits, and how far a correct compiler may depart from
 * them. The interpreter computes with these, and a CASE line's expected values are read into them. */
#pragma once

#include "ir/type.h"
#include "support/bits.h"

/* In rising order of ignorance. */
typedef enum {
    DOUBT_NONE,
    /* The bits of a float of `format` within `error` of this one. A zero may have either sign and a NaN any
     * payload. An integer keeps this doubt for as long as it is only moved about. */
    DOUBT_NEAR,
    DOUBT_ADDRESS, /* a known offset from the start of `object`, which the compiler places */
    DOUBT_CHOICE,  /* the `unknown` bits have some fixed value that the IR leaves open */
    DOUBT_UNDEF,   /* the `unknown` bits are undef */
    DOUBT_POISON,
} Doubt;

typedef struct {
    Uint128 bits; /* zero-extended; under doubt, one of the possible values */
    union {
        double error;
        uint64_t unknown; /* bits past the 64th are always unknown */
        struct {
            uint32_t object, serial;
        };
        uint64_t detail; /* whichever of those it is, for copying */
    };
    uint8_t doubt;
    uint8_t format;    /* the IrTypeKind of the float that the bits are, or 0 */
    uint8_t alignment; /* of the object, as a power of two */
} Scalar;

static inline Uint128 wide_mask(unsigned width)
{
    return width >= 128 ? ~(Uint128)0 : ((Uint128)1 << width) - 1;
}

/* `width` is 1 to 128. */
static inline Int128 wide_signed(Uint128 bits, unsigned width)
{
    unsigned spare = (128 - width) & 127;
    return (Int128)(bits << spare) >> spare;
}

static inline Scalar scalar_exact(Uint128 bits)
{
    return (Scalar){.bits = bits};
}

/* Wholly unknown: `doubt` is raised to DOUBT_CHOICE if it is less. */
static inline Scalar scalar_unknown(Uint128 bits, Doubt doubt)
{
    return (Scalar){.bits = bits, .unknown = UINT64_MAX, .doubt = (uint8_t)MAX(doubt, DOUBT_CHOICE)};
}

/* Of a result that any doubt in its operands spoils wholly. */
static inline Scalar scalar_derived(Uint128 bits, Doubt doubt)
{
    return doubt ? scalar_unknown(bits, doubt) : scalar_exact(bits);
}

static inline bool scalar_is_same(const Scalar *a, const Scalar *b)
{
    return a->bits == b->bits && a->doubt == b->doubt && a->detail == b->detail;
}

/* Exact if no bit is unknown. */
Scalar scalar_partly_known(Uint128 bits, Uint128 unknown, Doubt doubt, unsigned width);
/* The bits that may differ, whatever the doubt. */
Uint128 scalar_unknown_bits(const Scalar *scalar, unsigned width);
/* `chosen`, widened so that it covers `other` too. */
Scalar scalar_merge(const Scalar *chosen, const Scalar *other, const IrType *type);
/* Whether a correct compiler's code may give those bits. */
bool scalar_admits(const Scalar *scalar, Uint128 bits, unsigned width);

/* Enough of a scalar type to spell its values. */
typedef struct {
    unsigned width;
    uint8_t format; /* the IrTypeKind of a float, or 0 */
    bool is_unsigned, is_pointer;
} ScalarKind;

static inline ScalarKind scalar_kind(const IrType *type)
{
    return (ScalarKind){type->bits, ir_type_is_float(type) ? type->kind : 0, type->bits == 1,
                        type->kind == IR_TYPE_POINTER};
}

/* ---- Floats. A format is IR_TYPE_HALF, _BFLOAT, _FLOAT or _DOUBLE. ---- */

typedef struct {
    unsigned width, fraction_bits;
    double smallest_normal, largest;
} FloatFormat;

extern const FloatFormat float_formats[IR_TYPE_DOUBLE + 1];

double float_value(IrTypeKind format, Uint128 bits);
/* Rounds once, to nearest even. */
uint64_t float_round(IrTypeKind format, double value);
/* Its bit in llvm.is.fpclass's mask: the signalling and the quiet NaNs, then from -infinity up. */
unsigned float_class(IrTypeKind format, Uint128 bits);
/* The distance between neighbouring floats there. */
double float_ulp(IrTypeKind format, double value);

/* ---- Leaves: the scalars of a type, in order, when vectors and aggregates are flattened ---- */

const IrType *leaf_type(const IrType *type, uint64_t leaf);
uint64_t leaves_before(const IrType *type, uint64_t member);

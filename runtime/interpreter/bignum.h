/* Signed integers with room to spare, so that every result is exact. The rules cut it to its type afterwards,
 * and see from that whether it has overflowed. The methods are the plainest, not the fastest. */
#pragma once

#include "runtime/interpreter/machine.h"

/* In two's complement, from the lowest word. It lasts until the calculator is cleared. */
typedef const uint32_t *Big;

typedef struct {
    Machine *machine;
    unsigned size; /* of each number, in words */
    uint32_t *pool;
    unsigned used;
} Calculator;

/* With room for the product of two numbers of that width. It takes the machine's scratch memory. */
Calculator calculator_new(Machine *m, unsigned width);

static inline void calculator_clear(Calculator *c)
{
    c->used = 0;
}

Big big_from(Calculator *c, int64_t value);
Big big_power_of_two(Calculator *c, unsigned exponent);
/* The low `width` bits, read as signed or not. */
Big big_wrap(Calculator *c, Big a, unsigned width, bool is_signed);
bool big_fits(Calculator *c, Big a, unsigned width, bool is_signed);
/* The nearest number that fits. */
Big big_clamp(Calculator *c, Big a, unsigned width, bool is_signed);

Big big_add(Calculator *c, Big a, Big b);
Big big_subtract(Calculator *c, Big a, Big b);
Big big_negate(Calculator *c, Big a);
Big big_abs(Calculator *c, Big a);
Big big_multiply(Calculator *c, Big a, Big b);
/* Rounds towards zero. `b` is not zero. */
Big big_divide(Calculator *c, Big a, Big b, Big *remainder);
/* `op` is and, or or xor. */
Big big_logic(Calculator *c, IrOpcode op, Big a, Big b);
Big big_not(Calculator *c, Big a);
/* Times 2 to that power, rounded down. */
Big big_shift(Calculator *c, Big a, int exponent);
/* Reverses the order of the pieces of `unit` bits among the low `width` ones. */
Big big_reverse(Calculator *c, Big a, unsigned width, unsigned unit);

/* These give -1, 0 or 1. */
int big_sign(const Calculator *c, Big a);
int big_compare(const Calculator *c, Big a, Big b);
/* Of a number that is not negative: how many bits it takes, and how many of them are set. */
unsigned big_length(const Calculator *c, Big a);
unsigned big_population(const Calculator *c, Big a);
/* Of one that is not zero. */
unsigned big_trailing_zeros(Big a);

/* ---- To and from leaves ---- */

/* An integer of any width, as Scalar is for a narrow one. Neither number is negative. */
typedef struct {
    Big bits;
    Big unknown;
    Doubt doubt;
    unsigned width;
} BigScalar;

/* Element `index` of a value of that type. A scalar serves for every element. */
BigScalar big_read(Calculator *c, const IrType *type, const Scalar *leaves, uint32_t index);
/* Cuts both numbers to the type. An `unknown` of NULL means that any doubt spoils all bits. */
void big_write(const IrType *type, Scalar *leaves, uint32_t index, BigScalar value);

static inline Big big_value(Calculator *c, BigScalar scalar, bool is_signed)
{
    return big_wrap(c, scalar.bits, scalar.width, is_signed);
}

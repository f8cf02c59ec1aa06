/* Fixed-point and carry-less arithmetic, at any width. */
#include "runtime/interpreter/expanded_rules.h"
#include "runtime/interpreter/wide.h"

/* The real result lies between these, which are equal if it is whole. */
typedef struct {
    Big down, up;
} Bounds;

static Bounds bounds_of_quotient(Calculator *c, Big a, Big b)
{
    Big remainder;
    Big quotient = big_divide(c, a, b, &remainder);
    int side = big_sign(c, remainder) * big_sign(c, b);
    Big other = big_add(c, quotient, big_from(c, side));
    return side < 0 ? (Bounds){other, quotient} : (Bounds){quotient, other};
}

/* LLVM lets the result be rounded either way, so the bits in which the two differ are left open. */
static BigScalar fixed_point(Calculator *c, const char *name, BigScalar x, BigScalar y, int scale)
{
    bool is_signed = name[0] == 's';
    Big a = big_value(c, x, is_signed);
    Big b = big_value(c, y, is_signed);
    Bounds bounds;
    if (strstr(name, "div")) {
        wide_check_divisor(c, y);
        bounds = bounds_of_quotient(c, big_shift(c, a, scale), b);
    } else {
        bounds = bounds_of_quotient(c, big_multiply(c, a, b), big_power_of_two(c, (unsigned)scale));
    }
    if (strstr(name, ".sat"))
        bounds = (Bounds){big_clamp(c, bounds.down, x.width, is_signed),
                          big_clamp(c, bounds.up, x.width, is_signed)};
    if (!big_fits(c, bounds.down, x.width, is_signed) || !big_fits(c, bounds.up, x.width, is_signed))
        return (BigScalar){bounds.down, .doubt = DOUBT_POISON};
    if (x.doubt || y.doubt)
        return (BigScalar){bounds.down, .doubt = MAX(x.doubt, y.doubt)};
    return (BigScalar){bounds.down, big_logic(c, IR_XOR, bounds.down, bounds.up), DOUBT_CHOICE};
}

void rule_fixed_point(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *type = step->value->type;
    const char *name = ir_intrinsic_name(step->value->intrinsic);
    Calculator c = wide_calculator(m, step);
    for (uint32_t i = 0; i < element_count(type); i++) {
        calculator_clear(&c);
        BigScalar x = big_read(&c, type, in[0], i);
        BigScalar y = big_read(&c, type, in[1], i);
        big_write(type, out, i, fixed_point(&c, name, x, y, (int)in[2]->bits));
    }
}

void rule_carryless_product(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *type = step->value->type;
    unsigned width = ir_type_scalar(type)->bits;
    Calculator c = wide_calculator(m, step);
    memset(out, 0, step->result.leaves * sizeof *out);
    for (uint32_t i = 0; i < element_count(type); i++) {
        machine_count_steps(m, width * c.size / 64);
        for (unsigned place = 0; place < width; place++) {
            calculator_clear(&c);
            BigScalar x = big_read(&c, type, in[0], i);
            BigScalar y = big_read(&c, type, in[1], i);
            Big sum = big_read(&c, type, out, i).bits;
            if (y.bits[place / 32] >> place % 32 & 1)
                sum = big_logic(&c, IR_XOR, sum, big_shift(&c, x.bits, (int)place));
            big_write(type, out, i, (BigScalar){sum, .doubt = MAX(x.doubt, y.doubt)});
        }
    }
}

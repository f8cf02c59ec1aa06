/* Code that runs in another float mode. The mode is put back within the block, since it is the whole wave's.
 */
#include "fuzz/generator/wave.h"

/* Reads part of the mode; changes it; and puts back what was read, which is x. */
typedef struct {
    const char *save, *change, *restore;
} ModeChange;

#define FIELD(immediate, values)                                                                             \
    {                                                                                                        \
        "(amdgcn.s.getreg:i32 i32#" #immediate ")", "(amdgcn.s.setreg:void i32#" #immediate " " values ")",  \
            "(amdgcn.s.setreg:void i32#" #immediate " x)"                                                    \
    }

/* clang-format off */
static const ModeChange changes[] = {
    {"(get.rounding:i32)", "(set.rounding:void (either i32#<4 (and !i32 #3)))", "(set.rounding:void x)"},
    {"(get.rounding:i32)", "(set.rounding:void (add (and (either i32# !i32) #7) (either #8 #12)))", "(set.rounding:void x)"},
    {"(get.fpenv/loose:i64)", "(set.rounding:void i32#<4)", "(set.fpenv:void x)"},
    {"(get.fpmode/loose:i32)", "(set.fpmode:void (xor x (and !i32 #0x80000f)))", "(set.fpmode:void x)"},
    FIELD(0x1801, "(either i32#<16 !i32)"), /* all rounding */
    FIELD(0x0801, "i32#<4"),                /* that of floats */
    FIELD(0x0881, "i32#<4"),                /* that of halves and doubles */
    FIELD(0x05c1, "i32#1"),                 /* halves stop at the greatest finite one */
    FIELD(0x1901, "(either i32#<16 !i32)"), /* denormals */
};

/* Each is computed before, during and after the change, so that a compiler is tempted to share it. */
static const char *const operations[] = {
    "(fadd|fsub|fmul/loose x y)",
    "(fma/loose x y x)",
    "(fdiv/loose x y)",
    "(sqrt/loose (fabs x))",
    "(frem/loose x y)",
    "(fadd/loose (fmul/loose x y) y)",
    "(sitofp|uitofp/loose:~x z)",
    "(ldexp/loose x (ashr (resize:i32 z) #24))",
    "(udiv|urem z (or (lshr z #5) #1))",
};
/* clang-format on */

static IrValue *compute(Generator *g, IrValue *const *operands, const char *operation, bool narrows)
{
    IrValue *value = build_with(g, operation, 3, operands);
    if (!narrows || !ir_type_is_float(value->type) || value->type->bits == 16)
        return value;
    const IrType *narrower = ir_type_float(g->module, value->type->bits == 32 ? IR_TYPE_HALF : IR_TYPE_FLOAT);
    return with_traits(g, emit(g, IR_FPTRUNC, narrower, OPERANDS(value)), LOOSE);
}

void add_mode_change(Generator *g)
{
    if (!g->body->may_converge) /* a callee may then be run for a few lanes at a time */
        return;
    g->forbidden |= LOOSE;
    const IrType *type = any_scalar_type(g);
    if (!ir_type_is_float(type))
        type = ir_type_float(g->module, ONE_OF(g, IrTypeKind, IR_TYPE_HALF, IR_TYPE_FLOAT, IR_TYPE_DOUBLE));
    IrValue *operands[3];
    operands[0] = pick_variable(g, type);
    operands[1] = pick_variable(g, type);
    operands[2] = pick_variable(g, chance(g, 50) ? g->module->i32 : g->module->i64);
    const char *operation = operations[below(g, COUNT_OF(operations))];
    bool narrows = chance(g, 20);
    const ModeChange *change = &changes[below(g, COUNT_OF(changes))];

    offer(g, compute(g, operands, operation, narrows));
    IrValue *saved = build_with(g, change->save, 0, NULL);
    BUILD(g, change->change, saved);
    offer(g, compute(g, operands, operation, narrows));
    offer(g, build_with(g, "(get.rounding:i32)", 0, NULL));
    BUILD(g, change->restore, saved);
    if (chance(g, 50))
        offer(g, compute(g, operands, operation, narrows));
}

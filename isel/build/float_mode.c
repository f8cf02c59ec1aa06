/* Intrinsics that read or write the MODE register, which says how floats are rounded and flushed.
 * lower/float_mode.c has seen to it that no operation moves across a write. */
#include "isel/build/wave_intrinsics.h"
#include "target/hardware_registers.h"

static const HardwareField rounding = {HWREG_MODE, MODE_ROUNDING_AT, MODE_FIELD_BITS};

static DagNode *read_field(Dag *dag, HardwareField field)
{
    return MACHINE(M_s_getreg_b32, TYPE_I32, WORD(hardware_field_immediate(field)));
}

/* The instruction that sets just that field to a constant, which is quicker than s_setreg; or M_none. */
static Opcode dedicated_opcode(HardwareField field)
{
    if (field.number != HWREG_MODE || field.bit_count != MODE_FIELD_BITS)
        return M_none;
    if (field.first_bit == MODE_ROUNDING_AT)
        return M_s_round_mode;
    return field.first_bit == MODE_DENORMALS_AT ? M_s_denorm_mode : M_none;
}

static void write_field(Dag *dag, HardwareField field, DagNode *value)
{
    DagNode *name = WORD(hardware_field_immediate(field));
    Opcode dedicated = dedicated_opcode(field);
    if (!dag_is_constant(value)) {
        const char *reason = "The wave has one such register, and the first active lane's value goes there.";
        MACHINE(M_s_setreg_b32, TYPE_NONE, name, dag_read_first_lane(dag, TYPE_I32, value, reason));
    } else if (target_has_opcode(dag->target, dedicated)) {
        MACHINE(dedicated, TYPE_NONE, WORD(value->immediate & bits_low_mask(field.bit_count)));
    } else {
        MACHINE(M_s_setreg_imm32_b32, TYPE_NONE, name, value);
    }
}

DagNode **build_set_register(Builder *b, const IrValue *call)
{
    unsigned immediate = (unsigned)build_field_argument(b, call, 0, 16)->immediate;
    write_field(b->dag, hardware_field_of(immediate), build_operand(b, call, 1));
    return NULL;
}

/* ---- Rounding ----
 *
 * The field holds one direction for float and one for half and double. Where they agree, the IR numbers them
 * as C's FLT_ROUNDS does, from 0 to 3. LLVM numbers the twelve mixtures from 8. With that gap closed, either
 * numbering has 16 values of four bits, so one 64-bit constant is the table from one to the other. */

enum { DIRECTIONS = 4, FIRST_MIXTURE = 8, GAP = FIRST_MIXTURE - DIRECTIONS };

static unsigned number_without_gap(unsigned field)
{
    unsigned for_float = field % DIRECTIONS;
    unsigned for_others = field / DIRECTIONS;
    if (for_float == for_others)
        return (for_float + 1) % DIRECTIONS; /* toward zero is last in the hardware, and first in C */
    unsigned place_among_others = for_others > for_float ? for_others - 1 : for_others;
    return DIRECTIONS + (DIRECTIONS - 1) * for_float + place_among_others;
}

static DagNode *look_up(Dag *dag, uint64_t table, DagNode *index)
{
    DagNode *shifted = OP(LSHR, TYPE_I64, INT(TYPE_I64, table), OP32(SHL, index, WORD(2)));
    return OP32(AND, dag_word(dag, TYPE_I64, shifted, 0), WORD(15));
}

DagNode **build_get_rounding(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    uint64_t numbers = 0;
    for (unsigned field = 0; field < DIRECTIONS * DIRECTIONS; field++)
        numbers |= (uint64_t)number_without_gap(field) << 4 * field;
    DagNode *number = look_up(dag, numbers, read_field(dag, rounding));
    DagNode *is_standard = ICMP(IR_ULT, TYPE_I32, number, WORD(DIRECTIONS));
    return build_single(b, SELECT(TYPE_I32, is_standard, number, OP32(ADD, number, WORD(GAP))));
}

DagNode **build_set_rounding(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    const IrValue *argument = call->operands[0];
    bool is_in_gap =
        argument->op == IR_CONSTANT && argument->bits >= DIRECTIONS && argument->bits < FIRST_MIXTURE;
    if (is_in_gap || (argument->op == IR_CONSTANT && argument->bits >= DIRECTIONS * DIRECTIONS + GAP))
        BUILD_REFUSE(b, "the hardware has no rounding mode %u", (unsigned)argument->bits);

    uint64_t fields = 0;
    for (unsigned field = 0; field < DIRECTIONS * DIRECTIONS; field++)
        fields |= (uint64_t)field << 4 * number_without_gap(field);
    /* Below the gap the difference wraps, and so is the greater. */
    DagNode *number = build_scalar_argument(b, call, 0);
    if (argument->op == IR_CONSTANT)
        number = build_operand(b, call, 0);
    DagNode *index = OP32(UMIN, number, OP32(SUB, number, WORD(GAP)));
    write_field(dag, rounding, look_up(dag, fields, index));
    return NULL;
}

/* ---- The whole mode, laid out as LLVM's AMDGPU back end has it ---- */

/* The environment is most of MODE, and in its high word the exceptions that have been raised. */
static const HardwareField environment_mode = {HWREG_MODE, 0, MODE_CLAMPS_HALVES_AT};

static HardwareField raised_exceptions(const Target *target)
{
    bool have_own_register = target_has(target, FEATURE_USER_EXCEPTION_FLAGS);
    return (HardwareField){have_own_register ? HWREG_USER_EXCEPTION_FLAGS : HWREG_TRAP_STATUS, 0, 5};
}

DagNode **build_get_environment(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    DagNode *mode = read_field(dag, environment_mode);
    return build_single(b, OP(PAIR, TYPE_I64, mode, read_field(dag, raised_exceptions(dag->target))));
}

DagNode **build_set_environment(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagNode *environment = build_operand(b, call, 0);
    write_field(dag, environment_mode, dag_word(dag, TYPE_I64, environment, 0));
    write_field(dag, raised_exceptions(dag->target), dag_word(dag, TYPE_I64, environment, 1));
    return NULL;
}

/* The mode alone is the bits of MODE that concern floats, each in its place. */
static const HardwareField mode_fields[] = {
    {HWREG_MODE, 0, MODE_IEEE_AT + 1},
    {HWREG_MODE, MODE_TRAPS_AT, MODE_TRAP_BITS},
    {HWREG_MODE, MODE_CLAMPS_HALVES_AT, 1},
};

DagNode **build_get_mode(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    uint32_t mask = 0;
    for (size_t i = 0; i < COUNT_OF(mode_fields); i++)
        mask |= hardware_field_mask(mode_fields[i]);
    DagNode *whole = read_field(dag, (HardwareField){HWREG_MODE, 0, bits_length(mask)});
    return build_single(b, OP32(AND, whole, WORD(mask)));
}

DagNode **build_set_mode(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagNode *mode = build_operand(b, call, 0);
    for (size_t i = 0; i < COUNT_OF(mode_fields); i++)
        write_field(dag, mode_fields[i], OP32(LSHR, mode, WORD(mode_fields[i].first_bit)));
    return NULL;
}

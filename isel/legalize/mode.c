/* Switches of the denormal mode, for expansions whose steps need denormals in a function that may flush. */
#include "isel/legalize/legalize.h"
#include "target/hardware_registers.h"

/* MODE has two bits for float, and then two for half and double. */
enum { FIELD_WIDTH = 2, FLOAT_FIELD = MODE_DENORMALS_AT, OTHER_FIELD = FLOAT_FIELD + FIELD_WIDTH };
enum { KEEPS_OPERANDS = 1, KEEPS_RESULTS = 2, KEEPS_BOTH = 3 };

/* The operand by which s_getreg and s_setreg name the type's field. */
static DagNode *mode_field(Dag *dag, DagType type)
{
    unsigned first = type == TYPE_F32 ? FLOAT_FIELD : OTHER_FIELD;
    return WORD(hardware_field_immediate((HardwareField){HWREG_MODE, first, FIELD_WIDTH}));
}

/* Only an entry point starts in a mode that it has chosen itself. */
static bool knows_mode(const Symbol *function)
{
    return convention_is_entry(function->convention) && !function->changes_denormals;
}

/* An entry point takes "dynamic" for "ieee". */
static unsigned field_at_entry(DenormalMode mode)
{
    unsigned field = 0;
    if (mode.operands != DENORMALS_FLUSHED)
        field |= KEEPS_OPERANDS;
    if (mode.results != DENORMALS_FLUSHED)
        field |= KEEPS_RESULTS;
    return field;
}

static DagNode *add_switch(Dag *dag, Opcode opcode, DagType result, DagNode **operands, unsigned count)
{
    DagNode shape;
    dag_shape(&shape, DAG_MACHINE, result, operands, count);
    shape.opcode = opcode;
    shape.reason = "The steps of a division need denormals, which the function's mode may flush.";
    return dag_add(dag, &shape);
}

/* s_denorm_mode is quicker than s_setreg, but sets both fields. */
static void set_field(Dag *dag, DagType type, unsigned value)
{
    const Symbol *function = dag->function;
    if (!knows_mode(function) || !target_has_opcode(dag->target, M_s_denorm_mode)) {
        add_switch(dag, M_s_setreg_imm32_b32, TYPE_NONE, (DagNode *[]){mode_field(dag, type), WORD(value)},
                   2);
        return;
    }
    unsigned for_float = type == TYPE_F32 ? value : field_at_entry(function->float_mode.f32);
    unsigned for_other = type == TYPE_F32 ? field_at_entry(function->float_mode.other) : value;
    add_switch(dag, M_s_denorm_mode, TYPE_NONE, (DagNode *[]){WORD(for_float | for_other << FIELD_WIDTH)}, 1);
}

DagNode *legalize_keep_denormals(Dag *dag, DagType type)
{
    DenormalMode mode = dag_denormal_mode(dag->function, type);
    if (dag_keeps_denormals(mode))
        return NULL;
    DagNode *saved = WORD(field_at_entry(mode));
    if (!knows_mode(dag->function))
        saved = add_switch(dag, M_s_getreg_b32, TYPE_I32, (DagNode *[]){mode_field(dag, type)}, 1);
    set_field(dag, type, KEEPS_BOTH);
    return saved;
}

void legalize_restore_mode(Dag *dag, DagType type, DagNode *saved)
{
    if (!saved)
        return;
    if (dag_is_constant(saved))
        set_field(dag, type, (unsigned)saved->immediate);
    else
        add_switch(dag, M_s_setreg_b32, TYPE_NONE, (DagNode *[]){mode_field(dag, type), saved}, 2);
}

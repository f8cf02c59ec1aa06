/* Intrinsics by which a shader deals with the graphics pipeline and its driver. */
#include "isel/build/shader_intrinsics.h"

DagNode **build_export_wait(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    MACHINE(M_s_wait_event, TYPE_NONE, WORD(0)); /* gfx11's one bit says not to wait */
    return NULL;
}

/* What the SGPR holds on entry, for use in any block. */
static DagNode *read_entry_sgpr(Builder *b, Register reg)
{
    MirFunction *function = b->machine;
    Operand physical = operand_physical(reg, 1);
    bool is_listed = false;
    ARRAY_EACH (i, function->live_ins)
        is_listed |= function->live_ins.items[i].index == reg;
    if (!is_listed)
        ARRAY_PUSH(function->arena, function->live_ins, physical);
    Operand copy = mir_new_register(function, BANK_SGPR, 1);
    MirBlock *entry = &function->blocks.items[0];
    mir_insert(entry, entry->first, MIR_NEW(function, M_COPY, copy, physical))->origin = b->dag->origin;
    return dag_from_live_out(b->dag, build_new_live_out(b, copy, TYPE_I32, false));
}

/* Mesa passes it in a shader's first two SGPRs. Anywhere else LLVM makes it poison. */
DagNode **build_implicit_buffer(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    if (dag->target->system != SYSTEM_MESA || !convention_is_shader(b->function->convention))
        return build_single(b, dag_undef(dag, TYPE_I64));
    DagNode *low = read_entry_sgpr(b, REG_SGPR0);
    return build_single(b, OP(PAIR, TYPE_I64, low, read_entry_sgpr(b, REG_SGPR0 + 1)));
}

/* Barriers, at which the waves of a work-group meet, and waits for the wave's own accesses.
 *
 * Some processors *split* a barrier: a wave signals that it has arrived, may go on with other work, and then
 * waits for the rest to have signalled. There a plain barrier is those two steps in a row. */
#include "isel/build/wave_intrinsics.h"

enum { GROUP_BARRIER = -1 }; /* the number of the only one that a program may use */

static bool splits_barriers(const Target *target)
{
    return target_has_opcode(target, M_s_barrier_signal);
}

static void add_without_sources(Dag *dag, Opcode opcode)
{
    dag_add(dag, &(DagNode){.op = DAG_MACHINE, .opcode = opcode});
}

DagNode **build_barrier(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    if (build_is_one_wave(b)) {
        add_without_sources(dag, M_WAVE_BARRIER);
    } else if (splits_barriers(dag->target)) {
        MACHINE(M_s_barrier_signal, TYPE_NONE, WORD(GROUP_BARRIER));
        MACHINE(M_s_barrier_wait, TYPE_NONE, WORD(GROUP_BARRIER));
    } else {
        add_without_sources(dag, M_s_barrier);
    }
    return NULL;
}

/* ---- The steps of a split barrier ---- */

static void check_barrier(const Builder *b, const IrValue *call)
{
    const Target *target = b->dag->target;
    const IrValue *number = call->operands[0];
    if (!splits_barriers(target))
        BUILD_REFUSE(b, "%s has no split barriers; use llvm.amdgcn.s.barrier", target->processor->name);
    if (bits_sign_extend((uint64_t)number->bits, number->type->bits) != GROUP_BARRIER)
        BUILD_REFUSE(b, "%s has only the work-group's barrier, whose number is -1", target->processor->name);
}

DagNode **build_barrier_step(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    check_barrier(b, call);
    Opcode opcode = call->intrinsic == IR_amdgcn_s_barrier_wait ? M_s_barrier_wait : M_s_barrier_signal;
    if (build_is_one_wave(b))
        add_without_sources(dag, M_WAVE_BARRIER);
    else
        MACHINE(opcode, TYPE_NONE, WORD(GROUP_BARRIER));
    return NULL;
}

/* A signal that also tells whether this wave was the first to arrive. */
DagNode **build_first_arrival(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    check_barrier(b, call);
    if (build_is_one_wave(b)) {
        add_without_sources(dag, M_WAVE_BARRIER);
        return build_single(b, INT(TYPE_I1, true));
    }
    DagNode *is_first = MACHINE(M_s_barrier_signal_isfirst, TYPE_I32, WORD(GROUP_BARRIER));
    return build_single(b, ICMP(IR_NE, TYPE_I32, is_first, WORD(0)));
}

/* ---- Waits ---- */

/* Where each counter has an instruction of its own, the fields of s_waitcnt mean nothing. Waiting for
 * everything gives whatever they asked for. */
DagNode **build_wait_for_counters(Builder *b, const IrValue *call)
{
    static const Opcode waits[] = {M_s_wait_loadcnt_dscnt, M_s_wait_storecnt, M_s_wait_samplecnt,
                                   M_s_wait_bvhcnt,        M_s_wait_expcnt,   M_s_wait_kmcnt};
    Dag *dag = b->dag;
    if (!target_has_opcode(dag->target, M_s_wait_kmcnt))
        return build_instruction_call(b, call, M_s_waitcnt);
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        MACHINE(waits[i], TYPE_NONE, WORD(0));
    return NULL;
}

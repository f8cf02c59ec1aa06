/* Intrinsics that read or change the state of the wave and its surroundings: clocks, messages, hardware
 * registers, apertures and LDS. Those that are one instruction everywhere need only their row. */
#include "isel/build/wave_intrinsics.h"
#include "target/hardware_registers.h"

static DagNode *without_sources(Dag *dag, Opcode opcode, DagType type)
{
    return dag_add(dag, &(DagNode){.op = DAG_MACHINE, .opcode = opcode, .type = type});
}

/* ---- Clocks and messages ---- */

static DagNode *read_hardware_register(Dag *dag, unsigned number, unsigned bits)
{
    return MACHINE(M_s_getreg_b32, TYPE_I32,
                   WORD(hardware_field_immediate((HardwareField){number, 0, bits})));
}

/* The low word may wrap between two reads. The high word then changes, and the low one was 0 at that time. */
static DagNode *read_long_cycle_counter(Dag *dag)
{
    DagNode *high_before = read_hardware_register(dag, HWREG_SHADER_CYCLES_HIGH, 32);
    DagNode *low = read_hardware_register(dag, HWREG_SHADER_CYCLES, 32);
    DagNode *high = read_hardware_register(dag, HWREG_SHADER_CYCLES_HIGH, 32);
    DagNode *has_wrapped = ICMP(IR_NE, TYPE_I32, high_before, high);
    return OP(PAIR, TYPE_I64, SELECT(TYPE_I32, has_wrapped, WORD(0), low), high);
}

/* The register that first replaced s_memtime has only 20 bits, so there the count wraps early. */
DagNode **build_cycle_counter(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    if (target_has_opcode(dag->target, M_s_memtime))
        return build_single(b, without_sources(dag, M_s_memtime, TYPE_I64));
    if (target_has(dag->target, FEATURE_LONG_CYCLE_COUNTER))
        return build_single(b, read_long_cycle_counter(dag));
    DagNode *cycles = read_hardware_register(dag, HWREG_SHADER_CYCLES, 20);
    return build_single(b, CONVERT(ZEXT, TYPE_I64, TYPE_I32, cycles));
}

DagNode **build_steady_counter(Builder *b, const IrValue *call)
{
    enum { MESSAGE_GET_REALTIME = 131 };
    (void)call;
    Dag *dag = b->dag;
    if (target_has_opcode(dag->target, M_s_memrealtime))
        return build_single(b, without_sources(dag, M_s_memrealtime, TYPE_I64));
    return build_single(b, MACHINE(M_s_sendmsg_rtn_b64, TYPE_I64, WORD(MESSAGE_GET_REALTIME)));
}

DagNode **build_message_with_reply(Builder *b, const IrValue *call)
{
    return build_sized_instruction_call(b, call, M_s_sendmsg_rtn_b32, M_s_sendmsg_rtn_b64);
}

/* ---- The program counter ---- */

DagNode **build_program_counter(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    DagNode *address = without_sources(dag, M_s_getpc_b64, TYPE_I64);
    if (target_has(dag->target, FEATURE_UNSIGNED_PC)) {
        DagNode *high = MACHINE(M_s_sext_i32_i16, TYPE_I32, dag_word(dag, TYPE_I64, address, 1));
        address = OP(PAIR, TYPE_I64, dag_word(dag, TYPE_I64, address, 0), high);
    }
    return build_single(b, address);
}

/* ---- Apertures ---- */

/* A flat address is in LDS or in private memory if it has the high word of that segment's address 0. */
DagNode **build_segment_test(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    AddressSpace segment = call->intrinsic == IR_amdgcn_is_shared ? SPACE_LDS : SPACE_PRIVATE;
    DagNode *start = build_address_cast(b, SPACE_FLAT, segment, WORD(0));
    DagNode *high = dag_word(dag, TYPE_I64, build_operand(b, call, 0), 1);
    return build_single(b, ICMP(IR_EQ, TYPE_I32, high, dag_word(dag, TYPE_I64, start, 1)));
}

/* ---- LDS ---- */

/* Dynamic LDS starts there. A callable function has no such size: it serves kernels of many. */
DagNode **build_static_lds_size(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    if (!convention_is_entry(b->function->convention))
        BUILD_REFUSE(b, "llvm.amdgcn.groupstaticsize outside a kernel or a shader");
    return build_single(b, WORD(mir_symbol(b->machine)->lds_size));
}

/* The number by which callees find the kernel's LDS variables. */
DagNode **build_kernel_number(Builder *b, const IrValue *call)
{
    (void)call;
    DagNode *number = build_lds_kernel_id(b);
    if (!number)
        BUILD_REFUSE(b, "an %s function is not given a kernel's ids and pointers",
                     conventions[b->function->convention].name);
    return build_single(b, number);
}

/* The address goes in m0. Every lane gets the old value. */
DagNode **build_counter_update(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagNode *address = build_scalar_argument(b, call, 0);
    Opcode opcode = call->intrinsic == IR_amdgcn_ds_append ? M_ds_append : M_ds_consume;
    DagNode shape = {.op = DAG_MACHINE, .opcode = opcode, .type = TYPE_I32, DAG_OPERANDS(address)};
    if (call->operands[1]->bits)
        shape.flags = IR_VOLATILE;
    return build_single(b, dag_add(dag, &shape));
}

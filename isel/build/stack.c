/* What a function can learn of the stack and of code: the stack pointer, its return address, and the
 * addresses of functions. lower/dynamic_stack.c has prepared the uses of the first. */
#include "isel/build/stack.h"

#include "isel/build/convention.h"

/* A copy, because s32 may change while the value lives. */
DagNode **build_read_stack_pointer(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    return build_single(b, MACHINE(M_s_mov_b32, TYPE_I32, dag_from_live_out(dag, b->stack_pointer)));
}

/* The DAG takes s32 to hold one value throughout a block, so nothing after this in its block may use it. */
DagNode **build_write_stack_pointer(Builder *b, const IrValue *call)
{
    DagNode *pointer =
        dag_read_first_lane(b->dag, TYPE_I32, build_operand(b, call, 0),
                            "The stack pointer is an SGPR, but this uniform value is in a VGPR.");
    build_copy_to_register(b, &(NodeArray){0}, (Register)REG_STACK_POINTER, pointer);
    return NULL;
}

/* As in llc, the frames of callers cannot be walked, and an entry point has no caller. */
DagNode **build_return_address(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    if (call->operands[0]->bits || convention_is_entry(b->function->convention))
        return build_single(b, INT(TYPE_I64, 0));
    DagNode *low = dag_from_live_out(dag, b->return_address[0]);
    return build_single(b, OP(PAIR, TYPE_I64, low, dag_from_live_out(dag, b->return_address[1])));
}

DagNode **build_lowered_earlier(Builder *b, const IrValue *call)
{
    diag_fail(b->context, DIAG_INTERNAL, call->location, "llvm.%s has not been lowered",
              ir_intrinsic_name(call->intrinsic));
}

/* Calls of an _odr function stay with this module's copy, but its address must be that of the copy which the
 * linker chooses, so that all pointers to it are equal. */
DagNode *build_function_address(Builder *b, const IrFunction *function)
{
    Dag *dag = b->dag;
    uint32_t index = function->symbol.index;
    bool has_offset_table = dag->target->system != SYSTEM_PAL && dag->target->system != SYSTEM_MESA;
    if (!b->plan->machine->symbols.items[index].is_bound_locally || !has_offset_table)
        return build_symbol_address(b, &function->symbol, index);
    DagNode *entry =
        dag_add(dag, &(DagNode){.op = DAG_SYMBOL, .type = TYPE_I64, .immediate = index, .detail = true});
    return dag_from_words(dag, TYPE_I64, build_load_words(b, build_constant_access(entry, 8), 0, 8));
}

/* The caller's side of a calling convention (see convention.c). A call becomes stores of the arguments that
 * go on the stack, copies of the others to their registers, the CALL node, and copies from the result's
 * registers. */
#include "isel/build/convention.h"

/* A register part, and the register that it must be in at the call. */
typedef struct {
    Register reg;
    DagNode *part;
} Passed;

typedef ARRAY(Passed) PassedArray;

static void pass_in_register(Builder *b, PassedArray *passed, Register reg, DagNode *part)
{
    /* A waterfall loop has made the argument uniform, if it was not. */
    if (register_bank(reg) == BANK_SGPR)
        part =
            dag_read_first_lane(b->dag, TYPE_I32, part,
                                "An inreg argument travels in an SGPR, but this uniform value is in a VGPR.");
    ARRAY_PUSH(b->dag->arena, *passed, (Passed){reg, part});
}

static void pass_part(Builder *b, PassedArray *passed, Place place, DagNode *part)
{
    if (place.is_on_stack)
        build_store_words(b, build_stack_access(b->dag, b->stack_pointer, place), 0, 4, &part);
    else
        pass_in_register(b, passed, place.reg, part);
}

static DagNode **argument_parts(Builder *b, const IrParameter *parameter, const IrValue *argument)
{
    if (!(parameter->attributes & IR_BYVAL))
        return build_outgoing_parts(b, argument, parameter->attributes);
    DagNode *pointer = build_copy_argument(b, parameter, argument);
    return build_to_parts(b, parameter->type, &pointer);
}

static void pass_argument(Builder *b, PassedArray *passed, Places *places, const IrParameter *parameter,
                          const IrValue *argument)
{
    Dag *dag = b->dag;
    if (build_is_copy_on_stack(b, places->convention, parameter)) {
        build_pass_copy(b, places, parameter, argument);
        return;
    }
    DagNode **parts = argument_parts(b, parameter, argument);
    PartTypes types = build_part_types(b, parameter->type);
    ARRAY_EACH (i, types) {
        DagNode *part = parts[i];
        if (build_is_stack_bit(places, types.items[i]))
            part = OP32(AND, part, WORD(1));
        pass_part(b, passed, build_next_argument_place(b, places, parameter, types.items[i]), part);
    }
}

/* The callee may want some of the kernel's inputs, such as the work-item's id. */
static void pass_inputs(Builder *b, PassedArray *passed, const IrFunction *callee)
{
    unsigned wanted = plan_inputs(b->plan, callee);
    unsigned known_to_be_read = callee->is_indirect ? 0 : b->plan->needs[callee->symbol.index].inputs;
    for (Input input = 0; input < INPUT_COUNT; input++) {
        if (!(wanted >> input & 1))
            continue;
        /* A caller may lack an input, as a shader lacks all. That is an error only if the callee reads it. */
        if (!b->inputs[input][0] && !(known_to_be_read >> input & 1))
            continue;
        if (input_is_in_ttmp(b->dag->target, input)) {
            build_input(b, input); /* only to refuse a caller that has no work-group */
            continue;
        }
        for (unsigned i = 0; i < input_width(input); i++)
            pass_in_register(b, passed, callee_input_register(input) + i, build_input_word(b, input, i));
        if (input >= INPUT_ITEM_X) /* the work-item's three ids come last, and share one register */
            break;
    }
    if (wanted >> INPUT_LDS_KERNEL_ID & 1) {
        DagNode *kernel_id = build_lds_kernel_id(b);
        if (kernel_id)
            pass_in_register(b, passed, (Register)REG_LDS_KERNEL_ID, kernel_id);
    }
}

static DagNode *callee_address(Builder *b, const IrValue *call)
{
    const IrFunction *callee = call->callee;
    if (!callee->is_indirect)
        return build_symbol_address(b, &callee->symbol, callee->symbol.index);
    /* A waterfall loop has made the pointer uniform, if it was not. */
    return dag_read_first_lane(b->dag, TYPE_I64, build_operand(b, call, call->operand_count - 1),
                               "A call takes its address from SGPRs, but this uniform pointer is in VGPRs.");
}

/* The copies come just before the call, so that physical registers are held as briefly as can be. */
static void add_call_node(Builder *b, const IrValue *call, PassedArray passed, uint32_t result_vgprs)
{
    NodeArray operands = {0};
    DagNode *address = callee_address(b, call);
    ARRAY_PUSH(b->dag->arena, operands, address);
    ARRAY_EACH (i, passed)
        build_copy_to_register(b, &operands, passed.items[i].reg, passed.items[i].part);
    dag_add(b->dag, &(DagNode){.op = DAG_CALL,
                               .detail = call->callee->convention,
                               .immediate = result_vgprs,
                               .operands = operands.items,
                               .count = (uint16_t)operands.count});
}

DagNode **build_call(Builder *b, const IrValue *call)
{
    const IrFunction *callee = call->callee;
    Places places = build_first_places(b, callee);
    PassedArray passed = {0};
    DagNode *result_address = NULL;
    if (build_returns_through_memory(b, callee)) {
        result_address = build_frame_slot(b, call->type->size, MIN(call->type->align, STACK_ALIGNMENT));
        pass_part(b, &passed, build_next_place(b, &places, false), result_address);
    }
    ARRAY_EACH (i, callee->parameters)
        pass_argument(b, &passed, &places, &callee->parameters.items[i], call->operands[i]);
    pass_inputs(b, &passed, callee);
    b->machine->outgoing_size = MAX(b->machine->outgoing_size, (uint32_t)places.stack_used);

    if (result_address) {
        add_call_node(b, call, passed, 0);
        return build_load(b, build_result_access(result_address, call->type), call->type);
    }
    uint32_t count = build_part_types(b, call->type).count;
    add_call_node(b, call, passed, count);
    DagNode **parts = build_nodes(b, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = dag_add(b->dag,
                           &(DagNode){.op = DAG_COPY_FROM_REG, .type = TYPE_I32, .immediate = REG_VGPR0 + i});
    return build_from_parts(b, call->type, parts);
}

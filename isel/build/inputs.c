/* What a function finds in registers beside its arguments: the kernel's inputs, and the stack. */
#include "isel/build/builder.h"
#include "object/descriptor.h"

enum { ITEM_BITS = 10, STACK_ADDRESS_BITS = 24, ARGUMENTS_ALIGNMENT = 16 };

static Operand copy_live_in(Builder *b, Register reg, unsigned width)
{
    MirFunction *function = b->machine;
    Operand physical = operand_physical(reg, width),
            copy = mir_new_register(function, register_bank(reg), width);
    ARRAY_PUSH(function->arena, function->live_ins, physical);
    mir_insert(&function->blocks.items[0], NULL, MIR_NEW(function, M_COPY, copy, physical))->origin =
        b->dag->origin;
    return copy;
}

LiveOut *build_live_in(Builder *b, Register reg)
{
    return build_new_live_out(b, copy_live_in(b, reg, 1), TYPE_I32, reg >= REG_VGPR0);
}

static void bound_live_out(LiveOut *live_out, uint64_t max, uint32_t align)
{
    live_out->known.max = max;
    live_out->known.may_be_one = bits_low_mask(bits_length(max)) & ~(uint64_t)(align - 1);
    live_out->known.sign_bits = (uint8_t)MAX(32 - bits_length(max), 1);
}

static const Kernel *kernel_of(const Builder *b)
{
    return mir_symbol(b->machine)->kernel;
}

static uint32_t greatest_item(const Builder *b, Input input)
{
    uint32_t required = b->function->required_group_size[input - INPUT_ITEM_X];
    return MIN((required ? required : b->function->max_group_size) - 1, (uint32_t)bits_low_mask(ITEM_BITS));
}

static Register input_register(const Builder *b, Input input)
{
    const Kernel *kernel = kernel_of(b);
    return kernel ? kernel_input_register(b->machine->target, kernel_inputs(kernel), input)
                  : callee_input_register(input);
}

static bool items_are_packed(const Builder *b)
{
    return input_register(b, INPUT_ITEM_Y) == input_register(b, INPUT_ITEM_X);
}

void build_receive_inputs(Builder *b)
{
    const Kernel *kernel = kernel_of(b);
    uint32_t inputs = kernel ? kernel->inputs : plan_inputs(b->plan, b->function);
    LiveOut *packed = NULL;
    for (Input input = 0; input < INPUT_COUNT; input++) {
        if (!(inputs >> input & 1))
            continue;
        if (input >= INPUT_ITEM_X) {
            packed = packed && items_are_packed(b) ? packed : build_live_in(b, input_register(b, input));
            b->inputs[input][0] = packed;
            if (kernel &&
                (!items_are_packed(b) || !(inputs >> INPUT_ITEM_Y))) /* the register holds nothing else */
                bound_live_out(packed, greatest_item(b, input), 1);
            continue;
        }
        Operand copy = copy_live_in(b, input_register(b, input), input_width(input));
        for (unsigned i = 0; i < input_width(input); i++)
            b->inputs[input][i] = build_new_live_out(b, operand_part(copy, i, 1), TYPE_I32, false);
        if (input <= INPUT_ARGUMENT_POINTER)
            bound_live_out(b->inputs[input][0], UINT32_MAX,
                           kernel && input == INPUT_ARGUMENT_POINTER ? ARGUMENTS_ALIGNMENT : 4);
    }
    if (inputs >> INPUT_LDS_KERNEL_ID & 1)
        b->lds_kernel_id = build_live_in(b, (Register)REG_LDS_KERNEL_ID);
    Operand base = mir_frame_base(b->machine);
    b->frame_base =
        build_new_live_out(b, base.kind == OPERAND_NONE ? operand_immediate(0) : base, TYPE_I32, false);
    b->stack_pointer = build_new_live_out(b, operand_physical(REG_STACK_POINTER, 1), TYPE_I32, false);
    bound_live_out(b->frame_base, bits_low_mask(STACK_ADDRESS_BITS), STACK_ALIGNMENT);
    bound_live_out(b->stack_pointer, bits_low_mask(STACK_ADDRESS_BITS), STACK_ALIGNMENT);
}

static DagNode *received(Builder *b, Input input)
{
    Dag *dag = b->dag;
    LiveOut **live_outs = b->inputs[input];
    if (!live_outs[0])
        BUILD_REFUSE(b, "an %s function is not given a kernel's ids and pointers",
                     conventions[b->function->convention].name);
    return live_outs[1] ? OP(PAIR, TYPE_I64, dag_from_live_out(dag, live_outs[0]),
                             dag_from_live_out(dag, live_outs[1]))
                        : dag_from_live_out(dag, live_outs[0]);
}

DagNode *build_kernel_argument_pointer(Builder *b)
{
    return kernel_of(b) && b->inputs[INPUT_ARGUMENT_POINTER][0] ? received(b, INPUT_ARGUMENT_POINTER)
                                                                : dag_constant(b->dag, TYPE_I64, 0);
}

DagNode *build_lds_kernel_id(Builder *b)
{
    if (kernel_of(b))
        return dag_constant(b->dag, TYPE_I32, b->plan->lds.functions[b->function->symbol.index].kernel_id);
    return b->lds_kernel_id ? dag_from_live_out(b->dag, b->lds_kernel_id) : NULL;
}

DagNode *build_input(Builder *b, Input input)
{
    Dag *dag = b->dag;
    DagNode *value = received(b, input);
    if (input == INPUT_ARGUMENT_POINTER && kernel_of(b))
        return OP(ADD, TYPE_I64, value, INT(TYPE_I64, kernel_hidden_offset(dag->target, kernel_of(b))));
    if (input < INPUT_ITEM_X)
        return value;
    if (items_are_packed(b))
        value = OP32(LSHR, value, WORD(ITEM_BITS * (input - INPUT_ITEM_X)));
    return OP32(AND, value, WORD(bits_low_mask(bits_length(greatest_item(b, input)))));
}

DagNode *build_input_word(Builder *b, Input input, unsigned index)
{
    Dag *dag = b->dag;
    if (input < INPUT_ITEM_X)
        return dag_word(dag, (DagType)(32 * input_width(input)), build_input(b, input), index);
    DagNode *word = received(b, input);
    if (items_are_packed(b))
        return word;
    word = WORD(0);
    for (Input item = INPUT_ITEM_X; item < INPUT_COUNT; item++)
        if (b->inputs[item][0])
            word = OP32(OR, word, OP32(SHL, received(b, item), WORD(ITEM_BITS * (item - INPUT_ITEM_X))));
    return word;
}

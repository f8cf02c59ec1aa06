/* What a function finds in registers beside its arguments: the kernel's inputs, and the stack. */
#include "isel/build/wave_intrinsics.h"
#include "object/descriptor.h"

enum {
    ITEM_BITS = 10, /* of each of the work-item's three ids, which may be packed into one register */
    STACK_ADDRESS_BITS = 24,
    ARGUMENTS_ALIGNMENT = 16,
};

/* Copies a physical register, as it is on entry, to a new virtual one. */
static Operand copy_live_in(Builder *b, Register reg, unsigned width)
{
    MirFunction *function = b->machine;
    Operand physical = operand_physical(reg, width);
    Operand copy = mir_new_register(function, register_bank(reg), width);
    ARRAY_PUSH(function->arena, function->live_ins, physical);
    MirInstruction *instruction = MIR_NEW(function, M_COPY, copy, physical);
    instruction->origin = b->dag->origin;
    mir_insert(&function->blocks.items[0], NULL, instruction);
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
    uint32_t size = required ? required : b->function->max_group_size;
    return MIN(size - 1, (uint32_t)bits_low_mask(ITEM_BITS));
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

/* An input in SGPRs. */
static void receive_scalar(Builder *b, Input input)
{
    if (input_is_in_ttmp(b->machine->target, input))
        return;
    Operand copy = copy_live_in(b, input_register(b, input), input_width(input));
    for (unsigned i = 0; i < input_width(input); i++)
        b->inputs[input][i] = build_new_live_out(b, operand_part(copy, i, 1), TYPE_I32, false);
    bool is_pointer =
        input == INPUT_DISPATCH_POINTER || input == INPUT_QUEUE_POINTER || input == INPUT_ARGUMENT_POINTER;
    bool points_at_arguments = kernel_of(b) && input == INPUT_ARGUMENT_POINTER;
    if (is_pointer)
        bound_live_out(b->inputs[input][0], UINT32_MAX, points_at_arguments ? ARGUMENTS_ALIGNMENT : 4);
}

/* The work-item's ids, in VGPRs. */
static void receive_items(Builder *b, uint32_t inputs)
{
    LiveOut *live_in = NULL;
    for (Input input = INPUT_ITEM_X; input < INPUT_COUNT; input++) {
        if (!(inputs >> input & 1))
            continue;
        if (!live_in || !items_are_packed(b))
            live_in = build_live_in(b, input_register(b, input));
        b->inputs[input][0] = live_in;
        bool has_register_alone = !items_are_packed(b) || !(inputs >> INPUT_ITEM_Y);
        if (kernel_of(b) && has_register_alone)
            bound_live_out(live_in, greatest_item(b, input), 1);
    }
}

static LiveOut *stack_address(const Builder *b, Operand operand)
{
    LiveOut *address = build_new_live_out(b, operand, TYPE_I32, false);
    bound_live_out(address, bits_low_mask(STACK_ADDRESS_BITS), STACK_ALIGNMENT);
    return address;
}

void build_receive_inputs(Builder *b)
{
    const Kernel *kernel = kernel_of(b);
    uint32_t inputs = kernel ? kernel->inputs : plan_inputs(b->plan, b->function);
    for (Input input = 0; input < INPUT_ITEM_X; input++)
        if (inputs >> input & 1)
            receive_scalar(b, input);
    receive_items(b, inputs);
    if (inputs >> INPUT_LDS_KERNEL_ID & 1)
        b->lds_kernel_id = build_live_in(b, (Register)REG_LDS_KERNEL_ID);

    for (unsigned i = 0; i < 2 && b->function->reads_return_address && mir_is_callable(b->machine); i++)
        b->return_address[i] = build_live_in(b, (Register)(REG_RETURN_ADDRESS + i));

    Operand base = mir_frame_base(b->machine);
    if (base.kind == OPERAND_NONE)
        base = operand_immediate(0);
    b->frame_base = stack_address(b, base);
    b->stack_pointer = stack_address(b, operand_physical(REG_STACK_POINTER, 1));
}

static _Noreturn void refuse_inputs(const Builder *b)
{
    BUILD_REFUSE(b, "an %s function is not given a kernel's ids and pointers",
                 conventions[b->function->convention].name);
}

static DagNode *received(Builder *b, Input input)
{
    Dag *dag = b->dag;
    LiveOut **words = b->inputs[input];
    if (!words[0])
        refuse_inputs(b);
    DagNode *low = dag_from_live_out(dag, words[0]);
    if (!words[1])
        return low;
    return OP(PAIR, TYPE_I64, low, dag_from_live_out(dag, words[1]));
}

DagNode *build_kernel_argument_pointer(Builder *b)
{
    if (!kernel_of(b) || !b->inputs[INPUT_ARGUMENT_POINTER][0])
        return dag_constant(b->dag, TYPE_I64, 0);
    return received(b, INPUT_ARGUMENT_POINTER);
}

DagNode *build_lds_kernel_id(Builder *b)
{
    if (kernel_of(b))
        return dag_constant(b->dag, TYPE_I32, b->plan->lds.functions[b->function->symbol.index].kernel_id);
    return b->lds_kernel_id ? dag_from_live_out(b->dag, b->lds_kernel_id) : NULL;
}

/* ---- Inputs in the trap handler's registers. No other code writes those, so they need no copy. ---- */

enum {
    TTMP_GROUP_YZ = 7, /* y is in the low half */
    TTMP_WAVE = 8,
    TTMP_GROUP_X = 9,
    WAVE_NUMBER_AT = 25,
    WAVE_NUMBER_BITS = 5,
};

static DagNode *read_ttmp(Builder *b, unsigned number)
{
    CallingConvention convention = b->function->convention;
    if (convention_is_shader(convention) &&
        convention != CONVENTION_COMPUTE_SHADER) /* it has no work-group */
        refuse_inputs(b);
    Operand ttmp = operand_physical(REG_TTMP0 + number, 1);
    return dag_from_live_out(b->dag, build_new_live_out(b, ttmp, TYPE_I32, false));
}

static DagNode *group_id_in_ttmp(Builder *b, Input input)
{
    Dag *dag = b->dag;
    if (input == INPUT_GROUP_X)
        return read_ttmp(b, TTMP_GROUP_X);
    DagNode *both = read_ttmp(b, TTMP_GROUP_YZ);
    return input == INPUT_GROUP_Y ? OP32(AND, both, WORD(UINT16_MAX)) : OP32(LSHR, both, WORD(16));
}

DagNode **build_wave_number(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    if (!target_has(dag->target, FEATURE_IDS_IN_TTMP))
        BUILD_REFUSE(b, "%s does not tell a wave its number in the work-group", dag->target->processor->name);
    DagNode *shifted = OP32(LSHR, read_ttmp(b, TTMP_WAVE), WORD(WAVE_NUMBER_AT));
    return build_single(b, OP32(AND, shifted, WORD(bits_low_mask(WAVE_NUMBER_BITS))));
}

/* ---- Any input ---- */

DagNode *build_input(Builder *b, Input input)
{
    Dag *dag = b->dag;
    if (input_is_in_ttmp(dag->target, input))
        return group_id_in_ttmp(b, input);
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

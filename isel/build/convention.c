/* Calling conventions: arguments, calls and returns. A value travels as register parts, each with a place. */
#include "isel/build/builder.h"

typedef ARRAY(DagNode *) NodeArray;

static void copy_to_register(Builder *b, NodeArray *copies, unsigned reg, DagNode *part)
{
    DagNode *copy = dag_add(b->dag, &(DagNode){.op = DAG_COPY_TO_REG, .immediate = reg, DAG_OPERANDS(part)});
    ARRAY_PUSH(b->dag->arena, *copies, copy);
}

static DagNode **outgoing_parts(Builder *b, const IrValue *value, uint32_t attributes)
{
    const IrType *type = value->type;
    DagNode **elements = build_elements(b, value);
    if (type->kind != IR_TYPE_INTEGER || type->bits % 32 == 0 || !(attributes & (IR_ZEROEXT | IR_SIGNEXT)))
        return build_to_parts(b, type, elements);
    DagType whole = (DagType)bits_align(type->bits, 32);
    DagNode *extended = dag_resize(b->dag, attributes & IR_SIGNEXT ? DAG_SEXT : DAG_ZEXT, whole,
                                   build_type(type), elements[0]);
    DagNode **parts = build_nodes(b, whole / 32);
    for (unsigned i = 0; i < whole / 32U; i++)
        parts[i] = dag_word(b->dag, whole, extended, i);
    return parts;
}

/* ---- Returns ---- */

static bool returns_through_memory(const Builder *b, const IrFunction *function)
{
    return !convention_is_entry(function->convention) &&
           build_part_types(b, function->result.type).count > conventions[function->convention].result_vgprs;
}

/* A shader's results go by their type, not by whether they are uniform. */
static bool returns_in_sgpr(CallingConvention convention, const IrType *member)
{
    IrTypeKind kind = ir_type_scalar(member)->kind;
    return convention_is_shader(convention) && kind != IR_TYPE_FLOAT && kind != IR_TYPE_HALF &&
           member->kind != IR_TYPE_BFLOAT;
}

static NodeArray copy_results(Builder *b, const IrValue *result)
{
    CallingConvention convention = b->function->convention;
    PartTypes types = build_part_types(b, result->type);
    DagNode **parts = outgoing_parts(b, result, b->function->result.attributes);

    /* An SGPR holds one value for the whole wave, and no instruction copies a VGPR to it. So each part that
     * returns in one is read from the first active lane. If it is in an SGPR already, that folds away. */
    ARRAY_EACH (i, types)
        if (returns_in_sgpr(convention, types.items[i]) && !planted(b->context, PLANT_RETURN_COPY))
            parts[i] = dag_read_first_lane(
                b->dag, TYPE_I32, parts[i],
                "The convention returns this type in an SGPR, but the value is in a VGPR.");

    NodeArray copies = {0};
    unsigned sgprs = 0, vgprs = 0;
    ARRAY_EACH (i, types) {
        unsigned reg =
            returns_in_sgpr(convention, types.items[i]) ? REG_SGPR0 + sgprs++ : REG_VGPR0 + vgprs++;
        if (sgprs > conventions[convention].result_sgprs || vgprs > conventions[convention].result_vgprs)
            BUILD_REFUSE(b, "a shader can return at most %u SGPRs and %u VGPRs",
                         conventions[convention].result_sgprs, conventions[convention].result_vgprs);
        copy_to_register(b, &copies, reg, parts[i]);
    }
    return copies;
}

void build_return(Builder *b, const IrValue *ret)
{
    Dag *dag = b->dag;
    const IrValue *result = ret->operand_count ? ret->operands[0] : NULL;
    NodeArray copies = {0};
    if (result && b->result_address)
        build_store(b,
                    build_plain_access(dag_from_live_out(dag, b->result_address), SPACE_PRIVATE,
                                       MIN(result->type->align, STACK_ALIGNMENT)),
                    result->type, build_elements(b, result));
    else if (result)
        copies = copy_results(b, result);
    Opcode opcode = !convention_is_entry(b->function->convention) ? M_SI_RETURN
                    : copies.count                                ? M_SI_RETURN_TO_EPILOG
                                                                  : M_s_endpgm;
    dag_add(dag, &(DagNode){.op = DAG_RETURN,
                            .opcode = opcode,
                            .operands = copies.items,
                            .count = (uint16_t)copies.count});
}

/* ---- The places of arguments ---- */

enum { ON_STACK = REG_COUNT, MAX_STACK_ARGUMENTS = 1 << 16 };

/* Hands out places in order: a Register, or ON_STACK plus an offset. */
typedef struct {
    CallingConvention convention;
    uint64_t free_sgprs; /* a bit set */
    unsigned vgprs;
    uint64_t stack;
} Places;

static Places first_places(const Builder *b, const IrFunction *function)
{
    Places places = {function->convention};
    const RegisterRun *runs = conventions[function->convention].argument_sgprs;
    for (size_t i = 0; i < COUNT_OF(conventions->argument_sgprs); i++)
        places.free_sgprs |= bits_low_mask(runs[i].count) << runs[i].first;
    /* Under Mesa, a shader's first two SGPRs point at the driver's buffers. */
    if (b->machine->target->system == SYSTEM_MESA && convention_is_shader(function->convention))
        places.free_sgprs &= ~bits_low_mask(2);
    for (unsigned freed = plan_freed_inputs(b->plan, function); freed; freed &= freed - 1) {
        Input input = (Input)bits_trailing_zeros(freed);
        places.free_sgprs |= bits_low_mask(input_width(input)) << callee_input_register(input);
    }
    return places;
}

static uint32_t next_stack_place(Builder *b, Places *places, uint64_t size, uint32_t align)
{
    uint64_t offset = bits_align(places->stack, MAX(align, 4));
    places->stack = offset + bits_align(size, 4);
    if (convention_is_entry(places->convention))
        BUILD_REFUSE(b, "a shader's arguments must fit in %u SGPRs and %u VGPRs",
                     conventions[places->convention].argument_sgprs[0].count,
                     conventions[places->convention].argument_vgprs);
    if (size > MAX_STACK_ARGUMENTS || places->stack > MAX_STACK_ARGUMENTS)
        BUILD_REFUSE(b, "arguments may take at most %u bytes of the stack", MAX_STACK_ARGUMENTS);
    return ON_STACK + (uint32_t)offset;
}

static uint32_t next_place(Builder *b, Places *places, bool inreg)
{
    const ConventionInfo *info = &conventions[places->convention];
    if (inreg && places->free_sgprs) {
        uint32_t reg = REG_SGPR0 + bits_trailing_zeros(places->free_sgprs);
        places->free_sgprs &= places->free_sgprs - 1;
        return reg;
    }
    if ((!inreg || info->passes_inputs) && places->vgprs < info->argument_vgprs)
        return REG_VGPR0 + places->vgprs++;
    return next_stack_place(b, places, 4, 4);
}

/* amdgpu_gfx has no register for a lone i1. It goes on the stack, as 0 or 1. */
static bool is_stack_bit(const Places *places, const IrType *member)
{
    return places->convention == CONVENTION_GFX && member->kind == IR_TYPE_INTEGER && member->bits == 1;
}

static uint32_t next_argument_place(Builder *b, Places *places, const IrParameter *parameter,
                                    const IrType *member)
{
    return is_stack_bit(places, member) ? next_stack_place(b, places, 4, 4)
                                        : next_place(b, places, parameter->attributes & IR_INREG);
}

static DagNode *stack_address(Dag *dag, LiveOut *base, uint32_t place)
{
    return OP32(ADD, dag_from_live_out(dag, base), WORD(place - ON_STACK));
}

static uint32_t copy_alignment(const IrParameter *parameter)
{
    return parameter->align ? parameter->align : parameter->pointee->align;
}

/* Most conventions put the bytes of a byval argument among the stack arguments. amdgpu_gfx passes a pointer.
 */
static bool is_copy_on_stack(Builder *b, CallingConvention convention, const IrParameter *parameter)
{
    if (!(parameter->attributes & IR_BYVAL))
        return false;
    if (parameter->type->space != SPACE_PRIVATE && parameter->type->space != SPACE_FLAT)
        BUILD_REFUSE(b, "a byval argument lies on the stack, so its pointer must be private or flat");
    return convention != CONVENTION_GFX;
}

static uint32_t next_copy_place(Builder *b, Places *places, const IrParameter *parameter)
{
    return next_stack_place(b, places, parameter->pointee->size, copy_alignment(parameter));
}

static void copy_bytes(Builder *b, Access to, Access from, uint64_t size)
{
    for (uint64_t done = 0; done < size; done += DAG_MAX_ACCESS) {
        uint64_t step = MIN(size - done, DAG_MAX_ACCESS);
        build_store_words(b, to, done, step, build_load_words(b, from, done, step));
    }
}

/* Copies a byval argument into the frame, and gives the pointer that the parameter declares. */
static DagNode *copy_to_frame(Builder *b, const IrParameter *parameter, Access from)
{
    uint32_t align = copy_alignment(parameter);
    DagNode *slot = build_frame_slot(b, parameter->pointee->size, align);
    copy_bytes(b, build_plain_access(slot, SPACE_PRIVATE, MIN(MAX(align, 4), STACK_ALIGNMENT)), from,
               parameter->pointee->size);
    return build_address_cast(b, parameter->type->space, SPACE_PRIVATE, slot);
}

/* ---- Incoming arguments ---- */

/* Each argument of a pixel shader is an input that the hardware can leave out. It needs one interpolation at
 * least. Returns a bit for each that is left out. */
static uint32_t choose_pixel_inputs(Builder *b, Places *places)
{
    enum { SLOTS = 16, PERSPECTIVE = 0xf, INTERPOLATIONS = 0x7f, POSITION_W = 1 << 11 };
    Symbol *symbol = mir_symbol(b->machine);
    uint32_t used = 0, present = 0, slot = 0;
    ARRAY_EACH (i, b->function->parameters) {
        if (!(b->function->parameters.items[i].attributes & IR_INREG) && slot < SLOTS) {
            used |= (uint32_t)(b->values[i].uses > 0) << slot;
            present |= 1U << slot++;
        }
    }
    uint32_t allocated = used | b->function->pixel_inputs;
    if (!(allocated & INTERPOLATIONS) || (!(allocated & PERSPECTIVE) && allocated & POSITION_W)) {
        places->vgprs = 2;
        symbol->pixel_inputs_enabled = 1;
    } else if (!(used & INTERPOLATIONS) || (!(used & PERSPECTIVE) && used & POSITION_W)) {
        symbol->pixel_inputs_enabled = allocated & -allocated;
    }
    symbol->pixel_inputs_enabled |= used;
    symbol->pixel_inputs_allocated = allocated | symbol->pixel_inputs_enabled;
    return present & ~allocated;
}

static DagNode **receive_argument(Builder *b, Places *places, const IrParameter *parameter)
{
    Dag *dag = b->dag;
    if (is_copy_on_stack(b, places->convention, parameter))
        return build_single(b, stack_address(dag, b->frame_base, next_copy_place(b, places, parameter)));
    PartTypes types = build_part_types(b, parameter->type);
    DagNode **parts = build_nodes(b, types.count);
    ARRAY_EACH (i, types) {
        uint32_t place = next_argument_place(b, places, parameter, types.items[i]);
        if (place == REG_STACK_POINTER && b->machine->has_calls)
            BUILD_REFUSE(b, "a shader that makes calls can take at most 32 SGPRs of arguments, because s32 "
                            "is its stack pointer");
        if (place < ON_STACK)
            parts[i] = dag_from_live_out(dag, build_live_in(b, (Register)place));
        else
            parts[i] = build_load_words(
                b, build_plain_access(stack_address(dag, b->frame_base, place), SPACE_PRIVATE, 4), 0, 4)[0];
    }
    return build_from_parts(b, parameter->type, parts);
}

/* `live_outs` has those of the preloaded words that have been read, since small arguments share a word. */
static DagNode **preloaded_argument(Builder *b, const IrType *type, uint32_t offset, LiveOut **live_outs)
{
    Dag *dag = b->dag;
    Register first = kernel_first_preloaded_register(kernel_inputs(mir_symbol(b->machine)->kernel));
    uint32_t count = (uint32_t)bits_align(type->store_size, 4) / 4;
    DagNode **parts = build_nodes(b, count);
    for (uint32_t i = 0, part = offset / 4; i < count; i++, part++) {
        if (!live_outs[part])
            live_outs[part] = build_live_in(b, (Register)(first + part));
        parts[i] = OP32(LSHR, dag_from_live_out(dag, live_outs[part]), WORD(8 * (offset % 4)));
    }
    return build_from_bits(b, type, parts);
}

static DagNode **kernel_argument(Builder *b, const IrParameter *parameter, uint32_t offset,
                                 LiveOut **preloaded)
{
    Dag *dag = b->dag;
    bool is_plain = !(parameter->attributes & IR_BYREF) && !ir_type_is_aggregate(parameter->type);
    if (is_plain &&
        offset + parameter->type->store_size <= 4 * mir_symbol(b->machine)->kernel->preloaded_words)
        return preloaded_argument(b, parameter->type, offset, preloaded);
    DagNode *address = OP(ADD, TYPE_I64, build_kernel_argument_pointer(b), INT(TYPE_I64, offset));
    if (parameter->attributes & IR_BYREF)
        return build_single(b, build_address_cast(b, parameter->type->space, SPACE_CONSTANT, address));
    return build_load(b, build_constant_access(address, 1), parameter->type);
}

/* From the address that the caller gave to the pointer that the function declares. A copy among the stack
 * arguments is private, and aligned only as the stack is. Under amdgpu_gfx llc's callers make no copy and its
 * callees make none either, so both of ours do. */
static void point_at_copy(Builder *b, const IrParameter *parameter)
{
    DagNode **address = b->values[parameter->value->id].elements;
    AddressSpace space = parameter->type->space;
    if (!is_copy_on_stack(b, b->function->convention, parameter))
        *address =
            copy_to_frame(b, parameter, build_plain_access(*address, space, copy_alignment(parameter)));
    else if (copy_alignment(parameter) > STACK_ALIGNMENT)
        *address = copy_to_frame(b, parameter, build_plain_access(*address, SPACE_PRIVATE, STACK_ALIGNMENT));
    else
        *address = build_address_cast(b, space, SPACE_PRIVATE, *address);
    build_export(b, parameter->value);
}

void build_arguments(Builder *b)
{
    const IrFunction *function = b->function;
    const Kernel *kernel = mir_symbol(b->machine)->kernel;
    Places places = first_places(b, function);
    LiveOut *preloaded[MAX_USER_SGPRS] = {0};
    uint32_t absent = function->convention == CONVENTION_PIXEL_SHADER ? choose_pixel_inputs(b, &places) : 0;
    if (returns_through_memory(b, function))
        b->result_address = build_live_in(b, (Register)next_place(b, &places, false));
    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        bool takes_slot = !(parameter->attributes & IR_INREG), is_absent = takes_slot && absent & 1;
        absent >>= takes_slot;
        if (is_absent || (kernel && !b->values[i].uses))
            continue;
        b->values[i].elements =
            kernel ? kernel_argument(b, parameter, kernel->arguments.items[i].offset, preloaded)
                   : receive_argument(b, &places, parameter);
        b->values[i].built_in = 1;
        if (!(parameter->attributes & IR_BYVAL))
            build_export(b, parameter->value);
    }
    b->machine->frame_size = (uint32_t)places.stack;
    ARRAY_EACH (i, function->parameters)
        if (function->parameters.items[i].attributes & IR_BYVAL)
            point_at_copy(b, &function->parameters.items[i]);
}

/* ---- Calls ---- */

typedef struct {
    uint32_t reg;
    DagNode *part;
} Passed;

typedef ARRAY(Passed) PassedArray;

static void pass_part(Builder *b, PassedArray *passed, uint32_t place, DagNode *part)
{
    Dag *dag = b->dag;
    if (place >= ON_STACK) {
        build_store_words(b,
                          build_plain_access(stack_address(dag, b->stack_pointer, place), SPACE_PRIVATE, 4),
                          0, 4, &part);
        return;
    }
    /* A waterfall loop has made the argument uniform, if it was not. */
    if (place < REG_VGPR0)
        part =
            dag_read_first_lane(dag, TYPE_I32, part,
                                "An inreg argument travels in an SGPR, but this uniform value is in a VGPR.");
    ARRAY_PUSH(dag->arena, *passed, (Passed){place, part});
}

static void pass_copy(Builder *b, Places *places, const IrParameter *parameter, const IrValue *pointer)
{
    uint32_t place = next_copy_place(b, places, parameter);
    Access from = build_pointer_access(b, pointer, copy_alignment(parameter));
    Access to = build_plain_access(stack_address(b->dag, b->stack_pointer, place), SPACE_PRIVATE, 4);
    copy_bytes(b, to, from, parameter->pointee->size);
}

static DagNode **argument_parts(Builder *b, const IrParameter *parameter, const IrValue *value)
{
    if (!(parameter->attributes & IR_BYVAL))
        return outgoing_parts(b, value, parameter->attributes);
    DagNode *copy = copy_to_frame(b, parameter, build_pointer_access(b, value, copy_alignment(parameter)));
    return build_to_parts(b, parameter->type, &copy);
}

/* A caller may lack an input, as a shader lacks all. That matters only if the callee is known to read it. */
static void pass_inputs(Builder *b, PassedArray *passed, const IrFunction *callee)
{
    unsigned inputs = plan_inputs(b->plan, callee), read = b->plan->needs[callee->symbol.index].inputs;
    for (Input input = 0; input < INPUT_COUNT; input++) {
        if (!(inputs >> input & 1) || (!b->inputs[input][0] && !(read >> input & 1)))
            continue;
        for (unsigned i = 0; i < input_width(input); i++)
            pass_part(b, passed, callee_input_register(input) + i, build_input_word(b, input, i));
        if (input >= INPUT_ITEM_X) /* the three share a register */
            break;
    }
    DagNode *kernel_id = inputs >> INPUT_LDS_KERNEL_ID & 1 ? build_lds_kernel_id(b) : NULL;
    if (kernel_id)
        pass_part(b, passed, REG_LDS_KERNEL_ID, kernel_id);
}

DagNode **build_call(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    const IrFunction *callee = call->callee;
    Places places = first_places(b, callee);
    PassedArray passed = {0};
    DagNode *result_address = NULL;
    if (returns_through_memory(b, callee)) {
        result_address = build_frame_slot(b, call->type->size, MIN(call->type->align, STACK_ALIGNMENT));
        pass_part(b, &passed, next_place(b, &places, false), result_address);
    }
    ARRAY_EACH (i, callee->parameters) {
        const IrParameter *parameter = &callee->parameters.items[i];
        if (is_copy_on_stack(b, callee->convention, parameter)) {
            pass_copy(b, &places, parameter, call->operands[i]);
            continue;
        }
        DagNode **parts = argument_parts(b, parameter, call->operands[i]);
        PartTypes types = build_part_types(b, parameter->type);
        ARRAY_EACH (k, types)
            pass_part(b, &passed, next_argument_place(b, &places, parameter, types.items[k]),
                      is_stack_bit(&places, types.items[k]) ? OP32(AND, parts[k], WORD(1)) : parts[k]);
    }
    pass_inputs(b, &passed, callee);
    b->machine->outgoing_size = MAX(b->machine->outgoing_size, (uint32_t)places.stack);

    /* The copies come last, so that physical registers are held as briefly as can be. */
    NodeArray operands = {0};
    DagNode *address = build_symbol_address(b, &callee->symbol, callee->symbol.index);
    ARRAY_PUSH(dag->arena, operands, address);
    ARRAY_EACH (i, passed)
        copy_to_register(b, &operands, passed.items[i].reg, passed.items[i].part);
    uint32_t count = result_address ? 0 : build_part_types(b, call->type).count;
    dag_add(dag, &(DagNode){.op = DAG_CALL,
                            .detail = callee->convention,
                            .immediate = count,
                            .operands = operands.items,
                            .count = (uint16_t)operands.count});

    if (result_address)
        return build_load(
            b, build_plain_access(result_address, SPACE_PRIVATE, MIN(call->type->align, STACK_ALIGNMENT)),
            call->type);
    DagNode **parts = build_nodes(b, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] =
            dag_add(dag, &(DagNode){.op = DAG_COPY_FROM_REG, .type = TYPE_I32, .immediate = REG_VGPR0 + i});
    return build_from_parts(b, call->type, parts);
}

/* A function's own side of its calling convention: where its arguments arrive, and how it returns.
 *
 * A calling convention is the agreement between a caller and a callee on where values travel. Each argument
 * is cut into register parts, and each part takes the next free place: an SGPR if the argument is marked
 * inreg, otherwise a VGPR, and when those run out, a word of the stack.
 *
 *     define float @f(i64 %a, i32 inreg %b, float %c)     %a in v0 and v1, %b in s0, %c in v2; result in v0
 *
 * How many registers each convention has is in target/convention.c. The caller's side is in calls.c, and the
 * special arguments of kernels and pixel shaders are in entry_arguments.c. */
#include "isel/build/convention.h"
#include "isel/build/wide.h"

enum {
    MAX_STACK_ARGUMENTS = 1 << 16, /* bytes */
    MESA_DRIVER_SGPRS = 2,         /* under Mesa, a shader's first SGPRs point at the driver's buffers */
};

/* ---- Places ---- */

Places build_first_places(const Builder *b, const IrFunction *function)
{
    Places places = {.convention = function->convention};
    const ConventionInfo *info = &conventions[function->convention];
    for (size_t i = 0; i < COUNT_OF(info->argument_sgprs); i++) {
        RegisterRun run = info->argument_sgprs[i];
        places.free_sgprs |= bits_low_mask(run.count) << run.first;
    }
    if (b->machine->target->system == SYSTEM_MESA && convention_is_shader(function->convention))
        places.free_sgprs &= ~bits_low_mask(MESA_DRIVER_SGPRS);
    /* A function that declines one of the kernel's inputs has that input's SGPRs for arguments. */
    unsigned freed = plan_freed_inputs(b->plan, function);
    for (Input input = 0; freed >> input; input++)
        if (freed >> input & 1)
            places.free_sgprs |= bits_low_mask(input_width(input)) << callee_input_register(input);
    return places;
}

Place build_next_stack_place(Builder *b, Places *places, uint64_t size, uint32_t align)
{
    const ConventionInfo *info = &conventions[places->convention];
    if (convention_is_entry(places->convention))
        BUILD_REFUSE(b, "a shader's arguments must fit in %u SGPRs and %u VGPRs",
                     info->argument_sgprs[0].count, info->argument_vgprs);
    uint64_t offset = bits_align(places->stack_used, MAX(align, 4));
    places->stack_used = offset + bits_align(size, 4);
    if (size > MAX_STACK_ARGUMENTS || places->stack_used > MAX_STACK_ARGUMENTS)
        BUILD_REFUSE(b, "arguments may take at most %u bytes of the stack", MAX_STACK_ARGUMENTS);
    return (Place){.is_on_stack = true, .offset = (uint32_t)offset};
}

Place build_next_place(Builder *b, Places *places, bool inreg)
{
    if (inreg && places->free_sgprs) {
        unsigned lowest = bits_trailing_zeros(places->free_sgprs);
        places->free_sgprs &= ~(UINT64_C(1) << lowest);
        return (Place){.reg = REG_SGPR0 + lowest};
    }
    /* Only the ordinary conventions, which pass a kernel's inputs on, let an inreg part take a VGPR. */
    const ConventionInfo *info = &conventions[places->convention];
    bool may_take_vgpr = !inreg || info->passes_inputs;
    if (may_take_vgpr && places->vgprs_used < info->argument_vgprs)
        return (Place){.reg = REG_VGPR0 + places->vgprs_used++};
    return build_next_stack_place(b, places, 4, 4);
}

/* amdgpu_gfx has no register for a lone i1. */
bool build_is_stack_bit(const Places *places, const IrType *member)
{
    return places->convention == CONVENTION_GFX && member->kind == IR_TYPE_INTEGER && member->bits == 1;
}

Place build_next_argument_place(Builder *b, Places *places, const IrParameter *parameter,
                                const IrType *member)
{
    if (build_is_stack_bit(places, member))
        return build_next_stack_place(b, places, 4, 4);
    return build_next_place(b, places, parameter->attributes & IR_INREG);
}

Access build_stack_access(Dag *dag, LiveOut *base, Place place)
{
    DagNode *start = dag_from_live_out(dag, base);
    return build_plain_access(OP32(ADD, start, WORD(place.offset)), SPACE_PRIVATE, 4);
}

/* ---- Arguments ---- */

static DagNode *receive_part(Builder *b, Place place)
{
    if (place.is_on_stack)
        return build_load_words(b, build_stack_access(b->dag, b->frame_base, place), 0, 4)[0];
    if (place.reg == REG_STACK_POINTER && b->machine->has_calls)
        BUILD_REFUSE(b,
                     "a shader that makes calls can take at most 32 SGPRs of arguments, because s32 is its "
                     "stack pointer");
    return dag_from_live_out(b->dag, build_live_in(b, place.reg));
}

static DagNode **receive_argument(Builder *b, Places *places, const IrParameter *parameter)
{
    if (build_is_copy_on_stack(b, places->convention, parameter)) {
        Place place = build_next_copy_place(b, places, parameter);
        return build_single(b, build_stack_access(b->dag, b->frame_base, place).address);
    }
    PartTypes types = build_part_types(b, parameter->type);
    DagNode **parts = build_nodes(b, types.count);
    ARRAY_EACH (i, types)
        parts[i] = receive_part(b, build_next_argument_place(b, places, parameter, types.items[i]));
    return build_from_parts(b, parameter->type, parts);
}

void build_define_argument(Builder *b, const IrParameter *parameter, DagNode **elements)
{
    ValueState *state = &b->values[parameter->value->id];
    state->elements = elements;
    state->built_in = b->block->id + 1;
    if (!(parameter->attributes & IR_BYVAL)) /* such a pointer may still change; see byval.c */
        build_export(b, parameter->value);
}

static void receive_arguments(Builder *b)
{
    const IrFunction *function = b->function;
    Places places = build_first_places(b, function);
    uint32_t left_out = 0; /* a bit for each input that is still to come */
    if (function->convention == CONVENTION_PIXEL_SHADER)
        left_out = build_choose_pixel_inputs(b, &places);
    if (build_returns_through_memory(b, function))
        b->result_address = build_live_in(b, build_next_place(b, &places, false).reg);

    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        if (left_out && !(parameter->attributes & IR_INREG) &&
            build_skip_pixel_inputs(b, &places, parameter->type, &left_out))
            continue;
        build_define_argument(b, parameter, receive_argument(b, &places, parameter));
    }
    /* The arguments on the stack are the start of the function's frame. */
    b->machine->frame_size = (uint32_t)places.stack_used;
}

void build_arguments(Builder *b)
{
    if (mir_symbol(b->machine)->kernel)
        build_kernel_arguments(b);
    else
        receive_arguments(b);
    build_finish_byval_arguments(b);
}

/* ---- Values on their way out ---- */

/* The bits that fill up an integer's last register are junk, unless the attributes ask for an extension. */
DagNode **build_outgoing_parts(Builder *b, const IrValue *value, uint32_t attributes)
{
    const IrType *type = value->type;
    DagNode **elements = build_elements(b, value);
    bool has_spare_bits = type->kind == IR_TYPE_INTEGER && type->bits % 32 != 0;
    if (!has_spare_bits || !(attributes & (IR_ZEROEXT | IR_SIGNEXT)))
        return build_to_parts(b, type, elements);

    DagOp extension = attributes & IR_SIGNEXT ? DAG_SEXT : DAG_ZEXT;
    if (type->is_wide)
        return words_fill(b->dag, extension, (Words){elements, type->scalar_count, type->bits}).at;
    DagType whole = (DagType)bits_align(type->bits, 32);
    DagNode *extended = dag_resize(b->dag, extension, whole, build_type(type), elements[0]);
    DagNode **parts = build_nodes(b, dag_word_count(whole));
    for (unsigned i = 0; i < dag_word_count(whole); i++)
        parts[i] = dag_word(b->dag, whole, extended, i);
    return parts;
}

void build_copy_to_register(Builder *b, NodeArray *copies, Register reg, DagNode *part)
{
    DagNode *copy = dag_add(b->dag, &(DagNode){.op = DAG_COPY_TO_REG, .immediate = reg, DAG_OPERANDS(part)});
    ARRAY_PUSH(b->dag->arena, *copies, copy);
}

/* ---- Returns ---- */

bool build_returns_through_memory(const Builder *b, const IrFunction *function)
{
    if (convention_is_entry(function->convention))
        return false;
    return build_part_types(b, function->result.type).count > conventions[function->convention].result_vgprs;
}

Access build_result_access(DagNode *address, const IrType *type)
{
    return build_plain_access(address, SPACE_PRIVATE, MIN(type->align, STACK_ALIGNMENT));
}

/* A shader's results go by their type, not by whether they are uniform: floats and halves in VGPRs, and the
 * rest in SGPRs. Other functions return everything in VGPRs. */
static bool returns_in_sgpr(CallingConvention convention, const IrType *member)
{
    IrTypeKind kind = ir_type_scalar(member)->kind;
    bool is_vgpr_type = kind == IR_TYPE_FLOAT || kind == IR_TYPE_HALF || member->kind == IR_TYPE_BFLOAT;
    return convention_is_shader(convention) && !is_vgpr_type;
}

static NodeArray copy_results(Builder *b, const IrValue *result)
{
    CallingConvention convention = b->function->convention;
    PartTypes types = build_part_types(b, result->type);
    DagNode **parts = build_outgoing_parts(b, result, b->function->result.attributes);

    /* An SGPR holds one value for the whole wave, and no instruction copies a VGPR to it. So each part that
     * returns in one is read from the first active lane. If it is in an SGPR already, that folds away. */
    ARRAY_EACH (i, types)
        if (returns_in_sgpr(convention, types.items[i]) && !planted(b->context, PLANT_RETURN_COPY))
            parts[i] = dag_read_first_lane(
                b->dag, TYPE_I32, parts[i],
                "The convention returns this type in an SGPR, but the value is in a VGPR.");

    const ConventionInfo *info = &conventions[convention];
    NodeArray copies = {0};
    unsigned sgprs = 0;
    unsigned vgprs = 0;
    ARRAY_EACH (i, types) {
        if (returns_in_sgpr(convention, types.items[i]))
            build_copy_to_register(b, &copies, REG_SGPR0 + sgprs++, parts[i]);
        else
            build_copy_to_register(b, &copies, REG_VGPR0 + vgprs++, parts[i]);
        if (sgprs > info->result_sgprs || vgprs > info->result_vgprs)
            BUILD_REFUSE(b, "a shader can return at most %u SGPRs and %u VGPRs", info->result_sgprs,
                         info->result_vgprs);
    }
    return copies;
}

static void store_result(Builder *b, const IrValue *result)
{
    DagNode **elements = build_elements(b, result);
    DagNode *address = dag_from_live_out(b->dag, b->result_address);
    build_store(b, build_result_access(address, result->type), result->type, elements);
}

static Opcode return_opcode(CallingConvention convention, bool has_results)
{
    if (!convention_is_entry(convention))
        return M_SI_RETURN; /* a jump back to the caller */
    if (has_results)
        return M_SI_RETURN_TO_EPILOG; /* the shader runs on into code that the driver appends */
    return M_s_endpgm;                /* the wave ends */
}

void build_return(Builder *b, const IrValue *ret)
{
    NodeArray copies = {0};
    if (b->result_address)
        store_result(b, ret->operands[0]);
    else if (ret->operand_count > 0)
        copies = copy_results(b, ret->operands[0]);
    /* The copies are the node's operands, so that their registers count as read. */
    dag_add(b->dag, &(DagNode){.op = DAG_RETURN,
                               .opcode = return_opcode(b->function->convention, copies.count > 0),
                               .operands = copies.items,
                               .count = (uint16_t)copies.count});
}

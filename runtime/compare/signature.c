/* Cuts values into parts of one register each, and assigns each part a register or a place on the stack. */
#include "runtime/compare/signature.h"

enum { PIXEL_SLOTS = 16, SHADER_SGPRS = 44, SHADER_VGPRS = 136 };

/* ---- Parts ---- */

/* In address space 7 a pointer's leaves are its offset and its descriptor, but it is passed as a struct of
 * the descriptors and then the offsets. */
static void cut_fat_pointers(Arena *arena, const IrType *type, uint32_t first_leaf, Parts *parts)
{
    enum { LEAVES = 5 };
    for (uint32_t leaf = 0; leaf < type->scalar_count; leaf++)
        if (leaf % LEAVES)
            ARRAY_PUSH(arena, *parts, (Part){first_leaf + leaf, 0, 32, .starts_member = leaf == 1});
    for (uint32_t leaf = 0; leaf < type->scalar_count; leaf += LEAVES)
        ARRAY_PUSH(arena, *parts, (Part){first_leaf + leaf, 0, 32, .starts_member = leaf == 0});
}

/* Recursion follows the nesting of types, which the front end limits. */
static void cut(Arena *arena, const IrType *type, uint32_t first_leaf, Parts *parts)
{
    if (ir_type_is_aggregate(type)) {
        for (uint32_t i = 0; i < type->count && type->scalar_count; i++) {
            cut(arena, ir_type_member(type, i), first_leaf, parts);
            first_leaf += (uint32_t)ir_type_member(type, i)->scalar_count;
        }
        return;
    }
    const IrType *element = ir_type_scalar(type);
    if (element->space == SPACE_BUFFER_FAT) {
        cut_fat_pointers(arena, type, first_leaf, parts);
        return;
    }
    bool in_vgpr =
        element->kind == IR_TYPE_FLOAT || element->kind == IR_TYPE_HALF || type->kind == IR_TYPE_BFLOAT;
    for (uint32_t leaf = 0; leaf < type->scalar_count; leaf++) {
        bool is_pair = element->bits == 16 && leaf + 1 < type->scalar_count;
        unsigned bits = leaf_type(type, leaf)->bits;
        for (unsigned shift = 0; shift < bits; shift += 32)
            ARRAY_PUSH(arena, *parts,
                       (Part){first_leaf + leaf, (uint8_t)shift, is_pair ? 32 : MIN(32, bits - shift),
                              is_pair, leaf + shift == 0, in_vgpr, type == element && type->bits == 1});
        leaf += is_pair;
    }
}

Parts parts_of(Arena *arena, const IrType *type)
{
    Parts parts = {0};
    cut(arena, type, 0, &parts);
    return parts;
}

uint32_t part_word(const Part *part, const Scalar *leaves, uint32_t attributes, uint64_t junk)
{
    uint64_t bits = (uint32_t)(leaves[part->leaf].bits >> part->shift);
    if (part->is_pair)
        bits |= (uint64_t)leaves[part->leaf + 1].bits << 16;
    if (attributes & IR_SIGNEXT)
        return (uint32_t)bits_sign_extend(bits, part->width);
    return (uint32_t)(attributes & IR_ZEROEXT ? bits : bits | junk << part->width);
}

bool part_take(const Part *part, uint32_t word, uint32_t attributes, Scalar *leaves)
{
    if (part->is_pair)
        leaves[part->leaf + 1].bits = word >> 16;
    leaves[part->leaf].bits |= (Uint128)(word & bits_low_mask(part->is_pair ? 16 : part->width))
                               << part->shift;
    return !(attributes & (IR_ZEROEXT | IR_SIGNEXT)) || word == part_word(part, leaves, attributes, 0);
}

/* ---- Assignments ---- */

static bool calls_intrinsic(const IrFunction *function, IrIntrinsic intrinsic)
{
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (value->op == IR_INTRINSIC && value->intrinsic == intrinsic)
                return true;
    return false;
}

/* s4 to s15 hold the kernel's inputs, except those that the function declines and does not read. */
static bool holds_input(const IrFunction *function, uint32_t sgpr)
{
    static const struct {
        uint32_t end, declined;
        IrIntrinsic reader;
    } inputs[] = {
        {6, IR_NO_DISPATCH_PTR, IR_amdgcn_dispatch_ptr},
        {8, IR_NO_QUEUE_PTR, IR_amdgcn_queue_ptr},
        {10, IR_NO_IMPLICITARG_PTR, IR_amdgcn_implicitarg_ptr},
        {12, IR_NO_DISPATCH_ID, IR_amdgcn_dispatch_id},
        {13, IR_NO_WORKGROUP_ID_X | IR_NO_CLUSTER_ID_X, IR_amdgcn_workgroup_id_x},
        {14, IR_NO_WORKGROUP_ID_Y | IR_NO_CLUSTER_ID_Y, IR_amdgcn_workgroup_id_y},
        {15, IR_NO_WORKGROUP_ID_Z | IR_NO_CLUSTER_ID_Z, IR_amdgcn_workgroup_id_z},
        {16, IR_NO_LDS_KERNEL_ID, IR_INTRINSIC_COUNT},
    };
    for (size_t i = 0; sgpr >= 4 && i < COUNT_OF(inputs); i++)
        if (sgpr < inputs[i].end)
            return inputs[i].declined & ~function->declined_inputs ||
                   calls_intrinsic(function, inputs[i].reader);
    return false;
}

static Assignment next_assignment(Signature *s, bool inreg, bool is_bit)
{
    CallingConvention convention = s->function->convention;
    if (convention_is_shader(convention))
        return inreg ? (Assignment){PASSED_IN_SGPR, s->next_sgpr++}
                     : (Assignment){PASSED_IN_VGPR, s->next_vgpr++};
    if (convention == CONVENTION_GFX)
        s->next_sgpr = MAX(s->next_sgpr, 4);
    while (convention != CONVENTION_GFX && inreg && holds_input(s->function, s->next_sgpr))
        s->next_sgpr++;
    bool takes_register = !(is_bit && convention == CONVENTION_GFX);
    if (takes_register && inreg && s->next_sgpr < 30)
        return (Assignment){PASSED_IN_SGPR, s->next_sgpr++};
    if (takes_register && (convention == CONVENTION_GFX ? !inreg && s->next_vgpr < 32 : s->next_vgpr < 31))
        return (Assignment){PASSED_IN_VGPR, s->next_vgpr++};
    s->stack_size += 4;
    return (Assignment){PASSED_ON_STACK, s->stack_size - 4};
}

static void place_parameter(Signature *s, uint32_t index)
{
    const IrParameter *parameter = &s->function->parameters.items[index];
    bool inreg = parameter->attributes & IR_INREG, present = true;
    if (signature_copies_to_stack(s->function, parameter)) {
        uint32_t offset = (uint32_t)bits_align(
            s->stack_size, MAX(parameter->align ? parameter->align : parameter->pointee->align, 4));
        ARRAY_PUSH(s->arena, s->arguments, (Assignment){PASSED_ON_STACK, offset, index});
        s->stack_size = (uint32_t)bits_align(offset + MAX(parameter->pointee->size, 4), 4);
        return;
    }
    Parts parts = parts_of(s->arena, parameter->type);
    ARRAY_EACH (i, parts) {
        if (s->function->convention == CONVENTION_PIXEL_SHADER && !inreg && parts.items[i].starts_member)
            present = s->pixel_slot >= PIXEL_SLOTS || s->pixel_slots_present >> s->pixel_slot & 1,
            s->pixel_slot++;
        if (!present)
            continue;
        Assignment assignment = next_assignment(s, inreg, parts.items[i].is_bit);
        ARRAY_PUSH(s->arena, s->arguments,
                   (Assignment){assignment.kind, assignment.number, index, parts.items[i]});
    }
}

/* Whether anything that must run depends on the value. */
static bool is_live(Arena *arena, const IrFunction *function, const IrValue *wanted)
{
    bool *seen = ARENA_ARRAY(arena, bool, function->value_count);
    ARRAY(const IrValue *) work = {0};
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (!value->next || ir_has_effects(value))
                ARRAY_PUSH(arena, work, value);
    while (work.count) {
        const IrValue *value = ARRAY_POP(work);
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const IrValue *operand = value->operands[i];
            if (!ir_is_constant(operand) && !seen[operand->id]) {
                seen[operand->id] = true;
                ARRAY_PUSH(arena, work, operand);
            }
        }
    }
    return seen[wanted->id];
}

/* A pixel shader gets only the inputs that its object asks for. If it wants no interpolated one, it must
 * still ask for the first, which takes two registers and is not its first argument. */
static void find_pixel_inputs(const Subject *subject, Signature *s)
{
    const IrFunction *function = s->function;
    const ObjectFile *object = subject->object_file;
    const ObjectSymbol *symbol = object_find_symbol(object, function->symbol.name);
    ShaderSettings settings = {0};
    bool stated = symbol && object_find_shader(object, symbol, &settings) && settings.pixel_inputs_allocated;
    uint32_t wanted = function->pixel_inputs, slot = 0;
    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        if (parameter->attributes & IR_INREG || slot >= (stated ? 1 : PIXEL_SLOTS))
            continue;
        uint32_t live = is_live(s->arena, function, parameter->value);
        Parts parts = parts_of(s->arena, parameter->type);
        ARRAY_EACH (j, parts)
            if (parts.items[j].starts_member && slot < PIXEL_SLOTS)
                wanted |= live << slot++;
    }
    if (stated)
        wanted = settings.pixel_inputs_allocated & (wanted | ~1U);
    bool forced = !(wanted & 0x7f) || (!(wanted & 0xf) && wanted >> 11 & 1);
    s->pixel_slots_present = stated && !forced ? settings.pixel_inputs_allocated : wanted;
    s->next_vgpr = forced ? 2 : 0;
}

Signature signature_of(const Subject *subject, Arena *arena, const IrFunction *function)
{
    Signature s = {function, arena, .result = parts_of(arena, function->result.type)};
    if (function->convention == CONVENTION_PIXEL_SHADER)
        find_pixel_inputs(subject, &s);
    if (convention_is_shader(function->convention) && subject->target.system == SYSTEM_MESA)
        s.next_sgpr = 2; /* past the implicit buffer pointer */
    s.result_in_memory = !convention_is_shader(function->convention) &&
                         s.result.count > (function->convention == CONVENTION_GFX ? SHADER_VGPRS : 32);
    s.next_vgpr += s.result_in_memory;
    ARRAY_EACH (i, function->parameters)
        place_parameter(&s, i);
    return s;
}

bool signature_fits(const Signature *s)
{
    uint32_t result_vgprs = 0;
    ARRAY_EACH (i, s->result)
        result_vgprs += s->result.items[i].returns_in_vgpr;
    if (s->stack_size > SCRATCH_LIMIT / 8)
        return false;
    return !convention_is_shader(s->function->convention) ||
           (MAX(s->next_sgpr, s->result.count - result_vgprs) <= SHADER_SGPRS &&
            MAX(s->next_vgpr, result_vgprs) <= SHADER_VGPRS);
}

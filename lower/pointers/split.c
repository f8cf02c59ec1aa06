/* Lowering buffer fat pointers (ir/fat_pointer.h), by scalar replacement: each becomes a descriptor and an
 * offset that go their own ways, so the descriptor stays uniform however the offset diverges.
 *
 *     %p = addrspacecast ptr addrspace(8) %d to ptr addrspace(7)
 *     %q = getelementptr i32, ptr addrspace(7) %p, i32 %i     =>    %offset = mul i32 %i, 4
 *     %v = load i32, ptr addrspace(7) %q                            %v = raw.ptr.buffer.load(%d, %offset, 0,
 * 0)
 *
 * The parts are joined again for any other user, such as a call, a comparison or a vector.
 *
 * Needs:  only atomics that the hardware has, and only short transfers.
 * Leaves: fat pointers only where a wide integer could stand. */
#include "ir/prepare/prepare.h"
#include "lower/fat_pointers.h"
#include "lower/pointers/splitter.h"

/* ---- Instructions ---- */

static void replace_pointer(Splitter *s, IrValue *pointer, Parts parts)
{
    if (pointer->id < s->value_count)
        s->parts[pointer->id] = parts;
    ir_replace(pointer, split_join(s, pointer->type, parts));
}

static void replace_vector(Splitter *s, IrValue *value)
{
    const IrType *type = value->type;
    IrValue *vector = ir_poison(s->function->arena, type);
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue *element = split_join(s, type->element, split_compute(s, value, i));
        vector = ADD(INSERTELEMENT, type, vector, element, WORD(i));
    }
    ir_replace(value, vector);
}

static bool has_fat_operand(const IrValue *value, uint32_t index)
{
    return ir_type_is_fat(value->operands[index]->type);
}

static void split_instruction(Splitter *s, IrValue *value)
{
    if (split_can_compute(value) && value->type->kind == IR_TYPE_VECTOR) {
        replace_vector(s, value);
    } else if (split_can_compute(value)) {
        replace_pointer(s, value, split_compute(s, value, 0));
    } else if (ir_is_access(value->op) && ir_type_is_fat(ir_address_of(value)->type)) {
        ir_replace(value, split_access(s, value));
    } else if (ir_is_memory_intrinsic(value) && (has_fat_operand(value, 0) || has_fat_operand(value, 1))) {
        split_transfer(s, value);
        ir_remove(value);
    } else if (value->op == IR_INTRINSIC && value->intrinsic == IR_amdgcn_load_to_lds &&
               has_fat_operand(value, 0)) {
        split_load_to_lds(s, value);
        ir_remove(value);
    } else if (value->op == IR_ADDRSPACECAST && has_fat_operand(value, 0)) {
        ir_replace(value, split_flat_address(s, value));
    }
}

/* ---- Constants. The recursion follows their nesting, which the front end limits. ---- */

static bool needs_instructions(const IrValue *constant)
{
    for (uint32_t i = 0; i < constant->operand_count; i++)
        if (needs_instructions(constant->operands[i]))
            return true;
    return split_can_compute(constant);
}

static IrValue *unfold(Splitter *s, IrValue *operand);

static IrValue *unfold_aggregate(Splitter *s, const IrValue *constant)
{
    const IrType *type = constant->type;
    IrValue *whole = ir_poison(s->function->arena, type);
    for (uint32_t i = 0; i < constant->operand_count; i++) {
        IrValue *member = unfold(s, constant->operands[i]);
        if (type->kind == IR_TYPE_VECTOR)
            whole = ADD(INSERTELEMENT, type, whole, member, WORD(i));
        else
            whole = ir_with_index(s->function, ADD(INSERTVALUE, type, whole, member), i);
    }
    return whole;
}

/* A constant that computes a fat pointer becomes instructions. Any other operand stays. */
static IrValue *unfold(Splitter *s, IrValue *operand)
{
    if (!ir_is_constant(operand) || !needs_instructions(operand))
        return operand;
    if (operand->op == IR_AGGREGATE)
        return unfold_aggregate(s, operand);
    IrValue *copy = ir_new_instruction(s->function, operand->op, operand->type, s->before->location,
                                       operand->operand_count, NULL);
    copy->flags = operand->flags;
    copy->memory.type = operand->memory.type;
    for (uint32_t i = 0; i < copy->operand_count; i++)
        copy->operands[i] = unfold(s, operand->operands[i]);
    ir_insert(s->before->block, s->before, copy);
    split_instruction(s, copy);
    return ir_resolve(copy);
}

/* ---- Phis. Their operands come last, since one may be defined further on. ---- */

static bool is_split(const IrValue *phi)
{
    return phi->type->kind == IR_TYPE_POINTER && ir_type_is_fat(phi->type);
}

static IrValue *copy_phi(Splitter *s, IrValue *phi, const IrType *type)
{
    IrValue *copy = ir_copy_instruction(s->function, phi);
    copy->type = type;
    return ir_insert(phi->block, phi, copy);
}

static void split_phi(Splitter *s, IrValue *phi)
{
    Parts parts = {0};
    if (s->sources[phi->id]) {
        parts = split_parts(s, s->sources[phi->id]);
    } else {
        parts.descriptor = copy_phi(s, phi, s->descriptor_type);
        if (phi->type->space == SPACE_BUFFER_STRIDED)
            parts.index = copy_phi(s, phi, s->module->i32);
    }
    parts.offset = copy_phi(s, phi, s->module->i32);
    replace_pointer(s, phi, parts);
}

/* A phi that has been split is in no block any more, but still has its entries. */
static void fill_entry(Splitter *s, IrValue *phi, uint32_t entry)
{
    s->before = phi->blocks[entry]->last;
    phi->operands[entry] = unfold(s, phi->operands[entry]);
    if (!is_split(phi))
        return;
    Parts incoming = split_parts(s, phi->operands[entry]);
    Parts own = s->parts[phi->id];
    own.offset->operands[entry] = incoming.offset;
    if (s->sources[phi->id])
        return;
    own.descriptor->operands[entry] = incoming.descriptor;
    if (own.index)
        own.index->operands[entry] = incoming.index;
}

/* ---- The function ---- */

/* Adds the block's phis to the list. */
static void split_block(Splitter *s, IrBlock *block, IrValueArray *phis)
{
    uint32_t first_phi = phis->count;
    IrValue *value = block->first;
    for (; value->op == IR_PHI; value = value->next)
        ARRAY_PUSH(&s->c->scratch, *phis, value);
    s->before = value;
    for (uint32_t i = first_phi; i < phis->count; i++)
        if (is_split(phis->items[i]))
            split_phi(s, phis->items[i]);

    for (; value; value = value->next) {
        if (value->id >= s->value_count)
            continue;
        s->before = value;
        for (uint32_t i = 0; i < value->operand_count; i++)
            value->operands[i] = unfold(s, value->operands[i]);
        split_instruction(s, value);
    }
}

void lower_fat_pointers(Context *c, ModulePlan *plan, IrFunction *function)
{
    IrModule *module = function->module;
    if (!module->has_fat_pointers)
        return;
    Splitter s = {c,
                  &plan->machine->target,
                  function,
                  module,
                  ir_type_pointer(module, SPACE_BUFFER),
                  function->value_count};
    s.parts = ARENA_ARRAY(&c->scratch, Parts, s.value_count);
    s.sources = split_find_sources(c, function);

    /* In this order a value comes after all that it uses, unless it is a phi. */
    IrDominators tree = ir_find_dominators(&c->scratch, function);
    IrValueArray phis = {0};
    for (uint32_t i = 0; i < tree.count; i++)
        split_block(&s, function->blocks.items[tree.order[i]], &phis);
    ARRAY_EACH (i, phis)
        for (uint32_t entry = 0; entry < phis.items[i]->operand_count; entry++)
            fill_entry(&s, phis.items[i], entry);
    if (function->value_count == s.value_count)
        return;

    /* Most of the joined pointers have no user, and a phi may have only one descriptor to choose. */
    ir_resolve_function(function);
    ir_prune_blocks(c, function);
    ir_drop_dead_code(&(Preparation){.context = c, .function = function});
}

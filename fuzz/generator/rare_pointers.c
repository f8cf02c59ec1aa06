/* Buffer fat pointers and 32-bit constant pointers. */
#include "fuzz/generator/rare_pointers.h"

#include "ir/fat_pointer.h"
#include "runtime/interpreter/buffer_descriptor.h"

/* The descriptor is divergent if it starts at the window. If it starts at the array of all the windows, the
 * offset is. A small size puts the end of the window out of range. */
void open_fat_window(Generator *g, IrValue *window)
{
    if (!has(g, WITH_FAT_POINTERS) || window->type->space != SPACE_GLOBAL)
        return;
    bool is_in_array = window->op == IR_GETELEMENTPTR && window->operands[0] == g->body->data;
    bool starts_at_array = is_in_array && (!has(g, WITH_WATERFALLS) || chance(g, 60));
    uint32_t size = starts_at_array ? 1 << 20 : ONE_OF(g, uint32_t, 1 << 20, 1 << 20, 1 << 20, 32, 0);
    Uint128 encoded = buffer_view_encode(0, 0, size, target_has(g->target, FEATURE_GCN_DESCRIPTORS));
    const IrType *type = ir_type_pointer(g->module, chance(g, 80) ? SPACE_BUFFER_FAT : SPACE_BUFFER_STRIDED);
    const IrType *made = chance(g, 50) ? type : ir_type_pointer(g->module, SPACE_BUFFER);

    IrValue *operands[] = {starts_at_array ? g->body->data : window, splat(g, g->module->i16, 0),
                           splat(g, g->module->i64, size), int32(g, (uint32_t)(encoded >> 96))};
    IrValue *pointer = emit_intrinsic(g, IR_amdgcn_make_buffer_rsrc, made, COUNT_OF(operands), operands);
    if (made != type)
        pointer = emit(g, IR_ADDRSPACECAST, type, OPERANDS(pointer));
    if (starts_at_array)
        pointer = emit_element(g, window_type(g), pointer, g->body->global_item);
    offer(g, pointer);
}

void open_constant_32_window(Generator *g)
{
    if (!has(g, WITH_CONSTANT_32))
        return;
    IrValue *address = build_with(g, "(either (and i32 #0xfff0) (or (and i32 #48) #0x10000))", 0, NULL);
    IrValue *window = emit(g, IR_INTTOPTR, ir_type_pointer(g->module, SPACE_CONSTANT_32), OPERANDS(address));
    open_window(g, with_traits(g, window, READ_ONLY));
}

static bool is_fat_pointer(const IrType *type, const void *unused)
{
    (void)unused;
    return type->kind == IR_TYPE_POINTER && ir_type_is_fat(type);
}

static IrValue *through_vector(Generator *g, IrValue *first, IrValue *second)
{
    const IrType *type = ir_type_vector(g->module, first->type, 2);
    IrValue *pair = ir_poison(g->arena, type);
    pair = emit(g, IR_INSERTELEMENT, type, OPERANDS(pair, first, int32(g, 0)));
    pair = emit(g, IR_INSERTELEMENT, type, OPERANDS(pair, second, int32(g, 1)));
    pair = emit_element(g, g->module->i32, pair, int32(g, 2));
    IrValue *index = build_with(g, "(either i32#<2 (and i32 #1))", 0, NULL);
    IrValue *chosen = emit(g, IR_EXTRACTELEMENT, first->type, OPERANDS(pair, index));
    return emit_element(g, g->module->i64, chosen, int32(g, UINT32_MAX));
}

static IrValue *through_memory(Generator *g, IrValue *pointer)
{
    IrValue *slot = emit_alloca(g, pointer->type, 4);
    emit_store(g, pointer, slot, 4)->flags = chance(g, 50) ? IR_VOLATILE : 0;
    return with_traits(g, emit_load(g, pointer->type, slot, 4), traits_of(g, pointer));
}

/* Offers a window again after a trip through something that hides its parts. */
void add_fat_pointer_step(Generator *g)
{
    g->forbidden |= LOOSE;
    IrValue *window = find(g, is_fat_pointer, NULL);
    if (!window)
        return;
    if (has(g, WITH_PRIVATE) && chance(g, 40)) {
        offer(g, through_memory(g, window));
    } else if (chance(g, 30)) {
        offer(g, emit(g, IR_PTRTOINT, g->module->i32, OPERANDS(window)));
    } else {
        IrValue *other = find_window(g, window->type, 0);
        offer(g, with_traits(g, through_vector(g, window, other ? other : window), MAY_CHANGE));
    }
}

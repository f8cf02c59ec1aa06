/* Statements about where things lie: subscripts and fields, local variables, and accesses side by side. */
#include "fuzz/generator/generator.h"

/* ---- Addresses ---- */

IrValue *any_subscript(Generator *g)
{
    return BUILD(g,
                 "(either sum nsw (sext:i64 (either sum nsw)) (zext:i64 (either sum nuw)) "
                 "(add (sext|zext:i64 (either sum nsw nuw)) (either #<99 #-5)) (trunc:i16 sum))",
                 pick_variable(g, g->module->i32));
}

/* The address is shown as a number, so it may lead anywhere. */
void add_address(Generator *g)
{
    g->forbidden |= LOOSE;
    const IrType *i32 = g->module->i32, *type = any_type(g);
    bool is_short = chance(g, 15);
    IrValue *operands[6] = {is_short ? BUILD(g, "(inttoptr:p3 x)", pick(g, i32))
                            : g->body->table && chance(g, 70)
                                ? g->body->table
                                : BUILD(g, "(inttoptr:p1 x)", pick(g, g->module->i64))};
    operands[1] =
        chance(g, 85) ? any_subscript(g) : pick(g, shaped(g, g->module->i64, ANY_ITEM(g, g->lengths)));
    uint32_t count = 2, length = length_of(operands[1]->type);
    for (const IrType *within = type; ir_type_is_aggregate(within) && count < COUNT_OF(operands); count++) {
        uint32_t member = below(g, within->count);
        operands[count] =
            within->kind == IR_TYPE_STRUCT || chance(g, 30) ? int32(g, member) : any_subscript(g);
        within = ir_type_member(within, member);
    }
    IrValue *address = emit(g, IR_GETELEMENTPTR, shaped(g, operands[0]->type, length), count, operands);
    address->memory.type = type;
    if (!length && chance(g, 40)) {
        IrValue *index = chance(g, 50) ? any_subscript(g) : int32(g, below(g, 99));
        address = emit_element(g, any_scalar_type(g), address, index);
        address->flags = 0;
    }
    offer(g, emit(g, IR_PTRTOINT, shaped(g, is_short ? i32 : g->module->i64, length), OPERANDS(address)));
}

/* ---- Local variables ---- */

void declare_variables(Generator *g)
{
    for (unsigned count = has(g, WITH_LOCALS) ? 1 + below(g, 4) : 0; count > 0; count--) {
        const IrType *type = any_type(g);
        IrValue *variable = emit_alloca(g, type, type->align);
        emit_store(g, pick(g, type), variable, type->align);
        ARRAY_PUSH(g->arena, g->body->variables, variable);
    }
}

void add_variable_access(Generator *g)
{
    IrValue *place = ANY_ITEM(g, g->body->variables);
    const IrType *type = place->memory.type;
    uint32_t align = type->align;
    while (ir_type_is_aggregate(type) && chance(g, 70)) {
        uint32_t member = below(g, type->count);
        place = emit(g, IR_GETELEMENTPTR, place->type, OPERANDS(place, int32(g, 0), int32(g, member)));
        place->memory.type = type;
        align = UINT32_C(1) << bits_trailing_zeros(align | ir_type_member_offset(type, member));
        type = ir_type_member(type, member);
    }
    if (has(g, WITH_FLAT) && chance(g, 50))
        place = BUILD(g, "(addrspacecast:p0 x)", place);
    if (chance(g, 50))
        emit_store(g, pick_without(g, type, LOOSE), place, align);
    else
        offer(g, with_traits(g, emit_load(g, type, place, align), OPEN_NAN));
}

/* ---- Neighbours ---- */

/* Loads and stores at constant distances, of which those that are alike invite merging. */
static void access_neighbours(Generator *g, IrValue *base, const IrType *type, uint32_t stride,
                              uint32_t count, unsigned store_percent)
{
    uint32_t first = below(g, count), step = ONE_OF(g, uint32_t, 1, 1, count - 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t offset = (first + i * step) % count * stride;
        uint32_t align = UINT32_C(1) << bits_trailing_zeros(offset | MIN(stride, WINDOW_ALIGNMENT));
        IrValue *place = emit_offset(g, base, int32(g, offset));
        if (chance(g, store_percent))
            emit_store(g, pick_without(g, type, LOOSE | OPEN_NAN), place, MIN(align, type->align));
        else
            offer(g, emit_load(g, type, place, MIN(align, type->align)));
    }
}

void add_run(Generator *g)
{
    IrValue *window = find_window(g, NULL, 0);
    const IrType *type = any_scalar_type(g);
    if (!window || type->bits % 8 || type->size > WINDOW_SIZE / 2)
        return;
    uint32_t stride = (uint32_t)type->size << chance(g, 25), count = 2 + below(g, 4);
    unsigned store_percent = traits_of(g, window) & READ_ONLY ? 0 : ONE_OF(g, unsigned, 0, 30, 100);
    access_neighbours(g, window, type, stride, MIN(count, WINDOW_SIZE / stride), store_percent);
}

/* An array with a row for each access and a column for each work-item. */
void add_lds_columns(Generator *g)
{
    enum { MOST_VARIABLES = 7, ROWS = 3 };
    if (g->body->function->convention != CONVENTION_KERNEL || g->module->globals.count >= MOST_VARIABLES)
        return;
    const IrType *type = has(g, WITH_LONG) && chance(g, 50) ? g->module->i64 : g->module->i32;
    const IrType *row = ir_type_array(g->module, type, ONE_OF(g, uint32_t, MAX_ITEMS, 128, 256, 257));
    IrValue *address = add_global(g, SPACE_LDS, ir_type_array(g->module, row, ROWS))->address;
    IrValue *column = emit_element(g, type, address, g->body->item);
    access_neighbours(g, column, type, (uint32_t)row->size, ROWS, 100);
    access_neighbours(g, column, type, (uint32_t)row->size, 2 + below(g, 2), 20);
}

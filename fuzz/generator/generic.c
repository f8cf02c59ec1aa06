/* Statements for the expanded intrinsics whose types or immediates no recipe can state. */
#include "fuzz/generator/generic.h"

#include "ir/expanded.h"

/* ---- Masked accesses ---- */

static IrValue *any_mask(Generator *g, uint32_t length)
{
    const IrType *type = shaped(g, g->module->i1, length);
    if (chance(g, 10))
        return splat(g, type, 1);
    if (chance(g, 70))
        return pick_without(g, type, LOOSE);
    const IrType *index = chance(g, 50) ? g->module->i32 : g->module->i64;
    IrValue *base = pick_without(g, index, LOOSE);
    IrValue *end = BUILD(g, "(add x (and y #7))", base, pick_without(g, index, LOOSE));
    return emit_intrinsic(g, IR_get_active_lane_mask, type, OPERANDS(base, end));
}

/* A window has few places, so these often meet. */
static IrValue *any_pointers(Generator *g, IrValue *window, const IrType *vector)
{
    IrValue *indices = pick_without(g, shaped(g, g->module->i32, vector->count), LOOSE);
    uint32_t places = 1U << (bits_length(WINDOW_SIZE / vector->element->size) - 1);
    indices = BUILD(g, "(and x y)", indices, splat(g, indices->type, places - 1));
    IrValue *pointers =
        emit(g, IR_GETELEMENTPTR, shaped(g, window->type, vector->count), OPERANDS(window, indices));
    pointers->memory.type = vector->element;
    return pointers;
}

static IrValue *emit_masked(Generator *g, bool stores, IrValue *window, const IrType *type)
{
    static const IrIntrinsic forms[][2] = {{IR_masked_load, IR_masked_store},
                                           {IR_masked_gather, IR_masked_scatter},
                                           {IR_masked_expandload, IR_masked_compressstore}};
    bool is_flat = window->type->space == SPACE_FLAT; /* LLVM 22 has the last pair for no other space */
    const IrIntrinsic *form = forms[below(g, is_flat ? 3 : 2)];
    bool is_scattered = form[0] == IR_masked_gather;
    IrValue *address = is_scattered ? any_pointers(g, window, type) : window;
    IrValue *mask = any_mask(g, type->count);
    IrValue *data = pick_without(g, type, LOOSE | OPEN_NAN);
    IrValue *call = stores ? emit_intrinsic(g, form[1], g->module->void_type, OPERANDS(data, address, mask))
                           : emit_intrinsic(g, form[0], type, OPERANDS(address, mask, data));
    call->memory.align = is_scattered ? type->element->align : ONE_OF(g, uint32_t, 1, 4, WINDOW_ALIGNMENT);
    return call;
}

static void add_pattern_fill(Generator *g, IrValue *window, const IrType *element)
{
    IrValue *pattern = pick_without(g, element, LOOSE | OPEN_NAN);
    IrValue *most = int32(g, WINDOW_SIZE / (uint32_t)element->size);
    IrValue *count = BUILD(g, "(umin (and x #7) y)", pick_without(g, g->module->i32, LOOSE), most);
    IrValue *no = splat(g, g->module->i1, false);
    IrValue *call =
        emit_intrinsic(g, IR_memset_pattern, g->module->void_type, OPERANDS(window, pattern, count, no));
    call->memory.align = WINDOW_ALIGNMENT;
}

void add_masked_access(Generator *g)
{
    bool stores = chance(g, 45);
    IrValue *window = find_window(g, NULL, stores ? READ_ONLY : 0);
    const IrType *element = any_scalar_type(g);
    if (!window || element->bits % 8 || element->size > WINDOW_SIZE)
        return;
    if (stores && chance(g, 15)) {
        add_pattern_fill(g, window, element);
        return;
    }
    uint32_t length = 1 + below(g, MIN(WINDOW_SIZE / (uint32_t)element->size, 8));
    IrValue *call = emit_masked(g, stores, window, shaped(g, element, length));
    offer(g, with_traits(g, call, JOINED | helper_traits(g)));
}

/* ---- Vectors ---- */

static IrValue *any_splice(Generator *g, IrValue *first)
{
    uint32_t length = first->type->count;
    IrValue *second = pick(g, first->type);
    IrIntrinsic form =
        ONE_OF(g, IrIntrinsic, IR_vector_splice, IR_vector_splice_left, IR_vector_splice_right);
    uint32_t offset = form == IR_vector_splice ? below(g, 2 * length) - length : below(g, length);
    return emit_intrinsic(g, form, first->type, OPERANDS(first, second, int32(g, offset)));
}

/* `whole` holds `part` that many times. */
static IrValue *any_cut_or_join(Generator *g, IrValue *part, uint32_t times)
{
    const IrType *whole = shaped(g, part->type->element, times * part->type->count);
    IrValue *index = splat(g, g->module->i64, (Uint128)below(g, times) * part->type->count);
    IrValue *parts[] = {part, pick(g, part->type), NULL};
    parts[2] = times == 3 ? pick(g, part->type) : NULL;
    IrValue *joined =
        emit_intrinsic(g, times == 2 ? IR_vector_interleave2 : IR_vector_interleave3, whole, times, parts);
    if (chance(g, 40))
        joined = emit_intrinsic(g, IR_vector_insert, whole, OPERANDS(joined, parts[1], index));
    if (chance(g, 60))
        return emit_intrinsic(g, IR_vector_extract, part->type, OPERANDS(joined, index));
    joined = BUILD(g, "(vector.reverse x)", joined);
    const IrType *split =
        ir_type_struct(g->module, (const IrType *[]){part->type, part->type, part->type}, times, false);
    return emit_intrinsic(g, times == 2 ? IR_vector_deinterleave2 : IR_vector_deinterleave3, split,
                          OPERANDS(joined));
}

static IrValue *any_search(Generator *g, IrValue *vector)
{
    const IrType *type = vector->type;
    IrValue *mask = any_mask(g, type->count);
    if (chance(g, 30))
        return emit_intrinsic(g, IR_cttz_elts, g->module->i32,
                              OPERANDS(mask, splat(g, g->module->i1, false)));
    bool compresses = chance(g, 50);
    IrValue *otherwise = pick(g, compresses ? type : type->element);
    return emit_intrinsic(g, compresses ? IR_vector_compress : IR_vector_extract_last_active, otherwise->type,
                          OPERANDS(vector, mask, otherwise));
}

void add_permutation(Generator *g)
{
    const IrType *element = any_scalar_type(g);
    IrValue *vector = pick_variable(g, shaped(g, element, 1 + below(g, element->is_wide ? 2 : 4)));
    unsigned kind = below(g, 8);
    if (kind == 0 && element->kind == IR_TYPE_INTEGER && element->bits >= 8)
        offer(g, BUILD(g, "(add x (stepvector:~x))", vector));
    else if (kind < 3)
        offer(g, any_splice(g, vector));
    else if (kind < 6)
        offer(g, any_cut_or_join(g, vector, 2 + below(g, 2)));
    else
        offer(g, any_search(g, vector));
}

/* ---- Arithmetic ---- */

/* The result is loose, because it may be rounded either way. */
void add_fixed_point(Generator *g)
{
    static const IrIntrinsic forms[2][4] = {{IR_umul_fix, IR_umul_fix_sat, IR_udiv_fix, IR_udiv_fix_sat},
                                            {IR_smul_fix, IR_smul_fix_sat, IR_sdiv_fix, IR_sdiv_fix_sat}};
    const IrType *type = promising_type(g);
    uint32_t bits = ir_type_scalar(type)->bits;
    if (ir_type_scalar(type)->kind != IR_TYPE_INTEGER || bits < 2)
        return;
    g->forbidden |= LOOSE;
    bool is_signed = chance(g, 50);
    unsigned form = below(g, 4);
    bool divides = form >= 2;
    bool saturates = form % 2;
    IrValue *a = pick_variable(g, type);
    /* One that does not saturate may not overflow. Its divisor is at least 1.0, and its factors are short. */
    uint32_t scale = divides && !saturates ? below(g, bits - 1) : below(g, bits + !is_signed);
    IrValue *b;
    if (!divides)
        b = BUILD(g, "(either ~x (lshr|ashr ~x #half))", a);
    else if (saturates)
        b = BUILD(g, "(or (either ~x (lshr ~x #half)) #power)", a);
    else
        b = BUILD(g, "(or (lshr ~x #1) (shl #1 y))", a, splat(g, type, scale));
    if (!divides && !saturates) {
        a = BUILD(g, "(lshr (lshr x #half) #1)", a);
        b = BUILD(g, "(lshr (lshr x #half) #1)", b);
    }
    IrValue *call = emit_intrinsic(g, forms[is_signed][form], type, OPERANDS(a, b, int32(g, scale)));
    offer(g, with_traits(g, call, LOOSE));
}

void add_directed_truncation(Generator *g)
{
    uint32_t length = ANY_ITEM(g, g->lengths);
    IrTypeKind from = ONE_OF(g, IrTypeKind, IR_TYPE_FLOAT, IR_TYPE_FLOAT, IR_TYPE_DOUBLE);
    IrTypeKind to = ONE_OF(g, IrTypeKind, IR_TYPE_HALF, IR_TYPE_BFLOAT,
                           from == IR_TYPE_DOUBLE ? IR_TYPE_FLOAT : IR_TYPE_HALF);
    IrValue *x = pick_variable(g, shaped(g, ir_type_float(g->module, from), length));
    IrValue *call =
        emit_intrinsic(g, IR_fptrunc_round, shaped(g, ir_type_float(g->module, to), length), OPERANDS(x));
    call->detail = (uint8_t)below(g, IR_ROUNDING_COUNT);
    offer(g, with_traits(g, call, has(g, WITH_FLUSH) ? OPEN_NAN | LOOSE : OPEN_NAN));
}

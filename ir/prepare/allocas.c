/* Scalar replacement of aggregates: takes allocas apart, so that what is only loaded and stored can live in
 * registers.
 *
 * An alloca whose accesses are all alike is one variable, which ssa.c turns into values. Any other is first
 * given only scalar accesses at constant offsets, and is then cut into a variable wherever an access begins
 * or ends. Each step may let another alloca take one, so they run in rounds. */
#include "ir/prepare/allocas.h"

enum { MOST_ROUNDS = 8 };

#define BUILD(s, op, type, ...) IR_BUILD((s)->function, (s)->place, op, type, __VA_ARGS__)

static IrValue *constant(const Splitter *s, const IrType *type, Uint128 bits)
{
    return ir_constant(s->function->arena, type, bits);
}

/* ---- Making all accesses scalar ---- */

/* A load if `stored` is NULL. */
static IrValue *access_scalar(const Splitter *s, const IrType *type, IrValue *base, uint64_t offset,
                              IrValue *stored)
{
    uint32_t align = base->op == IR_ALLOCA ? base->memory.align : s->place->memory.align;
    if (offset) {
        base = BUILD(s, IR_GETELEMENTPTR, base->type, base, constant(s, s->module->i32, offset));
        base->memory.type = s->module->i8;
        base->flags = IR_INBOUNDS | IR_NSW;
    }
    IrValue *access =
        stored ? BUILD(s, IR_STORE, s->module->void_type, stored, base) : BUILD(s, IR_LOAD, type, base);
    access->memory.type = type;
    access->memory.align = 1U << bits_trailing_zeros(offset | align);
    access->memory.scope = SCOPE_SYSTEM;
    return access;
}

static IrValue *extract_member(const Splitter *s, IrValue *whole, uint32_t index)
{
    const IrType *type = ir_type_member(whole->type, index);
    if (whole->type->kind == IR_TYPE_VECTOR)
        return BUILD(s, IR_EXTRACTELEMENT, type, whole, constant(s, s->module->i32, index));
    return ir_with_index(s->function, BUILD(s, IR_EXTRACTVALUE, type, whole), index);
}

static IrValue *insert_member(const Splitter *s, IrValue *whole, uint32_t index, IrValue *member)
{
    if (whole->type->kind == IR_TYPE_VECTOR)
        return BUILD(s, IR_INSERTELEMENT, whole->type, whole, member, constant(s, s->module->i32, index));
    return ir_with_index(s->function, BUILD(s, IR_INSERTVALUE, whole->type, whole, member), index);
}

/* Accesses a value one scalar element at a time. A load if `stored` is NULL. */
static IrValue *access_elements(const Splitter *s, const IrType *type, IrValue *base, uint64_t offset,
                                IrValue *stored)
{
    if (!ir_type_has_members(type))
        return access_scalar(s, type, base, offset, stored);
    IrValue *whole = ir_poison(s->function->arena, type);
    for (uint32_t i = 0; i < type->count; i++) {
        const IrType *member = ir_type_member(type, i);
        uint64_t at = offset + ir_type_member_offset(type, i);
        if (stored)
            access_elements(s, member, base, at, extract_member(s, stored, i));
        else
            whole = insert_member(s, whole, i, access_elements(s, member, base, at, NULL));
    }
    return whole;
}

static IrValue *resize(const Splitter *s, IrValue *value, const IrType *type, IrOpcode extension)
{
    if (value->type == type)
        return value;
    if (value->type->bits > type->bits)
        return BUILD(s, IR_TRUNC, type, value);
    return BUILD(s, extension, type, value);
}

/* Visits every place that the index can choose, and selects. */
static IrValue *access_choices(const Splitter *s, const IrType *type, Address address, IrValue *stored)
{
    const IrType *i32 = s->module->i32;
    IrValue *base = address.slot->alloca;
    IrValue *result = NULL;
    IrValue *distance =
        BUILD(s, IR_MUL, i32, resize(s, address.index, i32, IR_SEXT), constant(s, i32, address.stride));
    for (uint64_t at = alloca_first_choice(address); alloca_holds(address.slot, at, type->store_size);
         at += address.stride) {
        IrValue *chosen = BUILD(s, IR_ICMP, s->module->i1, distance, constant(s, i32, at - address.offset));
        IrValue *held = access_elements(s, type, base, at, NULL);
        if (stored)
            access_elements(s, type, base, at, BUILD(s, IR_SELECT, type, chosen, stored, held));
        else if (result)
            result = BUILD(s, IR_SELECT, type, chosen, held, result);
        else
            result = held;
    }
    return result;
}

static IrValue *repeat_byte(const Splitter *s, const IrType *type, Uint128 byte)
{
    Uint128 ones = (Uint128)-1 / 0xff; /* 0x0101...01 */
    if (type->kind != IR_TYPE_POINTER)
        return constant(s, type, ones * byte);
    return BUILD(s, IR_INTTOPTR, type, constant(s, ir_type_integer(s->module, type->bits), ones * byte));
}

/* All loads come before all stores, as memmove needs. */
static void expand_copy(const Splitter *s, Address address)
{
    IrValue *const *arguments = s->place->operands;
    uint64_t size = (uint64_t)arguments[2]->bits;
    IrValue **chunks = ARENA_UNCLEARED(&s->c->scratch, IrValue *, size);
    for (uint64_t at = 0; at < size; at += chunks[at]->type->size) {
        const IrType *type =
            alloca_choose_chunk(s, address.slot->alloca->memory.type, address.offset + at, size - at);
        if (s->place->intrinsic == IR_memset)
            chunks[at] = repeat_byte(s, type, arguments[1]->bits);
        else
            chunks[at] = access_scalar(s, type, arguments[1], at, NULL);
    }
    for (uint64_t at = 0; at < size; at += chunks[at]->type->size)
        access_scalar(s, chunks[at]->type, arguments[0], at, chunks[at]);
}

static void expand_access(const Splitter *s, Address address, IrValue *stored)
{
    IrValue *access = s->place;
    IrValue *result = NULL;
    if (access->op == IR_INTRINSIC)
        expand_copy(s, address);
    else if (address.index)
        result = access_choices(s, access->memory.type, address, stored);
    else
        result = access_elements(s, access->memory.type, address.slot->alloca, address.offset, stored);
    ir_replace(access, result);
}

/* ---- Cutting ---- */

static bool is_pointer_to(const IrType *type, AddressSpace space)
{
    return type->kind == IR_TYPE_POINTER && type->space == space;
}

/* The narrowest access is the one that may cover the piece exactly. `chosen` is NULL at first. */
static bool suits_piece_better(const IrType *type, const IrType *chosen)
{
    if (type->bits != type->store_size * 8)
        return false;
    if (!chosen || type->bits < chosen->bits)
        return true;
    return type->bits == chosen->bits && is_pointer_to(type, SPACE_FLAT);
}

static void mark_cuts(const Splitter *s, Address address, const IrType *type)
{
    Slot *slot = address.slot;
    if (!slot->pieces)
        slot->pieces = ARENA_ARRAY(&s->c->scratch, Piece, slot->size + 1);
    Piece *piece = &slot->pieces[address.offset];
    piece[0].is_cut = true;
    piece[type->store_size].is_cut = true;
    if (suits_piece_better(type, piece->type))
        piece->type = type;
}

static IrValue *variable_of(Splitter *s, Piece *piece, const IrValue *alloca)
{
    if (piece->variable)
        return piece->variable;
    uint32_t size = 1;
    while (!piece[size].is_cut)
        size++;
    piece->variable = ir_build(s->function, alloca->block->first, IR_ALLOCA, alloca->type, 0, NULL);
    piece->variable->name = alloca->name;
    piece->variable->memory.align = 1;
    piece->variable->memory.type =
        piece->type && piece->type->store_size == size ? piece->type : ir_type_integer(s->module, size * 8);
    ARRAY_PUSH(&s->c->scratch, s->variables, piece->variable);
    return piece->variable;
}

/* The same low bits as another scalar type. */
static IrValue *reinterpret(const Splitter *s, IrValue *value, const IrType *type)
{
    const IrType *from = value->type;
    if (from == type)
        return value;
    if (from->kind != IR_TYPE_INTEGER)
        value = BUILD(s, from->kind == IR_TYPE_POINTER ? IR_PTRTOINT : IR_BITCAST,
                      ir_type_integer(s->module, from->bits), value);
    value = resize(s, value, ir_type_integer(s->module, type->bits), IR_ZEXT);
    if (value->type == type)
        return value;
    return BUILD(s, type->kind == IR_TYPE_POINTER ? IR_INTTOPTR : IR_BITCAST, type, value);
}

/* `at` is where the piece starts within the stored value, whose bits fit the integer type `whole`. */
static void store_piece(const Splitter *s, IrValue *variable, const IrType *whole, uint64_t at,
                        IrValue *stored)
{
    const IrType *part = variable->memory.type;
    IrValue *value = stored;
    if (is_pointer_to(s->place->memory.type, SPACE_GLOBAL) && is_pointer_to(part, SPACE_FLAT)) {
        /* HIP passes its pointers this way, and the cast keeps their origin in sight. */
        value = BUILD(s, IR_ADDRSPACECAST, part, stored);
    } else if (at > 0) {
        IrValue *bits = reinterpret(s, stored, whole);
        value = BUILD(s, IR_LSHR, whole, bits, constant(s, whole, at * 8));
    }
    access_scalar(s, part, variable, 0, reinterpret(s, value, part));
}

/* Returns the piece joined to `lower`, which holds the pieces before it. */
static IrValue *load_piece(const Splitter *s, IrValue *variable, const IrType *whole, uint64_t at,
                           IrValue *lower)
{
    const IrType *part = variable->memory.type;
    IrValue *loaded = access_scalar(s, part, variable, 0, NULL);
    if (part->store_size == s->place->memory.type->store_size)
        return loaded;
    /* Frozen, so that a piece that was never written does not spoil the others. */
    IrValue *bits = reinterpret(s, BUILD(s, IR_FREEZE, part, loaded), whole);
    if (at == 0)
        return bits;
    IrValue *shifted = BUILD(s, IR_SHL, whole, bits, constant(s, whole, at * 8));
    return BUILD(s, IR_OR, whole, lower, shifted);
}

static void access_pieces(Splitter *s, Address address, IrValue *stored)
{
    const IrType *type = s->place->memory.type;
    const IrType *whole = ir_type_integer(s->module, (uint32_t)type->store_size * 8);
    IrValue *result = NULL;
    uint64_t at = 0;
    while (at < type->store_size) {
        IrValue *variable = variable_of(s, &address.slot->pieces[address.offset + at], address.slot->alloca);
        if (stored)
            store_piece(s, variable, whole, at, stored);
        else
            result = load_piece(s, variable, whole, at, result);
        at += variable->memory.type->store_size;
    }
    if (result)
        result = reinterpret(s, result, type);
    ir_replace(s->place, result);
}

/* ---- Rounds ---- */

static uint32_t pointer_operand(const IrValue *access)
{
    return access->op == IR_STORE ? 1 : 0;
}

/* Of the alloca that an access is rewritten for. A copy may have one on either side. */
static Address find_subject(const Splitter *s, const IrValue *access)
{
    Address address = address_of(s, access->operands[pointer_operand(access)]);
    if (access->op == IR_INTRINSIC && (!address.slot || address.slot->escapes))
        address = address_of(s, access->operands[1]);
    return address.slot && !address.slot->escapes ? address : (Address){0};
}

/* Gives whether anything changed. */
static bool rewrite_accesses(Splitter *s)
{
    bool changed = false;
    ARRAY_EACH (i, s->accesses) {
        Address address = find_subject(s, s->accesses.items[i]);
        if (address.slot && address.slot->is_mixed && !address.slot->is_compound)
            mark_cuts(s, address, s->accesses.items[i]->memory.type);
    }
    ARRAY_EACH (i, s->accesses) {
        IrValue *access = s->accesses.items[i];
        s->place = access;
        Address address = find_subject(s, access);
        if (!address.slot)
            continue;
        changed = true;
        IrValue *stored = access->op == IR_STORE ? access->operands[0] : NULL;
        if (!address.slot->is_mixed)
            access->operands[pointer_operand(access)] = address.slot->alloca;
        else if (address.slot->is_compound)
            expand_access(s, address, stored);
        else
            access_pieces(s, address, stored);
    }
    ARRAY_EACH (i, s->slots) {
        const Slot *slot = s->slots.items[i];
        if (!slot->escapes && !slot->is_mixed && slot->type) {
            IrValue *variable = slot->alloca;
            variable->memory.type = slot->type;
            ARRAY_PUSH(&s->c->scratch, s->variables, variable);
        }
    }
    return changed;
}

void ir_promote_allocas(Preparation *p)
{
    Context *c = p->context;
    IrFunction *function = p->function;
    if (!p->has_allocas)
        return;
    IrDominators tree = ir_find_dominators(&c->scratch, function);
    Splitter s = {c, function, function->module};
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        alloca_find_accesses(&s, &tree);
        if (!rewrite_accesses(&s))
            break;
        ir_resolve_function(function);
        ir_build_ssa(c, function, &tree, s.variables);
    }
    ir_prune_blocks(c, function);
}

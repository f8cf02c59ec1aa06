/* Taking allocas apart, so that what is only loaded and stored can live in registers.
 *
 * An alloca whose accesses are all alike is one variable. Any other is first given only scalar accesses at
 * constant offsets, and is then cut into a variable wherever an access begins or ends. Each step may let
 * another alloca take one, so they run in rounds. */
#include "ir/intrinsic.h"
#include "ir/prepare/prepare.h"

enum {
    MOST_ROUNDS = 8,
    LARGEST_SPLIT = 2048,  /* bytes */
    LONGEST_COPY = 256,    /* bytes */
    MOST_LOOSE_BYTES = 32, /* that a copy or a fill may have to move one at a time */
    MOST_CHOICES = 16,     /* scalars that an access with a variable index may reach: each costs a select */
    FARTHEST = 1 << 29, /* offset either way: a private address wraps at 32 bits, and the sums here do not */
};

typedef struct {
    IrValue *variable;
    const IrType *type; /* of an access that covers it exactly */
    bool is_cut;
} Piece;

typedef struct {
    IrValue *alloca;
    uint64_t size;
    const IrType *type; /* of its first access */
    uint64_t offset;    /* likewise */
    bool escapes;
    bool is_mixed;    /* its accesses differ */
    bool is_compound; /* one of them is not a scalar at a constant offset */
    bool is_packed;   /* one of them is a vector whose elements are not whole bytes */
    Piece *pieces;    /* by the offset of their first byte */
} Slot;

/* slot + offset + index * stride */
typedef struct {
    Slot *slot;
    IrValue *index;
    uint64_t offset, stride;
} Address;

typedef struct {
    Context *c;
    IrFunction *function;
    IrModule *module;
    Address *addresses; /* by value */
    ARRAY(Slot *) slots;
    IrValueArray accesses, variables;
    IrValue *place; /* the access that is being rewritten */
} Splitter;

#define BUILD(s, op, type, ...) IR_BUILD((s)->function, (s)->place, op, type, __VA_ARGS__)

static Address address_of(const Splitter *s, const IrValue *pointer)
{
    return pointer->block ? s->addresses[pointer->id] : (Address){0};
}

static IrValue *constant(const Splitter *s, const IrType *type, Uint128 bits)
{
    return ir_constant(s->function->arena, type, bits);
}

/* ---- Finding the accesses ---- */

static Address follow_indices(Address address, const IrValue *step)
{
    const IrType *type = step->memory.type;
    for (uint32_t i = 1; i < step->operand_count; i++) {
        IrValue *index = step->operands[i];
        if (i > 1 && type->kind == IR_TYPE_STRUCT) {
            address.offset += type->offsets[index->bits];
            type = type->fields[index->bits];
            continue;
        }
        type = i > 1 ? type->element : type;
        if (index->op == IR_CONSTANT) {
            address.offset +=
                (uint64_t)bits_sign_extend((uint64_t)index->bits, MIN(index->type->bits, 64)) * type->size;
            continue;
        }
        /* An index that wraps could reach any multiple of the stride's lowest bit. */
        bool keeps_stride = bits_is_power_of_two(type->size) || (type->size && (step->flags & IR_NSW));
        address.slot->escapes |= address.index || !keeps_stride || step->type->kind != IR_TYPE_POINTER;
        address.index = index;
        address.stride = MAX(type->size, 1);
    }
    address.slot->escapes |= address.offset + FARTHEST > 2 * (uint64_t)FARTHEST;
    return address;
}

static bool derives_address(const IrValue *value)
{
    return value->op == IR_GETELEMENTPTR || value->op == IR_ADDRSPACECAST || value->op == IR_BITCAST;
}

static void find_address(Splitter *s, IrValue *value)
{
    Address *address = &s->addresses[value->id];
    if (value->op == IR_ALLOCA) {
        address->slot = ARENA_NEW(&s->c->scratch, Slot);
        *address->slot = (Slot){value, value->memory.type->size};
        ARRAY_PUSH(&s->c->scratch, s->slots, address->slot);
    } else if (derives_address(value)) {
        *address = address_of(s, value->operands[0]);
        if (address->slot && value->op == IR_GETELEMENTPTR)
            *address = follow_indices(*address, value);
    }
}

static bool has_packed_vector(const IrType *type)
{
    if (type->kind == IR_TYPE_VECTOR)
        return type->element->bits != type->element->size * 8;
    for (uint32_t i = 0; type->kind == IR_TYPE_STRUCT && i < type->count; i++)
        if (has_packed_vector(type->fields[i]))
            return true;
    return type->kind == IR_TYPE_ARRAY && has_packed_vector(type->element);
}

static bool lies_inside(const Slot *slot, uint64_t offset, Uint128 size)
{
    return offset <= slot->size && size <= slot->size - offset;
}

/* The lowest offset that an address with a variable index can have. */
static uint64_t first_choice(Address address)
{
    int64_t remainder = (int64_t)address.offset % (int64_t)address.stride;
    return (uint64_t)remainder + (remainder < 0 ? address.stride : 0);
}

/* What to move next: the scalar that the alloca has there if it can carry every bit, or else a byte. */
static const IrType *choose_chunk(const Splitter *s, const IrType *type, uint64_t offset, uint64_t left)
{
    while (type->kind >= IR_TYPE_VECTOR && offset < type->store_size) {
        uint64_t index = type->kind == IR_TYPE_STRUCT ? type->count - 1 : offset / type->element->size;
        while (ir_type_member_offset(type, index) > offset)
            index--;
        offset -= ir_type_member_offset(type, index);
        type = ir_type_member(type, index);
    }
    return !offset && type->kind < IR_TYPE_VECTOR && type->bits == type->size * 8 && type->size <= left
               ? type
               : s->module->i8;
}

/* A byte takes a whole register, and instructions of its own in each copy. Memory moves sixteen at once. */
static bool moves_few_bytes(const Splitter *s, Address address, uint64_t size)
{
    unsigned bytes = 0;
    for (uint64_t at = 0; at < size && bytes <= MOST_LOOSE_BYTES;) {
        const IrType *type =
            choose_chunk(s, address.slot->alloca->memory.type, address.offset + at, size - at);
        bytes += type->size == 1;
        at += type->size;
    }
    return bytes <= MOST_LOOSE_BYTES;
}

static bool can_split_transfer(const Splitter *s, Address address, const IrValue *transfer)
{
    const IrValue *source = transfer->operands[1], *length = transfer->operands[2];
    bool is_volatile = transfer->operands[3]->bits;
    if (address.index || is_volatile || length->op != IR_CONSTANT || address.slot->size > LARGEST_SPLIT ||
        !lies_inside(address.slot, address.offset, length->bits))
        return false;
    if (transfer->intrinsic == IR_memset ? source->op != IR_CONSTANT : length->bits > LONGEST_COPY)
        return false;
    return moves_few_bytes(s, address, (uint64_t)length->bits);
}

/* Gives whether it is a use that the alloca can do without. */
static bool note_use(const Splitter *s, Address address, const IrValue *user, uint32_t operand)
{
    Slot *slot = address.slot;
    if (ir_is_memory_intrinsic(user)) {
        slot->is_mixed = slot->is_compound = true;
        return can_split_transfer(s, address, user);
    }
    if (user->op != (operand ? IR_STORE : IR_LOAD) || (user->flags & IR_VOLATILE) || user->memory.ordering)
        return false;
    const IrType *type = user->memory.type;
    slot->is_mixed |= address.index || (slot->type && (slot->type != type || slot->offset != address.offset));
    slot->is_compound |= address.index || type->kind >= IR_TYPE_VECTOR;
    slot->is_packed |= has_packed_vector(type);
    slot->type = type;
    slot->offset = address.offset;
    if (!address.index)
        return lies_inside(slot, address.offset, type->store_size);
    return lies_inside(slot, first_choice(address), type->store_size) &&
           slot->size / address.stride * MAX(type->scalar_count, 1) <= MOST_CHOICES;
}

static void find_accesses(Splitter *s, const IrDominators *tree)
{
    s->addresses = ARENA_ARRAY(&s->c->scratch, Address, s->function->value_count);
    s->slots.count = s->accesses.count = s->variables.count = 0;
    for (uint32_t i = 0; i < tree->count; i++)
        IR_EACH_VALUE (value, s->function->blocks.items[tree->order[i]])
            find_address(s, value);
    ARRAY_EACH (i, s->function->blocks) {
        IR_EACH_VALUE (value, s->function->blocks.items[i]) {
            bool accesses = false;
            for (uint32_t j = 0; j < value->operand_count && !derives_address(value); j++) {
                Address address = address_of(s, value->operands[j]);
                if (address.slot)
                    address.slot->escapes |= !note_use(s, address, value, j);
                accesses |= address.slot != NULL;
            }
            if (accesses && (value->op == IR_LOAD || value->op == IR_STORE || ir_is_memory_intrinsic(value)))
                ARRAY_PUSH(&s->c->scratch, s->accesses, value);
        }
    }
    ARRAY_EACH (i, s->slots) {
        Slot *slot = s->slots.items[i];
        slot->escapes |= slot->is_mixed && (slot->is_packed || slot->size > LARGEST_SPLIT);
    }
}

/* ---- Making all accesses scalar ---- */

/* A load if `stored` is NULL. */
static IrValue *access_scalar(const Splitter *s, const IrType *type, IrValue *base, uint64_t offset,
                              IrValue *stored)
{
    uint32_t align = (base->op == IR_ALLOCA ? base : s->place)->memory.align;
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

/* An extraction if `member` is NULL, and an insertion otherwise. */
static IrValue *access_member(const Splitter *s, IrValue *whole, uint32_t index, IrValue *member)
{
    const IrType *type = member ? whole->type : ir_type_member(whole->type, index);
    if (whole->type->kind == IR_TYPE_VECTOR) {
        IrValue *number = constant(s, s->module->i32, index);
        return member ? BUILD(s, IR_INSERTELEMENT, type, whole, member, number)
                      : BUILD(s, IR_EXTRACTELEMENT, type, whole, number);
    }
    IrValue *access =
        member ? BUILD(s, IR_INSERTVALUE, type, whole, member) : BUILD(s, IR_EXTRACTVALUE, type, whole);
    return ir_with_index(s->function, access, index);
}

static IrValue *access_leaves(const Splitter *s, const IrType *type, IrValue *base, uint64_t offset,
                              IrValue *stored)
{
    if (type->kind < IR_TYPE_VECTOR)
        return access_scalar(s, type, base, offset, stored);
    IrValue *whole = ir_poison(s->function->arena, type);
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue *member =
            access_leaves(s, ir_type_member(type, i), base, offset + ir_type_member_offset(type, i),
                          stored ? access_member(s, stored, i, NULL) : NULL);
        whole = stored ? whole : access_member(s, whole, i, member);
    }
    return whole;
}

static IrValue *resize(const Splitter *s, IrValue *value, const IrType *type, IrOpcode extension)
{
    return value->type == type ? value
                               : BUILD(s, value->type->bits > type->bits ? IR_TRUNC : extension, type, value);
}

/* Visits every place that the index can choose, and selects. */
static IrValue *access_choices(const Splitter *s, const IrType *type, Address address, IrValue *stored)
{
    const IrType *i32 = s->module->i32;
    IrValue *base = address.slot->alloca, *result = NULL;
    IrValue *distance =
        BUILD(s, IR_MUL, i32, resize(s, address.index, i32, IR_SEXT), constant(s, i32, address.stride));
    for (uint64_t at = first_choice(address); lies_inside(address.slot, at, type->store_size);
         at += address.stride) {
        IrValue *chosen = BUILD(s, IR_ICMP, s->module->i1, distance, constant(s, i32, at - address.offset));
        IrValue *held = access_leaves(s, type, base, at, NULL);
        if (stored)
            access_leaves(s, type, base, at, BUILD(s, IR_SELECT, type, chosen, stored, held));
        else
            result = result ? BUILD(s, IR_SELECT, type, chosen, held, result) : held;
    }
    return result;
}

static IrValue *repeat_byte(const Splitter *s, const IrType *type, Uint128 byte)
{
    bool is_pointer = type->kind == IR_TYPE_POINTER;
    IrValue *filler =
        constant(s, is_pointer ? ir_type_integer(s->module, type->bits) : type, (Uint128)-1 / 0xff * byte);
    return is_pointer ? BUILD(s, IR_INTTOPTR, type, filler) : filler;
}

/* All loads come before all stores, as memmove needs. */
static void expand_copy(const Splitter *s, Address address)
{
    IrValue *const *arguments = s->place->operands;
    uint64_t size = (uint64_t)arguments[2]->bits;
    IrValue **chunks = ARENA_UNCLEARED(&s->c->scratch, IrValue *, size);
    for (uint64_t at = 0; at < size; at += chunks[at]->type->size) {
        const IrType *type =
            choose_chunk(s, address.slot->alloca->memory.type, address.offset + at, size - at);
        chunks[at] = s->place->intrinsic == IR_memset ? repeat_byte(s, type, arguments[1]->bits)
                                                      : access_scalar(s, type, arguments[1], at, NULL);
    }
    for (uint64_t at = 0; at < size; at += chunks[at]->type->size)
        access_scalar(s, chunks[at]->type, arguments[0], at, chunks[at]);
}

static void expand_access(const Splitter *s, Address address, IrValue *stored)
{
    IrValue *access = s->place, *result = NULL;
    if (access->op == IR_INTRINSIC)
        expand_copy(s, address);
    else if (address.index)
        result = access_choices(s, access->memory.type, address, stored);
    else
        result = access_leaves(s, access->memory.type, address.slot->alloca, address.offset, stored);
    ir_replace(access, result);
}

/* ---- Cutting ---- */

static bool is_pointer_to(const IrType *type, AddressSpace space)
{
    return type->kind == IR_TYPE_POINTER && type->space == space;
}

static void mark_cuts(const Splitter *s, Address address, const IrType *type)
{
    Slot *slot = address.slot;
    if (!slot->pieces)
        slot->pieces = ARENA_ARRAY(&s->c->scratch, Piece, slot->size + 1);
    Piece *piece = &slot->pieces[address.offset];
    piece[0].is_cut = piece[type->store_size].is_cut = true;
    if (type->bits == type->store_size * 8 &&
        (!piece->type || type->bits < piece->type->bits ||
         (type->bits == piece->type->bits && is_pointer_to(type, SPACE_FLAT))))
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
    return value->type == type
               ? value
               : BUILD(s, type->kind == IR_TYPE_POINTER ? IR_INTTOPTR : IR_BITCAST, type, value);
}

static void access_pieces(Splitter *s, Address address, IrValue *stored)
{
    const IrType *type = s->place->memory.type,
                 *whole = ir_type_integer(s->module, (uint32_t)type->store_size * 8);
    IrValue *result = NULL;
    for (uint64_t at = 0; at < type->store_size;) {
        IrValue *variable = variable_of(s, &address.slot->pieces[address.offset + at], address.slot->alloca);
        const IrType *part = variable->memory.type;
        if (stored && is_pointer_to(type, SPACE_GLOBAL) && is_pointer_to(part, SPACE_FLAT)) {
            /* HIP passes its pointers this way, and the cast keeps their origin in sight. */
            access_scalar(s, part, variable, 0, BUILD(s, IR_ADDRSPACECAST, part, stored));
        } else if (stored) {
            IrValue *moved =
                at ? BUILD(s, IR_LSHR, whole, reinterpret(s, stored, whole), constant(s, whole, at * 8))
                   : stored;
            access_scalar(s, part, variable, 0, reinterpret(s, moved, part));
        } else if (part->store_size == type->store_size) {
            result = access_scalar(s, part, variable, 0, NULL);
        } else { /* frozen, so that a piece that was never written does not spoil the others */
            IrValue *moved =
                reinterpret(s, BUILD(s, IR_FREEZE, part, access_scalar(s, part, variable, 0, NULL)), whole);
            result = at ? BUILD(s, IR_OR, whole, result,
                                BUILD(s, IR_SHL, whole, moved, constant(s, whole, at * 8)))
                        : moved;
        }
        at += part->store_size;
    }
    ir_replace(s->place, result ? reinterpret(s, result, type) : NULL);
}

/* ---- Rounds ---- */

/* Of the alloca that an access is rewritten for. A copy may have one on either side. */
static Address find_subject(const Splitter *s, const IrValue *access)
{
    Address address = address_of(s, access->operands[access->op == IR_STORE]);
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
        IrValue *access = s->place = s->accesses.items[i];
        Address address = find_subject(s, access);
        if (!address.slot)
            continue;
        changed = true;
        IrValue *stored = access->op == IR_STORE ? access->operands[0] : NULL;
        if (!address.slot->is_mixed)
            access->operands[stored != NULL] = address.slot->alloca;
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
        find_accesses(&s, &tree);
        if (!rewrite_accesses(&s))
            break;
        ir_resolve_function(function);
        ir_build_ssa(c, function, &tree, s.variables);
    }
    ir_prune_blocks(c, function);
}

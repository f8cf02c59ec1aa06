/* Escape analysis for allocas: follows each one's address to its uses. An alloca can leave memory only if all
 * of them are plain loads, stores, copies or fills, at offsets that are known well enough. */
#include "ir/prepare/allocas.h"

enum {
    LARGEST_SPLIT = 2048,  /* bytes */
    LONGEST_COPY = 256,    /* bytes */
    MOST_LOOSE_BYTES = 32, /* that a copy or a fill may have to move one at a time */
    MOST_CHOICES = 16,     /* scalars that an access with a variable index may reach: each costs a select */
    FARTHEST = 1 << 29, /* offset either way: a private address wraps at 32 bits, and the sums here do not */
};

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
        if (i > 1) /* the first index steps over whole objects */
            type = type->element;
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
    if (type->kind == IR_TYPE_ARRAY)
        return has_packed_vector(type->element);
    if (type->kind != IR_TYPE_STRUCT)
        return false;
    for (uint32_t i = 0; i < type->count; i++)
        if (has_packed_vector(type->fields[i]))
            return true;
    return false;
}

bool alloca_holds(const Slot *slot, uint64_t offset, Uint128 size)
{
    return offset <= slot->size && size <= slot->size - offset;
}

uint64_t alloca_first_choice(Address address)
{
    int64_t remainder = (int64_t)address.offset % (int64_t)address.stride;
    return (uint64_t)remainder + (remainder < 0 ? address.stride : 0);
}

const IrType *alloca_choose_chunk(const Splitter *s, const IrType *type, uint64_t offset, uint64_t left)
{
    while (ir_type_has_members(type) && offset < type->store_size) {
        uint64_t index = type->kind == IR_TYPE_STRUCT ? type->count - 1 : offset / type->element->size;
        while (ir_type_member_offset(type, index) > offset)
            index--;
        offset -= ir_type_member_offset(type, index);
        type = ir_type_member(type, index);
    }
    if (type->is_wide && offset % 4 == 0 && left >= 4) /* its words, and those of its padding */
        return s->module->i32;
    bool starts_scalar = offset == 0 && !type->is_wide && !ir_type_has_members(type);
    if (starts_scalar && type->bits == type->size * 8 && type->size <= left)
        return type;
    return s->module->i8;
}

/* A byte takes a whole register, and instructions of its own in each copy. Memory moves sixteen at once. */
static bool moves_few_bytes(const Splitter *s, Address address, uint64_t size)
{
    unsigned bytes = 0;
    for (uint64_t at = 0; at < size && bytes <= MOST_LOOSE_BYTES;) {
        const IrType *type =
            alloca_choose_chunk(s, address.slot->alloca->memory.type, address.offset + at, size - at);
        if (type->size == 1)
            bytes++;
        at += type->size;
    }
    return bytes <= MOST_LOOSE_BYTES;
}

static bool can_split_transfer(const Splitter *s, Address address, const IrValue *transfer)
{
    const IrValue *source = transfer->operands[1];
    const IrValue *length = transfer->operands[2];
    bool is_volatile = transfer->operands[3]->bits;
    if (address.index || is_volatile || length->op != IR_CONSTANT || address.slot->size > LARGEST_SPLIT ||
        !alloca_holds(address.slot, address.offset, length->bits))
        return false;
    bool is_fill = transfer->intrinsic == IR_memset;
    if (is_fill && source->op != IR_CONSTANT)
        return false;
    if (!is_fill && length->bits > LONGEST_COPY)
        return false;
    return moves_few_bytes(s, address, (uint64_t)length->bits);
}

/* Gives whether it is a use that the alloca can do without. */
static bool note_use(const Splitter *s, Address address, const IrValue *user, uint32_t operand)
{
    Slot *slot = address.slot;
    if (ir_is_memory_intrinsic(user)) {
        slot->is_mixed = true;
        slot->is_compound = true;
        return can_split_transfer(s, address, user);
    }
    /* A store whose first operand is the address lets that address escape. */
    bool is_accessed = (user->op == IR_LOAD && operand == 0) || (user->op == IR_STORE && operand == 1);
    if (!is_accessed || (user->flags & IR_VOLATILE) || user->memory.ordering)
        return false;
    const IrType *type = user->memory.type;
    slot->is_mixed |= address.index || (slot->type && (slot->type != type || slot->offset != address.offset));
    slot->is_compound |= address.index || ir_type_has_members(type);
    slot->is_packed |= has_packed_vector(type);
    slot->type = type;
    slot->offset = address.offset;
    if (!address.index)
        return alloca_holds(slot, address.offset, type->store_size);
    return alloca_holds(slot, alloca_first_choice(address), type->store_size) &&
           slot->size / address.stride * MAX(type->scalar_count, 1) <= MOST_CHOICES;
}

void alloca_find_accesses(Splitter *s, const IrDominators *tree)
{
    s->addresses = ARENA_ARRAY(&s->c->scratch, Address, s->function->value_count);
    s->slots.count = 0;
    s->accesses.count = 0;
    s->variables.count = 0;
    for (uint32_t i = 0; i < tree->count; i++)
        IR_EACH_VALUE (value, s->function->blocks.items[tree->order[i]])
            find_address(s, value);
    ARRAY_EACH (i, s->function->blocks) {
        IR_EACH_VALUE (value, s->function->blocks.items[i]) {
            if (derives_address(value))
                continue;
            bool accesses = false;
            for (uint32_t j = 0; j < value->operand_count; j++) {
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

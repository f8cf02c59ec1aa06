/* Accesses through fat pointers, which become buffer intrinsics. An intrinsic has no ordering, so an atomic
 * access gets fences and a cache policy:
 *
 *     load atomic i32, ptr addrspace(7) %p acquire    =>    raw.ptr.atomic.buffer.load(%d, %offset, 0, glc)
 *                                                           fence acquire */
#include "ir/cache_policy.h"
#include "lower/pointers/splitter.h"
#include "target/cache_policy.h"
#include "target/memory_model.h"

/* One side of an instruction's traffic. */
typedef struct {
    const IrValue *instruction;
    IrValue *pointer; /* NULL if it is fat; only one side of a copy may be otherwise */
    Parts parts;
    bool is_volatile;
} Access;

static Access access_through(Splitter *s, const IrValue *instruction, IrValue *pointer)
{
    Access access = {instruction, .is_volatile = instruction->flags & IR_VOLATILE};
    if (instruction->op == IR_INTRINSIC) /* memcpy says so by an argument */
        access.is_volatile = instruction->operands[3]->bits;
    if (ir_type_is_fat(pointer->type))
        access.parts = split_parts(s, pointer);
    else
        access.pointer = pointer;
    return access;
}

/* ---- The memory model ---- */

static Ordering ordering_of(const IrValue *instruction)
{
    return instruction->op == IR_INTRINSIC ? ORDER_NOT_ATOMIC : instruction->memory.ordering;
}

/* The Modifiers that emit/memory_model.c would give the same access to global memory. */
static unsigned cache_bits(const Target *target, const Access *access, IrOpcode op)
{
    const IrValue *instruction = access->instruction;
    if (ordering_of(instruction) == ORDER_NOT_ATOMIC) {
        CacheBits bits = target_family(target)->memory_model->nontemporal_bits;
        if (access->is_volatile || !(instruction->flags & IR_NONTEMPORAL))
            return 0;
        return op == IR_LOAD ? bits.load : bits.store;
    }
    const Coherence *scope = target_coherence(target, instruction->memory.scope);
    if (!scope || ordering_of(instruction) == ORDER_UNORDERED)
        return 0;
    if (op == IR_LOAD)
        return scope->load_bits;
    return op == IR_STORE ? scope->store_bits : scope->update_bits;
}

static uint32_t cache_policy(const Target *target, const Access *access, IrOpcode op)
{
    unsigned bits = cache_bits(target, access, op);
    uint32_t policy = access->is_volatile ? IR_POLICY_VOLATILE : 0;
    if (target_has(target, FEATURE_TEMPORAL_HINTS))
        return policy | cache_policy_number(bits);
    if (bits & MODIFIER_GLC)
        policy |= IR_POLICY_GLC;
    if (bits & MODIFIER_SLC)
        policy |= IR_POLICY_SLC;
    if (bits & MODIFIER_DLC)
        policy |= target_has(target, FEATURE_CACHE_SCOPES) ? IR_POLICY_SC1 : IR_POLICY_DLC;
    return policy;
}

/* `half` is ORDER_RELEASE or ORDER_ACQUIRE. */
static void add_fence(Splitter *s, const IrValue *instruction, Ordering half)
{
    Ordering success = ordering_of(instruction);
    Ordering failure = instruction->op == IR_CMPXCHG ? instruction->memory.failure_ordering : success;
    bool is_needed = success == half || failure == half || MAX(success, failure) >= ORDER_ACQUIRE_RELEASE;
    if (!is_needed || (half == ORDER_ACQUIRE && instruction->op == IR_STORE))
        return;
    IrValue *fence = ir_build(s->function, s->before, IR_FENCE, s->module->void_type, 0, NULL);
    fence->memory.ordering = half;
    fence->memory.scope = instruction->memory.scope;
}

/* ---- Single instructions ---- */

typedef struct {
    uint16_t raw, structured; /* IrIntrinsics, for address spaces 7 and 9 */
} Forms;

#define FORMS(name) ((Forms){IR_amdgcn_raw_##name, IR_amdgcn_struct_##name})

/* The arguments that are NULL are left out. */
static IrValue *add_call(Splitter *s, Parts parts, Forms forms, const IrType *type, IrValue **arguments,
                         size_t room)
{
    uint32_t count = 0;
    for (size_t i = 0; i < room; i++)
        if (arguments[i])
            arguments[count++] = arguments[i];
    IrValue *call = ir_build(s->function, s->before, IR_INTRINSIC, type, count, arguments);
    call->intrinsic = parts.index ? forms.structured : forms.raw;
    return call;
}

/* `op` says whether it loads, stores or updates. All of the offset goes where the range check sees it. */
static IrValue *add_intrinsic(Splitter *s, const Access *access, IrOpcode op, Forms forms, const IrType *type,
                              uint64_t skip, IrValue *const data[2])
{
    IrValue *offset = access->parts.offset;
    if (skip) {
        offset = ADD(ADD, s->module->i32, offset, WORD(skip));
        offset->flags = IR_NUW;
    }
    IrValue *all[] = {data[0],
                      data[1],
                      access->parts.descriptor,
                      access->parts.index,
                      offset,
                      WORD(0),
                      WORD(cache_policy(s->target, access, op))};
    return add_call(s, access->parts, forms, type, all, COUNT_OF(all));
}

void split_load_to_lds(Splitter *s, const IrValue *call)
{
    enum { SOURCE, PLACE, SIZE, OFFSET, POLICY };
    IrValue *const *given = call->operands;
    Parts from = split_parts(s, given[SOURCE]);
    IrValue *all[] = {from.descriptor, given[PLACE], given[SIZE],   from.index,
                      from.offset,     WORD(0),      given[OFFSET], given[POLICY]};
    add_call(s, from, FORMS(buffer_load_lds), call->type, all, COUNT_OF(all));
}

static IrValue *address_after(Splitter *s, const Access *access, uint64_t skip)
{
    if (!skip)
        return access->pointer;
    IrValue *distance = LITERAL(s->module->i64, skip);
    IrValue *address = ADD(GETELEMENTPTR, access->pointer->type, access->pointer, distance);
    address->memory.type = s->module->i8;
    return address;
}

static IrValue *describe_piece(const Access *access, IrValue *piece, const IrType *type, uint64_t skip)
{
    piece->flags = access->instruction->flags | (access->is_volatile ? IR_VOLATILE : 0);
    piece->memory.scope = SCOPE_SYSTEM;
    piece->memory.type = type;
    piece->memory.align = 1U << bits_trailing_zeros(access->instruction->memory.align | skip);
    return piece;
}

static IrValue *load_piece(Splitter *s, const Access *access, const IrType *type, uint64_t skip)
{
    if (access->pointer)
        return describe_piece(access, ADD(LOAD, type, address_after(s, access, skip)), type, skip);
    bool is_atomic = ordering_of(access->instruction) != ORDER_NOT_ATOMIC;
    Forms forms = is_atomic ? FORMS(atomic_buffer_load) : FORMS(buffer_load);
    return add_intrinsic(s, access, IR_LOAD, forms, type, skip, (IrValue *[2]){0});
}

static void store_piece(Splitter *s, const Access *access, IrValue *data, uint64_t skip)
{
    const IrType *nothing = s->module->void_type;
    if (access->pointer)
        describe_piece(access, ADD(STORE, nothing, data, address_after(s, access, skip)), data->type, skip);
    else
        add_intrinsic(s, access, IR_STORE, FORMS(buffer_store), nothing, skip, (IrValue *[2]){data});
}

/* ---- Values. Recursion follows the nesting of types, which the front end limits. ---- */

/* An array or a struct moves member by member, which leaves its padding alone. */
static IrValue *load_value(Splitter *s, const Access *access, const IrType *type, uint64_t skip)
{
    if (!ir_type_is_aggregate(type))
        return load_piece(s, access, type, skip);
    IrValue *whole = ir_poison(s->function->arena, type);
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue *member =
            load_value(s, access, ir_type_member(type, i), skip + ir_type_member_offset(type, i));
        whole = ir_with_index(s->function, ADD(INSERTVALUE, type, whole, member), i);
    }
    return whole;
}

static void store_value(Splitter *s, const Access *access, IrValue *value, uint64_t skip)
{
    const IrType *type = value->type;
    if (!ir_type_is_aggregate(type)) {
        store_piece(s, access, value, skip);
        return;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue *member = ir_with_index(s->function, ADD(EXTRACTVALUE, ir_type_member(type, i), value), i);
        store_value(s, access, member, skip + ir_type_member_offset(type, i));
    }
}

/* ---- Atomics. lower/atomic.c has left only those that the hardware has. ---- */

static Forms update_forms(const Splitter *s, const IrValue *atomic)
{
    switch (atomic->detail) {
    case IR_ATOMIC_XCHG: return FORMS(buffer_atomic_swap);
    case IR_ATOMIC_ADD: return FORMS(buffer_atomic_add);
    case IR_ATOMIC_SUB: return FORMS(buffer_atomic_sub);
    case IR_ATOMIC_AND: return FORMS(buffer_atomic_and);
    case IR_ATOMIC_OR: return FORMS(buffer_atomic_or);
    case IR_ATOMIC_XOR: return FORMS(buffer_atomic_xor);
    case IR_ATOMIC_MAX: return FORMS(buffer_atomic_smax);
    case IR_ATOMIC_MIN: return FORMS(buffer_atomic_smin);
    case IR_ATOMIC_UMAX: return FORMS(buffer_atomic_umax);
    case IR_ATOMIC_UMIN: return FORMS(buffer_atomic_umin);
    case IR_ATOMIC_UINC_WRAP: return FORMS(buffer_atomic_inc);
    case IR_ATOMIC_UDEC_WRAP: return FORMS(buffer_atomic_dec);
    case IR_ATOMIC_USUB_SAT: return FORMS(buffer_atomic_sub_clamp_u32);
    case IR_ATOMIC_USUB_COND: return FORMS(buffer_atomic_cond_sub_u32);
    case IR_ATOMIC_FADD: return FORMS(buffer_atomic_fadd);
    case IR_ATOMIC_FMAX: return FORMS(buffer_atomic_fmax);
    case IR_ATOMIC_FMIN: return FORMS(buffer_atomic_fmin);
    default: diag_fail(s->c, DIAG_INTERNAL, atomic->location, "no buffer intrinsic does this atomicrmw");
    }
}

static IrValue *as_integer(Splitter *s, IrValue *value)
{
    if (value->type->kind != IR_TYPE_POINTER)
        return value;
    return ADD(PTRTOINT, ir_type_integer(s->module, value->type->bits), value);
}

static IrValue *compare_and_swap(Splitter *s, const Access *access, const IrValue *atomic)
{
    IrValue *expected = as_integer(s, atomic->operands[1]);
    IrValue *data[] = {as_integer(s, atomic->operands[2]), expected};
    IrValue *old =
        add_intrinsic(s, access, IR_CMPXCHG, FORMS(buffer_atomic_cmpswap), expected->type, 0, data);
    IrValue *matched = ADD(ICMP, s->module->i1, old, expected);
    matched->detail = IR_EQ;

    const IrType *pair = atomic->type;
    if (pair->fields[0] != old->type)
        old = ADD(INTTOPTR, pair->fields[0], old);
    IrValue *half = ADD(INSERTVALUE, pair, ir_poison(s->function->arena, pair), old);
    ir_with_index(s->function, half, 0);
    return ir_with_index(s->function, ADD(INSERTVALUE, pair, half, matched), 1);
}

static IrValue *perform(Splitter *s, const Access *access, const IrValue *instruction)
{
    const IrType *type = instruction->memory.type;
    if (instruction->op == IR_LOAD)
        return load_value(s, access, type, 0);
    if (instruction->op == IR_CMPXCHG)
        return compare_and_swap(s, access, instruction);
    if (instruction->op == IR_STORE) {
        store_value(s, access, instruction->operands[0], 0);
        return NULL;
    }
    IrValue *data[2] = {instruction->operands[1]};
    return add_intrinsic(s, access, IR_ATOMICRMW, update_forms(s, instruction), type, 0, data);
}

IrValue *split_access(Splitter *s, const IrValue *access)
{
    uint64_t size = access->memory.type->store_size;
    if (ordering_of(access) != ORDER_NOT_ATOMIC && (size > 8 || access->memory.align < size))
        diag_fail(s->c, DIAG_UNSUPPORTED, access->location,
                  "an atomic access must be of at most 64 bits and aligned to its size");
    Access through = access_through(s, access, ir_address_of(access));
    add_fence(s, access, ORDER_RELEASE);
    IrValue *result = perform(s, &through, access);
    add_fence(s, access, ORDER_ACQUIRE);
    return result;
}

/* ---- memcpy, memmove and memset. lower/transfer.c has left only short ones. ---- */

/* The most of the bytes that are left which one instruction moves. */
static const IrType *piece_type(const Splitter *s, uint64_t left)
{
    if (left >= 8)
        return ir_type_vector(s->module, s->module->i32, (uint32_t)MIN(left / 4, 4));
    if (left >= 4)
        return s->module->i32;
    return left >= 2 ? s->module->i16 : s->module->i8;
}

static IrValue *repeat_byte(Splitter *s, IrValue *byte, const IrType *type)
{
    const IrType *i32 = s->module->i32;
    IrValue *word = ADD(MUL, i32, ADD(ZEXT, i32, byte), WORD(0x01010101));
    if (type->kind != IR_TYPE_VECTOR)
        return split_resize(s, word, type, IR_ZEXT);
    IrValue *words = ir_poison(s->function->arena, type);
    for (uint32_t i = 0; i < type->count; i++)
        words = ADD(INSERTELEMENT, type, words, word, WORD(i));
    return words;
}

/* Everything is loaded before anything is stored, so the source and the destination may overlap. */
void split_transfer(Splitter *s, const IrValue *transfer)
{
    uint64_t size = (uint64_t)transfer->operands[2]->bits;
    Access to = access_through(s, transfer, transfer->operands[0]);
    Access from = access_through(s, transfer, transfer->operands[1]); /* for memset, `pointer` is the byte */
    IrValueArray pieces = {0};
    for (uint64_t done = 0; done < size; done += ARRAY_LAST(pieces)->type->store_size) {
        const IrType *type = piece_type(s, size - done);
        IrValue *piece = transfer->intrinsic == IR_memset ? repeat_byte(s, from.pointer, type)
                                                          : load_piece(s, &from, type, done);
        ARRAY_PUSH(&s->c->scratch, pieces, piece);
    }
    uint64_t done = 0;
    ARRAY_EACH (i, pieces) {
        store_piece(s, &to, pieces.items[i], done);
        done += pieces.items[i]->type->store_size;
    }
}

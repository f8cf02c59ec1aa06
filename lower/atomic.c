/* Atomics that the hardware lacks, as compare-and-swap loops on the word that holds the value. */
#include "lower/atomic.h"

#include "ir/fat_pointer.h"
#include "lower/editor.h"

static const IrType *value_type(const IrValue *atomic)
{
    return atomic->operands[1]->type;
}

AtomicOperation lower_operation_on_type(AtomicOperation operation, const IrType *type)
{
    if (type->kind != IR_TYPE_VECTOR || operation == ATOMIC_SWAP)
        return operation;
    if (operation != ATOMIC_FADD || type->element->bits != 16)
        return ATOMIC_NONE;
    return type->element->kind == IR_TYPE_HALF ? ATOMIC_FADD_HALVES : ATOMIC_FADD_BFLOATS;
}

AtomicOperation lower_atomic_operation(const IrValue *atomic)
{
    static const uint8_t operations[IR_ATOMIC_COUNT] = {
        [IR_ATOMIC_XCHG] = ATOMIC_SWAP,
        [IR_ATOMIC_ADD] = ATOMIC_ADD,
        [IR_ATOMIC_SUB] = ATOMIC_SUB,
        [IR_ATOMIC_AND] = ATOMIC_AND,
        [IR_ATOMIC_OR] = ATOMIC_OR,
        [IR_ATOMIC_XOR] = ATOMIC_XOR,
        [IR_ATOMIC_MAX] = ATOMIC_SMAX,
        [IR_ATOMIC_MIN] = ATOMIC_SMIN,
        [IR_ATOMIC_UMAX] = ATOMIC_UMAX,
        [IR_ATOMIC_UMIN] = ATOMIC_UMIN,
        [IR_ATOMIC_UINC_WRAP] = ATOMIC_INC,
        [IR_ATOMIC_UDEC_WRAP] = ATOMIC_DEC,
        [IR_ATOMIC_FADD] = ATOMIC_FADD,
        [IR_ATOMIC_FMAX] = ATOMIC_FMAX,
        [IR_ATOMIC_FMIN] = ATOMIC_FMIN,
        [IR_ATOMIC_USUB_SAT] = ATOMIC_USUB_SAT,
        [IR_ATOMIC_USUB_COND] = ATOMIC_USUB_COND,
    };
    if (atomic->op == IR_CMPXCHG)
        return ATOMIC_COMPARE_AND_SWAP;
    return lower_operation_on_type((AtomicOperation)operations[atomic->detail], value_type(atomic));
}

Format lower_atomic_format(AddressSpace space)
{
    if (space == SPACE_LDS)
        return FORMAT_DS;
    if (ir_space_is_fat(space))
        return FORMAT_MUBUF;
    return space == SPACE_FLAT ? FORMAT_FLAT : FORMAT_GLOBAL;
}

/* Whether the instruction works on all the memory that the atomic's marks leave possible. PCIe carries only
 * add, exchange and compare-and-swap. Float atomics do nothing on fine-grained memory, unless the device's
 * own cache can do them. */
static bool reaches_its_memory(const Target *target, const IrValue *atomic, AtomicOperation operation)
{
    if (operation == ATOMIC_COMPARE_AND_SWAP || operation == ATOMIC_SWAP || operation == ATOMIC_ADD)
        return true;
    if (atomic->flags & IR_NO_FINE_GRAINED)
        return true;
    bool is_cached = target_has(target, FEATURE_CACHED_REMOTE_ATOMICS);
    if (ir_type_is_float(ir_type_scalar(value_type(atomic))) && !is_cached)
        return false;
    return atomic->flags & IR_NO_REMOTE || (is_cached && atomic->memory.scope != SCOPE_SYSTEM);
}

/* Some processors flush denormals in a sum of floats, whatever the mode says. */
static bool flushes_too_much(const Target *target, const IrFunction *function, const IrValue *atomic)
{
    if (!target_has(target, FEATURE_FLUSHING_ATOMICS) || atomic->flags & IR_IGNORE_DENORMALS)
        return false;
    DenormalMode mode = function->float_mode.f32;
    bool may_flush = mode.operands == DENORMALS_FLUSHED && mode.results == DENORMALS_FLUSHED;
    return lower_atomic_operation(atomic) == ATOMIC_FADD && value_type(atomic)->bits == 32 && !may_flush;
}

static bool is_native(const Target *target, const IrFunction *function, const IrValue *atomic)
{
    const IrType *type = value_type(atomic);
    AddressSpace space = atomic->operands[0]->type->space;
    AtomicOperation operation = lower_atomic_operation(atomic);
    Opcode opcode =
        target_atomic_opcode(target, lower_atomic_format(space), operation, type->bits / 32, true);
    if (opcode == M_none || target_always_returns(target, opcode))
        return false;
    if (space == SPACE_LDS)
        return true;
    return reaches_its_memory(target, atomic, operation) && !flushes_too_much(target, function, atomic);
}

/* What the atomic leaves in memory, given what it found. */
static IrValue *updated(Editor *e, IrValue *old)
{
    static const struct {
        uint8_t op;
        uint16_t intrinsic;
    } plain[IR_ATOMIC_COUNT] = {
        [IR_ATOMIC_ADD] = {IR_ADD},
        [IR_ATOMIC_SUB] = {IR_SUB},
        [IR_ATOMIC_AND] = {IR_AND},
        [IR_ATOMIC_OR] = {IR_OR},
        [IR_ATOMIC_XOR] = {IR_XOR},
        [IR_ATOMIC_FADD] = {IR_FADD},
        [IR_ATOMIC_FSUB] = {IR_FSUB},
        [IR_ATOMIC_MAX] = {IR_INTRINSIC, IR_smax},
        [IR_ATOMIC_MIN] = {IR_INTRINSIC, IR_smin},
        [IR_ATOMIC_UMAX] = {IR_INTRINSIC, IR_umax},
        [IR_ATOMIC_UMIN] = {IR_INTRINSIC, IR_umin},
        [IR_ATOMIC_FMAX] = {IR_INTRINSIC, IR_maxnum},
        [IR_ATOMIC_FMIN] = {IR_INTRINSIC, IR_minnum},
        [IR_ATOMIC_FMAXIMUM] = {IR_INTRINSIC, IR_maximum},
        [IR_ATOMIC_FMINIMUM] = {IR_INTRINSIC, IR_minimum},
        [IR_ATOMIC_USUB_SAT] = {IR_INTRINSIC, IR_usub_sat},
    };
    const IrType *type = old->type;
    IrValue *value = e->original->operands[1];
    if (e->original->op == IR_CMPXCHG)
        return EDIT(SELECT, type, EDIT_COMPARE(IR_EQ, old, value), e->original->operands[2], old);
    switch (e->original->detail) {
    case IR_ATOMIC_XCHG: return value;
    case IR_ATOMIC_NAND: return EDIT(XOR, type, EDIT(AND, type, old, value), NUMBER(type, -1));
    case IR_ATOMIC_UINC_WRAP: {
        IrValue *wraps = EDIT_COMPARE(IR_UGE, old, value);
        return EDIT(SELECT, type, wraps, NUMBER(type, 0), EDIT(ADD, type, old, NUMBER(type, 1)));
    }
    case IR_ATOMIC_UDEC_WRAP: return EDIT_INTRINSIC(umin, type, EDIT(SUB, type, old, NUMBER(type, 1)), value);
    case IR_ATOMIC_USUB_COND: return EDIT_INTRINSIC(umin, type, EDIT(SUB, type, old, value), old);
    default: {
        IrValue *result = edit_add(e, plain[e->original->detail].op, type, 0, VALUES(old, value));
        result->intrinsic = plain[e->original->detail].intrinsic;
        return result;
    }
    }
}

static IrValue *result_from(Editor *e, IrValue *old)
{
    const IrType *pair = e->original->type;
    if (e->original->op != IR_CMPXCHG)
        return old;
    IrValue *matched = EDIT_COMPARE(IR_EQ, old, e->original->operands[1]);
    IrValue *half =
        ir_with_index(e->function, EDIT(INSERTVALUE, pair, ir_poison(e->function->arena, pair), old), 0);
    return ir_with_index(e->function, EDIT(INSERTVALUE, pair, half, matched), 1);
}

static IrValue *aligned(IrValue *access, const IrType *type)
{
    access->memory.type = type;
    access->memory.align = (uint32_t)type->store_size;
    return access;
}

/* No other lane can see private memory. */
static IrValue *update_privately(Editor *e, IrValue *pointer)
{
    const IrType *type = value_type(e->original);
    IrValue *old = aligned(EDIT(LOAD, type, pointer), type);
    aligned(EDIT(STORE, e->module->void_type, updated(e, old), pointer), type);
    return result_from(e, old);
}

/* Reads the word, works out the new one, and swaps it in if nobody has changed it meanwhile; otherwise tries
 * again. A value of less than a word is a field of it, `shift` bits up. */
static IrValue *update_in_loop(Editor *e)
{
    const IrType *type = value_type(e->original);
    const IrType *bits = ir_type_integer(e->module, type->bits);
    const IrType *word = type->bits < 32 ? e->module->i32 : bits;
    IrValue *pointer = e->original->operands[0];
    IrValue *shift = NUMBER(word, 0);
    if (e->original->memory.align < 4) {
        const IrType *number = ir_type_integer(e->module, ir_index_bits(pointer->type));
        shift =
            EDIT(SHL, word, EDIT(AND, word, EDIT(PTRTOINT, word, pointer), NUMBER(word, 3)), NUMBER(word, 3));
        pointer = EDIT_INTRINSIC(ptrmask, pointer->type, pointer, NUMBER(number, -4));
    }
    IrValue *others =
        EDIT(XOR, word, EDIT(SHL, word, NUMBER(word, bits_low_mask(type->bits)), shift), NUMBER(word, -1));

    IrValue *expected = edit_open_loop(e, "atomic", aligned(EDIT(LOAD, word, pointer), word));
    IrValue *old_bits = edit_convert(e, EDIT(LSHR, word, expected, shift), bits);
    IrValue *old = edit_convert(e, old_bits, type);
    IrValue *new_bits = edit_convert(e, updated(e, old), bits);
    IrValue *field = EDIT(SHL, word, edit_convert(e, new_bits, word), shift);
    IrValue *desired = EDIT(OR, word, EDIT(AND, word, expected, others), field);
    const IrType *pair = ir_type_struct(e->module, (const IrType *[]){word, e->module->i1}, 2, false);
    IrValue *swap = EDIT(CMPXCHG, pair, pointer, expected, desired);
    swap->memory = e->original->memory;
    if (e->original->op != IR_CMPXCHG) /* an attempt that fails is only made again */
        swap->memory.failure_ordering = ORDER_MONOTONIC;
    swap->flags = e->original->flags;
    IrValue *seen = ir_with_index(e->function, EDIT(EXTRACTVALUE, word, aligned(swap, word)), 0);
    edit_close_loop(e, expected, seen, EDIT_COMPARE(IR_EQ, seen, expected));
    return result_from(e, old);
}

/* A 64-bit flat atomic does nothing if its address is private. */
static IrValue *update_flat(Editor *e, bool native)
{
    IrValue *flat = e->original->operands[0];
    IrValue *is_private = edit_is_private(e, flat);
    IrBlock *alone = edit_new_block(e, "atomic.private"), *shared = edit_new_block(e, "atomic.shared");
    IrBlock *join = edit_new_block(e, "atomic.join");
    edit_branch(e, is_private, alone, shared);
    IrValue *offset = EDIT(ADDRSPACECAST, ir_type_pointer(e->module, SPACE_PRIVATE), flat);
    IrValue *private_result = update_privately(e, offset);
    edit_branch(e, NULL, join, NULL);
    e->block = shared;
    IrValue *shared_result = native ? edit_repeat_original(e) : update_in_loop(e);
    shared = e->block;
    edit_branch(e, NULL, join, NULL);
    return edit_phi(e, private_result, alone, shared_result, shared);
}

void lower_atomic(Context *c, const Target *target, IrFunction *function, IrValue *atomic)
{
    const IrType *type = value_type(atomic);
    AddressSpace space = atomic->operands[0]->type->space;
    if (space != SPACE_PRIVATE &&
        (type->bits > 64 || !bits_is_power_of_two(type->bits) || atomic->memory.align < type->store_size))
        diag_fail(c, DIAG_UNSUPPORTED, atomic->location,
                  "an atomic operation must be of 8, 16, 32 or 64 bits and aligned to its size");
    bool native = space != SPACE_PRIVATE && is_native(target, function, atomic);
    bool may_be_private = space == SPACE_FLAT && type->bits == 64 && !(atomic->flags & IR_NOT_PRIVATE);
    if (native && !may_be_private)
        return;
    Editor editor = edit_begin(function, atomic);
    Editor *e = &editor;
    if (space == SPACE_PRIVATE)
        edit_finish(e, update_privately(e, atomic->operands[0]));
    else if (may_be_private)
        edit_finish(e, update_flat(e, native));
    else
        edit_finish(e, update_in_loop(e));
}

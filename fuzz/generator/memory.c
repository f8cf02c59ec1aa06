/* Windows into every kind of memory, and the statements that load, store, copy and exchange through them.
 * Only values with exact bits and no padding go into a window, since they may come out as any type. */
#include "fuzz/generator/callees.h"

#include "fuzz/generator/rare_pointers.h"
#include "target/instruction.h"

/* ---- Single instructions ---- */

IrValue *emit_element(Generator *g, const IrType *element, IrValue *pointer, IrValue *index)
{
    IrValue *address = emit(g, IR_GETELEMENTPTR, pointer->type, OPERANDS(pointer, index));
    address->memory.type = element;
    address->flags = chance(g, 50) ? IR_INBOUNDS | IR_NSW : 0;
    return address;
}

IrValue *emit_offset(Generator *g, IrValue *pointer, IrValue *bytes)
{
    return bytes->op == IR_CONSTANT && !bytes->bits ? pointer
                                                    : emit_element(g, g->module->i8, pointer, bytes);
}

static IrValue *aligned(IrValue *access, uint32_t align)
{
    access->memory.align = align;
    access->memory.scope = SCOPE_SYSTEM;
    return access;
}

IrValue *emit_load(Generator *g, const IrType *type, IrValue *pointer, uint32_t align)
{
    IrValue *load = aligned(emit(g, IR_LOAD, type, OPERANDS(pointer)), align);
    load->memory.type = type;
    AddressSpace space = pointer->type->space;
    if (space == SPACE_CONSTANT || space == SPACE_CONSTANT_32)
        return load;
    bool is_read_only = (traits_of(g, pointer) & (READ_ONLY | MAY_CHANGE)) == READ_ONLY;
    return with_traits(g, load, space == SPACE_PRIVATE || is_read_only ? JOINED : JOINED | helper_traits(g));
}

IrValue *emit_store(Generator *g, IrValue *value, IrValue *pointer, uint32_t align)
{
    return aligned(emit(g, IR_STORE, g->module->void_type, OPERANDS(value, pointer)), align);
}

IrValue *emit_alloca(Generator *g, const IrType *type, uint32_t align)
{
    IrFunction *function = g->body->function;
    IrBlock *entry = function->blocks.items[0];
    const IrType *pointer = ir_type_pointer(g->module, SPACE_PRIVATE);
    IrValue *alloca = ir_new_instruction(function, IR_ALLOCA, pointer, NO_LOCATION, 0, NULL);
    alloca->memory.type = type;
    return with_traits(g, ir_insert(entry, entry->first, aligned(alloca, align)), DIVERGENT);
}

IrValue *take_output(Generator *g, uint64_t size, uint32_t align)
{
    if (!g->body->output)
        return emit_alloca(g, ir_type_array(g->module, g->module->i8, (uint32_t)size + 1), align);
    uint32_t offset = (uint32_t)bits_align(g->body->output_size, align);
    g->body->output_size = offset + (uint32_t)size;
    return emit_offset(g, g->body->output, int32(g, offset));
}

/* ---- Windows ---- */

const IrType *window_type(Generator *g)
{
    return ir_type_array(g->module, g->module->i32, WINDOW_SIZE / 4);
}

IrValue *initialized(Generator *g, IrValue *window)
{
    if (has(g, WITH_COPIES) && chance(g, 50)) {
        IrValue *byte = pick(g, g->module->i8), *size = int32(g, WINDOW_SIZE),
                *no = splat(g, g->module->i1, 0);
        aligned(emit_intrinsic(g, IR_memset, g->module->void_type, OPERANDS(window, byte, size, no)), 4);
    } else {
        emit_store(g, pick(g, shaped(g, g->module->i32, WINDOW_SIZE / 4)), window, WINDOW_ALIGNMENT);
    }
    return window;
}

IrGlobal *add_global(Generator *g, AddressSpace space, const IrType *type)
{
    IrGlobal *global = ARENA_NEW(g->arena, IrGlobal);
    Text name = {.arena = g->arena};
    text_format(&name, "g%u", g->module->globals.count);
    *global =
        (IrGlobal){{text_view(&name), .index = g->module->globals.count}, type, space, WINDOW_ALIGNMENT};
    global->symbol.linkage = chance(g, 60) ? LINKAGE_INTERNAL : LINKAGE_EXTERNAL;
    global->symbol.dso_local = chance(g, 50) || global->symbol.linkage == LINKAGE_INTERNAL;
    global->is_constant = space == SPACE_CONSTANT;
    global->initializer = space == SPACE_LDS             ? ir_poison(g->arena, type)
                          : type->size > 2 * WINDOW_SIZE ? ir_new_value(g->arena, IR_ZERO, type, 0)
                                                         : any_constant(g, type);
    global->address = ir_new_value(g->arena, IR_GLOBAL, ir_type_pointer(g->module, space), 0);
    global->address->global = global;
    ARRAY_PUSH(g->arena, g->module->globals, global);
    return global;
}

/* Somewhere in a variable that the program only reads, by way of a constant expression. */
static IrValue *variable_window(Generator *g)
{
    const IrType *type = ir_type_array(g->module, g->module->i64, 2 * WINDOW_SIZE / 8);
    IrValue *address = add_global(g, chance(g, 60) ? SPACE_CONSTANT : SPACE_GLOBAL, type)->address;
    IrValue *inside = ir_new_value(g->arena, IR_GETELEMENTPTR, address->type, 2);
    inside->memory.type = g->module->i64;
    inside->operands[0] = address;
    inside->operands[1] = int32(g, 2 * below(g, 3));
    inside = maybe_alias(g, inside);
    if (chance(g, 30)) { /* or by way of another variable, which the loader must relocate */
        IrGlobal *holder = add_global(g, SPACE_CONSTANT, inside->type);
        holder->initializer = inside;
        inside = emit_load(g, inside->type, holder->address, 8);
    }
    IrValue *index = build_with(g, "(either i32#0 (and i32 #4))", 0, NULL);
    return with_traits(g, emit_element(g, g->module->i64, inside, index), READ_ONLY);
}

/* The table is invented memory, which goes on in both directions. */
static IrValue *table_window(Generator *g)
{
    if (has(g, WITH_ADDRESSES)) {
        IrValue *far = emit_element(g, shaped(g, g->module->i32, 4), g->body->table, any_subscript(g));
        far->flags = 0;
        return with_traits(g, far, READ_ONLY);
    }
    IrValue *middle = emit_offset(g, g->body->table, int32(g, ONE_OF(g, uint32_t, 256, 256, 4096, 0x100000)));
    IrValue *index = build_with(g,
                                "(either i32#0 i32#-1 (and i32 #3) (ashr i32 #29) (sext:i64 (ashr i32 #29)) "
                                "(zext:i64 (lshr i32 #30)) (add/nsw (and i32 #1) #-2))",
                                0, NULL);
    return with_traits(g, emit_element(g, shaped(g, g->module->i32, 4), middle, index), READ_ONLY);
}

void open_window(Generator *g, IrValue *window)
{
    offer(g, window);
    open_fat_window(g, window);
    if (has(g, WITH_FLAT) && window->type->space != SPACE_FLAT && chance(g, 70))
        offer(g, BUILD(g, "(addrspacecast:p0 x)", window));
}

/* How many windows lie before the one that is used. The frames of all calls must fit the stack together. */
static uint32_t any_padding(Generator *g)
{
    /* Compilers allow a fixed amount for callees whose stack they cannot sum. */
    if (!g->body->global_item && (has(g, WITH_RECURSION) || has(g, WITH_WEAK)))
        return 0;
    if (!has(g, WITH_FAR_DATA))
        return chance(g, 85) ? 0 : ONE_OF(g, uint32_t, 1, 63, 70);
    if (has(g, WITH_CALLS))
        return ONE_OF(g, uint32_t, 31, 62, 63, 64, 70);
    return ONE_OF(g, uint32_t, 31, 62, 63, 64, 127, 255, 511, 520);
}

/* It may be at the end of an array, which puts it, other variables and spills beyond an offset's reach. */
static IrValue *private_window(Generator *g)
{
    uint32_t before = any_padding(g);
    const IrType *type = before ? ir_type_array(g->module, window_type(g), before + 1) : window_type(g);
    IrValue *array = emit_alloca(g, type, ONE_OF(g, uint32_t, 16, 16, 16, 64));
    if (has(g, WITH_FAR_DATA)) /* so that no compiler can trim the array */
        emit_store(g, int32(g, 0), array, 4)->flags = IR_VOLATILE;
    return emit_offset(g, array, int32(g, before * WINDOW_SIZE));
}

void open_windows(Generator *g)
{
    Body *body = g->body;
    g->forbidden = LOOSE;
    if (body->data && (has(g, WITH_GLOBAL) || has(g, WITH_FAT_POINTERS)))
        open_window(g, emit_element(g, window_type(g), body->data, body->global_item));
    for (unsigned count = has(g, WITH_PRIVATE) ? 1 + below(g, 2) : 0; count > 0; count--)
        open_window(g, initialized(g, private_window(g)));
    declare_variables(g);
    open_lds_windows(g);
    open_constant_32_window(g);
    g->forbidden |= chance(g, 50) ? DIVERGENT : 0;
    if (body->table && (has(g, WITH_CONSTANT) || has(g, WITH_ADDRESSES)))
        open_window(g, table_window(g));
    if (has(g, WITH_VARIABLES))
        open_window(g, variable_window(g));
    if (has(g, WITH_VARIABLES) && body->global_item && !has(g, WITH_LAUNCH) && chance(g, 50)) {
        const IrType *type = ir_type_array(g->module, window_type(g), MAX_ITEMS);
        open_window(g, emit_element(g, window_type(g), add_global(g, SPACE_GLOBAL, type)->address,
                                    body->global_item));
    }
}

static bool is_window(const IrType *type, const void *wanted)
{
    return type->kind == IR_TYPE_POINTER && (!wanted || type == wanted);
}

IrValue *find_window(Generator *g, const IrType *type, unsigned without)
{
    unsigned forbidden = g->forbidden;
    g->forbidden = without | LOOSE;
    IrValue *window = find(g, is_window, type);
    g->forbidden = forbidden;
    return window;
}

void add_pointer(Generator *g)
{
    IrValue *window = find_window(g, NULL, 0);
    if (!window)
        return;
    AddressSpace space = window->type->space;
    IrValue *other = find_window(g, window->type, 0);
    g->forbidden |= LOOSE;
    if (space == SPACE_CONSTANT && g->body->table && chance(g, 50))
        offer(g, table_window(g));
    else if (window->op == IR_ADDRSPACECAST && space == SPACE_FLAT && chance(g, 30))
        offer(g, BUILD(g, "(addrspacecast:~y x)", window, window->operands[0]));
    else if (space == SPACE_GLOBAL && !has(g, WITH_VARIABLES) && chance(g, 50))
        offer(g,
              with_traits(g, BUILD(g, "(either (inttoptr:~x (ptrtoint:i64 x)) (ptrmask x i64#-16))", window),
                          traits_of(g, window)));
    else if (chance(g, 25))
        offer(g, BUILD(g, "(icmp/loose x y)", window, chance(g, 50) ? other : splat(g, window->type, 0)));
    else
        offer(g, with_traits(g, BUILD(g, "(select i1 x y)", window, other),
                             traits_of(g, window) & traits_of(g, other) & READ_ONLY ? 0 : MAY_CHANGE));
}

/* ---- Places in a window ---- */

typedef struct {
    IrValue *pointer;
    uint32_t align;
} Place;

static Place any_place(Generator *g, IrValue *window, uint64_t size, uint32_t least_align)
{
    uint32_t natural = MIN(UINT32_C(1) << bits_length(MAX(size, 1) - 1), WINDOW_ALIGNMENT);
    uint32_t align = chance(g, 75) ? natural : ONE_OF(g, uint32_t, 1, 2, 4, 4, 8, 16);
    align = MAX(align, least_align);
    uint32_t last = (WINDOW_SIZE - (uint32_t)size) / align, mask = 0;
    if (last && chance(g, 35)) {
        mask = (uint32_t)bits_low_mask(1 + below(g, bits_length(last + 1) - 1));
        IrValue *index = BUILD(g, "(and x y)", pick_without(g, g->module->i32, LOOSE), int32(g, mask));
        if (chance(g, 30))
            index = resize(g, index, g->module->i64);
        window = emit_element(g, ir_type_array(g->module, g->module->i8, align), window, index);
    }
    /* Accesses crowd at the start, so that they overlap and adjoin. */
    uint32_t slot = below(g, (chance(g, 60) ? MIN(last - mask, 3) : last - mask) + 1);
    return (Place){emit_offset(g, window, int32(g, slot * align)), align};
}

static const IrType *storable_type(Generator *g)
{
    const IrType *type = promising_type(g);
    bool is_whole = !ir_type_is_aggregate(type) && ir_type_scalar(type)->bits % 8 == 0;
    return is_whole && type->store_size <= WINDOW_SIZE ? type : g->module->i32;
}

static Scope any_scope(Generator *g)
{
    return (Scope)below(g, SCOPE_SYSTEM + 1);
}

static void qualify(Generator *g, IrValue *access, const IrType *type, Ordering one_way)
{
    if (!has(g, WITH_ATOMICS) || !g->body->output || chance(g, 60))
        return;
    access->flags = ONE_OF(g, uint32_t, 0, 0, IR_VOLATILE, IR_NONTEMPORAL);
    if (access->flags || length_of(type) || !bits_is_power_of_two(type->bits) || type->bits > 64 ||
        access->memory.align < type->size)
        return;
    access->memory.ordering = ONE_OF(g, uint8_t, ORDER_UNORDERED, ORDER_MONOTONIC, one_way, ORDER_SEQUENTIAL);
    access->memory.scope = any_scope(g);
}

void add_load(Generator *g)
{
    IrValue *window = find_window(g, NULL, 0);
    const IrType *type = storable_type(g);
    for (unsigned count = !window ? 0 : chance(g, 25) ? 3 : 1; count > 0; count--) {
        Place place = any_place(g, window, type->store_size, 1);
        IrValue *load = emit_load(g, type, place.pointer, place.align);
        if (!(traits_of(g, window) & READ_ONLY))
            qualify(g, load, type, ORDER_ACQUIRE);
        else if (window->op != IR_SELECT && chance(g, 20) && !(traits_of(g, window) & MAY_CHANGE))
            load->flags = IR_INVARIANT;
        offer(g, load);
    }
}

void add_store(Generator *g)
{
    IrValue *window = find_window(g, NULL, READ_ONLY);
    const IrType *type = storable_type(g);
    for (unsigned count = !window ? 0 : chance(g, 25) ? 3 : 1; count > 0; count--) {
        IrValue *value = pick_without(g, type, LOOSE | OPEN_NAN);
        Place place = any_place(g, window, type->store_size, 1);
        qualify(g, emit_store(g, value, place.pointer, place.align), type, ORDER_RELEASE);
        facts_of(g, ir_is_constant(value) ? window : value)->is_used &= window->type->space == SPACE_GLOBAL;
    }
}

/* Any value at all may be stored, and loaded again as its own type. */
void add_round_trip(Generator *g)
{
    IrValue *window = chance(g, 15) ? find_window(g, NULL, 0) : NULL;
    IrValue *value = window ? window : pick(g, promising_type(g));
    const IrType *type = value->type;
    uint32_t align = chance(g, 70) ? MIN(type->align, WINDOW_ALIGNMENT) : ONE_OF(g, uint32_t, 1, 2, 4);
    IrValue *place = has(g, WITH_PRIVATE) && chance(g, 70) ? emit_alloca(g, type, align)
                                                           : take_output(g, type->store_size, align);
    emit_store(g, value, place, align);
    if (!window && chance(g, 30))
        add_store(g);
    offer(g, with_traits(g, emit_load(g, type, place, align), traits_of(g, value)));
}

/* ---- Atomics ---- */

static IrValue *ordered(Generator *g, IrValue *atomic)
{
    atomic->memory.ordering = ONE_OF(g, uint8_t, ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_RELEASE,
                                     ORDER_ACQUIRE_RELEASE, ORDER_SEQUENTIAL);
    atomic->memory.scope = any_scope(g);
    return atomic;
}

/* Without these promises, many operations need a compare-and-swap loop. */
static uint32_t any_memory_marks(Generator *g, IrAtomicOperation operation)
{
    uint32_t marks =
        ONE_OF(g, uint32_t, 0, 0, IR_NO_FINE_GRAINED, IR_NO_REMOTE, IR_NO_FINE_GRAINED | IR_NO_REMOTE);
    return operation == IR_ATOMIC_FADD && chance(g, 30) ? marks | IR_IGNORE_DENORMALS : marks;
}

static IrValue *emit_atomic(Generator *g, IrAtomicOperation operation, IrValue *pointer, IrValue *value)
{
    IrValue *atomic =
        aligned(emit(g, IR_ATOMICRMW, value->type, OPERANDS(pointer, value)), value->type->align);
    atomic->detail = (uint8_t)operation;
    atomic->flags = any_memory_marks(g, operation);
    return with_traits(g, ordered(g, atomic), DIVERGENT | helper_traits(g));
}

/* The place gets an exact value again afterwards. */
static void add_float_atomic(Generator *g, IrValue *pointer, const IrType *type)
{
    IrAtomicOperation operation = chance(g, 30) ? IR_ATOMIC_FADD : IR_ATOMIC_FADD + below(g, 6);
    emit_store(g, pick(g, type), pointer, type->align);
    offer(g, emit_atomic(g, operation, pointer, pick(g, type)));
    offer(g, with_traits(g,
                         emit_atomic(g, IR_ATOMIC_XCHG, pointer,
                                     any_constant(g, ir_type_integer(g->module, type->bits))),
                         LOOSE));
}

static void add_compare_exchange(Generator *g, IrValue *pointer, const IrType *type)
{
    IrValue *expected =
        chance(g, 50) ? BUILD(g, "(select i1 x _)", emit_load(g, type, pointer, type->align)) : pick(g, type);
    IrValue *desired = pick(g, type);
    const IrType *pair = ir_type_struct(g->module, (const IrType *[]){type, g->module->i1}, 2, false);
    IrValue *exchange = aligned(emit(g, IR_CMPXCHG, pair, OPERANDS(pointer, expected, desired)), type->align);
    exchange->memory.failure_ordering = ONE_OF(g, uint8_t, ORDER_MONOTONIC, ORDER_ACQUIRE, ORDER_SEQUENTIAL);
    offer(g, with_traits(g, ordered(g, exchange), DIVERGENT | helper_traits(g)));
}

static void add_fence(Generator *g, Ordering ordering, Scope scope)
{
    IrValue *fence = emit(g, IR_FENCE, g->module->void_type, 0, NULL);
    fence->memory.ordering = ordering;
    fence->memory.scope = scope;
}

void add_atomic(Generator *g)
{
    static const uint8_t integer_operations[] = {
        IR_ATOMIC_ADD,  IR_ATOMIC_AND,       IR_ATOMIC_OR,        IR_ATOMIC_XOR,       IR_ATOMIC_MAX,
        IR_ATOMIC_MIN,  IR_ATOMIC_UMAX,      IR_ATOMIC_UMIN,      IR_ATOMIC_SUB,       IR_ATOMIC_XCHG,
        IR_ATOMIC_NAND, IR_ATOMIC_UINC_WRAP, IR_ATOMIC_UDEC_WRAP, IR_ATOMIC_USUB_COND, IR_ATOMIC_USUB_SAT};
    enum { COMMUTING = 8 }; /* the first ones: their order does not matter, so all lanes may share a place */
    if (!g->body->output)
        return;
    g->forbidden |= LOOSE | OPEN_NAN;
    unsigned kind = below(g, 10);
    if (kind == 0) {
        Scope scope = any_scope(g);
        add_fence(g, ORDER_ACQUIRE + below(g, 4), scope);
        return;
    }
    if (kind == 1 && g->body->shared) {
        unsigned which = below(g, COMMUTING);
        IrValue *place = emit_offset(g, g->body->shared, int32(g, which * SHARED_BYTES / COMMUTING));
        emit_atomic(g, integer_operations[which], place, pick(g, g->module->i32));
        return;
    }
    const IrType *type = any_scalar_type(g);
    if (!bits_is_power_of_two(type->bits) || type->bits < 8 || type->bits > 64)
        type = g->module->i32;
    if (ir_type_is_float(type) && type->bits == 16 && has(g, WITH_VECTORS) && chance(g, 50))
        type = shaped(g, type, 2);
    IrValue *window = find_window(g, NULL, READ_ONLY);
    IrValue *pointer = window ? any_place(g, window, type->size, type->align).pointer
                              : take_output(g, type->size, type->align);
    if (type->kind != IR_TYPE_INTEGER) {
        add_float_atomic(g, pointer, type);
    } else if (kind < 4) {
        add_compare_exchange(g, pointer, type);
    } else {
        IrAtomicOperation operation = integer_operations[below(g, COUNT_OF(integer_operations))];
        IrValue *old = emit_atomic(g, operation, pointer, pick(g, type));
        if (chance(g, 70))
            offer(g, old);
    }
}

/* ---- Whole ranges ---- */

void add_copy(Generator *g)
{
    IrValue *from = find_window(g, NULL, 0), *to = find_window(g, NULL, READ_ONLY);
    IrIntrinsic intrinsic =
        !from ? IR_memset : ONE_OF(g, IrIntrinsic, IR_memcpy, IR_memmove, IR_memmove, IR_memset);
    uint32_t most = chance(g, 50) ? 4 * below(g, 13) : below(g, 48);
    Place target = {NULL, WINDOW_ALIGNMENT}, source = target;
    if (g->body->table && chance(g, 10)) { /* long enough to need a loop */
        most = 100 + below(g, 300);
        source.pointer = g->body->table;
        to = NULL;
    }
    /* Two windows may be the same, and memcpy must not overlap. */
    if (to && intrinsic != IR_memcpy)
        target = any_place(g, to, most, 1);
    else
        target.pointer = take_output(g, most, target.align);
    if (intrinsic == IR_memset)
        source.pointer = pick_without(g, g->module->i8, LOOSE);
    else if (!source.pointer)
        source = any_place(g, from, most, 1);
    IrValue *size = splat(g, chance(g, 50) ? g->module->i64 : g->module->i32, most);
    if (chance(g, 30))
        size = BUILD(g, "(and x y)", pick_without(g, size->type, LOOSE), size);
    IrValue *operands[] = {target.pointer, source.pointer, size, splat(g, g->module->i1, chance(g, 10))};
    aligned(emit_intrinsic(g, intrinsic, g->module->void_type, 4, operands), MIN(target.align, source.align));
}

/* It needs every lane, as a matrix product does. */
void add_transposing_load(Generator *g)
{
    const Body *body = g->body;
    if (!target_has_opcode(g->target, M_global_load_tr_b64) ||
        body->function->convention != CONVENTION_KERNEL || body->block->id || !body->table ||
        body->table->type->space != SPACE_GLOBAL)
        return;
    g->forbidden |= LOOSE;
    IrValue *offset = BUILD(g, "(either (shl x #4) (and i32 #0x3f0))", body->item);
    IrValue *address = BUILD(g, "(offset (offset x y) (either i32#0 i32#32))", body->table, offset);
    IrValue *share = BUILD(
        g, "(either (amdgcn.global.load.tr.b64:t2i32 x) (amdgcn.global.load.tr.b128:t8i16 x))", address);
    offer(g, with_traits(g, share, DIVERGENT));
}

static void add_barrier(Generator *g)
{
    add_fence(g, ORDER_RELEASE, SCOPE_WORKGROUP);
    if (target_has_opcode(g->target, M_s_barrier_signal) && chance(g, 50)) {
        /* Which wave comes first is open, so that answer is not used. */
        build_with(
            g, "(either (amdgcn.s.barrier.signal:void i32#-1) (amdgcn.s.barrier.signal.isfirst:i1 i32#-1))",
            0, NULL);
        offer(g, build_with(g, "(mul i32 i32)", 0, NULL));
        build_with(g, "(amdgcn.s.barrier.wait:void i16#-1)", 0, NULL);
    } else {
        emit_intrinsic(g, IR_amdgcn_s_barrier, g->module->void_type, 0, NULL);
    }
    add_fence(g, ORDER_ACQUIRE, SCOPE_WORKGROUP);
}

/* Reads another work-item's LDS between two barriers, in a block that the whole group reaches. */
void add_exchange(Generator *g)
{
    const Body *body = g->body;
    if (body->function->convention != CONVENTION_KERNEL || !is_on_every_path(g))
        return;
    IrValue *last = int32(g, g->group_size[0] * g->group_size[1] * g->group_size[2] - 1);
    IrValue *other = BUILD(g, "(either (sub y x) (lshr x #1) y)", body->item, last);
    if (!body->function->required_group_size[0])
        other = BUILD(g, "(lshr x #1)", body->item);
    const IrType *type = storable_type(g);
    add_barrier(g);
    Place place = any_place(g, lds_window(g, other), type->store_size, 1);
    offer(g, emit_load(g, type, place.pointer, place.align));
    add_barrier(g);
    if (chance(g, 20))
        emit_intrinsic(g, IR_amdgcn_wave_barrier, g->module->void_type, 0, NULL);
}

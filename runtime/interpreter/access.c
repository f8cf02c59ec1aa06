/* Instructions that use memory: where a pointer leads, allocas, loads, stores, atomics and copies. */
#include "ir/fat_pointer.h"
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/shadow.h"

#include <inttypes.h>

/* Beyond these, invented pointers would reach the apertures, or look negative to scratch addressing. */
#define GLOBAL_END (UINT64_C(1) << 47)
#define SEGMENT_END (UINT64_C(1) << 30)

/* ---- Objects ---- */

uint32_t object_new(Machine *m, Object object)
{
    uint32_t index = m->free_objects;
    if (index) {
        m->free_objects = machine_object(m, index)->next;
    } else {
        index = m->interpreter->objects.count;
        ARRAY_PUSH(&m->interpreter->context->module, m->interpreter->objects, object);
    }
    object.serial = ++m->serial;
    *machine_object(m, index) = object;
    return index;
}

Scalar frame_allocate(Machine *m, Frame *frame, const IrType *type, uint32_t align, AddressSpace space)
{
    uint64_t address = bits_align(m->wave->stack_top, MAX(align, 16));
    if (type->size >= SCRATCH_LIMIT || address + type->size >= SCRATCH_LIMIT)
        machine_stop(m, ENDING_UNSUPPORTED, "the stack would grow past %d bytes", SCRATCH_LIMIT);
    m->wave->stack_top = (uint32_t)(address + type->size + 1);
    frame->objects = object_new(m, (Object){address, type->size, .next = frame->objects, .wave = m->wave->id,
                                            .space = SPACE_PRIVATE, .alignment = bits_trailing_zeros(align)});
    return object_pointer(machine_object(m, frame->objects), frame->objects, space);
}

void run_alloca(Machine *m, const Step *step)
{
    const IrValue *value = step->value;
    Scalar pointer = frame_allocate(m, m->frame, value->memory.type, value->memory.align, value->type->space);
    EACH_BIT (lane, m->frame->exec)
        *machine_place(m, &step->result, lane) = pointer;
}

/* Recursion follows the nesting of constants, which the front end limits. */
static void write_initializer(Machine *m, Place place, const IrValue *constant)
{
    const IrType *type = constant->type;
    if (constant->op == IR_AGGREGATE && ir_type_is_aggregate(type)) {
        for (uint32_t i = 0; i < constant->operand_count; i++)
            write_initializer(m, place_after(place, ir_type_member_offset(type, i)), constant->operands[i]);
    } else if (constant->op == IR_BYTES) {
        for (size_t i = 0; i < constant->bytes.length; i++)
            shadow_initialize(m, place_after(place, i), 1, (Byte[]){byte_exact(constant->bytes.bytes[i])});
    } else if (constant->op == IR_UNDEF || constant->op == IR_POISON) {
        machine_count_steps(m, type->store_size / 64);
        for (uint64_t i = 0; i < type->store_size; i++)
            shadow_initialize(m, place_after(place, i), 1, (Byte[]){byte_unknown(0, DOUBT_UNDEF)});
    } else if (constant->op != IR_ZERO) {
        const Scalar *leaves = constant_leaves(m, m->arena, constant);
        Byte *bytes = ARENA_UNCLEARED(m->arena, Byte, type->store_size);
        bytes_from_value(type, leaves, bytes);
        shadow_initialize(m, place, type->store_size, bytes);
    }
}

/* ---- From pointers to places ---- */

static Place place_in_object(Machine *m, Object *object, uint64_t address, uint64_t size, uint32_t align)
{
    uint64_t offset = address - object->address;
    const IrGlobal *global = object->global;
    uint64_t room = object_size(m, object);
    if (offset > room || size > room - offset)
        machine_stop(m, ENDING_UNDEFINED,
                     "an access of %" PRIu64 " bytes at offset %" PRId64 " of %s%.*s, "
                     "which has %" PRIu64,
                     size, (int64_t)offset,
                     global                       ? "@"
                     : object->space == SPACE_LDS ? "dynamic LDS"
                                                  : "an alloca",
                     STRING_ARGUMENTS(global ? global->symbol.name : STRING("")), room);
    if (bits_trailing_zeros(align) > object->alignment)
        machine_stop(m, ENDING_UNDEFINED, "an access with align %u to memory that is aligned to %" PRIu64,
                     align, UINT64_C(1) << object->alignment);
    if (object->space == SPACE_PRIVATE)
        return (Place){address, ZONE_PRIVATE + machine_item(m), object->serial};
    if (object->space == SPACE_LDS) {
        if (!convention_is_entry(m->trial->function->convention) && !m->trial->lends_lds)
            machine_stop(m, ENDING_UNSUPPORTED, "a function that uses LDS runs only through its callers");
        return (Place){address, ZONE_LDS, m->group_started_at};
    }
    if (!global->initializer && !(m->trial->memory.invent && object->address))
        machine_stop(m, ENDING_UNSUPPORTED, "@%.*s is external", STRING_ARGUMENTS(global->symbol.name));
    if (global->initializer && object->initialized_in_pass != m->interpreter->pass) {
        object->initialized_in_pass = m->interpreter->pass;
        write_initializer(m, (Place){object->address, ZONE_GLOBAL, 0, global}, global->initializer);
    }
    return (Place){address, ZONE_GLOBAL, 0, global};
}

static bool is_segment(AddressSpace space)
{
    return space == SPACE_LDS || space == SPACE_PRIVATE;
}

static bool object_is_in(const Object *object, AddressSpace space)
{
    return is_segment(space) ? object->space == space : !is_segment(object->space);
}

/* For a pointer that has lost track of its object. */
static Object *object_at(Machine *m, AddressSpace space, uint64_t address)
{
    ARRAY_EACH (i, m->interpreter->objects) {
        Object *object = machine_object(m, i);
        if (object->serial && object_is_in(object, space) &&
            address - object->address < object_size(m, object) &&
            (space != SPACE_PRIVATE || object->wave == m->wave->id))
            return object;
    }
    return NULL;
}

static Place place_in_memory(Machine *m, AddressSpace space, uint64_t address)
{
    uint32_t laid_out = space == SPACE_LDS ? target_lds_limit(m->interpreter->target) : SCRATCH_LIMIT;
    bool exists = is_segment(space) ? address >= laid_out && address < SEGMENT_END
                                    : address < GLOBAL_END && address - PROGRAM_ADDRESS >= PROGRAM_SPAN;
    if (!exists || (space == SPACE_FLAT && address == 0))
        machine_stop(m, ENDING_UNDEFINED,
                     "an access to address %#" PRIx64 " in address space %d, where nothing is", address,
                     space);
    if (space == SPACE_PRIVATE)
        return (Place){memory_private_address(machine_item(m), (uint32_t)address)};
    return (Place){space == SPACE_LDS ? memory_shared_address((uint32_t)address) : address};
}

Place place_of(Machine *m, const Scalar *pointer, AddressSpace space, uint64_t size, uint32_t align)
{
    if (space == SPACE_BUFFER || ir_space_is_fat(space))
        machine_stop(m, ENDING_UNSUPPORTED, "an access through a buffer resource");
    uint64_t address = (uint64_t)(pointer->doubt == DOUBT_ADDRESS ? pointer->bits
                                                                  : machine_decide(m, pointer, "an address"));
    if (space == SPACE_CONSTANT_32) {
        address |= (uint64_t)m->frame->routine->function->address_high_bits << 32;
        space = SPACE_CONSTANT;
    }
    uint64_t aperture = address >> 32 << 32;
    if (space == SPACE_FLAT && (aperture == SHARED_APERTURE || aperture == PRIVATE_APERTURE)) {
        space = aperture == SHARED_APERTURE ? SPACE_LDS : SPACE_PRIVATE;
        address -= aperture;
    }
    /* LLVM packs printf's records, but gives each store the alignment of its type. */
    bool is_packed = address - PRINTF_BUFFER < PRINTF_BUFFER_SIZE;
    if (address & (align - 1) && !is_packed)
        machine_stop(m, ENDING_UNDEFINED, "an access with align %u to address %#" PRIx64, align, address);

    Object *object = NULL;
    if (pointer->doubt == DOUBT_ADDRESS) {
        object = machine_object(m, pointer->object);
        if (object->serial != pointer->serial)
            machine_stop(m, ENDING_UNDEFINED, "an access to an alloca of a function that has returned");
        if (!object_is_in(object, space) || (space == SPACE_PRIVATE && object->wave != m->wave->id))
            machine_stop(m, ENDING_UNDEFINED, "an access through a pointer into another address space");
    } else if (pointer->doubt) {
        object = object_at(m, space, address);
    }
    if (!object && memory_is_hosts(address))
        machine_before_host_access(m, (Place){address}, size);
    if (!object && space == SPACE_LDS && address + size <= m->trial->fixed_lds)
        return (Place){address, ZONE_LDS, m->group_started_at};
    return object ? place_in_object(m, object, address, size, align) : place_in_memory(m, space, address);
}

static AddressSpace space_of(const Step *step, unsigned operand)
{
    return step->value->operands[operand]->type->space;
}

static bool is_constant_space(AddressSpace space)
{
    return space == SPACE_CONSTANT || space == SPACE_CONSTANT_32;
}

static Place place_to_write(Machine *m, const Scalar *pointer, AddressSpace space, uint64_t size,
                            uint32_t align)
{
    if (is_constant_space(space))
        machine_stop(m, ENDING_UNDEFINED, "a store to the constant address space");
    return place_of(m, pointer, space, size, align);
}

/* ---- Loads and stores ---- */

/* The current step reads memory in a way that can show another wave's store. */
static void note_poll(Machine *m)
{
    const IrValue *access = m->step->value;
    m->wave->turn.has_polled = true;
    m->synchronizes |= access->memory.ordering >= ORDER_ACQUIRE && access->memory.scope > SCOPE_WORKGROUP;
}

static void note_access(Machine *m, const Scalar *pointer, Place place, const IrType *type, const Byte *bytes)
{
    const IrValue *access = m->step->value;
    if (access->op == IR_LOAD && (access->flags & IR_VOLATILE || access->memory.ordering != ORDER_NOT_ATOMIC))
        note_poll(m);
    if (access->flags & IR_VOLATILE && !memory_is_hosts(place.address))
        events_add_access(m, pointer, place, type, bytes);
    if (access->memory.ordering != ORDER_NOT_ATOMIC)
        shadow_mark(m, place, type->store_size, USED_IN_CONTENTION);
}

void rule_load(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrValue *load = step->value;
    uint64_t size = load->type->store_size;
    if (size == 0)
        return;
    Place place = place_of(m, in[0], space_of(step, 0), size, load->memory.align);
    bool constant = is_constant_space(space_of(step, 0)) || load->flags & (IR_INVARIANT | IR_NO_CLOBBER);
    if (constant && place.zone == ZONE_GLOBAL && shadow_was_written(m, place))
        machine_stop(m, ENDING_UNDEFINED, "a load from memory that is said to be constant but was written");
    shadow_invent(m, place, load->type);
    Byte *bytes = machine_scratch(m, size * sizeof *bytes);
    shadow_load(m, place, size, bytes);
    hidden_arguments_doubt(m, place, size, bytes);
    note_access(m, in[0], place, load->type, bytes);
    bytes_to_value(load->type, bytes, out);
}

void rule_store(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)out;
    const IrType *type = step->value->operands[0]->type;
    if (type->store_size == 0)
        return;
    Place place = place_to_write(m, in[1], space_of(step, 1), type->store_size, step->value->memory.align);
    Byte *bytes = machine_scratch(m, type->store_size * sizeof *bytes);
    bytes_from_value(type, in[0], bytes);
    shadow_write(m, place, type->store_size, bytes, WRITE_PLAIN);
    note_access(m, in[1], place, type, bytes);
}

/* ---- Atomics ---- */

/* An atomic is the operation in its row. Those of one family give the same result in any order. */
static const struct {
    uint16_t code;
    uint8_t family;
} atomics[IR_ATOMIC_COUNT] = {
    [IR_ATOMIC_ADD] = {IR_ADD, 1},
    [IR_ATOMIC_SUB] = {IR_SUB, 1},
    [IR_ATOMIC_AND] = {IR_AND, 2},
    [IR_ATOMIC_OR] = {IR_OR, 3},
    [IR_ATOMIC_XOR] = {IR_XOR, 4},
    [IR_ATOMIC_MAX] = {CALL(smax), 5},
    [IR_ATOMIC_MIN] = {CALL(smin), 6},
    [IR_ATOMIC_UMAX] = {CALL(umax), 7},
    [IR_ATOMIC_UMIN] = {CALL(umin), 8},
    [IR_ATOMIC_FADD] = {IR_FADD, 9},
    [IR_ATOMIC_FSUB] = {IR_FSUB, 9},
    [IR_ATOMIC_FMAX] = {CALL(maxnum), 10},
    [IR_ATOMIC_FMIN] = {CALL(minnum), 11},
    [IR_ATOMIC_FMAXIMUM] = {CALL(maximum), 12},
    [IR_ATOMIC_FMINIMUM] = {CALL(minimum), 13},
    [IR_ATOMIC_USUB_SAT] = {CALL(usub_sat), 14},
};

static Scalar update_irregularly(IrAtomicOperation operation, const Scalar *old, const Scalar *operand,
                                 unsigned width)
{
    Uint128 a = old->bits, b = operand->bits, bits;
    switch (operation) {
    case IR_ATOMIC_XCHG: return *operand;
    case IR_ATOMIC_NAND: bits = ~(a & b); break;
    case IR_ATOMIC_UINC_WRAP: bits = a >= b ? 0 : a + 1; break;
    case IR_ATOMIC_UDEC_WRAP: bits = a == 0 || a > b ? b : a - 1; break;
    default: bits = a >= b ? a - b : a;
    }
    return scalar_derived(bits & wide_mask(width), MAX(old->doubt, operand->doubt));
}

/* In any order, each of the sums is rounded by at most half an ulp of all the terms' sizes together. */
static Scalar widen_for_any_order(const Machine *m, const Scalar *sum, IrTypeKind format, double weight)
{
    Range range = float_range(m, sum, format, 0);
    double error = weight * float_ulp(format, 1);
    if (!range.known || !(weight < float_formats[format].largest))
        return scalar_unknown(sum->bits, sum->doubt);
    range.low = fmin(range.low, range.value - error);
    range.high = fmax(range.high, range.value + error);
    range.loose = true;
    return float_settle(m, format, range, (Allowance){0});
}

/* The memory system has its own way with denormals, so an atomic need not flush where the mode does. */
static FloatMode mode_in_memory(FloatMode mode, uint32_t flags)
{
    const DenormalMode either = {DENORMALS_DYNAMIC, DENORMALS_DYNAMIC};
    if (mode.f32.results || mode.f32.operands || flags & IR_IGNORE_DENORMALS)
        mode.f32 = either;
    if (mode.other.results || mode.other.operands)
        mode.other = either;
    return mode;
}

static Scalar update_float(Machine *m, Operation operation, const Scalar *const *pair, Place place, bool racy)
{
    IrTypeKind format = operation.type->kind;
    FloatMode mode = m->frame->float_mode;
    /* An intrinsic is the instruction itself, which on gfx90a flushes. */
    bool may_flush =
        m->step->value->op == IR_INTRINSIC && m->interpreter->target->generation == GENERATION_GFX9;
    m->frame->float_mode = mode_in_memory(mode, may_flush ? IR_IGNORE_DENORMALS : m->step->value->flags);
    Scalar result = float_compute(m, &operation, pair);
    m->frame->float_mode = mode;
    if (operation.code != IR_FADD && operation.code != IR_FSUB)
        return result;
    double weight =
        shadow_add_term(m, place, float_value(format, pair[0]->bits), float_value(format, pair[1]->bits));
    return racy ? widen_for_any_order(m, &result, format, weight) : result;
}

/* The hardware has no atomics on scratch, and compilers need not test a flat pointer for it. */
static Place place_of_atomic(Machine *m, const Step *step, const Scalar *pointer, uint64_t size)
{
    if (space_of(step, 0) == SPACE_FLAT && pointer->bits >> 32 == PRIVATE_APERTURE >> 32 && !pointer->doubt)
        machine_guess(m, "a flat atomic reaches the caller's scratch");
    Place place = place_to_write(m, pointer, space_of(step, 0), size, step->value->memory.align);
    shadow_mark(m, place, size, USED_IN_CONTENTION);
    note_poll(m);
    m->helpers_differ = true;
    return place;
}

void update_atomically(Machine *m, Place place, IrAtomicOperation which, const Scalar *operand, Scalar *out)
{
    const IrType *type = m->step->value->type, *element = ir_type_scalar(type);
    uint64_t size = type->store_size;
    shadow_invent(m, place, type);
    Scalar *updated = machine_scratch(m, type->scalar_count * sizeof(Scalar) + size * sizeof(Byte));
    Byte *bytes = (Byte *)(updated + type->scalar_count);
    bool racy = shadow_read(m, place, size, bytes);
    bytes_to_value(type, bytes, out);

    Operation operation = {atomics[which].code, 0, element, element, 2};
    for (uint64_t i = 0; i < type->scalar_count; i++) {
        const Scalar *pair[] = {&out[i], &operand[i]};
        if (!operation.code)
            updated[i] = update_irregularly(which, pair[0], pair[1], element->bits);
        else if (ir_type_is_float(element))
            updated[i] = update_float(m, operation, pair, place, racy);
        else
            integer_compute(&operation, pair, &updated[i]);
        if (racy && !operation.code && which != IR_ATOMIC_XCHG)
            updated[i] = scalar_unknown(updated[i].bits, updated[i].doubt);
        if (racy)
            out[i] = scalar_unknown(out[i].bits, out[i].doubt);
    }
    bytes_from_value(type, updated, bytes);
    unsigned family = atomics[which].family;
    shadow_write(m, place, size, bytes, family ? family * 8 + bits_length(element->store_size) : WRITE_PLAIN);
}

void rule_atomic(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Place place = place_of_atomic(m, step, in[0], step->value->type->store_size);
    update_atomically(m, place, step->value->detail, in[1], out);
}

/* The hardware's never fails spuriously, so a weak one is a strong one. */
void compare_and_swap(Machine *m, Place place, const Scalar *expected, const Scalar *desired, Scalar out[2])
{
    const IrType *type = m->step->operation.type;
    unsigned size = (unsigned)type->store_size;
    Byte bytes[sizeof(Uint128)];
    shadow_invent(m, place, type);
    bool racy = shadow_read(m, place, size, bytes);
    Scalar old = bytes_to_scalar(bytes, size);
    out[0] = racy ? scalar_unknown(old.bits, old.doubt) : old;

    bool equal = old.bits == expected->bits;
    Doubt doubt = MAX(out[0].doubt, expected->doubt);
    out[1] = scalar_derived(equal, doubt);
    if (equal || doubt) {
        Scalar left = doubt ? scalar_unknown(equal ? desired->bits : old.bits, DOUBT_CHOICE) : *desired;
        bytes_from_scalar(&left, type, bytes);
        shadow_write(m, place, size, bytes, WRITE_PLAIN);
    }
}

void rule_compare_exchange(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Place place = place_of_atomic(m, step, in[0], step->operation.type->store_size);
    compare_and_swap(m, place, in[1], in[2], out);
}

/* ---- Whole ranges ---- */

enum { BYTES_A_STEP = 4 };

static void copy_between(Machine *m, Place to, Place from, uint64_t size)
{
    machine_count_steps(m, size / BYTES_A_STEP);
    Byte *bytes = machine_scratch(m, size * sizeof *bytes);
    shadow_load(m, from, size, bytes);
    shadow_write(m, to, size, bytes, WRITE_PLAIN);
}

void copy_memory(Machine *m, const Scalar *to, AddressSpace to_space, const Scalar *from,
                 AddressSpace from_space, uint64_t size)
{
    if (size)
        copy_between(m, place_of(m, to, to_space, size, 1), place_of(m, from, from_space, size, 1), size);
}

void rule_copy_memory(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)out;
    uint64_t size = (uint64_t)machine_decide(m, in[2], "a length");
    if (size == 0)
        return;
    Place to = place_to_write(m, in[0], space_of(step, 0), size, step->value->memory.align);
    Place from = place_of(m, in[1], space_of(step, 1), size, step->value->memory.align);
    uint64_t distance = MAX(to.address, from.address) - MIN(to.address, from.address);
    if (step->operation.code == CALL(memcpy) && to.zone == from.zone && distance && distance < size)
        machine_stop(m, ENDING_UNDEFINED, "a memcpy between ranges that overlap");
    copy_between(m, to, from, size);
}

void rule_set_memory(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)out;
    uint64_t size = (uint64_t)machine_decide(m, in[2], "a length");
    if (size == 0)
        return;
    Place place = place_to_write(m, in[0], space_of(step, 0), size, step->value->memory.align);
    machine_count_steps(m, size / BYTES_A_STEP);
    Byte *bytes = machine_scratch(m, size * sizeof *bytes);
    for (uint64_t i = 0; i < size; i++)
        bytes_from_scalar(in[1], step->value->operands[1]->type, &bytes[i]);
    shadow_write(m, place, size, bytes, WRITE_PLAIN);
}

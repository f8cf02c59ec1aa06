/* What LLVM's AMDGPUUsage says of address spaces 7 and 9: arithmetic changes only the offset, and an access
 * reaches the descriptor's base plus that offset if it is in range. Out of range, a load gives zeros and a
 * store does nothing. The rules for wide integers serve for whatever only moves or compares the bits. */
#include "runtime/interpreter/fat_pointers.h"

#include "ir/fat_pointer.h"
#include "runtime/interpreter/buffer_descriptor.h"
#include "runtime/interpreter/resources.h"

enum { OFFSET, INDEX };     /* the first leaves; the descriptor has the last four */
enum { MAX_OPERANDS = 80 }; /* a getelementptr has one for each level of its type, and two more */

static uint32_t pointer_leaves(const IrType *type)
{
    return (uint32_t)ir_type_scalar(type)->scalar_count;
}

/* ---- Making pointers ---- */

static void point_at_start(const IrType *type, const Scalar *descriptor, Scalar *out)
{
    uint32_t first = pointer_leaves(type) - FAT_DESCRIPTOR_WORDS;
    for (uint32_t i = 0; i < first; i++)
        out[i] = scalar_derived(0, descriptor->doubt == DOUBT_POISON ? DOUBT_POISON : DOUBT_NONE);
    for (uint32_t i = 0; i < FAT_DESCRIPTOR_WORDS; i++)
        out[first + i] = scalar_derived((uint32_t)(descriptor->bits >> 32 * i), descriptor->doubt);
}

/* From a descriptor, or from a null pointer. */
static void rule_cast(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    const IrType *type = step->value->type;
    for (size_t i = 0; i < step->operands[0].leaves; i++)
        point_at_start(type, &in[0][i], out + i * pointer_leaves(type));
}

static void rule_make(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Scalar descriptor;
    rule_make_descriptor(m, step, in, &descriptor);
    point_at_start(step->value->type, &descriptor, out);
}

/* Gives one element's new offset. `in` has that element of each operand. */
static Scalar move_offset(Machine *m, const Step *step, const Scalar *const *in)
{
    Step on_offset = *step; /* its operation has the type of the first leaf, which is the offset */
    Scalar offset;
    if (step->value->op == IR_INTRINSIC) {
        on_offset.operation.code = IR_AND;
        integer_compute(&on_offset.operation, in, &offset);
    } else {
        on_offset.operation.flags &= ~IR_INBOUNDS; /* it is judged only by whether the offset wraps */
        rule_element_pointer(m, &on_offset, in, &offset);
    }
    return offset;
}

/* getelementptr and llvm.ptrmask. */
static void rule_move(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrValue *value = step->value;
    size_t leaves = pointer_leaves(value->type);
    const Scalar *elements[MAX_OPERANDS];
    for (size_t element = 0; element < step->result.leaves / leaves; element++) {
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const IrType *type = value->operands[i]->type;
            if (i > 0 && type->is_wide && pointer_leaves(type) > 1 && value->operands[i]->op != IR_CONSTANT)
                machine_stop(m, ENDING_UNSUPPORTED, "a wide index into a buffer");
            elements[i] = in[i] + (type->kind == IR_TYPE_VECTOR ? element * pointer_leaves(type) : 0);
        }
        Scalar offset = move_offset(m, step, elements);
        copy_leaves(out + element * leaves, elements[0], (uint32_t)leaves);
        out[element * leaves + OFFSET] = offset;
    }
}

/* ---- Where a pointer leads ---- */

typedef struct {
    BufferView view;
    uint32_t index, offset;
    Doubt doubt; /* of the base, which may be a variable's address */
} Position;

static Position position_of(Machine *m, const IrType *type, const Scalar *leaves)
{
    bool has_index = type->space == SPACE_BUFFER_STRIDED;
    const Scalar *words = leaves + pointer_leaves(type) - FAT_DESCRIPTOR_WORDS;
    Uint128 descriptor = 0;
    for (unsigned i = 0; i < FAT_DESCRIPTOR_WORDS; i++)
        descriptor |= machine_decide(m, &words[i], "a descriptor") << 32 * i;
    Position at = {buffer_view(descriptor, m->interpreter->target->generation, has_index)};
    at.doubt = MAX(words[0].doubt, words[1].doubt);
    at.offset = (uint32_t)machine_decide(m, &leaves[OFFSET], "a buffer offset");
    if (has_index)
        at.index = (uint32_t)machine_decide(m, &leaves[INDEX], "a buffer index");
    return at;
}

static bool holds(const Position *at, uint64_t skip, uint32_t size)
{
    return buffer_view_holds(&at->view, at->index, (uint32_t)(at->offset + skip), size);
}

static Scalar address_of(const Position *at, uint64_t skip)
{
    uint64_t record = at->view.base + (uint64_t)at->index * at->view.stride;
    return scalar_derived(record + (uint32_t)(at->offset + skip), at->doubt);
}

bool fat_find_address(Machine *m, const IrType *type, const Scalar *leaves, uint32_t skip, uint32_t size,
                      Scalar *address)
{
    Position at = position_of(m, type, leaves);
    *address = address_of(&at, skip);
    return holds(&at, skip, size);
}

typedef enum { INSIDE, OUTSIDE, ACROSS_THE_EDGE } Extent;

/* What is in range is one stretch from offset 0, so the ends of an access decide, unless its offset wraps. */
static Extent extent_of(const Position *at, uint64_t size)
{
    if (size == 0 || at->offset + size - 1 > UINT32_MAX)
        return size ? ACROSS_THE_EDGE : INSIDE;
    if (holds(at, size - 1, 1))
        return INSIDE;
    return holds(at, 0, 1) ? ACROSS_THE_EDGE : OUTSIDE;
}

/* These are buffer accesses that ask for no cache policy, whatever an intrinsic has asked of the same bytes.
 */
static void note_no_policy(Machine *m, const Scalar *address, uint64_t size)
{
    Place place = place_of(m, address, SPACE_GLOBAL, size, 1);
    machine_count_steps(m, size / 64);
    shadow_note_policy(m, place, size, false, 0);
    shadow_note_policy(m, place, size, true, 0);
}

/* Runs the usual rule, with a global pointer in place of each fat one. They are all in range. */
static void access_globally(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { MOST_OPERANDS = 4 };
    const IrType global = {IR_TYPE_POINTER, SPACE_GLOBAL, .bits = 64};
    IrValue a_global_pointer = {.op = IR_UNDEF, .type = &global};
    IrValue value = *step->value;
    IrValue *operands[MOST_OPERANDS];
    Scalar addresses[MOST_OPERANDS];
    const Scalar *plain_in[MOST_OPERANDS];
    for (uint32_t i = 0; i < value.operand_count; i++) {
        operands[i] = value.operands[i];
        plain_in[i] = in[i];
        bool is_data = value.op == IR_STORE && i == 0;
        if (is_data || !ir_type_is_fat(operands[i]->type))
            continue;
        Position at = position_of(m, operands[i]->type, in[i]);
        addresses[i] = address_of(&at, 0);
        note_no_policy(m, &addresses[i],
                       value.op == IR_INTRINSIC ? (uint64_t)in[2]->bits : value.memory.type->store_size);
        operands[i] = &a_global_pointer;
        plain_in[i] = &addresses[i];
    }
    value.operands = operands;
    Step plain = *step;
    plain.value = &value;
    choose_rule(&plain);
    plain.rule(m, &plain, plain_in, out);
}

/* The hardware checks whole words one by one. Where the edge cuts anything else, the result depends on the
 * instructions that the compiler has chosen. */
static void transfer_in_range(Machine *m, const Position *at, uint64_t size, bool is_words, Byte *bytes,
                              bool stores)
{
    if (extent_of(at, size) == ACROSS_THE_EDGE && !is_words)
        machine_guess(m, "an access lies partly in its buffer");
    unsigned piece = is_words ? 4 : 1;
    for (uint64_t skip = 0; skip < size; skip += piece) {
        Scalar address = address_of(at, skip);
        if (!holds(at, skip, piece))
            continue;
        note_no_policy(m, &address, piece);
        resource_transfer(m, place_of(m, &address, SPACE_GLOBAL, piece, 1), piece, bytes + skip, stores);
    }
}

static Byte *zeros(Machine *m, uint64_t size)
{
    Byte *bytes = machine_scratch(m, size * sizeof *bytes);
    for (uint64_t i = 0; i < size; i++)
        bytes[i] = byte_exact(0);
    return bytes;
}

/* ---- Accesses ---- */

static void rule_load_or_store(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *type = step->value->memory.type;
    bool stores = step->value->op == IR_STORE;
    Position at = position_of(m, ir_address_of(step->value)->type, in[stores ? 1 : 0]);
    Extent extent = extent_of(&at, type->store_size);
    if (extent == INSIDE) {
        access_globally(m, step, in, out);
        return;
    }
    if (extent == ACROSS_THE_EDGE && step->value->flags & IR_VOLATILE)
        machine_stop(m, ENDING_UNSUPPORTED, "a volatile access lies partly in its buffer");
    Byte *bytes = zeros(m, type->store_size);
    if (stores)
        bytes_from_value(type, in[0], bytes);
    bool is_words = type->store_size % 4 == 0 && !ir_type_is_aggregate(type);
    transfer_in_range(m, &at, type->store_size, is_words, bytes, stores);
    if (!stores)
        bytes_to_value(type, bytes, out);
}

/* The hardware updates whole words, which the offset alone must find. Out of range it gives 0. */
static void rule_update(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrValue *atomic = step->value;
    Position at = position_of(m, atomic->operands[0]->type, in[0]);
    Position word = at;
    word.offset -= atomic->memory.align < 4 ? word.offset % 4 : 0;
    Extent extent = extent_of(&word, MAX(atomic->memory.type->store_size, 4));
    if (extent == ACROSS_THE_EDGE || address_of(&word, 0).bits % 4)
        machine_stop(m, ENDING_UNDEFINED, "an atomic's word is misaligned, or lies partly in its buffer");
    if (extent == INSIDE) {
        access_globally(m, step, in, out);
        return;
    }
    for (uint32_t i = 0; i < step->result.leaves; i++)
        out[i] = scalar_exact(0);
    if (atomic->op == IR_CMPXCHG)
        out[1] = scalar_derived(in[1]->bits == 0, in[1]->doubt);
}

static bool side_is_inside(Machine *m, const Step *step, const Scalar *const *in, unsigned side,
                           uint64_t size)
{
    const IrType *type = step->value->operands[side]->type;
    if (!ir_type_is_fat(type))
        return true;
    Position at = position_of(m, type, in[side]);
    return extent_of(&at, size) == INSIDE;
}

/* Operand 0 is written, and operand 1 is read. */
static void transfer_side(Machine *m, const Step *step, const Scalar *const *in, unsigned side, uint32_t size,
                          Byte *bytes)
{
    const IrType *type = step->value->operands[side]->type;
    if (ir_type_is_fat(type)) {
        Position at = position_of(m, type, in[side]);
        transfer_in_range(m, &at, size, false, bytes, side == 0);
    } else {
        resource_transfer(m, place_of(m, in[side], type->space, size, 1), size, bytes, side == 0);
    }
}

/* memcpy, memmove and memset. */
static void rule_transfer(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    uint64_t size = (uint64_t)machine_decide(m, in[2], "a length");
    if (size == 0)
        return;
    if (side_is_inside(m, step, in, 0, size) && side_is_inside(m, step, in, 1, size)) {
        access_globally(m, step, in, out);
        return;
    }
    machine_count_steps(m, size);
    Byte *bytes = zeros(m, size);
    if (step->value->intrinsic != IR_memset)
        transfer_side(m, step, in, 1, (uint32_t)size, bytes);
    for (uint64_t i = 0; step->value->intrinsic == IR_memset && i < size; i++)
        bytes_from_scalar(in[1], step->value->operands[1]->type, &bytes[i]);
    transfer_side(m, step, in, 0, (uint32_t)size, bytes);
}

/* ---- The choice ---- */

static Rule *rule_of_intrinsic(const IrValue *call)
{
    if (ir_is_memory_intrinsic(call)) {
        bool is_fat = ir_type_is_fat(call->operands[0]->type) || ir_type_is_fat(call->operands[1]->type);
        return is_fat && !call->operands[2]->type->is_wide ? rule_transfer : NULL;
    }
    if (call->intrinsic == IR_amdgcn_load_to_lds)
        return rule_load_to_lds;
    if (!ir_type_is_fat(call->type))
        return NULL;
    if (call->intrinsic == IR_amdgcn_make_buffer_rsrc)
        return rule_make;
    return call->intrinsic == IR_ptrmask ? rule_move : NULL;
}

static Rule *rule_of(const IrValue *value)
{
    switch (value->op) {
    case IR_GETELEMENTPTR: return ir_type_is_fat(value->type) ? rule_move : NULL;
    case IR_ADDRSPACECAST: return ir_type_is_fat(value->type) ? rule_cast : NULL;
    case IR_LOAD:
    case IR_STORE: return ir_type_is_fat(ir_address_of(value)->type) ? rule_load_or_store : NULL;
    case IR_ATOMICRMW:
    case IR_CMPXCHG: return ir_type_is_fat(ir_address_of(value)->type) ? rule_update : NULL;
    case IR_INTRINSIC: return rule_of_intrinsic(value);
    default: return NULL;
    }
}

bool fat_choose_rule(Step *step)
{
    Rule *rule = rule_of(step->value);
    if (!rule)
        return false;
    step->rule = rule;
    step->elements = 1;
    return true;
}

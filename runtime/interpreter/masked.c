/* Masked accesses, and the other intrinsics that are a row of plain loads or stores. */
#include "runtime/interpreter/expanded_rules.h"
#include "runtime/interpreter/fat_pointers.h"

enum { MAX_POINTER_LEAVES = 6 }; /* of a buffer fat pointer, whose first leaf is its offset */

/* A pointer, and how it is said to be aligned. */
typedef struct {
    Scalar leaves[MAX_POINTER_LEAVES];
    const IrType *type;
    uint32_t align;
} Address;

/* `base` is a value of that pointer type, and has that alignment. */
static Address address_at(const IrType *type, const Scalar *base, uint32_t align, uint64_t offset)
{
    Address address = {.type = type, .align = 1U << bits_trailing_zeros(align | offset)};
    copy_leaves(address.leaves, base, (uint32_t)type->scalar_count);
    address.leaves[0].bits = (base->bits + offset) & wide_mask(leaf_type(type, 0)->bits);
    return address;
}

/* Runs the rule of a plain store of `stored`, or if that is NULL, of a plain load into `loaded`. */
static void run_access(Machine *m, Address at, const IrType *type, const Scalar *stored, Scalar *loaded)
{
    IrValue data = {.op = IR_UNDEF, .type = type};
    IrValue pointer = {.op = IR_UNDEF, .type = at.type};
    IrValue *operands[] = {&data, &pointer};
    const Scalar *in[] = {stored, at.leaves};
    unsigned first = stored ? 0 : 1;
    IrValue plain = {.op = stored ? IR_STORE : IR_LOAD,
                     .type = stored ? m->interpreter->module->void_type : type,
                     .operand_count = COUNT_OF(operands) - first,
                     .operands = operands + first,
                     .memory = {type, at.align}};
    Step step = {.operation = {plain.op}, .value = &plain};
    if (!fat_choose_rule(&step))
        choose_rule(&step);
    step.rule(m, &step, in + first, loaded);
}

/* ---- Masked accesses ---- */

/* Of element `index`, before which `taken` have been enabled. Operand `address` holds the pointers. */
static Address address_of_element(const Step *step, const Scalar *const *in, unsigned address,
                                  const IrType *element, uint32_t index, uint32_t taken)
{
    const IrType *type = step->value->operands[address]->type;
    uint32_t align = step->value->memory.align;
    unsigned code = step->operation.code;
    if (type->kind == IR_TYPE_VECTOR)
        return address_at(type->element, in[address] + index * type->element->scalar_count, align, 0);
    if (code == CALL(masked_expandload) || code == CALL(masked_compressstore))
        return address_at(type, in[address], align, taken * element->size);
    return address_at(type, in[address], align, index * element->store_size);
}

void rule_masked_load(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { ADDRESS, MASK, DEFAULT };
    const IrType *element = step->value->type->element;
    copy_leaves(out, in[DEFAULT], step->result.leaves);
    uint32_t taken = 0;
    for (uint32_t i = 0; i < step->operands[MASK].leaves; i++) {
        if (!machine_decide(m, &in[MASK][i], "a masked load"))
            continue;
        Address from = address_of_element(step, in, ADDRESS, element, i, taken++);
        run_access(m, from, element, NULL, out + i * element->scalar_count);
    }
}

void rule_masked_store(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { DATA, ADDRESS, MASK };
    const IrType *element = step->value->operands[DATA]->type->element;
    uint32_t taken = 0;
    for (uint32_t i = 0; i < step->operands[MASK].leaves; i++) {
        if (!machine_decide(m, &in[MASK][i], "a masked store"))
            continue;
        Address to = address_of_element(step, in, ADDRESS, element, i, taken++);
        run_access(m, to, element, in[DATA] + i * element->scalar_count, out);
    }
}

/* ---- Others ---- */

void rule_fill_with_pattern(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { ADDRESS, PATTERN, COUNT };
    const IrValue *call = step->value;
    const IrType *type = call->operands[PATTERN]->type;
    uint64_t count = (uint64_t)machine_decide(m, in[COUNT], "a length");
    for (uint64_t i = 0; i < count; i++) {
        machine_count_steps(m, step->operands[PATTERN].leaves);
        Address to =
            address_at(call->operands[ADDRESS]->type, in[ADDRESS], call->memory.align, i * type->size);
        run_access(m, to, type, in[PATTERN], out);
    }
}

void rule_load_relative(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Int128 offset = wide_signed(machine_decide(m, in[1], "an address"), step->value->operands[1]->type->bits);
    Scalar distance;
    run_access(m, address_at(step->value->type, in[0], 4, (uint64_t)offset), m->interpreter->module->i32,
               NULL, &distance);
    /* It may lead into another object. */
    uint64_t target = (uint64_t)(in[0]->bits + (Uint128)wide_signed(distance.bits, 32));
    *out = scalar_derived(target, MAX(in[0]->doubt, distance.doubt));
}

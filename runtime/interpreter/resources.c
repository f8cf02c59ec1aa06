/* What the rules for buffers and for images share, and a shader's exports. */
#include "runtime/interpreter/resources.h"

const IrType *resource_data_type(const Step *step)
{
    const IrType *type = step->result.leaves ? step->value->type : step->value->operands[0]->type;
    return type->kind == IR_TYPE_STRUCT ? type->fields[0] : type;
}

void resource_set_status(const Step *step, Scalar status, Scalar *out)
{
    if (step->value->type->kind == IR_TYPE_STRUCT)
        out[step->result.leaves - 1] = status;
}

Byte *resource_data_bytes(Machine *m, const Step *step, const Scalar *const *in)
{
    const IrType *type = resource_data_type(step);
    Byte *bytes = machine_scratch(m, type->store_size * sizeof *bytes);
    for (uint64_t i = 0; i < type->store_size; i++)
        bytes[i] = byte_exact(0);
    if (!step->result.leaves)
        bytes_from_value(type, in[0], bytes);
    return bytes;
}

void resource_transfer(Machine *m, Place place, unsigned size, Byte *bytes, bool stores)
{
    if (stores)
        shadow_write(m, place, size, bytes, WRITE_PLAIN);
    else
        shadow_load(m, place, size, bytes);
}

void resource_spread_bits(Uint128 bits, Doubt doubt, unsigned size, Byte *bytes)
{
    for (unsigned i = 0; i < size; i++, bits >>= 8)
        bytes[i] = doubt ? byte_unknown((uint8_t)bits, MAX(doubt, DOUBT_CHOICE)) : byte_exact((uint8_t)bits);
}

/* ---- Atomics ---- */

/* An atomic's operation is the last word of its name. */
static bool find_operation(IrIntrinsic intrinsic, IrAtomicOperation *operation)
{
    /* clang-format off */
    static const struct {
        char word[16];
        IrAtomicOperation operation;
    } rows[] = {
        {"swap", IR_ATOMIC_XCHG},      {"add",  IR_ATOMIC_ADD},       {"sub",           IR_ATOMIC_SUB},
        {"and",  IR_ATOMIC_AND},       {"or",   IR_ATOMIC_OR},        {"xor",           IR_ATOMIC_XOR},
        {"smin", IR_ATOMIC_MIN},       {"smax", IR_ATOMIC_MAX},
        {"umin", IR_ATOMIC_UMIN},      {"umax", IR_ATOMIC_UMAX},
        {"inc",  IR_ATOMIC_UINC_WRAP}, {"dec",  IR_ATOMIC_UDEC_WRAP}, {"sub.clamp.u32", IR_ATOMIC_USUB_SAT},
        {"fadd", IR_ATOMIC_FADD},      {"fmin", IR_ATOMIC_FMIN},      {"fmax",          IR_ATOMIC_FMAX},
        {"cond.sub.u32", IR_ATOMIC_USUB_COND},
    };
    /* clang-format on */
    const char *word = strstr(ir_intrinsic_name(intrinsic), ".atomic.") + strlen(".atomic.");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        *operation = rows[i].operation;
        if (strcmp(word, rows[i].word) == 0)
            return true;
    }
    return false;
}

unsigned resource_atomic_operands(const Step *step)
{
    return strstr(ir_intrinsic_name(step->value->intrinsic), ".cmpswap") ? 2 : 1;
}

void resource_update(Machine *m, const Step *step, Place place, const Scalar *const *in, Scalar *out)
{
    shadow_mark(m, place, step->value->type->store_size, USED_IN_CONTENTION);
    m->helpers_differ = true;
    IrAtomicOperation operation;
    if (resource_atomic_operands(step) == 2) { /* the new value comes first */
        Scalar pair[2];
        compare_and_swap(m, place, in[1], in[0], pair);
        *out = pair[0];
    } else if (find_operation(step->value->intrinsic, &operation)) {
        update_atomically(m, place, operation, in[0], out);
    } else {
        machine_stop(m, ENDING_UNSUPPORTED, "the interpreter lacks llvm.%s",
                     ir_intrinsic_name(step->value->intrinsic));
    }
}

/* ---- Exports ---- */

void rule_export(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)out;
    enum { TARGET, ENABLED, VALUES, DONE = VALUES + 4 };
    if (m->trial->function->convention == CONVENTION_KERNEL)
        machine_stop(m, ENDING_UNSUPPORTED, "a kernel has nowhere to export to");
    LaneExport export = {.lane = (uint8_t)m->lane,
                         .target = in[TARGET]->bits & 63,
                         .enabled = in[ENABLED]->bits & 15,
                         .done = in[DONE]->bits};
    for (unsigned i = 0; i < 4; i++) {
        export.values[i] = *in[VALUES + i];
        if (!export.values[i].doubt && step->value->operands[VALUES]->type->kind == IR_TYPE_FLOAT)
            export.values[i].format = IR_TYPE_FLOAT;
    }
    ARRAY_PUSH(m->arena, m->outcome->exports, export);
}

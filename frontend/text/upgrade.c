/* Reading the intrinsics that earlier versions of LLVM had, as its AutoUpgrade does: an old signature gets
 * the arguments of the present one, and an old atomic intrinsic becomes an atomicrmw. */
#include "frontend/text/parser.h"

String parser_upgrade_name(String name)
{
    if (string_equal(name, STRING("amdgcn.alignbit")))
        return STRING("fshr");
    String reduction = STRING("experimental.vector.reduce.");
    if (!string_starts_with(name, reduction))
        return name;
    String operation = string_after(name, reduction.length);
    if (string_starts_with(operation, STRING("v2.fadd.")))
        return STRING("vector.reduce.fadd");
    if (string_starts_with(operation, STRING("v2.fmul.")))
        return STRING("vector.reduce.fmul");
    /* LLVM upgrades these two only in their second version. */
    if (string_starts_with(operation, STRING("fadd")) || string_starts_with(operation, STRING("fmul")))
        return name;
    return string_after(name, STRING("experimental.").length);
}

void parser_upgrade_arguments(Parser *p, IrIntrinsic intrinsic, uint32_t *align)
{
    IrValue **arguments = p->values.items;
    bool counts_zeros = intrinsic == IR_ctlz || intrinsic == IR_cttz;
    bool fills_memory = intrinsic == IR_memcpy || intrinsic == IR_memmove || intrinsic == IR_memset;
    if (counts_zeros && p->values.count == 1) { /* the result for zero was always defined */
        parser_push(p, ir_constant(&p->c->module, p->module->i1, false));
    } else if (fills_memory && p->values.count == 5) {
        /* The alignment of both pointers came before "volatile". */
        uint64_t stated = arguments[3]->op == IR_CONSTANT ? (uint64_t)arguments[3]->bits : 1;
        *align = bits_is_power_of_two(stated) ? (uint32_t)MIN(stated, LIMIT_ALIGNMENT) : 1;
        arguments[3] = arguments[4];
        p->values.count--;
    }
}

/* ---- Atomics ---- */

bool parser_find_old_atomic(String name, IrAtomicOperation *operation)
{
    /* clang-format off */
    static const struct {
        char name[28];
        IrAtomicOperation operation;
    } rows[] = {
        {"amdgcn.atomic.inc",         IR_ATOMIC_UINC_WRAP},
        {"amdgcn.atomic.dec",         IR_ATOMIC_UDEC_WRAP},
        {"amdgcn.atomic.cond.sub",    IR_ATOMIC_USUB_COND},
        {"amdgcn.ds.fadd",            IR_ATOMIC_FADD},
        {"amdgcn.ds.fmin",            IR_ATOMIC_FMIN},
        {"amdgcn.ds.fmax",            IR_ATOMIC_FMAX},
        {"amdgcn.global.atomic.fadd", IR_ATOMIC_FADD},
        {"amdgcn.global.atomic.fmin", IR_ATOMIC_FMIN},
        {"amdgcn.global.atomic.fmax", IR_ATOMIC_FMAX},
        {"amdgcn.global.atomic.csub", IR_ATOMIC_USUB_SAT},
        {"amdgcn.flat.atomic.fadd",   IR_ATOMIC_FADD},
        {"amdgcn.flat.atomic.fmin",   IR_ATOMIC_FMIN},
        {"amdgcn.flat.atomic.fmax",   IR_ATOMIC_FMAX},
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        String prefix = string_from(rows[i].name);
        if (!string_starts_with(name, prefix))
            continue;
        String rest = string_after(name, prefix.length);
        *operation = rows[i].operation;
        return !rest.length || rest.bytes[0] == '.';
    }
    return false;
}

/* The argument is a value of LLVM's enum AtomicOrdering. */
static Ordering ordering_of(const IrValue *argument)
{
    if (argument->op != IR_CONSTANT)
        return ORDER_SEQUENTIAL;
    switch ((uint32_t)argument->bits) {
    case 2: return ORDER_MONOTONIC;
    case 4: return ORDER_ACQUIRE;
    case 5: return ORDER_RELEASE;
    case 6: return ORDER_ACQUIRE_RELEASE;
    default: return ORDER_SEQUENTIAL;
    }
}

/* Each of these intrinsics stood for one instruction, so its caller has accepted that instruction's limits.
 */
static uint32_t implied_flags(IrAtomicOperation operation, const IrType *type, AddressSpace space)
{
    if (space == SPACE_LDS)
        return 0;
    uint32_t flags = IR_NO_FINE_GRAINED;
    if (operation == IR_ATOMIC_FADD && type->kind == IR_TYPE_FLOAT)
        flags |= IR_IGNORE_DENORMALS;
    if (space == SPACE_FLAT)
        flags |= IR_NOT_PRIVATE;
    return flags;
}

/* LLVM keeps fmin.num and fmax.num as bare instructions, which order no other access. */
static bool is_still_an_intrinsic(String name)
{
    while (name.length)
        if (string_equal(string_take_field(&name, '.'), STRING("num")))
            return true;
    return false;
}

IrValue *parser_build_old_atomic(Parser *p, const Symbol *symbol, const IrType *type, Location location)
{
    enum { POINTER, OPERAND, ORDERING, SCOPE, VOLATILE, LONG_COUNT, SHORT_COUNT = ORDERING };
    IrValue **arguments = p->values.items;
    bool is_long = p->values.count == LONG_COUNT;
    bool has_usual_types = (is_long || p->values.count == SHORT_COUNT) && arguments[OPERAND]->type == type &&
                           arguments[POINTER]->type->kind == IR_TYPE_POINTER;
    bool holds_bfloats_as_integers = type->kind == IR_TYPE_VECTOR && type->element->kind == IR_TYPE_INTEGER;
    if (!has_usual_types || holds_bfloats_as_integers)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "this form of %.*s; use atomicrmw",
                  STRING_ARGUMENTS(symbol->name));

    uint32_t flags = implied_flags(symbol->atomic, type, arguments[POINTER]->type->space);
    if (is_long && (arguments[VOLATILE]->op != IR_CONSTANT || arguments[VOLATILE]->bits))
        flags |= IR_VOLATILE;
    Ordering ordering = is_long ? ordering_of(arguments[ORDERING]) : ORDER_SEQUENTIAL;
    if (is_still_an_intrinsic(symbol->name))
        ordering = ORDER_MONOTONIC;
    p->values.count = SHORT_COUNT;

    IrValue *atomic = parser_build(p, IR_ATOMICRMW, type, location);
    atomic->flags = flags;
    atomic->detail = symbol->atomic;
    atomic->memory.type = type;
    atomic->memory.align = type->align;
    atomic->memory.ordering = ordering;
    atomic->memory.scope = SCOPE_AGENT; /* whatever the argument says, as in LLVM */
    return atomic;
}

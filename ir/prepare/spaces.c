/* Inferring address spaces. A flat access is slower than a global or LDS one, and can never be scalar.
 * A flat pointer whose origins all lie in one space gets a twin in that space, and accesses use the twin.
 * Other users keep the flat pointer, so null and comparisons mean what they did. */
#include "ir/intrinsic.h"
#include "ir/prepare/prepare.h"

/* A set of spaces. Flat itself stands for "it could be any". */
typedef uint16_t Spaces;
enum { ANY_SPACE = 1 << SPACE_FLAT };

/* Each sweep carries facts around one more loop. Past this many, nothing is inferred. */
enum { MOST_SWEEPS = 32 };

typedef struct {
    IrFunction *function;
    Spaces *spaces; /* by value */
    IrValue **twins;
} Inference;

static bool is_flat(const IrValue *value)
{
    return value->type->kind == IR_TYPE_POINTER && value->type->space == SPACE_FLAT;
}

static bool passes_pointers_on(const IrValue *value)
{
    return value->op == IR_GETELEMENTPTR || value->op == IR_PHI || value->op == IR_SELECT ||
           (value->op == IR_BITCAST && is_flat(value->operands[0]));
}

/* The operands that are the pointers which it passes on, or those that it accesses. */
static bool is_pointer_operand(const IrValue *user, uint32_t index)
{
    if (user->op == IR_STORE || user->op == IR_ATOMICRMW || user->op == IR_CMPXCHG)
        return index == (user->op == IR_STORE) && is_flat(user->operands[index]);
    return is_flat(user->operands[index]);
}

static Spaces find_spaces(const Inference *f, const IrValue *value);

static Spaces spaces_of(const Inference *f, const IrValue *value)
{
    return value->block ? f->spaces[value->id] : find_spaces(f, value);
}

/* Only the host fills in a kernel's arguments and constant memory, and it knows only global memory. */
static Spaces find_spaces(const Inference *f, const IrValue *value)
{
    if (value->op == IR_ADDRSPACECAST)
        return (Spaces)(1 << value->operands[0]->type->space);
    if (value->op == IR_ARGUMENT && f->function->convention == CONVENTION_KERNEL)
        return f->function->parameters.items[value->id].pointee ? ANY_SPACE : 1 << SPACE_GLOBAL;
    if (value->op == IR_LOAD && value->operands[0]->type->space == SPACE_CONSTANT)
        return 1 << SPACE_GLOBAL;
    if (value->op == IR_UNDEF || value->op == IR_POISON)
        return 0;
    Spaces spaces = passes_pointers_on(value) ? 0 : ANY_SPACE;
    for (uint32_t i = 0; i < value->operand_count && !(spaces & ANY_SPACE); i++)
        if (is_pointer_operand(value, i))
            spaces |= spaces_of(f, value->operands[i]);
    return spaces;
}

/* The type of its twin, or NULL. */
static const IrType *specific_type(const Inference *f, const IrValue *value)
{
    Spaces spaces = spaces_of(f, value);
    bool is_known = spaces != ANY_SPACE && bits_is_power_of_two(spaces);
    return is_known ? ir_type_pointer(f->function->module, (AddressSpace)bits_trailing_zeros(spaces)) : NULL;
}

static IrValue *twin_of(const Inference *f, IrValue *value, const IrType *type)
{
    if (!spaces_of(f, value))
        return ir_poison(f->function->arena, type);
    if (value->op == IR_ADDRSPACECAST)
        return value->operands[0];
    if (ir_is_constant(value)) { /* a getelementptr */
        IrValue *twin = ir_new_value(f->function->arena, value->op, type, value->operand_count);
        memcpy(twin->operands, value->operands, value->operand_count * sizeof(IrValue *));
        twin->operands[0] = twin_of(f, value->operands[0], type);
        twin->memory = value->memory;
        return twin;
    }
    IrValue **twin = &f->twins[value->id];
    if (!*twin && !passes_pointers_on(value)) {
        IrValue *after = value->block ? value->next : f->function->blocks.items[0]->first;
        *twin = IR_BUILD(f->function, after, IR_ADDRSPACECAST, type, value);
    } else if (!*twin) {
        *twin = ir_insert(value->block, value, ir_copy_instruction(f->function, value));
        (*twin)->type = type;
    }
    return *twin;
}

static void use_twins(const Inference *f, IrValue *user)
{
    const IrType *passed = passes_pointers_on(user) ? specific_type(f, user) : NULL;
    if (passes_pointers_on(user) && !passed)
        return;
    IrValue *changed = passed ? twin_of(f, user, passed) : user;
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrType *type = !is_pointer_operand(user, i) ? NULL
                             : passed                     ? passed
                                                          : specific_type(f, user->operands[i]);
        bool writes = !passed && user->op != IR_LOAD && (user->op != IR_INTRINSIC || i == 0);
        if (type && !(writes && type->space == SPACE_CONSTANT))
            changed->operands[i] = twin_of(f, user->operands[i], type);
    }
}

static bool is_access(const IrValue *value)
{
    return (value->op >= IR_LOAD && value->op <= IR_CMPXCHG) || ir_is_memory_intrinsic(value);
}

static bool has_flat_access(const IrFunction *function)
{
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            for (uint32_t j = 0; is_access(value) && j < value->operand_count; j++)
                if (is_pointer_operand(value, j))
                    return true;
    return false;
}

void ir_infer_spaces(Preparation *p)
{
    Context *c = p->context;
    IrFunction *function = p->function;
    if (!has_flat_access(function))
        return;
    IrDominators tree = ir_find_dominators(&c->scratch, function);
    IrValueArray pointers = {0}, users = {0};
    for (uint32_t i = 0; i < tree.count; i++) {
        IR_EACH_VALUE (value, function->blocks.items[tree.order[i]]) {
            if (is_flat(value))
                ARRAY_PUSH(&c->scratch, pointers, value);
            if (is_access(value) || (is_flat(value) && passes_pointers_on(value)))
                ARRAY_PUSH(&c->scratch, users, value);
        }
    }
    Inference f = {function, ARENA_ARRAY(&c->scratch, Spaces, function->value_count),
                   ARENA_ARRAY(&c->scratch, IrValue *, function->value_count)};
    for (unsigned sweeps = 0, changed = true; changed; sweeps++) {
        if (sweeps == MOST_SWEEPS)
            return;
        changed = false;
        ARRAY_EACH (i, pointers) {
            Spaces spaces = find_spaces(&f, pointers.items[i]) | f.spaces[pointers.items[i]->id];
            changed |= spaces != f.spaces[pointers.items[i]->id];
            f.spaces[pointers.items[i]->id] = spaces;
        }
    }
    ARRAY_EACH (i, users)
        use_twins(&f, users.items[i]);
}

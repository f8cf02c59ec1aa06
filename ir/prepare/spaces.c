/* Inferring address spaces. A flat access is slower than a global or LDS one, and can never be scalar.
 * A flat pointer whose origins all lie in one space gets a twin in that space, and accesses use the twin.
 * Other users keep the flat pointer, so null and comparisons mean what they did.
 *
 *     %flat = addrspacecast ptr addrspace(3) %p to ptr
 *     store i32 1, ptr %flat                       =>      store i32 1, ptr addrspace(3) %p
 *
 * It is a forward data-flow analysis: each pointer's set of spaces starts empty and grows to a fixed point.
 */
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
    if (!is_flat(user->operands[index]))
        return false;
    if (user->op == IR_STORE) /* its first operand is the value */
        return index == 1;
    if (user->op == IR_ATOMICRMW || user->op == IR_CMPXCHG)
        return index == 0;
    return true;
}

static Spaces find_spaces(const Inference *f, const IrValue *value);

static Spaces spaces_of(const Inference *f, const IrValue *value)
{
    return value->block ? f->spaces[value->id] : find_spaces(f, value);
}

/* Only the host fills in a kernel's arguments and constant memory, and it knows only global memory. */
static Spaces find_spaces(const Inference *f, const IrValue *value)
{
    if (value->op == IR_ADDRSPACECAST && value->operands[0]->type->space == SPACE_CONSTANT_32)
        return ANY_SPACE; /* its arithmetic would wrap in 32 bits */
    if (value->op == IR_ADDRSPACECAST)
        return (Spaces)(1 << value->operands[0]->type->space);
    if (value->op == IR_ARGUMENT && f->function->convention == CONVENTION_KERNEL)
        return f->function->parameters.items[value->id].pointee ? ANY_SPACE : 1 << SPACE_GLOBAL;
    if (value->op == IR_LOAD && value->operands[0]->type->space == SPACE_CONSTANT)
        return 1 << SPACE_GLOBAL;
    if (value->op == IR_UNDEF || value->op == IR_POISON)
        return 0;
    if (!passes_pointers_on(value))
        return ANY_SPACE;
    Spaces spaces = 0;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (is_pointer_operand(value, i))
            spaces |= spaces_of(f, value->operands[i]);
        if (spaces & ANY_SPACE)
            break;
    }
    return spaces;
}

/* The type of its twin, or NULL. */
static const IrType *specific_type(const Inference *f, const IrValue *value)
{
    Spaces spaces = spaces_of(f, value);
    if (spaces == ANY_SPACE || !bits_is_power_of_two(spaces))
        return NULL;
    return ir_type_pointer(f->function->module, (AddressSpace)bits_trailing_zeros(spaces));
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
    if (*twin)
        return *twin;
    if (!passes_pointers_on(value)) {
        IrValue *after = value->block ? value->next : f->function->blocks.items[0]->first;
        *twin = IR_BUILD(f->function, after, IR_ADDRSPACECAST, type, value);
    } else {
        *twin = ir_insert(value->block, value, ir_copy_instruction(f->function, value));
        (*twin)->type = type;
    }
    return *twin;
}

/* Gives a phi, a select or an address computation a twin whose operands are twins. */
static void pass_twins_on(const Inference *f, IrValue *user)
{
    const IrType *type = specific_type(f, user);
    if (!type)
        return;
    IrValue *twin = twin_of(f, user, type);
    for (uint32_t i = 0; i < user->operand_count; i++)
        if (is_pointer_operand(user, i))
            twin->operands[i] = twin_of(f, user->operands[i], type);
}

/* A copy or a fill writes through its first operand only. */
static bool writes_through(const IrValue *access, uint32_t operand)
{
    if (access->op == IR_INTRINSIC)
        return operand == 0;
    return access->op != IR_LOAD;
}

static void access_through_twins(const Inference *f, IrValue *access)
{
    for (uint32_t i = 0; i < access->operand_count; i++) {
        if (!is_pointer_operand(access, i))
            continue;
        const IrType *type = specific_type(f, access->operands[i]);
        if (!type || (type->space == SPACE_CONSTANT && writes_through(access, i)))
            continue;
        access->operands[i] = twin_of(f, access->operands[i], type);
    }
}

static bool is_access(const IrValue *value)
{
    return ir_is_access(value->op) || ir_is_memory_intrinsic(value);
}

static bool is_flat_access(const IrValue *value)
{
    if (!is_access(value))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (is_pointer_operand(value, i))
            return true;
    return false;
}

static bool has_flat_access(const IrFunction *function)
{
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (is_flat_access(value))
                return true;
    return false;
}

/* Returns whether the sets have stopped growing. */
static bool find_fixed_point(const Inference *f, IrValueArray pointers)
{
    for (unsigned sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool changed = false;
        ARRAY_EACH (i, pointers) {
            const IrValue *pointer = pointers.items[i];
            Spaces before = f->spaces[pointer->id];
            Spaces after = before | find_spaces(f, pointer);
            f->spaces[pointer->id] = after;
            changed |= after != before;
        }
        if (!changed)
            return true;
    }
    return false;
}

void ir_infer_spaces(Preparation *p)
{
    Context *c = p->context;
    IrFunction *function = p->function;
    if (!has_flat_access(function))
        return;
    IrDominators tree = ir_find_dominators(&c->scratch, function);
    IrValueArray pointers = {0};
    IrValueArray users = {0};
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
    if (!find_fixed_point(&f, pointers))
        return;
    ARRAY_EACH (i, users) {
        if (passes_pointers_on(users.items[i]))
            pass_twins_on(&f, users.items[i]);
        else
            access_through_twins(&f, users.items[i]);
    }
}

/* The IR verifier: the types of operands, the entries of phis, and that definitions dominate their uses.
 * Needs linked blocks that each end in their one terminator, which the parser cannot fail to give. */
#include "ir/dominators.h"
#include "ir/fat_pointer.h"
#include "ir/intrinsic.h"
#include "ir/limits.h"
#include "ir/passes.h"
#include "ir/spelling.h"
#include "ir/wide.h"
#include "support/names.h"

typedef struct {
    Context *c;
    const IrModule *module;
    const IrFunction *function;
    IrDominators tree;
    bool *defined;         /* by value: it has been passed */
    const IrValue **named; /* by block: the last phi that has an entry for it */
} Verifier;

static void require(const Verifier *v, const IrValue *value, bool holds, const char *rule)
{
    if (!holds)
        diag_fail(v->c, DIAG_INVALID, value->location, "%s %s", ir_opcode_words[value->op], rule);
}

static void require_literal(const Verifier *v, const IrValue *value, const IrValue *operand, const char *rule)
{
    if (!ir_is_literal(operand))
        diag_fail(v->c, ir_fault_of_non_literal(operand), value->location, "%s %s",
                  ir_opcode_words[value->op], rule);
}

static void require_type(const Verifier *v, const IrValue *value, const IrType *found, const IrType *wanted)
{
    if (found != wanted)
        diag_fail(v->c, DIAG_INVALID, value->location, "%s needs %s here, not %s", ir_opcode_words[value->op],
                  ir_type_text(v->c, wanted), ir_type_text(v->c, found));
}

static bool holds_kind(const IrType *type, IrTypeKind kind)
{
    return ir_type_scalar(type)->kind == kind;
}

static bool holds_floats(const IrType *type)
{
    return ir_type_is_float(ir_type_scalar(type));
}

static uint32_t length_of(const IrType *type)
{
    return type->kind == IR_TYPE_VECTOR ? type->count : 0;
}

static void verify_size(const Verifier *v, const IrType *type, Location location)
{
    if (type->scalar_count > LIMIT_VALUE_SCALARS || type->member_count > LIMIT_VALUE_MEMBERS)
        diag_fail(v->c, DIAG_UNSUPPORTED, location,
                  "a value may hold at most %d scalars, in at most %d members", LIMIT_VALUE_SCALARS,
                  LIMIT_VALUE_MEMBERS);
}

static void verify_storage(const Verifier *v, const IrType *type, Location location)
{
    if (type->size > LIMIT_VARIABLE_BYTES)
        diag_fail(v->c, DIAG_UNSUPPORTED, location, "a variable may have at most %d bytes",
                  LIMIT_VARIABLE_BYTES);
}

static void verify_attributes(const Verifier *v, const IrParameter *parameter, Location location)
{
    enum {
        EXTENSIONS = IR_ZEROEXT | IR_SIGNEXT,
        IN_MEMORY = IR_BYVAL | IR_BYREF | IR_SRET,
        OF_POINTERS = IR_NOALIAS | IR_READONLY | IR_WRITEONLY,
    };
    uint32_t attributes = parameter->attributes;
    const char *rule = NULL;
    if ((attributes & IN_MEMORY) && parameter->type->kind != IR_TYPE_POINTER)
        rule = "byval, byref and sret need a pointer";
    else if ((attributes & (IR_BYVAL | IR_BYREF)) && parameter->type->space > SPACE_PRIVATE)
        rule = "byval and byref need a pointer into address space 0 to 5";
    else if (((attributes & OF_POINTERS) || parameter->align) &&
             !holds_kind(parameter->type, IR_TYPE_POINTER))
        rule = "noalias, readonly, writeonly and align need a pointer";
    else if ((attributes & EXTENSIONS) && !holds_kind(parameter->type, IR_TYPE_INTEGER))
        rule = "zeroext and signext need an integer";
    else if ((attributes & EXTENSIONS) == EXTENSIONS)
        rule = "zeroext and signext exclude each other";
    else if ((attributes & (IR_BYVAL | IR_BYREF)) && bits_count(attributes & (IN_MEMORY | IR_INREG)) > 1)
        rule = "byval and byref exclude each other, and sret and inreg too";
    if (rule)
        diag_fail(v->c, DIAG_INVALID, location, "%s", rule);
}

static void verify_signature(const Verifier *v, const IrFunction *function)
{
    Location location = function->symbol.location;
    if (function->convention == CONVENTION_KERNEL && function->result.type->kind != IR_TYPE_VOID)
        diag_fail(v->c, DIAG_INVALID, location, "a kernel must return void");
    if (function->is_variadic &&
        (convention_is_entry(function->convention) || function->convention == CONVENTION_FAST))
        diag_fail(v->c, DIAG_INVALID, location, "this calling convention has no variable arguments");
    /* The limits concern a declaration only when it is called. */
    bool has_limits = v->function || ir_is_defined(function);
    if (has_limits)
        verify_size(v, function->result.type, location);
    verify_attributes(v, &function->result, location);
    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        if (has_limits)
            verify_size(v, parameter->type, location);
        verify_attributes(v, parameter, location);
        if (!parameter->pointee)
            continue;
        if ((parameter->attributes & IR_BYVAL) && convention_is_entry(function->convention))
            diag_fail(v->c, DIAG_INVALID, location, "a kernel or shader cannot have a byval parameter");
        if (has_limits)
            verify_storage(v, parameter->pointee, location);
    }
}

/* ---- Types of operands ---- */

static bool is_valid_cast(IrOpcode op, const IrType *source, const IrType *result)
{
    const IrType *from = ir_type_scalar(source);
    const IrType *to = ir_type_scalar(result);
    bool from_integer = from->kind == IR_TYPE_INTEGER;
    bool to_integer = to->kind == IR_TYPE_INTEGER;
    bool from_pointer = from->kind == IR_TYPE_POINTER;
    bool to_pointer = to->kind == IR_TYPE_POINTER;
    if (op == IR_BITCAST)
        return source->bits && source->bits == result->bits && (from == to || (!from_pointer && !to_pointer));
    if (length_of(source) != length_of(result))
        return false;
    switch (op) {
    case IR_TRUNC: return from_integer && to_integer && from->bits > to->bits;
    case IR_ZEXT:
    case IR_SEXT: return from_integer && to_integer && from->bits < to->bits;
    case IR_FPTRUNC: return ir_type_is_float(from) && ir_type_is_float(to) && from->bits > to->bits;
    case IR_FPEXT: return ir_type_is_float(from) && ir_type_is_float(to) && from->bits < to->bits;
    case IR_FPTOUI:
    case IR_FPTOSI: return ir_type_is_float(from) && to_integer;
    case IR_UITOFP:
    case IR_SITOFP: return from_integer && ir_type_is_float(to);
    case IR_PTRTOINT: return from_pointer && to_integer;
    case IR_INTTOPTR: return from_integer && to_pointer;
    case IR_ADDRSPACECAST: return from_pointer && to_pointer && from != to;
    default: return false;
    }
}

static bool is_known_space_cast(const IrValue *cast)
{
    const IrValue *source = cast->operands[0];
    const IrType *from = ir_type_scalar(source->type);
    bool is_null = source->op == IR_ZERO || (source->op == IR_CONSTANT && !source->bits);
    if (ir_type_is_fat(cast->type))
        return from->space == SPACE_BUFFER || (is_null && !ir_type_is_fat(from));
    return from->bits <= 64 && ir_type_scalar(cast->type)->bits <= 64;
}

static void verify_cast(const Verifier *v, const IrValue *value)
{
    const IrType *source = value->operands[0]->type;
    if (!is_valid_cast(value->op, source, value->type))
        diag_fail(v->c, DIAG_INVALID, value->location, "%s cannot turn %s into %s",
                  ir_opcode_words[value->op], ir_type_text(v->c, source), ir_type_text(v->c, value->type));
    if (value->op == IR_ADDRSPACECAST && !is_known_space_cast(value))
        diag_fail(
            v->c, DIAG_UNSUPPORTED, value->location,
            "this addrspacecast of a buffer pointer; only a descriptor or null can become a fat pointer");
}

static void verify_address(const Verifier *v, const IrValue *value)
{
    require(v, value, holds_kind(value->operands[0]->type, IR_TYPE_POINTER), "needs a pointer");
    if (ir_type_scalar(value->type)->space == SPACE_BUFFER)
        diag_fail(v->c, DIAG_UNSUPPORTED, value->location, "a getelementptr on a buffer descriptor");
    const IrType *indexed = value->memory.type;
    for (uint32_t i = 1; i < value->operand_count; i++) {
        const IrValue *index = value->operands[i];
        require(v, value, holds_kind(index->type, IR_TYPE_INTEGER), "needs integers as indices");
        require(v, value, !length_of(index->type) || length_of(index->type) == length_of(value->type),
                "needs vectors of one length");
        if (i == 1)
            continue;
        require(v, value, ir_type_has_members(indexed), "has more indices than its type has levels");
        bool is_struct = indexed->kind == IR_TYPE_STRUCT;
        if (is_struct && length_of(index->type) && ir_is_constant(index))
            diag_fail(v->c, DIAG_UNSUPPORTED, value->location, "a vector as a field's number; use a scalar");
        if (is_struct) {
            require_literal(v, value, index, "needs the number of a field to index a struct");
            bool is_field = index->op == IR_CONSTANT && index->bits < indexed->count;
            require(v, value, is_field, "needs the number of a field to index a struct");
        }
        indexed = ir_type_member(indexed, is_struct ? (uint64_t)index->bits : 0);
    }
}

static bool suits_atomic(const IrValue *value)
{
    const IrType *type = value->memory.type;
    if (value->op == IR_CMPXCHG)
        return type->kind == IR_TYPE_INTEGER || type->kind == IR_TYPE_POINTER;
    if (value->op != IR_ATOMICRMW)
        return !ir_type_is_aggregate(type);
    if (ir_atomic_is_float(value->detail))
        return holds_floats(type);
    if (value->detail == IR_ATOMIC_XCHG)
        return !ir_type_has_members(type);
    return type->kind == IR_TYPE_INTEGER;
}

static bool suits_ordering(IrOpcode op, Ordering ordering)
{
    switch (op) {
    case IR_LOAD: return ordering != ORDER_RELEASE && ordering != ORDER_ACQUIRE_RELEASE;
    case IR_STORE: return ordering != ORDER_ACQUIRE && ordering != ORDER_ACQUIRE_RELEASE;
    case IR_FENCE: return ordering >= ORDER_ACQUIRE;
    default: return ordering >= ORDER_MONOTONIC;
    }
}

static void verify_access(const Verifier *v, const IrValue *value)
{
    const IrType *pointer = ir_address_of(value)->type;
    const IrType *moved = value->memory.type;
    require(v, value, pointer->kind == IR_TYPE_POINTER, "needs a pointer");
    if (pointer->space == SPACE_BUFFER)
        diag_fail(v->c, DIAG_UNSUPPORTED, value->location,
                  "an access through a buffer descriptor; use the buffer intrinsics");
    if (value->op == IR_CMPXCHG) {
        Ordering failure = value->memory.failure_ordering;
        require_type(v, value, value->operands[1]->type, moved);
        require(v, value, suits_ordering(IR_CMPXCHG, failure) && suits_ordering(IR_LOAD, failure),
                "cannot have this ordering for failure");
    }
    if (value->memory.ordering == ORDER_NOT_ATOMIC)
        return;
    require(v, value, suits_ordering(value->op, value->memory.ordering), "cannot have this ordering");
    require(v, value, suits_atomic(value) && moved->bits >= 8 && bits_is_power_of_two(moved->bits),
            "cannot be atomic on this type");
}

static void verify_call(const Verifier *v, const IrValue *call)
{
    const IrFunction *callee = call->callee;
    if (convention_is_entry(callee->convention) && callee->is_indirect)
        diag_fail(v->c, DIAG_INVALID, call->location,
                  "a call cannot have the convention of a kernel or shader");
    if (convention_is_entry(callee->convention))
        diag_fail(v->c, DIAG_UNSUPPORTED, call->location,
                  "'@%.*s' is a kernel or shader, so it cannot be called",
                  STRING_ARGUMENTS(callee->symbol.name));
    require(v, call, ir_call_fits(call), "must have the types of its callee");
    verify_signature(v, callee);
}

static void verify_switch(const Verifier *v, const IrValue *value)
{
    require(v, value, value->operands[0]->type->kind == IR_TYPE_INTEGER, "needs an integer");
    NameTable *seen = NULL;
    for (uint32_t i = 1; i < value->operand_count; i++) {
        IrValue *key = value->operands[i];
        String bytes = {(const char *)&key->bits, sizeof key->bits};
        if (key->op == IR_WIDE_CONSTANT)
            bytes = (String){(const char *)key->words, key->type->scalar_count * sizeof *key->words};
        require_type(v, value, key->type, value->operands[0]->type);
        require_literal(v, value, key, "needs literal integers as cases");
        require(v, value, !names_find(seen, bytes), "has the same case twice");
        names_add(&v->c->scratch, &seen, bytes, key);
    }
}

static void verify_arithmetic(const Verifier *v, const IrValue *value)
{
    const IrType *type = value->operands[0]->type;
    bool compares = ir_is_comparison(value->op);
    require(v, value, value->operand_count == (value->op == IR_FNEG ? 1 : 2),
            "has the wrong number of operands");
    require_type(v, value, value->operands[value->operand_count - 1]->type, type);
    if (ir_is_integer_binary(value->op) || value->op == IR_ICMP)
        require(v, value,
                holds_kind(type, IR_TYPE_INTEGER) || (compares && holds_kind(type, IR_TYPE_POINTER)),
                "needs integers");
    else
        require(v, value, holds_floats(type), "needs floats");
    if (compares)
        require(v, value,
                ir_type_scalar(value->type) == v->module->i1 && length_of(value->type) == length_of(type),
                "gives an i1 for each pair");
    else
        require_type(v, value, value->type, type);
}

static const IrType *inserted_member(const IrValue *value)
{
    const IrType *type = value->type;
    for (uint32_t i = 0; i < value->indices.count; i++)
        type = ir_type_member(type, value->indices.items[i]);
    return type;
}

static void verify_types(const Verifier *v, const IrValue *value)
{
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_SELECT:
        require(v, value,
                ir_type_scalar(operands[0]->type) == v->module->i1 &&
                    (!length_of(operands[0]->type) || length_of(operands[0]->type) == length_of(value->type)),
                "needs an i1, or one for each element");
        require_type(v, value, operands[1]->type, value->type);
        break;
    case IR_INSERTELEMENT: require_type(v, value, operands[1]->type, value->type->element); /* fall through */
    case IR_EXTRACTELEMENT:
        require(v, value, operands[value->operand_count - 1]->type->kind == IR_TYPE_INTEGER,
                "needs an integer as its index");
        break;
    case IR_SHUFFLEVECTOR: require_type(v, value, operands[1]->type, operands[0]->type); break;
    case IR_INSERTVALUE: require_type(v, value, operands[1]->type, inserted_member(value)); break;
    case IR_GETELEMENTPTR: verify_address(v, value); break;
    case IR_VA_ARG: require(v, value, operands[0]->type->kind == IR_TYPE_POINTER, "needs a pointer"); break;
    case IR_DYNAMIC_ALLOCA:
        require(v, value, operands[0]->type->kind == IR_TYPE_INTEGER, "needs an integer as its count");
        /* fall through */
    case IR_ALLOCA:
        if (value->type->space != SPACE_PRIVATE && value->type->space != SPACE_FLAT)
            diag_fail(v->c, DIAG_UNSUPPORTED, value->location, "an alloca outside address space 5");
        verify_storage(v, value->memory.type, value->location);
        break;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMICRMW:
    case IR_CMPXCHG: verify_access(v, value); break;
    case IR_FENCE:
        require(v, value, suits_ordering(IR_FENCE, value->memory.ordering), "cannot have this ordering");
        break;
    case IR_CALL: verify_call(v, value); break;
    case IR_INTRINSIC: ir_verify_intrinsic(v->c, value); break;
    case IR_BR:
        if (value->operand_count)
            require_type(v, value, operands[0]->type, v->module->i1);
        break;
    case IR_SWITCH: verify_switch(v, value); break;
    case IR_RET:
        require_type(v, value, value->operand_count ? operands[0]->type : value->type,
                     v->function->result.type);
        break;
    default:
        if (ir_is_cast(value->op))
            verify_cast(v, value);
        else if (ir_is_binary(value->op) || ir_is_comparison(value->op) || value->op == IR_FNEG)
            verify_arithmetic(v, value);
    }
}

/* The parser limits how deep constants nest. A splat repeats one operand, which is checked once. */
static void verify_constant(const Verifier *v, const IrValue *constant)
{
    for (uint32_t i = 0; i < constant->operand_count; i++)
        if (!i || constant->operands[i] != constant->operands[i - 1])
            verify_constant(v, constant->operands[i]);
    if (ir_is_operation(constant->op))
        verify_types(v, constant);
}

/* ---- Control flow ---- */

static void verify_phi(const Verifier *v, const IrValue *phi)
{
    const IrBlock *block = phi->block;
    require(v, phi, !phi->previous || phi->previous->op == IR_PHI, "must come first in its block");
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        require_type(v, phi, phi->operands[i]->type, phi->type);
        v->named[phi->blocks[i]->id] = phi;
    }
    ARRAY_EACH (i, block->predecessors)
        if (v->named[block->predecessors.items[i]->id] != phi)
            diag_fail(v->c, DIAG_INVALID, phi->location, "phi has no entry for the predecessor '%%%.*s'",
                      STRING_ARGUMENTS(block->predecessors.items[i]->name));
    require(v, phi, phi->operand_count == block->predecessors.count,
            "has an entry for a block that does not branch here");
}

/* A phi uses its operand at the end of the predecessor. Unreachable code may use anything. */
static bool is_available(const Verifier *v, const IrValue *user, uint32_t index)
{
    const IrValue *operand = user->operands[index];
    const IrBlock *place = user->op == IR_PHI ? user->blocks[index] : user->block;
    if (operand->block == place)
        return v->defined[operand->id] || user->op == IR_PHI || !v->tree.tree_size[place->id];
    return ir_dominates(&v->tree, operand->block->id, place->id) || !v->tree.tree_size[place->id];
}

static void verify_instruction(const Verifier *v, const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (operand->block && !is_available(v, value, i))
            diag_fail(v->c, DIAG_INVALID, value->location,
                      "the definition of '%%%.*s' does not dominate this use: a path comes here without it",
                      STRING_ARGUMENTS(operand->name));
        if (!operand->block && operand->op != IR_CONSTANT) {
            verify_size(v, operand->type, value->location);
            verify_constant(v, operand);
        }
    }
    verify_size(v, value->type, value->location);
    if ((value->flags & IR_FAST_MATH) && value->op != IR_FCMP)
        require(v, value, holds_floats(value->type) || ir_type_is_aggregate(value->type),
                "can have fast-math flags only if it gives floats");
    if (value->op == IR_PHI)
        verify_phi(v, value);
    else
        verify_types(v, value);
    v->defined[value->id] = true;
}

static void verify_body(Verifier *v, const IrFunction *function)
{
    const IrBlock *entry = function->blocks.items[0];
    if (entry->predecessors.count)
        diag_fail(v->c, DIAG_INVALID, entry->predecessors.items[0]->last->location,
                  "nothing may branch to the entry block");
    if (entry->first->op == IR_PHI) /* LLVM allows one with no entries */
        diag_fail(v->c, entry->first->operand_count ? DIAG_INVALID : DIAG_UNSUPPORTED, entry->first->location,
                  "phi cannot be in the entry block");
    Arena *scratch = &v->c->scratch;
    v->function = function;
    v->tree = ir_find_dominators(scratch, function);
    v->defined = ARENA_ARRAY(scratch, bool, function->value_count);
    v->named = ARENA_ARRAY(scratch, const IrValue *, function->blocks.count);
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            verify_instruction(v, value);
    arena_reset(scratch);
}

void ir_verify_body(Context *c, const IrFunction *function)
{
    verify_body(&(Verifier){c, function->module}, function);
}

void ir_verify(Context *c, const IrModule *module)
{
    Verifier v = {c, module};
    ARRAY_EACH (i, module->globals) {
        const IrGlobal *global = module->globals.items[i];
        if (global->initializer)
            verify_storage(&v, global->type, global->symbol.location);
        if (global->initializer)
            verify_constant(&v, global->initializer);
    }
    ARRAY_EACH (i, module->constructors)
        verify_constant(&v, module->constructors.items[i].function);
    ARRAY_EACH (i, module->destructors)
        verify_constant(&v, module->destructors.items[i].function);
    ARRAY_EACH (i, module->functions) {
        v.function = NULL;
        verify_signature(&v, module->functions.items[i]);
        if (module->functions.items[i]->blocks.count)
            verify_body(&v, module->functions.items[i]);
    }
}

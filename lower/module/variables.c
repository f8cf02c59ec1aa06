/* The symbols of global variables, with their initialisers as bytes and relocations.
 * The front end limits how deep constants nest, and so how deep these functions recurse. */
#include "lower/module/plan.h"

#include "ir/wide.h"

enum { MAX_INITIALISED_SIZE = 1 << 28 };

typedef struct {
    Context *context;
    const ModulePlan *plan;
    const IrGlobal *variable;
    Symbol *symbol;
    uint8_t *bytes;
} Image;

/* A number, a symbol's address plus a number, or that less the address of the variable being written. */
typedef struct {
    const IrValue *base; /* the symbol's address */
    Uint128 bits;
    bool is_relative;
} Linked;

static _Noreturn void refuse(const Image *image, const char *what)
{
    diag_fail(image->context, DIAG_UNSUPPORTED, image->variable->symbol.location,
              "this initialiser holds %s, which no relocation can give", what);
}

static bool is_segment(const IrType *type)
{
    return type->kind == IR_TYPE_POINTER && type->bits == 32;
}

static Linked evaluate(const Image *image, const IrValue *value);

static uint64_t element_offset(const Image *image, const IrValue *address)
{
    uint64_t offset = 0;
    const IrType *type = address->memory.type;
    for (uint32_t i = 1; i < address->operand_count; i++) {
        Linked index = evaluate(image, address->operands[i]);
        if (index.base)
            refuse(image, "an address as an index");
        uint64_t number =
            (uint64_t)bits_sign_extend((uint64_t)index.bits, MIN(address->operands[i]->type->bits, 64));
        if (i == 1) { /* the first index counts whole objects */
            offset += number * type->size;
        } else {
            offset += ir_type_member_offset(type, number);
            type = ir_type_member(type, number);
        }
    }
    return offset;
}

static Linked evaluate_cast(const Image *image, const IrValue *cast, Linked a)
{
    const IrType *from = cast->operands[0]->type;
    if (a.is_relative && cast->op == IR_TRUNC && cast->type->bits == 32)
        return a;
    if (a.base && cast->type->bits != from->bits)
        refuse(image, "part of an address");
    if (cast->op == IR_ADDRSPACECAST &&
        (from->space == SPACE_CONSTANT_32 || cast->type->space == SPACE_CONSTANT_32))
        refuse(image, "a cast to or from address space 6");
    if (cast->op != IR_ADDRSPACECAST || is_segment(from) == is_segment(cast->type))
        return a;
    if (is_segment(cast->type))
        return (Linked){.bits = a.bits ? a.bits : UINT32_MAX};
    if (a.bits != UINT32_MAX)
        refuse(image, "a flat pointer to LDS or private memory");
    return (Linked){0};
}

static Linked subtract(const Image *image, Linked a, Linked b)
{
    if (!b.base)
        return (Linked){a.base, a.bits - b.bits, a.is_relative};
    bool are_addresses = a.base && !a.is_relative && !b.is_relative;
    if (are_addresses && ir_same_value(a.base, b.base))
        return (Linked){NULL, a.bits - b.bits};
    if (are_addresses && b.base->op == IR_GLOBAL && b.base->global == image->variable)
        return (Linked){a.base, a.bits - b.bits, .is_relative = true};
    refuse(image, "arithmetic on addresses");
}

static Linked evaluate_operation(const Image *image, const IrValue *value)
{
    if (ir_type_has_members(value->type) || ir_type_has_members(value->operands[0]->type))
        refuse(image, "an expression over vectors");
    if (ir_involves_wide(value))
        refuse(image, "an expression over values of more than 128 bits");
    Linked a = evaluate(image, value->operands[0]);
    if (value->op == IR_GETELEMENTPTR)
        return (Linked){a.base, a.bits + element_offset(image, value), a.is_relative};
    if (value->operand_count == 1)
        return evaluate_cast(image, value, a);
    Linked b = evaluate(image, value->operands[1]);
    if (value->op == IR_ADD && !(a.base && b.base))
        return (Linked){a.base ? a.base : b.base, a.bits + b.bits, a.is_relative || b.is_relative};
    if (value->op == IR_SUB)
        return subtract(image, a, b);
    if (value->op == IR_XOR && !a.base && !b.base)
        return (Linked){NULL, a.bits ^ b.bits};
    refuse(image, "arithmetic on addresses");
}

static Linked evaluate(const Image *image, const IrValue *value)
{
    if (value->op == IR_GLOBAL && value->global->absolute_address.is_given)
        return (Linked){.bits = value->global->absolute_address.value};
    if (value->op == IR_GLOBAL && is_segment(value->type))
        refuse(image, "the address of an LDS variable");
    if (value->op == IR_GLOBAL || value->op == IR_FUNCTION)
        return (Linked){.base = value};
    if (!ir_is_operation(value->op))
        return (Linked){.bits = value->op == IR_CONSTANT ? value->bits : 0};
    Linked result = evaluate_operation(image, value);
    result.bits &= ~(Uint128)0 >> (128 - value->type->bits);
    return result;
}

static void write_bits(Image *image, Uint128 bits, uint64_t position)
{
    for (; bits; position += 8 - position % 8) {
        image->bytes[position / 8] |= (uint8_t)(bits << position % 8);
        bits >>= 8 - position % 8;
    }
}

static uint32_t symbol_of(const ModulePlan *plan, const IrValue *address)
{
    if (address->op == IR_FUNCTION)
        return address->callee->symbol.index;
    return plan_variable_symbol(plan, address->global);
}

static void write_scalar(Image *image, const IrValue *value, uint64_t position)
{
    Linked linked = evaluate(image, value);
    if (linked.base) {
        Relocation relocation = {position / 8, symbol_of(image->plan, linked.base), RELOCATION_ABS64,
                                 (int64_t)linked.bits};
        if (linked.is_relative) { /* such a relocation counts from its own place */
            relocation.kind = value->type->bits == 32 ? RELOCATION_REL32 : RELOCATION_REL64;
            relocation.addend = bits_sign_extend((uint64_t)linked.bits + position / 8, value->type->bits);
        }
        ARRAY_PUSH(&image->context->module, image->symbol->relocations, relocation);
        return;
    }
    write_bits(image, linked.bits, position);
}

static uint64_t member_position(const IrType *type, uint32_t index)
{
    if (type->kind == IR_TYPE_VECTOR)
        return (uint64_t)index * type->element->bits;
    return 8 * ir_type_member_offset(type, index);
}

/* `position` is in bits, because a vector's elements are packed. */
static void write_constant(Image *image, const IrValue *value, uint64_t position)
{
    const IrType *type = value->type;
    if (value->op == IR_BYTES) {
        if (value->bytes.length)
            memcpy(image->bytes + position / 8, value->bytes.bytes, value->bytes.length);
    } else if (value->op == IR_WIDE_CONSTANT) {
        for (uint64_t i = 0; i < type->scalar_count; i++)
            write_bits(image, value->words[i], position + 32 * i);
    } else if (value->op == IR_AGGREGATE) {
        for (uint32_t i = 0; i < value->operand_count; i++)
            write_constant(image, value->operands[i], position + member_position(type, i));
    } else {
        write_scalar(image, value, position);
    }
}

static bool is_all_zeros(const uint8_t *bytes, uint64_t size)
{
    for (uint64_t i = 0; i < size; i++)
        if (bytes[i])
            return false;
    return true;
}

static SymbolKind kind_of(const ModulePlan *plan, const IrGlobal *variable)
{
    if (plan->lds.variables[variable->symbol.index].method == LDS_BY_LOADER)
        return SYMBOL_LDS;
    return variable->is_constant ? SYMBOL_CONSTANT : SYMBOL_VARIABLE;
}

void plan_variables(Context *c, const ModulePlan *plan)
{
    uint32_t lds_size = target_lds_limit(&plan->machine->target);
    ARRAY_EACH (i, plan->module->globals) {
        const IrGlobal *variable = plan->module->globals.items[i];
        Symbol *symbol = &plan->machine->symbols.items[plan_variable_symbol(plan, variable)];
        *symbol = (Symbol){.name = variable->symbol.name,
                           .kind = kind_of(plan, variable),
                           .linkage = variable->symbol.linkage,
                           .visibility = variable->symbol.visibility,
                           .defined = variable->initializer && variable->space != SPACE_LDS,
                           .section = variable->symbol.section,
                           .location = variable->symbol.location,
                           .size = variable->type->size,
                           .align = variable->align};
        if (variable->space >= SPACE_PRIVATE)
            diag_fail(c, DIAG_UNSUPPORTED, variable->symbol.location,
                      "a variable cannot live in address space %u", variable->space);
        if (symbol->kind == SYMBOL_LDS && symbol->size > lds_size)
            diag_fail(c, DIAG_UNSUPPORTED, variable->symbol.location, "the hardware has only %u bytes of LDS",
                      lds_size);
        if (variable->space == SPACE_LDS && symbol->kind != SYMBOL_LDS) /* the object does not mention it */
            *symbol = (Symbol){symbol->name, SYMBOL_VARIABLE, LINKAGE_INTERNAL};
        if (!symbol->defined)
            continue;
        IrOpcode op = variable->initializer->op;
        bool is_blank = op == IR_ZERO || op == IR_UNDEF || op == IR_POISON;
        if (symbol->size > MAX_INITIALISED_SIZE && (!is_blank || variable->is_constant))
            diag_fail(c, DIAG_UNSUPPORTED, variable->symbol.location,
                      "an initialised variable may take at most %u bytes", MAX_INITIALISED_SIZE);
        if (is_blank)
            continue;
        Image image = {c, plan, variable, symbol, ARENA_ARRAY(&c->module, uint8_t, symbol->size)};
        write_constant(&image, variable->initializer, 0);
        symbol->bytes = is_all_zeros(image.bytes, symbol->size) ? NULL : image.bytes;
    }
}

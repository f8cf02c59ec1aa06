/* Types: interning, layout and spelling. A module starts here, because it starts with its types. */
#include "ir/ir.h"
#include "ir/limits.h"
#include "support/names.h"

enum { PLAIN_INTEGER_BITS = 128 };

struct IrTypeTable {
    const IrType *integers[PLAIN_INTEGER_BITS + 1];
    const IrType *floats[IR_TYPE_DOUBLE + 1];
    const IrType *pointers[SPACE_BUFFER_STRIDED + 1];
    NameTable *wide_integers; /* by their bits */
    NameTable *sequences;     /* by SequenceKey */
    NameTable *structs[2];    /* plain and packed, by their fields */
};

typedef struct {
    const IrType *element;
    uint32_t kind;
    uint32_t count;
} SequenceKey;

IrModule *ir_new_module(Context *c)
{
    static const IrType void_type = {.kind = IR_TYPE_VOID, .align = 1};
    IrModule *module = ARENA_NEW(&c->module, IrModule);
    module->context = c;
    module->types = ARENA_NEW(&c->module, IrTypeTable);
    module->void_type = &void_type;
    module->i1 = ir_type_integer(module, 1);
    module->i8 = ir_type_integer(module, 8);
    module->i16 = ir_type_integer(module, 16);
    module->i32 = ir_type_integer(module, 32);
    module->i64 = ir_type_integer(module, 64);
    return module;
}

static IrType *new_type(IrModule *module, IrTypeKind kind)
{
    IrType *type = ARENA_NEW(&module->context->module, IrType);
    type->kind = kind;
    type->align = 1;
    type->part_count = 1;
    type->member_count = 1;
    return type;
}

/* Scalars and vectors align to their size rounded up to a power of two, integers to at most 8 bytes. */
static void lay_out_bits(IrType *type, uint32_t bits)
{
    type->bits = bits;
    type->store_size = (bits + 7) / 8;
    type->align = 1U << bits_length(type->store_size - 1);
    if (type->kind == IR_TYPE_INTEGER)
        type->align = MIN(type->align, 8);
    type->size = bits_align(type->store_size, type->align);
}

static IrType *new_scalar(IrModule *module, IrTypeKind kind, uint32_t bits)
{
    IrType *type = new_type(module, kind);
    type->scalar_count = 1;
    lay_out_bits(type, bits);
    return type;
}

static void divide_into_words(IrModule *module, IrType *type)
{
    type->is_wide = true;
    type->scalar_count = (type->bits + 31) / 32;
    type->word = module->i32;
    type->last_word = ir_type_integer(module, (type->bits - 1) % 32 + 1);
}

static const IrType *wide_integer_type(IrModule *module, uint32_t bits)
{
    NameTable **table = &module->types->wide_integers;
    IrType *type = names_find(*table, (String){(const char *)&bits, sizeof bits});
    if (type)
        return type;
    type = new_scalar(module, IR_TYPE_INTEGER, bits);
    divide_into_words(module, type);
    names_add(&module->context->module, table, (String){(const char *)&type->bits, sizeof bits}, type);
    module->has_wide_integers = true;
    return type;
}

const IrType *ir_type_integer(IrModule *module, uint32_t bits)
{
    if (bits > PLAIN_INTEGER_BITS)
        return wide_integer_type(module, bits);
    const IrType **known = &module->types->integers[bits];
    if (!*known)
        *known = new_scalar(module, IR_TYPE_INTEGER, bits);
    return *known;
}

static uint32_t float_bits(IrTypeKind kind)
{
    if (kind == IR_TYPE_DOUBLE)
        return 64;
    return kind == IR_TYPE_FLOAT ? 32 : 16;
}

static uint32_t pointer_bits(AddressSpace space)
{
    switch (space) {
    case SPACE_LDS:
    case SPACE_PRIVATE:
    case SPACE_CONSTANT_32: return 32;
    case SPACE_BUFFER: return 128;
    case SPACE_BUFFER_FAT: return 160;
    case SPACE_BUFFER_STRIDED: return 192;
    default: return 64;
    }
}

const IrType *ir_type_float(IrModule *module, IrTypeKind kind)
{
    const IrType **known = &module->types->floats[kind];
    if (!*known)
        *known = new_scalar(module, kind, float_bits(kind));
    return *known;
}

const IrType *ir_type_pointer(IrModule *module, AddressSpace space)
{
    const IrType **known = &module->types->pointers[space];
    if (!*known) {
        IrType *type = new_scalar(module, IR_TYPE_POINTER, pointer_bits(space));
        type->space = space;
        if (type->bits > PLAIN_INTEGER_BITS) {
            divide_into_words(module, type);
            module->has_fat_pointers = true;
        }
        *known = type;
    }
    return *known;
}

/* sum + a * b, stopping at a value that is past every limit and still safe to add to. */
static uint64_t saturate(uint64_t sum, uint64_t a, uint64_t b)
{
    return (uint64_t)MIN(sum + (Uint128)a * b, UINT64_C(1) << 62);
}

static void count_members(IrType *type, const IrType *member, uint32_t count)
{
    type->scalar_count = saturate(type->scalar_count, member->scalar_count, count);
    type->member_count = saturate(type->member_count, member->member_count, count);
    type->depth = MAX(type->depth, member->depth + 1);
    type->part_count = MIN(type->part_count + member->part_count, LIMIT_TYPE_PARTS + 1);
    type->align = MAX(type->align, type->packed ? 1 : member->align);
}

static const IrType *sequence_type(IrModule *module, IrTypeKind kind, const IrType *element, uint32_t count)
{
    SequenceKey key = {element, kind, count};
    IrType *type = names_find(module->types->sequences, (String){(const char *)&key, sizeof key});
    if (type)
        return type;
    type = new_type(module, kind);
    type->element = element;
    type->count = count;
    count_members(type, element, count);
    if (kind == IR_TYPE_VECTOR) {
        lay_out_bits(type, element->bits * count);
        type->is_wide = element->is_wide;
    } else {
        type->size = saturate(0, element->size, count);
        type->store_size = type->size;
    }

    Arena *arena = &module->context->module;
    SequenceKey *kept = ARENA_NEW(arena, SequenceKey);
    *kept = key;
    names_add(arena, &module->types->sequences, (String){(const char *)kept, sizeof key}, type);
    return type;
}

const IrType *ir_type_vector(IrModule *module, const IrType *element, uint32_t count)
{
    return sequence_type(module, IR_TYPE_VECTOR, element, count);
}

const IrType *ir_type_array(IrModule *module, const IrType *element, uint32_t count)
{
    return sequence_type(module, IR_TYPE_ARRAY, element, count);
}

const IrType *ir_type_struct(IrModule *module, const IrType *const *fields, uint32_t count, bool packed)
{
    size_t key_size = count * sizeof(const IrType *);
    NameTable **table = &module->types->structs[packed];
    IrType *type = names_find(*table, (String){count ? (const char *)fields : "", key_size});
    if (type)
        return type;

    Arena *arena = &module->context->module;
    const IrType **kept = ARENA_ARRAY(arena, const IrType *, count);
    uint64_t *offsets = ARENA_ARRAY(arena, uint64_t, count);
    type = new_type(module, IR_TYPE_STRUCT);
    type->packed = packed;
    type->count = count;
    type->fields = kept;
    type->offsets = offsets;
    for (uint32_t i = 0; i < count; i++) {
        kept[i] = fields[i];
        count_members(type, fields[i], 1);
        offsets[i] = bits_align(type->size, packed ? 1 : fields[i]->align);
        type->size = saturate(offsets[i], fields[i]->size, 1);
    }
    type->size = bits_align(type->size, type->align);
    type->store_size = type->size;
    names_add(arena, table, (String){(const char *)kept, key_size}, type);
    return type;
}

static void print_struct(Text *out, const IrType *type)
{
    text_put(out, type->packed ? "<{" : "{");
    for (uint32_t i = 0; i < type->count; i++) {
        text_put(out, i ? ", " : " ");
        ir_print_type(out, type->fields[i]);
    }
    text_put(out, type->count ? " }" : "}");
    text_put(out, type->packed ? ">" : "");
}

uint32_t ir_type_preferred_align(const IrType *type)
{
    while (type->kind == IR_TYPE_ARRAY)
        type = type->element;
    return type->kind == IR_TYPE_STRUCT ? MAX(type->align, 8) : type->align;
}

void ir_print_type(Text *out, const IrType *type)
{
    switch (type->kind) {
    case IR_TYPE_VOID: text_put(out, "void"); break;
    case IR_TYPE_HALF: text_put(out, "half"); break;
    case IR_TYPE_BFLOAT: text_put(out, "bfloat"); break;
    case IR_TYPE_FLOAT: text_put(out, "float"); break;
    case IR_TYPE_DOUBLE: text_put(out, "double"); break;
    case IR_TYPE_STRUCT: print_struct(out, type); break;
    case IR_TYPE_INTEGER:
        text_char(out, 'i');
        text_unsigned(out, type->bits);
        break;
    case IR_TYPE_POINTER:
        text_put(out, "ptr");
        if (type->space != SPACE_FLAT)
            text_format(out, " addrspace(%u)", (unsigned)type->space);
        break;
    case IR_TYPE_VECTOR:
    case IR_TYPE_ARRAY:
        text_char(out, type->kind == IR_TYPE_VECTOR ? '<' : '[');
        text_unsigned(out, type->count);
        text_put(out, " x ");
        ir_print_type(out, type->element);
        text_char(out, type->kind == IR_TYPE_VECTOR ? '>' : ']');
        break;
    }
}

const char *ir_type_text(Context *c, const IrType *type)
{
    Text text = {.arena = &c->scratch};
    ir_print_type(&text, type);
    return text_terminated(&text);
}

/* A function's names, for values and blocks alike, in one open-addressed table.
 * A name that is used before its definition gets its object at once, and the definition fills that in. */
#include "frontend/text/parser.h"

/* A key holds a number, a name of up to seven bytes with its length, or else a hash of the name. */
enum { KEY_BITS = 56 };
#define KEY_NUMBER (UINT64_C(8) << KEY_BITS)
#define KEY_HASH (UINT64_C(16) << KEY_BITS)
/* In a slot it also says what is known of the name. */
#define KEY_BLOCK (UINT64_C(32) << KEY_BITS)
#define KEY_DEFINED (UINT64_C(64) << KEY_BITS)

void parser_begin_locals(Parser *p, uint32_t expected_count)
{
    uint32_t capacity = 1U << bits_length(MAX(expected_count + expected_count / 2, 63));
    p->locals = (Locals){ARENA_ARRAY(&p->c->scratch, Local, capacity), capacity};
}

static uint64_t long_name_key(String text, uint64_t head, bool quoted)
{
    uint64_t key = head;
    if (!quoted && text.bytes[0] <= '9' && lexer_decimal(text, &key) && !(key >> KEY_BITS))
        return key | KEY_NUMBER;
    for (size_t at = sizeof key; at < text.length; at += sizeof key) /* the last part may overlap */
        key = lexer_hash(key, 64) +
              lexer_head((String){text.bytes + MIN(at, text.length - sizeof key), sizeof key});
    return lexer_hash(key, KEY_BITS) | KEY_HASH;
}

SCAN_INLINE uint64_t name_key(String text, uint64_t head, uint32_t number, bool quoted)
{
    if (number != NO_NUMBER)
        return number | KEY_NUMBER;
    if (text.length < sizeof head)
        return head | (uint64_t)MAX(text.length, 1) << KEY_BITS;
    return long_name_key(text, head, quoted);
}

static String name_in(const Local *slot)
{
    return slot->key & KEY_BLOCK ? slot->block->block.name : slot->value->name;
}

SCAN_INLINE uint64_t key_in(const Local *slot)
{
    return slot->key & ~(KEY_BLOCK | KEY_DEFINED);
}

/* Numbered values lie in order, as in an array. */
SCAN_INLINE uint32_t first_index(uint64_t key)
{
    if (key & KEY_NUMBER)
        return (uint32_t)key;
    return (uint32_t)lexer_hash(key, 32);
}

/* The name's slot, or the free one where it belongs. This is double hashing: a step that comes from the hash
 * leaves a run of numbered values at once. The step is odd, so it reaches every slot. */
static Local *search_slots(const Locals *locals, uint64_t key, String name)
{
    uint32_t step = (uint32_t)lexer_hash(key, 40) | 1;
    for (uint32_t index = first_index(key);; index += step) {
        Local *slot = &locals->slots[index & (locals->capacity - 1)];
        if (!slot->key)
            return slot;
        if (key_in(slot) == key && (!(key & KEY_HASH) || string_equal(name_in(slot), name)))
            return slot;
    }
}

/* The same, without a call when the first slot settles it, as it mostly does. */
SCAN_INLINE Local *probe(const Locals *locals, uint64_t key, String name)
{
    Local *slot = &locals->slots[first_index(key) & (locals->capacity - 1)];
    if (!slot->key || (key_in(slot) == key && !(key & KEY_HASH)))
        return slot;
    return search_slots(locals, key, name);
}

__attribute__((noinline)) static void enlarge(Parser *p)
{
    Locals *locals = &p->locals;
    Locals old = *locals;
    locals->capacity *= 4;
    locals->slots = ARENA_ARRAY(&p->c->scratch, Local, locals->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        const Local *slot = &old.slots[i];
        if (!slot->key)
            continue;
        String name = slot->key & KEY_HASH ? name_in(slot) : (String){0};
        *probe(locals, key_in(slot), name) = *slot;
    }
}

/* A new slot has no value or block yet, and counts as undefined. `kind` is KEY_BLOCK or 0. */
SCAN_INLINE Local *find_slot(Parser *p, const Token *name, uint64_t kind, Location location)
{
    Locals *locals = &p->locals;
    if (locals->count >= locals->capacity / 4 * 3)
        enlarge(p);
    uint64_t key = (locals->next_number & bits_low_mask(KEY_BITS)) | KEY_NUMBER;
    String text = {0};
    if (name) {
        key = name_key(name->text, name->head, name->number, name->quoted);
        text = name->text;
    }
    Local *slot = probe(locals, key, text);
    if (!slot->key) {
        slot->key = key | kind;
        locals->count++;
        locals->undefined_count++;
    } else if ((slot->key & KEY_BLOCK) != kind) {
        diag_fail(p->c, DIAG_INVALID, location, "this name is used for both a block and a value");
    }
    return slot;
}

static _Noreturn void fail_defined_twice(Parser *p, const Local *slot, const Token *name, Location location)
{
    String text = name ? name->text : name_in(slot);
    const char *hint =
        slot->key & KEY_NUMBER ? " (unnamed parameters, blocks and results take numbers too)" : "";
    diag_fail(p->c, DIAG_INVALID, location, "'%%%.*s' is defined twice%s", STRING_ARGUMENTS(text), hint);
}

SCAN_INLINE Local *define_slot(Parser *p, const Token *name, uint64_t kind, Location location)
{
    Locals *locals = &p->locals;
    Local *slot = find_slot(p, name, kind, location);
    if (slot->key & KEY_DEFINED)
        fail_defined_twice(p, slot, name, location);
    if (slot->key & KEY_NUMBER)
        locals->next_number = MAX(locals->next_number, (slot->key & bits_low_mask(KEY_BITS)) + 1);
    slot->key |= KEY_DEFINED;
    locals->undefined_count--;
    return slot;
}

static _Noreturn void fail_type(Parser *p, Location use, String name, const IrType *type, const IrType *used)
{
    diag_fail(p->c, DIAG_INVALID, use, "'%%%.*s' has the type %s, but is used as %s", STRING_ARGUMENTS(name),
              ir_type_text(p->c, type), ir_type_text(p->c, used));
}

IrValue *parser_use_value(Parser *p, const Token *name, const IrType *type)
{
    Local *slot = find_slot(p, name, 0, name->location);
    if (!slot->value) {
        slot->value =
            ir_new_value(p->function->arena, IR_ARGUMENT, type, 0); /* equal to nothing but itself */
        slot->value->location = name->location;
        slot->value->name = name->text;
    }
    if (slot->value->type != type)
        fail_type(p, name->location, name->text, slot->value->type, type);
    return slot->value;
}

IrValue *parser_define_value(Parser *p, const Token *name, IrValue *value)
{
    Local *slot = define_slot(p, name, 0, name ? name->location : value->location);
    if (name)
        value->name = name->text;
    if (!slot->value) {
        slot->value = value;
        return value;
    }
    if (slot->value->type != value->type)
        fail_type(p, slot->value->location, slot->value->name, value->type, slot->value->type);
    *slot->value = *value;
    return slot->value;
}

static ParsedBlock *block_of(Parser *p, Local *slot, const Token *name)
{
    if (!slot->block) {
        slot->block = ARENA_NEW(p->function->arena, ParsedBlock);
        if (name) {
            slot->block->block.name = name->text;
            slot->block->block.location = name->location;
        }
    }
    return slot->block;
}

ParsedBlock *parser_use_block(Parser *p, const Token *name)
{
    return block_of(p, find_slot(p, name, KEY_BLOCK, name->location), name);
}

IrBlock *parser_define_block(Parser *p, const Token *name)
{
    Location location = name ? name->location : p->lexer.token.location;
    IrBlock *block = &block_of(p, define_slot(p, name, KEY_BLOCK, location), name)->block;
    block->location = location;
    ARRAY_PUSH(p->function->arena, p->function->blocks, block);
    return block;
}

void parser_end_locals(Parser *p)
{
    const Locals *locals = &p->locals;
    if (!locals->undefined_count)
        return;
    Location first = UINT32_MAX;
    String name = {0};
    for (uint32_t i = 0; i < locals->capacity; i++) {
        const Local *slot = &locals->slots[i];
        if (!slot->key || slot->key & KEY_DEFINED)
            continue;
        Location use = slot->key & KEY_BLOCK ? slot->block->block.location : slot->value->location;
        if (use < first) {
            first = use;
            name = name_in(slot);
        }
    }
    diag_fail(p->c, DIAG_INVALID, first, "'%%%.*s' is not defined in this function", STRING_ARGUMENTS(name));
}

/* A function's names, for values and blocks alike, in one open-addressed table.
 * A name that is used before its definition gets its object at once, and the definition fills that in. */
#include "frontend/parser.h"

enum { FIRST_CAPACITY = 128 };

void parser_begin_locals(Parser *p)
{
    Locals *locals = &p->locals;
    if (!locals->slots || locals->generation == UINT16_MAX) {
        locals->generation = 0;
        locals->capacity = FIRST_CAPACITY;
        locals->slots = ARENA_ARRAY(&p->c->scratch, Local, FIRST_CAPACITY);
    }
    locals->generation++;
    locals->count = 0;
    locals->next_number = 0;
}

/* Small enough to travel in registers. The fields are those of a Local. */
typedef struct {
    uint64_t key;
    uint32_t length;
} Key;

__attribute__((noinline)) static Key long_name_key(const Token *name)
{
    String text = name->text;
    uint64_t key = name->head;
    if (!name->quoted && lexer_decimal(text, &key))
        return (Key){key};
    for (size_t at = sizeof key; at < text.length; at += sizeof key) /* the last part may overlap */
        key = lexer_hash(key, 64) +
              lexer_head((String){text.bytes + MIN(at, text.length - sizeof key), sizeof key});
    return (Key){key, (uint32_t)text.length};
}

static inline Key name_key(const Token *name)
{
    if (name->number != NO_NUMBER)
        return (Key){name->number};
    return name->text.length > sizeof name->head ? long_name_key(name)
                                                 : (Key){name->head, (uint32_t)name->text.length};
}

/* The name's slot, or the free one where it belongs. Numbered values lie in order, as in an array; a step
 * that comes from the hash leaves such a run at once. */
LEXER_INLINE Local *probe(const Locals *locals, Key key, const char *name)
{
    uint64_t hash = lexer_hash(key.key, 64);
    for (uint32_t index = (uint32_t)(key.length ? hash >> 32 : key.key);;
         index += (uint32_t)(hash >> 24) | 1) {
        Local *slot = &locals->slots[index & (locals->capacity - 1)];
        if (slot->generation != locals->generation ||
            (slot->key == key.key && slot->length == key.length &&
             (key.length <= sizeof key.key || memcmp(slot->name, name, key.length) == 0)))
            return slot;
    }
}

__attribute__((noinline)) static void enlarge(Parser *p)
{
    Locals *locals = &p->locals, old = *locals;
    locals->capacity *= 4;
    locals->slots = ARENA_ARRAY(&p->c->scratch, Local, locals->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].generation == old.generation)
            *probe(locals, (Key){old.slots[i].key, old.slots[i].length}, old.slots[i].name) = old.slots[i];
}

/* A new slot has no value or block yet, and counts as undefined. */
LEXER_INLINE Local *find_slot(Parser *p, Key key, const char *name, bool is_block, Location location)
{
    Locals *locals = &p->locals;
    Local *slot = probe(locals, key, name);
    if (slot->generation != locals->generation) {
        if (locals->count >= locals->capacity / 4 * 3) {
            enlarge(p);
            slot = probe(locals, key, name);
        }
        *slot = (Local){name, key.key, key.length, locals->generation, is_block};
        locals->count++;
        locals->undefined_count++;
    }
    if (slot->is_block != is_block)
        diag_fail(p->c, DIAG_INVALID, location, "this name is used for both a block and a value");
    return slot;
}

static Local *define_slot(Parser *p, const Token *name, bool is_block, Location location)
{
    Locals *locals = &p->locals;
    Key key = name ? name_key(name) : (Key){locals->next_number};
    Local *slot = find_slot(p, key, name ? name->text.bytes : "", is_block, location);
    if (name && slot->defined)
        diag_fail(p->c, DIAG_INVALID, location, "'%%%.*s' is defined twice%s", STRING_ARGUMENTS(name->text),
                  key.length ? "" : " (unnamed parameters, blocks and results take numbers too)");
    if (!key.length)
        locals->next_number = MAX(locals->next_number, key.key + 1);
    slot->defined = true;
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
    Local *slot = find_slot(p, name_key(name), name->text.bytes, false, name->location);
    if (!slot->value) {
        slot->value = ir_new_value(&p->c->module, IR_ARGUMENT, type, 0); /* equal to nothing but itself */
        slot->value->location = name->location;
        slot->value->name = name->text;
    }
    if (slot->value->type != type)
        fail_type(p, name->location, name->text, slot->value->type, type);
    return slot->value;
}

IrValue *parser_define_value(Parser *p, const Token *name, IrValue *value)
{
    Local *slot = define_slot(p, name, false, name ? name->location : value->location);
    if (name)
        value->name = name->text;
    if (!slot->value)
        return slot->value = value;
    if (slot->value->type != value->type)
        fail_type(p, slot->value->location, slot->value->name, value->type, slot->value->type);
    *slot->value = *value;
    return slot->value;
}

static ParsedBlock *block_of(Parser *p, Local *slot, const Token *name)
{
    if (!slot->block) {
        slot->block = ARENA_NEW(&p->c->module, ParsedBlock);
        if (name) {
            slot->block->block.name = name->text;
            slot->block->block.location = name->location;
        }
    }
    return slot->block;
}

ParsedBlock *parser_use_block(Parser *p, const Token *name)
{
    return block_of(p, find_slot(p, name_key(name), name->text.bytes, true, name->location), name);
}

IrBlock *parser_define_block(Parser *p, const Token *name)
{
    Location location = name ? name->location : p->lexer.token.location;
    IrBlock *block = &block_of(p, define_slot(p, name, true, location), name)->block;
    block->location = location;
    ARRAY_PUSH(&p->c->module, p->function->blocks, block);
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
        if (slot->generation != locals->generation || slot->defined)
            continue;
        Location use = slot->is_block ? slot->block->block.location : slot->value->location;
        if (use < first) {
            first = use;
            name = slot->is_block ? slot->block->block.name : slot->value->name;
        }
    }
    diag_fail(p->c, DIAG_INVALID, first, "'%%%.*s' is not defined in this function", STRING_ARGUMENTS(name));
}

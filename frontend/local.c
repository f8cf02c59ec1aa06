/* A function's names, for values and blocks alike, in one open-addressed table.
 * A name that is used before its definition gets its object at once, and the definition fills that in. */
#include "frontend/parser.h"

enum { FIRST_CAPACITY = 256 };

void parser_begin_locals(Parser *p)
{
    Locals *locals = &p->locals;
    if (!locals->slots) {
        locals->capacity = FIRST_CAPACITY;
        locals->slots = ARENA_ARRAY(&p->c->scratch, Local, FIRST_CAPACITY);
    }
    locals->generation++;
    locals->count = 0;
    locals->next_number = 0;
}

/* A number is its own hash, so numbered values lie in order as in an array. */
static Local number_key(Parser *p, uint64_t number, Location location)
{
    if (number > UINT32_MAX)
        diag_fail(p->c, DIAG_INVALID, location, "this value's number is too large");
    return (Local){.hash = (uint32_t)number};
}

static inline Local name_key(Parser *p, const Token *name)
{
    uint64_t number;
    if (name->text.length && name->text.bytes[0] <= '9' && !name->quoted &&
        lexer_decimal(name->text, &number))
        return number_key(p, number, name->location);
    uint32_t hash = 0;
    for (size_t i = 0; i < name->text.length; i++)
        hash = (hash ^ (unsigned char)name->text.bytes[i]) * 0x9e3779b1U;
    return (Local){
        .name = name->text.bytes, .length = (uint32_t)name->text.length, .hash = hash ^ hash >> 15};
}

static inline bool same_key(const Local *a, const Local *b)
{
    if (a->hash != b->hash || a->length != b->length)
        return false;
    for (uint32_t i = 0; i < a->length; i++)
        if (a->name[i] != b->name[i])
            return false;
    return true;
}

/* The key's slot, or the free one where it belongs. A step that comes from the whole hash leaves a run of
 * numbers at once. */
static inline Local *probe(const Locals *locals, const Local *key)
{
    uint32_t step = key->hash * 0x9e3779b1U >> 7 | 1;
    for (uint32_t index = key->hash;; index += step) {
        Local *slot = &locals->slots[index & (locals->capacity - 1)];
        if (slot->generation != locals->generation || same_key(slot, key))
            return slot;
    }
}

static void enlarge(Parser *p)
{
    Locals *locals = &p->locals, old = *locals;
    locals->capacity *= 4;
    locals->slots = ARENA_ARRAY(&p->c->scratch, Local, locals->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].generation == old.generation)
            *probe(locals, &old.slots[i]) = old.slots[i];
}

/* A new slot has no value or block yet, and counts as undefined. */
static inline Local *find_slot(Parser *p, Local key, bool is_block, Location location)
{
    Locals *locals = &p->locals;
    if (locals->count >= locals->capacity / 4 * 3)
        enlarge(p);
    Local *slot = probe(locals, &key);
    if (slot->generation != locals->generation) {
        *slot = key;
        slot->generation = locals->generation;
        slot->is_block = is_block;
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
    Local key = name ? name_key(p, name) : number_key(p, locals->next_number, location);
    Local *slot = find_slot(p, key, is_block, location);
    if (name && slot->defined)
        diag_fail(p->c, DIAG_INVALID, location, "'%%%.*s' is defined twice%s", STRING_ARGUMENTS(name->text),
                  key.name ? "" : " (unnamed parameters, blocks and results take numbers too)");
    if (!key.name)
        locals->next_number = MAX(locals->next_number, (uint64_t)key.hash + 1);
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
    Local *slot = find_slot(p, name_key(p, name), false, name->location);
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
    return block_of(p, find_slot(p, name_key(p, name), true, name->location), name);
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

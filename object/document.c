/* Reads a MessagePack document into a tree and writes it again. Reading bounds the depth, and so how deep
 * these functions recurse. */
#include "object/document.h"

#include "support/array.h"
#include "support/bits.h"
#include "support/names.h"

#include <stdlib.h>

struct Document {
    Arena *arena;
    PackItem key; /* if it is in a map */
    PackItem value;
    ARRAY(Document *) parts;
    NameTable *by_key; /* the parts of a map, by the bytes of their keys */
};

static Document *new_document(Arena *arena)
{
    Document *document = ARENA_NEW(arena, Document);
    *document = (Document){arena, .value = {PACK_MAP}};
    return document;
}

static Document *add_part(Document *container)
{
    Document *part = new_document(container->arena);
    ARRAY_PUSH(container->arena, container->parts, part);
    return part;
}

void document_set(Document *document, PackItem value)
{
    *document = (Document){document->arena, document->key, value};
}

static Document *part_with_key(Document *map, PackItem key)
{
    if (map->value.kind != PACK_MAP)
        document_set(map, (PackItem){PACK_MAP});
    Text bytes = {.arena = map->arena};
    pack_item(&bytes, key);
    Document *part = names_find(map->by_key, text_view(&bytes));
    if (!part) {
        part = add_part(map);
        part->key = key;
        names_add(map->arena, &map->by_key, text_view(&bytes), part);
    }
    return part;
}

Document *document_named(Document *map, String key)
{
    return part_with_key(map, (PackItem){PACK_STRING, .string = key});
}

Document *document_numbered(Document *map, uint64_t key)
{
    return part_with_key(map, (PackItem){PACK_NUMBER, key});
}

Document *document_find_numbered(const Document *map, uint64_t key)
{
    Text bytes = {.arena = map->arena};
    pack_number(&bytes, key);
    return names_find(map->by_key, text_view(&bytes));
}

Document *document_first(Document *array)
{
    if (array->value.kind != PACK_ARRAY)
        document_set(array, (PackItem){PACK_ARRAY});
    return array->parts.count ? array->parts.items[0] : add_part(array);
}

uint64_t document_number(const Document *document)
{
    return document->value.kind == PACK_NUMBER ? document->value.number : 0;
}

static bool is_container(PackItem item)
{
    return item.kind == PACK_ARRAY || item.kind == PACK_MAP;
}

static bool read_value(Document *document, String *rest, unsigned depth)
{
    PackItem value = pack_take(rest);
    if (value.kind == PACK_INVALID || depth == PACK_MAX_DEPTH)
        return false;
    document_set(document, value);
    for (uint64_t i = 0; is_container(value) && i < value.number; i++) {
        Document *part = NULL;
        if (value.kind == PACK_ARRAY) {
            part = add_part(document);
        } else {
            PackItem key = pack_take(rest);
            if (key.kind == PACK_INVALID || is_container(key))
                return false;
            part = part_with_key(document, key);
        }
        if (!read_value(part, rest, depth + 1))
            return false;
    }
    return true;
}

Document *document_read(Arena *arena, String bytes)
{
    Document *document = new_document(arena);
    if (bytes.length && !read_value(document, &bytes, 0))
        return NULL;
    return !bytes.length && document->value.kind == PACK_MAP ? document : NULL;
}

static bool is_listed(PackItem key, const char *const *names)
{
    while (*names && !string_equal(key.string, string_from(*names)))
        names++;
    return *names;
}

void document_merge(Document *into, const Document *from, const char *const *joined)
{
    if (into->value.kind != from->value.kind)
        return;
    bool is_joined = is_listed(into->key, joined);
    ARRAY_EACH (i, from->parts) {
        const Document *part = from->parts.items[i];
        uint32_t count = into->parts.count;
        Document *same = NULL;
        if (from->value.kind == PACK_MAP)
            same = part_with_key(into, part->key);
        else
            same = is_joined || i >= count ? add_part(into) : into->parts.items[i];
        if (into->parts.count > count)
            *same = *part;
        else
            document_merge(same, part, joined);
    }
}

static int compare_keys(const void *first, const void *second)
{
    const PackItem *a = &(*(Document *const *)first)->key;
    const PackItem *b = &(*(Document *const *)second)->key;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->kind != PACK_STRING)
        return (a->number > b->number) - (a->number < b->number);
    size_t shared = MIN(a->string.length, b->string.length);
    int order = shared ? memcmp(a->string.bytes, b->string.bytes, shared) : 0;
    return order ? order : (a->string.length > shared) - (b->string.length > shared);
}

void document_write(Text *out, Document *document)
{
    if (!is_container(document->value)) {
        pack_item(out, document->value);
        return;
    }
    bool is_map = document->value.kind == PACK_MAP;
    if (is_map && document->parts.count)
        qsort(document->parts.items, document->parts.count, sizeof(Document *), compare_keys);
    pack_open(out, document->value.kind, document->parts.count);
    ARRAY_EACH (i, document->parts) {
        if (is_map)
            pack_item(out, document->parts.items[i]->key);
        document_write(out, document->parts.items[i]);
    }
}

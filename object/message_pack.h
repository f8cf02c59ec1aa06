/* MessagePack, the form of a code object's metadata: written, read, and printed as the YAML of assembly. */
#pragma once

#include "support/text.h"

typedef enum {
    PACK_INVALID,
    PACK_NUMBER,
    PACK_NEGATIVE,
    PACK_BOOLEAN,
    PACK_STRING,
    PACK_ARRAY,
    PACK_MAP
} PackKind;

/* Each takes the shortest form, as LLVM does. */
void pack_number(Text *out, uint64_t number);
void pack_boolean(Text *out, bool truth);
void pack_string(Text *out, String string);
/* The elements follow; for a map, `count` keys, each with its value. */
void pack_open(Text *out, PackKind container, uint32_t count);

/* A map whose keys are counted as they come. */
typedef struct {
    Text *out;
    size_t start;
    uint32_t count;
} PackMap;

PackMap pack_begin_map(Text *out);
/* The caller writes the value to the text that this returns. */
Text *pack_key(PackMap *map, String key);
void pack_end_map(const PackMap *map);

typedef struct {
    PackKind kind;
    uint64_t number; /* also a truth, or a container's count */
    String string;
} PackItem;

/* Of a container, only the count. */
void pack_item(Text *out, PackItem item);
/* Takes one item from the front of `rest`, leaving a container's elements there. Any bytes are safe. */
PackItem pack_take(String *rest);
/* Takes a whole value. */
void pack_skip(String *rest);
/* The bytes from the value of that key onward, in the map that `map` starts with; empty if there is none. */
String pack_find(String map, const char *key);
/* The number that `value` starts with, or 0. */
uint64_t pack_number_at(String value);

enum { PACK_MAX_DEPTH = 16 };

/* False, with nothing printed, unless the bytes are a well-formed map that the assembler would read back. */
bool pack_print_yaml(Text *out, String document);

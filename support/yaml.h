/* Reads the part of YAML that MIR files and the metadata of assembly use: documents, indented and bracketed
 * maps and lists, plain and quoted scalars, and `|` blocks. */
#pragma once

#include "support/context.h"

typedef enum { YAML_SCALAR, YAML_BLOCK, YAML_LIST, YAML_MAP } YamlKind;

typedef struct Yaml Yaml;
struct Yaml {
    YamlKind kind;
    Location location;
    String text;    /* a block's is part of the source, indentation and all */
    bool is_string; /* a scalar has the tag !str */
    String key;     /* in a map */
    Location key_location;
    Yaml *first, *next;
};

/* A list of the documents that are not empty, in the module arena. */
Yaml *yaml_parse(Context *c, String source);
/* The same for a part of the source, whose first byte is at `start`. A document may be of any kind. */
Yaml *yaml_parse_part(Context *c, String text, Location start);
/* NULL if the map has no such key. */
const Yaml *yaml_find(const Yaml *map, const char *key);

#define YAML_EACH(item, parent) for (const Yaml *item = (parent)->first; (item); (item) = (item)->next)

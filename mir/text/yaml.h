/* Reads the part of YAML that MIR files use: documents, indented and bracketed maps and lists, plain and
 * quoted scalars, and `|` blocks. */
#pragma once

#include "support/context.h"

typedef enum { YAML_SCALAR, YAML_BLOCK, YAML_LIST, YAML_MAP } YamlKind;

typedef struct Yaml Yaml;
struct Yaml {
    YamlKind kind;
    Location location;
    String text; /* a block's is part of the source, indentation and all */
    String key;  /* in a map */
    Location key_location;
    Yaml *first, *next;
};

/* A list of the documents that are not empty, in the module arena. */
Yaml *yaml_parse(Context *c, String source);
/* NULL if the map has no such key. */
const Yaml *yaml_find(const Yaml *map, const char *key);

#define YAML_EACH(item, parent) for (const Yaml *item = (parent)->first; (item); (item) = (item)->next)

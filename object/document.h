/* A MessagePack document as a tree, for adding to one that a front end has begun. */
#pragma once

#include "object/message_pack.h"

typedef struct Document Document;

/* No bytes give an empty map. NULL unless they are one map, of the kinds and the depth that message_pack.h
 * knows. */
Document *document_read(Arena *arena, String bytes);
/* Adds what `into` lacks. The arrays whose keys are listed, up to a NULL, are joined end to end. */
void document_merge(Document *into, const Document *from, const char *const *joined);
/* With each map's keys in order, as LLVM writes them. */
void document_write(Text *out, Document *document);

/* Each gives a part of a document. It adds the part if it is missing, after making the document a map, or an
 * array, if it is none. */
Document *document_named(Document *map, String key);
Document *document_numbered(Document *map, uint64_t key);
Document *document_first(Document *array);

/* NULL if it is missing. */
Document *document_find_numbered(const Document *map, uint64_t key);

/* 0 if it holds something else. */
uint64_t document_number(const Document *document);
void document_set(Document *document, PackItem value);

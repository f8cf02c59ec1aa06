/* From a file's text to a Subject: parses it, and compiles it unless the code comes from elsewhere. */
#pragma once

#include "driver/minigcn.h"
#include "runtime/compare/subject.h"

typedef struct {
    String source; /* must outlast the subject, as must `object` */
    const char *name;
    const char *const *options; /* for the compiler, as minigcn_compile takes them */
    String object;              /* if it has bytes, they are used in place of minigcn's code */
    const char *object_name;
    bool interprets_only;
} LoadRequest;

typedef struct {
    Context *context;
    MinigcnResult *compiled;
    Subject *subject; /* NULL after a failure */
    MinigcnStatus status;
    char message[4096]; /* the diagnostic, as the compiler would print it */
} Loaded;

/* Call load_free afterwards, also after a failure. */
void load_subject(Loaded *loaded, const LoadRequest *request);
void load_free(Loaded *loaded);
/* Sets the status and the message from the context's diagnostic, which is about that text. */
void load_note_failure(Loaded *loaded, const char *name, String text);

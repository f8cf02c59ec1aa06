/* A host library that the user names: it gives a third opinion on the functions that it also defines, and
 * supplies those that the module only declares. Its code runs in this process, unchecked. */
#pragma once

#include "runtime/compare/subject.h"

/* Gives NULL, or why the library cannot be loaded. It is never unloaded. */
const char *subject_use_native(Subject *subject, const char *path);

/* Whether there is a library, and it has a function that can run the trial. */
bool native_has(const Subject *subject, const Trial *trial);
/* Calls it once for each active lane, or once for a kernel's whole launch. */
Outcome native_run(const Subject *subject, const Trial *trial);

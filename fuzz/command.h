/* Another compiler's command: spelling it out and running it. */
#pragma once

#include "fuzz/check.h"

/* The command, with the two file names in place of {in} and {out}. */
void command_expand(Text *out, const char *command, const char *in, const char *object);

/* False, with the reason in `result`, if the setup's command gives no object. */
bool command_compile(const Setup *setup, String source, Text *object, Result *result);
/* Removes the files that a process may have left in the workspace. */
void command_clean_up(Arena *arena, const Setup *setup, long process);

/* False, with errno set, if it cannot be read. */
bool read_whole_file(const char *path, Text *out);

/* Checks run in child processes, so that a crash or a hang is a result like any other. */
#pragma once

#include "fuzz/check.h"

#include <signal.h>
#include <sys/types.h>

/* Set by Ctrl-C, and by SIGTERM, once process_catch_signals has been called. */
extern volatile sig_atomic_t process_interrupted;
void process_catch_signals(void);

/* Cleared memory that later children share. */
void *process_share(Context *c, size_t size);
void process_unshare(void *memory, size_t size);

/* As fork. The child leads a process group, which holds any compiler that it starts. */
pid_t process_start(Context *c);
/* In a child: it ends if the next program takes too long. */
void process_set_deadline(const Setup *setup);
/* For a child that has ended with that status: stops what it started, and if it crashed or hung, says so. */
void process_finish(Context *c, const Setup *setup, pid_t child, int status, Result *result);

/* check_candidate in a child. */
Result process_check(Context *c, const Setup *setup, const Candidate *candidate, Text *case_line);

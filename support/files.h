/* The files that the programs write. Each appears whole or not at all, and none replaces an input or another
 * output, by whatever name or link it is reached. The library itself never calls these functions.
 * The path "-" stands for standard input among the inputs, and for standard output among the outputs. */
#pragma once

#include "support/text.h"

typedef struct {
    const char *path;
    String contents;
} OutputFile;

/* All that one command reads and writes. */
typedef struct {
    const char *const *inputs; /* a NULL among them is skipped */
    size_t input_count;
    const OutputFile *outputs;
    size_t output_count;
} FileSet;

typedef enum {
    FILES_OK,
    FILES_CLASH,  /* an output would replace a file that must stay: wrong usage */
    FILES_FAILED, /* the system refused */
} FilesStatus;

typedef struct {
    FilesStatus status;
    char message[1024];
} FilesResult;

/* Writes nothing and ignores the contents, so that a mistake can show before a long run. */
FilesResult files_check(FileSet files);

/* Checks as above, and writes the outputs. No file is replaced until all have been written. Pipes, devices
 * and open descriptors are written in place, past stdio's buffers: flush those first. */
FilesResult files_write(FileSet files);

/* Writes a new file. If anything has that name already, the status is FILES_CLASH. */
FilesResult files_create(OutputFile output);

/* For what went through stdio: fails if any write to standard output did. */
FilesResult files_flush_standard_output(void);

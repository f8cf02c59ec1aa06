/* The minigcn program: reads a file, calls the library, and writes what comes back. */
#include "driver/compilation.h"
#include "ir/limits.h"
#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_INTERNAL = 70, SMALL_FILE = 1 << 14 };

static bool is_standard_stream(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

static _Noreturn void fail(const char *action, const char *path)
{
    fprintf(stderr, "minigcn: error: cannot %s '%s': %s\n", action, path, strerror(errno));
    _exit(EXIT_FAILURE);
}

/* Stops just past the limit on input, which the library then reports. A pipe's `expected_size` is 0. */
static String read_to_end(int file, size_t expected_size, const char *name)
{
    enum { SPARE_BYTES = 4096 };
    char *bytes = NULL;
    size_t length = 0;
    size_t capacity = 0;
    while (length <= LIMIT_SOURCE_BYTES) {
        if (length == capacity) {
            capacity = MAX(2 * capacity, expected_size + SPARE_BYTES);
            capacity = MIN(capacity, (size_t)LIMIT_SOURCE_BYTES + 1);
            bytes = realloc(bytes, capacity);
        }
        if (!bytes)
            fail("read", name);
        ssize_t count = read(file, bytes + length, capacity - length);
        if (count < 0)
            fail("read", name);
        if (count == 0)
            break;
        length += (size_t)count;
    }
    return (String){bytes, length};
}

static String read_input(const char *path, const char *name)
{
    struct stat status;
    int file = is_standard_stream(path) ? STDIN_FILENO : open(path, O_RDONLY);
    if (file < 0 || fstat(file, &status) != 0)
        fail("read", name);
    errno = EFBIG;
    if (status.st_size > LIMIT_SOURCE_BYTES)
        fail("read", name);
    if (status.st_size > SMALL_FILE && file != STDIN_FILENO) { /* mapping saves a copy, and its page faults */
        const char *mapped = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        if (mapped != MAP_FAILED)
            return (String){mapped, (size_t)status.st_size};
    }
    return read_to_end(file, (size_t)status.st_size, name);
}

static size_t count_side_files(const MinigcnResult *result)
{
    const char *path;
    size_t size;
    size_t count = 0;
    while (minigcn_file(result, count, &path, &size))
        count++;
    return count;
}

/* Fills `outputs`, which has room for every side file and one more. Returns how many there are. */
static size_t list_outputs(const Options *options, const MinigcnResult *result, OutputFile *outputs)
{
    size_t count = count_side_files(result);
    for (size_t i = 0; i < count; i++) {
        const char *path;
        String contents;
        contents.bytes = minigcn_file(result, i, &path, &contents.length);
        outputs[i] = (OutputFile){path, contents};
    }
    size_t size;
    const char *bytes = minigcn_output(result, &size);
    bool shows_only = !options->output && (options->explain || options->dot);
    if (options->query)
        outputs[count++] = (OutputFile){"-", {bytes, size}};
    else if (options->file_type != FILE_NULL && !shows_only)
        outputs[count++] = (OutputFile){options->output ? options->output : "-", {bytes, size}};
    return count;
}

/* Returns whether the folder is new. */
static bool make_folder(const char *path)
{
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno != EEXIST)
        fail("create", path);
    return false;
}

/* Returns the exit status. */
static int write_results(const Options *options, const MinigcnResult *result)
{
    OutputFile *outputs = calloc(count_side_files(result) + 1, sizeof *outputs);
    if (!outputs)
        fail("write", "the output");
    const char *input = options->input ? options->input : "-";
    FileSet files = {&input, options->query ? 0 : 1, outputs, list_outputs(options, result, outputs)};
    bool has_new_folder = options->dot && !options->query && make_folder(options->dot);
    FilesResult written = files_write(files);
    free(outputs);
    if (written.status == FILES_OK)
        return EXIT_SUCCESS;
    if (has_new_folder)
        rmdir(options->dot);
    fprintf(stderr, "minigcn: error: %s\n", written.message);
    return written.status == FILES_CLASH ? EXIT_USAGE : EXIT_FAILURE;
}

static int failure_status(MinigcnStatus status)
{
    if (status == MINIGCN_BAD_OPTION)
        return EXIT_USAGE;
    return status == MINIGCN_INTERNAL_ERROR ? EXIT_INTERNAL : EXIT_FAILURE;
}

int main(int count, char **arguments)
{
    Options options;
    options_parse(&options, count ? (const char *const *)arguments + 1 : NULL);
    bool is_binary = options.file_type == FILE_OBJECT || options.file_type == FILE_HSACO;
    if (is_binary && is_standard_stream(options.output) && !options.error[0] && isatty(STDOUT_FILENO))
        strcpy(options.error, "an object would garble the terminal; name a file with -o");

    const char *name = is_standard_stream(options.input) ? "<stdin>" : options.input;
    String source = options.error[0] || options.query ? STRING("") : read_input(options.input, name);
    MinigcnResult *result = driver_compile(source, name, &options);
    MinigcnStatus status = minigcn_status(result);
    fputs(minigcn_messages(result), stderr);
    /* The system takes the memory back faster than freeing it would. */
    _exit(status == MINIGCN_OK ? write_results(&options, result) : failure_status(status));
}

/* The minigcn program: reads a file, calls the library, and writes what comes back. */
#include "driver/compilation.h"
#include "ir/limits.h"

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

/* Stops just past the limit on input, which the library then reports. */
static String read_input(const char *path, const char *name, struct stat *status)
{
    int file = is_standard_stream(path) ? STDIN_FILENO : open(path, O_RDONLY);
    if (file < 0 || fstat(file, status) != 0)
        fail("read", name);
    errno = EFBIG;
    if (status->st_size > LIMIT_SOURCE_BYTES)
        fail("read", name);
    if (status->st_size > SMALL_FILE &&
        file != STDIN_FILENO) { /* mapping saves a copy, and its page faults */
        const char *mapped = mmap(NULL, (size_t)status->st_size, PROT_READ, MAP_PRIVATE, file, 0);
        if (mapped != MAP_FAILED)
            return (String){mapped, (size_t)status->st_size};
    }
    char *bytes = NULL;
    size_t length = 0, capacity = 0;
    for (ssize_t count = 1; count && length <= LIMIT_SOURCE_BYTES; length += (size_t)count) {
        if (length == capacity) {
            capacity = MIN(MAX(2 * capacity, (size_t)status->st_size + 4096), (size_t)LIMIT_SOURCE_BYTES + 1);
            bytes = realloc(bytes, capacity);
        }
        if (!bytes || (count = read(file, bytes + length, capacity - length)) < 0)
            fail("read", name);
    }
    return (String){bytes, length};
}

static void write_output(const char *path, const char *bytes, size_t size, const struct stat *input)
{
    struct stat status;
    const char *name = is_standard_stream(path) ? "<stdout>" : path;
    if (!is_standard_stream(path) && S_ISREG(input->st_mode) && stat(path, &status) == 0 &&
        status.st_dev == input->st_dev && status.st_ino == input->st_ino) {
        fprintf(stderr, "minigcn: error: '%s' is the input, and would be overwritten\n", path);
        _exit(EXIT_USAGE);
    }
    int file = is_standard_stream(path) ? STDOUT_FILENO : open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    for (ssize_t count = 0; file >= 0 && size; bytes += count, size -= (size_t)count)
        if ((count = write(file, bytes, size)) < 0)
            fail("write", name);
    if (file < 0 || (file != STDOUT_FILENO && close(file) != 0))
        fail("write", name);
}

static void write_results(const Options *options, const MinigcnResult *result, const struct stat *input)
{
    const char *bytes, *path;
    size_t size;
    if (options->dot && !options->query && mkdir(options->dot, 0777) != 0 && errno != EEXIST)
        fail("create", options->dot);
    for (size_t i = 0; (bytes = minigcn_file(result, i, &path, &size)); i++)
        write_output(path, bytes, size, input);
    bytes = minigcn_output(result, &size);
    if (options->query)
        write_output(NULL, bytes, size, input);
    else if (options->file_type != FILE_NULL && (options->output || !(options->explain || options->dot)))
        write_output(options->output, bytes, size, input);
}

int main(int count, char **arguments)
{
    Options options;
    options_parse(&options, count ? (const char *const *)arguments + 1 : NULL);
    bool is_binary = options.file_type == FILE_OBJECT || options.file_type == FILE_HSACO;
    if (is_binary && is_standard_stream(options.output) && !options.error[0] && isatty(STDOUT_FILENO))
        strcpy(options.error, "an object would garble the terminal; name a file with -o");

    const char *name = is_standard_stream(options.input) ? "<stdin>" : options.input;
    struct stat input = {0};
    String source = options.error[0] || options.query ? STRING("") : read_input(options.input, name, &input);
    MinigcnResult *result = driver_compile(source, name, &options);
    MinigcnStatus status = minigcn_status(result);
    fputs(minigcn_messages(result), stderr);
    if (status == MINIGCN_OK)
        write_results(&options, result, &input);
    /* The system takes the memory back faster than freeing it would. */
    _exit(status == MINIGCN_OK               ? EXIT_SUCCESS
          : status == MINIGCN_BAD_OPTION     ? EXIT_USAGE
          : status == MINIGCN_INTERNAL_ERROR ? EXIT_INTERNAL
                                             : EXIT_FAILURE);
}

/* Runs another compiler through the shell, and tells its crashes from its refusals. */
#include "fuzz/command.h"

#include "runtime/cases/notation.h"
#include "support/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* The length of the placeholder at `text`, with any quotes that the user has put round it; 0 if there is
 * none. */
static size_t placeholder_length(const char *text, const char *placeholder)
{
    size_t quoted = *text == '\'' || *text == '"', length = strlen(placeholder);
    bool matches = strncmp(text + quoted, placeholder, length) == 0 && (!quoted || text[1 + length] == *text);
    return matches ? length + 2 * quoted : 0;
}

void command_expand(Text *out, const char *command, const char *in, const char *object)
{
    while (*command) {
        size_t in_length = placeholder_length(command, "{in}"),
               out_length = placeholder_length(command, "{out}");
        if (in_length || out_length)
            notation_write_shell_word(out, in_length ? in : object);
        else
            text_char(out, *command++);
        command += in_length + out_length;
    }
}

static bool read_stream(FILE *stream, Text *out)
{
    enum { CHUNK = 1 << 14 };
    while (!feof(stream) && !ferror(stream))
        out->length += fread(text_reserve(out, CHUNK), 1, CHUNK, stream);
    return !ferror(stream);
}

bool read_whole_file(const char *path, Text *out)
{
    FILE *file = fopen(path, "rb");
    bool is_read = file && read_stream(file, out);
    int error = errno;
    if (file)
        fclose(file);
    errno = error;
    return is_read;
}

static const char *work_file(Arena *arena, const Setup *setup, long process, const char *extension)
{
    Text path = {.arena = arena};
    text_format(&path, "%s/%ld.%s", setup->workspace, process, extension);
    return text_terminated(&path);
}

void command_clean_up(Arena *arena, const Setup *setup, long process)
{
    if (!setup->workspace)
        return;
    remove(work_file(arena, setup, process, "ll"));
    remove(work_file(arena, setup, process, "o"));
}

/* The line that best tells one failure from another. An LLVM tool that crashes names its pass last. */
static const char *telling_line(const char *output)
{
    static const char *const marks[] = {"Assertion", "*** Bad machine code", "LLVM ERROR",
                                        "error: ", "Running pass"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *line = strstr(output, marks[i]);
        if (line && i == COUNT_OF(marks) - 1 && strstr(line + 1, marks[i]))
            return strstr(line + 1, marks[i]);
        if (line)
            return line;
    }
    return output;
}

static ResultKind kind_of_failure(int status)
{
    enum { EXIT_INTERNAL = 70, FIRST_SIGNAL_STATUS = 129 };
    if (WIFSIGNALED(status) || WEXITSTATUS(status) >= FIRST_SIGNAL_STATUS)
        return RESULT_CRASH;
    return WEXITSTATUS(status) == EXIT_INTERNAL ? RESULT_INTERNAL_ERROR : RESULT_REFUSED;
}

bool command_compile(const Setup *setup, String source, Text *object, Result *result)
{
    Arena *arena = object->arena;
    const char *in = work_file(arena, setup, getpid(), "ll"), *out = work_file(arena, setup, getpid(), "o");
    Text command = {.arena = arena}, output = {.arena = arena};
    /* Naming the frames of its backtrace would take a crashing LLVM tool seconds. */
    text_put(&command, "exec 2>&1 </dev/null; export LLVM_DISABLE_SYMBOLIZATION=1; ");
    command_expand(&command, setup->command, in, out);
    FilesResult written = files_write((FileSet){.outputs = &(OutputFile){in, source}, .output_count = 1});
    /* NOLINTNEXTLINE(cert-env33-c): running the user's command is the point */
    FILE *shell = written.status == FILES_OK ? popen(text_terminated(&command), "r") : NULL;
    int status = 0;
    if (shell) {
        read_stream(shell, &output);
        status = pclose(shell);
    } else if (written.status != FILES_OK) {
        text_put(&output, written.message);
    } else {
        text_format(&output, "cannot start the command: %s", strerror(errno));
    }
    bool has_object = shell && status == 0 && read_whole_file(out, object);
    command_clean_up(arena, setup, getpid());
    if (!output.length)
        text_put(&output,
                 status ? "the command failed and printed nothing" : "the command wrote nothing to {out}");
    const char *line = telling_line(text_terminated(&output));
    result->kind = kind_of_failure(status);
    snprintf(result->message, sizeof result->message, "%.*s", (int)strcspn(line, "\r\n"), line);
    return has_object;
}

/* Atomic replacement: a file is written under a temporary name in its own folder, and then renamed.
 * Two names are compared by the device and inode that they lead to, which sees through every kind of link. */
#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NO_DESCRIPTOR = -1, MAX_LINKS = 40, PERMISSIONS = 0777, NEW_FILE_PERMISSIONS = 0666 };

typedef enum {
    PLACE_INPUT,
    PLACE_STREAM, /* a pipe, a device or an open descriptor, which cannot be renamed over */
    PLACE_OLD_FILE,
    PLACE_NEW_FILE,
} PlaceKind;

/* Where a path leads. */
typedef struct {
    PlaceKind kind;
    OutputFile file;
    struct stat status; /* of a new file's folder, or else of the file */
    int descriptor;     /* of a stream that is open already */
    char *target;       /* the path with symbolic links followed */
    char *temporary;    /* while such a file exists */
} Place;

__attribute__((format(printf, 2, 3))) static FilesResult report(FilesStatus status, const char *format, ...)
{
    FilesResult result = {status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.message, sizeof result.message, format, arguments);
    va_end(arguments);
    return result;
}

static bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

static const char *output_name(const char *path)
{
    return is_standard_stream(path) ? "<stdout>" : path;
}

static FilesResult cannot_write(const char *path)
{
    return report(FILES_FAILED, "cannot write '%s': %s", output_name(path), strerror(errno));
}

/* ---- Where paths lead ---- */

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* A new string: `name`, read from the folder that holds `path`. NULL when out of memory. */
static char *path_beside(const char *path, const char *name)
{
    int folder_length = name[0] == '/' ? 0 : (int)(base_name(path) - path);
    size_t size = (size_t)folder_length + strlen(name) + 1;
    char *joined = malloc(size);
    if (joined)
        snprintf(joined, size, "%.*s%s", folder_length, path, name);
    return joined;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool stat_folder(const char *path, struct stat *status)
{
    char *folder = path_beside(path, ".");
    bool exists = folder && stat(folder, status) == 0;
    free(folder);
    return exists;
}

/* N for a link such as /dev/fd/N, where /dev/stdout leads too. To open that afresh would forget the
 * descriptor's position, and so overwrite a log that the shell appends to. */
static int descriptor_named(const char *link)
{
    struct stat folder, descriptors;
    if (!stat_folder(link, &folder) || stat("/dev/fd", &descriptors) != 0 ||
        !is_same_file(&folder, &descriptors))
        return NO_DESCRIPTOR;
    return (int)strtol(base_name(link), NULL, 10);
}

/* Unlike realpath, this reaches the end of a link whose file does not exist yet. */
static bool follow_links(Place *place)
{
    place->target = strdup(place->file.path);
    for (unsigned links = 0; place->target && links < MAX_LINKS; links++) {
        char next[PATH_MAX];
        ssize_t length = readlink(place->target, next, sizeof next - 1);
        if (length < 0)
            return true;
        next[length] = '\0';
        place->descriptor = descriptor_named(place->target);
        if (place->descriptor != NO_DESCRIPTOR)
            return true;
        char *link = place->target;
        place->target = path_beside(link, next);
        free(link);
    }
    errno = place->target ? ELOOP : ENOMEM;
    return false;
}

static bool locate_output(Place *place, OutputFile file)
{
    *place = (Place){PLACE_STREAM, file, .descriptor = NO_DESCRIPTOR};
    if (is_standard_stream(file.path))
        place->descriptor = STDOUT_FILENO;
    else if (!follow_links(place))
        return false;
    if (place->descriptor != NO_DESCRIPTOR)
        return fstat(place->descriptor, &place->status) == 0;

    if (stat(file.path, &place->status) != 0) {
        place->kind = PLACE_NEW_FILE;
        return errno == ENOENT && *base_name(place->target) && stat_folder(place->target, &place->status);
    }
    if (S_ISDIR(place->status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (S_ISREG(place->status.st_mode))
        place->kind = PLACE_OLD_FILE;
    return access(file.path, W_OK) == 0; /* renaming would not respect a read-only file */
}

/* An input that cannot be found is left for its reader to report. */
static bool locate_input(Place *place, const char *path)
{
    *place = (Place){PLACE_INPUT, {path}, .descriptor = NO_DESCRIPTOR};
    if (is_standard_stream(path))
        return fstat(STDIN_FILENO, &place->status) == 0;
    return stat(path, &place->status) == 0;
}

/* ---- Clashes ---- */

static const char *new_name(const Place *place)
{
    return place->kind == PLACE_NEW_FILE ? base_name(place->target) : "";
}

static int compare_files(const Place *a, const Place *b)
{
    if (a->status.st_dev != b->status.st_dev)
        return a->status.st_dev < b->status.st_dev ? -1 : 1;
    if (a->status.st_ino != b->status.st_ino)
        return a->status.st_ino < b->status.st_ino ? -1 : 1;
    return strcmp(new_name(a), new_name(b));
}

/* The names of one file end up side by side, its inputs first. */
static int compare_places(const void *left, const void *right)
{
    const Place *a = left;
    const Place *b = right;
    int order = compare_files(a, b);
    return order ? order : (int)a->kind - (int)b->kind;
}

static bool places_clash(const Place *first, const Place *second)
{
    if (second->kind == PLACE_INPUT || compare_files(first, second) != 0)
        return false;
    if (first->descriptor != NO_DESCRIPTOR && first->descriptor == second->descriptor)
        return false; /* one follows the other */
    return second->kind == PLACE_NEW_FILE || S_ISREG(second->status.st_mode);
}

/* `places` holds the outputs, and has room for as many again and the inputs. */
static FilesResult find_clash(FileSet files, Place *places)
{
    Place *sorted = places + files.output_count;
    size_t count = files.output_count;
    memcpy(sorted, places, count * sizeof *places);
    for (size_t i = 0; i < files.input_count; i++)
        if (files.inputs[i] && locate_input(&sorted[count], files.inputs[i]))
            count++;
    qsort(sorted, count, sizeof *sorted, compare_places);
    for (size_t i = 1; i < count; i++) {
        const Place *first = &sorted[i - 1];
        const Place *second = &sorted[i];
        if (!places_clash(first, second))
            continue;
        const char *name = output_name(second->file.path);
        if (first->kind == PLACE_INPUT)
            return report(FILES_CLASH, "'%s' is the input, and would be overwritten", name);
        return report(FILES_CLASH, "the outputs '%s' and '%s' are one file, so one of them would be lost",
                      output_name(first->file.path), name);
    }
    return (FilesResult){FILES_OK};
}

/* ---- Writing ---- */

static bool write_all(int descriptor, String contents)
{
    for (size_t done = 0; done < contents.length;) {
        ssize_t count = write(descriptor, contents.bytes + done, contents.length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* A file system may report a full disk only when the file is closed. */
static bool write_and_close(int descriptor, String contents)
{
    bool is_written = write_all(descriptor, contents);
    return close(descriptor) == 0 && is_written;
}

static bool write_stream(const Place *place)
{
    if (place->descriptor != NO_DESCRIPTOR)
        return write_all(place->descriptor, place->file.contents);
    int descriptor = open(place->file.path, O_WRONLY);
    return descriptor >= 0 && write_and_close(descriptor, place->file.contents);
}

/* mkstemp would give a new file neither the umask's permissions nor its folder's default ones. */
static int open_temporary(Place *place, size_t index, mode_t permissions)
{
    for (unsigned attempt = 0;; attempt++) {
        char name[80];
        snprintf(name, sizeof name, ".minigcn-%ld-%zu-%u.tmp", (long)getpid(), index, attempt);
        char *path = path_beside(place->target, name);
        int descriptor = path ? open(path, O_WRONLY | O_CREAT | O_EXCL, permissions) : -1;
        if (descriptor >= 0) {
            place->temporary = path;
            return descriptor;
        }
        free(path);
        if (errno != EEXIST)
            return -1;
    }
}

/* As far as the system lets us: only root may give a file away, and some file systems have no modes. */
static void inherit_access(int descriptor, const struct stat *old)
{
    mode_t permissions = old->st_mode & PERMISSIONS;
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0 && fchown(descriptor, (uid_t)-1, old->st_gid) != 0)
        permissions &= ~(mode_t)S_IRWXG; /* those were meant for another group */
    fchmod(descriptor, permissions);
}

static bool write_temporary(Place *place, size_t index)
{
    bool is_new = place->kind == PLACE_NEW_FILE;
    int descriptor = open_temporary(place, index, is_new ? NEW_FILE_PERMISSIONS : S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return false;
    if (!is_new)
        inherit_access(descriptor, &place->status);
    return write_and_close(descriptor, place->file.contents);
}

static bool rename_temporary(Place *place)
{
    if (rename(place->temporary, place->target) != 0)
        return false;
    free(place->temporary);
    place->temporary = NULL;
    return true;
}

static void release(Place *place)
{
    if (place->temporary)
        unlink(place->temporary);
    free(place->temporary);
    free(place->target);
}

/* Signals wait for as long as a temporary file exists. Returns the mask to restore. */
static sigset_t hold_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static FilesResult write_streams(const Place *places, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (places[i].kind == PLACE_STREAM && !write_stream(&places[i]))
            return cannot_write(places[i].file.path);
    return (FilesResult){FILES_OK};
}

static FilesResult replace_files(Place *places, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (places[i].kind != PLACE_STREAM && !write_temporary(&places[i], i))
            return cannot_write(places[i].file.path);
    for (size_t i = 0; i < count; i++)
        if (places[i].temporary && !rename_temporary(&places[i]))
            return cannot_write(places[i].file.path);
    return (FilesResult){FILES_OK};
}

static FilesResult locate_and_check(FileSet files, Place *places)
{
    for (size_t i = 0; i < files.output_count; i++)
        if (!locate_output(&places[i], files.outputs[i]))
            return cannot_write(files.outputs[i].path);
    return find_clash(files, places);
}

static FilesResult check_and_write(FileSet files, bool writes)
{
    Place *places = calloc(2 * files.output_count + files.input_count + 1, sizeof *places);
    if (!places)
        return report(FILES_FAILED, "out of memory");
    FilesResult result = locate_and_check(files, places);
    /* Streams come first: a pipe can keep us waiting, and Ctrl-C must work meanwhile. */
    if (writes && result.status == FILES_OK)
        result = write_streams(places, files.output_count);
    sigset_t mask = hold_signals();
    if (writes && result.status == FILES_OK)
        result = replace_files(places, files.output_count);
    for (size_t i = 0; i < files.output_count; i++)
        release(&places[i]);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    free(places);
    return result;
}

FilesResult files_check(FileSet files)
{
    return check_and_write(files, false);
}

FilesResult files_write(FileSet files)
{
    signal(SIGXFSZ, SIG_IGN); /* so that `ulimit -f` is an error like a full disk */
    return check_and_write(files, true);
}

/* The empty file keeps other processes from taking the name in between. */
static FilesResult rename_to_free_name(Place *place)
{
    int descriptor = open(place->target, O_WRONLY | O_CREAT | O_EXCL, NEW_FILE_PERMISSIONS);
    if (descriptor < 0 && errno == EEXIST)
        return report(FILES_CLASH, "'%s' exists already", place->target);
    if (descriptor < 0)
        return cannot_write(place->target);
    close(descriptor);
    if (rename_temporary(place))
        return (FilesResult){FILES_OK};
    FilesResult result = cannot_write(place->target);
    unlink(place->target);
    return result;
}

FilesResult files_create(OutputFile output)
{
    signal(SIGXFSZ, SIG_IGN);
    Place place = {PLACE_NEW_FILE, output, .target = strdup(output.path)};
    sigset_t mask = hold_signals();
    bool is_written = place.target && write_temporary(&place, 0);
    FilesResult result = is_written ? rename_to_free_name(&place) : cannot_write(output.path);
    release(&place);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return result;
}

FilesResult files_flush_standard_output(void)
{
    if (fflush(stdout) != 0)
        return cannot_write("-");
    if (ferror(stdout))
        return report(FILES_FAILED, "cannot write all of the output to '<stdout>'");
    return (FilesResult){FILES_OK};
}

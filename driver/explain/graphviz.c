/* One run of `dot` draws all graphs, the smallest first, and writes each picture as it finishes it. So when
 * the time is up, only the largest are lost. */
#include "driver/explain/graphviz.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

/* ---- The process ---- */

/* Returns 0 if it could not start. No shell is involved. */
static pid_t start_dot(FILE *in, FILE *out)
{
    /* nslimit bounds the straightening of edges, which on long ones takes minutes and gains little. */
    char *arguments[] = {"dot", "-Tsvg", "-Gnslimit=4", NULL};
    posix_spawn_file_actions_t files;
    if (posix_spawn_file_actions_init(&files))
        return 0;
    pid_t child;
    bool has_failed = posix_spawn_file_actions_adddup2(&files, fileno(in), 0) ||
                      posix_spawn_file_actions_adddup2(&files, fileno(out), 1) ||
                      posix_spawn_file_actions_addopen(&files, 2, "/dev/null", O_WRONLY, 0) ||
                      posix_spawnp(&child, "dot", &files, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    return has_failed ? 0 : child;
}

static int64_t milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* False if it had to be stopped. This polls, because signals and timers belong to the host program. */
static bool wait_in_time(pid_t child)
{
    const struct timespec pause = {.tv_nsec = 2000000};
    int64_t deadline = milliseconds_now() + (int64_t)GRAPHVIZ_SECONDS * 1000;
    while (waitpid(child, NULL, WNOHANG) == 0) {
        if (milliseconds_now() > deadline) {
            kill(child, SIGKILL);
            waitpid(child, NULL, 0);
            return false;
        }
        nanosleep(&pause, NULL);
    }
    return true;
}

/* Appends what `dot` writes to the room that `drawn` has. False if the time ran out. */
static bool run_dot(String descriptions, Text *drawn)
{
    FILE *in = tmpfile(), *out = tmpfile();
    bool is_ready = in && out &&
                    fwrite(descriptions.bytes, 1, descriptions.length, in) == descriptions.length &&
                    fseek(in, 0, SEEK_SET) == 0;
    pid_t child = is_ready ? start_dot(in, out) : 0;
    bool is_in_time = !child || wait_in_time(child);
    if (child && fseek(out, 0, SEEK_SET) == 0)
        drawn->length = fread(drawn->bytes, 1, drawn->capacity - 1, out);
    if (in)
        fclose(in);
    if (out)
        fclose(out);
    return is_in_time;
}

/* ---- The pictures ---- */

static int compare_sizes(const void *left, const void *right)
{
    const Graph *a = *(Graph *const *)left, *b = *(Graph *const *)right;
    return (a->description.length > b->description.length) - (a->description.length < b->description.length);
}

/* The next whole SVG element, or nothing. */
static String take_picture(const char **rest)
{
    const char *start = strstr(*rest, "<svg"), *end = start ? strstr(start, "</svg>") : NULL;
    if (!end)
        return (String){0};
    *rest = end + strlen("</svg>");
    return (String){start, (size_t)(*rest - start)};
}

GraphvizEnding graphviz_draw(Arena *arena, GraphArray graphs)
{
    if (!graphs.count)
        return GRAPHVIZ_DONE;
    Graph **order = ARENA_ARRAY(arena, Graph *, graphs.count);
    ARRAY_EACH (i, graphs)
        order[i] = &graphs.items[i];
    qsort(order, graphs.count, sizeof(Graph *), compare_sizes);
    Text descriptions = {.arena = arena}, drawn = {.arena = arena};
    ARRAY_EACH (i, graphs)
        text_string(&descriptions, order[i]->description);

    /* A picture takes less than this many times its description. The room is taken first, since running out
     * of memory later would leave the files open. */
    enum { GROWTH = 64 };
    text_reserve(&drawn, GROWTH * descriptions.length);
    bool is_in_time = run_dot(text_view(&descriptions), &drawn);
    const char *rest = text_terminated(&drawn);
    ARRAY_EACH (i, graphs) {
        order[i]->picture = take_picture(&rest);
        if (!order[i]->picture.length)
            return is_in_time ? GRAPHVIZ_FAILED : GRAPHVIZ_TOO_SLOW;
    }
    return GRAPHVIZ_DONE;
}

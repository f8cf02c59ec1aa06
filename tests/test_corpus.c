/* The files of tests/corpus, each a kind of fault that a real back end has had: on every target and at both
 * levels, the CASE lines hold and the code agrees with the IR on invented inputs. */
#include "tests/subjects.h"

#include <glob.h>
#include <stdio.h>

typedef struct {
    const char *cpu, *attributes;
    bool is_gfx9, lacks_images;
} Machine;

static const char *read_text(const char *path, char *text, size_t size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    text[fread(text, 1, size - 1, file)] = '\0';
    assert_true(feof(file));
    fclose(file);
    return text;
}

static unsigned check_file(const Machine *machine, const char *path, const char *level)
{
    char text[1 << 15], twin[256];
    /* A file that builds a buffer descriptor has a twin with GFX9's format bits. */
    snprintf(twin, sizeof twin, "tests/corpus/gfx9%s", strrchr(path, '/'));
    if (machine->is_gfx9 && read_text(twin, text, sizeof text))
        path = twin;
    assert_non_null(read_text(path, text, sizeof text));
    if (machine->lacks_images && strstr(text, "llvm.amdgcn.image"))
        return 0;

    Fixture f;
    fixture_open(&f, path, text,
                 (const char *[]){machine->cpu, level, "-verify-machineinstrs", machine->attributes, NULL});
    unsigned lines = fixture_check_all(&f, path);
    Comparison comparison =
        compare_module(f.subject, &f.arena, &(CompareOptions){.trials = 6, .attempts = 30});
    if (comparison.verdict != VERDICT_AGREE)
        fail_msg("%s %s: %s", path, level, comparison.message);
    fixture_close(&f);
    return lines;
}

static void corpus_holds(void **state)
{
    glob_t files;
    assert_int_equal(glob("tests/corpus/lowering/*.ll", 0, NULL, &files), 0);
    unsigned lines = 0;
    for (size_t i = 0; i < files.gl_pathc; i++)
        lines += check_file(*state, files.gl_pathv[i], "-O0") + check_file(*state, files.gl_pathv[i], "-O2");
    assert_true(lines >= 2 * files.gl_pathc);
    globfree(&files);
}

#define ON(name, ...)                                                                                        \
    {                                                                                                        \
        "corpus_holds_on_" name, corpus_holds, NULL, NULL, &(Machine)                                        \
        {                                                                                                    \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON("gfx1100", "-mcpu=gfx1100"),
        ON("gfx1100_in_wave64", "-mcpu=gfx1100", "-mattr=+wavefrontsize64"),
        ON("gfx1201", "-mcpu=gfx1201"),
        ON("gfx1030", "-mcpu=gfx1030"),
        ON("gfx900", "-mcpu=gfx900", .is_gfx9 = true),
        ON("gfx90a", "-mcpu=gfx90a", .is_gfx9 = true, .lacks_images = true),
        ON("gfx942", "-mcpu=gfx942", .is_gfx9 = true, .lacks_images = true),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

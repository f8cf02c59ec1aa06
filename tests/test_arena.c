/* Arenas. */
#include "support/context.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void a_block_keeps_its_bytes_when_it_grows_near_the_end_of_a_chunk(void **state)
{
    (void)state;
    enum { SIZE = 32 };
    for (size_t short_by = 0; short_by < 4 * (size_t)ARENA_ALIGNMENT; short_by++) {
        char contents[SIZE]; /* new each time, since malloc may hand out the last round's copy */
        memset(contents, (int)short_by + 1, SIZE);
        Context *c = context_new();
        char *block = memcpy(arena_allocate(&c->module, SIZE), contents, SIZE);
        size_t room = (size_t)(c->module.end - block);
        assert_memory_equal(arena_grow(&c->module, block, SIZE, room + ARENA_ALIGNMENT - short_by), contents,
                            SIZE);
        context_free(c);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_keeps_its_bytes_when_it_grows_near_the_end_of_a_chunk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

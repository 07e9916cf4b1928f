#include "tests/unit/harness.h"
#include "engine/base/hash.h"
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMEOUT_SECONDS = 120 };

Context *cx;
static Arena arena;
static Context context;
static uint64_t random_state;

static SRunner *runner;
static TCase *current_case;
static const char *current_file;

static void set_up(void)
{
    context = context_make(&arena);
    cx = &context;
    random_state = 0;
}

static void tear_down(void)
{
    arena_free(&arena);
}

/* "tests/unit/arena_test.c" gives "arena". Check keeps the pointer. */
static const char *suite_name(const char *file)
{
    static Arena names;
    const char *base = strrchr(file, '/');
    char *name = arena_string(&names, base ? base + 1 : file);
    char *suffix = strstr(name, "_test.c");
    if (suffix)
        *suffix = '\0';
    return name;
}

void harness_add(const char *file, const TTest *test, int cases)
{
    if (!runner)
        runner = srunner_create(NULL);
    if (!current_file || strcmp(current_file, file) != 0) {
        const char *name = suite_name(file);
        Suite *suite = suite_create(name);
        current_file = file;
        current_case = tcase_create(name);
        tcase_add_checked_fixture(current_case, set_up, tear_down);
        tcase_set_timeout(current_case, TIMEOUT_SECONDS);
        suite_add_tcase(suite, current_case);
        srunner_add_suite(runner, suite);
    }
    tcase_add_loop_test(current_case, test, 0, cases);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

static void remove_folder(void *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    char *path =
        arena_string(&arena, format(cx, "%s/catalpa-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp"));
    ck_assert_ptr_nonnull(mkdtemp(path));
    arena_defer(&arena, remove_folder, path);
    return path;
}

uint64_t random_next(void)
{
    return hash_int(++random_state);
}

int64_t random_between(int64_t low, int64_t high)
{
    uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    return (int64_t)((uint64_t)low + (span ? random_next() % span : random_next()));
}

int main(void)
{
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

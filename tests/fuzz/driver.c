/* One program for all the targets: $FUZZ_TARGET names the one to run. */
#include "tests/fuzz/fuzz.h"
#include <stdio.h>
#include <stdlib.h>

enum { MEMORY_LIMIT = 512 << 20 };

static const struct {
    const char *name;
    FuzzTarget run;
} targets[] = {
    {"wire", fuzz_wire}, {"sql", fuzz_sql},         {"types", fuzz_types}, {"csv", fuzz_csv},
    {"json", fuzz_json}, {"parquet", fuzz_parquet}, {"arrow", fuzz_arrow},
};

char fuzz_folder[] = "files-XXXXXX";
static FuzzTarget target;
static Database *database;
static Session *session;

void __ubsan_handle_pointer_overflow_abort(void *place, uintptr_t base, uintptr_t result);

/* clang objects to NULL + 0, which is the end of every empty list and which C2y defines. The rest are findings. */
void __wrap___ubsan_handle_pointer_overflow(void *place, uintptr_t base, uintptr_t result)
{
    if (base || result)
        __ubsan_handle_pointer_overflow_abort(place, base, result);
}

bool fuzz_run(const char *sql)
{
    Portal *portal;
    if (!session_submit(session, text_of(sql)))
        return false;
    while (session_next_portal(session, &portal) && portal) {
        portal_execute(portal, 0, NULL);
        Batch *batch;
        PortalStep step;
        while ((step = portal_next(portal, &batch)) == STEP_ROWS)
            for (size_t i = 0; i < batch->width; i++)
                batch_column(batch, i);
        if (step == STEP_FAILED)
            return false;
    }
    return true;
}

static bool open_session(Context *cx, void *argument)
{
    const char *root = mkdtemp(fuzz_folder);
    database = root ? database_open(
                          cx, &(DatabaseOptions){.file_roots = {&root, 1}, .threads = 1, .memory_limit = MEMORY_LIMIT})
                    : NULL;
    session = database ? session_open(cx, database, &(SessionOptions){SUPERUSER_NAME, SUPERUSER_NAME}) : NULL;
    return session &&
           fuzz_run("SET auto_cache = off; SET statement_timeout = '1s'; "
                    "CREATE TABLE t (id int PRIMARY KEY, n numeric(9, 2), x float8, s text, d date, a int[], j jsonb); "
                    "INSERT INTO t VALUES (1, 2.5, 1e9, 'one', '2024-02-29', '{1,NULL}', '{\"k\": [1]}'), "
                    "(2, NULL, NULL, NULL, NULL, NULL, NULL); CREATE VIEW v AS SELECT id, s FROM t");
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        target = strcmp(name, targets[i].name) == 0 ? targets[i].run : target;
    Arena arena = {0};
    if (!target || !context_guard(&(Context){.arena = &arena, .home = &arena}, open_session, NULL)) {
        fputs("set FUZZ_TARGET, and run this in a folder that can be written\n", stderr);
        exit(EXIT_FAILURE);
    }
    arena_free(&arena);
    return 0;
}

static bool run_target(Context *cx, void *input)
{
    return target(cx, *(Text *)input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    uint32_t last_id = 0;
    Context cx = {.arena = &arena, .home = &arena, .last_id = &last_id};
    (void)!context_guard(&cx, run_target, &(Text){(const char *)data, size});
    arena_free(&arena);
    return 0;
}

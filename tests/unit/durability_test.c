/* The data folder: restarts, checkpoints, crashes, failing disks and damage. */
#include "engine/session/session.h"
#include "engine/storage/folder.h"
#include "tests/unit/faults.h"
#include "tests/unit/sql.h"
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *folder;
static size_t memory_limit_of_tests;
static Database *database;
static Session *session;

static void start(void)
{
    folder = folder ? folder : scratch_folder();
    database = database_open(cx, &(DatabaseOptions){folder, .threads = 2, .memory_limit = memory_limit_of_tests});
    ck_assert_msg(database, "%s", cx->error.message);
    session = open_session(database);
}

static void stop(void)
{
    session_close(session);
    database_close(database);
}

static void finish(void)
{
    stop();
    folder = NULL;
}

static void assert_survives(const char *query)
{
    const char *before = ask(session, "%s", query);
    ck_assert_msg(strncmp(before, "ERROR", 5) != 0, "%s", session_error(session)->message);
    stop();
    start();
    assert_answer(session, query, before);
}

static size_t count_files(const char **first)
{
    glob_t found = {0};
    glob(format(cx, "%s/tables/*", folder), 0, NULL, &found);
    size_t count = found.gl_pathc;
    if (first && count)
        *first = arena_string(cx->arena, found.gl_pathv[0]);
    globfree(&found);
    return count;
}

static const int row_counts[] = {40, 70000};
LOOP_TEST(values_of_every_kind_come_back, COUNT_OF(row_counts))
{
    start();
    assert_runs(session,
                "CREATE TYPE mood AS ENUM ('sad', 'glad');"
                "CREATE TABLE t AS SELECT n, n %% 2 = 0 AS even, nullif(n %% 7, 0)::int2 AS small, n / 3.0 AS third, n "
                "* 0.25 AS quarter,"
                " (ARRAY['NaN', '1e200', '-0.50', 'Infinity']::numeric[])[n %% 5] AS odd, (n / 7.0)::float4 AS single, "
                "-n / 7::float8 AS double,"
                " CASE WHEN n > 3 THEN 'é' || n WHEN n > 1 THEN '' END AS word, 'x'::char(3) AS padded, "
                "'\\x00ff'::bytea AS bytes,"
                " CASE WHEN n = 2 THEN 'infinity' ELSE date '2024-02-29' + n END AS day, n * interval '1 mon -1 day 1 "
                "us' AS span,"
                " CASE WHEN n = 2 THEN '-infinity' ELSE timestamptz '2024-01-01' + n * interval '1 s' END AS moment, "
                "'24:00'::time AS late,"
                " '01:02:03+04'::timetz AS zoned, md5(n::text)::uuid AS id, ARRAY[[n, NULL]] AS grid, ('[' || n || "
                "']')::jsonb AS document,"
                " (CASE n %% 2 WHEN 0 THEN 'sad' ELSE 'glad' END)::mood AS mood FROM generate_series(1, %d) n;"
                "CREATE TABLE nothing AS SELECT FROM t; DELETE FROM t WHERE n %% 10 = 0; ALTER TYPE mood RENAME VALUE "
                "'sad' TO 'blue'",
                row_counts[_i]);
    assert_survives("SELECT md5(string_agg(t::text, '' ORDER BY n)), (SELECT count(*) FROM nothing) FROM t");
    finish();
}

TEST(definitions_come_back_and_still_work)
{
    start();
    assert_runs(
        session,
        "CREATE SCHEMA s; SET search_path = s; CREATE TYPE size AS ENUM ('S', 'L');"
        "CREATE TABLE parent (id serial PRIMARY KEY, name text CHECK (name <> ''), size size DEFAULT 'S'::size);"
        "CREATE UNIQUE INDEX ON parent (lower(name)) WHERE size = 'S'::size; CREATE TABLE child (id int REFERENCES "
        "parent ON DELETE CASCADE);"
        "CREATE VIEW names AS SELECT name FROM parent; INSERT INTO parent (name) VALUES ('Al'), ('Bea');"
        "INSERT INTO child VALUES (1), (2); ALTER TABLE parent RENAME name TO label; CREATE TEMP TABLE passing (a int);"
        "CREATE TABLE gone (a int); DROP TABLE gone; CREATE MATERIALIZED VIEW kept AS TABLE names");
    assert_survives("SELECT * FROM s.names, s.kept");
    assert_answer(session, "INSERT INTO s.parent (label) VALUES ('Cy') RETURNING *", "3,Cy,S");
    assert_answer(session, "INSERT INTO s.parent (label) VALUES ('AL')", "ERROR 23505");
    assert_answer(session, "INSERT INTO s.parent (label) VALUES ('')", "ERROR 23514");
    assert_answer(session, "DELETE FROM s.parent WHERE id = 1; TABLE s.child", "2");
    assert_answer(session, "TABLE s.gone", "ERROR 42P01");
    assert_answer(session, "TABLE passing", "ERROR 42P01");
    assert_answer(session, "DROP TABLE s.parent", "ERROR 2BP01");
    finish();
}

static int64_t count_pieces(void)
{
    Journal *journal = database->store->journal;
    PieceEntries pieces = {0};
    pthread_mutex_lock(&journal->mutex);
    bool listed = pieces_list(journal, cx, &pieces);
    pthread_mutex_unlock(&journal->mutex);
    assert_ok(listed);
    return (int64_t)pieces.count;
}

TEST(checkpoint_folds_small_writes_and_reclaims_dead_files)
{
    start();
    assert_runs(session, "CREATE TABLE t (id int PRIMARY KEY, word text); INSERT INTO t SELECT n, md5(n::text) FROM "
                         "generate_series(1, 200000) n");
    for (int i = 1; i <= 60; i++)
        assert_runs(session, "UPDATE t SET word = 'changed' WHERE id = %d", i * 1000);
    assert_answer(session, "CHECKPOINT", "CHECKPOINT");
    ck_assert_int_le(count_pieces(), 3);
    assert_runs(session, "DELETE FROM t WHERE id = 1000; INSERT INTO t VALUES (0, 'late')");
    assert_survives("SELECT count(*), md5(string_agg(t::text, '' ORDER BY id)) FROM t");
    assert_runs(session, "DELETE FROM t WHERE id > 100");
    assert_answer(session, "CHECKPOINT", "CHECKPOINT");
    ck_assert_uint_eq(count_files(NULL), 0);
    assert_survives("SELECT count(*), md5(string_agg(t::text, '' ORDER BY id)) FROM t");
    finish();
}

TEST(table_larger_than_memory_is_written_read_and_recovered)
{
    static const char query[] = "SELECT count(*), sum(n), count(word), max(word), sum(length(word)), sum(share) FROM t";
    memory_limit_of_tests = 64 << 20;
    start();
    assert_runs(session, "CREATE TABLE t AS SELECT n, CASE WHEN n %% 9 > 0 THEN 'xxxxxxxx' || n END AS word, n / "
                         "8.0::float8 AS share FROM generate_series(1, 2500000) n");
    assert_answer(session, "DELETE FROM t WHERE n > 499000", "DELETE 2001000");
    assert_answer(session, "UPDATE t SET word = 'y' WHERE n = 450000", "UPDATE 1");
    assert_answer(session, "SELECT count(word), max(word), sum(share) FROM t", "443557,y,15562593687.5");
    assert_survives(query);
    memory_limit_of_tests = 0;
    finish();
}

TEST(folder_is_locked_and_a_newer_format_is_refused)
{
    start();
    assert_fails(database_open(cx, &(DatabaseOptions){folder}), SQLSTATE_OBJECT_IN_USE);
    sqlite3_exec(database->store->journal->database, "PRAGMA user_version = 2", NULL, NULL, NULL);
    stop();
    assert_fails(database_open(cx, &(DatabaseOptions){folder}), SQLSTATE_OBJECT_NOT_IN_PREREQUISITE_STATE);
    folder = NULL;
}

TEST(damaged_file_is_named_and_spares_other_tables)
{
    start();
    assert_runs(session,
                "CREATE TABLE big AS SELECT n FROM generate_series(1, 50000) n; CREATE TABLE small AS SELECT 1");
    stop();
    const char *path = NULL;
    ck_assert_uint_eq(count_files(&path), 1);
    int file = open(path, O_WRONLY);
    ck_assert(pwrite(file, "\x55\xaa", 2, 100) == 2 && close(file) == 0);
    start();
    assert_answer(session, "SELECT count(*) FROM big", "ERROR XX001");
    ck_assert_ptr_nonnull(strstr(session_error(session)->message, path));
    assert_answer(session, "INSERT INTO big VALUES (1)", "ERROR XX001");
    assert_answer(session, "DROP TABLE big; TABLE small", "1");
    ck_assert_uint_eq(count_files(NULL), 0);
    finish();
}

static const char *const risky[] = {
    "INSERT INTO t VALUES (-1); UPDATE total SET n = n + 1",
    "INSERT INTO t SELECT generate_series(1, 20000); UPDATE total SET n = n + 20000",
    "DROP TABLE t; CREATE TABLE t AS SELECT generate_series(1, 17000) n; UPDATE total SET n = 17000",
    "CHECKPOINT",
};

/* A commit whose last sync failed is not shown, but may be found after a restart: whole, if so. */
LOOP_TEST(each_failing_write_or_sync_loses_nothing, 2 * COUNT_OF(risky))
{
    static const char state[] = "SELECT count(*), count(*) = (TABLE total) FROM t";
    start();
    assert_runs(session,
                "CREATE TABLE t AS SELECT generate_series(1, 17000) n; CREATE TABLE total AS SELECT 17000 AS n");
    bool struck = true;
    int survivors = 0;
    for (; struck; survivors++) {
        assert_runs(session, "%s", risky[0]);
        const char *before = ask(session, state);
        fault_arm(folder, survivors, _i % 2 ? ENOSPC : EIO);
        const char *answer = ask(session, "%s", risky[_i / 2]);
        struck = fault_disarm();
        if (strncmp(answer, "ERROR", 5) == 0) {
            ck_assert_msg(struck && (strcmp(answer, "ERROR 53100") == 0 || strcmp(answer, "ERROR 58030") == 0), "%s",
                          answer);
            assert_answer(session, state, before);
        }
        assert_runs(session, "%s", risky[0]);
        ck_assert_ptr_nonnull(strstr(ask(session, state), ",t"));
        assert_survives(state);
    }
    ck_assert_int_gt(survivors, 2);
    finish();
}

enum { WRITERS = 3 };

typedef struct CrashWriter {
    pthread_t thread;
    int number, acknowledgements;
} CrashWriter;

typedef struct Acknowledgement {
    int writer, step;
} Acknowledgement;

/* Each step logs itself and counts itself in one transaction; some add enough rows for a file, or delete those. */
static void *write_for_ever(void *argument)
{
    const CrashWriter *writer = argument;
    Arena arena = {0};
    Context own = context_make(&arena);
    Session *mine = session_open(&own, database, &(SessionOptions){SUPERUSER_NAME});
    for (;;) {
        Arena scratch = {0};
        Context step_cx = context_make(&scratch);
        int step =
            1 + (int)strtol(ask_into(&scratch, mine,
                                     format(&step_cx, "SELECT steps FROM progress WHERE writer = %d", writer->number)),
                            NULL, 10);
        const char *bulk = step % 20 == 10 ? "INSERT INTO bulk SELECT %d, generate_series(1, 17000);"
                                           : "DELETE FROM bulk WHERE writer = %d;";
        const char *sql = format(&step_cx,
                                 "INSERT INTO log (writer, step) VALUES (%1$d, %2$d); %3$s UPDATE progress SET steps = "
                                 "%2$d WHERE writer = %1$d",
                                 writer->number, step, step % 10 ? "" : format(&step_cx, bulk, writer->number));
        if (strcmp(ask_into(&scratch, mine, sql), "UPDATE 1") != 0 ||
            write(writer->acknowledgements, &(Acknowledgement){writer->number, step}, sizeof(Acknowledgement)) < 0)
            _exit(1);
        if (step % 7 == 0 && writer->number == 0)
            ask_into(&scratch, mine, "CHECKPOINT");
        arena_free(&scratch);
    }
}

static _Noreturn void serve_until_killed(int acknowledgements)
{
    database = database_open(cx, &(DatabaseOptions){folder, .threads = 2});
    CrashWriter writers[WRITERS];
    for (int i = 0; database && i < WRITERS; i++) {
        writers[i] = (CrashWriter){.number = i, acknowledgements};
        pthread_create(&writers[i].thread, NULL, write_for_ever, &writers[i]);
    }
    while (database)
        pause();
    _exit(1);
}

static void crash(int acknowledged[WRITERS])
{
    int channel[2], status;
    ck_assert_int_eq(pipe(channel), 0);
    pid_t server = fork();
    if (server == 0)
        serve_until_killed(channel[1]);
    close(channel[1]);
    Acknowledgement heard;
    for (int64_t wanted = random_between(0, 25); wanted > 0 && read(channel[0], &heard, sizeof(heard)) > 0; wanted--)
        acknowledged[heard.writer] = heard.step;
    usleep((useconds_t)random_between(0, 5000));
    kill(server, SIGKILL);
    while (read(channel[0], &heard, sizeof(heard)) > 0)
        acknowledged[heard.writer] = heard.step;
    close(channel[0]);
    ck_assert(waitpid(server, &status, 0) == server && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

/* CATALPA_CRASHES=200 asks for more. */
TEST(acknowledged_commits_survive_being_killed_and_none_is_partial)
{
    start();
    assert_runs(session,
                "CREATE TABLE log (id serial PRIMARY KEY, writer int, step int, UNIQUE (writer, step)); CREATE TABLE "
                "bulk (writer int, n int);"
                "CREATE TABLE progress AS SELECT writer, 0 AS steps FROM generate_series(0, %d) writer",
                WRITERS - 1);
    int acknowledged[WRITERS] = {0};
    for (long crashes = getenv("CATALPA_CRASHES") ? strtol(getenv("CATALPA_CRASHES"), NULL, 10) : 12; crashes > 0;
         crashes--) {
        stop();
        crash(acknowledged);
        start();
        for (int i = 0; i < WRITERS; i++) {
            int steps = (int)strtol(ask(session, "SELECT steps FROM progress WHERE writer = %d", i), NULL, 10);
            ck_assert_msg(steps == acknowledged[i] || steps == acknowledged[i] + 1, "%d steps of %d", steps,
                          acknowledged[i]);
            ck_assert_str_eq(ask(session,
                                 "SELECT count(*), coalesce(max(step), 0), (SELECT count(*) FROM bulk WHERE writer = "
                                 "%1$d) FROM log WHERE writer = %1$d",
                                 i),
                             format(cx, "%1$d,%1$d,%2$d", steps, steps % 20 >= 10 ? 17000 : 0));
            acknowledged[i] = steps;
        }
    }
    finish();
}

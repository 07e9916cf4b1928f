/* Each allocation of a statement is refused in turn. The statement must give its answer or 53200, the session must
 * go on, and nothing may be lost or leaked. */
#include "engine/base/memory.h"
#include "tests/unit/sql.h"

static const char *const statements[] = {
    "SELECT k, count(DISTINCT label), sum(price), string_agg(label, '' ORDER BY id DESC) > '' FROM t GROUP BY ROLLUP "
    "(k) ORDER BY 1",
    "SELECT count(*), max(b.label) FROM t a FULL JOIN t b ON a.label = b.label AND a.id < b.id - 900",
    "SELECT id, avg(price) OVER (PARTITION BY k ORDER BY id ROWS 3 PRECEDING) FROM t ORDER BY 2 DESC, 1 LIMIT 3",
    "WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT n + 1 FROM r WHERE n < 5) SELECT n, (SELECT max(id) FROM t WHERE k "
    "= n) FROM r ORDER BY 1",
    "SELECT max(regexp_replace(upper(label), '\\d+', 'x')), max(jsonb_build_object('a', id) ->> 'a'), 10::numeric ^ 50 "
    "FROM t",
    "BEGIN; UPDATE t SET price = price + 1 WHERE k = 2; DELETE FROM t WHERE id % 9 = 0; "
    "INSERT INTO t VALUES (1, 1, 1, 'x') ON CONFLICT (id) DO UPDATE SET k = 7; SELECT sum(price), sum(k) FROM t",
    "BEGIN; CREATE TABLE u AS SELECT * FROM t; CREATE UNIQUE INDEX ON u (id); ALTER TABLE u ADD note text DEFAULT 'n'; "
    "SELECT max(note) FROM u",
    "SELECT count(*) FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid WHERE relname = 't'",
};

LOOP_TEST(a_refused_allocation_fails_only_its_statement, COUNT_OF(statements))
{
    Arena answers = {0};
    arena_allocate(&answers, 100000); /* so that the test's own allocations come from a block that it already has */
    Database *database = open_database(NULL);
    Session *session = open_session(database);
    assert_runs(session, "CREATE TABLE t (id int PRIMARY KEY, k int, price numeric, label text); INSERT INTO t "
                         "SELECT i, i %% 7, i * 0.25, 'label ' || i %% 50 FROM generate_series(1, 1000) i");
    const char *contents = ask(session, "SELECT count(*), sum(price), sum(k) FROM t");
    const char *expected = ask(session, "%s", statements[_i]);
    ck_assert_str_ne(expected, "ERROR 53200");
    assert_runs(session, "ROLLBACK");

    bool was_refused = true;
    for (size_t nth = 1; was_refused; nth++) {
        const char *sql = format(cx, "%s -- %zu, a new text each time", statements[_i], nth);
        arena_reset(&answers);
        memory_refuse_nth(nth);
        const char *answer = ask_into(&answers, session, sql);
        was_refused = memory_refuse_nth(0) == 0;
        if (!was_refused || strcmp(answer, "ERROR 53200") != 0)
            ck_assert_str_eq(answer, expected);
        assert_runs(session, "ROLLBACK");
        assert_answer(session, "SELECT count(*), sum(price), sum(k) FROM t", contents);
    }
    session_close(session);
    database_close(database);
    arena_free(&answers);
}

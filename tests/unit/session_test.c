/* Sessions through the door: plans that are kept must never give an old answer. */
#include "engine/base/memory.h"
#include "engine/session/settings.h"
#include "tests/unit/sql.h"

static Database *database;
static Session *session;

static void set_up(void)
{
    database = open_database(NULL);
    session = open_session(database);
    assert_runs(session, "CREATE TABLE t (id int PRIMARY KEY, word text); INSERT INTO t VALUES (1, 'one'), (2, 'two')");
}

static void tear_down(void)
{
    session_close(session);
    database_close(database);
}

static const char *execute(const char *statement, const char *argument)
{
    Argument text = {ARGUMENT_TEXT, value_text(text_of(argument))};
    Portal *portal = session_bind(session, &(BindRequest){statement, "", &text, 1});
    const char *answer = portal ? read_portal(cx->arena, session, portal, 0) : session_error(session)->sqlstate;
    ck_assert(session_sync(session));
    return answer;
}

TEST(prepared_statement_follows_writes_and_definitions)
{
    set_up();
    ck_assert(session_prepare(session, "s", TEXT("SELECT word FROM t WHERE id = $1"), NULL, 0));
    ck_assert_str_eq(execute("s", "2"), "two");
    for (int id = 300; id < 304; id++) {
        assert_runs(session, "INSERT INTO t VALUES (%d, NULL)", id);
        ck_assert_str_eq(execute("s", format(cx, "%d", id)), "NULL");
    }
    assert_runs(session, "CREATE TEMP TABLE t AS SELECT 2 AS id, 'deux'::text AS word");
    ck_assert_str_eq(execute("s", "2"), "deux");
    assert_runs(session, "ALTER TABLE t ALTER word TYPE int USING 0");
    ck_assert_str_eq(execute("s", "2"), SQLSTATE_FEATURE_NOT_SUPPORTED);
    tear_down();
}

TEST(repeated_text_is_answered_for_each_session_and_moment)
{
    static const char query[] = "SELECT count(*), count(word), max(id) FROM t WHERE id < 1000";
    set_up();
    Session *other = open_session(database);
    assert_runs(other, "CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 7 AS id, NULL AS word");
    for (int round = 0; round < 2; round++) {
        assert_answer(session, query, "2,2,2");
        assert_runs(other, "SET search_path = s");
        assert_answer(other, query, "1,0,7");
        assert_runs(other, "RESET search_path; BEGIN; INSERT INTO t VALUES (900, NULL), (5000, 'far')");
        assert_answer(other, query, "3,2,900");
        assert_answer(session, query, "2,2,2");
        assert_runs(other, "ROLLBACK");
    }
    assert_runs(other, "CREATE TEMP TABLE t (id int, word text)");
    assert_answer(other, query, "0,0,NULL");
    assert_answer(session, query, "2,2,2");
    session_close(other);
    tear_down();
}

TEST(literal_now_is_read_again)
{
    set_up();
    for (int round = 0; round < 3; round++)
        assert_answer(session, "SELECT 'now'::timestamptz = now()", "t");
    tear_down();
}

TEST(suspended_portal_keeps_its_snapshot)
{
    set_up();
    assert_runs(session, "BEGIN");
    ck_assert(session_prepare(session, "", TEXT("SELECT id FROM t ORDER BY id"), NULL, 0));
    ck_assert_str_eq(read_portal(cx->arena, session, session_bind(session, &(BindRequest){"", "p"}), 1), "1");
    assert_runs(session, "DELETE FROM t");
    ck_assert_str_eq(read_portal(cx->arena, session, session_find_portal(session, "p"), 0), "2");
    assert_runs(session, "COMMIT");
    ck_assert_ptr_null(session_find_portal(session, "p"));
    tear_down();
}

TEST(only_changed_settings_are_reported)
{
    set_up();
    SettingValue report;
    while (session_next_report(session, &report))
        continue;
    assert_runs(session, "BEGIN; SET application_name = 'mine'; SET work_mem = '1GB'");
    ck_assert(session_next_report(session, &report));
    ck_assert_str_eq(format(cx, "%s=%s", report.name, report.value), "application_name=mine");
    ck_assert(!session_next_report(session, &report));
    assert_runs(session, "ROLLBACK");
    ck_assert(session_next_report(session, &report));
    ck_assert_str_eq(report.value, "");
    tear_down();
}

TEST(every_setting_is_found_and_accepts_its_own_value)
{
    set_up();
    for (const Setting *setting = setting_table; setting < setting_table + setting_count; setting++) {
        ck_assert_msg(setting_find(setting->name) == setting, "%s is out of order", setting->name);
        if (!(setting->flags & (SETTING_FIXED | SETTING_AT_START | SETTING_TRANSACTION)))
            ck_assert_str_eq(ask(session, "SELECT set_config('%1$s', current_setting('%1$s'), false)", setting->name),
                             setting->initial);
    }
    tear_down();
}

TEST(temporary_tables_go_with_their_session)
{
    set_up();
    Session *other = open_session(database);
    size_t before = memory_used();
    assert_runs(other, "CREATE TEMP TABLE big AS SELECT n * n AS square FROM generate_series(1::int8, 500000) n; "
                       "CREATE VIEW both_of AS SELECT * FROM t, big");
    assert_answer(session, "DROP TABLE t", "ERROR 2BP01");
    session_close(other);
    ck_assert_uint_lt(memory_used(), before + 2000000);
    assert_answer(session, "DROP TABLE t", "DROP TABLE");
    tear_down();
}

TEST(explain_extended_shows_how_far_a_query_gets)
{
    set_up();
    const char *whole = ask(session, "EXPLAIN EXTENDED SELECT word FROM t WHERE id > 1");
    const char *const parts[] = {"== Parsed Logical Plan ==",
                                 "'word",
                                 "== Analyzed Logical Plan ==;word: text",
                                 "word#",
                                 "== Optimized Logical Plan ==",
                                 "== Physical Plan ==",
                                 "Code Generation: "};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        ck_assert_msg((whole = strstr(whole, parts[i])), "no %s", parts[i]);
    const char *failed = ask(session, "EXPLAIN EXTENDED SELECT wrod FROM t");
    ck_assert(strstr(failed, "== Analyzed Logical Plan ==;ERROR 42703") && !strstr(failed, "Optimized"));
    tear_down();
}

TEST(cached_view_is_substituted_and_never_stale)
{
    static const char query[] = "SELECT sum(id) FROM t WHERE id > 0";
    set_up();
    assert_answer(session, query, "3");
    assert_runs(session, "CACHE TABLE total AS %s", query);
    ck_assert_ptr_nonnull(strstr(ask(session, "EXPLAIN EXTENDED %s", query), "InMemoryRelation"));
    assert_runs(session, "INSERT INTO t VALUES (4, 'four')");
    assert_answer(session, query, "7");
    assert_answer(session, "SHOW TABLES", "pg_temp,total,t;public,t,f");
    assert_answer(session, "DESCRIBE total", "sum,bigint,NULL");
    assert_runs(session, "UNCACHE TABLE total");
    ck_assert_ptr_null(strstr(ask(session, "EXPLAIN EXTENDED %s", query), "InMemoryRelation"));
    tear_down();
}

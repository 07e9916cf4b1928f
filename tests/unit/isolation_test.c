/* Transactions that meet. */
#include "tests/unit/sql.h"
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static Database *database;
static Session *ann, *bob, *observer;

static void set_up(void)
{
    database = open_database(NULL);
    ann = open_session(database);
    bob = open_session(database);
    observer = open_session(database);
    assert_runs(ann,
                "CREATE TABLE account (id int PRIMARY KEY, coins int); INSERT INTO account VALUES (1, 10), (2, 20);"
                "CREATE TABLE card (account int REFERENCES account)");
}

static void tear_down(void)
{
    session_close(ann);
    session_close(bob);
    session_close(observer);
    database_close(database);
}

typedef struct Pending {
    pthread_t thread;
    Arena arena;
    Session *session;
    const char *sql, *_Atomic answer;
} Pending;

static void *run_pending(void *argument)
{
    Pending *pending = argument;
    pending->answer = ask_into(&pending->arena, pending->session, pending->sql);
    return NULL;
}

/* Returns once the statement is waiting for another transaction. */
static Pending *start_waiting(Session *session, const char *sql)
{
    Pending *pending = MAKE(cx->arena, Pending, .session = session, .sql = sql);
    ck_assert_int_eq(pthread_create(&pending->thread, NULL, run_pending, pending), 0);
    while (!session_is_waiting(session) && !pending->answer)
        sched_yield();
    ck_assert_msg(!pending->answer, "did not wait, but answered %s", pending->answer);
    return pending;
}

static const char *outcome(Pending *pending)
{
    pthread_join(pending->thread, NULL);
    const char *answer = arena_string(cx->arena, pending->answer);
    arena_free(&pending->arena);
    return answer;
}

#define REPEATABLE "BEGIN ISOLATION LEVEL REPEATABLE READ; "
#define RAISE "UPDATE account SET coins = coins + 1 WHERE id = 1"

/* Ann does something and leaves it open; Bob waits for her; she ends; he gets this answer. */
static const struct {
    const char *first, *second, *ending, *answer;
} meetings[] = {
    {RAISE, RAISE " RETURNING coins", "COMMIT", "12"},
    {RAISE, RAISE " RETURNING coins", "ROLLBACK", "11"},
    {RAISE, "DELETE FROM account WHERE coins = 10", "COMMIT", "DELETE 0"},
    {RAISE, REPEATABLE RAISE, "COMMIT", "ERROR 40001"},
    {RAISE, REPEATABLE RAISE, "ROLLBACK", "UPDATE 1"},
    {"SAVEPOINT s; " RAISE, RAISE, "ROLLBACK TO s", "UPDATE 1"},
    {RAISE, RAISE, "SELECT 1 / 0", "UPDATE 1"},
    {"INSERT INTO account VALUES (3, 0)", "INSERT INTO account VALUES (3, 1)", "COMMIT", "ERROR 23505"},
    {"INSERT INTO account VALUES (3, 0)", REPEATABLE "INSERT INTO account VALUES (3, 1)", "COMMIT", "ERROR 23505"},
    {"INSERT INTO account VALUES (3, 0)", "INSERT INTO account VALUES (3, 1)", "ROLLBACK", "INSERT 0 1"},
    {"INSERT INTO account VALUES (3, 5)",
     "INSERT INTO account AS a VALUES (3, 1) ON CONFLICT (id) DO UPDATE SET coins = a.coins + 1 RETURNING coins",
     "COMMIT", "6"},
    {"DELETE FROM account WHERE id = 1", "INSERT INTO account VALUES (1, 1)", "COMMIT", "INSERT 0 1"},
    {"DELETE FROM account WHERE id = 1", "INSERT INTO card VALUES (1)", "COMMIT", "ERROR 23503"},
    {"DELETE FROM account WHERE id = 1", "INSERT INTO card VALUES (1)", "ROLLBACK", "INSERT 0 1"},
    {"INSERT INTO card VALUES (1)", "DELETE FROM account WHERE id = 1", "COMMIT", "ERROR 23503"},
    {"INSERT INTO card VALUES (1)", REPEATABLE "DELETE FROM account WHERE id = 1", "COMMIT", "ERROR 40001"},
    {RAISE, "ALTER TABLE account ADD CHECK (coins <> 11)", "COMMIT", "ERROR 23514"},
    {"ALTER TABLE account ADD note text DEFAULT 'new'", RAISE " RETURNING account::text", "COMMIT", "(1,11,new)"},
    {"DROP TABLE card", "INSERT INTO card VALUES (1)", "COMMIT", "ERROR 42P01"},
    {"CREATE TABLE twin (a int)", "CREATE TABLE twin (b int)", "COMMIT", "ERROR 42P07"},
    {"CREATE VIEW cards AS TABLE card", "DROP TABLE card", "COMMIT", "ERROR 2BP01"},
    {"LOCK account IN SHARE MODE", RAISE, "COMMIT", "UPDATE 1"},
    {"SELECT pg_advisory_xact_lock(7)", "SELECT 1 FROM pg_advisory_lock(7)", "COMMIT", "1"},
    {"SELECT * FROM account WHERE id = 1 FOR UPDATE", RAISE, "COMMIT", "UPDATE 1"},
    {RAISE, "SELECT coins FROM account WHERE id = 1 FOR SHARE", "COMMIT", "11"},
};

LOOP_TEST(second_writer_waits_for_the_first, COUNT_OF(meetings))
{
    set_up();
    assert_runs(ann, "BEGIN; %s", meetings[_i].first);
    Pending *pending = start_waiting(bob, meetings[_i].second);
    assert_answer(observer, "SELECT * FROM account ORDER BY id", "1,10;2,20");
    ask(ann, "%s", meetings[_i].ending);
    ck_assert_str_eq(outcome(pending), meetings[_i].answer);
    tear_down();
}

TEST(writers_of_different_rows_do_not_meet)
{
    set_up();
    assert_runs(ann, "BEGIN; " RAISE "; INSERT INTO account VALUES (3, 30)");
    assert_runs(bob, "BEGIN; UPDATE account SET coins = 0 WHERE id = 2; INSERT INTO account VALUES (4, 40); INSERT "
                     "INTO card VALUES (1); COMMIT");
    assert_answer(ann, "UPDATE account SET coins = coins + 1 WHERE id > 2", "UPDATE 2");
    assert_answer(ann, "COMMIT; SELECT * FROM account ORDER BY id", "1,11;2,0;3,31;4,41");
    tear_down();
}

TEST(locked_rows_can_be_skipped_or_refused)
{
    set_up();
    assert_answer(ann, "BEGIN; SELECT id FROM account ORDER BY id LIMIT 1 FOR UPDATE", "1");
    assert_answer(bob, "SELECT id FROM account ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED", "2");
    assert_answer(bob, "SELECT id FROM account FOR UPDATE NOWAIT", "ERROR 55P03");
    tear_down();
}

TEST(snapshot_moves_only_under_read_committed)
{
    set_up();
    assert_answer(ann, REPEATABLE "SELECT sum(coins) FROM account", "30");
    assert_answer(observer, "BEGIN; SELECT sum(coins) FROM account", "30");
    assert_runs(bob, RAISE);
    assert_answer(ann, "SELECT sum(coins) FROM account", "30");
    assert_answer(observer, "SELECT sum(coins) FROM account", "31");
    tear_down();
}

TEST(serializable_refuses_write_skew)
{
    static const char withdraw[] =
        "BEGIN ISOLATION LEVEL SERIALIZABLE;"
        "UPDATE account SET coins = coins - 25 WHERE id = %d AND (SELECT sum(coins) FROM account) >= 25";
    set_up();
    ck_assert_str_eq(ask(ann, withdraw, 1), "UPDATE 1");
    ck_assert_str_eq(ask(bob, withdraw, 2), "UPDATE 1");
    assert_answer(ann, "COMMIT", "COMMIT");
    assert_answer(bob, "COMMIT", "ERROR 40001");
    assert_answer(bob, "SELECT sum(coins) FROM account", "5");
    tear_down();
}

TEST(deadlock_fails_one_and_frees_the_other)
{
    set_up();
    assert_runs(ann, "BEGIN; " RAISE);
    assert_runs(bob, "BEGIN; UPDATE account SET coins = 0 WHERE id = 2");
    Pending *pending = start_waiting(bob, RAISE);
    const char *hers = ask(ann, "UPDATE account SET coins = 0 WHERE id = 2"), *his = outcome(pending);
    bool she_lost = strcmp(hers, "ERROR 40P01") == 0;
    ck_assert_str_eq(she_lost ? his : hers, "UPDATE 1");
    ck_assert_str_eq(she_lost ? hers : his, "ERROR 40P01");
    tear_down();
}

TEST(waiting_ends_with_a_cancel_or_lock_timeout)
{
    set_up();
    assert_runs(ann, "BEGIN; " RAISE);
    Pending *pending = start_waiting(bob, RAISE);
    session_interrupt(bob, INTERRUPT_CANCEL);
    ck_assert_str_eq(outcome(pending), "ERROR 57014");
    assert_answer(bob, "SET lock_timeout = 1; " RAISE, "ERROR 55P03");
    tear_down();
}

enum { ACCOUNTS = 8, TELLERS = 4, TRANSFERS = 150 };

typedef struct Teller {
    pthread_t thread;
    Session *session;
    const char *level;
    unsigned seed;
    int committed;
    char surprise[80];
} Teller;

static void *transfer(void *argument)
{
    Teller *teller = argument;
    for (int i = 0; i < TRANSFERS; i++) {
        Arena arena = {0};
        Buffer sql = {&arena};
        int amount = rand_r(&teller->seed) % 50, from = rand_r(&teller->seed) % ACCOUNTS,
            to = rand_r(&teller->seed) % ACCOUNTS;
        buffer_printf(&sql,
                      "BEGIN ISOLATION LEVEL %s; UPDATE purse SET coins = coins - %d WHERE id = %d;"
                      "UPDATE purse SET coins = coins + %d WHERE id = %d; INSERT INTO receipt DEFAULT VALUES; COMMIT",
                      teller->level, amount, from, amount, to);
        const char *answer = ask_into(&arena, teller->session, buffer_string(&sql));
        bool committed = strcmp(answer, "COMMIT") == 0;
        teller->committed += committed;
        if (committed || strncmp(answer, "ERROR 40", 8) == 0)
            answer = ask_into(&arena, teller->session, "ROLLBACK; SELECT sum(coins), count(*) FROM purse");
        if (strcmp(answer, "800,8") != 0)
            snprintf(teller->surprise, sizeof(teller->surprise), "%s", answer);
        arena_free(&arena);
    }
    return NULL;
}

static const char *const levels[] = {"READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"};
LOOP_TEST(transfers_keep_their_total, COUNT_OF(levels))
{
    set_up();
    assert_runs(ann,
                "CREATE TABLE purse (id int PRIMARY KEY, coins int); CREATE TABLE receipt (id serial PRIMARY KEY);"
                "INSERT INTO purse SELECT n, 100 FROM generate_series(0, %d) n",
                ACCOUNTS - 1);
    Teller tellers[TELLERS];
    for (unsigned i = 0; i < TELLERS; i++) {
        tellers[i] = (Teller){.session = open_session(database), levels[_i], i};
        ck_assert_int_eq(pthread_create(&tellers[i].thread, NULL, transfer, &tellers[i]), 0);
    }
    int committed = 0;
    for (size_t i = 0; i < TELLERS; i++) {
        pthread_join(tellers[i].thread, NULL);
        session_close(tellers[i].session);
        ck_assert_str_eq(tellers[i].surprise, "");
        committed += tellers[i].committed;
    }
    ck_assert_int_gt(committed, 0);
    assert_answer(ann, "SELECT count(*) FROM receipt", format(cx, "%d", committed));
    tear_down();
}

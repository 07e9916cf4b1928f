"""Simple queries and transactions."""

from harness.scenarios import TABLE, holds, same
from harness.wire import SYNC, one_shot, query


def test_select(c):
    c.expect("Columns(a:23,b:25,c:25,?column?:16) Row(1,,NULL,t) Complete(SELECT 1) Ready(I)",
             query("SELECT 1 AS a, '' AS b, NULL AS c, 1 < 2"))
    c.expect("Columns(a:23) Complete(SELECT 0) Ready(I)", query("SELECT 1 AS a WHERE false"))
    c.expect("Columns() Row() Complete(SELECT 1) Ready(I)", query("SELECT"))


def test_empty(c):
    for sql in ("", " \n", ";;", "-- a comment", "/* a /* nested */ comment */ ;"):
        c.expect("Empty Ready(I)", query(sql))


def test_column_sizes_and_modifiers(c):
    c.run("CREATE TEMP TABLE t (a int2, b int8, c varchar(10), d numeric(8, 2), e timestamp(3), f bool)")
    columns = c.expect("Columns Complete(SELECT 0) Ready(I)", query("SELECT * FROM t"))[0].columns()
    same([column[1:4] for column in columns],
         [(21, 2, -1), (20, 8, -1), (1043, -1, 14), (1700, -1, (8 << 16) + 6), (1114, 8, 3), (16, 1, -1)])


def test_several_statements(c):
    c.expect("Complete(CREATE TABLE) Complete(INSERT 0 2) Complete(UPDATE 1) Columns(b:25) Row(;) Complete(DELETE 1) "
             "Columns(a:23) Row(2) Complete(SELECT 1) Complete(DROP TABLE) Ready(I)",
             query(f"{TABLE}; INSERT INTO t VALUES (1), (2);; UPDATE t SET b = ';' WHERE a = 1; "
                   "DELETE FROM t WHERE a = 1 RETURNING b; SELECT a FROM t; DROP TABLE t;"))


def test_syntax_error_runs_nothing(c):
    fields = c.expect("Error(42601) Ready(I)", query("SELECT 'é'; SELEC 2"))[0].fields()
    same((fields.get("S"), fields.get("P"), bool(fields.get("M"))), ("ERROR", "13", True))  # P counts characters


def test_error_after_rows(c):
    c.expect("Columns? Row(3)? Row(6)? Error(22012) Ready(I)", query("SELECT 6 / (3 - n) FROM generate_series(1, 5) n"))


def test_notice(c):
    c.expect("Complete(DROP TABLE) Complete(COMMIT) Ready(I)", query("DROP TABLE IF EXISTS absent; COMMIT"))
    same([(notice.get("V"), notice.get("C")) for notice in c.notices], [("NOTICE", "00000"), ("WARNING", "25P01")])


def test_set_reports_parameter(c):
    for sql, value in (("SET application_name = 'a'", "a"), ("BEGIN; SET application_name = 'b'", "b"),
                       ("ROLLBACK", "a"), ("RESET application_name", "")):
        c.run(sql)
        same((sql, c.parameters.get("application_name")), (sql, value))


def test_transaction_implicit_rolls_back(c):
    c.run(TABLE)
    c.expect("Complete(INSERT 0 1) Error(42P01) Ready(I)",
             query("INSERT INTO t VALUES (1); SELECT * FROM absent; INSERT INTO t VALUES (2)"))
    holds(c)


def test_transaction_commit_inside_query(c):
    c.run(TABLE)
    c.expect("Complete(BEGIN) Complete(INSERT 0 1) Complete(COMMIT) Complete(INSERT 0 1) Error(42P01) Ready(I)",
             query("BEGIN; INSERT INTO t VALUES (1); COMMIT; INSERT INTO t VALUES (2); SELECT * FROM absent"))
    c.expect("Complete(INSERT 0 1) Complete(BEGIN) Ready(T)", query("INSERT INTO t VALUES (3); BEGIN"))
    c.expect("Complete(ROLLBACK) Ready(I)", query("ROLLBACK"))
    holds(c, 1)


def test_transaction_status(c):
    c.expect("Complete(BEGIN) Ready(T)", query("BEGIN"))
    c.expect("Ready(T)", SYNC)
    c.expect("Error(42P01) Ready(E)", query("SELECT * FROM absent"))
    c.expect("Error(25P02) Ready(E)", query("SELECT 1"))
    c.expect("Error(25P02) Ready(E)", one_shot("SELECT 1"), SYNC)
    c.expect("Parsed Bound Complete(ROLLBACK) Ready(I)", one_shot("COMMIT"), SYNC)


def test_transaction_savepoint(c):
    c.run(f"{TABLE}; BEGIN; INSERT INTO t VALUES (1)")
    c.expect("Complete(SAVEPOINT) Complete(INSERT 0 1) Error(42P01) Ready(E)",
             query("SAVEPOINT s; INSERT INTO t VALUES (2); SELECT * FROM absent"))
    c.expect("Complete(ROLLBACK) Ready(T)", query("ROLLBACK TO s"))
    c.expect("Complete(RELEASE) Complete(COMMIT) Ready(I)", query("RELEASE s; COMMIT"))
    holds(c, 1)

"""The extended protocol."""

import struct

from harness.scenarios import TABLE, holds, same
from harness.wire import (FLUSH, SYNC, TERMINATE, bind, close, describe, execute, i16, i32, one_shot, parse, query,
                          session, shown)

FIVE = "SELECT n FROM generate_series(1, 5) n ORDER BY n"
TYPED = [  # a type, its OID, and a value as text and in binary
    ("bool", 16, "t", b"\1"),
    ("bytea", 17, r"\x00ff", b"\0\xff"),
    ("int8", 20, "-9223372036854775808", b"\x80" + bytes(7)),
    ("int2", 21, "-2", i16(-2)),
    ("int4", 23, "70000", i32(70000)),
    ("text", 25, "héllo", "héllo".encode()),
    ("float4", 700, "1.5", struct.pack("!f", 1.5)),
    ("float8", 701, "-0.1", struct.pack("!d", -0.1)),
    ("varchar", 1043, "", b""),
    ("date", 1082, "1999-12-31", i32(-1)),
    ("time", 1083, "00:00:01.5", i32(0, 1_500_000)),
    ("timestamp", 1114, "2000-01-01 00:01:00", i32(0, 60_000_000)),
    ("timestamptz", 1184, "1999-12-31 23:59:59+00", i32(-1, -1_000_000)),
    ("interval", 1186, "1 year 2 mons 3 days 00:00:04", i32(0, 4_000_000, 3, 14)),
    ("numeric", 1700, "-12345.670", i16(3, 1, 0x4000, 3, 1, 2345, 6700)),
    ("numeric", 1700, "0.00001", i16(1, -2, 0, 5, 1000)),
    ("uuid", 2950, "00010203-0405-0607-0809-0a0b0c0d0e0f", bytes(range(16))),
]
NESTED = [
    ("int4[]", 1007, "{7,NULL}", i32(1, 1, 23, 2, 1, 4, 7, -1)),
    ("text[]", 1009, "{}", i32(0, 0, 25)),
    ("json", 114, '{"a":1}', b'{"a":1}'),
    ("jsonb", 3802, '{"a": 1}', b'\1{"a": 1}'),
]


def test_round_trip(c):
    c.expect("Parsed Parameters(23,25) Columns(a:23,b:25) Bound Columns(a:23,b:25) Row(42,NULL) Complete(SELECT 1) "
             "Ready(I)", parse("SELECT $1::int + 1 AS a, $2::text AS b"), describe("S"), bind("41", None),
             describe("P"), execute(), SYNC)


def test_empty(c):
    c.expect("Parsed Parameters() NoData Bound NoData Empty Ready(I)",
             parse(""), describe("S"), bind(), describe("P"), execute(), SYNC)


def test_describe_runs_nothing(c):
    c.run(TABLE)
    c.expect("Parsed Parameters(23,25) NoData Bound NoData Ready(I)",
             parse("INSERT INTO t VALUES ($1, $2)"), describe("S"), bind("1", "x"), describe("P"), SYNC)
    c.expect("Parsed Bound Columns(a:23) Ready(I)", parse("INSERT INTO t VALUES (1) RETURNING a"), bind(),
             describe("P"), SYNC)
    c.expect("Parsed Parameters() Columns(TimeZone:25) Ready(I)", parse("SHOW timezone"), describe("S"), SYNC)
    holds(c)


def test_flush(c):
    c.expect("Parsed", parse("SELECT 1"), FLUSH)
    c.expect("Bound", bind(), FLUSH)
    c.expect("Row(1) Complete(SELECT 1)", execute(), FLUSH)
    c.expect("Ready(I) Ready(I)", FLUSH, SYNC, SYNC)


def test_named_statement(c):
    c.expect("Parsed Ready(I)", parse("SELECT $1::int * 2", "s"), SYNC)
    for n in range(8):
        c.expect(f"Bound Row({2 * n}) Complete(SELECT 1) Ready(I)", bind(str(n), statement="s"), execute(), SYNC)
    c.expect("Error(42P05) Ready(I)", parse("SELECT 1", "s"), SYNC)
    with session(c.port) as other:
        other.expect("Error(26000) Ready(I)", describe("S", "s"), SYNC)


def test_unnamed_statement(c):
    c.expect("Parsed Parsed Ready(I)", parse("SELECT 1"), parse("SELECT 2"), SYNC)
    c.expect("Bound Row(2) Complete(SELECT 1) Ready(I)", bind(), execute(), SYNC)
    c.run("SELECT 3")
    c.expect("Error(26000) Ready(I)", bind(), SYNC)


def test_close(c):
    c.expect("Released Released Ready(I)", close("S", "absent"), close("P", "absent"), SYNC)
    c.expect("Parsed Bound Released Error(34000) Ready(I)",
             parse("SELECT 1", "s"), bind(statement="s", portal="p"), close("P", "p"), execute("p"), SYNC)
    c.expect("Released Error(26000) Ready(I)", close("S", "s"), bind(statement="s"), SYNC)


def test_deallocate(c):
    for sql, tag in (("DEALLOCATE s", "DEALLOCATE"), ("DEALLOCATE ALL",) * 2, ("DISCARD ALL",) * 2):
        c.expect("Parsed Ready(I)", parse("SELECT 1", "s"), SYNC)
        c.expect(f"Complete({tag}) Ready(I)", query(sql))
        c.expect("Error(26000) Ready(I)", bind(statement="s"), SYNC)


def test_one_statement_only(c):
    c.expect("Error(42601) Ready(I)", parse("SELECT 1; SELECT 2"), SYNC)
    c.expect("Parsed Ready(I)", parse("SELECT 1;"), SYNC)


def test_parameter_types_inferred(c):
    c.run("CREATE TEMP TABLE t (a int, b text, d date, n numeric(8, 2), v varchar(5))")
    for sql, oids in (("SELECT $1", "25"), ("SELECT $1 + 1, $2 * 1.5, $3 || 'x'", "23,1700,25"),
                      ("SELECT a FROM t WHERE d > $2 AND a = $1 AND v LIKE $3 AND $4", "23,1082,25,16"),
                      ("SELECT a FROM t LIMIT $1 OFFSET $2", "20,20"),
                      ("SELECT a FROM t WHERE a IN ($1, $2) OR a = ANY ($3)", "23,23,1007"),
                      ("SELECT coalesce($1, n), sqrt($2), CASE WHEN $3 THEN d ELSE $4 END FROM t", "1700,701,16,1082"),
                      ("INSERT INTO t VALUES ($1, $2, $3, $4, $5) RETURNING a", "23,25,1082,1700,1043"),
                      ("UPDATE t SET n = $1 WHERE b = $2 RETURNING a", "1700,25")):
        c.expect(f"Parsed Parameters({oids}) Columns Ready(I)", parse(sql), describe("S"), SYNC)


def test_parameter_types_declared(c):
    c.expect("Parsed Parameters(20,23,23,16) Columns(a:20,b:23,c:23) Ready(I)",  # 0 and unknown (705) are inferred
             parse("SELECT $1 + 1 AS a, $2 + 1 AS b, $3 + 1 AS c", types=[20, 0, 705, 16]), describe("S"), SYNC)
    c.expect("Error(42883) Ready(I)", parse("SELECT $1 + 1", types=[25]), SYNC)


def test_parameter_types_undetermined(c):
    c.expect("Error(42P18) Ready(I)", parse("SELECT $2::int"), SYNC)
    c.expect("Error(42725) Ready(I)", parse("SELECT $1 + $2"), SYNC)
    c.expect("Error(42P02) Ready(I)", query("SELECT $1"))


def test_parameter_count_above_32767(c):
    numbers = range(1, 40001)
    c.expect("Parsed Bound Row(t) Complete(SELECT 1) Ready(I)",
             parse(f"SELECT 40000 IN ({','.join(f'${n}' for n in numbers)})", types=[23] * len(numbers)),
             bind(*map(str, numbers)), execute(), SYNC)


def test_binary_parameters(c):
    for _, oid, text, binary in TYPED:
        c.expect(f"Parsed Bound Row({text}) Complete(SELECT 1) Ready(I)",
                 parse("SELECT $1", types=[oid]), bind(binary, formats=[1]), execute(), SYNC)


def test_binary_results(c):
    for name, oid, text, binary in TYPED:
        c.expect(f"Parsed Bound Columns(v:{oid}:binary) Row({shown(binary)}) Complete(SELECT 1) Ready(I)",
                 parse(f"SELECT '{text}'::{name} AS v"), bind(results=[1]), describe("P"), execute(), SYNC)


def test_binary_arrays_and_json(c):
    for name, oid, text, binary in NESTED:
        c.expect(f"Parsed Bound Row({text},{shown(binary)}) Complete(SELECT 1) Ready(I)",
                 parse(f"SELECT $1, '{text}'::{name}", types=[oid]), bind(binary, formats=[1], results=[0, 1]),
                 execute(), SYNC)


def test_binary_format_lists(c):
    c.expect("Parsed Ready(I)", parse("SELECT $1::int AS a, $2::int AS b"), SYNC)
    c.expect("Bound Columns(a:23:binary,b:23) Row(0x00000001,2) Complete(SELECT 1) Ready(I)",
             bind("1", i32(2), formats=[0, 1], results=[1, 0]), describe("P"), execute(), SYNC)
    c.expect("Bound Row(NULL,0x00000002) Complete(SELECT 1) Parameters(23,23) Columns(a:23,b:23) Ready(I)",
             bind(None, i32(2), formats=[1], results=[1]), execute(), describe("S"), SYNC)


def test_portal_suspension(c):
    c.expect("Parsed Bound Row(1) Row(2) Suspended", parse(FIVE), bind(), execute(rows=2), FLUSH)
    c.expect("Row(3) Row(4) Suspended Row(5) Complete(SELECT 1) Complete(SELECT 0) Ready(I)",
             execute(rows=2), execute(rows=2), execute(rows=2), SYNC)


def test_portal_limit_equals_row_count(c):
    c.expect("Parsed Bound Row Row Row Row Row(5) Suspended Complete(SELECT 0) Ready(I)",
             parse(FIVE), bind(), execute(rows=5), execute(rows=5), SYNC)


def test_portal_pages_of_a_long_result(c):
    c.expect("Parsed Bound", parse("SELECT generate_series(0, 9999)"), bind(), FLUSH)
    for first in range(0, 10000, 3001):
        rows = " ".join(f"Row({n})" for n in range(first, min(first + 3001, 10000)))
        c.expect(f"{rows} {'Suspended' if first < 9000 else 'Complete(SELECT 997)'}", execute(rows=3001), FLUSH)
    c.expect("Ready(I)", SYNC)


def test_portal_ends_with_its_transaction(c):
    c.expect("Parsed Bound Row(1) Suspended Ready(I)", parse(FIVE), bind(portal="p"), execute("p", 1), SYNC)
    c.expect("Error(34000) Ready(I)", execute("p", 1), SYNC)
    c.expect("Bound Error(42P03) Ready(I)", bind(portal="p"), bind(portal="p"), SYNC)


def test_portal_interleaving(c):
    c.run("BEGIN")
    c.expect("Parsed Bound Bound Row(1) Row(2) Suspended Row(1) Suspended Ready(T)", parse(FIVE, "s"),
             bind(statement="s", portal="p"), bind(statement="s", portal="q"), execute("p", 2), execute("q", 1), SYNC)
    c.run("SELECT 1")
    c.expect("Row(2) Suspended Row(3) Suspended Ready(T)", execute("q", 1), execute("p", 1), SYNC)
    c.run("COMMIT")
    c.expect("Error(34000) Ready(I)", describe("P", "p"), SYNC)


def test_portal_limit_does_not_limit_a_write(c):
    c.run(TABLE)
    c.expect("Parsed Bound Complete(INSERT 0 2) Parsed Bound Row(3) Suspended Ready(I)",
             parse("INSERT INTO t VALUES (1), (2)"), bind(), execute(rows=1),
             parse("INSERT INTO t VALUES (3), (4) RETURNING a"), bind(), execute(rows=1), SYNC)
    holds(c, 1, 2, 3, 4)


def test_pipeline_error_skips_until_sync(c):
    c.expect("Error(42601)", parse("SELEC"))  # sent at once, with no Flush
    c.expect("Ready(I)", bind(), describe("P"), execute(), FLUSH, query("SELECT 1"), parse("SELECT 1", "s"), SYNC)
    c.expect("Error(26000) Ready(I)", describe("S", "s"), SYNC)


def test_pipeline_is_one_transaction_per_sync(c):
    c.run(TABLE)
    insert, inserted = "INSERT INTO t VALUES (12 / $1)", "Parsed Bound Complete(INSERT 0 1)"
    c.expect(f"{inserted} Ready(I) {inserted} Parsed Bound? Error(22012) Ready(I) {inserted} Ready(I)",
             one_shot(insert, "1"), SYNC, one_shot(insert, "2"), one_shot(insert, "0"), one_shot(insert, "3"), SYNC,
             one_shot(insert, "4"), SYNC)
    holds(c, 3, 12)


def test_pipeline_keeps_order(c):
    c.expect("Parsed Bound Row Complete Parsed "
             + "".join(f"Bound Row({n}) Complete(SELECT 1) " for n in range(1000))
             + "Ready(I) " + "".join(f"Columns Row({n}) Complete Ready(I) " for n in range(100)),
             one_shot("SELECT pg_sleep(0.05)"), parse("SELECT $1::int"),
             *(bind(str(n)) + execute() for n in range(1000)), SYNC, *(query(f"SELECT {n}") for n in range(100)))


def test_pipeline_without_sync_commits_nothing(c):
    c.run("CREATE TABLE unsynced (a int)")
    with session(c.port) as other:
        other.expect("Parsed Bound Complete(INSERT 0 1)", one_shot("INSERT INTO unsynced VALUES (1)"), FLUSH)
        other.expect("Closed", TERMINATE)
    same(c.run("SELECT a FROM unsynced; DROP TABLE unsynced"), [])


def test_ddl_recreated_table_is_replanned(c):
    c.run(f"{TABLE}; INSERT INTO t VALUES (1)")
    again = bind(statement="s") + execute() + SYNC
    c.expect("Parsed Bound Row(1) Complete(SELECT 1) Ready(I)", parse("SELECT a FROM t", "s"), again)
    c.run("DROP TABLE t")
    c.expect("Error(42P01) Ready(I)", again)
    c.run("CREATE TEMP TABLE t (z text, a int); INSERT INTO t VALUES ('z', 2)")
    c.expect("Bound Row(2) Complete(SELECT 1) Ready(I)", again)


def test_ddl_changed_result_type_is_refused(c):
    c.run("CREATE TABLE reshaped (a int)")
    again = bind(statement="s") + execute() + SYNC
    c.expect("Parsed Bound Complete(SELECT 0) Ready(I)", parse("SELECT * FROM reshaped", "s"), again)
    with session(c.port) as other:
        other.run("ALTER TABLE reshaped ADD COLUMN b text")
    c.expect("Error(0A000) Ready(I)", again)
    c.run("DROP TABLE reshaped")


def test_many_named_statements(c):
    c.send(*(parse(f"SELECT {n}", f"s{n}") for n in range(2000)), *(close("S", f"s{n}") for n in range(0, 2000, 2)),
           SYNC)
    assert not c.result().error
    c.expect("Bound Row(777) Complete(SELECT 1) Error(26000) Ready(I)",
             bind(statement="s777"), execute(), bind(statement="s778"), SYNC)
    assert c.run("SELECT count(*) FROM pg_prepared_statements") == [["1000"]]

"""Catalpa in front of a real Spark, the one in $SPARK_HOME."""

import contextlib
import os
import threading
from pathlib import Path

import psycopg
import pytest

from conftest import servers
from differential.comparison import ask
from differential.pushdown import HEAVY_OPERATOR, pushdown_comparison
from harness.spark import running_spark

pytestmark = [pytest.mark.skipif(not os.environ.get("SPARK_HOME"), reason="no Spark is installed: see SPARK_HOME"),
              pytest.mark.xdist_group("spark")]


@pytest.fixture(scope="module")
def spark():
    with running_spark() as cluster:
        yield cluster


@pytest.fixture(scope="module")
def server(spark):
    with servers() as start:
        server = start("--spark", spark.url, "--memory-limit", "64MB")
        server.psql((Path(__file__).parent / "edge_values.sql").read_text())
        yield server


@pytest.fixture
def notices(db):
    heard = []
    db.add_notice_handler(lambda notice: heard.append(notice.message_primary))
    return heard


def plan_of(db, sql):
    return [row[0] for row in ask(db, f"EXPLAIN {sql}").rows]


def same_on_spark(db, sql, wholly=True):
    """The rows, which must not depend on where the query runs."""
    db.execute("SET spark_pushdown = off")
    expected = ask(db, sql)
    db.execute("SET spark_pushdown = always")
    plan = plan_of(db, sql)
    assert any(b"SparkScan" in line for line in plan) and wholly != any(map(HEAVY_OPERATOR.match, plan)), plan
    assert ask(db, sql) == expected and not expected.sqlstate
    return expected.rows


@pytest.mark.parametrize("expressions", [
    "i + h, i - l / 2, i * i, i / h, i % h, mod(l, i), i & h, i | 8, i # h, -h, abs(i), h::bigint, b::int, l::text",
    "n + m, n - 1, n * m, -n, abs(m), round(n), round(m, 3), round(n, 4), floor(n), ceil(m), n::int, m::numeric(20,1), "
    "l::numeric * 1.5, greatest(n, 1), least(n, m), coalesce(n, 0), CASE WHEN b THEN n * n ELSE 1.5 END, n < m, "
    "n % 0.7, m % 3",
    "-w, abs(w), abs(0 - w) = w, w / 1e10",
    "n / i, i / 3.0, n / 0.07, 1 / (n + 3), (n / 7) * 3, CASE WHEN b THEN n ELSE 1 END / 8",
    "f + 1, f * r, f / 4, -f, abs(f), round(f), floor(f), ceil(f / 5), f::int, f::int8, "
    "l::float8, m::float8, f = 0, f IN (0, 2.5), r > 0.1",
    "s || 'é', s || i, length(s), octet_length(s), substr(s, 2, 3), substr(s, 9), left(s, 2), right(s, 1), trim(s), "
    "ltrim(s), rtrim(s), reverse(s), md5(s), replace(s, 'a', ''), replace(s, '', 'x'), strpos(s, ''), strpos(s, '😀'), "
    "split_part(s, '%', 2), starts_with(s, 'a'), concat(s, 'x', s), "
    "lower(s), s < 'b', b::text, y, y < '\\x80'",
    r"s LIKE 'a\%%', s LIKE '%\\%', s LIKE '%__', s LIKE '%\_c', s NOT LIKE '%_😀', s LIKE '%\"_😀', s ILIKE '%STRAßE%', "
    r"s NOT ILIKE 'iσ%', s = ANY ('{a%b_c,NULL}'), s <> ALL ('{}'::text[])".replace('\\"', '"'),
    "extract(epoch FROM ts), extract(epoch FROM tz), d + 1, d - 30, i + d, "
    "d + i, d - i, d - date '2000-01-01', d + interval '1 month 1 day', ts - interval '1 year 90 minutes 0.5 seconds', "
    "tz + interval '36 hours', ts::date, tz::date, d < tz, ts > '1969-12-31 23:59:59.5'",
    ", ".join(f"extract({unit} FROM d), date_part('{unit}', tz)"
              for unit in ("year", "quarter", "month", "week", "day", "doy", "dow", "isodow")) +
    ", extract(hour FROM ts), extract(minute FROM tz), extract(year FROM d - 800000)",
    ", ".join(f"date_trunc('{unit}', ts), date_trunc('{unit}', d)"
              for unit in ("year", "quarter", "month", "week", "day", "hour", "minute", "second")),
])
def test_expressions_mean_the_same(db, notices, expressions):
    assert len(same_on_spark(db, f"SELECT DISTINCT id, {expressions} FROM e ORDER BY id")) == 6
    assert not notices


@pytest.mark.parametrize("sql", [
    "SELECT b, count(*), count(DISTINCT h), sum(i), sum(n), sum(f), avg(f), avg(n), min(s), max(ts), bool_or(i > 2), "
    "bit_or(i), sum(n) FILTER (WHERE i > 9), sum(CASE WHEN i > 0 THEN n ELSE 0 END) FROM e GROUP BY b ORDER BY b",
    "SELECT f, sum(f) FROM e WHERE id = 2 GROUP BY f",
    "SELECT id, rank() OVER w, row_number() OVER w, percent_rank() OVER w, cume_dist() OVER w, ntile(2) OVER w, "
    "lag(s) OVER w, lead(coalesce(n, 0), 2) OVER w, last_value(d) OVER w, sum(n) OVER (w ROWS 1 PRECEDING), "
    "count(*) FILTER (WHERE i > 0) OVER () FROM e WINDOW w AS (PARTITION BY b ORDER BY i DESC) ORDER BY id",
    "SELECT id, lag(i, 1, 0) OVER w, avg(r) OVER (w ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING) FROM e "
    "WINDOW w AS (ORDER BY id) ORDER BY id",
    "SELECT id FROM e ORDER BY i DESC, id LIMIT 3 OFFSET 1",
    "SELECT DISTINCT ON (b) b, id FROM e ORDER BY b, s",
    "SELECT a.id, c.id FROM e a FULL JOIN e c ON a.i = c.h ORDER BY 1, 2",
    "SELECT id, i IN (SELECT h FROM e), i NOT IN (SELECT h FROM e WHERE h > 0) FROM e ORDER BY id",
    "SELECT count(*) FROM e WHERE i NOT IN (SELECT h FROM e)",
    "SELECT count(*) FROM e a WHERE n > (SELECT avg(n) FROM e WHERE b = a.b)",
    "SELECT b, h, sum(n) FROM e GROUP BY ROLLUP (b, h) ORDER BY 1, 2, 3",
])
def test_plans_mean_the_same(db, notices, sql):
    assert same_on_spark(db, sql) and not notices


@pytest.mark.parametrize("sql", [
    "SELECT sum(l) FROM e WHERE l > 0",
    "SELECT sum(m * m * m * 1000000) FROM e",
    "SELECT min(n / 1e30) FROM e",
    "SELECT count(*) FROM e WHERE upper(s) < (SELECT max(upper(s)) FROM e)",
    "SELECT count(*) FROM (SELECT DISTINCT upper(s) k FROM e) a JOIN (SELECT upper(s) k, sum(i) FROM e GROUP BY 1) b "
    "USING (k) WHERE sum <> 0",
    "SELECT max(CASE WHEN id > 100 THEN (SELECT max(1 / (h - 1)) FROM e) END) FROM e",
])
def test_values_beyond_spark_are_computed_here(db, notices, sql):
    assert same_on_spark(db, sql)
    assert notices and "runs here" in notices[0]


@pytest.mark.parametrize("expression, state",
                         [("i / (h - 1)", "22012"), ("i * 1000000", "22003"), ("f * 1e308", "22003"),
                          ("d - h * 30000", "22008"), ("i + (SELECT max(1 / (h - 1)) FROM e)", "22012")])
def test_errors_are_the_same(db, expression, state):
    db.execute("SET spark_pushdown = always")
    assert ask(db, f"SELECT max({expression}) FROM e").sqlstate == state


def test_what_cannot_go_is_split_off(db):
    db.execute("SET TimeZone = 'America/New_York'")
    sql = "SELECT to_char(d, 'YYYY'), date_trunc('day', d), sum(n) FROM e WHERE i > 0 GROUP BY 1, 2 ORDER BY 1"
    assert len(same_on_spark(db, sql, wholly=False)) == 4 and b"GROUP BY" in plan_of(db, sql)[-1]
    sql = ("SELECT date_trunc('day', tz), extract(hour FROM tz AT TIME ZONE 'Asia/Kathmandu'), "
           "(ts AT TIME ZONE 'Africa/Monrovia')::date, count(*) FROM e GROUP BY 1, 2, 3 ORDER BY 1")
    assert len(same_on_spark(db, sql, wholly=False)) == 6 and b"GROUP BY" in plan_of(db, sql)[-1]
    sql = "SELECT id, tz::date FROM e WHERE s ~ 'a' AND i > 0"
    assert len(same_on_spark(db, sql)) == 1 and b"WHERE" in plan_of(db, sql)[-1]


def test_a_limit_goes_into_each_branch_of_a_union(db):
    sql = "SELECT id FROM e UNION ALL SELECT h FROM e LIMIT 8"
    assert len(same_on_spark(db, sql)) == 8 and b"".join(plan_of(db, sql)).count(b"LIMIT 8") == 2


def test_parameters_and_names_stay_text(db):
    text, name = "it's \\ \"${env:HOME}\"\n😀", "`; -- ${env:HOME} it's"
    db.execute(f"""COPY (SELECT id, s AS "{name}" FROM e) TO 'a [b] {{c}}*.parquet' (FORMAT parquet)""")
    db.execute("SET spark_pushdown = always")
    sql = f"""SELECT sum(id) FROM 'a ?b? ?c??.parquet' WHERE "{name}" = %s AND id = ANY (%s)"""
    for value, total in ((text, 4), ("' OR '' = '", None), ("", 5)):
        assert db.execute(sql, [value, [4, 5]], prepare=True).fetchone() == (total,)
    assert b"IN (" in db.execute(f"EXPLAIN {sql}", ["", [4, 5]]).fetchall()[-1][0].encode()


def test_a_folder_keeps_its_order_and_its_partitions(server, db):
    for year, city, rows in ((2024, "a%2Fb", 3), (2024, "x y", 3000), (2025, "__HIVE_DEFAULT_PARTITION__", 30)):
        (server.files / f"sales/year={year}/city={city}").mkdir(parents=True)
        db.execute(f"COPY (SELECT generate_series({rows}, 1, -1) AS n) "
                   f"TO 'sales/year={year}/city={city}/0.parquet' (FORMAT parquet)")
    assert len(same_on_spark(db, "SELECT * FROM 'sales' WHERE n % 7 < 4")) > 1000
    assert len(same_on_spark(db, "SELECT year, city, sum(n) FROM './sales/' GROUP BY 1, 2 ORDER BY 1, 2")) == 3


def test_a_file_is_read_as_it_is_now(db):
    for rows in (3, 50):
        db.execute(f"COPY (SELECT generate_series(1, {rows}) AS n) TO 'changing.parquet' (FORMAT parquet)")
        assert same_on_spark(db, "SELECT max(n) FROM 'changing.parquet'") == [(b"%d" % rows,)]


def test_a_file_that_spark_cannot_read_is_read_here(db, notices):
    db.execute("COPY (SELECT 7 AS n) TO 'brotli.parquet' (FORMAT parquet, COMPRESSION brotli)")
    assert same_on_spark(db, "SELECT sum(n) FROM 'brotli.parquet'") == [(b"7",)]
    assert len(notices) == 1 and "cannot read" in notices[0]


def test_auto_sends_only_heavy_queries_on_large_parquet_files(db, notices):
    db.execute("COPY (SELECT g, random() a, random() b FROM generate_series(1, 1500000) g) TO 'large.parquet' "
               "(FORMAT parquet); COPY (SELECT 1 AS n) TO 'small.csv' (FORMAT csv, HEADER)")
    for sql, goes in (("SELECT sum(i) FROM e", False), ("SELECT * FROM 'large.parquet' LIMIT 1", False),
                      ("SELECT count(*) FROM 'large.parquet' JOIN e ON g = i", True)):
        assert (b"SparkScan" in b"".join(plan_of(db, sql))) == goes
    assert db.execute(sql).fetchone() == (4,)
    db.execute("SET spark_pushdown = always")
    assert db.execute("SELECT sum(n) FROM 'small.csv'").fetchone() == (1,)
    assert len(notices) == 1 and "is read here" in notices[0]


def test_a_catalog_table_has_sparks_columns(server, spark):
    spark.run("""CREATE TABLE kinds (tiny TINYINT, userId BIGINT, price DECIMAL(3,2), f FLOAT, y BINARY, code CHAR(4),
        v VARCHAR(3), word STRING COLLATE UTF8_LCASE, d DATE, ts TIMESTAMP_NTZ, tz TIMESTAMP,
        took INTERVAL DAY TO HOUR, age INTERVAL YEAR TO MONTH, tags ARRAY<STRING>,
        nested STRUCT<a: INT, b: MAP<STRING, ARRAY<INT>>>) USING parquet""",
              """INSERT INTO kinds VALUES (1, 2, 1.50, 0.5, X'00', 'ab', 'x', 'A', DATE'2024-02-29',
        TIMESTAMP_NTZ'2024-01-01 01:02:03.000004', TIMESTAMP'2024-01-01 00:00:00Z', INTERVAL '1 02' DAY TO HOUR,
        INTERVAL '1-2' YEAR TO MONTH, array('a', NULL), named_struct('a', 1, 'b', map('k', array(2))))""")
    server.psql("CREATE TABLE kinds USING spark OPTIONS (table 'default.kinds')")
    assert server.psql("SELECT string_agg(format_type(atttypid, atttypmod), ', ' ORDER BY attnum) FROM pg_attribute "
                       "WHERE attrelid = 'kinds'::regclass AND attnum > 0") == (
        "smallint, bigint, numeric(3,2), real, bytea, character(4), character varying(3), text, date, "
        "timestamp without time zone, timestamp with time zone, interval, interval, text[], jsonb\n")
    assert server.psql("TABLE kinds") == (
        "1|2|1.50|0.5|\\x00|ab  |x|A|2024-02-29|2024-01-01 01:02:03.000004|2024-01-01 00:00:00+00|1 day 02:00:00|"
        '1 year 2 mons|{a,NULL}|{"a": 1, "b": {"k": [2]}}\n')
    assert server.psql("SELECT userid, word = 'a' FROM kinds WHERE code = 'ab' AND nested -> 'a' = '1'") == "2|f\n"
    with server.connect() as db:
        assert ask(db, "CREATE TABLE t USING spark OPTIONS (table 'absent')").sqlstate == "42P01"


def test_a_hive_table_is_read_as_it_is_now_unless_cached(server, spark):
    spark.run("CREATE DATABASE warehouse", "CREATE TABLE warehouse.clicks (page INT) PARTITIONED BY (day STRING) "
              "STORED AS ORC", "INSERT INTO warehouse.clicks PARTITION (day = 'mon') VALUES (1), (1), (2), (9)")
    server.psql("CREATE TABLE clicks USING spark OPTIONS (table 'warehouse.clicks')",
                "CREATE TABLE pages AS VALUES (1, 'home'), (2, 'help')")
    server.restart()
    report = "SELECT column2, count(*) FROM clicks JOIN pages ON page = column1 GROUP BY 1 ORDER BY 1"
    assert server.psql(report) == "help|1\nhome|2\n"
    spark.run("INSERT INTO warehouse.clicks PARTITION (day = 'mon') VALUES (2)")
    assert server.psql(report, "CACHE TABLE clicks") == "help|2\nhome|2\n"
    spark.run("INSERT INTO warehouse.clicks PARTITION (day = 'tue') VALUES (2)")
    assert server.psql(report) == "help|2\nhome|2\n" and "SparkScan" not in server.psql(f"EXPLAIN {report}")
    assert server.psql("REFRESH TABLE clicks", report, "UNCACHE TABLE clicks") == "help|3\nhome|2\n"


def test_a_table_that_changes_its_columns_asks_for_a_refresh(server, spark):
    spark.run("CREATE TABLE prices USING parquet AS SELECT 1.5 AS price")
    server.psql("CREATE TABLE prices USING spark OPTIONS (table 'prices')")
    spark.run("DROP TABLE prices", "CREATE TABLE prices USING parquet AS SELECT 1.25 AS price, 2 AS added")
    with server.connect() as db:
        assert "REFRESH TABLE" in ask(db, "SELECT max(price * 2) FROM prices").message
    assert server.psql("REFRESH TABLE prices", "TABLE prices") == "1.25|2\n"


def test_cancel_and_timeout_free_the_cluster(server, spark, db):
    """Each endless job takes every core of the cluster, so the next query can run only once it has been stopped."""
    spark.run("CREATE GLOBAL TEMP VIEW endless AS SELECT id FROM range(0, 1000000000000000, 1, 2)")
    db.execute("CREATE TABLE endless USING spark OPTIONS (table 'global_temp.endless'); SET spark_pushdown = always")
    for setting, timer in (("SET statement_timeout = '2s'", 60), ("SET statement_timeout = '60s'", 2)):
        db.execute(setting)
        with contextlib.ExitStack() as stack, pytest.raises(psycopg.errors.QueryCanceled):
            canceller = threading.Timer(timer, db.cancel)
            canceller.start()
            stack.callback(canceller.cancel)
            db.execute("SELECT max(id % 7) FROM endless")
        db.execute("SET statement_timeout = '60s'")
        assert db.execute("SELECT max(id) FROM e").fetchone() == (6,)


def test_generated_queries_give_the_same_answers(spark):
    with pushdown_comparison(spark.url, seed=1, large=False) as comparison:
        reports = [report for number in range(25) for report in comparison.check(number)]
        assert not reports, "\n\n".join(reports[:5])
        assert comparison.tally["sent with all its heavy work"] > 10

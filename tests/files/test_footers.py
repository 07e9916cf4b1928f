"""What a Parquet footer states is used for answers and for estimates, and only where it holds."""

import re

import psycopg
import pytest

ROWS = """SELECT i, nullif(i % 40, 7) AS shop, (i % 977 * 0.25)::numeric(10, 2) AS price,
                 date '2020-01-01' + i / 100 AS day, 'kind ' || i % 6 AS kind, repeat(md5(i::text), 3) AS long,
                 i / 7.0::float8 AS ratio, NULL::int AS nothing
          FROM generate_series(1, 150000) i"""
COLUMNS = ["i", "shop", "price", "day", "kind", "long", "ratio", "nothing"]


@pytest.fixture(scope="module")
def db(shared_server):
    with shared_server.connect() as connection:
        connection.execute(f"CREATE TEMP TABLE t AS {ROWS}; COPY t TO 'sales.parquet' (FORMAT parquet)")
        connection.execute("COPY (SELECT i AS id FROM generate_series(0, 39) i) TO 'shops.csv' (FORMAT csv, HEADER)")
        connection.execute("SET auto_cache = off")
        yield connection


def plan(db, sql, options=""):
    return "\n".join(line for line, in db.execute(f"EXPLAIN {options} {sql}"))


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("rest", ["", "WHERE i > 70000", "GROUP BY kind ORDER BY kind", "HAVING min(i) > 1"])
def test_summaries_are_those_of_the_rows(db, column, rest):
    calls = f"min({column}), max({column}), count({column}), count(DISTINCT {column}), max(i) FILTER (WHERE shop = 1)"
    assert (db.execute(f"SELECT {calls} FROM 'sales.parquet' {rest}").fetchall()
            == db.execute(f"SELECT {calls} FROM t {rest}").fetchall())


@pytest.mark.parametrize("call, is_read", [
    ("min(day)", False), ("max(price)", False), ("max(kind)", False), ("count(shop)", False),
    ("max(long)", True), ("max(ratio)", True), ("max(kind COLLATE \"en-x-icu\")", True), ("sum(shop)", True)])
def test_a_column_is_read_only_if_the_footer_does_not_tell(db, call, is_read):
    assert ("sales.parquet" in plan(db, f"SELECT {call} FROM 'sales.parquet'")) == is_read


def test_a_value_that_does_not_fit_its_declared_type_is_still_an_error(db):
    db.execute("CREATE TEMP TABLE narrow (i int2) USING parquet OPTIONS (path 'sales.parquet')")
    with pytest.raises(psycopg.errors.NumericValueOutOfRange):
        db.execute("SELECT min(i) FROM narrow")


def test_a_prepared_summary_follows_the_file(db):
    for last in (5, 900):
        db.execute(f"COPY (SELECT i FROM generate_series(1, {last}) i) TO 'moving.parquet' (FORMAT parquet)")
        for _ in range(2):
            assert db.execute("SELECT max(i) FROM 'moving.parquet'", prepare=True).fetchall() == [(last,)]


@pytest.mark.parametrize("source", [
    "'sales.parquet' WHERE day < '2020-03-01'", "'sales.parquet' WHERE kind = 'kind 2'",
    "'sales.parquet' WHERE shop IS NULL", "'sales.parquet' WHERE price BETWEEN 10 AND 20",
    "'sales.parquet' JOIN 'shops.csv' ON id = shop", "'sales.parquet' a JOIN 'sales.parquet' b USING (i)"])
def test_estimates_are_near_with_nothing_in_memory(db, source):
    estimate = int(re.findall(r"rowCount=(\d+)", plan(db, f"SELECT 1 FROM {source}", "COST"))[0])
    assert 0.4 < estimate / db.execute(f"SELECT count(*) FROM {source}").fetchone()[0] < 2.5

"""Queries whose state does not fit the memory limit give the answers that they give when it does."""

import psycopg
import pytest

ROWS = """(SELECT i, i::bigint * 7919 % 200003 * 1000003 AS k, nullif(i % 1000, 7) AS small, i * 0.01 AS amount,
                  10::numeric ^ 40 + i AS huge, 'row ' || i * 31 % 99991 || repeat('x', 40) AS label
           FROM generate_series(1, 300000) i)"""
CHECKSUM = "count(*), sum(length(label)), sum(i::bigint * small)"
PERCENTILES = """percentile_disc(ARRAY[0, 0.3, 1]) WITHIN GROUP (ORDER BY label DESC),
                 percentile_disc(0.7) WITHIN GROUP (ORDER BY huge) FILTER (WHERE small < 900),
                 percentile_cont(0.41) WITHIN GROUP (ORDER BY small), mode() WITHIN GROUP (ORDER BY label)"""


def windowed(window):
    calls = ["row_number() OVER w", "dense_rank() OVER w", "count(small) OVER w", "sum(amount) OVER w",
             "sum(huge) OVER (w ROWS 2 PRECEDING)", "length(lag(label) OVER w)", "lead(small, 5000) OVER w",
             "sum(k) OVER (w ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)", "count(*) OVER w"]
    return (f"SELECT {', '.join(f'sum(i::numeric * c{n})' for n in range(len(calls)))}, max(label) FROM "
            f"(SELECT i, label, {', '.join(f'{call} c{n}' for n, call in enumerate(calls))} FROM {ROWS} r "
            f"WINDOW w AS ({window})) s")


QUERIES = {
    "sort": f"SELECT i, label FROM {ROWS} r ORDER BY label DESC, small NULLS FIRST, i OFFSET 299000",
    "sort with ties": f"SELECT count(*), sum(i), max(huge) FROM (SELECT * FROM {ROWS} r ORDER BY small OFFSET 0 "
                      "LIMIT 1000000) s",
    "grouping": f"SELECT count(*), sum(n * total), max(m) FROM (SELECT k, label, count(*) n, sum(amount) total, "
                f"min(label) m FROM {ROWS} r GROUP BY 1, 2) s",
    "ordered aggregate": f"SELECT sum(length(s)), min(s) FROM (SELECT string_agg(label, '') s FROM {ROWS} r "
                         "GROUP BY i % 5000) g",
    "full join": f"SELECT count(*), count(a.label), max(b.label) FROM {ROWS} a FULL JOIN {ROWS} b "
                 "ON a.k = b.k AND a.small < b.small",
    "skewed join": f"SELECT count(*), count(b.label), max(a.label) FROM {ROWS} a LEFT JOIN {ROWS} b "
                   "ON a.i - 299998 = least(b.i, 2) AND b.label <> a.label",
    "not in": f"SELECT label IN (SELECT CASE WHEN i > 9 THEN label || i % 2 END FROM {ROWS} b), count(*) FROM "
              f"(SELECT label || i % 3 AS label FROM {ROWS} r) a GROUP BY 1 ORDER BY 1",
    "anti join": f"SELECT {CHECKSUM} FROM {ROWS} a WHERE NOT EXISTS (SELECT FROM {ROWS} b WHERE b.k = a.k AND "
                 "b.label > a.label)",
    "window": f"SELECT sum(n * i), max(previous) FROM (SELECT i, rank() OVER w n, lag(label) OVER w previous "
              f"FROM {ROWS} r WINDOW w AS (PARTITION BY small ORDER BY k, i)) s",
    "shared rows": f"WITH r AS MATERIALIZED {ROWS} SELECT {CHECKSUM} FROM r UNION ALL SELECT 0, max(huge), 0 FROM r",
    "stable sort": f"SELECT i FROM {ROWS} r WHERE label > '' ORDER BY small, label < '' OFFSET 299000",
    "top rows": f"SELECT {CHECKSUM}, max(huge) FROM (SELECT * FROM {ROWS} r ORDER BY label, i LIMIT 200000) s",
    "one window": windowed("ORDER BY small DESC, k, i"),
    "window in no order": windowed(""),
    "skewed window": windowed("PARTITION BY least(i, 100) ORDER BY k, i"),
    "distinct on": f"SELECT i, label, huge FROM (SELECT DISTINCT ON (label, i % 2) * FROM {ROWS} r "
                   "ORDER BY label DESC, i % 2, k) s OFFSET 199000",
    "distinct calls": f"SELECT count(DISTINCT label || i % 2), sum(DISTINCT huge) FILTER (WHERE small > 9), "
                      f"avg(DISTINCT k), stddev(i) FROM {ROWS} r",
    "one ordered group": f"SELECT md5(string_agg(left(label, 6), '' ORDER BY label DESC, i)), "
                         f"md5(string_agg(DISTINCT left(label, 9), '')) FROM {ROWS} r",
    "large percentiles": f"SELECT i < 9, {PERCENTILES} FROM {ROWS} r GROUP BY 1 ORDER BY 1",
    "one percentile": f"SELECT {PERCENTILES} FROM {ROWS} r",
    "many percentiles": f"SELECT count(*), sum(p) FROM (SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY amount) p "
                        f"FROM {ROWS} r GROUP BY k) s",
    "recursion": f"WITH RECURSIVE r AS (SELECT i, small, label, huge FROM {ROWS} s UNION ALL SELECT i + 300000, small, "
                 f"label || i, huge FROM r WHERE i <= 400000) SELECT {CHECKSUM}, max(huge) FROM r",
    "distinct recursion": f"WITH RECURSIVE r AS (SELECT i, small, label FROM {ROWS} s UNION SELECT i / 2, 1, label "
                          f"FROM r WHERE i > 100000) SELECT {CHECKSUM} FROM r",
    "returning": f"CREATE TEMP TABLE t AS SELECT i FROM {ROWS} r; WITH d AS (DELETE FROM t RETURNING i, i % 7 small, "
                 f"repeat('x', 99) || i label) SELECT {CHECKSUM} FROM d",
    "wide table": "CREATE TEMP TABLE t AS SELECT i, repeat(md5(i::text), 40) s FROM generate_series(1, 40000) i; "
                  "DELETE FROM t WHERE i % 3 > 0; INSERT INTO t VALUES (0, ''); "
                  "SELECT i FROM t ORDER BY s OFFSET 13000",
    "held cursor": f"DECLARE c CURSOR WITH HOLD FOR SELECT * FROM {ROWS} r; COMMIT; MOVE 250000 c; "
                   "MOVE BACKWARD 200000 c; FETCH 2 c; FETCH BACKWARD 5000 c; FETCH LAST c",
    "fetch all": f"DECLARE c CURSOR WITH HOLD FOR SELECT repeat(label, 3) FROM {ROWS} r; FETCH ALL c",
}


def answers(server, sql):
    with server.connect() as db:
        cursor = db.execute(sql)
        found = [cursor.fetchall() if cursor.description else None]
        while cursor.nextset():
            found.append(cursor.fetchall() if cursor.description else None)
        return found


@pytest.mark.parametrize("name", QUERIES)
def test_spilled_answer_is_the_same(start_server, shared_server, name):
    tight = start_server("--memory-limit", "24MB", "--threads", "2")
    assert answers(tight, QUERIES[name]) == answers(shared_server, QUERIES[name])


def test_an_index_larger_than_memory(start_server):
    with start_server("--memory-limit", "24MB", "--threads", "2").connect() as db:
        db.execute("CREATE TEMP TABLE t (id bigint PRIMARY KEY, n int)")
        db.execute("INSERT INTO t SELECT n * 7919::bigint % 1500007, n FROM generate_series(1, 1500000) n")
        db.execute("UPDATE t SET n = -n WHERE n > 5")
        assert db.execute("SELECT n FROM t WHERE id IN (7919, 79190) ORDER BY n").fetchall() == [(-10,), (1,)]
        with pytest.raises(psycopg.errors.UniqueViolation):
            db.execute("INSERT INTO t VALUES (79190, 0)")
        with pytest.raises(psycopg.errors.UniqueViolation):
            db.execute("CREATE UNIQUE INDEX ON t ((abs(n) % 1499990))")


def test_tables_made_from_cached_files_do_not_fill_memory(start_server):
    with start_server("--memory-limit", "48MB", "--threads", "2").connect() as db:
        db.execute("COPY (SELECT n, md5(n::text) FROM generate_series(1, 250000) n) TO 'rows.csv' (FORMAT csv, HEADER)")
        for number in range(6):
            db.execute(f"CLEAR CACHE; CREATE TEMP TABLE t{number} AS SELECT * FROM 'rows.csv'")
        assert db.execute("SELECT count(*) FROM t0 JOIN t5 USING (md5)").fetchall() == [(250000,)]


def test_what_cannot_fit_fails_alone(start_server):
    with start_server("--memory-limit", "24MB").connect() as db:
        with pytest.raises(psycopg.errors.OutOfMemory):
            db.execute("SELECT length(string_agg(repeat('x', 1000), '')) FROM generate_series(1, 100000)")
        assert db.execute("SELECT count(*) FROM generate_series(1, 100000)").fetchall() == [(100000,)]

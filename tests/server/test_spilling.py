"""Queries whose state does not fit the memory limit give the answers that they give when it does."""

import psycopg
import pytest

ROWS = """(SELECT i, i::bigint * 7919 % 200003 * 1000003 AS k, nullif(i % 1000, 7) AS small, i * 0.01 AS amount,
                  10::numeric ^ 40 + i AS huge, 'row ' || i * 31 % 99991 || repeat('x', 40) AS label
           FROM generate_series(1, 300000) i)"""
CHECKSUM = "count(*), sum(length(label)), sum(i::bigint * small)"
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
}


@pytest.mark.parametrize("name", QUERIES)
def test_spilled_answer_is_the_same(start_server, shared_server, name):
    with start_server("--memory-limit", "24MB", "--threads", "2").connect() as tight, shared_server.connect() as roomy:
        assert tight.execute(QUERIES[name]).fetchall() == roomy.execute(QUERIES[name]).fetchall()


def test_what_cannot_fit_fails_alone(start_server):
    with start_server("--memory-limit", "24MB").connect() as db:
        with pytest.raises(psycopg.errors.OutOfMemory):
            db.execute("SELECT length(string_agg(repeat('x', 1000), '')) FROM generate_series(1, 100000)")
        assert db.execute("SELECT count(*) FROM generate_series(1, 100000)").fetchall() == [(100000,)]

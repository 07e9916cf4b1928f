"""The cache substitutes what it holds, and never gives a stale answer."""

import concurrent.futures

import psycopg
import pytest


def rows(db, sql, **options):
    return db.execute(sql, **options).fetchall()


def is_cached(db, sql):
    return any("InMemoryRelation" in line for line, in rows(db, f"EXPLAIN {sql}"))


@pytest.fixture
def sales(server, db):
    file = server.files / "sales.csv"
    file.write_text("shop,n\na,1\nb,2\na,3\n")
    db.execute("CREATE TEMP TABLE sales USING csv OPTIONS (path 'sales.csv')")
    return file


def test_a_decoded_file_is_kept_until_the_cache_is_cleared(db, sales):
    assert rows(db, "SELECT sum(n) FROM sales") == [(6,)]
    assert is_cached(db, "SELECT n FROM sales")
    db.execute("CLEAR CACHE")
    assert not is_cached(db, "SELECT n FROM sales")
    assert rows(db, "SELECT sum(n) FROM sales") == [(6,)]


def test_without_auto_cache_only_cache_table_counts(db, sales):
    db.execute("SET auto_cache = off")
    assert not is_cached(db, "SELECT n FROM sales")
    db.execute("CACHE TABLE sales")
    assert is_cached(db, "SELECT 1 WHERE EXISTS (SELECT FROM sales WHERE n > 1)")
    sales.write_text("shop,n\nc,7\n")
    assert rows(db, "SELECT * FROM sales") == [("c", 7)]
    assert is_cached(db, "SELECT n FROM sales")
    db.execute("UNCACHE TABLE sales")
    assert not is_cached(db, "SELECT n FROM sales")


@pytest.mark.parametrize("lazy", ["", "LAZY"])
def test_a_cached_query_stands_for_any_equivalent_sub_plan(db, sales, lazy):
    db.execute("SET auto_cache = off")
    db.execute(f"CACHE {lazy} TABLE totals AS SELECT shop, sum(n) AS total FROM sales GROUP BY shop")
    query = "SELECT max(t) FROM (SELECT s.shop, sum(s.n) AS t FROM sales s GROUP BY s.shop) x"
    assert is_cached(db, query)
    assert not is_cached(db, query.replace("sum", "min"))
    assert rows(db, query) == [(4,)]
    sales.write_text("shop,n\na,1\nb,9\na,3\n")
    assert rows(db, query) == [(9,)]
    assert rows(db, "SELECT * FROM totals ORDER BY shop") == [("a", 4), ("b", 9)]


def test_a_cached_query_follows_writes_and_snapshots(server, db):
    db.execute("CREATE TABLE t AS SELECT 1 AS n; CREATE VIEW total AS SELECT sum(n) FROM t; CACHE TABLE total")
    assert is_cached(db, "TABLE total")
    with server.connect(autocommit=False) as other:
        other.execute("INSERT INTO t VALUES (2)")
        assert rows(other, "TABLE total") == [(3,)]
        assert rows(db, "TABLE total") == [(1,)]
        other.execute("INSERT INTO t VALUES (4)")
        assert rows(other, "TABLE total") == [(7,)]
    assert rows(db, "TABLE total") == [(7,)]


def test_what_depends_on_chance_is_not_cached(db):
    db.execute("CACHE TABLE dice AS SELECT random() AS r")
    assert rows(db, "TABLE dice") != rows(db, "TABLE dice")


def test_a_prepared_statement_sees_the_file_as_it_is_now(db, sales):
    query = "SELECT count(*) FROM sales WHERE n > 2"
    assert rows(db, query, prepare=True) == [(1,)]
    sales.write_text("n,shop\n2.5,a\n3,b\n1,c\n")
    assert rows(db, query, prepare=True) == [(2,)]
    sales.unlink()
    with pytest.raises(psycopg.errors.UndefinedFile):
        rows(db, query, prepare=True)


def test_columns_are_typed_as_statements_come_to_need_them(server, db):
    (server.files / "t.csv").write_text("a,b,Größe " + "x" * 70 + "\n1,2.5,3\n")
    assert rows(db, "SELECT a + 1 FROM 't.csv'") == [(2,)]
    assert rows(db, "SELECT pg_typeof(b)::text, a FROM 't.csv'") == [("numeric", 1)]
    assert rows(db, f"""SELECT "Größe {"x" * 70}" + 1 FROM 't.csv'""") == [(4,)]


def test_files_larger_than_the_budget_are_streamed(start_server):
    server = start_server("--memory-limit", "64MB")
    with server.connect() as db:
        for name in "abc":
            db.execute(f"COPY (SELECT i, repeat(md5(i::text), 4) AS t FROM generate_series(1, 300000) i)"
                       f" TO '{name}.csv' (FORMAT csv, HEADER)")
        for name in "abcab*":
            count = 900000 if name == "*" else 300000
            assert rows(db, f"SELECT count(t), max(i), min(length(t)) FROM '{name}.csv'") == [(count, 300000, 128)]


def test_a_file_that_is_being_rewritten_gives_one_version_or_an_error(server):
    file = server.files / "t.csv"

    def read():
        with server.connect() as db:
            for _ in range(30):
                try:
                    assert rows(db, "SELECT count(DISTINCT _c1) FROM 't.csv'") == [(1,)]
                except psycopg.errors.ObjectNotInPrerequisiteState:
                    pass

    file.write_text("x,0\n" * 200000)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        readers = [pool.submit(read) for _ in range(3)]
        for version in range(1, 10):
            draft = file.with_suffix(".new")
            draft.write_text(f"x,{version}\n" * 200000)
            draft.replace(file)
            concurrent.futures.wait(readers, timeout=0.03)
        for reader in readers:
            reader.result()

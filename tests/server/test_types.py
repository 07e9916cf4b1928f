"""Types in stored tables, and those of PostgreSQL that are absent."""

import psycopg
import pytest

VALUES = {
    "inet": "10.1.2.3/8", "cidr": "fd00::/8", "macaddr": "0a:1b:2c:3d:4e:5f", "macaddr8": "0a:1b:2c:3d:4e:5f:60:71",
    "money": "-$1,234.50", "point": "(1.5,-2)", "numrange": "(1.50,1" + "0" * 40 + "]", "int4range": "empty",
    "datemultirange": "{(,2024-01-01),[2025-01-01,)}", "inet[]": "{::1,NULL}", "wordrange": "[a,b]",
    "wordmultirange": "{[a,b],(c,)}",
}


@pytest.mark.parametrize("rows", [1, 30000], ids=["in the journal", "in a file"])
def test_values_outlast_a_restart(start_server, rows):
    server = start_server()
    columns = ", ".join(f"'{text}'::{name} AS c{i}" for i, (name, text) in enumerate(VALUES.items()))
    server.psql("CREATE TYPE wordrange AS RANGE (subtype = text)",
                f"CREATE TABLE kept AS SELECT {columns} FROM generate_series(1, {rows})",
                "INSERT INTO kept DEFAULT VALUES")
    server.restart()
    texts = ", ".join(f"format('%s', c{i})" for i in range(len(VALUES)))
    assert server.psql(f"SELECT DISTINCT {texts} FROM kept ORDER BY 1").splitlines() == [
        "|" * (len(VALUES) - 1), "|".join(VALUES.values())]


def test_domains_outlast_a_restart(start_server):
    server = start_server()
    server.psql("CREATE DOMAIN grade AS numeric(3, 1) DEFAULT 5 CHECK (VALUE <= 10)",
                "CREATE DOMAIN pass AS grade NOT NULL CHECK (VALUE >= 5)",
                "CREATE TYPE mark AS (value pass)",
                "CREATE FUNCTION best(pass) RETURNS grade RETURN $1 + 1",
                "CREATE TABLE exam (a pass, b grade[], c mark)",
                "INSERT INTO exam (b, c) VALUES ('{1.25}', ROW(6))")
    server.restart()
    row = server.psql("SELECT *, pg_typeof(a), pg_typeof(b), best(a) FROM exam")
    assert row == "5.0|{1.3}|(6.0)|pass|grade[]|6.0\n"
    with server.connect() as connection:
        for sql in "UPDATE exam SET a = 11", "UPDATE exam SET c = '(4)'", "SELECT best(4)", "SELECT best(10)":
            with pytest.raises(psycopg.errors.CheckViolation):
                connection.execute(sql)


def test_copy_checks_domains(db):
    db.execute("CREATE DOMAIN pg_temp.even AS int CHECK (VALUE % 2 = 0); CREATE TEMP TABLE t (a pg_temp.even)")
    with pytest.raises(psycopg.errors.CheckViolation), db.cursor().copy("COPY t FROM STDIN") as copy:
        copy.write("2\n" * 10000 + "3\n")


@pytest.mark.parametrize("sql, sqlstate", [
    ("SELECT 'a'::tsvector", "0A000"),
    ("CREATE TEMP TABLE t (a pg_catalog.polygon[])", "0A000"),
    ("SELECT to_tsvector('english', 'a')", "0A000"),
    ("SELECT xml('<a/>')", "0A000"),
    ("SELECT lo_create(0)", "0A000"),
    ("SELECT 'a' @@ 'a'", "0A000"),
    ("SELECT 'a'::tsvektor", "42704"),
    ("SELECT public.to_tsvector('a')", "42883"),
    ("SELECT has_table_privilege(1.5)", "42883"),
])
def test_what_is_absent_is_refused_and_what_is_mistyped_is_unknown(server, sql, sqlstate):
    with server.connect() as connection, pytest.raises(psycopg.Error) as raised:
        connection.execute(sql)
    assert raised.value.sqlstate == sqlstate

"""The rows that the system catalogs keep from one query to the next."""

import pytest

KEPT = ["pg_namespace", "pg_class", "pg_attribute", "pg_attrdef", "pg_sequence", "pg_rewrite", "pg_type", "pg_enum",
        "pg_index", "pg_constraint", "pg_depend", "pg_description"]
CHANGES = [
    "ALTER TABLE child ADD FOREIGN KEY (parent) REFERENCES parent",
    "CREATE INDEX late ON parent (name)",
    "ALTER TABLE parent ALTER name TYPE text; ALTER TABLE parent RENAME name TO title",
    "ALTER INDEX early RENAME TO earlier; ALTER TABLE parent RENAME CONSTRAINT positive TO above_zero",
    "ALTER TABLE parent SET SCHEMA elsewhere; ALTER TYPE mood ADD VALUE 'glad'",
    "INSERT INTO elsewhere.parent VALUES (1, 'one')",
    "ALTER DOMAIN lowest SET DEFAULT 1",
    "DROP TABLE child; DROP INDEX elsewhere.late",
    "ALTER TABLE elsewhere.parent DROP CONSTRAINT above_zero; COMMENT ON TABLE elsewhere.parent IS 'moved'",
]


def spread(db, *statements):
    """Runs them with enough other objects between them to put each on a page of its own."""
    for number, statement in enumerate(statements):
        db.execute(statement)
        db.execute(";".join(f"CREATE SCHEMA padding_{number}_{i}" for i in range(1000)))


def contents(server):
    with server.connect() as db:
        return {name: db.execute(f"SELECT r::text FROM {name} r ORDER BY 1").fetchall() for name in KEPT}


def test_kept_rows_are_those_that_a_new_server_makes(server):
    with server.connect() as db:
        spread(db, "CREATE SCHEMA elsewhere; CREATE TYPE mood AS ENUM ('calm');"
                   "CREATE TABLE parent (id serial PRIMARY KEY, name varchar(9), feeling mood)",
               "CREATE INDEX early ON parent (name); ALTER TABLE parent ADD CONSTRAINT positive CHECK (id > 0)",
               "CREATE TABLE child (parent int); CREATE DOMAIN lowest int; CREATE DOMAIN middle lowest",
               "CREATE DOMAIN highest middle")
    before = contents(server)
    for change in CHANGES:
        server.psql(change)
        kept = contents(server)
        server.restart()
        assert kept == contents(server) != before, change
        before = kept


def test_a_transaction_sees_its_own_changes_and_no_other_does(server, db):
    listed = "SELECT string_agg(relname, ',' ORDER BY relname) FROM pg_class WHERE relnamespace = 2200"
    db.execute("CREATE TABLE a ()")
    with server.connect(autocommit=False) as other:
        other.execute("CREATE TABLE b ()")
        assert [session.execute(listed).fetchone() for session in (db, other, db)] == [("a",), ("a,b",), ("a",)]
        other.rollback()
        assert other.execute(listed).fetchone() == ("a",)


@pytest.mark.parametrize("query", [
    "SELECT attname FROM pg_type t JOIN pg_attribute ON atttypid = t.oid WHERE attrelid = 'wide'::regclass "
    "AND attnum > 0",
    "SELECT attname FROM pg_class c, pg_type t, pg_attribute a LEFT JOIN pg_attrdef d ON (adrelid, adnum) = "
    "(attrelid, attnum) WHERE t.oid = atttypid AND c.oid = attrelid AND relname = 'wide' AND attnum > 0",
    "SELECT column_name FROM pg_type JOIN information_schema.columns ON udt_name = typname WHERE table_name = 'wide'",
])
def test_joins_keep_the_order_of_columns(db, query):
    db.execute(";".join(f"CREATE TABLE t{i} (n int DEFAULT 0)" for i in range(500)))
    db.execute("CREATE TABLE wide (a uuid, b text DEFAULT '', c bool, d int8 DEFAULT 1, e text)")
    assert [name for name, in db.execute(query)] == list("abcde")


def test_tables_that_are_named_are_listed_once_each_with_their_files_as_they_are_now(server, db):
    for name in "ab":
        (server.files / f"{name}.csv").write_text("old\n1\n")
        db.execute(f"CREATE TABLE {name} USING csv OPTIONS (path '{name}.csv')")
        (server.files / f"{name}.csv").write_text("new\n1\n")
    query = "SELECT table_name, column_name FROM information_schema.columns WHERE table_name IN ('b', NULL, 'a', 'b')"
    assert db.execute(query).fetchall() == [("a", "new"), ("b", "new")]

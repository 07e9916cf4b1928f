"""pg_dump in both directions. It reads no server newer than itself, so it must be PostgreSQL 18's."""

import subprocess

import psycopg
import pytest

from differential.postgres import programs, running_postgres

CONTENTS = """SELECT (SELECT string_agg(c::text, ';') FROM (SELECT id, email, "Full Name", feeling FROM customers) c),
                     (SELECT sum(spent)::text FROM spending)"""
EXPECTED = ('(1,a@example.org,"Tab\tName",calm)', "26.400")
TILL = '(1,{front},10.0.0.7/24,"[""2024-01-01 09:00:00"",)","$1,250.50","(1,2)","{[09:00:00,12:00:00)}")'


@pytest.fixture
def postgres():
    version = subprocess.check_output([programs() / "pg_dump", "--version"], text=True).split()[2]
    if int(version.split(".")[0]) < 18:
        pytest.skip("set POSTGRES_BIN to PostgreSQL 18's programs")
    with running_postgres() as address:
        yield address


def restore(server, dump, *options):
    server.client(programs() / "psql", "-Xq", "-v", "ON_ERROR_STOP=1", *options, stdin=dump)


def check_contents(connection):
    assert connection.execute(CONTENTS).fetchone() == EXPECTED
    added = connection.execute("INSERT INTO orders (customer) VALUES (1) RETURNING id, ticket, quantity")
    assert added.fetchone() == (3, 110, -1)
    with pytest.raises(psycopg.errors.ForeignKeyViolation):
        connection.execute("INSERT INTO orders (customer) VALUES (7)")
    assert connection.execute("SELECT t::text FROM archive.tills t").fetchone() == (TILL,)
    with pytest.raises(psycopg.errors.CheckViolation):
        connection.execute("UPDATE archive.tills SET level = -1")


def test_a_dump_restores_into_postgresql_with_the_rows_of_file_tables(shop, postgres):
    restore(shop, shop.client(programs() / "pg_dump", "--no-owner"), postgres)
    with psycopg.connect(postgres, autocommit=True) as connection:
        check_contents(connection)
        assert connection.execute("TABLE cities").fetchall() == [("Oslo", 717710), ("Bergen", 291940)]


def test_a_dump_of_postgresql_restores_here(server, shop_script, postgres):
    restore(server, shop_script, postgres)
    restore(server, server.client(programs() / "pg_dump", "--no-owner", postgres))
    with server.connect() as connection:
        check_contents(connection)

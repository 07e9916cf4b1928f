"""psql's describing commands."""

import pytest


@pytest.mark.parametrize(("command", "expected"), [
    (r"\dt", "public|cities|table|catalpa\npublic|customers|table|catalpa\npublic|orders|table|catalpa\n"),
    (r"\dv", "public|spending|view|catalpa\n"),
    (r"\di orders*", "public|orders_by_price|index|catalpa|orders\npublic|orders_pkey|index|catalpa|orders\n"),
    (r"\dn", "archive|catalpa\npublic|catalpa\n"),
    (r"\df", "public|with_tax|numeric|price numeric, rate numeric DEFAULT 0.2|func\n"),
    (r"\dT", "public|mood|\n"),
    (r"\d cities", "city|text|||\npeople|bigint|||\n"),
    (r"\d archive.pair", "low|integer|||\nhigh|text|||\n"),
    (r"\dp customers", "public|customers|table|catalpa=arwdDxtm/catalpa\n=r/catalpa||\n"),
])
def test_listing(shop, command, expected):
    assert shop.psql(command) == expected


def test_a_table_with_its_defaults_indexes_and_constraints(shop):
    shown = shop.client("psql", "-X", "-c", r"\d+ orders")
    for line in [
        "nextval('tickets'::regclass)",
        "generated always as identity",
        "generated always as (price * quantity::numeric) stored",
        '"orders_by_price" btree (customer, price DESC NULLS LAST) INCLUDE (ticket) WHERE quantity > 0',
        '"orders_price_check" CHECK (price >= 0::numeric AND price < 1000000::numeric)',
        '"orders_customer_fkey" FOREIGN KEY (customer) REFERENCES customers(id) ON DELETE CASCADE',
    ]:
        assert line in shown


def test_roles_databases_and_results(shop):
    assert shop.psql(r"\du").startswith("catalpa|Superuser, Create role, Create DB")
    assert shop.psql(r"\l").startswith("postgres|catalpa|UTF8|")
    described = shop.client("psql", "-XAt", stdin="SELECT price, 'x'::varchar(3) AS c FROM orders \\gdesc\n")
    assert described == "price|numeric(9,2)\nc|character varying(3)\n"


def test_a_view_shows_the_present_names_of_what_it_reads(server):
    server.psql("CREATE TABLE t (a int); CREATE VIEW v AS SELECT * FROM t",
                "ALTER TABLE t RENAME TO u; ALTER TABLE u RENAME a TO b; ALTER TABLE u ADD c int")
    assert server.psql(r"\sv v") == "CREATE OR REPLACE VIEW public.v AS\n SELECT b AS a\n   FROM u\n"


def test_a_view_with_no_standard_spelling_shows_its_own_text_with_the_present_names(server):
    server.psql("CREATE TABLE t (a int); CREATE VIEW v AS SELECT a FROM t GROUP BY ROLLUP (a)",
                "ALTER TABLE t RENAME TO u; ALTER TABLE u RENAME a TO b")
    assert server.psql(r"\sv v").endswith("AS\n SELECT a FROM (SELECT b AS a FROM u) t GROUP BY ROLLUP (a)\n")


def test_a_missing_file_does_not_break_the_listing(server):
    (server.files / "gone.csv").write_text("a,b\n1,x\n")
    server.psql("CREATE TABLE gone USING csv OPTIONS (path 'gone.csv')")
    (server.files / "gone.csv").unlink()
    assert server.psql(r"\dt+").startswith("public|gone|table|")
    assert server.psql("SELECT column_name FROM information_schema.columns WHERE table_name = 'gone'") == "a\nb\n"

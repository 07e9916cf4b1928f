"""A PostgreSQL server that reaches Catalpa through postgres_fdw."""

import psycopg

from differential.postgres import running_postgres
from harness.server import PASSWORD, USER


def test_an_imported_schema_is_read_and_written(shop):
    shop.psql("CREATE TABLE visits (city varchar(20) NOT NULL, days integer DEFAULT 1)")
    with running_postgres() as address, psycopg.connect(address, autocommit=True) as postgres:
        postgres.execute(f"""
            CREATE EXTENSION postgres_fdw;
            CREATE SERVER shop FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', port '{shop.port}');
            CREATE USER MAPPING FOR CURRENT_USER SERVER shop OPTIONS (user '{USER}', password '{PASSWORD}');
            IMPORT FOREIGN SCHEMA public LIMIT TO (cities, visits) FROM SERVER shop INTO public
                OPTIONS (import_default 'true');
            INSERT INTO visits (city) VALUES ('Oslo'), ('Bergen'), ('Rome');
            UPDATE visits SET days = days + 2 WHERE city LIKE 'O%';
            DELETE FROM visits WHERE city = 'Rome' AND random() < 2""")
        imported = "SELECT character_maximum_length, is_nullable FROM information_schema.columns WHERE table_name = %s"
        assert postgres.execute(imported + " ORDER BY ordinal_position", ["visits"]).fetchall() == [
            (20, "NO"), (None, "YES")]
        assert postgres.execute("SELECT sum(days * people) FROM cities JOIN visits USING (city)").fetchone() == (
            3 * 717710 + 291940,)
    assert shop.psql("SELECT * FROM visits ORDER BY city") == "Bergen|1\nOslo|3\n"

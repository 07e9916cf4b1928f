"""pgJDBC's DatabaseMetaData, on which DBeaver, DataGrip and Metabase rely."""

from pathlib import Path

from harness.server import PASSWORD, USER

EXPECTED = """\
schemas: archive information_schema pg_catalog public
tables: cities customers orders spending
columns: id/int8/19 ticket/serial/10 price/numeric/9 quantity/int2/5
key: id/orders_pkey
references: customer/customers
indexes: id/A customer/A price/D ticket/A
arguments: returnValue price rate
types: true
keywords: true
"""


def test_metadata(shop):
    url = f"jdbc:postgresql://127.0.0.1:{shop.port}/postgres"
    program = Path(__file__).with_name("Metadata.java")
    assert shop.client("java", "-cp", "/usr/share/java/postgresql.jar", program, url, USER, PASSWORD) == EXPECTED

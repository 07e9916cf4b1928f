"""SQLAlchemy, pandas, pgcli and psqlODBC."""

import pandas
import pyodbc
import pytest
import sqlalchemy
from pgcli.pgexecute import PGExecute

from harness.server import PASSWORD, USER


@pytest.fixture(scope="module")
def engine(shop):
    engine = sqlalchemy.create_engine(shop.url)
    yield engine
    engine.dispose()


def test_sqlalchemy_reflects_tables_keys_and_types(engine):
    metadata = sqlalchemy.MetaData()
    metadata.reflect(engine, only=["cities", "orders"])
    assert [str(column.type) for column in metadata.tables["cities"].columns] == ["TEXT", "BIGINT"]
    customers = metadata.tables["customers"]
    assert (customers.comment, customers.c.email.type.length) == ("Who buys", 80)
    assert customers.c.feeling.type.enums == ["calm", "it's busy"]
    assert metadata.tables["orders"].c.id.identity.always

    inspector = sqlalchemy.inspect(engine)
    assert inspector.get_pk_constraint("orders")["constrained_columns"] == ["id"]
    [key] = inspector.get_foreign_keys("orders")
    assert (key["referred_table"], key["options"]) == ("customers", {"ondelete": "CASCADE"})
    [index] = inspector.get_indexes("orders")
    assert (index["column_names"], index["include_columns"]) == (["customer", "price"], ["ticket"])


def test_pandas_writes_a_frame_and_reads_it_back(engine):
    frame = pandas.DataFrame({"n": [1, 2], "x": [0.5, None], "at": pandas.to_datetime(["2024-03-05", "2025-01-01"])})
    for _ in range(2):
        frame.to_sql("frame", engine, schema="archive", index=False, if_exists="replace")
    pandas.testing.assert_frame_equal(pandas.read_sql_table("frame", engine, schema="archive"), frame)


def test_pgcli_finds_what_it_completes(shop):
    session = PGExecute("postgres", USER, PASSWORD, "127.0.0.1", shop.port)
    assert ("public", "cities") in list(session.tables())
    assert ("public", "orders", "price", "numeric", True, "0") in list(session.table_columns())
    assert [(key.childtable, key.parenttable) for key in session.foreignkeys()] == [("orders", "customers")]
    [function] = [function for function in session.functions() if function.func_name == "with_tax"]
    assert function.arg_names == ("price", "rate")
    session.conn.close()


def test_odbc_lists_tables_columns_and_keys(shop):
    connection = pyodbc.connect(driver="PostgreSQL Unicode", server="127.0.0.1", port=shop.port, database="postgres",
                                uid=USER, pwd=PASSWORD)
    cursor = connection.cursor()
    tables = cursor.tables(schema="public", tableType="TABLE")
    assert {row.table_name for row in tables} >= {"cities", "customers", "orders"}
    [price] = cursor.columns("orders", column="price")
    assert (price.type_name, price.column_size, price.decimal_digits) == ("numeric", 9, 2)
    assert [row.column_name for row in cursor.primaryKeys("orders")] == ["id"]
    assert [(row.pktable_name, row.fkcolumn_name) for row in cursor.foreignKeys(foreignTable="orders")] == [
        ("customers", "customer")]
    assert "orders_by_price" in [row.index_name for row in cursor.statistics("orders")]
    assert cursor.execute("SELECT people FROM cities WHERE city = ?", "Oslo").fetchval() == 717710
    connection.close()

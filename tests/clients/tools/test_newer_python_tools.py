"""SQLAlchemy 2 and ADBC, which Debian lacks. They run in the Python of $NEWER_PYTHON_BIN."""

import json
import os
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif("NEWER_PYTHON_BIN" not in os.environ, reason="set NEWER_PYTHON_BIN")


def result_of(server, program):
    python = Path(os.environ["NEWER_PYTHON_BIN"], "python")
    return json.loads(server.client(python, "-I", stdin=f"import json\n{program}\nprint(json.dumps(result))"))


def test_sqlalchemy_2_reflects_a_schema_at_once(shop):
    assert result_of(shop, """
import sqlalchemy
inspector = sqlalchemy.inspect(sqlalchemy.create_engine("postgresql+psycopg2://"))
columns = inspector.get_multi_columns()
result = {
    "cities": [str(column["type"]) for column in columns[None, "cities"]],
    "identity": columns[None, "orders"][0]["identity"]["always"],
    "computed": columns[None, "orders"][-1]["computed"]["sqltext"],
    "expressions": [index.get("expressions") for index in inspector.get_indexes("customers")],
    "checks": [check["sqltext"] for check in inspector.get_check_constraints("orders")][0],
    "labels": [enum["labels"] for enum in inspector.get_enums()],
}""") == {
        "cities": ["TEXT", "BIGINT"],
        "identity": True,
        "computed": "(price * (quantity)::numeric)",
        "expressions": [["lower(email::text)", "(id + 1)"], None],
        "checks": "price >= 0::numeric AND price < 1000000::numeric",
        "labels": [["calm", "it's busy"]],
    }


def test_adbc_reads_and_writes_arrow_tables(shop):
    assert result_of(shop, """
import adbc_driver_postgresql.dbapi, pyarrow
with adbc_driver_postgresql.dbapi.connect("postgresql://") as connection, connection.cursor() as cursor:
    cursor.adbc_ingest("arrows", pyarrow.table({"n": [1, 2], "word": ["x", None]}))
    cursor.execute("SELECT n, word, people FROM arrows, cities WHERE city = 'Oslo' ORDER BY n")
    result = [cursor.fetch_arrow_table().to_pydict(), list(map(str, connection.adbc_get_table_schema("cities").types))]
""") == [{"n": [1, 2], "word": ["x", None], "people": [717710, 717710]}, ["string", "int64"]]

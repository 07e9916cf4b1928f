"""Runs generated queries over Parquet files, on Spark and here. An even seed keeps some tables local."""

import contextlib
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import psycopg

from harness.server import Server

from .comparison import ask, create_table, difference
from .queries import random_query
from .tables import random_tables

HEAVY_OPERATOR = re.compile(rb"^[ :+-]*(\w*Join|\w*Aggregate|Window|Apply)\b")


class PushdownComparison:
    def __init__(self, connection: psycopg.Connection[object], seed: int, large: bool) -> None:
        self.connection, self.seed, self.tables = connection, seed, random_tables(seed, large)
        self.tally: Counter[str] = Counter()
        for number, table in enumerate(self.tables):
            create_table(connection, table)
            if seed % 2 == 0 and number % 3 == 2:
                continue
            connection.execute(f"COPY {table.name} TO '{table.name}.parquet' (FORMAT parquet); DROP TABLE {table.name};"
                               f"CREATE TABLE {table.name} USING parquet OPTIONS (path '{table.name}.parquet')")
        connection.add_notice_handler(lambda notice: self.tally.update([notice.message_primary or ""]))

    def note_plan(self, sql: str) -> None:
        lines = [row[0] or b"" for row in ask(self.connection, f"EXPLAIN {sql}").rows]
        if not any(b"SparkScan" in line for line in lines):
            self.tally["not sent"] += 1
        else:
            self.tally["partly sent" if any(map(HEAVY_OPERATOR.match, lines)) else "sent with all its heavy work"] += 1

    def check(self, number: int) -> Iterator[str]:
        """A report if the two disagree."""
        query = random_query(self.seed, number, self.tables)
        self.connection.execute("SET spark_pushdown = off")
        expected = ask(self.connection, query.sql)
        self.tally[f"skipped after {expected.sqlstate}" if expected.sqlstate else "compared"] += 1
        if expected.sqlstate:
            return
        self.connection.execute("SET spark_pushdown = always")
        self.note_plan(query.sql)
        if found := difference(query, expected, ask(self.connection, query.sql)):
            self.tally["differences"] += 1
            yield f"seed {self.seed}, query {number}: {found}\n{query.sql}"


@contextlib.contextmanager
def pushdown_comparison(url: str, seed: int, large: bool) -> Iterator[PushdownComparison]:
    with contextlib.ExitStack() as stack:
        server = Server(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="catalpa-"))), ["--spark", url])
        stack.callback(server.stop)
        yield PushdownComparison(stack.enter_context(psycopg.connect(server.url, autocommit=True)), seed, large)

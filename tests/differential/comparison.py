"""Runs generated queries on PostgreSQL and on each configuration of Catalpa."""

import contextlib
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psycopg
from psycopg import pq

from harness.server import Server

from .postgres import running_postgres
from .queries import Query, random_query
from .tables import Table, random_tables

CANCELLED = "57014"

Row = tuple[bytes | None, ...]


@dataclass(frozen=True)
class Configuration:
    name: str
    threads: int
    environment: tuple[str, ...] = ()
    optimizer: bool = True
    timeout: str = "60s"


CONFIGURATIONS = [
    Configuration("many threads", 4),
    Configuration("one thread, no kernels", 1, ("CATALPA_KERNELS=off",)),
    Configuration("no optimizer", 2, optimizer=False, timeout="250ms"),
]


@dataclass(frozen=True)
class Answer:
    """Values are compared as the text that the server sends."""

    types: list[int]
    rows: list[Row]
    sqlstate: str = ""
    message: str = ""


def ask(connection: psycopg.Connection[object], sql: str) -> Answer:
    result = connection.pgconn.exec_(sql.encode())
    if result.status == pq.ExecStatus.FATAL_ERROR:
        sqlstate = result.error_field(pq.DiagnosticField.SQLSTATE) or b"lost"
        return Answer([], [], sqlstate.decode(), result.error_message.decode())
    columns = range(result.nfields)
    rows = [tuple(result.get_value(row, column) for column in columns) for row in range(result.ntuples)]
    return Answer([result.ftype(column) for column in columns], rows)


def difference(query: Query, expected: Answer, answer: Answer) -> str | None:
    if answer.sqlstate:
        return f"{answer.sqlstate} {answer.message}"
    if answer.types != expected.types:
        return f"types {answer.types}, not {expected.types}"
    wanted, found = Counter(expected.rows), Counter(answer.rows)
    if wanted != found:
        return f"missing {(wanted - found).most_common(3)}, extra {(found - wanted).most_common(3)}"
    return "the order differs" if query.ordered and answer.rows != expected.rows else None


def create_table(connection: psycopg.Connection[object], table: Table) -> None:
    connection.execute(table.definition())
    with connection.cursor().copy(f"COPY {table.name} FROM STDIN") as copy:
        copy.write(table.copy_text())


class Comparison:
    """The servers, each with the tables of one seed."""

    def __init__(self, stack: contextlib.ExitStack, seed: int, large: bool) -> None:
        self.seed, self.tables = seed, random_tables(seed, large)
        self.tally: Counter[str] = Counter()
        self.reference = self.load(stack.enter_context(running_postgres()), "ANALYZE", "1s")
        self.connections = {}
        for configuration in CONFIGURATIONS:
            home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="catalpa-")))
            launcher = ["env", *configuration.environment]
            server = Server(home, ["--threads", str(configuration.threads)], launcher=launcher)
            stack.callback(server.stop)
            setting = f"SET optimizer = {configuration.optimizer}"
            self.connections[configuration] = self.load(server.url, setting, configuration.timeout)
        for connection in (self.reference, *self.connections.values()):
            stack.callback(connection.close)

    def load(self, address: str, last: str, timeout: str) -> psycopg.Connection[object]:
        connection: psycopg.Connection[object] = psycopg.connect(address, autocommit=True)
        for table in self.tables:
            create_table(connection, table)
        connection.execute(f"{last}; SET statement_timeout = '{timeout}'")
        return connection

    def check(self, number: int) -> Iterator[str]:
        """A report for each configuration that disagrees with PostgreSQL."""
        query = random_query(self.seed, number, self.tables)
        expected = ask(self.reference, query.sql)
        self.tally[f"skipped after PostgreSQL's {expected.sqlstate}" if expected.sqlstate else "compared"] += 1
        if expected.sqlstate:
            return
        for configuration, connection in self.connections.items():
            answer = ask(connection, query.sql)
            if answer.sqlstate == CANCELLED and not configuration.optimizer:
                self.tally["too slow without the optimizer"] += 1
            elif found := difference(query, expected, answer):
                self.tally["differences"] += 1
                yield f"seed {self.seed}, query {number}, {configuration.name}: {found}\n{query.sql}"


@contextlib.contextmanager
def comparison(seed: int, large: bool) -> Iterator[Comparison]:
    with contextlib.ExitStack() as stack:
        yield Comparison(stack, seed, large)

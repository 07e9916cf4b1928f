"""Random tables, with NULLs and boundary values, in sizes that cross batches and segments."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from random import Random


class Kind(Enum):
    """A family of types whose values can stand in for each other. The value is the SQL type of its NULL."""

    INT = "int"  # small enough for arithmetic not to overflow
    WIDE = "bigint"  # up to the limits of bigint: compared and grouped, but not computed with
    NUMERIC = "numeric"
    FLOAT = "float8"  # multiples of 1/4, so that sums are exact in any order
    TEXT = "text"
    DATE = "date"
    BOOL = "bool"


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    declaration: str
    values: list[str | None]


@dataclass(frozen=True)
class Table:
    """Its first column, `id`, is unique."""

    name: str
    rows: int
    columns: list[Column]

    def definition(self) -> str:
        return f"CREATE TEMP TABLE {self.name} ({', '.join(f'{c.name} {c.declaration}' for c in self.columns)})"

    def copy_text(self) -> str:
        """No value holds a character that COPY would need escaped."""
        rows = zip(*(column.values for column in self.columns), strict=True)
        return "".join("\t".join("\\N" if value is None else value for value in row) + "\n" for row in rows)


SMALL_SIZES = [0, 1, 4, 7, 12, 20, 45, 300]
LARGE_SIZES = [1_500, 12_000, 70_000]  # enough for rules that go by cost, for several batches, and for two segments
WORDS = ["", "a", "b", "ab", "abc", "B", "b ", "%", "é", "日本", "a somewhat longer string", "a somewhat longer strand"]
LIMITS = [sign * (2**bits + step) for bits in (7, 15, 31, 62) for step in (-1, 0) for sign in (1, -1)]
LIMITS += [0, 1, 2**63 - 1, -(2**63)]


def random_value(rng: Random, kind: Kind, spread: int) -> str:
    """One of about `spread` values."""
    number = rng.randint(-spread // 8, spread)
    makers: dict[Kind, Callable[[], object]] = {
        Kind.INT: lambda: number,
        Kind.WIDE: lambda: rng.choice(LIMITS) if spread < 100 else number * 1_000_003_000_007,
        Kind.NUMERIC: lambda: f"{number / 4:.2f}",
        Kind.FLOAT: lambda: number / 4,
        Kind.TEXT: lambda: rng.choice(WORDS) + (str(number) if spread >= 100 else ""),
        Kind.DATE: lambda: datetime.date(2000, 2, 27) + datetime.timedelta(days=number),
        Kind.BOOL: lambda: rng.choice(["true", "false"]),
    }
    return str(makers[kind]())


def random_column(rng: Random, name: str, kind: Kind, rows: int) -> Column:
    spread = rng.choice([2, 5, 12, 12] if rows < 100 else [5, 12, 200, min(rows, 30_000)])
    nulls = rng.choice([0, 0, 0.1, 0.3])
    values = [None if rng.random() < nulls else random_value(rng, kind, spread) for _ in range(rows)]
    if rng.random() < 0.15:
        values.sort(key=lambda value: value or "")  # runs of equal values
    spellings = {
        Kind.INT: ["smallint", "int", "int", "bigint"],
        Kind.NUMERIC: ["numeric(12,2)", "numeric"],
        Kind.TEXT: ["text", "varchar(40)"],
    }
    constraint = " NOT NULL" if not nulls and rng.random() < 0.5 else ""
    return Column(name, kind, rng.choice(spellings.get(kind, [kind.value])) + constraint, values)


def random_table(rng: Random, name: str, rows: int) -> Table:
    ids = list(range(rows)) if rng.random() < 0.6 else rng.sample(range(2 * rows), rows)
    columns = [Column("id", Kind.INT, "int", [str(number) for number in ids])]
    kinds = [Kind.INT, Kind.INT, *Kind, Kind.TEXT]
    columns += [random_column(rng, f"{kind.name[0].lower()}{i}", kind, rows) for i, kind in enumerate(kinds)]
    return Table(name, rows, columns)


def random_tables(seed: int, large: bool) -> list[Table]:
    rng = Random(seed)
    return [random_table(rng, f"t{rows}", rows) for rows in SMALL_SIZES + (LARGE_SIZES if large else [])]

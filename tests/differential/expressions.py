"""Random expressions that raise no error, in whatever order an engine evaluates them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from .tables import Kind, random_value

# In a template, {INT} and the like stand for an operand of that kind, {T} for one of the kind being built (or of any
# one kind, in a condition), {K} for a constant of that kind, and {OP} for a comparison.
ANY_KIND = [
    "coalesce({T}, {T})",
    "nullif({T}, {K})",
    "CASE WHEN {BOOL} THEN {T} END",
    "CASE WHEN {BOOL} THEN {T} ELSE {T} END",
    "CASE {INT} WHEN 0 THEN {T} WHEN 1 THEN {K} ELSE {T} END",
    "greatest({T}, {T})",
    "least({T}, {K})",
]
CONDITIONS = [
    *["{T} {OP} {T}", "{T} {OP} {K}", "{T} {OP} {K}", "{K} {OP} {T}", "{T} = {T}"] * 2,
    *["{BOOL} AND {BOOL}", "{BOOL} OR {BOOL}"] * 2,
    "NOT {BOOL}",
    "{T} IS NULL",
    "{T} IS NOT NULL",
    "{T} IS DISTINCT FROM {T}",
    "{T} IS NOT DISTINCT FROM {T}",
    "{T} BETWEEN {K} AND {K}",
    "{T} IN ({K}, {K}, {K})",
    "{T} NOT IN ({K}, {T})",
    "{BOOL} IS NOT TRUE",
    "{BOOL} IS FALSE",
    "{INT} {OP} {NUMERIC}",
    "{INT} {OP} 2.5",
    "{INT} {OP} {WIDE}",
    "{DATE} {OP} timestamp '2000-03-01 12:00'",
    "extract(year FROM {DATE}) {OP} 2000",
    "{TEXT} LIKE 'a%'",
    "{TEXT} NOT LIKE '%b_'",
    "({INT}, {TEXT}) {OP} ({INT}, {TEXT})",
]
TEMPLATES = {
    Kind.INT: [
        "{INT}::bigint + {INT}",
        "{INT}::bigint - {INT}",
        "({INT} % 100) * ({INT} % 100)",
        "{INT} / nullif({INT}, 0)",
        "{INT} % 3",
        "abs({INT})",
        "length({TEXT})",
        "{DATE} - {DATE}",
        "{BOOL}::int",
        "extract(day FROM {DATE})::int",
    ],
    Kind.WIDE: ["{WIDE} / 7", "{INT}::bigint"],
    Kind.NUMERIC: [
        "{NUMERIC} + {NUMERIC}",
        "{NUMERIC} * {NUMERIC}",
        "{NUMERIC} - {INT}",
        "round({NUMERIC}, 2) / nullif({INT}, 0)",
        "{WIDE} * 1.5",
        "-{NUMERIC}",
    ],
    Kind.FLOAT: ["{FLOAT} + {FLOAT}", "{FLOAT} * 2", "{INT}::float8", "abs({FLOAT})"],
    Kind.TEXT: ["{TEXT} || {TEXT}", "substring({TEXT} FROM 2 FOR 3)", "{INT}::text", "replace({TEXT}, 'a', 'xy')"],
    Kind.DATE: ["{DATE} + ({INT} % 50)::int", "({DATE} + interval '1 month')::date"],
}
COMPARISONS = ["=", "=", "<>", "<", "<=", ">", ">="]


@dataclass(frozen=True)
class Value:
    sql: str
    kind: Kind


@dataclass(frozen=True)
class Scope:
    """What an expression may read, and about how many times it will be evaluated."""

    values: list[Value]
    rows: float
    outer: list[Value]
    # Builds a subquery expression of a kind, or gives None. Absent where there may be no subquery.
    subquery: Callable[["Scope", Kind], str | None] | None = None


def random_kind(rng: Random) -> Kind:
    return rng.choice(list(Kind) + [Kind.INT] * 4 + [Kind.TEXT])


def constant(rng: Random, kind: Kind) -> str:
    if rng.random() < 0.04:
        return f"NULL::{kind.value}"
    value = random_value(rng, kind, rng.choice([5, 5, 12, 200]))
    return f"({value})" if kind in (Kind.INT, Kind.NUMERIC) else f"'{value}'::{kind.value}"


def canonical(value: Value) -> Value:
    """Equal values look the same afterwards, so it does not matter which of them an engine keeps."""
    forms = {Kind.NUMERIC: "round({}, 2)", Kind.FLOAT: "({} + 0)"}
    return Value(forms.get(value.kind, "{}").format(value.sql), value.kind)


def column(rng: Random, values: list[Value], kind: Kind) -> str:
    candidates = [value.sql for value in values if value.kind == kind]
    return rng.choice(candidates) if candidates else constant(rng, kind)


def expression(rng: Random, scope: Scope, kind: Kind, depth: int) -> str:
    if depth > 0 and scope.subquery and rng.random() < (0.25 if kind == Kind.BOOL else 0.1):
        subquery = scope.subquery(scope, kind)
        if subquery:
            return f"({subquery})"
    if depth <= 0 or rng.random() < (0.05 if kind == Kind.BOOL else 0.5):
        if rng.random() < 0.05:
            return constant(rng, kind)
        return column(rng, scope.outer if scope.outer and rng.random() < 0.2 else scope.values, kind)
    if kind == Kind.BOOL:
        template, free = rng.choice(CONDITIONS), random_kind(rng)
    else:
        template, free = rng.choice(rng.choice([TEMPLATES[kind], ANY_KIND])), kind

    def operand(match: re.Match[str]) -> str:
        if match[1] == "OP":
            return rng.choice(COMPARISONS)
        if match[1] == "K":
            return constant(rng, free)
        wanted = free if match[1] == "T" else Kind[match[1]]
        return expression(rng, scope, wanted, max(depth - 1, int(wanted == Kind.BOOL and rng.random() < 0.5)))

    return "(" + re.sub(r"\{(\w+)\}", operand, template) + ")"


def aggregate(rng: Random, scope: Scope, kind: Kind, over: str = "") -> str:
    """An aggregate call, or with `over` a window call."""
    arguments = Scope(scope.values, scope.rows, [])
    own = canonical(Value(expression(rng, arguments, kind, 1), kind)).sql
    number = expression(rng, arguments, Kind.INT, 1)
    distinct = "DISTINCT " if not over and rng.random() < 0.2 else ""
    anything = canonical(rng.choice(scope.values)).sql
    calls = {
        Kind.INT: ["count(*)", f"count({distinct}{anything})", f"sum({distinct}({number} % 1000)::int)"] * 2,
        Kind.NUMERIC: [f"sum({distinct}{own})", f"sum({distinct}{own})", f"avg({distinct}{number})", f"avg({own})"],
        Kind.FLOAT: [f"sum({own})"],
    }.get(kind, [])
    calls += [f"bool_and({own})", f"bool_or({own})"] if kind == Kind.BOOL else [f"min({own})", f"max({own})"]
    condition = f" FILTER (WHERE {expression(rng, arguments, Kind.BOOL, 1)})" if rng.random() < 0.1 else ""
    return rng.choice(calls) + condition + over

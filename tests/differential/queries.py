"""Random queries whose rows SQL fixes exactly, and which are small enough to run by nested loops."""

from dataclasses import dataclass, replace
from random import Random

from .expressions import COMPARISONS, Scope, Value, aggregate, canonical, column, constant, expression, random_kind
from .tables import Kind, Table

MOST_WORK = 150_000  # rows that one FROM clause may make, over all the times that it is evaluated
MOST_RESULT_ROWS = 2_000
JOINS = ["JOIN", "JOIN", "JOIN", ",", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"]
SET_OPERATORS = ["UNION", "UNION ALL", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL"]
FRAMES = ["", "", "RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING", "GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING"]


@dataclass(frozen=True)
class Query:
    """Its columns are named c0, c1 and so on."""

    sql: str
    kinds: list[Kind]
    rows: float  # at most
    ordered: bool = False


@dataclass(frozen=True)
class Source:
    sql: str
    values: list[Value]
    rows: float
    key: str | None = None  # a unique column


@dataclass(frozen=True)
class Place:
    """Where a query stands: what it may read from outside, and how often it is evaluated."""

    outer: list[Value]
    runs: float
    depth: int  # how much deeper queries may nest

    def inside(self) -> "Place":
        return replace(self, depth=self.depth - 1)


class Generator:
    def __init__(self, rng: Random, tables: list[Table]) -> None:
        self.rng = rng
        self.tables = tables
        self.ctes: dict[str, Query] = {}
        self.names = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def new_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def kinds(self) -> list[Kind]:
        return [Kind.INT] + [random_kind(self.rng) for _ in range(self.rng.randint(0, 3))]

    def statement(self) -> Query:
        query = self.query(Place([], 1, self.rng.choice([0, 1, 1, 2, 2, 3])), self.kinds())
        if query.rows <= MOST_RESULT_ROWS:
            return query
        texts = " || '|' || ".join(f"coalesce(c{i}::text, '')" for i in range(len(query.kinds)))
        digest = f"count(*), sum(c0), count(DISTINCT c0), sum(length({texts})), min({texts}), max({texts})"
        return Query(f"SELECT {digest} FROM ({query.sql}) q", [], 1)

    def query(self, place: Place, kinds: list[Kind]) -> Query:
        if place.depth > 0 and self.chance(0.1):
            name, definition = self.new_name("w"), self.query(place.inside(), self.kinds())
            self.ctes[name] = definition
            body = self.select(place, kinds)
            del self.ctes[name]
            hint = self.rng.choice(["", "", "MATERIALIZED "])
            query = replace(body, sql=f"WITH {name} AS {hint}({definition.sql}) {body.sql}")
        elif place.depth > 0 and self.chance(0.12):
            left, right = self.query(place.inside(), kinds), self.query(place.inside(), kinds)
            query = Query(f"({left.sql}) {self.rng.choice(SET_OPERATORS)} ({right.sql})", kinds, left.rows + right.rows)
        else:
            query = self.select(place, kinds)
        return self.ordered(query) if self.chance(0.2) else query

    def ordered(self, query: Query, limit: int | None = None) -> Query:
        numbers = self.rng.sample(range(1, len(query.kinds) + 1), len(query.kinds))
        keys = ", ".join(f"{n}{self.rng.choice(['', '', ' DESC', ' NULLS FIRST'])}" for n in numbers)
        limit = limit or self.rng.choice([None, 1, 3, 10, 100])
        if limit and limit > 4 and self.chance(0.3):
            sql = f"{query.sql} ORDER BY {numbers[0]} FETCH FIRST {limit} ROWS WITH TIES"
            return Query(f"SELECT * FROM ({sql}) {self.new_name('r')}", query.kinds, query.rows)
        if self.chance(0.1):
            rows = f"({query.sql}) {self.new_name('r')}"
            query = replace(query, sql=f"SELECT DISTINCT ON ({numbers[0]}) * FROM {rows}")
        tail = (f" LIMIT {limit}" if limit else "") + (" OFFSET 2" if self.chance(0.15) else "")
        return Query(f"{query.sql} ORDER BY {keys}{tail}", query.kinds, min(query.rows, limit or query.rows), True)

    def source(self, place: Place, most_rows: float, lateral: bool = False) -> Source:
        alias, names = self.new_name("r"), ""
        ctes = [name for name, query in self.ctes.items() if query.rows <= most_rows]
        if ctes and self.chance(0.6) and not lateral:
            sql = self.rng.choice(ctes)
            query = self.ctes[sql]
        elif lateral and self.chance(0.35):
            query = self.computed_rows(Scope(place.outer, place.runs, []))
            sql, names = f"LATERAL {query.sql}", "(c0, c1)"
        elif lateral or (place.depth > 0 and self.chance(0.3)):
            query = self.query(replace(place.inside(), runs=max(place.runs, MOST_WORK / most_rows)), self.kinds())
            sql = f"{'LATERAL ' if lateral else ''}({query.sql})"
        else:
            fitting = [table for table in self.tables if table.rows <= max(most_rows, 4)]
            table = self.rng.choices(fitting, [0.2 if table.rows < 2 else 1 for table in fitting])[0]
            values = [Value(f"{alias}.{c.name}", c.kind) for c in table.columns]
            return Source(f"{table.name} {alias}", values, max(table.rows, 1), f"{alias}.id")
        values = [Value(f"{alias}.c{i}", kind) for i, kind in enumerate(query.kinds)]
        return Source(f"{sql} {alias}{names}", values, query.rows)

    def computed_rows(self, scope: Scope) -> Query:
        """Something for a FROM clause that reads no table, with two columns."""
        kind = random_kind(self.rng)
        a, b = (canonical(Value(expression(self.rng, scope, kind, 1), kind)).sql for _ in range(2))
        count = f"{column(self.rng, scope.values, Kind.INT)} % 4"
        name = self.new_name("w")
        steps = f"SELECT ({count})::int, {a} UNION ALL SELECT n - 1, v FROM {name} WHERE n > 0"
        return self.rng.choice([
            Query(f"(VALUES ({count}, {a}), (1, {b}))", [Kind.INT, kind], 2),
            Query(f"generate_series(1, {count}) WITH ORDINALITY", [Kind.INT, Kind.INT], 3),
            Query(f"unnest(ARRAY[{count}, 1], ARRAY[{a}, {b}, NULL])", [Kind.INT, kind], 3),
            Query(f"(WITH RECURSIVE {name} (n, v) AS ({steps}) SELECT * FROM {name})", [Kind.INT, kind], 4),
        ])

    def link(self, left: list[Value], right: list[Value], comparison: str) -> str:
        kind = self.rng.choice(right).kind if self.chance(0.4) else Kind.INT
        kind = kind if any(value.kind == kind for value in left) else Kind.INT
        return f"{column(self.rng, left, kind)} {comparison} {column(self.rng, right, kind)}"

    def any_comparison(self) -> str:
        return "=" if self.chance(0.75) else self.rng.choice([*COMPARISONS, "IS NOT DISTINCT FROM"])

    def join(self, place: Place, left: Source, where: list[str] | None) -> Source:
        """With `where`, it may be a cross join whose condition is added there."""
        kind = self.rng.choice(JOINS)
        room = MOST_WORK / place.runs / left.rows
        if place.depth > 0 and room > 10 and kind in ("JOIN", "LEFT JOIN") and self.chance(0.2):
            inner = Place(place.outer + left.values, place.runs * left.rows, place.depth)
            right = self.source(inner, room, lateral=True)
            condition = "true" if self.chance(0.7) else self.link(left.values, right.values, self.any_comparison())
            rows = left.rows * right.rows
            return Source(f"{left.sql} {kind} {right.sql} ON {condition}", left.values + right.values, rows)

        by_key = self.chance(0.3) or room < 4
        right = self.source(replace(place, depth=0) if by_key else place, MOST_WORK / place.runs if by_key else room)
        if not by_key and right.rows * 20 < room and self.chance(0.2):
            right = self.join(replace(place, runs=place.runs * left.rows, depth=0), right, None)
            right = replace(right, sql=f"({right.sql})")
        if by_key and right.key:
            condition, rows = f"{column(self.rng, left.values, Kind.INT)} = {right.key}", left.rows
            where = None
        else:
            condition = self.link(left.values, right.values, "=" if kind == "FULL JOIN" else self.any_comparison())
            if kind != "FULL JOIN" and self.chance(0.1):
                condition = f"({condition} OR {self.link(left.values, right.values, '=')})"
            rows = left.rows * right.rows
        values = left.values + right.values
        if self.chance(0.3):
            condition += f" AND {expression(self.rng, self.scope(place, values, rows), Kind.BOOL, 2)}"
        if kind == "," and where is not None:
            where.append(condition)
            return Source(f"{left.sql} CROSS JOIN {right.sql}", values, rows)
        rows += right.rows if kind in ("RIGHT JOIN", "FULL JOIN") else 0
        return Source(f"{left.sql} {'JOIN' if kind == ',' else kind} {right.sql} ON {condition}", values, rows)

    def scope(self, place: Place, values: list[Value], rows: float) -> Scope:
        def subquery(scope: Scope, kind: Kind) -> str | None:
            runs = place.runs * scope.rows
            if runs * 4 > MOST_WORK or self.chance(0.2):
                return self.subquery(scope, kind, Place([], place.runs, 0) if place.runs < 100 else None)
            return self.subquery(scope, kind, Place(place.outer + scope.values, runs, place.depth - 1))

        return Scope(values, rows, place.outer, subquery if place.depth > 0 else None)

    def subquery(self, scope: Scope, kind: Kind, place: Place | None) -> str | None:
        if place is None:
            return None
        if kind == Kind.TEXT and self.chance(0.3):
            return f"ARRAY({self.ordered(self.select(place, [random_kind(self.rng)]), limit=4).sql})::text"
        if kind != Kind.BOOL or self.chance(0.1):
            if self.chance(0.2):
                return self.look_up(scope, kind, place)
            if self.chance(0.65):
                return self.select(place, [kind], one_group=True).sql
            return self.ordered(self.select(place, [kind]), limit=1).sql
        if self.chance(0.4):
            return f"{self.rng.choice(['', 'NOT '])}EXISTS ({self.query(place, [Kind.INT]).sql})"
        place = replace(place, runs=max(place.runs, scope.rows))
        kinds = [random_kind(self.rng) for _ in range(self.rng.choice([1, 1, 1, 2]))]
        operands = ", ".join(column(self.rng, scope.values, wanted) for wanted in kinds)
        test = self.rng.choice(["IN", "IN", "NOT IN", "NOT IN", "< ANY", ">= ALL", "<> ANY"])
        return f"({operands}) {test} ({self.query(place, kinds).sql})"

    def look_up(self, scope: Scope, kind: Kind, place: Place) -> str:
        """A subquery that has at most one row, or one that would fail if its guard were ignored."""
        source = self.source(replace(place, depth=0), MOST_WORK / place.runs)
        key = column(self.rng, scope.values, Kind.INT)
        value = canonical(Value(expression(self.rng, Scope(source.values, 1, scope.values), kind, 1), kind)).sql
        if not source.key:
            return constant(self.rng, kind)
        if self.chance(0.5):
            return f"SELECT {value} FROM {source.sql} WHERE {source.key} = {key}"
        first_rows = f"SELECT {value} FROM {source.sql} WHERE {source.key} <= {key}"
        return f"CASE WHEN {key} <= 0 THEN ({first_rows}) END"

    def select(self, place: Place, kinds: list[Kind], one_group: bool = False) -> Query:
        where: list[str] = []
        source = self.source(place, MOST_WORK / place.runs)
        for _ in range(self.rng.choice([0, 0, 0, 1, 1, 2, 3])):
            source = self.join(place, source, where)
        scope = self.scope(place, source.values, source.rows)
        if place.outer and self.chance(0.75):
            where.append(self.link(place.outer, source.values, self.any_comparison()))
        where += [expression(self.rng, scope, Kind.BOOL, 2) for _ in range(self.rng.choice([0, 0, 1, 1, 2]))]
        clauses = f"FROM {source.sql}" + (f" WHERE {' AND '.join(where)}" if where else "")

        rows = source.rows
        if one_group or self.chance(0.3):
            keys = [] if one_group else self.rng.sample(source.values, min(len(source.values), self.rng.randint(0, 3)))
            items, grouping = self.grouped(place, scope, keys, kinds)
            clauses += grouping
            rows = rows * (len(keys) + 1 if "(" in grouping else 1) if keys else 1
        else:
            items = [self.item(scope, kind) for kind in kinds]
        listed = ", ".join(f"{canonical(Value(items[i], kind)).sql} AS c{i}" for i, kind in enumerate(kinds))
        return Query(f"SELECT {'DISTINCT ' if self.chance(0.1) else ''}{listed} {clauses}", kinds, rows)

    def item(self, scope: Scope, kind: Kind) -> str:
        if not self.chance(0.06):
            return expression(self.rng, scope, kind, self.rng.choice([0, 1, 2]))
        partition = f"PARTITION BY {self.rng.choice(scope.values).sql} " if self.chance(0.7) else ""
        order = f"ORDER BY {self.rng.choice(scope.values).sql}"
        if kind == Kind.INT and self.chance(0.5):
            return f"{self.rng.choice(['rank', 'dense_rank'])}() OVER ({partition}{order})"
        frame = self.rng.choice(FRAMES) if scope.rows < 1000 else ""
        return aggregate(self.rng, scope, kind, f" OVER ({partition}{f'{order} {frame}' if self.chance(0.6) else ''})")

    def grouped(self, place: Place, scope: Scope, keys: list[Value], kinds: list[Kind]) -> tuple[list[str], str]:
        calls = [Value(aggregate(self.rng, scope, kind), kind) for kind in kinds]
        results = Scope(keys + calls, scope.rows, place.outer)
        items = [expression(self.rng, results, call.kind, 1) if self.chance(0.5) else call.sql for call in calls]
        listed = ", ".join(key.sql for key in keys)
        if not keys:
            return items, " GROUP BY ()" + self.having(results)
        if self.chance(0.2):
            listed = self.rng.choice([f"ROLLUP ({listed})", f"CUBE ({listed})", f"GROUPING SETS ({listed}, ())"])
            if kinds[0] == Kind.INT and self.chance(0.3):
                items[0] = f"grouping({keys[0].sql}) + {constant(self.rng, Kind.INT)}"
        return items, f" GROUP BY {listed}{self.having(results)}"

    def having(self, results: Scope) -> str:
        return f" HAVING {expression(self.rng, results, Kind.BOOL, 1)}" if self.chance(0.2) else ""


def random_query(seed: int, number: int, tables: list[Table]) -> Query:
    return Generator(Random(f"{seed}/{number}"), tables).statement()

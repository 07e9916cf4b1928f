"""Time the first answer from a CSV file of each kind of column, beside DuckDB. Inferring the types is included.

    PYTHONPATH=tests /usr/bin/python3 -m bench.files [--rows N] [--only PATTERN]
"""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

from bench.run import Engine, Rows, duckdb, race_all, read_arguments, throwaway_server, timed
from bench.workload import Query

MOMENT = "timestamp '2020-01-01' + to_milliseconds((n % 90000000000)::bigint)"
# Each is DuckDB's expression of a random n.
KINDS = {
    "long integers": "(n >> 1)::bigint",
    "prices": "n % 100000 / 100",
    "floats": "n / 1e16",
    "integers with NA": "CASE WHEN n % 3 = 0 THEN 'NA' ELSE (n % 999)::text END",
    "booleans": "n % 2 = 0",
    "US dates": f"strftime({MOMENT}, '%m/%d/%Y')",
    "times": f"strftime({MOMENT}, '%H:%M:%S')",
    "ISO timestamps": f"strftime({MOMENT}, '%Y-%m-%dT%H:%M:%S.%gZ')",
    "US timestamps": f"strftime({MOMENT}, '%m/%d/%Y %I:%M:%S %p')",
    "UUIDs": "md5(n::text)::uuid",
    "Cyrillic text": "'цены и отзывы ' || n % 5000",
    "quoted text": "'say \"yes\",' || chr(10) || n % 5000",
}


def write_file(theirs: Engine, file: Path, value: str, rows: int) -> None:
    columns = ", ".join(f"(SELECT {value} FROM (SELECT hash(i * 3 + {place}) AS n)) AS {name}"
                        for place, name in enumerate("abc"))
    if not file.exists():
        theirs(f"COPY (SELECT {columns} FROM range({rows}) t (i)) TO '{file}'")


def first_answer(data: Path, sql: str) -> tuple[float, Rows]:
    with throwaway_server("--file-root", data) as server, server.connect() as connection:
        return timed(connection, sql)


def main() -> int:
    args = read_arguments(__doc__, rows=4_000_000)
    data = args.folder.resolve() / f"kinds-{args.rows}"
    data.mkdir(parents=True, exist_ok=True)
    queries = {}
    with duckdb(data.parent) as theirs:
        for kind, value in KINDS.items():
            write_file(theirs, file := data / f"{kind}.csv", value, args.rows)
            counts = "SELECT count(a), count(b), count(c) FROM"
            queries[kind] = Query(f"{counts} '{file}'", f"{counts} read_csv('{file}', nullstr = 'NA')")
        return race_all(queries, args.only, partial(first_answer, data), theirs, args.runs)


if __name__ == "__main__":
    sys.exit(main())

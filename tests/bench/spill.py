"""Time work that holds far more than 256 MB with that much memory, beside DuckDB with the same.

    PYTHONPATH=tests /usr/bin/python3 -m bench.spill [--only PATTERN] [--workload FOLDER [--stored]]

Both read a CSV file of 6 million rows for each query. A workload is another set of queries, such as TPC-H's: a folder
with a Parquet file for each table, and a workload.json that has their columns as "tables" and the SQL as "queries".
"""

from __future__ import annotations

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

from bench.run import DEFAULT_FOLDER, Engine, catalpa, duckdb, race_all, write_files
from bench.workload import TABLES, Query

ROWS, LIMIT_MB = 6_000_000, 256
TEXTS = "url, note, email, city"


def _over(window: str) -> Query:
    return Query(f"SELECT max(w), max(url), max(note), max(email), max(city) FROM (SELECT {TEXTS}, {window} AS w "
                 "FROM events) s")


QUERIES = {
    "sort": Query(f"SELECT id, {TEXTS}, amount, score, seen FROM events ORDER BY url, id OFFSET {ROWS - 3}"),
    "grouping": Query(f"SELECT count(*), max(total), max(last) FROM (SELECT {TEXTS}, sum(amount) AS total, "
                      f"max(seen) AS last FROM events GROUP BY {TEXTS}) g"),
    "join": Query("SELECT count(*), max(a.url || b.url), max(a.note || b.note), max(a.email || b.email), "
                  "max(a.city || b.city), sum(a.score * b.score) FROM events a JOIN events b ON a.id = b.id + 1"),
    "skewed join": Query("SELECT count(*), max(a.url || b.url), max(a.note || b.note) FROM events a JOIN events b "
                         "ON a.id = CASE WHEN b.score < 800 THEN 1 ELSE b.id END"),
    "one window": _over("row_number() OVER (ORDER BY score, id)"),
    "window total": _over("sum(amount) OVER ()"),
    "distinct on": Query("SELECT count(*), max(note) FROM (SELECT DISTINCT ON (url) note FROM events "
                         "ORDER BY url, id) s"),
    "distinct calls": Query("SELECT count(DISTINCT url), count(DISTINCT note) FROM events"),
}


def define_events(ours: Engine, theirs: Engine, data: Path) -> dict[str, Query]:
    types = dict(re.findall(r"(\w+) (\w+(?:\(.*?\))?)", TABLES["events"]))
    theirs(f"CREATE VIEW events AS FROM read_csv('{data}/events.csv', columns = {types}, header = true)")
    ours(f"CREATE TEMP TABLE events ({TABLES['events']}) USING csv OPTIONS (path 'events.csv', header 'true')")
    return QUERIES


def define_workload(ours: Engine, theirs: Engine, data: Path, stored: bool) -> dict[str, Query]:
    workload = json.loads((data / "workload.json").read_text())
    for table in workload["tables"]:
        for engine in (ours, theirs):
            engine(f"CREATE {'TABLE' if stored else 'VIEW'} {table} AS SELECT * FROM '{data}/{table}.parquet'")
    return {name: Query(sql) for name, sql in workload["queries"].items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", help="a pattern that query names must match")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--workload", type=Path)
    parser.add_argument("--stored", action="store_true", help="load the workload's files into stored tables")
    parser.add_argument("--folder", type=Path, default=DEFAULT_FOLDER, help="where DuckDB and the data are kept")
    args = parser.parse_args()
    folder = args.folder.resolve()
    with duckdb(folder) as theirs, tempfile.TemporaryDirectory(dir=folder) as scratch:
        data = args.workload.resolve() if args.workload else write_files(theirs, folder, ROWS)
        theirs(f"SET memory_limit = '{LIMIT_MB}MiB'; SET temp_directory = '{scratch}'; "
               f"ATTACH '{scratch}/stored.duckdb'; USE stored")
        with catalpa(data, "--memory-limit", f"{LIMIT_MB}MB") as ours:
            queries = (define_workload(ours, theirs, data, args.stored) if args.workload
                       else define_events(ours, theirs, data))
            return race_all(queries, args.only, ours, theirs, args.runs)


if __name__ == "__main__":
    sys.exit(main())

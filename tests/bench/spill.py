"""Time a sort, a grouping and a join that each hold over 1 GB, with 256 MB of memory, beside DuckDB with the same.

    PYTHONPATH=tests /usr/bin/python3 -m bench.spill

Both read a CSV file of 6 million rows for each query.
"""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from bench.run import DEFAULT_FOLDER, catalpa, duckdb, race, write_files
from bench.workload import TABLES, Query

ROWS, LIMIT_MB = 6_000_000, 256
TEXTS = "url, note, email, city"
QUERIES = {
    "sort": Query(f"SELECT id, {TEXTS}, amount, score, seen FROM events ORDER BY url, id OFFSET {ROWS - 3}"),
    "grouping": Query(f"SELECT count(*), max(total), max(last) FROM (SELECT {TEXTS}, sum(amount) AS total, "
                      f"max(seen) AS last FROM events GROUP BY {TEXTS}) g"),
    "join": Query("SELECT count(*), max(a.url || b.url), max(a.note || b.note), max(a.email || b.email), "
                  "max(a.city || b.city), sum(a.score * b.score) FROM events a JOIN events b ON a.id = b.id + 1"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--folder", type=Path, default=DEFAULT_FOLDER, help="where DuckDB and the data are kept")
    folder = parser.parse_args().folder.resolve()
    with duckdb(folder) as theirs:
        data = write_files(theirs, folder, ROWS)
        types = dict(re.findall(r"(\w+) (\w+(?:\(.*?\))?)", TABLES["events"]))
        theirs(f"SET memory_limit = '{LIMIT_MB}MiB'; SET temp_directory = '{folder}/spill'; "
               f"CREATE VIEW events AS FROM read_csv('{data}/events.csv', columns = {types}, header = true)")
        with catalpa(data, "--memory-limit", f"{LIMIT_MB}MB") as ours:
            ours(f"CREATE TEMP TABLE events ({TABLES['events']}) USING csv OPTIONS (path 'events.csv', header 'true')")
            for name, query in QUERIES.items():
                race(name, query, ours, theirs, runs=1)


if __name__ == "__main__":
    main()

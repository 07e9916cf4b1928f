"""Compare Catalpa with PostgreSQL on generated queries. Run it from tests/, as python3 -m differential."""

import argparse
import sys
from contextlib import AbstractContextManager

from .comparison import Comparison, comparison
from .pushdown import PushdownComparison, pushdown_comparison


def main() -> int:
    parser = argparse.ArgumentParser(prog="differential", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first query")
    parser.add_argument("--queries", type=int, default=1000)
    parser.add_argument("--small", action="store_true", help="leave out the tables that cross batches and segments")
    parser.add_argument("--spark", metavar="URL", help="instead, compare spark_pushdown = always with off")
    options = parser.parse_args()
    seed, large = options.seed, not options.small
    chosen: AbstractContextManager[Comparison | PushdownComparison]
    if options.spark:
        chosen = pushdown_comparison(options.spark, seed, large)
    else:
        chosen = comparison(seed, large)
    with chosen as servers:
        for number in range(options.first, options.first + options.queries):
            for report in servers.check(number):
                print(report, end="\n\n", flush=True)
        print(dict(servers.tally))
        return int(servers.tally["differences"] > 0)


sys.exit(main())

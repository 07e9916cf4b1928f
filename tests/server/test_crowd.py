"""Queries, writes, DDL, cancels and disconnects, all at once. $CATALPA_CROWD_ROUNDS makes it longer."""

import os
import random
from concurrent.futures import ThreadPoolExecutor

from harness import crowd
from harness.wire import session

ROUNDS = int(os.environ.get("CATALPA_CROWD_ROUNDS", 40))


def test_a_crowd(server):
    crowd.set_up(server)

    def behave(seed):
        rng = random.Random(seed)
        with session(server.port) as client:
            for _ in range(ROUNDS):
                crowd.act(client, rng)

    with ThreadPoolExecutor(crowd.CLIENTS) as threads:
        list(threads.map(behave, range(crowd.CLIENTS)))
    crowd.check(server)

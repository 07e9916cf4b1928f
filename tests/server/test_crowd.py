"""Queries, writes, DDL, cancels and disconnects, all at once. $CATALPA_CROWD_ROUNDS makes it a soak test."""

import os
import random
from concurrent.futures import ThreadPoolExecutor

from harness.wire import Client, copy_data, query, session

CLIENTS = 6
ROUNDS = int(os.environ.get("CATALPA_CROWD_ROUNDS", 40))
ROWS = 150_000
LONG = "SELECT count(*) FROM numbers a, numbers b WHERE a.n % 7 + b.n % 11 = 99"


def look_up(client, rng):
    n = rng.randint(1, ROWS)
    assert client.run(f"SELECT n FROM numbers WHERE n = {n}") == [[str(n)]]


def aggregate(client, rng):
    assert client.run("SELECT count(DISTINCT n % 1000), count(*) FROM numbers") == [["1000", str(ROWS)]]


def transfer(client, rng):
    first, second = sorted(rng.sample(range(4), 2))
    client.run(f"UPDATE accounts SET balance = balance - 1 WHERE id = {first};"
               f"UPDATE accounts SET balance = balance + 1 WHERE id = {second}")
    assert client.run("SELECT sum(balance) FROM accounts") == [["0"]]


def define(client, rng):
    name = f"t{rng.getrandbits(60)}"
    assert client.run(f"CREATE TABLE {name} AS SELECT 1 a; TABLE {name}") == [["1"]]
    client.run(f"DROP TABLE {name}")


def cancel(client, rng):
    client.send(query(f"SET LOCAL statement_timeout = 50; {LONG}"))
    client.cancel()
    assert client.result().error == "57014"


def vanish(client, rng):
    with Client(client.port) as other:
        if rng.randrange(2):
            other.start_tls(alpn=True)
        other.log_in().send(rng.choice([query(LONG), query("TABLE numbers"),
                                        query("COPY accounts FROM STDIN") + copy_data("9\t9\n")]))
        other.hang_up(reset=bool(rng.randrange(2)))


def test_a_crowd(server):
    server.psql(f"CREATE TABLE numbers AS SELECT generate_series(1, {ROWS}) n",
                "CREATE TABLE accounts (id int PRIMARY KEY, balance int)",
                "INSERT INTO accounts SELECT generate_series(0, 3), 0")

    def behave(seed):
        rng = random.Random(seed)
        with session(server.port) as client:
            for _ in range(ROUNDS):
                rng.choice([look_up, look_up, aggregate, transfer, define, cancel, vanish])(client, rng)

    with ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(behave, range(CLIENTS)))
    assert server.psql("SELECT count(*), sum(balance) FROM accounts") == "4|0\n"

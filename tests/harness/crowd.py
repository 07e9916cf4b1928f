"""What a crowd of clients does at once: queries, writes, DDL, cancels and disconnects."""

from __future__ import annotations

from random import Random

from harness.server import Server
from harness.wire import Client, copy_data, query

CLIENTS = 6
ROWS = 150_000
LONG = "SELECT count(*) FROM numbers a, numbers b WHERE a.n % 7 + b.n % 11 = 99"


def look_up(client: Client, rng: Random) -> None:
    n = rng.randint(1, ROWS)
    assert client.run(f"SELECT n FROM numbers WHERE n = {n}") == [[str(n)]]


def aggregate(client: Client, rng: Random) -> None:
    assert client.run("SELECT count(DISTINCT n % 1000), count(*) FROM numbers") == [["1000", str(ROWS)]]


def join(client: Client, rng: Random) -> None:
    assert client.run("SELECT count(*) FROM numbers a JOIN numbers b "
                      "ON a.n * 99991::bigint = b.n / 2 * 99991::bigint") == [[str(ROWS - 1)]]


def transfer(client: Client, rng: Random) -> None:
    first, second = sorted(rng.sample(range(4), 2))
    client.run(f"UPDATE accounts SET balance = balance - 1 WHERE id = {first};"
               f"UPDATE accounts SET balance = balance + 1 WHERE id = {second}")
    assert client.run("SELECT sum(balance) FROM accounts") == [["0"]]


def define(client: Client, rng: Random) -> None:
    name = f"t{rng.getrandbits(60)}"
    assert client.run(f"CREATE TABLE {name} AS SELECT 1 a; TABLE {name}") == [["1"]]
    client.run(f"DROP TABLE {name}")


def cancel(client: Client, rng: Random) -> None:
    client.send(query(f"SET LOCAL statement_timeout = 50; {LONG}"))
    client.cancel()
    assert client.result().error == "57014"


def vanish(client: Client, rng: Random) -> None:
    with Client(client.port) as other:
        if rng.randrange(2):
            other.start_tls(alpn=True)
        other.log_in().send(rng.choice([query(LONG), query("TABLE numbers"),
                                        query("COPY accounts FROM STDIN") + copy_data("9\t9\n")]))
        other.hang_up(reset=bool(rng.randrange(2)))


def set_up(server: Server) -> None:
    server.psql(f"CREATE TABLE numbers AS SELECT generate_series(1, {ROWS}) n",
                "CREATE TABLE accounts (id int PRIMARY KEY, balance int)",
                "INSERT INTO accounts SELECT generate_series(0, 3), 0")


def act(client: Client, rng: Random) -> None:
    rng.choice([look_up, look_up, aggregate, join, transfer, define, cancel, vanish])(client, rng)


def check(server: Server) -> None:
    assert server.psql("SELECT count(*), sum(balance) FROM accounts") == "4|0\n"

"""Cancelling a statement."""

import select
import time

from harness.wire import FLUSH, SYNC, Client, bind, execute, one_shot, parse, query

SLEEP = "SELECT pg_sleep(6)"


def cancel_until_answered(c: Client) -> None:
    """A request that comes before the statement has begun does nothing, so it is repeated."""
    for _ in range(3):
        time.sleep(0.1)
        c.cancel()
        if select.select([c.socket], [], [], 0.5)[0]:
            return


def test_simple_query(c):
    c.send(query(SLEEP))
    cancel_until_answered(c)
    c.expect("Columns? Error(57014) Ready(I)")


def test_protocol_3_2_in_a_transaction(raw):
    raw.log_in((3, 2)).run("BEGIN")
    raw.expect("Parsed Bound", parse(SLEEP), bind(), FLUSH)
    raw.send(execute(), one_shot("SELECT 1"), SYNC)
    cancel_until_answered(raw)
    raw.expect("Error(57014) Ready(E)")


def test_with_wrong_key_or_while_idle(c):
    c.cancel()
    time.sleep(0.2)
    c.send(query("SELECT pg_sleep(0.4)"))
    time.sleep(0.1)
    c.cancel(c.key[:-1] + bytes([c.key[-1] ^ 1]))
    c.expect("Columns Row() Complete(SELECT 1) Ready(I)")


def test_by_statement_timeout(c):
    c.run("SET statement_timeout = 100")
    c.expect("Columns? Error(57014) Ready(I)", query(SLEEP))

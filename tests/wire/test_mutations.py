"""Conversations with bytes changed at random. Whatever the server makes of one, it must go on serving."""

import contextlib
import random
import socket

import pytest

from harness.wire import (COPY_DONE, SYNC, Client, bind, cells, close, copy_data, describe, execute, i16, i32, message,
                          parse, query, session, startup, strings)

SEEDS = range(4)
ROUNDS = 60
TYPES = [16, 17, 20, 21, 23, 25, 114, 700, 701, 1007, 1009, 1043, 1082, 1083, 1114, 1184, 1186, 1266, 1700, 2249, 2950,
         3802]
BINARY_VALUES = [b"\1", i16(7), i32(7), i32(0, 7), i32(0, 4, 3, 14), i16(3, 1, 0x4000, 3, 1, 2345, 6700),
                 i32(1, 1, 23, 2, 1, 4, 7, -1), i32(1, 23, 4, 7), b'\1{"a": [1]}', i32(0, 7, 3600)]
LOG_IN = [startup(options="-c timezone=UTC"), message("p", strings("SCRAM-SHA-256") + cells("n,,n=,r=abc")[2:]),
          message("p", b"c=biws,r=abc,p=" + b"A" * 43 + b"=")]


def conversation(rng):
    return [
        parse("SELECT $1", "s", [rng.choice(TYPES)]), describe("S", "s"),
        bind(rng.choice(BINARY_VALUES), statement="s", portal="p", formats=[1], results=[rng.randrange(2)]),
        describe("P", "p"), execute("p", 1), close("P", "p"), close("S", "s"), SYNC,
        query("CREATE TEMP TABLE t (a int, b text); COPY t FROM STDIN (FORMAT binary)"),
        copy_data(b"PGCOPY\n\xff\r\n\0" + i32(0, 0) + cells(i32(1), "x") + i16(-1)), COPY_DONE,
    ]


def mutate(rng, messages):
    messages = [bytearray(sent) for sent in messages]
    for _ in range(rng.randint(1, 3)):
        victim = rng.choice(messages)
        match rng.randrange(4):
            case 0:
                messages.insert(rng.randrange(len(messages)), victim)
            case 1:
                victim[rng.randrange(len(victim))] = rng.choice([0, 0x7f, 0x80, 0xff])
            case _:
                victim[rng.randrange(len(victim))] ^= 1 << rng.randrange(8)
    return b"".join(messages)


def send_and_hear_out(client, data):
    with contextlib.suppress(OSError):  # it may hang up first
        client.send(data)
        client.socket.shutdown(socket.SHUT_WR)
    while client.read().kind:
        pass


@pytest.mark.parametrize("seed", SEEDS)
def test_after_logging_in(c, seed):
    rng = random.Random(seed)
    for _ in range(ROUNDS):
        with session(c.port) as client:
            send_and_hear_out(client, mutate(rng, conversation(rng)))
    assert c.run("SELECT 1") == [["1"]]


@pytest.mark.parametrize("seed", SEEDS)
def test_before_logging_in(c, seed):
    rng = random.Random(seed)
    for _ in range(ROUNDS):
        with Client(c.port) as client:
            send_and_hear_out(client, mutate(rng, LOG_IN))
            assert not client.key
    assert c.run("SELECT 1") == [["1"]]

"""Framing, and clients' mistakes."""

from harness.scenarios import same
from harness.wire import (SYNC, Client, bind, close, describe, execute, i16, i32, message, one_shot, parse, query,
                          session, startup, strings)


def test_byte_by_byte(raw):
    raw.trickle = True
    same(raw.log_in().run("SELECT 'é'"), [["é"]])
    raw.expect("Parsed Bound Row(7) Complete(SELECT 1) Ready(I)", one_shot("SELECT $1::int", "7"), SYNC)


def test_large_messages(c):
    text = "0123456789" * 400_000
    same(c.run(f"SELECT '{text}'"), [[text]])
    c.send(one_shot("SELECT $1", text), SYNC)
    same(c.result().rows, [[text]])


def test_half_a_message_delays_nobody(c):
    second = query("SELECT 2")
    c.expect("Columns Row(1) Complete Ready(I)", query("SELECT 1"), second[:7])
    with session(c.port) as other:
        other.run("SELECT 1")
    c.expect("Columns Row(2) Complete Ready(I)", second[7:])


def test_mistake_not_a_startup_message(raw):
    for sent in (b"GET / HTTP/1.0\r\n\r\n", i32(0), i32(-1), i32(7) + bytes(3), message("", i16(3, 0) + b"user\0x")):
        with Client(raw.port, raw.timeout) as other:
            other.expect("Fatal? Closed", sent)


def test_mistake_query_before_password(raw):
    raw.expect("Auth(10)", startup())
    raw.expect("Fatal(08P01) Closed", query("SELECT 1"))


def test_mistake_unknown_message_type(c):
    c.expect("Fatal(08P01) Closed", message("?"))


def test_mistake_impossible_length(raw):
    for length in (0, 3, -1, 2**31 - 1):
        with session(raw.port, raw.timeout) as other:
            other.expect("Fatal(08P01)? Closed", b"Q" + i32(length))


def test_mistake_length_disagrees_with_content(c):
    for body in (b"", b"SELECT 1", b"SELECT 1\0more"):
        c.expect("Error(08P01) Ready(I)", message("Q", body))
    for sent in (message("P", strings("", "SELECT $1") + i16(2) + i32(23)), message("E", strings("")),
                 message("B", strings("", "s") + i16(0, 1) + i32(100) + b"short"),
                 message("B", strings("", "s") + i16(0, 1) + i32(-2) + i16(0))):
        c.expect("Released Parsed Error(08P01) Ready(I)", close("S", "s"), parse("SELECT $1", "s"), sent, SYNC)


def test_mistake_wrong_counts(c):
    for sent in (bind("1"), bind("1", "2", "3"), bind("1", "2", formats=[0] * 3), bind("1", "2", results=[0] * 3)):
        c.expect("Parsed Error(08P01) Ready(I)", parse("SELECT $1::int, $2::int"), sent, execute(), SYNC)


def test_mistake_bad_parameter_value(c):
    for sent, code in ((bind("one"), "22P02"), (bind("9999999999"), "22003"), (bind("1", formats=[2]), "22023"),
                       (bind(i32(0, 1), formats=[1]), "22P03"), (bind(i16(1), formats=[1]), "08P01")):
        c.expect(f"Parsed Error({code}) Ready(I)", parse("SELECT $1::int"), sent, execute(), SYNC)


def test_mistake_invalid_utf8(c):
    for text in (b"caf\xe9", b"\xc0\xaf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"):
        c.expect("Error(22021) Ready(I)", query(b"SELECT '" + text + b"'"))
    for sent in (bind(b"caf\xe9"), bind(b"caf\xe9", formats=[1]), bind(b"a\0b")):
        c.expect("Parsed Error(22021) Ready(I)", parse("SELECT $1::text"), sent, execute(), SYNC)


def test_mistake_neither_statement_nor_portal(c):
    for sent in (describe("X"), close("X")):
        c.expect("Error(08P01) Ready(I)", sent, SYNC)

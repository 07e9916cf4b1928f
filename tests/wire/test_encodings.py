"""client_encoding, both ways."""

import struct

from harness.wire import COPY_DONE, SYNC, bind, cells, copy_data, execute, parse, query

TEXT_OID = 25


def bodies(client, *sent):
    client.send(*sent)
    replies = []
    while not replies or replies[-1].kind != "Z":
        replies.append(client.read())
    return [reply.body for reply in replies if reply.kind in "Dd"]


def only_row(client, *sent):
    row, = bodies(client, *sent)
    return row


def test_sql_and_results(raw):
    raw.log_in(client_encoding="latin1")
    assert raw.parameters["client_encoding"] == "LATIN1"
    assert only_row(raw, query(b"SELECT ascii('\xe9'), chr(233)")) == cells("233", b"\xe9")


def test_parameters_in_either_format(raw):
    raw.log_in(client_encoding="WIN1252")
    for form in (0, 1):
        sent = parse("SELECT ascii($1), $1::text") + bind(b"\x80", formats=[form], results=[0, form]) + execute()
        assert only_row(raw, sent, SYNC) == cells("8364", b"\x80")


def test_a_change_holds_for_the_next_statement(c):
    assert only_row(c, query("SET client_encoding = 'LATIN1'; SELECT chr(233)")) == cells(b"\xe9")


def test_a_character_that_the_client_lacks(raw):
    raw.log_in(client_encoding="LATIN1")
    raw.expect("Columns? Error(22P05) Ready(I)", query("SELECT chr(8364)"))
    error = raw.expect("Columns? Error(22P02) Ready(I)", query("SELECT chr(8364)::int"))[-2]
    assert '"?"' in error.fields()["M"]


def test_bytes_that_are_not_in_the_encoding(raw):
    raw.log_in(client_encoding="SJIS")
    raw.expect("Error(22021) Ready(I)", query(b"SELECT '\x81'"))


def test_copy(raw):
    raw.log_in(client_encoding="LATIN1").run("CREATE TEMP TABLE t (a text)")
    raw.expect("CopyIn(text,1)", query("COPY t FROM STDIN"))
    raw.expect("Complete(COPY 1) Ready(I)", copy_data(b"\xe9\n"), COPY_DONE)
    assert raw.run("SELECT ascii(a) FROM t") == [["233"]]
    assert only_row(raw, query("COPY t TO STDOUT")) == b"\xe9\n"


def test_text_inside_binary_arrays_and_records(raw):
    raw.log_in(client_encoding="LATIN1")
    element = struct.pack("!i", 1) + b"\xe9"
    array = struct.pack("!5i", 1, 0, TEXT_OID, 1, 1) + element
    record = struct.pack("!2i", 1, TEXT_OID) + element
    sent = parse("SELECT ascii(($1::text[])[1]), $1, ROW(chr(233))") + bind(array, formats=[1], results=[0, 1, 1])
    assert only_row(raw, sent, execute(), SYNC) == cells("233", array, record)


def test_binary_copy(raw):
    raw.log_in(client_encoding="LATIN1").run("CREATE TEMP TABLE t (a text)")
    rows = b"PGCOPY\n\xff\r\n\0" + struct.pack("!iihi", 0, 0, 1, 1) + b"\xe9" + struct.pack("!h", -1)
    raw.expect("CopyIn(binary,1)", query("COPY t FROM STDIN (FORMAT binary)"))
    raw.expect("Complete(COPY 1) Ready(I)", copy_data(rows), COPY_DONE)
    assert raw.run("SELECT ascii(a) FROM t") == [["233"]]
    assert b"".join(bodies(raw, query("COPY t TO STDOUT (FORMAT binary)"))) == rows

"""COPY on the wire."""

from harness.scenarios import TABLE, holds, same
from harness.wire import (COPY_DONE, FLUSH, SYNC, bind, cells, copy_data, describe, execute, i16, i32, message,
                          one_shot, parse, query, strings)

COPY_BINARY = b"PGCOPY\n\xff\r\n\0" + i32(0, 0) + cells(i32(1), "x") + cells(i32(2), None) + i16(-1)


def test_in_text(c):
    c.run(TABLE)
    c.expect("CopyIn(text,2)", query("COPY t FROM STDIN; SELECT * FROM t ORDER BY a"))
    c.expect("Complete(COPY 3) Columns Row(1,é) Row(2,NULL) Row(3,x\ty) Complete(SELECT 3) Ready(I)",
             copy_data(b"1\t\xc3"), copy_data(b""), copy_data(b"\xa9\n2\t\\"), copy_data("N\n3\tx\\ty"), COPY_DONE)


def test_in_csv_byte_by_byte(c):
    c.run(TABLE)
    c.expect("CopyIn(text,2)", query("COPY t (b, a) FROM STDIN (FORMAT csv, HEADER)"))
    c.expect("Complete(COPY 3) Ready(I)", *map(copy_data, 'b,a\r\n"x,""y""\nz",1\r\n"",2\r\n,3\r\n'), COPY_DONE)
    same(c.run("SELECT b FROM t ORDER BY a"), [['x,"y"\nz'], [""], [None]])


def test_in_binary(c):
    c.run(TABLE)
    c.expect("CopyIn(binary,2)", query("COPY t FROM STDIN (FORMAT binary)"))
    c.expect("Complete(COPY 2) Ready(I)", copy_data(COPY_BINARY[:24]), copy_data(COPY_BINARY[24:]), COPY_DONE)
    same(c.run("SELECT * FROM t ORDER BY a"), [["1", "x"], ["2", None]])


def test_in_extended_ignores_sync(c):
    c.run(TABLE)
    c.expect("Parsed Bound NoData CopyIn(text,2)", parse("COPY t FROM STDIN"), bind(), describe("P"), execute(), SYNC)
    c.expect("Complete(COPY 1) Ready(I)", copy_data("1\tx\n"), FLUSH, COPY_DONE, SYNC)
    holds(c, 1)


def test_fail(c):
    c.run(TABLE)
    c.expect("CopyIn(text,2)", query("COPY t FROM STDIN"))
    c.expect("Error(57014) Ready(I)", copy_data("1\tx\n"), message("f", strings("changed my mind")))
    holds(c)


def test_in_bad_row_keeps_nothing(c):
    c.run(TABLE)
    for row, code in ((b"one\tx\n", "22P02"), (b"1\n", "22P04"), (b"1\tx\ty\n", "22P04"), (b"1\t\xff\n", "22021")):
        c.expect("CopyIn(text,2)", query("COPY t FROM STDIN"))
        c.expect(f"Error({code}) Ready(I)", copy_data("1\tx\n"), copy_data(row), copy_data("2\tx\n"), COPY_DONE)
    holds(c)


def test_out_text_and_csv(c):
    c.run(f"{TABLE}; INSERT INTO t VALUES (1, 'x,y'), (2, NULL)")
    c.expect("CopyOut(text,2) CopyData(1\tx,y\n) CopyData(2\t\\N\n) CopyDone Complete(COPY 2) Ready(I)",
             query("COPY t TO STDOUT"))
    c.expect('Parsed Bound CopyOut(text,2) CopyData(a,b\n) CopyData(1,"x,y"\n) CopyData(2,\n) CopyDone '
             "Complete(COPY 2) Ready(I)", one_shot("COPY (SELECT * FROM t ORDER BY a) TO STDOUT CSV HEADER"), SYNC)


def test_out_binary(c):
    replies = c.expect("CopyOut(binary,2) CopyData CopyData CopyData? CopyData? CopyDone Complete(COPY 2) Ready(I)",
                       query("COPY (VALUES (1, 'x'), (2, NULL)) TO STDOUT (FORMAT binary)"))
    same(b"".join(reply.body for reply in replies if reply.kind == "d"), COPY_BINARY)


def test_out_error(c):
    c.expect("CopyOut(text,1)? CopyData(3\n)? CopyData(6\n)? Error(22012) Ready(I)",
             query("COPY (SELECT 6 / (3 - n) FROM generate_series(1, 5) n) TO STDOUT"))

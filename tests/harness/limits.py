"""Input at the limits: what is large but real, and what is past a limit."""

from __future__ import annotations

import gzip
import struct
from collections.abc import Callable

DEPTH = 100_000
NUMBERS = [str(n) for n in range(100_000)]
JOINED = " ".join(f"JOIN t t{n} ON t{n}.a = t{n - 1}.a" for n in range(1, 64))
LARGE = {
    "in list": (f"SELECT count(*) FROM generate_series(99990, 100010) n WHERE n IN ({','.join(NUMBERS)})", 10),
    "values": (f"SELECT count(*) FROM (VALUES ({'),('.join(NUMBERS[:10_000])})) v", 10_000),
    "columns": (f"CREATE TEMP TABLE wide AS SELECT {','.join(f'{n} c{n}' for n in range(1600))}; "
                "SELECT c1599 FROM (TABLE wide) w", 1599),
    "tables": (f"CREATE TEMP TABLE t AS SELECT generate_series(1, 50) a; SELECT count(*) FROM t t0 {JOINED}", 50),
    "field": ("CREATE TEMP TABLE big AS SELECT repeat('x', 100000000) s; SELECT length(s) FROM big", 100_000_000),
}
TOO_DEEP = {
    "parentheses": f"SELECT {'(' * DEPTH}1{')' * DEPTH}",
    "operators": f"SELECT 1{' + 1' * DEPTH * 3}",
    "subqueries": f"{'SELECT (' * DEPTH}SELECT 1{')' * DEPTH}",
    "json": f"SELECT '{'[' * DEPTH}{']' * DEPTH}'::jsonb",
    "regular expression": f"SELECT 'a' ~ '{'(' * DEPTH}a{')' * DEPTH}'",
}
MOST_PARAMETERS = (f"SELECT 65534 IN ({','.join(['%s'] * 65535)})", list(range(65535)))
MB = 1 << 20


def gzipped(first: bytes, repeated: bytes, megabytes: int) -> bytes:
    return gzip.compress(first) + gzip.compress(repeated * (MB // len(repeated))) * megabytes


def zstd_run(first: bytes, byte: bytes, megabytes: int) -> bytes:
    """One frame: a raw block, then blocks that each repeat the byte for 128 KB."""
    def block(kind: int, size: int, last: bool = False) -> bytes:
        return (size << 3 | kind << 1 | last).to_bytes(3, "little")

    return (b"\x28\xb5\x2f\xfd\x00\x38" + block(0, len(first)) + first + (block(1, MB // 8) + byte) * 8 * megabytes
            + block(0, 0, last=True))


def thrift(fields: dict[int, int | bytes | list[bytes] | tuple[bytes]]) -> bytes:
    """A struct in the compact protocol. A list holds structs, and a tuple is one struct."""
    def varint(number: int) -> bytes:
        return bytes([number & 127 | 128]) + varint(number >> 7) if number > 127 else bytes([number])

    out = b""
    for field, value in fields.items():
        if isinstance(value, int):
            kind, body = 6, varint(2 * value)
        elif isinstance(value, bytes):
            kind, body = 8, varint(len(value)) + value
        elif isinstance(value, list):
            kind, body = 9, b"\xfc" + varint(len(value)) + b"".join(value)
        else:
            kind, body = 12, value[0]
        out += bytes([kind]) + varint(2 * field) + body
    return out + b"\0"


def parquet_zeros(pages: int, megabytes: int, declared: int = 0, in_footer: bool = True) -> bytes:
    """A column of bigint zeros, in zstd pages that each expand to so many megabytes, or say that they do."""
    stored, plain, rows = zstd_run(b"", b"\0", megabytes), declared or megabytes * MB, megabytes * MB // 8
    chunk = (thrift({1: 0, 2: plain, 3: len(stored), 5: (thrift({1: rows, 2: 0, 3: 3, 4: 3}),)}) + stored) * pages
    details = thrift({1: 2, 4: 6, 5: rows * pages, 6: plain * pages * in_footer, 7: len(chunk), 9: 4})
    footer = thrift({1: 1, 2: [thrift({4: b"schema", 5: 1}), thrift({1: 2, 3: 0, 4: b"a"})], 3: rows * pages,
                     4: [thrift({1: [thrift({2: 4, 3: (details,)})], 3: rows * pages})]})
    return b"PAR1" + chunk + footer + struct.pack("<I", len(footer)) + b"PAR1"


BOMBS: dict[str, Callable[[], bytes]] = {
    "one-field.csv.gz": lambda: gzipped(b"a\n", b"x", 10_000),
    "short-rows.csv.gz": lambda: gzipped(b"a\n", b"1\n", 10_000),
    "long-rows.csv.gz": lambda: gzipped(b"a,b,c\n", b"12345,the same row over and over,2024-01-01\n", 1000),
    "records.jsonl.gz": lambda: gzipped(b"", b'{"a": 1}\n', 10_000),
    "one-field.csv.zst": lambda: zstd_run(b"a\n", b"x", 100_000),
    "blank-lines.csv.zst": lambda: zstd_run(b"a\n1\n", b"\n", 100_000),
    "spaces.json.zst": lambda: zstd_run(b'[{"a": 1},', b" ", 100_000),
    "many-pages.parquet": lambda: parquet_zeros(1000, 100),
    "one-page.parquet": lambda: parquet_zeros(1, 1000, in_footer=False),
    "declared-length.parquet": lambda: parquet_zeros(1, 1, declared=2000 * MB, in_footer=False),
}
WIDE_ROW = b"1," + b"x" * 1021 + b"\n"
COMPRESSIBLE: dict[str, tuple[Callable[[], bytes], int]] = {
    "same-rows.csv.gz": (lambda: gzipped(b"a,b\n", WIDE_ROW, 80), 80 * 1024),
    "long-field.csv.zst": (lambda: zstd_run(b"a,b\n1,x\n1,", b"x", 100), 2),
    "zeros.parquet": (lambda: parquet_zeros(80, 1), 80 * MB // 8),
}

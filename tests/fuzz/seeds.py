"""Writes the fuzzers' first inputs: python3 seeds.py FOLDER CATALPA. Most are taken from the project's other tests."""

from __future__ import annotations

import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SQL_TESTS = Path(__file__).parent.parent / "sql"
TABLE = ("SELECT i AS id, nullif(i % 3, 0) * 1.25 AS price, i / 7.0::float8 AS ratio, 'row, \"' || i % 4 AS label, "
         "date '2024-02-27' + i AS day, timestamptz '2024-01-01' + i * interval '7 h' AS at, i % 2 = 0 AS even, "
         "ARRAY[i, NULL] AS list, jsonb_build_object('a', i) AS more FROM generate_series(1, 12) i")
TYPE_NAMES = {"int": "int4", "integer": "int4", "bigint": "int8", "smallint": "int2", "real": "float4",
              "boolean": "bool"}


def statements() -> Iterator[str]:
    for file in sorted(SQL_TESTS.rglob("*.sql")):
        yield from file.read_text().split("\n\n")


def typed_literals() -> Iterator[str]:
    for sql in statements():
        for text, name, array in re.findall(r"'([^']*)'::(\w+)(\[\])?", sql):
            yield f"{'_' if array else ''}{TYPE_NAMES.get(name, name)} {text}"
            yield f"{'_' if array else ''}{TYPE_NAMES.get(name, name)}:\0\0\0\1\0\0\0\0"
        for name, text in re.findall(r"\b(date|time|timetz|timestamp|timestamptz|interval) '([^']*)'", sql, re.I):
            yield f"{name.lower()} {text}"


def messages() -> Iterator[bytes]:
    def message(kind: bytes, body: bytes) -> bytes:
        return kind + struct.pack("!i", len(body) + 4) + body

    yield b"\0" + message(b"", b"\0\3\0\0user\0catalpa\0options\0-c a=b\0_pq_.x\0y\0\0")
    yield b"\1" + message(b"p", b"SCRAM-SHA-256\0\0\0\0\x0bn,,n=,r=abc")
    yield (b"\2" + message(b"P", b"s\0SELECT $1\0\0\1\0\0\0\x17") + message(b"D", b"Ss\0")
           + message(b"B", b"\0s\0\0\1\0\0\0\1\0\0\0\0017\0\0") + message(b"E", b"\0\0\0\0\0") + message(b"Q", b";\0"))


def main(folder: Path, catalpa: Path) -> None:
    inputs: dict[str, list[bytes]] = {
        "wire": list(messages()),
        "types": [text.encode() for text in sorted(set(typed_literals()))],
        "sql": [re.sub(r"\bFROM \w+\b(?!\()", "FROM t", sql).encode() for sql in statements()],
        "csv": [b"Title\n\n\xef\xbb\xbfa;b\r\n1,5;03/14/2024\r\n;NA\r\n",
                b"R\0\0\0\0003A\r?"],  # an error, whose line is counted from the byte before the data
        "json": [b'[{"a": [1.0, {"b": "\\u00e9"}]}]'],
        "parquet": [],
        "arrow": [file.read_bytes() for file in sorted(Path(__file__).parent.glob("../spark/recorded/*"))],
    }
    for target, contents in inputs.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(contents):
            (folder / target / f"seed-{number}").write_bytes(content)
    copies = ["'csv/table.csv' (FORMAT csv, HEADER)", "'csv/table.csv.gz' (FORMAT csv, HEADER)",
              "'json/table.json' (FORMAT json)",
              *(f"'parquet/{codec}.parquet' (FORMAT parquet, COMPRESSION {codec})"
                for codec in ("uncompressed", "snappy", "zstd"))]
    subprocess.run([catalpa, "-c", ";".join(f"COPY ({TABLE}) TO {copy}" for copy in copies)], cwd=folder, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]).resolve())

"""Tables written with COPY TO come back the same."""

import pytest

COLUMNS = {
    "b": "i % 3 = 0",
    "i2": "(i % 1000 - 500)::int2",
    "i4": "i * 7919",
    "i8": "i::int8 * 99991 * 99991 * (1 - i % 3)",
    "f4": "(i / 7.0)::float4",
    "f8": "CASE i % 50 WHEN 1 THEN 'NaN' WHEN 2 THEN '-Infinity' ELSE i / 7.0::float8 * 1e-7 END",
    "price": "(i % 977 * 0.25)::numeric(10, 2)",
    "wide": "i::numeric * 1e20 + 0.5",
    "odd": "CASE i % 50 WHEN 1 THEN 'NaN' ELSE i * 1e40 END",
    "few": "(ARRAY['a,b', '', 'q\"q', E'two\\nlines', 'é\\'])[i % 5 + 1]",
    "many": "md5(i::text)",
    "bytes": "decode(md5(i::text), 'hex')",
    "id": "md5(i::text)::uuid",
    "day": "CASE i % 50 WHEN 1 THEN 'infinity' ELSE date '1960-01-01' + i END",
    "clock": "time '00:00' + i * interval '1.5 s'",
    "at": "CASE i % 50 WHEN 1 THEN '-infinity' ELSE timestamp '1969-06-01' + i * interval '7001.25 s' END",
    "instant": "timestamptz '2024-01-01 00:00+02' + i * interval '1 h'",
    "span": "make_interval(months => i % 14 - 3, days => i % 9, secs => i / 8.0)",
    "list": "(ARRAY[i, NULL, -i])[1:i % 4]",
    "words": "ARRAY['x y', i::text]",
    "grid": "ARRAY[[i, 1], [2, 3]]",
    "doc": "jsonb_build_object('k', i, 'v', ARRAY['a', NULL])",
}


@pytest.fixture(scope="module")
def db(shared_server):
    values = ", ".join(f"CASE WHEN (i + {n}) % 11 > 0 THEN {value} END AS {name}"
                       for n, (name, value) in enumerate(COLUMNS.items()))
    with shared_server.connect() as connection:
        connection.execute(f"CREATE TEMP TABLE t AS SELECT {values} FROM generate_series(1, 2000) i")
        yield connection


def as_text(db, source, columns=COLUMNS):
    return db.execute(f"SELECT {', '.join(f'{name}::text' for name in columns)} FROM {source}").fetchall()


@pytest.mark.parametrize("codec", ["snappy", "zstd", "gzip", "lz4", "brotli", "none"])
def test_parquet_keeps_values_and_types(db, codec):
    db.execute(f"COPY t TO 't.parquet' (FORMAT parquet, COMPRESSION {codec})")
    assert as_text(db, "'t.parquet'") == as_text(db, "t")
    types = [[column.type_code for column in db.execute(f"SELECT * FROM {source} LIMIT 0").description]
             for source in ("t", "'t.parquet'")]
    assert types[0] == types[1]


@pytest.mark.parametrize("name", ["text", "csv.gz", "binary.zst", "json", "parquet"])
def test_copy_from_reads_what_copy_to_wrote(db, name):
    columns = [column for column in COLUMNS if (name, column) != ("json", "grid")]
    options = f"'t.{name}' (FORMAT {name.split('.')[0]})"
    db.execute(f"DROP TABLE IF EXISTS u; CREATE TEMP TABLE u AS SELECT {', '.join(columns)} FROM t LIMIT 0")
    db.execute(f"COPY t ({', '.join(columns)}) TO {options}; COPY u FROM {options}")
    assert as_text(db, "u", columns) == as_text(db, "t", columns)


@pytest.mark.parametrize("name, options", [("t.csv", "csv, HEADER"), ("t.jsonl.gz", "json")])
def test_inference_changes_no_value(db, name, options):
    columns = ["b", "i2", "i8", "price", "wide", "few", "many", "id", "clock", "instant"]
    db.execute(f"COPY t ({', '.join(columns)}) TO '{name}' (FORMAT {options})")
    columns = columns[1:] if name == "t.csv" else columns  # COPY writes t and f, which stay text
    assert as_text(db, f"'{name}'", columns) == as_text(db, "t", columns)


def test_parquet_files_of_other_shapes_make_one_table(shared_server, db):
    (shared_server.files / "parts").mkdir()
    db.execute("COPY (SELECT 1::int2 AS n, NULL::int AS s) TO 'parts/1.parquet' (FORMAT parquet)")
    db.execute("COPY (SELECT 'x' AS s, 2.5 AS n, true AS extra) TO 'parts/2.parquet' (FORMAT parquet)")
    assert as_text(db, "'parts'", ["n", "s", "extra"]) == [("1", None, None), ("2.5", "x", "true")]


def test_rows_from_many_threads_are_written_in_order(db):
    db.execute("CREATE TEMP TABLE big AS SELECT i, 'row ' || i AS t FROM generate_series(1, 300000) i")
    for name, options in ("big.parquet", "parquet"), ("big.csv.gz", "csv, HEADER"):
        db.execute(f"COPY big TO '{name}' (FORMAT {options})")
        numbered = f"SELECT *, row_number() OVER () AS n FROM '{name}'"
        in_place = db.execute(f"SELECT count(*) FROM ({numbered}) x WHERE i = n AND t = 'row ' || n")
        assert in_place.fetchone() == (300000,)


def test_row_groups_that_cannot_match_are_not_read(shared_server, db):
    db.execute("COPY (SELECT i FROM generate_series(1, 400000) i) TO 'big.parquet' (FORMAT parquet)")
    with (shared_server.files / "big.parquet").open("r+b") as file:
        file.seek(1000)
        file.write(b"damage")
    assert db.execute("SELECT count(*) FROM 'big.parquet' WHERE i > 399990").fetchall() == [(10,)]
    with pytest.raises(Exception, match="corrupt"):
        db.execute("SELECT sum(i) FROM 'big.parquet'")

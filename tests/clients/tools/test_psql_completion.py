"""Pressing Tab in psql, on a terminal of its own. Debian's psql is tried, and that of $POSTGRES_BIN."""

import os
import pty
import select
import shutil
import subprocess

import pytest

from differential.postgres import programs
from harness.server import PATIENCE

PROMPT, REPORT = b"ready> ", b"completed:"


def read_until(terminal, marker):
    seen = b""
    while marker not in seen:
        assert select.select([terminal], [], [], PATIENCE)[0], seen
        seen += os.read(terminal, 4096)
    return seen


@pytest.fixture(scope="module", params=["system", "newest"])
def complete(request, shop):
    """Gives the line as it stands after one Tab, which psql is made to echo and not to run."""
    terminal, other_end = pty.openpty()
    program = shutil.which("psql") if request.param == "system" else programs() / "psql"
    with subprocess.Popen([program, "-Xq", "-v", f"PROMPT1={PROMPT.decode()}"], stdin=other_end, stdout=other_end,
                          stderr=other_end, env=shop.env | {"TERM": "dumb", "PSQL_HISTORY": os.devnull,
                                                            "INPUTRC": os.devnull, "COLUMNS": "200"}):
        os.close(other_end)

        def run(typed):
            read_until(terminal, PROMPT)
            line_start, line_end = "\x01", "\x05"
            os.write(terminal, f"{typed}\t{line_start}\\echo 'completed\\072{line_end}\\072end'\n".encode())
            shown = b""
            while not shown.endswith(b":end"):
                shown += os.read(terminal, 1) if select.select([terminal], [], [], PATIENCE)[0] else pytest.fail(shown)
            return shown[shown.index(REPORT) + len(REPORT):-len(b":end")].decode().strip()
        yield run
        os.close(terminal)


@pytest.mark.parametrize(("typed", "rest"), [
    ("SELECT * FROM cit", "ies"),
    ("SELECT * FROM archive.no", "tes"),
    ("SELECT * FROM pg_catalog.pg_stat_ac", "tivity"),
    ("UPDATE orders SET qu", "antity"),
    ("ALTER TABLE orders DROP CONSTRAINT sa", "ne"),
    ("ALTER TABLE orders ALTER price TYPE timestampt", "z"),
    ("DROP INDEX orders_by", "_price"),
    ("DROP VIEW sp", "ending"),
    ("DROP FUNCTION with_", "tax"),
    ("DROP TYPE moo", "d"),
    ("ALTER SEQUENCE tic", "kets"),
    ("REFRESH MATERIALIZED VIEW or", "der_count"),
    ("DROP SCHEMA ar", "chive"),
    ("SET ROLE cat", "alpa"),
    ("SHOW statement_t", "imeout"),
    ("SET bytea_output TO es", "cape"),
])
def test_a_name_is_completed(complete, typed, rest):
    assert complete(typed) == typed + rest

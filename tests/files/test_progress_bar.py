"""`catalpa -c` shows that long work is under way, on a terminal only."""

import os
import pty
import subprocess

from harness.server import BINARY, run_catalpa

LONG_WORK = "SELECT 1 AS n FROM pg_sleep(1.2)"


def test_a_terminal_gets_a_bar():
    reader, terminal = pty.openpty()
    with os.fdopen(reader, "rb", buffering=0) as screen, os.fdopen(terminal, "wb") as stderr:
        done = subprocess.run([BINARY, "-c", LONG_WORK], stdout=subprocess.PIPE, stderr=stderr, check=True)
        shown = screen.read(4096)
    assert done.stdout == b"n\n1\n"
    assert shown.startswith(b"\r[")


def test_a_pipe_gets_none():
    assert run_catalpa("-c", LONG_WORK).stderr == ""

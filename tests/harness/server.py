"""Throwaway servers on loopback."""

from __future__ import annotations

import os
import re
import signal
import socket
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import psycopg

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("CATALPA_BIN", ROOT / "server/catalpa")).resolve()
USER = "catalpa"
PASSWORD = "tests-only"
PATIENCE = 60  # seconds, for anything that should take far less


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def run_catalpa(*arguments: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
    """Run the program to its end, as for -c."""
    return subprocess.run([BINARY, *arguments], capture_output=True, text=True, timeout=PATIENCE, **options)


class Server:
    """One server, with everything of its own below `home`. It may be stopped and started again."""

    def __init__(self, home: Path, options: Sequence[str | Path] = (), password: str | None = PASSWORD,
                 launcher: Sequence[str] = ()) -> None:
        self.home, self.options, self.password, self.launcher = home, options, password, launcher
        self.files, self.data_dir, self.log_file = home / "files", home / "data", home / "server.log"
        self.files.mkdir(exist_ok=True)
        self.start()

    def start(self) -> None:
        environment = os.environ | {"CATALPA_PASSWORD": self.password or ""}
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.launcher, BINARY, "--port", "0", "--socket-dir", self.home, "--data-dir", self.data_dir,
                 *self.options], cwd=self.files, env=environment,
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, text=True)
        assert self.process.stdout
        self.welcome = ""
        with self.process.stdout as lines:
            for line in lines:
                self.welcome += line
                if ready := re.match(r"\s+(psql .* -p (\d+) .*)", line):
                    self.psql_line, self.port = ready[1], int(ready[2])
                    return
        self.process.wait()
        raise RuntimeError(f"the server did not start: {self.log}")

    def stop(self) -> None:
        """Stop it as an operator would. A crash or a sanitizer's report fails the test."""
        if self.process.returncode in (0, -signal.SIGKILL):
            return
        self.process.send_signal(signal.SIGTERM)
        try:
            assert self.process.wait(PATIENCE) == 0, self.log[-8000:]
        finally:
            self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def restart(self) -> None:
        self.stop()
        self.start()

    @property
    def log(self) -> str:
        return self.log_file.read_text(errors="replace")

    @property
    def url(self) -> str:
        return f"postgresql://{USER}:{self.password}@127.0.0.1:{self.port}/postgres"

    @property
    def env(self) -> dict[str, str]:
        """The environment in which a libpq client reaches this server."""
        others = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        return others | {"PGHOST": "127.0.0.1", "PGPORT": str(self.port), "PGUSER": USER,
                         "PGPASSWORD": self.password or "", "PGDATABASE": "postgres", "PGCLIENTENCODING": "UTF8"}

    def connect(self, autocommit: bool = True, **parameters: Any) -> psycopg.Connection[tuple[Any, ...]]:
        return psycopg.connect(self.url, autocommit=autocommit, **parameters)

    def client(self, *command: str | Path, env: Mapping[str, str] | None = None, stdin: str = "") -> str:
        """What a client program prints. It must succeed."""
        done = subprocess.run(command, env=self.env | dict(env or {}), cwd=self.files, input=stdin,
                              capture_output=True, text=True, timeout=5 * PATIENCE)
        assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
        return done.stdout

    def psql(self, *commands: str) -> str:
        """Unaligned rows, with no headers."""
        return self.client("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", *(f"--command={c}" for c in commands))

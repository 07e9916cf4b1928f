"""A PostgreSQL server of the test's own, on loopback."""

import contextlib
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness.server import free_port


def programs() -> Path:
    """$POSTGRES_BIN, or the newest version that Debian has installed."""
    if "POSTGRES_BIN" in os.environ:
        return Path(os.environ["POSTGRES_BIN"])
    found = list(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        raise FileNotFoundError("install the postgresql package, or set POSTGRES_BIN")
    return max(found, key=lambda path: float(path.parts[-3])).parent


@contextlib.contextmanager
def running_postgres() -> Iterator[str]:
    """Yields the connection string."""
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    port, password = free_port(), secrets.token_hex()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(password)
        if user:
            shutil.chown(folder, user)
        initdb = ["-D", "data", "-U", "test", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--locale=C"]
        subprocess.check_output([programs() / "initdb", *initdb, "--no-sync"], cwd=folder, user=user)
        address = ["-h", "127.0.0.1", "-p", str(port)]
        command = [str(programs() / "postgres"), "-D", "data", *address, "-k", "", "--jit=off"]
        with subprocess.Popen(command, cwd=folder, user=user, stderr=subprocess.DEVNULL) as server:
            try:
                ready = [str(programs() / "pg_isready"), "-q", *address]
                while server.poll() is None and subprocess.run(ready, check=False).returncode:
                    time.sleep(0.05)
                yield f"host=127.0.0.1 port={port} user=test password={password} dbname=postgres"
            finally:
                server.send_signal(signal.SIGINT)

"""pgbench's built-in scripts, directly and through PgBouncer."""

import os
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness.server import PASSWORD, PATIENCE, USER

TOTALS = """SELECT (SELECT sum(abalance) FROM pgbench_accounts) - (SELECT coalesce(sum(delta), 0) FROM pgbench_history),
                   (SELECT count(*) FROM pgbench_accounts)"""


@pytest.fixture(scope="module")
def bank(shared_server):
    shared_server.client("pgbench", "--initialize", "--quiet")
    return shared_server


@pytest.fixture
def bouncer_port(bank):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        Path(folder, "users").write_text(f'"{USER}" "{PASSWORD}"\n')
        Path(folder, "config").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={bank.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = {folder}/users\npool_mode = transaction\ndefault_pool_size = 2\n"
            "log_connections = 0\nlog_disconnections = 0\n")
        with subprocess.Popen(["/usr/sbin/pgbouncer", f"{folder}/config"], stderr=subprocess.PIPE, text=True,
                              user="nobody" if os.geteuid() == 0 else None) as bouncer:
            try:
                assert any("process up" in line for line in bouncer.stderr)
                yield port
            finally:
                bouncer.terminate()
                bouncer.wait(PATIENCE)


def run_and_audit(bank, *options):
    report = bank.client("pgbench", "--no-vacuum", "--client=4", "--transactions=20", *options)
    assert "number of transactions actually processed: 80/80" in report
    assert bank.psql(TOTALS) == "0|100000\n"


@pytest.mark.parametrize("mode", ["simple", "extended", "prepared"])
def test_built_in_scripts(bank, mode):
    run_and_audit(bank, f"--protocol={mode}", "-b", "tpcb-like", "-b", "simple-update", "-b", "select-only")


@pytest.mark.parametrize("mode", ["simple", "extended"])
def test_through_pgbouncer_in_transaction_mode(bank, bouncer_port, mode):
    run_and_audit(bank, f"--protocol={mode}", f"--port={bouncer_port}")

"""Passwords, the Unix socket, and TLS."""

import secrets
import signal
import ssl
import stat
import subprocess
import time

import psycopg
import pytest

from harness.server import PASSWORD, PATIENCE
from harness.wire import SSL_REQUEST, Client, cells, message, session, startup, strings


def refusal(server, **parameters):
    with pytest.raises(psycopg.OperationalError) as error:
        server.connect(**parameters)
    return str(error.value)


def user_of(server, **parameters):
    with server.connect(**parameters) as db:
        return db.execute("SELECT current_user").fetchone()[0]


def salt_for(server, user):
    with Client(server.port) as client:
        client.expect("Auth(10)", startup(user=user))
        challenge, = client.expect("Auth(11)", message("p", strings("SCRAM-SHA-256") + cells("n,,n=,r=abc")[2:]))
        return challenge.body.split(b",", 1)[1]


def make_certificate(folder, name):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", f"/CN={name}", "-keyout", folder / "key", "-out", folder / "cert"],
                   check=True, capture_output=True)
    return ssl.PEM_cert_to_DER_cert((folder / "cert").read_text())


def certificate_of(server):
    with Client(server.port) as client:
        return client.start_tls(alpn=True).getpeercert(binary_form=True)


def wait_for_log(server, text):
    deadline = time.monotonic() + PATIENCE
    while text not in server.log:
        assert time.monotonic() < deadline, server.log
        time.sleep(0.01)


def test_the_first_password_is_made_once_and_kept_private(start_server):
    server = start_server(password=None)
    file = server.data_dir / "password"
    password = file.read_text().strip()
    for path in (file, server.data_dir, server.data_dir / "server.key"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    server.restart()
    assert user_of(server, password=password) == "catalpa"
    assert password not in server.welcome + server.log


def test_a_password_from_the_environment_lasts_for_one_run(server):
    server.password = None
    server.restart()
    assert "password authentication failed" in refusal(server, password=PASSWORD)


def test_alter_role_replaces_the_password_from_the_environment(server, db):
    db.execute("ALTER ROLE catalpa PASSWORD 'changed'")
    assert "password authentication failed" in refusal(server)
    assert user_of(server, password="changed") == "catalpa"


def test_the_servers_own_user_needs_no_password_on_the_socket(server):
    assert user_of(server, host=str(server.home), password="") == "catalpa"
    assert "does not exist" in refusal(server, host=str(server.home), user="absent")


def test_roles_and_their_grants_survive_a_restart(server):
    server.psql("CREATE USER ann PASSWORD 'pässword'", "CREATE TABLE t AS SELECT 1 a", "GRANT SELECT ON t TO ann",
                "ALTER ROLE ann SET timezone = 'Asia/Tokyo'", "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO ann")
    server.restart()
    server.psql("CREATE TABLE u AS SELECT 2 b")
    with server.connect(user="ann", password="pa\u0308ssword") as db:  # SASLprep makes the two spellings one
        assert db.execute("SELECT a, b, current_setting('timezone') FROM t, u").fetchall() == [(1, 2, "Asia/Tokyo")]


@pytest.mark.parametrize("definition", ["NOLOGIN PASSWORD 'x'", "LOGIN", "LOGIN PASSWORD 'x' VALID UNTIL '2001-01-01'"])
def test_a_failed_login_does_not_say_why(server, definition):
    absent = refusal(server, user="ann", password="x")
    server.psql(f"CREATE ROLE ann {definition}")
    assert refusal(server, user="ann", password="x") == absent


def test_a_missing_role_has_a_steady_salt_of_its_own(server):
    before = salt_for(server, "absent")
    server.restart()
    assert salt_for(server, "absent") == before != salt_for(server, "missing")
    assert len(before) == len(salt_for(server, "catalpa"))


def test_passwords_reach_neither_the_log_nor_other_sessions(start_server):
    server = start_server("--log-level", "debug", "--slow-query", "0")
    with session(server.port) as client:
        assert client.ask("CREATE USER bob PASSWORD 'hunter2' 'hunter2'").error == "42601"
        client.run("SELECT 1; CREATE USER ann PASSWORD 'hunter2'")
        assert "hunter2" not in server.psql("SELECT query FROM pg_stat_activity")
    assert "SELECT 1" in server.log and "hunter2" not in server.log


def test_a_users_text_cannot_forge_a_log_line(server):
    refusal(server, user="x\nforged")
    assert "x\\x0aforged" in server.log


def test_connect_privilege_and_connection_limit(server, db):
    db.execute("CREATE USER ann PASSWORD 'x' CONNECTION LIMIT 1")
    with server.connect(user="ann", password="x"):
        assert "too many connections for role" in refusal(server, user="ann", password="x")
    db.execute("CREATE USER bob PASSWORD 'x'; REVOKE CONNECT ON DATABASE postgres FROM PUBLIC")
    assert "permission denied for database" in refusal(server, user="bob", password="x")


def test_only_chosen_roles_name_a_path(server, db):
    (server.files / "pay.csv").write_text("amount\n10\n")
    db.execute("CREATE USER ann PASSWORD 'x'; CREATE TABLE pay USING csv OPTIONS (path 'pay.csv'); CACHE TABLE pay")
    with server.connect(user="ann", password="x") as ann:
        for sql in ("TABLE pay", "SELECT * FROM 'pay.csv'", "SELECT * FROM read_csv('pay.csv')", "TABLE pg_authid",
                    "SELECT * FROM 'absent.csv'", "SELECT absent FROM 'pay.csv'", "COPY (SELECT 1) TO 'out.csv'",
                    "CREATE TEMP TABLE t USING csv OPTIONS (path 'pay.csv')", "CLEAR CACHE"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                ann.execute(sql)
        db.execute("GRANT SELECT ON pay TO ann")
        assert ann.execute("TABLE pay").fetchall() == [(10,)]
        db.execute("GRANT pg_read_server_files TO ann")
        assert ann.execute("SELECT * FROM 'pay.csv'").fetchall() == [(10,)]


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_its_own_certificate_verifies_and_binds_the_channel(server, host):
    assert user_of(server, host=host, sslmode="verify-full", sslrootcert=str(server.data_dir / "server.crt"),
                   channel_binding="require") == "catalpa"


def test_an_address_other_than_loopback_requires_tls(start_server):
    server = start_server("--listen", "0.0.0.0", password=secrets.token_hex())
    assert "requires TLS" in refusal(server, sslmode="disable")
    assert user_of(server, sslmode="require") == "catalpa"


def test_plain_text_before_the_handshake_is_rejected(server):
    with Client(server.port) as client:
        client.expect("Fatal(08P01) Closed", SSL_REQUEST + startup())


def test_direct_tls_needs_alpn(server):
    with Client(server.port) as client:
        client.start_tls()
        client.expect("Fatal(08P01) Closed", startup())


def test_a_stripped_offer_of_channel_binding_is_noticed(server):
    with Client(server.port) as client:
        client.start_tls(alpn=True)
        client.expect("Auth(10)", startup())
        client.expect("Fatal(28000) Closed", message("p", strings("SCRAM-SHA-256") + cells("y,,n=,r=abc")[2:]))


def test_sighup_reloads_the_certificate_unless_it_is_broken(start_server, tmp_path):
    first = make_certificate(tmp_path, "first")
    server = start_server("--tls-cert", tmp_path / "cert", "--tls-key", tmp_path / "key")
    with server.connect(sslmode="require") as db:
        assert certificate_of(server) == first
        second = make_certificate(tmp_path, "second")
        server.process.send_signal(signal.SIGHUP)
        wait_for_log(server, "reloaded the certificate")
        (tmp_path / "cert").write_text("broken")
        server.process.send_signal(signal.SIGHUP)
        wait_for_log(server, "keeping the old certificate")
        assert certificate_of(server) == second
        assert db.execute("SELECT 1").fetchone() == (1,)

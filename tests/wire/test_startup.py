"""Start-up: versions, encryption, settings and passwords."""

from harness.scenarios import same
from harness.wire import GSSENC_REQUEST, SSL_REQUEST, TERMINATE, require, startup


def test_protocol_3_0(raw):
    same(len(raw.log_in((3, 0)).key), 8)
    raw.expect("Closed", TERMINATE)


def test_protocol_3_2(raw):
    require(8 <= len(raw.log_in((3, 2)).key) <= 260, f"BackendKeyData has {len(raw.key)} bytes")


def test_newer_minor_version(raw):
    raw.expect("Negotiate(3.2)", startup((3, 99)))
    raw.authenticate()


def test_unknown_protocol_options(raw):
    raw.expect("Negotiate(3.0,_pq_.one,_pq_.two)", startup((3, 0), **{"_pq_.one": "1", "_pq_.two": "2"}))
    raw.authenticate()


def test_newer_major_version(raw):
    raw.expect("Fatal(0A000) Closed", startup((4, 0)))


def test_ssl_request(raw):
    raw.send(SSL_REQUEST)
    same(raw.socket.recv(8), b"S")
    raw.start_tls()
    same(raw.log_in().run("SELECT repeat('x', 100000)"), [["x" * 100000]])


def test_direct_tls(raw):
    same(raw.start_tls(alpn=True).selected_alpn_protocol(), "postgresql")
    raw.log_in()


def test_gssenc_request(raw):
    raw.send(GSSENC_REQUEST)
    same(raw.socket.recv(8), b"N")
    raw.send(SSL_REQUEST)
    same(raw.socket.recv(8), b"S")
    raw.start_tls()
    raw.log_in()


def test_parameter_status(c):
    wanted = {"application_name": "", "client_encoding": "UTF8", "DateStyle": "ISO, MDY",
              "default_transaction_read_only": "off", "in_hot_standby": "off", "integer_datetimes": "on",
              "IntervalStyle": "postgres", "is_superuser": "on", "scram_iterations": "4096",
              "search_path": '"$user", public', "server_encoding": "UTF8", "session_authorization": "catalpa",
              "standard_conforming_strings": "on", "TimeZone": "UTC"}
    for name, value in wanted.items():
        same((name, c.parameters.get(name)), (name, value))
    same(c.parameters.get("server_version", "")[:3], "18.")


def test_settings(raw):
    raw.log_in(application_name="wire", client_encoding="utf-8", TimeZone="Asia/Tokyo", DateStyle="ISO",
               extra_float_digits="3")
    same([raw.parameters.get(name) for name in ("application_name", "client_encoding", "TimeZone")],
         ["wire", "UTF8", "Asia/Tokyo"])
    same(raw.run("SELECT timestamptz '2024-01-01 00:00Z'"), [["2024-01-01 09:00:00+09"]])


def test_options(raw):
    raw.log_in(options=r"-c statement_timeout=5s --application-name=two\ words")
    same(raw.parameters.get("application_name"), "two words")
    same(raw.run("SET statement_timeout = 0; RESET statement_timeout; SHOW statement_timeout"), [["5s"]])


def test_unknown_setting(raw):
    raw.send(startup(no_such_setting="1"))
    raw.authenticate(then="Auth(0) Fatal(42704) Closed")


def test_without_user(raw):
    raw.expect("Fatal(28000) Closed", startup(user=""))


def test_wrong_password(raw):
    raw.send(startup())
    raw.prove("mistyped")
    raw.expect("Fatal(28P01) Closed")


def test_unknown_user(raw):
    raw.send(startup(user="no_such_role"))
    raw.prove()
    raw.expect("Fatal(28P01) Closed")

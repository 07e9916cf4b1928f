"""What Catalpa does when Spark is away, dies, lies or asks for credentials. A small gRPC server stands in for it.
The files in recorded/ are Spark's own answers: to DESCRIBE, and to a query for three rows."""

import base64
import contextlib
import itertools
import queue
import random
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import psycopg
import pytest

from harness.server import PATIENCE, free_port, run_catalpa
from harness.spark import SERVICE, field

RECORDED = Path(__file__).parent / "recorded"
COLUMNS, ROWS = (RECORDED / "columns.arrows").read_bytes(), (RECORDED / "rows.arrows").read_bytes()
CREATE = "CREATE TABLE t USING spark OPTIONS (table 'db.t')"
PRINTED = '1|one|1.50|{1,NULL}|2024-02-29\n|é|||\n3||-2.25|{}|1970-01-01\n'


def batch(stream):
    return field(2, field(2, stream))


def fail(context, message, **facts):
    info = b"".join(field(3, field(1, name), field(2, value)) for name, value in facts.items())
    status = field(2, message) + field(3, field(1, "type.googleapis.com/google.rpc.ErrorInfo"), field(2, info))
    context.set_trailing_metadata([("grpc-status-details-bin", status)])
    context.abort(grpc.StatusCode.INTERNAL, message)


class StandIn:
    """`answer` yields the messages for a query. Each call's method and headers go to `calls`."""

    def __init__(self, port=0, credentials=None, clones=True):
        self.calls, self.answer = queue.Queue(), lambda context: [batch(ROWS)]
        handlers = {"Config": grpc.unary_unary_rpc_method_handler(self.noting("Config", field(4, "server"))),
                    "ReleaseSession": grpc.unary_unary_rpc_method_handler(self.noting("ReleaseSession", b"")),
                    "ExecutePlan": grpc.unary_stream_rpc_method_handler(self.execute)}
        if clones:
            handlers["CloneSession"] = grpc.unary_unary_rpc_method_handler(self.noting("Clone", field(4, "clone")))
        self.server = grpc.server(ThreadPoolExecutor(8), [grpc.method_handlers_generic_handler(SERVICE, handlers)])
        address = f"127.0.0.1:{port}"
        self.port = (self.server.add_secure_port(address, credentials) if credentials
                     else self.server.add_insecure_port(address))
        self.server.start()

    def noting(self, method, reply):
        def handle(request, context):
            self.calls.put((method, dict(context.invocation_metadata()), request))
            return reply
        return handle

    def execute(self, request, context):
        self.noting("ExecutePlan", None)(request, context)
        yield from [batch(COLUMNS)] if b"DESCRIBE" in request else self.answer(context)

    def next_call(self, method, holding=b""):
        while True:
            name, headers, request = self.calls.get(timeout=PATIENCE)
            if name == method and holding in request:
                return headers, request

    def close(self):
        self.server.stop(0).wait()


@pytest.fixture
def spark():
    with contextlib.closing(StandIn()) as stand_in:
        yield stand_in


@pytest.fixture
def server(start_server, spark):
    server = start_server("--spark", f"sc://localhost:{spark.port}")
    server.psql(CREATE)
    return server


def state_of(db, sql):
    with pytest.raises(psycopg.Error) as caught:
        db.execute(sql)
    assert db.execute("SELECT 1").fetchone() == (1,)
    return caught.value.sqlstate


def test_without_a_cluster_a_spark_table_is_refused(start_server):
    with start_server().connect() as db:
        assert state_of(db, CREATE) == "55000"


@pytest.mark.parametrize("url", ["localhost:15002", "sc://", "sc://host/path", "sc://host:99999", "sc://host/;use_ssl",
                                 "sc://host/;use_ssl=maybe", "sc://far.invalid/;use_ssl=false;token=hush",
                                 "sc://host/;token=hush%0d%0ax:y"])
def test_a_bad_url_is_refused_and_not_quoted(url):
    done = run_catalpa("--spark", url, "-c", "SELECT 1")
    assert done.returncode and "invalid Spark URL" in done.stderr and "hush" not in done.stderr


def test_an_unreachable_spark_fails_its_queries_until_it_is_back(start_server):
    port = free_port()
    with start_server("--spark", f"sc://127.0.0.1:{port}").connect() as db:
        assert state_of(db, CREATE) == "08001"
        for _ in range(2):
            with contextlib.closing(StandIn(port)):
                db.execute("DROP TABLE IF EXISTS t; " + CREATE)
                assert len(db.execute("TABLE t").fetchall()) == 3
            assert state_of(db, "TABLE t") in ("08001", "08006")


def test_something_else_on_the_port_is_an_error(start_server):
    def greet():
        with listener.accept()[0] as peer:
            peer.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            peer.recv(1 << 16)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=greet).start()
        with start_server("--spark", f"sc://127.0.0.1:{listener.getsockname()[1]}").connect() as db:
            assert state_of(db, CREATE) == "08001"


@pytest.mark.parametrize("sql", ["TABLE t", "CREATE TABLE copy AS TABLE t", "CACHE TABLE t", "SELECT sum(n) FROM t"])
def test_a_spark_that_dies_midway_gives_no_partial_result(server, db, spark, sql):
    def answer(context):
        yield from [batch(ROWS)] * (0 if "sum" in sql else 3)
        spark.server.stop(0)
        threading.Event().wait(0.2)
    spark.answer = answer
    assert state_of(db, sql) in ("08001", "08006")
    assert db.execute("SELECT to_regclass('copy')").fetchone() == (None,)


@pytest.mark.parametrize("sent, reported", [("22P02", "22P02"), ("KD001", "KD001"), ("00000", "58000"), ("", "58000")])
def test_errors_keep_their_sqlstate(db, spark, sent, reported):
    spark.answer = lambda context: fail(context, "it went wrong: é\n== SQL ==", sqlState=sent)
    with pytest.raises(psycopg.Error) as caught:
        db.execute("TABLE t")
    assert (caught.value.sqlstate, caught.value.diag.message_primary) == (reported, "it went wrong: é")


def test_a_session_that_spark_has_forgotten_is_replaced(server, spark):
    def forgotten(context):
        spark.answer = lambda context: [batch(ROWS)]
        fail(context, "gone", errorClass="INVALID_HANDLE.SESSION_CHANGED", sqlState="HY000")
    spark.answer = forgotten
    assert server.psql("TABLE t") == PRINTED


def test_a_spark_that_cannot_clone_sessions_gets_new_ones(start_server):
    with contextlib.closing(StandIn(clones=False)) as spark:
        assert start_server("--spark", f"sc://localhost:{spark.port}").psql(CREATE, "TABLE t", "TABLE t") == PRINTED * 2


def test_a_reader_that_stops_holds_spark_back_and_then_ends_its_job(db, spark):
    ended, sent = threading.Event(), itertools.count()

    def endless(context):
        context.add_callback(ended.set)
        while context.is_active():
            next(sent)
            yield batch(ROWS) + field(99, bytes(1 << 16))
    spark.answer = endless
    with db.transaction(), db.cursor("rows") as cursor:
        assert len(cursor.execute("TABLE t").fetchmany(10)) == 10
        session = spark.next_call("ExecutePlan", b"`n`")[1][:38]
        assert server_still_answers(db)
        assert next(sent) < 1000
    assert ended.wait(PATIENCE)
    spark.next_call("ReleaseSession", session)


def server_still_answers(db):
    return db.execute("SELECT 1 FROM pg_sleep(0.5)").fetchone() == (1,)


def test_the_keys_of_a_local_table_go_along(db, spark):
    db.execute("CREATE TABLE wanted AS VALUES (3, 'it''s'), (900, 'one')")
    assert db.execute("SELECT n FROM t JOIN wanted ON n = column1").fetchall() == [(3,)]
    assert b"IN (3L, 900L)" in spark.next_call("ExecutePlan", b"`n`")[1]


def test_damaged_batches_are_errors_or_rows(db, spark):
    rng, states = random.Random(1), set()
    for _ in range(400):
        damaged = bytearray(ROWS[:rng.choice([len(ROWS), len(ROWS), rng.randrange(1, len(ROWS))])])
        damaged[rng.randrange(len(damaged))] = rng.choice([0, 1, 0x7F, 0xFF, rng.randrange(256)])
        spark.answer = lambda context: [batch(bytes(damaged))]
        try:
            db.execute("TABLE t")
        except psycopg.Error as error:
            states.add(error.sqlstate)
    assert {"08P01"} <= states <= {"08P01", "0A000", "42804", "22021", "22008"}


def test_privileges_and_roots_are_checked_before_anything_is_sent(start_server, tmp_path):
    server = start_server("--spark", f"sc://127.0.0.1:{free_port()}")  # whatever is sent fails with 08001
    server.psql("COPY (SELECT 1 AS n) TO 'own.parquet' (FORMAT parquet)", "CREATE ROLE guest",
                "CREATE TABLE own USING parquet OPTIONS (path 'own.parquet')")
    (tmp_path / "far.parquet").write_bytes((server.files / "own.parquet").read_bytes())
    with server.connect() as db:
        db.execute("SET spark_pushdown = always")
        assert state_of(db, "SELECT sum(n) FROM own") == "08001"
        assert state_of(db, f"SELECT sum(n) FROM '{tmp_path}/far.parquet'") == "42501"
        assert state_of(db, f"CREATE TABLE t USING spark OPTIONS (table 'parquet.`{tmp_path}/far.parquet`')") == "42501"
        db.execute("SET ROLE guest")
        for sql in ("SELECT sum(n) FROM own", "EXPLAIN SELECT sum(n) FROM own", CREATE.replace("TABLE", "TEMP TABLE")):
            assert state_of(db, sql) == "42501"


@pytest.mark.parametrize("options, state", [("", "42601"), ("OPTIONS (table 'a', path 'b')", "42601"),
                                            ("OPTIONS (table 'a..b')", "42602"), ("OPTIONS (table '`a')", "42602")])
def test_bad_definitions(db, options, state):
    assert state_of(db, f"CREATE TABLE u USING spark {options}") == state


def test_tls_checks_the_certificate_and_carries_the_token(start_server, tmp_path):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-addext",
                    "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    credentials = grpc.ssl_server_credentials([(key.read_bytes(), certificate.read_bytes())])
    token, trusting = base64.b64encode(b"hush").decode(), ["env", f"SSL_CERT_FILE={certificate}"]
    with contextlib.closing(StandIn(credentials=credentials)) as spark:
        url = f"sc://localhost:{spark.port}/;use_ssl=true;token={token};x-cluster=a%20b"
        for address, launcher in ((url, []), (url.replace("localhost", "127.0.0.1"), trusting)):
            with start_server("--spark", address, launcher=launcher).connect() as db:
                with pytest.raises(psycopg.Error, match="could not connect.*(self.signed|mismatch)"):
                    db.execute(CREATE)
        assert spark.calls.empty()
        server = start_server("--spark", url, launcher=trusting)
        assert server.psql(CREATE, "TABLE t") == PRINTED
        headers = spark.next_call("ExecutePlan")[0]
        assert (headers["authorization"], headers["x-cluster"]) == (f"Bearer {token}", "a b")
        assert token not in server.welcome + server.log + server.psql("SHOW ALL")

"""A throwaway Spark cluster on loopback, and a way to ask it things without Catalpa."""

import contextlib
import os
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

import grpc

from .server import PATIENCE, free_port

SERVICE = "spark.connect.SparkConnectService"
SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.sql.catalogImplementation": "hive",
    "spark.sql.shuffle.partitions": "2",
}


def varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def field(number: int, *parts: bytes | str) -> bytes:
    """A protobuf field that holds a string, or a message of these fields."""
    body = b"".join(part.encode() if isinstance(part, str) else part for part in parts)
    return varint(number << 3 | 2) + varint(len(body)) + body


class Spark:
    """One Spark session."""

    def __init__(self, port: int) -> None:
        self.port, self.url, self.session = port, f"sc://127.0.0.1:{port}", str(uuid.uuid4())
        options = {"enable_http_proxy": 0, "max_receive_message_length": -1, "max_metadata_size": 1 << 20}
        self.channel = grpc.insecure_channel(f"127.0.0.1:{port}", [(f"grpc.{k}", v) for k, v in options.items()])

    def another_session(self) -> "Spark":
        return Spark(self.port)

    def run(self, *statements: str) -> None:
        """Waits for all the rows of each, and decodes none."""
        for sql in statements:
            request = field(1, self.session) + field(2, field(1, "test")) + field(3, field(1, field(10, field(1, sql))))
            for _ in self.channel.unary_stream(f"/{SERVICE}/ExecutePlan")(request):
                pass


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def running_spark(master: str = "local-cluster[2,1,1024]") -> Iterator[Spark]:
    """Runs the Spark in $SPARK_HOME, with Hive's catalog and, by default, two executor processes."""
    port = free_port()
    settings = SETTINGS | {"spark.connect.grpc.binding.port": str(port)}
    command = [f"{os.environ['SPARK_HOME']}/bin/spark-submit", "--master", master,
               "--class", "org.apache.spark.sql.connect.service.SparkConnectServer",
               *(part for name, value in settings.items() for part in ("--conf", f"{name}={value}")), "spark-internal"]
    with tempfile.TemporaryDirectory(prefix="catalpa-spark-", ignore_cleanup_errors=True) as folder:
        log = Path(folder, "log")
        environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_SCALA_VERSION": "2.13"}
        environment |= {"SPARK_LOCAL_DIRS": folder, "SPARK_WORKER_DIR": folder}
        with log.open("wb") as output, subprocess.Popen(command, cwd=folder, env=environment, stdout=output,
                                                        stderr=output, process_group=0) as server:
            try:
                deadline = time.monotonic() + 3 * PATIENCE
                while not is_listening(port):
                    assert server.poll() is None and time.monotonic() < deadline, log.read_text()[-4000:]
                    time.sleep(0.2)
                yield Spark(port)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(server.pid, signal.SIGKILL)

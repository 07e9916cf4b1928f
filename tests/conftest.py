"""Servers for the tests. Each runs $CATALPA_BIN, or else server/catalpa, and must stop cleanly afterwards."""

import contextlib
import tempfile
from pathlib import Path

import pytest

from harness.server import Server


@contextlib.contextmanager
def servers():
    with contextlib.ExitStack() as stack:
        def start(*options, **settings):
            home = stack.enter_context(tempfile.TemporaryDirectory(prefix="catalpa-"))  # short enough for a socket
            server = Server(Path(home), options, **settings)
            stack.callback(server.stop)
            return server
        yield start


@pytest.fixture
def start_server():
    """Starts a server with these command-line options."""
    with servers() as start:
        yield start


@pytest.fixture
def server(start_server):
    """A server for one test. Its file root is `server.files`."""
    return start_server()


@pytest.fixture(scope="module")
def shared_server():
    """A server for all the tests of a module."""
    with servers() as start:
        yield start()


@pytest.fixture
def db(server):
    """A psycopg connection to `server`, in autocommit."""
    with contextlib.closing(server.connect()) as connection:
        yield connection

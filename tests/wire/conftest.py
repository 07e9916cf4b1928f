import pytest

from harness.wire import Client


@pytest.fixture
def raw(shared_server):
    """A connection that has sent nothing yet."""
    with Client(shared_server.port) as client:
        yield client


@pytest.fixture
def c(raw):
    """A connection that has logged in."""
    return raw.log_in()

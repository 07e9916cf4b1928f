"""What the conversations in tests/wire share. Each expects the replies that PostgreSQL 18 gives.

Replies go by short names: Parsed, Bound and Released are ParseComplete, BindComplete and CloseComplete;
Columns(name:oid) is RowDescription; Parameters(oid) is ParameterDescription; Complete(tag) is CommandComplete;
Closed is the end of the connection. A `?` marks what the protocol leaves open, such as how far a statement gets
before its error.
"""

from harness.wire import Client, require

TABLE = "CREATE TEMP TABLE t (a int, b text)"


def same(got: object, wanted: object) -> None:
    require(got == wanted, f"expected {wanted!r:.300}, got {got!r:.300}")


def holds(c: Client, *values: int) -> None:
    """Column a of table t has these values."""
    same(c.run("SELECT a FROM t ORDER BY a"), [[str(value)] for value in values])

"""Each script below this folder runs in one session on an empty database, and must give PostgreSQL 18's answers."""

import json
from pathlib import Path

import pytest

from harness.answers import LOST, ask, connect, difference, statements

FOLDER = Path(__file__).parent


@pytest.mark.parametrize("name", sorted(str(script.relative_to(FOLDER)) for script in FOLDER.rglob("*.sql")))
def test_script(name, server):
    script = FOLDER / name
    todo = statements(script.read_text())
    expected = [json.loads(line) for line in script.with_suffix(".answers").read_text().split("\n") if line]
    assert [s.line for s in todo] == [answer["line"] for answer in expected], "changed since it was recorded"
    connection, problems = connect(server.url), []
    for statement, wanted in zip(todo, expected):
        got = ask(connection, statement.sql)
        if problem := difference(statement.sql, wanted, got):
            problems.append(f"{name}:{statement.line}: {statement.sql[:300]}\n    {problem[:400]}")
        if got.get("error") == LOST:
            break
    connection.finish()
    assert not problems, "\n".join(problems)

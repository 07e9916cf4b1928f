"""Record the answers of SQL scripts from PostgreSQL, each in a new database with Catalpa's defaults."""

import json
import os
import sys
from pathlib import Path

from harness.answers import LOST, ask, connect, statements


def record(script: Path) -> None:
    admin, database = connect(""), f"catalpa_answers_{os.getpid()}"
    created = ask(admin, f"CREATE DATABASE {database} TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'"
                         " LOCALE_PROVIDER builtin BUILTIN_LOCALE 'C.UTF-8'")
    if "error" in created:
        raise SystemExit(created["message"])
    try:
        connection = connect(f"dbname={database} options='-c timezone=UTC'")
        answers = [{"line": s.line} | ask(connection, s.sql) for s in statements(script.read_text())]
    finally:
        ask(admin, f"DROP DATABASE {database} WITH (FORCE)")
    if any(answer.get("error") == LOST for answer in answers):
        raise SystemExit(f"{script}: {LOST}")
    script.with_suffix(".answers").write_text(
        "".join(json.dumps(answer, ensure_ascii=False, separators=(",", ":")) + "\n" for answer in answers))
    print(f"{script}: {len(answers)} statements, {sum('error' in answer for answer in answers)} errors")


if __name__ == "__main__":
    for path in sys.argv[1:]:
        record(Path(path))

"""What a new user does first, through real psql."""

import shutil

from harness.server import ROOT

TEENAGERS = "SELECT name, age FROM people WHERE age >= 13 AND age <= 19"


def test_a_csv_file_goes_through_the_whole_pipeline(server):
    shutil.copy(ROOT / "samples/people.txt", server.files)
    create = "CREATE TEMP TABLE people (name text, age int) USING csv OPTIONS (path 'people.txt', header 'false')"
    assert server.psql(create, TEENAGERS) == "Justin|19\n"
    plans = server.psql(create, f"EXPLAIN EXTENDED {TEENAGERS}")
    assert [line for line in plans.splitlines() if line.startswith("==")] == [
        "== Parsed Logical Plan ==", "== Analyzed Logical Plan ==", "== Optimized Logical Plan ==",
        "== Physical Plan =="]


def test_the_printed_line_works_when_pasted(start_server, tmp_path):
    server = start_server("--socket-dir", tmp_path / "it's", ROOT / "samples/people.csv")
    assert "people" in server.welcome
    pasted = f"{server.psql_line} -XAt"
    assert server.client("sh", "-c", pasted, env={"PGPASSWORD": ""}, stdin=TEENAGERS) == "Justin|19\n"


def test_backslash_copy_round_trips(server):
    (server.files / "in.csv").write_text('a,b\n1,"x,y"\n2,\n')
    server.psql("CREATE TEMP TABLE t (a int, b text)", r"\copy t FROM in.csv CSV HEADER",
                r"\copy t TO out.csv CSV HEADER")
    assert (server.files / "out.csv").read_text() == (server.files / "in.csv").read_text()

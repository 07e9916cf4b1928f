"""Options, the configuration file, and -c."""

import re

import pytest

from harness.server import ROOT, run_catalpa

PEOPLE = ROOT / "samples/people.csv"


def test_version():
    assert re.fullmatch(r"catalpa \d+\.\d+\.\d+\n", run_catalpa("--version").stdout)


def test_the_sample_configuration_lists_every_option():
    options = set(re.findall(r"^  --([\w-]+)", run_catalpa("--help").stdout, re.M)) - {"config", "help"}
    assert set(re.findall(r"^#([\w-]+) =", (ROOT / "conf/catalpa.conf").read_text(), re.M)) == options


def test_command_prints_csv():
    done = run_catalpa("-c", "SELECT name, age, 'a,\"b' AS odd, NULL AS nothing FROM people WHERE age < 20", PEOPLE)
    assert (done.returncode, done.stdout) == (0, 'name,age,odd,nothing\nJustin,19,"a,""b",\n')


def test_command_leaves_no_data_folder(tmp_path):
    done = run_catalpa("-c", "CREATE TABLE t AS SELECT 1 AS a; TABLE t", env={"XDG_DATA_HOME": str(tmp_path)})
    assert (done.stdout, list(tmp_path.iterdir())) == ("a\n1\n", [])


def test_command_copies_from_standard_input():
    done = run_catalpa("-c", "CREATE TABLE t (a int); COPY t FROM STDIN", "-c", "SELECT sum(a) FROM t", input="1\n2\n")
    assert done.stdout == "sum\n3\n"


def test_command_reports_where_an_error_is():
    done = run_catalpa("-c", "SELECT nme FROM people", PEOPLE)
    assert (done.returncode, done.stdout) == (1, "")
    assert "at character 8 (SQLSTATE 42703)" in done.stderr and "HINT:" in done.stderr


@pytest.mark.parametrize("arguments, message", [
    (["--prot", "1"], "option --prot is unknown"),
    (["--port"], "option --port needs a value"),
    (["--port", "70000"], "from 0 to 65535"),
    (["--memory-limit", "lots"], "a size such as 512MB"),
    (["--tls-cert", "a.crt"], "must be given together"),
    (["--spark", "http://localhost:15002"], "Spark"),
    (["--config", "absent.conf"], 'cannot read "absent.conf"'),
    (["-c", "SELECT 1", "absent.csv"], "absent.csv"),
])
def test_bad_arguments(arguments, message):
    done = run_catalpa(*arguments)
    assert done.returncode == 1 and message in done.stderr


def test_the_command_line_wins_over_the_file(start_server, tmp_path):
    config = tmp_path / "catalpa.conf"
    config.write_text("# a comment\nport = 1\nmax_connections = '7'  # another\n")
    server = start_server("--config", config)
    assert server.port != 1
    assert server.psql("SHOW max_connections") == "7\n"


def test_an_error_in_the_file_names_its_line(tmp_path):
    config = tmp_path / "catalpa.conf"
    config.write_text("port = 1\ntreads = 2\n")
    done = run_catalpa("--config", config)
    assert 'line 2: unknown key "treads"' in done.stderr and 'Did you mean "threads"?' in done.stderr


def test_a_port_in_use_is_named(server, tmp_path):
    done = run_catalpa("--port", str(server.port), "--data-dir", tmp_path / "data", "--socket-dir", server.home)
    assert done.returncode == 1 and "Address already in use" in done.stderr

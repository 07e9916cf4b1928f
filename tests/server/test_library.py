"""The shared library and its example, as the build leaves them."""

import subprocess

import pytest

from harness.server import BINARY

BUILD = BINARY.parent.parent
pytestmark = pytest.mark.skipif(not (BUILD / "libcatalpa.so.0").exists(), reason="the binary is not in a build tree")


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def test_the_example_finds_the_teenager_both_ways():
    lines = output_of(BUILD / "examples/people").splitlines()
    assert lines[:2] == ["SQL: Justin", "DataFrame: Justin"]
    assert [line for line in lines if line.startswith("==")] == [
        "== Parsed Logical Plan ==", "== Analyzed Logical Plan ==", "== Optimized Logical Plan ==",
        "== Physical Plan =="]


def test_it_exports_only_its_own_names_and_needs_no_event_loop():
    names = output_of("nm", "--dynamic", "--defined-only", "--just-symbols", BUILD / "libcatalpa.so.0").split()
    assert "catalpa_open" in names
    assert [name for name in names if not name.startswith("catalpa_")] == []
    assert "libevent" not in output_of("readelf", "--dynamic", BUILD / "libcatalpa.so.0")

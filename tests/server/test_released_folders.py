"""A data folder that a release wrote opens whole. Beside each is what that release printed for read.sql."""

import shutil
import tarfile
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize("version", ["0.1.0"])
def test_a_released_folder_opens_whole(server, version):
    server.stop()
    shutil.rmtree(server.data_dir)
    with tarfile.open(RELEASED / f"{version}.tar.gz") as archive:
        archive.extractall(server.home)
    server.start()
    assert server.psql(f"\\i {RELEASED / 'read.sql'}") == (RELEASED / f"{version}.txt").read_text()

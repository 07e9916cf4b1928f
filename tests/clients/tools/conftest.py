"""A small shop with one of each kind of object, and a file table."""

from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def shop_script():
    return Path(__file__).with_name("shop.sql").read_text()


@pytest.fixture(scope="module")
def shop(shared_server, shop_script):
    (shared_server.files / "cities.csv").write_text("city,people\nOslo,717710\nBergen,291940\n")
    shared_server.psql(shop_script, "CREATE TABLE cities USING csv OPTIONS (path 'cities.csv')")
    return shared_server

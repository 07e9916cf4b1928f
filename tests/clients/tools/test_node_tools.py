"""postgres.js and Knex."""

import json
from pathlib import Path


def run(server, script):
    return json.loads(server.client("node", Path(__file__).with_name(script)))


def test_postgres_js_reads_arrays_and_pages_through_a_cursor(shop):
    assert run(shop, "postgres_js.js") == {
        "customer": {"email": "a@example.org", "feeling": "calm", "tags": [], "sent": [1, 2]},
        "pages": [[{"n": 1, "words": ["a b"]}], [{"n": 2, "words": []}]],
    }


def test_knex_migrates_up_and_down(shop):
    assert run(shop, "knex_migrations.js") == {
        "applied": ["create", "widen"],
        "added": {"id": 1, "shown": False},
        "title": {"type": "character varying", "maxLength": 50, "nullable": True, "defaultValue": None},
        "remains": False,
    }

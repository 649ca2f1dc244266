"""Seeded property test: no damage to a transcript breaks `import`, or lets a prompt through.

To fuzz for longer, set FUZZ_ROUNDS.
"""

import copy
import os
import random

import pytest

from support import transcripts
from worklore import find_root
from worklore.recording.capture.importing import import_sessions

ODD = [None, True, -1, 1e99, "", "\0", "\ud800", "../..", "/", "a" * 5_000, [], [[]], {}, [{}]]
ODD += ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59Z", "git commit -m '", "cd; rm -", "<<A"]


def damaged(value, chance):
    """Replaces one value, at any depth."""
    if not isinstance(value, dict | list) or not value or chance.random() < 0.1:
        return copy.deepcopy(chance.choice(ODD))
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = damaged(value[key], chance)
    return value


@pytest.mark.parametrize("written_by", transcripts.FORMATS)
def test_a_damaged_transcript_gives_a_valid_record_or_none(project, tmp_path, written_by):
    records = []
    for seed in range(int(os.environ.get("FUZZ_ROUNDS", 20))):
        chance, rows = random.Random(seed), written_by("/srv/shop")
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(rows))
            rows[at] = damaged(rows[at], chance)
        file = transcripts.save(tmp_path / "past" / "one.jsonl", rows)
        if chance.random() < 0.3:
            file.write_bytes(file.read_bytes()[: chance.randrange(file.stat().st_size)])
        outcome = import_sessions(find_root(project.root), [file.parent], again=True)
        assert outcome["failures"] == [], seed
        assert project.read().diagnostics == [], seed
        for record in outcome["records"]:
            records.append(text := (project.path / record["path"]).read_text("utf-8"))
            assert "PRIVATE" not in text, seed
            (project.path / record["path"]).unlink()
    assert records

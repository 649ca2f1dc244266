"""`first_release/` is a made-up workspace that the first release wrote. Never edit or format it.

`first_release.json` is how that release read it.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.maintainer import statuses

WRITTEN = Path(__file__).with_name("first_release")
AS_READ = json.loads(WRITTEN.with_suffix(".json").read_text("utf-8"))
# That id could not be cited.
CORRECTED = {"Terms, v2": "Terms-v2"}


@pytest.fixture
def old(repo):
    shutil.copytree(WRITTEN, repo.root, dirs_exist_ok=True)
    repo.commit()
    return repo


def test_it_opens_whole_with_the_same_ids_and_addresses(old):
    workspace = old.read()
    assert {
        item.id: {"kind": item.kind, "title": item.title, "url": item.url, "digest": item.digest}
        for item in workspace.items
    } == {CORRECTED.get(id_, id_): item for id_, item in AS_READ["items"].items()}
    assert old.check() == []
    assert workspace.source("Terms, v2").id == "Terms-v2"
    assert (workspace.settings.title, workspace.settings.maintainer.auto) == (
        "Parcel lockers",
        False,
    )
    assert [id_ for id_, status in statuses(old).items() if status != "maintained"] == ["Terms-v2"]


def test_its_migrated_blocks_are_read_as_meant_and_not_migrated_again(old):
    (session,) = (each for each in old.read().sessions if each.title == "修复门锁")
    assert (session.branch, session.status[:25]) == ("feat/locks", "[IN PROGRESS] The hinges,")
    assert old.json("migrate")["records"] == []
    assert old.git("status", "--porcelain") == ""


def test_its_site_has_every_page_but_the_excluded_one(old, tmp_path):
    old.run("build", "--no-search", "--site-dir", tmp_path / "site")
    pages = {id_: tmp_path / "site" / item["url"] for id_, item in AS_READ["items"].items()}
    assert [id_ for id_, page in pages.items() if not (page / "index.html").exists()] == ["payroll"]


def test_its_run_can_be_undone(old):
    (run,) = old.read().runs
    undo = [sys.executable, "-m", "worklore.cli.maintainer", "undo", run.id]
    subprocess.run(undo, cwd=old.path, check=True, capture_output=True)
    pages = old.root / "wiki/pages"
    assert (pages / "overview.md").read_text("utf-8") == AS_READ["overview_before_the_run"]
    assert not (pages / "rule-refunds.md").exists()
    assert set(statuses(old).values()) == {"pending"}

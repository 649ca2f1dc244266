"""Worklore where it may not write, or may not read."""

import subprocess

import pytest

from support.sites import files_in, get, serving

pytestmark = pytest.mark.unprivileged


@pytest.fixture
def read_only(repo):
    repo.run("init")
    repo.record("s-1", title="Page the export")
    repo.commit()
    subprocess.run(["chmod", "-R", "a-w", repo.path], check=True)
    yield repo
    subprocess.run(["chmod", "-R", "u+w", repo.path], check=True)


def test_a_read_only_checkout_builds_the_same_site(read_only, tmp_path):
    read_only.run("build", "--strict", "--site-dir", tmp_path / "first")
    subprocess.run(["chmod", "-R", "u+w", read_only.path], check=True)
    read_only.run("build", "--strict", "--site-dir", tmp_path / "second")

    site = files_in(tmp_path / "first")
    assert b"Page the export" in site["sessions/s-1/index.html"]
    assert any(name.startswith("pagefind/") for name in site)
    assert site == files_in(tmp_path / "second")


def test_a_build_into_a_read_only_checkout_names_the_cause(read_only):
    assert "permissions" in read_only.run("build", status=1).stderr


def test_a_read_only_checkout_is_served(read_only):
    with serving(read_only.path, "worklore") as url:
        assert "Page the export" in get(f"{url}sessions/s-1/")


def test_a_read_only_checkout_answers_questions(read_only):
    assert [hit["id"] for hit in read_only.json("search", "export")] == ["s-1"]
    assert "Page the export" in read_only.run("context").stdout
    read_only.run("check", "--strict")


@pytest.mark.parametrize("name", ["workspace/bo/sessions/s-2.md", "workspace/bo/sessions"])
def test_what_cannot_be_read_is_named_and_hides_nothing_else(project, name):
    project.record("s-1")
    project.record("s-2", developer="bo")
    (project.root / name).chmod(0)
    try:
        found = [(each.code, each.path) for each in project.check()]
        listed = [session["id"] for session in project.json("list")]
    finally:
        (project.root / name).chmod(0o755)

    assert found == [("unreadable-file", f".worklore/{name}")]
    assert listed == ["s-1"]

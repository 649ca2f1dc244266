import pytest

from support.project import Project


@pytest.fixture
def split(repo):
    """A workspace, and on a branch a `.trellis` beside it."""
    repo.run("init")
    repo.write("worklore.toml", '[publish]\nexclude = [".worklore/sources/pay.md"]\n')
    repo.write("config.yaml", "session_auto_commit: false\n")
    repo.write("sources/pay.md", "Made-up salaries.")
    repo.record("s-1", title="Old work")
    repo.commit()
    repo.git("switch", "-c", "adopt")
    trellis = Project(repo.path, ".trellis")
    trellis.write("config.yaml", "# Theirs\nmax_journal_lines: 2000\n")
    trellis.record("s-2")
    return trellis


def test_every_way_in_says_so_and_migrate_merges_the_two(split, tmp_path):
    for command in (["list"], ["check"], ["context"], ["record", "--title", "T"]):
        done = split.run(*command)
        assert "`worklore migrate`" in done.stdout + done.stderr
    assert split.json("migrate", "--dry-run")["moved"]
    assert (split.path / ".worklore").is_dir()

    split.run("migrate")

    assert not (split.path / ".worklore").exists()
    assert len(split.read().sessions) == 3
    config = (split.root / "config.yaml").read_text()
    assert config == "# Theirs\nmax_journal_lines: 2000\nsession_auto_commit: false\n"
    split.commit()
    assert split.json("check", "--strict", "--since", "main") == []
    split.run("build", "--no-search", "--site-dir", site := tmp_path / "site")
    assert ((site / "sessions/s-1").exists(), (site / "sources/pay").exists()) == (True, False)


def test_a_file_that_both_have_is_left_and_named(split):
    split.write("sources/pay.md", "Other text.")
    (failure,) = split.json("migrate", status=1)["failures"]
    assert failure["path"] == ".worklore/sources/pay.md"
    assert (split.path / failure["path"]).read_text() == "Made-up salaries."
    assert "s-1" in split.read().sources


def test_nothing_moves_without_the_settings_that_exclude_it(split):
    split.write("worklore.toml", 'title = "Other"\n')
    assert split.json("migrate", status=1)["moved"] == []

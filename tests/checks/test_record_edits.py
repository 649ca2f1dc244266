"""What `check --since` makes of reverts, formatters and renamed folders."""

import os
import shutil
import subprocess

import pytest

from support.project import journal_block
from support.recording import install_hook, record, work_in_progress, work_state
from worklore.checks.since.changes import changes_since
from worklore.markdown.reformatting import same_markdown

NOTES = """* *One*, __two__
    * 中文

1) a
1) b

|a|b|
|-|:-|
|`x`|[l](<u>)|

```js
const f = a => ({x: 'y', n: 1.50})
```
"""


def since(repo, ref="main"):
    return [(each.severity, each.code) for each in changes_since(repo.read(), ref).diagnostics]


class TestReverts:
    @pytest.fixture(params=["--squash", "--no-ff", "--ff-only"])
    def merged(self, request, repo):
        """On a branch off a main into which code and its record were just merged."""
        repo.record("s-0")
        repo.commit()
        repo.git("switch", "-c", "feature")
        (repo.path / "a.py").write_text("pass\n")
        repo.commit("Add a")
        repo.file = repo.record("s-1")
        repo.commit("Record")
        repo.git("switch", "main")
        repo.git("merge", request.param, "feature", "-m", "Merge")
        if request.param == "--squash":
            repo.commit("Add a (#1)")
        repo.git("switch", "-c", "revert")
        repo.how = request.param
        return repo

    def revert(self, repo):
        what = {"--no-ff": ["-m1", "HEAD"], "--ff-only": ["HEAD~2.."]}.get(repo.how, ["HEAD"])
        repo.git("revert", "--no-edit", *what)

    def test_a_revert_withdraws_the_record(self, merged):
        self.revert(merged)
        said = merged.run("check", "--strict", "--since", "main").stdout
        assert "Records withdrawn by a revert: 1" in said

    def test_it_is_known_by_what_it_does_when_its_message_is_gone(self, merged):
        self.revert(merged)
        merged.git("commit", "--amend", "-m", "Back out a (#2)")
        assert since(merged) == [("note", "record-withdrawn")]

    def test_several_commits_may_be_reverted_as_one(self, repo):
        repo.record("s-0")
        repo.commit()
        for text in ("one", "two"):
            (repo.path / "a.py").write_text(text)
            repo.commit()
        repo.record("s-1")
        repo.commit()
        repo.git("switch", "-c", "revert")
        repo.git("revert", "--no-commit", "HEAD~3..")
        repo.commit("Back out a")
        assert since(repo) == [("note", "record-withdrawn")]

    def test_a_deletion_fails_though_later_work_goes_with_it(self, merged):
        (merged.path / "b.py").write_text("pass\n")
        merged.commit()
        (merged.path / "b.py").unlink()
        merged.file.unlink()
        merged.commit()
        assert since(merged) == [("error", "history-changed")]

    def test_a_deletion_fails_whatever_its_message_says(self, merged):
        merged.file.unlink()
        merged.commit(f"Revert\n\nThis reverts commit {merged.git('rev-parse', 'feature~1')}.")
        assert since(merged) == [("error", "history-changed")]


def test_a_developers_whole_folder_may_be_renamed_but_not_edited_on_the_way(repo):
    repo.journal(journal_block(1, "One"), journal_block(2, "Two"), developer="kai")
    repo.run("migrate")
    repo.commit()
    ids = list(repo.read().sources)
    folder = (repo.root / "workspace/kai").rename(repo.root / "workspace/kai-chen")
    assert (list(repo.read().sources), repo.read().unmigrated, since(repo)) == (ids, [], [])

    os.renames(folder / "sessions", repo.root / "workspace/kai/sessions")
    assert (list(repo.read().sources), repo.read().unmigrated) == (ids, [])

    (repo.root / "workspace/kai/sessions").rename(folder / "sessions")
    with (folder / f"sessions/{ids[0]}.md").open("a") as file:
        file.write("More")
    assert since(repo) == [("error", "history-changed")]


def test_a_record_that_blocks_the_build_may_be_mended_and_a_copy_removed(repo):
    repo.record("s-1", created_at="yesterday")
    copy = repo.write("workspace/bo/sessions/s-2.md", repo.record("s-2").read_bytes())
    repo.commit()
    repo.record("s-1")
    copy.unlink()
    assert since(repo) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("One", "None"),
        ("__two__", "~~two~~"),
        ("中文", "英文"),
        ("1) a", "1) -a"),
        ("<u>", "<v>"),
        ("`x`", "`*x`"),
        ("1.50", "15.0"),
        ("1) b", "1) [x] b"),
    ],
)
def test_a_small_edit_is_not_taken_for_reformatting(old, new):
    assert not same_markdown(NOTES, NOTES.replace(old, new))


def test_a_formatter_may_respell_numbers_in_code():
    typed, formatted = "a{color:#FFF;top:.50em 1.0px}", "a { color: #fff; top: 0.5em 1px; }"
    assert same_markdown(f"```css\n{typed}\n```", f"```css\n{formatted}\n```")


@pytest.fixture(scope="module")
def npm_tools(tmp_path_factory):
    folder = tmp_path_factory.mktemp("npm")
    packages = ("prettier@3.10.3", "lint-staged@15.5.2")
    install = [shutil.which("npm"), "install", "--no-audit", "--prefix", folder, *packages]
    subprocess.run(install, check=True, capture_output=True)
    return folder / "node_modules" / ".bin"


@pytest.mark.slow
class TestRealFormatters:
    @pytest.fixture(autouse=True)
    def _on_path(self, npm_tools, monkeypatch):
        monkeypatch.setenv("PATH", str(npm_tools), prepend=os.pathsep)

    @pytest.mark.parametrize(
        "options", ["", "--single-quote --prose-wrap=always --use-tabs --trailing-comma=none"]
    )
    def test_prettier_changes_nothing_that_is_read(self, repo, options):
        def as_read():
            workspace = repo.read()
            fields = [page.fields for page in workspace.pages.values()]
            codes = [each.code for each in repo.check()]
            return [session.record for session in workspace.sessions], fields, codes

        repo.run("init")
        repo.journal(journal_block(1, "Old", summary="Did *the* work."))
        repo.run("migrate")
        title, summary = 'It\'s "done"', 'Say "C:\\a"\n' + "long  words " * 20 + "end"
        record(repo, title=title, summary=summary, commits=["HEAD"], body=NOTES)
        repo.commit()
        before = as_read()
        prettier = [shutil.which("prettier"), "--write", *options.split(), ".worklore/**/*.md"]
        subprocess.run(prettier, cwd=repo.path, check=True, capture_output=True)

        assert repo.git("diff", "--name-only").count("/sessions/") == 2
        assert (as_read(), since(repo), repo.read().unmigrated) == (before, [], [])

    @pytest.mark.parametrize("command", ["prettier --write", "prettier --check"])
    def test_lint_staged_leaves_unfinished_work_as_it_was(self, repo, command):
        (repo.path / ".lintstagedrc").write_text(f'{{"*.md": "{command}"}}')
        before = work_in_progress(repo)
        install_hook(repo, "lint-staged")

        recorded = record(repo, commit=True, body=NOTES)

        assert recorded.committed == command.endswith("write")
        assert (work_state(repo), repo.git("stash", "list")) == (before, "")
        assert list(repo.read().sources) == [recorded.id]
        if recorded.committed:
            assert repo.git("show", "--name-only", "--format=") == recorded.path
            assert "- _One_" in repo.git("show", f"HEAD:{recorded.path}")

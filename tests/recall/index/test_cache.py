import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import worklore
from support.project import journal_block
from worklore.recall.index import cache, refresh
from worklore.repo.scan import Scan
from worklore.workspace import contents

WORDS = ["otter", "retry", "retries", "getUserName", "退款", "期限", "#12", "clock", "03-01-t1"]


def titles(project):
    return [each["title"] for each in worklore.list_sessions(worklore.find_root(project.root))]


def cache_file(project):
    return project.root / ".cache" / cache.FILE_NAME


def settle():
    time.sleep(0.06)


class Editor:
    """Draws from so few names that its files keep clashing with, naming and linking each other."""

    def __init__(self, project, seed):
        self.project, self.rng = project, random.Random(seed)

    def name(self, prefix, count=3):
        return f"{prefix}{self.rng.randrange(count)}"

    def text(self):
        return " ".join(self.rng.choices(WORDS, k=self.rng.randint(1, 6)))

    def record(self):
        optional = {
            "task": self.name("03-01-t"),
            "title": self.name("Title "),
            "branch": self.name("feat/"),
            "commits": [self.name("abcdef")],
            "paths": [self.name("src/")],
            "supersedes": [self.name("s-", 6)],
            "next_steps": [self.text()],
            "summary": self.text(),
            "confirmed_items": [{"text": self.text(), "source_ids": [self.name("s-", 6)]}],
        }
        fields = {key: value for key, value in optional.items() if self.rng.random() < 0.4}
        fields |= {"developer": self.name("dev", 2), "created_at": self.name("2026-03-1")}
        self.project.record(self.name("s-", 6), self.text(), **fields)

    def task(self):
        folder = self.rng.choice(["", "archive/2026-03/"]) + self.name("03-01-t")
        fields = {"title": self.name("Title "), "branch": self.name("feat/")}
        self.project.task(folder, self.text(), createdAt=self.name("2026-03-1"), **fields)
        if self.rng.random() < 0.5:
            summary = f'{{"git": {{"commits": ["{self.name("abcdef")}"]}}}}'
            self.project.write(f"tasks/{folder}/finish-summary.json", summary)

    def journal(self):
        blocks = (journal_block(1, self.name("Title "), summary=self.name("Did ")) for _ in "ab")
        self.project.journal(*blocks, developer="dev0")

    def page(self):
        source = self.name("s-", 6)
        body = f"{self.text()} [src: {source}] [guide]({self.name('docs/d')}.md)"
        self.project.page(self.rng.choice(["overview", "conflict-a"]), body, [source])

    def document(self):
        place = self.rng.choice(["sources/s-", "spec/p", "../docs/d"])
        self.project.write(f"{self.name(place)}.md", self.text())

    def settings(self):
        include = '[sources]\ninclude = ["docs/*.md"]'
        self.project.write("worklore.toml", self.rng.choice(["", include, include, "broken ="]))

    def harm(self):
        files = sorted(f for f in self.project.path.rglob("*.*") if f.is_file())
        if files := [file for file in files if ".cache" not in file.parts]:
            file = self.rng.choice(files)
            file.unlink() if self.rng.random() < 0.8 else file.write_text("---\n{")

    def edit(self):
        edits = [self.task, self.journal, self.page, self.document, self.settings]
        self.rng.choice([*edits, *[self.record] * 4, self.task, self.harm, self.harm])()


def answers(root):
    sessions = worklore.list_sessions(root, limit=0)
    return [
        sessions,
        [worklore.show_source(root, each["id"]) for each in sessions[:2]],
        worklore.list_sessions(root, worklore.Filters(task="03-01-t1")),
        worklore.list_sessions(root, worklore.Filters(commit="abcdef1", path="src")),
        [worklore.search(root, query, limit=0) for query in ("s", "retry otter?", "退款的期限")],
        worklore.find_evidence(root, "clock", limit=0),
        worklore.get_context(root),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_incremental_answers_equal_cold_ones(project, monkeypatch, seed):
    # As if each edit had a tick of its own, so that everything that can be reused is.
    monkeypatch.setattr(Scan, "is_settled", lambda self, stamp: True)
    editor, root = Editor(project, seed), worklore.find_root(project.root)
    for step in range(20):
        time.sleep(0.01)
        for _ in range(editor.rng.randint(1, 4)):
            editor.edit()
        incremental = answers(root)
        with monkeypatch.context() as patch:
            patch.setattr(cache, "FILE_NAME", "cold.sqlite")
            (root.cache / "cold.sqlite").unlink(missing_ok=True)
            assert incremental == answers(root), f"step {step}"
        assert incremental[-1]["errors"] == sum(d.severity == "error" for d in project.check())


def test_one_new_record_is_all_that_is_parsed_and_indexed(project, monkeypatch):
    project.task("03-01-a")
    project.record("s-old", task="03-01-a")
    settle()
    titles(project)
    project.record("s-new", created_at="2026-01-01")
    seen = []
    for module, name in ((contents, "read_text"), (refresh, "word_columns")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, real=real: seen.append(a[0]) or real(*a))
    assert titles(project) == ["Session s-old", "Session s-new"]
    assert len(seen) == 2
    assert all("s-new" in each for each in seen)


@pytest.mark.parametrize("file", ["workspace/ana/sessions/s-1.md", "tasks/03-01-a/prd.md"])
def test_a_broken_anchor_into_a_file_that_is_not_parsed_again_is_counted(project, file):
    project.record("s-1", "## Plan")
    project.task("03-01-a", "## Plan")
    settle()
    titles(project)
    for anchor, notice in (("plan", False), ("gone", True)):
        project.page("overview", f"See [the plan](../../{file}#{anchor}).")
        assert ("has 1 error" in project.run("list").stderr) is notice


def test_a_warm_answer_imports_nothing_heavy(project):
    project.record("s-1")
    settle()
    titles(project)
    for command in (["list"], ["search", "s"], ["context"], ["show", "s-1"], ["evidence", "s"]):
        imports = project.run(*command, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        assert "worklore.recall.index.cache" in imports
        assert "pydantic" not in imports


def test_a_second_edit_within_one_tick_is_seen(project, monkeypatch):
    now, scan = time.time_ns(), Scan.__init__

    def with_frozen_clock(self, *arguments):
        scan(self, *arguments)
        self.started_ns, self.files = now, dict.fromkeys(self.files, (now, now, 1, 1))

    monkeypatch.setattr(Scan, "__init__", with_frozen_clock)
    for title in ("One", "Two"):
        project.record("s-1", title=title)
        assert titles(project) == [title]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps no time of change")
def test_an_edit_that_keeps_size_and_time_is_seen(project):
    status = project.record("s-1", title="One").stat()
    settle()
    assert titles(project) == ["One"]
    os.utime(project.record("s-1", title="Two"), ns=(status.st_atime_ns, status.st_mtime_ns))
    assert titles(project) == ["Two"]


def test_checkouts_and_merges(repo):
    repo.git("switch", "--quiet", "-c", "side")
    repo.record("s-side", title="Side")
    assert titles(repo) == ["Side"]
    repo.commit()
    repo.git("switch", "--quiet", "main")
    assert titles(repo) == []
    repo.git("merge", "--quiet", "side")
    assert titles(repo) == ["Side"]
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
        lambda data: data.replace(b'{"schema_version"', b'}"schema_version"'),
        lambda data: data.replace(b"fingerprint", b"fingerprinz"),
    ],
)
def test_a_damaged_cache_is_rebuilt_silently(project, damage):
    project.record("s-1")
    settle()
    before = project.run("list").stdout
    damaged = damage(cache_file(project).read_bytes())
    cache_file(project).write_bytes(damaged)
    done = project.run("list")
    assert (done.stdout, done.stderr) == (before, "")
    assert cache_file(project).read_bytes() != damaged


@pytest.mark.parametrize("change", ["upgrade", "copy"])
def test_a_cache_from_other_code_or_another_place_is_not_trusted(project, monkeypatch, change):
    project.record("s-1", title="True")
    settle()
    titles(project)
    db = sqlite3.connect(cache_file(project), isolation_level=None)
    db.execute("UPDATE items SET title = 'Outdated'")
    db.close()
    assert titles(project) == ["Outdated"]
    if change == "upgrade":
        monkeypatch.setattr(cache, "_code_version", lambda: "newer")
    else:
        os.replace(shutil.copy(cache_file(project), project.path), cache_file(project))  # noqa: PTH105
    assert titles(project) == ["True"]


@pytest.mark.parametrize("obstacle", [".cache", f".cache/{cache.FILE_NAME}/file"])
def test_where_no_cache_can_be_written_memory_serves(project, obstacle):
    project.record("s-1", title="Found")
    project.write(obstacle, "in the way")
    assert titles(project) == ["Found"]


@pytest.mark.unprivileged
def test_a_read_only_cache_is_not_answered_from_once_it_is_stale(project):
    project.record("s-1", title="One")
    titles(project)
    cache_file(project).chmod(0o444)
    project.record("s-1", title="Two")
    assert titles(project) == ["Two"]


def test_a_kill_during_a_refresh_leaves_a_usable_cache(project):
    project.record("s-1")
    titles(project)
    project.record("s-2", "otter " * 1_000_000)
    script = (
        "import os, worklore, worklore.recall.index.refresh as r;"
        "r._write_outlines = lambda *a: os._exit(9); worklore.list_sessions(worklore.find_root())"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=project.path).returncode == 9
    assert titles(project) == ["Session s-2", "Session s-1"]


def test_concurrent_processes_each_see_their_own_write(project):
    def write_then_search(number):
        project.record(f"s-{number}", f"otter{number}")
        done = project.run("search", f"otter{number}")
        return done.stdout.split()[0]

    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(write_then_search, range(5))) == [f"s-{n}" for n in range(5)]

"""A build may keep files of the one before, but never a stale or damaged one."""

import random
import shutil

import pytest

from support.project import journal_block
from support.sites import files_in
from worklore.repo.root import find_root
from worklore.repo.scan import Scan
from worklore.site.build import output, parsed
from worklore.site.build.frame import BODY, CONTENTS, DESCRIPTION, TITLE, Frame
from worklore.site.build.handwritten import Handwritten
from worklore.site.routes import Routes
from worklore.site.search import cache
from worklore.site.site import Host, Site


class Builds:
    """Builds of one repository, each over the one before."""

    def __init__(self, repo, scratch):
        self.repo, self.scratch, self.folder = repo, scratch, scratch / "site"
        self.folder.mkdir()

    def __call__(self, chrome="", search=False, **host):
        """Returns the URLs that were rendered, after checking the site against a cold one."""
        host, previous = Host("Test", search=search, **host), self.scratch / "previous"
        reader = parsed.RememberingReader(find_root(start=self.repo.path), output.prepare_pages)
        site, rendered = Site(reader.read(), host), set()

        class Watched(Frame):
            def wrap(self, url, page):
                rendered.add(url)
                return super().wrap(url, page)

        def html(*_):
            return chrome + TITLE + DESCRIPTION + CONTENTS + BODY

        shutil.rmtree(previous, ignore_errors=True)
        self.folder.rename(previous)
        frame = Watched(html, site.templates)
        output.write_site(site, frame, self.folder, Handwritten(), previous, reader.save)
        self.compare(Site(self.repo.read(), host), Frame(html, site.templates))
        return rendered

    def compare(self, site, frame):
        cold, routes = self.scratch / "cold", Routes(site)
        for folder in (cold, self.scratch / "cold-cache"):
            shutil.rmtree(folder, ignore_errors=True)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(output, "index_cache", lambda _: self.scratch / "cold-cache")
            output.write_site(site, frame, cold, Handwritten())
        files = files_in(self.folder)
        assert files == files_in(cold)
        assert len(list(self.folder.rglob("*"))) == len(list(cold.rglob("*")))
        # A preview renders from the site itself, where a build uses its stand-in.
        for url in routes.page_urls():
            assert files[f"{url}index.html"] == frame.wrap(url, routes.page(url))


@pytest.fixture
def build(repo, tmp_path, monkeypatch):
    monkeypatch.setattr("worklore.site.build.workers._WORTH_FORKING", 1000)
    # Otherwise a file that was just written would never be taken from the cache.
    monkeypatch.setattr(Scan, "is_settled", lambda *_: True)
    return Builds(repo, tmp_path)


def upgrade(monkeypatch):
    for module in (output, parsed, cache):
        monkeypatch.setattr(module, "code_digest", lambda: "upgraded")


def on_day(number):
    return f"2026-{1 + number // 28:02}-{1 + number % 28:02}T09:00:00+00:00"


def test_a_new_record_renders_only_the_pages_that_show_it(repo, build):
    (repo.path / "a.py").write_text("")
    linked = {"task": "t-1", "paths": ["a.py", "src/b.py"], "commits": [repo.commit("Add a.py")]}
    repo.task("t-1", prd="[code](../../../a.py)")
    for n in range(160):
        repo.record(f"s-{n}", "Words", created_at=on_day(n), **linked if n < 3 else {})
    repo.page("term-word", 'Words [src: s-1 "Words"].', ["s-1"])
    everything = build()

    repo.record("s-new", "Words", created_at=on_day(161))
    rendered = build()

    sessions = {url for url in rendered if url.startswith("sessions/")}
    assert sessions == {"sessions/", "sessions/s-159/", "sessions/s-new/"}
    assert not [url for url in rendered if url.startswith(("tasks/", "paths/a", "wiki/term"))]
    assert len(rendered) < len(everything) / 6


def test_a_changed_task_renders_no_other_task(repo, build):
    for name in ("t-1", "t-2"):
        repo.task(name, prd="Words")
    build()

    repo.task("t-1", prd="Other words")

    assert {url for url in build() if url.startswith("tasks/")} == {"tasks/", "tasks/t-1/"}


def test_a_new_record_changes_one_shard(repo, build):
    def shards():
        build(search=True)
        return {path.name for path in (build.folder / "pagefind").iterdir() if path.is_dir()}

    for n in range(0, 140, 7):
        repo.record(f"s-{n}", "Words", created_at=on_day(n))
    before = shards()

    repo.record("s-new", "Words", created_at=on_day(133))
    after = shards()

    assert len(before) >= 3
    assert (len(before - after), len(after - before)) == (1, 1)


def test_another_theme_host_or_version_renders_everything(repo, build, monkeypatch):
    repo.record("s-1")
    everything = build()

    assert build("<header>") == everything
    assert build("<header>", language="zh") == everything
    upgrade(monkeypatch)
    assert build("<header>", language="zh") == everything


def test_what_lies_outside_the_workspace_counts_too(repo, build):
    (repo.path / "a.py").write_text("")
    commit = repo.commit("Add a.py")
    (repo.path / "a.py").unlink()
    (repo.path / ".git").rename(repo.path.parent / "elsewhere.git")
    repo.git("init", "--quiet")
    repo.journal(journal_block(1, "One", commit=commit))
    repo.record("s-1", "[code](b.py) ![figure](c.svg)")
    build()

    for change in (
        lambda: repo.git("pull", "--quiet", "../elsewhere.git", "main"),
        lambda: repo.git("remote", "add", "origin", "https://github.com/o/r"),
        lambda: (repo.path / "b.py").write_text(""),
        lambda: (repo.path / "c.svg").write_text("<svg/>"),
        lambda: (repo.path / "c.svg").write_text("<svg></svg>"),
    ):
        before = files_in(build.folder)
        change()
        build()
        assert files_in(build.folder) != before


DAMAGE = {
    "cut short": lambda content: content[:7],
    "one bit": lambda content: content[:-9] + bytes([content[-9] ^ 1]) + content[-8:],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("place", ["cache", "site", "both"])
def test_damaged_files_are_made_again(repo, build, place, damage):
    repo.record("s-1", "Words")
    build(search=True)
    caches = repo.root / ".cache/builds", repo.root / ".cache/search-index"
    for folder in {"cache": caches, "site": [build.folder], "both": [*caches, build.folder]}[place]:
        for path, content in files_in(folder).items():
            (folder / path).write_bytes(DAMAGE[damage](content.ljust(9)))

    assert "sessions/s-1/" in build(search=True)


def test_what_someone_left_in_the_site_is_removed(repo, build):
    for n in range(6):
        repo.record(f"s-{n}")
    build()
    (build.folder / "sessions/s-1/stray.html").write_text("")
    (build.folder / "sessions/empty").mkdir()
    (build.folder / "sessions/s-2/index.html").unlink()

    assert build() == {"", "sessions/s-2/"}


def test_a_site_and_ledger_that_ci_restored_are_used(repo, build, tmp_path):
    repo.record("s-1")
    build(search=True)
    shutil.copytree(build.folder.rename(tmp_path / "archive"), build.folder)
    shutil.rmtree(repo.root / ".cache/search-index")

    assert build(search=True) == {""}
    assert [file.stem for file in (repo.root / ".cache/search-index").iterdir()] == ["runtime"]


def edit_at_random(repo, chance):
    name, other = (f"s-{chance.randrange(5)}" for _ in "ab")
    words = chance.choice(["one", "two", f"[link]({other}.md) Word", f'[src: {other} "one"]'])
    when = on_day(chance.randrange(200))
    files = sorted(path for path in repo.root.rglob("*.md") if ".cache" not in path.parts)

    def commit():
        (repo.path / chance.choice(["a.py", "b.py"])).write_text(str(chance.random()))
        hash_ = repo.commit(f"Change {words}")
        if chance.random() < 0.5:
            repo.record(name, words, created_at=when, commits=[hash_])

    def rename():
        file = chance.choice(files)
        file.rename(file.with_stem(f"{file.stem}-b"))

    edits = [
        lambda: repo.record(name, words, created_at=when, task="t-1", next_steps=[words]),
        lambda: repo.record(name, words, branch="topic", paths=["a.py"], supersedes=[other]),
        lambda: repo.record(name, confirmed_items=[{"text": words, "source_ids": [other]}]),
        lambda: repo.task(chance.choice(["t-1", "archive/t-1"]), prd=words, title=name),
        lambda: repo.page("rule-a", f'Words [src: {name} "one"]. [[term-word]]', [name]),
        lambda: repo.page("term-word", words, [other], title=chance.choice(["Word", "one"])),
        lambda: repo.write("worklore.toml", f'[publish]\nexclude = ["{name}"]'),
        lambda: repo.write("worklore.toml", '[publish]\nhistory = true\nexclude = ["a.py"]'),
        lambda: repo.write(chance.choice(["spec/a.md", "sources/b.md"]), f"# {name}\n\n{words}"),
        lambda: repo.journal(journal_block(1, "One", summary=words)),
        commit,
        commit,
        *([rename, lambda: chance.choice(files).unlink()] if files else []),
    ]
    chance.choice(edits)()


@pytest.mark.parametrize(
    ("seed", "search"),
    [(1, False), *(pytest.param(seed, True, marks=pytest.mark.slow) for seed in (2, 3, 4))],
)
def test_after_any_edit_the_site_equals_a_cold_one(repo, build, monkeypatch, seed, search):
    chance, kept = random.Random(seed), 0
    for step in range(40):
        edit_at_random(repo, chance)
        if step == 30:
            upgrade(monkeypatch)
        rendered = build(search=search)
        kept += len(list(build.folder.rglob("index.html"))) - len(rendered)
    assert kept > 40 * 5

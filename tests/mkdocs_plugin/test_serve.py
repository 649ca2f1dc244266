"""A live `mkdocs serve`, over HTTP."""

import random
from functools import partial

from support.project import journal_block
from support.sites import Pages, eventually, get, serving
from worklore.repo.root import find_root
from worklore.site.routes import Routes
from worklore.site.site import Host, Site
from worklore.workspace.reader import Reader


def test_serve_follows_edits_and_shows_errors_until_they_are_fixed(project):
    with serving(project.path, "worklore") as url:
        assert "worklore record" in get(url)

        project.record("s-1", title="First title")
        assert "livereload" in eventually(f"{url}sessions/s-1", lambda page: "First title" in page)

        broken = project.page("rule-a", "A rule [src: invented].", ["invented"])
        page = eventually(f"{url}sessions/s-1/", lambda page: "error[unknown-source]" in page)
        assert "First title" in page

        broken.unlink()
        eventually(url, lambda page: "unknown-source" not in page)
        assert get(f"{url}wiki/rule-a/") is None
        assert "First title" in get(f"{url}feed.xml")
        assert "sessions/s-1/" in get(f"{url}sitemap.xml")

        (project.path / "adr.md").write_text("Earlier words")
        project.write("worklore.toml", 'language = "zh"\n[sources]\ninclude = ["*.md"]')
        eventually(f"{url}sources/doc-adr/", lambda page: 'lang="zh"' in page)
        (project.path / "adr.md").write_text("Later words")
        eventually(f"{url}sources/doc-adr/", lambda page: "Later words" in page)


def test_serve_says_why_mkdocs_cannot_rebuild_and_recovers(project):
    project.run("init")
    elsewhere = project.path.parent / "elsewhere"
    with serving(project.path, "mkdocs") as url:
        project.root.rename(elsewhere)
        eventually(url, lambda page: "could not rebuild" in page)

        elsewhere.rename(project.root)
        eventually(url, lambda page: "could not rebuild" not in page)
        project.write("docs/guide.md", "# A new guide")
        eventually(f"{url}guide/", lambda page: "A new guide" in page)


def test_serve_without_live_reload_still_has_every_page(project):
    project.run("init")
    project.record("s-1", title="First title")
    with serving(project.path, "mkdocs", "--no-livereload") as url:
        assert "First title" in get(f"{url}sessions/s-1/")


def test_rereading_after_random_edits_gives_the_same_pages_as_a_cold_read(project, monkeypatch):
    # Otherwise files this young are never taken from the reader's memory.
    monkeypatch.setattr("worklore.repo.scan.Scan.is_settled", lambda *_: True)
    chance = random.Random(8)
    reader = Reader(find_root(project.root))
    for step in range(60):
        one, other, words = chance.randrange(4), chance.randrange(4), "word " * (step + 1)
        body = f'{words}[src: s-{other} "word word word"] [[rule-{other}]]'
        edits = [
            partial(project.record, f"s-{one}", words, task=f"t-{other}"),
            partial(project.record, f"s-{one}", words, supersedes=[f"s-{other}"]),
            partial(project.task, f"t-{one}", prd=words),
            partial(project.page, f"rule-{one}", body, [f"s-{other}"]),
            partial(project.journal, journal_block(one, "Task t-1", summary=words)),
        ]
        chance.choice(edits)()
        if step % 5 == 4:
            chance.choice(sorted(project.root.rglob("*.*"))).unlink()

        warm, cold = Routes(Site(reader.read(), Host("Test"))), Pages(project)
        assert warm.page_urls() == cold.urls
        assert all(warm.page(url) == cold.routes.page(url) for url in cold.urls), step

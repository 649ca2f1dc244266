"""Plants marked names and words in excluded sources, and looks in every byte of the site."""

import json
import random

import pytest

from support.project import journal_block
from support.sites import Pages, files_holding

# Every excluded name holds the first, and all excluded text the second. Published text has CANARY.
NAME, WORDS, CANARY = "zebra", "okapi", "canary"
SECRET = f"the {WORDS} earns nine"

# Each source's id, its file from ROOT, and the patterns that exclude it.
PRIVATE = [
    ("zebra", "sources/zebra.md", ["sources/zebra.md", "zebra", "**/zebra.md", "sources/zeb*"]),
    ("zebra-pay", "sources/hr/zebra-pay.txt", ["sources/hr", ".worklore/sources/hr/*.txt"]),
    ("工资zebra", "sources/工资zebra.md", ["sources/工资zebra.md"]),
    ("spec-zebra", "spec/zebra.md", ["spec/zebra.md", "spec-zebra"]),
    ("task-03-01-zebra", "tasks/03-01-zebra/prd.md", ["tasks/03-01-zebra", "task-03-01-*"]),
    ("doc-docs-zebra", "../docs/zebra.md", ["docs/zebra.md"]),
]
SPELLINGS = [
    '[src: {id} "{quote}"]',
    '[src: open "{canary}", {id} "{quote}"]',
    "[src：{id} “{quote}”]",
    '[src: {id}\n"{quote}"]',
    '`[src: {id} "{quote}"]`',
    '\\[src: {id} "{quote}"]',
    "[src: {id} '{quote}']",
    '[more [src: {id} "{quote}"]](https://example.org)',
    "[src: {id}]",
    "[[{id}]]",
    "[this]({path})",
    "![that](/{path}#top)",
    "`{path}`",
]


def plant(repo, chance, *, deleted):
    """Writes the private sources, and returns the text of a published one that refers to them."""
    patterns, mentions = ["tasks/**/research", "workspace/bo", "rule-zebra"], []
    for source_id, name, choices in PRIVATE:
        file = repo.write(name, f"# {WORDS} terms\n\nHere {SECRET} coins.\n")
        path = file.resolve().relative_to(repo.path.resolve()).as_posix()
        patterns.append(chance.choice(choices[:1] if deleted else choices))
        values = {"id": source_id, "quote": SECRET, "path": path, "canary": CANARY}
        mentions += (spelling.format(**values) for spelling in SPELLINGS)
    mentions += [f'[src: task-04-01-open "{SECRET}"]', "[[rule-zebra]]", f"[[{WORDS}]]"]
    mentions.append(f'[src: file:docs/zebra.md "{SECRET}"]')
    repo.write("tasks/04-01-open/research/zebra.md", SECRET)
    repo.write("sources/open.md", f"The {CANARY} sings.")
    repo.record("s-zebra", SECRET, developer="bo", title=WORDS, branch=NAME, supersedes=["s-1"])
    repo.page(
        "rule-zebra",
        f"{SECRET} [src: open].",
        ["open"],
        title=WORDS,
        redirect_from=["rule-old-zebra"],
    )
    repo.write(
        "worklore.toml",
        '[sources]\ninclude = ["docs"]\n'
        f"[publish]\nhistory = true\nexclude = {json.dumps(patterns, ensure_ascii=False)}",
    )
    chance.shuffle(mentions)
    return f"The {CANARY} says {' and '.join(mentions)} at last."


@pytest.mark.parametrize(
    ("seed", "deleted"),
    [(1, False), (2, True), *(pytest.param(n, False, marks=pytest.mark.slow) for n in (3, 4, 5))],
)
def test_no_name_or_word_of_an_excluded_source_is_in_any_byte_of_the_site(
    repo, tmp_path, seed, deleted
):
    text = plant(repo, random.Random(seed), deleted=deleted)
    repo.commit(f"Write down that {SECRET}")
    repo.write("sources/zebra.md", f"# {WORDS} terms\n\nNow {SECRET} coins.\n")
    repo.commit(f"Raise what the {WORDS} earns")
    repo.write("../app.py", f"print('{CANARY}')\n")
    repo.write("../docs/zebra.md", f"Again {SECRET}.\n")
    mixed = repo.commit(f"Start the app, see docs/zebra.md\n\n{SECRET}")
    repo.write("../app.py", f'# {CANARY} [src: zebra "{SECRET}"]\n# {WORDS}\n')
    repo.commit(f"Go on with the app\n\n{text}")

    ids = [] if deleted else [source_id for source_id, _, _ in PRIVATE]
    repo.record(
        "s-1",
        text,
        summary=text,
        changes=[text],
        next_steps=[text],
        commits=[mixed],
        paths=["app.py", ".worklore/sources/zebra.md", "docs/zebra.md"],
        task="03-01-zebra",
        confirmed_items=[{"text": text, "source_ids": ["open", *ids]}],
    )
    repo.journal(journal_block(1, "Told", summary=text))
    repo.task("04-01-open", prd=text, description=text, parent="03-01-zebra")
    for name in ("sources/plain.txt", "sources/notes.md", "spec/guide.md", "wiki/log.md"):
        repo.write(name, text)
    repo.write("sources/near.txt", f'The {CANARY} [src: zebra "{SECRET}"] flies.')
    quotes = [f'{each} "{SECRET}"' for each in ids] + [f'{each} "no {WORDS}"' for each in ids]
    quotes += [f'near "{SECRET}"', f'task-04-01-open "{SECRET}"', f'commit:{mixed[:12]} "Start"']
    quotes.append(f'file:app.py "{CANARY}"')
    quotes += [f'{each} "The {CANARY}"' for each in ("near", "plain", "notes", "s-1")]
    cited = [
        "file:app.py",
        "near",
        "plain",
        "notes",
        "s-1",
        "task-04-01-open",
        f"commit:{mixed[:12]}",
        *ids,
    ]
    claims = "\n\n".join(f"It is so, see [[rule-zebra]] [src: {each}]." for each in quotes)
    repo.page("conflict-a", claims, cited, status="resolved", resolved_by="s-1")
    read = [{"id": source_id, "digest": "0"} for source_id, _, _ in PRIVATE]
    run = {"schema_version": 1, "id": "r", "created_at": "2026-03-02", "operation": "ingest"}
    repo.write(
        "wiki/runs/r.json", json.dumps(run | {"sources": read, "pages": [{"slug": "rule-zebra"}]})
    )
    if deleted:
        for _, name, _ in PRIVATE:
            (repo.root / name).unlink()
        (repo.root / "tasks/04-01-open/research/zebra.md").unlink()
    else:
        repo.run("source", "add", repo.write("../../zebra.md", f"{WORDS} anew").resolve())

    repo.run("build", "--site-dir", tmp_path / "site")

    assert {mark: files_holding(tmp_path / "site", mark) for mark in (NAME, WORDS)} == {
        NAME: [],
        WORDS: [],
    }
    seen = files_holding(tmp_path / "site", CANARY)
    assert {"pagefind", "feed.xml", "llms.txt", "commits"} <= {n.partition("/")[0] for n in seen}


def test_an_imported_wiki_publishes_nothing_of_an_excluded_raw_file(project, tmp_path):
    links = "[the terms](../raw/zebra.md), [[zebra]], [[raw/zebra]] and raw/zebra.md"
    page = f"---\ntitle: Pay\nsources: [zebra.md]\n---\n\nThe {CANARY} read {links}."
    project.write("../../old/raw/zebra.md", f"# {WORDS}\n\n{SECRET}")
    project.write("../../old/wiki/pay.md", page)
    project.write("../../old/wiki/log.md", f"## [2026-01-01] ingest\n\n{links}")
    project.run("wiki", "import", tmp_path / "old")
    project.write("worklore.toml", '[publish]\nexclude = ["sources/zebra.md"]')

    project.run("build", "--site-dir", tmp_path / "site")

    assert files_holding(tmp_path / "site", NAME) + files_holding(tmp_path / "site", WORDS) == []
    assert "wiki/pay/index.html" in files_holding(tmp_path / "site", CANARY)


def test_a_citation_keeps_its_other_sources_and_its_flaw(project):
    project.write("worklore.toml", '[publish]\nexclude = ["payroll"]')
    project.write("sources/payroll.md", "Nine coins.")
    project.write("sources/open.md", 'It says "hello".')
    body = 'Both [src: payroll "Ten coins", open “says "hello"”].'
    project.page("rule-a", body, ["payroll", "open"])
    page = Pages(project)["wiki/rule-a/"]
    assert "Quote not found Both" in page.text
    assert "This source is not published." in page.text
    assert "<mark>says &#34;hello&#34;</mark>" in page.source


def test_text_that_names_nothing_excluded_is_left_as_it_is(project):
    project.write("worklore.toml", '[publish]\nexclude = ["sources/payroll.md"]')
    project.write("sources/payroll.md", "Pay")
    project.record("s-1", 'The payroll job in src/payroll.py reads `[src: id "words"]` and [[x]].')
    site = Pages(project).site
    assert site.workspace.sessions[0] is site.whole.sessions[0]


def test_a_deleted_files_pattern_is_in_use_while_something_quotes_the_file(project):
    project.write("worklore.toml", '[publish]\nexclude = ["sources/payroll.md"]')
    assert [each.code for each in project.check()] == ["unused-exclude"]
    project.record("s-1", 'Pay [src: payroll "nine coins"].')
    assert project.check() == []


def test_a_renamed_files_pattern_is_reported_though_something_quotes_it(repo):
    repo.write("worklore.toml", '[publish]\nexclude = ["sources/payroll.md"]')
    repo.write("sources/payroll.md", "Nine coins")
    repo.record("s-1", 'Pay [src: payroll "Nine coins"].')
    repo.commit()
    repo.git("mv", ".worklore/sources/payroll.md", ".worklore/sources/pay.md")
    assert [each.code for each in repo.check()] == ["unused-exclude"]


@pytest.mark.parametrize("name", ["payroll-f719d5.md", "payroll.txt", "payroll-f719d5f719d5.txt"])
def test_a_later_version_is_excluded_even_once_the_first_is_gone(project, name):
    project.write("worklore.toml", '[publish]\nexclude = ["sources/payroll.md"]')
    project.write(f"sources/{name}", "Pay")
    project.write("sources/payroll-process.md", "Open")
    assert list(Pages(project).site.workspace.sources) == ["payroll-process"]


def test_settings_at_the_top_of_the_repository_exclude_and_are_reported(repo):
    repo.write("sources/payroll.md", "Pay")
    repo.write("../worklore.toml", '[publish]\nexclude = ["sources/payroll.md"]')
    assert Pages(repo).site.workspace.documents == []
    (found,) = repo.check()
    assert (found.path, found.severity) == ("worklore.toml", "warning")
    assert "Move them to `.worklore/worklore.toml`" in found.message

    repo.write("../worklore.toml", "[publish]\nexclude = [")
    assert Pages(repo).site.workspace.documents == []


def test_a_file_that_git_ignores_is_neither_included_nor_quoted(repo):
    repo.write("worklore.toml", '[sources]\ninclude = ["docs"]')
    repo.write("../.gitignore", "docs/zebra.md\n")
    repo.write("../docs/zebra.md", SECRET)
    repo.record("s-1", f'Pay [src: doc-docs-zebra "{SECRET}"].')
    pages = Pages(repo)
    assert not [
        url for url in pages.urls if WORDS in pages[url].source or NAME in pages[url].source
    ]

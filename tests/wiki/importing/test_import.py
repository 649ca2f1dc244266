import pytest

from support.maintainer import wiki_bytes
from support.sites import Pages, files_in
from worklore.recording.sources.adding import SourceAdder
from worklore.repo.root import find_root
from worklore.wiki.importing.importer import import_wiki
from worklore.wiki.new_page import create_skeleton
from worklore.wiki.undo import undo

DOORS = """\
---
title: Door swing
type: concept
sources: [manual.md, lost.pdf]
related: [[hinges]], [[Gone]]
---

# Door swing

Doors open outward.[^src-manual] See [[Brass hinges#Oil]], [[铰链|the hinge]], [[hinges#Rust]],
[a summary](../sources/manual.md), [the manual](../../raw/manual.md) and [nothing](nothing.md).

| Part | Page |
|---|---|
| Hinge | [[entities/hinges]] |

![[door.png]] It is so [src: somebody "said so"]. `[[code]]` and `[x](nothing.md)` stay.
So does `[^a-z]`.[^typo]

[^src-manual]: [[sources/manual]]
"""
FILES = {
    "raw/manual.md": "Doors open outward.",
    "raw/notes/Site Visit.txt": "The door stuck.",
    "raw/data.zip": "PK\0",
    "raw/door.png": "picture",
    "wiki/index.md": "# Index\n\n- [[Door swing]] — how doors open\n- [[overview]]",
    "wiki/overview.md": "# About doors\n\nDoors matter.[^a]\n\n[^a]: [[manual]]",
    "wiki/log.md": "# Log\n\n## [2025-01-06] ingest | [Manual](sources/manual.md)",
    "wiki/concepts/Door Swing.md": DOORS,
    "wiki/concepts/hinges.md": "---\ntitle: Brass hinges\n---\n## Oil\n\nYearly.",
    "wiki/concepts/铰链.md": "\ufeff---\r\nsources:\r\n  - Site Visit\r\n---\r\n门靠铰链转动。",
    "wiki/entities/hinges.md": "# Hinges Ltd\n\nThe maker.",
    "wiki/sources/manual.md": "---\nsource: raw/manual.md\n---\n# The manual, in short",
    "wiki/html/index.html": "<p>Generated</p>",
}


@pytest.fixture
def other(tmp_path):
    for name, text in FILES.items():
        (tmp_path / "other" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "other" / name).write_bytes(text.encode())
    return tmp_path / "other"


@pytest.fixture
def bring(project, other):
    create_skeleton(find_root(project.root), "en")
    return lambda **options: import_wiki(find_root(project.root), other, SourceAdder, **options)


def test_every_page_arrives_with_its_sources_and_no_error(bring, project, other):
    originals = files_in(other)
    found = bring()
    pages = {page.title: page for page in project.read().pages.values() if page.fields.imported}

    assert len(found["pages"]) == len(pages) == 7
    assert found["sources"] == ["manual", "site-visit"]
    assert [each["path"] for each in found["skipped"]] == ["raw/data.zip", "wiki/html/index.html"]
    assert {each["target"] for each in found["unresolved_links"]} == {
        *("lost.pdf", "[[Gone]]", "[[hinges#Rust]]", "nothing.md", "[^typo]")
    }
    assert pages["Door swing"].fields.source_ids == ["manual"]
    assert pages["Door swing"].fields.imported.front_matter["type"] == "concept"
    assert pages["铰链"].fields.source_ids == ["site-visit"]
    assert (pages["About doors"].slug, pages["About doors"].fields.source_ids) == (
        "overview",
        ["manual"],
    )
    assert {each.severity for each in project.check()} == {"note"}
    assert files_in(other) == originals


def test_a_summary_that_names_no_raw_file_finds_it_by_name_or_title(bring, project, other):
    title = "Wear of Brass Hinges in Coastal Air"
    summaries = {"site-visit": "A visit", "wear": title, "lost": "A lost paper"}
    (other / "raw/2401.001v2.txt").write_text(f"Proceedings\n{title.upper()}\nThey wear.")
    for name, heading in summaries.items():
        (other / f"wiki/source-{name}.md").write_text(f"# {heading}")
    notes = "".join(f"It is so.[^{n}]\n\n[^{n}]: [[source-{n}]]\n\n" for n in summaries)
    (other / "wiki/rust.md").write_text(notes)
    (other / "wiki/site visit.md").write_text("---\ntype: concept\n---\nNo summary.")
    bring()
    pages = {
        p.fields.imported.path: p.fields for p in project.read().pages.values() if p.fields.imported
    }

    assert pages["wiki/rust.md"].source_ids == ["site-visit", "2401-001v2"]
    assert pages["wiki/rust.md"].imported.other_sources == ["A lost paper"]
    assert pages["wiki/source-wear.md"].source_ids == ["2401-001v2"]
    assert pages["wiki/site visit.md"].source_ids == []


@pytest.mark.parametrize(
    "text",
    [
        "---\nsources: manual.md, Site Visit.txt\n---\nSo.",
        "---\nsources: [manual.md, Site Visit.txt, a: b: c]\n---\nSo.",
        "So.[^a][^b]\n\n[^a]: [It](sources/manual.md)\n[^b]: [It](../raw/notes/Site%20Visit.txt)",
    ],
)
def test_other_ways_to_name_a_source(bring, project, other, text):
    (other / "wiki/rust.md").write_text(text)
    bring()
    assert project.read().pages["rust"].fields.source_ids == ["manual", "site-visit"]


def test_a_second_import_skips_what_the_first_did(bring, other):
    (other / "raw/legacy.txt").write_bytes("门向外开".encode("gbk"))
    skipped = bring()["skipped"]
    assert skipped[1]["reason"].startswith("This file is not UTF-8")
    assert bring()["skipped"] == skipped


def test_links_lead_where_they_did_and_one_line_says_unchecked(bring, project):
    bring()
    pages = Pages(project)
    doors = pages["wiki/door-swing/"]
    assert {
        *("/wiki/hinges/#oil", "/wiki/hinges/", "/wiki/entities-hinges/"),
        *("/wiki/sources-manual/", "/sources/manual/"),
    } <= set(doors.links)
    assert doors.all("img")[0]["src"].startswith("/assets/media/")
    assert '[src: somebody "said so"]. [[code]] and [x](nothing.md) stay' in doors.text
    assert "lost.pdf" in doors.text
    assert doors.text.count("unchecked") == 1
    assert not doors.all(class_="wl-flag")
    assert "/wiki/sources-manual/" in pages["wiki/log/"].links


def test_a_dry_run_and_a_second_import_change_nothing(bring, project):
    before = files_in(project.root)
    predicted = bring(dry_run=True)
    assert files_in(project.root) == before
    assert bring() == predicted

    after = wiki_bytes(project), files_in(project.root / "sources")
    again = bring()
    assert (again["pages"], again["sources"]) == ([], [])
    assert (wiki_bytes(project), files_in(project.root / "sources")) == after


def test_a_later_import_adds_new_pages_and_overwrites_none(bring, project, other):
    project.page("hinges", "Ours.", kind="topic")
    bring()
    (other / "wiki/entities/hinges.md").write_text("# Hinges Ltd\n\nSold.")
    (other / "wiki/locks.md").write_text("See [[Door swing]].")
    again = bring()
    assert again["pages"] == ["locks"]
    assert "wiki/entities/hinges.md" in [each["path"] for each in again["skipped"]]
    pages = project.read().pages
    assert (pages["hinges"].body.text, pages["entities-hinges"].body.text[-6:]) == (
        "Ours.",
        "maker.",
    )
    assert pages["locks"].body.text == "See [[door-swing|Door swing]]."


def test_a_link_out_of_the_folder_is_not_read(bring, other, tmp_path):
    (tmp_path / "private.md").write_text("Private.")
    (other / "raw/private.md").symlink_to(tmp_path / "private.md")
    assert "raw/private.md" in [each["path"] for each in bring()["skipped"]]


def test_init_points_at_the_wiki_that_is_there(project):
    project.write("../raw/manual.md", "Doors open outward.")
    project.write("../wiki/doors.md", "See [[nothing]].")
    assert "`worklore wiki import .`" in project.run("init").stdout
    said = project.run("wiki", "import", ".").stdout
    assert "wiki/doors.md:1: [[nothing]]" in said
    assert "Imported 1 page and 1 source." in said
    assert "has no wiki/" in project.run("wiki", "import", "raw", status=1).stderr


def test_mathematics_in_brackets_gets_dollar_signs(bring, project, other):
    kept = "`\\(a_b\\)` \\(aside\\)\n\n```\n\\(a_b\\)\n```"
    (other / "wiki/load.md").write_text(f"\\( a_b \\)\n\n\\[\nx^2\n\\]\n\n{kept}")
    bring()
    assert project.read().pages["load"].body.text == f"$a_b$\n\n$$\nx^2\n$$\n\n{kept}"


def test_an_import_after_an_undo_brings_the_same_pages(bring, project):
    first = bring()
    undo(find_root(project.root), project.read().runs[0].id)
    assert bring()["pages"] == first["pages"]


def test_a_link_to_a_name_with_a_hash_is_not_a_link_to_a_heading(bring, project, other):
    (other / "wiki/C.md").write_text("Before [[C#]].")
    (other / "wiki/C#.md").write_text("After [[C]].")
    bring()
    pages = {page.title: page for page in project.read().pages.values()}
    assert f"[[{pages['C#'].slug}|C#]]" in pages["C"].body.text


@pytest.mark.parametrize("opening", ["\n", "# Generated\n"])
def test_invalid_front_matter_may_open_with_a_gap_or_a_comment(bring, project, other, opening):
    (other / "wiki/oil.md").write_text(f"---\n{opening}title: Oil: why\nsource: manual\n---\nOil.")
    bring()
    page = project.read().pages["oil"]
    assert (page.title, page.fields.source_ids) == ("Oil: why", ["manual"])

"""What lands, byte for byte, and what undo makes of it."""

import json
import shutil

import pytest

from support.maintainer import CLAIM, SHIPPING, page, statuses, wiki_bytes
from worklore.diagnostics import WorkloreError
from worklore.model.run import RunSource
from worklore.wiki.brief import batch_brief
from worklore.wiki.gate.judge import judge
from worklore.wiki.landing import Change
from worklore.wiki.run_records import land_run
from worklore.wiki.staging import Staging
from worklore.wiki.undo import undo

TIME = "2026-03-02T09:00:00Z"
KEY = "-----BEGIN PRIVATE KEY-----\n" + ("MIIE" * 16 + "\n") * 2 + "-----END PRIVATE KEY-----"
BODY = f"Logs are in /home/ana/logs [src: policy].  \n\n```\n{KEY}\n```\n\n{CLAIM}"
JSON_PAGE = page("rule", BODY, owner={"team": "支付"})
YAML_PAGE = (
    "---\n# Kept by Ana\ntitle: Refunds\nkind: rule\nsource_ids: [policy]\nweight: 007\n"
    f"last_maintained_at: null\nlast_maintained_by: manual # or not\n---\n\n{BODY}\n"
)
FORMS = {
    "json": JSON_PAGE,
    "yaml": YAML_PAGE,
    "crlf": YAML_PAGE.replace("\n", "\r\n"),
    "bom": "\ufeff" + JSON_PAGE.replace("\n", "\r\n"),
    "mixed line ends": JSON_PAGE.replace("```\n", "```\r\n"),
    "no final newline": JSON_PAGE.rstrip(),
    "tabs": "\n" + JSON_PAGE.replace('  "', '\t"'),
    "other separators": JSON_PAGE.replace("Logs are", "Logs\u2028are\x0c"),
}


@pytest.fixture
def staged(wiki, tmp_path):
    (tmp_path / "staging").mkdir()
    return lambda: Staging(wiki.read(), tmp_path / "staging")


def replace_in(staging, slug, old, new):
    file = staging.folder / "pages" / f"{slug}.md"
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def land(wiki, *changes):
    sources = [RunSource(id="policy", digest=wiki.read().sources["policy"].digest)]
    return land_run(wiki.read(), changes, operation="maintain", sources=sources)


@pytest.mark.parametrize("form", FORMS)
def test_only_the_touched_lines_change_and_undo_restores_them(wiki, staged, form):
    original = FORMS[form]
    file = wiki.write("wiki/pages/rule-x.md", original)
    staging = staged()
    shown = (staging.folder / "pages/rule-x.md").read_bytes().decode()
    assert [each for each in ("MIIE", "/home/ana", "\r", "\ufeff") if each in shown] == []
    replace_in(staging, "rule-x", CLAIM, f"{CLAIM}\n\n{SHIPPING}")
    draft = staging.draft(TIME)
    assert judge(wiki.read(), draft) == []
    run = land(wiki, *draft.changes)

    end = "\r\n" if form in ("crlf", "bom") else "\n"
    expected = original.replace(CLAIM, f"{CLAIM}{end}{end}{SHIPPING}").replace("null", f'"{TIME}"')
    expected = expected.replace('"manual"', '"subagent"').replace(": manual", ': "subagent"')
    assert file.read_bytes().decode() == expected
    undo(wiki.read().root, run.id)
    assert file.read_bytes().decode() == original


@pytest.mark.parametrize(
    "header",
    [
        '{"title": "R", "kind": "rule", "source_ids": ["policy"]}',
        '{"title": "R", "kind": "rule", "source_ids": ["policy"], "last_maintained_at": "soon",'
        ' "last_maintained_by": "me"}',
        "title: R\nkind: rule\nsource_ids: [policy]\nlast_maintained_at:\nlast_maintained_by:",
        "title: R\nkind: rule\nsource_ids: [policy]\nlast_maintained_at: 2020-01-01 10:00",
    ],
)
def test_worklore_stamps_a_page_whatever_the_model_wrote(wiki, staged, header):
    staging = staged()
    (staging.folder / "pages/rule-x.md").write_text(f"---\n{header}\n---\n\n{CLAIM}\n")
    land(wiki, *staging.draft(TIME).changes)
    fields = wiki.read().pages["rule-x"].fields
    assert (fields.last_maintained_at, fields.last_maintained_by) == (TIME, "subagent")


def test_a_change_to_the_stamps_alone_is_no_change(staged):
    staging = staged()
    replace_in(staging, "overview", '"skeleton"', '"manual"')
    assert staging.draft(TIME) == ([], [], False)


def test_missing_skeleton_pages_come_in_the_language_of_the_wiki(wiki, staged):
    shutil.rmtree(wiki.root / "wiki")
    wiki.write("wiki/pages/rule-x.md", page("rule", CLAIM, title="退款"))
    staging = staged()
    assert "language is Chinese" in batch_brief(wiki.read(), [])
    assert staging.draft(TIME).changes == []
    replace_in(staging, "rule-x", CLAIM, f"{CLAIM}\n\n{SHIPPING}")
    draft = staging.draft(TIME)
    assert judge(wiki.read(), draft) == []
    land(wiki, *draft.changes)
    glossary = wiki.read().pages["glossary"]
    assert (glossary.title, glossary.fields.last_maintained_by) == ("术语表", "skeleton")


def test_undo_refuses_to_overwrite_a_later_edit(wiki):
    run = land(wiki, *(Change(slug, None, page("rule", CLAIM)) for slug in ("rule-x", "rule-y")))
    wiki.write("wiki/pages/rule-y.md", page("rule", SHIPPING))
    before = wiki_bytes(wiki)
    with pytest.raises(WorkloreError, match=r"rule-y\.md was edited after"):
        undo(wiki.read().root, run.id)
    assert wiki_bytes(wiki) == before


def test_undo_refuses_to_break_a_later_link(wiki):
    run = land(wiki, Change("rule-x", None, page("rule", CLAIM)))
    wiki.write("wiki/pages/rule-y.md", page("rule", "See [[rule-x]]."))
    with pytest.raises(WorkloreError, match=r"rule-y\.md:13: error\[broken-link\]"):
        undo(wiki.read().root, run.id)


def test_an_undo_can_be_undone_with_no_cache(wiki):
    root, text = wiki.read().root, page("rule", CLAIM)
    run = land(wiki, Change("rule-x", None, text))
    undone = undo(root, run.id)
    shutil.rmtree(root.cache)
    undo(root, undone.id)
    assert (wiki.root / "wiki/pages/rule-x.md").read_text() == text
    assert statuses(wiki) == {"policy": "maintained"}
    undo(root, run.id)
    assert statuses(wiki) == {"policy": "pending"}


def test_undo_works_in_a_checkout_with_other_line_ends(wiki):
    before, after = page("rule", CLAIM), page("rule", SHIPPING)
    wiki.write("wiki/pages/rule-x.md", before)
    run = land(wiki, Change("rule-x", before, after))
    file = wiki.write("wiki/pages/rule-x.md", after.replace("\n", "\r\n"))
    undo(wiki.read().root, run.id)
    assert file.read_bytes().decode() == before.replace("\n", "\r\n")


def test_undo_deletes_nothing_for_a_record_that_holds_no_text(wiki):
    fields = {"schema_version": 1, "id": "r-1", "created_at": TIME, "operation": "maintain"}
    wiki.write("wiki/runs/r-1.json", json.dumps(fields | {"pages": [{"slug": "overview"}]}))
    with pytest.raises(WorkloreError, match="does not hold the earlier text"):
        undo(wiki.read().root, "r-1")
    with pytest.raises(WorkloreError, match="No run has the id `r-2`"):
        undo(wiki.read().root, "r-2")

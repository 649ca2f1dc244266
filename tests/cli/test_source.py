import json

import pytest
from click.testing import CliRunner

from worklore.cli import worklore
from worklore.diagnostics import WorkloreError
from worklore.recording.sources.adding import SourceAdder
from worklore.wiki.source_states import note_failure

KEY = "ghp_" + "a1B2" * 9
POLICY = "# Refund policy\n\nRefunds are given within 30 days.\n"


def outside(project, name, content=POLICY):
    return project.write(f"../inbox/{name}", content).resolve()


def add(project, name, content=POLICY, source_id=None):
    return SourceAdder(project.read()).add(outside(project, name, content), source_id)


def stored(project):
    return {file.name: file.read_bytes() for file in project.root.glob("sources/*")}


def test_add_stores_the_text_and_says_how_to_cite_it(project):
    done = project.run("source", "add", outside(project, "Refund Policy (v2).md"))
    assert "Cite it as [src: refund-policy-v2]" in done.stdout
    assert stored(project) == {"refund-policy-v2.md": POLICY.encode()}
    assert project.json("source", "list") == [
        {
            "id": "refund-policy-v2",
            "kind": "document",
            "title": "Refund policy",
            "wiki_sync_status": "pending",
            "reason": None,
            "path": ".worklore/sources/refund-policy-v2.md",
            "url": "sources/refund-policy-v2/",
        }
    ]


@pytest.mark.parametrize(
    "again", [POLICY, POLICY.rstrip(), "\ufeff" + POLICY.replace("\n", "\r\n")]
)
def test_the_same_content_twice_changes_nothing(project, again):
    add(project, "policy.md")
    assert add(project, "copy.txt", again)[:3:2] == ("policy", "unchanged")
    assert stored(project) == {"policy.md": POLICY.encode()}


def test_a_file_that_is_a_source_already_is_not_copied(project):
    project.write("spec/refunds.md", POLICY)
    assert add(project, "policy.md")[:3:2] == ("spec-refunds", "unchanged")


def test_a_new_version_is_told_how_to_replace_the_old(project):
    assert add(project, "policy.md").namesake is None
    done = project.run("source", "add", outside(project, "policy.md", "Sixty days."))
    assert "again with --id policy." in done.stderr
    assert len(stored(project)) == 2


def test_two_files_with_one_name_get_two_ids_in_one_call(project):
    files = outside(project, "a/notes.md", "One"), outside(project, "b/NOTES.txt", "Two")
    first, second, third = project.json("source", "add", *files, files[1])
    assert (first["id"], second["id"][:6], len(second["id"])) == ("notes", "notes-", 12)
    assert (third["id"], third["outcome"]) == (second["id"], "unchanged")


@pytest.mark.parametrize(
    ("name", "source_id"),
    [
        ("退款政策（草案）.md", "退款政策-草案"),
        ("Cafe\u0301, [a]; b.txt", "café-a-b"),
        ("glossary.md", "src-glossary"),
        ("rule-book.md", "src-rule-book"),
        ("task list.md", "src-task-list"),
        ("NUL x.md", "nul-x"),
        ("README", "readme"),
        (f"{KEY}.md", "masked-github-token"),
        ("长" * 60 + ".md", "长" * 40),
    ],
)
def test_every_name_gives_an_id_that_can_be_cited(project, name, source_id):
    assert add(project, name).id == source_id
    project.page("overview", f'A month [src: {source_id} "within 30 days"].', [source_id])
    assert project.check() == []


def test_a_name_with_no_letters_and_a_name_that_differs_only_in_case(project):
    project.write("sources/Policy.md", "Other words")
    project.write("sources/old.txt", "旧".encode("gbk"))
    assert add(project, "policy.md").id.startswith("policy-")
    assert add(project, "old.md", "New").id.startswith("old-")
    assert add(project, "+++.md", "Plus").id.startswith("src-")


def test_an_id_sets_and_then_updates_a_source(project):
    assert add(project, "a.md", source_id="Terms_v1.2").outcome == "added"
    assert add(project, "b.md", source_id="Terms_v1.2").outcome == "unchanged"
    assert add(project, "c.txt", "Sixty days.", source_id="Terms_v1.2").outcome == "updated"
    assert stored(project) == {"Terms_v1.2.txt": b"Sixty days.\n"}


@pytest.mark.parametrize(
    "source_id",
    ["", "../up", "a b", "a,b", ".hidden", "con", "x" * 61, "glossary", "s-1", "POLICY", KEY],
)
def test_an_unusable_or_taken_id_is_refused(project, source_id):
    project.record("s-1")
    add(project, "policy.md")
    with pytest.raises(WorkloreError):
        add(project, "new.md", "New", source_id)
    assert list(stored(project)) == ["policy.md"]


def test_an_id_with_two_files_is_wrong_usage(project):
    assert "one FILE" in project.run("source", "add", "a", "b", "--id", "x", status=2).stderr


def test_secrets_are_masked_before_writing_and_reported(project):
    file = outside(project, "deploy.md", f"# Deploy\n\nUse {KEY} here.\n")
    done = project.run("source", "add", file)
    assert ".worklore/sources/deploy.md:3: masked a secret (github-token)" in done.stderr
    assert KEY not in done.stdout + done.stderr
    assert stored(project) == {"deploy.md": b"# Deploy\n\nUse [masked-github-token] here.\n"}
    assert project.json("source", "add", file)[0]["outcome"] == "unchanged"


def test_one_bad_file_does_not_stop_the_others(project):
    bad = {
        outside(project, "gbk.txt", "中文".encode("gbk")): "not UTF-8",
        outside(project, "wide.txt", "wide".encode("utf-16-le")): "not UTF-8",
        outside(project, "empty.md", " \n"): "has no text",
        outside(project, "old.rtf", r"{\rtf1 x}"): "PDF, DOCX or HTML",
        project.path / "missing.md": "is not a file",
        project.path / "inbox": "is a folder",
        project.page("overview", "Understanding"): "never evidence",
    }
    done = project.run("source", "add", *bad, outside(project, "policy.md"), status=1)
    for (file, cause), line in zip(bad.items(), done.stderr.splitlines(), strict=True):
        assert file.name in line
        assert cause in line
    assert list(stored(project)) == ["policy.md"]


def test_a_run_starts_once_and_only_after_a_change(project, monkeypatch):
    triggers = []
    monkeypatch.setattr(
        "worklore.maintainer.trigger.start_run", lambda _, why: triggers.append(why) or "Started."
    )
    files = [str(outside(project, f"{name}.md", name)) for name in "ab"]
    arguments = ["source", "add", "--root", str(project.root), *files]
    assert CliRunner().invoke(worklore, arguments).stdout.endswith("Started.\n")
    assert "Started." not in CliRunner().invoke(worklore, arguments).stdout
    assert triggers == ["source add"]


def test_list_has_every_kind_and_filters(project):
    project.record("s-1")
    project.task("03-01-a")
    project.write("spec/style.md", "# Style")
    add(project, "policy.md")
    read = [{"id": "s-1", "digest": project.read().sources["s-1"].digest}]
    read += [{"id": "policy", "digest": "earlier"}]
    run = {"schema_version": 1, "id": "r", "created_at": "2026-03-02", "operation": "ingest"}
    project.write("wiki/runs/r.json", json.dumps(run | {"sources": read}))
    assert [line.split()[:3] for line in project.run("source", "list").stdout.splitlines()] == [
        ["s-1", "session", "maintained"],
        ["task-03-01-a", "task", "pending"],
        ["spec-style", "spec", "pending"],
        ["policy", "document", "stale"],
    ]
    filters = "--kind", "spec", "--kind", "document", "--status", "stale"
    assert [row["id"] for row in project.json("source", "list", *filters)] == ["policy"]


def test_list_gives_the_reason_for_a_failure(project):
    add(project, "policy.md")
    workspace = project.read()
    note_failure(workspace, workspace.documents, "The budget ran out.", suspect=False)
    assert "The budget ran out." in project.run("source", "list").stdout
    [row] = project.json("source", "list", "--status", "failed")
    assert row["reason"] == "The budget ran out."


def test_what_was_left_out_is_named(project):
    note = outside(
        project, "wiring.md", "Wires\n\n![Plan](my%20plan.svg) ![Logo](data:image/png,AA)"
    )
    done = project.run("source", "add", note, "--json")
    assert json.loads(done.stdout)[0]["left_out"] == ['picture "Logo"', 'picture "my plan.svg"']
    assert 'wiring.md: left out: picture "Logo"; picture "my plan.svg".' in done.stderr
    assert b"data:" not in stored(project)["wiring.md"]

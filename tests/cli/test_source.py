import json
import socket
import sys
import zipfile

import pytest
from click.testing import CliRunner

from support.project import Project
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


def pdf(text):
    stream = f"BT /F1 12 Tf 72 720 Td ({text}) Tj ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R"
        " /Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"


def docx(folder, text):
    with zipfile.ZipFile(folder / "made.docx", "w") as archive:
        archive.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>",
        )
    return (folder / "made.docx").read_bytes()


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
        outside(project, "wide.txt", "wide".encode("utf-16")): "not UTF-8",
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


def test_a_missing_converter_is_named(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "markitdown", None)
    with pytest.raises(WorkloreError, match="`convert` extra"):
        add(project, "a.pdf", pdf("Words"))


class TestConversion:
    @pytest.fixture(autouse=True)
    def _offline(self, monkeypatch):
        pytest.importorskip("markitdown")
        monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("Used the network"))

    def test_each_format_becomes_quotable_and_masked(self, project, tmp_path):
        words = f"Set max_days to 30 with {KEY} in"
        files = {
            "a.pdf": pdf(f"{words} PDF"),
            "b.DOCX": docx(tmp_path, f"{words} 文档"),
            "c.html": f'<title>Terms</title><p>{words} HTML<img src="https://example.invalid/x">',
        }
        for name, content in files.items():
            added = add(project, name, content)
            assert [secret.kind for secret in added.secrets] == ["github-token"]
            assert add(project, f"renamed-{name}", content)[:3:2] == (added.id, "unchanged")
            project.page(f"rule-{added.id}", f'X [src: {added.id} "max_days to 30"].', [added.id])
        assert [document.title for document in project.read().documents] == ["a", "b", "Terms"]
        assert {each.code for each in project.check()} == {"orphan-page"}
        assert not any(b"a1B2" in content for content in stored(project).values())

    def test_two_checkouts_write_the_same_bytes(self, tmp_path):
        first, second = Project(tmp_path / "one"), Project(tmp_path / "two")
        add(first, "合同.html", "<h1>条款</h1>\n<pre>a\nb</pre>")
        add(second, "合同.html", "\ufeff<h1>条款</h1>\r\n<pre>a\r\nb</pre>")
        assert stored(first) == stored(second)
        assert str(tmp_path).encode() not in stored(first)["合同.md"]

    @pytest.mark.parametrize(
        ("name", "content", "cause"),
        [
            ("a.pdf", "Plain words", "cannot be read as PDF"),
            ("a.docx", "Plain words", "cannot be read as DOCX"),
            ("a.pdf", pdf(""), "has no text"),
            ("a.html", '<script>go()</script><img src="scan.png">', "has no text"),
            ("a.html", "<p>中文".encode("gbk"), "not UTF-8"),
        ],
        ids=["broken-pdf", "broken-docx", "blank-pdf", "blank-html", "gbk-html"],
    )
    def test_a_file_that_gives_no_text_is_refused(self, project, name, content, cause):
        with pytest.raises(WorkloreError, match=cause):
            add(project, name, content)
        assert stored(project) == {}

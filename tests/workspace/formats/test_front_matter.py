import json

import pytest

from support.project import front_matter

NAME = "workspace/ana/sessions/s-1.md"
FIELDS = {"schema_version": 1, "id": "s-1", "developer": "ana", "title": "笑 😀"}
FIELDS |= {"created_at": "2026-03-02"}
CLEAN = front_matter(FIELDS, "Notes\n\n---\n\nMore")
YAML = "---\nschema_version: 1\nid: s-1\ndeveloper: ana\ncreated_at: 2026-03-02\n{}\n---\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.rstrip(),
        "\n \n" + CLEAN,
        CLEAN.replace("  ", "\t"),
        CLEAN.replace("---\n", "--- \n", 2),
        CLEAN.replace("😀", "\\ud83d\\ude00"),
        CLEAN.replace('02"', '02",'),
        CLEAN.replace('"', "'"),
        CLEAN.replace(' "笑 ', '\n    "笑\n    '),
        YAML.format('title: "笑 \\ud83d\\ude00"') + "Notes\n\n---\n\nMore",
    ],
    ids=[
        *("bom", "crlf", "no-end", "blank-lines", "tabs", "spaces", "surrogates"),
        *("trailing-comma", "single-quotes", "wrapped", "yaml"),
    ],
)
def test_a_file_as_editors_save_it_reads_like_the_clean_one(project, text):
    project.write(NAME, text)
    workspace = project.read()
    [session] = workspace.sessions
    assert (session.title, session.body.text) == ("笑 😀", "Notes\n\n---\n\nMore")
    assert text.splitlines()[session.body.line - 1] == "Notes"
    assert workspace.diagnostics == []


def test_the_json_form_holds_its_notes_under_body(project):
    project.write(NAME.replace(".md", ".json"), "\ufeff" + json.dumps(FIELDS | {"body": "A\nB"}))
    assert project.read().sessions[0].body.text == "A\nB"


@pytest.mark.parametrize("suffix", [".MD", ".JSON"])
def test_the_case_of_the_extension_does_not_matter(project, suffix):
    project.write(NAME.replace(".md", suffix), CLEAN if suffix == ".MD" else json.dumps(FIELDS))
    assert list(project.read().sources) == ["s-1"]


def test_a_developer_is_one_person_however_the_name_was_saved(project):
    project.write(NAME, front_matter(FIELDS | {"developer": " Zoe\u0308 "}))
    assert project.read().sessions[0].developer == "Zo\u00eb"


def test_yaml_values_stay_as_typed(project):
    project.write(NAME, YAML.format("title: no\nbranch: 1.10\ncommits: [0123456, 1234e56]"))
    record = project.read().sessions[0].record
    assert (record.title, record.branch, record.created_at) == ("no", "1.10", "2026-03-02")
    assert [commit.hash for commit in record.commits] == ["0123456", "1234e56"]


def test_unknown_keys_are_kept(project):
    project.record("s-1", content="c", handler={"a": 1})
    assert project.read().sessions[0].record.model_extra == {"content": "c", "handler": {"a": 1}}


@pytest.mark.parametrize(
    ("content", "code", "line", "cause"),
    [
        (YAML.format("title: A: B"), "bad-front-matter", 6, "double quotes"),
        (YAML.format('title: "\u2028\u2028" x'), "bad-front-matter", 6, "not valid YAML"),
        (YAML.format("title: \0"), "bad-front-matter", 6, "control character"),
        (YAML.format('title: "\\U99999999"'), "bad-front-matter", 1, "no character"),
        (YAML.format("title: A\ntitle: B"), "bad-front-matter", 7, "`title` appears twice"),
        (YAML.format("title: &a A\nb: *a"), "bad-front-matter", 1, "aliases"),
        (CLEAN.replace('"ana"', "“ana”"), "bad-front-matter", 5, "straight double quotes"),
        (CLEAN.replace('"title"', '"id"'), "bad-front-matter", 6, "`id` appears twice"),
        (CLEAN.replace("😀", "\\ud83d"), "bad-front-matter", 1, "half of a pair"),
        (CLEAN.replace(' "ana"', '\u00a0"ana"'), "bad-front-matter", 5, "no-break"),
        (CLEAN.replace('"ana",', '"ana", // me'), "bad-front-matter", 5, "the comment"),
        ("\n---\n{}\n", "bad-front-matter", 2, "never ends"),
        ("---\n[1]\n---\n", "bad-front-matter", 2, "not an object"),
        ("Notes", "bad-front-matter", 1, "no front matter"),
        (f'---\n{{"a": {"[" * 65}{"]" * 65}}}\n---\n', "bad-front-matter", 1, "64 deep"),
        (CLEAN.replace("😀", "中文").encode("gbk"), "not-utf8", 6, "not UTF-8"),
        (CLEAN.encode("utf-16"), "not-utf8", 1, "not UTF-8"),
        (CLEAN.replace(": 1", ": 2"), "newer-schema", 3, "Upgrade"),
        (CLEAN.replace('": "2026-03-02', '" : "3/2/26'), "invalid-record", 7, "ISO 8601"),
        (CLEAN.replace('"s-1"', '"a b"'), "invalid-record", 4, "`id`"),
        (YAML.format("title: A\ntests: ok"), "invalid-record", 7, "should be a list"),
    ],
    ids=lambda value: str(value)[:18],
)
def test_a_bad_file_is_named_and_the_others_are_read(project, content, code, line, cause):
    project.write(NAME, content)
    project.record("s-2")
    workspace = project.read()
    [error] = workspace.diagnostics
    assert error[:4] == (f".worklore/{NAME}", line, "error", code)
    assert cause in error.message
    assert list(workspace.sources) == ["s-2"]


def test_a_file_past_the_size_limit_is_refused(project):
    with project.write("sources/big.txt", "").open("wb") as stream:
        stream.truncate(20_000_001)
    assert [each.code for each in project.check()] == ["file-too-large"]


def test_a_copied_record_and_an_invalid_run_are_errors(project):
    project.write("workspace/bo/sessions/s-1.md", project.record("s-1").read_bytes())
    project.write("wiki/runs/r.json", '{"schema_version": 1, "id": "r", "operation": "ingest"}')
    assert [(each.code, each.line) for each in project.check()] == [
        ("invalid-run", 1),
        ("duplicate-record", 4),
    ]
    assert len(project.read().sessions) == 2

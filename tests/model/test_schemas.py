import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from pydantic import ValidationError

from support.project import journal_block
from worklore.model.record import Record
from worklore.model.schemas import record_schema, schema_files, wiki_page_schema
from worklore.workspace.formats.front_matter import read_front_matter

SITE = Path(__file__).parents[2] / "site_src"
RECORD = {
    "schema_version": 1,
    "id": "s-20260302-abc",
    "developer": "ana",
    "title": "Work",
    "created_at": "2026-03-02T09:00:00.120+08:00",
}


def fields_of(file):
    text = file.read_text("utf-8")
    return json.loads(text) if file.suffix == ".json" else read_front_matter(text, file.name)[0]


@pytest.mark.parametrize("name", schema_files())
def test_the_published_schemas_are_those_of_the_models(name):
    generated = json.loads(schema_files()[name])
    Draft202012Validator.check_schema(generated)
    published = json.loads((SITE / "docs/schemas" / name).read_text("utf-8"))
    assert published == generated, "Write worklore.model.schemas.schema_files() there."


@pytest.mark.parametrize(
    ("schema", "pattern"),
    [(record_schema, "workspace/*/sessions/*"), (wiki_page_schema, "wiki/pages/*.md")],
)
def test_the_example_is_valid(schema, pattern):
    files = list((SITE / "example").glob(pattern))
    assert files
    for file in files:
        Draft202012Validator(schema()).validate(fields_of(file))


def test_the_manual_has_a_valid_example_and_every_field():
    page = (SITE / "docs/record-format.md").read_text("utf-8")
    fields, _ = read_front_matter(page.partition("```markdown\n")[2], "example")
    Draft202012Validator(record_schema()).validate(fields)
    assert [name for name in Record.model_fields if f"`{name}`" not in page] == []


def test_what_worklore_writes_is_valid(repo):
    repo.journal(journal_block(1, "Dated"), journal_block(2, "Undated", date="soon"))
    repo.run("migrate")
    repo.run("record", "--title", "New", "--commit", "HEAD", "--developer", "ana")
    files = list(repo.root.glob("workspace/ana/sessions/*"))
    assert len(files) == 3
    for file in files:
        Draft202012Validator(record_schema()).validate(fields_of(file))


@pytest.mark.parametrize(
    ("change", "is_valid"),
    [
        ({"mine": {"any": 1}, "changes": None, "commits": ["a1b2c3d", {"hash": "a1b2c3e"}]}, True),
        ({"created_at": None, "origin": {}}, True),
        ({"created_at": None}, False),
        ({"created_at": "yesterday"}, False),
        ({"schema_version": 2}, False),
        ({"title": " "}, False),
        ({"id": "../x"}, False),
        ({"confirmed_items": [{"text": "Ship", "source_ids": []}]}, False),
    ],
)
def test_the_record_schema_agrees_with_the_model(change, is_valid):
    assert Draft202012Validator(record_schema()).is_valid(RECORD | change) == is_valid
    if is_valid:
        Record.model_validate(RECORD | change)
    else:
        with pytest.raises(ValidationError):
            Record.model_validate(RECORD | change)


def test_only_a_detail_page_needs_a_source():
    page = {"title": "T", "source_ids": [], "last_maintained_at": None}
    page["last_maintained_by"] = "manual"
    validator = Draft202012Validator(wiki_page_schema())
    assert validator.is_valid(page | {"kind": "overview"})
    assert not validator.is_valid(page | {"kind": "term"})

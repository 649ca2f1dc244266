"""Reads session records and run records."""

from worklore.diagnostics import InvalidFileError, problem
from worklore.model.ids import digest, normal
from worklore.model.masking import mask, mask_value
from worklore.model.record import Record
from worklore.model.run import Run
from worklore.model.session import Session
from worklore.model.text import Part
from worklore.workspace.formats.front_matter import (
    is_reformatted,
    read_front_matter,
    read_json_object,
    with_front_matter,
)
from worklore.workspace.formats.validation import validate
from worklore.workspace.trellis.journal_block import branch_name, read_block


def read_record(raw: str, path: str) -> Session:
    """Raises InvalidFileError."""
    if path.lower().endswith(".json"):
        stored, notes = read_json_object(raw, path), None
    else:
        stored, notes = read_front_matter(raw, path)
    listed = stored.get("paths")
    paths = [each for each in listed if isinstance(each, str)] if isinstance(listed, list) else []
    file = Part(path, 1, mask(raw, paths), "file")
    fields = mask_value(stored, raw, paths=paths)
    if notes is None:
        body = _json_body(fields.pop("body", None), file)
    else:
        body = notes if file.text == raw else notes._replace(text=mask(notes.text, paths))
    record = validate(Record, fields, file, "invalid-record")
    # One person stays one, however an editor or macOS spelt the name.
    if (developer := normal(record.developer.strip())) != record.developer:
        record.developer = developer
    origin = record.origin
    if block := read_block(body) if origin else None:
        # An earlier version may have read less of the block than it says.
        record.status = record.status or block.status
        record.branch = branch_name(record.branch or "")
    if notes is not None and is_reformatted(raw):
        raw = with_front_matter(stored, notes.text)  # Its digest stays what it was.
    return Session(
        id=record.id,
        title=record.title,
        path=path,
        # A migrated block keeps its digest, so that migrating does not make the wiki stale.
        digest=origin.digest if origin and origin.digest else digest(raw.strip()),
        files=(file,),
        record=record,
        body=body,
        block_parts=tuple(block.parts) if block else None,
    )


def read_run(raw: str, path: str) -> Run:
    """Raises InvalidFileError."""
    fields = mask_value(read_json_object(raw, path), raw)
    return validate(Run, fields, Part(path, 1, raw, "file"), "invalid-run")


def _json_body(body: object, file: Part) -> Part:
    line = file.line_of_key("body")
    if not isinstance(body, str | None):
        what, remedy = "`body` should be a string.", "Write the notes as one Markdown string."
        raise InvalidFileError(problem("invalid-record", file.path, line, what, remedy))
    return Part(file.path, line, (body or "").rstrip(), "notes", encoded=True)

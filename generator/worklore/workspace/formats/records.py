"""Reads session records and run records."""

from worklore.diagnostics import InvalidFileError, problem
from worklore.model.ids import digest, normal
from worklore.model.masking import mask, mask_value
from worklore.model.record import Record
from worklore.model.run import Run
from worklore.model.session import Session
from worklore.model.text import Part
from worklore.workspace.formats.front_matter import read_front_matter, read_json_object
from worklore.workspace.formats.validation import validate
from worklore.workspace.trellis.journal_block import read_block


def read_record(raw: str, path: str) -> Session:
    """Raises InvalidFileError."""
    file = Part(path, 1, mask(raw), "file")
    if path.lower().endswith(".json"):
        fields = mask_value(read_json_object(raw, path), raw)
        body = _json_body(fields.pop("body", None), file)
    else:
        fields, body = read_front_matter(raw, path)
        fields = mask_value(fields, raw)
        if file.text != raw:
            body = body._replace(text=mask(body.text))
    record = validate(Record, fields, file, "invalid-record")
    # One person stays one, however an editor or macOS spelt the name.
    if (developer := normal(record.developer.strip())) != record.developer:
        record.developer = developer
    origin = record.origin
    block = read_block(body) if origin else None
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

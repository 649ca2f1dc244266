"""Reads Trellis journals in place. Each block is a session, with an id from what it says."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

from worklore.diagnostics import Diagnostic, problem
from worklore.model.ids import digest, session_id
from worklore.model.masking import mask
from worklore.model.record import SCHEMA_VERSION, Record
from worklore.model.session import Session
from worklore.model.text import Part
from worklore.workspace.trellis.journal_block import Block, branch_name, read_block
from worklore.workspace.trellis.journal_splitting import Journal, is_plain_heading, split_journal

TAIL_LENGTH = 4


@dataclass(frozen=True, eq=False)
class JournalBlock:
    """A block as its journal holds it. Nothing here is masked."""

    developer: str
    source: Part
    block: Block
    digest: str
    # The id, unless a twin has it. Its head hashes the heading and its tail the summary, so the
    # number can change and later sections can be filled in without moving the session.
    natural_id: str
    # One of two blocks whose lines a union merge seems to have mixed.
    fused: bool = False


class PlacedBlock(NamedTuple):
    """A block that no record holds yet. `record_id` differs from `block_id` for a revision."""

    entry: JournalBlock
    block_id: str
    position: int
    record_id: str
    supersedes: tuple[str, ...] = ()


class JournalReading(NamedTuple):
    blocks: list[JournalBlock]
    prose: Part | None
    diagnostics: list[Diagnostic]


def read_journal(raw: str, path: str, developer: str) -> JournalReading:
    journal = split_journal(raw)
    blocks = []
    for span in journal.blocks:
        source = Part(path, span.line, span.text, "file")
        if block := read_block(source):
            natural_id = _natural_id(developer, source, block)
            blocks.append(JournalBlock(developer, source, block, digest(span.text), natural_id))
    cut_short = [i for i, pair in enumerate(pairwise(blocks)) if _is_cut_short(*pair)]
    notes = _notes(path, journal, blocks, cut_short)
    for index in (*cut_short, *(index + 1 for index in cut_short)):
        blocks[index] = replace(blocks[index], fused=True)
    prose = journal.prose and Part(path, journal.prose.line, journal.prose.text, "document")
    return JournalReading(blocks, prose, notes)


def _natural_id(developer: str, source: Part, block: Block) -> str:
    if block.has_odd_spaces and is_plain_heading(source.text.partition("\n")[0]):
        block = read_block(source, as_typed=True) or block
    heading = (developer, block.date or "", block.title, block.fields.get("branch", ""))
    summary = " ".join((block.summary or "").split())
    return session_id(block.date, digest(*heading, length=8) + digest(summary, length=TAIL_LENGTH))


def record_fields(placed: PlacedBlock, block: Block | None = None) -> dict[str, Any]:
    """The front matter of the block's record. Not masked, unless `block` is a masked reading."""
    entry = placed.entry
    block = block or entry.block
    task = block.fields.get("task")
    optional = {
        "status": block.status,
        "summary": block.summary,
        "changes": block.items("changes"),
        "tests": block.items("tests"),
        "next_steps": block.items("next_steps"),
        "branch": branch_name(block.fields.get("branch", "")),
        "commits": [{"hash": hash_, "subject": subject} for hash_, subject in block.commits],
        "task": task != block.title and task,
        "package": block.fields.get("package"),
        "supersedes": list(placed.supersedes),
    }
    return {
        "schema_version": SCHEMA_VERSION,
        "id": placed.record_id,
        "developer": entry.developer,
        "title": block.title,
        "created_at": block.date,
        **{key: value for key, value in optional.items() if value},
        "origin": {
            "journal": entry.source.path.rpartition("/")[2],
            "label": block.label,
            "position": placed.position,
            "block": placed.block_id,
            "digest": entry.digest,
        },
    }


def block_session(placed: PlacedBlock) -> Session:
    entry = placed.entry
    source = entry.source._replace(text=mask(entry.source.text))
    block = (source != entry.source and read_block(source)) or entry.block
    return Session(
        id=placed.record_id,
        title=block.title,
        path=source.path,
        digest=entry.digest,
        files=(source,),
        record=Record.model_validate(record_fields(placed, block)),
        body=source._replace(role="notes"),
        block_parts=tuple(block.parts),
    )


def _is_cut_short(first: JournalBlock, second: JournalBlock) -> bool:
    """A union merge keeps the closing lines that two new blocks share only once."""
    label = first.block.label
    return bool(
        label and label == second.block.label and second.block.status and not first.block.status
    )


def _notes(
    path: str, journal: Journal, blocks: list[JournalBlock], cut_short: list[int]
) -> list[Diagnostic]:
    notes = []

    def note(code: str, line: int, what: str, remedy: str) -> None:
        notes.append(problem(code, path, line, what, remedy))

    if journal.prose:
        what = "This text belongs to no session. It is shown on the developer's page."
        note("journal-prose", journal.prose.line, what, "Give it a session heading to cite it.")
    for line in journal.conflicts:
        what = "A merge conflict was never resolved. Both sides are kept."
        note("journal-conflict", line, what, "Remove the markers.")
    for entry in blocks:
        if entry.block.date is None:
            what = "This session has no date, so it is listed as the oldest."
            note("journal-undated", entry.source.line, what, "Add `**Date**: YYYY-MM-DD`.")
    for first in (blocks[index] for index in cut_short):
        what = (
            f"A union merge seems to have cut Session {first.block.label} short: the commits and "
            "tests of the next block may belong to this one. Both are kept as written."
        )
        note("journal-union-merge", first.source.line, what, "Compare them with git's log.")
    return notes

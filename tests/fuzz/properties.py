"""What must hold for any text given to a parser, and the pieces that such text is made of."""

import json
from contextlib import suppress

from worklore.diagnostics import InvalidFileError
from worklore.markdown.claims import find_claims
from worklore.markdown.marks import Citation, find_marks
from worklore.markdown.outline import headings, links, marks_outside_code
from worklore.markdown.parse import parse
from worklore.model.masking import find_secrets, mask
from worklore.workspace.formats.documents import read_markdown
from worklore.workspace.formats.pages import read_page
from worklore.workspace.formats.records import read_record
from worklore.workspace.trellis.block_matching import unmigrated_blocks
from worklore.workspace.trellis.journals import block_session, read_journal
from worklore.workspace.trellis.tasks import read_task

COMMON = ["\n", "\n\n", " ", "    ", "\t", "a", "中", "1", '"', "\\", ":", ",", "-", "\u2028", "\0"]
COMMON += ["ghp_" + "a1B2" * 9, "/home/ana"]
RECORD = {"schema_version": 1, "id": "s", "developer": "a", "title": "T"}
RECORD |= {"created_at": "2026-03-02"}


def journal(text):
    """Every block is a session with an id of its own, and no line of one is lost or moved."""
    lines = text.split("\n")
    blocks = read_journal(text, "journal-1.md", "ana").blocks
    sessions = [block_session(placed) for placed in unmigrated_blocks(blocks, [])]
    assert len({session.id for session in sessions}) == len(blocks)
    for block in blocks:
        assert "\n".join(lines[block.source.line - 1 :]).startswith(block.source.text)
    assert all(1 <= part.line <= len(lines) for session in sessions for part in session.parts)


def front_matter(text):
    """A file is read, or refused at one of its lines. Nothing else is raised."""
    opening = json.dumps(RECORD)[:-1]
    for content in (text, f"---\n{text}\n---\n", f"---\n{opening}, {text}}}\n---\n"):
        faults = read_page(content, "rule-a.md")[1]
        try:
            session = read_record(content, "s.md")
            assert all(part.text.encode() for part in session.parts)
            assert session.order
        except InvalidFileError as error:
            faults += error.diagnostics
        assert all(1 <= fault.line <= content.count("\n") + 1 for fault in faults)
        assert all(fault.message.encode() for fault in faults)
        read_markdown(content, "a.md")
    with suppress(InvalidFileError):
        read_record(text, "s.json")
    task, _ = read_task("a", {"task.json": text, "finish-summary.json": text}, archived=True)
    assert task.title
    assert all(part.text for part in task.parts)


def citations(text):
    """Each citation shown is in a claim, all are where they say, and masking moves no line."""
    last = text.count("\n") + 1
    for offset, mark in find_marks(text):
        assert text.startswith(mark.raw, offset)
        assert mark.line == text.count("\n", 0, offset) + 1
    parsed = parse(text, positions=True)
    claims = find_claims(parsed)
    assert all(1 <= claim.line <= claim.end_line <= last for claim in claims)
    assert all(1 <= link.line <= last for link in links(parsed))
    shown = [mark for mark in marks_outside_code(parsed) if isinstance(mark, Citation)]
    assert shown == [citation for claim in claims for citation in claim.citations]
    anchors = [heading.anchor for heading in headings(parsed)]
    assert len(set(anchors)) == len(anchors)
    assert mask(text).count("\n") + 1 == last
    assert find_secrets(mask(text)) == []


PIECES = {
    journal: [
        *COMMON,
        *("\n## Session 1: A\n", "\n## 会话 2：", "\n## 2026-03-02", "\n## Session:", "\n### "),
        *("**Date**: 2026-03-02", "**Date**: 0000-13-01", "**Branch**:", "**Task**: ", "`", "|"),
        *("\n### Summary\n", "\n### Git Commits\n", "\n### Status\n", "\n### Next Steps\n"),
        *("\n```\n", "\n```sh\n", "~~~", "| `a1b2c3d` | x |", "|---|", "\n- ", "(Add summary)"),
        *("\n<<<<<<< a\n", "\n=======\n", "\n---\n", "[OK] "),
    ],
    front_matter: [
        *COMMON,
        *("---\n", "{", "}", "[", "]", ": ", "- ", "? ", "&a ", "*a", "!!x ", "|", "#", "~", "'"),
        *("null", "true", "1e999", "\\ud83d", "\\U99999999", '"a": ', "title: ", "kind: rule\n"),
        *('"commits": ', '"origin": {}', '"confirmed_items": ', '"completed_at": ', '"body": '),
        *('"subtasks": ', '"createdAt": ', '"index": ', '"0001-01-01T00:00+23:59"'),
    ],
    citations: [
        *COMMON,
        *("[src: a", "[src:", '[src: a "b"]', "]", "[", "[[", "]]", "[[a]]", "“", "”", "|", "#"),
        *("`", "```", "\n- ", "\n> ", "\n# ", "\n|-|\n", "](", ")", "![", "[^a]", "[^a]: ", "<a>"),
        *("*", "www.a.b", "https://a:bcde@f", "，", "&#xFDD0;", "&lt;&#xFDD0;1&gt;", "\n===\n"),
        *("\n  ", "\n  - ", "\n  # a\n  ", "\n  ```\n  ```\n  ", "\n  ***\n  ", "\n> [!NOTE] "),
    ],
}

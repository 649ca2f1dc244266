"""A short briefing straight from the newest files, for a caller that cannot wait for the index."""

import re
from collections.abc import Iterator
from heapq import nlargest
from operator import attrgetter

from worklore.model.masking import mask
from worklore.model.session import Session
from worklore.model.text import shorten
from worklore.repo.root import Root
from worklore.workspace.contents import ContentsReader
from worklore.workspace.trellis.journals import JournalBlock, PlacedBlock, block_session

_MOST_SESSIONS = 5
_MOST_STEPS = 3
_NAMES_COMPARED = 200
_RECORDS_READ = 12
_JOURNALS_READ = 2
_ENDING = (
    "\nThe rest is being indexed. For the whole briefing, run `worklore context`; "
    "to look something up, `worklore search WORDS`.\n"
)


def first_look(root: Root) -> str:
    sessions = {session.id: session for session in _newest(root)}
    corrected = {old for session in sessions.values() for old in session.record.supersedes}
    current = (session for session in sessions.values() if session.id not in corrected)
    lines = ["# Worklore briefing", "", "## Recent sessions"]
    for place, session in enumerate(nlargest(_MOST_SESSIONS, current, key=lambda s: s.order)):
        facts = mask(", ".join(filter(None, (session.date, session.developer))))
        summary = f": {shorten(session.summary, 200)}" if session.summary else ""
        lines.append(f"- {session.id} ({facts}) {shorten(session.title, 120)}{summary}")
        # Later work may have closed the next steps of any but the newest.
        steps = session.next_steps[:_MOST_STEPS] if place == 0 else []
        lines += [f"  - Next: {shorten(step, 200)}" for step in steps]
    return "\n".join(lines if sessions else lines[:1]) + "\n" + _ENDING


def _newest(root: Root) -> Iterator[Session]:
    """A record's name starts with its date, and a developer's last journal has the top number."""
    named = nlargest(
        _NAMES_COMPARED, root.path.glob("workspace/*/sessions/s-*.md"), attrgetter("name")
    )
    records = nlargest(
        _RECORDS_READ,
        named,
        key=lambda file: (file.name[: len("s-yyyymmdd")], file.lstat().st_mtime),
    )
    journals = sorted(
        root.path.glob("workspace/*/journal-*.md"),
        key=lambda file: int(re.sub(r"[^0-9]", "", file.name) or 0),
    )
    last = filter(root.holds, {file.parent: file for file in journals}.values())
    recent = nlargest(_JOURNALS_READ, (f for f in last if f.is_file()), lambda f: f.stat().st_mtime)
    reader = ContentsReader(root)
    for file in (*recent, *filter(root.holds, records)):
        found = reader.file(file.relative_to(root.path).as_posix()).found
        for place, item in enumerate(found[-_MOST_SESSIONS - 1 :]):
            if isinstance(item, JournalBlock):
                yield block_session(PlacedBlock(item, item.natural_id, place, item.natural_id))
            elif isinstance(item, Session):
                yield item

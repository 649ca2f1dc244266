"""Matches journal blocks with the records migrated from them, so that each counts once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from worklore.model.ids import digest
from worklore.model.record import Origin
from worklore.model.session import Session
from worklore.store.journals import TAIL_LENGTH, JournalBlock, PlacedBlock


def unmigrated_blocks(blocks: list[JournalBlock], records: Iterable[Session]) -> list[PlacedBlock]:
    """The blocks, given in journal order, whose present text no record holds."""
    placed = list(_place(blocks))
    migrated = [(session, origin) for session in records if (origin := session.record.origin)]
    superseded = {old for session, _ in migrated for old in session.record.supersedes}

    # Text is matched first: twins may have swapped ids in a merge.
    by_text: dict[tuple[str, str], list[Session]] = defaultdict(list)
    for session, origin in sorted(migrated, key=lambda pair: pair[0].id):
        by_text[session.developer, origin.digest].append(session)
    matched: set[str] = set()
    unmatched = []
    for block in placed:
        if holders := by_text.get((block.entry.developer, block.entry.digest)):
            matched.add(holders.pop().id)
        else:
            unmatched.append(block)

    # A record whose text is gone from the journals may be what an edited block used to say.
    forsaken: dict[tuple[str, ...], Session] = {}
    for session, origin in sorted(migrated, key=lambda pair: pair[0].id):
        if session.id not in matched and session.id not in superseded:
            keys = _likenesses(session.developer, origin, has_summary=bool(session.summary))
            forsaken.update(dict.fromkeys(keys, session))
    taken = {session.id for session, _ in migrated}
    return [_identify(block, forsaken, matched, taken) for block in unmatched]


def _place(blocks: list[JournalBlock]) -> Iterator[PlacedBlock]:
    per_day: Counter[tuple[str, str | None]] = Counter()
    twins: Counter[str] = Counter()
    taken: set[str] = set()
    for entry in blocks:
        block_id = entry.natural_id
        if block_id in taken:
            twins[entry.digest] += 1
            block_id = _variant(block_id, entry.digest, str(twins[entry.digest]))
        taken.add(block_id)
        day = (entry.developer, entry.block.date)
        yield PlacedBlock(entry, block_id, per_day[day], block_id)
        per_day[day] += 1


def _identify(
    block: PlacedBlock, forsaken: dict[tuple[str, ...], Session], used: set[str], taken: set[str]
) -> PlacedBlock:
    entry = block.entry
    journal = entry.source.path.rpartition("/")[2]
    origin = Origin(journal=journal, label=entry.block.label, block=block.block_id)
    for key in _likenesses(entry.developer, origin, has_summary=bool(entry.block.summary)):
        if (previous := forsaken.get(key)) and previous.id not in used:
            used.add(previous.id)
            revision = _variant(entry.natural_id, previous.id, entry.digest)
            return block._replace(record_id=revision, supersedes=previous.id)
    if block.record_id in taken:
        return block._replace(record_id=_variant(entry.natural_id, entry.digest))
    return block


def _likenesses(developer: str, origin: Origin, *, has_summary: bool) -> list[tuple[str, ...]]:
    """What a block shares with its earlier self: its id, or its number and half of its id."""
    place = (developer, origin.journal, origin.label)
    keys = [(origin.block,), (*place, origin.block[:-TAIL_LENGTH])]
    return [*keys, (*place, origin.block[-TAIL_LENGTH:])] if has_summary else keys


def _variant(block_id: str, *distinction: str) -> str:
    return block_id + digest(*distinction, length=6)

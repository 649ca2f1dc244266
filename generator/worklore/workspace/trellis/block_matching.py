"""Matches journal blocks with the records migrated from them, so that each counts once.

A migrated block has a lineage: its first record, and a revision for each later edit. The records
of a lineage that no revision supersedes are its heads. A block is up to date when it is the text
of a head, and no head is left over.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import count, product
from typing import NamedTuple

from worklore.markdown.reformatting import same_markdown
from worklore.model.ids import digest, normal
from worklore.model.masking import mask, mask_value
from worklore.model.record import Origin
from worklore.model.session import Session
from worklore.workspace.trellis.journals import JournalBlock, PlacedBlock

_Day = tuple[str, str | None]


class _Migrated(NamedTuple):
    session: Session
    origin: Origin

    @property
    def folder(self) -> str:
        """Blocks take their developer from it, so after a rename it is not the record's."""
        return normal(self.session.path.rpartition("/sessions/")[0].rpartition("/")[2])


def unmigrated_blocks(blocks: list[JournalBlock], records: Iterable[Session]) -> list[PlacedBlock]:
    """The blocks, given in journal order, that need a record."""
    records = sorted(records, key=lambda session: session.id)
    matching = _Matching(blocks, records)
    taken = {session.id for session in records}
    # Blocks deleted since their migration still hold their places in that day's order.
    deleted = Counter((old.folder, old.session.date) for old in matching.left_over())
    variants: dict[tuple[str, str], Iterator[str]] = {}
    placed = []
    for entry in blocks:
        day = _day(entry)
        position = matching.positions[entry] + deleted[day]
        if heads := matching.outdated.get(entry):
            ids = tuple(sorted(head.session.id for head in heads))
            same_day = (head.origin.position for head in heads if head.session.date == day[1])
            position = min(same_day, default=position)
            record_id = _claim(_variants(entry, *ids), taken)
            placed.append(PlacedBlock(entry, entry.natural_id, position, record_id, ids))
        elif entry not in matching.holders:
            block_id = entry.natural_id
            if block_id in taken:
                twins = variants.setdefault((block_id, entry.digest), _variants(entry))
                block_id = _claim(twins, taken)
            taken.add(block_id)
            placed.append(PlacedBlock(entry, block_id, position, block_id))
    return placed


class _Matching:
    """The pairing of journal blocks with migrated records.

    `holders` gives a block's record, and `outdated` the heads that it should supersede.
    """

    def __init__(self, blocks: list[JournalBlock], records: list[Session]) -> None:
        self.positions = _positions(blocks)
        self.holders: dict[JournalBlock, _Migrated] = {}
        self.outdated: dict[JournalBlock, list[_Migrated]] = {}
        self._blocks = blocks
        self._all = [_Migrated(each, origin) for each in records if (origin := each.record.origin)]
        superseded = {old for each in self._all for old in each.session.record.supersedes}
        self._heads = [each for each in self._all if each.session.id not in superseded]
        self._used: set[str] = set()
        self._match_text(self._heads)
        self._match_text([each for each in self._all if each.session.id in superseded])
        self._match_edits()
        self._find_outdated()

    def left_over(self) -> list[_Migrated]:
        return [head for head in self._heads if head.session.id not in self._used]

    def _match_text(self, records: list[_Migrated]) -> None:
        """Text comes before ids, which twins may have swapped in a merge."""
        by_text: dict[Hashable, list[_Migrated]] = defaultdict(list)
        with_journals = {entry.developer for entry in self._blocks}
        for each in records:
            # Its journal may have moved to another folder without it.
            folder = each.folder if each.folder in with_journals else None
            by_text[folder, each.origin.digest, each.origin.position].append(each)
            by_text[folder, each.origin.digest, None].append(each)
        for same_folder, same_place in product((True, False), repeat=2):
            for entry in self._unmatched():
                folder = entry.developer if same_folder else None
                place = self.positions[entry] if same_place else None
                self._hold(entry, by_text.get((folder, entry.digest, place), []))

    def _match_edits(self) -> None:
        """A head whose text is gone from the journals may be what an edited block used to say."""
        forsaken: dict[Hashable, list[_Migrated]] = defaultdict(list)
        for head in self.left_over():
            for key in filter(None, _record_likenesses(head)):
                forsaken[key].append(head)
        likenesses = {entry: _block_likenesses(entry) for entry in self._unmatched() if forsaken}
        for keys in zip(*likenesses.values(), strict=True):
            for entry, key in zip(likenesses, keys, strict=True):
                if entry not in self.holders:
                    self._hold(entry, forsaken.get(key, []))

    def _find_outdated(self) -> None:
        lineages = _lineages(self._all)
        spare = defaultdict(list)
        for head in self.left_over():
            spare[lineages[head.session.id]].append(head)
        head_ids = {head.session.id for head in self._heads}
        for entry, holder in self.holders.items():
            # An undone edit, or edits on two branches, leave heads that no block holds.
            others = spare.pop(lineages[holder.session.id], [])
            self._used.update(head.session.id for head in others)
            is_edited = holder.origin.digest != entry.digest and not (
                self._is_damage(entry)
                or same_markdown(holder.session.body.text, mask(entry.source.text))
            )
            if others or is_edited:
                self.outdated[entry] = [holder] * (holder.session.id in head_ids) + others

    def _is_damage(self, entry: JournalBlock) -> bool:
        """A union merge that only shuffled the lines of whole records must not supersede them."""
        if not entry.fused:
            return False
        rivals = (
            each.session.body.text
            for each in self._heads
            if (each.folder, each.origin.label) == (entry.developer, entry.block.label)
        )
        known = {line for text in rivals for line in text.split("\n")}
        return known.issuperset(mask_value(entry.source.text).split("\n"))

    def _unmatched(self) -> list[JournalBlock]:
        return [entry for entry in self._blocks if entry not in self.holders]

    def _hold(self, entry: JournalBlock, candidates: list[_Migrated]) -> None:
        while candidates:
            if (candidate := candidates.pop()).session.id not in self._used:
                self._used.add(candidate.session.id)
                self.holders[entry] = candidate
                return


def _day(entry: JournalBlock) -> _Day:
    return entry.developer, entry.block.date


def _positions(blocks: list[JournalBlock]) -> dict[JournalBlock, int]:
    counters: dict[_Day, Iterator[int]] = defaultdict(count)
    return {entry: next(counters[_day(entry)]) for entry in blocks}


def _lineages(records: list[_Migrated]) -> dict[str, str]:
    """For each record, the id of the first one that it descends from."""
    parents = {each.session.id: min(each.session.record.supersedes, default="") for each in records}
    firsts: dict[str, str] = {}
    for record_id in parents:
        trail: dict[str, None] = {}
        while record_id not in firsts and record_id not in trail:
            trail[record_id] = None
            record_id = parent if (parent := parents[record_id]) in parents else record_id
        firsts.update(dict.fromkeys(trail, firsts.get(record_id, record_id)))
    return firsts


def _record_likenesses(migrated: _Migrated) -> list[Hashable]:
    record, origin = migrated.session.record, migrated.origin
    facts = (migrated.folder, origin.label, record.date, record.title, record.summary)
    return _likenesses(origin.block, *facts, tuple(commit.hash for commit in record.commits))


def _block_likenesses(entry: JournalBlock) -> list[Hashable]:
    block = entry.block
    title, summary = mask_value([block.title, block.summary])
    facts = (entry.developer, block.label, block.date, title or "", summary)
    return _likenesses(entry.natural_id, *facts, tuple(hash_ for hash_, _ in block.commits))


def _likenesses(
    block_id: str,
    developer: str,
    label: str,
    date: str | None,
    title: str,
    summary: str | None,
    commits: tuple[str, ...],
) -> list[Hashable]:
    """What an edit may leave the same, strongest first. A shared number alone proves nothing."""
    shared = [
        (label, date, title, summary),
        (block_id,),
        (label, date, title),
        commits and (label, date, commits),
        commits and (date, title, commits),
        summary and (label, date, summary, commits),
        summary and (label, title, summary, commits),
    ]
    return [(rank, developer, facts) if facts else None for rank, facts in enumerate(shared)]


def _variants(entry: JournalBlock, *previous: str) -> Iterator[str]:
    for number in count(1):
        yield entry.natural_id + digest(*previous, entry.digest, str(number), length=6)


def _claim(candidates: Iterable[str], taken: set[str]) -> str:
    record_id = next(candidate for candidate in candidates if candidate not in taken)
    taken.add(record_id)
    return record_id

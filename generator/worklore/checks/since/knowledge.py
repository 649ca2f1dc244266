"""What a workspace knows now that it did not know before, and the reverse."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from worklore.checks.quotes import find_quote
from worklore.checks.review import ReviewedClaim, review_wiki
from worklore.markdown.reading import CELL_BREAK
from worklore.model.folding import squeeze
from worklore.model.session import Session
from worklore.workspace.workspace import Workspace


class Reworded(NamedTuple):
    """A claim, and the sentence that its quote now stands in."""

    claim: ReviewedClaim
    source_id: str
    sentence: str


class KnowledgeDiff(NamedTuple):
    """How the sessions and claims of two states of a workspace differ.

    Only a reader can judge the last two. `unverified` claims quote nothing from a source that
    changed. `reworded` ones keep their quote, in a sentence that now reads differently.
    """

    sessions: list[Session]
    added: list[ReviewedClaim]
    dropped: list[ReviewedClaim]
    stale: list[ReviewedClaim]
    unverified: list[ReviewedClaim]
    reworded: list[Reworded]


def knowledge_diff(before: Workspace, after: Workspace) -> KnowledgeDiff:
    # A page that cannot be read for now has not dropped its claims.
    was = [claim for claim in review_wiki(before) if claim.page.slug not in after.broken_slugs]
    kept, dropped, added = _pair(was, review_wiki(after), lambda c: (c.page.slug, c.text))
    moved, dropped, added = _pair(dropped, added, lambda claim: claim.text)
    stale, unverified, reworded = [], [], []
    for old, new in kept + moved:
        if _flaws(new) - _flaws(old):
            stale.append(new)
        elif sentences := list(_reworded(new, before)):
            reworded += sentences
        elif _rests_on_changed_source(new, before):
            unverified.append(new)
    sessions = _added_sessions(before, after)
    return KnowledgeDiff(sessions, added, dropped, stale, unverified, reworded)


def _pair(
    was: list[ReviewedClaim], now: list[ReviewedClaim], key: Callable[[ReviewedClaim], Hashable]
) -> tuple[list[tuple[ReviewedClaim, ReviewedClaim]], list[ReviewedClaim], list[ReviewedClaim]]:
    """The pairs that share a key, then what is left of each list."""
    waiting: dict[Hashable, deque[ReviewedClaim]] = defaultdict(deque)
    for claim in was:
        waiting[key(claim)].append(claim)
    pairs, unpaired = [], []
    for claim in now:
        if twins := waiting.get(key(claim)):
            pairs.append((twins.popleft(), claim))
        else:
            unpaired.append(claim)
    return pairs, [claim for twins in waiting.values() for claim in twins], unpaired


def _flaws(claim: ReviewedClaim) -> set[Hashable]:
    return {(support.reference, support.flaw) for support in claim.supports if support.flaw}


def _reworded(claim: ReviewedClaim, before: Workspace) -> Iterator[Reworded]:
    for support in claim.supports:
        source_id, quote = support.reference
        old, now = before.source(source_id), support.passage
        was = find_quote(old, quote) if old and quote and now else None
        if was and now and squeeze(was.sentence) != squeeze(now.sentence):
            yield Reworded(claim, source_id, now.sentence.replace(CELL_BREAK, " | "))


def _rests_on_changed_source(claim: ReviewedClaim, before: Workspace) -> bool:
    return any(
        old.digest != support.source.digest
        for support in claim.supports
        if support.source and not support.reference.quote
        if (old := before.source(support.reference.source_id))
    )


def _added_sessions(before: Workspace, after: Workspace) -> list[Session]:
    gone = {session for session in before.sessions if session.id not in after.sources}
    gone_digests = {session.digest for session in gone}

    def is_known_block(session: Session) -> bool:
        """Editing a journal block, or migrating the edit, gives an old session a new id."""
        return session.record.origin is not None and (
            session.digest in gone_digests
            or before.source(session.id) in gone
            or any(map(before.source, session.record.supersedes))
        )

    return [s for s in after.sessions if s.id not in before.sources and not is_known_block(s)]

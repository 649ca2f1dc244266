"""Which captured records a written one has taken the place of."""

from collections import defaultdict
from collections.abc import Iterator

from worklore.model.ids import same_commit
from worklore.model.session import Session

_SHORTEST_HASH = 7


def replacements(sessions: list[Session]) -> Iterator[tuple[Session, Session]]:
    """Each captured session, with a written one that tells of the same work. Oldest first.

    That is the next written one of the same agent session, or one that lists all its commits.
    """
    waiting: dict[str, list[Session]] = defaultdict(list)
    by_commit: dict[str, list[Session]] = defaultdict(list)
    for session in sessions:
        if session.is_captured and session.commits:
            by_commit[session.commits[0][:_SHORTEST_HASH]].append(session)
    for session in sessions:
        agent_session = session.record.platform_session
        if session.is_captured and agent_session:
            waiting[agent_session].append(session)
        elif not session.is_captured and session.record.tells_of_work:
            found = waiting.pop(agent_session or "", [])
            for hash_ in session.commits if by_commit else ():
                candidates = by_commit.get(hash_[:_SHORTEST_HASH].lower(), ())
                found += (each for each in candidates if _lists_all(session, each.commits))
            yield from ((captured, session) for captured in dict.fromkeys(found))


def _lists_all(session: Session, hashes: list[str]) -> bool:
    return all(any(same_commit(own, hash_) for own in session.commits) for hash_ in hashes)

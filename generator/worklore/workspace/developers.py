"""Decides which sessions are one developer's."""

from dataclasses import replace

from worklore.model.session import Session


def with_one_spelling(sessions: list[Session]) -> list[Session]:
    """Names that differ only in case, as `ana` and `Ana`, take the first session's spelling."""
    first: dict[str, str] = {}
    joined = []
    for session in sessions:
        name = first.setdefault(session.developer.casefold(), session.developer)
        joined.append(session if name == session.developer else replace(session, usual_name=name))
    return joined

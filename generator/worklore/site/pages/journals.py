"""Cuts each developer's sessions into journals that are short enough for one page."""

from typing import NamedTuple

from worklore.model import urls
from worklore.model.session import Session, roll_over
from worklore.site.site import Site

_MAX_SESSIONS = 25
_MAX_BYTES = 40_000


class Journal(NamedTuple):
    developer: str
    number: int
    sessions: list[Session]

    @property
    def url(self) -> str:
        return urls.journal(self.developer, self.number)


class Place(NamedTuple):
    """`journal` is its number."""

    journal: int
    previous: Session | None
    next: Session | None


def journals(site: Site) -> dict[str, list[Journal]]:
    """By developer, oldest first."""
    found: dict[str, list[Journal]] = {}
    for developer, sessions in site.by_developer.items():
        held = roll_over(sessions, lambda session: session.size, _MAX_BYTES, _MAX_SESSIONS)
        found[developer] = [Journal(developer, n, each) for n, each in enumerate(held, 1)]
    return found


def places(site: Site) -> dict[str, Place]:
    """By session id: its journal, and its neighbours among that developer's sessions."""
    found = {}
    for developer, own in site.shared(journals).items():
        padded = [None, *site.by_developer[developer], None]
        in_order = ((journal.number, session) for journal in own for session in journal.sessions)
        for index, (journal, session) in enumerate(in_order):
            found[session.id] = Place(journal, padded[index], padded[index + 2])
    return found

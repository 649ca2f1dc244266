"""Ranks what explains a file, by following clues from it to commits, sessions and beyond."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

How = Literal[
    "changed",  # a commit changed the file
    "touched",  # a session did
    "touched-as",  # the same, under a name that the file no longer has
    "lists",  # a task lists it
    "names",  # some text names it
    "recorded",  # a session lists the commit
    "shares",  # a session's work is in the commit, perhaps with that of others
    "task",  # the commit or session belongs to a task
    "came-with",  # a decision record was added by the commit
    "decides",  # a decision rests on it, or was made in it
    "cites",  # a wiki claim cites it
]

_FOLLOWED = 40
_BY_RECENCY = ("changed", "touched")


class Clue(NamedTuple):
    """A sign that the item `id` explains `subject`: a commit's or session's id, or `file:PATH`.

    `detail` is the text of a claim or decision, or why a commit is routine.
    """

    subject: str
    id: str
    how: How
    weight: float
    time: float = 0
    detail: str = ""
    quote: str = ""


class Telling(NamedTuple):
    """One part of a file's story. `via` is the part through which it was found."""

    id: str
    how: How
    score: float
    detail: str
    via: "Telling | None"

    @property
    def key(self) -> tuple[str, str]:
        """Each of a session's decisions is told apart from the session."""
        return self.id, self.detail if self.how == "decides" else ""


def tell(
    direct: Iterable[Clue],
    clues_about: Callable[[str], Iterable[Clue]],
    boosts: Mapping[str, float] | None = None,
) -> list[Telling]:
    """Most telling first. `direct` are the clues about the file, or about all in a folder.

    `boosts` has a score for each commit that wrote the lines in question.
    """
    best: dict[tuple[str, str], Telling] = {}

    def keep(telling: Telling) -> None:
        if (known := best.get(telling.key)) is None or known.score < telling.score:
            best[telling.key] = telling

    places: dict[str, dict[str, int]] = {how: {} for how in _BY_RECENCY}
    for clue in sorted(direct, key=lambda clue: -clue.time):
        score = clue.weight
        if (earlier := places.get(clue.how)) is not None:
            score /= 1 + earlier.setdefault(clue.id, len(earlier)) / 8
        if boosts and clue.id in boosts and clue.how == "changed":
            score = boosts[clue.id] * clue.weight**0.5
        keep(Telling(clue.id, clue.how, score, clue.detail, None))
    # From commits to sessions, then from sessions to their tasks, decisions and claims.
    for followed in (("changed",), ("touched", "touched-as", "recorded", "shares")):
        for via in [each for each in _ranked(best) if each.how in followed][:_FOLLOWED]:
            clues = _bearing_on_file(list(clues_about(via.id)), places["touched"])
            for clue in clues:
                keep(Telling(clue.id, clue.how, via.score * clue.weight, clue.detail, via))
    return _ranked(best)


def _bearing_on_file(clues: Sequence[Clue], touching: Mapping[str, int]) -> Iterable[Clue]:
    """A squash holds the work of many sessions. Only those that touched this file explain it."""
    sharing = [clue for clue in clues if clue.how == "shares" and clue.id in touching]
    yield from (clue._replace(weight=clue.weight / len(sharing) ** 0.5) for clue in sharing)
    yield from (clue for clue in clues if clue.how != "shares")


def _ranked(best: Mapping[tuple[str, str], Telling]) -> list[Telling]:
    return sorted(best.values(), key=lambda telling: -telling.score)


def commit_weight(files: int, routine: str | None) -> float:
    """A commit to three files says more about each than one to three hundred."""
    return round((0.1 if routine else 0.8) / (1 + files / 40), 3)

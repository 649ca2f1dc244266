"""The facts that are kept about a session. A prompt or a tool's output is never one of them."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

# Each with what its note's `text`, and then its `detail`, holds.
Kind = Literal[
    "read",  # A file's path.
    "edited",  # A file's path.
    "removed",  # A file's path.
    "named",  # The path of a file that an unknown program may have written.
    "parallel",  # The path of a file that another session had changed when this one committed.
    "commit",  # The hash if it is known, and the subject.
    "amend",  # The same, for a commit that takes the place of the last one.
    "test",  # The command, and its result.
    "plan",  # A plan's heading.
    "task",  # The name of the task that the agent is on.
    "intent",  # What the agent said just before an edit. Only transcripts have it.
    "said",  # The agent's closing words for a turn.
    "recorded",  # Nothing. The agent wrote a record itself.
    "cleaned",  # Nothing. The agent ran `git clean`.
    "imported",  # Nothing. `import` made the session's record.
    "ended",  # Nothing. The session is over.
    "resumed",  # Nothing. The session goes on after all.
    "elsewhere",  # Nothing. It holds the place of a note about another checkout.
]

_PLAN_PROMPT = "Implement the following plan"


class Note(NamedTuple):
    """One fact about a session.

    `folder` is where a command ran. In a session's log, it is the ROOT of the checkout concerned.
    """

    kind: Kind
    text: str = ""
    detail: str = ""
    folder: str = ""
    branch: str = ""
    time: float = 0

    @property
    def changes_file(self) -> bool:
        return self.kind in ("edited", "removed")

    @property
    def is_commit(self) -> bool:
        return self.kind in ("commit", "amend")

    @property
    def is_work(self) -> bool:
        """Whether it is enough to earn the session a record."""
        return self.changes_file or self.is_commit


def after_last(kind: Kind, notes: list[Note]) -> int:
    """The position after the last note of this kind, or 0 if there is none."""
    return max((at + 1 for at, note in enumerate(notes) if note.kind == kind), default=0)


def final_commits(notes: Iterable[Note]) -> list[Note]:
    """Each commit once and oldest first, less those that were amended."""
    from worklore.model.ids import same_commit  # Hooks must start quickly.

    made: list[Note] = []
    for note in (each for each in notes if each.is_commit):
        if note.text and any(same_commit(note.text, each.text) for each in made):
            continue
        if note.kind == "amend" and made:
            made.pop()
        made.append(note)
    return made


def platform_of(agent: str) -> str:
    """The agent's name in a record's `platform`."""
    return {"claude": "claude-code", "gemini": "gemini-cli"}.get(agent, agent)


def prompt_notes(prompt: str) -> list[Note]:
    """Claude Code hands an accepted plan to a new session as its prompt."""
    return plan_notes(prompt) if prompt.lstrip().startswith(_PLAN_PROMPT) else []


def plan_notes(plan: str) -> list[Note]:
    heading = re.search(r"(?m)^#{1,2} +(\S.{0,300})", plan[:2_000])
    return [Note("plan", heading[1].strip())] if heading else []
